//! The `guard` hook: a destructive command waits for a yes.

use std::io;
use std::sync::Arc;

use serde_json::{Value, json};

use super::desk::EmptyDesk;
use super::permission::{self, Decision};
use super::wait::{self, Reach};
use super::{HookCall, HookReply, record};
use crate::ask::AskContext;
use crate::env::Env;
use crate::guard::{self, Scene, Shell};
use crate::hosts::hook_call::event_reply;
use crate::hosts::turn::StartedBy;
use crate::question::limits;
use crate::settings::Settings;
use crate::wording::command::runnable;
use crate::wording::{Text, common, hooks as words};

/// What the question says, and the word that a Yes needs.
pub struct Held {
    reason: Text,
    word: Option<&'static str>,
}

/// `Err` is the reply to a call that needs nobody: it passes, or it has a trap.
pub fn held(call: &HookCall, settings: &Settings, env: &Env) -> Result<Held, HookReply> {
    let Some(command) = call.command() else {
        let reason = call.is_shell().then(words::no_command).ok_or(None)?;
        return Ok(Held { reason, word: None });
    };
    let session = (call.host.read_session)(call, env);
    let scene = Scene {
        env,
        shell: shell(call),
        folder: &call.folder(env),
        is_folder_sure: session.tells_the_folder,
        project: session.project.as_deref().unwrap_or(env.cwd()),
        ask: &settings.guard.ask,
        allow: &settings.guard.allow,
    };
    let found = guard::judge(command, &scene);
    if let Some(refusal) = found.refusal() {
        return Err(Some(verdict("deny", &refusal)));
    }
    let mut reasons = Vec::new();
    if found.decision() == guard::Decision::Hold {
        reasons.push(found.card());
    }
    if let Some(unread) = &settings.guard.unread
        && (!reasons.is_empty() || (unread.may_hold)(command))
    {
        reasons.push(words::rules_unread(
            &unread.problem.message,
            &unread.problem.fix,
        ));
    }
    if reasons.is_empty() {
        return Err(None);
    }
    Ok(Held {
        reason: common::paragraph(reasons),
        word: found.confirm_word(),
    })
}

fn shell(call: &HookCall) -> Shell {
    match call.tool_name.as_str() {
        "PowerShell" => Shell::PowerShell,
        _ if cfg!(windows) && !call.host.names_its_shell => Shell::Unknown,
        _ => Shell::Posix,
    }
}

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let Held { reason, word } = match held(call, &asking.settings, &asking.env) {
        Ok(held) => held,
        Err(reply) => return reply,
    };
    let (folder, turn) = (call.folder(&asking.env), wait::turn(call, asking).await);
    // A host's own prompt cannot ask for a word.
    let can_prompt = word.is_none()
        && call.host.takes_ask
        && turn.has_prompts
        && turn.started_by == StartedBy::Person;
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
    let Some(request) = permission::request(call, &folder, Some(reason.clone()), word) else {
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
        "Not run: the user's guard holds this command, and {cause}. Do not do the same in \
         another way. Ask the user in chat, then end your turn. If they want it, they can run it.\n{}",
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
