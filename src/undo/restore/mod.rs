//! Bringing a copy back. Nothing newer is overwritten: what cannot have its place is put aside.

mod files;
mod git;

use std::path::{Component, Path, PathBuf};

use serde::Serialize;

use super::KeptCopy;
use crate::disk::{self, Action};
use crate::env::Env;
use crate::error::Failure;

/// In the home, where no build and no `git add` picks it up.
const ASIDE: &str = "justaskme-restored";

/// What became of one thing in the copy, or in a dry run would.
#[derive(Serialize)]
pub struct Recovery {
    pub kind: WorkKind,
    /// For a branch or a stash, its repository.
    pub path: PathBuf,
    /// Of a branch or a stash.
    pub name: Option<String>,
    #[serde(flatten)]
    pub outcome: Placement,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkKind {
    File,
    Folder,
    Staged,
    Branch,
    Stash,
}

#[derive(Clone, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Placement {
    /// It is there already.
    Unchanged,
    /// It was missing.
    Restored,
    /// It took the place of a version that Git has.
    Replaced,
    /// A committed file of a deleted folder. It was not in the copy.
    FromGit,
    /// Something else has its place, or its repository is gone.
    Aside {
        to: PathBuf,
    },
    /// The branch has other commits now.
    NewBranch {
        to: String,
    },
    Failed {
        error: Failure,
    },
}

struct Restorer<'a> {
    copy: &'a KeptCopy,
    env: &'a Env,
    dry_run: bool,
    aside: PathBuf,
    /// The folder that holds all of the copy. Paths in `aside` start from there.
    common: PathBuf,
    recoveries: Vec<Recovery>,
}

/// One thing that fails does not stop the others.
pub fn run(copy: &KeptCopy, env: &Env, dry_run: bool) -> Result<Vec<Recovery>, Failure> {
    let work = &copy.manifest.work;
    let mut restorer = Restorer {
        copy,
        env,
        dry_run,
        aside: aside_folder(copy, env)?,
        common: common_folder(copy),
        recoveries: Vec::new(),
    };
    // Repositories come first, and then their branches, which decide what their files should be.
    let is_in_git = |path: &Path| super::as_shown(path).ends_with(".git");
    let (inside, outside): (Vec<_>, Vec<_>) =
        work.files.iter().partition(|file| is_in_git(&file.path));
    let taken = files::taken_repositories(&inside);
    restorer.folders(&taken);
    restorer.files(&inside, &taken);
    for history in &work.histories {
        restorer.history(history);
    }
    restorer.files(&outside, &taken);
    restorer.staged();
    for path in &work.deleted {
        restorer.committed_files(path);
    }
    Ok(restorer.recoveries)
}

pub fn aside_folder(copy: &KeptCopy, env: &Env) -> Result<PathBuf, Failure> {
    Ok(env.home()?.join(ASIDE).join(&copy.manifest.id))
}

fn common_folder(copy: &KeptCopy) -> PathBuf {
    let work = &copy.manifest.work;
    let mut folders: Vec<&Path> = Vec::new();
    folders.extend(work.deleted.iter().filter_map(|path| path.parent()));
    folders.extend(work.files.iter().filter_map(|file| file.path.parent()));
    folders.extend(work.staged.iter().map(|file| file.repository.as_path()));
    folders.extend(work.histories.iter().map(|kept| kept.repository.as_path()));
    let holds_all = |outer: &&Path| folders.iter().all(|folder| folder.starts_with(outer));
    let common = folders
        .first()
        .and_then(|first| first.ancestors().find(holds_all));
    common.map(Path::to_owned).unwrap_or_default()
}

impl Restorer<'_> {
    fn note(&mut self, kind: WorkKind, path: &Path, outcome: Result<Placement, Failure>) {
        self.recoveries.push(Recovery {
            kind,
            path: path.into(),
            name: None,
            outcome: outcome.unwrap_or_else(|error| Placement::Failed { error }),
        });
    }

    fn place_aside(&self, path: &Path) -> PathBuf {
        let mut place = self.aside.clone();
        for part in path.strip_prefix(&self.common).unwrap_or(path).components() {
            match part {
                Component::Normal(name) => place.push(name),
                Component::Prefix(drive) => {
                    let drive = drive.as_os_str().to_string_lossy();
                    place.push(drive.replace(|sign: char| !sign.is_alphanumeric(), ""));
                }
                _ => {}
            }
        }
        place
    }

    /// The person may have edited what an earlier restore put aside, so that stays too.
    fn put_aside(
        &self,
        path: &Path,
        is_there: impl Fn(&Path) -> bool,
        create: impl FnOnce(&Path) -> Result<(), Failure>,
    ) -> Result<Placement, Failure> {
        let first = self.place_aside(path);
        let (mut to, mut number) = (first.clone(), 1);
        while disk::exists(&to) {
            if is_there(&to) {
                return Ok(Placement::Aside { to });
            }
            number += 1;
            to = first.with_file_name(format!("{number}-{}", disk::file_name(&first)));
        }
        if !self.dry_run {
            self.create_aside_folder()?;
            create(&to)?;
        }
        Ok(Placement::Aside { to })
    }

    fn create_aside_folder(&self) -> Result<(), Failure> {
        let created = disk::create_private_dir(&self.aside);
        created.map_err(|error| Action::Create.failed(&self.aside, &error))
    }
}
