//! What is stored on the board.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::disk::record::Record;
use crate::question::{Answer, Outcome, Request, Via};

/// A request, with who asked it and until when.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Posting {
    pub id: String,
    pub request: Request,
    /// The asker's name as people know it, such as `Codex`.
    pub agent: String,
    /// The asker's working folder.
    pub folder: PathBuf,
    pub asked_at: Timestamp,
    pub expires_at: Timestamp,
    /// If a hook asks: the turn that it holds up, or nothing where the host does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook_turn: Option<String>,
}

impl Posting {
    /// Its answer lets the agent act, so nothing that the agent can read may give one.
    pub fn is_from_hook(&self) -> bool {
        self.hook_turn.is_some()
    }

    /// All that a chat, a notice or the history may be given.
    pub fn masked(&self) -> Self {
        let request = self.request.masked();
        Self {
            request,
            ..self.clone()
        }
    }

    pub fn project(&self) -> String {
        let name = self.folder.file_name().unwrap_or(self.folder.as_os_str());
        name.to_string_lossy().into_owned()
    }

    pub fn age(&self) -> Duration {
        let age = Timestamp::now().duration_since(self.asked_at);
        age.try_into().unwrap_or_default()
    }

    pub fn time_left(&self) -> Duration {
        let left = self.expires_at.duration_since(Timestamp::now());
        left.try_into().unwrap_or_default()
    }
}

/// An open question as others see it.
#[derive(Clone, Debug)]
pub struct Listing {
    pub posting: Posting,
    /// The address of its page, if one is being served.
    pub page: Option<String>,
}

/// The answers given so far in one channel, by position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub via: Via,
    pub answers: Vec<Option<Answer>>,
}

impl Progress {
    pub fn count(&self) -> usize {
        self.answers.iter().flatten().count()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PageAddress {
    pub address: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CardMessage {
    pub message: String,
}

macro_rules! first_version {
    ($($name:ty),+) => {$(impl Record for $name { const VERSION: u32 = 1; })+};
}
first_version!(Posting, Outcome, Progress, PageAddress, CardMessage);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::record::assert_opens_whole;

    #[test]
    fn version_1_opens_whole() {
        assert_opens_whole::<Posting>("version-1/batch.question");
        assert_opens_whole::<Posting>("version-1/confirm.question");
        assert_opens_whole::<Posting>("version-1/check-in.question");
        assert_opens_whole::<Outcome>("version-1/confirm.outcome");
        assert_opens_whole::<Progress>("version-1/batch.progress");
        assert_opens_whole::<PageAddress>("version-1/batch.page");
        assert_opens_whole::<CardMessage>("version-1/confirm.card");
    }
}
