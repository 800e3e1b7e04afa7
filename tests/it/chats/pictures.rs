//! Pictures, to the person and from them.

use serde_json::{Value, json};

use super::fake::{Fault, Feishu, Platform, Route, Slack, Telegram};
use super::{Scene, assert_holds, choice};

on_every_platform![
    a_questions_pictures_are_shown_and_a_mock_up_with_its_option,
    a_picture_that_is_refused_is_named_on_the_card_and_the_agent_is_told,
    a_photo_alone_is_a_custom_reply_and_never_a_yes,
    photos_sent_together_are_one_answer_with_their_caption,
    where_only_a_pick_answers_a_photo_goes_with_the_pick,
    a_file_that_is_no_whole_picture_answers_nothing,
];

const PNG: &[u8] = include_bytes!("../../fixtures/pictures/sky.png");
const JPEG: &[u8] = include_bytes!("../../fixtures/pictures/sky.jpg");

fn attachments(result: &Value) -> Vec<Vec<u8>> {
    let paths = result["attachments"].as_array().unwrap().iter();
    Vec::from_iter(paths.map(|path| std::fs::read(path.as_str().unwrap()).unwrap()))
}

fn mock_ups(scene: &Scene) -> Value {
    scene.home.write("now.png", PNG);
    scene.home.write("dark.jpg", JPEG);
    let dark = json!({"label": "Dark", "preview": "![dark](~/dark.jpg)"});
    json!({"question": "Which?", "options": ["Light", dark], "images": ["~/now.png"]})
}

fn a_questions_pictures_are_shown_and_a_mock_up_with_its_option(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (_, card) = scene.ask("ask_choice", mock_ups(&scene));
    let state = scene.fake.state();
    let in_card = card
        .elements("img")
        .into_iter()
        .map(|it| it["img_key"].as_str().unwrap());
    let keys = in_card.chain(state.pictures.iter().rev().map(|it| it.1.as_str()));
    assert_eq!(
        Vec::from_iter(keys.map(|key| &state.images[key])),
        [PNG, JPEG]
    );
    if platform == Feishu {
        assert_holds(&card.words().into(), "now.png\n1. Light\n2. Dark\ndark.jpg");
    } else {
        assert_eq!(
            Vec::from_iter(state.pictures.iter().map(|it| &it.0)),
            ["2. Dark", "now.png"]
        );
    }
}

#[test]
fn a_picture_too_large_for_a_feishu_card_comes_before_it_as_a_file() {
    let mut long = PNG.to_vec();
    long[20..24].copy_from_slice(&12_001_u32.to_be_bytes());
    let mut wide = include_bytes!("../../fixtures/pictures/sky.gif").to_vec();
    wide[6..8].copy_from_slice(&2_001_u16.to_le_bytes());
    for (name, bytes) in [("long.png", long), ("wide.gif", wide)] {
        let mut scene = Scene::new(Feishu);
        scene.home.write(name, &bytes);
        let arguments = json!({"question": "Ship?", "images": [format!("~/{name}")]});
        let (call, card) = scene.ask("ask_confirm", arguments);
        {
            let state = scene.fake.state();
            let (sent_name, key) = &state.pictures[0];
            assert_eq!((sent_name.as_str(), &state.images[key]), (name, &bytes));
            assert_eq!(state.messages[0].versions[0]["file_key"], *key);
        }
        assert!(!card.words().contains("Not shown"), "{}", card.words());
        scene.fake.deliver(&card.tap("Yes"));
        assert_eq!(scene.client.result(call)["confirmed"], true);
    }
}

#[test]
fn a_message_about_pictures_whose_card_is_yet_to_come_answers_no_other_question() {
    for is_delivered_late in [false, true] {
        let mut scene = Scene::new(Telegram);
        let (call, card) = scene.ask("ask_text", json!({"question": "Name?"}));
        let (arguments, fake) = (mock_ups(&scene), &scene.fake);
        fake.fail(Route::Upload, Fault::RateLimit, 1_000);
        scene.client.call("ask_choice", arguments);
        fake.wait_until("a picture", |it| it.count(Route::Upload) > 0);
        let message = fake.text("the dark one", None);
        if is_delivered_late {
            fake.wait_until("a second try", |it| it.count(Route::Upload) > 1);
            fake.state().faults.clear();
            fake.next_card();
        }
        fake.asked_about(&message);
        fake.deliver(&fake.text("shop", Some(&card)));
        assert_eq!(scene.client.result(call)["answer"], "shop");
    }
}

#[test]
fn a_picture_that_telegram_refuses_as_a_photo_goes_as_a_file() {
    let mut scene = Scene::new(Telegram);
    scene.fake.fail(
        Route::Upload,
        Fault::Said(400, "Bad Request: PHOTO_INVALID_DIMENSIONS"),
        1,
    );
    scene.ask("ask_choice", mock_ups(&scene));
    assert_eq!(scene.fake.state().pictures.len(), 2);
}

fn a_picture_that_is_refused_is_named_on_the_card_and_the_agent_is_told(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (fault, cure) = match platform {
        Feishu => (Fault::Code(400, 99991672), "im:resource"),
        Telegram => (Fault::Said(403, "Forbidden"), "Unblock"),
        Slack => (Fault::Said(200, "missing_scope"), "files:write"),
    };
    scene.fake.fail(Route::Upload, fault, 1);
    let (call, card) = scene.ask("ask_choice", mock_ups(&scene));
    assert_holds(&card.words().into(), "Not shown here: dark.jpg");
    assert_holds(&card.words().into(), cure);
    scene.fake.deliver(&card.tap("Light"));
    assert_holds(&scene.client.result(call)["message"], "seen only part");
}

fn a_photo_alone_is_a_custom_reply_and_never_a_yes(platform: Platform) {
    let mut scene = Scene::hurried(platform);
    let (call, card) = scene.ask("ask_confirm", json!({"question": "Deploy?"}));
    scene.fake.deliver(&scene.fake.photo(PNG, ""));
    let result = scene.client.result(call);
    assert_eq!(result["status"], "discussion");
    assert_eq!(result["confirmed"], Value::Null);
    assert_eq!(attachments(&result), [PNG]);
    scene.fake.expect(&card, "(1 picture)");
}

fn photos_sent_together_are_one_answer_with_their_caption(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, _) = scene.ask("ask_text", json!({"question": "What is wrong?"}));
    let first = scene.fake.photo(PNG, "这里");
    for event in [&first, &first, &scene.fake.photo(JPEG, "")] {
        scene.fake.deliver(event);
    }
    let result = scene.client.result(call);
    assert_eq!(result["answer"], "这里");
    assert_eq!(attachments(&result), [PNG, JPEG]);
}

fn where_only_a_pick_answers_a_photo_goes_with_the_pick(platform: Platform) {
    let mut scene = Scene::hurried(platform);
    let mut arguments = choice();
    arguments["allow_free_text"] = false.into();
    let (call, card) = scene.ask("ask_choice", arguments);
    scene.fake.deliver(&scene.fake.photo(PNG, "like this"));
    let held = scene.fake.expect(&card, "1 picture goes with your pick");
    scene.fake.deliver(&held.tap("pnpm"));
    let result = scene.client.result(call);
    assert_eq!(
        [&result["answer"], &result["free_text"]],
        ["pnpm", "like this"]
    );
    assert_eq!(attachments(&result), [PNG]);
}

fn a_file_that_is_no_whole_picture_answers_nothing(platform: Platform) {
    let mut scene = Scene::hurried(platform);
    let (call, card) = scene.ask("ask_choice", choice());
    let large = [PNG, &vec![0; 11 << 20]].concat();
    let files = [
        (&b"<html>"[..], "not a PNG"),
        (&PNG[..PNG.len() / 2], "cut short"),
        (&large, "larger than 10 MiB"),
    ];
    for (bytes, why) in files {
        scene.fake.deliver(&scene.fake.photo(bytes, "see"));
        scene.fake.expect_remark(why);
    }
    scene.fake.deliver(&card.tap("pnpm"));
    let result = scene.client.result(call);
    assert_eq!(result["answer"], "pnpm");
    assert_eq!(result["attachments"], json!([]));
}
