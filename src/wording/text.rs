//! Words in both languages, until it is known who reads them.

use std::borrow::Cow;
use std::fmt::Display;

use super::Language;

/// It has no `Display`, so each use says who the reader is. In JSON it is English.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    english: Cow<'static, str>,
    chinese: Cow<'static, str>,
}

impl Text {
    pub(super) fn new(
        english: impl Into<Cow<'static, str>>,
        chinese: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            english: english.into(),
            chinese: chinese.into(),
        }
    }

    /// What is not ours to translate: a path, a name, or another program's message.
    pub fn verbatim(words: impl Display) -> Self {
        Self::new(words.to_string(), words.to_string())
    }

    /// For layout. A sentence is never put together from pieces.
    pub fn each(write: impl Fn(Language) -> String) -> Self {
        Self::new(write(Language::English), write(Language::Chinese))
    }

    /// For a model, a program or the log.
    pub fn english(&self) -> &str {
        &self.english
    }

    /// For the person who ran this command.
    pub fn shown(&self) -> String {
        self.to(Language::of_person())
    }
}

/// What can fill a sentence's placeholder: a `Text`, or anything that has only one form.
pub trait Part {
    fn to(&self, language: Language) -> String;
}

impl<T: Display> Part for T {
    fn to(&self, _: Language) -> String {
        self.to_string()
    }
}

impl Part for Text {
    fn to(&self, language: Language) -> String {
        match language {
            Language::English => self.english.to_string(),
            Language::Chinese => self.chinese.to_string(),
        }
    }
}

impl Part for &Text {
    fn to(&self, language: Language) -> String {
        Text::to(self, language)
    }
}

impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.english)
    }
}
