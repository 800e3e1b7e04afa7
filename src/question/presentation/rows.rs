//! The rows that a question offers, what they are called, and the keys that pick them.

use serde::{Deserialize, Serialize};

use crate::question::typed::{ALWAYS_WORDS, VERDICT_WORDS, fold};
use crate::question::{Choice, Kind, Question, Verdict, labels};
use crate::wording::{Language, Part, Text, question as words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Row {
    /// A position in `Question::options`.
    Option(usize),
    NoneOfThem,
    /// The person's own words: a custom reply, or a check-in's instruction.
    Custom,
    /// Ends the conversation at a check-in.
    End,
}

pub struct KeyedRow<'a> {
    pub row: Row,
    pub option: Option<&'a Choice>,
    /// What picks it when it is all that was typed. The first is the one to show.
    pub keys: Vec<String>,
    /// The first key, unless the label starts with that already.
    pub number: Option<String>,
    pub label: Text,
    /// "recommended" and "last time", as they apply.
    pub marks: Vec<Text>,
}

impl Question {
    /// The options, and then ours.
    pub fn rows(&self) -> Vec<Row> {
        let ours = [Row::NoneOfThem, Row::Custom, Row::End];
        let all = (0..self.options.len()).map(Row::Option).chain(ours);
        all.filter(|&row| self.has(row)).collect()
    }

    pub fn keyed_rows(&self) -> Vec<KeyedRow<'_>> {
        self.rows().into_iter().map(|row| self.row(row)).collect()
    }

    pub fn option_rows(&self) -> impl Iterator<Item = KeyedRow<'_>> {
        (0..self.options.len()).map(|at| self.row(Row::Option(at)))
    }

    pub fn has(&self, row: Row) -> bool {
        match (row, &self.kind) {
            (Row::Option(index), _) => index < self.options.len(),
            (Row::Custom | Row::End, Kind::CheckIn { .. }) => true,
            (Row::NoneOfThem, Kind::Multi { min, .. }) => *min == 0,
            (Row::Custom, Kind::Text(_)) | (Row::NoneOfThem | Row::End, _) => false,
            (Row::Custom, _) => self.custom_reply,
        }
    }

    pub fn row(&self, row: Row) -> KeyedRow<'_> {
        let (label, mut keys) = match row {
            Row::Option(at) => (self.options[at].title(), self.option_keys(at)),
            Row::NoneOfThem => (words::none_of_them(), vec![]),
            Row::Custom if self.has(Row::End) => (words::type_an_instruction(), vec!["0".into()]),
            Row::Custom => (words::custom_reply(), vec!["0".into()]),
            Row::End => (words::end_conversation(), vec!["q".into()]),
        };
        let option = row.position().map(|at| &self.options[at]);
        let is_own = |key: &str, option: &Choice| {
            fold(option.name()) == key || option.number().is_some_and(|own| own.to_string() == key)
        };
        if option.is_none() {
            keys.retain(|key| !self.options.iter().any(|option| is_own(key, option)));
        }
        let number = keys
            .first()
            .filter(|key| !option.is_some_and(|option| is_own(key, option)));
        KeyedRow {
            row,
            option,
            number: number.cloned(),
            keys,
            label,
            marks: option.map_or(vec![], |option| self.marks(option)),
        }
    }

    pub fn marks(&self, option: &Choice) -> Vec<Text> {
        let recommended = option.recommended.then(words::recommended);
        let last_time = self
            .last_time
            .contains(&option.label)
            .then(words::picked_last_time);
        recommended.into_iter().chain(last_time).collect()
    }

    /// Beside the labels 1, 2 and 4, a typed 3 means three, and not the third row.
    pub fn has_small_numbers(&self) -> bool {
        let mut numbers = self
            .options
            .iter()
            .filter_map(|option| number(option.name()));
        numbers.any(|number| self.is_small(number))
    }

    /// Whether it could be taken for a position in the list.
    fn is_small(&self, number: usize) -> bool {
        number < 10 || number <= self.options.len()
    }

    /// A label's own number wins over a position, so that no row shows two that could be confused.
    fn option_keys(&self, at: usize) -> Vec<String> {
        if self.options[at].verdict == Some(Verdict::Always) {
            let mut keys = ALWAYS_WORDS.map(String::from);
            if self.language() == Language::Chinese {
                keys.reverse();
            }
            return keys.into();
        }
        let mut own: Vec<_> = self.options.iter().map(Choice::number).collect();
        let all = own.clone();
        for number in &mut own {
            number.take_if(|number| {
                all.iter()
                    .flatten()
                    .filter(|other| *other == number)
                    .count()
                    > 1
            });
        }
        let is_self_numbered = own[at].is_some() && own.iter().flatten().any(|&n| self.is_small(n));
        let has_position =
            !is_self_numbered && !own.contains(&Some(at + 1)) && !self.has_small_numbers();
        let numbers = has_position.then_some(at + 1).into_iter().chain(own[at]);
        let mut keys: Vec<_> = numbers.map(|number| number.to_string()).collect();
        for (word, verdict) in VERDICT_WORDS {
            if self.options[at].verdict == Some(verdict) {
                keys.push(word.into());
            }
        }
        keys
    }
}

impl Row {
    pub fn position(self) -> Option<usize> {
        match self {
            Self::Option(at) => Some(at),
            _ => None,
        }
    }
}

impl KeyedRow<'_> {
    /// `pnpm (recommended)`
    pub fn marked_label(&self) -> Text {
        match self.marks.as_slice() {
            [one] => words::marked(&self.label, one),
            [one, other] => words::marked_twice(&self.label, one, other),
            _ => self.label.clone(),
        }
    }

    /// `2. pnpm (recommended)`
    pub fn numbered_label(&self, language: Language) -> String {
        let label = self.marked_label().to(language);
        match &self.number {
            Some(number) => format!("{number}. {label}"),
            None => label,
        }
    }
}

impl Choice {
    /// The label without a "(Recommended)" that our own mark replaces.
    pub fn name(&self) -> &str {
        if self.recommended {
            labels::without_recommendation(&self.label)
        } else {
            &self.label
        }
    }

    /// Yes and No are ours, and so follow the reader's language.
    fn title(&self) -> Text {
        self.verdict
            .map_or_else(|| Text::verbatim(self.name()), |verdict| verdict.label())
    }

    /// Of `3` or `3. Skip`, but not of `3.5` or `3 days`.
    fn number(&self) -> Option<usize> {
        let name = self.name().trim();
        let rest = name.trim_start_matches(char::is_numeric);
        let title = rest.strip_prefix(['.', ')', '、', '）']);
        let is_own =
            rest.is_empty() || title.is_some_and(|title| !title.starts_with(char::is_numeric));
        number(name.strip_suffix(rest)?).filter(|_| is_own)
    }
}

fn number(text: &str) -> Option<usize> {
    let is_digits = text.trim().chars().all(char::is_numeric);
    is_digits.then(|| fold(text).parse().ok())?
}
