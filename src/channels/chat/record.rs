//! What is stored about a chat's cards.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::button::Edition;
use super::message::{Message, Passage, Position, Role, UsedMessage};
use super::state::CardState;
use crate::ask::AskContext;
use crate::ask::board::{Board, OnBoard, Posting};
use crate::disk::record::Record;
use crate::question::{Answer, Outcome, Question, Status, Via};
use crate::wording::Language;

/// How long after a tap a person may still be busy with a missed card.
const ATTENTION: Duration = Duration::from_secs(5 * 60);

/// One request in one chat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardRecord {
    pub id: String,
    pub app_id: String,
    pub receiver: String,
    in_chinese: bool,
    pub created_at: Timestamp,
    /// One for each edition that is known to have arrived, oldest first.
    pub sent: Vec<SentEdition>,
    pub ended: Option<Ending>,
    /// The ids of the messages that it has been given.
    pub heard: Vec<String>,
    /// Those of them that went to the agent.
    #[serde(default)]
    pub used: Vec<UsedMessage>,
    /// Whether the person had read it all when they answered.
    #[serde(default)]
    pub saw_all: bool,
    /// Whether they let the answer be remembered, as a correction of it then is.
    #[serde(default)]
    pub was_remembered: bool,
    /// Dropped once its ending is written, so that no words are left behind.
    pub content: Option<OpenCard>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentEdition {
    pub edition: u32,
    /// The index of the question that it showed.
    #[serde(default)]
    pub question: usize,
    pub message_id: String,
    /// `None` if only a tap has told of the message.
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub at: Timestamp,
    /// The person did not end it, and so may not know that it is over.
    pub was_missed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenCard {
    /// With its secrets masked: a chat is given nothing else.
    pub posting: Posting,
    pub edition: u32,
    /// The answers so far in a batch.
    pub answered: Vec<Answer>,
    /// Kept here because the board forgets the words.
    pub outcome: Option<Outcome>,
    pub state: CardState,
    /// Counts the changes that the asker is to draw, as no response to a tap has carried them.
    pub changes: u32,
    pub pictures: Vec<ShownPicture>,
    /// Whether a message that quotes nothing is for this card. `floor` has the rules.
    pub has_floor: bool,
    /// What the person has written, for as long as an edit can change it.
    pub passages: Vec<Passage>,
    /// When the person last tapped it, or gave it a message.
    pub touched_at: Option<Timestamp>,
    /// Its answer did not go as its call's result.
    pub is_late: bool,
    /// How many corrections its ending tells of.
    pub corrections: usize,
}

impl Record for CardRecord {
    const VERSION: u32 = 2;

    /// A card of version 1 has no position, and its question is on another board. So it takes no
    /// reply here, but until it expires a message may be meant for it.
    fn migrate(_version: u32, mut record: Value) -> Value {
        let time = |field: &str| Timestamp::from_millisecond(record[field].as_i64()?).ok();
        let (sent_at, closed_at) = (time("sent_at"), time("closed_at"));
        let message_id = record["message_id"].as_str();
        let sent = message_id.map(|id| json!({"edition": 0, "message_id": id}));
        let expires_at = &record["content"]["posting"]["expires_at"];
        record["ended"] = match closed_at {
            Some(at) => json!({"at": at, "was_missed": sent.is_none()}),
            None => json!({"at": expires_at, "was_missed": true}),
        };
        record["created_at"] = json!(sent_at);
        record["sent"] = json!(sent.as_slice());
        record["content"] = Value::Null;
        record
    }
}

impl Ending {
    fn of(posting: &Posting, outcome: &Outcome) -> Self {
        let is_by_person = |answer: &Answer| {
            answer.status.is_reply()
                || (answer.status == Status::Cancelled && outcome.via != Via::NONE)
        };
        let was_missed = !outcome.answers.iter().all(is_by_person);
        let mut at = Timestamp::now();
        if was_missed {
            at = at.min(posting.expires_at);
        }
        Self { at, was_missed }
    }
}

impl CardRecord {
    pub fn new(content: OpenCard, app_id: &str, receiver: String) -> Self {
        Self {
            id: content.posting.id.clone(),
            app_id: app_id.to_owned(),
            receiver,
            in_chinese: content.posting.request.language() == Language::Chinese,
            created_at: Timestamp::now(),
            sent: Vec::new(),
            ended: None,
            heard: Vec::new(),
            used: Vec::new(),
            saw_all: false,
            was_remembered: false,
            content: Some(content),
        }
    }

    pub fn language(&self) -> Language {
        if self.in_chinese {
            Language::Chinese
        } else {
            Language::English
        }
    }

    pub fn is_batch(&self) -> bool {
        let content = self.content.as_ref();
        content.is_some_and(|content| content.posting.request.questions().len() > 1)
    }

    pub fn has_heard(&self, message: &Message) -> bool {
        self.heard.contains(&message.message_id)
    }

    /// Of the question on show; `None` while that is on its way.
    pub fn position(&self) -> Option<Position> {
        let (last, content) = (self.sent.last()?, self.content.as_ref());
        let is_current = content.is_none_or(|content| content.edition == last.edition);
        last.position.filter(|_| is_current)
    }

    pub fn mark_sent(&mut self, content: &OpenCard, message_id: &str, position: Position) {
        self.sent.retain(|sent| sent.edition != content.edition);
        self.sent.push(SentEdition {
            edition: content.edition,
            question: content.answered.len(),
            message_id: message_id.to_owned(),
            position: Some(position),
        });
    }

    /// Notes an edition's message, which its asker may have died too soon to do. Returns false if
    /// the edition is known to be another message.
    pub fn note_message(&mut self, edition: u32, message_id: &str) -> bool {
        if let Some(sent) = self.sent.iter().find(|sent| sent.edition == edition) {
            return sent.message_id == message_id;
        }
        if let Some(content) = self.content.as_ref().filter(|open| open.edition == edition) {
            self.sent.push(SentEdition {
                edition,
                question: content.answered.len(),
                message_id: message_id.to_owned(),
                position: None,
            });
        }
        true
    }

    /// `None` while the question is open.
    pub fn ending(&self, board: &Board) -> Option<Ending> {
        let on_board = || {
            let content = self.content.as_ref()?;
            Some(Ending::of(&content.posting, &content.ending(board)?))
        };
        self.ended.or_else(on_board)
    }

    pub fn open_content(&mut self, board: &Board) -> Option<&mut OpenCard> {
        let is_open = self.ending(board).is_none();
        self.content.as_mut().filter(|_| is_open)
    }

    pub fn end(&mut self, outcome: &Outcome) {
        if let Some(content) = &mut self.content {
            self.ended
                .get_or_insert(Ending::of(&content.posting, outcome));
            // Only this card's own answer is stored before its end.
            if let Some(own) = &content.outcome {
                self.used
                    .extend(content.passages.iter().flat_map(Passage::used));
                self.saw_all = own.answers.iter().all(Answer::saw_all);
                self.was_remembered = own.answers.iter().any(|answer| answer.remember);
            }
            // The record may outlive its asker, and the ending needs none of what was typed.
            *content = OpenCard {
                edition: content.edition,
                is_late: content.is_late,
                corrections: content.corrections,
                outcome: Some(content.posting.request.mask_outcome(outcome)),
                ..OpenCard::new(&content.posting)
            };
        }
    }

    pub fn close(&mut self, outcome: &Outcome) {
        self.end(outcome);
        self.content = None;
    }

    /// The card may have arrived, and then looks open for good: a message could be meant for it.
    pub fn mark_unconfirmed(&mut self) {
        self.ended = Some(Ending {
            at: Timestamp::now(),
            was_missed: true,
        });
        self.content = None;
    }
}

impl OpenCard {
    pub fn new(posting: &Posting) -> Self {
        Self {
            posting: posting.masked(),
            edition: 0,
            answered: Vec::new(),
            outcome: None,
            state: CardState::default(),
            changes: 0,
            pictures: Vec::new(),
            has_floor: false,
            passages: Vec::new(),
            touched_at: None,
            is_late: false,
            corrections: 0,
        }
    }

    /// Missed, and the person has not come back to it. It then takes only what names it.
    pub fn is_dormant(&self, asking: &AskContext) -> bool {
        let is_recent = |time: Timestamp| Timestamp::now() < time + asking.long_wait(ATTENTION);
        self.posting.is_missed() && !self.touched_at.is_some_and(is_recent)
    }

    pub fn send_key(&self) -> String {
        format!("justaskme-{}-{}", self.posting.id, self.edition)
    }

    pub fn arriving(&self) -> Option<&Passage> {
        let mut passages = self.passages.iter();
        passages.find(|passage| passage.role == Role::Arriving)
    }

    /// Lets go of the passage in doubt at this position.
    pub fn release(&mut self, position: Position) {
        let passages = &mut self.passages;
        passages.retain(|passage| !passage.is_in_doubt_at(position));
    }

    /// Whether the person has asked to add a note, and has yet to type it.
    pub fn awaits_note(&self) -> bool {
        let filled = self.state.filled.as_ref();
        self.state.wants_note && filled.is_none_or(|filled| filled.note.is_empty())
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

    /// How the question ended; `None` while it is open.
    pub fn ending(&self, board: &Board) -> Option<Outcome> {
        let has_expired = self.posting.time_left().is_zero();
        let status = match board.state(&self.posting.id) {
            _ if self.outcome.is_some() => return self.outcome.clone(),
            OnBoard::Settled(outcome) => return Some(outcome),
            OnBoard::Open(listing) if listing.posting.takes_answers() => return None,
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
    use crate::disk::record::{assert_opens_whole, decode};

    #[test]
    fn version_1_opens() {
        let stored = include_bytes!("../../../tests/fixtures/asking/version-1/feishu.card");
        let card = decode::<CardRecord>(stored).found().unwrap();
        assert_eq!(
            [
                &card.id,
                &card.app_id,
                &card.receiver,
                &card.sent[0].message_id,
                &card.heard[0]
            ],
            ["425f8e5c62", "cli_example", "ou_example", "om_1", "om_2"]
        );
        let ending = card.ended.unwrap();
        assert_eq!(ending.at.to_string(), "2999-01-01T00:00:00Z");
        assert!(ending.was_missed && card.content.is_none());
        assert_opens_whole::<LastRefusal>("version-1/feishu.refusal");
    }
}
