//! What the Bot API's errors mean. It has few codes, so its descriptions tell the rest.

use std::time::Duration;

use crate::channels::chat::error::{Error, Reason};
use crate::error::Failure;
use crate::wording::{Text, chat, telegram as words};

const REFUSED: &str = "telegram_refused";
const UNKNOWN_CHAT: &str = "chat not found";
const WEBHOOK: &str = "webhook";

/// `reset` is when a rate limit lifts.
pub fn refused(code: i64, message: String, reset: Duration) -> Error {
    let reason = match code {
        429 => Reason::RateLimit(reset),
        // One such conflict is usual when a poll is handed on.
        409 if !message.contains(WEBHOOK) => Reason::Busy,
        400 | 413 if !message.contains(UNKNOWN_CHAT) => Reason::Content,
        _ => Reason::SetUp,
    };
    Error::Refused {
        code,
        message,
        reason,
    }
}

pub fn is_unchanged(error: &Error) -> bool {
    matches!(error, Error::Refused { message, .. } if message.contains("message is not modified"))
}

pub fn no_token() -> Error {
    Failure::new(REFUSED, words::not_a_token(), words::copy_token()).into()
}

pub fn has_webhook() -> Error {
    Failure::new(REFUSED, words::has_webhook(), words::use_another_bot()).into()
}

pub fn explain(error: Error) -> Failure {
    let said = error.said();
    match error {
        Error::Local(failure) => failure,
        Error::Unreachable(_) => Failure::new(
            "telegram_unreachable",
            words::unreachable(said),
            chat::check_network("telegram"),
        ),
        Error::Refused { code, message, .. } => {
            let (meaning, fix) = meaning_and_fix(code, &message);
            Failure::new(REFUSED, words::refused(meaning, code, said), fix)
        }
    }
}

fn meaning_and_fix(code: i64, message: &str) -> (Text, Text) {
    use words::*;
    match code {
        401 | 404 => (wrong_token(), copy_token()),
        403 => (blocked(), unblock()),
        409 if message.contains(WEBHOOK) => (has_webhook(), use_another_bot()),
        409 => (polled_elsewhere(), one_bot_each()),
        429 => (rate_limited(), chat::wait_a_minute()),
        _ if message.contains(UNKNOWN_CHAT) => (unknown_receiver(), chat::run_setup("telegram")),
        _ if message.contains("too big") => (too_large(), send_smaller()),
        _ => (chat::was_refused(), chat::try_or_upgrade()),
    }
}
