//! Whether a copy of a judgement's loss can be kept, and what the card says about it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use super::commits::Commits;
use super::{DAYS, MOST_MIB, Store, keep};
use crate::env::Env;
use crate::error::Failure;
use crate::guard::look::real;
use crate::guard::look::repository::Repository;
use crate::guard::{self, Cause, Doubt, Fate, Judgement, Loss, LostRef};
use crate::wording::{Text, undo as words};
use crate::{secret, text};

const COMMAND_COLUMNS: usize = 1000;

#[derive(Clone)]
pub struct CopyPlan {
    course: Course,
    is_every_target_known: bool,
    /// The line may destroy something that is not in its loss.
    has_other_harm: bool,
}

#[derive(Clone)]
enum Course {
    NoLoss,
    Keep(Loss, Vec<Commits>),
    Cannot(Obstacle),
}

#[derive(Clone)]
enum Obstacle {
    TooLarge,
    NoRoom,
    TooMuchToList,
    Unreadable,
    /// The command deletes the folder that copies are kept in, or there is none.
    NoPlace,
}

impl From<Doubt> for Obstacle {
    fn from(doubt: Doubt) -> Self {
        match doubt {
            Doubt::TooMuch => Self::TooLarge,
            _ => Self::Unreadable,
        }
    }
}

impl CopyPlan {
    /// It writes nothing, and gives Git at most `guard::BUDGET`.
    pub fn of(judgement: &Judgement, env: &Env) -> Self {
        let causes = || judgement.dangers.iter().map(|danger| &danger.cause);
        let course = if judgement.loss.is_empty() {
            Course::NoLoss
        } else if causes().any(|cause| *cause == Cause::Doubt(Doubt::TooMuch)) {
            Course::Cannot(Obstacle::TooMuchToList)
        } else {
            prepare(&judgement.loss, env).unwrap_or_else(Course::Cannot)
        };
        Self {
            course,
            is_every_target_known: judgement.is_every_target_known(),
            has_other_harm: causes().any(|cause| !matches!(cause, Cause::Listed(_))),
        }
    }

    pub fn will_keep(&self) -> bool {
        matches!(self.course, Course::Keep(..))
    }

    /// Whether no local work would go without a copy.
    pub fn covers_all(&self) -> bool {
        self.is_every_target_known && !matches!(self.course, Course::Cannot(_))
    }

    /// What the card says about a copy, if the line destroys anything.
    pub fn sentence(&self) -> Option<Text> {
        Some(match &self.course {
            Course::NoLoss => self.has_other_harm.then(words::nothing_to_copy)?,
            Course::Keep(..) if self.has_other_harm => words::will_keep_part(DAYS),
            Course::Keep(..) => words::will_keep(DAYS),
            Course::Cannot(obstacle) => words::will_not_keep(match obstacle {
                Obstacle::TooLarge => words::too_large(MOST_MIB),
                Obstacle::NoRoom => words::no_room(DAYS),
                Obstacle::TooMuchToList => words::too_much_to_list(),
                Obstacle::Unreadable => words::unreadable(),
                Obstacle::NoPlace => words::no_place(),
            }),
        })
    }

    /// The id of the copy, or `None` if none was promised. After an error the command must not run.
    pub fn keep(&self, command: &str, env: &Env) -> Result<Option<String>, Failure> {
        let Course::Keep(loss, commits) = &self.course else {
            return Ok(None);
        };
        let (work, data) = keep::gather(loss, commits, env)?;
        let command = text::shorten(&text::one_line(&secret::mask(command)), COMMAND_COLUMNS);
        let store = Store::in_data_dir(&env.data_dir()?);
        store.add(command, work, data).map(Some)
    }
}

fn prepare(loss: &Loss, env: &Env) -> Result<Course, Obstacle> {
    let data_dir = real(&env.data_dir().map_err(|_| Obstacle::NoPlace)?);
    let store = Store::in_data_dir(&data_dir);
    for target in &loss.targets {
        if target.fate == Fate::Deleted && store.is_under(&target.path) {
            return Err(Obstacle::NoPlace);
        }
    }
    let mut bytes: u64 = 0;
    let mut count = |more: u64| {
        bytes = bytes.saturating_add(more);
        (bytes <= MOST_MIB << 20)
            .then_some(())
            .ok_or(Obstacle::TooLarge)
    };
    for file in loss.files() {
        count(file.bytes)?;
        // A promise that is sure to fail would keep the command from ever running.
        if !can_be_read(&file.path) {
            return Err(Obstacle::Unreadable);
        }
    }

    let mut refs: BTreeMap<&Path, Vec<LostRef>> = BTreeMap::new();
    for file in &loss.staged {
        refs.entry(&file.repository).or_default();
    }
    for lost in &loss.refs {
        // A `.git` that is deleted is copied file by file, with all its commits.
        let head = lost.repository.join(".git").join("HEAD");
        if loss.files().all(|file| file.path != head) {
            refs.entry(&lost.repository).or_default().push(lost.clone());
        }
    }
    let deadline = Instant::now() + guard::BUDGET;
    let mut all_commits = Vec::new();
    for (top, refs) in refs {
        let repository = Repository::open(top, env, deadline)?;
        for file in loss.staged.iter().filter(|file| file.repository == top) {
            let size = super::git_text(&repository, &["cat-file", "-s", &file.blob])?;
            count(size.parse().map_err(|_| Obstacle::Unreadable)?)?;
        }
        if !refs.is_empty() {
            let commits = Commits::of(&repository, refs)?;
            count(commits.bytes)?;
            all_commits.push(commits);
        }
    }
    if bytes > store.room() {
        return Err(Obstacle::NoRoom);
    }
    Ok(Course::Keep(loss.clone(), all_commits))
}

fn can_be_read(path: &Path) -> bool {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_symlink() => {
            fs::read_link(path).is_ok_and(|to| to.to_str().is_some())
        }
        Ok(metadata) => !metadata.is_file() || File::open(path).is_ok(),
        Err(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::look::lost_file;
    use crate::guard::{Place, Target};

    #[test]
    fn a_file_that_changes_or_goes_after_the_look_fails_the_copy() {
        let folder = tempfile::tempdir().unwrap();
        let (path, data_dir) = (folder.path().join("plan.md"), folder.path().join("data"));
        let env = Env::capture().with_data_dir(&data_dir);
        fs::write(&path, "Seen.").unwrap();
        let mut judgement = Judgement::default();
        judgement.loss.targets.push(Target {
            files: vec![lost_file(&path).unwrap()],
            path: path.clone(),
            fate: Fate::Deleted,
            place: Place::InProject,
        });
        let plan = CopyPlan::of(&judgement, &env);
        assert!(plan.will_keep());

        fs::write(&path, "Not seen.").unwrap();
        let failure = plan.keep("rm plan.md", &env).unwrap_err();
        assert!(failure.to_string().contains("plan.md has changed"));
        fs::remove_file(&path).unwrap();
        assert!(plan.keep("rm plan.md", &env).is_err());
        assert!(!data_dir.exists());
        assert!(!CopyPlan::of(&judgement, &env).covers_all());
    }
}
