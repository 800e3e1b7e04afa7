//! What a question says, decided once: its chapters, our remarks under them, and its rows with
//! their keys. A channel only draws these.

mod diff;
mod lines;
pub mod markdown;
mod rows;
mod sections;
#[cfg(test)]
mod tests;

pub use diff::{DiffKind, DiffLine};
pub use lines::{Mark, excerpt, marked_lines, plain_lines};
pub use rows::{KeyedRow, Row};
pub use sections::{Section, preview_sections, sections};

use super::{Kind, Question};
use crate::text::{fenced, one_line};
use crate::wording::{Language, Part, Text, picture, question as words};

/// A yes agrees to all of a question's chapters.
pub struct Chapter<'a> {
    pub subject: Subject,
    pub sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Question,
    Pictures,
    Details,
    Difficulties,
}

/// A line of ours that helps to answer. A channel leaves out those that one of its controls shows.
pub enum Remark<'a> {
    /// How many options to pick, or which numbers are allowed.
    Limit(Text),
    Word(&'a str),
    Hint(&'a str),
    Suggested(&'a str),
    LastTime(&'a str),
}

impl Question {
    /// In reading order.
    pub fn chapters(&self, language: Language) -> Vec<Chapter<'_>> {
        let mut pictures = Vec::new();
        for image in &self.images {
            let caption = picture::named(one_line(&image.path.to_string_lossy())).to(language);
            pictures.push(Section::Picture { image, caption });
        }
        let details = self.details.as_deref().unwrap_or_default();
        let difficulties = match &self.kind {
            Kind::CheckIn { difficulties, .. } => difficulties.as_deref().unwrap_or_default(),
            _ => "",
        };
        let all = [
            (Subject::Question, sections(&self.text)),
            (Subject::Pictures, pictures),
            (Subject::Details, sections(details)),
            (Subject::Difficulties, sections(difficulties)),
        ];
        let present = all.into_iter().filter(|(_, sections)| !sections.is_empty());
        present
            .map(|(subject, sections)| Chapter { subject, sections })
            .collect()
    }

    /// All the chapters as one text, for a reader that gets it whole.
    pub fn as_markdown(&self, language: Language) -> String {
        let mut whole = String::new();
        for chapter in self.chapters(language) {
            let text = chapter.as_markdown();
            whole += &match chapter.subject {
                Subject::Question => text,
                Subject::Pictures => format!("\n{text}"),
                Subject::Details => format!("\n\n{text}"),
                Subject::Difficulties => format!("\n{}", chapter.after_label(language)),
            };
        }
        whole
    }

    pub fn remarks(&self) -> Vec<Remark<'_>> {
        let mut remarks = Vec::new();
        remarks.extend(self.pick_hint().map(Remark::Limit));
        remarks.extend(self.confirm_word().map(Remark::Word));
        if let Kind::Text(field) = &self.kind {
            remarks.extend(field.placeholder.as_deref().map(Remark::Hint));
            remarks.extend(
                field
                    .number
                    .iter()
                    .map(|range| Remark::Limit(range.explain())),
            );
            remarks.extend(self.last_time.first().map(|text| Remark::LastTime(text)));
            remarks.extend(field.default.as_deref().map(Remark::Suggested));
        }
        remarks
    }

    /// How many options a multi-select takes.
    pub fn pick_hint(&self) -> Option<Text> {
        let Kind::Multi { min, max } = self.kind else {
            return None;
        };
        Some(match (min, max >= self.options.len()) {
            _ if min == max => words::pick_exactly(min),
            (0, true) => words::pick_any(),
            (_, true) => words::pick_at_least(min),
            (0, false) => words::pick_up_to(max),
            _ => words::pick_between(min, max),
        })
    }
}

impl Chapter<'_> {
    /// Whoever draws this gets each diff in a fence that no line of the diff can close.
    pub fn as_markdown(&self) -> String {
        let mut whole = String::new();
        for section in &self.sections {
            whole += &match section {
                Section::Prose(text) => text.to_string(),
                Section::Code { language, text } => {
                    fenced(language, text.trim_end_matches(['\r', '\n'])) + "\n"
                }
                Section::Diff(diff) => {
                    let lines: Vec<_> = diff.iter().map(|line| line.text).collect();
                    fenced("diff", &lines.join("\n")) + "\n"
                }
                Section::Picture { caption, .. } => format!("{caption}\n"),
            };
        }
        whole.trim_start_matches('\n').trim_end().to_owned()
    }

    /// `Difficulties: …`. A fence must start its line, so only prose runs on after the label.
    pub fn after_label(&self, language: Language) -> String {
        let is_prose = matches!(self.sections.first(), Some(Section::Prose(_)));
        let gap = if is_prose { "" } else { "\n" };
        words::difficulties_are(format!("{gap}{}", self.as_markdown())).to(language)
    }
}

impl Remark<'_> {
    pub fn text(&self) -> Text {
        match *self {
            Self::Limit(ref limit) => limit.clone(),
            Self::Word(word) => words::to_say_yes(word),
            Self::Hint(hint) => words::hint(hint),
            Self::Suggested(text) => words::suggested(text),
            Self::LastTime(text) => words::last_time(text),
        }
    }
}
