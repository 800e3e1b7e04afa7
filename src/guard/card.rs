//! A judgement in words: the card for the person, and the refusal for the model.

use std::path::Path;

use super::table::rules::RULES;
use super::{Cause, Danger, Doubt, Fate, Judgement, LostRef, Place, Safe, Spared, Target, Trap};
use crate::text;
use crate::wording::{Part, Text, guard as words};

/// How many targets get a line of their own.
const TARGETS: usize = 6;
/// How many files or commits a line names.
const NAMES: usize = 4;
const NAME_COLUMNS: usize = 60;

impl Judgement {
    /// A Markdown list of every danger. All that comes from the line or the disk stands in code.
    pub fn card(&self) -> Text {
        let mut targets: Vec<&Target> = self.loss.targets.iter().collect();
        targets.sort_by_key(|target| (!target.place.is_vast(), target.place == Place::InProject));
        let (named, others) = targets.split_at(targets.len().min(TARGETS));
        let is_all = !self
            .dangers
            .iter()
            .any(|danger| danger.cause == Cause::Doubt(Doubt::TooMuch));

        let mut lines: Vec<Text> = named
            .iter()
            .map(|target| target_line(target, is_all))
            .collect();
        if !others.is_empty() {
            let files = others.iter().map(|target| target.files.len()).sum();
            let names = others
                .iter()
                .map(|target| name_of(&target.path, Path::new("")));
            lines.push(words::more_targets(files, listed(names)));
        }
        if !self.loss.staged.is_empty() {
            let names = self.loss.staged.iter().map(|file| file.name.clone());
            lines.push(words::staged(self.loss.staged.len(), listed(names)));
        }
        lines.extend(self.loss.refs.iter().map(ref_line));
        lines.extend(self.dangers.iter().map(danger_line));
        bullets(&lines)
    }

    /// What the person must type beside a Yes, if a home, a drive or a parent of the project would go.
    pub fn confirm_word(&self) -> Option<&'static str> {
        let mut targets = self.loss.targets.iter();
        targets
            .any(|target| target.place.is_vast())
            .then_some("delete")
    }

    /// What the model is told, if the line has a trap.
    pub fn refusal(&self) -> Option<String> {
        let traps = self
            .dangers
            .iter()
            .filter(|danger| matches!(danger.cause, Cause::Trap(_)));
        let lines: Vec<Text> = traps.map(danger_line).collect();
        (!lines.is_empty()).then(|| {
            format!(
                "Not run: the user's guard refuses this command, because it would destroy more \
                 than its text says. Nobody was asked. Write it as said below, and try again.\n{}",
                bullets(&lines).english()
            )
        })
    }

    /// A Markdown list of the targets that lose nothing, and why.
    pub fn why_safe(&self) -> Text {
        let line = |Spared { path, why }: &Spared| {
            let path = code(&path.to_string_lossy());
            match why {
                Safe::Missing => words::missing(path),
                Safe::Replaceable => words::replaceable(path),
                Safe::Temporary => words::temporary(path),
                Safe::Allowed => words::allowed(path),
            }
        };
        bullets(&self.spared.iter().map(line).collect::<Vec<_>>())
    }
}

fn target_line(target: &Target, is_all: bool) -> Text {
    let path = code(&target.path.to_string_lossy());
    let count = target.files.len();
    // What is in `.git` says least to a person.
    let mut files: Vec<&Path> = target
        .files
        .iter()
        .map(|file| file.path.as_path())
        .collect();
    files.sort_by_key(|file| (file.iter().any(|name| name == ".git"), file.iter().count()));
    let names = listed(files.iter().map(|file| name_of(file, &target.path)));
    let is_one_file = files == [&target.path];
    let loss = match target.fate {
        Fate::Reverted if is_one_file => words::reverts_file(path),
        Fate::Reverted => words::reverts(count, path, names),
        Fate::Deleted if is_one_file => words::deletes_file(path),
        Fate::Deleted if count == 0 => words::deletes_folder(path),
        Fate::Deleted if is_all => words::deletes(count, path, names),
        Fate::Deleted => words::deletes_at_least(path, count, names),
    };
    match target.place {
        Place::InProject => loss,
        Place::Project if target.fate == Fate::Reverted => loss,
        Place::Project => words::whole_project(loss),
        Place::Outside => words::outside(loss),
        Place::Temp => words::whole_temp(loss),
        Place::AboveProject => words::above_project(loss),
        Place::Home => words::home(loss),
        Place::Drive => words::drive(loss),
    }
}

fn ref_line(lost: &LostRef) -> Text {
    let name = code(lost.name.trim_start_matches("refs/heads/"));
    let repository = code(&lost.repository.to_string_lossy());
    let commits = lost.commits.iter();
    let commits = listed(commits.map(|commit| format!("{:.7} {}", commit.id, commit.subject)));
    if lost.name.starts_with("stash@") {
        words::stash(name, repository, commits)
    } else {
        words::commits(lost.commits.len(), name, repository, commits)
    }
}

fn danger_line(danger: &Danger) -> Text {
    let why = match &danger.cause {
        Cause::Rule(id) => {
            let rule = RULES.iter().find(|rule| rule.id == id);
            rule.map_or_else(|| Text::verbatim(code(id)), |rule| (rule.reason)())
        }
        Cause::Listed(prefix) => words::listed(code(prefix)),
        Cause::Doubt(Doubt::Syntax) => words::unparsed(),
        Cause::Doubt(Doubt::Value) => words::unknown_value(),
        Cause::Doubt(Doubt::Folder) => words::unknown_folder(),
        Cause::Doubt(Doubt::HostFolder) => words::host_folder(),
        Cause::Doubt(Doubt::OtherMachine) => words::other_machine(),
        Cause::Doubt(Doubt::EarlierPart) => words::earlier_part(),
        Cause::Doubt(Doubt::Link(path)) => words::link(code(&path.to_string_lossy())),
        Cause::Doubt(Doubt::Unreadable(path)) => words::unreadable(code(&path.to_string_lossy())),
        Cause::Doubt(Doubt::TooMuch) => words::too_much(),
        Cause::Trap(Trap::BackslashQuote) => words::backslash_quote(),
        Cause::Trap(Trap::AssignedHome) => words::assigned_home(),
        Cause::Trap(Trap::EmptyVariable) => words::empty_variable(),
        Cause::Trap(Trap::CleanInsideIgnored) => words::clean_inside_ignored(),
        Cause::Trap(Trap::IncludeWithLiteralPath) => words::include_with_literal_path(),
        Cause::Trap(Trap::TwoSpellings) => words::two_spellings(),
        Cause::Trap(Trap::LinkWithSlash) => words::link_with_slash(),
    };
    if danger.command.is_empty() {
        return why;
    }
    words::about(code(&danger.command), why)
}

/// A file's path from `folder`, or its last part if it has no other.
fn name_of(file: &Path, folder: &Path) -> String {
    let inside = file
        .strip_prefix(folder)
        .ok()
        .filter(|inside| inside.is_relative() && *inside != "");
    let name = inside.map(Path::as_os_str).or(file.file_name());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> Text {
    let has_more = names.len() > NAMES;
    let mut shown: Vec<String> = names
        .take(NAMES)
        .map(|name| code(&text::shorten(&name, NAME_COLUMNS)))
        .collect();
    shown.extend(has_more.then(|| "…".to_owned()));
    Text::each(|language| shown.join(&words::comma().to(language)))
}

fn bullets(lines: &[Text]) -> Text {
    Text::each(|language| {
        let lines = lines.iter().map(|line| format!("- {}", line.to(language)));
        lines.collect::<Vec<_>>().join("\n")
    })
}

/// A Markdown code span that nothing in `value` can end.
fn code(value: &str) -> String {
    let value = text::printable(&value.replace(['\n', '\r'], "␊"));
    let longest = value
        .split(|character| character != '`')
        .map(str::len)
        .max();
    let ticks = "`".repeat(longest.unwrap_or(0) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{value}{pad}{ticks}")
}
