//! The makers' own CLIs, after a real install.

mod allow_cards;
mod hook_entries;
#[cfg(feature = "chats")]
mod hooks;
mod late;
mod launch;
mod memory;
mod model;
mod review;
mod verdicts;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::terminal::{DOWN, ENTER, Terminal};
use crate::support::{Home, Run, claude, wait_for};
use model::{LAST_WORDS, Model};

/// The person's note: words that reach the model only by way of an answer.
const NOTE: &str = "keep the old tables";

fn question() -> Value {
    json!({"question": "Which database?", "options": [
        {"label": "SQLite", "description": "One file"},
        {"label": "Postgres", "description": "Needs a server"},
    ]})
}

/// Runs a turn with no interactive screen, answers its question from another shell, and checks
/// that the question named its host.
fn answer_during(home: &Home, command: &Command, title: &str) {
    let mut host = Terminal::start(command);
    let open = wait_for("the question", || {
        let screen = host.screen();
        assert!(
            !screen.contains(LAST_WORDS),
            "the agent did not wait:\n{screen}"
        );
        let mut inbox = home.run(&["inbox", "--json"]).succeeds().json();
        // Each look starts a process, and the host needs the processor.
        std::thread::sleep(std::time::Duration::from_millis(200));
        inbox["items"].get_mut(0).map(Value::take)
    });
    assert!(open.to_string().contains(title), "{open}");
    let id = open["id"].as_str().unwrap();
    home.run(&["answer", id, "Postgres", "--note", NOTE])
        .succeeds();
    host.expect(LAST_WORDS);
    assert_eq!(host.wait_for_exit(), 0);
}

/// Checks that the tools, the rule and both skills were in the model's first request.
#[track_caller]
fn check_briefing(request: &Value, prefix: &str) {
    let tools = request["tools"].as_array().unwrap().iter();
    let loaded = tools.filter(|tool| tool["defer_loading"] != true);
    let loaded: String = loaded.map(Value::to_string).collect();
    for tool in [
        "ask_choice",
        "ask_confirm",
        "ask_text",
        "ask_multi_select",
        "ask_questions",
    ] {
        assert!(
            loaded.contains(&format!("\"{prefix}{tool}\"")),
            "{tool} is hidden"
        );
    }
    let all = request.to_string();
    assert_eq!(
        all.matches("Asking the user (justaskme)").count(),
        1,
        "the rule"
    );
    for skill in [
        include_str!("../../../../skills/ask-with-card/SKILL.md"),
        include_str!("../../../../skills/discuss-with-me/SKILL.md"),
    ] {
        let (_, description) = skill.split_once("description: ").unwrap();
        let opening: String = description.chars().take(24).collect();
        assert!(all.contains(&opening), "no skill begins {opening:?}");
    }
}

#[track_caller]
fn check_answer(result: &str) {
    assert!(
        result.contains("Postgres") && result.contains(NOTE),
        "{result}"
    );
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_code_waits_for_the_answer() {
    let mut home = launch::home_with("claude");
    let model = claude::Model::start([claude::call("mcp__human_input__ask_choice", question())]);
    let mut command = launch::claude(&mut home, &model);
    answer_during(&home, command.args(["-p", "Go"]), "Claude Code");
    check_briefing(&model.first_request().0, "mcp__human_input__");
    check_answer(&model.result());
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_code_in_manual_mode_opens_an_attachment_once_a_rule_allows_it() {
    let mut home = launch::home_with("claude");
    let attachment = home.path(".justaskme/attachments/shot.png");
    let picture = include_bytes!("../../../fixtures/pictures/sky.png");
    home.write(".justaskme/attachments/shot.png", picture);
    for has_rule in [false, true] {
        let model = claude::Model::start([claude::call("Read", json!({"file_path": attachment}))]);
        let mut command = launch::claude(&mut home, &model);
        home.edit_json(".claude/settings.json", |settings| {
            let rule = has_rule.then_some("Read(~/.justaskme/attachments/**)");
            settings["permissions"]["allow"] = Value::from_iter(rule);
        });
        Terminal::start(command.args(["-p", "Go"])).expect("End of script");
        let given = model.requests().pop().unwrap().0["messages"].to_string();
        assert_eq!(given.contains("image/png"), has_rule, "{}", model.result());
    }
}

#[test]
#[ignore = "needs Copilot CLI; run scripts/test-hosts"]
fn copilot_waits_for_the_answer() {
    let mut home = launch::home_with("copilot");
    let model = Model::calling("human_input-ask_choice", question());
    let mut command = launch::copilot(&mut home, &model);
    answer_during(&home, command.args(["-p", "Go"]), "Copilot CLI");
    check_briefing(&model.first_request(), "human_input-");
    check_answer(&model.result());
}

#[test]
#[ignore = "needs Gemini CLI; run scripts/test-hosts"]
fn gemini_waits_for_the_answer() {
    let mut home = launch::home_with("gemini");
    let model = Model::calling("mcp_human_input_ask_choice", question());
    let mut command = launch::gemini(&mut home, &model);
    answer_during(&home, command.args(["-p", "Go"]), "Gemini CLI");
    check_briefing(&model.first_request(), "mcp_human_input_");
    check_answer(&model.result());
}

#[test]
#[ignore = "needs opencode; run scripts/test-hosts"]
fn opencode_waits_for_the_answer_and_still_reads_claude_md() {
    let mut home = launch::home_with("opencode");
    home.write(".claude/CLAUDE.md", "Indent with seven spaces.");
    let model = Model::calling("human_input_ask_choice", question());
    let mut command = launch::opencode(&mut home, &model);
    answer_during(&home, command.args(["run", "Go"]), "opencode");
    check_briefing(&model.first_request(), "human_input_");
    assert!(model.first_request().to_string().contains("seven spaces"));
    check_answer(&model.result());
}

#[test]
#[ignore = "needs Qwen Code; run scripts/test-hosts"]
fn qwen_waits_for_the_answer() {
    check_waiting("qwen", "Qwen Code", launch::qwen);
}

#[test]
#[ignore = "needs Kimi Code; run scripts/test-hosts"]
fn kimi_waits_for_the_answer() {
    check_waiting("kimi", "Kimi Code", launch::kimi);
}

#[test]
#[ignore = "needs CodeBuddy; run scripts/test-hosts"]
fn codebuddy_waits_for_the_answer() {
    check_waiting("codebuddy", "CodeBuddy", launch::codebuddy);
}

fn check_waiting(host: &str, title: &str, launch: fn(&mut Home, &Model) -> Command) {
    let mut home = launch::home_with(host);
    let model = Model::calling("mcp__human_input__ask_choice", question());
    let mut command = launch(&mut home, &model);
    answer_during(&home, command.args(["-p", "Go"]), title);
    check_briefing(&model.first_request(), "mcp__human_input__");
    check_answer(&model.result());
}

#[test]
#[ignore = "needs Qoder CLI; run scripts/test-hosts"]
fn qoder_connects_and_finds_the_skills() {
    let home = launch::home_with("qoder");
    let servers = Run::of(launch::qoder(&home).args(["mcp", "list"]));
    servers.succeeds().says("human_input").says("Connected");
    let skills = Run::of(launch::qoder(&home).args(["skills", "list"]));
    skills
        .succeeds()
        .says("ask-with-card")
        .says("discuss-with-me");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_choice_in_claude_code_takes_three_keys() {
    let (_home, model, host) = claude_asking("ask_choice", question());
    host.expect("1. SQLite  2. Postgres");
    press_until(&host, "2", "❯ ◯ 2. Postgres — Needs a server");
    host.press(ENTER);
    host.expect("❯ Accept");
    host.press(ENTER);
    check_picked_on_the_card(&model.result());
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_code_shows_every_step_of_a_plan_before_it_takes_a_yes() {
    let step = |n: usize| format!("{n}. Copy table {n} {} end-{n}\n", "数据".repeat(n));
    let plan = json!({"question": "Go?", "details": String::from_iter((1..=15).map(step))});
    let (_home, model, host) = claude_asking("ask_confirm", plan);
    let mut seen = host.expect("Read on");
    while !seen.contains("y: Yes") {
        let progress = host
            .screen()
            .lines()
            .find(|it| it.contains("Read on"))
            .unwrap()
            .to_owned();
        press_until(&host, DOWN, "❯ Accept");
        host.press(ENTER);
        seen += &host.expect_screen("the next page", |it| {
            it.contains("n: No") && !it.contains(&progress)
        });
    }
    for n in 1..=15 {
        assert!(
            seen.contains(&format!("{n}. Copy")) && seen.contains(&format!("end-{n}")),
            "{seen}"
        );
    }
    press_until(&host, "y", "*:  y");
    host.press(ENTER);
    host.expect("❯ Accept");
    host.press(ENTER);
    assert!(
        model
            .result()
            .replace(['\\', '"'], "")
            .contains("confirmed:true")
    );
}

/// Claude Code's terminal, in a turn whose model makes this call.
fn claude_asking(tool: &str, arguments: Value) -> (Home, claude::Model, Terminal) {
    let mut home = launch::home_with("claude");
    home.configure("typing_guard_ms = 0");
    let model = claude::Model::start([claude::call(
        &format!("mcp__human_input__{tool}"),
        arguments,
    )]);
    let host = Terminal::start(&launch::claude(&mut home, &model));
    host.expect("No, keep manual mode");
    press_until(&host, DOWN, "❯ No, keep manual mode");
    host.press(ENTER);
    host.expect("for shortcuts");
    send_prompt(&host);
    (home, model, host)
}

#[test]
#[ignore = "needs Copilot CLI; run scripts/test-hosts"]
fn copilots_own_form_fits_the_screen_and_is_answered_by_keystrokes() {
    let mut home = launch::home_with("copilot");
    home.configure("typing_guard_ms = 0");
    let mut question = question();
    question["question"] = format!("Which database?{}", "\nBackground.".repeat(30)).into();
    let model = Model::calling("human_input-ask_choice", question);
    let host = Terminal::start(&launch::copilot(&mut home, &model));
    host.expect("Do you trust the files");
    host.press(ENTER);
    host.expect_screen("the prompt", |screen| !screen.contains("Do you trust"));
    send_prompt(&host);
    host.expect_screen("the whole card", |screen| {
        let parts = [
            "needs information",
            "1. SQLite",
            "Needs a server",
            "❯ Add a note",
            "esc cancel",
        ];
        parts.iter().all(|part| screen.contains(part))
    });
    let up = "\x1b[A";
    press_until(&host, up, "❯ 2. Postgres");
    host.press(ENTER);
    check_picked_on_the_card(&model.result());
}

/// For a key that does no harm twice: a dialog may ignore keys just after it appears.
fn press_until(host: &Terminal, key: &str, words: &str) {
    wait_for(words, || {
        host.press(key);
        std::thread::sleep(std::time::Duration::from_millis(500));
        host.screen().contains(words).then_some(())
    });
}

fn send_prompt(host: &Terminal) {
    host.press("Begin");
    host.expect("Begin");
    host.press(ENTER);
}

#[track_caller]
fn check_picked_on_the_card(result: &str) {
    let result = result.replace(['\\', '"'], "");
    assert!(
        result.contains("via:elicitation") && result.contains("answer:Postgres"),
        "{result}"
    );
}
