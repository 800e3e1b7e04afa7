//! A turn of Codex, from its rollout file.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::{StartedBy, Transcript, Turn};
use crate::ask::AskContext;
use crate::hooks::HookCall;

/// In code mode the model is let go after 31 seconds. It may then end its turn while the hook lives
/// on, and a yes would still run the command. With no rollout, that end cannot be seen.
const WITHOUT_ROLLOUT: Duration = Duration::from_secs(30);

pub fn turn(call: &HookCall, asking: &AskContext) -> Turn {
    let id = call.turn_id.clone().unwrap_or_default();
    let mut rollout = Transcript::tail(call.transcript_path.as_deref(), u64::MAX);
    let (mut start, mut context, mut has_ended) = (Value::Null, Value::Null, false);
    while let Some(mut entry) = next_of_turn(&mut rollout, &id) {
        has_ended |= is_end(&entry);
        if entry["payload"]["type"] == "task_started" {
            start = entry["payload"].take();
        } else if entry["type"] == "turn_context" {
            context = entry["payload"].take();
        }
    }
    let limit = (start.is_null()).then(|| Instant::now() + asking.long_wait(WITHOUT_ROLLOUT));
    let reviewer = context["approvals_reviewer"].as_str();
    Turn {
        started_by: StartedBy::in_codex(start["turn_attribution"]["turn_trigger"].as_str()),
        // Its mode has this name under `approval_policy = "never"` too.
        has_prompts: !call.is_in_mode("bypassPermissions")
            && reviewer.is_none_or(|it| it == "user"),
        is_over: Box::new(move || {
            while let Some(entry) = next_of_turn(&mut rollout, &id) {
                has_ended |= is_end(&entry);
            }
            has_ended || limit.is_some_and(|limit| Instant::now() > limit)
        }),
    }
}

fn next_of_turn(rollout: &mut Transcript, id: &str) -> Option<Value> {
    std::iter::from_fn(|| rollout.next_with(id)).find(|entry| entry["payload"]["turn_id"] == id)
}

fn is_end(entry: &Value) -> bool {
    let kind = entry["payload"]["type"].as_str();
    entry["type"] == "event_msg" && matches!(kind, Some("task_complete" | "turn_aborted"))
}
