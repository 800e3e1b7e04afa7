//! Deleting the data folder.

use std::path::{Path, PathBuf};

use super::host::{Host, Site};
use super::installs;
use super::transaction::LOCK;
use crate::env::Env;
use crate::error::Failure;
use crate::{disk, settings};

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

/// What a purge deletes. `JUSTASKME_HOME` may name a folder that holds other things too, such as
/// `~/.local`; unless it is named after us, only what we wrote in it goes.
pub fn contents(env: &Env, known: &[&Host]) -> Result<Vec<PathBuf>, Failure> {
    let data_dir = env.data_dir()?;
    let host_folders = known.iter().map(|host| (host.folder)(env));
    let mut not_ours = host_folders.chain([env.home()]).flatten();
    let is_all_ours = (data_dir.ends_with("justaskme") || data_dir.ends_with(".justaskme"))
        && !not_ours.any(|folder| folder.starts_with(&data_dir))
        && !data_dir.join(".git").exists();
    let mut contents = disk::list(&data_dir);
    contents.retain(|path| (is_all_ours || is_ours(path)) && !path.ends_with(LOCK));
    Ok(contents)
}

/// Whether the other commands keep this in the data folder. Cargo and Codex have files of the
/// same names, so those are judged by their content.
fn is_ours(path: &Path) -> bool {
    match path.file_name().and_then(|name| name.to_str()) {
        Some(settings::FILE_NAME | settings::CREDENTIALS_FILE_NAME) => settings::is_all_ours(path),
        Some("history.jsonl") => {
            std::fs::read(path).is_ok_and(|it| it.is_empty() || it.starts_with(br#"{"version":"#))
        }
        Some("config.lock" | "history.lock" | "rejections.json" | "feishu" | "questions") => true,
        _ => false,
    }
}
