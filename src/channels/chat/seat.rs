//! Which processes connect, where a platform has no room for all that are waiting.
//!
//! A seat is a locked file, so it is freed when its holder dies. A holder that is only stopped, as
//! by Ctrl-Z, keeps the lock but no longer touches the file, and another then takes a spare seat.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::context::ChatContext;
use super::error::Error;
use crate::ask::AskContext;
use crate::disk::{self, Lock};
use crate::wording::chat as words;

const SPARE: usize = 4;
const TOUCH: Duration = Duration::from_secs(1);
const LOOK: Duration = Duration::from_millis(100);
/// Counted in looks, so that the machine's sleep does not count.
const STOPPED_AFTER: u32 = 150;
/// After a pause this long, the holder may have been replaced.
const LONG_PAUSE: Duration = Duration::from_secs(10);

pub struct Seats {
    wanted: usize,
    /// Empty where every process may connect.
    all: Vec<Watched>,
    asking: Arc<AskContext>,
}

struct Watched {
    path: PathBuf,
    touched_at: Option<SystemTime>,
    /// How many looks have found it held and not touched.
    still_for: u32,
}

pub struct Seat(Option<(Lock, Instant)>);

impl Seats {
    pub fn of(chat: &ChatContext) -> Self {
        let wanted = chat.platform.seats();
        let all = (0..wanted.map_or(0, |wanted| wanted + SPARE)).map(|number| {
            let path = chat.store.seat(chat.platform.app_id(), number);
            Watched {
                touched_at: Lock::touched_at(&path),
                still_for: 0,
                path,
            }
        });
        Self {
            wanted: wanted.unwrap_or(0),
            all: all.collect(),
            asking: chat.asking.clone(),
        }
    }

    /// `None` if enough others are connected, or are connecting.
    pub fn try_take(&self) -> Result<Option<Seat>, Error> {
        if self.all.is_empty() {
            return Ok(Some(Seat(None)));
        }
        let (held, free): (Vec<_>, Vec<_>) =
            self.all.iter().partition(|it| Lock::is_held(&it.path));
        let working = held.iter().filter(|it| it.still_for < STOPPED_AFTER);
        // Always the first, so that two who both see room contend for one lock.
        let Some(Watched { path, .. }) = free.first().filter(|_| working.count() < self.wanted)
        else {
            return Ok(None);
        };
        let lock = Lock::try_acquire(path).map_err(|it| disk::Action::Lock.failed(path, &it))?;
        Ok(lock.map(|lock| Seat(Some((lock, Instant::now())))))
    }

    /// Calls `is_served` whenever another process shows that it is connected, with whether that has
    /// gone on for long enough to show a sound connection.
    pub async fn wait(&mut self, mut is_served: impl FnMut(bool)) -> Result<Seat, Error> {
        // The last touch may have been our own.
        for seat in &mut self.all {
            seat.touched_at = Lock::touched_at(&seat.path);
        }
        let began = Instant::now();
        loop {
            for seat in &mut self.all {
                let before = std::mem::replace(&mut seat.touched_at, Lock::touched_at(&seat.path));
                let is_touched = before.is_some() && before != seat.touched_at;
                let is_still = !is_touched && Lock::is_held(&seat.path);
                seat.still_for = if is_still { seat.still_for + 1 } else { 0 };
                if is_touched {
                    is_served(began.elapsed() > self.asking.long_wait(LONG_PAUSE));
                }
            }
            if let Some(seat) = self.try_take()? {
                return Ok(seat);
            }
            tokio::time::sleep(self.asking.long_wait(LOOK)).await;
        }
    }

    /// Shows the others that this process is connected. Ends only if they have replaced it.
    pub async fn keep(&self, seat: &Seat) -> Error {
        let Some((lock, taken_at)) = &seat.0 else {
            return std::future::pending().await;
        };
        let (mut touched_at, mut doubts) = (*taken_at, 0_u8);
        loop {
            tokio::time::sleep(self.asking.long_wait(TOUCH)).await;
            lock.touch();
            let pause = std::mem::replace(&mut touched_at, Instant::now()).elapsed();
            // For a few rounds, as another may be taking a seat at this moment.
            doubts = if pause > self.asking.long_wait(LONG_PAUSE) {
                3
            } else {
                doubts.saturating_sub(1)
            };
            let held = self.all.iter().filter(|it| Lock::is_held(&it.path));
            if doubts > 0 && held.count() > self.wanted {
                return Error::unreachable(words::slept());
            }
        }
    }
}
