//! Forms that a host refused by itself. `codex --yolo` leaves no other trace for `doctor`.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::disk::record::Record;
use crate::disk::{Item, StoredFile};

const FILE: StoredFile<Log> = StoredFile::named("rejections.json");
pub const STORED: &[Item] = &[FILE.item()];

const MOST: usize = 10;
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub at: Timestamp,
    /// As people know it, such as `Codex`.
    pub agent: String,
    pub project: String,
    /// `decline`, `cancel` or `accept` (with nothing entered).
    pub action: String,
    pub after_ms: u64,
    /// It came from a desktop app or an editor, which takes no flags.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_graphical: bool,
}

#[derive(Serialize, Deserialize)]
struct Log {
    items: Vec<Rejection>,
}

impl Record for Log {
    const VERSION: u32 = 1;
}

/// Those of the last week, newest first, since the last card that its host did show.
pub fn recent(data_dir: &Path) -> Vec<Rejection> {
    let log = FILE.read(data_dir);
    let mut items = log.map(|log| log.items).unwrap_or_default();
    items.retain(|item| Timestamp::now().duration_since(item.at) < RECENT);
    items
}

pub fn record(data_dir: &Path, rejection: Rejection) {
    let older = recent(data_dir);
    save(
        data_dir,
        [rejection].into_iter().chain(older).take(MOST).collect(),
    );
}

/// A person has seen a card in this agent, so whatever blocked them is cured.
pub fn clear(data_dir: &Path, agent: &str) {
    let (cured, rest): (Vec<_>, _) = recent(data_dir).into_iter().partition(|r| r.agent == agent);
    if !cured.is_empty() {
        save(data_dir, rest);
    }
}

fn save(data_dir: &Path, items: Vec<Rejection>) {
    if let Err(failure) = FILE.write(data_dir, &Log { items }) {
        log::debug!("{failure}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::record::assert_opens_whole;

    #[test]
    fn version_1_opens_whole() {
        assert_opens_whole::<Log>("version-1/rejections.json");
    }
}
