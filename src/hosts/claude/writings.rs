//! The edits and commands in Claude Code's transcript.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use crate::hosts::hook_call::HookCall;
use crate::hosts::turn::{Transcript, time_of};
use crate::hosts::writing::{RECENT_BYTES, Writing, added};

pub fn read(call: &HookCall) -> Vec<Writing> {
    let mut transcript = Transcript::tail(call.transcript_path.as_deref(), RECENT_BYTES);
    let mut calls: HashMap<String, (Timestamp, Value)> = HashMap::new();
    let mut writings = Vec::new();
    while let Some(entry) = transcript.next_with("tool_use") {
        let Some(time) = time_of(&entry) else {
            continue;
        };
        for block in list(&entry["message"]["content"]) {
            if block["type"] == "tool_use" {
                let command = block["input"]["command"].clone();
                calls.insert(block["id"].to_string(), (time, command));
            } else if let Some((began, command)) = calls.remove(&block["tool_use_id"].to_string()) {
                writings.extend(writing(&command, &entry["toolUseResult"], began, time));
            }
        }
    }
    writings
}

fn writing(command: &Value, result: &Value, began: Timestamp, ended: Timestamp) -> Option<Writing> {
    let (text, births) = if let Some(command) = command.as_str() {
        (command.into(), Some(began..=ended))
    } else if result["userModified"] != false {
        return None;
    } else if result["type"] == "create" {
        // Each later edit puts a new file in its place, with a new time of birth.
        (
            result["content"].as_str()?.into(),
            Some(began..=Timestamp::MAX),
        )
    } else {
        let lines = list(&result["structuredPatch"]).flat_map(|hunk| list(&hunk["lines"]));
        (added(lines.filter_map(Value::as_str)), None)
    };
    Some(Writing {
        file: result["filePath"].as_str().map(Into::into),
        text,
        births,
        ended,
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
