//! What the guard found in a line. It is plain data, so it can be stored and compared with a later look.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Pass,
    /// The person decides.
    Hold,
    /// The line has a trap, which nobody could judge from its text.
    Refuse,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// The local work that was seen to go.
    pub loss: Loss,
    /// Every other reason not to run the line, in the line's order.
    pub dangers: Vec<Danger>,
    /// The first targets that lose nothing, and why.
    pub spared: Vec<Spared>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loss {
    pub targets: Vec<Target>,
    pub staged: Vec<StagedFile>,
    pub refs: Vec<LostRef>,
}

/// A file or folder that a command names, and what exists only there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Absolute, with links resolved.
    pub path: PathBuf,
    pub fate: Fate,
    pub place: Place,
    /// No file is in two targets.
    pub files: Vec<LostFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Deleted,
    /// Git puts another version in its place.
    Reverted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    InProject,
    Project,
    Outside,
    /// The temp folder itself.
    Temp,
    AboveProject,
    /// The home folder, or one that holds it.
    Home,
    Drive,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LostFile {
    /// Absolute. If it is a link, the link goes and what it points to stays.
    pub path: PathBuf,
    pub bytes: u64,
    pub modified: Option<Timestamp>,
}

/// A version that only Git's index has. `git cat-file blob ID` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StagedFile {
    pub repository: PathBuf,
    /// From the top of the repository, with `/`.
    pub name: String,
    /// As `git update-index --cacheinfo` takes it.
    pub mode: String,
    pub blob: String,
}

/// A branch, a tag or a stash that is deleted or moved, with the commits that nothing else holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostRef {
    pub repository: PathBuf,
    /// `refs/heads/topic`, `refs/tags/v1`, `stash@{0}`, or `HEAD` where no branch is checked out.
    pub name: String,
    /// Newest first, so the ref points to the first. Never empty.
    pub commits: Vec<Commit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Danger {
    /// The part of the line that it is about, with the values that are known filled in.
    pub command: String,
    #[serde(flatten)]
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The id of a rule in the table.
    Rule(String),
    /// A prefix from `guard.ask`.
    Listed(String),
    Doubt(Doubt),
    Trap(Trap),
}

/// Why the guard cannot tell all that a command would destroy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// The line cannot be parsed, and has the words of a command that would be held.
    Syntax,
    /// A target comes from a variable or a program.
    Value,
    /// The line changes to a folder that is not known.
    Folder,
    /// The host may not have reported the command's own folder.
    HostFolder,
    OtherMachine,
    EarlierPart,
    /// A link that the tool may follow.
    Link(PathBuf),
    /// A folder or a repository that could not be read.
    Unreadable(PathBuf),
    /// The look ran out of time, or found more files than it lists.
    TooMuch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trap {
    BackslashQuote,
    AssignedHome,
    EmptyVariable,
    CleanInsideIgnored,
    IncludeWithLiteralPath,
    TwoSpellings,
    LinkWithSlash,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spared {
    pub path: PathBuf,
    pub why: Safe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Safe {
    Missing,
    /// Committed and unchanged, or made by a tool.
    Replaceable,
    Temporary,
    Allowed,
}

impl Judgement {
    pub fn decision(&self) -> Decision {
        let is_trap = |danger: &Danger| matches!(danger.cause, Cause::Trap(_));
        if self.dangers.iter().any(is_trap) {
            Decision::Refuse
        } else if self.dangers.is_empty() && self.loss.is_empty() {
            Decision::Pass
        } else {
            Decision::Hold
        }
    }

    /// Whether `loss` has all the local work that would go. A rule's harm is never in it.
    pub fn is_every_target_known(&self) -> bool {
        let is_known = |danger: &Danger| matches!(danger.cause, Cause::Rule(_) | Cause::Listed(_));
        self.dangers.iter().all(is_known)
    }

    /// Whether this has a danger, a file, a version of a file or a commit that `earlier` lacks.
    pub fn loses_more_than(&self, earlier: &Self) -> bool {
        let (now, before) = (&self.loss, &earlier.loss);
        let files: BTreeSet<&LostFile> = before.files().collect();
        let commits: BTreeSet<&str> = before.commit_ids().collect();
        let was_named = |target: &Target| before.targets.iter().any(|old| old.path == target.path);
        let is_covered = self.dangers.iter().all(|new| earlier.dangers.contains(new))
            && now.targets.iter().all(was_named)
            && now.files().all(|file| files.contains(file))
            && now.staged.iter().all(|file| before.staged.contains(file))
            && now.commit_ids().all(|id| commits.contains(id));
        !is_covered
    }
}

impl Loss {
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.staged.is_empty() && self.refs.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &LostFile> {
        self.targets.iter().flat_map(|target| &target.files)
    }

    fn commit_ids(&self) -> impl Iterator<Item = &str> {
        let commits = self.refs.iter().flat_map(|lost| &lost.commits);
        commits.map(|commit| commit.id.as_str())
    }
}

impl Place {
    /// Whether a Yes to deleting it needs a confirmation word.
    pub fn is_vast(self) -> bool {
        matches!(self, Self::AboveProject | Self::Home | Self::Drive)
    }
}
