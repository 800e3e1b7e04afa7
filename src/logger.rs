//! Log lines on stderr. Stdout may be carrying a protocol.
//!
//! A host need not read stderr, so another thread writes it, and a line that finds no room is lost.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use crate::settings::{Loaded, LogLevel};
use crate::{secret, text};

const MOST_WAITING: usize = 256;
const LONGEST_LINE: usize = 4_000;
const FLUSH_TIME: Duration = Duration::from_millis(200);

/// A line, and who waits to hear that it was written.
type Job = (String, Option<SyncSender<()>>);

static WRITER: OnceLock<SyncSender<Job>> = OnceLock::new();

/// Whatever the log level.
pub fn print(lines: String) {
    let writer = WRITER.get_or_init(|| {
        let (writer, jobs) = sync_channel::<Job>(MOST_WAITING);
        let _ = std::thread::Builder::new().spawn(move || {
            for (lines, written) in jobs {
                let _ = std::io::stderr().write_all(lines.as_bytes());
                let _ = written.map(|written| written.send(()));
            }
        });
        writer
    });
    let _ = writer.try_send((lines, None));
}

/// Waits a moment for the lines so far. False if nobody is reading them.
pub fn flush() -> bool {
    WRITER.get().is_none_or(|writer| {
        let (written, done) = sync_channel(1);
        let _ = writer.try_send((String::new(), Some(written)));
        done.recv_timeout(FLUSH_TIME).is_ok()
    })
}

struct Stderr;

impl log::Log for Stderr {
    /// Ours only: libraries log addresses and headers, which hold tokens.
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            let level = record.level().as_str().to_lowercase();
            let message = text::one_line(&secret::mask(&record.args().to_string()));
            let message = text::shorten(&message, LONGEST_LINE);
            print(format!("justaskme {level}: {message}\n"));
        }
    }

    fn flush(&self) {}
}

/// For a process that has no other way to say that a setting is bad.
pub fn start(loaded: &Loaded) {
    init(loaded.settings.log);
    for problem in &loaded.problems {
        log::warn!("{problem}; ignoring it. {}", problem.fix.english());
    }
}

pub fn init(level: LogLevel) {
    let _ = log::set_logger(&Stderr);
    log::set_max_level(match level {
        LogLevel::Silent => log::LevelFilter::Off,
        LogLevel::Error => log::LevelFilter::Error,
        LogLevel::Warn => log::LevelFilter::Warn,
        LogLevel::Info => log::LevelFilter::Info,
        LogLevel::Debug => log::LevelFilter::Debug,
    });
}
