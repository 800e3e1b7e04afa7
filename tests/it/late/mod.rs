//! Missed questions, late answers and corrections.

mod answers;
#[cfg(target_os = "linux")]
mod codex;
#[cfg(unix)]
mod inbox;
#[cfg(unix)]
mod property;
#[cfg(unix)]
mod queue;
#[cfg(unix)]
mod stand_in;

use serde_json::{Value, json};

use crate::inbox::{only_id, open_questions};
use crate::support::{Client, Home, wait_for};

/// Lets a call ask for the shortest timeout.
pub const SETTINGS: &str = "notify = false\nmin_timeout_ms = 1000\nauto_reject_ms = 0\n";

fn home() -> Home {
    let home = Home::new();
    home.configure(SETTINGS);
    home
}

pub fn choice() -> Value {
    json!({"question": "Which package manager?", "options": ["npm", "pnpm", "Bun"]})
}

pub fn briefly(mut arguments: Value) -> Value {
    arguments["timeout_ms"] = 1000.into();
    arguments
}

pub fn missed(home: &Home) -> Vec<Value> {
    let listed = home.run(&["inbox", "--json"]).succeeds().json();
    listed["missed"].as_array().unwrap().clone()
}

/// Waits until there is exactly one missed question, and returns its id.
#[track_caller]
pub fn only_missed(home: &Home) -> String {
    let only = || <[Value; 1]>::try_from(missed(home)).ok();
    let [item] = wait_for("one missed question", only);
    item["id"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn expect_none_missed(home: &Home) {
    wait_for("no question to be missed", || {
        missed(home).is_empty().then_some(())
    });
}

fn history(home: &Home) -> Vec<Value> {
    let listed = home.run(&["history", "--json"]).succeeds().json();
    listed["items"].as_array().unwrap().clone()
}

/// Waits until the history says this of the last thing said to that question, and returns its entry.
#[track_caller]
pub fn expect_fate(home: &Home, id: &str, fate: &str) -> Value {
    wait_for(&format!("{id} to be {fate}"), || {
        let mut entries = history(home);
        entries.retain(|entry| entry["id"] == id);
        assert!(entries.len() <= 1, "{entries:?}");
        entries.pop().filter(|entry| entry["fate"] == fate)
    })
}

/// Runs `answer`, and returns what it says has come of it.
#[track_caller]
pub fn send(home: &Home, id: &str, words: &[&str]) -> Value {
    let run = home.run(&[&["answer", "--json", id], words].concat());
    run.succeeds().json()["delivery"].take()
}

/// Lets a call time out, and returns the id of its question.
#[track_caller]
fn miss(home: &Home, client: &mut Client, tool: &str, arguments: Value) -> String {
    let result = client.call_and_wait(tool, briefly(arguments));
    assert_eq!(result["status"], "timeout", "{result}");
    only_missed(home)
}

fn late_answers(result: &Value) -> Vec<String> {
    serde_json::from_value(result["late_answers"].clone()).unwrap_or_default()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "expected {phrase:?} in:\n{text}");
    }
}

/// How often the server's main thread has gone to sleep.
#[cfg(target_os = "linux")]
pub fn wake_ups(client: &Client) -> u32 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.process_id()));
    let status = status.unwrap();
    let mut words = status.split_whitespace();
    words.find(|word| *word == "voluntary_ctxt_switches:");
    words.next().unwrap().parse().unwrap()
}
