//! A host's turn: one prompt, and the work that follows it.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StartedBy {
    Person,
    /// The turn does not say. Such a host cancels a form when it runs a script, and else declines it.
    Unknown,
    /// Or a schedule.
    #[default]
    Script,
    /// The host, for an errand of its own that no person knows of.
    Host,
}

/// What a host's own files say about the turn that a hook holds up. Its call says too little.
pub struct Turn {
    pub started_by: StartedBy,
    /// When a person last typed a prompt.
    pub prompted_at: Option<Timestamp>,
    /// A permission that no hook decides is put to a person, and not to a policy or a model.
    pub has_prompts: bool,
    /// Whether a reply now would come too late. The hosts do not tell a hook so.
    pub is_over: Box<dyn FnMut() -> bool>,
    /// After this long the turn may be over, though `is_over` cannot tell.
    pub time_limit: Option<Duration>,
    /// How long the guard may wait. The host then lets its model go on, and does not tell it why.
    pub patience: Option<Duration>,
    /// Whether the person has stopped the turn. It matters only after `patience`.
    pub is_interrupted: Box<dyn FnMut() -> bool>,
    /// The person's last message in this turn. `None` if their next one would not be seen here.
    pub typed: Option<String>,
    /// For the model: why the host would not run the call's command after a Yes, and what it would.
    pub objection: Option<&'static str>,
    /// A command may fail in a sandbox first, and then be tried again outside it.
    pub is_sandboxed: bool,
}

/// A host's record of a conversation: JSON lines, to which it is still appending.
pub(super) struct Transcript {
    file: Option<BufReader<File>>,
    line: Vec<u8>,
}

impl Transcript {
    /// Starts at most `length` bytes before the end.
    pub fn tail(path: Option<&Path>, length: u64) -> Self {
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
    pub fn next_with(&mut self, word: &str) -> Option<Value> {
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

/// When an entry of a transcript was written.
pub(super) fn time_of(entry: &Value) -> Option<Timestamp> {
    entry["timestamp"].as_str()?.parse().ok()
}
