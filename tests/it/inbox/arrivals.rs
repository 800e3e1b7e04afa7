//! Questions that come and go while a person is at the keyboard.

use super::live::*;
use super::*;
use crate::support::terminal::{DOWN, ENTER, ESC};

#[test]
fn an_arrival_does_not_take_the_keyboard() {
    let home = home();
    let terminal = inbox(&home);
    let mut first = Asked::new(&home, "ask_text", json!({"question": "Name?"}));
    ready(&terminal, "Name?");
    terminal.press("Room ");
    let mut second = Asked::new(&home, "ask_choice", choice("Which?"));
    terminal.expect("1 more");
    terminal.press("1\r");
    assert_eq!(first.result()["answer"], "Room 1");
    ready(&terminal, "Which?");
    terminal.press("2\r");
    assert_eq!(second.result()["answer"], "pnpm");
}

#[test]
fn a_key_for_a_question_that_vanished_answers_no_other() {
    let home = home();
    let terminal = inbox(&home);
    let mut first = Asked::new(&home, "ask_choice", choice("First?"));
    ready(&terminal, "First?");
    let mut second = Asked::new(&home, "ask_choice", choice("Second?"));
    terminal.expect("1 more");
    first.host.accept(&first.form, json!({"choice": "npm"}));
    terminal.expect("First? – answered in the agent");
    // Even long after the guard has dropped.
    terminal.expect("Enter open");
    terminal.press("1\r");
    ready(&terminal, "Second?");
    terminal.press("2\r");
    assert_eq!(second.result()["answer"], "pnpm");
}

#[test]
fn typing_goes_on_in_a_question_that_ended_and_is_printed_on_the_way_out() {
    let home = home();
    let mut terminal = inbox(&home);
    let mut first = Asked::new(&home, "ask_text", json!({"question": "Why?"}));
    ready(&terminal, "Why?");
    terminal.press("Because of");
    terminal.expect("Because of");
    let _second = Asked::new(&home, "ask_choice", choice("Which?"));
    first.withdraw();
    terminal.expect("Too late: withdrawn");
    terminal.press(" 1\r more");
    terminal.expect("Because of 1 more");
    terminal.press(ESC);
    terminal.expect("q quit");
    terminal.press("q");
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.expect("not sent:\nBecause of 1 more");
    assert_eq!(open_questions(&home)[0]["question"], "Which?");
}

#[test]
fn a_draft_survives_a_visit_to_another_question() {
    let home = home();
    let terminal = inbox(&home);
    let _first = Asked::new(&home, "ask_text", json!({"question": "Why?"}));
    ready(&terminal, "Why?");
    let mut second = Asked::new(&home, "ask_choice", choice("Which?"));
    terminal.expect("1 more");
    terminal.press(&["so far", ESC].concat());
    terminal.expect("Why? (draft)");
    terminal.press(&[DOWN, ENTER, "3", ENTER].concat());
    assert_eq!(second.result()["answer"], "Yarn, classic");
    ready(&terminal, "> so far");
}

#[test]
fn a_question_whose_asker_died_leaves_the_screen() {
    let home = home();
    let terminal = inbox(&home);
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    ready(&terminal, "Which?");
    asked.host.kill();
    terminal.expect("No open questions");
}
