//! What is stored about a chat's cards.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::button::Edition;
use super::state::CardState;
use crate::ask::board::{Board, OnBoard, Posting};
use crate::disk::record::Record;
use crate::question::{Answer, Outcome, Question, Status, Via};
use crate::wording::Language;

/// How long a card that may or may not have arrived counts as being on show.
const DOUBT_MS: i64 = 30 * 60_000;

/// Times are Unix milliseconds on the platform's clock, which also dates the person's messages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardRecord {
    pub id: String,
    pub app_id: String,
    pub receiver: String,
    in_chinese: bool,
    /// `None` while it is on its way.
    pub message_id: Option<String>,
    /// How far the platform's clock is ahead of ours.
    clock_skew: i64,
    pub sent_at: i64,
    /// How long before `sent_at` its pictures may have been in the chat.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lead_ms: i64,
    /// When it stopped looking open.
    pub closed_at: Option<i64>,
    /// The messages already taken as replies to it.
    pub heard: Vec<String>,
    /// Dropped once it is closed, so that no words are left behind.
    pub content: Option<OpenCard>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenCard {
    pub posting: Posting,
    #[serde(rename = "turn")]
    pub edition: u32,
    /// The answers so far in a batch.
    pub answered: Vec<Answer>,
    /// When this edition was drawn; `None` while the person still sees the one before.
    pub shown_at: Option<i64>,
    /// Kept here because the board forgets the words.
    pub outcome: Option<Outcome>,
    #[serde(
        rename = "view",
        default,
        skip_serializing_if = "CardState::is_untouched"
    )]
    pub state: CardState,
    /// Counts the changes that the asker is to draw, as no response to a tap has carried them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub changes: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<ShownPicture>,
    /// What its asker is to fetch. `None` if that is the first release, which fetches nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrival: Option<Arrival>,
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

impl Record for CardRecord {
    const VERSION: u32 = 1;
}

impl CardRecord {
    pub fn new(posting: &Posting, app_id: &str, receiver: String) -> Self {
        let now = Timestamp::now().as_millisecond();
        Self {
            id: posting.id.clone(),
            app_id: app_id.to_owned(),
            receiver,
            in_chinese: posting.request.language() == Language::Chinese,
            message_id: None,
            clock_skew: 0,
            sent_at: now,
            lead_ms: 0,
            closed_at: None,
            heard: Vec::new(),
            content: Some(OpenCard::new(posting)),
        }
    }

    pub fn language(&self) -> Language {
        if self.in_chinese {
            Language::Chinese
        } else {
            Language::English
        }
    }

    pub fn now(&self) -> i64 {
        self.platform_time(Timestamp::now())
    }

    fn platform_time(&self, ours: Timestamp) -> i64 {
        ours.as_millisecond().saturating_add(self.clock_skew)
    }

    /// Whether its asker has yet to learn that the person can see the question.
    pub fn is_on_its_way(&self) -> bool {
        let content = self.content.as_ref();
        content.is_some_and(|content| self.message_id.is_none() || content.shown_at.is_none())
    }

    pub fn is_batch(&self) -> bool {
        let content = self.content.as_ref();
        content.is_some_and(|content| content.posting.request.questions().len() > 1)
    }

    pub fn send_key(&self) -> String {
        format!("justaskme-{}", self.id)
    }

    pub fn mark_sent(&mut self, message_id: String, created_at: i64) {
        let mut pictures = self.content.iter().flat_map(|content| &content.pictures);
        if pictures.any(|picture| picture.key.is_none()) {
            // A second more, as a platform may date messages in whole seconds.
            self.lead_ms = self.now().saturating_sub(self.sent_at).max(0) + 1_000;
        }
        self.message_id = Some(message_id);
        self.clock_skew = created_at - Timestamp::now().as_millisecond();
        self.sent_at = created_at;
    }

    pub fn mark_shown(&mut self, edition: u32, time: Timestamp) {
        let time = self.platform_time(time);
        if let Some(content) = self.content.as_mut().filter(|it| it.edition == edition) {
            content.shown_at.get_or_insert(time);
        }
    }

    /// It may have arrived, and then looks open for good: a message could be meant for it.
    pub fn mark_unconfirmed(&mut self) {
        self.closed_at = Some(self.now().saturating_add(DOUBT_MS));
        self.content = None;
    }

    pub fn close(&mut self) {
        self.closed_at = Some(self.now());
        self.content = None;
    }
}

impl OpenCard {
    pub fn new(posting: &Posting) -> Self {
        Self {
            posting: posting.clone(),
            edition: 0,
            answered: Vec::new(),
            shown_at: Some(0),
            outcome: None,
            state: CardState::default(),
            changes: 0,
            pictures: Vec::new(),
            arrival: Some(Arrival::default()),
        }
    }

    pub fn question(&self) -> &Question {
        let questions = self.posting.request.questions();
        &questions[self.answered.len().min(questions.len() - 1)]
    }

    pub fn current(&self) -> Edition {
        Edition {
            id: self.posting.id.clone(),
            number: self.edition,
        }
    }

    /// Those of the question on show.
    pub fn shown_pictures(&self) -> impl Iterator<Item = &ShownPicture> {
        (self.pictures.iter()).filter(|picture| picture.question == self.answered.len())
    }

    pub fn awaits_pictures(&self) -> bool {
        (self.arrival.as_ref()).is_some_and(|arrival| !arrival.pictures.is_empty())
    }

    /// How the question ended; `None` while it is open.
    pub fn ending(&self, board: &Board) -> Option<Outcome> {
        let has_expired = self.posting.time_left().is_zero();
        let status = match board.state(&self.posting.id) {
            _ if self.outcome.is_some() => return self.outcome.clone(),
            OnBoard::Settled(outcome) => return Some(outcome),
            _ if has_expired => Status::Timeout,
            OnBoard::Open(_) => return None,
            OnBoard::Gone => Status::Cancelled,
        };
        let request = &self.posting.request;
        Some(Outcome::cut_short(request, status, Via::NONE, &[]))
    }
}

/// A refusal that will meet every card until the set-up changes.
#[derive(Serialize, Deserialize)]
pub struct LastRefusal {
    pub app_id: String,
    pub receiver: String,
    pub code: i64,
    pub message: String,
}

impl Record for LastRefusal {
    const VERSION: u32 = 1;
}

/// One of a request's pictures, as the chat has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShownPicture {
    pub question: usize,
    /// The options whose previews hold it.
    pub options: Vec<usize>,
    pub name: String,
    pub key: Option<String>,
    /// Why the person cannot see it, in their language.
    pub problem: Option<String>,
}

/// What the person has sent, and the asker has yet to fetch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    pub words: String,
    pub pictures: Vec<String>,
}

/// The code that a set-up is waiting for, and who sent it.
#[derive(Serialize, Deserialize)]
pub struct PairingRecord {
    pub app_id: String,
    pub code: String,
    pub sender: Option<String>,
}

impl Record for PairingRecord {
    const VERSION: u32 = 1;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::record::assert_opens_whole;

    #[test]
    fn version_1_opens_whole() {
        assert_opens_whole::<CardRecord>("version-1/feishu.card");
        assert_opens_whole::<LastRefusal>("version-1/feishu.refusal");
    }
}
