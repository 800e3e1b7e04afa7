//! `justaskme doctor`

use std::path::PathBuf;

use console::{Alignment, Term, pad_str, style};
use serde_json::{Value, json};
use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter};

use super::changes::{abbreviate, host_parser, named_or_installed, short};
use super::output::{Output, say};
use crate::doctor::finding::{CONFIG, Finding, Severity};
use crate::doctor::{self, Repairs};
use crate::env::Env;
use crate::error::Exit;
use crate::hosts::{self, Support};
use crate::setup::host::Host;
use crate::wording::{Text, common, doctor_report as words, install};
use crate::{VERSION, disk, text};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "NAME", value_parser = host_parser())]
    host: Vec<&'static Host>,
    #[arg(long)]
    fix: bool,
    #[arg(long)]
    live: bool,
}

/// The findings about one host, or about justaskme itself.
struct CheckGroup {
    host: Option<&'static Host>,
    folder: PathBuf,
    checks: Vec<Finding>,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let picked = named_or_installed(args.host, env);
    let picked = || hosts::ALL.iter().filter(|it| picked.contains(&&it.host));
    let with_site = |it: &&'static Support| Some((hosts::site(env, &it.host).ok()?, it.checks));
    let repairs = match args.fix {
        true => doctor::repair(env, &Vec::from_iter(picked().filter_map(with_site)))?,
        false => Repairs::default(),
    };
    // Each part is shown as soon as it is known, since a host's can take seconds.
    let printer = (!output.json).then(|| Printer::new(env));
    if let Some(printer) = &printer {
        printer.repairs(&repairs);
    }
    let folder = env.data_dir()?;
    let sites = picked().filter_map(with_site);
    let given: Vec<_> = sites
        .flat_map(|(site, checks)| checks.network_variables(&site))
        .collect();
    let (host, checks) = (None, doctor::own::checks(env, &folder, &given));
    let own = CheckGroup {
        host,
        folder,
        checks,
    };
    let examined = picked().map(|support| examine(env, support, args.live, &repairs));
    let sections: Vec<_> = (std::iter::once(own).chain(examined))
        .inspect(|section| printer.iter().for_each(|it| it.section(section)))
        .collect();

    let checks = Vec::from_iter(sections.iter().flat_map(|section| &section.checks));
    let ok = !checks.iter().any(|check| check.is_failure());
    let mut report = json!({"ok": ok, "checks": Vec::from_iter(sections.iter().flat_map(as_json))});
    if args.fix {
        report["repaired"] = serde_json::to_value(&repairs.summaries)?;
        report["notes"] = json!(repairs.notes);
    }
    output.report(&report, || say(verdict(&checks, args.fix)));
    Ok(if ok { Exit::Done } else { Exit::Failed })
}

fn examine(env: &Env, support: &'static Support, live: bool, repairs: &Repairs) -> CheckGroup {
    let (folder, mut checks) = match hosts::site(env, &support.host) {
        Ok(site) => (
            site.folder.clone(),
            doctor::examine(&site, support.checks, live),
        ),
        Err(failure) => (PathBuf::new(), vec![CONFIG.failed(failure)]),
    };
    checks.extend(repairs.failure_in(&support.host));
    let host = Some(&support.host);
    CheckGroup {
        host,
        folder,
        checks,
    }
}

fn as_json(section: &CheckGroup) -> impl Iterator<Item = Value> {
    section.checks.iter().map(|check| {
        let id = match section.host {
            Some(host) => format!("{}.{}", host.name, check.topic.0),
            None => check.topic.0.to_owned(),
        };
        json!({"id": id, "status": check.status, "message": check.message, "fix": check.fix})
    })
}

fn verdict(checks: &[&Finding], has_repaired: bool) -> Text {
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let (failed, warned) = (count(Severity::Fail), count(Severity::Warn));
    let (problems, warnings) = (words::problems(failed), words::warnings(warned));
    let verdict = match (failed, warned) {
        (0, 0) => style(words::all_is_well().shown()).green(),
        (0, _) => style(words::found_warnings(warnings).shown()).yellow(),
        (_, 0) => style(words::found_problems(problems).shown()).red(),
        _ => style(words::found_both(problems, warnings).shown()).red(),
    };
    let repairable = checks.iter().filter(|check| check.is_repairable).count();
    let fix = code(&format!(
        "{} doctor --fix",
        crate::wording::command::program()
    ));
    let offer = match repairable == failed + warned {
        true => words::repairs_all(repairable, fix),
        false => words::repairs_some(fix, repairable),
    };
    let offer = (repairable > 0 && !has_repaired).then_some(offer);
    common::paragraph(std::iter::once(Text::verbatim(verdict.bold())).chain(offer))
}

const TOPIC_COLUMNS: usize = 14;
const MARGIN: usize = 4 + TOPIC_COLUMNS;
const WIDEST: usize = 110;
/// Stands in for the spaces of a command, so that it is not broken across lines.
const GLUE: &str = "\u{a0}";

struct Printer {
    home: PathBuf,
    /// For text, to the right of the topics. A pipe gets whole lines.
    columns: usize,
}

impl Printer {
    fn new(env: &Env) -> Self {
        let terminal = Some(Term::stdout()).filter(Term::is_term);
        let width = terminal.map(|terminal| usize::from(terminal.size().1));
        Self {
            home: env.home().unwrap_or_default(),
            columns: width.map_or(usize::MAX, |width| width.clamp(2 * MARGIN, WIDEST) - MARGIN),
        }
    }

    fn repairs(&self, repairs: &Repairs) {
        for note in &repairs.notes {
            say(format_args!("{}\n", text::printable(&note.shown())));
        }
        let home = disk::resolve(&self.home).unwrap_or_default();
        for summary in repairs.summaries.iter().filter(|it| !it.changes.is_empty()) {
            say(style(words::repaired(summary.title).shown()).bold());
            for change in &summary.changes {
                let (path, role) = (
                    short(&change.path, &home),
                    change.role.describe(summary.title).shown(),
                );
                say(format_args!("  {path}  {}", style(role).dim()));
            }
            if let Some(backup) = &summary.backup {
                say(install::backup(short(&backup.path, &home)));
            }
            say(format_args!(
                "  {}\n",
                words::restart(summary.title).shown()
            ));
        }
    }

    fn section(&self, section: &CheckGroup) {
        let title = (section.host).map_or(format!("justaskme {VERSION}"), |host| host.title.into());
        say(format_args!(
            "{}  {}",
            style(title).bold(),
            style(short(&section.folder, &self.home)).dim()
        ));
        section.checks.iter().for_each(|check| self.check(check));
        say("");
    }

    fn check(&self, check: &Finding) {
        let topic = in_column(check.topic.1(), Alignment::Left);
        let label = match check.status {
            Severity::Ok => format!("{} {topic}", style("✓").green()),
            Severity::Warn => style(format!("! {topic}")).yellow().bold().to_string(),
            Severity::Fail => style(format!("✗ {topic}")).red().bold().to_string(),
            Severity::Skip => style(format!("- {topic}")).dim().to_string(),
        };
        let is_quiet = matches!(check.status, Severity::Ok | Severity::Skip);
        let message = abbreviate(&check.message.shown(), &self.home);
        self.paragraph(&label, &message, is_quiet);
        if let Some(fix) = check.fix.as_ref().map(Text::shown) {
            let label = if is_quiet { words::tip() } else { words::fix() };
            let label = in_column(label, Alignment::Right) + "  ";
            // Lines to be copied keep their whole paths.
            let (words, lines) = fix.split_at(fix.find('\n').unwrap_or(fix.len()));
            let label = style(label).cyan().bold().to_string();
            self.paragraph(&label, &(abbreviate(words, &self.home) + lines), false);
        }
    }

    fn paragraph(&self, label: &str, words: &str, is_quiet: bool) {
        let mut margin = format!("  {label}");
        for line in text::printable(words).lines() {
            let shown = match line.strip_prefix("    ") {
                Some(literal) => vec![format!("  {}", code(literal))],
                None => self.wrap(line),
            };
            for line in shown {
                let line = if is_quiet {
                    style(line).dim()
                } else {
                    style(line)
                };
                say(format_args!("{margin}{line}"));
                margin = " ".repeat(MARGIN);
            }
        }
    }

    /// Breaks neither a path nor a command, so that both can be copied.
    fn wrap(&self, line: &str) -> Vec<String> {
        let glued = map_commands(line, |command| command.replace(' ', GLUE));
        let options = textwrap::Options::new(self.columns)
            .break_words(false)
            .word_separator(WordSeparator::Custom(unbreakable_pieces))
            .word_splitter(WordSplitter::NoHyphenation);
        let lines = textwrap::wrap(&glued, options).into_iter();
        lines
            .map(|line| map_commands(&line, |command| code(&command.replace(GLUE, " "))))
            .collect()
    }
}

fn in_column(label: Text, alignment: Alignment) -> String {
    pad_str(&label.shown(), TOPIC_COLUMNS, alignment, None).into()
}

/// Chinese has no spaces, so it breaks between characters, except in a path or a command.
fn unbreakable_pieces(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let pieces = line.split_inclusive([' ', '：', '，', '；', '。', '、']);
    Box::new(pieces.flat_map(|piece| {
        let separator = match piece.is_ascii() || piece.contains(['/', '\\', '`']) {
            true => WordSeparator::AsciiSpace,
            false => WordSeparator::UnicodeBreakProperties,
        };
        separator.find_words(piece)
    }))
}

/// Changes what stands between backticks.
fn map_commands(line: &str, change: impl Fn(&str) -> String) -> String {
    let parts = line.split('`').enumerate();
    let parts = parts.map(|(index, part)| {
        if index % 2 == 1 {
            change(part)
        } else {
            part.into()
        }
    });
    parts.collect::<Vec<_>>().join("`")
}

fn code(text: &str) -> String {
    style(text).cyan().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_fits_a_narrow_terminal_with_its_paths_and_commands_whole() {
        let (path, command) = (r"D:\我的项目\配置.toml:3", "`codex -p 日常工作`");
        let line = format!("{path}：这一行写在了别的表里所以完全不起作用，请用 {command} 启动。");
        for columns in 26..40 {
            let home = PathBuf::new();
            let lines = Printer { home, columns }.wrap(&line);
            let lines = Vec::from_iter(lines.iter().map(|it| console::strip_ansi_codes(it)));
            let fits = |line: &str| text::width(line) <= columns && !line.starts_with(['，', '。']);
            assert!(lines.iter().all(|line| fits(line)), "{lines:?}");
            for whole in [path, command] {
                assert!(lines.iter().any(|line| line.contains(whole)), "{lines:?}");
            }
            assert_eq!(lines.concat().replace(' ', ""), line.replace(' ', ""));
        }
    }
}
