//! The validator: every reply, from every channel, passes through `Question::check`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    Answer, Kind, LineComment, NumberRange, Question, Row, Seen, Status, TextField, Verdict, limits,
};
use crate::wording::{Text, picture, question as words};

/// What a person has entered for one question so far, unchecked. Every channel fills one in.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct ReplyDraft {
    pub rows: Vec<Row>,
    /// The answer to a text question.
    pub text: String,
    /// Beside a pick or a text it is a note, and alone a custom reply. Being one text, it survives
    /// a change of mind.
    pub note: String,
    /// What was typed as a confirmation's word.
    pub word: String,
    /// Paths from `Attachments::keep`. One that repeats counts once.
    pub attachments: Vec<PathBuf>,
    /// The person refuses to answer, and whatever they typed is the reason.
    pub declines: bool,
    /// The answer is not to be remembered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
    /// Beside a pick they are notes, and alone a custom reply.
    #[serde(default)]
    pub comments: Vec<LineComment>,
    /// The Yes in `rows` is "Yes, without reading the rest".
    #[serde(default)]
    pub unread: bool,
}

impl ReplyDraft {
    pub fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        Self {
            rows: rows.into_iter().collect(),
            ..Self::default()
        }
    }

    /// A text answer, a custom reply or a check-in's instruction.
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::of([Row::Custom])
        }
    }

    pub fn skip() -> Self {
        Self {
            declines: true,
            ..Self::default()
        }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        let note = note.into();
        Self { note, ..self }
    }

    pub fn with_attachments(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.attachments.extend(paths);
        self
    }

    /// Positions in `Question::options`.
    #[cfg(any(test, fuzzing))]
    pub fn pick(picks: impl IntoIterator<Item = usize>) -> Self {
        Self::of(picks.into_iter().map(Row::Option))
    }

    pub fn picks(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().filter_map(|row| row.position())
    }

    pub fn has_picks(&self) -> bool {
        self.picks().next().is_some()
    }

    pub fn toggle(&mut self, row: Row) {
        if self.rows.contains(&row) {
            self.rows.retain(|&ticked| ticked != row);
        } else {
            self.rows.push(row);
        }
    }

    /// On a line of its own.
    pub fn add_to_note(&mut self, more: &str) {
        self.note = format!("{}\n{more}", self.note).trim().to_owned();
    }

    /// Words, comments or pictures.
    pub fn has_own_content(&self) -> bool {
        let comments = self.comments.iter().map(|comment| &comment.text);
        let mut texts = comments.chain([&self.text, &self.note]);
        !self.attachments.is_empty() || texts.any(|text| !text.trim().is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.rows.is_empty() && !self.has_own_content()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Invalid {
    Blank,
    TooLong,
    PickOne,
    NoneAndSome,
    TooFew(usize),
    TooMany(usize),
    UnknownOption(String),
    AmbiguousOption(String),
    NoCustomReply,
    NoNote,
    NoPictures,
    TooManyPictures,
    TooManyComments,
    NoSuchLine,
    YesToUnseenText,
    NoUnreadYes,
    /// Holds the word that was wanted.
    WrongWord(String),
    NotANumber(NumberRange),
    ShorterThan(usize),
    LongerThan(usize),
}

impl Invalid {
    /// A sentence that tells the person what to change.
    pub fn explain(&self) -> Text {
        match self {
            Self::Blank => words::blank(),
            Self::TooLong => words::too_long(limits::ANSWER),
            Self::LongerThan(max) => words::too_long(max),
            Self::ShorterThan(min) => words::too_short(min),
            Self::PickOne => words::pick_one(),
            Self::NoneAndSome => words::none_and_some(),
            Self::TooFew(min) => words::too_few(min),
            Self::TooMany(max) => words::too_many(max),
            Self::UnknownOption(name) => words::unknown_option(name),
            Self::AmbiguousOption(name) => words::ambiguous_option(name),
            Self::NoCustomReply => words::no_custom_reply(),
            Self::NoNote => words::no_note(),
            Self::NoPictures => picture::takes_none(),
            Self::TooManyPictures => picture::too_many(limits::PICTURES),
            Self::TooManyComments => words::too_many_comments(limits::COMMENTS),
            Self::NoSuchLine => words::no_such_line(),
            Self::NoUnreadYes => words::no_unread_yes(),
            Self::YesToUnseenText => words::read_to_the_end(),
            Self::WrongWord(word) => words::wrong_word(word),
            Self::NotANumber(range) => range.explain(),
        }
    }
}

impl NumberRange {
    pub fn explain(&self) -> Text {
        match (self.whole, self.min, self.max) {
            (true, Some(min), Some(max)) => words::whole_between(min, max),
            (true, Some(min), None) => words::whole_from(min),
            (true, None, Some(max)) => words::whole_up_to(max),
            (true, None, None) => words::any_whole(),
            (false, Some(min), Some(max)) => words::number_between(min, max),
            (false, Some(min), None) => words::number_from(min),
            (false, None, Some(max)) => words::number_up_to(max),
            (false, None, None) => words::any_number(),
        }
    }

    fn admits(&self, text: &str) -> bool {
        let in_range = |number: f64| {
            number.is_finite()
                && self.min.is_none_or(|min| number >= min)
                && self.max.is_none_or(|max| number <= max)
        };
        text.parse().is_ok_and(in_range) && (!self.whole || text.parse::<i64>().is_ok())
    }
}

impl TextField {
    fn check(&self, text: &str) -> Result<(), Invalid> {
        let length = text.chars().count();
        match (&self.number, self.min_length, self.max_length) {
            (Some(range), ..) if !range.admits(text) => Err(Invalid::NotANumber(range.clone())),
            (_, Some(min), _) if length < min => Err(Invalid::ShorterThan(min)),
            (.., Some(max)) if length > max => Err(Invalid::LongerThan(max)),
            _ => Ok(()),
        }
    }
}

impl Question {
    pub fn check(&self, draft: &ReplyDraft, seen: Seen) -> Result<Answer, Invalid> {
        let draft = &self.with_typed_once(draft);
        let mut attachments = Vec::new();
        for path in &draft.attachments {
            if !attachments.contains(path) {
                attachments.push(path.clone());
            }
        }
        if !attachments.is_empty() && !self.takes_pictures() {
            return Err(Invalid::NoPictures);
        }
        if attachments.len() > limits::PICTURES {
            return Err(Invalid::TooManyPictures);
        }
        let (text, mut note) = (tidy(&draft.text)?, tidy(&draft.note)?);
        let comments = self.check_comments(&draft.comments)?;
        let has_extras = !attachments.is_empty() || !comments.is_empty();
        let mut answer = if draft.declines {
            note = self.reason(text, tidy(&draft.word)?, note);
            Answer::none(Status::Declined)
        } else if matches!(self.kind, Kind::Text(_)) {
            let is_note_the_answer = has_extras || draft.rows.contains(&Row::Custom);
            self.check_words(
                text.or_else(|| note.take_if(|_| is_note_the_answer)),
                has_extras,
            )?
        } else {
            note = joined([text, note]);
            if self.is_own_reply(draft, note.is_some(), has_extras) {
                self.check_words(note.take(), has_extras)?
            } else {
                self.check_rows(draft)?
            }
        };
        if note.is_some() && !self.takes_note {
            return Err(Invalid::NoNote);
        }
        let saw_all = self.has_seen_all(&seen);
        if answer.confirmed == Some(true) && !saw_all {
            if !draft.unread {
                return Err(Invalid::YesToUnseenText);
            }
            if self.unread_yes().is_none() || answer.always {
                return Err(Invalid::NoUnreadYes);
            }
        }
        answer.seen = Some(if saw_all { Seen::All } else { seen });
        answer.comments = comments;
        answer.remember = self.remember && !draft.once && answer.status == Status::Answered;
        answer.attachments = attachments;
        answer.free_text = answer.free_text.or(note);
        Ok(answer)
    }

    /// A secret, our own suggestion and a confirmation's word are no reason to decline.
    fn reason(
        &self,
        text: Option<String>,
        word: Option<String>,
        note: Option<String>,
    ) -> Option<String> {
        let text = text.filter(|text| match &self.kind {
            Kind::Text(field) => {
                !field.secret && field.default.as_deref().map(str::trim) != Some(text)
            }
            _ => true,
        });
        let word = word.filter(|word| self.confirm_word() != Some(word));
        joined([text, word, note]).filter(|_| self.takes_note)
    }

    /// Whether the person's words, comments and pictures stand in place of a pick, and not beside one.
    fn is_own_reply(&self, draft: &ReplyDraft, has_words: bool, has_extras: bool) -> bool {
        if draft.rows.is_empty() {
            // Where "none" is an answer, words beside it are a note unless marked as a reply.
            let are_words_alone = has_words && self.has(Row::Custom) && !self.has(Row::NoneOfThem);
            return are_words_alone || has_extras;
        }
        draft.rows.contains(&Row::Custom) && (draft.rows.len() == 1 || !self.takes_note)
    }

    fn check_rows(&self, draft: &ReplyDraft) -> Result<Answer, Invalid> {
        if let Some(stray) = draft.picks().find(|&pick| pick >= self.options.len()) {
            return Err(Invalid::UnknownOption(stray.saturating_add(1).to_string()));
        }
        match draft.rows.as_slice() {
            [Row::End] if self.has(Row::End) => return Ok(Answer::none(Status::Answered)),
            rows if rows.contains(&Row::End) => return Err(Invalid::PickOne),
            [_, _, ..] if draft.rows.contains(&Row::NoneOfThem) => {
                return Err(Invalid::NoneAndSome);
            }
            _ => {}
        }
        let picked = self.options.iter().enumerate();
        let selected: Vec<_> = picked
            .filter(|&(at, _)| draft.rows.contains(&Row::Option(at)))
            .map(|(_, option)| option.label.clone())
            .collect();
        match self.kind {
            Kind::Multi { min, .. } if selected.len() < min => return Err(Invalid::TooFew(min)),
            Kind::Multi { max, .. } if selected.len() > max => return Err(Invalid::TooMany(max)),
            Kind::Multi { .. } => {}
            _ if selected.len() != 1 => return Err(Invalid::PickOne),
            _ => {}
        }
        let Kind::Confirm { word } = &self.kind else {
            return Ok(Answer {
                answer: Some(selected.join(", ")),
                selected,
                ..Answer::none(Status::Answered)
            });
        };
        let verdict = draft
            .picks()
            .next()
            .and_then(|pick| self.options[pick].verdict);
        let yes = verdict.ok_or(Invalid::PickOne)?.agrees();
        match word {
            Some(word) if yes && draft.word.trim() != word => Err(Invalid::WrongWord(word.clone())),
            _ => Ok(Answer {
                answer: Some(if yes { "yes" } else { "no" }.into()),
                confirmed: Some(yes),
                always: verdict == Some(Verdict::Always),
                ..Answer::none(Status::Answered)
            }),
        }
    }

    /// `has_extras` is for comments or pictures, which can be a reply with no words.
    fn check_words(&self, words: Option<String>, has_extras: bool) -> Result<Answer, Invalid> {
        match (words, &self.kind) {
            (Some(words), _) => self.check_text(words),
            (None, _) if !has_extras => Err(Invalid::Blank),
            // With no `answer`, they would end the conversation.
            (None, Kind::CheckIn { .. }) => Ok(Answer {
                answer: Some(String::new()),
                ..Answer::none(Status::Answered)
            }),
            // Even where a text is asked for: a script must not take them for an empty one.
            (None, Kind::Text(_)) => Ok(Answer::none(Status::Discussion)),
            (None, _) if self.custom_reply => Ok(Answer::none(Status::Discussion)),
            (None, _) => Err(Invalid::NoCustomReply),
        }
    }

    fn check_text(&self, text: String) -> Result<Answer, Invalid> {
        let (status, free_text) = match &self.kind {
            Kind::Text(field) => {
                field.check(&text)?;
                (Status::Answered, None)
            }
            Kind::CheckIn { .. } => (Status::Answered, Some(text.clone())),
            // Even "yes", typed at a confirmation, is only words.
            _ if self.custom_reply => (Status::Discussion, Some(text.clone())),
            _ => return Err(Invalid::NoCustomReply),
        };
        Ok(Answer {
            answer: Some(text),
            free_text,
            ..Answer::none(status)
        })
    }
}

fn joined(texts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    texts
        .into_iter()
        .flatten()
        .reduce(|all, text| format!("{all}\n{text}"))
}

/// Trimmed, with the line breaks of a browser or of Windows made plain; `None` if blank.
pub(super) fn tidy(text: &str) -> Result<Option<String>, Invalid> {
    let text = text.trim().replace("\r\n", "\n");
    if text.chars().count() > limits::ANSWER {
        return Err(Invalid::TooLong);
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
