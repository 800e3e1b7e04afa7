//! Whether a shell command is held for the person, judged from its text alone.
//!
//! One reader for each shell turns the text into a flat `Script`. Each of its commands is compared
//! with the user's prefixes and with `RULES`, and so is whatever it runs in turn.

mod arguments;
mod cmd;
mod code;
mod form;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod posix;
mod powershell;
mod rules;
mod script;
mod search;
#[cfg(test)]
mod tests;
mod unparsed;
mod wrappers;

pub use rules::Rule;

use crate::wording::{Text, guard as words};
use search::Search;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names)]
pub enum Shell {
    Posix,
    PowerShell,
    /// Either of them, as on Windows, where an agent may use Git Bash.
    Unknown,
}

/// The settings `guard.ask` and `guard.allow`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefixes<'a> {
    pub ask: &'a [String],
    pub allow: &'a [String],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Pass,
    Destructive(&'static Rule),
    /// It starts with this prefix from `guard.ask`.
    Listed(String),
    /// It cannot be parsed, and has the words of a command that would be held.
    Unreadable,
}

impl Judgement {
    /// Why the command is held, if it is.
    pub fn reason(&self) -> Option<Text> {
        match self {
            Self::Pass => None,
            Self::Destructive(rule) => Some((rule.reason)()),
            Self::Listed(prefix) => Some(words::listed(prefix)),
            Self::Unreadable => Some(words::unreadable()),
        }
    }
}

pub fn judge(line: &str, shell: Shell, prefixes: &Prefixes) -> Judgement {
    Search::new(*prefixes).line(line, shell)
}
