//! Remembered decisions in the real Codex.

use std::path::Path;

use serde_json::{Value, json};

use crate::memory::{
    PROMISE, fill_budget, forget_all, make_repository, manager, remember_text, remembered,
};
use crate::support::Client;
use crate::support::codex::{AppServer, Codex, call, say};

const DECISION: &str = r#""Which package manager?" → "pnpm""#;

fn installed(flags: &[&str]) -> Codex {
    let codex = Codex::new();
    codex.home.configure("typing_guard_ms = 0\nnotify = false");
    codex.install(flags);
    codex
}

/// Our instructions, as the model got them in its latest request.
fn instructions(codex: &Codex) -> String {
    let request = codex.model.requests().pop().unwrap();
    let description = &request.our_namespace().unwrap()["description"];
    assert!(description.to_string().contains("Never guess"));
    description.as_str().unwrap().to_owned()
}

/// Its one turn makes one request.
fn new_thread(server: &mut AppServer, folder: &Path) -> Value {
    let mut started = server.request("thread/start", json!({"cwd": folder}));
    let thread = started["thread"]["id"].take();
    server.run_turn(&thread);
    thread
}

/// The desktop app and the terminals' daemon run all their threads in one process like this.
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_decision_is_in_the_next_thread_and_after_a_compaction_but_not_elsewhere_or_once_forgotten() {
    for flags in [&[][..], &["--direct"]] {
        let codex = installed(flags);
        let (project, other) = (codex.home.project(), codex.home.outside("other"));
        make_repository(&other);
        let mut server = codex.app_server();
        codex.model.script([call("ask_choice", manager())]);
        server.start_turn();
        let card = server.card();
        server.accept(&card, json!({"choice": "pnpm"}));
        server.finish_turn();

        let thread = new_thread(&mut server, &project);
        assert!(instructions(&codex).contains(DECISION));

        codex.model.script([say("What happened so far")]);
        server.request("thread/compact/start", json!({"threadId": thread}));
        server.finish_turn();
        server.run_turn(&thread);
        let compacted = codex.model.requests().pop().unwrap().text();
        assert!(compacted.contains("What happened so far") && !compacted.contains("End of script"));
        assert!(instructions(&codex).contains(DECISION));

        new_thread(&mut server, &other);
        assert!(!instructions(&codex).contains(DECISION));

        forget_all(&codex.home);
        let last_line = fill_budget(&codex.home);
        new_thread(&mut server, &project);
        let latest = instructions(&codex);
        assert!(
            !latest.contains(DECISION) && latest.contains(last_line),
            "{latest}"
        );
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn one_key_in_the_terminal_answers_just_this_once_and_another_for_good() {
    let codex = installed(&[]);
    let tui = codex.tui(&[]);
    for (key, count) in [("4", 0), ("2", 1)] {
        let done = format!("Done with key {key}");
        codex
            .model
            .script([call("ask_choice", manager()), say(&done)]);
        tui.submit(&format!("go {key}"));
        let screen = tui.card("4. pnpm (just this once)");
        assert!(screen.contains(PROMISE), "{screen}");
        tui.press(key);
        tui.expect(&done);
        assert_eq!(codex.model.results(count + 1)[count]["answer"], "pnpm");
        assert_eq!(remembered(&codex.home).len(), count);
    }
    codex.exec(&[]);
    assert!(instructions(&codex).contains(DECISION));
}

/// Without `omit_tools_from`, Codex shows one line about a server, and none of its tools.
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn with_a_hand_written_entry_the_model_is_sent_to_the_decisions() {
    let codex = Codex::new();
    make_repository(&codex.home.project());
    codex
        .home
        .configure("typing_guard_ms = 0\nauto_reject_ms = 0\nnotify = false");
    remember_text(&mut Client::with_forms(&codex.home), "Indent?", "tabs");
    let program = json!(env!("CARGO_BIN_EXE_justaskme"));
    let entry = format!(
        "[mcp_servers.human_input]\ncommand = {program}\nargs = ['serve']\nrequired = true\n"
    );
    let config = codex.home.read(".codex/config.toml");
    codex.home.write(".codex/config.toml", config + &entry);
    codex.exec(&[]);
    let request = codex.model.requests().pop().unwrap();
    assert!(request.our_namespace().is_none());
    let pointer = "Decisions follow; if hidden, call human_input_status with verbose.";
    assert!(request.text().contains(pointer), "{}", request.text());
}
