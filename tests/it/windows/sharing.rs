//! The board, the history and the settings, while another program has their files open.

use serde_json::json;

use super::hold;
use crate::support::{Client, Home, wait_for};

const HISTORY: &str = ".justaskme/history.jsonl";

fn home() -> Home {
    let home = Home::new();
    home.configure("notify = false\n");
    home
}

/// Asks, runs `meanwhile`, and answers from a terminal. Returns the question's id.
fn ask_and_answer<T>(home: &Home, meanwhile: impl FnOnce() -> T) -> (String, T) {
    let mut host = Client::with_forms(home);
    let call = host.call("ask_text", json!({"question": "Name?"}));
    host.form();
    let open = || {
        home.run(&["inbox", "--json"]).json()["items"][0]["id"]
            .as_str()
            .map(String::from)
    };
    let id = wait_for("the question", open);
    let kept = meanwhile();
    home.run(&["answer", &id, "Ada"]).succeeds();
    assert_eq!(host.result(call)["answer"], "Ada");
    host.close_stdin();
    assert!(host.wait_for_exit().success());
    (id, kept)
}

fn count(home: &Home, command: &str) -> usize {
    let report = home.run(&[command, "--json"]).succeeds().json();
    report["items"].as_array().unwrap().len()
}

#[test]
fn a_question_whose_files_are_held_is_answered_once_and_cleared_later() {
    let home = home();
    let files = || {
        let entries = std::fs::read_dir(home.path(".justaskme/questions")).unwrap();
        Vec::from_iter(entries.map(|entry| entry.unwrap().path()))
    };
    let (id, held) = ask_and_answer(&home, || Vec::from_iter(files().iter().map(|it| hold(it))));
    assert_eq!(count(&home, "inbox"), 0);
    home.run(&["answer", &id, "Grace"]).exits(1);
    drop(held);
    assert_eq!(count(&home, "inbox"), 0);
    let mut left = files();
    left.sort();
    let named = |kind| home.path(&format!(".justaskme/questions/{id}.{kind}"));
    assert_eq!(left, ["0-fate", "outcome"].map(named));
}

#[test]
fn a_held_history_still_grows_and_clearing_it_fails_with_nothing_lost() {
    let home = home();
    ask_and_answer(&home, || ());
    let (_, held) = ask_and_answer(&home, || hold(&home.path(HISTORY)));
    home.run(&["history", "clear"])
        .exits(1)
        .says("close any program");
    assert_eq!(count(&home, "history"), 2);
    drop(held);
    home.run(&["history", "clear"]).succeeds();
    assert_eq!(count(&home, "history"), 0);
}

#[test]
fn held_settings_stay_whole_and_no_temporary_file_is_left() {
    let home = home();
    let _held = hold(&home.path(".justaskme/config.toml"));
    let run = home.run(&["config", "set", "history", "false"]).exits(1);
    run.says("config.toml").says("close any program");
    assert_eq!(home.read(".justaskme/config.toml"), "notify = false\n");
    assert_eq!(
        std::fs::read_dir(home.path(".justaskme")).unwrap().count(),
        1
    );
}
