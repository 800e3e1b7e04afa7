//! Going back to before one command: its entries as the backup has them, and justaskme
//! installed as it was then, or not at all.

use super::state::{InstallOptions, Planner};
use crate::disk::{self, Node};
use crate::edit::{self, Document};
use crate::error::Failure;
use crate::setup::backups::{Backup, Manifest, SavedFile, value_digest};
use crate::setup::claim::{Location, Role, Spot};
use crate::setup::plan::Owner;
use crate::setup::receipt::Receipt;
use crate::wording::backups as words;

impl Planner<'_> {
    pub(super) fn restore(
        &mut self,
        backup: &Backup,
        force: bool,
    ) -> Result<Option<Receipt>, Failure> {
        let manifest = &backup.manifest;
        if manifest.folder != self.site.real_folder {
            let message = words::foreign_backup(backup.path.display(), manifest.folder.display());
            let fix = words::copy_out();
            return Err(Failure::new("foreign_backup", message, fix));
        }
        if self.previous.is_none() {
            self.adopt();
        }
        let mut stays = self.old_locations();
        let mut by_parts = Vec::new();
        for saved in &manifest.files {
            if self.spare_settings(manifest, saved) {
                continue;
            }
            let copy = backup.open(saved)?;
            if !self.put_back_whole(saved, &copy, force)? {
                by_parts.push((saved, copy));
            }
        }
        let is_whole = |location: &Location| {
            let is_here = |saved: &SavedFile| disk::is_same_file(&saved.path, &location.path);
            manifest.files.iter().any(is_here) && !by_parts.iter().any(|(saved, _)| is_here(saved))
        };
        let earlier = manifest.receipt.as_ref();
        let claims = earlier.iter().flat_map(|earlier| &earlier.claims);
        stays.extend(claims.map(|recorded| recorded.location()));
        for (saved, copy) in &by_parts {
            let location = Location::new(&saved.path, Some(saved.role.block()));
            if !stays.contains(&location) && self.swap_block(saved, copy, &location)? {
                stays.push(location);
            }
        }
        self.withdraw_all_but(|location| stays.contains(location) || is_whole(location))?;
        // Put back at its old place, a hook would move those after it. So it is added anew.
        let (hook_files, by_parts): (Vec<_>, Vec<_>) =
            (by_parts.into_iter()).partition(|(saved, _)| saved.role == Role::Hook);
        for (saved, copy) in by_parts {
            self.put_back_parts(saved, copy, role_of_copy(manifest, saved), force)?;
        }
        let mut put_back = Vec::from_iter(&manifest.files);
        put_back.retain(|saved| hook_files.iter().all(|(it, _)| it.path != saved.path));
        let next = earlier.map(|earlier| self.reinstall(&put_back, earlier));
        self.warn_of_shared_listing(manifest);
        next.transpose()
    }

    /// Turns our block into the one that it replaced. Were it withdrawn, its position would be lost.
    fn swap_block(
        &mut self,
        saved: &SavedFile,
        copy: &Option<Node>,
        location: &Location,
    ) -> Result<bool, Failure> {
        let is_recorded = self
            .previous
            .as_ref()
            .is_some_and(|it| it.at(location).is_some());
        if !is_recorded || self.is_shared(location) {
            return Ok(false);
        }
        let earlier = text_of(saved, copy)?;
        let markers = saved.role.block().markers();
        let Some(inside) = markers
            .inside(&earlier)
            .map_err(|error| error.at(&saved.path))?
        else {
            return Ok(false);
        };
        let swap = |text: &str| markers.give_back(text, Some(&earlier[inside]));
        self.draft
            .edit_text((&saved.path, saved.role), saved.role.block(), swap)?;
        Ok(true)
    }

    /// Puts back an edited file that nobody has touched since, or any with `force`.
    fn put_back_whole(
        &mut self,
        saved: &SavedFile,
        copy: &Option<Node>,
        force: bool,
    ) -> Result<bool, Failure> {
        let Some(spots) = &saved.spots else {
            return Ok(false);
        };
        // Deleting one name would leave our text under the others.
        if copy.is_none() && disk::has_other_names(&saved.path) && !force {
            return Ok(false);
        }
        let spots: Vec<_> = spots.iter().map(|(spot, _)| spot.clone()).collect();
        let is_shared =
            |spot: &Spot| self.is_shared(&Location::new(&saved.path, Some(spot.clone())));
        let is_whole = force
            || (!spots.iter().any(is_shared)
                && self.draft.file(&saved.path)?.as_ref().map(Node::digest) == saved.after);
        if is_whole {
            self.draft
                .put_file(&saved.path, copy.clone(), saved.role, spots)?;
        }
        Ok(is_whole)
    }

    fn put_back_parts(
        &mut self,
        saved: &SavedFile,
        copy: Option<Node>,
        role: Role,
        force: bool,
    ) -> Result<(), Failure> {
        let Some(spots) = &saved.spots else {
            let now = self.draft.node(&saved.path)?.as_ref().map(Node::digest);
            if force || now.is_none() || now == saved.after {
                return self.draft.put(&saved.path, copy, role, Owner::User);
            }
            if now != saved.before {
                self.note(words::file_stays(saved.path.display()));
            }
            return Ok(());
        };
        let earlier = text_of(saved, &copy)?;
        for (spot, left) in spots.iter().rev() {
            self.put_back_spot(saved, spot, left.as_ref(), &earlier)?;
        }
        Ok(())
    }

    /// `left` is the digest of what the command left in the spot; `earlier` the file before it.
    fn put_back_spot(
        &mut self,
        saved: &SavedFile,
        spot: &Spot,
        left: Option<&String>,
        earlier: &str,
    ) -> Result<(), Failure> {
        let (file, explain) = ((&*saved.path, saved.role), |error: edit::Error| {
            error.at(&saved.path)
        });
        let location = Location::new(&saved.path, Some(spot.clone()));
        let now = self.draft.value(&saved.path, spot)?;
        let is_untouched = now.is_none() || now.clone().map(value_digest).as_ref() == left;
        let (is_shared, markers) = (self.is_shared(&location), spot.markers());
        match spot {
            Spot::Entry { format, key } => {
                let earlier = Document::parse(*format, earlier).map_err(explain)?;
                match earlier.get(key) {
                    then if then == now || (then.is_none() && is_shared) => {}
                    _ if !is_untouched => self.note(words::entry_stays(key, file.0.display())),
                    _ => self.draft.edit_entry(file, (*format, key), |document| {
                        document.revert(key, &earlier)
                    })?,
                }
            }
            _ => match markers
                .inside(earlier)
                .map_err(explain)?
                .map(|inside| &earlier[inside])
            {
                None if is_shared => {}
                then if then.map(|then| then.trim().replace("\r\n", "\n").into()) == now => {}
                _ if !is_untouched => self.note(words::block_stays(file.0.display())),
                None => self
                    .draft
                    .edit_text(file, spot.clone(), |text| markers.remove(text))?,
                Some(then) => self.draft.edit_text(file, spot.clone(), |text| {
                    markers.give_back(&markers.set(text, then)?, Some(then))
                })?,
            },
        }
        self.delete_if_blank(&location, saved.role)
    }

    /// Installs with the earlier choices, around what the backup has put back.
    fn reinstall(
        &mut self,
        put_back: &[&SavedFile],
        earlier: &Receipt,
    ) -> Result<Receipt, Failure> {
        self.refuse_downgrade()?;
        self.made.extend(earlier.made.iter().cloned());
        let mut settled = self.old_locations();
        for saved in put_back {
            let spots = saved.spots.iter().flatten();
            settled.extend(spots.map(|(spot, _)| Location::new(&saved.path, Some(spot.clone()))));
        }
        // What only the earlier receipt holds is ours again, not something found in place.
        let present = self.previous.clone();
        let known = self.previous.get_or_insert_with(|| earlier.clone());
        known.claims.extend(earlier.claims.iter().cloned());

        let mut receipt = Receipt::new(self.site, earlier.choices);
        for claim in self.site.claims(earlier.choices, &mut self.draft)? {
            let location = claim.location();
            let stays = settled.contains(&location) || self.leaves_out_rule(&claim);
            receipt.claims.extend(match stays {
                true => earlier.at(&location).cloned(),
                false => self.apply(&claim, &InstallOptions::default())?,
            });
        }
        let held = present.iter().flat_map(Receipt::path_claims);
        settled.extend(held.map(|recorded| recorded.location()));
        receipt.claims.extend(self.restore_path(earlier, &settled));
        self.previous = present;
        self.report_hooks(earlier.choices.hooks);
        Ok(receipt)
    }
}

fn text_of(saved: &SavedFile, copy: &Option<Node>) -> Result<String, Failure> {
    let bytes = copy.as_ref().and_then(Node::bytes).unwrap_or_default();
    edit::decode(bytes.to_vec()).map_err(|error| error.at(&saved.path))
}

/// `saved.role` is that of what the command left at the path, and the copy is of what it found.
fn role_of_copy(manifest: &Manifest, saved: &SavedFile) -> Role {
    if manifest.is_migration() && saved.copy.is_some() {
        return Role::OldRegistration;
    }
    let location = Location::new(&saved.path, None);
    let recorded = manifest.receipt.as_ref().and_then(|it| it.at(&location));
    recorded.map_or(saved.role, |recorded| recorded.role)
}
