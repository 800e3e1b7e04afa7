//! A home that was moved or copied, or has lost its receipts.

use super::*;

const CLAUDE: [&str; 2] = ["--host", "claude"];

fn move_home(from: &Home) -> Home {
    let to = Home::new();
    fs::remove_dir(to.root()).unwrap();
    fs::rename(from.root(), to.root()).unwrap();
    to
}

fn lose_receipts(home: &Home) {
    fs::remove_dir_all(home.path(".justaskme/receipts")).unwrap();
}

#[test]
fn a_moved_home_keeps_its_choices_and_gets_every_byte_back() {
    let home = Home::new();
    home.write(AGENTS, original::block());
    let before = snapshot(&home);
    home.run(&["install", "--direct", "--no-rules"]).succeeds();

    let home = move_home(&home);
    home.run(&["install"]).succeeds();
    assert_eq!(home.read(AGENTS), original::block());
    let command = &config(&home)["mcp_servers"]["human_input"]["command"];
    assert_eq!(command.as_str(), home.path(PROGRAM).to_str());
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_migration_is_restored_after_the_home_has_moved() {
    let home = original::everywhere();
    let before = snapshot(&home);
    let id = backed_up(&home, &["migrate"]);
    let home = move_home(&home);
    home.run(&["restore", &id]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_copied_home_is_purged_without_touching_the_first() {
    let (first, second) = (Home::new(), Home::new());
    first.write(CONFIG, USER_CONFIG);
    let before = snapshot(&first);
    first.run(&["install"]).succeeds();
    let installed = snapshot_of(first.root());
    copy(first.root(), second.root());
    second.run(&["uninstall", "--purge"]).succeeds();
    assert_same(&snapshot(&second), &before);
    assert_same(&snapshot_of(first.root()), &installed);
}

#[test]
fn a_data_folder_moved_out_of_the_home_holds_nothing_back() {
    let mut home = lived_in();
    home.run(&["install", "--direct"]).succeeds();
    fs::rename(home.path(".justaskme"), home.outside("justaskme")).unwrap();
    home.set_var("JUSTASKME_HOME", home.outside("justaskme"));
    home.run(&["uninstall", "--purge"]).succeeds();
    home.child(CONFIG).assert(USER_CONFIG);
    assert!(!home.outside("justaskme").exists());
}

#[test]
fn no_rules_outlives_a_lost_receipt() {
    let home = lived_in();
    home.run(&["install", "--no-rules"]).succeeds();
    lose_receipts(&home);
    home.run(&["install"]).succeeds().says("`--rules` adds it");
    home.child(AGENTS).assert(USER_AGENTS);
}

#[test]
fn the_program_stays_for_a_host_whose_receipt_is_lost() {
    let codex = ["--host", "codex"];
    for [leaving, staying] in [[codex, CLAUDE], [CLAUDE, codex]] {
        let home = lived_in();
        let run = |command: &[&str], host: [&str; 2]| home.run(&[command, &host].concat());
        run(&["install", codex[0], codex[1]], CLAUDE).succeeds();
        lose_receipts(&home);
        run(&["uninstall", "--purge"], leaving)
            .exits(1)
            .says("still needed");
        run(&["uninstall"], leaving)
            .succeeds()
            .says("Still installed");
        home.child(PROGRAM).assert(exists());
        let doctor = home.run(&["doctor"]).succeeds().stdout;
        assert_eq!(doctor.contains("Codex"), staying == codex, "{doctor}");
        home.run(&["uninstall"]).succeeds();
        home.child(".justaskme").assert(missing());
    }
}

#[test]
fn an_install_with_another_data_folder_is_left_to_that_folder_s_receipt() {
    for flags in [&[][..], &["--direct"], &CLAUDE] {
        let mut home = lived_in();
        home.write(".claude/settings.json", "{}");
        let before = snapshot(&home);
        let data_dir = home.path("data");
        home.set_var("JUSTASKME_HOME", &data_dir);
        home.run(&[&["install"], flags].concat()).succeeds();
        let installed = snapshot(&home);

        home.set_var("JUSTASKME_HOME", "");
        let advice = format!("Set JUSTASKME_HOME to {}", data_dir.display());
        home.run(&["uninstall"]).exits(1).says(&advice);
        let report = home.run(&["doctor", "--fix", "--json"]).json();
        let advises = |check: &Value| check["fix"].as_str().is_some_and(|it| it.contains(&advice));
        assert!(
            report["checks"].as_array().unwrap().iter().any(advises),
            "{report}"
        );
        assert_same(&snapshot(&home), &installed);

        home.set_var("JUSTASKME_HOME", &data_dir);
        home.run(&["uninstall", "--purge"]).succeeds();
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn an_install_that_only_writes_the_receipt_says_so() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    home.write(&receipt(&home), "{");
    home.run(&["install"])
        .succeeds()
        .says("receipt is written again");
    home.run(&["install"]).succeeds().says("nothing to do");
}

#[cfg(unix)]
#[test]
#[ignore = "only root can give a folder away"]
fn as_root_a_home_that_another_account_owns_is_warned_of_once() {
    let home = lived_in();
    std::os::unix::fs::chown(home.root(), Some(4242), None).unwrap();
    let run = home
        .run(&["install", "--host", "codex", "--host", "claude"])
        .succeeds();
    assert_eq!(run.stdout.matches("another account (user 4242)").count(), 1);
}
