//! What a host tells a hook.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::env::Env;
use crate::hook::Hook;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum HookHost {
    #[default]
    Codex,
    Claude,
}

impl HookHost {
    pub fn title(self) -> &'static str {
        match self {
            Self::Codex => "Codex",
            Self::Claude => "Claude Code",
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HookCall {
    #[serde(skip)]
    pub host: HookHost,
    #[serde(rename = "hook_event_name")]
    pub event: String,
    /// Where the command would run.
    cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    pub turn_id: Option<String>,
    pub permission_mode: Option<String>,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_response: Value,
    /// A hook has continued this turn before.
    pub stop_hook_active: bool,
    pub last_assistant_message: Option<String>,
}

impl HookCall {
    pub fn read(host: HookHost, input: &str) -> serde_json::Result<Self> {
        let call: Self = serde_json::from_str(input)?;
        match call.event.is_empty() {
            true => Err(serde::de::Error::missing_field("hook_event_name")),
            false => Ok(Self { host, ..call }),
        }
    }

    pub fn folder(&self, env: &Env) -> PathBuf {
        self.cwd.clone().unwrap_or_else(|| env.cwd().to_owned())
    }

    /// The command line, if the tool is a shell.
    pub fn command(&self) -> Option<&str> {
        let command = self.tool_input["command"].as_str();
        command.filter(|_| self.is_shell())
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.tool_name.as_str(), "Bash" | "PowerShell")
    }

    pub fn is_in_mode(&self, mode: &str) -> bool {
        self.permission_mode.as_deref() == Some(mode)
    }
}

/// A reply with fields that only this hook's event has.
pub fn reply(hook: Hook, mut fields: Value) -> Value {
    fields["hookEventName"] = hook.event().into();
    json!({"hookSpecificOutput": fields})
}
