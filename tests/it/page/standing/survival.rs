//! Restarts, cuts and switches end nothing and lose nothing, in a real Chromium.

use serde_json::{Value, json};

use super::browser::{evaluates, on_show, open, why};
use super::life::counts_as_a_person;
use super::tunnel::Tunnel;
use super::{Standing, Waiting, home};
use crate::page::chromium::Chromium;
use crate::page::{answers, database, three_questions};
use crate::support::wait_for;

const SKY: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/pictures/sky.png"
);

fn has_the_sky(answer: &Value) {
    let sent = std::fs::read(answer["attachments"][0].as_str().unwrap()).unwrap();
    assert_eq!(sent, std::fs::read(SKY).unwrap());
}

fn is_online(page: &mut Chromium) -> &mut Chromium {
    page.step(json!(["lose", "#offline"]))
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn after_a_restart_the_tab_carries_on_with_its_drafts_and_a_bookmark_works() {
    let home = home();
    let (mut standing, mut page) = open(&home);
    let mut aside = Waiting::asks(&home, "ask_text", why());
    page.step(on_show("Why?")).type_text("Because");
    let mut batch = Waiting::asks(&home, "ask_questions", three_questions());
    page.click("link", ".*Which database")
        .step(on_show("Which database?"));
    page.step(json!(["drop", [SKY]]))
        .step(json!(["see", ".attached img"]))
        .press("2 Enter")
        .step(json!(["see", ".saved"]));
    page.click("checkbox", "unit");

    standing.process.kill();
    page.see("inbox cannot be reached")
        .type_text("typed meanwhile");
    let restarted = Standing::start(&home);
    assert_eq!(restarted.tab.host, standing.tab.host);
    let form = restarted.form("3 questions");
    wait_for("the drafts", || form.get().body.find("typed meanwhile"));
    // Only what the new server holds as saved goes out.
    wait_for("the save", || form.get().body.find("question saved"));
    page.click("button", "Cancel");
    let result = batch.gets(json!({}));
    assert_eq!(
        answers(&result),
        ["answered: Postgres", "cancelled", "cancelled"]
    );
    has_the_sky(&result["answers"][0]);

    page.step(json!(["newTab", standing.tab.address]));
    assert_eq!(page.step(on_show("Why?")).text_in("Why"), "Because");
    page.press("Enter");
    aside.gets(json!({"answer": "Because"}));
    evaluates(&mut page, "localStorage.length", json!(0));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_picture_outlasts_a_restart_of_both_the_command_and_the_browser_but_not_its_question() {
    let home = home();
    let (mut standing, profile) = (Standing::start(&home), home.outside("profile"));
    let mut page = Chromium::start(&home);
    page.step(json!(["openProfile", profile, standing.tab.address]));
    wait_for("the tab", || counts_as_a_person(&home).then_some(()));
    let mut agent = Waiting::asks(&home, "ask_text", why());
    let copies = "caches.open('pictures').then((cache) => cache.keys()).then((all) => all.length)";
    page.step(on_show("Why?")).step(json!(["drop", [SKY]]));
    page.step(json!(["click", ".detach"]));
    evaluates(&mut page, copies, json!(0));
    page.step(json!(["drop", [SKY]]))
        .step(json!(["see", ".attached img"]))
        .type_text("Like this");
    page.step(json!(["quit"]));
    standing.process.kill();

    let restarted = Standing::start(&home);
    page.step(json!(["openProfile", profile, restarted.tab.address]));
    page.step(on_show("Why?")).click("button", "Send");
    has_the_sky(&agent.gets(json!({"answer": "Like this"})));
    evaluates(&mut page, copies, json!(0));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_long_cut_ends_nothing_and_what_was_entered_in_it_is_kept() {
    let home = home();
    let (standing, mut page) = (Standing::start(&home), Chromium::start(&home));
    let tunnel = Tunnel::to(&standing.tab);
    page.open(&tunnel.tab);
    wait_for("the tab", || counts_as_a_person(&home).then_some(()));
    let mut agent = Waiting::asks(&home, "ask_text", why());
    page.step(on_show("Why?")).type_text("Before, ");

    tunnel.cut();
    page.see("inbox cannot be reached").type_text("during");
    page.press("Enter").see("may not have been sent");
    // As long as a laptop's sleep, for all that the page can tell.
    wait_for("the grace", || (!counts_as_a_person(&home)).then_some(()));
    assert!(page.try_run(json!(["reload"])).is_err());
    tunnel.mend();
    page.step(json!(["newTab", tunnel.tab.address]));
    assert_eq!(page.step(on_show("Why?")).text_in("Why"), "Before, during");

    tunnel.cut();
    page.see("inbox cannot be reached")
        .step(json!(["drop", [SKY]]));
    tunnel.mend();
    is_online(&mut page)
        .step(json!(["see", ".attached img"]))
        .press("Enter");
    has_the_sky(&agent.gets(json!({"answer": "Before, during"})));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_restart_that_opens_the_browser_admits_the_old_tab_to_a_command() {
    let home = crate::page::opening::desktop();
    home.configure("notify = false\ntyping_guard_ms = 0");
    let (mut standing, mut page) = open(&home);
    let command = json!({"command": "npm publish"});
    let mut agent = Waiting::asks(&home, "ask_confirm", command);
    page.step(on_show("npm publish"));
    standing.process.kill();
    let restarted = Standing::with(&home, &[]);
    page.see("To answer this one, run").click("radio", "No");

    // No one-time page has opened meanwhile: this is the command's own address.
    let pass = &crate::page::arguments_of(&home, "browser")[0];
    assert!(pass.contains(&restarted.tab.host), "{pass}");
    page.step(json!(["newTab", pass]))
        .step(on_show("npm publish"));
    page.step(json!(["tab", 0]))
        .step(json!(["lose", "#banner:not(:empty)"]));
    page.click("button", "Send");
    agent.gets(json!({"confirmed": false, "via": "http_form"}));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn keys_and_a_slow_picture_stay_with_their_question_at_a_switch() {
    let home = home();
    let (_standing, mut page) = open(&home);
    let mut first = Waiting::asks(&home, "ask_text", why());
    page.step(on_show("Why?"));
    let mut second = Waiting::asks(&home, "ask_choice", database());
    page.see("Which database?")
        .step(json!(["hold", ["GET", "POST"]]));
    page.step(json!(["drop", [SKY]])).type_text("Like this");
    page.click("link", ".*Which database").type_text("2");
    page.step(json!(["release"]))
        .step(on_show("Which database?"))
        .press("Enter");
    second.gets(json!({"answer": "Postgres", "free_text": null, "attachments": []}));
    page.step(on_show("Why?"))
        .step(json!(["see", ".attached img"]));

    // There and back, before the upload has ended.
    let _third = Waiting::asks(&home, "ask_confirm", json!({"question": "Go?"}));
    page.step(json!(["click", ".detach"])).step(json!(["hold"]));
    page.step(json!(["drop", [SKY]]));
    page.click("link", ".*Go").step(on_show("Go?"));
    page.click("link", ".*Why").step(on_show("Why?"));
    page.type_text(" one")
        .press("Enter")
        .step(json!(["release"]));
    has_the_sky(&first.gets(json!({"answer": "Like this one"})));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn a_sentence_can_be_finished_after_its_question_has_ended() {
    let home = home();
    let (standing, mut page) = open(&home);
    let mut first = Waiting::asks(&home, "ask_text", why());
    page.step(on_show("Why?")).type_text("Half a");
    let _next = Waiting::asks(&home, "ask_choice", database());
    let form = standing.form("Why?");
    first.client.kill();
    page.see("You can still copy").type_text(" sentence");
    assert_eq!(page.text_in("Why"), "Half a sentence");
    wait_for("the words", || form.get().body.find("Half a sentence"));
    page.click("link", ".*Which database")
        .step(on_show("Which database?"));
    assert_eq!(page.text_in("Note"), "");
}
