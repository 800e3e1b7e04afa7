//! Packing the lost commits of one repository as a Git bundle.

use std::path::{Path, PathBuf};

use super::git_text;
use super::store::{Content, KeptHistory, KeptRef};
use crate::guard::look::repository::Repository;
use crate::guard::{Doubt, LostRef};

/// Up to this size a bundle has all the history that no remote has, so that any clone can take it.
const WHOLE_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Commits {
    pub repository: PathBuf,
    refs: Vec<LostRef>,
    /// As `git rev-list` takes it.
    range: Vec<String>,
    /// About how large the bundle will be.
    pub bytes: u64,
}

impl Commits {
    pub fn of(repository: &Repository, refs: Vec<LostRef>) -> Result<Self, Doubt> {
        let mut range = Vec::new();
        for lost in &refs {
            // A bundle needs the name of a ref, and an older stash is none.
            let is_stash = lost.name.starts_with("stash@");
            range.push(if is_stash { "refs/stash" } else { &lost.name }.to_owned());
            range.extend(lost.commits.first().map(|tip| tip.id.clone()));
        }
        range.extend(["--not".into(), "--remotes".into()]);
        let mut bytes = size(repository, &range)?;
        if bytes > WHOLE_BYTES {
            range.extend(what_stays(repository, &refs)?);
            bytes = size(repository, &range)?;
        }
        Ok(Self {
            repository: repository.top.clone(),
            refs,
            range,
            bytes,
        })
    }

    /// `None` if a ref has moved since the look.
    pub fn pack(
        &self,
        repository: &Repository,
        data: &mut Vec<u8>,
    ) -> Result<Option<KeptHistory>, Doubt> {
        let mut refs = Vec::new();
        for lost in &self.refs {
            let now = repository.commit(&lost.name)?;
            match lost.commits.first() {
                Some(tip) if now.as_ref() == Some(&tip.id) => refs.push(KeptRef {
                    // A tag's commits come back as a branch, where they can be worked on.
                    name: match lost.name.strip_prefix("refs/tags/") {
                        Some(tag) => format!("refs/heads/{tag}"),
                        None => lost.name.clone(),
                    },
                    tip: tip.id.clone(),
                    subject: tip.subject.clone(),
                }),
                _ => return Ok(None),
            }
        }
        // With one thread, the same commits give the same bytes.
        let mut command = vec!["-c", "pack.threads=1", "bundle", "create", "-"];
        command.extend(self.range.iter().map(String::as_str));
        command.push("--");
        let bundle = Content::append(&repository.run(&command)?, data);
        let shared = git_text(repository, &["rev-parse", "--git-common-dir"])?;
        let shared = crate::guard::look::real(&self.repository.join(shared));
        Ok(Some(KeptHistory {
            repository: self.repository.clone(),
            main: shared.parent().unwrap_or(Path::new("")).to_owned(),
            refs,
            bundle,
        }))
    }
}

/// The branches and commits that the lost ones rest on.
fn what_stays(repository: &Repository, refs: &[LostRef]) -> Result<Vec<String>, Doubt> {
    let is_lost = |id: &str| {
        let mut commits = refs.iter().flat_map(|lost| &lost.commits);
        commits.any(|commit| commit.id == id)
    };
    let (mut staying, mut bases) = (Vec::new(), Vec::new());
    for lost in refs {
        if let (Some(branch), Some(oldest)) =
            (lost.name.strip_prefix("refs/heads/"), lost.commits.last())
        {
            staying.push(format!("--exclude={branch}"));
            let parents = git_text(repository, &["rev-parse", &format!("{}^@", oldest.id)])?;
            bases.extend(parents.lines().filter(|id| !is_lost(id)).map(str::to_owned));
        }
    }
    staying.push("--branches".into());
    staying.extend(bases);
    Ok(staying)
}

fn size(repository: &Repository, range: &[String]) -> Result<u64, Doubt> {
    let mut command = vec!["rev-list", "--objects", "--disk-usage"];
    command.extend(range.iter().map(String::as_str));
    command.push("--");
    let bytes = git_text(repository, &command)?.parse();
    bytes.map_err(|_| Doubt::Unreadable(repository.top.join(".git")))
}
