//! One form: its schema, and reading what came back. The field names are the original tool's.

use std::ops::Range;

use serde_json::{Map, Value, json};

use crate::question::Row;

#[derive(Clone, Debug)]
pub struct HostCard {
    pub message: String,
    /// Never empty. Only a window has more than one.
    pub(super) fields: Vec<Field>,
    pub(super) coverage: Coverage,
    /// What a sign, typed alone into its text box, stands for.
    pub(super) signs: Vec<RowAction>,
    /// The digit that its last line asks for, as proof that the card was not cut.
    pub(super) key: Option<char>,
    pub(super) titled_options: bool,
    /// Whether the host selects the first row where we name none.
    pub(super) starts_on_first_row: bool,
}

/// What a person who replies to a card has had before them.
#[derive(Clone, Debug)]
pub(super) struct Coverage {
    /// Of the text.
    pub lines: Range<usize>,
    /// How many lines of the message come before them.
    pub starts_at: usize,
    /// Every option, uncut.
    pub has_options: bool,
}

impl Coverage {
    pub const ALL: Self = Self {
        lines: 0..usize::MAX,
        starts_at: 0,
        has_options: true,
    };
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub key: String,
    pub title: String,
    /// A line under the field.
    pub footnote: Option<String>,
    pub control: Control,
    pub default: Option<Value>,
    pub is_required: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Control {
    One(Vec<CardRow>),
    Many {
        rows: Vec<CardRow>,
        min: usize,
        max: usize,
    },
    Switches(Vec<CardRow>),
    Switch,
    Text,
}

#[derive(Clone, Debug)]
pub(super) struct CardRow {
    /// For an option, its label exactly.
    pub value: String,
    pub title: String,
    pub action: RowAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RowAction {
    /// One of the question's own rows. Those that follow only a card has.
    Pick(Row),
    UseDefault,
    /// Answers with this row, or else with the ticks or the suggestion, and not to be remembered.
    Once(Option<Row>),
    Done,
    UnreadYes,
    AddNote,
    /// Read the whole on further cards.
    Read,
    OpenPage,
    Back,
    /// Keep the answer that this question of a batch already has.
    Keep,
}

impl RowAction {
    pub fn row(&self) -> Option<Row> {
        match self {
            Self::Pick(row) => Some(*row),
            _ => None,
        }
    }

    /// As an English and a Chinese keyboard give it. Letters are left to the options.
    pub fn signs(self) -> &'static [&'static str] {
        match self {
            Self::AddNote => &["+", "＋"],
            Self::Read => &["="],
            Self::OpenPage => &["?", "？"],
            Self::Back => &["<", "《", "＜"],
            Self::Keep => &[">", "》", "＞"],
            _ => &[],
        }
    }
}

/// What a field held.
#[derive(Debug, PartialEq)]
pub(super) enum Returned {
    Nothing,
    Rows(Vec<RowAction>),
    Text(String),
    /// Values that are not on the card, such as those typed in a host's own "Other" row.
    Stray {
        known: Vec<RowAction>,
        text: String,
    },
    Unreadable,
}

impl HostCard {
    /// The parameters of `elicitation/create`.
    pub fn params(&self) -> Value {
        let properties = self
            .fields
            .iter()
            .flat_map(|it| it.properties(self.titled_options));
        let mut schema = json!({"type": "object", "properties": Map::from_iter(properties)});
        if !self.may_come_back_empty() {
            let required = self.fields.iter().filter(|it| it.is_required);
            schema["required"] = required.map(|it| it.key.as_str()).collect();
        }
        let mut params = json!({"message": self.message, "requestedSchema": schema});
        if self.titled_options {
            params["mode"] = "form".into();
        }
        params
    }

    pub(super) fn may_come_back_empty(&self) -> bool {
        !self.fields.iter().any(|it| it.is_required)
    }

    /// Whether a host could have sent this without showing the form to anyone.
    pub(super) fn is_untouched(&self, content: &Value) -> bool {
        let mut others = content.as_object().into_iter().flatten();
        let has_note = others
            .any(|(key, it)| key == "free_text" && self.field(key).is_none() && it.is_string());
        let is_as_sent = |field: &Field| match (&field.control, field.read(content)) {
            (Control::Text, Returned::Text(text)) => {
                text.trim()
                    == field
                        .default
                        .as_ref()
                        .and_then(Value::as_str)
                        .unwrap_or_default()
                        .trim()
            }
            (Control::One(rows), Returned::Rows(_)) => {
                let first = rows.first().filter(|_| self.starts_on_first_row);
                let entry = &content[&field.key];
                field.default.as_ref() == Some(entry)
                    || first.is_some_and(|row| *entry == row.value)
            }
            (Control::One(_), Returned::Stray { text, .. }) => text.is_empty(),
            (_, Returned::Rows(on)) => on.is_empty(),
            (_, returned) => returned == Returned::Nothing && !has_note,
        };
        self.fields.iter().all(is_as_sent)
    }

    pub(super) fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|it| it.key == key)
    }
}

impl Field {
    pub fn new(key: impl Into<String>, title: String, control: Control) -> Self {
        Self {
            key: key.into(),
            title,
            footnote: None,
            is_required: !matches!(control, Control::Switches(_) | Control::Switch),
            control,
            default: None,
        }
    }

    fn properties(&self, titled_options: bool) -> Vec<(String, Value)> {
        let titled = |rows: &[CardRow]| -> Value {
            rows.iter()
                .map(|row| json!({"const": row.value, "title": row.title}))
                .collect()
        };
        let mut property = json!({"type": "string", "title": self.title});
        if let Some(footnote) = &self.footnote {
            property["description"] = footnote.as_str().into();
        }
        match &self.control {
            Control::One(rows) if titled_options => property["oneOf"] = titled(rows),
            Control::One(rows) => {
                property["enum"] = rows.iter().map(|row| row.value.as_str()).collect();
                property["enumNames"] = rows.iter().map(|row| row.title.as_str()).collect();
            }
            Control::Many { rows, min, max } => {
                property["type"] = "array".into();
                property["items"] = json!({"anyOf": titled(rows)});
                property["minItems"] = (*min).into();
                property["maxItems"] = (*max).into();
            }
            Control::Switches(rows) => {
                let switch = |row: &CardRow| json!({"type": "boolean", "title": row.title});
                let keyed = rows.iter().enumerate();
                return keyed
                    .map(|(index, row)| (switch_key(index), switch(row)))
                    .collect();
            }
            Control::Switch => property["type"] = "boolean".into(),
            Control::Text if self.is_required => property["minLength"] = 1.into(),
            Control::Text => {}
        }
        if let Some(default) = &self.default {
            property["default"] = default.clone();
        }
        vec![(self.key.clone(), property)]
    }

    pub fn read(&self, content: &Value) -> Returned {
        let value = &content[&self.key];
        match (&self.control, value) {
            (Control::Switches(rows), _) => read_switches(rows, content),
            (_, Value::Null) | (Control::Switch, Value::Bool(false)) => Returned::Nothing,
            (Control::Text, Value::String(text)) => Returned::Text(text.clone()),
            (Control::One(rows), Value::String(_)) => find_rows(rows, std::slice::from_ref(value)),
            (Control::Many { rows, .. }, Value::Array(values)) => find_rows(rows, values),
            _ => Returned::Unreadable,
        }
    }
}

/// Padded, because some hosts sort the fields by key.
fn switch_key(index: usize) -> String {
    format!("option_{:02}", index + 1)
}

fn read_switches(rows: &[CardRow], content: &Value) -> Returned {
    let (mut on, mut any) = (Vec::new(), false);
    for (index, row) in rows.iter().enumerate() {
        match content[switch_key(index)] {
            Value::Null => continue,
            Value::Bool(true) => on.push(row.action),
            Value::Bool(false) => {}
            _ => return Returned::Unreadable,
        }
        any = true;
    }
    if any {
        Returned::Rows(on)
    } else {
        Returned::Nothing
    }
}

fn find_rows(rows: &[CardRow], values: &[Value]) -> Returned {
    let (mut known, mut strays) = (Vec::new(), Vec::new());
    for value in values {
        let Some(value) = value.as_str() else {
            return Returned::Unreadable;
        };
        match rows.iter().find(|row| row.value == value) {
            Some(row) => known.push(row.action),
            None => strays.push(value),
        }
    }
    if strays.is_empty() {
        return Returned::Rows(known);
    }
    let text = strays.join(", ");
    Returned::Stray { known, text }
}
