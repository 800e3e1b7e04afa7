//! The `approvals` hook: the host's own permission prompts and questions, away from its screen.

use std::sync::Arc;

use serde_json::{Value, json};

use super::desk::EmptyDesk;
use super::permission::{self, Decision};
use super::turn::{StartedBy, Turn};
use super::wait::{self, Reach};
use super::{HookCall, HookHost, HookReply, call, record};
use crate::ask::AskContext;
use crate::hook::Hook;
use crate::question::{Answer, Outcome, Request, Status, Tool};

const QUESTION_TOOL: &str = "AskUserQuestion";
const PLAN_TOOL: &str = "ExitPlanMode";

pub async fn reply(call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    let turn = Some(Turn::of(call, asking)).filter(|turn| turn.has_prompts)?;
    let reach = match (turn.started_by, call.host) {
        (StartedBy::Script, _) => Reach::Remote,
        (_, HookHost::Claude) => Reach::BesidePrompt,
        (_, HookHost::Codex) => Reach::UntilReturn(EmptyDesk::before_a_prompt(asking).await?),
    };
    let is_question = call.tool_name == QUESTION_TOOL;
    let request = match is_question {
        true => questions(&call.tool_input)?,
        false => permission::request(call, &call.folder(&asking.env), None)?,
    };
    let outcome = wait::ask(call, asking, request.clone(), turn, reach).await?;
    let decision = match is_question {
        true => answers(&call.tool_input, &request, &outcome)?,
        false => match permission::decision(outcome.answers.first()?)? {
            // Claude ignores a bare yes to a plan.
            Decision::Allow if call.tool_name == PLAN_TOOL => {
                json!({"behavior": "allow", "updatedInput": call.tool_input})
            }
            Decision::Allow => json!({"behavior": "allow"}),
            Decision::Refuse(why) => json!({"behavior": "deny", "message": why}),
        },
    };
    let reply = call::reply(Hook::Approvals, json!({"decision": decision}));
    Some(record::beside(reply, &request, &outcome))
}

fn questions(input: &Value) -> Option<Request> {
    let mut arguments = input.as_object()?.clone();
    for question in arguments.get_mut("questions")?.as_array_mut()? {
        let question = question.as_object_mut()?;
        let is_multi = question.remove("multiSelect").unwrap_or_default();
        question.insert("multi_select".into(), is_multi);
    }
    Request::from_arguments(Tool::AskQuestions, &arguments).ok()
}

/// Claude takes the answers as a part of the tool's input. A batch left halfway is none.
fn answers(input: &Value, request: &Request, outcome: &Outcome) -> Option<Value> {
    let is_whole = outcome.answers.iter().all(|it| it.status.is_reply());
    let each = request.questions().iter().zip(&outcome.answers);
    let answers = each.map(|(question, answer)| (question.text.clone(), as_answer(answer)));
    let mut input = input.clone();
    input["answers"] = Value::from_iter(answers);
    is_whole.then(|| json!({"behavior": "allow", "updatedInput": input}))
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
