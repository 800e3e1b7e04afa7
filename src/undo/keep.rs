//! Reading all that a loss names. It changes nothing, and runs nothing that a repository configures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::commits::Commits;
use super::store::{Body, Content, KeptFile, KeptFolder, KeptStaged, Work};
use super::{name_in, open_repository};
use crate::disk::{self, Action};
use crate::env::Env;
use crate::error::Failure;
use crate::guard::look::repository::Repository;
use crate::guard::look::repository_of;
use crate::guard::{Doubt, Fate, Loss, LostFile, Target};
use crate::wording::undo as words;

/// How deep a folder with no file in it is searched.
const HOLLOW_DEPTH: usize = 32;

/// What the copy says, and the bytes that it points to.
pub fn gather(loss: &Loss, commits: &[Commits], env: &Env) -> Result<(Work, Vec<u8>), Failure> {
    let (mut work, mut data) = (Work::default(), Vec::new());
    let mut repositories = Repositories {
        env,
        open: BTreeMap::new(),
    };
    for target in &loss.targets {
        if target.fate == Fate::Deleted {
            work.deleted.push(target.path.clone());
            work.folders.extend(folders_of(target));
        }
        for file in &target.files {
            let Some(body) = read_file(file, &mut data)? else {
                continue;
            };
            let indexed = match repository_of(&file.path) {
                Some(top) if target.fate == Fate::Reverted => repositories.ask(top, |git| {
                    let index = git.index_under(&target.path)?;
                    Ok(index.staged_file(&name_in(top, &file.path)))
                })?,
                _ => None,
            };
            work.files.push(KeptFile {
                path: file.path.clone(),
                body,
                indexed: indexed.map(|version| version.blob),
            });
        }
    }
    for file in &loss.staged {
        let read = |git: &Repository| git.run(&["cat-file", "blob", &file.blob]);
        let bytes = repositories.ask(&file.repository, read)?;
        work.staged.push(KeptStaged {
            repository: file.repository.clone(),
            name: file.name.clone(),
            mode: file.mode.clone(),
            blob: file.blob.clone(),
            content: Content::append(&bytes, &mut data),
        });
    }
    for commits in commits {
        let top = &commits.repository;
        let history = repositories.ask(top, |git| commits.pack(git, &mut data))?;
        work.histories.push(history.ok_or_else(|| changed(top))?);
    }
    Ok((work, data))
}

struct Repositories<'a> {
    env: &'a Env,
    open: BTreeMap<PathBuf, Repository>,
}

impl Repositories<'_> {
    fn ask<T>(
        &mut self,
        top: &Path,
        question: impl FnOnce(&Repository) -> Result<T, Doubt>,
    ) -> Result<T, Failure> {
        let answer = match self.open.entry(top.into()) {
            Entry::Occupied(entry) => question(entry.get()),
            Entry::Vacant(entry) => {
                open_repository(top, self.env).and_then(|git| question(entry.insert(git)))
            }
        };
        answer
            .map_err(|_| Failure::new("git", words::git_failed(top.display()), words::try_again()))
    }
}

/// `None` for a socket or the like, which has no content.
fn read_file(file: &LostFile, data: &mut Vec<u8>) -> Result<Option<Body>, Failure> {
    let path = &file.path;
    let unreadable = |error| Action::Read.failed(path, &error);
    let metadata = as_it_was(file)?;
    if metadata.is_symlink() {
        return Ok(Some(Body::Link {
            to: fs::read_link(path).map_err(unreadable)?,
            is_to_folder: path.is_dir(),
        }));
    }
    if !metadata.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let mut source = File::open(path).map_err(unreadable)?.take(file.bytes);
    source.read_to_end(&mut bytes).map_err(unreadable)?;
    as_it_was(file)?;
    Ok(Some(Body::File {
        content: Content::append(&bytes, data),
        mode: disk::mode_of(&metadata),
        modified: file.modified,
    }))
}

/// The file's metadata, if it is still what the guard saw.
fn as_it_was(file: &LostFile) -> Result<Metadata, Failure> {
    let is_same = |metadata: &Metadata| {
        let modified = metadata.modified().ok();
        metadata.len() == file.bytes
            && modified.and_then(|time| time.try_into().ok()) == file.modified
    };
    let metadata = fs::symlink_metadata(&file.path).ok().filter(is_same);
    metadata.ok_or_else(|| changed(&file.path))
}

fn changed(path: &Path) -> Failure {
    Failure::new(
        "changed",
        words::changed(path.display()),
        words::try_again(),
    )
}

/// The folders that hold the target's files, and the empty ones in those. Git needs some of its own.
fn folders_of(target: &Target) -> Vec<KeptFolder> {
    let mut is_empty = BTreeMap::new();
    for file in &target.files {
        let folders = file.path.ancestors().skip(1);
        for folder in folders.take_while(|folder| folder.starts_with(&target.path)) {
            is_empty.insert(folder.to_owned(), false);
        }
    }
    let holders: Vec<PathBuf> = is_empty.keys().cloned().collect();
    for path in holders.iter().flat_map(|holder| disk::list(holder)) {
        for folder in hollow(path, HOLLOW_DEPTH).unwrap_or_default() {
            is_empty.insert(folder, true);
        }
    }
    let mut folders = Vec::new();
    for (path, is_empty) in is_empty {
        let metadata = fs::metadata(&path).ok();
        folders.push(KeptFolder {
            mode: metadata.as_ref().and_then(disk::mode_of),
            path,
            is_empty,
        });
    }
    folders
}

/// `path` and the folders in it, if it is a folder with no file at any depth.
fn hollow(path: PathBuf, depth: usize) -> Option<Vec<PathBuf>> {
    if path.is_symlink() || path.to_str().is_none() {
        return None;
    }
    let mut folders = Vec::new();
    for entry in fs::read_dir(&path).ok()? {
        folders.extend(hollow(entry.ok()?.path(), depth.checked_sub(1)?)?);
    }
    folders.push(path);
    Some(folders)
}
