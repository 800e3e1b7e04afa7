//! Asking each desktop for its idle time and its lock.

use std::time::Duration;

use crate::env::Env;

/// A desktop that takes longer has told us nothing.
#[cfg(unix)]
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default)]
pub struct Screen {
    pub idle: Option<Duration>,
    pub is_locked: bool,
}

#[cfg(windows)]
pub async fn measure(env: &Env) -> Screen {
    // A login over SSH has a session of its own, which sees no input.
    if env.is_ssh() {
        return Screen::default();
    }
    Screen {
        idle: crate::windows::idle_time(),
        is_locked: crate::windows::is_session_locked(),
    }
}

#[cfg(target_os = "linux")]
pub async fn measure(env: &Env) -> Screen {
    // Its displays see only what is typed into Linux programs.
    if env.is_wsl() {
        return Screen::default();
    }
    let idle = async {
        let x11 = tokio::time::timeout(TIMEOUT, super::x11::idle_time(env)).await;
        match x11 {
            Ok(Some(idle)) => Some(idle),
            _ => gnome_idle_time(env).await,
        }
    };
    let (idle, is_locked) = tokio::join!(idle, is_locked_by_logind(env));
    Screen { idle, is_locked }
}

#[cfg(target_os = "linux")]
async fn gnome_idle_time(env: &Env) -> Option<Duration> {
    // With no bus to find, gdbus would start one.
    let has_bus = env
        .path("XDG_RUNTIME_DIR")
        .is_some_and(|it| it.join("bus").exists());
    (has_bus || env.var_os("DBUS_SESSION_BUS_ADDRESS").is_some()).then_some(())?;
    let arguments = [
        "call",
        "--session",
        "--dest=org.gnome.Mutter.IdleMonitor",
        "--object-path=/org/gnome/Mutter/IdleMonitor/Core",
        "--method=org.gnome.Mutter.IdleMonitor.GetIdletime",
    ];
    let reply = output(env, "gdbus", &arguments).await?;
    number_after("(uint64 ", &reply).map(Duration::from_millis)
}

#[cfg(target_os = "linux")]
async fn is_locked_by_logind(env: &Env) -> bool {
    let arguments = [
        "call",
        "--system",
        "--dest=org.freedesktop.login1",
        // Ours, or the user's graphical one if a service started us.
        "--object-path=/org/freedesktop/login1/session/auto",
        "--method=org.freedesktop.DBus.Properties.Get",
        "org.freedesktop.login1.Session",
        "LockedHint",
    ];
    env.has_local_display()
        && (output(env, "gdbus", &arguments).await).is_some_and(|it| it.contains("<true>"))
}

#[cfg(all(unix, not(target_os = "linux")))]
pub async fn measure(env: &Env) -> Screen {
    let ioreg = async |arguments| output(env, "/usr/sbin/ioreg", arguments).await;
    let (input, root) = tokio::join!(
        ioreg(&["-c", "IOHIDSystem", "-d", "4"]),
        ioreg(&["-n", "Root", "-d", "1"])
    );
    from_ioreg(&input.unwrap_or_default(), &root.unwrap_or_default())
}

#[cfg(all(unix, any(test, not(target_os = "linux"))))]
fn from_ioreg(input: &str, root: &str) -> Screen {
    // Each user who is logged in has a dictionary, and those in the background are locked.
    let is_locked = root.split('{').any(|session| {
        session.contains(r#""kCGSSessionOnConsoleKey"=Yes"#)
            && session.contains(r#""CGSSessionScreenIsLocked"=Yes"#)
    });
    let idle = number_after(r#""HIDIdleTime" = "#, input).map(Duration::from_nanos);
    Screen { idle, is_locked }
}

#[cfg(unix)]
async fn output(env: &Env, program: &str, arguments: &[&str]) -> Option<String> {
    let command = crate::desktop::command(env, program, arguments)?;
    let mut command = tokio::process::Command::from(command);
    let output = tokio::time::timeout(TIMEOUT, command.kill_on_drop(true).output()).await;
    Some(String::from_utf8_lossy(&output.ok()?.ok()?.stdout).into_owned())
}

#[cfg(unix)]
fn number_after(label: &str, text: &str) -> Option<u64> {
    let (_, rest) = text.split_once(label)?;
    let digits = rest.split(|it: char| !it.is_ascii_digit()).next()?;
    digits.parse().ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_mac_is_locked_only_if_the_session_on_its_console_is() {
        let front = r#""kCGSSessionOnConsoleKey"=Yes"#;
        let back = r#""kCGSSessionOnConsoleKey"=No"#;
        let locked = r#""CGSSessionScreenIsLocked"=Yes"#;
        let is_locked =
            |users| from_ioreg("", &format!(r#""IOConsoleUsers" = ({users})"#)).is_locked;
        assert!(is_locked(format!("{{{front},{locked}}}")));
        assert!(!is_locked(format!("{{{front}}},{{{locked},{back}}}")));
    }

    #[test]
    fn a_mac_counts_in_nanoseconds() {
        let idle = |text| from_ioreg(text, "").idle.map(|it| it.as_millis());
        assert_eq!(idle("  | |   \"HIDIdleTime\" = 7250000000\n"), Some(7250));
        assert_eq!(idle("\"HIDIdleTime\" = <00ff>"), None);
    }
}
