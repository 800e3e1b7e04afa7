//! A command that the person has just confirmed on a card.

use super::*;
use crate::page::http::Tab;
use crate::support::Client;

const ASKS: &str = "Clean up?\n```sh\nrm -r 构建\n```";

fn confirm(home: &Home, question: &str, said: &[&str]) {
    let mut client = Client::with_forms(home);
    let call = client.call("ask_confirm", json!({"question": question}));
    answer(home, said);
    client.result(call);
}

fn guard(home: &Home, command: &str) -> Hook {
    Hook::start(home, "guard", "codex", shell(command))
}

#[test]
fn it_passes_once_and_no_other_command_does() {
    let home = in_a_turn(Home::new());
    home.configure("history = false");
    confirm(&home, ASKS, &["yes"]);
    for other in ["rm -r 构建 src", "rm -r 构", "rm -r 构建; rm -r src"] {
        guard(&home, other).refusal();
    }
    guard(&home, DESTRUCTIVE).lets_through();
    guard(&home, DESTRUCTIVE).refusal();
}

#[test]
fn only_a_plain_yes_counts() {
    let home = in_a_turn(Home::new());
    for said in [&["no"][..], &["--note", "yes"], &["yes", "--note", "later"]] {
        confirm(&home, ASKS, said);
        guard(&home, DESTRUCTIVE).refusal();
    }
}

#[test]
fn in_another_folder_it_passes_only_if_the_card_named_that() {
    let home = in_a_turn(Home::new());
    let mut call = shell(DESTRUCTIVE);
    call["cwd"] = json!(home.root());
    let elsewhere = || Hook::start(&home, "guard", "codex", call.clone());
    confirm(&home, ASKS, &["yes"]);
    elsewhere().refusal();
    let naming = format!("{ASKS}\nin `{}`", home.root().display());
    confirm(&home, &naming, &["yes"]);
    guard(&home, DESTRUCTIVE).refusal();
    elsewhere().lets_through();
}

#[test]
fn a_yes_through_an_address_on_the_board_counts_only_with_full_access() {
    let home = in_a_turn(Home::new());
    home.configure("fallback = 'http'\nhttp_open = false");
    let mut client = Client::without_forms(&home);
    let call = client.call("ask_confirm", json!({"question": ASKS}));
    let tab = Tab::printed_by(&client, 0);
    assert!(listed(&home).contains(&tab.address));
    tab.post("action=send&pick-0=1").is(200);
    assert_eq!(client.result(call)["confirmed"], true);
    guard(&home, DESTRUCTIVE).refusal();
    let full_access = json!({"sandbox_policy": {"type": "danger-full-access"}});
    start_turn(&home, "user", full_access);
    guard(&home, DESTRUCTIVE).lets_through();
}

#[test]
fn a_purge_removes_what_was_not_used() {
    let home = Home::new();
    confirm(&home, ASKS, &["yes"]);
    assert!(home.path(".justaskme/confirmed").is_dir());
    home.run(&["uninstall", "--purge"]).succeeds();
    assert!(!home.path(".justaskme/confirmed").exists());
}
