//! Windows' spellings of a path, and files that it will not let go.

use super::*;
use crate::support::Run;
use crate::windows::hold;

fn command_in_config(home: &Home) -> String {
    let config = config(home);
    config["mcp_servers"]["human_input"]["command"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn each_spelling_of_the_home_names_the_same_install_and_none_reaches_the_config() {
    let mut home = lived_in();
    let (before, plain) = (snapshot(&home), home.root().to_str().unwrap().to_owned());
    let spellings = [
        format!(r"\\?\{plain}"),
        plain.replace('\\', "/"),
        format!(r"{plain}\"),
    ];
    home.set_var("USERPROFILE", &spellings[0]);
    home.run(&["install", "--direct"]).succeeds();
    assert_eq!(
        command_in_config(&home),
        format!(r"{plain}\.justaskme\bin\justaskme.exe")
    );
    let installed = snapshot_of(home.root());
    for spelling in &spellings {
        home.set_var("USERPROFILE", spelling);
        home.set_var("CODEX_HOME", Path::new(spelling).join(".codex"));
        home.run(&["install"]).succeeds();
        assert_same(&snapshot_of(home.root()), &installed);
    }
    home.set_var("CODEX_HOME", home.path(".CODEX"));
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn paths_past_260_characters_are_installed_and_removed() {
    let mut home = Home::new();
    let folder = format!("{0}/{0}/codex", "deep".repeat(35));
    home.write(&format!("{folder}/config.toml"), USER_CONFIG);
    home.set_var("CODEX_HOME", home.path(&folder));
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    let installed = snapshot_of(home.root());
    home.run(&["install"]).succeeds();
    assert_same(&snapshot_of(home.root()), &installed);
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_file_that_another_program_holds_stops_the_command_with_nothing_changed() {
    let home = lived_in();
    for command in ["install", "uninstall"] {
        let before = snapshot_of(home.root());
        let held = hold(&home.path(CONFIG));
        home.run(&[command])
            .exits(1)
            .says("config.toml")
            .says("close any program");
        drop(held);
        assert_same(&snapshot_of(home.root()), &before);
        home.run(&[command]).succeeds();
    }
}

#[test]
fn a_copy_that_was_running_is_deleted_by_the_next_command() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    Run::of(home.program(home.path(PROGRAM)).arg("uninstall")).succeeds();
    home.run(&["uninstall"]).succeeds();
    assert_eq!(walk(&home.outside("temp")), [] as [PathBuf; 0]);
}

#[test]
fn a_purge_that_cannot_move_the_running_program_deletes_the_rest_and_says_so() {
    let mut home = lived_in();
    home.set_var("TEMP", "");
    home.run(&["install"]).succeeds();
    let set_secret = ["config", "set", "feishu.app_secret", "-"];
    home.run_with_input(&set_secret, "secret").succeeds();
    let mut installed = home.program(home.path(PROGRAM));
    let run = Run::of(installed.args(["uninstall", "--purge"])).exits(1);
    run.says("close any program");
    assert_eq!(names_in(&home, ".justaskme"), ["bin"]);
    home.run(&["uninstall", "--purge"]).succeeds();
    home.child(".justaskme").assert(missing());
}
