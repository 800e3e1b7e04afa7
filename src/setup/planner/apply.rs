//! Bringing one claim about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fields::fields;
use super::hooks::apply_hook;
use super::pending::Pending;
use super::receipts::Receipts;
use super::target::InstallOptions;
use crate::disk::{self, Node};
use crate::edit::{self, Document, KeyPath, Undo};
use crate::error::{Code, Failure};
use crate::hash::sha256_hex;
use crate::setup::claim::{Claim, ClaimKind, ConfigEntry, Role, Spot};
use crate::setup::draft::Draft;
use crate::setup::host::Site;
use crate::setup::plan::{Content, Owner, Step};
use crate::setup::receipt::{Companion, Displaced, Origin, Recorded, RecordedEntry, RecordedKind};
use crate::setup::user_path::UserPath;
use crate::setup::{assets, shell};
use crate::wording::{files, install as words};

/// What we then hold; nothing where something of the user's is in the way.
pub fn apply(
    receipts: &Receipts,
    pending: &mut Pending,
    claim: &Claim,
    options: &InstallOptions,
) -> Result<Option<Recorded>, Failure> {
    let (site, draft) = (pending.site, &mut pending.draft);
    let (role, path) = (claim.role, claim.path.clone());
    let recorded = receipts.at(&claim.location()).map(|held| held.kind.clone());
    let kind = match &claim.kind {
        ClaimKind::Program => Some(apply_program(pending, &path, recorded.is_some())?),
        ClaimKind::Owned(node) => {
            let mut node = node.clone();
            for (inside, theirs) in added_to(site, draft, &path)? {
                node.insert(&inside, theirs);
            }
            draft.put(&path, Some(node), role, Owner::Us)?;
            Some(RecordedKind::Owned)
        }
        ClaimKind::Offered(node) => offer(pending, claim, node, recorded)?,
        ClaimKind::Entry(entry) => {
            let recorded = recorded.and_then(RecordedKind::into_entry);
            let change = |document: &mut Document| {
                set_entry(document, entry, recorded, &options.corrections)
            };
            let recorded = draft.edit_entry((&path, role), (entry.format, &entry.key), change)?;
            Some(RecordedKind::Entry(recorded))
        }
        ClaimKind::Hook(entry) => {
            let recorded = recorded.and_then(RecordedKind::into_entry);
            let recorded = apply_hook(receipts, pending, &path, entry, recorded)?;
            Some(RecordedKind::Entry(recorded))
        }
        ClaimKind::Block(body) => Some(apply_block(draft, claim, body, recorded, options.migrate)?),
        ClaimKind::UserPath => {
            let (folder, mut value) = (shell::folder(site), UserPath::read(site.env)?);
            // An entry that was there first is the user's.
            if value.has(&folder, site.env) {
                recorded
            } else {
                value.add(&folder);
                let was_missing = pending.user_path.insert(value).before.is_none();
                Some(RecordedKind::UserPath { was_missing })
            }
        }
    };
    Ok(kind.map(|kind| Recorded { role, path, kind }))
}

/// The foreign files in a folder of ours, if it lies in the data folder.
pub fn added_to(
    site: &Site,
    draft: &mut Draft,
    path: &Path,
) -> Result<Vec<(PathBuf, Node)>, Failure> {
    let real_data_dir = disk::resolve(&site.data_dir)?;
    if disk::resolve_parent(path)?.parent() != Some(&real_data_dir) {
        return Ok(Vec::new());
    }
    let found = draft.node(path)?;
    Ok(found.iter().flat_map(assets::added_to_plugin).collect())
}

fn apply_program(
    pending: &mut Pending,
    path: &Path,
    is_recorded: bool,
) -> Result<RecordedKind, Failure> {
    if !is_recorded && path.exists() && !assets::is_our_program(path) {
        return Err(Failure::new(
            "in_the_way",
            words::not_our_program(path.display()),
            files::move_away(),
        ));
    }
    let running = std::env::current_exe();
    let running =
        running.map_err(|error| disk::Action::Find.failed(Path::new("justaskme"), &error))?;
    let path = disk::resolve_parent(path)?;
    // A link would break when the download or checkout that it leads to is deleted.
    if path.is_symlink() || !disk::is_same_program(&running, &path) {
        pending.program = Some(Step {
            before: disk::exists(&path).then(|| Content::Program(path.clone())),
            after: Some(Content::Program(running)),
            ..Step::ours(&path, Role::Program, None, None)
        });
    }
    Ok(RecordedKind::Program)
}

fn offer(
    pending: &mut Pending,
    claim: &Claim,
    offered: &Node,
    recorded: Option<RecordedKind>,
) -> Result<Option<RecordedKind>, Failure> {
    let path = &claim.path;
    let mut node = offered.clone();
    match (pending.draft.node(path)?, recorded) {
        (None, _) => {}
        (
            Some(found @ (Node::File { .. } | Node::Folder { .. })),
            Some(RecordedKind::Offered { files }),
        ) => {
            for (inside, theirs) in not_ours(&found, &files) {
                if offered.get(&inside).is_some_and(|ours| *ours != theirs) {
                    pending.note(words::edited(joined(path, &inside).display()));
                }
                node.insert(&inside, theirs);
            }
        }
        (Some(found), _) => {
            if found != *offered {
                pending.note(words::not_ours(path.display()));
            }
            return Ok(None);
        }
    }
    pending.draft.put(path, Some(node), claim.role, Owner::Us)?;
    Ok(Some(digests_of(offered)))
}

fn apply_block(
    draft: &mut Draft,
    claim: &Claim,
    body: &str,
    recorded: Option<RecordedKind>,
    migrate: bool,
) -> Result<RecordedKind, Failure> {
    let (mut displaced, spot) = (None, claim.role.block());
    let markers = spot.markers();
    draft.edit_text((&claim.path, claim.role), spot, |text| {
        let inside = markers.inside(text)?.map(|inside| &text[inside]);
        displaced = match recorded {
            _ if migrate || inside.is_none() => None,
            Some(RecordedKind::Block { displaced }) => displaced,
            _ => inside.map(str::to_owned),
        };
        // A shell prints errors at the CRs of a block that an editor has converted.
        let has_cr = inside.is_some_and(|inside| inside.contains('\r'));
        if claim.role == Role::Path && displaced.is_none() && has_cr {
            return markers.set(&markers.remove(text)?, body);
        }
        markers.set(text, body)
    })?;
    Ok(RecordedKind::Block { displaced })
}

/// Whether this is the rule in a file that is not UTF-8, which an install can do without.
pub fn leaves_out_rule(pending: &mut Pending, claim: &Claim) -> bool {
    if claim.spot() != Some(Spot::Block) {
        return false;
    }
    let failure = match pending.draft.text(&claim.path) {
        Err(failure) if failure.code == Code::Encoding => failure,
        _ => return false,
    };
    let message = words::rule_left_out(failure.message);
    let fix = words::save_and_install(pending.site.command_to("install"));
    pending.warn(Failure::new(failure.code, message, fix));
    true
}

pub fn digests_of(offered: &Node) -> RecordedKind {
    let files = offered.files(Path::new("")).into_iter();
    let files = files.map(|(inside, bytes)| (inside, sha256_hex(bytes)));
    RecordedKind::Offered {
        files: files.collect(),
    }
}

/// What the user has added to or changed in a node that we wrote with these `files`.
pub fn not_ours(found: &Node, files: &BTreeMap<PathBuf, String>) -> Vec<(PathBuf, Node)> {
    let (mut theirs, mut unvisited) = (Vec::new(), vec![(PathBuf::new(), found)]);
    while let Some((inside, node)) = unvisited.pop() {
        let leads_to_ours = || files.keys().any(|file| file.starts_with(&inside));
        if matches!(node, Node::Folder { .. }) && leads_to_ours() {
            unvisited.extend(
                node.children()
                    .map(|(name, child)| (inside.join(name), child)),
            );
        } else if files.get(&inside) != Some(&node.digest()) {
            theirs.push((inside, node.clone()));
        }
    }
    theirs
}

fn set_entry(
    document: &mut Document,
    entry: &ConfigEntry,
    recorded: Option<RecordedEntry>,
    corrections: &[(KeyPath, Value)],
) -> Result<RecordedEntry, edit::Error> {
    let mut companion = recorded
        .as_ref()
        .and_then(|recorded| recorded.companion.clone());
    if let Some((name, value)) = &entry.companion {
        let key = KeyPath::new([*name]);
        if document.get(&key).is_none() {
            companion = Some(Companion {
                name: name.to_string(),
                entries: count_entries(document),
                undo: document.set(&key, value)?.unwrap_or_default(),
            });
        }
    }
    let origin = match document.get(&entry.key) {
        None => Origin::Added(document.set(&entry.key, &entry.value)?.unwrap_or_default()),
        Some(_) => merge(document, entry, recorded, corrections)?,
    };
    Ok(RecordedEntry {
        format: entry.format,
        key: entry.key.clone(),
        value: entry.value.clone(),
        origin,
        companion,
    })
}

/// How many things the top-level tables and arrays hold.
pub fn count_entries(document: &Document) -> usize {
    let keys = BTreeSet::from_iter(document.keys(&KeyPath::default()));
    let length = |key| document.count(&KeyPath::new([key]));
    keys.into_iter().map(length).sum()
}

/// Updates an entry key by key, telling the user's changes from ours by what we last wrote.
pub fn merge(
    document: &mut Document,
    entry: &ConfigEntry,
    recorded: Option<RecordedEntry>,
    corrections: &[(KeyPath, Value)],
) -> Result<Origin, edit::Error> {
    let (last, mut origin) = match recorded {
        Some(recorded) => (fields(&recorded.key, &recorded.value), recorded.origin),
        None => (Vec::new(), Origin::Found(Vec::new())),
    };
    let wanted = fields(&entry.key, &entry.value);
    for stale in last
        .iter()
        .filter(|old| wanted.iter().all(|new| new.key != old.key))
    {
        if document.get(&stale.key).as_ref() == Some(&stale.value) {
            document.remove(&stale.key, &Undo::with_parents(1))?;
        }
    }
    for field in wanted {
        let now = document.get(&field.key);
        let written = last
            .iter()
            .find(|old| old.key == field.key)
            .map(|old| &old.value);
        let is_theirs = now.is_some() && !last.is_empty() && now.as_ref() != written;
        let value = match corrections.iter().find(|(key, _)| *key == field.key) {
            Some((_, corrected)) => corrected,
            None if is_theirs && !field.is_identity => continue,
            None => &field.value,
        };
        if now.as_ref() == Some(value) {
            continue;
        }
        let undo = document.set(&field.key, value)?.unwrap_or_default();
        if let Origin::Found(displaced) = &mut origin
            && displaced.iter().all(|earlier| earlier.key != field.key)
        {
            let (key, was) = (field.key, now);
            displaced.push(Displaced { key, was, undo });
        }
    }
    Ok(origin)
}

/// `path`, or what lies at `inside` in it.
pub fn joined(path: &Path, inside: &Path) -> PathBuf {
    path.iter().chain(inside).collect()
}
