//! Nothing that an agent can read lets it answer for the person.

use super::*;
use crate::page::chromium::Chromium;
use crate::page::http::{Reply, Tab};
use crate::page::standing::browser::{evaluates, on_show};
use crate::page::standing::{Standing, address_in};
use crate::page::{arguments_of, fake_program};

fn held_on_a_page(settings: &str) -> (Home, Hook) {
    let mut home = in_a_turn(Home::new());
    fake_program(&mut home, "browser", "");
    std::os::unix::fs::symlink(which::which("git").unwrap(), home.path("bin/git")).unwrap();
    home.set_var("BROWSER", home.path("bin/browser"));
    home.configure(&format!("fallback = 'http'\n{settings}"));
    let hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
    (home, hook)
}

/// Also checks that the cookie, which reaches the disk, does not answer by itself.
fn post_as_first_browser(tab: &Tab, page: &Reply, fields: &str) {
    let cookie = page.header("set-cookie").split(';').next().unwrap();
    let cookie = format!("Cookie: {cookie}");
    let proof = page.proof.as_ref().unwrap();
    assert_eq!(page.header("cache-control"), "no-store");
    let reloaded = tab.send("GET", &tab.path, &[&cookie], "").unwrap();
    assert_eq!(reloaded.is(200).shows("turn on JavaScript").proof, None);
    let post = |headers: &[&str]| tab.send("POST", &tab.path, headers, fields).unwrap();
    post(&[&cookie]).is(403);
    post(&[&cookie, "justaskme-proof: guess"]).is(403);
    post(&[&cookie, &format!("justaskme-proof: {proof}")]).is(200);
}

#[test]
fn the_guards_page_is_not_on_disk_and_admits_only_the_browser_that_it_opened() {
    let (home, hook) = held_on_a_page("");
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    let page = tab.get().is(200).shows(DESTRUCTIVE);

    let mut readable = listed(&home) + &home.run(&["inbox", "--json"]).stdout;
    let files = fs_extra::dir::get_dir_content(home.path(".justaskme")).unwrap();
    readable.extend(files.files.iter().flat_map(std::fs::read_to_string));
    assert!(readable.contains(DESTRUCTIVE));
    assert!(!readable.contains(&tab.path[1..]), "{readable}");
    // As if it had the address from the browser's history.
    let yes = "action=send&pick-0=1";
    tab.post(yes).is(404);

    post_as_first_browser(&tab, &page, yes);
    hook.lets_through();
}

#[test]
fn nor_is_the_page_of_a_card_about_a_command() {
    let mut home = in_a_turn(Home::new());
    fake_program(&mut home, "browser", "");
    home.set_var("BROWSER", home.path("bin/browser"));
    home.configure("fallback = 'http'");
    let mut client = Client::without_forms(&home);
    let call = client.call("ask_confirm", json!({"command": DESTRUCTIVE}));
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    let page = tab.get().is(200).shows(DESTRUCTIVE);

    let status = client.call_and_wait("human_input_status", json!({"verbose": true}));
    let mut readable = listed(&home) + &client.stderr() + &status.to_string();
    let files = fs_extra::dir::get_dir_content(home.path(".justaskme")).unwrap();
    readable.extend(files.files.iter().flat_map(std::fs::read_to_string));
    assert!(!readable.contains(&tab.path[1..]), "{readable}");
    let yes = "action=send&pick-0=1";
    tab.post(yes).is(404);

    // Nor by accident, where the agent has full access.
    let mut by_agent = home.command(&["answer", &only_id(&home), "yes"]);
    let refused = crate::support::Run::of(by_agent.env("CODEX_TOOL_CALL_ID", "call_1")).exits(1);
    assert!(refused.stderr.contains("their own terminal"), "{refused:?}");

    post_as_first_browser(&tab, &page, yes);
    assert_eq!(client.result(call)["confirmed"], true);
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn on_the_page_the_arrows_pass_over_always_and_its_word_or_a_click_picks_it() {
    let (home, hook) = held_on_a_page("typing_guard_ms = 0");
    let mut browser = Chromium::start(&home);
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    browser.open(&tab).see("always in this project");
    browser.type_text("always");
    assert_eq!(browser.count("[data-says=always]:checked"), 1);
    browser.press("Backspace");
    assert_eq!(browser.count("[data-says=always]:checked"), 0);
    browser.press("Control+a").press("Backspace");
    for _ in 0..4 {
        browser.press("ArrowDown");
        assert_eq!(browser.count("[data-says=always].cursor"), 0);
    }
    assert_eq!(browser.count("input.cursor"), 1);
    browser
        .click("radio", "Yes, and always in this project")
        .press("Enter");
    hook.lets_through();
    home.run(&["guard", "list"]).says(DESTRUCTIVE);
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn the_box_on_the_page_says_that_its_words_let_nothing_run() {
    let (home, hook) = held_on_a_page("typing_guard_ms = 0");
    let mut browser = Chromium::start(&home);
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    browser.open(&tab).type_text("go for it");
    browser.step(json!(["see", "text=Your reply (not a yes)"]));
    browser
        .step(json!(["click", "[data-says=yes]"]))
        .step(json!(["see", "text=Note (more than an"]))
        .press("Enter");
    assert!(hook.refusal().contains("go for it"));
}

#[test]
fn a_page_that_may_not_open_is_not_waited_on() {
    let (home, hook) = held_on_a_page("http_open = false");
    hook.refusal();
    assert!(!home.path("browser.log").exists());
}

#[test]
fn a_check_in_with_a_picture_gets_no_address_on_the_board() {
    let (home, _inbox) = home_with_inbox();
    home.run(&["away", "on"]).succeeds();
    let picture = include_bytes!("../../fixtures/pictures/sky.png");
    std::fs::write(home.project().join("sky.png"), picture).unwrap();
    let call = json!({"last_assistant_message": "Done: ![sky](sky.png)"});
    let _hook = Hook::start(&home, "check-in", "codex", call);
    let shown = listed(&home);
    assert!(shown.contains("sky") && !shown.contains("http"), "{shown}");
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn a_real_browser_answers_on_the_guards_page() {
    let (home, hook) = held_on_a_page("typing_guard_ms = 0");
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    let mut browser = Chromium::start(&home);
    browser.open(&tab).see(DESTRUCTIVE);
    tab.get().is(404);
    browser.type_text("先别删").press("Enter");
    assert!(hook.refusal().contains("先别删"));
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn the_cookie_of_the_guards_page_answers_nothing_and_a_reload_still_does() {
    let (home, hook) = held_on_a_page("typing_guard_ms = 0");
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    let mut browser = Chromium::start(&home);
    browser.open(&tab).see(DESTRUCTIVE);
    let cookie = browser.run(json!(["cookies"]));
    let cookie = format!("Cookie: {}", cookie.as_str().unwrap());
    for headers in [&[&*cookie][..], &[&cookie, "justaskme-proof: guess"]] {
        let reply = tab.send("POST", &tab.path, headers, "action=send&pick-0=1");
        reply.unwrap().is(403).shows("inbox --web");
    }

    browser.type_text("先别删").step(json!(["reload"]));
    evaluates(&mut browser, "'proof' in script.dataset", json!(false));
    browser
        .step(json!(["lose", "#banner:not(:empty)"]))
        .press("Enter");
    assert!(hook.refusal().contains("先别删"));
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn the_standing_pages_address_from_a_browsers_history_answers_no_hook() {
    let home = in_a_turn(Home::new());
    home.configure("typing_guard_ms = 0");
    let page = Standing::start(&home);
    let mut browser = Chromium::start(&home);
    browser.open(&page.tab);
    let hook = Hook::start(&home, "approvals", "claude", shell("npm ci"));
    let reader = page.form("npm ci").post("action=send&pick-0=1");
    reader.is(403).shows("inbox --web");
    browser.click("radio", "No").press("Enter");
    assert_eq!(
        hook.reply()["hookSpecificOutput"]["decision"]["behavior"],
        "deny"
    );
}

#[test]
#[ignore = "needs Chromium; run scripts/test"]
fn a_restarted_browser_gets_back_in_and_its_profile_answers_no_hook() {
    let home = in_a_turn(Home::new());
    home.configure("typing_guard_ms = 0");
    let (page, profile) = (Standing::start(&home), home.outside("profile"));
    let mut browser = Chromium::start(&home);
    browser.step(json!(["openProfile", profile, page.tab.address]));
    let proof = browser.run(json!(["evaluate", "script.dataset.proof"]));
    drop(page.tab.connect());
    let hook = Hook::start(&home, "approvals", "claude", shell("npm ci"));
    browser
        .step(on_show("npm ci"))
        .type_text("not before lunch");
    browser.step(json!(["quit"]));

    let files = fs_extra::dir::get_dir_content(&profile).unwrap().files;
    let mut readable: Vec<u8> = files.iter().flat_map(std::fs::read).flatten().collect();
    // Some of it is UTF-16.
    readable.retain(|&byte| byte != 0);
    let holds = |text: &str| memchr::memmem::find(&readable, text.as_bytes()).is_some();
    assert!(holds(&page.tab.path[1..]) && holds("not before lunch"));
    assert!(!holds(proof.as_str().unwrap()));

    browser.step(json!(["openProfile", profile, page.tab.address]));
    browser.see("To answer this one, run").press("Enter");
    assert_eq!(browser.text_in("Your reply"), "not before lunch");
    page.form("npm ci").post("action=send&pick-0=1").is(403);

    // One tab is admitted, and with it the other, even across a reload.
    let again = home.run(&["inbox", "--web", "--no-open"]).succeeds();
    browser.step(json!([
        "newTab",
        address_in(&again.stderr).unwrap().address
    ]));
    browser
        .see("npm ci")
        .step(json!(["close"]))
        .step(json!(["tab", 1]));
    browser.step(json!(["lose", "#banner:not(:empty)"]));
    browser.step(json!(["reload"])).step(on_show("npm ci"));
    browser
        .step(json!(["lose", "#banner:not(:empty)"]))
        .press("Enter");
    assert!(hook.reply().to_string().contains("not before lunch"));
}

#[test]
fn the_pages_history_does_not_show_a_yes_that_was_refused_as_a_yes_that_stands() {
    let home = in_a_turn(Home::new());
    let page = Standing::start(&home);
    let _tab = page.tab.connect();
    for (command, note, stands) in [("npm ci", "", true), ("npm audit", "after+lunch", false)] {
        let hook = Hook::start(&home, "approvals", "claude", shell(command));
        page.form(command)
            .post(&format!("action=send&pick-0=1&note-0={note}"));
        assert_eq!(hook.reply().to_string().contains(r#""allow""#), stands);
        let past = page
            .tab
            .below(&format!("history?q={}", &command[4..]))
            .get();
        assert_eq!(past.body.contains("result answered"), stands, "{past:?}");
        assert_eq!(
            past.body.contains("gave no permission"),
            !stands,
            "{past:?}"
        );
    }
}

#[test]
fn the_page_names_no_digit_for_always() {
    let (home, _hook) = held_on_a_page("");
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    let page = tab.get().is(200).shows("always in this project");
    page.shows("<kbd>1</kbd>–<kbd>2</kbd>");
}
