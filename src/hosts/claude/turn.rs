//! A turn of Claude Code, from its variables, its session's status and its transcript.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use crate::disk;
use crate::env::Env;
use crate::hosts::hook_call::HookCall;
use crate::hosts::turn::{StartedBy, Transcript, Turn, time_of};

pub const ATTENDED: &str = "CLAUDE_CODE_SESSION_ATTENDED";
/// The call that waits for its prompt is among the last lines.
const RECENT_BYTES: u64 = 1 << 20;
const MOST_REPLIES: u32 = 8;

pub fn read(call: &HookCall, env: &Env) -> Turn {
    let started_by = match env.var(ATTENDED) {
        Some("1") => StartedBy::Person,
        Some(_) => StartedBy::Script,
        None => started_by(env),
    };
    // The guard is sent a signal when it is no longer wanted.
    let mut prompt = (call.event == "PermissionRequest").then(|| Prompt::of(call, env));
    let mut replies = call.stop_hook_active.then(|| Replies::of(call, env));
    let mut queue = (call.event == "Stop").then(|| Queue::of(call));
    Turn {
        started_by,
        prompted_at: last_prompt(call).filter(|_| started_by == StartedBy::Person),
        has_prompts: !call.is_in_mode("dontAsk"),
        time_limit: None,
        patience: None,
        is_interrupted: Box::new(|| false),
        typed: None,
        objection: None,
        is_sandboxed: false,
        is_over: Box::new(move || {
            replies.as_mut().is_some_and(Replies::are_used_up)
                || prompt.as_mut().is_some_and(Prompt::is_answered)
                || queue.as_mut().is_some_and(Queue::has_work)
        }),
    }
}

pub fn started_by(env: &Env) -> StartedBy {
    match env.var("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default() {
        "cli" => StartedBy::Person,
        // `claude -p`, the agent SDK and the GitHub action.
        entry if entry.starts_with("sdk") || entry.ends_with("action") => StartedBy::Script,
        // A script that an app started inherits the app's name.
        _ => StartedBy::Unknown,
    }
}

/// Claude does not tell our server its session, so the threads of all sessions share these names.
pub fn thread(agent_id: Option<&str>) -> String {
    format!("claude {}", agent_id.unwrap_or_default())
}

/// Whether this session made that call. A subagent has a transcript of its own, and its own id.
pub fn has_call(call: &HookCall, id: &str) -> bool {
    let mut transcript = Transcript::tail(call.transcript_path.as_deref(), u64::MAX);
    let is_call = |entry: Value| {
        let mut blocks = entry["message"]["content"].as_array().into_iter().flatten();
        blocks.any(|block| block["type"] == "tool_use" && block["id"] == id)
    };
    call.agent_id.is_some() || std::iter::from_fn(|| transcript.next_with(id)).any(is_call)
}

fn last_prompt(call: &HookCall) -> Option<Timestamp> {
    let mut transcript = Transcript::tail(call.transcript_path.as_deref(), u64::MAX);
    let entries = std::iter::from_fn(|| transcript.next_with("permissionMode"));
    time_of(&entries.filter(is_typed).last()?)
}

pub fn earlier_input(call: &HookCall) -> Option<Value> {
    let mut transcript = Transcript::tail(call.transcript_path.as_deref(), u64::MAX);
    let (mut latest, mut finished) = (Value::Null, None);
    while let Some(entry) = transcript.next_with("tool_use") {
        for block in entry["message"]["content"].as_array().into_iter().flatten() {
            if block["name"] == call.tool_name {
                latest = block.clone();
                // The transcript lags, so the result of the call before this one may be missing.
                if block["input"] != call.tool_input {
                    finished = block.get("input").cloned();
                }
            } else if block["type"] == "tool_result" && block["tool_use_id"] == latest["id"] {
                finished = latest.get("input").cloned();
            }
        }
    }
    finished
}

/// Tool results, wake-ups and scheduled prompts are entries of the user too.
fn is_typed(entry: &Value) -> bool {
    entry["type"] == "user"
        && entry["permissionMode"].is_string()
        && entry["isMeta"] != true
        && (entry["origin"].is_null() || entry["origin"]["kind"] == "human")
}

/// What waits for the turn to end: a typed prompt, or the news that a background command has ended.
struct Queue {
    transcript: Transcript,
    length: usize,
    /// A background command runs, and there is no transcript that would show its end.
    is_blind: bool,
}

impl Queue {
    fn of(call: &HookCall) -> Self {
        Self {
            transcript: Transcript::tail(call.transcript_path.as_deref(), RECENT_BYTES),
            length: 0,
            is_blind: call.background_tasks.get(0).is_some(),
        }
    }

    fn has_work(&mut self) -> bool {
        while let Some(entry) = self.transcript.next_with("") {
            self.is_blind = false;
            self.length = match entry["operation"].as_str() {
                _ if is_typed(&entry) => 0,
                Some("enqueue") => self.length + 1,
                Some("dequeue" | "remove") => self.length.saturating_sub(1),
                Some(_) => 0,
                None => self.length,
            };
        }
        self.length > 0 || self.is_blind
    }
}

/// Claude ends a turn that hooks continue too often with no tool call between, and drops the reply.
struct Replies {
    transcript: Transcript,
    count: u32,
    most: u32,
}

impl Replies {
    fn of(call: &HookCall, env: &Env) -> Self {
        let most = env.var("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP");
        Self {
            transcript: Transcript::tail(call.transcript_path.as_deref(), RECENT_BYTES),
            count: 0,
            most: most.and_then(|it| it.parse().ok()).unwrap_or(MOST_REPLIES),
        }
    }

    fn are_used_up(&mut self) -> bool {
        while let Some(entry) = self.transcript.next_with("") {
            if entry["subtype"] == "stop_hook_summary" {
                let has_continued = entry["hookAdditionalContext"].get(0).is_some();
                self.count = if has_continued { self.count + 1 } else { 0 };
            } else if entry["message"]["content"][0]["type"] == "tool_use" {
                self.count = 0;
            }
        }
        self.count > 0 && self.count == self.most
    }
}

/// A permission prompt on the screen. A Yes there leaves the hook running.
struct Prompt {
    status_file: Option<PathBuf>,
    was_waiting: bool,
    transcript: Transcript,
    tool: (String, Value),
    /// The id of the latest such call that has no result yet.
    call_id: Option<Value>,
    shown_at: Timestamp,
}

impl Prompt {
    fn of(call: &HookCall, env: &Env) -> Self {
        // The transcript is `projects/FOLDER/SESSION.jsonl` in Claude's own folder.
        let transcript = call.transcript_path.as_deref();
        let sessions = transcript.and_then(|it| Some(it.ancestors().nth(3)?.join("sessions")));
        let status_file = sessions.zip(env.var("CLAUDE_PID"));
        let mut prompt = Self {
            status_file: status_file.map(|(folder, id)| folder.join(format!("{id}.json"))),
            was_waiting: false,
            transcript: Transcript::tail(transcript, RECENT_BYTES),
            tool: (call.tool_name.clone(), call.tool_input.clone()),
            call_id: None,
            shown_at: Timestamp::now(),
        };
        // A result that is there already is that of an earlier call.
        prompt.has_new_result();
        prompt
    }

    /// The status changes at once, but not while another prompt waits behind this one.
    fn is_answered(&mut self) -> bool {
        let is_waiting = self.status_file.as_deref().and_then(is_waiting);
        self.was_waiting |= is_waiting == Some(true);
        (self.was_waiting && is_waiting == Some(false)) || self.has_new_result()
    }

    fn has_new_result(&mut self) -> bool {
        let mut has_result = false;
        while let Some(entry) = self.transcript.next_with("tool_use") {
            for block in entry["message"]["content"].as_array().into_iter().flatten() {
                if block["name"] == self.tool.0 && block["input"] == self.tool.1 {
                    (self.call_id, has_result) = (Some(block["id"].clone()), false);
                } else if self.call_id.as_ref() == Some(&block["tool_use_id"]) {
                    // The transcript lags, so the result of an earlier call may come only now.
                    has_result = time_of(&entry).is_none_or(|time| time >= self.shown_at);
                    self.call_id = None;
                }
            }
        }
        has_result
    }
}

fn is_waiting(status_file: &Path) -> Option<bool> {
    let session: Value = serde_json::from_slice(&disk::read_optional(status_file).ok()??).ok()?;
    Some(session["status"].as_str()? == "waiting")
}
