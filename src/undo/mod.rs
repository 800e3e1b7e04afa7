//! Private copies of the local work that a command is about to destroy, and bringing it back.
//!
//! `plan` says whether a copy can be kept, `keep` makes it, and `store` is the file that holds it.

mod commits;
mod keep;
mod plan;
pub mod restore;
mod scratch;
mod store;

use std::path::Path;
use std::time::{Duration, Instant};

use crate::env::Env;
use crate::guard::Doubt;
use crate::guard::look::repository::Repository;
pub use crate::wording::undo::kept_note;
pub use plan::CopyPlan;
pub use scratch::{Writing, is_scratch};
pub use store::{KeptCopy, STORED, Store};

/// How long a copy is kept.
pub const DAYS: u64 = 7;
/// More work than this gets no copy.
const MOST_MIB: u64 = 256;
/// All copies together stay under this.
const MOST_MIB_IN_ALL: u64 = 2048;

/// How long Git may take to read what is copied or restored.
const PATIENCE: Duration = Duration::from_secs(120);

fn open_repository(top: &Path, env: &Env) -> Result<Repository, Doubt> {
    Repository::open(top, env, Instant::now() + PATIENCE)
}

fn git_text(repository: &Repository, arguments: &[&str]) -> Result<String, Doubt> {
    let output = repository.run(arguments)?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

/// A file's name as Git has it: from the top of its repository, with `/`.
fn name_in(top: &Path, path: &Path) -> String {
    let name = path.strip_prefix(top).unwrap_or(path).to_string_lossy();
    name.replace(std::path::MAIN_SEPARATOR, "/")
}

/// The `.git` that `path` is in, or else `path`. To a person, all of a `.git` is one thing.
pub fn as_shown(path: &Path) -> &Path {
    let git = path.ancestors().find(|folder| folder.ends_with(".git"));
    git.unwrap_or(path)
}
