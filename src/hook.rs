//! The hooks by name: `install` declares them, and `justaskme hook` runs them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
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
