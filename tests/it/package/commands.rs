//! A command that we print runs as printed, wherever the program is.

use std::path::{Path, PathBuf};

use crate::support::{BINARY, Home, Run};

const INSTALLED: &str = "~/.justaskme/bin/justaskme";

pub fn off_path() -> Home {
    let mut home = Home::new();
    home.set_var("JUSTASKME_COMMAND", "");
    home.set_var("PATH", home.outside("nothing"));
    home
}

/// The first command between backticks that has `words`.
#[track_caller]
pub fn command_with<'a>(output: &'a str, words: &str) -> &'a str {
    let mut commands = output.split('`').skip(1).step_by(2);
    commands.find(|it| it.contains(words)).expect(output)
}

pub fn paste(home: &Home, command: &str) -> Run {
    Run::of(home.program("/bin/sh").args(["-c", command]))
}

#[test]
fn before_an_install_it_is_the_program_that_ran_and_after_it_the_installed_copy() {
    for language in ["en", "zh"] {
        let mut home = off_path();
        home.set_var("JUSTASKME_LANG", language);
        let said = home.run(&["restore", "nothing"]).exits(1).stderr;
        paste(&home, command_with(&said, " backups")).succeeds();

        let said = home.run(&["install", "--host", "claude"]).succeeds().stdout;
        let command = command_with(&said, "--add-to-path");
        assert_eq!(
            command,
            format!("{INSTALLED} install --add-to-path --host claude")
        );
        paste(&home, command).succeeds().says(".profile");
        assert!(!home.path(".codex").exists());
    }
}

#[test]
fn a_data_folder_with_any_name_is_quoted() {
    let mut home = off_path();
    home.set_var("JUSTASKME_HOME", home.outside(r#"it's "$my" \ 数据;*"#));
    let said = home.run(&["install"]).succeeds().stdout;
    paste(&home, command_with(&said, "--add-to-path")).succeeds();
}

#[test]
fn the_name_is_used_only_when_path_leads_to_this_very_program() {
    let mut home = off_path();
    let says_name = |home: &Home| {
        let said = home.run(&["restore", "nothing"]).stderr;
        said.contains("`justaskme backups`")
    };
    home.set_var("PATH", Path::new(BINARY).parent().unwrap());
    assert!(says_name(&home));
    std::fs::create_dir(home.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", home.path("bin/justaskme")).unwrap();
    home.set_var("PATH", home.path("bin"));
    assert!(!says_name(&home));
}

/// A folder that holds the program under its name.
fn folder_with_program(home: &Home, folder: &str) -> PathBuf {
    let folder = home.outside(folder);
    std::fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(BINARY, folder.join("justaskme")).unwrap();
    folder
}

#[test]
fn a_folder_that_npx_or_uvx_lends_to_path_does_not_count_but_one_behind_it_does() {
    for lent in ["node_modules/.bin", "venv/bin"] {
        let mut home = off_path();
        let lent = folder_with_program(&home, lent);
        if lent.ends_with("venv/bin") {
            std::fs::write(home.outside("venv/pyvenv.cfg"), "").unwrap();
        }
        home.set_var("PATH", &lent);
        let advice = format!("`{INSTALLED} install --add-to-path`");
        home.run(&["install"]).succeeds().says(&advice);

        let both = [lent, home.path(".justaskme/bin")];
        home.set_var("PATH", std::env::join_paths(both).unwrap());
        home.run(&["restore", "nothing"])
            .says("`justaskme backups`");
    }
}

#[test]
fn doctor_json_and_help_give_the_path_too() {
    let home = off_path();
    home.run(&["install"]).succeeds();
    home.write(".codex/config.toml", "");
    home.run(&["doctor", "--json"])
        .says(&format!("`{INSTALLED} install`"));
    home.run(&["install", "--help"])
        .says(&format!("type {INSTALLED} in place of"));
    home.run(&["install"]).succeeds();
    home.write(".codex/AGENTS.md", "");
    let said = home.run(&["doctor"]).stdout;
    let in_verdict = said.lines().last().unwrap();
    assert!(
        in_verdict.contains(&format!("{INSTALLED} doctor --fix")),
        "{said}"
    );
    paste(&home, command_with(&said, "--fix"));
    assert!(home.read(".codex/AGENTS.md").contains("human_input"));
}

fn with_a_setting() -> Home {
    let home = off_path();
    home.run(&["install"]).succeeds();
    home.run(&["config", "set", "notify", "false"]).succeeds();
    home
}

#[test]
fn an_uninstall_by_another_copy_offers_that_copy_for_the_purge() {
    let home = with_a_setting();
    let said = home.run(&["uninstall"]).succeeds().stdout;
    paste(&home, command_with(&said, "--purge")).succeeds();
    assert!(!home.path(".justaskme").exists());
}

#[test]
fn an_uninstall_that_deleted_its_own_program_says_what_to_delete() {
    let uninstall = |home: &Home| paste(home, &format!("{INSTALLED} uninstall")).succeeds();
    let alone = uninstall(&with_a_setting()).says("delete that folder");
    assert!(!alone.stdout.contains("--purge"));

    let home = with_a_setting();
    home.write(".justaskme/thesis.tex", "mine");
    let said = uninstall(&home).stdout;
    assert!(
        said.ends_with("delete these:\n  ~/.justaskme/config.toml\n"),
        "{said}"
    );
}

#[test]
fn a_command_in_the_users_own_text_stays_as_it_is() {
    let home = off_path();
    home.run(&["restore", "run justaskme inbox"])
        .says("run justaskme inbox");
}
