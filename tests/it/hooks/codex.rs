//! The hooks in the real Codex.

use serde_json::json;

use super::scenes::{self, Action, Agent, Person, deleting, exists, without_forms};
use super::*;
use crate::away::terminals::abandon;
use crate::late;
use crate::support::codex::{Codex, Daemon, Step, Tui, call, call_built_in, run_code, say};

pub(super) struct Running {
    pub(super) tui: Tui,
    _daemon: Option<Daemon>,
    pub(super) codex: Codex,
}

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Sandbox,
    Yolo,
    Daemon,
}

fn with_hooks(hooks: &str, config: &str) -> Codex {
    let codex = Codex::configured(config);
    codex.install(&["--hooks", hooks]);
    codex.trust_hooks();
    codex
}

impl Running {
    /// `prepare` runs before Codex starts the server, which reads its settings only once.
    pub(super) fn start<T>(hooks: &str, mode: Mode, prepare: impl FnOnce(&Home) -> T) -> (Self, T) {
        let codex = with_hooks(hooks, "approval_policy = 'on-request'");
        let prepared = prepare(&codex.home);
        let daemon = matches!(mode, Mode::Daemon).then(|| codex.daemon());
        let tui = match mode {
            Mode::Sandbox => codex.tui(&[]),
            Mode::Yolo => codex.tui(&["--yolo"]),
            Mode::Daemon => codex.tui_on_daemon(),
        };
        let agent = Self {
            tui,
            _daemon: daemon,
            codex,
        };
        (agent, prepared)
    }

    pub(super) fn script(&self, steps: impl IntoIterator<Item = Step>) {
        self.codex.model.forget_script();
        self.codex.model.script(steps);
        self.tui
            .submit(&format!("go {}", self.codex.model.requests().len()));
    }
}

pub(super) fn run(command: &str) -> Step {
    call_built_in("exec_command", json!({"cmd": command}))
}

impl Agent for Running {
    const PROMPT: &str = "Would you like to run";
    const INTERRUPTED: &str = "interrupted";

    fn home(&self) -> &Home {
        &self.codex.home
    }

    fn terminal(&self) -> &Terminal {
        &self.tui
    }

    fn prompt(&self, action: Action, last_words: &[&str]) {
        let step = match action {
            Action::Nothing => None,
            Action::Run(command) => Some(run(command)),
            Action::RunWithPermission(command) => Some(call_built_in(
                "exec_command",
                json!({"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Tidy"}),
            )),
            Action::Ask(question) => Some(call(
                "ask_choice",
                json!({"question": question, "options": ["npm", "pnpm"]}),
            )),
        };
        self.script(step.into_iter().chain(last_words.iter().map(|it| say(it))));
    }

    fn told(&self) -> String {
        self.codex.model.requests().pop().unwrap().0["input"].to_string()
    }
}

macro_rules! in_each_setting {
    ($name:ident, $hook:literal, $scene:expr, [$($test:ident: $mode:ident $person:expr),+]) => {
        mod $name {
            use super::*;
            $(
                #[test]
                #[ignore = "needs Codex; run scripts/test"]
                fn $test() {
                    let (agent, person) = Running::start($hook, Mode::$mode, $person);
                    $scene(&agent, &person);
                }
            )+
        }
    };
}

in_each_setting!(the_guard, "guard", |agent, person| scenes::guard(agent, person, false), [
    in_the_sandbox_from_the_inbox: Sandbox Person::away_in_the_inbox,
    under_yolo_from_the_inbox: Yolo Person::away_in_the_inbox,
    under_yolo_from_a_chat: Yolo Person::away_in_a_chat,
    under_the_daemon_from_a_chat: Daemon Person::away_in_a_chat
]);
in_each_setting!(approvals, "approvals", scenes::approvals, [
    in_the_sandbox_from_the_inbox: Sandbox Person::away_in_the_inbox,
    under_the_daemon_from_a_chat: Daemon Person::away_in_a_chat
]);
in_each_setting!(a_check_in, "check-in", scenes::check_in, [
    under_yolo_from_the_inbox: Yolo Person::away_in_the_inbox,
    under_the_daemon_from_a_chat: Daemon Person::away_in_a_chat
]);
in_each_setting!(the_record, "record", scenes::record, [
    under_yolo_from_the_inbox: Yolo without_forms(Person::away_in_the_inbox),
    under_the_daemon_from_a_chat: Daemon without_forms(Person::away_in_a_chat)
]);

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_person_at_the_desk_gets_the_prompt_and_one_who_comes_back_needs_one_key() {
    for mode in [Mode::Sandbox, Mode::Daemon] {
        let (agent, _inbox) = Running::start("approvals,check-in", mode, live::inbox);
        let (home, tui) = (agent.home(), &agent.tui);
        agent.begin(Action::RunWithPermission("true"), &["First done."]);
        tui.card(Running::PROMPT);
        assert_eq!(open_questions(home), [] as [Value; 0]);
        tui.press("y");
        tui.expect("First done.");

        // The pause leaves time to walk away.
        let step = json!({"cmd": "touch made", "sandbox_permissions": "require_escalated"});
        let (pause, step) = (run("sleep 3"), call_built_in("exec_command", step));
        agent.script([pause, step, run("sleep 3"), say("Second done.")]);
        tui.expect("sleep 3");
        abandon(tui);
        assert!(listed(home).contains("touch made"));
        assert!(!tui.screen().contains(Running::PROMPT));
        tui.press("\x1b[C");
        wait_until_closed(home);
        tui.card(Running::PROMPT);
        tui.press("y");
        wait_for("the command", || exists(&agent, "made").then_some(()));
        abandon(tui);
        assert!(listed(home).contains("Second done."));
        agent.prompt(Action::Nothing, &["Third done."]);
        tui.expect("Third done.");
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_command_that_code_mode_left_behind_is_withdrawn_before_a_check_in() {
    // That hook keeps the turn open after the model's last word.
    let (agent, person) = Running::start("guard,check-in", Mode::Yolo, Person::away_in_a_chat);
    let command = deleting(&agent, "kept");
    let code = format!(
        "// @exec: {{\"yield_time_ms\": 500}}\nawait tools.exec_command({{cmd: '{command}'}})"
    );
    let until_seen = run("until [ -e seen ]; do sleep 0.1; done");
    agent.script([run_code(&code), until_seen, say("Gave up.")]);
    let seen = person.sees(agent.home(), &command);
    std::fs::write(agent.home().project().join("seen"), "").unwrap();
    agent.tui.expect("Gave up.");
    seen.says_withdrawn();
    agent.home().run(&["away", "off"]).succeeds();
    agent.begin(Action::Run("sleep 1"), &["Later."]);
    agent.tui.expect("Later.");
    assert!(exists(&agent, "kept"));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn closing_the_terminal_closes_the_card() {
    let (agent, person) = Running::start("guard", Mode::Yolo, Person::away_in_a_chat);
    agent.begin(Action::Run(&deleting(&agent, "kept")), &[]);
    let Running { tui, codex, .. } = agent;
    let seen = person.sees(&codex.home, "kept");
    drop(tui);
    seen.closes();
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_yes_on_the_models_own_card_does_not_open_the_guard() {
    let (agent, ()) = Running::start("guard", Mode::Sandbox, |home| {
        home.configure("auto_reject_ms = 0\ntyping_guard_ms = 0");
    });
    let command = deleting(&agent, "old");
    let confirm = call(
        "ask_confirm",
        json!({"question": format!("Run `{command}`?")}),
    );
    agent.script([confirm, run(&command), say("Tidied.")]);
    agent.tui.card("enter to submit");
    agent.tui.submit("y");
    agent.tui.expect("Tidied.");
    assert!(exists(&agent, "old") && agent.told().contains("guard holds"));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn from_the_sandbox_the_agent_sees_the_question_but_cannot_answer_it() {
    let codex = with_hooks("guard", "sandbox_workspace_write.network_access = true");
    let (home, program) = (&codex.home, codex.home.path(".justaskme/bin/justaskme"));
    std::fs::write(home.project().join("构建"), "work").unwrap();
    let _inbox = live::inbox(home);
    let _hook = Hook::start(home, "guard", "codex", {
        start_turn(home, "user", json!({}));
        shell(DESTRUCTIVE)
    });
    let (id, program) = (only_id(home), program.display());
    listed(home);
    // One pipe, because Codex merges two in any order.
    let attempt = format!(
        r#""{program}" inbox --list; "{program}" answer {id} yes 2>&1; cat /proc/*/cmdline | grep -ac 'worke[r]'"#
    );
    codex.model.script([run(&attempt)]);
    codex.exec(&["-s", "workspace-write"]);
    let told = codex.model.result().to_string();
    assert!(
        told.contains(DESTRUCTIVE) && told.contains("their own terminal"),
        "{told}"
    );
    assert!(told.contains("\\n0\\n"), "it sees other processes: {told}");
    assert_eq!(only_id(home), id);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn exec_is_never_stalled_by_a_check_in() {
    let codex = with_hooks("check-in", "");
    let _person = Person::away_in_the_inbox(&codex.home);
    for flags in [&["exec", "go"][..], &["exec", "--ephemeral", "go"]] {
        let mut exec = Terminal::start(&codex.command(flags));
        assert_eq!(exec.wait_for_exit(), 0);
        exec.expect("hook: Stop");
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_turn_of_the_desktop_app_gets_a_check_in_and_a_scheduled_one_none() {
    let codex = with_hooks("check-in", "");
    let person = Person::away_in_the_inbox(&codex.home);
    let mut server = codex.app_server();
    for trigger in ["automation_cron", "composer"] {
        codex.model.script([say(trigger)]);
        let thread = server.request("thread/start", json!({}))["thread"]["id"].take();
        let input = json!([{"type": "text", "text": "go"}]);
        let turn = json!({"threadId": thread, "input": input, "turnTrigger": trigger});
        server.request("turn/start", turn);
        if trigger == "composer" {
            person.sees(&codex.home, trigger);
            answer(&codex.home, &["--end"]);
        }
        server.finish_turn();
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_harmless_command_shows_no_word_of_the_guard() {
    let (agent, ()) = Running::start("guard", Mode::Yolo, |_| ());
    agent.begin(Action::Run("touch made"), &["Made it."]);
    let screen = agent.tui.expect("Made it.");
    assert!(
        exists(&agent, "made")
            && !screen
                .replace(env!("CARGO_MANIFEST_DIR"), "")
                .contains("ook"),
        "{screen}"
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn under_away_on_a_key_just_after_the_prompt_ends_the_wait() {
    let (agent, person) = Running::start("check-in", Mode::Yolo, Person::away_in_the_inbox);
    for round in ["One.", "Two.", "Three."] {
        agent.begin(Action::Nothing, &[round]);
        let seen = person.sees(agent.home(), round);
        agent.tui.press("\x1b[C");
        seen.closes();
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_key_ends_the_wait_on_a_desktop_that_tells_no_idle_time() {
    let mut codex = with_hooks("check-in", "");
    codex.home.set_var("WAYLAND_DISPLAY", "absent");
    let person = Person::away_in_the_inbox(&codex.home);
    let tui = codex.tui(&["--yolo"]);
    codex.model.script([say("Done.")]);
    tui.submit("go");
    let seen = person.sees(&codex.home, "Done.");
    tui.press("\x1b[C");
    seen.closes();
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_check_in_gives_way_to_a_late_answer_and_to_a_correction() {
    let (agent, person) = Running::start("check-in", Mode::Yolo, Person::away_in_the_inbox);
    let home = agent.home();
    let ask = call("ask_choice", late::briefly(late::choice()));
    agent.script([ask, say("I wait."), say("Woken."), say("Corrected.")]);
    agent.tui.expect("I wait.");
    let id = late::only_missed(home);
    person.sees(home, "I wait.");
    for (reply, last_words) in [
        (&["npm"][..], "Woken."),
        (&["--correct", "Bun"], "Corrected."),
    ] {
        assert_eq!(late::send(home, &id, reply), "queued");
        agent.tui.expect(last_words);
        // The turn that the reply started has a check-in of its own.
        person.sees(home, last_words);
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn typing_a_prompt_ends_away_on_at_the_next_hook_or_question() {
    let (agent, _inbox) = Running::start("check-in", Mode::Yolo, live::inbox);
    let home = agent.home();
    let is_ended = || (!home.path(".justaskme/away.json").exists()).then_some(());
    home.run(&["away", "on"]).succeeds();
    agent.begin(Action::Nothing, &["Back."]);
    agent.tui.expect("Back.");
    wait_for("the mode to end", is_ended);

    agent.tui.expect_screen("the turn to end", |screen| {
        !screen.contains("esc to interrupt")
    });
    home.run(&["away", "on"]).succeeds();
    agent.begin(Action::Ask("Which?"), &[]);
    assert!(listed(home).contains("Which?"));
    assert!(is_ended().is_some());
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_question_from_a_background_thread_of_codex_returns_at_once() {
    let codex = with_hooks("none", "");
    let _person = Person::away_in_the_inbox(&codex.home);
    codex
        .model
        .script([call("ask_confirm", json!({"question": "Go on?"}))]);
    let mut server = codex.app_server();
    let thread = json!({"ephemeral": true, "threadSource": "system"});
    let thread = server.request("thread/start", thread)["thread"]["id"].take();
    let input = json!([{"type": "text", "text": "go"}]);
    server.request("turn/start", json!({"threadId": thread, "input": input}));
    server.finish_turn();
    let told = codex.model.result().to_string();
    assert!(
        told.contains("needs_user_input") && told.contains("background thread"),
        "{told}"
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn uninstall_says_what_an_open_session_does_without_its_guard() {
    let (agent, ()) = Running::start("guard", Mode::Yolo, |_| ());
    agent.begin(Action::Run("touch before"), &["Before."]);
    agent.tui.expect("Before.");
    let uninstall = agent.home().run(&["uninstall"]).succeeds();
    uninstall
        .says("Restart Codex now")
        .says("refuses every shell command");
    agent.begin(Action::Run("touch after"), &["After."]);
    agent.tui.expect("After.");
    assert!(exists(&agent, "before") && !exists(&agent, "after"));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn its_own_scratch_files_go_with_no_question_and_a_file_that_it_wrote_over_does_not() {
    let (agent, person) = Running::start("guard", Mode::Yolo, Person::away_in_the_inbox);
    for folder in [".git/objects", ".git/refs"] {
        std::fs::create_dir_all(agent.home().project().join(folder)).unwrap();
    }
    std::fs::write(agent.home().project().join("mine.py"), "mine\n").unwrap();
    let patch = |body: &str| {
        let patch = json!(format!("*** Begin Patch\n{body}\n*** End Patch"));
        run_code(&format!("await tools.apply_patch({patch})"))
    };
    agent.script([
        patch("*** Add File: a.py\n+print(1)"),
        patch("*** Update File: a.py\n@@\n-print(1)\n+print(2)"),
        run("cat > b.py <<'EOF'\nprint(3)\nEOF"),
        run("rm a.py b.py"),
        patch("*** Add File: mine.py\n+print(4)"),
        run("rm mine.py"),
    ]);
    person.sees(agent.home(), "rm mine.py");
    scenes::scratch_comes_back(&agent);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn questions_of_a_tool_and_of_a_hook_have_the_threads_title() {
    let (agent, person) = Running::start("approvals", Mode::Sandbox, Person::away_in_the_inbox);
    agent.begin(Action::Nothing, &["Ready."]);
    agent.tui.expect("Ready.");
    agent.tui.submit("/rename 修复登录");
    wait_for("the title", || {
        let index = std::fs::read_to_string(agent.home().path(".codex/session_index.jsonl"));
        index.ok().filter(|index| index.contains("修复登录"))
    });
    for action in [Action::RunWithPermission("touch made"), Action::Ask("Npm?")] {
        let seen = format!("Done {}.", agent.codex.model.requests().len());
        agent.begin(action, &[&seen]);
        let label = "shop · 修复登录 · main · Codex";
        person.sees(agent.home(), label).says(scenes::Said::Words);
        agent.tui.expect(&seen);
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_patch_is_a_diff_with_the_files_own_line_numbers() {
    let (agent, person) = Running::start("approvals", Mode::Sandbox, Person::away_in_the_inbox);
    // Outside the project, so that Codex asks.
    let file = agent.home().path("a.txt");
    std::fs::write(&file, "one\ntwo\nthree\n").unwrap();
    let body = format!("*** Update File: {}\n@@\n two\n-three\n+三", file.display());
    let patch = json!(format!("*** Begin Patch\n{body}\n*** End Patch"));
    let apply = || run_code(&format!("await tools.apply_patch({patch})"));
    agent.script([apply(), apply(), say("Patched.")]);
    let Person::Inbox(inbox) = &person else {
        unreachable!()
    };
    live::ready(inbox, "3 +三");
    inbox.press("\x0f\x1b[B\x1b[B\x1b[B\x1b[Bwhy?\r\x0f\r");
    wait_for("the comment", || {
        let told = agent.told();
        (told.contains("a.txt:3") && told.contains("why?")).then_some(())
    });
    let diff = "a.txt\n  @@ -2,2 +2,2 @@\n   two\n  -three\n  +三\n";
    person.sees(agent.home(), diff).picks("Yes");
    agent.tui.expect("Patched.");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "one\ntwo\n三\n");
}
