//! Putting back commits and staged versions, and asking Git what may be overwritten.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Placement, Recovery, Restorer, WorkKind};
use crate::disk;
use crate::guard::Doubt;
use crate::guard::look::repository::Repository;
use crate::guard::look::repository_of;
use crate::process::quiet_command;
use crate::undo::store::{Content, KeptFile, KeptHistory, KeptRef, KeptStaged};
use crate::undo::{git_text, name_in, open_repository};

/// How many names one command line carries.
const BATCH: usize = 100;

impl Restorer<'_> {
    /// The files in whose place there is only a version that Git has, and had before the command.
    pub(super) fn replaceable(
        &self,
        top: &Path,
        files: &[&KeptFile],
    ) -> Result<Vec<PathBuf>, Doubt> {
        let repository = open_repository(top, self.env)?;
        let index = repository.index_under(top)?;
        let names: Vec<String> = files.iter().map(|file| name_in(top, &file.path)).collect();
        let old = self.old_versions(&repository, &names)?;
        let mut replaceable = Vec::new();
        for (file, name) in files.iter().zip(&names) {
            let Some(indexed) = index.staged_file(name).map(|version| version.blob) else {
                continue;
            };
            let blob = if let Ok(to) = fs::read_link(&file.path) {
                let indexed_to = repository.run(&["cat-file", "blob", &indexed])?;
                (indexed_to == to.as_os_str().as_encoded_bytes()).then(|| indexed.clone())
            } else if disk::is_plain_file(&file.path) {
                git_text(&repository, &["hash-object", "--", name]).ok()
            } else {
                None
            };
            let is_as_indexed =
                |blob: &String| *blob == indexed && file.indexed.as_ref() == Some(blob);
            if blob.is_some_and(|blob| {
                old.contains(&(name.clone(), blob.clone())) || is_as_indexed(&blob)
            }) {
                replaceable.push(file.path.clone());
            }
        }
        Ok(replaceable)
    }

    /// Each name with each blob that it has in a commit that is no newer than the copy.
    fn old_versions(
        &self,
        repository: &Repository,
        names: &[String],
    ) -> Result<BTreeSet<(String, String)>, Doubt> {
        let until = format!("--min-age={}", self.copy.manifest.time.as_second());
        let mut versions = BTreeSet::new();
        for batch in names.chunks(BATCH) {
            let mut command = vec![
                "--literal-pathspecs",
                "-c",
                "log.follow=false",
                "log",
                "--all",
            ];
            command.extend([
                &until,
                "--format=",
                "--raw",
                "-z",
                "--no-abbrev",
                "--no-renames",
            ]);
            command.extend(["--root", "--diff-merges=first-parent", "--"]);
            command.extend(batch.iter().map(String::as_str));
            let log = git_text(repository, &command)?;
            // `:OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS`, and then the name.
            let mut fields = log.split('\0');
            while let (Some(change), Some(name)) = (fields.next(), fields.next()) {
                let blob = change.split(' ').nth(3).unwrap_or_default();
                versions.insert((name.to_owned(), blob.to_owned()));
            }
        }
        Ok(versions)
    }

    pub(super) fn staged(&mut self) {
        let mut by_repository: BTreeMap<&Path, Vec<&KeptStaged>> = BTreeMap::new();
        for file in &self.copy.manifest.work.staged {
            by_repository
                .entry(&file.repository)
                .or_default()
                .push(file);
        }
        for (top, files) in by_repository {
            let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
            let now = open_repository(top, self.env).and_then(|repository| {
                let old = self.old_versions(&repository, &names)?;
                Ok((repository.index_under(top)?, old))
            });
            for file in files {
                let put = now.as_ref().ok().and_then(|(index, old)| {
                    let mut changes = index.changes.iter();
                    let is_in_conflict =
                        changes.any(|change| change.name == file.name && change.defeats_stash);
                    match index.staged_file(&file.name) {
                        _ if is_in_conflict => None,
                        Some(version) if version.blob == file.blob => Some(Placement::Unchanged),
                        Some(version) => {
                            let is_old = old.contains(&(version.name, version.blob));
                            (is_old && self.stage(file).is_some()).then_some(Placement::Replaced)
                        }
                        None => self.stage(file).map(|()| Placement::Restored),
                    }
                });
                let path = file.path();
                let aside = || {
                    let name = format!("staged-{}", disk::file_name(&path));
                    self.content_aside(&path.with_file_name(name), &file.content)
                };
                let outcome = put.map_or_else(aside, Ok);
                self.note(WorkKind::Staged, &path, outcome);
            }
        }
    }

    fn stage(&self, file: &KeptStaged) -> Option<()> {
        let top = &file.repository;
        let store = ["hash-object", "-w", "--no-filters", "--"];
        self.change_with(top, &store, &file.content)?;
        let entry = format!("{},{},{}", file.mode, file.blob, file.name);
        self.change(top, &["update-index", "--add", "--cacheinfo", &entry])
    }

    pub(super) fn history(&mut self, history: &KeptHistory) {
        let places = [&history.repository, &history.main];
        let top = places
            .into_iter()
            .find(|top| disk::exists(&top.join(".git")));
        let repository = top.and_then(|top| {
            self.change_with(top, &["bundle", "unbundle"], &history.bundle)?;
            open_repository(top, self.env).ok()
        });
        let top = top.unwrap_or(&history.repository);
        // The oldest stash goes on the stack first.
        for kept in history.refs.iter().rev() {
            let is_stash = kept.is_stash();
            let put = repository.as_ref().and_then(|repository| {
                if is_stash {
                    self.stash(repository, kept)
                } else {
                    self.branch(repository, kept)
                }
            });
            let aside = || {
                let bundle = history.repository.join("commits.bundle");
                let outcome = self.content_aside(&bundle, &history.bundle);
                outcome.unwrap_or_else(|error| Placement::Failed { error })
            };
            let outcome = put.unwrap_or_else(aside);
            self.recoveries.push(Recovery {
                kind: if is_stash {
                    WorkKind::Stash
                } else {
                    WorkKind::Branch
                },
                path: top.clone(),
                name: Some(
                    if is_stash {
                        &kept.subject
                    } else {
                        kept.short_name()
                    }
                    .to_owned(),
                ),
                outcome,
            });
        }
    }

    fn stash(&self, repository: &Repository, kept: &KeptRef) -> Option<Placement> {
        let stashes = repository.stashes().ok()?;
        let mut commits = stashes.iter().flat_map(|stash| &stash.commits);
        if commits.any(|commit| commit.id == kept.tip) {
            return Some(Placement::Unchanged);
        }
        let message = format!("--message={}", kept.subject);
        self.change(&repository.top, &["stash", "store", &message, &kept.tip])?;
        Some(Placement::Restored)
    }

    fn branch(&self, repository: &Repository, kept: &KeptRef) -> Option<Placement> {
        let (top, name, tip) = (&repository.top, kept.short_name(), kept.tip.as_str());
        let is_ancestor = |old: &str, new: &str| {
            let command = ["merge-base", "--is-ancestor", old, new];
            repository.run(&command).is_ok()
        };
        let is_detached = kept.name == "HEAD";
        let is_back = match repository.commit(&kept.name).ok()? {
            Some(now) if is_ancestor(tip, &now) => return Some(Placement::Unchanged),
            Some(now) if is_detached || !is_ancestor(&now, tip) => None,
            // Git refuses a fast-forward that would overwrite a file's changes.
            Some(_) if repository.branch().ok()?.as_deref() == Some(name) => {
                let mut command = vec!["merge", "--ff-only", "--no-squash", "--no-autostash"];
                command.extend(["--no-overwrite-ignore", tip]);
                self.change(top, &command)
            }
            Some(_) => self.change(top, &["branch", "--force", "--", name, tip]),
            None => self.change(top, &["branch", "--", name, tip]),
        };
        if is_back.is_some() {
            return Some(Placement::Restored);
        }
        let to = format!(
            "{}-restored-{tip:.7}",
            if is_detached { "detached" } else { name }
        );
        if !is_ancestor(tip, &format!("refs/heads/{to}")) {
            self.change(top, &["branch", "--", &to, tip])?;
        }
        Some(Placement::NewBranch { to })
    }

    /// A copy leaves out what is committed, but the person wants all of a deleted folder back.
    pub(super) fn committed_files(&mut self, folder: &Path) {
        let Some(top) = repository_of(folder) else {
            return;
        };
        let scope = format!("./{}", name_in(top, folder));
        let command = [
            "--literal-pathspecs",
            "ls-files",
            "--deleted",
            "-z",
            "--",
            &scope,
        ];
        let missing = open_repository(top, self.env).and_then(|git| git_text(&git, &command));
        let missing = missing.unwrap_or_default();
        let kept = &self.copy.manifest.work.files;
        let kept: BTreeSet<String> = kept.iter().map(|file| name_in(top, &file.path)).collect();
        let mut names: Vec<&str> = missing.split_terminator('\0').collect();
        names.retain(|name| !kept.contains(*name));
        for batch in names.chunks(BATCH) {
            // With no `--force`, it overwrites nothing.
            self.change(top, &[&["checkout-index", "-u", "--"], batch].concat());
            for name in batch {
                let path: PathBuf = top.join(name).components().collect();
                if self.dry_run || disk::exists(&path) {
                    self.note(WorkKind::File, &path, Ok(Placement::FromGit));
                }
            }
        }
    }

    /// As `change`, with a file that holds `content` as the last argument.
    fn change_with(&self, top: &Path, arguments: &[&str], content: &Content) -> Option<()> {
        let bytes = self.copy.read(content).ok()?;
        if self.dry_run {
            return Some(());
        }
        let mut file = tempfile::NamedTempFile::new().ok()?;
        file.write_all(&bytes).ok()?;
        let path = file.into_temp_path();
        let mut arguments: Vec<&OsStr> = arguments.iter().map(OsStr::new).collect();
        arguments.push(path.as_os_str());
        self.change(top, &arguments)
    }

    /// Runs Git as the person would, since a checkout needs their filters. `None` if it refuses.
    fn change(&self, top: &Path, arguments: &[impl AsRef<OsStr>]) -> Option<()> {
        if self.dry_run {
            return Some(());
        }
        let git = self
            .env
            .which_all("git")
            .find(|git| !git.starts_with(top))?;
        let mut command = quiet_command(git);
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(name);
        }
        command.arg("-C").arg(top);
        command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor="]);
        command
            .args(arguments)
            .status()
            .ok()?
            .success()
            .then_some(())
    }
}
