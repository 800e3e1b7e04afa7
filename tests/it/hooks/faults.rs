//! A hook fails safely, and never traps its host.

use super::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_justaskme");
const CONFIG: &str = ".justaskme/config.toml";

fn guard(home: &Home, command: &str) -> Hook {
    Hook::start(home, "guard", "codex", shell(command))
}

/// Runs `script`, in which `$0` is the program.
fn in_shell(home: &Home, script: &str) -> Command {
    let mut command = home.program("/bin/sh");
    command
        .env("PATH", "/usr/bin:/bin")
        .args(["-c", script, PROGRAM]);
    command
}

#[test]
fn a_rule_that_cannot_be_read_still_holds_and_its_line_is_named() {
    let rule = "[guard]\nask = ['npm deprecate', './发布.sh']\n";
    let utf_16 = format!("\u{feff}{rule}");
    let utf_16 = utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let broken: [(Vec<u8>, &str); 9] = [
        (format!("log = warn\n{rule}").into(), "config.toml:1"),
        (
            [rule.as_bytes(), b"# \xb1\xb8\xd7\xa2"].concat(),
            "config.toml:3",
        ),
        (utf_16, "UTF-16"),
        (format!("version = 9\n{rule}").into(), "config.toml:1"),
        (
            format!("colour = 1\n{}", rule.replace("']", "', 7]")).into(),
            "config.toml:3",
        ),
        (rule.replace("guard", "gaurd").into(), "config.toml:2"),
        (
            rule.replace("guard]\nask", "GUARD]\nASK").into(),
            "config.toml:2",
        ),
        (rule.replace("ask", "aks").into(), "config.toml:2"),
        (rule.replace("[guard]\n", "").into(), "config.toml:1"),
    ];
    for (config, place) in broken {
        let home = in_a_turn(Home::new());
        home.write(CONFIG, config);
        for command in ["cd web && npm deprecate", "./发布.sh now"] {
            let refusal = guard(&home, command).refusal();
            assert!(refusal.contains(place), "{place}: {refusal}");
        }
        guard(&home, "ls -l").lets_through();
    }
}

#[test]
fn a_broken_file_with_no_rule_holds_nothing_more_and_one_that_cannot_be_opened_holds_all() {
    let home = in_a_turn(Home::new());
    home.write(CONFIG, "notify_command = [npm\n");
    guard(&home, "npm deprecate").lets_through();
    std::fs::remove_file(home.path(CONFIG)).unwrap();
    std::fs::create_dir(home.path(CONFIG)).unwrap();
    assert!(
        guard(&home, "npm deprecate")
            .refusal()
            .contains("config.toml")
    );
}

#[test]
fn rules_that_are_written_by_hand_with_commas_are_each_a_rule() {
    for rules in [
        "'npm deprecate, git push'",
        "['npm deprecate，git push']",
        "'npm deprecate、git push'",
        "['npm deprecate:*', 'git push *']",
    ] {
        let home = in_a_turn(Home::new());
        home.configure(&format!("[guard]\nask = {rules}"));
        for command in ["npm deprecate", "git push", "git -C web push"] {
            assert!(guard(&home, command).refusal().contains("guard.ask"));
        }
        guard(&home, "git status").lets_through();
    }
}

#[test]
fn half_an_emoji_neither_stops_a_harmless_command_nor_hides_a_destructive_one() {
    let home = Home::new();
    let reply = |command: &str| {
        let input = format!(r#"{{"command": "{command}", "description": "cut \ud83d"}}"#);
        let call = format!(
            r#"{{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {input}}}"#
        );
        home.run_with_input(&["hook", "guard"], &call)
            .succeeds()
            .stdout
    };
    assert_eq!(reply("ls"), "");
    assert!(reply("git push --force").contains("holds this command"));
}

#[test]
fn a_program_that_imports_the_hooks_and_calls_them_in_its_own_words_is_let_be() {
    let home = Home::new();
    for call in [
        json!({"hook_event_name": "preToolUse", "tool_name": "Shell", "cwd": ["a"]}),
        json!({"hookEventName": "PreToolUse", "tool_name": "read_file"}),
        json!({"hook_event_name": "PreToolUse", "tool_name": "read_file"}),
        json!({"hook_event_name": "stop", "status": "completed"}),
    ] {
        for name in ["guard", "approvals", "check-in", "record"] {
            let arguments = ["hook", name, "--host", "claude"];
            let run = home.run_with_input(&arguments, &call.to_string());
            assert_eq!(run.succeeds().stdout, "", "{name}: {call}");
        }
    }
}

#[test]
fn a_hook_with_missing_or_unknown_arguments_never_exits_with_the_code_that_blocks() {
    let mut home = Home::new();
    home.run(&[]).exits(2);
    home.set_var("CLAUDE_PROJECT_DIR", home.project());
    for arguments in [
        &[][..],
        &["hook", "of-a-later-version"],
        &["hook", "guard", "--new"],
    ] {
        let run = home.run_with_input(arguments, r#"{"hook_event_name": "Stop"}"#);
        run.exits(1).says("justaskme install");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_the_limit_is_refused_under_a_cap_on_memory_and_time() {
    let home = Home::new();
    let run = |name: &str, event: &str, bytes: usize| {
        let script = format!(
            r#"{{ printf '{{"hook_event_name":"{event}","tool_name":"Bash","tool_response":['
            yes 0, | head -c {bytes} || exit; printf '0],"tool_input":{{"command":"ls"}}}}'; }} |
            (ulimit -d 400000; ulimit -t 20; exec "$0" hook {name})"#
        );
        crate::support::Run::of(&mut in_shell(&home, &script))
            .succeeds()
            .stdout
    };
    assert!(run("guard", "PreToolUse", 450_000_000).contains("limit of 4 MiB"));
    assert_eq!(run("record", "PostToolUse", 450_000_000), "");
    // The input that costs most, just within the limit.
    assert_eq!(run("guard", "PreToolUse", 4_190_001), "");
}

#[test]
fn a_disk_that_takes_no_question_is_named_as_the_cause() {
    let (home, _inbox) = home_with_inbox();
    let mut call = shell(DESTRUCTIVE);
    call["hook_event_name"] = "PreToolUse".into();
    let mut full = in_shell(&home, r#"trap '' XFSZ; ulimit -f 0; exec "$0" hook guard"#);
    let refusal = Hook::spawn(&mut full, &call).refusal();
    assert!(
        refusal.contains("could not be asked") && refusal.contains("questions"),
        "{refusal}"
    );
    assert!(!refusal.contains("no answer came"), "{refusal}");
}

#[test]
fn the_guard_asks_nobody_for_a_background_thread_of_codex() {
    let (home, _inbox) = home_with_inbox();
    let session = json!({"type": "session_meta", "payload": {"thread_source": "system"}});
    home.write(ROLLOUT, format!("{session}\n{}", home.read(ROLLOUT)));
    guard(&home, DESTRUCTIVE).refusal();
}
