//! Each kind of question, answered in the live inbox for a host that has no forms.

use super::live::*;
use super::*;
use crate::support::terminal::{DOWN, ENTER, Terminal};

struct Desk {
    terminal: Terminal,
    host: Client,
    home: Home,
}

impl Desk {
    fn new() -> Self {
        let home = home();
        let (terminal, host) = (inbox(&home), Client::without_forms(&home));
        Self {
            terminal,
            host,
            home,
        }
    }

    #[track_caller]
    fn ask(&mut self, tool: &str, arguments: Value, words: &str) -> u64 {
        let call = self.host.call(tool, arguments);
        ready(&self.terminal, words);
        call
    }

    fn press(&self, keys: &[&str]) {
        self.terminal.press(&keys.concat());
    }
}

#[test]
fn a_choice_takes_a_note_and_is_marked_next_time_without_being_chosen() {
    let mut desk = Desk::new();
    let mut arguments = choice("Which manager?");
    arguments["default"] = json!("pnpm");
    let call = desk.ask("ask_choice", arguments.clone(), "1. pnpm (recommended)");
    let screen = desk.terminal.expect("shop · test-host");
    assert!(screen.contains("s ago") && screen.contains("m left"));
    desk.press(&[DOWN, "\tfor now", ENTER, ENTER]);
    let result = desk.host.result(call);
    assert_eq!(result["answer"], "npm");
    assert_eq!(result["free_text"], "for now");
    assert_eq!(result["via"], "inbox");

    desk.ask("ask_choice", arguments, "2. npm (last time)");
    desk.terminal.expect("› 1. pnpm");
}

#[test]
fn option_12_of_25_can_be_picked_and_the_last_can_be_seen() {
    let mut desk = Desk::new();
    let options = Vec::from_iter((1..=25).map(|number| format!("Region {number}")));
    let arguments = json!({"question": "Where?", "options": options});
    let call = desk.ask("ask_choice", arguments, "Where?");
    desk.press(&[END]);
    desk.terminal.expect("25. Region 25");
    desk.press(&["12", ENTER]);
    assert_eq!(desk.host.result(call)["answer"], "Region 12");
}

#[test]
fn a_preview_stands_beside_the_focused_option_of_a_multi_select() {
    let mut desk = Desk::new();
    let options = json!([
        {"label": "Header", "preview": "```\n[ logo   menu ]\n```"},
        {"label": "Footer", "preview": "**Small** print"},
    ]);
    let arguments = json!({"question": "Which parts?", "options": options});
    let call = desk.ask("ask_multi_select", arguments, "│ [ logo   menu ]");
    desk.press(&[" ", DOWN]);
    desk.terminal.expect("[x] Header      │ Small print");
    desk.press(&[" ", ENTER]);
    let result = desk.host.result(call);
    assert_eq!(result["selected"], json!(["Header", "Footer"]));
}

#[test]
fn a_yes_waits_for_its_word() {
    let mut desk = Desk::new();
    let arguments = json!({"question": "Drop it?", "default": true, "confirm_word": "DROP"});
    let call = desk.ask("ask_confirm", arguments, "› 1. No");
    desk.press(&["y", ENTER, "DRO", ENTER]);
    desk.terminal.expect("type \"DROP\" exactly");
    desk.press(&["P", ENTER]);
    assert_eq!(desk.host.result(call)["confirmed"], true);
}

#[test]
fn chinese_is_worded_edited_and_pasted_as_chinese() {
    let mut desk = Desk::new();
    let call = desk.ask("ask_text", json!({"question": "叫什么？"}), "Enter 发送");
    let pasted = "很长的一行".repeat(300);
    desk.press(&["小商店", LEFT, "\x7f", "书", RIGHT]);
    desk.terminal.expect("> 小书店");
    desk.press(&["\x1b[200~\r", &pasted, "\r完\x1b[201~"]);
    desk.terminal.expect("完");
    desk.press(&[ENTER]);
    let answer = desk.host.result(call)["answer"].take();
    assert_eq!(answer, format!("小书店\n{pasted}\n完"));
}

#[test]
fn a_question_can_be_declined() {
    let mut desk = Desk::new();
    let call = desk.ask("ask_choice", choice("Which?"), "Which?");
    desk.press(&[CTRL_X]);
    assert_eq!(desk.host.result(call)["status"], "declined");
}

#[test]
fn a_batch_can_be_skipped_in_gone_back_in_and_reviewed() {
    let mut desk = Desk::new();
    let call = desk.ask("ask_questions", batch(), "(1 of 3)");
    desk.press(&[
        "1\r",
        CTRL_X,
        LEFT,
        LEFT,
        "\tsmaller",
        ENTER,
        "2\r",
        "shop",
        ENTER,
    ]);
    let review = desk.terminal.expect("› Send these answers");
    for line in ["✓ SQLite", "Note: smaller", "– Skipped", "✓ shop"] {
        assert!(review.contains(line), "{review}");
    }
    desk.press(&[ENTER]);
    let answers = desk.host.result(call)["answers"].take();
    assert_eq!(answers[0]["answer"], "SQLite");
    assert_eq!(answers[0]["free_text"], "smaller");
    assert_eq!(answers[1]["status"], "declined");
    assert_eq!(answers[2]["answer"], "shop");
}

#[test]
fn a_batch_cancelled_halfway_keeps_the_answers_given() {
    let mut desk = Desk::new();
    let call = desk.ask("ask_questions", batch(), "(1 of 3)");
    desk.press(&["2", ENTER, " ", RIGHT, RIGHT, END]);
    desk.terminal.expect("› Send the answers so far");
    desk.press(&[ENTER]);
    let result = desk.host.result(call);
    assert_eq!(result["status"], "cancelled");
    assert_eq!(result["answers"][0]["answer"], "SQLite");
    assert_eq!(result["answers"][1]["status"], "cancelled");
    assert_eq!(result["answers"][1]["selected"], json!([]));
}

#[test]
fn cancelling_the_hosts_card_keeps_the_answers_given_in_the_inbox() {
    let home = home();
    home.configure("notify = false\nauto_reject_ms = 0\n");
    let terminal = inbox(&home);
    let mut asked = Asked::new(&home, "ask_questions", batch());
    ready(&terminal, "(1 of 3)");
    terminal.press("2\r");
    terminal.expect("(2 of 3)");
    asked.host.reply(&asked.form, json!({"action": "cancel"}));
    let result = asked.result();
    assert_eq!(result["status"], "cancelled");
    assert_eq!(result["answers"][0]["answer"], "SQLite");
}

#[test]
fn the_last_inbox_quitting_hands_the_rest_back_for_chat() {
    let mut desk = Desk::new();
    let call = desk.ask("ask_questions", batch(), "(1 of 3)");
    desk.press(&["2", ENTER]);
    desk.terminal.expect("(2 of 3)");
    let second = Terminal::start(&desk.home.command(&["inbox"]));
    ready(&second, "(2 of 3)");
    desk.press(&[CTRL_C]);
    desk.terminal.wait_for_exit();

    second.press(&["3", ENTER].concat());
    second.expect("(3 of 3)");
    second.press(CTRL_C);
    let result = desk.host.result(call);
    assert_eq!(result["status"], "needs_user_input");
    assert_eq!(result["answers"][0]["answer"], "SQLite");
    assert_eq!(result["answers"][1]["answer"], "Search");
    assert!(result["message"].as_str().unwrap().contains("What name?"));
}

#[test]
fn three_check_in_rounds_take_a_number_an_instruction_and_the_end() {
    let mut desk = Desk::new();
    let mut round = |summary: &str, keys: &str| {
        let call = desk.ask("human_interaction", check_in(summary), summary);
        desk.terminal.expect("One image was missing.");
        desk.press(&[keys]);
        let result = desk.host.result(call);
        json!([
            result["selectedIndex"],
            result["continue"],
            result["customInput"]
        ])
    };
    let picked = round("Moved the posts.", "2\r");
    assert_eq!((&picked[0], &picked[1]), (&json!(1), &json!(true)));
    let typed = round("Deployed.", "quickly add 2 docs\r");
    assert_eq!(typed, json!([-1, true, "quickly add 2 docs"]));
    let ended = round("Wrote the docs.", "q\r");
    assert_eq!((&ended[0], &ended[1]), (&json!(-1), &json!(false)));

    let history = desk.home.run(&["history"]).succeeds();
    history
        .says("Conversation talk-1, 3 rounds")
        .says("ended the conversation");
}
