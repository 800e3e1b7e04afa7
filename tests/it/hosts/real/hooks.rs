//! The hooks in the real Claude Code.

use serde_json::{Value, json};

use super::launch;
use crate::hooks::scenes::{self, Action, Agent, Person, deleting, exists, without_forms};
use crate::support::claude::{Model, Step, call, say};
use crate::support::terminal::{ENTER, Terminal};
use crate::support::{Home, wait_for};

struct Running {
    terminal: Terminal,
    model: Model,
    home: Home,
}

fn with_hooks(hooks: &str, allowed: &[&str]) -> (Home, Model, std::process::Command) {
    let (mut home, model) = (launch::home_with("claude"), Model::start([]));
    let command = launch::claude(&mut home, &model);
    home.configure("");
    home.edit_json(".claude/settings.json", |settings| {
        let rules = settings["permissions"]["allow"].as_array_mut().unwrap();
        rules.extend(allowed.iter().map(|&rule| Value::from(rule)));
    });
    home.run(&["install", "--host", "claude", "--hooks", hooks])
        .succeeds();
    (home, model, command)
}

impl Running {
    /// `prepare` runs before Claude starts the server, which reads its settings only once.
    fn start<T>(hooks: &str, allowed: &[&str], prepare: impl FnOnce(&Home) -> T) -> (Self, T) {
        let (home, model, command) = with_hooks(hooks, allowed);
        let prepared = prepare(&home);
        let terminal = Terminal::start_sized(&command, 100, 40);
        terminal.expect("❯");
        let agent = Self {
            terminal,
            model,
            home,
        };
        (agent, prepared)
    }

    fn script(&self, steps: impl IntoIterator<Item = Step>) {
        self.model.script(steps);
        let prompt = format!("go {}.", self.model.requests().len());
        self.terminal.press(&prompt);
        self.terminal.expect(&prompt);
        self.terminal.press(ENTER);
    }
}

impl Agent for Running {
    const PROMPT: &str = "Do you want to proceed?";
    const INTERRUPTED: &str = "Interrupted";

    fn home(&self) -> &Home {
        &self.home
    }

    fn terminal(&self) -> &Terminal {
        &self.terminal
    }

    fn prompt(&self, action: Action, last_words: &[&str]) {
        let step = match action {
            Action::Nothing => None,
            Action::Run(command) | Action::RunWithPermission(command) => {
                Some(call("Bash", json!({"command": command})))
            }
            Action::Ask(question) => Some(call(
                "mcp__human_input__ask_choice",
                json!({"question": question, "options": ["npm", "pnpm"]}),
            )),
        };
        self.script(step.into_iter().chain(last_words.iter().map(|it| say(it))));
    }

    fn told(&self) -> String {
        self.model.requests().pop().unwrap().0["messages"].to_string()
    }
}

fn from_each_place(hooks: &str, allowed: &[&str], scene: impl Fn(&Running, &Person)) {
    for person in [Person::away_in_the_inbox, Person::away_in_a_chat] {
        let (agent, person) = Running::start(hooks, allowed, person);
        scene(&agent, &person);
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn the_guard_holds_a_command_that_an_allow_rule_covers() {
    from_each_place("guard", &["Bash(rm:*)"], |agent, person| {
        scenes::guard(agent, person, true);
    });
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn approvals_are_answered_from_afar() {
    from_each_place("approvals", &[], scenes::approvals);
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_check_in_continues_the_turn() {
    from_each_place("check-in", &[], scenes::check_in);
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn the_record_stays_on_the_screen() {
    for person in [Person::away_in_the_inbox, Person::away_in_a_chat] {
        let (agent, person) = Running::start("record", &[], without_forms(person));
        scenes::record(&agent, &person);
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_yes_at_the_desk_closes_the_card_while_the_command_still_runs() {
    let (agent, person) = Running::start("approvals", &[], Person::away_in_a_chat);
    let command = "touch begun; until [ -e closed ]; do sleep 0.2; done";
    agent.begin(Action::Run(command), &["Done."]);
    let seen = person.sees(&agent.home, "touch begun");
    agent.terminal.expect(Running::PROMPT);
    wait_for("the command", || {
        agent.terminal.press(ENTER);
        std::thread::sleep(std::time::Duration::from_millis(500));
        exists(&agent, "begun").then_some(())
    });
    seen.closes();
    std::fs::write(agent.home.project().join("closed"), "").unwrap();
    agent.terminal.expect("Done.");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn its_own_question_is_answered_from_afar() {
    from_each_place("approvals", &[], |agent, person| {
        let options = ["SQLite", "Postgres"].map(|it| json!({"label": it, "description": "DB"}));
        let question = json!({"question": "用哪个？", "header": "DB", "options": options, "multiSelect": false});
        let ask = call("AskUserQuestion", json!({"questions": [question]}));
        agent.script([ask, say("Noted.")]);
        person.sees(&agent.home, "用哪个？").picks("Postgres");
        agent.terminal.expect("Noted.");
        let result = agent.model.result();
        assert!(
            result.contains("用哪个？") && result.contains("Postgres"),
            "{result}"
        );
    });
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn at_the_desk_the_guard_uses_claudes_own_prompt() {
    let (agent, ()) = Running::start("guard", &["Bash(rm:*)"], |_| ());
    agent.begin(Action::Run(&deleting(&agent, "kept")), &[]);
    agent.terminal.expect(Running::PROMPT);
    assert!(exists(&agent, "kept"));
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_script_gets_its_approval_from_afar_and_no_check_in() {
    let (home, model, mut command) = with_hooks("approvals,check-in", &[]);
    let person = Person::away_in_the_inbox(&home);
    model.script([call("Bash", json!({"command": "touch made"}))]);
    let mut script = Terminal::start(command.args(["-p", "Go"]));
    person.sees(&home, "touch made").picks("Yes");
    assert_eq!(script.wait_for_exit(), 0);
    assert!(home.project().join("made").exists());
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_plan_is_shown_and_approved_from_afar() {
    let (agent, person) = Running::start("approvals", &[], Person::away_in_the_inbox);
    agent.script([call("EnterPlanMode", json!({})), say("Planning.")]);
    agent.terminal.expect("Planning.");
    let told = agent.told();
    let name = told.split("/plans/").nth(1).unwrap().split(".md").next();
    let file = agent
        .home
        .path(&format!(".claude/plans/{}.md", name.unwrap()));
    let write = call(
        "Write",
        json!({"file_path": file, "content": "1. 先写测试"}),
    );
    agent.script([write, call("ExitPlanMode", json!({})), say("Coding.")]);
    person.sees(&agent.home, "1. 先写测试").picks("Yes");
    agent.terminal.expect("Coding.");
    assert!(agent.told().contains("approved your plan"));
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn no_check_in_takes_a_reply_that_claude_would_drop() {
    let (agent, person) = Running::start("check-in", &[], Person::away_in_the_inbox);
    agent.script((1..=9).map(|round| say(&format!("Round {round}."))));
    for round in 1..=8 {
        let seen = person.sees(&agent.home, &format!("Round {round}."));
        seen.says(scenes::Said::Words);
    }
    agent.terminal.expect("Round 9.");
    agent.begin(Action::Nothing, &["A new turn."]);
    agent.terminal.expect("A new turn.");
    person.sees(&agent.home, "A new turn.");
}
