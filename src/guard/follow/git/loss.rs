//! What each harm of a Git command would lose.

use std::path::{Path, PathBuf};

use super::changes::{Saved, stash_number};
use super::{GitContext, Harm, PATTERN_SIGNS};
use crate::guard::follow::{Follower, PERHAPS};
use crate::guard::look::{Found, Tool, exists, lost_file, real_entry};
use crate::guard::read::Syntax;
use crate::guard::table::{Options, is_known};
use crate::guard::{Cause, Doubt, Fate, LostRef, Trap};

impl Follower<'_> {
    pub(super) fn suffer(
        &mut self,
        harm: &Harm,
        context: &GitContext,
        options: &Options,
    ) -> Result<(), Doubt> {
        let is_plain = |word: &&str| is_known(word) || *word == PERHAPS;
        let is_switch = matches!(harm, Harm::Checkout(names) if names.len() == 1);
        if !is_switch && !options.operands.iter().all(is_plain) {
            return Err(Doubt::Value);
        }
        if options.has("--recurse-submodules")
            && exists(&context.repository.top.join(".gitmodules"))
        {
            self.danger(Cause::Rule("git-discard".into()));
        }
        match harm {
            Harm::Revert(source, pathspecs) => {
                self.revert(context, *source, pathspecs, Fate::Reverted)
            }
            Harm::Remove(pathspecs) => self.revert(context, Some("HEAD"), pathspecs, Fate::Deleted),
            Harm::Checkout(names) => {
                let is_revision = context
                    .changes
                    .commit(names[0], &context.repository)?
                    .is_some();
                match (is_revision, &names[1..]) {
                    (true, [_, ..]) => {
                        self.revert(context, Some(names[0]), &names[1..], Fate::Reverted)
                    }
                    // An unknown name may be a branch, or any path.
                    (false, []) if !is_known(names[0]) => {
                        self.revert(context, None, &[], Fate::Reverted)
                    }
                    (false, _) if names.len() > 1 || may_be_path(context, names[0]) => {
                        self.revert(context, None, names, Fate::Reverted)
                    }
                    _ if options.has("-f|--force") => {
                        self.revert(context, Some(names[0]), &[], Fate::Reverted)
                    }
                    _ => Ok(()),
                }
            }
            Harm::Move(branch, to) => self.move_branch(context, *branch, *to),
            Harm::Untag(PERHAPS) => Ok(()),
            Harm::Untag(tag) => self.lose_commits(context, format!("refs/tags/{tag}"), None),
            Harm::Abort(marker) => self.abort(context, marker),
            Harm::Drop(name) => self.drop_stash(context, name.map(stash_number)),
            Harm::Clean => self.clean(context, options),
            Harm::Lease => {
                let refspecs = options.operands.get(1..).unwrap_or_default();
                let mut is_default = options.has("--all|--branches|--tags");
                for refspec in if refspecs.is_empty() {
                    &["HEAD"]
                } else {
                    refspecs
                } {
                    let name = refspec.rsplit(':').next().unwrap_or(refspec);
                    let branch = match name {
                        "HEAD" | "@" => context
                            .changes
                            .branch(&context.repository)?
                            .ok_or(Doubt::Value)?,
                        _ => name
                            .trim_start_matches("refs/")
                            .trim_start_matches("heads/")
                            .to_owned(),
                    };
                    is_default |= !is_known(&branch)
                        || branch.contains('*')
                        || context
                            .repository
                            .commit(&format!("refs/tags/{}", branch.trim_start_matches("tags/")))?
                            .is_some()
                        || context
                            .repository
                            .may_push_to_default(&branch, refspec.contains(':'))?;
                }
                if is_default {
                    Err(Doubt::Value)
                } else {
                    Ok(())
                }
            }
        }
    }

    /// The places that the pathspecs cover, or all of the repository where a pattern hides them.
    fn scopes(&mut self, context: &GitContext, pathspecs: &[&str]) -> Vec<PathBuf> {
        let top = &context.repository.top;
        self.allowed.has_seen_paths |= !pathspecs.is_empty();
        if pathspecs.is_empty() || pathspecs.iter().any(|spec| spec.contains(PATTERN_SIGNS)) {
            return vec![top.clone()];
        }
        pathspecs
            .iter()
            .map(|spec| real_entry(&context.folder.join(spec)))
            .collect()
    }

    pub(super) fn revert(
        &mut self,
        context: &GitContext,
        source: Option<&str>,
        pathspecs: &[&str],
        fate: Fate,
    ) -> Result<(), Doubt> {
        let GitContext {
            repository,
            folder,
            changes,
        } = context;
        let pathspecs: Vec<String> = pathspecs
            .iter()
            .map(|spec| self.with_slashes(spec))
            .collect();
        let pathspecs: Vec<&str> = pathspecs.iter().map(String::as_str).collect();
        let scopes = self.scopes(context, &pathspecs);
        for scope in &scopes {
            self.check_arrivals(&[scope], false);
        }
        let index = repository.index(folder, &pathspecs, source.is_some())?;
        let is_saved = changes.saved > Saved::Nothing
            && !index.changes.iter().any(|change| change.defeats_stash);
        let loses_staged = source.is_some() || changes.has_unstaged;

        let (mut names, mut staged) = (Vec::new(), Vec::new());
        for change in index
            .changes
            .iter()
            .filter(|change| !change.is_skipped || changes.has_unskipped)
            .filter(|change| !is_saved || change.is_overlooked)
        {
            if change.is_edited || change.is_staged && loses_staged {
                names.push(change.name.clone());
            }
            if change.is_edited && change.is_staged && loses_staged {
                staged.extend(index.staged_file(&change.name));
            }
        }
        // An untracked file goes too, if the revision has one of its name.
        if let (Some(source), Fate::Reverted) = (source, fate)
            && (source != "HEAD" || changes.head.is_some())
            && let Some(commit) = changes.commit(source, repository)?
        {
            names.extend(repository.only_in(&commit, folder, &pathspecs)?);
        }

        let is_allowed = |follower: &mut Self, path: &Path| {
            !pathspecs.is_empty()
                && follower
                    .allowed
                    .covers(path, Fate::Reverted, Tool::Recursive)
        };
        // An entry of `guard.allow` covers what it names, changed or not.
        for scope in scopes.iter().filter(|scope| **scope != repository.top) {
            is_allowed(self, scope);
        }
        staged.retain(|file| !is_allowed(self, &index.path_of(&file.name)));
        self.record(
            repository.top.clone(),
            Fate::Reverted,
            Found {
                staged,
                ..Found::default()
            },
        );
        for name in names {
            let path = index.path_of(&name);
            if !is_known(&name) {
                return Err(Doubt::Unreadable(path));
            } else if path.is_dir() && !path.is_symlink() {
                self.delete_path(&path, Tool::Recursive, false);
            } else if exists(&path) && !is_allowed(self, &path) {
                let scope = scopes.iter().find(|scope| path.starts_with(scope));
                let files = vec![lost_file(&path)?];
                self.record(
                    scope.unwrap_or(&path).clone(),
                    fate,
                    Found {
                        files,
                        ..Found::default()
                    },
                );
            }
        }
        if source.is_some() && pathspecs.is_empty() && !changes.added.is_empty() {
            let mut arguments = vec!["-d", "--"];
            arguments.extend(changes.added.iter().map(String::as_str));
            for path in repository.would_clean(&repository.top, &arguments)? {
                self.delete_path(&path, Tool::Recursive, false);
            }
        }
        if changes.is_unsettled && changes.saved == Saved::Nothing
            || changes.has_added && source.is_some()
        {
            return Err(Doubt::EarlierPart);
        }
        Ok(())
    }

    /// Git on Windows takes either separator.
    fn with_slashes(&self, pathspec: &str) -> String {
        match self.syntax {
            Syntax::Posix => pathspec.to_owned(),
            _ => pathspec.replace('\\', "/"),
        }
    }

    fn move_branch(
        &mut self,
        context: &GitContext,
        branch: Option<&str>,
        to: Option<&str>,
    ) -> Result<(), Doubt> {
        let GitContext {
            repository,
            changes,
            ..
        } = context;
        let branch = match branch {
            Some(PERHAPS) => return Ok(()),
            Some(branch) if !is_known(branch) || branch.contains("@{") || branch == "-" => {
                return Err(Doubt::Value);
            }
            Some(branch) => Some(branch.to_owned()),
            None => changes.branch(repository)?,
        };
        let name = branch.as_deref().unwrap_or("HEAD");
        let full_name = branch.as_ref().map(|name| format!("refs/heads/{name}"));
        self.lose_commits(context, full_name.unwrap_or_else(|| name.into()), to)?;
        let has_grown = changes
            .grown
            .iter()
            .any(|grown| grown == name || !is_known(grown));
        if !is_known(name) || has_grown && to != Some("HEAD") {
            return Err(Doubt::EarlierPart);
        }
        Ok(())
    }

    /// The ref with this full name goes, or moves `to` a revision.
    fn lose_commits(
        &mut self,
        context: &GitContext,
        name: String,
        to: Option<&str>,
    ) -> Result<(), Doubt> {
        let repository = &context.repository;
        let mut kept: Vec<String> = context.changes.kept.iter().cloned().collect();
        if let Some(to) = to {
            kept.extend(context.changes.commit(to, repository)?);
        }
        let gone = self
            .traces
            .gone_refs
            .entry(repository.top.clone())
            .or_default();
        let lost = repository.only_on(&name, gone, &kept)?;
        gone.push(name);
        self.lose_refs(context, lost.into_iter().collect());
        Ok(())
    }

    pub(super) fn lose_refs(&mut self, context: &GitContext, refs: Vec<LostRef>) {
        let found = Found {
            refs,
            ..Found::default()
        };
        self.record(context.repository.top.clone(), Fate::Reverted, found);
    }

    fn clean(&mut self, context: &GitContext, options: &Options) -> Result<(), Doubt> {
        let GitContext {
            repository,
            folder,
            changes,
        } = context;
        let scopes = self.scopes(context, &options.operands);
        let is_changed = changes.saved > Saved::Nothing || changes.has_unstaged;
        let mut changed = Vec::new();
        if is_changed {
            changed = repository.index(folder, &[], true)?.changes;
        }
        changed.retain(|change| !change.is_skipped);
        let mut has_other_ignores = self.traces.has_changed_ignores
            || changed
                .iter()
                .any(|change| change.name.ends_with(".gitignore"));
        if changes.head.is_some() {
            has_other_ignores |= match (
                repository.commit("HEAD")?,
                changes.commit("HEAD", repository)?,
            ) {
                (Some(old), Some(new)) => repository.differ_in_ignores(&old, &new)?,
                _ => false,
            };
        }
        let mut arguments = Vec::new();
        if options.has("-x") || has_other_ignores {
            arguments.push("-x");
        } else if options.has("-X") {
            arguments.push("-X");
        } else if changes.saved == Saved::Untracked
            && !changed.iter().any(|change| change.defeats_stash)
        {
            return Ok(());
        }
        arguments.extend(options.has("-d").then_some("-d"));
        arguments.extend(std::iter::repeat_n("-f", options.count("-f|--force")));
        for pattern in options.values("-e|--exclude") {
            arguments.extend(["-e", pattern]);
        }
        arguments.push("--");
        let pathspecs: Vec<String> = options
            .operands
            .iter()
            .map(|spec| self.with_slashes(spec))
            .collect();
        arguments.extend(pathspecs.iter().map(String::as_str));

        for path in repository.would_clean(folder, &arguments)? {
            let named = pathspecs.iter().map(|spec| real_entry(&folder.join(spec)));
            if named.clone().any(|named| named.starts_with(&path))
                && !named.clone().any(|named| path.starts_with(named))
            {
                self.traces
                    .snares
                    .push(([path.clone()].into(), Trap::CleanInsideIgnored));
            }
            self.delete_path(&path, Tool::Recursive, false);
        }
        for scope in &scopes {
            self.check_arrivals(&[scope], false);
        }
        if changes.is_unsettled || changes.has_unstaged && !changed.is_empty() {
            return Err(Doubt::EarlierPart);
        }
        Ok(())
    }

    /// After a command such as `git stash pop`, only what a tool makes is surely no work.
    pub(in crate::guard::follow) fn check_repositories(&mut self, path: &Path) {
        let mut repositories = self.state.repositories.iter();
        let is_unsettled =
            repositories.any(|(top, changes)| changes.is_unsettled && path.starts_with(top));
        if let (true, Some(look)) = (is_unsettled, &mut self.look)
            && look.is_generated(path) != Ok(true)
        {
            self.doubt(Doubt::EarlierPart);
        }
    }
}

fn may_be_path(context: &GitContext, name: &str) -> bool {
    name.contains(PATTERN_SIGNS) || exists(&context.folder.join(name))
}
