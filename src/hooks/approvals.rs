//! The `approvals` hook: the host's own permission prompts and questions, away from its screen.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::desk::EmptyDesk;
use super::permission::{self, Decision};
use super::wait::{self, Reach};
use super::{HookCall, HookReply, record};
use crate::SERVER_KEY;
use crate::ask::AskContext;
use crate::hosts::hook_call::event_reply;
use crate::hosts::turn::StartedBy;
use crate::question::{Answer, Outcome, Request, Status, Tool};

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let decide = |decision| event_reply(&call.event, json!({"decision": decision}));
    let allow = |answers| (call.host.allow)(call, answers);
    let turn = wait::turn(call, asking).await;
    if !turn.has_prompts {
        return None;
    }
    if only_asks(&call.tool_name) {
        return Some(decide(allow(None)));
    }
    let reach = if turn.started_by == StartedBy::Script {
        Reach::Remote
    } else if call.host.hides_its_prompt {
        Reach::UntilReturn(EmptyDesk::before_a_prompt(asking).await?)
    } else {
        Reach::BesidePrompt
    };
    let questions = (call.host.own_questions)(call);
    let request = match &questions {
        Some(arguments) => Request::from_arguments(Tool::AskQuestions, arguments).ok()?,
        None => permission::request(call, &call.folder(&asking.env), None, None)?,
    };
    let outcome = wait::ask(call, asking, request.clone(), turn, reach).await?;
    let decision = match questions {
        Some(_) => allow(Some(answers(&request, &outcome)?)),
        None => match permission::decision(outcome.answers.first()?)? {
            Decision::Allow => allow(None),
            Decision::Refuse(why) => json!({"behavior": "deny", "message": why}),
        },
    };
    Some(record::beside(decide(decision), &request, &outcome))
}

/// Whether it is one of our tools that ask. To ask whether it may would be one question too many.
fn only_asks(tool: &str) -> bool {
    let name = tool.strip_prefix(&format!("mcp__{SERVER_KEY}__"));
    name.is_some_and(|name| serde_json::from_value::<Tool>(name.into()).is_ok())
}

/// By the text of each question. A batch left halfway is none.
fn answers(request: &Request, outcome: &Outcome) -> Option<Map<String, Value>> {
    let mut answers = Map::new();
    for (question, answer) in request.questions().iter().zip(&outcome.answers) {
        if !answer.status.is_reply() {
            return None;
        }
        let said = as_answer(answer) + answer.caveat();
        answers.insert(question.text.clone(), said.into());
    }
    Some(answers)
}

fn as_answer(answer: &Answer) -> String {
    let picked = match answer.status {
        Status::Answered => answer.answer.as_deref(),
        Status::Declined => Some("[The user declined to answer]"),
        _ => None,
    };
    match (picked, permission::own_words(answer)) {
        (Some(picked), Some(words)) => format!("{picked}\nThe user's note: {words}"),
        (picked, words) => words.or(picked.map(Into::into)).unwrap_or_default(),
    }
}
