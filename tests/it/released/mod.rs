//! This version beside a release. `scripts/test-upgrade` builds each from git history.

mod data;
mod homes;
mod questions;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Client, Home, Run, provided, wait_for};

#[derive(Clone, Copy, Debug)]
enum Version {
    Old,
    New,
}
use Version::{New, Old};

const BOTH_WAYS: [(Version, Version); 2] = [(Old, New), (New, Old)];

impl Version {
    fn command(self, home: &Home, arguments: &[&str]) -> Command {
        let mut command = home.program(match self {
            Old => provided("JUSTASKME_TEST_RELEASED"),
            New => BINARY.into(),
        });
        command.args(arguments);
        command
    }

    #[track_caller]
    fn run(self, home: &Home, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(home, arguments)).succeeds()
    }

    #[track_caller]
    fn json(self, home: &Home, arguments: &[&str]) -> Value {
        self.run(home, &[arguments, &["--json"]].concat()).json()
    }

    /// Its server, under a host that shows forms.
    fn server(self, home: &Home) -> Client {
        let mut host = Client::spawn(&mut self.command(home, &["serve"]));
        host.initialize("test-host", "2025-11-25", json!({"elicitation": {}}));
        host
    }

    /// Waits until it lists exactly one open question.
    fn open_question(self, home: &Home) -> Value {
        wait_for("one open question", || {
            let items = self.json(home, &["inbox"])["items"].take();
            (items.as_array()?.len() == 1).then(|| items[0].clone())
        })
    }

    fn answer(self, home: &Home, words: &[&str]) -> Run {
        let item = self.open_question(home);
        let arguments = [&["answer", item["id"].as_str().unwrap()], words].concat();
        Run::of(&mut self.command(home, &arguments))
    }
}

/// Whether the release is 0.1.0, which had no hooks, PATH, pictures or away mode.
fn is_first_release() -> bool {
    Old.run(&Home::new(), &["--version"])
        .stdout
        .contains("0.1.0")
}

fn quiet_home() -> Home {
    let home = Home::new();
    home.configure("notify = false\nhuman_interaction = true\n");
    home
}

/// The result of a question that one version asks and the other answers.
fn exchange(
    home: &Home,
    (asker, answerer): (Version, Version),
    (tool, arguments): (&str, &Value),
    words: &[&str],
) -> Value {
    let mut host = asker.server(home);
    let call = host.call(tool, arguments.clone());
    answerer.answer(home, words).succeeds();
    let result = host.result(call);
    // It writes the history before it ends.
    host.close_stdin();
    host.wait_for_exit();
    result
}

/// Checks that `actual` has all that `expected` has. A later version may add keys.
#[track_caller]
fn assert_has(actual: &Value, expected: &Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => {
                (expected.iter()).all(|(key, part)| actual.get(key).is_some_and(|it| has(it, part)))
            }
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual.iter().zip(expected).all(|(it, part)| has(it, part))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, expected), "{actual:#}\nlacks\n{expected:#}");
}
