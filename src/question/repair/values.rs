//! Reading a value that came as another type than the schema names, and showing any value.

use serde_json::{Number, Value};

use crate::question::Verdict;
use crate::text::{fenced, shorten};

/// The array or object that a string holds as JSON, or else the value itself.
pub fn unpacked(value: Value) -> Value {
    match value.as_str().map(serde_json::from_str) {
        Some(Ok(inner @ (Value::Array(_) | Value::Object(_)))) => inner,
        _ => value,
    }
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
        Value::Number(number) if is_exact(number) => Some(number.to_string()),
        Value::Bool(switch) => Some(switch.to_string()),
        _ => None,
    }
}

pub fn text_within(value: &Value, limit: usize) -> Option<String> {
    text(value).filter(|text| text.chars().count() <= limit)
}

/// A host parses the arguments before we do, so `3.10` arrives as `3.1`, and a long integer may
/// arrive rounded.
fn is_exact(number: &Number) -> bool {
    number
        .as_i64()
        .is_some_and(|whole| whole.unsigned_abs() < 1 << 53)
}

/// Refuses a value with a number in it that may not be the one that the model wrote.
pub fn require_exact(name: &str, value: &Value) -> Result<(), String> {
    match value {
        Value::Number(number) if !is_exact(number) => Err(format!(
            "A number in {name} arrived as {number}, which may not be how you wrote it. Send it as a string."
        )),
        Value::Array(items) => items.iter().try_for_each(|item| require_exact(name, item)),
        Value::Object(fields) => fields
            .values()
            .try_for_each(|field| require_exact(name, field)),
        _ => Ok(()),
    }
}

pub fn switch(value: &Value) -> Option<bool> {
    match text(value)?.trim().to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        word => Verdict::named(word).map(|said| said == Verdict::Yes),
    }
}

pub fn number(value: &Value) -> Option<f64> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite())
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

/// A text, or a list of texts, as the Markdown that it was meant to be.
pub fn prose(value: &Value) -> Option<String> {
    let Value::Array(items) = value else {
        return text(value);
    };
    let bullets = items.iter().map(|item| Some(format!("- {}", text(item)?)));
    Some(bullets.collect::<Option<Vec<_>>>()?.join("\n"))
}

/// Markdown that reads as exactly this name and this value.
pub fn named(name: &str, value: &Value) -> String {
    let name = inline(name).unwrap_or_else(|| fenced("", name) + "\n");
    match text(value).as_deref().and_then(inline) {
        Some(value) => format!("{name}: {value}"),
        None => format!("{name}:\n{}", fenced("", &lines(value))),
    }
}

/// `None` if only a code block can hold it.
fn inline(text: &str) -> Option<String> {
    let is_prose = |c: char| c.is_alphanumeric() || " ,.'?!，。、？！".contains(c);
    if text.is_empty() || text.trim() != text || text.contains(|c: char| c == '`' || c.is_control())
    {
        None
    } else if text.starts_with(char::is_alphabetic)
        && text.contains([' ', '，', '。'])
        && text.chars().all(is_prose)
    {
        Some(text.to_owned())
    } else {
        Some(format!("`{text}`"))
    }
}

pub fn lines(value: &Value) -> String {
    let line = |item: &Value| text(item).unwrap_or_else(|| format!("{item:#}"));
    match value {
        Value::Array(items) => items.iter().map(line).collect::<Vec<_>>().join("\n"),
        one => line(one),
    }
}

/// Repair writes `null` for what was not sent.
pub fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            let sent = fields.iter().filter(|(_, field)| !field.is_null());
            sent.map(|(key, field)| (key.clone(), without_nulls(field)))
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
