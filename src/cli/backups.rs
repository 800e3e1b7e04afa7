//! `justaskme backups`

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use console::style;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::changes::{host_parser, short};
use super::output::{Output, padded, say};
use crate::env::Env;
use crate::error::Exit;
use crate::hosts;
use crate::setup::backups::Backup;
use crate::setup::host::Host;
use crate::text;
use crate::undo::{self, KeptCopy, Store};
use crate::wording::{backups as words, undo as undo_words};

/// How many lines name what a copy of work holds.
const NAMES: usize = 4;
const COMMAND_COLUMNS: usize = 150;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "NAME", value_parser = host_parser())]
    host: Vec<&'static Host>,
}

#[derive(Serialize)]
struct BackupRow {
    id: String,
    time: Timestamp,
    /// Empty for work.
    host: String,
    command: String,
    /// What the command changed.
    files: Vec<PathBuf>,
    /// In bytes.
    size: u64,
    path: PathBuf,
    permanent: bool,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    /// An agent's files, from before we changed them.
    Setup,
    /// What the guard copied before a shell command.
    Work {
        expires: Timestamp,
        branches: Vec<String>,
        stashes: Vec<String>,
    },
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let mut sites = hosts::sites(env);
    sites.retain(|site| args.host.is_empty() || args.host.contains(&site.host));
    let mut items: Vec<BackupRow> = Backup::all(&sites).into_iter().map(setup_row).collect();
    if let (true, Ok(data_dir)) = (args.host.is_empty(), env.data_dir()) {
        let store = Store::in_data_dir(&data_dir);
        store.sweep();
        items.extend(store.list().into_iter().map(work_row));
    }
    items.sort_by_key(|item| Reverse(item.time));
    let home = env.home().unwrap_or_default();
    output.report(&serde_json::json!({ "items": items }), || {
        print(&items, &home);
    });
    Ok(Exit::Done)
}

fn setup_row(backup: Backup) -> BackupRow {
    let size = backup.size();
    let Backup { id, path, manifest } = backup;
    BackupRow {
        id,
        time: manifest.time,
        host: manifest.host,
        command: manifest.command,
        files: manifest.files.into_iter().map(|saved| saved.path).collect(),
        size,
        path,
        permanent: manifest.permanent,
        kind: Kind::Setup,
    }
}

fn work_row(copy: KeptCopy) -> BackupRow {
    let work = &copy.manifest.work;
    let mut files: Vec<PathBuf> = work.files.iter().map(|file| file.path.clone()).collect();
    for staged in &work.staged {
        let path = staged.path();
        if !files.contains(&path) {
            files.push(path);
        }
    }
    let (mut branches, mut stashes) = (Vec::new(), Vec::new());
    for kept in work.histories.iter().flat_map(|history| &history.refs) {
        if kept.is_stash() {
            stashes.push(kept.subject.clone());
        } else {
            branches.push(kept.short_name().to_owned());
        }
    }
    BackupRow {
        kind: Kind::Work {
            expires: copy.expires(),
            branches,
            stashes,
        },
        id: copy.manifest.id,
        time: copy.manifest.time,
        host: String::new(),
        command: copy.manifest.command,
        files,
        size: copy.size,
        path: copy.path,
        permanent: false,
    }
}

fn print(items: &[BackupRow], home: &Path) {
    if items.is_empty() {
        return say(words::none_yet());
    }
    let (setup, work): (Vec<_>, Vec<_>) = items
        .iter()
        .partition(|item| matches!(item.kind, Kind::Setup));
    if !work.is_empty() {
        say(style(undo_words::heading(undo::DAYS).shown()).bold());
        for item in &work {
            print_work(item, home);
        }
        if !setup.is_empty() {
            say(style(undo_words::setup_heading().shown()).bold());
        }
    }
    print_setup(&setup);
    say(words::how_to_restore());
}

/// A shell command and a path are too long for a table.
fn print_work(item: &BackupRow, home: &Path) {
    let mut names = Vec::new();
    if let Kind::Work {
        branches, stashes, ..
    } = &item.kind
    {
        names.extend(branches.iter().map(|name| undo_words::branch(name).shown()));
        names.extend(stashes.iter().map(|name| undo_words::stash(name).shown()));
    }
    let paths: BTreeSet<&Path> = item.files.iter().map(|path| undo::as_shown(path)).collect();
    names.extend(paths.iter().map(|path| short(path, home)));
    if names.len() > NAMES {
        let others = names.split_off(NAMES - 1).len();
        names.push(undo_words::and_more(others).shown());
    }
    let (time, size) = (local_time(item.time), size(item.size));
    say(format_args!("\n{}  {time}  {size}", item.id));
    let command = text::shorten(&item.command, COMMAND_COLUMNS);
    say(format_args!("  $ {}", text::printable(&command)));
    for name in names {
        say(format_args!("  {}", text::printable(&name)));
    }
}

fn print_setup(items: &[&BackupRow]) {
    let Some(width) = items.iter().map(|item| item.id.len()).max() else {
        return;
    };
    let row = |[id, time, command, size, files]: [&str; 5]| {
        let (time, command) = (padded(time, 16), padded(command, 9));
        let size = console::pad_str(size, 8, console::Alignment::Right, None);
        text::printable(&format!("{id:width$}  {time}  {command}  {size}  {files}"))
    };
    let headings = [words::time, words::command, words::size, words::files];
    let [time, command, sizes, files] = headings.map(|heading| heading().shown());
    say(style(row(["ID", &time, &command, &sizes, &files])).bold());
    for item in items {
        let names = item
            .files
            .iter()
            .filter_map(|path| path.file_name()?.to_str());
        let names = names.collect::<Vec<_>>().join(", ");
        let (time, size) = (local_time(item.time), size(item.size));
        say(row([&item.id, &time, &item.command, &size, &names]));
    }
}

pub fn local_time(time: Timestamp) -> String {
    let time = TimeZone::system().to_datetime(time);
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1024) {
        kib @ ..1024 => format!("{kib} KiB"),
        kib => format!("{:.1} MiB", kib as f64 / 1024.0),
    }
}
