//! What all the questions of one process share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::Channels;
use super::board::Board;
use crate::env::Env;
use crate::process::lock;
use crate::settings::Settings;

/// Hosts give a server about a second to exit.
const CLOSING_TIME: Duration = Duration::from_millis(700);

pub struct AskContext {
    pub env: Env,
    pub settings: Settings,
    pub channels: Channels,
    closing: CancellationToken,
    /// Each running task holds a receiver.
    tasks: watch::Sender<()>,
    watcher: Mutex<Weak<BoardWatcher>>,
}

impl AskContext {
    /// Touches no file and starts nothing.
    pub fn new(env: Env, settings: Settings, channels: Channels) -> Arc<Self> {
        Arc::new(Self {
            env,
            settings,
            channels,
            closing: CancellationToken::new(),
            tasks: watch::Sender::new(()),
            watcher: Mutex::default(),
        })
    }

    pub fn data_dir(&self) -> Option<PathBuf> {
        self.env.data_dir().ok()
    }

    pub fn board(&self) -> Option<Board> {
        Some(Board::in_data_dir(&self.data_dir()?))
    }

    /// A limit that is too long for a test to sit through. In a debug build,
    /// `JUSTASKME_TEST_SPEED=N` makes it pass N times as fast.
    pub fn long_wait(&self, limit: Duration) -> Duration {
        let speed = self
            .env
            .var("JUSTASKME_TEST_SPEED")
            .filter(|_| cfg!(debug_assertions));
        speed
            .and_then(|speed| limit.checked_div(speed.parse().ok()?))
            .unwrap_or(limit)
    }

    /// Starts a task that `close` will wait for.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let running = self.tasks.subscribe();
        tokio::spawn(async move {
            task.await;
            drop(running);
        });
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
        let _ = tokio::time::timeout(limit, self.tasks.closed()).await;
    }

    /// One watcher serves all open questions, and goes with the last: the system allows few.
    pub fn watcher(&self, board: &Board) -> Arc<BoardWatcher> {
        let mut shared = lock(&self.watcher);
        shared.upgrade().unwrap_or_else(|| {
            let (sender, changes) = watch::channel(());
            let source = board.watch(move || sender.send_replace(()));
            let watcher = Arc::new(BoardWatcher { changes, source });
            *shared = Arc::downgrade(&watcher);
            watcher
        })
    }
}

/// Notices when the board may have changed.
pub struct BoardWatcher {
    changes: watch::Receiver<()>,
    source: Option<Box<dyn Send + Sync>>,
}

impl BoardWatcher {
    /// Calls `look` now and after every change, for ever.
    pub async fn on_each_change(&self, mut look: impl FnMut()) {
        let mut changes = self.changes.clone();
        loop {
            look();
            if self.source.is_some() && changes.has_changed().is_ok() {
                let _ = tokio::time::timeout(Duration::from_secs(1), changes.changed()).await;
            } else {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}
