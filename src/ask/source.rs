//! Whose question it is, and the one label by which every channel says so.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::text::{one_line, shorten};
use crate::{git, secret};

const NAME_COLUMNS: usize = 40;
/// A longer path keeps its first folder, which is the one that differs, and its last two.
const MOST_FOLDERS: usize = 4;
/// The end of a thread's id is random, and its start may be a time.
const TAG_CHARACTERS: usize = 4;

/// A conversation, as its host knows it.
#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub id: Option<String>,
    pub title: Option<String>,
}

/// What tells one asker from another, beyond the agent's name and the folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// The thread's title: masked, printable and short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// How many parent folders the label needs, because another project has the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    parents: Option<usize>,
    /// Another thread in this folder has the same title.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shares_title: bool,
}

/// The askers that the person has met, from which a label must differ.
#[derive(Default)]
pub struct Neighbours {
    pub folders: HashSet<PathBuf>,
    /// The ids of the threads that have this folder and title.
    threads: HashMap<(PathBuf, String), BTreeSet<Option<String>>>,
}

impl Neighbours {
    pub fn add(&mut self, folder: &Path, source: &Source) {
        self.folders.insert(folder.to_owned());
        if let Some(title) = &source.thread {
            let ids = self.threads.entry((folder.to_owned(), title.clone()));
            ids.or_default().insert(source.thread_id.clone());
        }
    }
}

impl Source {
    pub fn read(folder: &Path, thread: Thread, env: &Env) -> Self {
        Self {
            thread: thread.title.as_deref().and_then(name),
            thread_id: thread.id.filter(|id| !id.is_empty()),
            branch: git::branch(folder, env).as_deref().and_then(name),
            ..Self::default()
        }
    }

    /// Makes the label of a question from `folder` differ from those of its neighbours.
    pub fn tell_from(&mut self, folder: &Path, neighbours: &Neighbours) {
        for other in neighbours.folders.iter().filter(|other| *other != folder) {
            let pairs = folder.iter().rev().zip(other.iter().rev());
            let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
            if shared > 0 {
                self.parents = self.parents.max(Some(shared));
            }
        }
        if let Some(title) = &self.thread
            && let Some(ids) = neighbours.threads.get(&(folder.to_owned(), title.clone()))
        {
            self.shares_title |= ids.iter().any(|id| *id != self.thread_id);
        }
    }

    pub fn label(&self, agent: &str, folder: &Path) -> Label {
        let mut thread: Vec<String> = self.thread.iter().map(|title| one_line(title)).collect();
        if let Some(id) = &self.thread_id
            && (thread.is_empty() || self.shares_title)
        {
            let start = id.chars().count().saturating_sub(TAG_CHARACTERS);
            let tag: String = id.chars().skip(start).collect();
            thread.push(format!("#{}", one_line(&tag)));
        }
        Label {
            place: place(folder, self.parents.unwrap_or(0)),
            thread: (!thread.is_empty()).then(|| thread.join(" ")),
            branch: self.branch.as_deref().map(one_line),
            agent: shorten(&one_line(agent), NAME_COLUMNS),
        }
    }
}

/// Who asks, as in `a/web · Fix the login · main · Codex`. Each part is one short, printable line.
pub struct Label {
    pub place: String,
    pub thread: Option<String>,
    pub branch: Option<String>,
    pub agent: String,
}

impl Label {
    /// All but the agent, for a sentence that names the agent itself.
    pub fn work(&self) -> String {
        let mut work = self.place.clone();
        for part in self.thread.iter().chain(&self.branch) {
            work += " · ";
            work += part;
        }
        work
    }

    /// What follows the place, for a channel that draws the place in bold.
    pub fn after_place(&self) -> String {
        self.to_string().split_off(self.place.len())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} · {}", self.work(), self.agent)
    }
}

/// A title is often the start of a prompt, which may hold anything. It is masked before it is cut,
/// because half a secret would not be recognised.
fn name(text: &str) -> Option<String> {
    let line = one_line(&secret::mask(text));
    (!line.is_empty()).then(|| shorten(&line, NAME_COLUMNS))
}

/// The folder's name, after that many of its parents.
fn place(folder: &Path, parents: usize) -> String {
    let mut names = Vec::new();
    for part in folder.components().rev() {
        if part != Component::RootDir && names.len() <= parents {
            let name = one_line(&part.as_os_str().to_string_lossy());
            names.insert(0, shorten(&name, NAME_COLUMNS));
        }
    }
    if names.len() > MOST_FOLDERS {
        names.splice(1..names.len() - 2, ["…".to_owned()]);
    }
    if names.is_empty() {
        return one_line(&folder.to_string_lossy());
    }
    names.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_of_one_name_never_share_a_place() {
        let folders = ["/a/web", "/b/web", "/a/app/web", "/b/app/web", "/a/shop"].map(Path::new);
        let mut neighbours = Neighbours::default();
        neighbours.folders.extend(folders.map(PathBuf::from));
        let places = folders.map(|folder| {
            let mut source = Source::default();
            source.tell_from(folder, &neighbours);
            source.label("Codex", folder).place
        });
        assert_eq!(places, ["a/web", "b/web", "a/app/web", "b/app/web", "shop"]);
    }
}
