//! What a restore means for the other installs, which share the settings and a plugin's listing.

use super::state::Planner;
use crate::setup::backups::{Manifest, SavedFile};
use crate::setup::claim::{Location, Role};
use crate::setup::host::SharedListing;
use crate::wording::{backups as words, common};

impl Planner<'_> {
    /// Whether `saved` is the settings that a migration carried over, and another install reads.
    pub(super) fn spare_settings(&mut self, manifest: &Manifest, saved: &SavedFile) -> bool {
        let is_needed =
            manifest.is_migration() && saved.role == Role::Settings && !self.others.is_empty();
        if is_needed {
            let users = self.others.iter().map(|it| it.describe(&self.site.known));

            self.note(words::settings_stay(common::list(users)));
        }
        is_needed
    }

    pub(super) fn warn_of_shared_listing(&mut self, manifest: &Manifest) {
        let is_back = |saved: &&SavedFile| manifest.is_migration() && saved.copy.is_some();
        let returned = Vec::from_iter(manifest.files.iter().filter(is_back).map(|it| &*it.path));
        let warnings = self.others.iter().filter_map(|other| {
            let listing = other.claims.iter().find(|it| it.role == Role::Marketplace);
            let Location { path, spot } = listing?.location();
            let listing = SharedListing {
                file: &path,
                value: self.draft.value(&path, &spot?).ok()??,
                was_restored: manifest.files.iter().any(|saved| saved.path == path),
                other: other.describe(&self.site.known),
                returned: &returned,
            };
            (self.site.host.listing_warning)(self.site, &listing)
        });
        self.summary.warnings.extend(warnings);
    }
}
