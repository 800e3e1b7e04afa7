//! `doctor`. Each test breaks one thing, sees it named, applies the stated fix and sees health.

mod config;
mod guidance;
mod hooks;
mod other_hosts;
mod ours;
mod plugin;
mod program;
mod registration;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use assert_fs::fixture::ChildPath;
use assert_fs::prelude::*;
use predicates::path::{exists, missing};
use serde_json::Value;

use crate::support::Home;

const CONFIG: &str = ".codex/config.toml";
const CACHE: &str = ".codex/plugins/cache/personal/just-ask-me";
const PLUGIN_TABLE: &str = "[plugins.\"just-ask-me@personal\"]";
const PROGRAM: &str = match cfg!(windows) {
    true => ".justaskme/bin/justaskme.exe",
    false => ".justaskme/bin/justaskme",
};
/// Keeps a busy machine from earning the warning about a slow start.
const PATIENT: &str = "mcp_optional_startup_grace_ms = 600000\n";

/// A Codex user with no justaskme, whose project is a repository.
pub fn codex_user() -> Home {
    let mut home = Home::new();
    home.set_var("JUSTASKME_TEST_CODEX_SYSTEM", home.outside("etc"));
    fs::create_dir(home.project().join(".git")).unwrap();
    home.write(CONFIG, PATIENT);
    home
}

pub fn installed(flags: &[&str]) -> Home {
    let home = codex_user();
    home.run(&[&["install"], flags].concat()).succeeds();
    home
}

/// The one version of the plugin in Codex's cache.
pub fn cached(home: &Home) -> PathBuf {
    only_item(&home.path(CACHE))
}

pub fn receipt(home: &Home) -> PathBuf {
    only_item(&home.path(".justaskme/receipts"))
}

fn only_item(folder: &Path) -> PathBuf {
    fs::read_dir(folder)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

pub fn write(path: &Path, text: &str) {
    ChildPath::new(path).write_str(text).unwrap();
}

pub fn prepend(home: &Home, file: &str, text: &str) {
    home.write(file, format!("{text}{}", home.read(file)));
}

pub fn append(home: &Home, file: &str, text: &str) {
    home.write(file, format!("{}{text}", home.read(file)));
}

#[track_caller]
pub fn replace(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

fn checks(home: &Home, flags: &[&str]) -> Vec<Value> {
    let run = home.run(&[&["doctor", "--json"], flags].concat());
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().clone();
    let ok = checks.iter().all(|check| check["status"] != "fail");
    assert_eq!(report["ok"], ok);
    run.exits(i32::from(!ok));
    checks
}

/// No failure and no warning, and the server has answered its test question.
#[track_caller]
pub fn assert_healthy(home: &Home) {
    let checks = checks(home, &[]);
    let is_sound = |check: &Value| check["status"] == "ok" || check["status"] == "skip";
    assert!(checks.iter().all(is_sound), "{checks:#?}");
    let is_server = |check: &Value| check["id"].as_str().unwrap().ends_with(".server");
    assert!(checks.iter().any(is_server), "{checks:#?}");
}

pub struct Finding<'a> {
    home: &'a Home,
    message: String,
    fix: String,
}

#[track_caller]
pub fn failure<'a>(home: &'a Home, id: &str) -> Finding<'a> {
    finding(home, &[], id, "fail")
}

#[track_caller]
pub fn warning<'a>(home: &'a Home, id: &str) -> Finding<'a> {
    finding(home, &[], id, "warn")
}

#[track_caller]
pub fn finding<'a>(home: &'a Home, flags: &[&str], id: &str, status: &str) -> Finding<'a> {
    let checks = checks(home, flags);
    let is_wanted = |check: &&Value| check["id"] == id && check["status"] == status;
    let Some(check) = checks.iter().find(is_wanted) else {
        panic!("no {status} for {id} in {checks:#?}");
    };
    Finding {
        home,
        message: check["message"].as_str().unwrap().into(),
        fix: check["fix"].as_str().unwrap_or_default().into(),
    }
}

impl Finding<'_> {
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.message.contains(words),
            "{words:?} is not in: {}",
            self.message
        );
        self
    }

    #[track_caller]
    pub fn advises(self, words: &str) -> Self {
        assert!(
            self.fix.contains(words),
            "{words:?} is not in: {}",
            self.fix
        );
        self
    }

    /// Checks that the message names the file, and in it the first line that holds `words`.
    #[track_caller]
    pub fn points_at(self, file: impl AsRef<Path>, words: &str) -> Self {
        let path: PathBuf = self.home.root().join(file).components().collect();
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let line = text.lines().position(|line| line.contains(words)).unwrap() + 1;
        self.says(&format!("{}:{line}:", path.display()))
    }

    /// The lines that the fix gives to be copied.
    pub fn lines(&self) -> String {
        let lines = self
            .fix
            .lines()
            .filter_map(|line| line.strip_prefix("    "));
        lines.map(|line| format!("{line}\n")).collect()
    }

    /// Runs the first justaskme command that the fix names, and expects health.
    #[track_caller]
    pub fn yields_to_its_command(self) {
        let Some((_, rest)) = self.fix.split_once("`justaskme ") else {
            panic!("no command in: {}", self.fix);
        };
        let words: Vec<_> = rest.split('`').next().unwrap().split(' ').collect();
        self.home.run(&words).succeeds();
        assert_healthy(self.home);
    }

    #[track_caller]
    pub fn yields_to_fix(self) {
        self.advises("Run `justaskme doctor --fix`.")
            .yields_to_its_command();
    }
}
