//! Reading a value that came as another type than the schema names.

use serde_json::Value;

use crate::question::Verdict;
use crate::text::shorten;

/// The array or object that a string holds as JSON, or else the value itself.
pub fn unpacked(value: Value) -> Value {
    let inner = value
        .as_str()
        .and_then(|text| serde_json::from_str::<Value>(text).ok());
    inner
        .filter(|it| it.is_array() || it.is_object())
        .unwrap_or(value)
}

/// One thing alone is a list of one.
pub fn list(value: &Value) -> Vec<Value> {
    match unpacked(value.clone()) {
        Value::Array(items) => items,
        one => vec![one],
    }
}

pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn text_within(limit: usize) -> impl Fn(&Value) -> Option<String> {
    move |value| text(value).filter(|text| text.chars().count() <= limit)
}

pub fn switch(value: &Value) -> Option<bool> {
    match text(value)?.trim().to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        word => Verdict::named(word).map(|said| said == Verdict::Yes),
    }
}

pub fn number(value: &Value) -> Option<f64> {
    text(value)?
        .trim()
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}

/// For a `type` such as `single_choice` or `checkbox`. "Multiple choice" often means one pick.
pub fn is_multi_kind(value: &Value) -> Option<bool> {
    match value
        .as_str()?
        .to_lowercase()
        .replace(['_', '-', ' '], "")
        .as_str()
    {
        "multi" | "multiple" | "multiselect" | "checkbox" | "checkboxes" => Some(true),
        "single" | "choice" | "singlechoice" | "singleselect" | "select" | "radio" => Some(false),
        _ => None,
    }
}

/// Any value as Markdown, with nothing left out.
pub fn prose(value: &Value) -> String {
    let items = value
        .as_array()
        .and_then(|all| all.iter().map(text).collect::<Option<Vec<_>>>());
    let bullets =
        items.map(|all| Vec::from_iter(all.iter().map(|it| format!("- {it}"))).join("\n"));
    (text(value).or(bullets)).unwrap_or_else(|| fenced("json", &format!("{value:#}")))
}

pub fn lines(value: &Value) -> String {
    let line = |item: &Value| text(item).unwrap_or_else(|| format!("{item:#}"));
    match value {
        Value::Array(items) => Vec::from_iter(items.iter().map(line)).join("\n"),
        one => line(one),
    }
}

pub fn fenced(language: &str, code: &str) -> String {
    if code.trim_start().starts_with("```") {
        return code.to_owned();
    }
    let longest_run = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

/// Repair writes `null` for what was not sent.
pub fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            let sent = fields.iter().filter(|(_, it)| !it.is_null());
            sent.map(|(key, it)| (key.clone(), without_nulls(it)))
                .collect()
        }
        other => other.clone(),
    }
}

/// Enough of a value for the model to know it again.
pub fn short_json(value: &Value) -> String {
    let start: String = value.to_string().chars().take(1_000).collect();
    shorten(&start, 300)
}
