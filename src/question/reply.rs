//! The validator: every reply, from every channel, passes through `Question::check`.

use super::{Answer, Kind, Language, NumberRange, Question, Status, TextField, Verdict, limits};

/// What a person entered for one question, unchecked.
#[derive(Clone, Debug)]
pub struct Reply {
    action: Action,
    note: String,
    word: String,
}

#[derive(Clone, Debug)]
enum Action {
    Pick(Vec<usize>),
    Say(Verdict),
    Type(String),
    End,
    Skip,
}

impl Reply {
    /// Positions in `Question::options`.
    pub fn pick(picks: impl IntoIterator<Item = usize>) -> Self {
        Self::of(Action::Pick(picks.into_iter().collect()))
    }

    /// Yes or no, at a confirmation.
    pub fn say(verdict: Verdict) -> Self {
        Self::of(Action::Say(verdict))
    }

    /// A text answer, a custom reply or a check-in's instruction.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Action::Type(text.into()))
    }

    /// Ends the conversation at a check-in.
    pub fn end() -> Self {
        Self::of(Action::End)
    }

    /// Declines this one question.
    pub fn skip() -> Self {
        Self::of(Action::Skip)
    }

    /// A blank note is no note.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        let note = note.into();
        Self { note, ..self }
    }

    /// What the person typed as the confirmation word.
    pub fn with_word(self, word: impl Into<String>) -> Self {
        let word = word.into();
        Self { word, ..self }
    }

    fn of(action: Action) -> Self {
        Self {
            action,
            note: String::new(),
            word: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Invalid {
    Blank,
    TooLong,
    PickOne,
    TooFew(usize),
    TooMany(usize),
    UnknownOption(String),
    AmbiguousOption(String),
    NoCustomReply,
    NoNote,
    /// Holds the word that was wanted.
    WrongWord(String),
    NotANumber(NumberRange),
    ShorterThan(usize),
    LongerThan(usize),
}

impl Invalid {
    /// A sentence that tells the person what to change.
    pub fn explain(&self, language: Language) -> String {
        let fixed = |english: &str, chinese: &str| (english.to_owned(), chinese.to_owned());
        let (english, chinese) = match self {
            Self::Blank => fixed("The answer is blank.", "回答不能为空。"),
            Self::TooLong => return Self::LongerThan(limits::ANSWER).explain(language),
            Self::LongerThan(max) => (
                format!("Keep it to {max} characters."),
                format!("最多 {max} 个字符。"),
            ),
            Self::ShorterThan(min) => (
                format!("Type at least {min} characters."),
                format!("至少 {min} 个字符。"),
            ),
            Self::PickOne => fixed("Pick one option.", "请选择一项。"),
            Self::TooFew(min) => (
                format!("Pick at least {min}."),
                format!("请至少选 {min} 项。"),
            ),
            Self::TooMany(max) => (format!("Pick at most {max}."), format!("最多选 {max} 项。")),
            Self::UnknownOption(name) => (
                format!("\"{name}\" is not one of the options."),
                format!("没有“{name}”这个选项。"),
            ),
            Self::AmbiguousOption(name) => (
                format!("\"{name}\" matches more than one option."),
                format!("“{name}”对应多个选项。"),
            ),
            Self::NoCustomReply => fixed(
                "This question takes only its own options.",
                "这个问题只能从选项中选择。",
            ),
            Self::NoNote => fixed("This question cannot take a note.", "这个问题不能加备注。"),
            Self::WrongWord(word) => (
                format!("To say yes, type \"{word}\" exactly."),
                format!("要确认，请准确输入“{word}”。"),
            ),
            Self::NotANumber(range) => return range.explain(language),
        };
        language.pick(english, chinese)
    }
}

impl NumberRange {
    pub fn explain(&self, language: Language) -> String {
        let (english, chinese) = match (self.min, self.max) {
            (Some(min), Some(max)) => (
                format!(" from {min} to {max}"),
                format!(" {min} 到 {max} 之间的"),
            ),
            (Some(min), None) => (format!(" of at least {min}"), format!("不小于 {min} 的")),
            (None, Some(max)) => (format!(" of at most {max}"), format!("不大于 {max} 的")),
            (None, None) => Default::default(),
        };
        let (noun, noun_in_chinese) = if self.whole {
            ("whole number", "整数")
        } else {
            ("number", "数字")
        };
        language.pick(
            format!("Type a {noun}{english}."),
            format!("请输入{chinese}{noun_in_chinese}。"),
        )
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
    pub fn check(&self, reply: &Reply) -> Result<Answer, Invalid> {
        let note = tidy(&reply.note)?;
        if note.is_some() && !self.takes_note {
            return Err(Invalid::NoNote);
        }
        let mut answer = match (&reply.action, &self.kind) {
            (Action::Skip, _) => Answer::none(Status::Declined),
            (Action::End, Kind::CheckIn { .. }) => Answer::none(Status::Answered),
            (Action::End, _) => return Err(Invalid::PickOne),
            (Action::Pick(picks), _) => self.check_picks(picks, &reply.word)?,
            (Action::Say(verdict), _) => {
                self.check_picks(self.option_saying(*verdict).as_slice(), &reply.word)?
            }
            (Action::Type(text), _) => self.check_text(tidy(text)?.ok_or(Invalid::Blank)?)?,
        };
        answer.free_text = match (answer.free_text, note) {
            (Some(text), Some(note)) => {
                answer.answer = Some(format!("{text}\n{note}"));
                answer.answer.clone()
            }
            (text, note) => text.or(note),
        };
        Ok(answer)
    }

    fn check_picks(&self, picks: &[usize], typed_word: &str) -> Result<Answer, Invalid> {
        if let Some(stray) = picks.iter().find(|&&pick| pick >= self.options.len()) {
            return Err(Invalid::UnknownOption(stray.saturating_add(1).to_string()));
        }
        let picked = self.options.iter().enumerate();
        let selected: Vec<_> = picked
            .filter(|(index, _)| picks.contains(index))
            .map(|(_, option)| option.label.clone())
            .collect();
        match self.kind {
            Kind::Text(_) => return Err(Invalid::Blank),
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
        let verdict = picks.first().and_then(|&pick| self.options[pick].verdict);
        let yes = verdict.ok_or(Invalid::PickOne)? == Verdict::Yes;
        match word {
            Some(word) if yes && typed_word.trim() != word => Err(Invalid::WrongWord(word.clone())),
            _ => Ok(Answer {
                answer: Some(if yes { "yes" } else { "no" }.into()),
                confirmed: Some(yes),
                ..Answer::none(Status::Answered)
            }),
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

/// Trimmed, with the line breaks of a browser or of Windows made plain; `None` if blank.
fn tidy(text: &str) -> Result<Option<String>, Invalid> {
    let text = text.trim().replace("\r\n", "\n");
    if text.chars().count() > limits::ANSWER {
        return Err(Invalid::TooLong);
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
