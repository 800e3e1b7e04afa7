//! `justaskme backups`

use std::path::PathBuf;

use console::style;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::changes::host_parser;
use super::output::{Output, padded, say};
use crate::env::Env;
use crate::error::Exit;
use crate::hosts;
use crate::setup::backups::Backup;
use crate::setup::host::Host;
use crate::text;
use crate::wording::backups as words;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "NAME", value_parser = host_parser())]
    host: Vec<&'static Host>,
}

#[derive(Serialize)]
struct BackupRow {
    id: String,
    time: Timestamp,
    host: String,
    command: String,
    /// What the command changed.
    files: Vec<PathBuf>,
    /// In bytes.
    size: u64,
    path: PathBuf,
    permanent: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let mut sites = hosts::sites(env);
    sites.retain(|site| args.host.is_empty() || args.host.contains(&site.host));
    let items = Vec::from_iter(Backup::all(&sites).into_iter().map(item));
    output.report(&serde_json::json!({ "items": items }), || print(&items));
    Ok(Exit::Done)
}

fn item(backup: Backup) -> BackupRow {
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
    }
}

fn print(items: &[BackupRow]) {
    let Some(width) = items.iter().map(|item| item.id.len()).max() else {
        return say(words::none_yet());
    };
    let row = |[id, time, command, size, files]: [&str; 5]| {
        let (time, command) = (padded(time, 16), padded(command, 9));
        let size = console::pad_str(size, 8, console::Alignment::Right, None);
        text::printable(&format!("{id:width$}  {time}  {command}  {size}  {files}"))
    };
    let headings = [words::time, words::command, words::size, words::files];
    let [time, command, sizes, files] = headings.map(|heading| heading().shown());
    say(style(row(["ID", &time, &command, &sizes, &files])).bold());
    let zone = TimeZone::system();
    for item in items {
        let time = zone
            .to_datetime(item.time)
            .strftime("%Y-%m-%d %H:%M")
            .to_string();
        let names = item
            .files
            .iter()
            .filter_map(|path| path.file_name()?.to_str());
        let names = names.collect::<Vec<_>>().join(", ");
        say(row([
            &item.id,
            &time,
            &item.command,
            &size(item.size),
            &names,
        ]));
    }
    say(words::how_to_restore());
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1024) {
        kib @ ..1024 => format!("{kib} KiB"),
        kib => format!("{:.1} MiB", kib as f64 / 1024.0),
    }
}
