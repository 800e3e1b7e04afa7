//! What can go wrong with a platform, and trying again.

use std::time::{Duration, Instant};

use crate::error::Failure;
use crate::text;
use crate::wording::{Part, Text};

const ATTEMPTS: u32 = 4;
/// No retry starts later than this: the race is waiting to hear that the chat is down.
const RETRY_WINDOW: Duration = Duration::from_secs(3);
/// A rate limit names its own end, which is worth a longer wait. After a flood that is a minute.
const RATE_LIMIT_WINDOW: Duration = Duration::from_secs(70);

#[derive(Clone, Debug)]
pub enum Error {
    /// No reply, or one that is not the platform's.
    Unreachable(Text),
    Refused {
        code: i64,
        message: String,
        reason: Reason,
    },
    Local(Failure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Busy,
    /// Holds how long it lasts, or zero.
    RateLimit(Duration),
    /// Another card might have gone through.
    Content,
    /// Every card will meet it until the set-up changes.
    SetUp,
}

impl Error {
    pub fn unreachable(cause: impl Part) -> Self {
        Self::Unreachable(Text::each(|language| cause.to(language)))
    }

    /// What the platform or the network said, fit for one line of a message.
    pub fn said(&self) -> Text {
        let tidy = |outside: &str| text::shorten(&text::one_line(outside), 300);
        Text::each(|language| match self {
            Self::Unreachable(cause) => tidy(&cause.to(language)),
            Self::Refused { message, .. } => tidy(message),
            Self::Local(failure) => failure.message.to(language),
        })
    }

    /// The platform's code for a refusal.
    pub fn code(&self) -> Option<i64> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    pub fn reason(&self) -> Reason {
        match self {
            Self::Unreachable(_) => Reason::Busy,
            Self::Refused { reason, .. } => *reason,
            Self::Local(_) => Reason::SetUp,
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        self.pause().is_some()
    }

    /// How long to leave the platform alone, if it is worth trying again.
    pub fn pause(&self) -> Option<Duration> {
        match self.reason() {
            Reason::Busy => Some(RETRY_WINDOW),
            Reason::RateLimit(reset) => Some(reset.max(Duration::from_secs(1))),
            Reason::Content | Reason::SetUp => None,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Local(failure)
    }
}

/// For the log.
impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unreachable(cause) => cause.english().fmt(formatter),
            Self::Refused { code, message, .. } => write!(formatter, "code {code}: {message}"),
            Self::Local(failure) => failure.fmt(formatter),
        }
    }
}

/// Repeats what failed for a transient reason, for a few seconds.
pub async fn retry<T, F>(attempt: impl Fn() -> F) -> Result<T, Error>
where
    F: Future<Output = Result<T, Error>>,
{
    retry_while(|| true, attempt).await
}

pub async fn retry_while<T, F>(
    wanted: impl Fn() -> bool,
    attempt: impl Fn() -> F,
) -> Result<T, Error>
where
    F: Future<Output = Result<T, Error>>,
{
    let (started, mut failures) = (Instant::now(), 0);
    loop {
        let error = match attempt().await {
            Err(error) if error.is_transient() => error,
            other => return other,
        };
        failures += 1;
        let (pause, may_retry) = match error.reason() {
            Reason::RateLimit(reset) => {
                let pause = reset.max(Duration::from_secs(1));
                (pause, started.elapsed() + pause < RATE_LIMIT_WINDOW)
            }
            _ => {
                let is_early = failures < ATTEMPTS && started.elapsed() < RETRY_WINDOW;
                (Duration::from_millis(150) * failures, is_early)
            }
        };
        if !may_retry {
            return Err(error);
        }
        log::debug!("Trying again: {error}");
        tokio::time::sleep(pause).await;
        if !wanted() {
            return Err(error);
        }
    }
}
