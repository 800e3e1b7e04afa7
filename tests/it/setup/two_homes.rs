//! Two Codex homes that both had the original, and share its listing.

use super::original::{add_plugin, node_server};
use super::*;

/// The home, with `CODEX_HOME` naming the second, and the id of each migration.
fn both_migrated() -> (Home, [String; 2]) {
    let mut home = lived_in();
    add_plugin(&home, "just-ask-me", "personal", &node_server());
    copy(&home.path(".codex"), &home.path("work"));
    home.run(&["migrate", "--dry-run"])
        .says("All Codex homes share");
    let first = backed_up(&home, &["migrate"]);
    home.set_var("CODEX_HOME", home.path("work"));
    let second = backed_up(&home, &["migrate"]);
    (home, [first, second])
}

#[test]
fn restoring_the_first_keeps_the_settings_and_warns_of_the_second() {
    let (mut home, [first, _]) = both_migrated();
    let settings = home.read(SETTINGS);
    home.set_var("CODEX_HOME", "");
    home.run(&["restore", &first])
        .succeeds()
        .says("work) shares")
        .says("migrate --direct");
    assert_eq!(home.read(SETTINGS), settings);

    home.set_var("CODEX_HOME", home.path("work"));
    home.run(&["migrate", "--direct"]).succeeds();
    home.run(&["doctor"]).succeeds();
    assert_eq!(names_in(&home, CACHE), [original::VERSION]);
}

#[test]
fn restoring_the_second_warns_until_the_first_is_restored_too() {
    let (mut home, [first, second]) = both_migrated();
    home.run(&["restore", &second])
        .succeeds()
        .says("still lists justaskme");
    home.set_var("CODEX_HOME", "");
    let run = home.run(&["restore", &first]).succeeds();
    assert!(!run.stdout.contains("warning:"), "{}", run.stdout);
    assert!(home.read(MARKETPLACE).contains("./plugins/just-ask-me"));
    home.child(SETTINGS).assert(missing());
}
