//! justaskme's own settings and records.

use super::*;

const SETTINGS: &str = ".justaskme/config.toml";
const DOTENV: &str = ".codex/.env";

#[test]
fn a_bad_setting_is_named_with_its_line() {
    let home = installed(&[]);
    home.configure("notify = false\ntimeout_ms = 5\n");
    failure(&home, "settings")
        .points_at(SETTINGS, "timeout_ms")
        .yields_to_its_command();
}

#[test]
fn a_bad_variable_is_named() {
    let mut home = installed(&[]);
    home.set_var("HIM_FALLBACK", "sometimes");
    failure(&home, "settings")
        .says("sometimes")
        .advises("unset HIM_FALLBACK");
    home.set_var("HIM_FALLBACK", "");
    assert_healthy(&home);
}

#[test]
fn a_bad_variable_in_codex_s_env_file_is_named_with_its_line() {
    let home = installed(&[]);
    home.write(
        DOTENV,
        "API_KEY=secret\r\nexport HIM_FALLBACK='sometimes'\r\n",
    );
    failure(&home, "codex.variables")
        .points_at(DOTENV, "HIM_FALLBACK")
        .advises("Correct or delete");
    append(&home, DOTENV, "HIM_FALLBACK = http # the last one counts\n");
    assert_healthy(&home);
    finding(&home, &[], "codex.variables", "ok")
        .says(":3: HIM_FALLBACK=http overrides the setting");
}

#[test]
fn a_wait_set_in_codex_s_env_file_is_held_against_its_limit() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "86460", "3600");
    assert_healthy(&home);
    home.write(DOTENV, "HIM_TIMEOUT_MS=\"7200000\"\n");
    warning(&home, "codex.timeout")
        .says("may wait 2h")
        .yields_to_fix();
}

#[test]
fn another_data_folder_in_codex_s_env_file_is_named() {
    let home = installed(&[]);
    home.write(DOTENV, "# JUSTASKME_HOME=/old\nJUSTASKME_HOME=/elsewhere\n");
    warning(&home, "codex.variables")
        .points_at(DOTENV, "elsewhere")
        .advises("delete it there");
    replace(&home.path(DOTENV), "JUSTASKME_HOME=/elsewhere", "");
    assert_healthy(&home);
}

#[test]
fn a_rule_that_went_with_the_receipt_is_written_again() {
    let home = installed(&[]);
    fs::remove_file(receipt(&home)).unwrap();
    home.write(".codex/AGENTS.md", "");
    warning(&home, "codex.rule").yields_to_fix();
}

#[test]
fn a_misspelt_setting_is_a_warning() {
    let home = installed(&[]);
    home.configure("notify = false\nfallbak = \"http\"\n");
    warning(&home, "settings").points_at(SETTINGS, "fallbak");
    replace(&home.path(SETTINGS), "fallbak", "fallback");
    assert_healthy(&home);
}

#[test]
fn a_damaged_receipt_is_written_again() {
    let home = installed(&[]);
    write(&receipt(&home), "{");
    warning(&home, "codex.receipt")
        .says("damaged")
        .yields_to_its_command();
}

#[test]
#[cfg(debug_assertions)]
fn a_journal_left_by_a_killed_command_is_cleaned_up() {
    let home = installed(&[]);
    let leaves_a_journal = |step| {
        let mut switch = home.command(&["install", "--direct"]);
        switch
            .env("JUSTASKME_FAULT", format!("kill:{step}"))
            .output()
            .unwrap();
        checks(&home, &[])
            .iter()
            .any(|check| check["id"] == "journal")
    };
    assert!((1..20).any(leaves_a_journal));
    failure(&home, "journal")
        .says("interrupted")
        .yields_to_fix();
}

#[test]
#[cfg(unix)]
fn a_read_only_data_folder_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let home = installed(&[]);
    let set_mode = |mode| {
        fs::set_permissions(home.path(".justaskme"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(0o500);
    warning(&home, "data")
        .says("read-only")
        .advises("Make it writable");
    set_mode(0o700);
    assert_healthy(&home);
}

#[test]
fn the_day_that_human_interaction_waits_is_held_against_the_limit() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "86460", "3600");
    home.configure("human_interaction = true\ntimeout_ms = 60000\n");
    assert_healthy(&home);
    home.configure("human_interaction = true\n");
    warning(&home, "codex.timeout").yields_to_fix();
}

#[test]
fn a_damaged_journal_is_not_left_to_fix() {
    let home = installed(&[]);
    home.write(".justaskme/journal.json", "{");
    failure(&home, "journal")
        .says("damaged")
        .advises("Delete it");
    fs::remove_file(home.path(".justaskme/journal.json")).unwrap();
    assert_healthy(&home);
}

#[test]
fn a_receipt_that_cannot_be_read_is_not_called_damaged() {
    let home = installed(&[]);
    let path = receipt(&home);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    warning(&home, "codex.receipt").says("cannot read");
}
