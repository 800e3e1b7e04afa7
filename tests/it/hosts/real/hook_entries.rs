//! What Claude Code makes of the entries that `install --hooks` writes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;

const PROGRAM: &str = ".justaskme/bin/justaskme";

/// Whether a harmless command runs, with the guard on and after `prepare`.
fn command_runs(prepare: impl FnOnce(&Home)) -> bool {
    let mut home = launch::home_with("claude");
    let model = claude::Model::start([claude::call("Bash", json!({"command": "touch ran"}))]);
    let mut command = launch::claude(&mut home, &model);
    home.run(&["install", "--host", "claude", "--hooks", "guard"])
        .succeeds();
    prepare(&home);
    Run::of(command.args(["-p", "Go", "--allowedTools", "Bash"])).succeeds();
    let has_run = home.project().join("ran").exists();
    assert_eq!(
        model.result().contains("hook"),
        !has_run,
        "{}",
        model.result()
    );
    has_run
}

fn remove_program(home: &Home) {
    fs::remove_file(home.path(PROGRAM)).unwrap();
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_code_runs_a_harmless_command_unless_the_guard_is_missing_or_killed() {
    assert!(command_runs(|_| ()));
    assert!(!command_runs(remove_program));
    assert!(!command_runs(|home| {
        remove_program(home);
        home.write(PROGRAM, "#!/bin/sh\nkill -9 $$\n");
        fs::set_permissions(home.path(PROGRAM), fs::Permissions::from_mode(0o755)).unwrap();
    }));
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn claude_code_runs_no_guard_under_the_setting_that_doctor_blames() {
    assert!(command_runs(|home| {
        remove_program(home);
        home.edit_json(".claude/settings.json", |it| {
            it["disableAllHooks"] = true.into()
        });
    }));
}
