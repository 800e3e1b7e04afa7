//! Each agent puts the remembered decisions in front of its model.

use super::*;
use crate::memory::{PROMISE, fill_budget, forget_all, make_repository, remembered};

/// `thread` runs a turn, in which the model asks this question if there is one. It returns the
/// model's first request.
fn check(host: &str, thread: impl Fn(&mut Home, Option<Value>) -> String) {
    let mut home = launch::home_with(host).working_in("a/shop");
    make_repository(&home.path("a/shop"));
    make_repository(&home.path("b/shop"));
    let mut question = question();
    question["remember"] = true.into();
    let first = thread(&mut home, Some(question));
    assert!(!first.contains(NOTE));

    let next = thread(&mut home, None);
    assert_eq!(next.matches(NOTE).count(), 1);

    home = home.working_in("b/shop");
    let elsewhere = thread(&mut home, None);
    assert!(elsewhere.contains("ask_choice") && !elsewhere.contains(NOTE));

    home = home.working_in("a/shop");
    forget_all(&home);
    let last_line = fill_budget(&home);
    let later = thread(&mut home, None);
    assert!(!later.contains(NOTE));
    assert!(later.contains(last_line));
}

fn run(home: &Home, command: &Command, is_asking: bool) {
    if is_asking {
        // Any agent's name will do.
        answer_during(home, command, "");
    } else {
        Terminal::start(command).expect(LAST_WORDS);
    }
}

fn check_cli(host: &str, prefix: &str, launch: fn(&mut Home, &Model) -> Command) {
    check(host, |home, question| {
        let is_asking = question.is_some();
        let call = question.map(|question| (format!("{prefix}ask_choice"), question));
        let model = Model::start(call.into_iter().collect());
        let mut command = launch(home, &model);
        command.args([if host == "opencode" { "run" } else { "-p" }, "Go"]);
        run(home, &command, is_asking);
        model.first_request().to_string()
    });
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn in_claude_code() {
    check("claude", |home, question| {
        let is_asking = question.is_some();
        let call = question.map(|question| claude::call("mcp__human_input__ask_choice", question));
        let model = claude::Model::start(call);
        let mut command = launch::claude(home, &model);
        run(home, command.args(["-p", "Go"]), is_asking);
        model.first_request().0.to_string()
    });
}

#[test]
#[ignore = "needs Copilot CLI; run scripts/test-hosts"]
fn in_copilot() {
    check_cli("copilot", "human_input-", launch::copilot);
}

#[test]
#[ignore = "needs Gemini CLI; run scripts/test-hosts"]
fn in_gemini() {
    check_cli("gemini", "mcp_human_input_", launch::gemini);
}

#[test]
#[ignore = "needs opencode; run scripts/test-hosts"]
fn in_opencode() {
    check_cli("opencode", "human_input_", launch::opencode);
}

#[test]
#[ignore = "needs Qwen Code; run scripts/test-hosts"]
fn in_qwen() {
    check_cli("qwen", "mcp__human_input__", launch::qwen);
}

#[test]
#[ignore = "needs Kimi Code; run scripts/test-hosts"]
fn in_kimi() {
    check_cli("kimi", "mcp__human_input__", launch::kimi);
}

#[test]
#[ignore = "needs CodeBuddy; run scripts/test-hosts"]
fn in_codebuddy() {
    check_cli("codebuddy", "mcp__human_input__", launch::codebuddy);
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_codes_card_takes_an_answer_just_this_once() {
    let mut question = question();
    question["remember"] = true.into();
    let (home, model, host) = claude_asking("ask_choice", question);
    host.expect(PROMISE);
    press_until(&host, "2", "❯ ◯ 2. Postgres — Needs a server");
    host.press(DOWN);
    host.expect("❯ ◯ 1. SQLite (just this once)");
    host.press(DOWN);
    host.expect("❯ ◯ 2. Postgres (just this once)");
    host.press(ENTER);
    host.expect("❯ Accept");
    host.press(ENTER);
    check_picked_on_the_card(&model.result());
    assert!(remembered(&home).is_empty());
}

/// `/clear` keeps the server.
#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_cleared_claude_code_has_the_decisions_of_now() {
    let mut question = question();
    question["remember"] = true.into();
    let (home, model, host) = claude_asking("ask_choice", question);
    host.expect(PROMISE);
    press_until(&host, "2", "❯ ◯ 2. Postgres — Needs a server");
    host.press(ENTER);
    host.expect("❯ Accept");
    host.press(ENTER);
    host.expect(LAST_WORDS);
    assert_eq!(remembered(&home).len(), 1);

    let new_thread_has_it = || {
        host.press("/clear");
        host.expect("/clear");
        host.press(ENTER);
        host.expect_screen("a new thread", |screen| !screen.contains(LAST_WORDS));
        send_prompt(&host);
        host.expect(LAST_WORDS);
        let request = model.requests().pop().unwrap().0.to_string();
        assert!(request.contains("Never guess an answer"));
        request.contains("Postgres")
    };
    wait_for("the decision", || new_thread_has_it().then_some(()));
    forget_all(&home);
    wait_for("it to be gone", || (!new_thread_has_it()).then_some(()));
}
