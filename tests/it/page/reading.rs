//! Long texts: a yes covers only what has been on screen.

use serde_json::{Value, json};

use super::browser::{SETTINGS, start};
use super::chromium::Chromium;
use super::{Agent, home_with};

const PART: &str = "seen only part";
pub const YES: &str = "[data-says=yes]:enabled";

fn steps(count: usize) -> String {
    String::from_iter((1..=count).map(|step| format!("{step}. Step number {step}\n")))
}

fn plan() -> Value {
    json!({"question": "Run this plan?", "details": steps(150)})
}

fn long_choice() -> Value {
    json!({"question": "Which way?", "details": steps(150), "options": ["left", "right"]})
}

fn jump_to_the_end(page: &mut Chromium) -> &mut Chromium {
    page.click("button", "Reply")
        .see("has not been on screen")
        .step(json!(["lose", ".reading:visible"]))
}

pub fn read_to_the_end(page: &mut Chromium) {
    let unseen = ".unseen[open], section.unseen";
    // A text that is not drawn yet has nothing unseen either.
    page.step(json!(["see", unseen]));
    for _ in 0..40 {
        if page.count(unseen) == 0 {
            return;
        }
        page.press("PageDown");
    }
    panic!("the text never counted as seen");
}

#[track_caller]
fn says_part(answer: &Value) -> bool {
    answer["message"].as_str().unwrap().contains(PART)
}

#[test]
fn the_server_refuses_a_yes_that_the_page_reports_as_partly_seen() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_confirm", plan());
    let refused = tab.post("action=send&pick-0=1&seen-0=part");
    refused.is(422).shows("Read to the end");
    for unsure in ["", "&seen-0=", "&seen-0=0-100"] {
        tab.post(&format!("action=send&pick-0=1{unsure}")).is(422);
    }
    for malformed in ["seen-0=yes", "seen-0=0-99999999999", "comments-0=[1]"] {
        tab.post(&format!("action=send&pick-0=1&{malformed}"))
            .is(400);
    }
    tab.post("action=send&pick-0=0&seen-0=part");
    assert!(says_part(&agent.gets(json!({"confirmed": false}))));
}

#[test]
fn the_longest_question_and_details_are_shown_whole() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let stars = "*".repeat(49_990);
    let question = format!("{}\n\nLast question line?", "龘".repeat(99_900));
    let details = format!("{stars}a{stars}\n\nLast detail");
    let tab = agent.ask(
        "ask_confirm",
        json!({"question": question, "details": details}),
    );
    let page = tab.get().shows("Last detail");
    assert_eq!(page.body.matches('龘').count(), 99_900);
    page.shows(r#"<p class="recap">Last question line?</p>"#);
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn yes_is_offered_only_once_all_of_the_text_has_been_on_screen() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_confirm", plan()));
    jump_to_the_end(&mut page);
    assert_eq!(page.count(YES), 0);
    for shortcut in ["y", "2"] {
        page.press(shortcut).press("Enter").see("Read to the end");
        page.click("button", "Send").see("Read to the end");
        assert_eq!(page.count(":checked"), 0);
        page.press("Escape Backspace");
    }
    page.click("radio", "No").step(json!([
        "evaluate",
        "document.querySelector('[data-says=no]').focus()"
    ]));
    page.press("ArrowDown");
    assert_eq!(page.count("[data-says=yes]:checked"), 0);

    page.click("radio", "No");
    while page.count(YES) == 0 {
        // The button goes as soon as the last part has counted.
        let click = "[...document.querySelectorAll('.read-on')].at(-1).click()";
        page.step(json!(["evaluate", click])).press("Shift");
    }
    page.step(json!(["reload"]))
        .click("radio", "Yes")
        .click("button", "Send");
    assert!(!says_part(&agent.gets(json!({"confirmed": true}))));

    // The same text would count as seen already.
    let another = json!({"question": "Run?", "details": steps(150).replace("Step", "Stage")});
    page.open(&agent.ask("ask_confirm", another));
    read_to_the_end(&mut page);
    page.press("y Enter");
    agent.gets(json!({"confirmed": true}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_yes_drafted_in_one_tab_does_not_count_in_a_tab_that_showed_less() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let tab = agent.ask("ask_confirm", plan());
    tab.post("action=edit-0&pick-0=1&seen-0=all");
    page.open(&tab).press("Enter").see("Pick one option");
    assert_eq!(page.count(YES), 0);
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn no_and_what_to_do_instead_need_no_reading() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_confirm", plan()));
    page.click("button", "No");
    agent.gets(json!({"confirmed": false}));

    page.open(&agent.ask("ask_confirm", plan()));
    page.press("n Tab")
        .type_text("back up first")
        .press("Enter");
    agent.gets(json!({"confirmed": false, "free_text": "back up first"}));

    page.open(&agent.ask("ask_confirm", plan()));
    page.type_text("no, back up first").press("Enter");
    agent.gets(json!({"status": "discussion", "free_text": "no, back up first"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn other_kinds_repeat_the_question_by_the_controls_and_say_when_only_part_was_seen() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_choice", long_choice()));
    jump_to_the_end(&mut page).step(json!(["see", ".recap:text-is('Which way?')"]));
    page.press("1 Enter");
    assert!(says_part(&agent.gets(json!({"answer": "left"}))));

    page.open(&agent.ask(
        "ask_text",
        json!({"question": "Why?", "details": steps(150)}),
    ));
    assert_eq!(page.run(json!(["scrolled"])), 0);
    read_to_the_end(&mut page);
    page.type_text("So").press("Enter");
    assert!(!says_part(&agent.gets(json!({"answer": "So"}))));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn each_question_of_a_batch_counts_only_while_it_is_open() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let batch = json!({"questions": [long_choice(), long_choice()]});
    page.open(&agent.ask("ask_questions", batch));
    read_to_the_end(&mut page);
    page.press("1 Enter")
        .step(json!(["see", "[open] #prompt-1"]));
    page.press("2 Enter")
        .step(json!(["see", "#send.primary:focus"]))
        .press("Enter");
    let result = agent.gets(json!({"status": "answered"}));
    assert_eq!(
        result["message"].as_str().unwrap().matches(PART).count(),
        1,
        "{result}"
    );
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn without_scripts_a_plain_yes_needs_the_persons_word_that_all_was_read() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.options = json!({"javaScriptEnabled": false});
    page.open(&agent.ask("ask_confirm", plan()));
    let [last, yes] =
        ["text=Step number 150", YES].map(|it| page.run(json!(["box", it]))["y"].as_f64());
    assert!(last < yes);
    page.click("radio", "Yes$").click("button", "Send");
    page.see("Read to the end")
        .click("checkbox", "I have read all")
        .click("button", "Send");
    agent.gets(json!({"confirmed": true, "saw_all": true}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn clicks_and_a_space_after_the_last_read_on_do_nothing() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    // What comes to lie under the pointer depends on the window.
    for height in [560, 640, 720] {
        page.options = json!({"viewport": {"width": 900, "height": height}});
        let details = steps(150).replace("Step", &format!("Step {height}"));
        page.open(&agent.ask(
            "ask_confirm",
            json!({"question": "Run?", "details": details}),
        ));
        page.step(json!(["point", ".reading .read-on"]));
        for _ in 0..20 {
            page.step(json!(["clickHere"]));
        }
        page.see("All seen").press("Space Space End");
        page.step(json!(["clickHere"]));
        assert_eq!(page.count(":checked"), 0);
        page.click("radio", "Yes").click("button", "Send");
        agent.gets(json!({"confirmed": true, "saw_all": true}));
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn home_goes_to_the_top_and_a_reload_keeps_the_place_and_what_was_seen() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    page.open(&agent.ask("ask_confirm", plan()));
    page.press("PageDown PageDown PageDown Shift");
    let state = |page: &mut Chromium| {
        let share = json!(["evaluate", "document.querySelector('progress').value"]);
        [json!(["scrolled"]), share].map(|ask| page.run(ask).as_f64().unwrap())
    };
    let [place, share] = state(&mut page);
    assert!(place > 1000.0 && share > 0.4, "{place} {share}");
    page.step(json!(["reload"]));
    let [new_place, new_share] = state(&mut page);
    assert!((new_place - place).abs() < 2.0, "{place} {new_place}");
    assert!((new_share - share).abs() < 0.01, "{share} {new_share}");
    page.press("Home");
    assert_eq!(state(&mut page), [0.0, new_share]);
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_table_to_confirm_keeps_its_words_whole_and_all_its_cells_in_the_window() {
    let home = home_with(SETTINGS);
    let (mut agent, mut page) = start(&home);
    let details = "| Database | Environment | Operation | Reversible |\n|-|-|-|-|\n\
                   | customers | production | truncate | never |";
    let question = json!({"question": "Go on?", "details": details});
    for (width, is_in_columns) in [(375, false), (1200, true)] {
        page.options = json!({"viewport": {"width": width, "height": 800}});
        page.open(&agent.ask("ask_confirm", question.clone()));
        page.step(json!(["see", YES]));
        let [first, last] = ["customers", "never"].map(|word| {
            let cell = page.run(json!(["box", format!("td:has-text('{word}')")]));
            let [x, y, wide, high] =
                ["x", "y", "width", "height"].map(|it| cell[it].as_f64().unwrap());
            assert!(x + wide <= f64::from(width), "{word} is cut off: {cell}");
            assert!(high < 40.0, "{word} takes more than a line: {cell}");
            y
        });
        assert_eq!(first == last, is_in_columns);
        let label = "getComputedStyle(document.querySelector('td'), '::before').content";
        let has_label = page.run(json!(["evaluate", label])) == "\"Database\"";
        assert_eq!(has_label, !is_in_columns);
        page.press("y Enter");
        agent.gets(json!({"confirmed": true}));
    }
}
