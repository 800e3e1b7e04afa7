//! What all the questions of one process share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::board::Board;
use crate::env::Env;
use crate::process::lock;
use crate::settings::{Fallback, Settings};

/// Hosts give a server about a second to exit.
const CLOSING_TIME: Duration = Duration::from_millis(700);

pub struct Desk {
    pub env: Env,
    pub settings: Settings,
    closing: CancellationToken,
    /// Each running task holds a receiver.
    tasks: watch::Sender<()>,
    bell: Mutex<Weak<Bell>>,
}

impl Desk {
    /// Touches no file and starts nothing.
    pub fn new(env: Env, settings: Settings) -> Arc<Self> {
        Arc::new(Self {
            env,
            settings,
            closing: CancellationToken::new(),
            tasks: watch::Sender::new(()),
            bell: Mutex::default(),
        })
    }

    pub fn data_dir(&self) -> Option<PathBuf> {
        self.env.data_dir().ok()
    }

    pub fn board(&self) -> Option<Board> {
        Some(Board::in_data_dir(&self.data_dir()?))
    }

    pub fn has_inbox(&self) -> bool {
        self.board().is_some_and(|board| board.is_attended())
    }

    pub fn falls_back_to_page(&self, person_at_desktop: bool) -> bool {
        match self.settings.fallback {
            Fallback::Http => true,
            Fallback::Auto => person_at_desktop && self.env.has_local_display(),
            Fallback::Return | Fallback::Off => false,
        }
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

    pub async fn close_within(&self, patience: Duration) {
        self.closing.cancel();
        let _ = tokio::time::timeout(patience, self.tasks.closed()).await;
    }

    /// One watcher serves all open questions, and goes with the last: the system allows few.
    pub(super) fn bell(&self, board: &Board) -> Arc<Bell> {
        let mut shared = lock(&self.bell);
        shared.upgrade().unwrap_or_else(|| {
            let (ringer, rings) = watch::channel(());
            let watcher = board.watch(move || ringer.send_replace(()));
            let bell = Arc::new(Bell { rings, watcher });
            *shared = Arc::downgrade(&bell);
            bell
        })
    }
}

/// Rings when the board may have changed.
pub(super) struct Bell {
    rings: watch::Receiver<()>,
    watcher: Option<Box<dyn Send + Sync>>,
}

impl Bell {
    /// Calls `look` now and after every ring, for ever.
    pub async fn on_each_ring(&self, mut look: impl FnMut()) {
        let mut rings = self.rings.clone();
        loop {
            look();
            if self.watcher.is_some() && rings.has_changed().is_ok() {
                let _ = tokio::time::timeout(Duration::from_secs(1), rings.changed()).await;
            } else {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}
