//! A tool that changes files, as the diff that a person reviews.
//!
//! Each file is headed as in Codex's patches, which takes one line and suits any path.

#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod patch;
#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::Action;
use crate::question::limits;
use crate::wording::{Text, permit as words};
use crate::{secret, text};

const ADD: &str = "*** Add File: ";
const UPDATE: &str = "*** Update File: ";
const DELETE: &str = "*** Delete File: ";

/// A larger file is not read, and its changes get no line numbers.
const MOST_BYTES: u64 = 1 << 20;
const CONTEXT_LINES: usize = 3;
/// Past it a diff is still true, but longer than it need be.
const TIME_TO_COMPARE: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub struct Change {
    pub files: Vec<(Verb, String)>,
    pub diff: String,
    /// What the diff cannot show.
    pub remarks: Vec<Text>,
    /// The tool's arguments that the diff stands for.
    pub arguments: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Create,
    Edit,
    Delete,
}

/// One replacement of Claude Code's `Edit` or `MultiEdit`.
#[derive(Deserialize)]
struct Replacement {
    old_string: String,
    new_string: String,
    #[serde(default)]
    replace_all: bool,
}

impl Change {
    /// `None` for any other tool, and for arguments that are not understood.
    pub fn of(action: &Action) -> Option<Self> {
        let (input, folder) = (&action.input, &action.folder);
        let path = input["file_path"].as_str();
        let mut change = Self::default();
        match action.tool.as_str() {
            "Write" => {
                change.arguments = &["file_path", "content"];
                change.write(folder, path?, input["content"].as_str()?)?;
            }
            "Edit" => {
                change.arguments = &["file_path", "old_string", "new_string", "replace_all"];
                change.replace(folder, path?, &[Replacement::deserialize(input).ok()?])?;
            }
            "MultiEdit" => {
                change.arguments = &["file_path", "edits"];
                let edits: Vec<Replacement> = Vec::deserialize(&input["edits"]).ok()?;
                change.replace(folder, path?, &edits)?;
            }
            "apply_patch" => {
                change.arguments = &["command"];
                patch::read(&mut change, folder, input["command"].as_str()?)?;
            }
            _ => return None,
        }
        Some(change)
    }

    fn start_file(&mut self, verb: Verb, folder: &Path, path: &str) -> Option<()> {
        let name = name(folder, path)?;
        let heading = match verb {
            Verb::Create => ADD,
            Verb::Edit => UPDATE,
            Verb::Delete => DELETE,
        };
        let _ = writeln!(self.diff, "{heading}{name}");
        self.files.push((verb, name));
        Some(())
    }

    fn write(&mut self, folder: &Path, path: &str, content: &str) -> Option<()> {
        let file = folder.join(path);
        let (exists, new) = (crate::disk::exists(&file), unix(content));
        self.start_file(if exists { Verb::Edit } else { Verb::Create }, folder, path)?;
        let name = self.files.last()?.1.clone();
        if let Some(old) = read(&file)
            && let hunks = compare(&unix(&old), &new)
            && hunks.len() < limits::TEXT / 2
        {
            self.diff += &hunks;
            if old.contains("\r\n") != content.contains("\r\n") {
                self.remarks.push(words::changes_line_ends(code(&name)));
            }
            return Some(());
        }
        if exists {
            self.remarks.push(words::replaces_file(code(&name)));
        }
        self.diff += &compare("", &new);
        Some(())
    }

    fn delete(&mut self, folder: &Path, path: &str) -> Option<()> {
        self.start_file(Verb::Delete, folder, path)?;
        let file = folder.join(path);
        if let Some(old) = read(&file)
            && let hunks = compare(&unix(&old), "")
            && self.diff.len() + hunks.len() < limits::TEXT / 2
        {
            self.diff += &hunks;
        } else if crate::disk::exists(&file) {
            let name = &self.files.last()?.1;
            self.remarks.push(words::deletes_unshown(code(name)));
        }
        Some(())
    }

    fn replace(&mut self, folder: &Path, path: &str, edits: &[Replacement]) -> Option<()> {
        if let [only] = edits
            && only.old_string.is_empty()
        {
            return self.write(folder, path, &only.new_string);
        }
        self.start_file(Verb::Edit, folder, path)?;
        if let Some(old) = read(&folder.join(path)).as_deref().map(unix)
            && let Some(new) = edits.iter().try_fold(old.clone(), Replacement::apply)
            && let hunks = compare(&old, &new)
            && hunks.len() < limits::TEXT / 2
        {
            self.diff += &hunks;
            return Some(());
        }
        for edit in edits {
            self.diff += if edit.replace_all {
                "@@ replace_all\n"
            } else {
                "@@\n"
            };
            for (sign, text) in [('-', &edit.old_string), ('+', &edit.new_string)] {
                for line in text.lines() {
                    let _ = writeln!(self.diff, "{sign}{line}");
                }
            }
        }
        Some(())
    }
}

impl Replacement {
    /// `None` unless it is plain where the replacement goes.
    fn apply(text: String, edit: &Self) -> Option<String> {
        let (mut old, new) = (unix(&edit.old_string), unix(&edit.new_string));
        let count = text.matches(&old).count();
        let is_plain = !old.is_empty() && (count == 1 || count > 1 && edit.replace_all);
        if !is_plain || count.saturating_mul(new.len()) as u64 > MOST_BYTES {
            return None;
        }
        // Claude Code removes the line break after deleted text too.
        if new.is_empty() && !old.ends_with('\n') && text.contains(&format!("{old}\n")) {
            old.push('\n');
        }
        Some(text.replace(&old, &new))
    }
}

/// The path from the working folder, if it is in there. `None` if a heading could not show it exactly.
fn name(folder: &Path, path: &str) -> Option<String> {
    let inside = Path::new(path).strip_prefix(folder).ok();
    let name = inside.and_then(Path::to_str).unwrap_or(path);
    let is_exact = text::printable(name) == name && name.trim() == name && !name.contains('\n');
    (is_exact && !name.is_empty()).then(|| name.to_owned())
}

fn code(name: &str) -> String {
    super::card::span(name)
}

/// A file such as `.env` is not read: a diff would carry lines of it that the agent never sent.
fn read(path: &Path) -> Option<String> {
    let real = dunce::canonicalize(path).ok()?;
    let is_secret = |path: &Path| secret::names_secrets_file(&path.to_string_lossy());
    let metadata = real.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MOST_BYTES || is_secret(path) || is_secret(&real) {
        return None;
    }
    let text = std::fs::read_to_string(real).ok()?;
    (!text.contains('\0')).then_some(text)
}

fn unix(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The hunks from `old` to `new`. Lines of `old` are masked here, while the whole file is at hand:
/// a few lines from the middle of a key could not be recognised later.
fn compare(old: &str, new: &str) -> String {
    let masked = secret::mask(old);
    let [old, masked, new] =
        [old, &masked, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let deadline = Some(Instant::now() + TIME_TO_COMPARE);
    let edits = similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline);
    let mut diff = String::new();
    for hunk in similar::group_diff_ops(edits, CONTEXT_LINES) {
        let mut lines = Vec::new();
        for (tag, gone, come) in hunk.iter().map(similar::DiffOp::as_tag_tuple) {
            let sign = if tag == DiffTag::Equal { ' ' } else { '-' };
            let shown = masked.get(gone).unwrap_or_default();
            lines.extend(shown.iter().map(|line| (sign, *line)));
            if tag != DiffTag::Equal {
                lines.extend(new[come].iter().map(|line| ('+', *line)));
            }
        }
        let Some(first) = hunk.first() else { continue };
        let starts = [first.old_range().start, first.new_range().start];
        let _ = writeln!(diff, "{}", header(starts, &lines));
        for (sign, line) in lines {
            let _ = writeln!(diff, "{sign}{}", line.trim_end_matches('\n'));
            if !line.ends_with('\n') && sign != ' ' && !old.is_empty() {
                diff += "\\ No newline at end of file\n";
            }
        }
    }
    diff
}

/// For a hunk of these signed lines, which has this many lines before it on each side.
fn header(before: [usize; 2], lines: &[(char, &str)]) -> String {
    let side = |before: usize, other_sign: char| {
        let count = lines.iter().filter(|(sign, _)| *sign != other_sign).count();
        format!("{},{count}", before + count.min(1))
    };
    format!("@@ -{} +{} @@", side(before[0], '+'), side(before[1], '-'))
}

/// The plan that Claude Code asks to leave its plan mode with.
pub fn plan(action: &Action) -> Option<&str> {
    let plan = action.input.get("plan").and_then(Value::as_str)?;
    (action.tool == "ExitPlanMode" && !plan.trim().is_empty()).then_some(plan)
}
