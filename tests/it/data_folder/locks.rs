//! Locks that another process holds and does not let go.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::*;
use crate::support::Run;

const WAITERS: [(&str, &[&str]); 2] = [
    ("setup.lock", &["install"]),
    ("history.lock", &["history", "clear"]),
];

fn hold(home: &Home, name: &str) -> File {
    home.write(&format!("work/{name}"), "");
    let file = File::open(home.path("work").join(name)).unwrap();
    file.lock().unwrap();
    file
}

fn start_waiters(home: &Home) -> [(&'static str, File, Child); 2] {
    home.write("work/history.jsonl", HISTORY);
    WAITERS.map(|(name, arguments)| {
        let (lock, mut command) = (hold(home, name), home.command(arguments));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        (name, lock, command.spawn().unwrap())
    })
}

#[test]
fn a_command_says_which_lock_it_waits_for_and_goes_on_once_it_is_free() {
    let home = home_with("work");
    for (name, lock, mut child) in start_waiters(&home) {
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut said = String::new();
        stderr.read_line(&mut said).unwrap();
        assert!(said.contains(name) && said.contains("Waiting"), "{said}");
        drop(lock);
        Run::from(child.wait_with_output().unwrap()).succeeds();
    }
}

#[test]
fn a_change_of_settings_waits_for_an_install() {
    let home = home_with("work");
    let lock = hold(&home, "setup.lock");
    let mut command = home.command(&["config", "set", "log", "debug"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut said).unwrap();
    assert!(
        said.contains("setup.lock") && !home.path("work/config.toml").exists(),
        "{said}"
    );
    drop(lock);
    Run::from(child.wait_with_output().unwrap()).succeeds();
}

#[test]
#[ignore = "waits for 30 seconds; run scripts/test"]
fn a_command_gives_up_on_a_lock_with_nothing_changed() {
    let home = home_with("work");
    for (name, _lock, child) in start_waiters(&home) {
        let run = Run::from(child.wait_with_output().unwrap());
        run.exits(1).says("still holds").says(name);
    }
    assert_eq!(home.read("work/history.jsonl"), HISTORY);
    assert_eq!(files_in(home.root()).len(), WAITERS.len() + 1);
}

#[test]
fn a_held_history_lock_costs_neither_the_answer_nor_its_entry() {
    let home = home_with("work");
    let lock = hold(&home, "history.lock");
    let _host = answer_one(&home);
    assert_eq!(items(&home, "history").len(), 1);

    // The holder replaces the file with what it read before the answer.
    home.write("work/history.jsonl", HISTORY);
    drop(lock);
    wait_for("the entry", || {
        (items(&home, "history").len() == 7).then_some(())
    });
}
