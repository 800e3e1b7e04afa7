//! What a host's own files say about the turn that a hook holds up. Its call says too little.

mod claude;
mod codex;

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::{HookCall, HookHost};
use crate::ask::AskContext;
pub use crate::hosts::forms::StartedBy;

pub struct Turn {
    pub started_by: StartedBy,
    /// A permission that no hook decides is put to a person, and not to a policy or a model.
    pub has_prompts: bool,
    /// Whether a reply now would come too late. The hosts do not tell a hook so.
    pub is_over: Box<dyn FnMut() -> bool>,
}

impl Turn {
    pub fn of(call: &HookCall, asking: &AskContext) -> Self {
        match call.host {
            HookHost::Codex => codex::turn(call, asking),
            HookHost::Claude => claude::turn(call, &asking.env),
        }
    }
}

/// A host's record of a conversation: JSON lines, to which it is still appending.
struct Transcript {
    file: Option<BufReader<File>>,
    line: Vec<u8>,
}

impl Transcript {
    /// Starts at most `length` bytes before the end.
    fn tail(path: Option<&Path>, length: u64) -> Self {
        let open = |path: &Path| {
            let start = path.metadata().ok().filter(|it| it.is_file())?.len();
            let mut file = File::open(path).ok()?;
            file.seek(SeekFrom::Start(start.saturating_sub(length)))
                .ok()?;
            Some(BufReader::new(file))
        };
        Self {
            file: path.and_then(open),
            line: Vec::new(),
        }
    }

    /// The next whole line that holds `word`. After `None`, more may come.
    fn next_with(&mut self, word: &str) -> Option<Value> {
        loop {
            self.file.as_mut()?.read_until(b'\n', &mut self.line).ok()?;
            self.line.ends_with(b"\n").then_some(())?;
            let line = std::mem::take(&mut self.line);
            if let Ok(line) = str::from_utf8(&line)
                && line.contains(word)
                && let Ok(entry) = serde_json::from_str(line)
            {
                return Some(entry);
            }
        }
    }
}
