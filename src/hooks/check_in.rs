//! The `check-in` hook: a turn that ends while the person is away can be continued from afar.

use std::sync::Arc;

use super::desk::EmptyDesk;
use super::wait::{self, Reach};
use super::{HookCall, HookReply};
use crate::ask::AskContext;
use crate::away::Presence;
use crate::hosts::turn::StartedBy;
use crate::permit::{self, once};
use crate::question::{Kind, Outcome, Question, Request, Status, Tool, Via, limits};
use crate::wording::hooks as words;

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    // A long transcript is slow to read, and most turns end with the person at the desk.
    if !Presence::now(&asking.env, &asking.settings).await.is_away() {
        return None;
    }
    let mut turn = wait::turn(call, asking).await;
    if turn.started_by != StartedBy::Person || wait::has_queued_reply(call, asking).await {
        return None;
    }
    let desk = EmptyDesk::now(asking).await?;
    withdraw_left_behind(call, asking);
    let waited = wait::ask(
        call,
        asking,
        request(call),
        &mut turn,
        Reach::UntilReturnOrReply(desk),
    )
    .await;
    let outcome = waited.outcome()?;
    let answer = outcome.answers.first()?;
    // Words beside "End" are no instruction.
    if answer.status != Status::Answered || answer.answer.is_none() {
        return None;
    }
    let words = permit::own_words(answer)?;
    let is_cut = last_message(call).chars().count() > limits::TEXT;
    let read = if answer.saw_only_part() || is_cut {
        "may have seen only part of"
    } else {
        "read"
    };
    let instruction = format!("The user {read} your last message and replied:\n{words}");
    Some((call.host.continuation)(call, &asking.env, &instruction))
}

/// The model has had its last word, but Codex ends the turn only after this hook. A yes to a
/// command that code mode left waiting would run it unknown to the model.
fn withdraw_left_behind(call: &HookCall, asking: &AskContext) {
    let Some(board) = asking.board().filter(|_| call.turn_id.is_some()) else {
        return;
    };
    let open = board.open_questions().into_iter().map(|it| it.posting);
    for posting in open.filter(|posting| posting.hook_turn == call.turn_id) {
        if once::has_left_open(&posting.id, &asking.env) {
            continue;
        }
        let withdrawn = Outcome::cut_short(&posting.request, Status::Cancelled, Via::NONE, &[]);
        let _ = board.settle(&posting.id, &withdrawn);
    }
}

fn last_message(call: &HookCall) -> &str {
    let message = call.last_assistant_message.as_deref();
    message.unwrap_or_default().trim()
}

fn request(call: &HookCall) -> Request {
    let summary = match last_message(call) {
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
