//! A list of options in any of the shapes that models give it.

use serde_json::{Map, Value, json};

use super::loose::{Loose, is_filler};
use super::values::{list, require_exact, switch, text, unpacked};
use crate::question::labels::{is_custom_reply, without_recommendation};
use crate::question::{SEPARATORS, Verdict, limits};

const LABEL: &str = "label title name text option choice value id key";
const DESCRIPTION: &str = "description desc details detail explanation hint help subtitle";
const RECOMMENDED: &str = "recommended isrecommended default isdefault checked selected";

#[derive(Default)]
pub struct Options {
    all: Vec<Sent>,
    /// What is no list in any reading, for the validator to refuse.
    unread: Option<Value>,
}

#[derive(PartialEq)]
struct Sent {
    label: Value,
    description: Option<String>,
    preview: Option<String>,
    is_recommended: bool,
}

impl Options {
    pub fn read(sent: Option<Value>, owner: &Loose) -> Result<Self, String> {
        let mut options = Self::default();
        let items = match unpacked(sent.unwrap_or_default()) {
            Value::Array(items) if items.len() <= 2 * limits::OPTIONS => items,
            // A comma or a Chinese list mark may be part of a label, but a line break is not.
            Value::String(all) if !all.starts_with(['[', '{']) && all.trim().contains('\n') => {
                all.lines().map(|label| label.trim().into()).collect()
            }
            other => {
                options.unread = Some(other);
                Vec::new()
            }
        };
        for (index, item) in items.into_iter().enumerate() {
            if let Some(option) = Sent::read(item, &format!("options[{index}]"), owner)?
                && !options.all.contains(&option)
            {
                options.all.push(option);
            }
        }
        Ok(options)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Removes "Other (please specify)", for which our own row has a box. True if it was there.
    pub fn take_custom_reply(&mut self) -> bool {
        let is_own = |option: &mut Sent| option.bare_label().is_some_and(is_custom_reply);
        self.all.len() > 1 && self.all.pop_if(is_own).is_some()
    }

    pub fn are_yes_and_no(&self) -> bool {
        let verdict = |option: &Sent| Verdict::named(option.bare_label()?);
        let verdicts: Vec<_> = self.all.iter().map(verdict).collect();
        verdicts == [Some(Verdict::Yes), Some(Verdict::No)]
    }

    /// The labels that a `default` names, or `None` if any part of it names none.
    pub fn labels_named(&self, default: &Value, is_multi: bool) -> Option<Vec<String>> {
        let named = |item: &Value| self.label_named(&text(item)?);
        let labels: Vec<_> = match named(default) {
            Some(label) => vec![label],
            None if unpacked(default.clone()).is_array() => {
                list(default).iter().map(named).collect::<Option<_>>()?
            }
            // In a batch, the schema has only a string for it.
            None => default
                .as_str()?
                .split(SEPARATORS)
                .map(|name| self.label_named(name))
                .collect::<Option<_>>()?,
        };
        (is_multi || labels.len() == 1).then_some(labels)
    }

    fn label_named(&self, name: &str) -> Option<String> {
        let plain = |label: &str| without_recommendation(label).trim().to_lowercase();
        let labels = self.all.iter().filter_map(|option| option.label.as_str());
        let alike: Vec<_> = labels.filter(|label| plain(label) == plain(name)).collect();
        match alike.as_slice() {
            [only] => Some((*only).to_owned()),
            _ => alike.contains(&name).then(|| name.to_owned()),
        }
    }

    /// Those that recommend themselves.
    pub fn recommended(&self) -> Vec<String> {
        let marked = self.all.iter().filter(|option| option.is_recommended);
        marked.filter_map(|option| text(&option.label)).collect()
    }

    pub fn into_json(self) -> Value {
        let json = |option: Sent| json!({"label": option.label, "description": option.description, "preview": option.preview});
        self.unread
            .unwrap_or_else(|| self.all.into_iter().map(json).collect())
    }
}

impl Sent {
    /// The label, if the option says nothing else.
    fn bare_label(&self) -> Option<&str> {
        let is_bare = self.description.is_none() && self.preview.is_none() && !self.is_recommended;
        self.label.as_str().filter(|_| is_bare)
    }

    /// `None` for a filler.
    fn read(item: Value, place: &str, owner: &Loose) -> Result<Option<Self>, String> {
        let fields = match unpacked(item.clone()) {
            // A label may itself be a piece of JSON.
            Value::Object(fields) if item.is_object() || fields.contains_key("label") => fields,
            _ => Map::from_iter([("label".into(), item)]),
        };
        if fields.values().all(is_filler) {
            return Ok(None);
        }
        let mut sent = owner.inner(fields, place);
        let label = sent
            .take(LABEL)
            .or_else(|| sent.take(DESCRIPTION))
            .unwrap_or_default();
        require_exact(&format!("`{place}`"), &label)?;
        let name = text(&label).unwrap_or_default();
        // A `value` that repeats the label says nothing more.
        sent.read("value id key", |value| {
            text(value).filter(|value| value.eq_ignore_ascii_case(&name))
        });
        Ok(Some(Self {
            is_recommended: sent.read(RECOMMENDED, switch) == Some(true)
                || without_recommendation(&name) != name,
            preview: sent.read("preview markdown", text),
            description: sent.into_text(DESCRIPTION)?,
            label: text(&label).map_or(label, Value::from),
        }))
    }
}
