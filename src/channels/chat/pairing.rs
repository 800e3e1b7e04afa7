//! Learning who the user is. Others can write to the bot, but only the user sees the code.
//!
//! The code lies in the store, because the message may reach any process.

use std::sync::Arc;
use std::time::Duration;

use super::channel::Chat;
use super::link::Link;
use super::platform::{Outgoing, Platform};
use super::record::PairingRecord;
use crate::ask::{AskContext, random_hex};
use crate::error::Failure;
use crate::wording::chat as words;

const LOOK: Duration = Duration::from_millis(100);

/// A connection that waits for someone to send the bot a code.
pub struct Pairing {
    pub code: String,
    link: Arc<Link>,
}

impl Pairing {
    pub async fn begin(
        chat: &Chat,
        asking: &Arc<AskContext>,
        platform: Arc<dyn Platform>,
    ) -> anyhow::Result<Self> {
        let record = PairingRecord {
            app_id: platform.app_id().to_owned(),
            code: random_hex(4)?,
            sender: None,
        };
        let link = Link::shared(chat.context(asking, platform)?);
        link.up().await.map_err(chat.explain)?;
        link.chat.store.set_pairing(Some(&record))?;
        let code = record.code;
        Ok(Self { code, link })
    }

    /// The id of whoever sends the code.
    pub async fn sender(self) -> Result<String, Failure> {
        let chat = &self.link.chat;
        loop {
            if let Some(sender) = self.record().and_then(|record| record.sender) {
                let paired = Outgoing::Remark(&words::paired().shown());
                chat.tell(&sender, paired, None, &self.code).await;
                return Ok(sender);
            }
            if let Ok(error) = tokio::time::timeout(LOOK, self.link.down()).await {
                return Err((chat.explain)(error));
            }
        }
    }

    fn record(&self) -> Option<PairingRecord> {
        (self.link.chat.store.pairing()).filter(|record| record.code == self.code)
    }
}

impl Drop for Pairing {
    fn drop(&mut self) {
        if self.record().is_some() {
            let _ = self.link.chat.store.set_pairing(None);
        }
    }
}
