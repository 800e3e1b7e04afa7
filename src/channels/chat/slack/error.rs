//! What Slack's errors mean. Each has a name, which `Error::Refused` holds as its message.

use std::time::Duration;

use crate::channels::chat::error::{Error, Reason};
use crate::error::Failure;
use crate::wording::{Text, chat, slack as words};

const REFUSED: &str = "slack_refused";
pub const MISSING_SCOPE: &str = "missing_scope";
pub const RATE_LIMITED: &str = "ratelimited";

/// `reset` is when a rate limit lifts.
pub fn refused(status: u16, name: String, reset: Option<Duration>) -> Error {
    let reason = match name.as_str() {
        RATE_LIMITED | "rate_limited" => Reason::RateLimit(reset.unwrap_or_default()),
        "internal_error"
        | "fatal_error"
        | "service_unavailable"
        | "request_timeout"
        | "too_many_websockets" => Reason::Busy,
        "invalid_blocks" | "msg_blocks_too_long" | "msg_too_long" => Reason::Content,
        _ => Reason::SetUp,
    };
    Error::Refused {
        code: status.into(),
        message: name,
        reason,
    }
}

pub fn foreign_file() -> Error {
    Failure::new(REFUSED, words::foreign_file(), words::upload_it()).into()
}

pub fn explain(error: Error) -> Failure {
    let said = error.said();
    match error {
        Error::Local(failure) => failure,
        Error::Unreachable(_) => Failure::new(
            "slack_unreachable",
            words::unreachable(said),
            chat::check_network("slack"),
        ),
        Error::Refused { message, .. } => {
            let (meaning, fix) = meaning_and_fix(&message);
            Failure::new(REFUSED, words::refused(meaning, said), fix)
        }
    }
}

fn meaning_and_fix(error: &str) -> (Text, Text) {
    use words::*;
    match error {
        "not_authed"
        | "invalid_auth"
        | "token_revoked"
        | "token_expired"
        | "account_inactive"
        | "not_allowed_token_type" => (wrong_token(), copy_tokens()),
        MISSING_SCOPE => (chat::lacks_permission(), add_scopes()),
        "user_not_found" | "channel_not_found" | "user_disabled" | "user_not_visible" => {
            (unknown_receiver(), chat::run_setup("slack"))
        }
        "messages_tab_disabled" => (no_messages_tab(), enable_messages_tab()),
        "link_disabled" => (no_socket_mode(), enable_socket_mode()),
        "too_many_websockets" => (chat::too_many_connections(), chat::one_app_each()),
        RATE_LIMITED | "rate_limited" => (chat::app_rate_limited(), chat::wait_a_minute()),
        _ => (chat::was_refused(), chat::try_or_upgrade()),
    }
}
