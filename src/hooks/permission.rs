//! Asking whether a tool may run: the question that shows the whole call, and what a reply means.

use std::path::Path;

use serde_json::Value;

use super::HookCall;
use crate::question::{Answer, Question, Request, Status, Tool, limits};
use crate::wording::{Part, Text, common, hooks as words};
use crate::{secret, text};

/// A longer value gets a block of its own.
const INLINE_COLUMNS: usize = 72;

/// `None` if the call is too long to show whole. All of its text stands in code, so that none of
/// it can hide as Markdown.
pub fn request(
    call: &HookCall,
    folder: &Path,
    reason: Option<Text>,
    word: Option<&str>,
) -> Option<Request> {
    let short = |value: &str| span(&text::shorten(&text::one_line(value), INLINE_COLUMNS));
    let (command, file) = (call.command(), call.tool_input["file_path"].as_str());
    let asks = match (command, file) {
        (Some(command), _) => words::run(short(&for_title(command))),
        (None, Some(file)) => words::use_tool_on(short(&call.tool_name), short(file)),
        (None, None) => words::use_tool(short(&call.tool_name)),
    };
    let mut question = Question::confirm(asks.shown(), None, word.map(Into::into));
    let mut parts = Vec::from_iter(reason);
    let shown_in_part = [command, Some(&call.tool_name)].into_iter().flatten();
    let whole = shown_in_part.filter(|it| !is_inline(it)).map(block);
    parts.extend(whole.map(Text::verbatim));
    parts.push(field(words::folder(), &folder.to_string_lossy()));
    match &call.tool_input {
        Value::Object(fields) => {
            let rest = (fields.iter()).filter(|(name, _)| command.is_none() || *name != "command");
            parts.extend(rest.map(|(name, value)| field(span(name), &as_text(value))));
        }
        Value::Null => {}
        other => parts.push(Text::verbatim(block(&as_text(other)))),
    }
    parts.push(words::words_refuse());
    let details = Vec::from_iter(parts.iter().map(|it| it.to(question.language()))).join("\n\n");
    details.chars().nth(limits::TEXT).is_none().then(|| {
        question.details = Some(details);
        Request::new(Tool::AskConfirm, question, [])
    })
}

/// Once lines are run together, masking cannot tell a secret's words from the next command's.
fn for_title(command: &str) -> String {
    match command.trim().split_once('\n') {
        Some((first, _)) if secret::mask(command) != command => format!("{first} …"),
        _ => command.to_owned(),
    }
}

pub enum Decision {
    Allow,
    /// Holds what the model is told.
    Refuse(String),
}

/// `None` if nobody replied. Words beside a Yes may be a condition, which a hook cannot honour.
pub fn decision(answer: &Answer) -> Option<Decision> {
    let said = match (answer.confirmed, own_words(answer)) {
        (Some(true), None) => return Some(Decision::Allow),
        (Some(true), Some(words)) => format!(
            "Not done yet: the user said yes, but added words that may be a condition. Act on \
             them, then try again if it still applies. The user's words: {words}"
        ),
        (_, Some(words)) => {
            format!("The user did not allow this, and it was not done. The user's words: {words}")
        }
        (Some(false), None) => "The user said no, and it was not done. Do not try again, and do \
             not do the same in another way."
            .into(),
        (None, None) if answer.status == Status::Declined => {
            "The user declined, and it was not done. Do not try again.".into()
        }
        (None, None) => return None,
    };
    Some(Decision::Refuse(said + answer.caveat()))
}

/// All that the person typed or attached.
pub fn own_words(answer: &Answer) -> Option<String> {
    let parts = [answer.free_text.clone(), answer.attachments_in_words()];
    parts.into_iter().flatten().reduce(|a, b| a + "\n" + &b)
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| format!("{value:#}"), Into::into)
}

fn field(name: impl Part, value: &str) -> Text {
    match is_inline(value) {
        true => common::labelled(name, span(value)),
        false => common::labelled(name, format!("\n{}", block(value))),
    }
}

/// Whether one short line can show it exactly.
fn is_inline(value: &str) -> bool {
    !value.is_empty() && text::one_line(value) == value && text::width(value) <= INLINE_COLUMNS
}

fn span(value: &str) -> String {
    let (value, ticks) = (visible(value).replace('\n', " "), ticks_around(value, 1));
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{value}{pad}{ticks}")
}

fn block(value: &str) -> String {
    let (value, fence) = (visible(value), ticks_around(value, 3));
    format!(
        "{fence}\n{}\n{fence}",
        value.strip_suffix('\n').unwrap_or(&value)
    )
}

fn ticks_around(value: &str, least: usize) -> String {
    let longest = value.split(|it| it != '`').map(str::len).max();
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

/// A lone carriage return ends a PowerShell command, and would be drawn as a space.
fn visible(value: &str) -> String {
    let value = value.replace("\r\n", "\n").replace('\r', "␍\n");
    value
        .split('\t')
        .map(text::printable)
        .collect::<Vec<_>>()
        .join("\t")
}
