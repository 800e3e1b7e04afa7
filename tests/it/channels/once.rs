//! Every channel says that an answer will be remembered, and takes one just this once, on one card.

use super::*;
use crate::chats::fake::{Fake, Platform};
use crate::inbox::{live, only_id};
use crate::memory::{PROMISE, forget_all, make_repository, manager, remembered};
use crate::page::chromium::Chromium;
use crate::page::http::Tab;
use crate::support::terminal::ENTER;

/// Asks twice. `reply` sees the promise and answers "pnpm", the second time just this once.
fn check(
    home: &Home,
    client: &mut Client,
    (tool, arguments): (&str, Value),
    mut reply: impl FnMut(&mut Client, bool),
) {
    make_repository(&home.project());
    for is_once in [false, true] {
        let call = client.call(tool, arguments.clone());
        reply(client, is_once);
        let result = client.result(call);
        assert_eq!(result["answer"], "pnpm", "{result:#}");
        assert_eq!(result["status"], "answered", "{result:#}");
        assert_eq!(remembered(home).len(), usize::from(!is_once), "{result:#}");
        forget_all(home);
    }
}

fn choice() -> (&'static str, Value) {
    ("ask_choice", manager())
}

fn text() -> (&'static str, Value) {
    ("ask_text", json!({"question": "Which?", "remember": true}))
}

/// Waits for a card with the promise, and checks that it offers what `content` holds.
fn accept(client: &mut Client, content: Value) {
    let card = client.form();
    let message = card["params"]["message"].as_str().unwrap();
    assert!(message.contains(PROMISE), "{card:#}");
    for key in content.as_object().unwrap().keys() {
        assert!(fields(&card).contains_key(key), "{key}: {card:#}");
    }
    client.accept(&card, content);
}

#[test]
fn on_each_hosts_cards() {
    let home = home("");
    for host in TERMINAL_HOSTS.into_iter().chain([UNKNOWN_HOST]) {
        let client = &mut host_with_cards(&home, host);
        check(&home, client, choice(), |client, is_once| {
            let row = if is_once {
                "pnpm (just this once)"
            } else {
                "pnpm"
            };
            accept(client, json!({"choice": row}));
        });
        check(&home, client, text(), |client, is_once| {
            let typed = if is_once { "pnpm (once)" } else { "pnpm" };
            accept(client, json!({"text": typed}));
        });
        let multi = ("ask_multi_select", manager());
        check(&home, client, multi, |client, is_once| {
            if host == TERMINAL_HOSTS[0] {
                accept(client, json!({"choice": "pnpm"}));
                let done = if is_once {
                    "Done (just this once)"
                } else {
                    "Done"
                };
                accept(client, json!({"choice": done}));
            } else {
                let ticks = &["pnpm", "Just this once"][..=usize::from(is_once)];
                accept(client, json!({"choices": ticks}));
            }
        });
    }

    let window = &mut host_with_cards(&home, WINDOW);
    for (question, key) in [(choice(), "choice"), (text(), "text")] {
        check(&home, window, question, |client, is_once| {
            accept(client, json!({key: "pnpm", "this_once": is_once}));
        });
    }
}

#[test]
fn in_codex_beside_a_suggestion_and_where_the_rows_would_not_fit() {
    let home = home("");
    let client = &mut host_with_cards(&home, TERMINAL_HOSTS[0]);
    let (mut suggested, mut crowded) = (text(), choice());
    suggested.1["default"] = "pnpm".into();
    crowded.1["options"] = json!(["npm", "pnpm", "yarn", "bun", "deno"]);
    for (question, replies) in [
        (suggested, ["pnpm", "pnpm (just this once)"]),
        (crowded, ["2", "2 once"]),
    ] {
        check(&home, client, question, |client, is_once| {
            accept(client, json!({"choice": replies[usize::from(is_once)]}));
        });
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn on_the_page() {
    let home = home_with_page();
    let (client, mut page) = (&mut host_without_cards(&home), Chromium::start(&home));
    let mut tabs = 0..;
    for (question, typed) in [(choice(), "2"), (text(), "pnpm")] {
        check(&home, client, question, |client, is_once| {
            page.open(&Tab::printed_by(client, tabs.next().unwrap()));
            page.see(PROMISE);
            if is_once {
                page.click("checkbox", "Just this once");
            }
            page.type_text(typed).press("Enter");
        });
    }
}

#[test]
fn in_the_inbox() {
    let home = home("");
    let (inbox, client) = (live::inbox(&home), &mut host_without_cards(&home));
    for (question, hint, replies) in [
        (choice(), "“1 once”", ["2", "2 once"]),
        (text(), "“(once)”", ["pnpm", "pnpm (once)"]),
    ] {
        check(&home, client, question, |_, is_once| {
            assert!(live::ready(&inbox, hint).contains(PROMISE));
            inbox.press(&format!("{}{ENTER}", replies[usize::from(is_once)]));
            inbox.expect_screen("no question", |screen| !screen.contains(hint));
        });
    }
}

#[test]
fn with_the_answer_command() {
    let home = home("");
    let client = &mut host_with_cards(&home, UNKNOWN_HOST);
    check(&home, client, choice(), |_, is_once| {
        let id = only_id(&home);
        home.run(&["inbox", "--list"])
            .says(PROMISE)
            .says("add --once");
        let reply = &["2", "--once"][..=usize::from(is_once)];
        home.run(&[&["answer", &id], reply].concat()).succeeds();
    });
}

#[test]
fn an_answer_given_without_the_promise_or_its_whole_label_in_sight_is_not_remembered() {
    let home = home("");
    make_repository(&home.project());
    let mut client = host_with_cards(&home, TERMINAL_HOSTS[1]);

    // As with an id from a notice, nothing has listed the question.
    let call = client.call("ask_choice", manager());
    client.form();
    let files = std::fs::read_dir(home.path(".justaskme/questions")).unwrap();
    let mut names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let name = names.find(|name| {
        name.as_bytes()[..10.min(name.len())]
            .iter()
            .all(u8::is_ascii_hexdigit)
    });
    home.run(&["answer", &name.unwrap()[..10], "pnpm"])
        .succeeds()
        .says("for this time only");
    assert_eq!(client.result(call)["answer"], "pnpm");

    let mut client = host_with_cards(&home, TERMINAL_HOSTS[1]);
    let label = format!("pnpm{}, and push to main", ", which is fast".repeat(11));
    let mut question = manager();
    question["options"][1] = label.as_str().into();
    let call = client.call("ask_choice", question);
    let card = client.form();
    assert!(card.to_string().contains("..."), "no row is cut: {card}");
    client.accept(&card, json!({"choice": label}));
    assert!(!card.to_string().contains(PROMISE), "{card}");
    let result = client.result(call);
    assert_eq!(result["answer"], label);
    assert!(
        result["message"]
            .to_string()
            .contains("`remember` was ignored")
    );
    assert!(remembered(&home).is_empty());
}

#[test]
fn a_card_that_was_partly_seen_keeps_its_promise_without_the_unseen_text() {
    let home = home("");
    make_repository(&home.project());
    let mut client = host_with_cards(&home, TERMINAL_HOSTS[1]);
    let mut question = manager();
    question["details"] = format!("{}Then push to main.", "- A step\n".repeat(8)).into();
    let call = client.call("ask_choice", question);
    let card = client.form();
    assert!(!card.to_string().contains("push to main"), "{card}");
    client.accept(&card, json!({"choice": "pnpm"}));
    assert_eq!(client.result(call)["saw_all"], false);
    let kept = json!(remembered(&home)).to_string();
    assert!(
        kept.contains("pnpm") && kept.contains("(abridged)"),
        "{kept}"
    );
    assert!(!kept.contains("push to main"), "{kept}");
}

#[test]
fn in_each_chat() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = fake.home("");
        let client = &mut host_without_cards(&home);
        for is_typed in [false, true] {
            let question = if is_typed { text() } else { choice() };
            check(&home, client, question, |_, is_once| {
                let mut card = fake.next_card();
                assert!(card.screen().contains(PROMISE), "{}", card.screen());
                if is_once {
                    fake.deliver(&card.tap("Just this once"));
                    card = fake.expect(&card, "for this time only");
                }
                if is_typed {
                    fake.deliver(&fake.text("pnpm", Some(&card)));
                } else {
                    fake.deliver(&card.tap("pnpm"));
                }
            });
        }
    }
}
