//! Giving up work that is under way: a stash, or a merge whose conflicts are being resolved.

use super::changes::{Changes, Stashed, stash_number};
use super::{GitContext, REBASE_HEAD};
use crate::guard::follow::Follower;
use crate::guard::look::{Found, Tool, exists, lost_file};
use crate::guard::{Doubt, Fate};

impl Follower<'_> {
    /// With no `number`, all stashes go.
    pub(super) fn drop_stash(
        &mut self,
        context: &GitContext,
        number: Option<&str>,
    ) -> Result<(), Doubt> {
        let (repository, changes) = (&context.repository, &context.changes);
        if number.is_some_and(|number| changes.applied.contains(number)) {
            return Ok(());
        }
        let mut number = number.and_then(|number| number.parse::<usize>().ok());
        let mut stashes = repository.stashes()?;

        // The line's own stash has what is in the files now. Git makes none of nothing.
        let untracked = match changes.stashed {
            Some(Stashed::Ignored) => repository.would_clean(&repository.top, &["-d", "-x"])?,
            Some(Stashed::Untracked) => repository.would_clean(&repository.top, &["-d"])?,
            _ => Vec::new(),
        };
        if changes.stashed.is_some() {
            let index = repository.index(&repository.top, &[], true)?;
            let has_changes = index.changes.iter().any(|change| !change.is_overlooked);
            if has_changes || !untracked.is_empty() {
                if matches!(number, None | Some(0)) {
                    let as_it_is = GitContext {
                        repository: repository.clone(),
                        folder: context.folder.clone(),
                        changes: Changes::default(),
                    };
                    self.revert(&as_it_is, Some("HEAD"), &[], Fate::Reverted)?;
                    for path in &untracked {
                        self.delete_path(path, Tool::Recursive, false);
                    }
                }
                // With a conflict the stash fails, and the numbers stay.
                if !index.changes.iter().any(|change| change.defeats_stash) {
                    if number == Some(0) {
                        return Err(Doubt::EarlierPart);
                    }
                    number = number.map(|number| number - 1);
                }
            }
        }

        if let Some(number) = number {
            stashes.retain(|stash| stash_number(&stash.name) == number.to_string());
        }
        self.lose_refs(context, stashes);
        if changes.has_restacked {
            return Err(Doubt::EarlierPart);
        }
        Ok(())
    }

    /// What Git merged by itself it can merge again. What was done by hand since is lost.
    pub(super) fn abort(&mut self, context: &GitContext, marker: &str) -> Result<(), Doubt> {
        let repository = &context.repository;
        let is_rebase = marker == REBASE_HEAD;
        if repository.commit(marker)?.is_none() {
            return Ok(());
        }
        let index = repository.index(&repository.top, &[], false)?;
        let restaged = repository.staged_since_merge()?;
        let mut files = Vec::new();
        for change in index.changes.iter().filter(|change| !change.is_skipped) {
            let is_lost = if change.is_staged {
                change.is_edited || restaged.contains(&change.name)
            } else {
                // Only a rebase also resets the files that have no conflict.
                change.is_edited && (is_rebase || change.defeats_stash)
            };
            let path = index.path_of(&change.name);
            if is_lost && exists(&path) && !path.is_dir() {
                files.push(lost_file(&path)?);
            }
        }
        let found = Found {
            files,
            ..Found::default()
        };
        self.record(repository.top.clone(), Fate::Reverted, found);
        Ok(())
    }
}
