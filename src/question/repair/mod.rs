//! A tool call as a model really writes it, turned into the call that the schema asks for.
//!
//! Only what has one clear meaning is repaired. A hint that cannot be used is left out, and the
//! model is told. Anything else is passed on as it came, for the validator to refuse.

mod loose;
mod options;
#[cfg(test)]
mod tests;
mod values;

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{BadArgument, Request, Tool, limits, read_timeout};
use crate::settings::{MAX_TIMEOUT_MS, MIN_TIMEOUT_MS};
use loose::{Loose, Remarks};
use options::Options;
pub use values::switch as read_switch;
use values::{list, number, short_json, switch, text, text_within, unpacked};

const QUESTION: &str = "question prompt message text query content q ask questiontext 问题";
const HEADER: &str = "header title topic heading subject name 标题";
const OPTIONS: &str = "options choices items answers values enum suggestions 选项";
const DEFAULT: &str = "default defaults defaultvalue defaultoption defaultchoice defaultanswer \
    recommended recommendation recommendedoption suggested suggestion initialvalue 默认 默认值 推荐";
const MULTI: &str = "multiselect multiple multi allowmultiple ismultiselect multichoice";
const CUSTOM: &str = "allowfreetext allowcustom allowother allowfreeform freetext allowcustominput";
/// Text that was meant for the person, which a yes must not go without.
const PROSE: &str = "details detail description context body preview plan steps summary reason \
    explanation warning action message text content prompt 详情 说明";
const CODE: &str = "diff patch sql command code script";

/// A call that can be asked.
pub struct Understood {
    pub request: Request,
    pub timeout: Option<Duration>,
    /// For the model: what was ignored, or read in a way that it may not expect.
    pub remarks: Vec<String>,
}

/// An error is for the model. It says what arrived, and shows the right shape.
pub fn understand(tool: Tool, arguments: &Map<String, Value>) -> Result<Understood, String> {
    let remarks = Remarks::default();
    let mut sent = Loose::new(arguments.clone(), String::new(), &remarks);
    sent.unwrap("arguments args input params parameters");
    let timeout = timeout(&mut sent);
    let (shape, mut repaired) = match tool {
        Tool::AskQuestions => (tool, batch(sent)),
        Tool::HumanInteraction => (tool, check_in(sent)),
        _ => single(sent, Some(tool)),
    };
    repaired["timeout_ms"] = timeout.into();
    let fields = repaired.as_object().cloned().unwrap_or_default();
    let read = || {
        Ok((
            Request::from_arguments(shape, &fields)?,
            read_timeout(&fields)?,
        ))
    };
    let (mut request, timeout) = read().map_err(|bad| explain(tool, &bad, &repaired, arguments))?;
    request.tool = tool;
    Ok(Understood {
        request,
        timeout,
        remarks: remarks.into_sentences(),
    })
}

fn explain(tool: Tool, bad: &BadArgument, repaired: &Value, sent: &Map<String, Value>) -> String {
    let pointer = format!("/{}", bad.field.replace(['[', '.'], "/").replace(']', ""));
    let arrived = match repaired.pointer(&pointer).filter(|it| !it.is_null()) {
        Some(value) => format!(
            "It arrived as {}",
            short_json(&values::without_nulls(value))
        ),
        None => format!("The arguments arrived as {}", short_json(&json!(sent))),
    };
    let options = json!([{"label": "pnpm", "description": "Fast"}, {"label": "npm"}]);
    let example = match tool {
        Tool::AskChoice | Tool::AskMultiSelect => json!({"question": "Which?", "options": options}),
        Tool::AskConfirm => json!({"question": "Drop orders?", "confirm_word": "orders"}),
        Tool::AskText => json!({"question": "Which name?"}),
        Tool::AskQuestions => json!({
            "questions": [{"question": "Which?", "options": options}, {"question": "Which name?"}],
        }),
        Tool::HumanInteraction => json!({
            "summary": "Fixed it", "difficulties": "", "conversationId": "a",
            "nextOptions": r#"["Add tests"]"#,
        }),
    };
    format!("{bad} {arrived}. A right call of {tool}: {example}")
}

fn timeout(sent: &mut Loose) -> Option<u64> {
    // A bare `timeout` may be in either unit, so it is ignored like any unknown key.
    let units = [
        ("timeoutms timeoutmillis", 1.0),
        ("timeoutseconds timeoutsec timeouts", 1e3),
    ];
    let (names, unit) = units.into_iter().find(|(names, _)| sent.has(names))?;
    let usable = |value: &Value| {
        let asked = number(value)? * unit;
        (asked <= 0.0 || asked >= MIN_TIMEOUT_MS as f64).then_some(asked as u64)
    };
    let asked = sent.hint(names, usable).filter(|&asked| asked > 0)?;
    if asked > MAX_TIMEOUT_MS {
        sent.remark(format!("`timeout_ms` was lowered to {MAX_TIMEOUT_MS}."));
    }
    Some(asked.min(MAX_TIMEOUT_MS))
}

fn batch(mut sent: Loose) -> Value {
    let Some(items) = sent.take("questions items prompts fields") else {
        let is_one_question = sent.has(QUESTION) || sent.has(HEADER);
        return json!({"questions": is_one_question.then(|| [single(sent, None).1])});
    };
    let items = match unpacked(items) {
        Value::Array(items) => items,
        one @ (Value::Object(_) | Value::String(_)) => vec![one],
        other => return json!({"questions": other}),
    };
    let repair = |(index, item)| match unpacked(item) {
        Value::Object(fields) => single(sent.inner(fields, &format!("questions[{index}]")), None).1,
        Value::String(question) => json!({"question": question}),
        other => other,
    };
    let questions = Value::from_iter(items.into_iter().enumerate().map(repair));
    json!({"questions": questions, "details": details(&mut sent), "images": images(&mut sent)})
}

/// One question, and the tool whose shape it has. `called` is `None` in a batch.
fn single(mut sent: Loose, called: Option<Tool>) -> (Tool, Value) {
    // Claude Code's own tool takes a list even for one question.
    sent.unwrap("questions question");
    let question = sent.take(QUESTION);
    let (header, details) = (sent.hint(HEADER, text), details(&mut sent));
    let (question, header, details) = match (question, header) {
        (Some(question), header) => (Some(question), header, details),
        (None, Some(header)) => (Some(header.into()), None, details),
        (None, None) => (details.map(Value::from), None, None),
    };
    // A header that is too long for its place is still text for the person.
    let (header, details) = match header {
        Some(long) if long.chars().count() > limits::LABEL => (
            None,
            Some(Vec::from_iter([long].into_iter().chain(details)).join("\n\n")),
        ),
        header => (header, details),
    };
    let (shape, mut repaired) = match called {
        Some(Tool::AskConfirm) => (Tool::AskConfirm, confirmation(&mut sent)),
        Some(Tool::AskText) | None if !sent.has(OPTIONS) => (Tool::AskText, text_box(&mut sent)),
        _ => with_options(&mut sent, called),
    };
    repaired["question"] = question.into();
    repaired["header"] = header.into();
    repaired["details"] = details.into();
    repaired["images"] = images(&mut sent);
    (shape, repaired)
}

fn details(sent: &mut Loose) -> Option<String> {
    let mut parts = Vec::from_iter(sent.take_all(PROSE).map(|(_, it)| values::prose(&it)));
    let code = sent.take_all(CODE);
    parts.extend(code.map(|(name, it)| values::fenced(&name, &values::lines(&it))));
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

fn images(sent: &mut Loose) -> Value {
    let paths = |value: &Value| list(value).iter().map(text).collect::<Option<Vec<_>>>();
    json!(sent.hint(
        "images image imagepaths imagepath screenshots screenshot",
        paths
    ))
}

fn confirmation(sent: &mut Loose) -> Value {
    let word = sent.take("confirmword confirmationword confirmphrase confirmationphrase");
    // The word is a guard, so one that cannot be read is an error.
    let word = word.filter(|word| *word != false).map(|word| match word {
        Value::Number(number) => number.to_string().into(),
        other => other,
    });
    json!({"confirm_word": word, "default": sent.hint(DEFAULT, switch)})
}

fn text_box(sent: &mut Loose) -> Value {
    json!({
        "placeholder": sent.hint("placeholder hint example", text_within(limits::PLACEHOLDER)),
        "default": sent.hint(DEFAULT, text_within(limits::DEFAULT)),
    })
}

fn with_options(sent: &mut Loose, called: Option<Tool>) -> (Tool, Value) {
    let kind = sent.hint("type kind mode", values::is_multi_kind);
    // A filler `false` does not turn the tool that was called into another.
    let is_multi =
        sent.hint(MULTI, switch).or(kind) == Some(true) || called == Some(Tool::AskMultiSelect);
    let mut custom = sent.hint(CUSTOM, switch);
    let mut options = match Options::read(sent.take(OPTIONS).unwrap_or_default(), sent) {
        Ok(options) => options,
        Err(as_sent) => return (Tool::AskChoice, json!({"options": as_sent})),
    };
    if custom != Some(false) && options.merge_other(sent) {
        custom = Some(true);
    }
    let default = sent.hint(DEFAULT, |value| options.labels_named(value, is_multi));
    let mut default = default.unwrap_or_else(|| options.recommended());
    let mut repaired = json!({"allow_free_text": custom, "multi_select": is_multi});
    if is_multi {
        let mut bound = |names| sent.hint(names, |it| number(it).filter(|n| n.fract() == 0.0));
        let min = bound("min minselect minselections minitems minchoices minimum");
        let max = bound("max maxselect maxselections maxitems maxchoices maximum");
        repaired["min"] = min.map(|min| min.max(0.0) as u64).into();
        let is_limit = |max: &f64| *max > 0.0 && (*max as usize) < options.len();
        repaired["max"] = max.filter(is_limit).map(|max| max as u64).into();
        repaired["default"] = default.into();
    } else {
        repaired["default"] = default.drain(..).next().into();
    }
    repaired["options"] = options.into_json();
    let shape = if is_multi {
        Tool::AskMultiSelect
    } else {
        Tool::AskChoice
    };
    (shape, repaired)
}

fn check_in(mut sent: Loose) -> Value {
    let summary = sent
        .take("summary message question")
        .map(|it| values::prose(&it));
    let steps = sent
        .take("nextoptions nextsteps options choices")
        .unwrap_or_default();
    let steps = Options::read(steps, &sent).map_or_else(|as_sent| as_sent, Options::into_json);
    json!({
        "summary": summary,
        "difficulties": sent.take("difficulties").map(|it| values::prose(&it)),
        "conversationId": sent.hint("conversationid", text),
        "nextOptions": steps,
    })
}
