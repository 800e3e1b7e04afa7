//! One form: its schema, and reading what came back. The field names are the original tool's.

use serde_json::{Map, Value, json};

#[derive(Clone, Debug)]
pub struct Card {
    pub message: String,
    pub(super) key: &'static str,
    pub(super) title: String,
    /// A line under the field.
    pub(super) footnote: Option<String>,
    pub(super) field: Control,
    pub(super) titled_options: bool,
    /// Whether the host selects the first row where we name none.
    pub(super) starts_on_first_row: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Control {
    One {
        rows: Vec<CardRow>,
        cursor: Option<RowAction>,
    },
    Many {
        rows: Vec<CardRow>,
        min: usize,
        max: usize,
    },
    Switches {
        rows: Vec<CardRow>,
    },
    Text {
        default: Option<String>,
    },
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
    Option(usize),
    /// Show the page that starts with this option.
    TurnTo(usize),
    Type,
    UseDefault,
    Done,
    End,
}

/// What a form held.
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

impl Card {
    /// The parameters of `elicitation/create`.
    pub fn params(&self) -> Value {
        let mut schema = json!({"type": "object", "properties": self.properties()});
        if !matches!(self.field, Control::Switches { .. }) {
            schema["required"] = json!([self.key]);
        }
        let mut params = json!({"message": self.message, "requestedSchema": schema});
        if self.titled_options {
            params["mode"] = "form".into();
        }
        params
    }

    fn properties(&self) -> Map<String, Value> {
        let titled = |rows: &[CardRow]| -> Value {
            rows.iter()
                .map(|row| json!({"const": row.value, "title": row.title}))
                .collect()
        };
        let mut property = json!({"type": "string", "title": self.title});
        if let Some(footnote) = &self.footnote {
            property["description"] = footnote.as_str().into();
        }
        match &self.field {
            Control::One { rows, cursor } => {
                if self.titled_options {
                    property["oneOf"] = titled(rows);
                } else {
                    property["enum"] = rows.iter().map(|row| row.value.as_str()).collect();
                    property["enumNames"] = rows.iter().map(|row| row.title.as_str()).collect();
                }
                if let Some(row) = rows.iter().find(|row| Some(row.action) == *cursor) {
                    property["default"] = row.value.as_str().into();
                }
            }
            Control::Many { rows, min, max } => {
                property["type"] = "array".into();
                property["items"] = json!({"anyOf": titled(rows)});
                property["minItems"] = (*min).into();
                property["maxItems"] = (*max).into();
            }
            Control::Switches { rows } => {
                let switch = |row: &CardRow| json!({"type": "boolean", "title": row.title});
                let keyed = rows.iter().enumerate();
                return keyed
                    .map(|(index, row)| (switch_key(index), switch(row)))
                    .collect();
            }
            Control::Text { default } => {
                property["minLength"] = 1.into();
                if let Some(default) = default {
                    property["default"] = default.as_str().into();
                }
            }
        }
        Map::from_iter([(self.key.to_owned(), property)])
    }

    /// Whether a host could have sent this without showing the form to anyone.
    pub(super) fn is_untouched(&self, content: &Value) -> bool {
        match (&self.field, self.read(content)) {
            (Control::Text { default }, Returned::Text(text)) => {
                text.trim() == default.as_deref().unwrap_or_default().trim()
            }
            (Control::One { rows, cursor }, Returned::Rows(picked)) => {
                let first = rows.first().filter(|_| self.starts_on_first_row);
                picked == cursor.or(first.map(|row| row.action)).as_slice()
            }
            (Control::One { .. }, Returned::Stray { text, .. }) => text.is_empty(),
            (Control::Many { .. } | Control::Switches { .. }, Returned::Rows(on)) => on.is_empty(),
            _ => false,
        }
    }

    pub(super) fn read(&self, content: &Value) -> Returned {
        let value = &content[self.key];
        match (&self.field, value) {
            (Control::Switches { rows }, _) => read_switches(rows, content),
            (_, Value::Null) => Returned::Nothing,
            (Control::Text { .. }, Value::String(text)) => Returned::Text(text.clone()),
            (Control::One { rows, .. }, Value::String(_)) => {
                find_rows(rows, std::slice::from_ref(value))
            }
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
