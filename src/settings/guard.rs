//! The user's own rules for the guard. One that cannot be read must not vanish.

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::error::Failure;

/// The starts of commands that the guard holds, or lets through, whatever its rules say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guard {
    pub ask: Vec<String>,
    pub allow: Vec<String>,
    #[serde(skip)]
    pub unread: Option<UnreadRules>,
}

#[derive(Clone, Debug)]
pub struct UnreadRules {
    pub problem: Failure,
    /// Whether a rule that `ask` has no stand-in for might hold this command.
    pub may_hold: fn(&str) -> bool,
}

impl Guard {
    /// Holds all that the rules in these files might. A rule starts with a program's name, so each
    /// word of the files stands in as one. That needs no parser, and lets other programs run.
    pub(super) fn salvaged(mut self, files: &[std::path::PathBuf], problem: Failure) -> Self {
        let mut may_hold: Option<fn(&str) -> bool> = None;
        for file in files {
            let Ok(bytes) = disk::read_optional(file) else {
                may_hold = Some(|_| true);
                break;
            };
            // Without its zeros, UTF-16 shows its ASCII.
            let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).replace('\0', "");
            let starts = ["guard", "ask"].map(|word| text.to_ascii_lowercase().find(word));
            let Some(start) = starts.into_iter().flatten().min() else {
                continue;
            };
            let is_gap = |sign: char| sign.is_whitespace() || "\"'=,，、[]{}\\;|&“”".contains(sign);
            let words = text[start..].split(is_gap).filter(|word| !word.is_empty());
            self.ask.extend(words.map(String::from));
            may_hold = Some(if text.contains(char::REPLACEMENT_CHARACTER) {
                |command| !command.is_ascii()
            } else {
                |_| false
            });
        }
        if let Some(may_hold) = may_hold {
            self.allow.clear();
            self.unread = Some(UnreadRules { problem, may_hold });
        }
        self
    }
}

/// Whether an unknown key is `guard.ask`, misspelt or under the wrong heading.
pub(super) fn is_stray_rule(name: &str) -> bool {
    let name = &name.to_lowercase();
    matches!(name.rsplit('.').next(), Some("ask" | "guard"))
        || strsim::jaro(name, "guard.ask") > 0.9
}
