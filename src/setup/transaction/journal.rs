//! The record of a transaction under way, and the way back from any point in it.
//!
//! Going back judges each path by what is there now, never by how far the transaction got, so
//! it can itself be interrupted and run again.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fault::Faults;
use super::in_place;
use crate::disk::record::{self, Record, Stored};
use crate::disk::{self, Batch, Node, Whose};
use crate::error::Failure;
use crate::setup::claim::Role;
use crate::setup::plan::{Content, Owner, Plan, Step};
use crate::setup::stored::{self, HasPaths, HomeRelative};
use crate::setup::user_path::UserPath;
use crate::wording::transaction as words;

pub const OPEN: &str = "journal.json";
/// Renaming the journal to this is the commit.
pub const COMMITTED: &str = "journal.committed.json";

/// Where the journal goes, before its commit or after.
pub fn place(data_dir: &Path, is_committed: bool) -> Result<PathBuf, Failure> {
    let usual = data_dir.join(if is_committed { COMMITTED } else { OPEN });
    disk::free_name(&usual, is_foreign).map_err(|error| disk::Action::Write.failed(&usual, &error))
}

/// The journals that are there, each with whether it is committed.
pub fn present(data_dir: &Path) -> Vec<(PathBuf, bool)> {
    let both = |(name, is_committed): (&str, bool)| {
        let usual = data_dir.join(name);
        [disk::spare_name(&usual), usual].map(|path| (path, is_committed))
    };
    let all = [(COMMITTED, true), (OPEN, false)]
        .into_iter()
        .flat_map(both);
    (all.filter(|(path, _)| path.exists() && !is_foreign(path))).collect()
}

/// A journal is not for a purge to delete: recovery needs it.
pub fn whose(path: &Path) -> Whose {
    if is_foreign(path) {
        Whose::Foreign
    } else {
        Whose::Neither
    }
}

/// Whether something is there that is no journal: whole, cut short, or of a newer version.
fn is_foreign(path: &Path) -> bool {
    if !disk::is_plain_file(path) {
        return disk::exists(path);
    }
    let bytes = disk::read_optional(path).ok().flatten().unwrap_or_default();
    let begins_as = |version| {
        let start = format!(r#"{{"version":{version},"folders":["#);
        (start.bytes().zip(&bytes)).all(|(ours, found)| ours == *found)
    };
    !((1..=Journal::VERSION).any(begins_as)
        || bytes.iter().all(|&byte| byte == 0)
        || !matches!(record::decode::<Journal>(&bytes), Stored::Damaged(_)))
}

/// Stands for any program: only we write that path.
const PROGRAM: &str = "program";

#[derive(Clone, Serialize, Deserialize)]
pub struct Journal {
    /// The folders to create, parents first.
    pub folders: Vec<PathBuf>,
    pub swaps: Vec<Swap>,
    emptied: Vec<PathBuf>,
    pruned: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_path: Option<UserPath>,
}

impl Record for Journal {
    const VERSION: u32 = 4;
}

impl HasPaths for Journal {
    fn map_paths(&mut self, map: &impl Fn(&Path) -> PathBuf) {
        let swaps = self.swaps.iter_mut();
        let swapped = swaps.flat_map(|swap| [&mut swap.path, &mut swap.staged, &mut swap.aside]);
        let lists = [&mut self.folders, &mut self.emptied, &mut self.pruned];
        for path in swapped.chain(lists.into_iter().flatten()) {
            *path = map(path);
        }
    }
}

/// One path, and the digests of what leaves it and what comes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Swap {
    pub path: PathBuf,
    role: Role,
    before: Option<String>,
    after: Option<String>,
    /// Where the new content waits.
    pub staged: PathBuf,
    /// Where the old content waits until the commit.
    pub aside: PathBuf,
    /// Whether the old content has to move out first, leaving the path empty for a moment.
    pub vacates: bool,
    /// Whether the file has hard links, and so is written in place.
    #[serde(default)]
    pub in_place: bool,
}

impl Journal {
    pub fn new(plan: &Plan, parts: &[Step], staged_program: &Path) -> Self {
        let id = jiff::Timestamp::now().as_microsecond();
        let swaps = parts.iter().enumerate().map(|(number, part)| {
            let beside =
                |end| (part.path).with_file_name(format!(".justaskme-{id:x}-{number}.{end}"));
            let replaces_file = match (&part.before, &part.after) {
                (Some(Content::Node(old)), Some(Content::Node(new))) => {
                    old.bytes().is_some() && new.bytes().is_some()
                }
                // Windows lets a running program be renamed, but not replaced.
                (Some(Content::Program(old)), Some(_)) => cfg!(unix) && !old.is_symlink(),
                _ => false,
            };
            Swap {
                path: part.path.clone(),
                role: part.role,
                before: part.before.as_ref().map(digest),
                after: part.after.as_ref().map(digest),
                staged: match part.after {
                    Some(Content::Program(_)) => staged_program.to_owned(),
                    _ => beside("new"),
                },
                aside: beside("old"),
                vacates: part.before.is_some() && !replaces_file,
                in_place: replaces_file
                    && part.owner != Owner::Us
                    && disk::has_other_names(&part.path),
            }
        });
        Self {
            folders: plan.missing_folders(),
            swaps: swaps.collect(),
            emptied: plan.emptied.clone(),
            pruned: plan.pruned.clone(),
            user_path: plan.user_path.clone(),
        }
    }

    pub fn read(path: &Path, relative: &HomeRelative) -> Result<Option<Self>, Failure> {
        let bytes = disk::read_optional(path).map_err(|e| disk::Action::Read.failed(path, &e))?;
        let stored = match bytes {
            None => Stored::Missing,
            // A power cut came before the first flush, and so before any change.
            Some(bytes) if bytes.iter().all(|&byte| byte == 0) => {
                Stored::Found(Self::new(&Plan::default(), &[], path))
            }
            Some(bytes) => relative.decode(&bytes),
        };
        stored::usable(stored, path, words::delete_journal())
    }

    /// Puts back what the transaction changed. Returns the paths that someone else has changed
    /// since, which stay as they are; so does the backup then.
    pub fn roll_back(&self, faults: &Faults) -> Result<Vec<PathBuf>, Failure> {
        let (mut batch, mut changed_since) = (Batch::default(), Vec::new());
        if let Some(user_path) = &self.user_path {
            let place = user_path.place();
            let undone = undo_user_path(user_path, faults);
            if !undone.map_err(|error| disk::Action::PutBack.failed(&place, &error))? {
                changed_since.push(place);
            }
        }
        for swap in self.swaps.iter().rev() {
            if swap.role == Role::Backup && !changed_since.is_empty() {
                continue;
            }
            let undone = swap.undo(&mut batch, faults);
            if !undone.map_err(|error| disk::Action::PutBack.failed(&swap.path, &error))? {
                changed_since.push(swap.path.clone());
            }
        }
        faults.sync(&mut batch)?;
        sweep(self.leftovers(), &self.folders, faults)?;
        Ok(changed_since)
    }

    pub fn staged_program(&self) -> Option<&Path> {
        let swap = self.swaps.iter().find(|swap| swap.role == Role::Program)?;
        Some(&swap.staged)
    }

    /// Deletes what a committed transaction no longer needs.
    pub fn clean_up(&self, faults: &Faults) -> Result<(), Failure> {
        sweep(
            [self.leftovers(), self.pruned.clone()].concat(),
            &self.emptied,
            faults,
        )
    }

    /// A staged program is left for a second attempt.
    fn leftovers(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for swap in &self.swaps {
            if swap.role != Role::Program {
                paths.push(swap.staged.clone());
            }
            paths.extend([swap.copy(), swap.aside.clone()]);
        }
        paths
    }
}

impl Swap {
    /// Where the old content waits until a write in place begins.
    pub fn copy(&self) -> PathBuf {
        self.aside.with_extension("copy")
    }

    /// False when the swap was made and the path has changed again since.
    fn undo(&self, batch: &mut Batch, faults: &Faults) -> io::Result<bool> {
        if self.in_place {
            return in_place::undo(self, batch, faults);
        }
        let now = match self.role {
            Role::Program => disk::exists(&self.path).then(|| PROGRAM.to_owned()),
            _ => Node::read(&self.path)?.as_ref().map(Node::digest),
        };
        let can_go_back = self.before.is_none() || disk::exists(&self.aside);
        if !can_go_back {
            return Ok(true);
        }
        if now != self.after && !(self.vacates && now.is_none()) {
            return Ok(now == self.before || disk::exists(&self.staged));
        }
        if now.is_some() && (self.vacates || self.before.is_none()) {
            faults.step()?;
            batch.rename(&self.path, &self.staged)?;
        }
        if self.before.is_some() {
            faults.step()?;
            batch.rename(&self.aside, &self.path)?;
        }
        Ok(true)
    }
}

/// False when it is neither as it was nor as it was to be.
fn undo_user_path(user_path: &UserPath, faults: &Faults) -> io::Result<bool> {
    let now = user_path.now()?;
    if now != user_path.after {
        return Ok(now == user_path.before);
    }
    faults.step()?;
    user_path.write(&user_path.before).map(|()| true)
}

fn digest(content: &Content) -> String {
    content.node().map_or(PROGRAM.to_owned(), Node::digest)
}

/// A leftover that will not go, such as a program that still runs on Windows, blocks nothing.
fn sweep(leftovers: Vec<PathBuf>, folders: &[PathBuf], faults: &Faults) -> Result<(), Failure> {
    for path in leftovers.iter().filter(|path| disk::exists(path)) {
        (faults.step()).map_err(|error| disk::Action::Remove.failed(path, &error))?;
        let _ = disk::remove(path);
    }
    let mut folders = Vec::from_iter(folders);
    folders.sort();
    for folder in folders.into_iter().rev() {
        disk::remove_if_empty(folder);
    }
    Ok(())
}
