//! When the person last typed in a terminal. Reading a key sets the device's access time.

use std::time::Duration;

use crate::env::Env;

/// Linux notes only the first key in each such span.
pub const STEP: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Default)]
pub struct Terminals {
    pub of_agent: Option<Duration>,
    /// Any of the person's logins to this machine.
    pub over_ssh: Option<Duration>,
}

/// A server or a hook has no terminal of its own, so this looks at the programs above us. Other
/// terminals do not count as such, because agents type into those that they make.
#[cfg(target_os = "linux")]
pub fn measure(env: &Env) -> Terminals {
    use crate::desktop::daemon::{self, InTerminal};
    let lineage = daemon::lineage();
    let daemon = daemon::daemon_among(&lineage);
    let all = Vec::from_iter(daemon::in_terminals(env));
    let least = |counts: &dyn Fn(&InTerminal) -> bool| {
        let counted = all.iter().filter(|it| counts(it));
        counted.filter_map(|it| idle_time(&it.keyboard)).min()
    };
    let of_agent =
        least(&|it| lineage.contains(&it.process) || Some(&it.program) == daemon.as_ref());
    // It gets the keys for every pane.
    let of_tmux = least(&|it| it.program.starts_with("tmux"));
    Terminals {
        of_agent: of_agent.map(|idle| idle.min(of_tmux.unwrap_or(idle))),
        over_ssh: least(&|it| it.env.var_os("SSH_TTY") == Some(it.keyboard.as_os_str())),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn measure(env: &Env) -> Terminals {
    let login = env.path("SSH_TTY").filter(|_| cfg!(unix));
    Terminals {
        of_agent: login.and_then(|device| idle_time(&device)),
        over_ssh: None,
    }
}

/// Moves back each access time that is in the current step, so that the very next key shows.
#[cfg(target_os = "linux")]
pub fn expect_key(env: &Env) {
    for terminal in crate::desktop::daemon::in_terminals(env) {
        if idle_time(&terminal.keyboard) == Some(Duration::ZERO) {
            let _ = crate::disk::set_accessed(&terminal.keyboard, STEP);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn expect_key(_: &Env) {}

/// From the latest moment that the key can have come.
fn idle_time(device: &std::path::Path) -> Option<Duration> {
    let noted = std::fs::metadata(device).ok()?.accessed().ok()?;
    let noted = noted.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs();
    let latest = Duration::from_secs((noted + 1).next_multiple_of(STEP.as_secs()));
    Some(std::time::UNIX_EPOCH.elapsed().ok()?.saturating_sub(latest))
}
