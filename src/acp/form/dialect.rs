//! Where each agent puts the question, its header, help for an option and the person's own words.

use serde_json::{Map, Value};

use super::field::Property;
use super::text;
use crate::hosts::{self, forms::AcpDialect};
use crate::question::{Kind, Question};
use crate::wording::question::optional;
use crate::wording::{Language, Part};

type Properties = Map<String, Value>;

/// `None` for any other agent, or an MCP server's form that an agent passes on.
#[derive(Clone, Copy)]
pub struct Dialect(Option<&'static AcpDialect>);

impl Dialect {
    pub fn of(params: &Value, properties: &Properties) -> Self {
        Self(hosts::dialects().find(|dialect| (dialect.recognises)(params, properties)))
    }

    pub fn is_plain(self) -> bool {
        self.0.is_none()
    }

    pub fn read(
        self,
        params: &Value,
        properties: &Properties,
    ) -> Result<Vec<(Question, Property)>, String> {
        let mut read = Vec::new();
        for (key, schema) in properties {
            if self.owner_of_note(key, properties).is_some() {
                continue;
            }
            let place = FieldPosition {
                is_first: read.is_empty(),
                is_alone: properties.len() == 1,
                is_required: is_required(params, key),
            };
            let (header, wording) = self.wording(params, key, schema, place);
            let (mut question, mut field) = Property::read(key, schema, wording)?;
            let is_its_note = |other: &&String| self.owner_of_note(other, properties) == Some(key);
            field.note_key = properties.keys().find(is_its_note).cloned();
            // The agents' own tools take the answers given and do without the skipped ones.
            field.required = self.is_plain() && place.is_required;
            self.refine(&mut question, &mut field);
            question.header = header.filter(|h| *h != question.text).map(Into::into);
            read.push((question, field));
        }
        Ok(read)
    }

    /// The question's key, if `key` is only the box for free text beside it.
    fn owner_of_note<'a>(self, key: &str, properties: &'a Properties) -> Option<&'a String> {
        let owner = (self.0?.owner_of_note)(key, properties.get(key)?)?;
        properties.keys().find(|k| *k == owner && owner != key)
    }

    /// The header and the question. With several questions, the agents' own tools put only a
    /// stock phrase in `message`.
    fn wording<'a>(
        self,
        params: &Value,
        key: &str,
        schema: &'a Value,
        place: FieldPosition,
    ) -> (Option<&'a str>, String) {
        let (title, description) = (text(&schema["title"]), text(&schema["description"]));
        let (header, question) = match self.0 {
            Some(dialect) if dialect.asks_in_title => (description, title),
            Some(_) => (title, description),
            None => {
                let header = title.filter(|_| description.is_some() || place.is_alone);
                return (header, plain_wording(params, key, schema, place));
            }
        };
        let question = question.or(text(&params["message"]));
        (header, question.or(header).unwrap_or(key).into())
    }

    fn refine(self, question: &mut Question, field: &mut Property) {
        if field.note_key.is_some() {
            question.takes_note = true;
            question.custom_reply = !question.options.is_empty();
        }
        // To a question tool, no pick is no answer.
        if let Kind::Multi { min, max } = &mut question.kind
            && !self.is_plain()
        {
            *min = (*min).max(1).min(*max);
        }
        let Some(dialect) = self.0 else { return };
        if let Some(other) = dialect.other_option.filter(|_| question.custom_reply) {
            replace_other_option(question, field, other);
        }
        if dialect.appends_help {
            move_help_to_options(question);
        }
    }
}

#[derive(Clone, Copy)]
struct FieldPosition {
    is_first: bool,
    is_alone: bool,
    is_required: bool,
}

fn is_required(params: &Value, key: &str) -> bool {
    let required = params["requestedSchema"]["required"].as_array();
    required.is_some_and(|keys| keys.iter().any(|required| required == key))
}

/// All that a form says outside its fields.
pub fn introduction(params: &Value) -> String {
    let schema = &params["requestedSchema"];
    let parts = [&schema["title"], &params["message"], &schema["description"]];
    paragraphs(parts.map(text))
}

fn plain_wording(params: &Value, key: &str, schema: &Value, place: FieldPosition) -> String {
    let introduction = introduction(params);
    let introduction = Some(introduction.as_str()).filter(|i| place.is_first && !i.is_empty());
    let name = text(&schema["title"]).unwrap_or(key);
    let needs_name = !place.is_alone || introduction.is_none();
    let own = text(&schema["description"]).or(needs_name.then_some(name));
    let wording = paragraphs([introduction, own]);
    if place.is_alone || place.is_required {
        return wording;
    }
    optional(&wording).to(Language::beside(&wording))
}

fn paragraphs<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    let mut parts = Vec::from_iter(parts.into_iter().flatten());
    parts.dedup();
    parts.join("\n\n")
}

/// Our "Custom reply" does that option's job. One that the model wrote, with its own help, stays.
fn replace_other_option(
    question: &mut Question,
    field: &mut Property,
    (label, words): (&str, &str),
) {
    let options = &mut question.options;
    let Some(at) = options.iter().position(|o| o.label == label) else {
        return;
    };
    field.when_custom = Some(label.into());
    let help = options[at].description.as_ref();
    if options.len() > 1 && help.is_none_or(|help| help.contains(words)) {
        options.remove(at);
    }
}

fn move_help_to_options(question: &mut Question) {
    for option in question.options.iter_mut().rev() {
        let start = format!("\n{}:", option.label);
        if let Some((before, help)) = question.text.rsplit_once(&start) {
            let help = Some(help.trim()).filter(|help| !help.is_empty());
            option.description = help.map(Into::into).or(option.description.take());
            question.text = before.trim_end().into();
        }
    }
}
