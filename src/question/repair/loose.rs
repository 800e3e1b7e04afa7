//! An object whose keys may be spelt in any way, and which names those that nobody took.

use std::cell::RefCell;

use serde_json::{Map, Value};

use super::values::{short_json, unpacked};
use crate::text::{one_line, shorten};

#[derive(Default)]
pub struct Remarks {
    unknown: RefCell<Vec<String>>,
    sentences: RefCell<Vec<String>>,
}

impl Remarks {
    pub fn into_sentences(self) -> Vec<String> {
        let (unknown, mut sentences) = (self.unknown.into_inner(), self.sentences.into_inner());
        if !unknown.is_empty() {
            sentences.push(format!("Ignored, and never shown: {}.", unknown.join(", ")));
        }
        sentences
    }
}

/// Where a method takes `names`, they are in lower case without `_`, best first, between spaces.
pub struct Loose<'a> {
    fields: Vec<(String, Value)>,
    /// Where this object stands in the arguments, as in `questions[2].`.
    prefix: String,
    remarks: &'a Remarks,
}

impl<'a> Loose<'a> {
    pub fn new(object: Map<String, Value>, prefix: String, remarks: &'a Remarks) -> Self {
        let fields = object
            .into_iter()
            .filter(|(_, it)| !is_filler(it))
            .collect();
        Self {
            fields,
            prefix,
            remarks,
        }
    }

    pub fn inner(&self, object: Map<String, Value>, place: &str) -> Self {
        Self::new(object, format!("{}{place}.", self.prefix), self.remarks)
    }

    /// Lifts the fields of an object, or of a list of one, that holds what belongs here.
    pub fn unwrap(&mut self, names: &str) {
        let Some(at) = self.position(names) else {
            return;
        };
        let inner = match unpacked(self.fields[at].1.clone()) {
            Value::Array(mut one) if one.len() == 1 => one.remove(0),
            // A question may be about a piece of JSON, and say no more than that.
            _ if self.fields[at].1.is_string() && spelling(&self.fields[at].0) == "question" => {
                return;
            }
            other => other,
        };
        if let Value::Object(inner) = inner {
            self.fields.remove(at);
            self.fields
                .extend(inner.into_iter().filter(|(_, it)| !is_filler(it)));
        }
    }

    pub fn has(&self, names: &str) -> bool {
        self.position(names).is_some()
    }

    pub fn take(&mut self, names: &str) -> Option<Value> {
        Some(self.fields.remove(self.position(names)?).1)
    }

    /// In the order sent, each with its name.
    pub fn take_all(&mut self, names: &str) -> impl Iterator<Item = (String, Value)> + use<> {
        let is_named = |key: &str| names.split_whitespace().any(|it| it == spelling(key));
        let taken = self.fields.extract_if(.., |(key, _)| is_named(key));
        Vec::from_iter(taken.map(|(key, value)| (spelling(&key), value))).into_iter()
    }

    /// A value that the question can do without. One that `read` cannot use is remarked on.
    pub fn hint<T>(&mut self, names: &str, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let (key, value) = self.fields.remove(self.position(names)?);
        let usable = read(&value);
        if usable.is_none() {
            let (key, value) = (self.name(&key), short_json(&value));
            self.remark(format!(
                "{key} was ignored: {value} does not fit this question."
            ));
        }
        usable
    }

    pub fn remark(&self, sentence: String) {
        self.remarks.sentences.borrow_mut().push(sentence);
    }

    pub fn name(&self, key: &str) -> String {
        format!("`{}{}`", self.prefix, shorten(&one_line(key), 40))
    }

    fn position(&self, names: &str) -> Option<usize> {
        let keys = Vec::from_iter(self.fields.iter().map(|(key, _)| spelling(key)));
        (names.split_whitespace()).find_map(|name| keys.iter().position(|key| key == name))
    }
}

impl Drop for Loose<'_> {
    fn drop(&mut self) {
        let names = self.fields.iter().map(|(key, _)| self.name(key));
        self.remarks.unknown.borrow_mut().extend(names);
    }
}

fn spelling(key: &str) -> String {
    key.to_lowercase().replace(['_', '-', ' '], "")
}

/// Some models fill every field.
pub fn is_filler(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}
