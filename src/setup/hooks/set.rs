//! The hooks by name, and which of them are turned on.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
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

/// Stored as a list of their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Hooks(u8);

impl Hooks {
    pub fn all() -> Self {
        Hook::value_variants().iter().copied().collect()
    }

    pub fn has(self, hook: Hook) -> bool {
        self.0 & (1 << hook as u8) != 0
    }

    pub fn with(self, hook: Hook) -> Self {
        Self(self.0 | (1 << hook as u8))
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Hook> {
        let all = Hook::value_variants().iter().copied();
        all.filter(move |hook| self.has(*hook))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.iter().map(Hook::name)
    }

    /// As `--hooks` takes them.
    pub fn as_argument(self) -> String {
        match self.is_empty() {
            true => "none".into(),
            false => Vec::from_iter(self.names()).join(","),
        }
    }
}

impl FromIterator<Hook> for Hooks {
    fn from_iter<I: IntoIterator<Item = Hook>>(hooks: I) -> Self {
        hooks.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Hooks> for Vec<String> {
    fn from(hooks: Hooks) -> Self {
        hooks.names().map(Into::into).collect()
    }
}

impl TryFrom<Vec<String>> for Hooks {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        names.iter().map(|it| Hook::from_str(it, false)).collect()
    }
}
