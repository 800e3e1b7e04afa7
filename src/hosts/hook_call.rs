//! What a host tells a hook, and how it takes the reply.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::turn::Turn;
use super::writing::Writing;
use crate::ask::Thread;
use crate::env::Env;

/// A host as a running hook meets it.
pub struct HookHost {
    /// As given to `--host`.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether its own permission prompt stays hidden while a hook waits.
    pub hides_its_prompt: bool,
    /// Whether the guard can hand a command over to that prompt, and spare the person it after a Yes.
    pub takes_ask: bool,
    /// Whether a tool called `Bash` is always a POSIX shell.
    pub names_its_shell: bool,
    pub read_writings: fn(&HookCall) -> Vec<Writing>,
    pub read_session: fn(&HookCall, &Env) -> Session,
    pub read_thread: fn(&HookCall, &Env) -> Thread,
    /// Whether the hook's thread made the tool call with this id.
    pub has_call: fn(&HookCall, &str) -> bool,
    /// The arguments of the call of this tool before this one, in the hook's thread.
    pub earlier_input: fn(&HookCall) -> Option<Value>,
    pub read_turn: fn(&HookCall, &Env) -> Turn,
    /// The reply that continues a turn with this instruction.
    pub continuation: fn(&HookCall, &Env, &str) -> Value,
    /// If the call is to its own question tool: the same as arguments of `ask_questions`.
    pub own_questions: fn(&HookCall) -> Option<Map<String, Value>>,
    /// The decision that lets the call run, with the answers to its own questions.
    pub allow: fn(&HookCall, Option<Map<String, Value>>) -> Value,
}

pub struct Session {
    /// The folder that the agent was started in.
    pub project: Option<PathBuf>,
    /// Whether a call's `cwd` is the folder that its command runs in, and not just the project.
    pub tells_the_folder: bool,
    /// As `AgentTurn::thread` has it.
    pub thread: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HookCall {
    #[serde(skip)]
    pub host: &'static HookHost,
    #[serde(rename = "hook_event_name")]
    pub event: String,
    /// Where the command would run.
    cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    pub session_id: Option<String>,
    /// Only a subagent has one.
    pub agent_id: Option<String>,
    pub turn_id: Option<String>,
    pub tool_use_id: Option<String>,
    pub prompt_id: Option<String>,
    pub permission_mode: Option<String>,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_response: Value,
    /// A hook has continued this turn before.
    pub stop_hook_active: bool,
    pub last_assistant_message: Option<String>,
    pub background_tasks: Value,
}

impl HookCall {
    /// `None` if the call is not for `event`. Other programs import a host's hooks, and call them
    /// in words of their own.
    pub fn read(
        host: &'static HookHost,
        event: &str,
        input: &str,
    ) -> serde_json::Result<Option<Self>> {
        let fields: Map<String, Value> = crate::json_lines::parse(input.as_bytes())?;
        let tool = fields.get("tool_name").and_then(Value::as_str);
        match fields.get("hook_event_name") {
            Some(name) if name == event => {
                let call = serde_json::from_value(fields.into())?;
                Ok(Some(Self { host, ..call }))
            }
            None if fields.is_empty() || tool.is_some_and(is_shell) => {
                Err(serde::de::Error::missing_field("hook_event_name"))
            }
            _ => Ok(None),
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
        is_shell(&self.tool_name)
    }

    pub fn is_in_mode(&self, mode: &str) -> bool {
        self.permission_mode.as_deref() == Some(mode)
    }
}

fn is_shell(tool: &str) -> bool {
    matches!(tool, "Bash" | "PowerShell")
}

/// A reply with fields that only this event has.
pub fn event_reply(event: &str, mut fields: Value) -> Value {
    fields["hookEventName"] = event.into();
    json!({"hookSpecificOutput": fields})
}
