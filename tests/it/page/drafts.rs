//! What was typed on the page is not lost, in a real Chromium.

use serde_json::json;

use super::browser::{SETTINGS, start};
use super::chromium::Chromium;
use super::{answers, database, home_with, three_questions};
use crate::support::wait_for;

fn see_saved(page: &mut Chromium, count: usize) {
    page.step(json!(["see", format!(".saved >> nth={}", count - 1)]));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_reload_keeps_even_what_the_server_has_not_heard_of() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_confirm", json!({"question": "Drop it?"})));
    page.step(json!(["hold"]))
        .press("2")
        .step(json!(["reload"]));
    page.type_text(" things").step(json!(["reload"]));
    page.type_text(" first")
        .step(json!(["release"]))
        .press("Enter");
    agent.gets(json!({"status": "discussion", "answer": "2 things first"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_reload_keeps_a_saved_answer_that_is_being_changed() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_questions", three_questions()));
    page.press("2 Enter");
    see_saved(&mut page, 1);
    page.press("ArrowLeft")
        .type_text("v16")
        .step(json!(["reload"]));
    page.press("Enter 1 Enter")
        .type_text("shop")
        .press("Enter Enter");
    let result = agent.result();
    assert_eq!(
        answers(&result),
        ["answered: Postgres", "answered: lint", "answered: shop"]
    );
    assert_eq!(result["answers"][0]["free_text"], "v16");
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_number_that_replaces_a_restored_custom_reply_picks_its_option() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    for restoring in ["reload", "duplicate"] {
        let tab = agent.ask("ask_choice", database());
        page.open(&tab).type_text("why?");
        wait_for("the draft", || {
            tab.get().body.contains("why?<").then_some(())
        });
        page.step(json!([restoring]));
        page.press("Backspace Backspace Backspace Backspace 2 Enter");
        agent.gets(json!({"selected": ["Postgres"], "free_text": null}));
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_second_tab_starts_from_the_draft() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask("ask_choice", database());
    page.open(&tab)
        .click("radio", "Postgres")
        .type_text("only v16");
    wait_for("the draft", || {
        tab.get().body.contains("only v16").then_some(())
    });
    page.step(json!(["duplicate"]))
        .type_text(" for now")
        .press("Enter");
    agent.gets(json!({"answer": "Postgres", "free_text": "only v16 for now"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn the_newest_draft_wins_in_every_tab_and_every_browser() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask("ask_text", json!({"question": "Why?"}));
    let has_heard = |words: &str| wait_for(words, || tab.get().body.find(words));
    page.open(&tab).type_text("one");
    has_heard("one<");
    page.step(json!(["duplicate"])).type_text(" two");
    page.step(json!(["tab", 0]));
    wait_for("the other tab's words", || {
        (page.text_in("Why") == "one two").then_some(())
    });
    assert_eq!(page.step(json!(["reload"])).text_in("Why"), "one two");

    // Another browser, whose clock is far ahead, and then a post that was held up.
    tab.post("action=edit-0&text-0=three&edited-0=9000000000000")
        .is(204);
    tab.post("action=edit-0&text-0=old&edited-0=5").is(409);
    page.step(json!(["reload"])).type_text(" four");
    has_heard("three four<");
    page.press("Enter");
    agent.gets(json!({"answer": "three four"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn answers_saved_in_one_tab_survive_another() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    for scripts in [true, false] {
        page.options = json!({"javaScriptEnabled": scripts});
        page.open(&agent.ask("ask_questions", three_questions()));
        page.step(json!(["duplicate"]));
        page.click("radio", "Postgres").click("button", "Next");
        see_saved(&mut page, 1);
        page.step(json!(["tab", 0]));
        page.step(json!(["click", "summary >> nth=1"]))
            .click("checkbox", "unit");
        page.step(json!(["click", "[value=save-1]"]));
        see_saved(&mut page, 2);
        page.step(json!(["tab", 1])).click("button", "Cancel");
        let expected = ["answered: Postgres", "answered: unit", "cancelled"];
        assert_eq!(answers(&agent.result()), expected);
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn after_a_timeout_only_what_the_agent_got_is_ticked() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    // With a secret in it, the batch ends at its deadline and is not missed.
    let mut batch = three_questions();
    batch["secret"] = true.into();
    let result = agent.ask_and_time_out("ask_questions", batch, |tab| {
        let save = |at| tab.try_post(&format!("action=save-{at}&pick-0=0&pick-1=0&text-2=shop"));
        (0..2).all(|at| save(at).is_some_and(|reply| reply.status == 200))
            && page.try_run(json!(["open", tab.address, {}])).is_ok()
            && page.count("main:not(.closed) .saved") == 2
    });
    assert_eq!(
        answers(&result),
        ["answered: SQLite", "answered: lint", "timeout"]
    );
    page.see("Only the answers with a tick");
    assert_eq!(page.count(".saved"), 2);
    assert_eq!(
        page.count(".question:not(.saved) .said:text('Not sent')"),
        1
    );
    // A secret that was not saved is no draft.
    assert_eq!(page.text_in("What name"), "");
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn text_that_a_suggestion_replaced_can_be_had_back() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    for (scripts, text) in [(true, "my idea"), (false, "another")] {
        page.options = json!({"javaScriptEnabled": scripts});
        page.open(&agent.ask(
            "ask_text",
            json!({"question": "Branch?", "default": "main"}),
        ));
        page.click("textbox", "Branch").type_text(text);
        page.click("button", "Use main").see("Bring back");
        assert_eq!(page.text_in("Branch"), "main");
        page.click("button", "Bring back")
            .step(json!(["lose", "text=Bring back"]));
        page.click("button", "Send");
        agent.gets(json!({"answer": text}));
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn text_in_the_answer_box_is_the_reason_to_decline_or_skip() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_text", json!({"question": "Name?"})));
    page.type_text("Ask Mei").click("button", "Decline");
    agent.gets(json!({"status": "declined", "answer": null, "free_text": "Ask Mei"}));

    page.open(&agent.ask("ask_questions", three_questions()));
    page.press("1 Enter 1 Enter").type_text("Ask Mei");
    page.click("button", "Skip").press("Enter");
    assert_eq!(agent.result()["answers"][2]["free_text"], "Ask Mei");
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn typing_on_during_a_slow_post_loses_nothing() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_questions", three_questions()));
    page.step(json!(["hold"])).press("2 Enter 1 Space 3 Enter");
    page.type_text("my sh").step(json!(["release"]));
    see_saved(&mut page, 2);
    page.type_text("op").press("Enter Enter");
    let expected = [
        "answered: Postgres",
        "answered: lint, e2e",
        "answered: my shop",
    ];
    assert_eq!(answers(&agent.result()), expected);

    page.open(&agent.ask("ask_text", json!({"question": "Name?"})));
    page.step(json!(["hold"])).type_text("shop").press("Enter");
    page.type_text("ping").step(json!(["release"]));
    agent.gets(json!({"answer": "shop"}));
    page.see("did not get it").see("shopping");
}
