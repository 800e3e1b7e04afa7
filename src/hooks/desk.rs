//! Whether a hook may keep the host's own screen waiting, which locks out a person at the desk.

use std::time::{Duration, Instant};

use crate::ask::AskContext;
use crate::away::{self, Mode, Presence, Reason};

/// A prompt often comes before a person who left counts as away, and once it is on the screen no
/// hook can answer it. Waiting costs someone who is only watching one key.
pub const QUIET_BEFORE_A_PROMPT: Duration = Duration::from_secs(30);
const INTERVAL: Duration = Duration::from_millis(200);

pub struct EmptyDesk {
    since: Instant,
    mode: Mode,
    idle: Option<Duration>,
    /// Shows a return where `idle` cannot be measured, as in WSL.
    terminal_idle: Option<Duration>,
}

impl EmptyDesk {
    /// `None` unless the person is away.
    pub async fn now(asking: &AskContext) -> Option<Self> {
        let (desk, measured) = Self::look(asking).await?;
        desk.watched(asking, measured.is_away()).await
    }

    /// The same, but a short quiet will do. Where nothing can be measured, so will an open inbox:
    /// a person who is at the desk can answer there.
    pub async fn before_a_prompt(asking: &AskContext) -> Option<Self> {
        let (desk, measured) = Self::look(asking).await?;
        let is_quiet = match desk.idle {
            Some(idle) => idle >= asking.long_wait(QUIET_BEFORE_A_PROMPT),
            None => asking.board().is_some_and(|board| board.is_attended()),
        };
        desk.watched(asking, measured.is_away() || is_quiet).await
    }

    async fn watched(self, asking: &AskContext, is_empty: bool) -> Option<Self> {
        (self.mode == Mode::On || is_empty).then_some(())?;
        if self.idle.or(self.terminal_idle) != Some(Duration::ZERO) {
            return Some(self);
        }
        away::expect_input(&asking.env).await;
        Some(Self::look(asking).await?.0)
    }

    async fn look(asking: &AskContext) -> Option<(Self, Presence)> {
        let mode = Some(Mode::read(&asking.env)).filter(|&mode| mode != Mode::Off)?;
        let measured = Presence::measured(&asking.env, &asking.settings).await;
        let desk = Self {
            since: Instant::now(),
            mode,
            idle: idle_time(measured),
            terminal_idle: measured.terminal_idle,
        };
        Some((desk, measured))
    }

    /// Resolves on the first input, even under `away on`, or when the person ends that mode.
    pub async fn person_returns(mut self, asking: &AskContext) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            let Some((now, measured)) = Self::look(asking).await else {
                return;
            };
            let has_ended_mode = self.mode == Mode::On && now.mode != Mode::On;
            let waited = self.since.elapsed();
            let has_typed =
                now.idle.is_none() && is_new_input(self.terminal_idle, now.terminal_idle, waited);
            if (has_ended_mode && !measured.is_away())
                || is_new_input(self.idle, now.idle, waited)
                || has_typed
            {
                return;
            }
            self.terminal_idle = now.terminal_idle;
            (self.mode, self.idle) = (now.mode, now.idle.or(self.idle));
        }
    }
}

fn idle_time(measured: Presence) -> Option<Duration> {
    match measured.reason {
        Reason::Locked => Some(Duration::MAX),
        _ => measured.idle,
    }
}

/// Idle time falls at each input, or stays at nothing while a person keeps typing.
fn is_new_input(before: Option<Duration>, now: Option<Duration>, waited: Duration) -> bool {
    now.is_some_and(|now| {
        before.is_some_and(|before| now < before) || now < waited.saturating_sub(away::STEP * 2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_input_since_the_wait_began_is_a_return() {
        // The idle time before and now, and the time waited.
        for (before, now, waited, is_return) in [
            (Some(40), Some(41), 1, false),
            (Some(40), Some(0), 1, true),
            (Some(u64::MAX), Some(2), 600, true),
            (Some(40), Some(u64::MAX), 600, false),
            (Some(0), Some(0), 7, false),
            (Some(0), Some(0), 20, true),
            (Some(11), Some(12), 20, false),
            (Some(40), None, 20, false),
            (None, Some(300), 20, false),
        ] {
            let [before, now] = [before, now].map(|it| it.map(Duration::from_secs));
            let found = is_new_input(before, now, Duration::from_secs(waited));
            assert_eq!(found, is_return, "{before:?} {now:?} {waited}");
        }
    }
}
