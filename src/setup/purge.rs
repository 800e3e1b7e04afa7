//! Deleting what we wrote in the data folder.

use std::path::Path;

use super::host::{Host, Site};
use super::{installs, transaction};
use crate::disk::{self, Inventory};
use crate::env::Env;
use crate::error::Failure;
use crate::settings;

/// Refuses while any install but those of `leaving` needs the folder.
pub fn check(env: &Env, known: &[&'static Host], leaving: &[Site]) -> Result<(), Failure> {
    let staying = installs::staying(env, known, leaving)?;
    if staying.is_empty() {
        return Ok(());
    }
    Err(Failure::new(
        "still_in_use",
        format!(
            "the data folder is still needed by {}, so nothing was changed",
            staying.join(", ")
        ),
        "Uninstall there first, naming any other Codex home in CODEX_HOME, or leave out --purge.",
    ))
}

/// The settings, and the names that setting up needs. An uninstall removes the rest of its files.
pub fn take_stock(data_dir: &Path, found: &mut Inventory) {
    settings::take_stock(data_dir, found);
    transaction::take_stock(data_dir, found);
}

pub(super) fn delete(found: &Inventory) -> Result<(), Failure> {
    // One file that cannot go must not keep a secret on disk.
    let remove = |path| disk::remove_file(path).map_err(|e| disk::failure("remove", path, &e));
    let results = Vec::from_iter(found.ours.iter().map(|path| remove(path)));
    for folder in &found.folders {
        disk::remove_if_empty(folder);
    }
    results.into_iter().collect()
}
