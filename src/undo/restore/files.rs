//! Putting back files, links and folders.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::{Placement, Restorer, WorkKind};
use crate::disk::{self, Action, Ready};
use crate::error::Failure;
use crate::guard::look::repository_of;
use crate::hash::sha256_hex;
use crate::undo::store::{Body, Content, KeptFile};

/// What is in a file's place now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Nothing,
    Same,
    OtherMode,
    Other,
    /// A file or a link stands where one of its folders was.
    Blocked,
}

fn found_at(path: &Path, body: &Body) -> Found {
    if is_blocked(path) {
        return Found::Blocked;
    }
    let Ok(metadata) = fs::symlink_metadata(path) else {
        return Found::Nothing;
    };
    match body {
        Body::Link { to, .. } if fs::read_link(path).is_ok_and(|now| now == *to) => Found::Same,
        Body::File { content, mode, .. } if holds(path, content) => {
            if disk::mode_of(&metadata) == *mode {
                Found::Same
            } else {
                Found::OtherMode
            }
        }
        _ => Found::Other,
    }
}

/// A kept path had no link in it, so one there now leads somewhere else.
fn is_blocked(path: &Path) -> bool {
    let is_other = |folder| fs::symlink_metadata(folder).is_ok_and(|found| !found.is_dir());
    path.ancestors().skip(1).any(is_other)
}

fn holds(path: &Path, content: &Content) -> bool {
    let metadata = fs::symlink_metadata(path);
    metadata.is_ok_and(|found| found.is_file() && found.len() == content.length)
        && fs::read(path).is_ok_and(|bytes| sha256_hex(bytes) == content.sha256)
}

/// Each `.git` that was kept whole and is another repository now. Mixing two would spoil both.
pub fn taken_repositories<'a>(files: &[&'a KeptFile]) -> Vec<&'a Path> {
    let heads = files.iter().filter(|file| file.path.ends_with(".git/HEAD"));
    let mut folders: Vec<&Path> = heads.filter_map(|head| head.path.parent()).collect();
    folders.retain(|folder| {
        let mut own = files.iter().filter(|file| file.path.starts_with(folder));
        own.any(|file| {
            matches!(
                found_at(&file.path, &file.body),
                Found::Other | Found::Blocked
            )
        })
    });
    folders
}

fn is_under(path: &Path, folders: &[&Path]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

impl Restorer<'_> {
    pub(super) fn folders(&mut self, taken: &[&Path]) {
        for folder in &self.copy.manifest.work.folders {
            let is_aside = is_under(&folder.path, taken) || is_blocked(&folder.path);
            let place = if is_aside {
                self.place_aside(&folder.path)
            } else {
                folder.path.clone()
            };
            if disk::exists(&place) {
                continue;
            }
            let created = self.create_folder(&place, folder.mode, is_aside);
            if folder.is_empty && !is_aside {
                self.note(
                    WorkKind::Folder,
                    &place,
                    created.map(|()| Placement::Restored),
                );
            }
        }
    }

    fn create_folder(&self, path: &Path, mode: Option<u32>, is_aside: bool) -> Result<(), Failure> {
        if self.dry_run {
            return Ok(());
        }
        if is_aside {
            self.create_aside_folder()?;
        }
        disk::create_folder(path, mode).map_err(|error| Action::Create.failed(path, &error))
    }

    pub(super) fn files(&mut self, files: &[&KeptFile], taken: &[&Path]) {
        let mut states = Vec::new();
        let mut differing: BTreeMap<&Path, Vec<&KeptFile>> = BTreeMap::new();
        for &file in files {
            let found = if is_under(&file.path, taken) {
                Found::Blocked
            } else {
                found_at(&file.path, &file.body)
            };
            let top = file.path.parent().and_then(repository_of);
            if let (Found::Other | Found::OtherMode, Some(top)) = (found, top) {
                differing.entry(top).or_default().push(file);
            }
            states.push((file, found));
        }
        let mut replaceable = BTreeSet::new();
        for (top, files) in differing {
            replaceable.extend(self.replaceable(top, &files).unwrap_or_default());
        }

        for (KeptFile { path, body, .. }, found) in states {
            let aside = || {
                let is_there = |place: &Path| match body {
                    Body::File { content, .. } => holds(place, content),
                    Body::Link { to, .. } => fs::read_link(place).is_ok_and(|now| now == *to),
                };
                self.put_aside(path, is_there, |place| self.write(place, body, false))
            };
            let outcome = match found {
                Found::Same => Ok(Placement::Unchanged),
                Found::Nothing => self.write(path, body, false).map(|()| Placement::Restored),
                _ if replaceable.contains(path) => {
                    self.write(path, body, true).map(|()| Placement::Replaced)
                }
                Found::OtherMode => Ok(Placement::Unchanged),
                Found::Other | Found::Blocked => aside(),
            };
            // Its folder may be read-only now, or on a drive that is gone.
            let outcome = outcome.or_else(|failure| aside().map_err(|_| failure));
            self.note(WorkKind::File, path, outcome);
        }
    }

    fn write(&self, path: &Path, body: &Body, replaces: bool) -> Result<(), Failure> {
        let ready = match body {
            Body::File {
                content,
                mode,
                modified,
            } => {
                let bytes = self.copy.read(content)?;
                if self.dry_run {
                    return Ok(());
                }
                // With its old time, a build tool would take a replaced file for unchanged.
                let modified = modified.filter(|_| !replaces);
                let modified = modified.and_then(|time| time.try_into().ok());
                Ready::file(path, &bytes, *mode, modified)
            }
            Body::Link { .. } if self.dry_run => return Ok(()),
            Body::Link { to, is_to_folder } => Ready::link(path, to, *is_to_folder),
        };
        let put = if replaces {
            Ready::replace
        } else {
            Ready::create
        };
        let written = ready.and_then(put);
        written.map_err(|error| Action::Write.failed(path, &error))
    }

    /// Puts aside what is not a file's own version: a staged one, or a bundle.
    pub(super) fn content_aside(
        &self,
        path: &Path,
        content: &Content,
    ) -> Result<Placement, Failure> {
        let bytes = self.copy.read(content)?;
        self.put_aside(
            path,
            |place| holds(place, content),
            |place| {
                let written = Ready::file(place, &bytes, None, None).and_then(Ready::create);
                written.map_err(|error| Action::Write.failed(place, &error))
            },
        )
    }
}
