//! Branches, stashes, and the commits that only they hold.

use super::Repository;
use crate::guard::{Commit, Doubt, LostRef};

const BRANCHES: &str = "refs/heads/";
/// A branch with one of these names is the default, or is treated with the same care.
const DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

impl Repository {
    /// The id that a name stands for, if any.
    pub(super) fn object(&self, name: &str) -> Result<Option<String>, Doubt> {
        if name.starts_with('-') {
            return Ok(None);
        }
        match self.run_in(&self.top, &["rev-parse", "--verify", "--quiet", name]) {
            Ok(id) => Ok(id.map(|id| String::from_utf8_lossy(&id).trim().to_owned())),
            // Git dies on some names that stand for nothing, such as `@{upstream}`.
            Err(Doubt::Unreadable(_)) => self.run(&["rev-parse", "--git-dir"]).map(|_| None),
            Err(doubt) => Err(doubt),
        }
    }

    pub fn commit(&self, revision: &str) -> Result<Option<String>, Doubt> {
        self.object(&format!("{revision}^{{commit}}"))
    }

    fn symbolic(&self, name: &str) -> Result<Option<String>, Doubt> {
        let target = self.run_in(&self.top, &["symbolic-ref", "--quiet", "--", name])?;
        Ok(target.map(|target| String::from_utf8_lossy(&target).trim().to_owned()))
    }

    /// The short name of the branch that is checked out.
    pub fn branch(&self) -> Result<Option<String>, Doubt> {
        let name = self.symbolic("HEAD")?;
        Ok(name.map(|name| name.trim_start_matches(BRANCHES).to_owned()))
    }

    fn commits(&self, range: &[&str]) -> Result<Vec<Commit>, Doubt> {
        let log = self.text(&[&["rev-list", "--format=%x00%H %s"], range, &["--"]].concat())?;
        let lines = log
            .lines()
            .filter_map(|line| line.strip_prefix('\0')?.split_once(' '));
        let commits = lines.map(|(id, subject)| Commit {
            id: id.into(),
            subject: subject.into(),
        });
        Ok(commits.collect())
    }

    fn lost(&self, name: &str, commits: Vec<Commit>) -> Option<LostRef> {
        (!commits.is_empty()).then(|| LostRef {
            repository: self.top.clone(),
            name: name.into(),
            commits,
        })
    }

    /// The commits of a branch, a tag or a detached HEAD that nothing else would hold. The refs in
    /// `gone` hold nothing, and the commits in `kept` hold theirs. Refs go by their full names.
    pub fn only_on(
        &self,
        name: &str,
        gone: &[String],
        kept: &[String],
    ) -> Result<Option<LostRef>, Doubt> {
        let Some(tip) = self.commit(name)? else {
            return Ok(None);
        };
        let mut holders = Vec::new();
        for (prefix, all) in [(BRANCHES, "--branches"), ("refs/tags/", "--tags")] {
            for left_out in gone.iter().map(String::as_str).chain([name]) {
                let short = left_out.strip_prefix(prefix);
                holders.extend(short.map(|short| format!("--exclude={short}")));
            }
            holders.push(all.to_owned());
        }
        let mut range = vec!["--topo-order", &tip, "--not", "--remotes"];
        range.extend(holders.iter().map(String::as_str));
        range.extend(kept.iter().map(String::as_str));
        Ok(self.lost(name, self.commits(&range)?))
    }

    pub fn detached_commits(&self) -> Result<Option<LostRef>, Doubt> {
        match self.branch()? {
            Some(_) => Ok(None),
            None => self.only_on("HEAD", &[], &[]),
        }
    }

    pub fn stashes(&self) -> Result<Vec<LostRef>, Doubt> {
        let mut stashes = Vec::new();
        if self.commit("refs/stash")?.is_some() {
            for commit in self.commits(&["--walk-reflogs", "refs/stash"])? {
                let name = format!("stash@{{{}}}", stashes.len());
                stashes.extend(self.lost(&name, vec![commit]));
            }
        }
        Ok(stashes)
    }

    /// All that no remote has.
    pub fn unpushed(&self) -> Result<Vec<LostRef>, Doubt> {
        let mut refs = Vec::new();
        for name in self
            .text(&["for-each-ref", "--format=%(refname)", BRANCHES])?
            .lines()
        {
            let commits = self.commits(&["--topo-order", name, "--not", "--remotes"])?;
            refs.extend(self.lost(name, commits));
        }
        refs.extend(self.detached_commits()?);
        refs.extend(self.stashes()?);
        Ok(refs)
    }

    /// Whether two commits differ in what they tell Git to ignore.
    pub fn differ_in_ignores(&self, old: &str, new: &str) -> Result<bool, Doubt> {
        let command = [
            "diff-tree",
            "-r",
            "--name-only",
            old,
            new,
            "--",
            "*.gitignore",
        ];
        Ok(!self.run(&command)?.is_empty())
    }

    /// Whether a push of `branch` may change a remote's default branch. Unless the push `is_explicit`
    /// about where it goes, the configuration has a say.
    pub fn may_push_to_default(&self, branch: &str, is_explicit: bool) -> Result<bool, Doubt> {
        let mut names = vec![branch];
        if !is_explicit {
            let mode = self.config.get("push.default").map_or("", String::as_str);
            let has_refspecs = self.config.keys().any(|key| {
                key.starts_with("remote.") && (key.ends_with(".push") || key.ends_with(".mirror"))
            });
            if mode == "matching" || has_refspecs {
                return Ok(true);
            }
            if ["upstream", "tracking"].contains(&mode) {
                let upstream = self.config.get(&format!("branch.{branch}.merge"));
                names.extend(upstream.map(|name| name.trim_start_matches(BRANCHES)));
            }
        }
        let heads = self.text(&[
            "for-each-ref",
            "--format=%(symref:lstrip=3)",
            "refs/remotes/*/HEAD",
        ])?;
        Ok(heads
            .lines()
            .chain(DEFAULTS)
            .any(|default| names.contains(&default)))
    }
}
