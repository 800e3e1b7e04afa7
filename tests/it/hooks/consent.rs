//! A Yes to a model's own words opens nothing.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;

fn with_a_changed_file() -> Home {
    let home = in_a_turn(Home::new());
    home.write(".gitconfig", "[user]\nname = Li\nemail = li@example.com\n");
    for arguments in [&["add", "."][..], &["commit", "--message", "Start"]] {
        let mut git = home.program(which::which("git").unwrap());
        crate::support::Run::of(git.args(arguments)).succeeds();
    }
    std::fs::write(home.project().join("构建/草稿.md"), "newer work").unwrap();
    home
}

#[track_caller]
fn is_held_after_yes(home: &Home, client: &mut Client, card: Value, command: &str) {
    let call = call_from(client, THREAD, card);
    answer(home, &["yes"]);
    assert_eq!(client.result(call)["confirmed"], true);
    let refusal = Hook::start(home, "guard", "codex", shell(command)).refusal();
    assert!(refusal.contains("holds this command"), "{refusal}");
}

#[test]
fn a_yes_to_a_card_that_warns_against_a_command_does_not_run_it() {
    let home = with_a_changed_file();
    let mut client = codex_client(&home);
    for (question, command) in [
        (
            "Use `git stash` rather than `git reset --hard`?",
            "git reset --hard",
        ),
        (
            "以后禁止运行 `git push --force`，对吗？",
            "git push --force",
        ),
    ] {
        is_held_after_yes(&home, &mut client, json!({"question": question}), command);
    }
}

#[test]
fn no_text_of_a_card_makes_the_guard_pass_anything() {
    let home = with_a_changed_file();
    let client = std::cell::RefCell::new(codex_client(&home));
    let prose = prop_oneof![
        select(vec!["Run", "I approve", "运行", "Never run", "Clean up?"]).prop_map(String::from),
        "[a-z删除确认][a-z 删除确认,.?]{0,20}",
    ];
    let cases = (
        select(vec![DESTRUCTIVE, "git reset --hard", "git push --force"]),
        select(vec!["`X`", "\n```sh\nX\n```\n", "\n\nX\n\n", "X"]),
        select(vec!["question", "details"]),
        prose,
        any::<bool>(),
        // A Yes to one command is none to another that the card's text names.
        proptest::option::of(select(vec!["ls", "git push --force origin other"])),
    );
    let config = Config {
        cases: 36,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut runner = TestRunner::new_with_rng(config, random);
    let result = runner.run(
        &cases,
        |(command, markup, field, prose, names_folder, other)| {
            let mut text = format!("{prose} {}", markup.replace('X', command));
            if names_folder {
                text += &format!(" in `{}`", home.project().display());
            }
            let mut card = json!({"question": "Go on?", "command": other});
            card[field] = text.into();
            is_held_after_yes(&home, &mut client.borrow_mut(), card, command);
            Ok(())
        },
    );
    result.unwrap();
}

#[test]
fn a_purge_removes_the_confirmations_that_an_earlier_release_left() {
    let home = Home::new();
    let record = include_str!("../../fixtures/asking/confirmation-1.json");
    home.write(".justaskme/confirmed/0a1b.json", record);
    home.write(".justaskme/confirmed/theirs.json", r#"{"version":1}"#);
    home.run(&["uninstall", "--purge"]).succeeds();
    assert!(!home.path(".justaskme/confirmed/0a1b.json").exists());
    assert!(home.path(".justaskme/confirmed/theirs.json").exists());
}
