//! How a question, and a whole request, ended.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Comment, Kind, Question, Request, Row, Seen, Verdict, Via};
use crate::wording::{Part, picture, question as words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Answered,
    Discussion,
    NeedsUserInput,
    Declined,
    Cancelled,
    Timeout,
    InvalidResponse,
    Pending,
    Unsupported,
    Error,
}

impl Status {
    /// Whether a person answered or declined.
    pub fn is_reply(self) -> bool {
        matches!(self, Self::Answered | Self::Discussion | Self::Declined)
    }
}

macro_rules! display_as_serialised {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.serialize(formatter)
            }
        }
    )+};
}
display_as_serialised!(Status, super::Tool);

/// What became of one question. Only `Question::check` makes one that holds a decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub status: Status,
    /// The label, `yes` or `no`, the text, or the labels joined by commas.
    pub answer: Option<String>,
    pub selected: Vec<String>,
    /// A note, or a custom reply.
    pub free_text: Option<String>,
    pub confirmed: Option<bool>,
    /// The yes was `Verdict::Always`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    /// What had been on screen. `None` if no reply was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// The person was told that it would be remembered, and left it so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub remember: bool,
    /// The absolute paths of the pictures attached.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<PathBuf>,
}

impl Answer {
    pub fn none(status: Status) -> Self {
        Self {
            status,
            answer: None,
            selected: Vec::new(),
            free_text: None,
            confirmed: None,
            always: false,
            remember: false,
            seen: None,
            comments: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// What the person said, for showing back to them; `None` if they said nothing.
    pub fn in_words(&self, question: &Question) -> Option<String> {
        let row = match (&question.kind, self.confirmed, self.answer.as_deref()) {
            _ if self.is_comments_alone(question) => {
                return Some(words::comments(self.comments.len()).to(question.language()));
            }
            _ if self.is_pictures_alone(question) => {
                return Some(picture::attached(self.attachments.len()).to(question.language()));
            }
            _ if self.always => return Some(Verdict::Always.label().to(question.language())),
            (_, Some(yes), _) => return Some(Verdict::from(yes).label().to(question.language())),
            (Kind::Text(field), _, Some(_)) if field.secret => {
                return Some(crate::text::MASK.into());
            }
            (Kind::Multi { .. }, _, Some("")) => Row::NoneOfThem,
            (_, _, Some(answer)) => return Some(answer.to_owned()),
            (Kind::CheckIn { .. }, ..) if self.status == Status::Answered => Row::End,
            _ => return None,
        };
        Some(question.row(row).label.to(question.language()))
    }

    /// Whether every line was on screen, in this round or, unchanged, in an earlier one.
    pub fn saw_all(&self) -> bool {
        self.seen == Some(Seen::All)
    }

    /// Whether a person replied, and is not known to have seen it all.
    pub fn saw_only_part(&self) -> bool {
        self.seen.is_some() && !self.saw_all()
    }

    /// For the model, to follow what they said: a line on what they did not see, or nothing.
    pub fn caveat(&self) -> &'static str {
        if self.saw_only_part() {
            "\nThey may have seen only part of your text."
        } else {
            ""
        }
    }

    /// Whether a yes came with anything that may be a condition. No gate opens for such a yes.
    pub fn is_conditional_yes(&self) -> bool {
        let words = self.free_text.as_deref();
        let is_plain = words.is_none_or(Verdict::is_mere_assent)
            && self.comments.is_empty()
            && self.attachments.is_empty();
        self.confirmed == Some(true) && !is_plain
    }

    /// Free text given beside the answer, not as the answer.
    pub fn note(&self) -> Option<&str> {
        let is_the_answer = self.selected.is_empty() && self.free_text == self.answer;
        self.free_text.as_deref().filter(|_| !is_the_answer)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub via: Via,
    /// One for each question, in order.
    pub answers: Vec<Answer>,
    /// Why it ended so, where the status does not say it all.
    pub detail: Option<String>,
    /// The last answer of a batch that was filled in but not sent. In `answers` the ending stands in
    /// its place, so that nothing takes the batch for a finished one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsent: Option<Box<Answer>>,
}

impl Outcome {
    pub fn replied(via: Via, answers: Vec<Answer>) -> Self {
        Self {
            via,
            answers,
            detail: None,
            unsent: None,
        }
    }

    /// Keeps the answers `given` so far, by position; the other questions get `status`.
    /// If none is left, the last one does: what was never submitted must not read as `answered`.
    pub fn cut_short(
        request: &Request,
        status: Status,
        via: Via,
        given: &[Option<Answer>],
    ) -> Self {
        let count = request.questions().len();
        let is_complete = given.iter().take(count).flatten().count() == count;
        let kept = if is_complete {
            &given[..count - 1]
        } else {
            given
        };
        let answers = (0..count)
            .map(|index| kept.get(index).cloned().flatten())
            .map(|answer| answer.unwrap_or_else(|| Answer::none(status)));
        let last = given
            .get(kept.len())
            .filter(|_| count > 1 && status != Status::Declined);
        Self {
            unsent: last.cloned().flatten().map(Box::new),
            ..Self::replied(via, answers.collect())
        }
    }

    /// With every answer that the person gave, sent or not.
    pub fn filled_in(&self) -> Self {
        let mut outcome = self.clone();
        if let (Some(last), Some(unsent)) = (outcome.answers.last_mut(), &self.unsent) {
            last.clone_from(unsent);
        }
        outcome
    }

    /// The same ending with each answer changed, sent or not. `change` is also given its position.
    pub fn map(&self, change: impl Fn(usize, &Answer) -> Answer) -> Self {
        let answers = self.answers.iter().enumerate();
        let last = self.answers.len().saturating_sub(1);
        Self {
            unsent: (self.unsent.as_ref()).map(|answer| Box::new(change(last, answer))),
            ..Self::replied(self.via, answers.map(|(at, it)| change(at, it)).collect())
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Self {
        Self {
            detail: Some(detail.into()),
            ..self
        }
    }

    /// `Answered` if every question is, else the status of the first that is not.
    pub fn status(&self) -> Status {
        let mut statuses = self.answers.iter().map(|answer| answer.status);
        let unanswered = statuses.find(|&status| status != Status::Answered);
        unanswered.unwrap_or(Status::Answered)
    }

    /// Whether a person answered, or declined, any of the questions.
    pub fn has_reply(&self) -> bool {
        self.answers.iter().any(|answer| answer.status.is_reply())
    }

    /// The same ending with nothing of what was said.
    pub fn without_words(&self) -> Self {
        let statuses = self.answers.iter().map(|answer| answer.status);
        Self::replied(self.via, statuses.map(Answer::none).collect())
    }

    pub fn has(&self, status: Status) -> bool {
        self.answers.iter().any(|answer| answer.status == status)
    }
}
