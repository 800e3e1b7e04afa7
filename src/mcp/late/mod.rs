//! The questions that a server keeps after their calls: missed ones, and answers to be corrected.
//!
//! A late answer or a correction becomes a `Letter`, which is in one place at a time: in our hands,
//! in the host's queue, or in a result. A result takes a letter from the queue only once the host
//! has confirmed that it deleted the message. So each arrives once.

mod kept;
mod letter;
mod outbox;
mod queued;

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use tokio::sync::Notify;

use super::caller::Caller;
use crate::ask::board::AskerWatcher;
use crate::ask::{AskContext, Thread};
use crate::hosts::postbox::{Follower, Postbox};
use crate::process::lock;
use kept::Kept;
pub use kept::{Asked, Earlier};
use letter::Letter;
pub use letter::needs_timely_yes;
pub use outbox::Parcel;
use queued::Queued;

/// The one timer of a conversation, however many questions it keeps.
const TICK: Duration = Duration::from_secs(1);
/// With only answers to keep, and a watcher for their corrections.
const SLOW_TICK: Duration = Duration::from_secs(30);
/// Some disks keep a folder's time to two seconds.
const COARSEST_CLOCK: Duration = Duration::from_secs(3);

/// The threads that have asked this server something.
#[derive(Default)]
pub struct Conversations(Mutex<Vec<Weak<Conversation>>>);

impl Conversations {
    pub fn of(
        &self,
        host: &Caller,
        thread: &Thread,
        asking: &Arc<AskContext>,
    ) -> Arc<Conversation> {
        let mut all = lock(&self.0);
        all.retain(|conversation| conversation.strong_count() > 0);
        let mut alive = all.iter().filter_map(Weak::upgrade);
        let found =
            alive.find(|known| known.thread == thread.id && known.agent == host.turn.thread);
        found.unwrap_or_else(|| {
            let conversation = Arc::new(Conversation {
                asking: asking.clone(),
                thread: thread.id.clone(),
                agent: host.turn.thread.clone(),
                postbox: host.client.postbox,
                can_wake: !host.turn.is_subagent,
                state: Mutex::default(),
                changed: Notify::new(),
                has_mail: Notify::new(),
                sending: Arc::default(),
            });
            all.push(Arc::downgrade(&conversation));
            conversation
        })
    }
}

/// All that is kept for one thread.
pub struct Conversation {
    asking: Arc<AskContext>,
    thread: Option<String>,
    /// As the guard knows it. It tells a subagent from the session that it works in.
    agent: Option<String>,
    postbox: Option<&'static Postbox>,
    can_wake: bool,
    state: Mutex<State>,
    changed: Notify,
    has_mail: Notify,
    /// Held while letters move between our hands and the host's queue.
    sending: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Default)]
struct State {
    /// Oldest first. So too the letters.
    questions: Vec<Kept>,
    letters: Vec<Letter>,
    /// Our messages that may yet arrive.
    queued: Vec<Queued>,
    /// As the thread's last news had it.
    is_starting_turn: bool,
    follower: Option<Follower>,
    /// Whether the thread's news matters now.
    wants_news: bool,
    watcher: Option<Arc<AskerWatcher>>,
    /// The system would not watch one of the answered questions.
    is_blind: bool,
    next_expiry: Option<jiff::Timestamp>,
    is_running: bool,
}

impl Conversation {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Runs for as long as any question is kept.
    async fn run(self: Arc<Self>) {
        tokio::select! {
            () = self.watch() => {}
            () = self.keep_sending() => {}
            () = self.asking.closing() => {
                // What the person has said by now belongs in the history.
                self.look();
                self.drop_all();
            }
        }
    }

    async fn watch(&self) {
        let board = self.asking.board();
        let mut seen = None;
        loop {
            self.look();
            let (mut changes, tick) = {
                let mut state = self.state();
                state.is_running = !state.questions.is_empty();
                if !state.is_running {
                    return;
                }
                let is_busy = state.wants_news || state.is_blind;
                let changes = state.watcher.as_ref().map(|watcher| watcher.changes());
                (changes, if is_busy { TICK } else { SLOW_TICK })
            };
            // A watcher may be missing, and hears nothing of a network disk.
            let mut is_due = || {
                let time = board.as_ref().and_then(|board| board.changed_at());
                let age = time.and_then(|time| time.elapsed().ok());
                let has_changed = std::mem::replace(&mut seen, time) != time
                    || age.is_some_and(|age| age < COARSEST_CLOCK);
                if has_changed {
                    self.asking.wake_watchers();
                }
                let expiry = self.state().next_expiry;
                has_changed || expiry.is_some_and(|time| time <= jiff::Timestamp::now())
            };
            let ticks = async {
                loop {
                    tokio::time::sleep(tick).await;
                    if self.state().wants_news {
                        self.hear_news();
                    }
                    if is_due() {
                        return;
                    }
                }
            };
            tokio::select! {
                () = self.changed.notified() => {}
                Some(Ok(())) = async { Some(changes.as_mut()?.changed().await) } => {}
                () = ticks => {}
            }
        }
    }
}
