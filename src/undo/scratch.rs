//! Telling the agent's own scratch files from the person's work.
//!
//! A file is the agent's if this thread made it, wrote each of its lines, and was the last to touch
//! it. Times alone would not do: a person may save a file while the agent's command runs.

use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use crate::disk;
use crate::guard::look::real_entry;
use crate::guard::{Fate, Judgement, LostFile, Place, Target};

/// More files than this are the result of the agent's work, and not its litter.
const MOST_FILES: usize = 10;
const MOST_BYTES: u64 = 1 << 20;
/// A file's times come from a coarser clock than a host's.
const TICK: SignedDuration = SignedDuration::from_millis(50);

/// One finished edit of a file, or one finished shell command.
pub struct Writing {
    /// `None` for a command, which may have written any file that it names.
    pub file: Option<PathBuf>,
    /// The lines that the edit added, or the command.
    pub text: String,
    /// If the file was born in this span, this is what made it. `None` if it cannot have.
    pub births: Option<RangeInclusive<Timestamp>>,
    pub ended: Timestamp,
}

/// Whether the line is held only because it deletes a few of the agent's own files.
pub fn is_scratch(judgement: &Judgement, read_writings: impl FnOnce() -> Vec<Writing>) -> bool {
    let loss = &judgement.loss;
    let is_plain_delete = |target: &Target| {
        target.fate == Fate::Deleted && matches!(target.place, Place::InProject | Place::Outside)
    };
    let is_small = judgement.dangers.is_empty()
        && loss.staged.is_empty()
        && loss.refs.is_empty()
        && loss.targets.iter().all(is_plain_delete)
        && (1..=MOST_FILES).contains(&loss.files().count());
    if !is_small {
        return false;
    }
    let writings = read_writings();
    loss.files()
        .all(|file| is_own(file, &writings) == Some(true))
}

fn is_own(file: &LostFile, writings: &[Writing]) -> Option<bool> {
    if file.bytes > MOST_BYTES || !disk::is_plain_file(&file.path) {
        return None;
    }
    let name = disk::file_name(&file.path);
    let is_about_it = |writing: &&Writing| match &writing.file {
        Some(path) => real_entry(path) == file.path,
        None => writing.text.contains(name),
    };
    let writings: Vec<&Writing> = writings.iter().filter(is_about_it).collect();

    // A move or a new name keeps the time of birth.
    let born = Timestamp::try_from(file.path.metadata().ok()?.created().ok()?).ok()?;
    let is_no_later = |time: Timestamp, limit: Timestamp| time.duration_since(limit) <= TICK;
    let mut births = writings
        .iter()
        .filter_map(|writing| writing.births.as_ref());
    let is_made =
        births.any(|span| is_no_later(*span.start(), born) && is_no_later(born, *span.end()));
    let last = writings.iter().map(|writing| writing.ended).max()?;
    if !is_made || !is_no_later(file.modified?, last) {
        return Some(false);
    }

    let written: Vec<String> = writings
        .iter()
        .map(|writing| dense(&writing.text))
        .collect();
    let text = fs::read_to_string(&file.path).ok()?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(dense);
    Some(lines.all(|line| written.iter().any(|text| text.contains(&line))))
}

/// Without white space, which hosts and shells change.
fn dense(text: &str) -> String {
    text.split_whitespace().collect()
}
