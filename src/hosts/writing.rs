//! What an agent has written in this thread, as its host's session file tells it.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use jiff::Timestamp;

/// Only this much of the end of a session file is read.
pub(super) const RECENT_BYTES: u64 = 8 << 20;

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

/// The added lines of a unified diff.
pub(super) fn added<'a>(diff: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<&str> = diff.filter_map(|line| line.strip_prefix('+')).collect();
    lines.join("\n")
}
