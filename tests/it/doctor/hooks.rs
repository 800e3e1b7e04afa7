//! Hooks that are missing, switched off or unable to start.

use super::*;
use crate::setup::hooks::{CLAUDE_SETTINGS, HOOKS};

fn with_hooks(host: &str) -> Home {
    let home = codex_user();
    let allowed = r#"{"permissions": {"allow": ["mcp__human_input"]}}"#;
    home.write(CLAUDE_SETTINGS, allowed);
    home.run(&["install", "--host", host, "--hooks", "all"])
        .succeeds();
    home
}

#[test]
fn each_hook_is_started_and_none_is_mentioned_while_they_are_off() {
    for host in ["codex", "claude"] {
        let home = with_hooks(host);
        finding(&home, &[], &format!("{host}.hooks"), "ok")
            .says("guard, approvals, check-in, record");
        home.run(&["install", "--host", host, "--hooks", "none"]);
        let about_hooks = |check: &Value| check["id"].as_str().unwrap().contains("hook");
        assert!(!checks(&home, &[]).iter().any(about_hooks));
    }
}

#[test]
fn without_codex_its_trust_is_not_guessed() {
    finding(&with_hooks("codex"), &[], "codex.hook_trust", "skip").says("none was found");
}

#[test]
fn a_missing_or_misdirected_hook_is_written_again() {
    let home = with_hooks("codex");
    let written = home.read(HOOKS);
    fs::remove_file(home.path(HOOKS)).unwrap();
    failure(&home, "codex.hooks")
        .says("lacks the hook guard")
        .yields_to_its_command();
    home.child(HOOKS).assert(&*written);
    replace(&home.path(HOOKS), ".justaskme", "elsewhere");
    failure(&home, "codex.hooks")
        .says("the hook guard is not as")
        .yields_to_its_command();
    home.child(HOOKS).assert(&*written);
}

#[test]
fn a_repair_of_something_else_brings_back_no_hook_that_was_removed() {
    let home = with_hooks("codex");
    for file in [HOOKS, PROGRAM] {
        fs::remove_file(home.path(file)).unwrap();
    }
    home.run(&["doctor", "--fix"]).says("Repaired");
    home.child(HOOKS).assert(missing());
    failure(&home, "codex.hooks").yields_to_its_command();
    assert!(home.read(HOOKS).contains("hook guard"));
}

#[test]
fn a_hook_whose_program_is_gone_cannot_start() {
    for host in ["codex", "claude"] {
        let home = with_hooks(host);
        fs::remove_file(home.path(PROGRAM)).unwrap();
        failure(&home, &format!("{host}.hooks"))
            .says("the hook guard cannot start")
            .yields_to_its_command();
    }
}

#[cfg(unix)]
#[test]
fn a_shell_that_prints_as_it_starts_would_spoil_a_hooks_reply() {
    let mut home = with_hooks("codex");
    home.write("greeting", "echo Welcome back\n");
    home.set_var("SHELL", "/bin/bash");
    home.set_var("BASH_ENV", home.path("greeting"));
    failure(&home, "codex.hooks").says("printed \"Welcome back\"");
}

#[test]
fn a_setting_that_stops_hooks_is_named_by_doctor_and_by_install() {
    const POLICY: &str = "../etc/claude-code/managed-settings.json";
    for (host, file, text) in [
        ("codex", CONFIG, "features.hooks = false"),
        ("codex", CONFIG, "features.codex_hooks = false"),
        (
            "codex",
            "../etc/requirements.toml",
            "allow_managed_hooks_only = true",
        ),
        (
            "claude",
            "../shop/.claude/settings.json",
            r#"{"disableAllHooks": true}"#,
        ),
        ("claude", POLICY, r#"{"allowManagedHooksOnly": true}"#),
        (
            "claude",
            POLICY,
            r#"{"strictPluginOnlyCustomization": ["hooks"]}"#,
        ),
    ] {
        let home = with_hooks(host);
        let earlier = fs::read_to_string(home.path(file)).unwrap_or_default();
        home.write(file, format!("{text}\n{earlier}"));
        let key = text.split([' ', '"']).find(|it| it.len() > 1).unwrap();
        failure(&home, &format!("{host}.hooks")).says(&format!(":1: {key} keeps"));
        home.run(&["install", "--host", host])
            .says("from running our hooks");
    }
}

#[test]
fn a_file_of_hooks_that_codex_cannot_read_is_named() {
    let home = with_hooks("codex");
    let written = home.read(HOOKS);
    for (text, cause) in [
        (format!("\u{feff}{written}"), "BOM"),
        (written.replacen('{', "{\"Stop\": [],", 1), "the key Stop"),
        (format!("{written},"), "hooks.json:"),
    ] {
        home.write(HOOKS, text);
        failure(&home, "codex.hooks").says(cause);
    }
}

#[test]
fn a_hook_from_another_machine_is_pointed_out_and_can_be_taken_over() {
    let home = installed(&[]);
    home.write(HOOKS, with_hooks("codex").read(HOOKS));
    finding(&home, &[], "codex.hooks", "skip").says("`justaskme install --hooks guard`");
    home.run(&["install", "--hooks", "all"]).succeeds();
    finding(&home, &[], "codex.hooks", "ok");
}

#[test]
fn a_group_that_makes_claude_code_skip_the_file_is_named_by_its_line() {
    for group in [
        r#"{"matcher": {"tools": ["Bash"]}, "hooks": []}"#,
        r#"{"type": "command", "command": "true"}"#,
        r#"{"hooks": [{"command": "true"}]}"#,
        r#"{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}"#,
    ] {
        let home = with_hooks("claude");
        let written = home.read(CLAUDE_SETTINGS);
        let (before, after) = written.split_at(written.find("PreToolUse").unwrap());
        let after = after.replacen('[', &format!("[\n{group},"), 1);
        home.write(CLAUDE_SETTINGS, format!("{before}{after}"));
        let line = before.lines().count() + 1;
        failure(&home, "claude.hooks").says(&format!("settings.json:{line}: Claude Code cannot"));
    }
}

#[test]
fn a_guard_whose_matcher_misses_the_shell_is_a_failure() {
    let home = with_hooks("codex");
    replace(&home.path(HOOKS), "^Bash$", "shell");
    failure(&home, "codex.hooks").says("does not name Bash");
    replace(&home.path(HOOKS), "\"shell\"", "\".*\"");
    finding(&home, &[], "codex.hooks", "ok");
}

#[test]
fn it_says_when_each_hook_last_ran_and_its_own_trial_is_no_run() {
    let home = with_hooks("codex");
    let runs = || finding(&home, &[], "codex.hook_runs", "ok");
    runs();
    runs().says("guard not yet, approvals not yet, check-in not yet, record not yet");
    let call = r#"{"hook_event_name": "PreToolUse", "tool_name": "Bash",
                   "tool_input": {"command": "ls"}}"#;
    home.run_with_input(&["hook", "guard", "--host", "claude"], call);
    runs().says("guard not yet");
    let file = ".justaskme/hook-runs/codex-guard.json";
    home.write(
        file,
        r#"{"version":1,"hook_ran_at":"2001-01-01T00:00:00Z"}"#,
    );
    runs().says("d ago, approvals not yet");
    home.run_with_input(&["hook", "guard"], call).succeeds();
    assert!(!home.read(file).contains("2001-"));
    runs().says(" ago, approvals not yet");

    for not_ours in ["mine", r#"{"version":99}"#] {
        home.write(file, not_ours);
        home.run_with_input(&["hook", "guard"], call).succeeds();
        home.child(file).assert(not_ours);
    }
}

#[test]
fn the_guard_holds_the_command_that_doctor_gives_to_try_it() {
    let home = with_hooks("claude");
    let command = finding(&home, &[], "claude.hook_runs", "ok").lines();
    for shell in ["sh", "powershell"] {
        home.run(&["guard", "check", "--shell", shell, command.trim()])
            .says("Held until you say yes");
    }
}

/// A program that only says this.
#[cfg(unix)]
fn stand_in(home: &Home, file: &str, words: &str) -> PathBuf {
    script(home, file, &format!("echo '{words}'"))
}

#[cfg(unix)]
fn script(home: &Home, file: &str, lines: &str) -> PathBuf {
    use std::os::unix::fs::PermissionsExt;
    home.write(file, format!("#!/bin/sh\n{lines}\n"));
    fs::set_permissions(home.path(file), fs::Permissions::from_mode(0o755)).unwrap();
    home.path(file)
}

#[cfg(unix)]
#[test]
fn each_copy_of_a_host_that_is_too_old_for_a_hook_is_named_by_install_and_doctor() {
    let mut home = with_hooks("codex");
    let desktop = stand_in(&home, "app/codex", "codex-cli 0.155.0-alpha.9.2");
    stand_in(&home, "bin/codex", "codex-cli 0.177.3");
    stand_in(&home, "bin/claude", "2.1.138 (Claude Code)");
    home.set_var("PATH", home.path("bin"));
    home.set_var("JUSTASKME_TEST_DESKTOP_CODEX", &desktop);
    let expected = format!(
        "{} is Codex 0.155.0-alpha.9.2, too old to run these hooks safely: check-in",
        desktop.display()
    );
    let install = |arguments: &[&str]| {
        let report = home.run(&[&["install", "--json"], arguments].concat());
        report.succeeds().json()["hosts"][0]["warnings"].take()
    };
    assert_eq!(install(&[])[1]["message"], expected);
    failure(&home, "codex.hook_version")
        .says(&expected)
        .advises("0.162.0 or later")
        .advises("--hooks guard,approvals,record");
    let without_check_in = install(&["--hooks=guard,approvals,record"]);
    assert_eq!(without_check_in.as_array().unwrap().len(), 1);
    assert_eq!(without_check_in[0]["code"], "fails_open");
    warning(&home, "codex.hook_version").says("9.2, which runs commands unchecked");
    assert_eq!(
        install(&["--hooks=approvals,record"]),
        Value::Array(Vec::new())
    );
    let claude = install(&["--host=claude", "--hooks=all"]).to_string();
    assert!(claude.contains("2.1.138, too old to run these hooks safely: guard\""));
}

#[cfg(unix)]
#[test]
fn a_desktop_user_is_given_its_own_program_to_trust_the_hooks_in() {
    let mut home = codex_user();
    let desktop = stand_in(&home, "the app/codex", "codex-cli 0.177.3");
    home.set_var("JUSTASKME_TEST_DESKTOP_CODEX", desktop);
    home.run(&["install", "--hooks", "guard"])
        .says("restart Codex Desktop:\n    ~/'the app/codex'\n");
}

/// Codex 0.172 and 0.177 give the guard different hashes, and the config holds only one.
#[cfg(unix)]
#[test]
fn two_copies_of_codex_that_cannot_share_the_trust_are_named() {
    let mut home = codex_user();
    home.run(&["install", "--hooks", "guard"]).succeeds();
    let hooks: Value = serde_json::from_str(&home.read(HOOKS)).unwrap();
    let codex = |home: &Home, file: &str, hash: &str| {
        let hook = serde_json::json!({
            "source": "user", "trustStatus": "trusted", "currentHash": hash,
            "command": hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"],
        });
        let listed = serde_json::json!({"id": 2, "result": {"data": [{"hooks": [hook]}]}});
        let replies = format!("{{\"id\":1,\"result\":{{}}}}\n{listed}\n");
        home.write(&format!("{file}.replies"), replies);
        script(home, file, "/bin/cat \"$0.replies\" -")
    };
    let desktop = codex(&home, "app/codex", "one");
    home.set_var("JUSTASKME_TEST_DESKTOP_CODEX", desktop);
    home.set_var("PATH", home.path("bin"));
    for (hash, expected) in [("one", 0), ("another", 1)] {
        codex(&home, "bin/codex", hash);
        let report = Value::from(checks(&home, &[])).to_string();
        assert!(report.contains("Codex trusts guard"), "{report}");
        assert_eq!(report.matches("cannot both trust guard").count(), expected);
    }
}
