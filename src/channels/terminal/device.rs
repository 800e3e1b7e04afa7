//! The person's terminal, reached without stdout.

use std::fs::File;
use std::io::{self, IsTerminal, Write};

use crate::env::Env;

/// Each write must hold whole characters.
pub struct Device(File);

impl Device {
    /// An agent's shell tool pipes all three streams, and its own terminal is not ours to draw on.
    pub fn open(env: &Env) -> Option<Self> {
        let is_at_terminal = io::stdin().is_terminal() || io::stderr().is_terminal();
        if !is_at_terminal || env.var("TERM") == Some("dumb") {
            return None;
        }
        let name = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
        let file = File::options().read(true).write(true).open(name).ok()?;
        // A background job that touched the terminal would be stopped.
        #[cfg(unix)]
        if rustix::termios::tcgetpgrp(&file).ok()? != rustix::process::getpgrp() {
            return None;
        }
        #[cfg(windows)]
        if !crossterm::ansi_support::supports_ansi() {
            return None;
        }
        Some(Self(file))
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    pub fn is_connected(&self) -> bool {
        self.0.is_terminal()
    }
}

impl Write for Device {
    #[cfg(unix)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    #[cfg(windows)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        crate::windows::write_console(&self.0, &String::from_utf8_lossy(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
