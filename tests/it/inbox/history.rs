//! `history`.

use super::*;

const FILE: &str = ".justaskme/history.jsonl";
const NEWER: &str = "{\"version\":99,\"shape\":\"unknown\"}\n";

/// Written by the first release. Never change it: add a file for each new version.
const VERSION_1: &str = include_str!("../../fixtures/history/version-1.jsonl");
const VERSION_2: &str = include_str!("../../fixtures/history/version-2.jsonl");

fn history(home: &Home, flags: &[&str]) -> Value {
    let arguments = [&["history", "--json"], flags].concat();
    home.run(&arguments).succeeds().json()
}

fn answer_one(home: &Home, question: &str) {
    let mut asked = Asked::new(home, "ask_choice", choice(question));
    home.run(&["answer", &only_id(home), "pnpm"]).succeeds();
    asked.result();
}

#[test]
fn a_revised_entry_opens_whole_and_once_beside_the_first_version() {
    let home = home();
    home.write(FILE, [VERSION_1, VERSION_2].concat());
    let items = history(&home, &[])["items"].take();
    assert_eq!(items.as_array().unwrap().len(), 7);
    let stored: Value = serde_json::from_str(VERSION_2.lines().last().unwrap()).unwrap();
    for (key, value) in stored.as_object().unwrap() {
        assert!(key == "version" || items[0][key] == *value, "{key}");
    }
    assert_eq!(items[6]["fate"], "delivered");
}

#[test]
fn the_first_version_can_still_be_read() {
    let home = home();
    home.write(FILE, VERSION_1);
    let report = history(&home, &[]);
    assert_eq!(
        (&report["damaged"], &report["newer"]),
        (&json!(0), &json!(0))
    );
    let items = report["items"].as_array().unwrap();
    assert_eq!(items.len(), 6);
    assert_eq!(items[5]["question"], "Which package manager?");
    assert_eq!(items[5]["answer"], "pnpm");
    assert_eq!(items[5]["questions"][0]["note"], "for now");
    let rounds = json!([items[2]["id"], items[0]["id"]]);
    assert_eq!(report["conversations"][0]["rounds"], rounds);

    let shown = home.run(&["history"]).succeeds();
    let shown = shown
        .says("shop  5 asked, 3 answered")
        .says("blog  2 asked, 2 answered");
    shown
        .says("Conversation talk-1, 2 rounds")
        .says("(timed out)");
}

#[test]
fn a_limit_cuts_the_items_but_not_the_counts_and_a_project_cuts_both() {
    let home = home();
    home.write(FILE, VERSION_1);
    answer_one(&home, "Here?");
    let report = history(&home, &["-n", "1"]);
    assert_eq!(report["items"].as_array().unwrap().len(), 1);
    assert_eq!(report["projects"].as_array().unwrap().len(), 3);
    for (project, asked) in [("blog", 2), (".", 1)] {
        let projects = history(&home, &["--project", project])["projects"].take();
        assert_eq!(
            (&projects[0]["asked"], &projects[1]),
            (&json!(asked), &Value::Null)
        );
    }
}

#[test]
fn damaged_and_newer_records_cost_only_themselves_and_clear_spares_what_may_not_be_ours() {
    let home = home();
    let stored = [
        b"\xff\x00\n",
        NEWER.as_bytes(),
        VERSION_1.as_bytes(),
        b"{\"ver",
    ];
    home.write(FILE, stored.concat());
    answer_one(&home, "Still?");
    let report = history(&home, &[]);
    assert_eq!(report["items"].as_array().unwrap().len(), 7);
    assert_eq!(report["items"][0]["question"], "Still?");
    assert_eq!(
        (&report["damaged"], &report["newer"]),
        (&json!(2), &json!(1))
    );

    let cleared = home.run(&["history", "clear"]).succeeds();
    cleared.says("Forgot 8 questions").says("Kept 1 record");
    let left = [b"\xff\x00\n", NEWER.as_bytes(), b"{\"ver"].concat();
    assert_eq!(std::fs::read(home.path(FILE)).unwrap(), left);
}

#[test]
fn turned_off_it_keeps_nothing() {
    let home = Home::new();
    home.configure("notify = false\nhistory = false\n");
    answer_one(&home, "Which?");
    assert!(!home.path(FILE).exists());
    home.run(&["history"]).succeeds().says("History is off");
    home.run(&["history", "clear"]).succeeds().says("Forgot 0");
}

#[test]
fn a_history_that_cannot_be_written_costs_no_answer() {
    let home = home();
    std::fs::create_dir(home.path(FILE)).unwrap();
    std::fs::create_dir(home.path(".justaskme/justaskme-history.jsonl")).unwrap();
    answer_one(&home, "Which?");
    assert_eq!(history(&home, &[])["items"], json!([]));
    home.run(&["doctor"]).says("history.jsonl");
}

#[test]
fn the_agent_can_read_this_projects_decisions() {
    let home = home();
    home.write(FILE, VERSION_1);
    answer_one(&home, "Which here?");
    let mut host = Client::without_forms(&home);
    let status = host.call_and_wait("human_input_status", json!({"verbose": true}));
    let decisions = status["recent_decisions"].as_array().unwrap();
    assert_eq!(decisions.len(), 1);
    assert_eq!(decisions[0]["answer"], "pnpm");
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let home = home();
    answer_one(&home, "Which?");
    let mode = home.path(FILE).metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn the_first_question_takes_an_earlier_releases_secrets_off_the_disk_and_changes_nothing_else() {
    let home = Home::new();
    home.configure("history = false");
    let old = include_str!("../../fixtures/history/version-1.jsonl");
    let newer = "{\"version\":99,\"id\":\"4c6f3858e6\",\"asked_at\":\"then\"}\n";
    let newer = &newer.repeat(2000);
    home.write(FILE, old.replace("for now", "PGPASSWORD=hunter2") + newer);
    let listed = || home.run(&["history", "--json"]).succeeds().json();
    let before = listed();
    let mut host = Client::with_forms(&home);
    host.call("ask_text", json!({"question": "Name?"}));
    wait_for("the secret to go", || {
        (!home.read(FILE).contains("hunter2")).then_some(())
    });
    assert!(home.read(FILE).ends_with(newer));
    assert_eq!(listed(), before);
}
