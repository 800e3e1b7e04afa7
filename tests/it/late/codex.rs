//! In the real Codex, which is never on PATH here.

use super::*;
use crate::support::codex::{Codex, Step, call, say};

fn installed() -> Codex {
    let codex = Codex::new();
    codex.install(&[]);
    codex.home.configure(SETTINGS);
    codex
}

fn ask_name() -> Step {
    call("ask_text", json!({"question": "What name?"}))
}

/// How often the model's last request has these words.
fn count(codex: &Codex, words: &str) -> usize {
    let request = codex.model.requests().pop().unwrap();
    request.0["input"].to_string().matches(words).count()
}

#[track_caller]
fn wait_for_requests(codex: &Codex, number: usize) {
    wait_for("the model's request", || {
        (codex.model.requests().len() >= number).then_some(())
    });
}

/// A late answer wakes the idle thread, a correction in that turn comes with a result, and a later
/// one wakes it again. The turn that `start` starts is the person's.
fn late_answer_and_corrections(codex: &Codex, start: impl FnOnce()) {
    let home = &codex.home;
    codex.model.script([
        call("ask_choice", briefly(choice())),
        say("I wait."),
        ask_name(),
        say("Woken."),
        say("Corrected."),
    ]);
    start();
    wait_for_requests(codex, 2);
    let id = only_missed(home);
    home.run(&["away", "on"]).succeeds();
    assert_eq!(send(home, &id, &["pnpm", "--note", "第一次"]), "queued");
    let name = only_id(home);
    assert_says(
        &codex.model.requests()[2].text(),
        &["My late answer", "第一次"],
    );
    expect_fate(home, &id, "delivered");
    assert_eq!(home.run(&["away", "--json"]).json()["mode"], "on");

    assert_eq!(
        send(home, &id, &["--correct", "Bun", "--note", "第二次"]),
        "queued"
    );
    send(home, &name, &["Ada"]);
    assert_says(
        &late_answers(&codex.model.results(2)[1])[0],
        &["answered: Bun", "第二次"],
    );
    expect_fate(home, &id, "delivered");

    assert_eq!(
        send(home, &id, &["--correct", "--note", "第三次"]),
        "queued"
    );
    wait_for_requests(codex, 5);
    expect_fate(home, &id, "delivered");
    for words in ["第一次", "第二次", "第三次"] {
        assert_eq!(count(codex, words), 1, "{words}");
    }
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn each_arrives_once_in_the_terminal_and_a_prompt_ends_what_is_missed() {
    let codex = installed();
    let tui = codex.tui(&[]);
    late_answer_and_corrections(&codex, || tui.submit("go"));
    println!("{}", tui.expect("Corrected."));

    codex
        .model
        .script([call("ask_choice", briefly(choice())), say("I wait again.")]);
    tui.submit("again");
    tui.expect("I wait again.");
    // The withdrawn card takes the keys until the turn has ended.
    tui.expect("Ask Codex to do anything");
    only_missed(&codex.home);
    tui.submit("never mind");
    expect_none_missed(&codex.home);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn each_arrives_once_under_the_daemon() {
    let codex = installed();
    let _daemon = codex.daemon();
    let tui = codex.tui_on_daemon();
    late_answer_and_corrections(&codex, || tui.submit("go"));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn each_arrives_once_under_the_app_server_whose_database_is_elsewhere() {
    let mut codex = installed();
    let database = codex.home.path("database");
    std::fs::create_dir(&database).unwrap();
    codex.home.set_var("CODEX_SQLITE_HOME", database);
    let mut server = codex.app_server();
    late_answer_and_corrections(&codex, || {
        let thread = server.request("thread/start", json!({}))["thread"]["id"].take();
        let input = json!([{"type": "text", "text": "go"}]);
        server.request("turn/start", json!({"threadId": thread, "input": input}));
    });
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_message_that_is_deleted_from_the_queue_was_never_delivered() {
    let codex = installed();
    let mut server = codex.app_server();
    let ask = call("ask_choice", briefly(choice()));
    codex.model.script([ask, ask_name(), say("Done.")]);
    let thread = server.request("thread/start", json!({}))["thread"]["id"].take();
    let input = json!([{"type": "text", "text": "go"}]);
    server.request("turn/start", json!({"threadId": thread, "input": input}));
    wait_for_requests(&codex, 2);
    let id = only_missed(&codex.home);
    let answer = ["pnpm", "--note", "第一次"];
    assert_eq!(send(&codex.home, &id, &answer), "queued");

    let queue = server.request("thread/queue/list", json!({"threadId": thread}));
    let message = json!({"threadId": thread, "queuedSubmissionId": queue["data"][0]["id"]});
    server.request("thread/queue/delete", message);
    send(&codex.home, &only_id(&codex.home), &["Ada"]);
    wait_for_requests(&codex, 3);
    expect_fate(&codex.home, &id, "never_delivered");
    assert_eq!(count(&codex, "第一次"), 0);
}

/// Codex has no queue for a thread that it does not save.
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn where_the_queue_fails_the_next_result_brings_it() {
    let codex = installed();
    let mut server = codex.app_server();
    codex.model.script([
        call("ask_choice", briefly(choice())),
        ask_name(),
        say("Done."),
    ]);
    server.start_turn();
    wait_for_requests(&codex, 2);
    let id = only_missed(&codex.home);
    assert_eq!(
        send(&codex.home, &id, &["pnpm", "--note", "第一次"]),
        "waiting"
    );
    send(&codex.home, &only_id(&codex.home), &["Ada"]);
    server.finish_turn();
    assert_eq!(count(&codex, "第一次"), 1);
    expect_fate(&codex.home, &id, "delivered");
}

#[cfg(feature = "chats")]
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn each_arrives_once_from_a_chat_whose_card_follows_it() {
    use crate::chats::fake::{Fake, Telegram};

    let (codex, fake) = (installed(), Fake::start(Telegram));
    Fake::set_up(&[&fake], &codex.home, "");
    let ask = call("ask_text", briefly(json!({"question": "What name?"})));
    let steps = [ask, say("I wait."), say("Woken."), say("Corrected.")];
    codex.model.script(steps);
    let tui = codex.tui(&["--yolo"]);
    tui.submit("go");
    let card = fake.next_card();
    tui.expect("I wait.");
    println!("{}\n", fake.expect(&card, "Missed").screen());
    let answer = fake.text("第一次", Some(&card));
    fake.deliver(&answer);
    tui.expect("Woken.");
    fake.expect(&card, "A late answer. It was delivered.");
    fake.deliver(&fake.edit(&answer, "第二次"));
    println!("{}", tui.expect("Corrected."));
    let card = fake.expect(&card, "sent a correction. It was delivered.");
    println!("{}\n{:?}", card.screen(), fake.remarks());
    assert_eq!((count(&codex, "第一次"), count(&codex, "第二次")), (1, 1));
}
