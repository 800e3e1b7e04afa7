//! What a person is told when a command fails, and the exit codes.

use std::fmt;
use std::process::ExitCode;

use crate::wording::{Text, common};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    Failed,
    Usage,
    NeedsMigration,
    AnsweredNo,
    Unanswered,
    /// The code of a program that we ran on the user's behalf.
    Child(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Failed => 1,
            Exit::Usage => 2,
            Exit::NeedsMigration => 3,
            Exit::AnsweredNo => 4,
            Exit::Unanswered => 5,
            Exit::Child(code) => code,
        })
    }
}

/// An error with its cause and the next step. It travels inside `anyhow::Error`.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Failure {
    /// Stable, for scripts that read `--json`.
    pub code: &'static str,
    pub message: Text,
    pub fix: Text,
    #[serde(skip)]
    pub exit: Exit,
}

impl Failure {
    pub fn new(code: &'static str, message: Text, fix: Text) -> Self {
        Self {
            code,
            message,
            fix,
            exit: Exit::Failed,
        }
    }

    pub fn usage(message: Text, fix: Text) -> Self {
        Self::new("usage", message, fix).with_exit(Exit::Usage)
    }

    pub fn with_exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    /// The failure inside `error`, or one that quotes it.
    pub fn of(error: &anyhow::Error) -> Self {
        error.downcast_ref().cloned().unwrap_or_else(|| {
            Self::new(
                "failed",
                Text::verbatim(format_args!("{error:#}")),
                common::run_doctor(),
            )
        })
    }
}

/// For the log. A sentence that quotes a failure takes its `message`.
impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message.english())
    }
}

impl std::error::Error for Failure {}
