//! Several questions on one page, over plain HTTP.

use serde_json::json;

use super::http::Tab;
use super::{Agent, answers, home_with, three_questions};

#[test]
fn every_question_is_shown_and_each_takes_a_note_or_a_skip() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_questions", three_questions());
    let page = tab
        .get()
        .shows("1 of 3")
        .shows("Storage")
        .shows("Which checks?");
    page.shows("What name?");
    let fields = "pick-0=1&note-0=v16&pick-1=0&note-1=later";
    tab.post(&format!("action=skip-1&{fields}"))
        .shows("Skipped");
    tab.post(&format!("action=send&{fields}&text-2=shop&note-2=for+now"));
    let result = agent.gets(json!({"status": "declined", "via": "http_form"}));
    let expected = ["answered: Postgres", "declined", "answered: shop"];
    assert_eq!(answers(&result), expected);
    for (at, note) in ["v16", "later", "for now"].into_iter().enumerate() {
        assert_eq!(result["answers"][at]["free_text"], note);
    }
}

#[test]
fn an_untouched_question_stops_the_send() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_questions", three_questions());
    let page = tab.post("action=send&pick-0=0&text-2=shop").is(422);
    page.shows("Answer this or skip it.")
        .shows("shop</textarea>");
    tab.post("action=send&pick-0=0&pick-1=custom&note-1=Ask+CI&text-2=shop");
    let expected = ["answered: SQLite", "discussion: Ask CI", "answered: shop"];
    assert_eq!(answers(&agent.result()), expected);
}

#[test]
fn only_saved_answers_survive_an_early_end() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    for (action, rest) in [("cancel", "cancelled"), ("decline", "declined")] {
        let tab = agent.ask("ask_questions", three_questions());
        tab.post("action=save-0&pick-0=1").is(200);
        tab.post(&format!("action={action}&pick-0=1&pick-1=0&text-2=sho"));
        assert_eq!(answers(&agent.result()), ["answered: Postgres", rest, rest]);
    }
}

#[test]
fn a_timeout_keeps_what_was_saved_and_has_not_been_changed_since() {
    let home = home_with("");
    let result = Agent::new(&home).ask_and_time_out("ask_questions", three_questions(), |tab| {
        let posts = [
            "action=save-0&pick-0=1&text-2=sho",
            "action=save-1&pick-0=1&pick-1=2&text-2=sho",
            "action=edit-0&pick-0=0&pick-1=2&text-2=sho",
        ];
        (posts.iter()).all(|fields| tab.try_post(fields).is_some_and(|page| page.status < 300))
    });
    assert_eq!(answers(&result), ["timeout", "answered: e2e", "timeout"]);
}

#[test]
fn a_batch_that_was_filled_in_but_not_sent_keeps_every_answer_and_is_not_answered() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let fields = "pick-0=1&pick-1=2&text-2=shop";
    let fill_in = |tab: &Tab| {
        let save = |at| tab.try_post(&format!("action=save-{at}&{fields}"));
        (0..3).all(|at| save(at).is_some_and(|page| page.status == 200))
    };
    let tab = agent.ask("ask_questions", three_questions());
    assert!(fill_in(&tab));
    tab.post(&format!("action=cancel&{fields}"));
    let cancelled = agent.result();
    let timed_out = agent.ask_and_time_out("ask_questions", three_questions(), fill_in);
    for (result, status) in [(cancelled, "cancelled"), (timed_out, "timeout")] {
        assert_eq!(result["status"], status);
        let given = ["answered: Postgres", "answered: e2e", "answered: shop"];
        assert_eq!(answers(&result), given);
        assert!(result["next_step"].to_string().contains("did not send"));
    }
    home.run(&["history"])
        .says("shop (filled in, but not sent)");
    let history = home.run(&["history", "--json"]).json();
    for (at, status) in ["timeout", "cancelled"].into_iter().enumerate() {
        let item = &history["items"][at];
        assert_eq!(item["status"], status);
        assert_eq!(item["questions"][2]["answer"], "shop");
        let id = format!("{}.3", item["id"].as_str().unwrap());
        let remembered = home.run(&["history", "--remember", &id]);
        remembered.exits(1).says("got no answer");
    }
}

#[test]
fn a_reload_shows_the_saved_answers_and_the_drafts() {
    let home = home_with("");
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_questions", three_questions());
    tab.post("action=save-0&pick-0=1&note-0=v16&text-2=half");
    let page = tab.get().shows(r#"name="pick-0" value="1" checked"#);
    page.shows("v16</textarea>").shows("half</textarea>");
}
