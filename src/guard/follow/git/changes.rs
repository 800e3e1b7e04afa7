//! What earlier parts of a line have done to a repository.

use std::collections::BTreeSet;
use std::path::Path;

use crate::guard::Doubt;
use crate::guard::look::repository::Repository;
use crate::guard::table::{Options, is_known, is_one_of, unknown};

#[derive(Clone, Default, PartialEq)]
pub struct Changes {
    /// What the line has checked out. It may be unknown.
    pub head: Option<String>,
    pub saved: Saved,
    /// Files that are unchanged or missing now may hold work by then, as after `git stash pop`.
    pub is_unsettled: bool,
    /// Files that are untracked now may be tracked by then.
    pub has_added: bool,
    /// The absolute pathspecs that bring those in, while no commit or stash has them.
    pub added: BTreeSet<String>,
    /// All of them, and every change, will be staged.
    pub has_added_all: bool,
    /// What is staged now may be only in the files by then.
    pub has_unstaged: bool,
    /// Files that Git is told to leave alone now may be its to overwrite by then.
    pub has_unskipped: bool,
    /// A stash's number may mean another stash by then.
    pub has_restacked: bool,
    /// What the line has put in the newest stash.
    pub stashed: Option<Stashed>,
    /// The branches that get commits that they lack now. A name may be unknown.
    pub grown: BTreeSet<String>,
    /// The commits that the line has given one more holder.
    pub kept: BTreeSet<String>,
    /// The stashes whose changes the line has put back in the files, by number.
    pub applied: BTreeSet<String>,
}

/// Which changes a stash or a commit has put in safety.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Saved {
    #[default]
    Nothing,
    Tracked,
    Untracked,
}

/// The changes to tracked files, and with them perhaps the untracked files, or the ignored ones too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stashed {
    Tracked,
    Untracked,
    Ignored,
}

/// `stash@{2}` is `2`.
pub fn stash_number(name: &str) -> &str {
    name.trim_start_matches("stash@").trim_matches(['{', '}'])
}

impl Changes {
    pub fn merge(&mut self, other: &Self) {
        if self.head != other.head {
            self.head = Some(unknown());
        }
        self.saved = self.saved.min(other.saved);
        self.is_unsettled |= other.is_unsettled;
        self.has_added |= other.has_added;
        self.added.extend(other.added.iter().cloned());
        self.stashed = self.stashed.max(other.stashed);
        self.has_added_all &= other.has_added_all;
        self.has_unstaged |= other.has_unstaged;
        self.has_unskipped |= other.has_unskipped;
        self.has_restacked |= other.has_restacked;
        self.grown.extend(other.grown.iter().cloned());
        self.kept.retain(|commit| other.kept.contains(commit));
        self.applied.retain(|stash| other.applied.contains(stash));
    }

    /// What holds if the command that made these changes fails.
    pub fn if_failed(&self, verb: &str, mut before: Self) -> Self {
        let head = before.head.clone();
        before.merge(self);
        before.head = head;
        // What makes a stash fail can be seen beforehand, and `defeats_stash` says it.
        if verb == "stash" {
            before.saved = self.saved;
        }
        before
    }

    /// The branch that is checked out by then. `None` is a detached HEAD.
    pub fn branch(&self, repository: &Repository) -> Result<Option<String>, Doubt> {
        match &self.head {
            Some(head) => Ok(Some(head.clone())),
            None => repository.branch(),
        }
    }

    /// The commit that a revision will stand for by then, if there is one.
    pub fn commit(&self, revision: &str, repository: &Repository) -> Result<Option<String>, Doubt> {
        let suffix = match revision.strip_prefix("HEAD") {
            None if revision.starts_with("@{") => Some(revision),
            None => revision.strip_prefix('@'),
            suffix => suffix,
        };
        let revision = match (&self.head, suffix) {
            (Some(head), Some(suffix)) => format!("{head}{suffix}"),
            _ => revision.to_owned(),
        };
        if !is_known(&revision) {
            return Ok(None);
        }
        repository.commit(&revision)
    }

    pub fn note(
        &mut self,
        verb: &str,
        options: &Options,
        repository: &Repository,
        folder: &Path,
    ) -> Result<(), Doubt> {
        let operands = &options.operands[..];
        if is_one_of(verb, "commit|stash|reset") {
            self.added.clear();
        }
        match (verb, operands) {
            ("stash", ["pop" | "apply" | "branch", rest @ ..]) => {
                (self.is_unsettled, self.saved) = (true, Saved::Nothing);
                if operands[0] == "apply" {
                    self.applied
                        .insert(stash_number(rest.first().unwrap_or(&"0")).to_owned());
                } else {
                    self.restack();
                }
            }
            ("stash", ["drop" | "clear", ..]) => self.restack(),
            ("stash", ["list" | "show", ..]) => {}
            ("stash", _) => {
                self.restack();
                let is_whole = matches!(operands, [] | ["push"] | ["save", ..]);
                if is_whole && !options.has("-p|--patch|-k|--keep-index|-S|--staged") {
                    let has_untracked = options.has("-u|--include-untracked|-a|--all");
                    self.saved = if has_untracked {
                        Saved::Untracked
                    } else {
                        Saved::Tracked
                    };
                    self.stashed = Some(if options.has("-a|--all") {
                        Stashed::Ignored
                    } else if has_untracked || self.has_added_all {
                        Stashed::Untracked
                    } else {
                        Stashed::Tracked
                    });
                    self.has_added = false;
                }
            }
            ("add", _) => {
                let is_all = operands.is_empty() && options.has("-A|--all")
                    || operands == ["."] && folder == repository.top;
                if !options.has("-u|--update|-n|--dry-run|-p") && self.saved != Saved::Untracked {
                    let known = operands.iter().filter(|spec| is_known(spec));
                    let paths = known.map(|spec| folder.join(spec));
                    for path in paths.chain(is_all.then(|| repository.top.clone())) {
                        self.added.insert(path.to_string_lossy().into_owned());
                    }
                }
                self.has_added = true;
                self.has_added_all =
                    is_all && !options.has("-u|--update|-n|--dry-run|-N|-p|-f|--force");
            }
            ("update-index" | "sparse-checkout", _) => self.has_unskipped = true,
            ("rm" | "restore", _) => self.has_unstaged |= options.has("--cached|-S|--staged"),
            ("reset", _) if !options.has("--hard|--keep|--merge") => {
                self.has_unstaged = true;
                // The commits that it leaves are then only in the files.
                if let ([revision], None) = (operands, options.before_dashes) {
                    let moves = !is_known(revision) || self.commit(revision, repository)?.is_some();
                    if moves && *revision != "HEAD" {
                        (self.is_unsettled, self.saved) = (true, Saved::Nothing);
                    }
                }
            }
            ("checkout" | "switch", _) => {
                if let Some(branch) = options.value("-b|-B|-c|-C|--create|--force-create|--orphan")
                {
                    self.head = Some(branch.to_owned());
                } else if let ([name], None) = (operands, options.before_dashes) {
                    let is_branch = is_known(name)
                        && repository.commit(&format!("refs/heads/{name}"))?.is_some();
                    if is_branch && !options.has("--detach|-d") {
                        self.head = Some((*name).to_owned());
                    } else if verb == "switch" || !repository.top.join(name).exists() {
                        self.head = Some(unknown());
                    }
                }
            }
            ("branch" | "tag", [name, start @ ..])
                if !options.has("-d|-D|--delete|-l|--list|--contains|--merged") =>
            {
                if options.has("-m|-M|--move") {
                    self.grown
                        .extend(operands.iter().map(|name| (*name).to_owned()));
                    self.head = Some(unknown());
                } else if repository.commit(name)?.is_none() {
                    self.kept
                        .extend(self.commit(start.first().unwrap_or(&"HEAD"), repository)?);
                    self.grown.insert((*name).to_owned());
                }
            }
            _ if is_one_of(verb, "commit|merge|cherry-pick|revert|am") => {
                let branch = self.branch(repository)?;
                let is_whole = self.has_added_all && !self.has_unstaged || options.has("-a|--all");
                let is_plain =
                    verb == "commit" && operands.is_empty() && !options.has("--dry-run|--amend");
                if is_plain && is_whole && branch.as_deref().is_some_and(is_known) {
                    (self.saved, self.has_added) = (self.saved.max(Saved::Tracked), false);
                }
                self.grown
                    .insert(branch.unwrap_or_else(|| "HEAD".to_owned()));
                if verb == "merge" && !options.has("--squash|--no-commit|--abort") {
                    for revision in operands {
                        self.kept.extend(self.commit(revision, repository)?);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn restack(&mut self) {
        self.has_restacked = true;
        self.stashed = None;
        self.applied.clear();
    }
}
