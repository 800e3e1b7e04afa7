//! The `guard` hook: a destructive command waits for a yes.

use std::sync::Arc;

use serde_json::{Value, json};

use super::desk::EmptyDesk;
use super::guard::{self, Judgement, Prefixes, Shell};
use super::permission::{self, Decision};
use super::turn::{StartedBy, Turn};
use super::wait::{self, Reach};
use super::{HookCall, HookHost, HookReply, record};
use crate::ask::AskContext;
use crate::hook::Hook;
use crate::settings::Settings;
use crate::wording::command::runnable;
use crate::wording::{Text, hooks as words};

/// Why the call is held, if it is.
pub fn reason(call: &HookCall, settings: &Settings) -> Option<Text> {
    match call.command() {
        Some(command) => judge(command, shell(call), settings).reason(),
        None => call.is_shell().then(words::no_command),
    }
}

fn judge(command: &str, shell: Shell, settings: &Settings) -> Judgement {
    let (ask, allow) = (&settings.guard.ask, &settings.guard.allow);
    guard::judge(command, shell, &Prefixes { ask, allow })
}

/// Codex calls every shell `Bash`.
fn shell(call: &HookCall) -> Shell {
    match call.tool_name.as_str() {
        "PowerShell" => Shell::PowerShell,
        _ if cfg!(windows) && call.host == HookHost::Codex => Shell::Unknown,
        _ => Shell::Posix,
    }
}

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let reason = reason(call, &asking.settings)?;
    let (folder, turn) = (call.folder(&asking.env), Turn::of(call, asking));
    // Codex takes `ask` for a fault, and runs the command.
    let can_prompt =
        call.host == HookHost::Claude && turn.has_prompts && turn.started_by == StartedBy::Person;
    let reach = match turn.started_by {
        _ if can_prompt => EmptyDesk::before_a_prompt(asking)
            .await
            .map(Reach::UntilReturn),
        StartedBy::Script => Some(Reach::Remote),
        _ => Some(Reach::WithPage),
    };
    let request = permission::request(call, &folder, Some(reason.clone()));
    if let Some((request, reach)) = request.zip(reach)
        && let Some(outcome) = wait::ask(call, asking, request.clone(), turn, reach).await
        && let Some(decision) = outcome.answers.first().and_then(permission::decision)
    {
        return Some(match decision {
            // With no decision of ours, the host's own checks still apply.
            Decision::Allow => record::beside(json!({}), &request, &outcome),
            Decision::Refuse(why) => verdict("deny", &why),
        });
    }
    Some(match can_prompt {
        true => verdict("ask", &reason.shown()),
        false => verdict("deny", &unanswered(&reason)),
    })
}

fn unanswered(reason: &Text) -> String {
    let cure = runnable("keep `justaskme inbox` open");
    format!(
        "Not run: the user's guard holds this command, and no answer came. {} Do not do the same \
         in another way. Ask the user in chat, then end your turn. If they want it, they can run \
         it, or {cure} for your next try.",
        reason.english(),
    )
}

pub fn refusal_for_fault(cause: &str) -> Value {
    let doctor = runnable("`justaskme doctor`");
    let why = format!("Not run: the user's guard failed ({cause}). Tell the user to run {doctor}.");
    verdict("deny", &why)
}

fn verdict(decision: &str, reason: &str) -> Value {
    let fields = json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    super::call::reply(Hook::Guard, fields)
}
