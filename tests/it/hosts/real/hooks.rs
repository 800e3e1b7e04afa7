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

fn with_hooks(
    package: &str,
    hooks: &str,
    allowed: &[&str],
) -> (Home, Model, std::process::Command) {
    let (mut home, model) = (launch::home_with("claude"), Model::start([]));
    let command = launch::claude_from(package, &mut home, &model);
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
        Self::start_from(launch::CLAUDE, hooks, allowed, prepare)
    }

    fn start_from<T>(
        package: &str,
        hooks: &str,
        allowed: &[&str],
        prepare: impl FnOnce(&Home) -> T,
    ) -> (Self, T) {
        let (home, model, command) = with_hooks(package, hooks, allowed);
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
    let (home, model, mut command) = with_hooks(launch::CLAUDE, "approvals,check-in", &[]);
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
    person
        .sees(&agent.home, "Approve this plan?\n\n  1. 先写测试")
        .picks("Yes");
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

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn every_hook_works_whether_or_not_the_host_takes_args() {
    for package in launch::EACH_CLAUDE {
        let person = without_forms(Person::away_in_the_inbox);
        let (agent, person) = Running::start_from(package, "all", &["Bash(git:*)"], person);
        let home = &agent.home;
        let run = |command| call("Bash", json!({"command": command}));
        let ask = call("mcp__human_input__ask_text", json!({"question": "Name?"}));
        let work = [run("git push --force"), run("touch made"), ask];
        agent.script(work.into_iter().chain([say("First."), say("Second.")]));
        person.sees(home, "git push --force").picks("No");
        person.sees(home, "touch made").picks("Yes");
        person.sees(home, "Name?").picks("Ada");
        person.sees(home, "First.").says(scenes::Said::Words);
        person.sees(home, "Second.");
        agent.terminal.expect("Name? → Ada");
        let told = agent.told();
        assert!(
            told.contains("said no") && told.contains("先备份"),
            "{told}"
        );
        assert!(exists(&agent, "made"));
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_check_in_does_not_keep_a_background_command_from_waking_the_model() {
    for package in launch::EACH_CLAUDE {
        let person = Person::away_in_the_inbox;
        let (agent, person) = Running::start_from(package, "check-in", &["Bash"], person);
        let command = "until [ -e done ]; do sleep 0.2; done";
        let start = call(
            "Bash",
            json!({"command": command, "run_in_background": true}),
        );
        // A real turn outlasts the moment that the transcript takes to be written.
        let work = call("Bash", json!({"command": "sleep 1"}));
        agent.script([start, say("Waiting."), work, say("Woke.")]);
        person.sees(&agent.home, "Waiting.");
        std::fs::write(agent.home.project().join("done"), "").unwrap();
        agent.terminal.expect("Woke.");
        person.sees(&agent.home, "Woke.");
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn typing_a_prompt_ends_away_on() {
    for package in launch::EACH_CLAUDE {
        let (agent, ()) = Running::start_from(package, "check-in", &["Bash"], |_| ());
        agent.home.run(&["away", "on"]).succeeds();
        agent.begin(Action::Run("sleep 1"), &["Back."]);
        let file = agent.home.path(".justaskme/away.json");
        wait_for("the mode to end", || (!file.exists()).then_some(()));
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn our_own_tool_is_one_question_where_claude_would_ask_for_permission() {
    let (agent, person) = Running::start("approvals", &[], |home| {
        home.edit_json(".claude/settings.json", |all| {
            all["permissions"]["allow"] = json!([])
        });
        without_forms(Person::away_in_the_inbox)(home)
    });
    agent.begin(Action::Ask("用哪个？"), &["Noted."]);
    person.sees(&agent.home, "用哪个？").picks("pnpm");
    agent.terminal.expect("Noted.");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn one_command_is_one_question_though_no_rule_allows_it() {
    for package in launch::EACH_CLAUDE {
        let person = without_forms(Person::away_in_the_inbox);
        let (agent, person) = Running::start_from(package, "guard,approvals", &[], person);
        for name in ["asked", "unasked"] {
            let (command, end) = (deleting(&agent, name), format!("After {name}."));
            let ask = json!({"question": "Tidy up?", "command": command});
            let ask = (name == "asked").then(|| call("mcp__human_input__ask_confirm", ask));
            let run = call("Bash", json!({"command": command}));
            agent.script(ask.into_iter().chain([run, say(&end)]));
            person.sees(&agent.home, "work.txt").picks("Yes");
            agent.terminal.expect(&end);
            agent.terminal.expect("justaskme restore");
            assert!(!exists(&agent, name));
            scenes::restores_the_last_copy(&agent, name);
        }
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_yes_in_claudes_own_prompt_can_be_undone() {
    let (agent, ()) = Running::start("guard", &["Bash(rm:*)"], |_| ());
    agent.begin(Action::Run(&deleting(&agent, "drafts")), &["Done."]);
    let screen = agent.terminal.expect(Running::PROMPT);
    assert!(
        screen.contains("work.txt") && screen.contains("restore"),
        "{screen}"
    );
    wait_for("the command", || {
        agent.terminal.press(ENTER);
        std::thread::sleep(std::time::Duration::from_millis(500));
        (!exists(&agent, "drafts")).then_some(())
    });
    agent.terminal.expect("Done.");
    scenes::restores_the_last_copy(&agent, "drafts");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn its_own_scratch_files_go_with_no_question_and_a_file_that_it_wrote_over_does_not() {
    let (agent, ()) = Running::start("guard", &["Bash", "Write", "Edit"], |_| ());
    let [own, mine] = ["a.py", "mine.py"].map(|name| agent.home.project().join(name));
    std::fs::write(&mine, "mine\n").unwrap();
    let run = |command: &str| call("Bash", json!({"command": command}));
    agent.script([
        call("Write", json!({"file_path": own, "content": "print(1)\n"})),
        call(
            "Edit",
            json!({"file_path": own, "old_string": "1", "new_string": "2"}),
        ),
        run("cat > b.py <<'EOF'\nprint(3)\nEOF"),
        call("Read", json!({"file_path": mine})),
        run("rm a.py b.py"),
        call("Write", json!({"file_path": mine, "content": "print(4)\n"})),
        run("rm mine.py"),
    ]);
    agent.terminal.expect(Running::PROMPT);
    agent.terminal.expect("rm mine.py");
    scenes::scratch_comes_back(&agent);
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_question_has_its_sessions_title_even_after_a_clear() {
    let (agent, _person) = Running::start("approvals", &[], Person::away_in_the_inbox);
    let home = &agent.home;
    let ask = |action, words: &[&str]| {
        agent.prompt(action, words);
        let id = crate::inbox::only_id(home);
        let title = crate::inbox::open_questions(home)[0]["thread"].clone();
        home.run(&["answer", &id, "--decline"]).succeeds();
        agent.terminal.expect(words[0]);
        title
    };
    assert_eq!(ask(Action::Ask("Which?"), &["One."]), Value::Null);
    for (command, sign) in [("/clear", "❯"), ("/rename 修复登录", "renamed")] {
        agent.terminal.press(command);
        agent.terminal.expect(command);
        agent.terminal.press(ENTER);
        let is_done = |screen: &str| !screen.contains("One.") && screen.contains(sign);
        agent.terminal.expect_screen(sign, is_done);
    }
    assert_eq!(ask(Action::Ask("Which now?"), &["Two."]), "修复登录");
    assert_eq!(ask(Action::Run("touch made"), &["Three."]), "修复登录");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn the_diff_of_an_edit_is_what_claude_then_does() {
    let (agent, person) = Running::start("approvals", &[], Person::away_in_the_inbox);
    let file = agent.home.project().join("a.txt");
    std::fs::write(&file, "one\r\ntwo words\r\n三\r\n").unwrap();
    let edit = json!({"file_path": file, "old_string": " words", "new_string": ""});
    let read = call("Read", json!({"file_path": file}));
    agent.script([read, call("Edit", edit), say("Edited.")]);
    let diff = "a.txt\n  @@ -1,3 +1,2 @@\n   one\n  -two words\n  -三\n  +two三\n";
    person.sees(&agent.home, diff).picks("Yes");
    agent.terminal.expect("Edited.");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "one\r\ntwo三\r\n");
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn a_comment_on_a_plan_reaches_the_model_and_its_revision_needs_no_second_reading() {
    let (agent, person) = Running::start("approvals", &[], Person::away_in_the_inbox);
    let Person::Inbox(inbox) = &person else {
        unreachable!()
    };
    agent.script([call("EnterPlanMode", json!({})), say("Planning.")]);
    agent.terminal.expect("Planning.");
    let told = agent.told();
    let name = told.split("/plans/").nth(1).unwrap().split(".md").next();
    let file = agent
        .home
        .path(&format!(".claude/plans/{}.md", name.unwrap()));
    let plan: String = (1..=60).map(|step| format!("- 第 {step} 步\n")).collect();
    let write = |plan: &str| call("Write", json!({"file_path": file, "content": plan}));
    let exit = || call("ExitPlanMode", json!({}));
    let revised = plan.replace("第 2 步", "先备份");
    agent.script([
        write(&plan),
        exit(),
        write(&revised),
        exit(),
        say("Coding."),
    ]);
    crate::inbox::live::ready(inbox, "Approve this plan?");
    inbox.press("\x0f\x1b[Bback up first\r\x0f");
    inbox.press(&"\x1b[6~".repeat(8));
    inbox.expect_screen("all to be read", |screen| {
        screen.contains("第 60 步") && screen.contains("y/n")
    });
    inbox.press("\r");
    crate::inbox::live::ready(inbox, "Changed since last time: +1 -1");
    let told = agent.told();
    assert!(told.contains("line 2,") && told.contains("back up first"));
    inbox.press("y\r");
    agent.terminal.expect("Coding.");
    assert!(agent.told().contains("approved your plan"));
}
