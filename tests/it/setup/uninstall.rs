use super::*;
use crate::support::Run;

#[test]
fn install_then_uninstall_gives_back_every_byte() {
    for install in [&["install"][..], &["install", "--direct"]] {
        let home = lived_in();
        let before = snapshot(&home);
        home.run(install).succeeds();
        let installed = snapshot_of(home.root());
        home.run(&["uninstall", "--dry-run"])
            .succeeds()
            .says(&format!("-{START}"));
        assert_same(&snapshot_of(home.root()), &installed);
        home.run(&["uninstall"]).succeeds();
        assert_same(&snapshot(&home), &before);
        home.run(&["uninstall"])
            .succeeds()
            .says("nothing to remove");
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn an_empty_home_keeps_only_the_backups() {
    let home = Home::new();
    home.run(&["install"]).succeeds();
    home.run(&["uninstall"]).succeeds();
    assert_eq!(Vec::from_iter(snapshot(&home).into_keys()), [".codex"]);
    assert_eq!(names_in(&home, BACKUPS).len(), 2);
}

#[test]
fn empty_files_and_folders_that_were_there_first_stay() {
    let home = Home::new();
    home.write(CONFIG, "");
    home.write(AGENTS, "");
    home.write(MARKETPLACE, "{}");
    fs::create_dir_all(home.path(".codex/plugins/cache")).unwrap();
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    assert_eq!(json(&home, MARKETPLACE)["name"], "personal");
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn files_that_we_made_stay_once_the_user_has_written_in_them() {
    let home = Home::new();
    home.run(&["install"]).succeeds();
    home.write(CONFIG, format!("model = 'x'\n\n{}", home.read(CONFIG)));
    replace_in(
        &home,
        MARKETPLACE,
        "\"plugins\": [",
        "\"plugins\": [{\"name\": \"notes\"},",
    );
    home.run(&["uninstall"]).succeeds();
    home.child(CONFIG).assert("model = 'x'\n");
    let left = serde_json::json!({"name": "personal", "plugins": [{"name": "notes"}]});
    assert_eq!(json(&home, MARKETPLACE), left);
}

#[test]
fn with_a_lost_or_damaged_receipt_it_removes_what_it_recognises() {
    for (install, damage) in [(&["install"][..], false), (&["install", "--direct"], true)] {
        let home = lived_in();
        for folder in [".codex/skills", ".codex/plugins/cache/personal"] {
            fs::create_dir_all(home.path(folder)).unwrap();
        }
        let before = snapshot(&home);
        home.run(install).succeeds();
        match damage {
            true => home.write(&receipt(&home), "{\"version\":1,"),
            false => fs::remove_dir_all(home.path(".justaskme/receipts")).unwrap(),
        }
        home.run(&["uninstall"]).succeeds();
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn an_install_takes_over_one_whose_data_folder_was_deleted() {
    let home = lived_in();
    home.run(&["install", "--direct"]).succeeds();
    fs::remove_dir_all(home.path(".justaskme")).unwrap();
    let config = home.read(CONFIG);
    home.run(&["install"]).succeeds();
    assert_eq!(home.read(CONFIG), config);
    home.run(&["uninstall"]).succeeds();
    assert_eq!(
        [CONFIG, AGENTS].map(|file| home.read(file)),
        [USER_CONFIG, USER_AGENTS]
    );
}

#[test]
fn it_leaves_the_original_alone_though_that_has_our_id() {
    let home = original::everywhere();
    let before = snapshot_of(home.root());
    home.run(&["uninstall"])
        .succeeds()
        .says("nothing to remove");
    assert_same(&snapshot_of(home.root()), &before);
}

#[test]
fn an_entry_that_now_starts_another_server_stays() {
    let home = lived_in();
    home.run(&["install", "--direct"]).succeeds();
    let theirs = format!("{USER_CONFIG}{}", original::MANUAL_ENTRY);
    home.write(CONFIG, &theirs);
    home.run(&["uninstall"]).succeeds();
    assert_eq!(home.read(CONFIG), theirs);
}

#[test]
fn two_codex_homes_share_the_program_until_the_last_goes() {
    let mut home = Home::new();
    home.write(CONFIG, USER_CONFIG);
    home.write("work/config.toml", USER_CONFIG);
    let before = snapshot(&home);
    home.set_var("CODEX_HOME", home.path("work"));
    home.run(&["install"]).succeeds();
    assert_eq!(names_in(&home, ".codex"), ["config.toml"]);
    home.child(CONFIG).assert(USER_CONFIG);
    home.set_var("CODEX_HOME", "");
    home.run(&["install"]).succeeds();

    home.set_var("CODEX_HOME", home.path("work"));
    let both = snapshot_of(home.root());
    home.run(&["uninstall", "--purge"])
        .exits(1)
        .says("still needed");
    assert_same(&snapshot_of(home.root()), &both);
    home.run(&["uninstall"]).succeeds().says("Still installed");
    home.run(&["uninstall"])
        .succeeds()
        .says("nothing to remove");
    home.child("work/config.toml").assert(USER_CONFIG);

    home.set_var("CODEX_HOME", "");
    home.run(&["install"]).succeeds().says("nothing to do");
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_codex_home_that_was_deleted_holds_nothing_back() {
    for install in [&["install"][..], &["install", "--direct"]] {
        let mut home = lived_in();
        let before = snapshot(&home);
        home.set_var("CODEX_HOME", home.path("trial"));
        home.run(&["install"]).succeeds();
        fs::remove_dir_all(home.path("trial")).unwrap();
        home.set_var("CODEX_HOME", "");
        home.run(install).succeeds();
        home.run(&["uninstall", "--purge"]).succeeds();
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn settings_stay_until_a_purge_and_backups_stay_after_it() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    home.configure("log = 'debug'\n");
    home.run(&["uninstall"]).succeeds().says("settings");
    home.run(&["uninstall", "--purge", "--dry-run"])
        .succeeds()
        .says("would be deleted");
    assert_eq!(names_in(&home, ".justaskme"), ["config.toml"]);
    home.run(&["uninstall", "--purge"]).succeeds();
    home.child(".justaskme").assert(missing());
    assert_eq!(names_in(&home, BACKUPS).len(), 2);
}

#[test]
fn a_purge_of_a_folder_that_holds_other_things_deletes_only_ours() {
    let mut home = lived_in();
    home.write(".local/bin/tool", "theirs");
    home.write(".local/history-of-rome.txt", "theirs");
    let before = snapshot(&home);
    home.set_var("JUSTASKME_HOME", home.path(".local"));
    home.run(&["install"]).succeeds();
    home.run(&["config", "set", "log", "debug"]).succeeds();
    home.run(&["uninstall", "--purge"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_purge_spares_another_program_s_files_that_have_our_names() {
    let mut home = lived_in();
    home.write(".codex/history.jsonl", "{\"session_id\":\"1\"}\n");
    home.write(".codex/credentials.toml", "[registry]\ntoken = 'theirs'\n");
    let before = snapshot(&home);
    home.set_var("JUSTASKME_HOME", home.path(".codex"));
    home.run(&["install"]).succeeds();
    home.run(&["uninstall", "--purge"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn an_entry_of_the_user_s_that_names_the_program_is_pointed_out() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    let command = toml_edit::Value::from(home.path(PROGRAM).to_str().unwrap());
    let entry = format!("\n[mcp_servers.human_input]\ncommand = {command}\n");
    append_to(&home, CONFIG, &entry);
    home.run(&["uninstall"]).succeeds().says("uninstall again");
    assert!(home.read(CONFIG).ends_with(&entry));
    home.run(&["uninstall"]).succeeds();
    home.child(CONFIG).assert(USER_CONFIG);
}

#[test]
fn the_installed_program_can_uninstall_itself() {
    let mut home = lived_in();
    let before = snapshot(&home);
    home.set_var("TEMP", home.project());
    home.run(&["install"]).succeeds();
    Run::of(
        home.program(home.path(PROGRAM))
            .args(["uninstall", "--purge"]),
    )
    .succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_block_that_the_user_copied_is_pointed_out() {
    const OVERRIDE: &str = ".codex/AGENTS.override.md";
    for home in [lived_in(), Home::new()] {
        home.run(&["install"]).succeeds();
        home.write(OVERRIDE, home.read(AGENTS));
        home.run(&["uninstall"])
            .succeeds()
            .says("AGENTS.override.md has a copy");
    }
}
