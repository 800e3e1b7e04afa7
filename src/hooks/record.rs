//! The `record` hook: each question and its answer as a line on the host's screen.
//!
//! The model is not given that line.

use serde_json::{Value, json};

use super::{HookCall, HookReply};
use crate::permit::{Grant, Review};
use crate::question::{Kind, Outcome, Question, Request, Status, Tool, Verdict, understand};
use crate::wording::{Part, Text, common, history, hooks as words, question as question_words};
use crate::{secret, text};

const COLUMNS: usize = 200;

pub fn reply(call: &HookCall) -> HookReply {
    let mut result = structure(&call.tool_response)?;
    if asks_for_secret(&call.tool_input, &result) {
        hide_words(&mut result);
    }
    let lines = match result["answers"].as_array() {
        Some(batch) => Vec::from_iter(batch.iter().filter_map(line_of_result)),
        None if result["continue"].is_boolean() => {
            Vec::from_iter(line_of_result(&as_result(&call.tool_input, &result)?))
        }
        None => Vec::from_iter(line_of_result(&result)),
    };
    (!lines.is_empty()).then(|| json!({"systemMessage": lines.join("\n")}))
}

/// Adds the lines for a question that a hook asked itself.
pub fn beside(mut reply: Value, request: &Request, outcome: &Outcome) -> Value {
    let each = request.questions().iter().zip(&outcome.answers);
    let lines = each.map(|(question, answer)| {
        let said = answer.in_words(question).map(Text::verbatim);
        line(
            question,
            said.unwrap_or_else(history::declined),
            answer.note(),
        )
    });
    reply["systemMessage"] = Vec::from_iter(lines).join("\n").into();
    reply
}

/// The lines for an action that may run.
pub fn of_grant(review: &Review, grant: &Grant, said: Verdict) -> String {
    let mut lines = vec![words::exchange(
        short(&review.title().shown()),
        said.label(),
    )];
    lines.extend(grant.notes());
    common::lines(lines).shown()
}

/// Codex passes on the whole MCP result, and Claude Code its structure as a string.
fn structure(response: &Value) -> Option<Value> {
    match response {
        Value::String(json) => serde_json::from_str(json).ok(),
        _ => response.get("structuredContent").cloned(),
    }
}

fn asks_for_secret(input: &Value, result: &Value) -> bool {
    let tool = serde_json::from_value(result["tool"].clone()).ok();
    let asked = tool
        .zip(input.as_object())
        .and_then(|(tool, input)| understand(tool, input).ok());
    asked.is_some_and(|asked| asked.request.has_secret())
}

fn hide_words(result: &mut Value) {
    for field in ["answer", "free_text"] {
        if result[field].is_string() {
            result[field] = text::MASK.into();
        }
    }
    if let Some(Value::Array(batch)) = result.get_mut("answers") {
        batch.iter_mut().for_each(hide_words);
    }
}

/// A check-in's result has other names, and leaves out what was asked. So the arguments are read
/// again, with the same repairs.
fn as_result(input: &Value, result: &Value) -> Option<Value> {
    let asked = understand(Tool::HumanInteraction, input.as_object()?).ok()?;
    let question = asked.request.first();
    let answer = match result["selectedIndex"].as_u64() {
        Some(index) => json!(question.options.get(index as usize)?.label),
        None => result["customInput"].clone(),
    };
    Some(json!({
        "question": question.text,
        "status": result["status"],
        "answer": answer,
        "free_text": result["customInput"],
    }))
}

fn line_of_result(result: &Value) -> Option<String> {
    let question = Question::new(result["question"].as_str()?, Kind::Choice, Vec::new());
    let status: Status = serde_json::from_value(result["status"].clone()).ok()?;
    let answer = result["answer"].as_str();
    let said = match (result["confirmed"].as_bool(), answer, status) {
        (Some(yes), ..) => Verdict::from(yes).label(),
        (_, Some(""), _) => history::picked_none(),
        (_, Some(answer), _) => Text::verbatim(answer),
        (.., Status::Pending | Status::Error) => return None,
        (.., Status::Discussion) => words::pictures(),
        (.., Status::Answered) => question_words::end_conversation(),
        (.., Status::Declined) => history::declined(),
        (.., Status::Timeout) => history::timed_out(),
        _ => words::no_answer(),
    };
    let note = result["free_text"]
        .as_str()
        .filter(|&it| Some(it) != answer);
    Some(line(&question, said, note))
}

fn short(words: &str) -> String {
    text::shorten(&text::one_line(&secret::mask(words)), COLUMNS)
}

fn line(question: &Question, said: Text, note: Option<&str>) -> String {
    let language = question.language();
    let (asked, said) = (short(question.gist()), short(&said.to(language)));
    match note {
        Some(note) => words::exchange_with_note(asked, said, short(note)),
        None => words::exchange(asked, said),
    }
    .to(language)
}
