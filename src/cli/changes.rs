//! What install, migrate, uninstall and restore share: running a target on hosts, and the report.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::style;
use serde::Serialize;

use super::output::{Output, labelled, note, padded, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::hosts;
use crate::setup::claim::Role;
use crate::setup::host::Host;
use crate::setup::plan::ChangeKind;
use crate::setup::summary::{Change, Summary};
use crate::setup::{Setup, Target, installs};
use crate::text;
use crate::wording::{
    Part, Text, common, install as words,
    output::{fix_label, note_label, warning_label},
};

/// For a `--host` argument.
pub fn host_parser() -> impl TypedValueParser<Value = &'static Host> {
    let names = PossibleValuesParser::new(hosts::all().into_iter().map(|host| host.name));
    names.map(|name| hosts::named(&name).unwrap_or(hosts::DEFAULT))
}

/// The hosts that were named, else those that have justaskme, else the default one.
pub fn named_or_installed(named: Vec<&'static Host>, env: &Env) -> Vec<&'static Host> {
    let hosts = match named.is_empty() {
        true => installs::installed(&hosts::sites(env)),
        false => named,
    };
    match hosts.is_empty() {
        true => vec![hosts::DEFAULT],
        false => hosts,
    }
}

#[derive(Serialize)]
pub struct SetupReport {
    pub dry_run: bool,
    pub changed: bool,
    pub hosts: Vec<Summary>,
    pub failed: Vec<Failed>,
    pub notes: Vec<Text>,
    /// The failure that decides the exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    #[serde(skip)]
    pub setup: Setup,
    #[serde(skip)]
    home: PathBuf,
}

#[derive(Serialize)]
pub struct Failed {
    host: &'static str,
    #[serde(skip)]
    title: &'static str,
    error: Failure,
}

impl SetupReport {
    pub fn begin(env: &Env, dry_run: bool) -> Result<Self, Failure> {
        let mut setup = match dry_run {
            true => Setup::dry_run(env),
            false => Setup::begin(env),
        }?;
        let home = env.home()?;
        Ok(Self {
            dry_run,
            changed: false,
            hosts: Vec::new(),
            failed: Vec::new(),
            notes: std::mem::take(&mut setup.notes),
            error: None,
            setup,
            home: crate::disk::resolve(&home).unwrap_or(home),
        })
    }

    /// Takes each host once. One that fails does not stop the others.
    pub fn run(&mut self, env: &Env, hosts: &[&'static Host], target: &Target) {
        for host in hosts::all().into_iter().filter(|it| hosts.contains(it)) {
            match hosts::site(env, host).and_then(|site| self.setup.run(&site, target)) {
                Ok(summary) => self.add(summary),
                Err(error) => {
                    if self
                        .error
                        .as_ref()
                        .is_none_or(|first| first.exit != Exit::Failed)
                    {
                        self.error = Some(error.clone());
                    }
                    let (host, title) = (host.name, host.title);
                    self.failed.push(Failed { host, title, error });
                }
            }
        }
    }

    pub fn add(&mut self, mut summary: Summary) {
        if self.dry_run {
            // Each host plans the program and PATH anew, since no earlier one has really changed them.
            let earlier = || self.hosts.iter().flat_map(|host| &host.changes);
            summary.changes.retain(|change| {
                !matches!(change.role, Role::Program | Role::Path)
                    || earlier().all(|it| it.path != change.path)
            });
            summary.add_diffs();
            summary.backup = None;
        }
        // One about the home itself would come from every host.
        let given = || self.hosts.iter().flat_map(|host| &host.warnings);
        (summary.warnings).retain(|warning| given().all(|it| it.message != warning.message));
        self.changed |= !summary.changes.is_empty();
        self.hosts.push(summary);
    }

    /// Prints each host under the `headline` given for it, then calls `closing`.
    pub fn finish(
        self,
        output: Output,
        headline: impl Fn(&Summary) -> Text,
        closing: impl FnOnce(&Self),
    ) -> Exit {
        let exit = self.error.as_ref().map_or(Exit::Done, |error| error.exit);
        if let ([only], [], true) = (&self.failed[..], &self.hosts[..], output.json) {
            output.failure(&only.error);
            return exit;
        }
        output.report(&self, || {
            self.notes.iter().for_each(|words| self.note(words, ""));
            for summary in &self.hosts {
                say(common::labelled(
                    style(summary.title).bold(),
                    headline(summary),
                ));
                self.print(summary);
            }
            if self.dry_run && self.changed {
                say(words::dry_run());
            }
            closing(&self);
            for failed in &self.failed {
                if self.hosts.len() + self.failed.len() > 1 {
                    note(words::not_changed(style(failed.title).for_stderr().bold()));
                }
                output.failure(&failed.error);
            }
        });
        exit
    }

    fn print(&self, summary: &Summary) {
        let paths = summary
            .changes
            .iter()
            .map(|change| text::width(&self.short(&change.path)));
        let column = paths.filter(|&width| width <= 48).max().unwrap_or_default();
        for change in &summary.changes {
            self.print_change(change, summary.title, column);
        }
        let retired = summary.retired.iter().map(|old| {
            let line = old.line.map(|line| format!(":{line}")).unwrap_or_default();
            (old.what.shown(), self.short(&old.path) + &line)
        });
        print_list(
            if self.dry_run {
                words::to_retire()
            } else {
                words::retired()
            },
            retired.collect(),
        );
        print_variables(summary, self.dry_run);
        if let Some(backup) = &summary.backup {
            say(words::backup(self.short(&backup.path)));
        }
        summary
            .notes
            .iter()
            .for_each(|words| self.note(words, "  "));
        for warning in &summary.warnings {
            let label = style(warning_label().shown()).yellow();
            say(labelled("\n", label, &warning.message.shown()));
            let label = style(fix_label().shown()).cyan();
            say(labelled("    ", label, &warning.fix.shown()));
        }
    }

    fn print_change(&self, change: &Change, title: &str, column: usize) {
        let sign = match change.action {
            ChangeKind::Create => style("+").green(),
            ChangeKind::Update => style("~").yellow(),
            ChangeKind::Remove => style("-").red(),
        };
        let path = padded(&self.short(&change.path), column);
        let role = style(change.role.describe(title).shown()).dim();
        say(format_args!("  {sign} {path}  {role}"));
        print_diff(change);
    }

    pub fn short(&self, path: &Path) -> String {
        short(path, &self.home)
    }

    pub fn abbreviate(&self, words: &Text) -> Text {
        Text::each(|language| text::printable(&abbreviate(&words.to(language), &self.home)))
    }

    fn note(&self, words: &Text, indent: &str) {
        let label = style(note_label().shown()).cyan();
        say(labelled(indent, label, &self.abbreviate(words).shown()));
    }
}

pub fn print_diff(change: &Change) {
    for line in change.diff.iter().flat_map(|diff| diff.lines()) {
        let line = match line.as_bytes().first() {
            Some(b'+') => style(line).green(),
            Some(b'-') => style(line).red(),
            _ => style(line).cyan(),
        };
        say(format_args!("      {line}"));
    }
    if change
        .diff
        .as_ref()
        .is_some_and(|diff| diff.contains(text::MASK))
    {
        let hint = style(words::only_hidden(text::MASK).shown()).dim();
        say(format_args!("      {hint}"));
    }
}

/// Words for a person, with `~` for their home at the start of each path.
pub fn abbreviate(words: &str, home: &Path) -> String {
    if home.parent().is_none() {
        return words.into();
    }
    let replace = |words: String, before| {
        let home = format!("{before}{}{MAIN_SEPARATOR}", home.display());
        words.replace(&home, &format!("{before}~{MAIN_SEPARATOR}"))
    };
    " (（：，。；、".chars().fold(format!(" {words}"), replace)[1..].into()
}

/// A path for a person, with `~` for their home.
pub fn short(path: &Path, home: &Path) -> String {
    let path = path
        .strip_prefix(home)
        .map_or(path.to_owned(), |inside| Path::new("~").join(inside));
    text::printable(&path.to_string_lossy())
}

fn print_variables(summary: &Summary, dry_run: bool) {
    let (mut carried, mut skipped) = (Vec::new(), Vec::new());
    for variable in &summary.variables {
        let name = match &variable.value {
            Some(value) => format!("{}={value}", variable.name),
            None => variable.name.clone(),
        };
        match &variable.skipped {
            Some(reason) => skipped.push((name, reason.shown())),
            None => carried.push((
                name,
                words::as_setting(variable.setting.unwrap_or_default()).shown(),
            )),
        }
    }
    match dry_run {
        true => print_list(words::to_carry_over(), carried),
        false => print_list(words::carried_over(), carried),
    }
    print_list(words::not_carried_over(), skipped);
}

/// Each row is a thing and a remark on it. An empty list prints nothing.
fn print_list(heading: Text, rows: Vec<(String, String)>) {
    let things = rows.iter().map(|(thing, _)| text::one_line(thing));
    let Some(column) = things.clone().map(|thing| text::width(&thing)).max() else {
        return;
    };
    say(format_args!("  {}", heading.shown()));
    for (thing, (_, remark)) in things.zip(&rows) {
        let thing = padded(&thing, column);
        say(format_args!("    {thing}  {}", style(remark).dim()));
    }
}
