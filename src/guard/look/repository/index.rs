//! Which files a repository tracks, and which of them have changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Repository;
use crate::guard::table::is_known;
use crate::guard::{Doubt, StagedFile};

/// After this many separate paths, one look at the whole repository is cheaper.
const MAX_PARTS: usize = 3;
/// How many names one command line carries.
const BATCH: usize = 100;

pub struct Index {
    top: PathBuf,
    /// Each name's mode and blob, as `100644 ID`.
    tracked: HashMap<String, String>,
    /// In the order of their names.
    pub changes: Vec<Change>,
}

#[derive(Default)]
pub struct Change {
    pub name: String,
    /// The index differs from HEAD.
    pub is_staged: bool,
    /// The file differs from the index, and from what a merge left there.
    pub is_edited: bool,
    /// `git stash` would fail on it.
    pub defeats_stash: bool,
    /// Git does not see the change, so a stash would not keep it.
    pub is_overlooked: bool,
    /// Git is told to leave the file alone, so its commands discard nothing of it.
    pub is_skipped: bool,
}

impl Index {
    /// `None` if it is not tracked.
    pub fn is_changed(&self, path: &Path) -> Option<bool> {
        let name = name_in(&self.top, path);
        let changed = self
            .changes
            .binary_search_by(|change| change.name.cmp(&name));
        (is_known(&name) && self.tracked.contains_key(&name)).then_some(changed.is_ok())
    }

    pub fn has_staged(&self) -> bool {
        self.changes.iter().any(|change| change.is_staged)
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.top.join(name).components().collect()
    }

    pub fn staged_file(&self, name: &str) -> Option<StagedFile> {
        let (mode, blob) = self.tracked.get(name)?.split_once(' ')?;
        Some(StagedFile {
            repository: self.top.clone(),
            name: name.into(),
            mode: mode.into(),
            blob: blob.into(),
        })
    }
}

pub(super) fn name_in(top: &Path, path: &Path) -> String {
    let name = path.strip_prefix(top).unwrap_or(path).to_string_lossy();
    name.replace(std::path::MAIN_SEPARATOR, "/")
}

impl Repository {
    /// An index that covers at least `path`.
    pub fn index_under(&self, path: &Path) -> Result<Rc<Index>, Doubt> {
        let mut indexes = self.indexes.borrow_mut();
        if let Some((_, index)) = indexes.iter().find(|(scope, _)| path.starts_with(scope)) {
            return Ok(index.clone());
        }
        let whole = self.top.clone();
        let name = format!(":(literal){}", self.name_of(path));
        let is_whole = indexes.len() >= MAX_PARTS || path == whole;
        let pathspecs: &[&str] = if is_whole { &[] } else { &[&name] };
        let index = Rc::new(self.index(&whole, pathspecs, false)?);
        indexes.push((if is_whole { whole } else { path.into() }, index.clone()));
        Ok(index)
    }

    /// What the pathspecs, read in `folder`, cover. With none, all of the repository.
    /// `has_removals` adds the files that are in HEAD and no longer in the index.
    pub fn index(
        &self,
        folder: &Path,
        pathspecs: &[&str],
        has_removals: bool,
    ) -> Result<Index, Doubt> {
        let folder = if pathspecs.is_empty() {
            &self.top
        } else {
            folder
        };
        let start = |command: &[&str]| self.start(folder, &[command, &["--"], pathspecs].concat());
        // A submodule has its own configuration, so Git must not enter it.
        let status = start(&[
            "status",
            "--porcelain",
            "-z",
            "-uno",
            "--no-renames",
            "--ignore-submodules=all",
        ])?;
        let mut tracked = HashMap::new();
        let mut overlooked = Vec::new();
        let listing = self.text_of(start(&["ls-files", "--stage", "-v", "--full-name", "-z"])?)?;
        for (head, name) in listing
            .split('\0')
            .filter_map(|entry| entry.split_once('\t'))
        {
            // `H 100644 ID 0`
            let (tag, rest) = head.split_once(' ').unwrap_or_default();
            let (version, _stage) = rest.rsplit_once(' ').unwrap_or_default();
            tracked.insert(name.to_owned(), version.to_owned());
            if !["H", "M"].contains(&tag) {
                overlooked.push((name.to_owned(), tag.eq_ignore_ascii_case("s")));
            }
        }
        let mut index = Index {
            top: self.top.clone(),
            tracked,
            changes: Vec::new(),
        };
        if index.tracked.is_empty() && !has_removals {
            return Ok(index);
        }

        let mut changes = BTreeMap::new();
        let mut conflicts = Vec::new();
        for entry in self.text_of(status)?.split('\0') {
            let (Some(code), Some(name)) = (entry.get(..2), entry.get(3..)) else {
                continue;
            };
            let is_conflict = code.contains('U') || code == "AA" || code == "DD";
            if is_conflict {
                conflicts.push(name.to_owned());
            }
            let change = Change {
                name: name.to_owned(),
                is_staged: !code.starts_with(' ') && !is_conflict,
                is_edited: !code.ends_with(' '),
                defeats_stash: is_conflict || code == " A",
                ..Change::default()
            };
            changes.insert(name.to_owned(), change);
        }
        for name in self.as_a_merge_left_them(&conflicts)? {
            changes
                .entry(name)
                .and_modify(|change| change.is_edited = false);
        }

        overlooked.extend(self.filtered(&index)?.into_iter().map(|name| (name, false)));
        overlooked.retain(|(name, _)| index.path_of(name).is_file());
        let names: Vec<&str> = overlooked.iter().map(|(name, _)| name.as_str()).collect();
        for (id, (name, is_skipped)) in self.hashes(&names)?.iter().zip(&overlooked) {
            if !index
                .tracked
                .get(name)
                .is_some_and(|version| version.ends_with(id))
            {
                let change = changes.entry(name.clone()).or_default();
                change.name.clone_from(name);
                change.is_edited = true;
                change.is_overlooked = true;
                change.is_skipped = *is_skipped;
            }
        }
        index.changes = changes.into_values().collect();
        Ok(index)
    }

    /// The files of which a filter may keep a part out of every commit, such as a notebook's
    /// output. Git LFS keeps all.
    fn filtered(&self, index: &Index) -> Result<Vec<String>, Doubt> {
        if self.filters.iter().all(|filter| filter == "lfs") {
            return Ok(Vec::new());
        }
        let others = [":(exclude,attr:!filter)", ":(exclude,attr:filter=lfs)"];
        let listing = self.text(&["ls-files", "-z", ".", others[0], others[1]])?;
        let names = listing
            .split('\0')
            .filter(|name| index.tracked.contains_key(*name));
        Ok(names.map(str::to_owned).collect())
    }

    /// The conflicted files that nobody has edited since.
    fn as_a_merge_left_them(&self, conflicts: &[String]) -> Result<Vec<String>, Doubt> {
        let mut untouched = Vec::new();
        for name in conflicts
            .iter()
            .filter(|name| self.top.join(name).is_file())
        {
            let left = self.object(&format!("AUTO_MERGE:{name}"))?;
            if left == self.hashes(&[name])?.pop() {
                untouched.push(name.clone());
            }
        }
        Ok(untouched)
    }

    /// The files whose staged version is not the one that the last merge made.
    pub fn staged_since_merge(&self) -> Result<BTreeSet<String>, Doubt> {
        let merged = self.object("AUTO_MERGE")?;
        let merged = merged.as_deref().unwrap_or("HEAD");
        let names = self.text(&["diff-index", "--cached", "--name-only", "-z", merged, "--"])?;
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }

    fn hashes(&self, names: &[&str]) -> Result<Vec<String>, Doubt> {
        let mut ids = Vec::new();
        for batch in names.chunks(BATCH) {
            let output = self.text(&[&["hash-object", "--"], batch].concat())?;
            ids.extend(output.lines().map(str::to_owned));
        }
        Ok(ids)
    }

    /// The files that `commit` has and the index lacks, which a checkout of it would write.
    pub fn only_in(
        &self,
        commit: &str,
        folder: &Path,
        pathspecs: &[&str],
    ) -> Result<Vec<String>, Doubt> {
        let command = [
            "diff-index",
            "--cached",
            "--name-only",
            "-z",
            "--diff-filter=D",
            commit,
            "--",
        ];
        let names = self.text_in(folder, &[&command, pathspecs].concat())?;
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }
}
