//! What exists only in a file or folder that is about to be deleted.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::repository::Index;
use super::{Look, exists, has_git, real, repository_of};
use crate::guard::table::is_known;
use crate::guard::{Doubt, LostFile, LostRef, Place, StagedFile};

/// A judgement lists no more files than this.
pub const MAX_FILES: usize = 10_000;
/// How many entries of a generated folder are searched for a repository. With no limit, the time
/// to judge `rm -rf node_modules` would grow with that folder.
const GLANCE: usize = 1000;

/// How the program that deletes behaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    /// It leaves a folder that is not empty.
    FilesOnly,
    Recursive,
    /// It may also delete what a link to a folder points to, as Windows PowerShell does.
    ThroughLinks,
    /// `git worktree remove`, for which the folder's `.git` file is no loss.
    Worktree,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<LostFile>,
    pub staged: Vec<StagedFile>,
    pub refs: Vec<LostRef>,
    pub doubt: Option<Doubt>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.staged.is_empty()
            && self.refs.is_empty()
            && self.doubt.is_none()
    }

    fn add(&mut self, path: &Path) -> Result<(), Doubt> {
        if self.files.len() == MAX_FILES {
            return Err(Doubt::TooMuch);
        }
        self.files.push(lost_file(path)?);
        Ok(())
    }
}

pub fn lost_file(path: &Path) -> Result<LostFile, Doubt> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if path.to_str().is_some_and(is_known) => Ok(LostFile {
            path: path.into(),
            bytes: metadata.len(),
            modified: metadata
                .modified()
                .ok()
                .and_then(|time| time.try_into().ok()),
        }),
        _ => Err(Doubt::Unreadable(path.to_string_lossy().as_ref().into())),
    }
}

/// What is true of everything in a folder.
#[derive(Clone, Default)]
struct Zone {
    /// The repository that would still have its committed files.
    index: Option<Rc<Index>>,
    /// What Git does not track here is temporary, or made by a tool.
    is_spare: bool,
    /// Not even a name makes a file here spare.
    is_in_git: bool,
}

impl Look<'_> {
    /// `target` is a real path that exists.
    pub fn survey(&mut self, target: &Path, tool: Tool) -> Found {
        let mut found = Found::default();
        if let Err(doubt) = self.walk(target, tool, &mut found) {
            found.doubt = Some(doubt);
        }
        found
    }

    fn walk(&mut self, target: &Path, tool: Tool, found: &mut Found) -> Result<(), Doubt> {
        let is_folder = target.is_dir() && !target.is_symlink();
        if is_folder && tool == Tool::FilesOnly {
            return Ok(());
        }
        let zone = self.zone_of(target, found)?;
        if !is_folder {
            self.check_link(target, target, tool)?;
            return self.file(target, &zone, found);
        }
        let mut glance = GLANCE;
        let is_brief = tool != Tool::ThroughLinks && !self.is_temporary(target);
        let mut folders = VecDeque::from([(target.to_owned(), zone)]);
        while let Some((folder, mut zone)) = folders.pop_front() {
            self.check_time()?;
            if !zone.is_in_git && has_git(&folder) {
                zone = self.enter_repository(&folder, &zone, tool, found)?;
            }
            if zone.is_spare && is_brief && glance == 0 {
                continue;
            }
            let unreadable = |_| Doubt::Unreadable(folder.clone());
            for entry in fs::read_dir(&folder).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let (path, kind) = (entry.path(), entry.file_type().map_err(unreadable)?);
                if entry.file_name() == ".git" && !zone.is_in_git {
                    continue;
                }
                if kind.is_dir() {
                    let inner = self.enter(&path, &zone, found)?;
                    folders.push_back((path, inner));
                } else {
                    if kind.is_symlink() {
                        self.check_link(&path, target, tool)?;
                    }
                    // `add_changes` has seen to the tracked files of a spare folder.
                    if !zone.is_spare {
                        self.file(&path, &zone, found)?;
                    }
                }
                if zone.is_spare && is_brief {
                    glance -= 1;
                    if glance == 0 {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn zone_of(&mut self, target: &Path, found: &mut Found) -> Result<Zone, Doubt> {
        let mut zone = Zone::default();
        if let Some(git) = target.ancestors().find(|entry| entry.ends_with(".git")) {
            if let (true, Some(top)) = (git == target && git.is_dir(), git.parent()) {
                // Its files are listed even if Git cannot read it.
                let refs = self
                    .repository(top)
                    .and_then(|repository| repository.unpushed());
                found.refs = refs.unwrap_or_default();
            }
            zone.is_in_git = true;
            return Ok(zone);
        }
        let is_temporary = self.is_temporary(target);
        let top = target.parent().and_then(repository_of);
        // A repository of dotfiles in the home does not make the temp folder its own.
        match top.filter(|top| !is_temporary || self.is_temporary(top)) {
            Some(top) => match self.repository(top).and_then(|git| git.index_under(target)) {
                Ok(index) => zone.index = Some(index),
                // With no Git, as with no repository, a name such as `node_modules` is enough.
                Err(Doubt::Unreadable(_)) if self.is_generated(target) == Ok(true) => {}
                Err(doubt) => found.doubt = Some(doubt),
            },
            None => zone.is_spare = is_temporary,
        }
        zone.is_spare = zone.is_spare || self.is_generated(target)?;
        if zone.is_spare && target.is_dir() && !target.is_symlink() {
            add_changes(target, &zone, found)?;
        }
        Ok(zone)
    }

    fn enter(&mut self, folder: &Path, outer: &Zone, found: &mut Found) -> Result<Zone, Doubt> {
        let mut zone = outer.clone();
        if !zone.is_spare && !zone.is_in_git && self.is_made_by_a_tool(folder, false)? {
            zone.is_spare = true;
            add_changes(folder, &zone, found)?;
        }
        Ok(zone)
    }

    /// A repository inside the target. Only a clone in a spare place can go with no loss.
    fn enter_repository(
        &mut self,
        top: &Path,
        outer: &Zone,
        tool: Tool,
        found: &mut Found,
    ) -> Result<Zone, Doubt> {
        let git = top.join(".git");
        // Some tools put an empty `.git` in their cache, to keep Git out of it.
        let is_empty = self.entries(&git)?.is_empty() && lost_file(&git)?.bytes == 0;
        if outer.is_spare && (is_empty || git.is_dir() && !exists(&git.join("HEAD"))) {
            return Ok(outer.clone());
        }
        let repository = self.repository(top)?;
        let mut index = Some(repository.index_under(top)?);
        if git.is_dir() {
            let refs = repository.unpushed()?;
            let has_staged = index.iter().any(|index| index.has_staged());
            if !outer.is_spare || !refs.is_empty() || has_staged {
                index = None;
                found.refs.extend(refs);
                let history = self.survey(&git, Tool::Recursive);
                found.files.extend(
                    history
                        .files
                        .into_iter()
                        .take(MAX_FILES - found.files.len()),
                );
                found.doubt = found.doubt.take().or(history.doubt);
            }
        } else {
            // A worktree or a submodule: its branches are elsewhere, but its HEAD is its own.
            found.refs.extend(repository.detached_commits()?);
            if tool != Tool::Worktree && !outer.is_spare {
                found.add(&git)?;
            }
        }
        Ok(Zone {
            index,
            ..Zone::default()
        })
    }

    fn file(&mut self, path: &Path, zone: &Zone, found: &mut Found) -> Result<(), Doubt> {
        let is_lost = match zone.index.as_ref().and_then(|index| index.is_changed(path)) {
            Some(is_changed) => is_changed,
            None => zone.is_in_git || !(zone.is_spare || self.is_made_by_a_tool(path, true)?),
        };
        if is_lost { found.add(path) } else { Ok(()) }
    }

    fn check_link(&self, link: &Path, target: &Path, tool: Tool) -> Result<(), Doubt> {
        if tool == Tool::ThroughLinks && link.is_symlink() && link.is_dir() {
            let far = real(link);
            if !far.starts_with(target) {
                return Err(Doubt::Link(link.into()));
            }
        }
        Ok(())
    }

    /// Whether there may be a link at or under `path`.
    pub fn may_hold_links(&self, path: &Path) -> bool {
        let (mut folders, mut seen): (Vec<PathBuf>, usize) = (vec![path.into()], 0);
        while let Some(folder) = folders.pop() {
            let Ok(entries) = self.entries(&folder) else {
                return true;
            };
            seen += entries.len();
            if seen > MAX_FILES || entries.iter().any(|entry| entry.is_link) {
                return true;
            }
            let inner = entries.iter().filter(|entry| entry.is_folder);
            folders.extend(inner.map(|entry| folder.join(&entry.name)));
        }
        path.is_symlink()
    }

    /// Whether it never passes, whatever is in it.
    pub fn is_landmark(&self, path: &Path) -> bool {
        !matches!(self.place(path), Place::InProject | Place::Outside)
    }
}

/// A tracked file with changes is work, even in a folder that a tool made.
fn add_changes(folder: &Path, zone: &Zone, found: &mut Found) -> Result<(), Doubt> {
    let Some(index) = &zone.index else {
        return Ok(());
    };
    for change in &index.changes {
        let path = index.path_of(&change.name);
        if path.starts_with(folder) && exists(&path) && !path.is_dir() {
            found.add(&path)?;
        }
    }
    Ok(())
}
