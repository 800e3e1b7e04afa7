//! Printing for a person or, with `--json`, for a script.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use console::{StyledObject, style};
use serde::Serialize;

use crate::error::Failure;
use crate::text;
use crate::wording::{Language, Part, Text, files, output as words};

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
            let label = style(words::error_label().shown()).for_stderr().red();
            note(labelled("", label, &failure.message.shown()));
            let label = style(words::fix_label().shown()).for_stderr().cyan();
            note(labelled("  ", label, &failure.fix.shown()));
        });
    }
}

/// A line that begins with a label such as `error:`.
pub fn labelled(indent: &str, label: StyledObject<String>, line: &str) -> String {
    let line = words::after_label(label.bold(), text::printable(line));
    format!("{indent}{}", line.shown())
}

/// `cell` with spaces after it, up to `columns` of a terminal.
pub fn padded(cell: &str, columns: usize) -> String {
    format!(
        "{cell}{}",
        " ".repeat(columns.saturating_sub(text::width(cell)))
    )
}

/// A line on stdout, for a person. Unlike `println!`, a closed pipe is no panic.
pub fn say(line: impl Part) {
    write_line(std::io::stdout(), line);
}

/// A line on stderr, for a person.
pub fn note(line: impl Part) {
    write_line(std::io::stderr(), line);
}

/// A line on stdout, for a program: UTF-8 on every system.
pub fn emit(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

#[cfg(not(windows))]
fn write_line(mut stream: impl Write, line: impl Part) {
    let _ = writeln!(stream, "{}", line.to(Language::of_person()));
}

#[cfg(windows)]
fn write_line(mut stream: impl Write + std::os::windows::io::AsRawHandle, line: impl Part) {
    use crate::{env::Env, windows};
    static IS_UNIX_SHELL: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| Env::capture().is_unix_shell());
    let language = Language::of_person();
    let line = line.to(language) + "\n";
    let is_gbk =
        language == Language::Chinese && windows::is_read_as_gbk(&stream) && !*IS_UNIX_SHELL;
    let gbk = is_gbk.then(|| windows::to_gbk(&line)).flatten();
    let _ = stream.write_all(gbk.as_deref().unwrap_or(line.as_bytes()));
}

pub fn waiting_for_lock(path: &Path, limit: Duration) {
    note(files::waiting_for_lock(path.display(), limit.as_secs()));
}

fn print_json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).unwrap_or_else(|error| {
        let failure = Failure::new("failed", Text::verbatim(error), words::without_json());
        serde_json::json!({ "error": failure }).to_string()
    });
    // JSON may leave DEL and the C1 controls bare, and a terminal acts on those.
    emit(escaped(&json, |it| matches!(it, '\u{7f}'..='\u{9f}')));
}

/// The same JSON, with these characters of its strings written as `\uXXXX`.
pub fn escaped(json: &str, is_risky: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if !is_risky(character) {
            escaped.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            escaped.push_str(&format!("\\u{unit:04x}"));
        }
    }
    escaped
}
