//! The `check-in` hook: a turn that ends while the person is away can be continued from afar.

use std::sync::Arc;

use serde_json::json;

use super::desk::EmptyDesk;
use super::turn::{StartedBy, Turn};
use super::wait::{self, Reach};
use super::{HookCall, HookHost, HookReply, call, permission};
use crate::ask::AskContext;
use crate::hook::Hook;
use crate::question::{Kind, Outcome, Question, Request, Status, Tool, Via, limits};
use crate::wording::hooks as words;

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let desk = EmptyDesk::now(asking).await?;
    let turn = Turn::of(call, asking);
    if turn.started_by != StartedBy::Person {
        return None;
    }
    withdraw_left_behind(call, asking);
    let outcome = wait::ask(call, asking, request(call), turn, Reach::UntilReturn(desk)).await?;
    let answer = outcome.answers.first()?;
    // Words beside "End" are no instruction.
    if answer.status != Status::Answered || answer.answer.is_none() {
        return None;
    }
    let words = permission::own_words(answer)?;
    let instruction = format!("The user read your last message and replied:\n{words}");
    Some(match call.host {
        HookHost::Codex => json!({"decision": "block", "reason": instruction}),
        // A block would reach its model marked as not from the user.
        HookHost::Claude => call::reply(Hook::CheckIn, json!({"additionalContext": instruction})),
    })
}

/// The model has had its last word, but Codex ends the turn only after this hook. A yes to a
/// command that code mode left waiting would run it unknown to the model.
fn withdraw_left_behind(call: &HookCall, asking: &AskContext) {
    let Some(board) = asking.board().filter(|_| call.turn_id.is_some()) else {
        return;
    };
    let open = board.open_questions().into_iter().map(|it| it.posting);
    for posting in open.filter(|it| it.hook_turn == call.turn_id) {
        let withdrawn = Outcome::cut_short(&posting.request, Status::Cancelled, Via::NONE, &[]);
        let _ = board.settle(&posting.id, &withdrawn);
    }
}

fn request(call: &HookCall) -> Request {
    let message = call.last_assistant_message.as_deref().unwrap_or_default();
    let summary = match message.trim() {
        "" => words::ended_in_silence().shown(),
        message => message.chars().take(limits::TEXT).collect(),
    };
    let kind = Kind::CheckIn {
        difficulties: None,
        conversation: String::new(),
    };
    let question = Question::new(summary, kind, Vec::new());
    Request::new(Tool::HumanInteraction, question, [])
}
