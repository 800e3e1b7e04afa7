//! A program in a real pseudo-terminal, and what a person would see on it.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{PATIENCE, wait_for};

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const DOWN: &str = "\x1b[B";

type Keyboard = Arc<Mutex<Box<dyn Write + Send>>>;

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Keyboard,
    display: Arc<Mutex<vt100::Parser>>,
    output: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    /// An 80x24 terminal.
    pub fn start(command: &Command) -> Self {
        Self::start_sized(command, 80, 24)
    }

    /// Runs `command` with only the variables that were set on it.
    pub fn start_sized(command: &Command, cols: u16, rows: u16) -> Self {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env_clear();
        builder.env("TERM", "xterm-256color");
        for (name, value) in command.get_envs() {
            builder.env(name, value.unwrap_or_default());
        }
        builder.cwd(command.get_current_dir().unwrap());
        let size = PtySize {
            rows,
            cols,
            ..PtySize::default()
        };
        let pair = native_pty_system().openpty(size).unwrap();
        let terminal = Self {
            child: pair.slave.spawn_command(builder).unwrap(),
            keyboard: Arc::new(Mutex::new(pair.master.take_writer().unwrap())),
            master: pair.master,
            display: Arc::new(Mutex::new(vt100::Parser::new(
                rows.try_into().unwrap(),
                cols.try_into().unwrap(),
                0,
            ))),
            output: Arc::default(),
        };
        terminal.draw_in_background();
        terminal
    }

    fn draw_in_background(&self) {
        let mut reader = self.master.try_clone_reader().unwrap();
        let (display, output) = (self.display.clone(), self.output.clone());
        let keyboard = self.keyboard.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 16 * 1024];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let bytes = &buffer[..length];
                output.lock().unwrap().extend(bytes);
                let mut display = display.lock().unwrap();
                display.process(bytes);
                // Programs wait for a terminal to answer these two queries.
                let asks = |query: &[u8]| bytes.windows(query.len()).any(|part| part == query);
                let mut keyboard = keyboard.lock().unwrap();
                if asks(b"\x1b[6n") {
                    let (row, column) = display.screen().cursor_position();
                    let report = format!("\x1b[{};{}R", row + 1, column + 1);
                    let _ = keyboard.write_all(report.as_bytes());
                }
                if asks(b"\x1b[c") {
                    let _ = keyboard.write_all(b"\x1b[?62c");
                }
            }
        });
    }

    pub fn press(&self, keys: &str) {
        let mut keyboard = self.keyboard.lock().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        let mut display = self.display.lock().unwrap();
        display.set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        let size = PtySize {
            rows,
            cols,
            ..PtySize::default()
        };
        self.master.resize(size).unwrap();
    }

    pub fn screen(&self) -> String {
        let display = self.display.lock().unwrap();
        let rows: Vec<_> = display.screen().rows(0, u16::MAX).collect();
        rows.join("\n")
    }

    /// Every byte that the program has written.
    pub fn raw_output(&self) -> Vec<u8> {
        self.output.lock().unwrap().clone()
    }

    /// Whether the main screen, the cursor and line editing are as a shell expects them.
    #[cfg(unix)]
    pub fn is_restored(&self) -> bool {
        let display = self.display.lock().unwrap();
        let flags = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        let screen = display.screen();
        !screen.alternate_screen() && !screen.hide_cursor() && flags.contains("ICANON")
    }

    #[cfg(all(unix, feature = "chats"))]
    pub fn hides_typing(&self) -> bool {
        let flags = format!("{:?} ", self.master.get_termios().unwrap().local_flags);
        !flags.replace(')', " ").contains("ECHO ")
    }

    /// Waits until the screen shows `words`, and returns the screen.
    #[track_caller]
    pub fn expect(&self, words: &str) -> String {
        self.expect_screen(words, |screen| screen.contains(words))
    }

    #[track_caller]
    pub fn expect_screen(&self, what: &str, wanted: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.screen();
            if wanted(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "expected {what:?} on:\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        wait_for("the program to exit", || self.child.try_wait().unwrap()).exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
