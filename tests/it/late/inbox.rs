//! Missed questions and corrections in the live inbox.

use super::*;
use crate::inbox::live::{CTRL_C, inbox, ready};
use crate::support::terminal::ENTER;

#[test]
fn a_sentence_that_the_timeout_cuts_is_finished_sent_and_corrected() {
    let home = home();
    let terminal = inbox(&home);
    let mut client = Client::without_forms(&home);
    let call = client.call("ask_text", briefly(json!({"question": "What name?"})));
    ready(&terminal, "What name?");
    terminal.press("Ada ");
    assert_eq!(client.result(call)["status"], "timeout");
    terminal.expect("missed");
    terminal.press("Lovelace");
    terminal.expect("Ada Lovelace");
    terminal.press(ENTER);
    terminal.expect("waiting for the agent's next call");
    assert_says(&client.fetch_late()[0], &["answered: Ada Lovelace"]);
    terminal.expect("It was delivered.");

    terminal.expect("c correct");
    terminal.press("c");
    ready(&terminal, "Before: Ada Lovelace");
    terminal.press("Grace");
    terminal.expect("Grace");
    terminal.press(ENTER);
    terminal.expect("waiting for the agent's next call");
    assert_says(&client.fetch_late()[0], &["corrected", "answered: Grace"]);
}

#[test]
fn a_question_whose_last_inbox_closes_is_missed_and_is_not_in_the_way_of_the_next() {
    let home = home();
    let terminal = inbox(&home);
    let mut client = Client::without_forms(&home);
    let call = client.call("ask_choice", choice());
    ready(&terminal, "Which package manager?");
    terminal.press(CTRL_C);
    assert_eq!(client.result(call)["status"], "needs_user_input");
    let id = only_missed(&home);

    // Nobody was ever shown this one.
    let result = client.call_and_wait("ask_text", json!({"question": "Unseen?"}));
    assert_eq!(result["status"], "needs_user_input");
    assert_eq!(only_missed(&home), id);

    let terminal = inbox(&home);
    terminal.expect("0 open · 1 missed");
    client.call("ask_text", json!({"question": "What name?"}));
    ready(&terminal, "What name?");
}
