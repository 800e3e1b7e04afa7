//! What all the questions of one process share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::board::{AskerWatcher, Board};
use super::source::Neighbours;
use super::{Channels, Source, Thread, history};
use crate::env::Env;
use crate::process::lock;
use crate::settings::Settings;

/// Hosts give a server about a second to exit.
const CLOSING_TIME: Duration = Duration::from_millis(700);
/// Each question leaves files on the board for ten minutes, so a burst of them shares one listing.
const BETWEEN_LISTINGS: Duration = Duration::from_secs(10);

pub struct AskContext {
    pub env: Env,
    pub settings: Settings,
    pub channels: Channels,
    closing: CancellationToken,
    tasks: TaskTracker,
    watcher: Mutex<Weak<AskerWatcher>>,
    swept_at: Mutex<Option<Instant>>,
    neighbours: Mutex<Option<(Instant, Neighbours)>>,
}

impl AskContext {
    /// Touches no file and starts nothing.
    pub fn new(env: Env, settings: Settings, channels: Channels) -> Arc<Self> {
        Arc::new(Self {
            env,
            settings,
            channels,
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            watcher: Mutex::default(),
            swept_at: Mutex::default(),
            neighbours: Mutex::default(),
        })
    }

    pub fn data_dir(&self) -> Option<PathBuf> {
        self.env.data_dir().ok()
    }

    pub fn board(&self) -> Option<Board> {
        Some(Board::in_data_dir(&self.data_dir()?))
    }

    /// See [`Env::long_wait`].
    pub fn long_wait(&self, limit: Duration) -> Duration {
        self.env.long_wait(limit)
    }

    /// Starts a task that `close` will wait for.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        // Boxed, so that tokio's code for a task is compiled once for all of them.
        self.tasks.spawn(task.boxed());
    }

    /// Resolves once the process wants to exit: finish up, and linger no longer.
    pub async fn closing(&self) {
        self.closing.cancelled().await;
    }

    /// Withdraws every open question and gives the channels a moment to say so.
    pub async fn close(&self) {
        self.close_within(CLOSING_TIME).await;
    }

    pub async fn close_within(&self, limit: Duration) {
        self.closing.cancel();
        self.tasks.close();
        let _ = tokio::time::timeout(limit, self.tasks.wait()).await;
    }

    /// One watcher serves all open questions, and goes with the last: the system allows few.
    pub fn watcher(&self, board: &Board) -> Arc<AskerWatcher> {
        let mut shared = lock(&self.watcher);
        shared.upgrade().unwrap_or_else(|| {
            let watcher = Arc::new(AskerWatcher::new(board));
            *shared = Arc::downgrade(&watcher);
            watcher
        })
    }

    /// Makes every open and missed question look at the board.
    pub fn wake_watchers(&self) {
        if let Some(watcher) = lock(&self.watcher).upgrade() {
            watcher.wake();
        }
    }

    /// Told apart from the askers on the board and in the history. One that is too new to be known
    /// here has seen this one, so their labels differ all the same.
    pub(super) fn source_of(&self, folder: &Path, thread: Thread) -> Source {
        let mut known = lock(&self.neighbours);
        known.take_if(|(read_at, _)| read_at.elapsed() > BETWEEN_LISTINGS);
        let (_, neighbours) = known.get_or_insert_with(|| {
            let mut neighbours = self.board().map(|board| board.askers()).unwrap_or_default();
            if let Some(history) = history::if_turned_on(self) {
                neighbours.folders.extend(history.folders());
            }
            (Instant::now(), neighbours)
        });
        let mut source = Source::read(folder, thread, &self.env);
        source.tell_from(folder, neighbours);
        neighbours.add(folder, &source);
        source
    }

    /// Clears what killed processes left, unless this process has only just done so.
    pub(super) fn sweep_if_due(&self, board: &Board) {
        let mut swept_at = lock(&self.swept_at);
        if swept_at.is_none_or(|time| time.elapsed() > BETWEEN_LISTINGS) {
            board.sweep();
            if let Some(data_dir) = self.data_dir() {
                crate::disk::sweep_half_written(&data_dir);
                history::mask_old_entries(self, &data_dir);
            }
            *swept_at = Some(Instant::now());
        }
    }
}
