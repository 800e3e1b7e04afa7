//! Git's commands: which of them discard files or commits, and what the others change for those.

mod changes;
mod loss;
mod unfinished;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Follower;
use super::files::Transfer;
use super::statements::Ran;
use crate::guard::look::repository::Repository;
use crate::guard::look::{Tool, exists, real, repository_of};
use crate::guard::table::{Options, is_known, is_one_of, unknown};
use crate::guard::{Cause, Doubt};
pub use changes::Changes;

/// The verbs that discard something, or that change what a later one would discard.
const VERBS: &str = "reset|checkout|switch|restore|rm|clean|stash|branch|tag|push|add|commit|merge|\
    cherry-pick|revert|rebase|am|rev-parse|update-index|sparse-checkout";
/// With one of these set, Git works on other files than those of the current folder.
const REDIRECTIONS: [&str; 3] = ["env:GIT_DIR", "env:GIT_WORK_TREE", "env:GIT_INDEX_FILE"];

const REBASE_HEAD: &str = "REBASE_HEAD";

const PATTERN_SIGNS: [char; 5] = ['*', '?', '[', ':', '\\'];

/// What a command destroys.
enum Harm<'a> {
    /// Files go back to a revision, or to the index if there is none. No pathspec means all.
    Revert(Option<&'a str>, Vec<&'a str>),
    /// `git rm --force`
    Remove(Vec<&'a str>),
    /// `git checkout NAME…` with no `--`: the first may be a revision or a path.
    Checkout(Vec<&'a str>),
    /// A branch, or else the current one, moves to a revision or is deleted.
    Move(Option<&'a str>, Option<&'a str>),
    Untag(&'a str),
    /// An unfinished merge or the like is given up. While there is one, this ref names its commit.
    Abort(&'static str),
    /// One stash, or all of them.
    Drop(Option<&'a str>),
    Clean,
    Lease,
}

/// A repository as one command sees it.
struct GitContext {
    repository: Rc<Repository>,
    folder: PathBuf,
    changes: Changes,
}

impl Follower<'_> {
    /// `None` for a verb that the guard does not follow.
    pub(super) fn git(&mut self, arguments: &[String]) -> Option<Ran> {
        let global = Options::leading(arguments, "-C|-c|--git-dir|--work-tree|--namespace");
        let (&verb, _) = global.operands.split_first()?;
        let rest = &arguments[arguments.len() - global.operands.len() + 1..];
        let options = Options::parse(
            rest,
            match verb {
                "checkout" => "-b|-B|--orphan",
                "switch" => "-c|-C|--create|--force-create",
                "restore" => "-s|--source",
                "clean" => "-e|--exclude",
                "push" => "-o|--push-option|--repo",
                "stash" | "commit" | "merge" | "tag" => "-m|--message",
                _ => "",
            },
        );
        let mut folder = String::from(".");
        for step in global.values("-C") {
            let is_absolute = step.starts_with(['/', '\\', '~']) || step.get(1..2) == Some(":");
            folder = if is_absolute {
                step.to_owned()
            } else {
                format!("{folder}/{step}")
            };
        }
        let inside = |path: &str| {
            if Path::new(path).has_root() {
                path.to_owned()
            } else {
                format!("{folder}/{path}")
            }
        };
        match (verb, &options.operands[..]) {
            ("mv", [sources @ .., to]) => {
                let sources: Vec<String> = sources.iter().map(|source| inside(source)).collect();
                self.transfer(Transfer::Move, &sources, &inside(to), true);
            }
            ("worktree", ["remove", path]) => {
                let (is_path, path) = (Path::new(path).is_absolute(), inside(path));
                // Git also takes the last part of a worktree's path for its name.
                let is_there = is_path || self.may_exist(&path) || !options.has("-f|--force");
                self.delete(&[if is_there { path } else { unknown() }], Tool::Worktree);
            }
            _ if !is_one_of(verb, VERBS) => return None,
            _ => {}
        }

        let harms = harms(verb, &options);
        if self.look.is_none() {
            // Changing the branch is too common to start Git for.
            let is_switch = match &harms[..] {
                [Harm::Checkout(names)] if names.len() == 1 && !options.has("-f|--force") => {
                    let paths = self.locate(&inside(names[0]));
                    let is_missing =
                        paths.is_ok_and(|paths| !paths.iter().any(|path| exists(path)));
                    is_missing && !looks_like_a_path(names[0]) && !names[0].contains(PATTERN_SIGNS)
                }
                _ => false,
            };
            self.needs_a_look |= !harms.is_empty() && !is_switch;
            return Some(Ran::unknown());
        }
        let is_redirected = global.has("--git-dir|--work-tree")
            || global
                .values("-c")
                .iter()
                .any(|setting| is_one_of(setting, "core.worktree*|core.excludes*|push.*|remote.*"))
            || REDIRECTIONS
                .iter()
                .any(|name| self.state.get(name).is_some());
        let folders = match self.locate(&folder) {
            Ok(_) if is_redirected => Err(Doubt::Folder),
            folders => folders,
        };
        let mut ran = Ran::unknown();
        let folders = folders.unwrap_or_else(|doubt| {
            for harm in &harms {
                self.out_of_sight(harm, doubt.clone());
            }
            Vec::new()
        });
        for folder in folders.iter().map(|folder| real(folder)) {
            let is_scratch = !exists(&folder)
                && self
                    .look
                    .as_ref()
                    .is_some_and(|look| look.is_temporary(&folder));
            let top = repository_of(&folder).filter(|top| {
                !is_scratch
                    || self
                        .look
                        .as_ref()
                        .is_some_and(|look| look.is_temporary(top))
            });
            let Some(top) = top.map(PathBuf::from) else {
                // It may be a bare repository, or one that the line makes.
                let is_spare = !exists(&folder) && !self.traces.may_have_filled(&folder);
                if !is_spare && (exists(&folder.join("HEAD")) || self.traces.rests_on_host_folder) {
                    harms
                        .iter()
                        .for_each(|harm| self.out_of_sight(harm, Doubt::Folder));
                }
                if harms.iter().any(|harm| matches!(harm, Harm::Lease)) {
                    self.out_of_sight(&Harm::Lease, Doubt::Folder);
                }
                continue;
            };
            if verb == "rev-parse" {
                if options.has("--show-toplevel") && folders.len() == 1 {
                    ran.output = vec![top.to_string_lossy().into_owned()];
                }
            } else if let Err(doubt) = self.git_in(top, folder, verb, &options, &harms, &mut ran) {
                harms
                    .iter()
                    .for_each(|harm| self.out_of_sight(harm, doubt.clone()));
            }
        }
        Some(ran)
    }

    fn git_in(
        &mut self,
        top: PathBuf,
        folder: PathBuf,
        verb: &str,
        options: &Options,
        harms: &[Harm],
        ran: &mut Ran,
    ) -> Result<(), Doubt> {
        let mut context = GitContext {
            repository: self.look.as_mut().ok_or(Doubt::Folder)?.repository(&top)?,
            folder,
            changes: self
                .state
                .repositories
                .get(&top)
                .cloned()
                .unwrap_or_default(),
        };
        for harm in harms {
            if self.traces.rests_on_host_folder {
                self.out_of_sight(harm, Doubt::HostFolder);
            }
            if let Err(doubt) = self.suffer(harm, &context, options) {
                self.out_of_sight(harm, doubt);
            }
        }
        let mut failed = self.state.clone();
        let before = context.changes.clone();
        context
            .changes
            .note(verb, options, &context.repository, &context.folder)?;
        let if_failed = context.changes.if_failed(verb, before);
        Rc::make_mut(&mut failed.repositories).insert(top.clone(), if_failed);
        Rc::make_mut(&mut self.state.repositories).insert(top, context.changes);
        ran.if_failed = Some(failed);
        Ok(())
    }

    /// Holds a command whose repository cannot be looked at.
    fn out_of_sight(&mut self, harm: &Harm, doubt: Doubt) {
        match harm {
            Harm::Lease => self.danger(Cause::Rule("git-push".into())),
            // Most often this changes the branch, which loses nothing.
            Harm::Checkout(names) if matches!(names[..], [name] if !looks_like_a_path(name)) => {}
            _ => self.doubt(doubt),
        }
    }
}

fn looks_like_a_path(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    !is_known(name)
        || name.ends_with('/')
        || extension.is_some_and(|end| end.chars().all(char::is_alphabetic))
}

fn harms<'a>(verb: &str, options: &Options<'a>) -> Vec<Harm<'a>> {
    let operands = &options.operands[..];
    let (before, after) = operands.split_at(options.before_dashes.unwrap_or(operands.len()));
    let first = before.first().copied();
    let is_forced = options.has("-f|--force");
    let mut harms = Vec::new();
    if options.has("--pathspec-from-file") && is_one_of(verb, "checkout|restore|rm") {
        return vec![Harm::Revert(Some("HEAD"), Vec::new())];
    }
    match verb {
        "reset" if options.has("--hard|--keep|--merge") => {
            if !options.has("--keep") {
                harms.push(Harm::Revert(Some(first.unwrap_or("HEAD")), Vec::new()));
            }
            harms.extend(first.map(|revision| Harm::Move(None, Some(revision))));
        }
        "checkout" if !after.is_empty() => harms.push(Harm::Revert(first, after.to_vec())),
        "checkout" | "switch" => {
            if let Some(branch) = options.value("-B|-C|--force-create") {
                harms.push(Harm::Move(Some(branch), Some(first.unwrap_or("HEAD"))));
            }
            let is_branching = options.has("-b|-B|--orphan|--detach|-t|--track");
            if verb == "checkout" && !is_branching && first.is_some_and(|name| name != "-") {
                harms.push(Harm::Checkout(before.to_vec()));
            } else if is_forced || options.has("--discard-changes") {
                harms.push(Harm::Revert(Some(first.unwrap_or("HEAD")), Vec::new()));
            }
        }
        "restore" if !operands.is_empty() => {
            let is_staged = options.has("-S|--staged");
            if !is_staged || options.has("-W|--worktree") {
                let source = options.value("-s|--source").or(is_staged.then_some("HEAD"));
                harms.push(Harm::Revert(source, operands.to_vec()));
            }
        }
        "rm" if is_forced && !options.has("-n|--dry-run|--cached") => {
            harms.push(Harm::Remove(operands.to_vec()));
        }
        "clean" if !options.has("-n|--dry-run") => harms.push(Harm::Clean),
        "stash" if first == Some("clear") => harms.push(Harm::Drop(None)),
        "stash" if first == Some("drop") => {
            harms.push(Harm::Drop(Some(operands.get(1).unwrap_or(&"0"))))
        }
        "branch" if options.has("-r|--remotes") => {}
        "branch" if options.has("-D") || is_forced && options.has("-d|--delete") => {
            harms.extend(operands.iter().map(|branch| Harm::Move(Some(branch), None)));
        }
        "branch" if options.has("-M|-C") || is_forced && options.has("-m|--move|-c|--copy") => {
            let old = if operands.len() > 1 {
                first
            } else {
                Some("HEAD")
            };
            harms.extend(operands.last().map(|new| Harm::Move(Some(new), old)));
        }
        "branch" if is_forced && first.is_some() => {
            harms.push(Harm::Move(first, Some(operands.get(1).unwrap_or(&"HEAD"))));
        }
        "tag" if options.has("-d|--delete") => {
            harms.extend(operands.iter().map(|tag| Harm::Untag(tag)));
        }
        "merge" | "cherry-pick" | "revert" | "rebase" if options.has("--abort|--skip") => {
            harms.push(Harm::Abort(match verb {
                "merge" => "MERGE_HEAD",
                "cherry-pick" => "CHERRY_PICK_HEAD",
                "revert" => "REVERT_HEAD",
                _ => REBASE_HEAD,
            }));
        }
        "push" if options.has("--force-with-lease") && !options.has("-n|--dry-run") => {
            harms.push(Harm::Lease)
        }
        _ => {}
    }
    harms
}
