//! Telegram, over the Bot API's long polling.

mod api;
mod card;
mod error;
mod poll;
pub(super) mod update;

use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Value, json};

pub use api::Api;
pub(super) use card::STYLE;
pub use error::explain;

use super::card::ChatStyle;
use super::channel::{Account, Chat, ChatWords, Codes};
use super::error::retry;
use super::message::Message;
use super::platform::{Attempt, Connection, Outgoing, Platform, Sent};
use crate::picture::Picture;
use crate::wording::telegram as words;

pub static TELEGRAM: Chat = Chat {
    id: "telegram",
    words: ChatWords {
        name: words::name,
        label: words::label,
        place: words::place,
        accepts: words::accepts_bot,
        lost_tap: words::one_bot_each,
        is_off: words::is_off,
    },
    codes: Codes {
        not_set_up: "telegram_not_set_up",
        not_paired: "telegram_not_paired",
        no_tap: "telegram_no_tap",
    },
    keys: &["telegram.token", "telegram.receiver"],
    delay_ms: |settings| settings.telegram.delay_ms,
    account: |env, settings| {
        let (token, receiver) = (settings.telegram.token?, settings.telegram.receiver?);
        let platform = Api::new(env, &settings.telegram.base_url, token).map(Arc::new);
        Some(platform.map(|platform| Account { platform, receiver }))
    },
    explain,
};

impl Platform for Api {
    fn app_id(&self) -> &str {
        &self.bot_id
    }

    fn credentials(&self) -> [&str; 3] {
        [&self.base_url, &self.bot_id, self.token.expose()]
    }

    fn style(&self) -> &'static ChatStyle {
        &STYLE
    }

    /// A second poll would end the first.
    fn seats(&self) -> Option<usize> {
        Some(1)
    }

    fn check(&self) -> Attempt<'_, String> {
        async {
            let name = retry(|| self.username()).await?;
            retry(|| self.require_no_webhook()).await.map(|()| name)
        }
        .boxed()
    }

    fn send<'a>(
        &'a self,
        receiver: &'a str,
        what: Outgoing<'a>,
        about: Option<&'a Message>,
        _: &'a str,
    ) -> Attempt<'a, Sent> {
        let message = match what {
            Outgoing::Card(card) => card.clone(),
            Outgoing::Remark(words) => card::without_previews(json!({"text": words})),
        };
        self.send_message(receiver, message, about).boxed()
    }

    fn replace_card<'a>(&'a self, message_id: &'a str, card: &'a Value) -> Attempt<'a, ()> {
        self.edit_message(message_id, card.clone()).boxed()
    }

    fn show_picture<'a>(
        &'a self,
        receiver: &'a str,
        picture: &'a Picture,
        caption: &'a str,
    ) -> Attempt<'a, Option<String>> {
        async {
            self.send_photo(receiver, picture, caption)
                .await
                .map(|()| None)
        }
        .boxed()
    }

    fn fetch_picture<'a>(&'a self, picture: &'a str) -> Attempt<'a, Vec<u8>> {
        self.download(picture).boxed()
    }

    fn connect(&self) -> Attempt<'_, Box<dyn Connection>> {
        async { Ok(Box::new(poll::Poll::open(self).await?) as _) }.boxed()
    }
}
