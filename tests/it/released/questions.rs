//! Old servers outlive an upgrade, and so does an old inbox. Neither version answers for the other.

use super::*;
use crate::support::terminal::Terminal;

fn confirmation() -> Value {
    json!({"question": "Run it?", "details": "DROP TABLE users;"})
}

#[test]
#[ignore = "needs the releases; run scripts/test-upgrade"]
fn an_old_program_neither_lists_nor_answers_nor_removes_a_new_question() {
    let home = quiet_home();
    let mut host = New.server(&home);
    let call = host.call("ask_confirm", confirmation());
    let id = New.open_question(&home)["id"].take();
    assert_eq!(Old.json(&home, &["inbox"])["items"], json!([]));
    Run::of(&mut Old.command(&home, &["answer", id.as_str().unwrap(), "yes"])).exits(1);
    New.answer(&home, &["no"]).succeeds();
    assert_eq!(host.result(call)["confirmed"], false);
}

#[test]
#[ignore = "needs the releases; run scripts/test-upgrade"]
fn an_old_servers_question_is_left_to_it_and_its_agent_is_named() {
    let home = quiet_home();
    let mut host = Old.server(&home);
    let call = host.call("ask_confirm", confirmation());
    let id = Old.open_question(&home)["id"].take();
    let listed = json!({"items": [], "needs_restart": [{"id": id, "agent": "test-host"}]});
    assert_has(&New.json(&home, &["inbox"]), &listed);
    New.run(&home, &["inbox", "--list"])
        .says("restart test-host");
    let answer = ["answer", id.as_str().unwrap(), "yes"];
    Run::of(&mut New.command(&home, &answer))
        .exits(1)
        .says("restart test-host");
    Terminal::start(&New.command(&home, &["inbox"])).expect("test-host in shop still runs");
    Old.answer(&home, &["no"]).succeeds();
    assert_eq!(host.result(call)["confirmed"], false);
}

#[test]
#[ignore = "needs the releases; run scripts/test-upgrade"]
fn no_agent_waits_for_an_inbox_that_cannot_show_its_question() {
    for (asker, watcher) in [(Old, New), (New, Old)] {
        let home = quiet_home();
        let inbox = Terminal::start(&watcher.command(&home, &["inbox"]));
        inbox.expect("q quit");
        let mut host = Client::spawn(&mut asker.command(&home, &["serve"]));
        host.initialize("test-host", "2025-11-25", json!({}));
        let result = host.call_and_wait("ask_confirm", confirmation());
        assert_eq!(result["status"], "needs_user_input");
    }
}
