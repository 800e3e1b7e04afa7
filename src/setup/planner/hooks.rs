//! Adding a hook to the user's own, and taking it out without moving theirs.

use std::path::Path;

use serde_json::Value;

use super::apply::merge;
use super::pending::Pending;
use super::receipts::Receipts;
use super::side_by_side::{group_of, undo_as_if_alone};
use crate::edit::{self, Document, KeyPath, Undo};
use crate::error::Failure;
use crate::setup::claim::{ClaimKind, Role};
use crate::setup::draft::Draft;
use crate::setup::hooks::{self, HookEntry, Hooks};
use crate::setup::host::Site;
use crate::setup::receipt::{Displaced, Origin, Recorded, RecordedEntry, RecordedKind};
use crate::wording::{common, hook_setup as words};

/// The hooks that this host is to have.
pub fn choose_hooks(
    receipts: &mut Receipts,
    pending: &mut Pending,
    named: Option<Hooks>,
    earlier: Hooks,
) -> Hooks {
    let site = pending.site;
    let Some(named) = named else {
        return earlier;
    };
    if site.host.hooks.is_none() && !named.is_empty() {
        pending.note(words::none_added(site.host.title));
        return Hooks::default();
    }
    // A tool may have brought back an older file, with hooks that the receipt lacks.
    let (found, claims) = recognise_hooks(site, &mut pending.draft);
    receipts.take_over(claims);
    let dropped = (earlier | found) - named;
    if !dropped.is_empty() {
        pending.note(words::turned_off(common::list(hooks::names(dropped))));
    }
    named
}

pub fn apply_hook(
    receipts: &Receipts,
    pending: &mut Pending,
    path: &Path,
    entry: &HookEntry,
    recorded: Option<RecordedEntry>,
) -> Result<RecordedEntry, Failure> {
    let (format, key) = (entry.handler.format, &entry.handler.key);
    let before = pending.draft.document(path, format)?.get(key);
    let undo = undo_as_if_alone(receipts, pending, path, format, &group_of(key))?;
    let change = |document: &mut Document| {
        let Some(found) = &before else {
            document.set(&group_of(key), &entry.group)?;
            return Ok(Origin::Added(undo));
        };
        let unrecorded = || entry.is_started_by(found).then(|| as_recognised(entry));
        let mut recorded = recorded.or_else(unrecorded);
        // The handler is found by its words, so `command` must have them before `args` goes.
        if let Some(written) = recorded
            .as_mut()
            .and_then(|held| held.value.as_object_mut())
        {
            written.remove("args");
        }
        let mut origin = merge(document, &entry.handler, recorded, &[])?;
        let (key, undo) = (key.key("args"), Undo::default());
        let was = document.get(&key);
        document.remove(&key, &undo)?;
        if let Origin::Found(displaced) = &mut origin
            && was.is_some()
            && displaced.iter().all(|earlier| earlier.key != key)
        {
            displaced.push(Displaced { key, was, undo });
        }
        Ok(origin)
    };
    let origin = pending
        .draft
        .edit_entry((path, Role::Hook), (format, key), change)?;
    if pending.draft.document(path, format)?.get(key) != before {
        pending.written_hooks |= entry.hook;
    }
    let recorded = RecordedEntry {
        origin,
        ..as_recognised(entry)
    };
    let (role, path, kind) = (
        Role::Hook,
        path.to_owned(),
        RecordedKind::Entry(recorded.clone()),
    );
    pending.side_by_side.push(Recorded { role, path, kind });
    Ok(recorded)
}

/// Removes our group. It stays if the user has put a handler in it, and stays empty where its
/// going would cost the groups after it their trust.
pub fn remove_hook(
    pending: &mut Pending,
    path: &Path,
    recorded: &RecordedEntry,
    undo: &Undo,
) -> Result<(), Failure> {
    let (format, key, group) = (recorded.format, &recorded.key, group_of(&recorded.key));
    let (host, shown) = (pending.site.host, path.display());
    let needs_trust = matches!(&host.hooks, Some(hooks) if hooks.how_to_trust.is_some());
    let document = pending.draft.document(path, format)?;
    let is_last = |key: &KeyPath| {
        let list = document.get(&key.parent()).unwrap_or_default();
        list.as_array().and_then(|it| it.last()) == document.get(key).as_ref()
    };
    let is_shared = document.count(&key.parent()) > 1;
    let holds_a_place = needs_trust && !is_shared && !is_last(&group);
    if needs_trust && !is_last(key) {
        pending.note(words::theirs_moved(host.title, shown));
    } else if holds_a_place {
        pending.note(words::place_kept(host.title, group.parent(), shown));
    }
    let is_kept = matches!(&host.hooks, Some(hooks) if hooks.keeps_removed_hooks);
    let restart = words::restart_without(host.title);
    if is_kept && recorded.value["onFailure"] == "block" {
        pending.summary.notes.retain(|note| *note != restart);
        pending.note(words::restart_without_guard(host.title));
    } else {
        pending.note(restart);
    }
    let change = |document: &mut Document| -> Result<(), edit::Error> {
        match is_shared || holds_a_place {
            true => document.remove_mention(key),
            false => document.remove(&group, undo),
        }
    };
    pending
        .draft
        .edit_entry((path, Role::Hook), (format, key), change)
}

/// A handler that starts our copy of the program is ours, with or without a record: left
/// behind, the guard would block every command. A file that cannot be read shows none.
pub fn recognise_hooks(site: &Site, draft: &mut Draft) -> (Hooks, Vec<Recorded>) {
    let (mut found, mut claims) = (Hooks::default(), Vec::new());
    for claim in hooks::claims(site, Hooks::all()) {
        let (ClaimKind::Hook(entry), Some(spot)) = (&claim.kind, claim.spot()) else {
            continue;
        };
        let handler: Option<Value> = draft.value(&claim.path, &spot).ok().flatten();
        if handler.is_some_and(|handler| entry.is_started_by(&handler)) {
            found |= entry.hook;
            let kind = RecordedKind::Entry(as_recognised(entry));
            let (role, path) = (claim.role, claim.path);
            claims.push(Recorded { role, path, kind });
        }
    }
    (found, claims)
}

/// Says which hooks are on, and what stands between them and their first run.
pub fn report_hooks(pending: &mut Pending, chosen: Hooks) {
    let (site, title) = (pending.site, pending.site.host.title);
    let Some(support) = site.host.hooks.as_ref().filter(|_| !chosen.is_empty()) else {
        return;
    };
    if !pending.written_hooks.is_empty() {
        let (names, off) = (
            hooks::names(chosen),
            site.command_to("install --hooks none"),
        );
        pending.note(words::turned_on(common::list(names), off));
        if let Some(how_to_trust) = support.how_to_trust {
            let names = common::list(hooks::names(pending.written_hooks));
            let steps = [words::needs_review(title, names), how_to_trust(site.env)];
            pending.note(common::paragraph(steps));
        }
        if let Some(advice) = (support.advice)(site, &mut pending.draft) {
            pending.note(advice);
        }
    }
    let obstacles = (support.obstacles)(site, &mut pending.draft);
    pending.summary.warnings.extend(obstacles);
}

fn as_recognised(entry: &HookEntry) -> RecordedEntry {
    RecordedEntry {
        format: entry.handler.format,
        key: entry.handler.key.clone(),
        value: entry.handler.value.clone(),
        // The event's list and the table of events.
        origin: Origin::Added(Undo::with_parents(2)),
        companion: None,
    }
}
