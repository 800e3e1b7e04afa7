//! Whether the person has left the desk. Nothing is measured unless somebody is asking.

mod mode;
mod screen;
mod terminal;
#[cfg(target_os = "linux")]
mod x11;

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::Serialize;
use tokio::time::Instant;

pub use mode::{Mode, STORED};
pub use terminal::STEP;

use crate::desktop::{self, Desktop};
use crate::env::Env;
use crate::settings::Settings;

/// The mode is one small file, but a measurement may start programs.
const MODE_INTERVAL: Duration = Duration::from_millis(200);
const MEASURING_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// The mode says so.
    Override,
    Locked,
    Idle,
    Active,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Presence {
    pub mode: Mode,
    pub reason: Reason,
    /// Since the last input anywhere, if that is the reason.
    pub idle: Option<Duration>,
    /// Since the last key in the agent's terminal. On a desktop it cannot show that they left.
    pub terminal_idle: Option<Duration>,
}

impl Presence {
    pub async fn now(env: &Env, settings: &Settings) -> Self {
        match Mode::read(env) {
            Mode::Auto => Self::measured(env, settings).await,
            mode => Self {
                mode,
                reason: Reason::Override,
                idle: None,
                terminal_idle: None,
            },
        }
    }

    /// Whatever the mode is.
    pub async fn measured(env: &Env, settings: &Settings) -> Self {
        let limit = Duration::from_millis(settings.away_after_ms);
        let inputs = Inputs::recent(env).await;
        let (reason, idle) = inputs.judge(limit);
        Self {
            mode: Mode::Auto,
            reason,
            idle,
            terminal_idle: inputs.terminals.of_agent,
        }
    }

    pub fn is_away(self) -> bool {
        self.mode == Mode::On || matches!(self.reason, Reason::Locked | Reason::Idle)
    }
}

/// Resolves once the presence is as `wanted`: they have left, say, or they are back.
#[cfg_attr(not(any(test, feature = "chats")), expect(dead_code))]
pub async fn until(env: &Env, settings: &Settings, wanted: impl Fn(Presence) -> bool) {
    while !wanted(Presence::now(env, settings).await) {
        tokio::time::sleep(env.long_wait(MODE_INTERVAL)).await;
    }
}

/// Ends `away on` if the person has typed a prompt since they said so.
pub async fn end_at_prompt(env: &Env, settings: &Settings, prompted_at: Option<Timestamp>) {
    let Some(prompted_at) = prompted_at.and_then(|time| SystemTime::try_from(time).ok()) else {
        return;
    };
    let Some(left_at) = Mode::on_since(env).filter(|&time| time < prompted_at) else {
        return;
    };
    // A prompt that waited in a queue, or came from a phone, has no input to go with it.
    let measured = Presence::measured(env, settings).await;
    let gone_for = left_at.elapsed().unwrap_or_default();
    if measured.reason != Reason::Locked && measured.idle.is_none_or(|idle| idle <= gone_for) {
        let _ = Mode::Auto.store(env);
    }
}

/// One measurement serves all who wait in this process.
static LAST: tokio::sync::Mutex<Option<(Instant, Inputs)>> = tokio::sync::Mutex::const_new(None);

/// Makes sure that the idle time falls at the next key, however recent the last one was.
pub async fn expect_input(env: &Env) {
    terminal::expect_key(env);
    *LAST.lock().await = None;
}

/// What each of the person's inputs says. A duration is the time since the last key or movement.
#[derive(Clone, Copy, Default)]
struct Inputs {
    /// The agent runs on this machine's desktop, and not over SSH or on a bare console.
    is_on_desktop: bool,
    screen: screen::Screen,
    terminals: terminal::Terminals,
}

impl Inputs {
    async fn recent(env: &Env) -> Self {
        let mut last = LAST.lock().await;
        match *last {
            Some((at, inputs)) if at.elapsed() < env.long_wait(MEASURING_INTERVAL) => inputs,
            _ => {
                let inputs = Self::measure(env.clone()).await.unwrap_or_default();
                last.insert((Instant::now(), inputs)).1
            }
        }
    }

    async fn measure(env: Env) -> Option<Self> {
        let look = move || (desktop::of_person(&env), terminal::measure(&env));
        let (env, terminals) = tokio::task::spawn_blocking(look).await.ok()?;
        Some(Self {
            is_on_desktop: Desktop::of(&env).is_some(),
            screen: screen::measure(&env).await,
            terminals,
        })
    }

    /// Only the place where the agent runs can show that the person left. A quiet terminal on a
    /// desktop cannot: they may be in another window. Any input can show that they are here.
    fn judge(self, limit: Duration) -> (Reason, Option<Duration>) {
        let (screen, terminals) = (self.screen, self.terminals);
        let at_screen = screen.idle.filter(|_| !screen.is_locked);
        let (at_agent, others) = match self.is_on_desktop {
            true => (at_screen, [terminals.over_ssh, None]),
            false => (terminals.of_agent, [terminals.over_ssh, at_screen]),
        };
        let idle = others.into_iter().flatten().chain(at_agent).min();
        if idle.is_some_and(|idle| idle < limit) {
            (Reason::Active, idle)
        } else if self.is_on_desktop && screen.is_locked {
            (Reason::Locked, None)
        } else if at_agent.is_some() {
            (Reason::Idle, idle)
        } else {
            (Reason::Unknown, None)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agents_place_shows_that_they_left_and_any_input_that_they_did_not() {
        use Reason::*;
        let [no, fresh, stale] = [None, Some(179), Some(180)].map(|it| it.map(Duration::from_secs));
        // On a desktop, locked, the screen, the agent's terminal, another login.
        for (row, expected) in [
            ((true, false, stale, no, no), Idle),
            ((true, false, fresh, stale, stale), Active),
            ((true, false, stale, stale, fresh), Active),
            ((true, false, no, stale, stale), Unknown),
            ((true, true, fresh, fresh, no), Locked),
            ((true, true, no, no, stale), Locked),
            ((true, true, stale, stale, fresh), Active),
            ((false, false, no, stale, no), Idle),
            ((false, true, fresh, stale, no), Idle),
            ((false, true, stale, fresh, no), Active),
            ((false, false, fresh, stale, no), Active),
            ((false, false, no, stale, fresh), Active),
            ((false, true, stale, no, stale), Unknown),
            ((false, false, no, no, no), Unknown),
        ] {
            let (is_on_desktop, is_locked, idle, of_agent, over_ssh) = row;
            let inputs = Inputs {
                is_on_desktop,
                screen: screen::Screen { idle, is_locked },
                terminals: terminal::Terminals { of_agent, over_ssh },
            };
            let (reason, _) = inputs.judge(Duration::from_secs(180));
            assert_eq!(reason, expected, "{row:?}");
        }
    }

    #[tokio::test]
    async fn a_wait_for_the_person_ends_when_they_are_back() {
        let folder = tempfile::tempdir().unwrap();
        let env = Env::new([(crate::env::DATA_DIR_VARIABLE, folder.path())], "/".into());
        let settings = Settings::default();
        Mode::On.store(&env).unwrap();
        let mut back = std::pin::pin!(until(&env, &settings, |it| !it.is_away()));
        assert!(futures_util::FutureExt::now_or_never(&mut back).is_none());
        Mode::Off.store(&env).unwrap();
        let waited = tokio::time::timeout(Duration::from_secs(90), back).await;
        assert!(waited.is_ok());
    }
}
