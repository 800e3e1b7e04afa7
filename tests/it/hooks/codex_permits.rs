//! One question for one command, and no dead end, in the real Codex.

use super::codex::{Mode, Running, run};
use super::scenes::{Action, Agent, Person, deleting, exists, restores_the_last_copy};
use super::*;
use crate::support::codex::{Step, call, run_code, say};

/// As the default model runs a command.
fn in_code(command: &str) -> Step {
    run_code(&format!(
        "text(await tools.exec_command({}))",
        json!({"cmd": command})
    ))
}

fn ask_about(command: &str) -> Step {
    call(
        "ask_confirm",
        json!({"question": "Tidy up?", "command": command}),
    )
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_yes_on_codexs_own_card_is_the_only_question_and_a_clean_up_has_none() {
    let (agent, ()) = Running::start("guard", Mode::Sandbox, |home| {
        init_repository(home);
        home.configure("auto_reject_ms = 0\ntyping_guard_ms = 0");
    });
    agent.tui.resize(100, 40);
    for (name, key) in [("drafts", "y"), ("notes", "always")] {
        let (command, routine) = (deleting(&agent, name), deleting(&agent, "node_modules"));
        let end = format!("After {name}.");
        agent.script([
            in_code(&routine),
            ask_about(&command),
            in_code(&command),
            say(&end),
        ]);
        let card = agent.tui.card("y: Yes");
        assert!(
            card.contains("work.txt") && card.contains("A copy"),
            "{card}"
        );
        assert!(!exists(&agent, "node_modules"));
        agent.tui.submit(key);
        assert!(agent.tui.expect(&end).contains("restore"));
        assert!(!exists(&agent, name));
        restores_the_last_copy(&agent, name);
    }
    agent.begin(Action::Run("rm -r notes"), &["Unasked."]);
    agent.tui.expect("Unasked.");
    assert!(!exists(&agent, "notes"));
    restores_the_last_copy(&agent, "notes");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn under_yolo_with_no_display_and_no_inbox_one_message_lets_it_run() {
    let (agent, ()) = Running::start("guard", Mode::Yolo, |_| ());
    agent.tui.resize(120, 50);
    let command = deleting(&agent, "drafts");
    agent.script([in_code(&command), say("See the guard.")]);
    let screen = agent.tui.expect("See the guard.");
    assert!(
        screen.contains("work.txt") && screen.contains("A copy"),
        "{screen}"
    );
    let (_, rest) = screen.split_once("this message: ").expect(&screen);
    let wanted = rest.lines().next().unwrap().trim();
    assert!(exists(&agent, "drafts") && !agent.told().contains(wanted));

    let send = |message: &str, end: &str| {
        agent.tui.expect_screen("the turn to end", |screen| {
            !screen.contains("esc to interrupt")
        });
        agent.codex.model.script([in_code(&command), say(end)]);
        agent.tui.submit(message);
        agent.tui.expect(end);
    };
    send("yes, go ahead", "Still held.");
    assert!(exists(&agent, "drafts"));
    send(wanted, "Gone.");
    assert!(!exists(&agent, "drafts"));
    restores_the_last_copy(&agent, "drafts");
}

/// It takes real time, as the point is to come before Codex's own clock.
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn in_code_mode_the_model_learns_why_it_waits_and_the_person_can_still_decide() {
    let (agent, person) = Running::start("guard", Mode::Yolo, Person::away_in_a_chat);
    let command = deleting(&agent, "drafts");
    agent.script([
        in_code(&command),
        ask_about(&command),
        in_code(&command),
        say("Gone."),
    ]);
    let seen = person.sees(agent.home(), &command);
    let id = only_id(agent.home());
    agent.tui.expect("still waits");
    wait_for("the model to be told", || {
        agent.told().contains("still open").then_some(())
    });
    assert!(!agent.told().contains("Script running with cell ID 1"));
    assert_eq!(only_id(agent.home()), id);
    seen.picks("Yes");
    agent.tui.expect("Gone.");
    assert!(!exists(&agent, "drafts"));
    restores_the_last_copy(&agent, "drafts");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_yes_after_the_turn_has_ended_runs_nothing_until_the_model_tries_again() {
    let (agent, person) = Running::start("guard", Mode::Yolo, Person::away_in_a_chat);
    let command = deleting(&agent, "drafts");
    let code = format!(
        "// @exec: {{\"yield_time_ms\": 500}}\nawait tools.exec_command({{cmd: '{command}'}})"
    );
    let until_seen = run("until [ -e seen ]; do sleep 0.1; done");
    agent.script([run_code(&code), until_seen, say("Gave up.")]);
    let seen = person.sees(agent.home(), &command);
    std::fs::write(agent.home().project().join("seen"), "").unwrap();
    agent.tui.expect("Gave up.");
    agent.begin(Action::Run("sleep 1"), &["Meanwhile."]);
    agent.tui.expect("Meanwhile.");
    seen.picks("Yes");
    agent.begin(Action::Run("sleep 1"), &["Later."]);
    agent.tui.expect("Later.");
    assert!(exists(&agent, "drafts"));
    agent.begin(Action::Run(&command), &["Gone."]);
    agent.tui.expect("Gone.");
    assert!(!exists(&agent, "drafts"));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn what_is_sent_back_unasked_is_what_codex_itself_refuses() {
    let lines = [
        "rm -rf a",
        "rm -r -f a",
        "rm a/inner/work.txt --force",
        "/bin/rm -Rf a",
        "cd . && env X=1 rm -fr a 2>/dev/null",
        "bash -c 'rm -rf a'",
        "for name in a; do rm -rf $name; done",
        "echo $(rm -rf a)",
        "rm -r a",
        "rm -r a; echo 'b; rm -f c'",
        "rm -r -- a -f",
        "find a -exec rm -rf {} +",
        "echo a | xargs rm -rf",
        "command rm -rf a",
    ];
    let results = |hooks: &str, words: &str| -> Vec<bool> {
        let (agent, ()) = Running::start(hooks, Mode::Yolo, |_| ());
        deleting(&agent, "a");
        agent.script(lines.map(run).into_iter().chain([say("Tried all.")]));
        let told = agent.codex.model.results(lines.len());
        told.iter()
            .map(|result| result.to_string().contains(words))
            .collect()
    };
    let refused = results("none", "are not permitted");
    assert!(refused.contains(&true) && refused.contains(&false));
    assert_eq!(results("guard", "nobody was asked"), refused);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn nor_does_ask_confirm_ask_about_a_forced_delete() {
    let (agent, ()) = Running::start("none", Mode::Yolo, |_| ());
    agent.script([ask_about("rm -rf drafts"), say("Told.")]);
    let result = agent.codex.model.result();
    assert!(
        result["message"].to_string().contains("no `-f`"),
        "{result}"
    );
}
