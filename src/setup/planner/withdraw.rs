//! Taking one claim out again, and keeping whatever has been changed around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::apply::{count_entries, joined, not_ours};
use super::fields::fields;
use super::state::Planner;
use crate::disk::{self, Node};
use crate::edit::{self, Document, KeyPath};
use crate::error::{Code, Failure};
use crate::setup::claim::{Location, Role, Spot, starts_us};
use crate::setup::plan::{Content, Owner, Step};
use crate::setup::receipt::{Displaced, Origin, Recorded, RecordedEntry, RecordedKind};
use crate::wording::uninstall as words;

impl Planner<'_> {
    /// Withdraws what we held, last claim first, except what `stays` or another host needs.
    pub(super) fn withdraw_all_but(
        &mut self,
        stays: impl Fn(&Location) -> bool,
    ) -> Result<(), Failure> {
        let claims = self
            .previous
            .iter()
            .flat_map(|previous| previous.claims.clone());
        for recorded in claims.rev().collect::<Vec<_>>() {
            let location = recorded.location();
            if !stays(&location) && !self.is_shared(&location) {
                let withdrawn = self.withdraw(&recorded, &location);
                withdrawn.or_else(|failure| self.leave_in_place(&recorded, failure))?;
            }
        }
        Ok(())
    }

    /// What does no harm where it is must not keep the rest from going.
    fn leave_in_place(&mut self, recorded: &Recorded, failure: Failure) -> Result<(), Failure> {
        let path = recorded.path.display();
        let fix = match (recorded.spot(), recorded.role) {
            (Some(Spot::Block), _) if failure.code == Code::Encoding => words::delete_block(path),
            (Some(_), Role::Path) => words::delete_block(path),
            (None, Role::Path) => words::delete_from_path(path),
            _ => return Err(failure),
        };
        let message = words::left_in_place(failure.message);
        (self.summary.warnings).push(Failure::new(failure.code, message, fix));
        Ok(())
    }

    fn withdraw(&mut self, recorded: &Recorded, location: &Location) -> Result<(), Failure> {
        let (path, role) = (&recorded.path, recorded.role);
        match &recorded.kind {
            RecordedKind::UserPath { was_missing } => self.withdraw_user_path(*was_missing),
            // Nothing of ours can be behind a link that leads nowhere.
            _ if !path.exists() && (location.spot.is_some() || !path.is_symlink()) => Ok(()),
            RecordedKind::Program if self.program_has_unrecorded_user() => Ok(()),
            RecordedKind::Program => {
                self.program = Some(Step {
                    before: Some(Content::Program(location.path.clone())),
                    ..Step::ours(&location.path, Role::Program, None, None)
                });
                self.made.extend(location.path.parent().map(Into::into));
                Ok(())
            }
            RecordedKind::Owned => {
                let theirs = self.added_to(path)?;
                let left = (!theirs.is_empty()).then(|| Node::folder(theirs));
                self.draft.put(path, left, role, Owner::Us)
            }
            RecordedKind::Offered { files } => self.take_back(recorded, files),
            RecordedKind::Entry(entry) => {
                self.remove_entry((path, role), entry)?;
                self.delete_if_blank(location, role)
            }
            RecordedKind::Block { displaced } => {
                let change =
                    |text: &str| (role.block().markers()).give_back(text, displaced.as_deref());
                if role == Role::Path {
                    let text = self.draft.text(path)?;
                    if change(&text).is_ok_and(|changed| changed != text) {
                        disk::check_writable(path)?;
                    }
                }
                self.draft.edit_text((path, role), role.block(), change)?;
                self.delete_if_blank(location, role)
            }
        }
    }

    fn remove_entry(
        &mut self,
        file: (&Path, Role),
        recorded: &RecordedEntry,
    ) -> Result<(), Failure> {
        let spot = (recorded.format, &recorded.key);
        let (key, path) = (&recorded.key, file.0.display());
        let now = self.draft.document(file.0, recorded.format)?.get(key);
        // With no command, what is left of our entry would stop the host from starting.
        let runs_another = |now: &serde_json::Value| {
            starts_us(&recorded.value)
                && !starts_us(now)
                && ["command", "url"].iter().any(|key| now.get(key).is_some())
        };
        match &recorded.origin {
            _ if now.is_none() => {}
            Origin::Added(undo) if file.1 == Role::Hook => {
                self.remove_hook(file.0, recorded, undo)?
            }
            _ if now.as_ref().is_some_and(runs_another) => {
                self.note(words::starts_another(key, path));
                return Ok(());
            }
            Origin::Added(undo) => self.take_out(file, spot, &recorded.value, undo)?,
            Origin::Found(displaced) => {
                self.draft.edit_entry(file, spot, |document| {
                    give_back(document, recorded, displaced)
                })?;
                self.note(words::was_there_before(key, path));
                return Ok(());
            }
        }
        if let Some(companion) = &recorded.companion
            && count_entries(self.draft.document(file.0, recorded.format)?) <= companion.entries
        {
            let key = KeyPath::new([&companion.name]);
            self.draft.edit_entry(file, spot, |document| {
                document.remove(&key, &companion.undo)
            })?;
        }
        Ok(())
    }

    fn take_back(
        &mut self,
        recorded: &Recorded,
        files: &BTreeMap<PathBuf, String>,
    ) -> Result<(), Failure> {
        let found = self.draft.node(&recorded.path)?;
        let theirs = found
            .map(|found| not_ours(&found, files))
            .unwrap_or_default();
        for (inside, _) in &theirs {
            self.note(words::edited(joined(&recorded.path, inside).display()));
        }
        let left = (!theirs.is_empty()).then(|| Node::folder(theirs));
        self.draft
            .put(&recorded.path, left, recorded.role, Owner::Us)
    }

    /// Deletes a file that we made, once nothing is left in it. Other names would keep its old text.
    pub(super) fn delete_if_blank(
        &mut self,
        location: &Location,
        role: Role,
    ) -> Result<(), Failure> {
        if !self.made.contains(&location.path) || disk::has_other_names(&location.path) {
            return Ok(());
        }
        let text = self.draft.text(&location.path)?;
        let mut signs = text
            .chars()
            .filter(|sign| !sign.is_whitespace() && *sign != '\u{feff}');
        let signs: String = signs.by_ref().take(3).collect();
        if signs.is_empty() || (signs == "{}" && matches!(location.spot, Some(Spot::Entry { .. })))
        {
            self.draft
                .put_file(&location.path, None, role, Vec::new())?;
        }
        Ok(())
    }
}

/// Puts back the keys that we displaced, except those that have changed since.
fn give_back(
    document: &mut Document,
    recorded: &RecordedEntry,
    displaced: &[Displaced],
) -> Result<(), edit::Error> {
    let written = fields(&recorded.key, &recorded.value);
    for earlier in displaced.iter().rev() {
        let ours = written.iter().find(|field| field.key == earlier.key);
        match &earlier.was {
            _ if document.get(&earlier.key).as_ref() != ours.map(|field| &field.value) => {}
            Some(was) => document.set(&earlier.key, was).map(drop)?,
            None => document.remove(&earlier.key, &earlier.undo)?,
        }
    }
    Ok(())
}
