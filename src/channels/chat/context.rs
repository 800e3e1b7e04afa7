//! What the parts of one chat share.

use std::sync::Arc;

use super::card::ChatStyle;
use super::error::{Error, retry};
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
}

/// A remark in the chat. It is markup there, so nothing in it may look like a tag.
pub async fn tell(chat: &ChatContext, receiver: &str, remark: &str, key: &str) {
    let remark = remark.replace('<', "‹");
    let send = || (chat.platform).send(receiver, Outgoing::Remark(&remark), key);
    if let Err(error) = retry(send).await {
        log::warn!("A remark did not reach the chat: {error}");
    }
}

pub fn not_saved(error: &dyn std::fmt::Display) -> Text {
    log::warn!("An answer from a chat was not saved: {error}");
    words::not_saved()
}
