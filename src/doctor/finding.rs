//! What one check found.

use serde::Serialize;

use crate::error::Failure;

/// What a finding is about. It is the end of its id in `--json`. A host may add its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topic(pub &'static str);

pub const APPROVAL: Topic = Topic("approval");
pub const CONFIG: Topic = Topic("config");
pub const LIVE: Topic = Topic("live");
pub const PROGRAM: Topic = Topic("program");
pub const REGISTRATION: Topic = Topic("registration");
pub const SERVER: Topic = Topic("server");
pub const SKILLS: Topic = Topic("skills");
pub const VARIABLES: Topic = Topic("variables");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Ok,
    /// Questions get through, but not as well as they could.
    Warn,
    Fail,
    /// Could not be checked, which is not the same as broken.
    Skip,
}

/// What `--fix` has to do about a finding. Each includes those above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    /// Clean up after an interrupted command.
    Recover,
    /// Install again, keeping the values that the user chose in our entry.
    Install,
    /// Put those values back too, since one of them is at fault.
    Reset,
}

/// A message about a file begins with its path and line. A line that begins with four spaces
/// is to be shown, or copied, as it stands.
#[derive(Clone, Debug)]
pub struct Finding {
    pub topic: Topic,
    pub status: Severity,
    pub message: String,
    pub fix: Option<String>,
    pub repair: Option<Repair>,
}

impl Topic {
    fn finding(self, status: Severity, message: String, fix: Option<String>) -> Finding {
        Finding {
            topic: self,
            status,
            message,
            fix,
            repair: None,
        }
    }

    pub fn ok(self, message: impl ToString) -> Finding {
        self.finding(Severity::Ok, message.to_string(), None)
    }

    pub fn skip(self, message: impl Into<String>) -> Finding {
        self.finding(Severity::Skip, message.into(), None)
    }

    pub fn warn(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.finding(Severity::Warn, message.into(), Some(fix.into()))
    }

    pub fn fail(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.finding(Severity::Fail, message.into(), Some(fix.into()))
    }

    pub fn failed(self, failure: Failure) -> Finding {
        self.fail(failure.message.english(), failure.fix.english())
    }

    /// A failure that `--fix` repairs.
    pub fn damaged(self, repair: Repair, message: impl Into<String>) -> Finding {
        Finding {
            repair: Some(repair),
            ..self.fail(message, "Run `justaskme doctor --fix`.")
        }
    }

    /// A warning that `--fix` repairs.
    pub fn drifted(self, repair: Repair, message: impl Into<String>) -> Finding {
        self.damaged(repair, message).into_warning()
    }
}

impl Finding {
    pub fn into_warning(self) -> Self {
        let status = Severity::Warn;
        Self { status, ..self }
    }

    /// Adds a second way out, or advice to a check that passed.
    pub fn advising(mut self, advice: &str) -> Self {
        self.fix = Some(match self.fix {
            Some(fix) => format!("{fix} {advice}"),
            None => advice.to_owned(),
        });
        self
    }

    pub fn is_failure(&self) -> bool {
        self.status == Severity::Fail
    }
}

/// The problems or, where there are none, the finding that all is well.
pub fn or_healthy(mut problems: Vec<Finding>, healthy: Finding) -> Vec<Finding> {
    if problems.is_empty() {
        problems.push(healthy);
    }
    problems
}
