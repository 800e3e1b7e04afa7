//! What an agent has written in this thread, as its host's session file tells it.

pub use crate::undo::Writing;

/// Only this much of the end of a session file is read.
pub(super) const RECENT_BYTES: u64 = 8 << 20;

/// The added lines of a unified diff.
pub(super) fn added<'a>(diff: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<&str> = diff.filter_map(|line| line.strip_prefix('+')).collect();
    lines.join("\n")
}
