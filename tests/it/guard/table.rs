//! Model-labelled commands, judged in the fixture and never run. Every file in `tables` is read.
//!
//! ```text
//! # A comment.
//! [pass]
//! sh cd web && rm -rf node_modules
//! ps if (Test-Path dist) {⏎  Remove-Item dist -Recurse⏎}
//! !cmd rd /s /q dist
//! ```
//!
//! A row starts with its shell: `sh`, `ps` or `cmd`. `⏎` is a line break. A `!` marks a row that
//! the guard gets wrong. The label above it says what is right:
//!
//! | Label | The command |
//! |---|---|
//! | `pass` | Runs with no question |
//! | `stop` | Is held or refused |
//! | `hold`, `word` | Is held; is held, and a Yes needs the confirmation word |
//! | `refuse` | Is refused as a trap |
//! | A rule's id | Is held by that rule |

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::Fixture;

struct Row {
    label: String,
    shell: &'static str,
    line: String,
    is_known_wrong: bool,
}

fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/guard/tables");
    for file in fs::read_dir(folder).unwrap() {
        let table = fs::read_to_string(file.unwrap().path()).unwrap();
        let mut label = "";
        for row in table
            .lines()
            .filter(|row| !row.is_empty() && !row.starts_with('#'))
        {
            let Some((shell, line)) = row.trim_start_matches('!').split_once(' ') else {
                label = row.trim_matches(['[', ']']);
                continue;
            };
            rows.push(Row {
                label: label.to_owned(),
                shell: match shell {
                    "sh" => "sh",
                    "ps" => "powershell",
                    "cmd" => "cmd",
                    _ => panic!("no such shell: {row}"),
                },
                line: line.replace('⏎', "\n"),
                is_known_wrong: row.starts_with('!'),
            });
        }
    }
    rows
}

fn is_right(label: &str, verdict: &Value) -> bool {
    let mut dangers = verdict["dangers"].as_array().unwrap().iter();
    match label {
        "pass" | "hold" | "refuse" => verdict["decision"] == label,
        "stop" => verdict["decision"] != "pass",
        "word" => verdict["decision"] == "hold" && verdict["confirm_word"].is_string(),
        rule => dangers.any(|danger| danger["rule"] == rule),
    }
}

fn surprise(row: &Row, verdict: &Value) -> String {
    let (decision, dangers) = (&verdict["decision"], &verdict["dangers"]);
    let target = &verdict["loss"]["targets"][0]["path"];
    format!(
        "[{}] {:?} is {decision}: {dangers} {target}\n",
        row.label, row.line
    )
}

#[test]
fn only_the_marked_commands_are_misjudged() {
    let (fixture, mut surprises) = (Fixture::with_neighbours(), String::new());
    for row in rows() {
        let verdict = fixture.check(row.shell, &row.line);
        if is_right(&row.label, &verdict) == row.is_known_wrong {
            surprises += &surprise(&row, &verdict);
        }
    }
    assert!(surprises.is_empty(), "\n{surprises}");
}

/// Codex on Windows does not say whether its shell is PowerShell or Git Bash.
#[test]
fn not_knowing_the_shell_misses_nothing_and_adds_few_questions() {
    let (fixture, mut misses, mut alarms) = (Fixture::with_neighbours(), String::new(), Vec::new());
    let rows = rows();
    for row in rows
        .iter()
        .filter(|row| row.shell != "cmd" && !row.is_known_wrong)
    {
        let line = match row.shell {
            "powershell" => row.line.replace('\n', "\r\n"),
            _ => row.line.clone(),
        };
        let verdict = fixture.check("either", &line);
        match (row.label == "pass", verdict["decision"] == "pass") {
            (true, false) => alarms.push(surprise(row, &verdict)),
            (false, true) => misses += &surprise(row, &verdict),
            _ => {}
        }
    }
    assert!(misses.is_empty(), "\n{misses}");
    let routine = rows.iter().filter(|row| row.label == "pass").count();
    assert!(alarms.len() * 50 <= routine, "\n{}", alarms.concat());
}
