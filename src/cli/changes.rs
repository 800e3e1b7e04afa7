//! What install, migrate, uninstall and restore share: running a target on hosts, and the report.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::style;
use serde::Serialize;

use super::output::{Output, note, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::hosts;
use crate::setup::claim::Role;
use crate::setup::host::Host;
use crate::setup::plan::ChangeKind;
use crate::setup::summary::{Change, Summary};
use crate::setup::{Setup, Target, installs};
use crate::text;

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
    pub notes: Vec<String>,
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

    fn add(&mut self, mut summary: Summary) {
        if self.dry_run {
            // Each host plans the program anew, since no earlier one has really copied it.
            let mut earlier = self.hosts.iter().flat_map(|host| &host.changes);
            let has_program = earlier.any(|change| change.role == Role::Program);
            summary
                .changes
                .retain(|change| !(has_program && change.role == Role::Program));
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
        headline: impl Fn(&Summary) -> String,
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
                say(format_args!(
                    "{}: {}",
                    style(summary.title).bold(),
                    headline(summary)
                ));
                self.print(summary);
            }
            if self.dry_run && self.changed {
                say("\nThis was a dry run: nothing was written.");
            }
            closing(&self);
            for failed in &self.failed {
                if self.hosts.len() + self.failed.len() > 1 {
                    note(format_args!(
                        "\n{}: not changed",
                        style(failed.title).for_stderr().bold()
                    ));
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
            (old.what.clone(), self.short(&old.path) + &line)
        });
        print_list(
            if self.dry_run { "To retire" } else { "Retired" },
            retired.collect(),
        );
        print_variables(summary, self.dry_run);
        if let Some(backup) = &summary.backup {
            say(format_args!("  Backup: {}", self.short(&backup.path)));
        }
        summary
            .notes
            .iter()
            .for_each(|words| self.note(words, "  "));
        for warning in &summary.warnings {
            let (label, fix) = (
                style("warning:").yellow().bold(),
                style("fix:").cyan().bold(),
            );
            say(format_args!(
                "\n{label} {}",
                text::printable(&warning.message.shown())
            ));
            say(format_args!(
                "    {fix} {}",
                text::printable(&warning.fix.shown())
            ));
        }
    }

    fn print_change(&self, change: &Change, title: &str, column: usize) {
        let sign = match change.action {
            ChangeKind::Create => style("+").green(),
            ChangeKind::Update => style("~").yellow(),
            ChangeKind::Remove => style("-").red(),
        };
        let path = self.short(&change.path);
        let gap = " ".repeat(column.saturating_sub(text::width(&path)));
        say(format_args!(
            "  {sign} {path}{gap}  {}",
            style(change.role.describe(title)).dim()
        ));
        for line in change.diff.iter().flat_map(|diff| diff.lines()) {
            let line = match line.as_bytes().first() {
                Some(b'+') => style(line).green(),
                Some(b'-') => style(line).red(),
                _ => style(line).cyan(),
            };
            say(format_args!("      {line}"));
        }
    }

    pub fn short(&self, path: &Path) -> String {
        short(path, &self.home)
    }

    pub fn abbreviate(&self, words: &str) -> String {
        text::printable(&abbreviate(words, &self.home))
    }

    fn note(&self, words: &str, indent: &str) {
        let label = style("note:").cyan().bold();
        say(format_args!("{indent}{label} {}", self.abbreviate(words)));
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
    [' ', '('].into_iter().fold(format!(" {words}"), replace)[1..].into()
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
            Some(reason) => skipped.push((name, reason.clone())),
            None => carried.push((name, format!("as {}", variable.setting.unwrap_or_default()))),
        }
    }
    match dry_run {
        true => print_list("To carry over into settings", carried),
        false => print_list("Carried over into settings", carried),
    }
    print_list("Not carried over", skipped);
}

/// Each row is a thing and a remark on it. An empty list prints nothing.
fn print_list(heading: &str, rows: Vec<(String, String)>) {
    let things = rows.iter().map(|(thing, _)| text::one_line(thing));
    let Some(column) = things.clone().map(|thing| text::width(&thing)).max() else {
        return;
    };
    say(format_args!("  {heading}:"));
    for (thing, (_, remark)) in things.zip(&rows) {
        let gap = " ".repeat(column - text::width(&thing));
        say(format_args!("    {thing}{gap}  {}", style(remark).dim()));
    }
}
