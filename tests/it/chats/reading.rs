//! Questions that take more than one card.

use serde_json::{Value, json};

use super::fake::{Card, Fault, Platform, Route, Telegram};
use super::{Scene, assert_holds};

on_every_platform![
    yes_is_offered_once_every_line_has_been_shown,
    no_needs_no_reading_and_can_say_what_to_do_instead,
    ticks_are_kept_when_the_page_is_turned,
    a_message_after_the_first_page_says_that_only_part_was_seen,
    each_question_of_a_batch_is_read_from_its_start,
    a_yes_that_outlives_the_record_of_the_reading_starts_it_again,
    a_long_plan_is_one_card_to_a_deliberate_yes,
    a_word_to_type_leaves_no_way_around_reading,
    a_second_round_is_its_changes_and_whatever_was_not_read,
];

const ONLY_PART: &str = "seen only part";

fn steps() -> Vec<String> {
    Vec::from_iter((0..700).map(|step| format!("第 {step} 步: move the table")))
}

fn plan() -> Value {
    json!({"question": "Run this plan?", "details": steps().join("\n")})
}

/// Every page, up to the last.
fn read_on(scene: &Scene, first: Card) -> Vec<Card> {
    let mut pages = vec![first];
    while let Some(page) = pages.last().filter(|it| it.buttons().contains(&"Read on")) {
        scene.fake.deliver(&page.tap("Read on"));
        pages.push(scene.fake.expect(page, &format!("Part {} of", pages.len())));
    }
    pages
}

fn yes_is_offered_once_every_line_has_been_shown(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, first) = scene.ask("ask_confirm", plan());
    let pages = read_on(&scene, first);
    let (last, earlier) = pages.split_last().unwrap();
    assert!(earlier.len() > 1 && earlier.iter().all(|it| !it.buttons().contains(&"Yes")));
    assert!(pages.iter().all(|it| it.buttons().contains(&"No")));
    let seen = Vec::from_iter(pages.iter().map(Card::words)).join("\n");
    assert!(steps().iter().all(|step| seen.contains(step)));
    scene.fake.deliver(&last.tap("Yes"));
    let result = scene.client.result(call);
    assert_eq!(result["confirmed"], true);
    assert_eq!(result["saw_all"], true);
    assert!(!result.to_string().contains(ONLY_PART));
}

fn no_needs_no_reading_and_can_say_what_to_do_instead(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask("ask_confirm", plan());
    let noted = card.typing(0, "Back it up first");
    scene.fake.deliver(&noted.tap("Read on"));
    scene
        .fake
        .deliver(&scene.fake.expect(&card, "Part 1").tap("No"));
    let result = scene.client.result(call);
    assert_eq!(result["confirmed"], false);
    assert_eq!(result["free_text"], "Back it up first");
    assert_holds(&result["message"], ONLY_PART);
}

fn ticks_are_kept_when_the_page_is_turned(platform: Platform) {
    let mut scene = Scene::new(platform);
    let mut arguments = plan();
    arguments["options"] = Vec::from_iter((1..=12).map(|it| format!("table {it}."))).into();
    let (call, card) = scene.ask("ask_multi_select", arguments);
    scene
        .fake
        .deliver(&card.ticking("table 2.").ticking("table 12.").tap("Read on"));
    scene
        .fake
        .deliver(&scene.fake.expect(&card, "Part 1").tap("Confirm"));
    assert_eq!(
        scene.client.result(call)["selected"],
        json!(["table 2.", "table 12."])
    );
}

fn a_message_after_the_first_page_says_that_only_part_was_seen(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, _) = scene.ask("ask_text", plan());
    scene.fake.deliver(&scene.fake.text("go on", None));
    assert_holds(&scene.client.result(call)["message"], ONLY_PART);
}

fn each_question_of_a_batch_is_read_from_its_start(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, first) = scene.ask("ask_questions", json!({"questions": [plan(), plan()]}));
    let last = read_on(&scene, first).pop().unwrap();
    scene.fake.deliver(&last.tap("Skip"));
    let second = scene.fake.expect(&scene.fake.next_card(), "2 of 2");
    assert_holds(&second.words().into(), "700 lines");
    scene.fake.deliver(&second.tap("Skip"));
    assert_eq!(
        scene.client.result(call)["answers"][1]["status"],
        "declined"
    );
}

fn a_yes_that_outlives_the_record_of_the_reading_starts_it_again(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (_, first) = scene.ask("ask_confirm", plan());
    scene.wait_until_sent();
    let unread = scene.records().remove(0);
    let last = read_on(&scene, first).pop().unwrap();
    let id = serde_json::from_str::<Value>(&unread).unwrap()["id"].take();
    let path = scene.stored(&format!("{}.card", id.as_str().unwrap()));
    let lock = std::fs::File::open(scene.home.path(&scene.stored("lock"))).unwrap();
    lock.lock().unwrap();
    scene.home.write(&path, unread);
    drop(lock);
    let toast = scene.fake.toast_after(&last.tap("Yes"));
    assert_holds(&toast, "Read to the end");
    scene.fake.expect(&last, "700 lines");
}

fn a_long_plan_is_one_card_to_a_deliberate_yes(platform: Platform) {
    let mut scene = Scene::new(platform);
    for typed in [None, Some("y!"), Some("Y！")] {
        let details = format!("# Move\n{}\n# Check {typed:?}\nall", steps().join("\n"));
        let details = details.replace("table", typed.unwrap_or("table"));
        let (call, cover) = scene.ask(
            "ask_confirm",
            json!({"question": "Go?", "details": details}),
        );
        assert_holds(&cover.words().into(), "Go?\n703 lines\n• Move\n• Check");
        assert!(!cover.words().contains("第 0 步") && !cover.buttons().contains(&"Yes"));
        let fake = &scene.fake;
        assert_holds(&fake.remark_after(&fake.text("yes", None)), "y!");
        fake.deliver(&match typed {
            Some(words) => fake.text(words, None),
            None => cover.tap("Yes, without reading the rest"),
        });
        let result = scene.client.result(call);
        assert_eq!([&result["confirmed"], &result["saw_all"]], [true, false]);
    }
}

fn a_word_to_type_leaves_no_way_around_reading(platform: Platform) {
    let mut scene = Scene::new(platform);
    let mut arguments = plan();
    arguments["confirm_word"] = "prod".into();
    let (call, cover) = scene.ask("ask_confirm", arguments);
    let fake = &scene.fake;
    assert!(!cover.words().contains("without reading"));
    assert_holds(
        &fake.remark_after(&fake.text("y!", None)),
        "read it to the end",
    );
    fake.deliver(&cover.tap("No"));
    assert_eq!(scene.client.result(call)["confirmed"], false);
}

fn a_second_round_is_its_changes_and_whatever_was_not_read(platform: Platform) {
    let mut scene = Scene::new(platform);
    let revised = |step: usize| {
        let mut steps = steps();
        steps[step] = "keep the table".into();
        json!({"question": "Run this plan?", "details": steps.join("\n")})
    };
    let (call, cover) = scene.ask("ask_confirm", plan());
    scene.fake.deliver(&cover.tap("Read on"));
    let first = scene.fake.expect(&cover, "Part 1 of");
    scene.fake.deliver(&first.tap("Read on"));
    scene
        .fake
        .deliver(&scene.fake.expect(&cover, "Part 2 of").tap("No"));
    scene.client.result(call);

    let (call, mut card) = scene.ask("ask_confirm", revised(3));
    assert_holds(&card.words().into(), "Changed since last time: +1 -1");
    assert_holds(
        &card.words().into(),
        "-第 3 步: move the table\n+keep the table",
    );
    assert_holds(&card.words().into(), "Not read last time");
    let (mut seen, mut part) = (card.words(), 1);
    while card.buttons().contains(&"Read on") {
        assert!(!card.buttons().contains(&"Yes"));
        scene.fake.deliver(&card.tap("Read on"));
        part += 1;
        card = scene.fake.expect(&card, &format!("Part {part} of"));
        seen += &card.words();
    }
    assert!(seen.contains("第 699 步") && !seen.contains("第 20 步"));
    scene.fake.deliver(&card.tap("Yes"));
    assert_eq!(scene.client.result(call)["saw_all"], true);

    let (call, card) = scene.ask("ask_confirm", revised(4));
    assert!(card.words().len() < 600, "{}", card.words());
    scene.fake.deliver(&card.tap("Read the whole text"));
    scene
        .fake
        .deliver(&scene.fake.expect(&card, "第 20 步").tap("Yes"));
    let result = scene.client.result(call);
    assert_eq!([&result["confirmed"], &result["saw_all"]], [true, true]);
}

#[test]
fn a_last_page_that_was_never_drawn_does_not_count_as_seen() {
    let mut scene = Scene::new(Telegram);
    let details = steps()[..150].join("\n");
    let (call, cover) = scene.ask(
        "ask_confirm",
        json!({"question": "Go?", "details": details}),
    );
    let fake = &scene.fake;
    fake.deliver(&cover.tap("Read on"));
    let first = fake.expect(&cover, "Part 1 of 2");
    fake.fail(Route::Patch, Fault::Down, 1_000);
    fake.deliver(&first.tap("Read on"));
    fake.deliver(&first.tap("without reading"));
    assert_eq!(scene.client.result(call)["saw_all"], false);
}

#[test]
fn a_diff_in_telegram_is_monospace_with_no_fences() {
    let mut scene = Scene::new(Telegram);
    let diff = "--- a/𠮷.md\n+++ b/𠮷.md\n@@ -1,2 +1,2 @@\n ```\n-<b>old</b>\n+*new*";
    let details = format!("𠮷 **why**\n```diff\n{diff}\n```\n- after");
    let (_, card) = scene.ask(
        "ask_confirm",
        json!({"question": "Apply?", "details": details}),
    );
    let text = card.json["text"].as_str().unwrap();
    assert!(
        text.contains(&format!("𠮷 **why**\n\n{diff}\n\n- after")),
        "{text}"
    );
    let (entity, units): (_, Vec<_>) = (&card.json["entities"][1], text.encode_utf16().collect());
    let count = |field: &str| entity[field].as_u64().unwrap() as usize;
    let marked = String::from_utf16(&units[count("offset")..][..count("length")]);
    assert_eq!([&entity["type"], &entity["language"]], ["pre", "diff"]);
    assert_eq!(marked.unwrap(), diff);
}
