//! Reviewing a diff or a plan: finding one's way, and comments.

use serde_json::{Value, json};

use super::browser::{SETTINGS, start};
use super::chromium::Chromium;
use super::reading::{YES, read_to_the_end};
use super::{home_with, samples};

pub fn confirm(question: &str, details: &str) -> Value {
    json!({"question": question, "details": details})
}

pub fn line(words: &str) -> String {
    format!("[data-line]:has-text('{words}')")
}

pub fn texts(page: &mut Chromium, selector: &str) -> Value {
    page.run(json!(["texts", selector]))
}

#[test]
#[ignore = "needs Chromium and git; run scripts/test"]
fn a_diff_has_the_windows_width_a_list_of_files_numbers_and_marked_words() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask(
        "ask_confirm",
        confirm("Apply this?", &samples::diff(&home, 3)),
    );
    for (width, least) in [(1600, 1150.0), (375, 370.0)] {
        page.options = json!({"viewport": {"width": width, "height": 800}});
        page.open(&tab);
        let file = page.run(json!(["box", ".file >> nth=0"]));
        assert!(file["width"].as_f64().unwrap() > least, "{file}");
        assert_eq!(
            page.run(json!(["evaluate", "document.documentElement.scrollWidth"])),
            width
        );
        let bar = page.run(json!(["box", ".reading"]));
        assert!(bar["height"].as_f64().unwrap() < 64.0, "{bar}");
    }
    assert_eq!(
        texts(&mut page, ".outline a"),
        json!([
            "rates.toml+12 −12",
            "cart.rs src+1 −1",
            "legacy.rs src −3",
            "retry.rs src+2",
            "订单.md 文档+1 −1"
        ])
    );
    assert_eq!(
        texts(&mut page, ".file:has-text('订单') mark"),
        json!(["三十", "七"])
    );
    assert_eq!(
        page.count("ins[data-number='4']:has(mark:text-is('* item.count'))"),
        1
    );
    page.see("<b>a payment</b>");
    assert_eq!(page.count("text=diff --git"), 0);
}

#[test]
#[ignore = "needs Chromium and git; run scripts/test"]
fn a_folded_file_is_not_seen_and_read_on_opens_it() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask(
        "ask_confirm",
        confirm("Apply this?", &samples::diff(&home, 3)),
    ));
    page.step(json!(["click", "summary:has-text('rates.toml')"]));
    page.press("PageDown PageDown PageDown")
        .see("has not been on screen");
    assert_eq!(
        texts(&mut page, ".outline a:not(.ticked) .name"),
        json!(["rates.toml"])
    );
    assert_eq!(page.count(YES), 0);
    page.click("button", "Read on").see("zone_60");
    read_to_the_end(&mut page);
    page.press("y Enter");
    agent.gets(json!({"confirmed": true, "saw_all": true}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn comments_are_written_by_keyboard_changed_deleted_and_kept_as_drafts() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask("ask_confirm", confirm("Go on?", "- alpha\n- beta\n- gamma"));
    page.open(&tab)
        .press("Alt+ArrowDown ArrowDown Enter")
        .type_text("y");
    page.step(json!(["compose", "不行"]))
        .press("Shift+Enter")
        .type_text("<i>2</i>");
    // A second Enter only opens the comment again.
    page.press("Enter Enter Escape ArrowDown Enter")
        .type_text("drop this");
    page.press("Enter ArrowDown Enter Escape");
    assert_eq!(page.count(".comment"), 2);

    page.step(json!(["reload"]));
    assert_eq!(
        texts(&mut page, ".comment-list .remark"),
        json!(["y不行\n<i>2</i>", "drop this"])
    );
    page.step(json!(["click", ".comment .delete >> nth=1"]));
    page.step(json!(["click", ".comment-list button"]))
        .press("Control+End")
        .type_text("!");
    crate::support::wait_for("the draft", || {
        tab.get().body.contains("2&lt;/i&gt;!").then_some(())
    });

    page.open(&tab)
        .click("radio", "Yes")
        .click("button", "Send")
        .see("<i>2</i>!");
    let comments =
        json!([{"file": null, "line": 1, "quote": "- alpha", "text": "y不行\n<i>2</i>!"}]);
    agent.gets(json!({"status": "answered", "confirmed": true, "comments": comments}));
}

#[test]
#[ignore = "needs Chromium and git; run scripts/test"]
fn a_finger_comments_on_a_line() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.options =
        json!({"viewport": {"width": 375, "height": 700}, "hasTouch": true, "isMobile": true});
    page.open(&agent.ask(
        "ask_confirm",
        confirm("Apply this?", &samples::diff(&home, 3)),
    ));
    page.step(json!(["tap", line("zone_5 = 490")]))
        .step(json!(["tap", ".add-comment.tapped"]))
        .type_text("Too dear")
        .step(json!(["tap", ".comment .done"]))
        .step(json!(["tap", ".to-answer:has-text('1')"]))
        .step(json!(["tap", "#send"]));
    let comments =
        json!([{"file": "rates.toml", "line": 5, "quote": "+zone_5 = 490", "text": "Too dear"}]);
    agent.gets(json!({"status": "discussion", "saw_all": false, "comments": comments}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn typing_over_a_selected_passage_comments_on_it() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let plan = "- keep the cache\n- drop the table";
    page.open(&agent.ask("ask_confirm", confirm("Go on?", plan)))
        .step(json!(["select", line("drop the table"), "the table"]))
        .type_text("not yet")
        .press("Enter")
        .click("button", "Send");
    let comments = json!([{"file": null, "line": 2, "quote": "the table", "text": "not yet"}]);
    agent.gets(json!({"status": "discussion", "free_text": null, "comments": comments}));
}
