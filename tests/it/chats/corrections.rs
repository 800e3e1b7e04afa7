//! Correcting an answer from the chat.

use serde_json::json;

use super::fake::{Platform, Telegram};
use super::{Scene, assert_holds, choice, colour, name};
use crate::support::Client;

on_every_platform![
    an_edit_of_the_answer_is_a_correction_once,
    a_reply_to_the_closed_card_is_a_new_pick_or_else_words,
    a_plain_message_or_a_picture_corrects_nothing_and_is_told_how,
    one_answer_of_a_batch_is_corrected_by_its_number,
    a_correction_at_the_desk_shows_on_the_card,
    a_closed_card_says_if_its_promise_to_remember_was_not_kept,
    a_correction_that_is_lost_with_a_killed_agent_says_so,
];

fn an_edit_of_the_answer_is_a_correction_once(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_text", name());
    let typo = scene.fake.text("shpo", None);
    scene.fake.deliver(&typo);
    assert_eq!(scene.client.result(call)["answer"], "shpo");
    let fake = &scene.fake;
    fake.deliver(&fake.edit(&typo, "shpo"));
    let edit = fake.edit(&typo, "shop");
    assert_holds(&fake.remark_after(&edit), "correction. It is waiting");
    for repeat in [&edit, &typo] {
        fake.deliver(repeat);
    }
    let told = scene.fetch_late();
    assert_holds(&told, "shop");
    assert_eq!(
        told.to_string().matches("has corrected").count(),
        1,
        "{told}"
    );
    scene
        .fake
        .expect(&card, "sent a correction. It was delivered.");
    scene.wait_until_tidy();
    assert!(!scene.records()[0].contains("shop\""));
}

fn a_reply_to_the_closed_card_is_a_new_pick_or_else_words(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_choice", choice());
    scene.fake.deliver(&card.tap("pnpm"));
    scene.client.result(call);
    scene.fake.expect(&card, "To correct this");
    // It is not for the card that is open now.
    let (open_call, open) = scene.ask("ask_text", name());
    for (words, told) in [
        ("1", "answered: npm"),
        ("不对，用 yarn", "correction: 不对，用 yarn"),
    ] {
        let reply = scene.fake.text(words, Some(&card));
        assert_holds(&scene.fake.remark_after(&reply), "correction");
        scene.fake.deliver(&reply);
        assert_eq!(scene.fetch_late().to_string().matches(told).count(), 1);
    }
    scene.fake.deliver(&scene.fake.text("shop", Some(&open)));
    assert_eq!(scene.client.result(open_call)["answer"], "shop");
}

fn a_plain_message_or_a_picture_corrects_nothing_and_is_told_how(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_choice", choice());
    let fake = &scene.fake;
    fake.deliver(&card.tap("pnpm"));
    scene.client.result(call);
    assert_holds(&fake.remark_after(&fake.text("thanks", None)), "use Reply");
    let picture = fake.write(super::fake::Written {
        quoting: Some(&card.id),
        picture: Some(include_bytes!("../../fixtures/pictures/sky.png")),
        ..Default::default()
    });
    assert_holds(&fake.remark_after(&picture), "no picture");
    assert_eq!(scene.fetch_late(), "");
}

fn one_answer_of_a_batch_is_corrected_by_its_number(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, first) = scene.ask("ask_questions", json!({"questions": [choice(), colour()]}));
    let fake = &scene.fake;
    fake.deliver(&first.tap("pnpm"));
    fake.next_card();
    let typo = fake.text("rde", None);
    fake.deliver(&typo);
    scene.client.result(call);
    fake.remark_after(&fake.edit(&typo, "red"));
    fake.remark_after(&fake.text("1", Some(&first)));
    let told = scene.fetch_late();
    assert_holds(&told, r#"About question 2. My answer: "red""#);
    assert_holds(&told, r#"About question 1. My answer: "npm""#);
}

fn a_correction_at_the_desk_shows_on_the_card(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_text", name());
    let open = scene.home.run(&["inbox", "--json"]).json();
    let id = open["items"][0]["id"].as_str().unwrap();
    scene.answer_at_the_desk(&["shpo"]);
    scene.client.result(call);
    scene
        .home
        .run(&["answer", id, "--correct", "private"])
        .succeeds();
    scene.fake.expect(&card, "sent a correction");
    assert!(!scene.fake.everything_sent().contains("private"));
}

#[test]
fn an_edit_of_a_note_is_a_correction_that_keeps_the_pick() {
    let mut scene = Scene::new(Telegram);
    let (call, card) = scene.ask("ask_choice", choice());
    let fake = &scene.fake;
    let note = fake.text("in CI", None);
    for event in [&card.tap("Add a note"), &note, &card.tap("pnpm")] {
        fake.deliver(event);
    }
    scene.client.result(call);
    fake.remark_after(&fake.edit(&note, "not in CI"));
    assert_holds(
        &scene.fetch_late(),
        "my note or message. It now reads: not in CI",
    );
}

fn a_correction_that_is_lost_with_a_killed_agent_says_so(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_choice", choice());
    scene.fake.deliver(&card.tap("pnpm"));
    scene.client.result(call);
    scene.fake.expect(&card, "To correct this");
    scene.wait_until_tidy();
    scene.fake.deliver(&scene.fake.text("1", Some(&card)));
    scene.fake.expect(&card, "correction. It is waiting");
    scene.client.kill();
    scene.client = Client::without_forms(&scene.home);
    scene.round_trip();
    scene
        .fake
        .expect(&card, "correction. This was not delivered");
    scene.wait_until_tidy();
}

fn a_closed_card_says_if_its_promise_to_remember_was_not_kept(platform: Platform) {
    let mut scene = Scene::new(platform);
    for (words, is_remembered) in [("Use Yarn", false), ("2", true)] {
        let (call, card) = scene.ask("ask_choice", crate::memory::manager());
        scene.fake.deliver(&scene.fake.text(words, Some(&card)));
        scene.client.result(call);
        let closed = scene.fake.expect(&card, "To correct this").words();
        assert_eq!(
            closed.contains("this time only"),
            !is_remembered,
            "{closed}"
        );
    }
}
