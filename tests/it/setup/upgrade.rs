use serde_json::json;

use super::*;
use crate::support::{Client, Run};

#[test]
fn an_upgrade_leaves_what_a_fresh_install_would() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    let fresh = snapshot(&home);
    make_older(&home);
    home.run(&["install"]).succeeds().says("from 0.0.1");
    assert_same(&snapshot(&home), &fresh);
}

#[test]
fn edits_made_before_an_upgrade_survive_it_and_the_uninstall() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    append_to(&home, AGENTS, "\nBelow the block.\n");
    replace_in(&home, CONFIG, "gpt-5.5", "gpt-6");
    let agents = home.read(AGENTS);
    make_older(&home);
    home.run(&["install"]).succeeds();
    assert_eq!(home.read(AGENTS), agents);
    home.run(&["uninstall"]).succeeds();
    assert_eq!(
        home.read(AGENTS),
        format!("{USER_AGENTS}\nBelow the block.\n")
    );
    assert_eq!(home.read(CONFIG), USER_CONFIG.replace("gpt-5.5", "gpt-6"));
}

#[test]
fn values_that_an_older_version_wrote_are_updated_and_its_dropped_keys_go() {
    let home = lived_in();
    home.run(&["install", "--direct"]).succeeds();
    let fresh = home.read(CONFIG);
    replace_in(&home, CONFIG, "= 86460", "= 310\nrequired = false");
    replace_in(&home, &receipt(&home), ":86460", ":310,\"required\":false");
    home.run(&["install"]).succeeds();
    assert_eq!(home.read(CONFIG), fresh);
}

#[test]
fn a_skill_that_the_user_edited_is_neither_updated_nor_removed() {
    const SKILL: &str = ".codex/skills/discuss-with-me/SKILL.md";
    let home = lived_in();
    home.run(&["install", "--direct"]).succeeds();
    append_to(&home, SKILL, "Always challenge me.\n");
    home.run(&["install"]).succeeds().says("not updated");
    home.run(&["uninstall"])
        .succeeds()
        .says("you have edited it");
    assert!(home.read(SKILL).ends_with("Always challenge me.\n"));
    assert_eq!(names_in(&home, ".codex/skills"), ["discuss-with-me"]);
    assert_eq!(
        names_in(&home, ".codex/skills/discuss-with-me"),
        ["SKILL.md"]
    );
}

#[test]
fn no_rules_leaves_the_rules_unread_now_and_on_upgrade() {
    let home = lived_in();
    let broken = format!("{START}\nno end\n");
    home.write(AGENTS, &broken);
    home.run(&["install", "--no-rules"]).succeeds();
    home.write(PROGRAM, "an older program");
    home.run(&["install"]).succeeds().says("the program");
    home.run(&["uninstall"]).succeeds();
    assert_eq!(home.read(AGENTS), broken);
}

#[test]
fn the_old_program_keeps_serving_through_an_upgrade_and_an_uninstall() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    let (program, size) = (home.path(PROGRAM), |path| fs::metadata(path).unwrap().len());
    // A byte past its end makes it another program that still runs. A child process writes it,
    // since a handle that is open here while another test forks would keep it from starting.
    append_a_byte(&program);
    let mut old = Client::spawn(home.program(&program).arg("serve"));
    old.initialize("host", "2025-06-18", json!({}));

    for command in ["install", "uninstall"] {
        home.run(&[command]).succeeds().says("the program");
        let ping = old.request("ping", json!({}));
        assert!(old.response(ping)["result"].is_object());
        if command == "install" {
            assert_eq!(size(&*program), size(Path::new(crate::support::BINARY)));
        }
    }
    assert!(!program.exists());
    old.kill();
    home.run(&["uninstall"]).succeeds();
    home.child(".justaskme").assert(missing());
}

#[test]
fn the_installed_program_purges_itself_while_a_question_is_open() {
    let home = lived_in();
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    home.configure("notify = false\nauto_reject_ms = 0\ntyping_guard_ms = 0\nhistory = false\n");
    let mut server = Client::spawn(home.program(home.path(PROGRAM)).arg("serve"));
    server.initialize("host", "2025-06-18", json!({"elicitation": {}}));
    let call = server.call("ask_text", json!({"question": "Name?"}));
    let form = server.form();

    let purge = ["uninstall", "--purge"];
    let run = Run::of(home.program(home.path(PROGRAM)).args(purge));
    let mut after = snapshot(&home);
    server.accept(&form, json!({"text": "Ada"}));
    assert_eq!(server.result(call)["answer"], "Ada");

    // FAT and wine keep a deleted file for as long as it is open.
    if cfg!(windows) && run.stderr.contains("Close any agent") {
        server.kill();
        home.run(&purge).succeeds();
        after = snapshot(&home);
    } else {
        run.succeeds();
    }
    assert_same(&after, &before);
}

#[cfg(unix)]
fn append_a_byte(file: &Path) {
    // In a new file: macOS kills a program that was changed in place after it had run.
    let script = r#"cp "$0" "$0.new" && echo >> "$0.new" && mv "$0.new" "$0""#;
    let mut shell = std::process::Command::new("/bin/sh");
    assert!(
        shell
            .args(["-c", script])
            .arg(file)
            .status()
            .unwrap()
            .success()
    );
}

#[cfg(not(unix))]
fn append_a_byte(file: &Path) {
    let mut file = fs::OpenOptions::new().append(true).open(file).unwrap();
    std::io::Write::write_all(&mut file, b"\n").unwrap();
}

#[test]
fn a_program_damaged_without_a_change_of_size_is_replaced() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    let good = fs::read(home.path(PROGRAM)).unwrap();
    home.write(PROGRAM, vec![0; good.len()]);
    home.run(&["install"]).succeeds().says("the program");
    assert!(fs::read(home.path(PROGRAM)).unwrap() == good);
}

#[test]
fn a_downgrade_is_refused_naming_both_versions() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    let version = env!("CARGO_PKG_VERSION");
    replace_in(&home, &receipt(&home), version, "99.0.0");
    let before = snapshot_of(home.root());
    home.run(&["install", "--direct"])
        .exits(1)
        .says("99.0.0")
        .says(version);
    assert_same(&snapshot_of(home.root()), &before);
}

#[test]
fn a_receipt_or_journal_in_a_newer_format_is_neither_guessed_at_nor_deleted() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    for file in [&receipt(&home), ".justaskme/journal.json"] {
        home.write(file, r#"{"version": 99}"#);
        let before = snapshot_of(home.root());
        for command in ["install", "uninstall"] {
            let error = home.run(&[command, "--json"]).exits(1).json()["error"].take();
            assert_eq!(error["code"], "newer_format");
            assert!(
                error["message"]
                    .as_str()
                    .unwrap()
                    .contains(file.rsplit('/').next().unwrap())
            );
        }
        assert_same(&snapshot_of(home.root()), &before);
    }
}
