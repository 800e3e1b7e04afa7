//! The hooks by name, and which of them are turned on.

use clap::ValueEnum;
use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

/// Stored as a list of their names.
pub type Hooks = EnumSet<Hook>;

#[derive(Debug, EnumSetType, Serialize, Deserialize, ValueEnum)]
#[enumset(serialize_repr = "list")]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    Guard,
    Approvals,
    CheckIn,
    Record,
}

impl Hook {
    /// As it is typed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Approvals => "approvals",
            Self::CheckIn => "check-in",
            Self::Record => "record",
        }
    }

    /// The hosts' name for the moment at which it runs.
    pub fn event(self) -> &'static str {
        match self {
            Self::Guard => "PreToolUse",
            Self::Approvals => "PermissionRequest",
            Self::CheckIn => "Stop",
            Self::Record => "PostToolUse",
        }
    }
}

pub fn names(hooks: Hooks) -> Vec<&'static str> {
    hooks.iter().map(Hook::name).collect()
}

/// As `--hooks` takes them.
pub fn as_argument(hooks: Hooks) -> String {
    if hooks.is_empty() {
        return "none".into();
    }
    names(hooks).join(",")
}
