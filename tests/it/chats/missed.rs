//! A card whose call has ended, and what it says of a late answer.

use serde_json::{Value, json};

use super::fake::{Card, Platform, Route, Telegram};
use super::{Scene, assert_holds, choice, colour, name};
use crate::support::{Client, wait_for};

on_every_platform![
    a_missed_card_is_answered_with_its_draft_and_says_what_came_of_it,
    a_repeated_call_sends_no_second_card,
    a_late_answer_that_is_lost_with_its_agent_says_so,
    a_late_yes_with_a_word_says_that_it_is_no_permission,
    a_message_that_names_no_card_never_answers_a_missed_one,
    an_old_missed_card_is_no_rival_to_a_live_one,
    a_missed_batch_can_be_typed_through,
];

fn briefly(mut arguments: Value) -> Value {
    arguments["timeout_ms"] = 1_000.into();
    arguments
}

impl Scene {
    fn miss(&mut self, tool: &str, arguments: Value) -> Card {
        let (call, card) = self.ask(tool, briefly(arguments));
        assert_eq!(self.client.result(call)["status"], "timeout");
        self.wait_until_sent();
        card
    }

    /// The late answers and corrections that wait, as one text.
    pub(super) fn fetch_late(&mut self) -> Value {
        self.client.fetch_late().join("\n").into()
    }
}

fn a_missed_card_is_answered_with_its_draft_and_says_what_came_of_it(platform: Platform) {
    let mut scene = Scene::new(platform);
    let arguments = json!({"question": "Run?", "options": ["lint", "test"]});
    let (call, card) = scene.ask("ask_multi_select", briefly(arguments));
    let mut begun = card.ticking("test");
    if platform == Telegram {
        scene.fake.deliver(&card.tap("test"));
    }
    assert_eq!(scene.client.result(call)["status"], "timeout");
    if platform == Telegram {
        scene.fake.expect(&card, "✅ 2. test");
        begun = scene.fake.expect(&card, "Missed");
    }
    // The boxes keep what is in them only if the card is left alone.
    let was_redrawn = scene.fake.state().count(Route::Patch) > 0;
    assert_eq!(was_redrawn, platform == Telegram);

    scene.fake.deliver(&begun.tap("Confirm"));
    let waiting = scene
        .fake
        .expect(&card, "waiting for the agent's next call");
    assert!(waiting.words().contains("→ test") && waiting.buttons().is_empty());
    assert_holds(&scene.fetch_late(), "test");
    scene.fake.expect(&card, "A late answer. It was delivered.");
    assert_eq!(scene.fetch_late(), "");
    scene.wait_until_tidy();
}

fn a_repeated_call_sends_no_second_card(platform: Platform) {
    let mut scene = Scene::new(platform);
    scene.miss("ask_text", name());
    let call = scene.client.call("ask_text", name());
    let is_awaited = |record: &String| {
        let record: Value = serde_json::from_str(record).unwrap();
        let expiry = record["content"]["posting"]["expires_at"].as_str().unwrap();
        expiry.parse::<jiff::Timestamp>().unwrap() > jiff::Timestamp::now()
    };
    wait_for("the call to come back", || {
        scene.records().into_iter().find(is_awaited)
    });
    scene.fake.deliver(&scene.fake.text("shop", None));
    assert_eq!(scene.client.result(call)["answer"], "shop");
    scene.wait_until_tidy();
    assert_eq!(scene.fake.state().messages.len(), 1);
    assert!(!scene.fake.everything_sent().contains("A late answer"));
}

fn a_late_answer_that_is_lost_with_its_agent_says_so(platform: Platform) {
    for is_killed in [false, true] {
        let mut scene = Scene::new(platform);
        let card = scene.miss("ask_choice", choice());
        scene.fake.deliver(&card.tap("pnpm"));
        scene
            .fake
            .expect(&card, "waiting for the agent's next call");
        if is_killed {
            scene.client.kill();
        } else {
            scene.client.close_stdin();
            scene.client.wait_for_exit();
        }
        scene.client = Client::without_forms(&scene.home);
        scene.round_trip();
        scene.fake.expect(&card, "not delivered");
    }
}

fn a_late_yes_with_a_word_says_that_it_is_no_permission(platform: Platform) {
    let mut scene = Scene::new(platform);
    let arguments = json!({"question": "Drop?", "confirm_word": "prod"});
    let card = scene.miss("ask_confirm", arguments);
    scene.fake.deliver(&scene.fake.text("prod", Some(&card)));
    scene.fake.deliver(&card.tap("Yes"));
    scene.fake.expect(&card, "no permission");
}

fn a_message_that_names_no_card_never_answers_a_missed_one(platform: Platform) {
    let mut scene = Scene::new(platform);
    let card = scene.miss("ask_text", name());
    scene.fake.asked_about(&scene.fake.text("thanks", None));
    assert_eq!(scene.fetch_late(), "");
    let which = scene.fake.asked_about(&scene.fake.text("shop", None));
    scene.fake.deliver(&which.tap("Name?"));
    scene.fake.expect(&card, "→ shop");
    let told = scene.fetch_late();
    assert_holds(&told, "shop");
    assert!(!told.to_string().contains("thanks"), "{told}");
}

fn an_old_missed_card_is_no_rival_to_a_live_one(platform: Platform) {
    let mut scene = Scene::new(platform);
    let missed = scene.miss("ask_text", name());
    if platform == Telegram {
        scene.fake.expect(&missed, "Missed");
    }
    let lock = std::fs::File::open(scene.home.path(&scene.stored("lock"))).unwrap();
    lock.lock().unwrap();
    let mut record: Value = serde_json::from_str(&scene.records()[0]).unwrap();
    let long_ago = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(2);
    record["content"]["posting"]["expires_at"] = json!(long_ago);
    let path = scene.stored(&format!("{}.card", record["id"].as_str().unwrap()));
    scene.home.write(&path, record.to_string());
    drop(lock);

    let (call, _) = scene.ask("ask_text", colour());
    scene.fake.deliver(&scene.fake.text("red", None));
    assert_eq!(scene.client.result(call)["answer"], "red");
    scene.fake.deliver(&scene.fake.text("shop", Some(&missed)));
    scene.fake.expect(&missed, "→ shop");
    assert_eq!(scene.fake.state().messages.len(), 2);
}

fn a_missed_batch_can_be_typed_through(platform: Platform) {
    let mut scene = Scene::new(platform);
    let first = scene.miss("ask_questions", json!({"questions": [name(), colour()]}));
    scene.fake.deliver(&scene.fake.text("shop", Some(&first)));
    let second = scene.fake.next_card();
    scene.fake.deliver(&scene.fake.text("red", None));
    scene.fake.expect(&second, "A late answer");
    let told = scene.fetch_late();
    assert_holds(&told, "shop");
    assert_holds(&told, "red");
}

/// Both servers are watched over the same time, which the one with an open card measures.
#[cfg(target_os = "linux")]
#[test]
fn a_hundred_missed_cards_wake_a_server_no_more_often_than_one_open() {
    use crate::late::wake_ups;

    let [mut one, mut hundred] = [Platform::Slack; 2].map(Scene::new);
    one.ask("ask_choice", choice());
    for tens in 0..10 {
        let mut calls = Vec::new();
        for units in 0..10 {
            let arguments = briefly(json!({"question": format!("{tens}{units}?")}));
            calls.push(hundred.ask("ask_text", arguments).0);
        }
        for call in calls {
            assert_eq!(hundred.client.result(call)["status"], "timeout");
        }
    }
    hundred.wait_until_sent();
    assert_eq!(hundred.fake.state().connections_ever, 1);
    let over = |ticks| {
        let (start, before) = (wake_ups(&one.client), wake_ups(&hundred.client));
        wait_for("the timers", || {
            (wake_ups(&one.client) >= start + ticks).then_some(())
        });
        (
            wake_ups(&hundred.client) - before,
            wake_ups(&one.client) - start,
        )
    };
    // Its last cards may still be under way. A timer for each card would never get this quiet.
    wait_for("the server with missed cards to be as quiet", || {
        let (with_missed, with_open) = over(20);
        println!("{with_missed} wake-ups against {with_open}");
        // A tick of each timer may fall at either end of that time.
        (with_missed <= with_open + 6).then_some(())
    });
}
