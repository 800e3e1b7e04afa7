//! What can go wrong, and what the platform's codes mean.

use std::time::Duration;

use crate::error::Failure;
use crate::text;

#[derive(Clone, Debug)]
pub enum Error {
    /// No reply, or one that is not the platform's.
    Unreachable(String),
    Refused {
        code: i64,
        message: String,
        /// When a rate limit lifts.
        reset: Option<Duration>,
    },
    Local(Failure),
}

impl Error {
    pub fn unreachable(cause: impl std::fmt::Display) -> Self {
        Self::Unreachable(cause.to_string())
    }

    pub fn refused(code: i64, message: impl Into<String>) -> Self {
        Self::Refused {
            code,
            message: message.into(),
            reset: None,
        }
    }

    pub fn code(&self) -> Option<i64> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    pub fn is_stale_token(&self) -> bool {
        matches!(self.code(), Some(99991663..=99991666 | 99991668))
    }

    pub fn is_rate_limit(&self) -> bool {
        matches!(self.code(), Some(429 | 230020 | 99991400))
    }

    pub fn is_missing_bot(&self) -> bool {
        matches!(self.code(), Some(11205 | 230006))
    }

    /// Whether another card might have gone through.
    pub fn is_about_content(&self) -> bool {
        matches!(self.code(), Some(230022 | 230025 | 230028 | 230099))
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_))
            || matches!(self.code(), Some(1 | 2200 | 1000040343))
            || self.is_rate_limit()
    }

    /// For an agent to pass on.
    pub fn sentence(&self) -> String {
        let Failure { message, fix, .. } = self.clone().into();
        format!(
            "No card can be answered in Feishu: {}. {}",
            message.english(),
            fix.english()
        )
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Local(failure)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let tidy = |outside: &str| text::shorten(&text::one_line(outside), 300);
        match error {
            Error::Local(failure) => failure,
            Error::Unreachable(cause) => Self::new(
                "feishu_unreachable",
                format!("cannot reach Feishu: {}", tidy(&cause)),
                "Check the network, HTTPS_PROXY and feishu.base_url.",
            ),
            Error::Refused { code, message, .. } => {
                let (meaning, fix) = explain(code);
                let message = format!("{meaning} (Feishu code {code}: {})", tidy(&message));
                Self::new("feishu_refused", message, fix)
            }
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Failure::from(self.clone()).fmt(formatter)
    }
}

fn explain(code: i64) -> (&'static str, &'static str) {
    match code {
        10003 | 10014 | 10015 | 1000040344..=1000040346 => (
            "the app id or secret is wrong",
            "Run `justaskme feishu setup` again, with --lark if the app was made in Lark.",
        ),
        403 | 514 | 99991662 | 99991673 => (
            "the app may not connect",
            "In the developer console, check that it is a custom app and is enabled.",
        ),
        1000040350 => (
            "the app has too many connections",
            "Give each machine an app of its own, and use it for nothing else.",
        ),
        99991663..=99991666 | 99991668 => (
            "the app's token was rejected",
            "Run `justaskme feishu setup` again.",
        ),
        99991672 => (
            "the app lacks a permission",
            "In the developer console, add the scope im:message:send_as_bot and publish a version.",
        ),
        99991401 => (
            "this machine's address is not on the app's allowlist",
            "In the developer console, add it under Security Settings.",
        ),
        99991403 => (
            "the organisation's monthly quota of calls is spent",
            "Ask its administrator, or wait for the next month.",
        ),
        11205 | 230006 => (
            "the app has no bot",
            "In the developer console, add the Bot feature and publish a version.",
        ),
        230013 => (
            "the app is not available to you",
            "In the developer console, publish a version whose availability includes you.",
        ),
        230002 | 99992351 | 99992361 => (
            "feishu.receiver is nobody that this app knows",
            "Run `justaskme feishu setup` again: each app has its own open_id for you.",
        ),
        429 | 230020 | 99991400 => ("the app is over its rate limit", "Wait a minute."),
        230022 | 230028 => (
            "a content review blocked the card",
            "Leave email addresses, phone numbers and the like out of the question.",
        ),
        230025 => ("the card is too large", "Ask a shorter question."),
        230001 | 230099 => (
            "the card was not accepted",
            "Check feishu.receiver, and upgrade justaskme.",
        ),
        230011 | 230110 => ("the card was recalled or deleted", "Ask again."),
        1 | 2200 | 1000040343 => ("the service is busy", "Try again in a moment."),
        _ => (
            "the request was refused",
            "Look the code up in the open platform's documentation.",
        ),
    }
}
