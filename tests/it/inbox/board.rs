//! The board among many processes, and with files that it cannot read.

use std::process::Stdio;
use std::time::{Duration, SystemTime};

use super::*;
use crate::support::Run;

#[test]
fn fifty_questions_each_answered_twice_at_once_have_one_winner_each() {
    let home = home();
    let ask = |number: usize| {
        let arguments = json!({"question": number.to_string()});
        Asked::new(&home, "ask_text", arguments)
    };
    let mut servers = Vec::from_iter((0..50).map(ask));
    let items = open_questions(&home);
    assert_eq!(items.len(), 50);

    let race = |item: &Value| {
        let number: usize = item["question"].as_str().unwrap().parse().unwrap();
        let (id, text) = (item["id"].as_str().unwrap(), format!("inbox {number}"));
        let mut command = home.command(&["answer", id, &text]);
        let rival = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        // A process takes a moment to start, so staggering brings the two closer.
        std::thread::sleep(Duration::from_micros(number as u64 * 400));
        let Asked { host, form, .. } = &mut servers[number];
        host.accept(form, json!({"text": format!("elicitation {number}")}));
        (number, rival.unwrap())
    };
    for (number, rival) in Vec::from_iter(items.iter().map(race)) {
        let rival = Run::from(rival.wait_with_output().unwrap());
        let winner = if rival.code == Some(0) {
            "inbox"
        } else {
            rival.exits(1).says("answered in the agent");
            "elicitation"
        };
        let result = servers[number].result();
        assert_eq!(result["via"], winner);
        assert_eq!(result["answer"], format!("{winner} {number}"));
    }
    assert!(open_questions(&home).is_empty());
    let history = home.run(&["history", "--json"]).json();
    assert_eq!(history["projects"][0]["answered"], 50);
}

#[test]
fn a_killed_asker_leaves_nothing_listed_and_no_words_on_disk() {
    let home = home();
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    let id = only_id(&home);
    asked.host.kill();
    home.run(&["answer", &id, "1"]).exits(1);
    assert!(open_questions(&home).is_empty());
    let left = std::fs::read_dir(home.path(".justaskme/questions")).unwrap();
    assert_eq!(left.count(), 0);
}

#[test]
fn a_damaged_or_newer_file_costs_only_itself_and_the_newer_one_stays() {
    let home = home();
    let _damaged = Asked::new(&home, "ask_choice", choice("Damaged?"));
    let file = |name: &str| format!(".justaskme/questions/{name}");
    home.write(&file(&format!("{}.question", only_id(&home))), b"{\xff");
    home.write(&file("abc.outcome"), "");
    let newer = file("def.question");
    home.write(&newer, r#"{"version": 99}"#);
    let opened = std::fs::File::options().write(true).open(home.path(&newer));
    opened
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();

    let mut sound = Asked::new(&home, "ask_choice", choice("Sound?"));
    home.run(&["answer", &only_id(&home), "npm"]).succeeds();
    assert_eq!(sound.result()["answer"], "npm");
    assert_eq!(home.read(&newer), r#"{"version": 99}"#);
}

#[test]
fn a_version_1_server_that_outlives_an_upgrade_is_named_and_gets_no_answer() {
    let home = home();
    let file = |kind: &str| format!(".justaskme/questions/4c6f3858e6.{kind}");
    let question = include_str!("../../fixtures/asking/version-1/confirm.question");
    home.write(&file("question"), question);
    let askers_lock = std::fs::File::create(home.path(&file("lock"))).unwrap();
    askers_lock.lock().unwrap();

    let advice = "Answer it in Codex, then restart Codex.";
    assert!(open_questions(&home).is_empty());
    home.run(&["inbox", "--list"])
        .succeeds()
        .says("Codex in shop")
        .says(advice);
    home.run(&["answer", "4c6f", "no"]).exits(1).says(advice);
    assert!(!home.path(&file("outcome")).exists());
    #[cfg(unix)]
    live::inbox(&home).expect("Codex in shop still runs an older");
    crate::page::standing::Standing::start(&home)
        .tab
        .get()
        .shows(advice);
    assert_eq!(home.read(&file("question")), question);

    drop(askers_lock);
    home.run(&["inbox", "--list"])
        .succeeds()
        .says("No open questions");
    assert!(!home.path(&file("question")).exists());
}
