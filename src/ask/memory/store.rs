//! The remembered decisions on disk: one file each, so that no writer needs a lock.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Decision, MOST_DECISIONS, PROJECT_CHARACTERS};
use crate::disk::record::{self, Stored};
use crate::disk::{self, Action, Item};
use crate::error::Failure;
use crate::hash::sha256_hex;

const FOLDER: &str = "remembered";
pub const STORED: &[Item] = &[Item::Folder(FOLDER, &[Item::Each(is_decision)])];

pub struct Memory {
    folder: PathBuf,
}

impl Memory {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let folder = data_dir.join(FOLDER);
        Self { folder }
    }

    pub fn is_unused(&self) -> bool {
        !self.folder.exists()
    }

    /// When a decision was last added, replaced or removed.
    pub fn changed_at(&self) -> Option<SystemTime> {
        self.folder.metadata().ok()?.modified().ok()
    }

    /// Those of every project, newest first.
    pub fn all(&self) -> Vec<Decision> {
        self.named("")
    }

    /// Newest first. No other project's file is opened.
    pub fn of_project(&self, project: &Path) -> Vec<Decision> {
        self.named(&short_hash(&project.to_string_lossy()))
    }

    pub fn has(&self, id: &str) -> bool {
        self.all().iter().any(|decision| decision.id == id)
    }

    /// Replaces an earlier answer to the same question. Returns the decisions that dropped out.
    pub fn keep(&self, decision: &Decision) -> Result<Vec<Decision>, Failure> {
        let path = self.folder.join(file_name(decision));
        if let Stored::Newer(format) = record::read::<Decision>(&path) {
            return Err(record::newer_format(&path, format));
        }
        let write = |path: PathBuf| {
            let bytes = record::encode(decision)?;
            disk::create_private_dir(&self.folder)?;
            disk::now_or_soon(move || disk::write_private(&path, &bytes))
        };
        write(path.clone()).map_err(|error| Action::Write.failed(&path, &error))?;

        // The new one stays even if the clock has been set back.
        let mut decisions = self.of_project(&decision.project);
        decisions.retain(|other| other.question != decision.question);
        decisions.insert(0, decision.clone());
        let dropped = decisions.split_off(count_within_budget(&decisions));
        for old in &dropped {
            self.remove(old)?;
        }
        Ok(dropped)
    }

    /// Forgets the decision with this id, or all those of the batch that has it, and returns them.
    pub fn forget(&self, id: &str) -> Result<Vec<Decision>, Failure> {
        let mut decisions = self.all();
        decisions.retain(|decision| decision.id == id || decision.request_id() == id);
        for decision in &decisions {
            self.remove(decision)?;
        }
        Ok(decisions)
    }

    pub(super) fn remove(&self, decision: &Decision) -> Result<(), Failure> {
        let path = self.folder.join(file_name(decision));
        let remove = |path: PathBuf| disk::now_or_soon(move || disk::remove_file(&path));
        remove(path.clone()).map_err(|error| Action::Remove.failed(&path, &error))
    }

    fn named(&self, prefix: &str) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for path in disk::list(&self.folder) {
            if disk::file_name(&path).starts_with(prefix) {
                decisions.extend(read(&path));
            }
        }
        decisions.sort_by_key(|decision| std::cmp::Reverse(decision.decided_at));
        decisions
    }
}

/// How many of a project's decisions, from the first, fit in the briefing.
pub fn count_within_budget(decisions: &[Decision]) -> usize {
    let mut used = 0;
    let fitting = decisions
        .iter()
        .take(MOST_DECISIONS)
        .take_while(|decision| {
            used += decision.size();
            used <= PROJECT_CHARACTERS
        });
    fitting.count()
}

/// A copy under another name, such as a backup, would come back after the original is forgotten.
fn read(path: &Path) -> Option<Decision> {
    record::own(path).filter(|decision| disk::file_name(path) == file_name(decision))
}

fn is_decision(path: &Path) -> bool {
    read(path).is_some()
}

fn file_name(decision: &Decision) -> String {
    let project = short_hash(&decision.project.to_string_lossy());
    format!("{project}-{}.json", short_hash(&decision.question))
}

fn short_hash(text: &str) -> String {
    sha256_hex(text)[..16].to_owned()
}
