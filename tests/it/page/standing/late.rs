//! Missed questions and corrections on the page, in a real Chromium.

use serde_json::{Value, json};

use super::browser::{evaluates, on_show, open, why};
use super::{Waiting, home};
use crate::page::browser::{SETTINGS, start};
use crate::page::{database, home_with, three_questions};
use crate::support::Client;

/// All that the agent is given with its next call.
fn next_result(client: &mut Client) -> String {
    json!(client.fetch_late()).to_string()
}

fn soon_over(mut question: Value) -> Value {
    question["timeout_ms"] = 3000.into();
    question
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_question_that_times_out_in_mid_sentence_is_finished_and_sent() {
    let home = home();
    let (_standing, mut page) = open(&home);
    let mut late = Waiting::asks(&home, "ask_text", soon_over(why()));
    // A slow machine may show it only once it is missed.
    page.click("link", ".*Why")
        .step(on_show("Why?"))
        .type_text("Half a");
    let mut next = Waiting::asks(&home, "ask_choice", database());
    late.gets(json!({"status": "timeout"}));
    page.step(json!(["see", "#clock.late"]))
        .type_text(" sentence");
    evaluates(&mut page, "document.title", json!("(1) Inbox · justaskme"));
    page.step(json!(["reload"]))
        .step(on_show("Why?"))
        .press("Enter");
    page.see("waiting for the agent's next call");
    page.step(on_show("Which database?")).press("1 Enter");
    next.gets(json!({"answer": "SQLite", "free_text": null}));

    page.click("button", "History")
        .step(json!(["see", ".entry .fate"]));
    assert!(next_result(&mut late.client).contains("Half a sentence"));
    assert!(!next_result(&mut late.client).contains("Half a sentence"));
    page.step(json!(["lose", ".entry .fate"]));
    assert_eq!(page.count(".entry .mark:text('late')"), 1);
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn the_one_time_page_takes_a_late_answer_and_counts_down_again_for_a_repeated_call() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask("ask_text", soon_over(why()));
    page.open(&tab).type_text("Half a");
    agent.gets(json!({"status": "timeout"}));
    page.step(json!(["see", "#clock.late"]))
        .type_text(" sentence")
        .press("Enter");
    page.see("Late answer for opencode")
        .see("waiting for the agent's next call");
    assert!(next_result(&mut agent.client).contains("Half a sentence"));
    page.see("It was delivered");

    let tab = agent.ask("ask_choice", soon_over(database()));
    agent.gets(json!({"status": "timeout"}));
    page.open(&tab).step(json!(["see", "#clock.late"]));
    agent.call = agent.client.call("ask_choice", database());
    page.step(json!(["see", "#clock:not(.late)"]))
        .press("2 Enter");
    page.see("Sent to opencode");
    agent.gets(json!({"answer": "Postgres"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn an_answer_is_corrected_from_the_history_which_keeps_both() {
    let home = home();
    let (_standing, mut page) = open(&home);
    let mut agent = Waiting::asks(&home, "ask_choice", database());
    page.step(on_show("Which database?")).press("1 Enter");
    agent.gets(json!({"answer": "SQLite"}));
    page.click("button", "History")
        .step(json!(["click", "summary"]));
    page.click("link", "Correct").see("Correcting your answer");
    page.press("2 Tab")
        .type_text("my typo")
        .see("Correction, not sent yet");
    page.step(json!(["reload"]))
        .step(on_show("Which database?"))
        .press("Enter");
    page.see("Correction for opencode")
        .see("waiting for the agent's next call");
    let told = next_result(&mut agent.client);
    assert!(
        told.contains("Postgres") && told.contains("my typo"),
        "{told}"
    );
    page.step(json!(["see", "#news >> text=It was delivered"]));

    page.click("button", "History")
        .step(json!(["click", "summary"]));
    page.see("Before: SQLite")
        .see("my typo")
        .see("It was delivered");
    page.click("link", "Correct")
        .see("Correcting your answer")
        .type_text("too late");
    agent.client.kill();
    page.press("Enter").see("can no longer be corrected");
    assert_eq!(page.text_in("Your reply"), "too late");
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_typo_is_corrected_without_typing_the_rest_again() {
    let home = home();
    let (_standing, mut page) = open(&home);
    let mut agent = Waiting::asks(&home, "ask_text", why());
    page.step(on_show("Why?"))
        .type_text("It is fastr")
        .press("Enter");
    agent.gets(json!({"answer": "It is fastr"}));
    page.click("button", "History")
        .step(json!(["click", "summary"]));
    page.click("link", "Correct");
    page.step(json!(["click", ".suggestion:has-text('It is fastr')"]));
    evaluates(
        &mut page,
        "document.activeElement.value",
        json!("It is fastr"),
    );
    page.press("End Backspace e r Enter")
        .see("Correction for opencode");
    assert!(next_result(&mut agent.client).contains("It is faster"));
}

#[test]
fn a_cancelled_correction_sends_nothing_and_a_double_click_sends_one() {
    let home = home();
    let page = super::Standing::start(&home);
    let _tab = page.tab.connect();
    let mut agent = Waiting::asks(&home, "ask_questions", three_questions());
    let form = page.form("3 questions");
    form.post("action=send&pick-0=0&pick-1=0&text-2=one")
        .is(200);
    agent.gets(json!({"status": "answered"}));
    let id = form.path.rsplit('/').next().unwrap();
    let correction = page.tab.below(&format!("correct.{id}"));
    correction.post("action=save-2&text-2=never").is(200);
    correction
        .post("action=cancel&text-2=never")
        .shows("Cancelled");

    correction.get().is(200).lacks("never");
    for _ in 0..2 {
        let reply = correction.post("action=send&pick-0=1&pick-1=0&text-2=second-name");
        reply.shows("Correction for opencode");
    }
    let past = home.run(&["history", "--json"]).json();
    assert_eq!(past["items"][0]["earlier"].as_array().unwrap().len(), 1);
    assert!(next_result(&mut agent.client).contains("second-name"));
}
