//! `answer`, and the list that it takes its ids from.

use super::*;
use crate::support::Run;

fn answer(home: &Home, words: &[&str]) -> Run {
    home.run(&[&["answer", &only_id(home)], words].concat())
}

#[track_caller]
fn result_of(tool: &str, arguments: Value, words: &[&str]) -> Value {
    let home = home();
    let mut asked = Asked::new(&home, tool, arguments);
    answer(&home, words).succeeds();
    asked.result()
}

#[test]
fn the_list_names_project_agent_and_options_newest_first() {
    let home = home();
    home.run(&["inbox"]).succeeds().says("No open questions");
    let _first = Asked::new(&home, "ask_choice", choice("First?"));
    let _second = Asked::new(&home, "ask_choice", choice("Second?"));
    let items = open_questions(&home);
    assert_eq!(items[0]["question"], "Second?");
    assert_eq!(items[1]["project"], "shop");
    assert_eq!(items[1]["agent"], "test-host");
    assert_eq!(items[1]["options"][1]["label"], "pnpm");
    let listed = home
        .run(&["inbox"])
        .succeeds()
        .says("2. pnpm")
        .says("m left");
    listed.says(items[0]["id"].as_str().unwrap());
}

#[test]
fn a_label_beats_a_number_which_beats_another_letter_case() {
    let options = json!({"question": "Which?", "options": ["30", "go", "Go", "Rust"]});
    for (word, label) in [("30", "30"), ("2", "go"), ("Go", "Go"), ("RUST", "Rust")] {
        let result = result_of("ask_choice", options.clone(), &[word]);
        assert_eq!(result["selected"], json!([label]));
        assert_eq!(result["via"], "inbox");
    }
}

#[test]
fn a_refused_answer_leaves_the_question_open() {
    let home = home();
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    answer(&home, &["bun"]).exits(1).says("1 npm, 2 pnpm");
    answer(&home, &["1", "2"]).exits(1);
    answer(&home, &["--end"]).exits(1);
    answer(&home, &["--note", " "]).exits(1);
    answer(&home, &[]).exits(2);
    let prefix = &only_id(&home)[..3];
    let note = "superseded, do not merge yet";
    home.run(&["answer", prefix, "pnpm", "--note", note])
        .succeeds();
    let result = asked.result();
    assert_eq!(result["selected"], json!(["pnpm"]));
    assert_eq!(result["free_text"], note);
}

#[test]
fn a_note_alone_is_a_custom_reply_and_a_decline_is_no_answer() {
    let result = result_of("ask_choice", choice("Which?"), &["--note", "Why not Bun?"]);
    assert_eq!(result["status"], "discussion");
    assert_eq!(result["free_text"], "Why not Bun?");
    let result = result_of("ask_questions", batch(), &["--decline"]);
    assert_eq!(result["answers"][2]["status"], "declined");
}

#[test]
fn a_multi_select_takes_an_argument_for_each_pick_or_none() {
    let result = result_of("ask_multi_select", choice("?"), &["Yarn, classic", "1"]);
    assert_eq!(result["selected"], json!(["npm", "Yarn, classic"]));
    let optional = json!({"question": "?", "options": ["a", "b"], "min": 0});
    let result = result_of("ask_multi_select", optional, &["--none"]);
    assert_eq!(result["status"], "answered");
    assert_eq!(result["selected"], json!([]));
}

#[test]
fn text_is_the_words_joined() {
    let result = result_of("ask_text", json!({"question": "?"}), &["-5", "度", "ok"]);
    assert_eq!(result["answer"], "-5 度 ok");
}

#[test]
fn a_yes_needs_its_word_and_a_no_does_not() {
    let (home, drop_it) = (home(), json!({"question": "?", "confirm_word": "DROP"}));
    let mut asked = Asked::new(&home, "ask_confirm", drop_it.clone());
    answer(&home, &["yes"]).exits(1).says("yes DROP");
    answer(&home, &["yes", "drop"]).exits(1);
    answer(&home, &["yes", "DROP"]).succeeds();
    assert_eq!(asked.result()["confirmed"], true);
    assert_eq!(
        result_of("ask_confirm", drop_it, &["no"])["confirmed"],
        false
    );
}

#[test]
fn a_batch_takes_one_argument_for_each_question() {
    let home = home();
    let mut asked = Asked::new(&home, "ask_questions", batch());
    answer(&home, &["1"]).exits(1).says("3 answers");
    answer(&home, &["1", "9", "x"]).exits(1).says("question 2");
    let notes = ["--note", "1=Neither", "--note", "2=a=b"];
    answer(&home, &[&["-", "1,3", "-"][..], &notes].concat()).succeeds();
    let answers = asked.result()["answers"].take();
    assert_eq!(answers[0]["status"], "discussion");
    assert_eq!(answers[1]["selected"], json!(["Login", "Search"]));
    assert_eq!(answers[1]["free_text"], "a=b");
    assert_eq!(answers[2]["status"], "declined");
}

#[test]
fn a_check_in_takes_a_step_an_instruction_or_the_end() {
    let reply = |words: &[&str]| result_of("human_interaction", check_in("Done."), words);
    assert_eq!(reply(&["2"])["selectedIndex"], 1);
    assert_eq!(reply(&["--note", "Add docs"])["customInput"], "Add docs");
    assert_eq!(reply(&["--end"])["continue"], false);
}

#[test]
fn a_late_answer_is_told_how_the_question_ended() {
    let home = home();
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    let id = only_id(&home);
    asked.host.accept(&asked.form, json!({"choice": "npm"}));
    asked.result();
    let late = || home.run(&["answer", &id, "pnpm", "--json"]).exits(1);
    late().says("too_late").says("answered in the agent");
    // The history still knows once the board has forgotten.
    asked.host.close_stdin();
    asked.host.wait_for_exit();
    std::fs::remove_dir_all(home.path(".justaskme/questions")).unwrap();
    late().says("answered in the agent");
    home.run(&["answer", "../x", "1"])
        .exits(1)
        .says("no open question");
}

#[test]
fn a_prefix_shared_with_a_question_that_just_ended_is_refused() {
    let home = home();
    let _asked = Asked::new(&home, "ask_choice", choice("Which?"));
    let id = only_id(&home);
    home.write(&format!(".justaskme/questions/{}0.outcome", &id[..2]), "");
    home.run(&["answer", &id[..2], "1"])
        .exits(1)
        .says("more of the id");
    assert_eq!(only_id(&home), id);
}

#[test]
fn control_characters_are_printed_as_text() {
    let home = home();
    let option = json!({"label": HOSTILE, "description": HOSTILE});
    let arguments = json!({"question": HOSTILE, "options": [option, "b"]});
    let mut asked = Asked::new(&home, "ask_choice", arguments);
    assert_harmless(home.run(&["inbox"]).stdout.as_bytes());
    assert_harmless(answer(&home, &["9"]).stderr.as_bytes());
    assert_harmless(answer(&home, &["1"]).stdout.as_bytes());
    assert_eq!(asked.result()["answer"], HOSTILE);
    assert_harmless(home.run(&["history"]).stdout.as_bytes());
}
