//! Clearing what dead askers left, and nothing else.

use std::collections::BTreeMap;
use std::path::Path;

use super::records::{CardMessage, OldPosting, PageAddress};
use super::{Board, FOLDER, Posting, Progress, WATCHERS, is_name};
use crate::ask::{Correction, Delivery};
use crate::disk::record::{self, Stored};
use crate::disk::{self, Item, Lock};
use crate::question::Outcome;

const FILES: Item = Item::Each(is_ours);
pub const STORED: &[Item] = &[Item::Folder(
    FOLDER,
    &[FILES, Item::Folder(WATCHERS, &[FILES])],
)];

impl Board {
    /// Lists the folder once. Returns the ids of the questions whose askers are alive.
    pub fn sweep(&self) -> Vec<String> {
        let mut by_name = BTreeMap::<String, Vec<String>>::new();
        for entry in std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
        {
            let file_name = entry.file_name();
            match file_name.to_str().and_then(|it| it.split_once('.')) {
                Some(("", _)) => disk::remove_if_left_behind(&entry.path()),
                Some((name, kind)) if is_name(name) => {
                    by_name.entry(name.into()).or_default().push(kind.into());
                }
                _ => {}
            }
        }
        by_name.retain(|name, kinds| self.sweep_name(name, kinds));
        by_name.into_keys().collect()
    }

    /// True if a live asker has a question of this name on the board.
    fn sweep_name(&self, name: &str, kinds: &[String]) -> bool {
        let is_posted = kinds.iter().any(|kind| kind == "question");
        let is_alive = |owner| Lock::is_held(&self.file(name, owner));
        if is_posted && is_alive("lock") {
            return true;
        }
        let mut due = Vec::new();
        if is_posted && is_ours(&self.file(name, "question")) {
            let has_words =
                |kind: &&String| kind.ends_with("-progress") || kind.ends_with("-correction");
            let said = kinds.iter().filter(has_words);
            due = self.all_but_outcome(name, said.map(|kind| self.file(name, kind)));
        }
        let old = kinds.iter().filter_map(|kind| {
            let path = self.file(name, kind);
            let owner = if is_attendance(kind) { kind } else { "lock" };
            (disk::is_old(&path) && !is_alive(owner)).then_some(path)
        });
        due.extend(old);
        due.retain(|path| is_ours(path));
        due.into_iter().for_each(disk::remove_soon);
        false
    }
}

/// Whether it has a random name such as we make, and holds what its ending says.
fn is_ours(path: &Path) -> bool {
    let Some((name, kind)) = disk::file_name(path).split_once('.') else {
        return false;
    };
    if is_attendance(kind) {
        return is_random(name, 16) && disk::is_empty_file(path);
    }
    if !is_id(name) {
        return false;
    }
    let holds_its_kind = match kind {
        "question" => {
            record::own::<Posting>(path).is_some_and(|posting| posting.id == name)
                || record::own::<OldPosting>(path).is_some_and(|posting| posting.id == name)
        }
        "outcome" => record::own::<Outcome>(path).is_some(),
        "page" => record::own::<PageAddress>(path).is_some(),
        "card" => record::own::<CardMessage>(path).is_some(),
        "lock" | "unseen" | "listed" | "shown" => disk::is_empty_file(path),
        _ if kind.ends_with("-fate") => record::own::<Delivery>(path).is_some(),
        _ if kind.ends_with("-correction") => {
            disk::is_empty_file(path) || record::own::<Correction>(path).is_some()
        }
        _ => kind.ends_with("-progress") && record::own::<Progress>(path).is_some(),
    };
    let question = || record::read::<Posting>(&path.with_extension("question"));
    holds_its_kind && !matches!(question(), Stored::Newer(_))
}

fn is_attendance(kind: &str) -> bool {
    ["watcher", "inbox"].contains(&kind)
}

/// Whether a question could have this id.
pub fn is_id(name: &str) -> bool {
    is_random(name, 10)
}

fn is_random(name: &str, digits: usize) -> bool {
    name.len() == digits && (name.bytes()).all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
