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

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn an_entry_whose_args_are_dropped_neither_blocks_a_command_nor_loops() {
    for package in launch::EACH_CLAUDE {
        let mut home = launch::home_with("claude");
        let model = claude::Model::start([claude::call("Bash", json!({"command": "touch ran"}))]);
        let mut command = launch::claude_from(package, &mut home, &model);
        // The home's name has a space, and a host that drops `args` gives the path to a shell.
        let program = env!("CARGO_BIN_EXE_justaskme");
        home.edit_json(".claude/settings.json", |settings| {
            for (event, name) in [("PreToolUse", "guard"), ("Stop", "check-in")] {
                let arguments = ["hook", name, "--host", "claude"];
                let handler = json!({"type": "command", "command": program, "args": arguments});
                settings["hooks"][event] = json!([{"hooks": [handler]}]);
            }
        });
        Run::of(command.args(["-p", "Go", "--allowedTools", "Bash"])).succeeds();
        assert!(home.project().join("ran").exists());
        assert_eq!(model.requests().len(), 2);
    }
}

#[test]
#[ignore = "needs Claude Code; run scripts/test-hosts"]
fn doctor_fails_on_the_settings_that_make_claude_code_skip_the_guard() {
    type Spoil = fn(&mut Value);
    let faults: [(&str, Spoil); 2] = [
        ("hooks.PreToolUse[1]", |settings| {
            let groups = settings["hooks"]["PreToolUse"].as_array_mut().unwrap();
            groups.push(json!({"matcher": {"tools": ["Bash"]}, "hooks": []}));
        }),
        ("model", |settings| settings["model"] = 5.into()),
    ];
    for (key, spoil) in faults {
        assert!(command_runs(|home| {
            let modules = crate::support::provided("JUSTASKME_TEST_NODE_MODULES");
            let path = std::path::Path::new(&modules).join(launch::CLAUDE);
            let doctor = || {
                let mut doctor = home.command(&["doctor", "--host", "claude"]);
                Run::of(doctor.env("PATH", &path))
            };
            doctor().succeeds();
            home.edit_json(".claude/settings.json", spoil);
            doctor()
                .exits(1)
                .says(&format!("Claude Code cannot read {key}"));
            remove_program(home);
        }));
    }
}
