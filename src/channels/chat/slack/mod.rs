//! Slack, over Socket Mode.

mod api;
mod card;
pub(super) mod envelope;
mod error;
mod socket;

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
use crate::wording::slack as words;

pub static SLACK: Chat = Chat {
    id: "slack",
    words: ChatWords {
        name: words::name,
        label: words::label,
        place: words::place,
        accepts: words::accepts_app,
        lost_tap: words::check_interactivity,
        is_off: words::is_off,
    },
    codes: Codes {
        not_set_up: "slack_not_set_up",
        not_paired: "slack_not_paired",
        no_tap: "slack_no_tap",
    },
    keys: &["slack.bot_token", "slack.app_token", "slack.receiver"],
    delay_ms: |settings| settings.slack.delay_ms,
    account: |env, settings| {
        let slack = settings.slack;
        let (bot_token, app_token, receiver) =
            (slack.bot_token?, slack.app_token?, slack.receiver?);
        let platform = Api::new(env, &slack.base_url, bot_token, app_token).map(Arc::new);
        Some(platform.map(|platform| Account { platform, receiver }))
    },
    explain,
};

/// Opens a new app in the browser, with all that cards need filled in.
pub fn manifest_link() -> String {
    let scopes = [
        "chat:write",
        "im:write",
        "im:history",
        "files:read",
        "files:write",
    ];
    let manifest = json!({
        "display_information": {"name": "justaskme"},
        "features": {
            "bot_user": {"display_name": "justaskme"},
            "app_home": {"messages_tab_enabled": true, "messages_tab_read_only_enabled": false},
        },
        "oauth_config": {"scopes": {"bot": scopes}},
        "settings": {
            "socket_mode_enabled": true,
            "token_rotation_enabled": false,
            "interactivity": {"is_enabled": true},
            "event_subscriptions": {"bot_events": ["message.im"]},
        },
    });
    let manifest = String::from_iter(form_urlencoded::byte_serialize(
        manifest.to_string().as_bytes(),
    ));
    format!("https://api.slack.com/apps?new_app=1&manifest_json={manifest}")
}

impl Platform for Api {
    fn app_id(&self) -> &str {
        &self.app_id
    }

    fn credentials(&self) -> [&str; 3] {
        [
            &self.base_url,
            self.bot_token.expose(),
            self.app_token.expose(),
        ]
    }

    fn style(&self) -> &'static ChatStyle {
        &STYLE
    }

    /// An app may have ten. A tap is not sent twice, so one connection should not be the only one.
    fn seats(&self) -> Option<usize> {
        Some(3)
    }

    fn check(&self) -> Attempt<'_, String> {
        async {
            let name = retry(|| self.bot_name()).await?;
            retry(|| self.socket_address()).await.map(|_| name)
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
            Outgoing::Remark(words) => card::plain_message(words),
        };
        self.post_message(receiver, message, about).boxed()
    }

    fn replace_card<'a>(&'a self, message_id: &'a str, card: &'a Value) -> Attempt<'a, ()> {
        self.update_message(message_id, card).boxed()
    }

    fn show_picture<'a>(
        &'a self,
        receiver: &'a str,
        picture: &'a Picture,
        caption: &'a str,
    ) -> Attempt<'a, Option<String>> {
        async { self.upload(receiver, picture, caption).await.map(|()| None) }.boxed()
    }

    fn fetch_picture<'a>(&'a self, picture: &'a str) -> Attempt<'a, Vec<u8>> {
        self.download(picture).boxed()
    }

    fn connect(&self) -> Attempt<'_, Box<dyn Connection>> {
        async { Ok(Box::new(socket::Socket::open(self).await?) as _) }.boxed()
    }
}
