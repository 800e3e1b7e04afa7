//! Being seen by agents and hearing of their questions, even after the data folder is deleted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::ask::board::{Attendance, Board};
use crate::disk;
use crate::error::Failure;

/// Writing in the folder at once would make its deletion fail halfway.
const PAUSE: Duration = Duration::from_millis(500);

pub struct TerminalAttendant {
    board: Board,
    attendance: Attendance,
    unseen_since: Option<Instant>,
    changed: Arc<Notify>,
    _watcher: Option<Box<dyn Send + Sync>>,
}

impl TerminalAttendant {
    pub fn begin(board: &Board) -> Result<Self, Failure> {
        let attendance = board.attend();
        let attendance =
            attendance.map_err(|e| disk::Action::WriteIn.failed(board.folder(), &e))?;
        let changed = Arc::new(Notify::new());
        let _watcher = board.watch({
            let changed = changed.clone();
            move || changed.notify_one()
        });
        Ok(Self {
            board: board.clone(),
            attendance,
            unseen_since: None,
            changed,
            _watcher,
        })
    }

    /// Begins again if the board was deleted. Call it every second or so.
    pub fn renew(&mut self) -> Result<(), Failure> {
        if self.attendance.is_seen() {
            self.unseen_since = None;
        } else if self.unseen_since.get_or_insert_with(Instant::now).elapsed() >= PAUSE {
            *self = Self::begin(&self.board)?;
        }
        Ok(())
    }

    pub async fn board_changed(&self) {
        self.changed.notified().await;
    }
}
