//! When to ping, and when to stop believing in a connection.

use std::time::{Duration, SystemTime};

use crate::wording::{Text, chat as words};

/// How often `Heartbeat::check` is called.
pub const TICK: Duration = Duration::from_secs(1);
const LONGEST_PONG: Duration = Duration::from_secs(10);
/// Ticks this far apart mean that the machine slept, and the server has forgotten us.
const SLEEP: Duration = Duration::from_secs(20);

#[derive(Debug, PartialEq, Eq)]
pub enum Beat {
    Rest,
    Ping,
    Dead(Text),
}

/// Counts on the wall clock, because the monotonic one stands still during sleep.
pub struct Heartbeat {
    pub interval: Duration,
    checked_at: SystemTime,
    pinged_at: Option<SystemTime>,
    awaits_pong: bool,
}

impl Heartbeat {
    pub fn new(now: SystemTime) -> Self {
        Self {
            interval: Duration::from_secs(120),
            checked_at: now,
            pinged_at: None,
            awaits_pong: false,
        }
    }

    pub fn heard(&mut self) {
        self.awaits_pong = false;
    }

    pub fn check(&mut self, now: SystemTime) -> Beat {
        let since = |then| (now.duration_since(then)).unwrap_or_else(|back| back.duration());
        if since(std::mem::replace(&mut self.checked_at, now)) > SLEEP {
            return Beat::Dead(words::slept());
        }
        let waited = self.pinged_at.map_or(Duration::MAX, since);
        if self.awaits_pong && waited > LONGEST_PONG.min(self.interval * 2) {
            Beat::Dead(words::silent())
        } else if self.awaits_pong || waited < self.interval {
            Beat::Rest
        } else {
            (self.pinged_at, self.awaits_pong) = (Some(now), true);
            Beat::Ping
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(second)
    }

    #[test]
    fn it_pings_at_once_and_then_at_each_interval() {
        let mut heartbeat = Heartbeat::new(at(0));
        let pings = (0..300).filter(|&second| {
            heartbeat.heard();
            heartbeat.check(at(second)) == Beat::Ping
        });
        assert_eq!(Vec::from_iter(pings), [0, 120, 240]);
    }

    #[test]
    fn a_ping_with_no_pong_ends_the_connection() {
        let mut heartbeat = Heartbeat::new(at(0));
        let end = (0..300).find(|&second| matches!(heartbeat.check(at(second)), Beat::Dead(_)));
        assert_eq!(end, Some(11));
    }

    #[test]
    fn waking_from_sleep_ends_the_connection() {
        let mut heartbeat = Heartbeat::new(at(0));
        heartbeat.check(at(0));
        heartbeat.heard();
        assert_eq!(heartbeat.check(at(60)), Beat::Dead(words::slept()));
    }
}
