//! Messages typed in the chat.

use serde_json::{Value, json};

use super::fake::{Platform, Slack, Telegram, Written};
use super::{Scene, choice, name};

on_every_platform![
    a_typed_yes_is_not_a_yes,
    strangers_groups_and_recordings_answer_nothing,
    a_choice_with_no_custom_reply_says_so_and_stays_open,
];

fn a_typed_yes_is_not_a_yes(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, _) = scene.ask("ask_confirm", json!({"question": "Deploy?"}));
    scene.fake.deliver(&scene.fake.text("Yes", None));
    scene.fake.expect_remark("tap Yes");
    scene.fake.deliver(&scene.fake.text("Yes, do", None));
    let result = scene.client.result(call);
    assert_eq!(result["free_text"], "Yes, do");
    assert_eq!(result["status"], "discussion");
    assert_eq!(result["confirmed"], Value::Null);
}

fn strangers_groups_and_recordings_answer_nothing(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_text", name());
    let wrong = Written {
        words: "wrong",
        quoting: Some(&card.id),
        ..Written::default()
    };
    for written in [
        Written {
            sender: Some(platform.stranger()),
            ..wrong
        },
        Written {
            is_by_bot: true,
            ..wrong
        },
        Written {
            is_in_group: true,
            ..wrong
        },
        Written {
            is_recording: true,
            ..wrong
        },
    ] {
        scene.fake.deliver(&scene.fake.write(written));
    }
    scene.fake.expect_remark("Only text");
    assert_eq!(scene.fake.remarks().len(), 1);
    scene.fake.deliver(&scene.fake.text("right", None));
    assert_eq!(scene.client.result(call)["answer"], "right");
}

fn a_choice_with_no_custom_reply_says_so_and_stays_open(platform: Platform) {
    let mut scene = Scene::new(platform);
    let mut arguments = choice();
    arguments["allow_free_text"] = false.into();
    let (call, card) = scene.ask("ask_choice", arguments);
    assert!(!card.words().contains("reply"), "{}", card.words());
    scene.fake.deliver(&scene.fake.text("yarn", None));
    scene.fake.expect_remark("only its own options");
    scene.fake.deliver(&card.tap("pnpm"));
    assert_eq!(scene.client.result(call)["answer"], "pnpm");
}

#[test]
fn telegrams_start_button_answers_nothing() {
    let mut scene = Scene::new(Telegram);
    let (call, _) = scene.ask("ask_text", name());
    for words in ["/start", "/start 0a1b2c3d", "/srv/shop"] {
        scene.fake.deliver(&scene.fake.text(words, None));
    }
    assert_eq!(scene.client.result(call)["answer"], "/srv/shop");
}

#[test]
fn a_bot_command_in_telegram_answers_nothing_but_a_path_does() {
    let mut scene = Scene::new(Telegram);
    let (call, _) = scene.ask("ask_text", name());
    for (words, length) in [("/help", 5), ("/cancel", 7), ("/tmp or /usr/bin", 4)] {
        let mut event = scene.fake.text(words, None);
        let command = json!({"type": "bot_command", "offset": 0, "length": length});
        event["message"]["entities"] = json!([command]);
        scene.fake.deliver(&event);
        scene.fake.expect_remark("not an answer");
    }
    assert_eq!(scene.client.result(call)["answer"], "/tmp or /usr/bin");
}

#[test]
fn a_note_in_telegram_goes_to_the_card_that_waits_for_it() {
    let mut scene = Scene::new(Telegram);
    scene.round_trip();
    let mut several = choice();
    several["options"] = json!(["npm", "pnpm", "yarn"]);
    for (tool, arguments, first, last) in [
        (
            "ask_confirm",
            json!({"question": "Deploy?"}),
            "Add a note",
            "Yes",
        ),
        ("ask_multi_select", several, "yarn", "Confirm"),
    ] {
        let (call, card) = scene.ask(tool, arguments);
        scene.fake.deliver(&card.tap(first));
        scene
            .fake
            .deliver(&scene.fake.text("only on staging", None));
        scene.fake.deliver(&card.tap(last));
        assert_eq!(scene.client.result(call)["free_text"], "only on staging");
    }
}

#[test]
fn a_confirm_word_in_telegram_goes_to_its_card() {
    let mut scene = Scene::new(Telegram);
    scene.round_trip();
    let arguments = json!({"question": "Drop it?", "confirm_word": "shop"});
    let (call, card) = scene.ask("ask_confirm", arguments);
    scene.fake.deliver(&scene.fake.text("shop", None));
    scene.fake.deliver(&card.tap("Yes"));
    assert_eq!(scene.client.result(call)["confirmed"], true);
}

#[test]
fn a_links_preview_or_a_tick_in_slack_answers_nothing() {
    let mut scene = Scene::new(Slack);
    let (call, card) = scene.ask("ask_choice", choice());
    let edit = scene.fake.edit(&scene.fake.text("npm", None), "npm");
    let mut tick = card.tap("1. npm");
    tick["actions"][0]["type"] = "checkboxes".into();
    for event in [edit, tick, card.tap("pnpm")] {
        scene.fake.deliver(&event);
    }
    assert_eq!(scene.client.result(call)["answer"], "pnpm");
}
