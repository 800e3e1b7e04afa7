//! A package manager has upgraded its own program, and hosts still start our older copy.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use super::commands::{command_with, off_path, paste};
use crate::support::terminal::Terminal;
use crate::support::{BINARY, Home, Run};

const COPY: &str = ".justaskme/bin/justaskme";
pub const OLDER: &str = "0.0.1";

/// Makes every receipt say that `version` wrote it.
pub fn date_receipts(home: &Home, version: &str) {
    for receipt in fs::read_dir(home.path(".justaskme/receipts")).unwrap() {
        let name = receipt.unwrap().file_name().into_string().unwrap();
        home.edit_json(&format!(".justaskme/receipts/{name}"), |receipt| {
            receipt["justaskme"] = version.into();
        });
    }
}

fn installed_by(version: &str, hosts: &[&str]) -> Home {
    let home = off_path();
    for host in hosts {
        home.run(&["install", "--host", host]).succeeds();
    }
    date_receipts(&home, version);
    home.write(COPY, "another version");
    home
}

/// All that a line of shell shows in a terminal.
pub fn in_terminal(home: &Home, line: &str) -> String {
    let script = format!("{line}\necho \"ended with $?.\"; read -r _");
    let terminal = Terminal::start_sized(home.program("/bin/sh").args(["-c", &script]), 500, 50);
    terminal.expect("ended with 0.")
}

fn shown(home: &Home, arguments: &str) -> String {
    in_terminal(home, &format!("'{BINARY}' {arguments}"))
}

#[test]
fn a_person_is_given_the_command_that_upgrades_just_the_hosts_that_they_have() {
    for (language, hosts, ending) in [
        ("en", &["codex"][..], " install"),
        ("zh", &["claude"], " install --host claude"),
        (
            "en",
            &["cursor", "codex"],
            " install --host codex --host cursor",
        ),
    ] {
        let mut home = installed_by(OLDER, hosts);
        home.set_var("JUSTASKME_LANG", language);
        let said = shown(&home, "history >/dev/null");
        assert!(said.contains(OLDER), "{said}");
        let command = command_with(&said, " install");
        assert!(command.ends_with(ending), "{command}");
        paste(&home, command).succeeds().says(OLDER);
        assert!(!shown(&home, "history").contains(OLDER));
    }
}

#[test]
fn nothing_that_a_program_reads_has_the_reminder() {
    let home = installed_by(OLDER, &["codex"]);
    for arguments in [
        "history --json",
        "history 2>&1 | /bin/cat",
        "serve </dev/null",
        "acp -- /bin/cat </dev/null",
        "hook record </dev/null",
        "completions bash >/dev/null",
        "--version",
    ] {
        let said = shown(&home, arguments);
        assert!(!said.contains(OLDER), "{arguments}: {said}");
    }
}

#[test]
fn there_is_no_reminder_where_install_would_upgrade_nothing() {
    let newer = installed_by("99.0.0", &["codex"]);
    let same = installed_by(env!("CARGO_PKG_VERSION"), &["codex"]);
    let host_deleted = installed_by(OLDER, &["cursor"]);
    fs::remove_dir_all(host_deleted.path(".cursor")).unwrap();
    let copied_by_hand = off_path();
    copied_by_hand.run(&["install"]).succeeds();
    date_receipts(&copied_by_hand, OLDER);
    for home in [off_path(), newer, same, host_deleted, copied_by_hand] {
        let said = shown(&home, "history");
        assert!(!said.contains(" install"), "{said}");
    }
}

#[test]
fn a_program_of_the_same_size_is_upgraded_when_its_packer_gave_both_one_time() {
    let home = off_path();
    let packed = home.outside("justaskme");
    Run::of(home.program("/bin/cp").arg(BINARY).arg(&packed)).succeeds();
    home.run(&["install"]).succeeds();
    let program = fs::read(BINARY).unwrap();
    home.write(COPY, vec![0; program.len()]);
    let npms_time = UNIX_EPOCH + Duration::from_secs(499_162_500);
    for path in [&packed, &home.path(COPY)] {
        let file = fs::File::open(path).unwrap();
        file.set_modified(npms_time).unwrap();
    }
    Run::of(home.program(packed).arg("install")).succeeds();
    assert!(fs::read(home.path(COPY)).unwrap() == program);
}
