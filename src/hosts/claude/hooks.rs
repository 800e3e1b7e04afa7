//! How Claude Code takes our hooks, and their replies.

use semver::Version;
use serde_json::{Map, Value};

use super::checks;
use crate::hosts::hook_call::{HookCall, HookHost, Session, event_reply};
use crate::hosts::prelude::*;
use crate::setup::hooks::{Hook, HookSupport};

pub const SUPPORT: HookSupport = HookSupport {
    file: checks::FILE,
    shell_tools: "^(Bash|PowerShell)$",
    uses_users_shell: false,
    keeps_removed_hooks: false,
    hides_its_prompt: HOST.hides_its_prompt,
    how_to_trust: None,
    programs: |env| env.which("claude").into_iter().collect(),
    folder_variable: "CLAUDE_CONFIG_DIR",
    oldest,
    fails_open: |_| false,
    obstacles: checks::obstacles,
    advice: |_, _| None,
};

pub const HOST: HookHost = HookHost {
    name: "claude",
    title: "Claude Code",
    hides_its_prompt: false,
    takes_ask: true,
    names_its_shell: true,
    read_writings: super::writings::read,
    read_session: |call, env| Session {
        project: env.path("CLAUDE_PROJECT_DIR"),
        tells_the_folder: true,
        thread: Some(super::turn::thread(call.agent_id.as_deref())),
    },
    read_thread: |call, env| super::thread::read(call.session_id.as_deref(), env),
    has_call: super::turn::has_call,
    earlier_input: super::turn::earlier_input,
    read_turn: super::turn::read,
    continuation,
    own_questions,
    allow,
};

fn oldest(hook: Hook) -> Version {
    match hook {
        // Before it, auto mode could run a command that the guard had handed to the prompt.
        Hook::Guard => Version::new(2, 1, 211),
        // Before it, a hook's yes with the tool's input skipped the user's deny rules.
        Hook::Approvals => Version::new(2, 1, 110),
        // The first to give a hook the turn's last message.
        Hook::CheckIn => Version::new(2, 1, 47),
        Hook::Record => Version::new(2, 0, 45),
    }
}

/// Recent versions mark a block as not from the user. Early ones drop any other reply.
fn continuation(call: &HookCall, env: &Env, instruction: &str) -> Value {
    if call.prompt_id.is_some() || env.var(super::turn::ATTENDED).is_some() {
        event_reply(&call.event, json!({"additionalContext": instruction}))
    } else {
        json!({"decision": "block", "reason": instruction})
    }
}

fn own_questions(call: &HookCall) -> Option<Map<String, Value>> {
    if call.tool_name != "AskUserQuestion" {
        return None;
    }
    let mut arguments = call.tool_input.as_object()?.clone();
    for question in arguments.get_mut("questions")?.as_array_mut()? {
        let question = question.as_object_mut()?;
        let is_multi = question.remove("multiSelect").unwrap_or_default();
        question.insert("multi_select".into(), is_multi);
    }
    Some(arguments)
}

/// It takes answers as a part of the tool's input, and ignores a bare yes to a plan.
fn allow(call: &HookCall, answers: Option<Map<String, Value>>) -> Value {
    let mut input = call.tool_input.clone();
    match answers {
        Some(answers) => input["answers"] = answers.into(),
        None if call.tool_name == "ExitPlanMode" => {}
        None => return json!({"behavior": "allow"}),
    }
    json!({"behavior": "allow", "updatedInput": input})
}
