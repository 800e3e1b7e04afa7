//! A list of options in any of the shapes that models give it.

use serde_json::{Value, json};

use super::loose::{Loose, is_filler};
use super::values::{list, prose, short_json, switch, text, unpacked};
use crate::question::labels::{is_other, without_recommendation};
use crate::question::{SEPARATORS, limits};

const LABEL: &str = "label title name text option choice value id key";
const DESCRIPTION: &str = "description desc details detail explanation hint help subtitle";

pub struct Options(Vec<Sent>);

#[derive(PartialEq)]
struct Sent {
    label: Value,
    description: Option<String>,
    preview: Option<String>,
    /// A `value` or an `id` beside the label, by which `default` may name it.
    alias: Option<String>,
    is_recommended: bool,
}

impl Options {
    /// What is no list in any reading is handed back.
    pub fn read(sent: Value, owner: &Loose) -> Result<Self, Value> {
        let items = match unpacked(sent) {
            Value::Array(items) if items.len() <= 2 * limits::OPTIONS => items,
            // Labels, each with its description.
            Value::Object(all)
                if !all.contains_key("label") && all.values().all(Value::is_string) =>
            {
                let pair = |(label, about)| json!({"label": label, "description": about});
                all.into_iter().map(pair).collect()
            }
            // A comma may be part of a label, but a line break or a Chinese list mark is not.
            Value::String(all)
                if !all.starts_with(['[', '{'])
                    && let Some(mark) =
                        ['\n', '、'].into_iter().find(|&it| all.trim().contains(it)) =>
            {
                all.split(mark).map(|label| label.trim().into()).collect()
            }
            other => return Err(other),
        };
        let mut options = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let option = Sent::read(item, &format!("options[{index}]"), owner);
            options.extend(option.filter(|it| !options.contains(it)));
        }
        Ok(Self(options))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes out an "Other" of the model's own, since the custom reply is that. True if there was one.
    pub fn merge_other(&mut self, owner: &Loose) -> bool {
        let is_ours = |it: &Sent| it.label.as_str().is_some_and(is_other);
        let Some(at) = self.0.iter().position(is_ours).filter(|_| self.len() > 1) else {
            return false;
        };
        let label = short_json(&self.0.remove(at).label);
        owner.remark(format!(
            "Your option {label} was offered as the custom reply."
        ));
        true
    }

    /// The labels that a `default` names, or `None` if any part of it names none.
    pub fn labels_named(&self, default: &Value, is_multi: bool) -> Option<Vec<String>> {
        let name_of = |item: &Value| text(item.get("label").unwrap_or(item));
        let each = |names: Vec<String>| names.iter().map(|it| self.label_named(it)).collect();
        let labels: Option<Vec<_>> = text(default)
            .and_then(|whole| each(vec![whole]))
            .or_else(|| each(list(default).iter().map(name_of).collect::<Option<_>>()?))
            .or_else(|| {
                each(
                    default
                        .as_str()?
                        .split(SEPARATORS)
                        .map(Into::into)
                        .collect(),
                )
            });
        labels.filter(|labels| is_multi || labels.len() == 1)
    }

    fn label_named(&self, name: &str) -> Option<String> {
        let plain = |label: &str| without_recommendation(label).trim().to_lowercase();
        let only = |fits: &dyn Fn(&str, &Sent) -> bool| {
            let labelled = self
                .0
                .iter()
                .filter_map(|it| Some((it.label.as_str()?, it)));
            let mut fitting = labelled.filter(|(label, option)| fits(label, option));
            let (label, _) = fitting.next().filter(|_| fitting.next().is_none())?;
            Some(label.to_owned())
        };
        only(&|label, _| label == name)
            .or_else(|| only(&|label, _| plain(label) == plain(name)))
            .or_else(|| only(&|_, option| option.alias.as_deref() == Some(name)))
    }

    /// Those that recommend themselves.
    pub fn recommended(&self) -> Vec<String> {
        let marked = self.0.iter().filter(|it| it.is_recommended);
        marked.filter_map(|it| text(&it.label)).collect()
    }

    pub fn into_json(self) -> Value {
        let json = |it: Sent| json!({"label": it.label, "description": it.description, "preview": it.preview});
        self.0.into_iter().map(json).collect()
    }
}

impl Sent {
    /// `None` for a filler.
    fn read(item: Value, place: &str, owner: &Loose) -> Option<Self> {
        let fields = match unpacked(item.clone()) {
            // A label may itself be a piece of JSON.
            Value::Object(fields) if item.is_object() || fields.contains_key("label") => fields,
            _ => serde_json::Map::from_iter([("label".into(), item)]),
        };
        if fields.values().all(is_filler) {
            return None;
        }
        let alias = ["value", "id", "key"]
            .iter()
            .find_map(|key| text(fields.get(*key)?));
        let mut sent = owner.inner(fields, place);
        let label = sent
            .take(LABEL)
            .or_else(|| sent.take(DESCRIPTION))
            .unwrap_or_default();
        let label = text(&label).map_or(label, Value::from);
        let has_mark = label
            .as_str()
            .is_some_and(|it| without_recommendation(it) != it);
        Some(Self {
            description: sent.take(DESCRIPTION).map(|it| prose(&it)),
            preview: sent.take("preview markdown").map(|it| prose(&it)),
            is_recommended: sent.hint(
                "recommended isrecommended default isdefault checked selected",
                switch,
            ) == Some(true)
                || has_mark,
            label,
            alias,
        })
    }
}
