//! What a chat platform provides: its wire and its card. The rest is the same for all.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

use super::button::Button;
use super::card::ChatStyle;
use super::error::Error;
use super::message::{Message, Position};
use crate::picture::Picture;
use crate::question::ReplyDraft;

/// One bot's account. Cards are in the platform's own JSON.
#[async_trait]
pub trait Platform: Send + Sync {
    /// The bot's public id.
    fn app_id(&self) -> &str;

    /// All that a connection depends on, the secret included.
    fn credentials(&self) -> [&str; 3];

    fn style(&self) -> &'static ChatStyle;

    /// Whether the response to a tap can carry a card. If not, the asker draws every change.
    fn redraws_on_tap(&self) -> bool {
        false
    }

    /// Whether a second `send` with the same key gives back the first message.
    fn knows_keys(&self) -> bool {
        false
    }

    /// How many processes should be connected at once; `None` for all that have a question.
    fn seats(&self) -> Option<usize> {
        None
    }

    /// Proves the credentials, and returns the bot's name. It sends no message and takes no event.
    async fn check(&self) -> Result<String, Error>;

    /// One attempt. The new message quotes `about`.
    async fn send(
        &self,
        receiver: &str,
        what: Outgoing<'_>,
        about: Option<&Message>,
        key: &str,
    ) -> Result<Sent, Error>;

    /// One attempt.
    async fn replace_card(&self, message_id: &str, card: &Value) -> Result<(), Error>;

    /// One attempt. Returns the key by which a card shows it, or else sends it with the caption.
    async fn show_picture(
        &self,
        receiver: &str,
        picture: &Picture,
        caption: &str,
    ) -> Result<Option<String>, Error>;

    /// One attempt, for one of `Message::pictures`.
    async fn fetch_picture(&self, picture: &str) -> Result<Vec<u8>, Error>;

    async fn connect(&self) -> Result<Box<dyn Connection>, Error>;
}

/// The way by which taps and messages arrive.
#[async_trait]
pub trait Connection: Send {
    /// `None` for an event of no interest. Cancelling it loses no event.
    async fn next(&mut self) -> Result<Option<Event>, Error>;

    /// Follows each `next`.
    async fn acknowledge(&mut self, response: Option<TapResponse>) -> Result<(), Error>;

    /// Says goodbye, and returns the events that crossed it on the way.
    async fn close(&mut self, limit: Duration) -> Vec<Event>;

    /// Whether the server has said anything at all.
    fn has_spoken(&self) -> bool;

    /// The longest that the server would have us wait between attempts to reconnect.
    fn reconnect_interval(&self) -> Duration {
        Duration::MAX
    }
}

#[derive(Clone, Copy)]
pub enum Outgoing<'a> {
    Card(&'a Value),
    Remark(&'a str),
}

pub struct Sent {
    pub message_id: String,
    pub position: Position,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Tap(Tap),
    Message(Message),
    /// A message such as `/help`, which is meant for the bot. It is never an answer.
    Command(Message),
    /// Someone opened the chat by a link that holds a code. It is never an answer.
    Greeting {
        sender: String,
        code: String,
    },
}

#[derive(Debug, PartialEq)]
pub struct Tap {
    pub sender: String,
    pub message_id: String,
    /// `None` if it is not one of ours.
    pub button: Option<Button>,
    pub filled: ReplyDraft,
}

/// A passing message, a card to replace the tapped one, or both.
pub struct TapResponse {
    pub toast: Option<(Tone, String)>,
    pub card: Option<Value>,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Success,
    Info,
    Error,
}
