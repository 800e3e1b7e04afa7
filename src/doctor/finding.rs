//! What one check found.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use crate::edit::KeyPath;
use crate::error::Failure;
use crate::wording::{Text, common, doctor as words, doctor_report as report};

/// What a finding is about: the end of its id in `--json`, and its label. A host may add its own.
#[derive(Clone, Copy, Debug)]
pub struct Topic(pub &'static str, pub fn() -> Text);

impl PartialEq for Topic {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

pub const APPROVAL: Topic = Topic("approval", report::approval);
pub const CC_SWITCH: Topic = Topic("cc_switch", || Text::verbatim("cc-switch"));
pub const CONFIG: Topic = Topic("config", report::config);
pub const HOOKS: Topic = Topic("hooks", report::hooks);
pub const LIVE: Topic = Topic("live", report::live);
pub const PROGRAM: Topic = Topic("program", report::program);
pub const REGISTRATION: Topic = Topic("registration", report::registration);
pub const SERVER: Topic = Topic("server", report::server);
pub const SKILLS: Topic = Topic("skills", report::skills);
pub const VARIABLES: Topic = Topic("variables", report::variables);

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

/// A message about a file begins with its path and line. A line that begins with four spaces
/// is to be shown, or copied, as it stands.
#[derive(Clone, Debug)]
pub struct Finding {
    pub topic: Topic,
    pub status: Severity,
    pub message: Text,
    pub fix: Option<Text>,
    /// By `--fix`, which installs again and keeps the values that the user chose in our entry.
    pub is_repairable: bool,
    /// The one such value that is at fault, and what takes its place.
    pub correction: Option<(KeyPath, Value)>,
}

impl Topic {
    fn finding(self, status: Severity, message: Text, fix: Option<Text>) -> Finding {
        Finding {
            topic: self,
            status,
            message,
            fix,
            is_repairable: false,
            correction: None,
        }
    }

    pub fn ok(self, message: Text) -> Finding {
        self.finding(Severity::Ok, message, None)
    }

    /// All is well, and a path or a name says where.
    pub fn found(self, place: impl Display) -> Finding {
        self.ok(Text::verbatim(place))
    }

    pub fn skip(self, message: Text) -> Finding {
        self.finding(Severity::Skip, message, None)
    }

    pub fn warn(self, message: Text, fix: Text) -> Finding {
        self.finding(Severity::Warn, message, Some(fix))
    }

    pub fn fail(self, message: Text, fix: Text) -> Finding {
        self.finding(Severity::Fail, message, Some(fix))
    }

    pub fn failed(self, failure: Failure) -> Finding {
        self.fail(failure.message, failure.fix)
    }

    /// A failure that `--fix` repairs.
    pub fn damaged(self, message: Text) -> Finding {
        Finding {
            is_repairable: true,
            ..self.fail(message, words::run_fix())
        }
    }

    /// A warning that `--fix` repairs.
    pub fn drifted(self, message: Text) -> Finding {
        self.damaged(message).into_warning()
    }
}

impl Finding {
    pub fn into_warning(self) -> Self {
        let status = Severity::Warn;
        Self { status, ..self }
    }

    /// Adds a second way out, or advice to a check that passed.
    pub fn advising(mut self, advice: Text) -> Self {
        self.fix = Some(common::paragraph(self.fix.into_iter().chain([advice])));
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
