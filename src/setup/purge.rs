//! Deleting what we wrote in the data folder.

use std::io::ErrorKind::DirectoryNotEmpty;
use std::path::{Path, PathBuf};

use super::claim::starts_us;
use super::host::{Host, Site};
use super::receipt::{self, Receipt};
use super::{assets, installs, transaction};
use crate::disk::{self, Inventory, Node, record};
use crate::env::Env;
use crate::error::Failure;
use crate::settings;
use crate::wording::{common, uninstall as words};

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

/// The settings, and what an uninstall overlooks in a data folder that has been moved.
pub fn take_stock(data_dir: &Path, found: &mut Inventory) {
    settings::take_stock(data_dir, found);
    transaction::take_stock(data_dir, found);
    let is_receipt = |path: &Path| record::own::<Receipt>(path).is_some();
    found.add_folder(&data_dir.join(receipt::FOLDER), is_receipt);
    take_stock_of_plugin(&data_dir.join("plugin"), found);
}

fn take_stock_of_plugin(folder: &Path, found: &mut Inventory) {
    let registers_us = || {
        let bytes = disk::read_optional(&folder.join(".mcp.json")).ok()??;
        let servers: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
        starts_us(&servers["mcpServers"][crate::SERVER_KEY]).then_some(())
    };
    let Some(plugin) = registers_us().and_then(|()| Node::read(folder).ok()?) else {
        return;
    };
    let added = assets::added_to_plugin(&plugin);
    for (inside, _) in plugin.files(Path::new("")) {
        if added.iter().all(|(theirs, _)| *theirs != inside) {
            let parents = inside.ancestors().skip(1);
            found
                .folders
                .extend(parents.map(|it| folder.iter().chain(it).collect()));
            found.ours.push(folder.join(inside));
        }
    }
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
