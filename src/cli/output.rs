//! Printing for a person or, with `--json`, for a script.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use console::style;
use serde::Serialize;

use crate::error::Failure;
use crate::text;
use crate::wording::{Language, Part};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `report` as one JSON object, or calls `for_people`.
    pub fn report(self, report: &impl Serialize, for_people: impl FnOnce()) {
        if self.json {
            print_json(report);
        } else {
            for_people();
        }
    }

    pub fn failure(self, failure: &Failure) {
        self.report(&serde_json::json!({ "error": failure }), || {
            let label = style("error:").for_stderr().red().bold();
            note(format_args!(
                "{label} {}",
                text::printable(&failure.message.shown())
            ));
            let label = style("fix:").for_stderr().cyan().bold();
            note(format_args!(
                "  {label} {}",
                text::printable(&failure.fix.shown())
            ));
        });
    }
}

/// A line on stdout. Unlike `println!`, a closed pipe is no panic.
pub fn say(line: impl Part) {
    let _ = writeln!(std::io::stdout(), "{}", line.to(Language::of_person()));
}

/// A line on stderr.
pub fn note(line: impl Part) {
    let _ = writeln!(std::io::stderr(), "{}", line.to(Language::of_person()));
}

pub fn waiting_for_lock(path: &Path, limit: Duration) {
    let (path, seconds) = (path.display(), limit.as_secs());
    note(format_args!(
        "Another process holds {path}. Waiting up to {seconds} seconds for it."
    ));
}

fn print_json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).unwrap_or_else(|error| {
        let failure = Failure::new("failed", error.to_string(), "Run it without --json.");
        serde_json::json!({ "error": failure }).to_string()
    });
    // JSON may leave DEL and the C1 controls bare, and a terminal acts on those.
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => escaped.push(character),
        }
    }
    say(escaped);
}
