//! Keeps a keystroke from reaching a screen that it was not meant for.

use std::time::{Duration, Instant};

use super::Key;

/// Nobody reads a new screen and decides in less.
const PAUSE: Duration = Duration::from_millis(400);

/// Time to notice that what one was about to answer has gone.
const LONG_PAUSE: Duration = Duration::from_millis(1000);

/// While it is up, keys are dropped, and each keeps it up: typing on cannot outlast it.
#[derive(Clone, Copy)]
pub struct KeyGuard {
    until: Instant,
    enter_only: bool,
}

impl KeyGuard {
    /// For a screen that came by itself.
    pub fn after_arrival(now: Instant) -> Self {
        Self {
            until: now + PAUSE,
            enter_only: false,
        }
    }

    /// For the screen that replaces a question which ended elsewhere.
    pub fn after_vanishing(now: Instant) -> Self {
        Self::after_arrival(now + (LONG_PAUSE - PAUSE))
    }

    /// For a screen that the person opened with a key, which an Enter may follow.
    pub fn after_enter(now: Instant) -> Self {
        Self {
            enter_only: true,
            ..Self::after_arrival(now)
        }
    }

    pub fn lets_through(&mut self, key: &Key, pressed: Instant) -> bool {
        if self.enter_only && *key != Key::Enter {
            self.until = pressed;
        }
        let is_up = pressed < self.until;
        if is_up {
            self.until = self.until.max(pressed + PAUSE);
        }
        !is_up
    }

    /// `None` once it is down.
    pub fn time_left(&self, now: Instant) -> Option<Duration> {
        (now < self.until).then(|| self.until - now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_on_never_gets_through_but_a_pause_does() {
        let start = Instant::now();
        let mut guard = KeyGuard::after_arrival(start);
        for step in 0..100 {
            assert!(!guard.lets_through(&Key::Char('1'), start + PAUSE / 2 * step));
        }
        assert!(guard.lets_through(&Key::Enter, start + PAUSE * 51));
    }

    #[test]
    fn a_second_enter_is_dropped_but_a_quick_number_is_not() {
        let now = Instant::now();
        let mut guard = KeyGuard::after_enter(now);
        assert!(!guard.lets_through(&Key::Enter, now));
        assert!(guard.lets_through(&Key::Char('2'), now));
        assert!(guard.lets_through(&Key::Enter, now));
    }
}
