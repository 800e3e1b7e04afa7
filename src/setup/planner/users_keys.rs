//! What the user wrote in an entry that goes: it moves to the next entry, stays as a comment, or
//! is named in a note.

use std::path::Path;

use serde_json::Value;

use super::fields::{EntryField, RemovedEntry, fields};
use super::pending::Pending;
use crate::edit::{Format, KeyPath, Undo};
use crate::error::Failure;
use crate::setup::claim::{Claim, ClaimKind, Role, Spot};
use crate::setup::draft::Draft;
use crate::setup::host::Carried;
use crate::wording::{Text, common, install as words};

/// Removes an entry in which an installer wrote `written`.
pub fn take_out(
    pending: &mut Pending,
    (path, role): (&Path, Role),
    (format, key): (Format, &KeyPath),
    written: &Value,
    undo: &Undo,
) -> Result<(), Failure> {
    let draft = &mut pending.draft;
    let document = draft.document(path, format)?;
    let Some(value) = document.get(key) else {
        return Ok(());
    };
    let written = fields(key, written);
    let mut strays = (pending.site.host.stray_keys)(key, &value);
    strays.retain(|stray| {
        document.can_comment_out(stray) && !written.iter().any(|it| it.key.starts_with(stray))
    });
    // Left as they are, they would join the table above, where they may stop the host.
    draft.edit_entry((path, role), (format, key), |document| {
        strays.iter().try_for_each(|stray| document.retire(stray))?;
        document.remove_but_comments(key, undo)
    })?;
    if !strays.is_empty() {
        pending.note(words::stray_lines(path.display(), key, names(key, &strays)));
    }
    let mut lost = fields(key, &value);
    lost.retain(|field| {
        let is_written =
            |it: &EntryField| it.key == field.key && (it.is_identity || it.value == field.value);
        !written.iter().any(is_written) && !strays.iter().any(|stray| field.key.starts_with(stray))
    });
    let (path, key) = (path.to_owned(), key.clone());
    pending.removed_entries.push(RemovedEntry {
        path,
        role,
        format,
        key,
        value,
        lost,
    });
    Ok(())
}

/// The user's choices that `claim` inherits, if it is about to replace a registration.
pub fn inheritance(pending: &mut Pending, claim: &Claim) -> Result<Vec<Carried>, Failure> {
    let (Role::Registration, ClaimKind::Entry(entry)) = (claim.role, &claim.kind) else {
        return Ok(Vec::new());
    };
    // An old plugin of another name that is switched off says nothing about what is wanted.
    let is_predecessor = |it: &&mut RemovedEntry| match it.role {
        Role::OldRegistration => it.key == entry.key || it.value["enabled"] != false,
        role => role == Role::Registration,
    };
    let Some(predecessor) = pending.removed_entries.iter_mut().rfind(is_predecessor) else {
        return Ok(Vec::new());
    };
    let document = pending.draft.document(&claim.path, entry.format)?;
    if document.get(&entry.key).is_some() {
        return Ok(Vec::new());
    }
    let host = pending.site.host;
    let carried = (host.carried_keys)(&predecessor.key, &predecessor.value, &entry.key);
    let is_carried = |field: &EntryField| carried.iter().any(|it| field.key.starts_with(&it.from));
    predecessor.lost.retain(|field| !is_carried(field));
    Ok(carried)
}

/// The receipt does not hold these keys, so they remain the user's.
pub fn pass_on(draft: &mut Draft, claim: &Claim, carried: Vec<Carried>) -> Result<(), Failure> {
    let ClaimKind::Entry(entry) = &claim.kind else {
        return Ok(());
    };
    let (file, spot) = ((&*claim.path, claim.role), (entry.format, &entry.key));
    for Carried { to, value, .. } in carried {
        draft.edit_entry(file, spot, |document| document.set(&to, &value))?;
    }
    Ok(())
}

/// Comes last, since a restore may have put the keys back.
pub fn note_lost_keys(pending: &mut Pending) {
    for entry in std::mem::take(&mut pending.removed_entries) {
        let is_gone = |field: &EntryField| {
            let spot = Spot::entry(entry.format, &field.key);
            let now = pending.draft.value(&entry.path, &spot).ok().flatten();
            now.as_ref() != Some(&field.value)
        };
        let gone = entry.lost.into_iter().filter(is_gone);
        let gone: Vec<_> = gone.map(|field| field.key).collect();
        if !gone.is_empty() {
            let names = names(&entry.key, &gone);
            pending.note(words::lost_keys(&entry.key, entry.path.display(), names));
        }
    }
}

/// The keys as they are spelled inside `entry`. Their values may be secrets.
fn names(entry: &KeyPath, keys: &[KeyPath]) -> Text {
    let prefix = format!("{entry}.");
    let inside = |key: &KeyPath| key.to_string().replacen(&prefix, "", 1);
    common::list(keys.iter().map(inside))
}
