//! `justaskme restore`, for a copy that the guard kept.

use std::path::Path;

use console::style;
use serde_json::json;

use super::backups::local_time;
use super::changes::short;
use super::output::{Output, say};
use super::restore::Args;
use crate::env::Env;
use crate::error::Exit;
use crate::text;
use crate::undo::restore::{self, Placement, Recovery, WorkKind};
use crate::undo::{self, KeptCopy};
use crate::wording::{Text, install, undo as words};

/// How many things a list names for a person.
const LINES: usize = 30;

pub fn run(copy: &KeptCopy, args: &Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let dry_run = args.dry_run;
    let notes: Vec<Text> = args.force.then(words::no_force).into_iter().collect();
    let recoveries = restore::run(copy, env, dry_run)?;
    let is_changed = |recovery: &Recovery| {
        !matches!(
            recovery.outcome,
            Placement::Unchanged | Placement::Failed { .. }
        )
    };
    let changed = recoveries.iter().any(is_changed);
    let error = recoveries
        .iter()
        .find_map(|recovery| match &recovery.outcome {
            Placement::Failed { error } => Some(error),
            _ => None,
        });
    let mut report = json!({
        "dry_run": dry_run,
        "changed": changed,
        "hosts": [],
        "failed": [],
        "notes": notes,
        "work": recoveries,
    });
    if let Some(error) = error {
        report["error"] = json!(error);
    }
    let (home, aside) = (env.home()?, restore::aside_folder(copy, env)?);
    output.report(&report, || {
        let command = text::printable(&text::shorten(&copy.manifest.command, 80));
        say(words::before(command, local_time(copy.manifest.time)));
        print(&recoveries, dry_run, &home, &aside);
        notes.iter().for_each(say);
        match error {
            Some(error) => output.failure(error),
            None if !changed => say(words::all_there()),
            None if dry_run => say(install::dry_run()),
            None => {}
        }
    });
    Ok(error.map_or(Exit::Done, |error| error.exit))
}

fn print(recoveries: &[Recovery], dry_run: bool, home: &Path, aside: &Path) {
    let (mut back, mut from_git) = (Vec::new(), Vec::new());
    let (mut elsewhere, mut failed) = (Vec::new(), Vec::new());
    let (mut has_bundle, mut has_files_aside) = (false, false);
    for recovery in recoveries {
        let what = describe(recovery, home);
        let remarked = |remark: Text| format!("{what}  {}", style(remark.shown()).dim());
        match &recovery.outcome {
            Placement::Unchanged => {}
            Placement::Restored => back.push(what),
            Placement::Replaced => back.push(remarked(words::replaced())),
            Placement::FromGit => from_git.push(remarked(words::from_git())),
            Placement::Aside { to } => {
                has_files_aside = true;
                has_bundle |= matches!(recovery.kind, WorkKind::Branch | WorkKind::Stash);
                elsewhere.push(format!("{what} → {}", short(undo::as_shown(to), home)));
            }
            Placement::NewBranch { to } => {
                let branch = words::new_branch(text::printable(to)).shown();
                elsewhere.insert(0, format!("{what} → {branch}"));
            }
            Placement::Failed { .. } => failed.push(what),
        }
    }
    back.append(&mut from_git);
    let (back_heading, elsewhere_heading) = if dry_run {
        (words::would_be_back(), words::would_be_elsewhere())
    } else {
        (words::back(), words::elsewhere())
    };
    print_list(back_heading, back);
    if print_list(elsewhere_heading, elsewhere) > LINES && has_files_aside {
        say(words::all_aside(short(aside, home)));
    }
    if has_bundle {
        say(words::about_bundle());
    }
    print_list(words::not_back(), failed);
}

fn describe(recovery: &Recovery, home: &Path) -> String {
    let path = short(undo::as_shown(&recovery.path), home);
    let name = text::printable(recovery.name.as_deref().unwrap_or_default());
    match recovery.kind {
        WorkKind::File | WorkKind::Folder => path,
        WorkKind::Staged => words::staged(path).shown(),
        WorkKind::Branch => words::inside(words::branch(name), path).shown(),
        WorkKind::Stash => words::inside(words::stash(name), path).shown(),
    }
}

/// Returns how many different lines there are.
fn print_list(heading: Text, mut lines: Vec<String>) -> usize {
    let mut seen = std::collections::BTreeSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    if !lines.is_empty() {
        say(format_args!("\n{}", style(heading.shown()).bold()));
    }
    for line in lines.iter().take(LINES) {
        say(format_args!("  {line}"));
    }
    if lines.len() > LINES {
        say(format_args!(
            "  {}",
            words::and_more(lines.len() - LINES).shown()
        ));
    }
    lines.len()
}
