//! Other installers, and a host that writes its config while we work.

use std::process::{Child, Stdio};

use super::*;
use crate::support::{Run, wait_for};

pub fn start(home: &Home, arguments: &[&str], fault: &str) -> Child {
    let mut command = home.command(arguments);
    command.env("JUSTASKME_FAULT", fault).stdin(Stdio::piped());
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn finish(child: Child) -> Run {
    Run::from(child.wait_with_output().unwrap()).succeeds()
}

/// Runs `meanwhile` after the command has planned, and before it has changed a file.
#[cfg(debug_assertions)]
pub fn between_plan_and_write(home: &Home, command: &str, meanwhile: impl FnOnce()) {
    let child = start(home, &[command], "pause:2");
    wait_for("the journal", || {
        home.path(".justaskme/journal.json").exists().then_some(())
    });
    meanwhile();
    finish(child);
}

#[test]
fn of_eight_installers_at_once_one_does_the_work() {
    let home = lived_in();
    let before = snapshot(&home);
    for (command, backups) in [("install", 1), ("uninstall", 2)] {
        let children = [(); 8].map(|()| start(&home, &[command, "--json"], ""));
        let reports = children.map(|child| finish(child).json());
        assert_eq!(
            reports
                .iter()
                .filter(|report| report["changed"] == true)
                .count(),
            1
        );
        assert_eq!(names_in(&home, BACKUPS).len(), backups);
    }
    assert_same(&snapshot(&home), &before);
}

#[test]
fn installers_and_uninstallers_at_once_leave_one_state_or_the_other() {
    let home = lived_in();
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    let installed = snapshot(&home);
    let commands = ["uninstall", "install"].into_iter().cycle().take(8);
    let children: Vec<_> = commands
        .map(|command| start(&home, &[command], ""))
        .collect();
    children.into_iter().map(finish).for_each(drop);
    let now = snapshot(&home);
    assert_same(
        &now,
        if now.contains_key(PROGRAM) {
            &installed
        } else {
            &before
        },
    );
}

#[cfg(debug_assertions)]
#[test]
fn what_the_host_writes_between_plan_and_write_is_kept() {
    let home = lived_in();
    let rewritten = "model = 'chosen meanwhile'\n";
    between_plan_and_write(&home, "install", || home.write(CONFIG, rewritten));
    assert!(home.read(CONFIG).starts_with(rewritten) && home.read(CONFIG).contains(PLUGIN_ID));
    let backups = names_in(&home, BACKUPS);
    assert_eq!(backups.len(), 1);
    assert_eq!(
        home.read(&format!("{BACKUPS}/{}/config.toml", backups[0])),
        rewritten
    );

    between_plan_and_write(&home, "uninstall", || {
        replace_in(&home, CONFIG, "meanwhile", "again")
    });
    home.child(CONFIG).assert("model = 'chosen again'\n");
}

#[cfg(debug_assertions)]
#[test]
fn a_config_that_the_host_creates_meanwhile_is_not_overwritten() {
    let home = Home::new();
    between_plan_and_write(&home, "install", || home.write(CONFIG, "model = 'x'\n"));
    home.run(&["uninstall"]).succeeds();
    home.child(CONFIG).assert("model = 'x'\n");
}
