//! The `guard` hook: a destructive command waits for a yes.

use std::io;
use std::sync::Arc;

use serde_json::{Value, json};

use super::desk::EmptyDesk;
use super::guard::{self, Judgement, Prefixes, Shell};
use super::permission::{self, Decision};
use super::wait::{self, Reach};
use super::{HookCall, HookReply, record};
use crate::ask::AskContext;
use crate::hosts::hook_call::event_reply;
use crate::hosts::turn::StartedBy;
use crate::question::limits;
use crate::settings::Settings;
use crate::wording::command::runnable;
use crate::wording::{Text, common, hooks as words};

/// Why the call is held, if it is.
pub fn reason(call: &HookCall, settings: &Settings) -> Option<Text> {
    let Some(command) = call.command() else {
        return call.is_shell().then(words::no_command);
    };
    let reason = judge(command, shell(call), settings).reason();
    match &settings.guard.unread {
        Some(unread) if reason.is_some() || (unread.may_hold)(command) => {
            let why = words::rules_unread(&unread.problem.message, &unread.problem.fix);
            Some(common::paragraph(reason.into_iter().chain([why])))
        }
        _ => reason,
    }
}

fn judge(command: &str, shell: Shell, settings: &Settings) -> Judgement {
    let (ask, allow) = (&settings.guard.ask, &settings.guard.allow);
    guard::judge(command, shell, &Prefixes { ask, allow })
}

fn shell(call: &HookCall) -> Shell {
    match call.tool_name.as_str() {
        "PowerShell" => Shell::PowerShell,
        _ if cfg!(windows) && !call.host.names_its_shell => Shell::Unknown,
        _ => Shell::Posix,
    }
}

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let reason = reason(call, &asking.settings)?;
    let (folder, turn) = (call.folder(&asking.env), wait::turn(call, asking).await);
    let can_prompt =
        call.host.takes_ask && turn.has_prompts && turn.started_by == StartedBy::Person;
    let reach = match turn.started_by {
        _ if can_prompt => EmptyDesk::before_a_prompt(asking)
            .await
            .map(Reach::UntilReturn),
        StartedBy::Script => Some(Reach::Remote),
        _ => Some(Reach::WithPage),
    };
    let refuse = |cause: &str| {
        if can_prompt {
            verdict("ask", &reason.shown())
        } else {
            verdict("deny", &not_run(&reason, cause))
        }
    };
    let Some(request) = permission::request(call, &folder, Some(reason.clone())) else {
        let limit = limits::TEXT;
        let cause = format!("it is too long to show them (over {limit} characters)");
        return Some(refuse(&cause));
    };
    let outcome = match reach {
        Some(reach) => wait::ask(call, asking, request.clone(), turn, reach).await,
        None => None,
    };
    if let Some(outcome) = &outcome
        && let Some(decision) = outcome.answers.first().and_then(permission::decision)
    {
        return Some(match decision {
            // With no decision of ours, the host's own checks still apply.
            Decision::Allow => record::beside(json!({}), &request, outcome),
            Decision::Refuse(why) => verdict("deny", &why),
        });
    }
    Some(refuse(&match outcome.and_then(|outcome| outcome.detail) {
        Some(fault) => format!("they could not be asked ({fault})"),
        None => runnable("no answer came (an open `justaskme inbox` would show the next try)"),
    }))
}

fn not_run(reason: &Text, cause: &str) -> String {
    format!(
        "Not run: the user's guard holds this command, and {cause}. {} Do not do the same in \
         another way. Ask the user in chat, then end your turn. If they want it, they can run it.",
        reason.english(),
    )
}

/// The hosts would let the command run after a failure, so the guard says no.
pub fn refusal_for_fault(error: &io::Error) -> Value {
    if error.kind() == io::ErrorKind::FileTooLarge {
        let why = format!("Not run: the user's guard cannot check it: {error}. Split it up.");
        return verdict("deny", &why);
    }
    let doctor = runnable("`justaskme doctor`");
    let why = format!("Not run: the user's guard failed ({error}). Tell the user to run {doctor}.");
    verdict("deny", &why)
}

fn verdict(decision: &str, reason: &str) -> Value {
    let fields = json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    event_reply("PreToolUse", fields)
}
