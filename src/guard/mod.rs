//! Whether a shell command would lose work, and what.
//!
//! `read` turns a line into a tree. `follow` goes through the tree as the shell would, and works
//! out each command's targets. `look` sees what exists only there. What cannot be looked at is in
//! `table`. Nothing here runs the line.

mod card;
mod follow;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod judgement;
pub mod look;
mod read;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use crate::env::Env;
pub use judgement::*;

/// A look stops after this long, and the command is held.
pub const BUDGET: Duration = Duration::from_secs(5);
/// Enough for the deepest line that the readers take. The main thread has 1 MiB on Windows.
const STACK: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[expect(clippy::enum_variant_names)]
pub enum Shell {
    #[value(name = "sh", aliases = ["bash", "zsh"])]
    Posix,
    #[value(name = "powershell", alias = "pwsh")]
    PowerShell,
    Cmd,
    // PowerShell or POSIX, as on Windows, where an agent may use Git Bash.
    #[value(name = "either")]
    Unknown,
}

/// Where a line would run.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub env: &'a Env,
    pub shell: Shell,
    /// Absolute.
    pub folder: &'a Path,
    /// False if the host may run the line in another folder than the one that it reports.
    pub is_folder_sure: bool,
    /// The folder that the agent was started in. Its repository counts as the project.
    pub project: &'a Path,
    /// The setting `guard.ask`.
    pub ask: &'a [String],
    /// The setting `guard.allow`.
    pub allow: &'a [String],
}

/// It blocks for at most `BUDGET`. If the guard itself fails, the line is held.
pub fn judge(line: &str, scene: &Scene) -> Judgement {
    let deadline = Instant::now() + BUDGET;
    let judged = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK);
        let thread = thread.spawn_scoped(scope, || follow::judge(line, scene, deadline));
        thread.ok()?.join().ok()
    });
    judged.unwrap_or_else(|| Judgement {
        dangers: vec![Danger {
            command: String::new(),
            cause: Cause::Doubt(Doubt::Syntax),
        }],
        ..Judgement::default()
    })
}
