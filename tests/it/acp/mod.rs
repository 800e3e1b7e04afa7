//! Tests of `justaskme acp`.

mod cancelling;
mod dialects;
pub mod mirror;
mod passing;
mod process;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod real;
mod routing;

use serde_json::Value;

use crate::support::{Home, wait_for};

/// Settings under which a question waits, though no browser opens.
const PATIENT: &str = "fallback = \"http\"\nhttp_open = false\nnotify = false\n";

fn patient_home() -> Home {
    let mut home = Home::new();
    #[cfg(windows)]
    crate::support::stand_in::provide(&mut home);
    #[cfg(unix)]
    home.set_var("PATH", "/usr/bin:/bin");
    home.configure(PATIENT);
    home
}

fn items(home: &Home, command: &str) -> Vec<Value> {
    let report = home.run(&[command, "--json"]).succeeds().json();
    report["items"].as_array().unwrap().clone()
}

/// Waits until the inbox lists exactly `count` questions.
#[track_caller]
fn open_questions(home: &Home, count: usize) -> Vec<Value> {
    wait_for(&format!("{count} open questions"), || {
        Some(items(home, "inbox")).filter(|open| open.len() == count)
    })
}

/// Runs `justaskme answer` on the only open question.
#[track_caller]
fn answer(home: &Home, words: &[&str]) -> crate::support::Run {
    let question = open_questions(home, 1).remove(0);
    home.run(&[&["answer", question["id"].as_str().unwrap()], words].concat())
}
