//! One form: its schema, and reading what came back. The field names are the original tool's.

use serde_json::{Map, Value, json};

#[derive(Clone, Debug)]
pub struct Card {
    pub message: String,
    pub(super) key: &'static str,
    pub(super) title: String,
    /// A line under the field.
    pub(super) footnote: Option<String>,
    pub(super) field: Field,
    pub(super) titled_options: bool,
    /// Whether the host selects the first row where we name none.
    pub(super) starts_on_first_row: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Field {
    One {
        rows: Vec<Row>,
        cursor: Option<Action>,
    },
    Many {
        rows: Vec<Row>,
        min: usize,
        max: usize,
    },
    Switches {
        rows: Vec<Row>,
    },
    Text {
        default: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// For an option, its label exactly.
    pub value: String,
    pub title: String,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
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
pub(super) enum Entered {
    Nothing,
    Rows(Vec<Action>),
    Text(String),
    /// Values that are not on the card, such as those typed in a host's own "Other" row.
    Stray {
        known: Vec<Action>,
        text: String,
    },
    Unreadable,
}

impl Card {
    /// The parameters of `elicitation/create`.
    pub fn params(&self) -> Value {
        let mut schema = json!({"type": "object", "properties": self.properties()});
        if !matches!(self.field, Field::Switches { .. }) {
            schema["required"] = json!([self.key]);
        }
        let mut params = json!({"message": self.message, "requestedSchema": schema});
        if self.titled_options {
            params["mode"] = "form".into();
        }
        params
    }

    fn properties(&self) -> Map<String, Value> {
        let titled = |rows: &[Row]| -> Value {
            rows.iter()
                .map(|row| json!({"const": row.value, "title": row.title}))
                .collect()
        };
        let mut property = json!({"type": "string", "title": self.title});
        if let Some(footnote) = &self.footnote {
            property["description"] = footnote.as_str().into();
        }
        match &self.field {
            Field::One { rows, cursor } => {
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
            Field::Many { rows, min, max } => {
                property["type"] = "array".into();
                property["items"] = json!({"anyOf": titled(rows)});
                property["minItems"] = (*min).into();
                property["maxItems"] = (*max).into();
            }
            Field::Switches { rows } => {
                let switch = |row: &Row| json!({"type": "boolean", "title": row.title});
                let keyed = rows.iter().enumerate();
                return keyed
                    .map(|(index, row)| (switch_key(index), switch(row)))
                    .collect();
            }
            Field::Text { default } => {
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
            (Field::Text { default }, Entered::Text(text)) => {
                text.trim() == default.as_deref().unwrap_or_default().trim()
            }
            (Field::One { rows, cursor }, Entered::Rows(picked)) => {
                let first = rows.first().filter(|_| self.starts_on_first_row);
                picked == cursor.or(first.map(|row| row.action)).as_slice()
            }
            (Field::One { .. }, Entered::Stray { text, .. }) => text.is_empty(),
            (Field::Many { .. } | Field::Switches { .. }, Entered::Rows(on)) => on.is_empty(),
            _ => false,
        }
    }

    pub(super) fn read(&self, content: &Value) -> Entered {
        let value = &content[self.key];
        match (&self.field, value) {
            (Field::Switches { rows }, _) => read_switches(rows, content),
            (_, Value::Null) => Entered::Nothing,
            (Field::Text { .. }, Value::String(text)) => Entered::Text(text.clone()),
            (Field::One { rows, .. }, Value::String(_)) => {
                find_rows(rows, std::slice::from_ref(value))
            }
            (Field::Many { rows, .. }, Value::Array(values)) => find_rows(rows, values),
            _ => Entered::Unreadable,
        }
    }
}

/// Padded, because some hosts sort the fields by key.
fn switch_key(index: usize) -> String {
    format!("option_{:02}", index + 1)
}

fn read_switches(rows: &[Row], content: &Value) -> Entered {
    let (mut on, mut any) = (Vec::new(), false);
    for (index, row) in rows.iter().enumerate() {
        match content[switch_key(index)] {
            Value::Null => continue,
            Value::Bool(true) => on.push(row.action),
            Value::Bool(false) => {}
            _ => return Entered::Unreadable,
        }
        any = true;
    }
    if any {
        Entered::Rows(on)
    } else {
        Entered::Nothing
    }
}

fn find_rows(rows: &[Row], values: &[Value]) -> Entered {
    let (mut known, mut strays) = (Vec::new(), Vec::new());
    for value in values {
        let Some(value) = value.as_str() else {
            return Entered::Unreadable;
        };
        match rows.iter().find(|row| row.value == value) {
            Some(row) => known.push(row.action),
            None => strays.push(value),
        }
    }
    if strays.is_empty() {
        return Entered::Rows(known);
    }
    let text = strays.join(", ");
    Entered::Stray { known, text }
}
