//! Deleting what we wrote in the data folder.

use std::io::ErrorKind::DirectoryNotEmpty;
use std::path::{Path, PathBuf};

use super::claim::starts_us;
use super::host::{Host, Site};
use super::receipt::{self, Receipt};
use super::transaction::{self, journal};
use super::{assets, installs};
use crate::disk::{self, Inventory, Item, Node, record};
use crate::env::Env;
use crate::error::Failure;
use crate::wording::{common, uninstall as words};

/// Receipts and the plugin are left only in a data folder that has been moved.
pub const STORED: &[Item] = &[
    Item::File(transaction::LOCK, transaction::whose_lock),
    Item::File(journal::OPEN, journal::whose),
    Item::File(journal::COMMITTED, journal::whose),
    Item::Folder("bin", &[]),
    Item::Folder(receipt::FOLDER, &[Item::Each(is_receipt)]),
    Item::Tree("plugin", plugin_files),
];

/// Refuses while any install but those of `leaving` needs the folder.
pub fn check(env: &Env, known: &[&'static Host], leaving: &[Site]) -> Result<(), Failure> {
    let staying = installs::staying(env, known, leaving)?;
    if staying.is_empty() {
        return Ok(());
    }
    Err(Failure::new(
        "still_in_use",
        words::still_needed(common::list(staying)),
        words::uninstall_there(),
    ))
}

fn is_receipt(path: &Path) -> bool {
    record::own::<Receipt>(path).is_some()
}

fn plugin_files(folder: &Path) -> Vec<PathBuf> {
    let registers_us = || {
        let bytes = disk::read_optional(&folder.join(".mcp.json")).ok()??;
        let servers: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
        starts_us(&servers["mcpServers"][crate::SERVER_KEY]).then_some(())
    };
    let Some(plugin) = registers_us().and_then(|()| Node::read(folder).ok()?) else {
        return Vec::new();
    };
    let added = assets::added_to_plugin(&plugin);
    let files = plugin.files(folder).into_iter().map(|(path, _)| path);
    files
        .filter(|path| added.iter().all(|(theirs, _)| *path != folder.join(theirs)))
        .collect()
}

pub(super) fn delete(found: &Inventory, programs: &[PathBuf]) -> Result<(), Failure> {
    // One file that cannot go must not keep a secret on disk.
    let remove = |path| disk::remove_file(path).map_err(|e| disk::Action::Remove.failed(path, &e));
    let results = Vec::from_iter(found.ours.iter().chain(programs).map(|path| remove(path)));
    for folder in &found.folders {
        disk::remove_if_empty(folder);
    }
    results.into_iter().collect::<Result<(), _>>()?;
    // FAT keeps a deleted file, and so its folder, for as long as a server has it open.
    let lingering = found
        .ours
        .iter()
        .find(|path| cfg!(windows) && disk::exists(path));
    match lingering.and_then(|path| path.parent()) {
        Some(folder) => Err(disk::Action::Remove.failed(folder, &DirectoryNotEmpty.into())),
        None => Ok(()),
    }
}
