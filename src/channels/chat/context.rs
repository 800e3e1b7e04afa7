//! What the parts of one chat share.

use std::sync::Arc;

use serde_json::Value;

use super::card::ChatStyle;
use super::error::{Error, retry};
use super::message::Message;
use super::platform::{Outgoing, Platform};
use super::store::CardStore;
use crate::ask::AskContext;
use crate::ask::board::Board;
use crate::error::Failure;
use crate::question::Via;
use crate::wording::{Text, chat as words};

pub struct ChatContext {
    pub asking: Arc<AskContext>,
    pub via: Via,
    pub explain: fn(Error) -> Failure,
    pub platform: Arc<dyn Platform>,
    pub board: Board,
    pub store: CardStore,
}

impl ChatContext {
    pub fn style(&self) -> &'static ChatStyle {
        self.platform.style()
    }

    /// The cause and the cure, as sentences.
    pub fn explained(&self, error: Error) -> Text {
        let failure = (self.explain)(error);
        words::cause_and_cure(failure.message, failure.fix)
    }

    pub async fn replace_card(&self, message_id: &str, card: &Value) -> Result<(), Error> {
        retry(|| self.platform.replace_card(message_id, card)).await
    }

    /// Says something about a message, and quotes it.
    pub async fn reply(&self, about: &Message, what: Outgoing<'_>) {
        let kind = match what {
            Outgoing::Card(_) => 'c',
            Outgoing::Remark(_) => 'r',
        };
        // A key made from the message keeps a redelivery from saying it twice.
        let key = format!("{kind}{}{}", about.revision.unwrap_or(0), about.message_id);
        let key: String = key.chars().take(50).collect();
        self.tell(&about.sender, what, Some(about), &key).await;
    }

    pub async fn tell(
        &self,
        receiver: &str,
        what: Outgoing<'_>,
        about: Option<&Message>,
        key: &str,
    ) {
        if let Err(error) = retry(|| self.platform.send(receiver, what, about, key)).await {
            log::warn!("A remark did not reach the chat: {error}");
        }
    }
}

pub fn not_saved(error: &dyn std::fmt::Display) -> Text {
    log::warn!("An answer from a chat was not saved: {error}");
    words::not_saved()
}
