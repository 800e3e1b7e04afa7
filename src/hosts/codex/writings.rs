//! The patches and commands in Codex's rollout file.

use jiff::Timestamp;
use serde_json::Value;

use crate::hosts::hook_call::HookCall;
use crate::hosts::turn::{Transcript, time_of};
use crate::hosts::writing::{RECENT_BYTES, Writing, added};

pub fn read(call: &HookCall) -> Vec<Writing> {
    let mut rollout = Transcript::tail(call.transcript_path.as_deref(), RECENT_BYTES);
    let mut writings = Vec::new();
    // An item's own start is often noted only at its end, so the model's call stands for it.
    let (mut began, mut is_calling) = (None, false);
    while let Some(entry) = rollout.next_with("") {
        let payload = &entry["payload"];
        match payload["type"].as_str() {
            Some("function_call" | "custom_tool_call") if !is_calling => {
                (began, is_calling) = (time_of(&entry), true);
            }
            Some("function_call_output" | "custom_tool_call_output" | "task_started") => {
                is_calling = false;
            }
            Some("item_completed") => {
                if let (Some(began), Some(ended)) = (began, time_of(&entry)) {
                    add_item(&payload["item"], began, ended, &mut writings);
                }
            }
            _ => {}
        }
    }
    writings
}

fn add_item(item: &Value, began: Timestamp, ended: Timestamp, writings: &mut Vec<Writing>) {
    if item["type"] == "CommandExecution" {
        let script = item["command"].as_array().and_then(|words| words.last());
        writings.push(Writing {
            file: None,
            text: script.and_then(Value::as_str).unwrap_or_default().into(),
            births: Some(began..=ended),
            ended,
        });
    } else if item["type"] == "FileChange" && item["status"] == "completed" {
        for (path, change) in item["changes"].as_object().into_iter().flatten() {
            let is_added = change["type"] == "add";
            let text = if is_added {
                change["content"].as_str().unwrap_or_default().into()
            } else {
                added(change["unified_diff"].as_str().unwrap_or_default().lines())
            };
            writings.push(Writing {
                file: Some(path.into()),
                text,
                // A patch may also "add" over a file that is there.
                births: is_added.then_some(began..=ended),
                ended,
            });
        }
    }
}
