//! What the platform's codes mean.

use std::time::Duration;

use crate::channels::chat::error::{Error, Reason};
use crate::error::Failure;
use crate::wording::{Text, chat, feishu as words};

/// `reset` is when a rate limit lifts.
pub fn refused(code: i64, message: String, reset: Option<Duration>) -> Error {
    let reason = match code {
        1 | 2200 | 1000040343 => Reason::Busy,
        429 | 230020 | 99991400 => Reason::RateLimit(reset.unwrap_or_default()),
        230022 | 230025 | 230028 | 230099 => Reason::Content,
        _ => Reason::SetUp,
    };
    Error::Refused {
        code,
        message,
        reason,
    }
}

pub fn is_stale_token(error: &Error) -> bool {
    matches!(error.code(), Some(99991663..=99991666 | 99991668))
}

pub fn is_missing_bot(error: &Error) -> bool {
    matches!(error.code(), Some(11205 | 230006))
}

/// An app that was set up for cards alone lacks the scopes for pictures.
pub fn about_pictures(error: Error) -> Error {
    let Error::Refused { code: 99991672, .. } = error else {
        return error;
    };
    let [.., upload, download] = super::register::SCOPES;
    let fix = words::add_picture_scopes(upload, download);
    Failure {
        fix,
        ..explain(error)
    }
    .into()
}

pub fn explain(error: Error) -> Failure {
    let said = error.said();
    match error {
        Error::Local(failure) => failure,
        Error::Unreachable(_) => Failure::new(
            "feishu_unreachable",
            words::unreachable(said),
            chat::check_network("feishu"),
        ),
        Error::Refused { code, .. } => {
            let (meaning, fix) = meaning_and_fix(code);
            Failure::new("feishu_refused", words::refused(meaning, code, said), fix)
        }
    }
}

fn meaning_and_fix(code: i64) -> (Text, Text) {
    use words::*;
    match code {
        10003 | 10014 | 10015 | 1000040344..=1000040346 => (wrong_secret(), set_up_with_brand()),
        403 | 514 | 99991662 | 99991673 => (may_not_connect(), enable_app()),
        1000040350 => (chat::too_many_connections(), chat::one_app_each()),
        99991663..=99991666 | 99991668 => (token_rejected(), set_up_again()),
        99991672 => (chat::lacks_permission(), add_scope()),
        99991401 => (not_allowlisted(), add_address()),
        99991403 => (quota_spent(), ask_administrator()),
        11205 | 230006 => (no_bot(), add_bot()),
        230013 => (not_available(), make_available()),
        230002 | 99992351 | 99992361 => (unknown_receiver(), pair_again()),
        429 | 230020 | 99991400 => (chat::app_rate_limited(), chat::wait_a_minute()),
        230022 | 230028 => (blocked_by_review(), leave_out_contacts()),
        230025 => (too_large(), ask_shorter()),
        230001 | 230099 => (not_accepted(), check_receiver()),
        230011 | 230110 => (recalled(), ask_again()),
        1 | 2200 | 1000040343 => (busy(), chat::try_later()),
        _ => (chat::was_refused(), look_up_code()),
    }
}
