//! Trying again on Windows, where a virus scanner, an indexer or another of our processes may
//! hold any file for a moment.
//!
//! The thread that serves questions never sleeps. There an operation is tried once, and what must
//! not be lost goes through [`now_or_soon`] or is awaited.

use std::io;
use std::time::Duration;

const DENIED_SHARED_OR_LOCKED: [i32; 3] = [5, 32, 33];
const PAUSES_MS: [u64; 7] = [5, 20, 50, 125, 300, 500, 1000];

/// For up to two seconds.
pub fn patiently<T>(operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(&PAUSES_MS, operation)
}

/// For up to half a second, where a lasting refusal is common, as for a running program.
pub fn briefly<T>(operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(&PAUSES_MS[..5], operation)
}

/// Runs `operation`. If a file is held and this thread may not wait, another thread finishes it.
pub fn now_or_soon(
    mut operation: impl FnMut() -> io::Result<()> + Send + 'static,
) -> io::Result<()> {
    match operation() {
        Err(error) if is_held(&error) && !may_sleep() => {
            std::thread::Builder::new().spawn(operation).map(drop)
        }
        result => result,
    }
}

/// As [`patiently`], while the thread's other tasks go on.
#[cfg(feature = "chats")]
pub async fn patiently_async<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in PAUSES_MS {
        match operation() {
            Err(error) if is_held(&error) => {}
            result => return result,
        }
        tokio::time::sleep(Duration::from_millis(pause)).await;
    }
    operation()
}

fn retry<T>(pauses: &[u64], mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for &pause in pauses {
        let result = operation();
        if !result.as_ref().is_err_and(is_held) || !may_sleep() {
            return result;
        }
        std::thread::sleep(Duration::from_millis(pause));
    }
    operation()
}

fn may_sleep() -> bool {
    tokio::runtime::Handle::try_current().is_err()
}

/// Whether another program has the file open, so that trying again may help.
pub fn is_held(error: &io::Error) -> bool {
    let code = error.raw_os_error().filter(|_| cfg!(windows));
    code.is_some_and(|code| DENIED_SHARED_OR_LOCKED.contains(&code))
}

#[cfg(test)]
#[cfg(windows)]
mod tests {
    use std::fs::{self, File};
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "text").unwrap();
        let mut holder = Some(
            File::options()
                .read(true)
                .share_mode(0)
                .open(&path)
                .unwrap(),
        );
        assert!(fs::read(&path).is_err());
        let read_then_let_go = || (fs::read(&path), holder = None).0;
        assert_eq!(briefly(read_then_let_go).unwrap(), b"text");
    }
}
