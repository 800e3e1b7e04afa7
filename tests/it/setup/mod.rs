//! Install, migrate, uninstall and restore, judged by what they leave on the disk.

mod allow_cards;
mod attributes;
pub mod awkward;
mod backups;
mod bad_input;
#[cfg(unix)]
mod codex_trust;
mod displaced;
#[cfg(debug_assertions)]
mod faults;
mod formats;
pub mod hooks;
mod install;
mod language;
mod migrate;
pub mod original;
#[cfg(unix)]
mod path;
mod project;
mod properties;
mod races;
#[cfg(unix)]
mod real_codex;
mod restore;
mod two_homes;
mod uninstall;
mod upgrade;
#[cfg(all(windows, debug_assertions))]
mod user_path;
mod users_keys;
#[cfg(windows)]
mod windows;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_fs::prelude::*;
use predicates::path::{exists, missing};
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::support::Home;

const CONFIG: &str = ".codex/config.toml";
const AGENTS: &str = ".codex/AGENTS.md";
const MARKETPLACE: &str = ".agents/plugins/marketplace.json";
const CACHE: &str = ".codex/plugins/cache/personal/just-ask-me";
const BACKUPS: &str = ".codex/just-ask-me-backups";
const SETTINGS: &str = ".justaskme/config.toml";
const PROGRAM: &str = match cfg!(windows) {
    true => ".justaskme/bin/justaskme.exe",
    false => ".justaskme/bin/justaskme",
};

const PLUGIN_ID: &str = "just-ask-me@personal";
const START: &str = "<!-- just-ask-me:ask-with-card:start -->";
const END: &str = "<!-- just-ask-me:ask-with-card:end -->";

const USER_CONFIG: &str = "\
# My settings
model = 'gpt-5.5'   # the cheap one

[mcp_servers.docs] # keep this
command = \"docs-server\"
unknown_key = [ 1,2 ]
env = { DOCS_TOKEN = \"tok-1234567890\" }
# the end
";
const USER_AGENTS: &str = "# House rules\n\nUse tabs.\n";
const USER_MARKETPLACE: &str = r#"{
    "name": "personal",
    "plugins": [
        { "name": "notes", "source": { "source": "local", "path": "./plugins/notes" } }
    ]
}
"#;

/// The home of someone who already uses Codex.
pub fn lived_in() -> Home {
    let home = Home::new();
    home.write(CONFIG, USER_CONFIG);
    home.write(AGENTS, USER_AGENTS);
    home.write(MARKETPLACE, USER_MARKETPLACE);
    home
}

/// What is at each path, which is relative and uses `/`.
pub type Snapshot = BTreeMap<String, String>;

/// Everything in the home but the backups, which are meant to stay.
pub fn snapshot(home: &Home) -> Snapshot {
    let mut found = snapshot_of(home.root());
    found.retain(|path, _| !path.contains("just-ask-me-backups"));
    found
}

fn snapshot_of(root: &Path) -> Snapshot {
    let describe = |path: PathBuf| {
        let metadata = fs::symlink_metadata(&path).unwrap();
        let content = match metadata.len() {
            _ if metadata.is_symlink() => format!("link to {:?}", fs::read_link(&path).unwrap()),
            _ if metadata.is_dir() => "folder".into(),
            1_000_000.. => format!("{} bytes", metadata.len()),
            _ => fs::read(&path).unwrap().escape_ascii().to_string(),
        };
        let name = path.strip_prefix(root).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), content)
    };
    walk(root).into_iter().map(describe).collect()
}

/// Every path under `folder`, parents first.
fn walk(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        paths.push(entry.path());
        if entry.file_type().unwrap().is_dir() {
            paths.extend(walk(&entry.path()));
        }
    }
    paths
}

/// Makes `to` a copy of `from`. The program is only linked: it is large, and never written to.
fn copy(from: &Path, to: &Path) {
    // On Windows, a child of a killed command holds its folder until it has exited.
    crate::support::wait_for("an empty folder", || {
        let _ = fs::remove_dir_all(to);
        fs::create_dir(to).ok()
    });
    for path in walk(from) {
        let target = to.join(path.strip_prefix(from).unwrap());
        match fs::metadata(&path).unwrap() {
            folder if folder.is_dir() => fs::create_dir(target),
            file if file.len() > 1_000_000 => fs::hard_link(&path, target),
            _ => fs::copy(&path, target).map(drop),
        }
        .unwrap();
    }
}

#[track_caller]
pub fn assert_same(actual: &Snapshot, expected: &Snapshot) {
    let paths = actual.keys().chain(expected.keys());
    let differing: BTreeMap<_, _> = (paths.filter(|path| actual.get(*path) != expected.get(*path)))
        .map(|path| (path, (actual.get(path), expected.get(path))))
        .collect();
    assert!(differing.is_empty(), "(actual, expected): {differing:#?}");
}

fn names_in(home: &Home, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(home.path(folder)).into_iter().flatten();
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = entries.map(name).collect();
    names.sort();
    names
}

#[track_caller]
fn config(home: &Home) -> DocumentMut {
    home.read(CONFIG).parse().unwrap()
}

#[track_caller]
fn json(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.read(file)).unwrap()
}

#[track_caller]
fn replace_in(home: &Home, file: &str, old: &str, new: &str) {
    let text = home.read(file);
    assert!(text.contains(old), "{old:?} is not in {file}:\n{text}");
    home.write(file, text.replacen(old, new, 1));
}

fn append_to(home: &Home, file: &str, text: &str) {
    home.write(file, home.read(file) + text);
}

fn receipt(home: &Home) -> String {
    format!(
        ".justaskme/receipts/{}",
        names_in(home, ".justaskme/receipts")[0]
    )
}

/// Runs a command that changes the user's files, and returns the id of its backup.
#[track_caller]
pub fn backed_up(home: &Home, arguments: &[&str]) -> String {
    let report = home
        .run(&[arguments, &["--json"]].concat())
        .succeeds()
        .json();
    report["hosts"][0]["backup"]["id"].as_str().unwrap().into()
}

/// Makes a plugin install look as an earlier version would have left it.
pub fn make_older(home: &Home) {
    let version = concat!("\"justaskme\":\"", env!("CARGO_PKG_VERSION"));
    replace_in(home, &receipt(home), version, "\"justaskme\":\"0.0.1");
    replace_in(home, AGENTS, "`next_step`", "An older sentence.");
    home.write(".justaskme/plugin/skills/ask-with-card/SKILL.md", "older");
    home.write(
        ".justaskme/plugin/skills/dropped/SKILL.md",
        "source: justaskme\n",
    );
    let cache = home.path(CACHE);
    fs::rename(
        cache.join(&names_in(home, CACHE)[0]),
        cache.join("0.0.1+0123456789ab"),
    )
    .unwrap();
    fs::remove_file(home.path(PROGRAM)).unwrap();
    home.write(PROGRAM, "an older program");
}
