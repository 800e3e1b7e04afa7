//! Old servers outlive an upgrade, and so does an old inbox.

use std::process::Stdio;

use super::*;
use crate::support::terminal::{ENTER, Terminal};

const PICTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/pictures/sky.png"
);

fn choice() -> Value {
    json!({"question": "用哪个？", "options": ["npm", "pnpm", "Yarn, classic"]})
}

/// Each case is the words after `answer ID`, and what the model then reads.
fn both_ways(tool: &str, arguments: Value, cases: &[(&[&str], Value)]) {
    for versions in BOTH_WAYS {
        for (words, expected) in cases {
            println!("{versions:?} {words:?}");
            let result = exchange(&quiet_home(), versions, (tool, &arguments), words);
            assert_has(&result, expected);
        }
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_choice_takes_a_pick_a_note_a_custom_reply_and_a_decline() {
    let cases: [(&[&str], _); _] = [
        (
            &["2"],
            json!({"status": "answered", "answer": "pnpm", "via": "inbox"}),
        ),
        (
            &["npm", "--note", "暂时"],
            json!({"selected": ["npm"], "free_text": "暂时"}),
        ),
        (
            &["--note", "Bun?"],
            json!({"status": "discussion", "free_text": "Bun?"}),
        ),
        (
            &["--decline"],
            json!({"status": "declined", "answer": null}),
        ),
    ];
    both_ways("ask_choice", choice(), &cases);
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn yes_stays_yes_and_no_stays_no_whichever_is_recommended() {
    let cases: [(&[&str], _); _] = [
        (&["yes"], json!({"confirmed": true, "answer": "yes"})),
        (&["no"], json!({"confirmed": false, "answer": "no"})),
    ];
    for question in ["Drop it?", "要删除吗？"] {
        for default in [json!(true), json!(false), Value::Null] {
            let arguments = json!({"question": question, "default": default});
            both_ways("ask_confirm", arguments, &cases);
        }
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_confirmation_word_binds_the_other_version_too() {
    for (asker, answerer) in BOTH_WAYS {
        let home = quiet_home();
        let mut host = asker.server(&home);
        let arguments = json!({"question": "Drop it?", "confirm_word": "DROP"});
        let call = host.call("ask_confirm", arguments);
        answerer.answer(&home, &["yes"]).exits(1);
        answerer.answer(&home, &["yes", "DROP"]).succeeds();
        assert_eq!(host.result(call)["confirmed"], true);
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_text_and_a_multi_select_arrive_whole() {
    let text = json!({"question": "Name?", "default": "shop"});
    let typed = "零下 5 度\nsecond line";
    both_ways("ask_text", text, &[(&[typed], json!({"answer": typed}))]);

    let mut multi = choice();
    multi["min"] = 0.into();
    let cases: [(&[&str], _); _] = [
        (&["3", "npm"], json!({"selected": ["npm", "Yarn, classic"]})),
        (&["--none"], json!({"status": "answered", "selected": []})),
    ];
    both_ways("ask_multi_select", multi, &cases);
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_batch_keeps_each_answer_in_its_place() {
    let batch = json!({"questions": [
        {"question": "Database?", "header": "Data", "options": ["Postgres", "SQLite"]},
        {"question": "Extras?", "options": ["Login", "Pay", "Search"], "multi_select": true},
        {"question": "Name?"},
        {"question": "Slogan?"},
    ]});
    let answers = json!({"answers": [
        {"answer": "SQLite"},
        {"selected": ["Login", "Search"], "free_text": "soon"},
        {"answer": "shop"},
        {"status": "declined"},
    ]});
    let words = ["2", "1,3", "shop", "-", "--note", "2=soon"];
    both_ways("ask_questions", batch, &[(&words, answers)]);
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_check_in_takes_a_step_an_instruction_and_the_end() {
    let check_in = json!({
        "summary": "Done.",
        "difficulties": "None.",
        "conversationId": "talk-1",
        "nextOptions": ["Test", "Deploy"],
    });
    let cases: [(&[&str], _); _] = [
        (&["Deploy"], json!({"selectedIndex": 1, "continue": true})),
        (
            &["--note", "Go on"],
            json!({"customInput": "Go on", "continue": true}),
        ),
        (&["--end"], json!({"selectedIndex": -1, "continue": false})),
    ];
    both_ways("human_interaction", check_in, &cases);
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_running_inbox_keeps_the_others_question_waiting_and_answers_it() {
    for (asker, answerer) in BOTH_WAYS {
        let home = quiet_home();
        let inbox = Terminal::start(&answerer.command(&home, &["inbox"]));
        inbox.expect("q quit");
        // With no form and no page, only the inbox keeps it from going back to the agent.
        let mut host = Client::spawn(&mut asker.command(&home, &["serve"]));
        host.initialize("test-host", "2025-11-25", json!({}));
        let call = host.call("ask_confirm", json!({"question": "Ship it?"}));
        inbox.expect_screen("the question", |it| {
            it.contains("Ship it?") && it.contains("Ctrl+X")
        });
        inbox.press(&format!("y{ENTER}"));
        let expected = json!({"confirmed": true, "via": "inbox"});
        assert_has(&host.result(call), &expected);
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_scripts_question_gets_the_exit_code_of_the_others_answer() {
    for (asker, answerer) in BOTH_WAYS {
        for (word, code) in [("yes", 0), ("no", 4), ("--decline", 5)] {
            let home = Home::new();
            home.configure("notify = false\nfallback = 'http'\nhttp_open = false");
            let mut ask = asker.command(&home, &["ask", "confirm", "Ship it?"]);
            let child = ask
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            answerer.answer(&home, &[word]).succeeds();
            Run::from(child.wait_with_output().unwrap()).exits(code);
        }
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn a_question_that_was_withdrawn_or_whose_server_died_takes_no_answer() {
    for (asker, answerer) in BOTH_WAYS {
        for is_killed in [false, true] {
            let home = quiet_home();
            let mut host = asker.server(&home);
            let call = host.call("ask_choice", choice());
            let id = answerer.open_question(&home)["id"].take();
            match is_killed {
                true => host.kill(),
                false => host.cancel(call),
            }
            wait_for("an empty inbox", || {
                (answerer.json(&home, &["inbox"])["items"] == json!([])).then_some(())
            });
            let late = ["answer", id.as_str().unwrap(), "npm"];
            Run::of(&mut answerer.command(&home, &late)).exits(1);
        }
    }
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn the_old_inbox_shows_the_details_and_pictures_that_a_yes_agrees_to() {
    let home = quiet_home();
    std::fs::copy(PICTURE, home.project().join("sky.png")).unwrap();
    let mut host = New.server(&home);
    let arguments =
        json!({"question": "Run it?", "details": "DROP TABLE users;", "images": ["sky.png"]});
    let call = host.call("ask_confirm", arguments);
    Old.open_question(&home);
    let listed = Old.run(&home, &["inbox", "--list"]);
    listed.says("DROP TABLE users;").says("sky.png");
    Old.answer(&home, &["yes"]).succeeds();
    assert_eq!(host.result(call)["confirmed"], true);
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn the_old_server_tells_its_model_where_an_attached_picture_is() {
    let (home, words) = (quiet_home(), ["npm", "--attach", PICTURE]);
    let result = exchange(&home, (Old, New), ("ask_choice", &choice()), &words);
    assert_eq!(result["answer"], "npm");
    let note = result["free_text"].as_str().unwrap();
    assert!(note.contains(".png"), "{note}");
}

#[test]
#[ignore = "needs the last release; run scripts/test-upgrade"]
fn the_old_inbox_shows_the_guards_command_and_only_its_yes_lets_it_through() {
    for (words, is_denied) in [
        (&["yes"][..], false),
        (&["no"], true),
        (&["--note", "yes, later"], true),
        (&["--decline"], true),
    ] {
        let home = quiet_home();
        let inbox = Terminal::start(&Old.command(&home, &["inbox"]));
        inbox.expect("q quit");
        let call = json!({
            "hook_event_name": "PreToolUse", "cwd": home.project(),
            "tool_name": "Bash", "tool_input": {"command": "rm -r 构建"},
        });
        home.write("call.json", call.to_string());
        let mut hook = New.command(&home, &["hook", "guard"]);
        hook.stdin(std::fs::File::open(home.path("call.json")).unwrap());
        let hook = hook.stdout(Stdio::piped()).spawn().unwrap();
        inbox.expect("rm -r 构建");
        Old.answer(&home, words).succeeds();
        let reply = Run::from(hook.wait_with_output().unwrap())
            .succeeds()
            .stdout;
        assert_eq!(reply.contains("\"deny\""), is_denied, "{words:?}: {reply}");
        let expected = json!({"damaged": 0, "newer": 0, "items": [{}]});
        assert_has(&Old.json(&home, &["history"]), &expected);
    }
}
