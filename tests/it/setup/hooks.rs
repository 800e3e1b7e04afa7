//! `install --hooks`: what it adds to the hosts' files, and that it gives them back.

use serde_json::json;

use super::*;

pub const HOOKS: &str = ".codex/hooks.json";
pub const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const HOSTS: [(&str, &str); 2] = [("codex", HOOKS), ("claude", CLAUDE_SETTINGS)];

pub const USER_HOOKS: &str = r#"{
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "true mine" }] }
        ]
    }
}
"#;

pub fn with_own_hooks() -> Home {
    let home = lived_in();
    home.write(HOOKS, USER_HOOKS);
    home.write(CLAUDE_SETTINGS, USER_HOOKS);
    home
}

#[track_caller]
fn set(home: &Home, host: &str, list: &str) -> crate::support::Run {
    home.run(&["install", "--host", host, "--hooks", list])
        .succeeds()
}

/// The events that have a handler of ours.
#[track_caller]
fn events(home: &Home, file: &str) -> Vec<String> {
    let text = home.read(file);
    let all: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
    let all = all["hooks"].as_object().into_iter().flatten();
    let ours = all.filter(|(_, groups)| groups.to_string().contains("justaskme"));
    ours.map(|(event, _)| event.clone()).collect()
}

pub fn handler(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

/// The command of Claude Code's last hook for this event.
fn line_in(home: &Home, event: &str) -> String {
    let all = json(home, CLAUDE_SETTINGS);
    let group = all["hooks"][event].as_array().unwrap().last().unwrap();
    group["hooks"][0]["command"].as_str().unwrap().into()
}

/// Adds a hook of the user's after all others.
pub fn append_own(home: &Home, file: &str) {
    home.edit_json(file, |all| {
        let groups = all["hooks"]["PreToolUse"].as_array_mut().unwrap();
        groups.push(json!({"hooks": [handler("true later")]}));
    });
}

#[test]
fn a_plain_install_adds_no_hook_and_does_not_mind_a_broken_file_of_them() {
    let home = lived_in();
    home.write(HOOKS, "{ broken");
    for command in ["install", "uninstall"] {
        home.run(&[command, "--host", "codex", "--host", "claude"])
            .succeeds();
        home.child(HOOKS).assert("{ broken");
        home.child(CLAUDE_SETTINGS).assert(missing());
    }
}

#[test]
fn claude_code_gets_each_hook_after_the_users_own_and_as_one_line() {
    let home = with_own_hooks();
    set(&home, "claude", "all");
    let ours = |name: &str, more: Value| {
        let line = line_in(&home, "PreToolUse").replace("hook guard", &format!("hook {name}"));
        assert!(
            line.ends_with(&format!(" hook {name} --host claude")),
            "{line}"
        );
        let mut handler = handler(&line);
        crate::hosts::verdicts::merge(&mut handler, &more);
        [handler]
    };
    let waiting = "Waiting for your reply in the inbox or chat. Press any key to stop waiting";
    let expected = json!({"hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [handler("true mine")]},
            {
                "matcher": "^(Bash|PowerShell)$",
                "hooks": ours("guard", json!({"timeout": 90000, "onFailure": "block"})),
            },
        ],
        "PermissionRequest": [{"hooks": ours("approvals", json!({"timeout": 90000}))}],
        "Stop": [{"hooks": ours("check-in", json!({"timeout": 90000, "statusMessage": waiting}))}],
        "PostToolUse": [{"matcher": "^mcp__human_input__.+", "hooks": ours("record", json!({}))}],
    }});
    assert_eq!(json(&home, CLAUDE_SETTINGS), expected);
}

#[test]
fn an_entry_with_args_becomes_one_line_with_or_without_its_receipt() {
    for has_receipt in [true, false] {
        let home = with_own_hooks();
        set(&home, "claude", "guard");
        let wanted = json(&home, CLAUDE_SETTINGS);
        let line = format!("{}", json!(line_in(&home, "PreToolUse")));
        let arguments = json!(["hook", "guard", "--host", "claude"]);
        let with_args = format!("{}, \"args\": {arguments}", json!(home.path(PROGRAM)));
        replace_in(&home, CLAUDE_SETTINGS, &line, &with_args);
        if has_receipt {
            home.edit_json(&receipt(&home), |receipt| {
                for claim in receipt["claims"].as_array_mut().unwrap() {
                    if claim["role"] == "hook" {
                        claim["value"]["command"] = json!(home.path(PROGRAM));
                        claim["value"]["args"] = arguments.clone();
                    }
                }
            });
            assert!(home.read(&receipt(&home)).contains("\"guard\""));
        } else {
            fs::remove_file(home.path(&receipt(&home))).unwrap();
        }
        home.run(&["install", "--host", "claude"]).succeeds();
        assert_eq!(json(&home, CLAUDE_SETTINGS), wanted);
        home.run(&["uninstall"]).succeeds();
        home.child(CLAUDE_SETTINGS).assert(USER_HOOKS);
    }
}

#[test]
fn args_that_were_written_by_hand_are_given_back() {
    let home = lived_in();
    let mut by_hand = handler("/by-hand/justaskme");
    by_hand["args"] = json!(["hook", "check-in", "--host", "claude"]);
    let before = format!("{:#}", json!({"hooks": {"Stop": [{"hooks": [by_hand]}]}}));
    home.write(CLAUDE_SETTINGS, &before);
    set(&home, "claude", "check-in");
    assert!(!home.read(CLAUDE_SETTINGS).contains("args"));
    home.run(&["uninstall"]).succeeds();
    home.child(CLAUDE_SETTINGS).assert(&*before);
}

#[test]
fn uninstall_says_once_that_an_open_codex_must_be_restarted_and_why() {
    let home = lived_in();
    set(&home, "codex", "all");
    let run = home.run(&["uninstall"]).succeeds();
    assert!(!run.stdout.contains("may still try"), "{run:?}");
    run.says("refuses every shell command");
}

#[test]
fn later_installs_keep_the_list_until_another_is_named() {
    for (host, file) in HOSTS {
        let home = with_own_hooks();
        set(&home, host, "record,guard").says("Hooks: guard, record.");
        home.run(&["install", "--host", host]).says("nothing to do");
        let report = home.run(&["install", "--host", host, "--no-rules", "--json"]);
        let chosen = &report.json()["hosts"][0]["choices"]["hooks"];
        assert_eq!(*chosen, json!(["guard", "record"]));
        assert_eq!(events(&home, file), ["PreToolUse", "PostToolUse"]);

        home.run(&["install", "--host", host, "--hooks", "check-in", "guard"])
            .succeeds();
        assert_eq!(events(&home, file), ["PreToolUse", "Stop"]);
        set(&home, host, "none").says("Restart");
        home.run(&["install", "--host", host]).says("nothing to do");
        home.child(file).assert(USER_HOOKS);
    }
}

#[test]
fn a_file_of_any_shape_comes_back_whatever_lists_it_has_held() {
    let crlf = format!("\u{feff}{}", USER_HOOKS.trim_end().replace('\n', "\r\n"));
    for before in [
        None,
        Some(""),
        Some("{ }\n"),
        Some(r#"{"description":"x"}"#),
        Some("{\n\t\"hooks\": { }\n}"),
        Some(r#"{"hooks": {"Stop": [ ], "PostToolUse": []}}"#),
        Some(&crlf),
    ] {
        let home = lived_in();
        before.iter().for_each(|text| home.write(HOOKS, text));
        let start = snapshot(&home);
        // The hook that made the table of events is not the last to go.
        for list in [
            "record",
            "all",
            "guard,check-in",
            "approvals",
            "guard,approvals",
        ] {
            set(&home, "codex", list);
        }
        home.run(&["uninstall"]).succeeds();
        assert_same(&snapshot(&home), &start);
    }
}

#[test]
fn an_upgrade_in_another_language_changes_no_byte_of_the_hooks() {
    let mut home = lived_in();
    home.set_var("JUSTASKME_LANG", "zh");
    set(&home, "codex", "all").says("Hooks need review");
    let written = home.read(HOOKS);
    assert!(written.contains("按任意键可在此回答"), "{written}");
    home.set_var("JUSTASKME_LANG", "en");
    home.run(&["install"]).succeeds();
    make_older(&home);
    let upgrade = set(&home, "codex", "all").says("upgraded");
    assert!(!upgrade.stdout.contains("review"), "{upgrade:?}");
    home.child(HOOKS).assert(&*written);
}

#[test]
fn the_users_changes_to_our_hook_survive_an_install() {
    let home = lived_in();
    set(&home, "codex", "guard");
    replace_in(&home, HOOKS, "90000", "3600");
    replace_in(&home, HOOKS, "^Bash$", "Bash|apply_patch");
    set(&home, "codex", "guard").says("nothing to do");
}

#[test]
fn a_later_hook_keeps_its_position_in_codex_which_trusts_it_there() {
    let home = with_own_hooks();
    for (host, file) in HOSTS {
        set(&home, host, "guard");
        append_own(&home, file);
    }
    home.run(&["uninstall"]).succeeds().says("An empty group");
    let handlers = |file| {
        let all = json(&home, file);
        let groups = all["hooks"]["PreToolUse"].as_array().unwrap().iter();
        Value::from_iter(groups.map(|group| group["hooks"].clone()))
    };
    let (mine, later) = (handler("true mine"), handler("true later"));
    assert_eq!(handlers(HOOKS), json!([[mine], [], [later]]));
    assert_eq!(handlers(CLAUDE_SETTINGS), json!([[mine], [later]]));
}

#[test]
fn a_handler_that_the_user_put_in_our_group_stays() {
    for (host, file) in HOSTS {
        let home = lived_in();
        set(&home, host, "check-in");
        home.edit_json(file, |all| {
            let handlers = all["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap();
            handlers.push(handler("chime"));
        });
        let said = set(&home, host, "none").stdout;
        assert_eq!(said.contains("trust it again"), host == "codex", "{said}");
        let expected = json!({"hooks": {"Stop": [{"hooks": [handler("chime")]}]}});
        assert_eq!(json(&home, file), expected);
    }
}

#[test]
fn a_hook_that_was_written_by_hand_is_not_doubled_and_is_given_back() {
    for (host, file) in HOSTS {
        let home = lived_in();
        let by_hand = handler(&format!("/by-hand/justaskme hook check-in --host {host}"));
        let before = format!("{:#}", json!({"hooks": {"Stop": [{"hooks": [by_hand]}]}}));
        home.write(file, &before);
        home.run(&["install", "--host", host]).succeeds();
        home.child(file).assert(&*before);
        set(&home, host, "check-in");
        let text = home.read(file);
        assert!(
            text.matches("check-in").count() == 1 && !text.contains("by-hand"),
            "{text}"
        );
        home.run(&["uninstall"]).succeeds();
        home.child(file).assert(&*before);
    }
}

#[test]
fn another_program_with_the_same_arguments_is_left_alone() {
    let home = lived_in();
    home.write(
        HOOKS,
        USER_HOOKS.replace("true mine", "other hook guard --host codex"),
    );
    set(&home, "codex", "guard");
    assert_eq!(home.read(HOOKS).matches("hook guard").count(), 2);
}

#[test]
fn hooks_are_known_without_a_receipt() {
    for (host, file) in HOSTS {
        for commands in [&["uninstall"][..], &["install", "uninstall"]] {
            let home = with_own_hooks();
            set(&home, host, "all");
            fs::remove_file(home.path(&receipt(&home))).unwrap();
            for command in commands {
                assert_eq!(events(&home, file).len(), 4);
                home.run(&[command, "--host", host]).succeeds();
            }
            home.child(file).assert(USER_HOOKS);
        }
    }
}

#[test]
fn a_guard_that_came_back_with_an_older_file_does_not_outlive_the_program() {
    let home = with_own_hooks();
    set(&home, "claude", "guard");
    let older = home.read(CLAUDE_SETTINGS);
    set(&home, "claude", "none");
    home.write(CLAUDE_SETTINGS, older);
    home.run(&["uninstall"]).succeeds();
    home.child(CLAUDE_SETTINGS).assert(USER_HOOKS);
}

#[test]
fn a_restore_brings_back_the_earlier_list() {
    let home = with_own_hooks();
    let first = backed_up(&home, &["install", "--hooks", "guard"]);
    let with_guard = snapshot(&home);
    let second = backed_up(&home, &["install", "--hooks", "record"]);
    home.run(&["restore", &second]).succeeds();
    assert_same(&snapshot(&home), &with_guard);
    home.run(&["restore", &first]).succeeds();
    home.child(HOOKS).assert(USER_HOOKS);
}

#[test]
fn a_restore_moves_no_hook_that_was_added_since() {
    let home = with_own_hooks();
    set(&home, "codex", "guard");
    let off = backed_up(&home, &["install", "--hooks", "none"]);
    append_own(&home, HOOKS);
    let restored = home.run(&["restore", &off]).succeeds();
    restored.says("Hooks need review");
    let groups = json(&home, HOOKS)["hooks"]["PreToolUse"].take();
    assert_eq!(groups[1]["hooks"][0], handler("true later"));
    assert_eq!(groups[2]["matcher"], "^Bash$");
    home.run(&["install"]).says("nothing to do");
}

#[test]
fn a_dry_run_shows_the_hooks_and_writes_nothing() {
    let home = with_own_hooks();
    let before = snapshot_of(home.root());
    let run = home.run(&["install", "--hooks", "guard", "--dry-run"]);
    run.succeeds().says("hook guard --host codex");
    assert_same(&snapshot_of(home.root()), &before);
}

#[test]
fn a_file_that_cannot_take_a_hook_stops_the_install_and_names_its_line() {
    for (text, cause) in [
        ("{\n// mine\n}", "hooks.json:2"),
        ("{\n\"hooks\": []}", "hooks.json:2: hooks must be an object"),
        ("{\"hooks\": {\"Stop\": {}}}", "hooks.Stop must be an array"),
    ] {
        let home = lived_in();
        home.write(HOOKS, text);
        let before = snapshot(&home);
        home.run(&["install", "--hooks", "all"])
            .exits(1)
            .says(cause);
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn a_list_that_cannot_be_met_is_refused_with_the_reason() {
    let home = lived_in();
    let before = snapshot_of(home.root());
    for (flags, cause) in [
        (&["gaurd"][..], "guard, approvals, check-in, record"),
        (&["none,guard"], "cannot be given together"),
        (&["guard", "--host", "cursor"], "and not for Cursor"),
        (&["guard", "--project"], "--project"),
    ] {
        let run = home.run(&[&["install", "--hooks"], flags].concat());
        run.exits(2).says(cause);
    }
    assert_same(&snapshot_of(home.root()), &before);
}

#[test]
fn among_several_hosts_one_that_has_no_hooks_is_set_up_without_them() {
    let home = lived_in();
    home.run(&["install", "--hooks=guard", "--host=cursor", "--host=codex"])
        .succeeds()
        .says("no hooks for Cursor");
    assert_eq!(events(&home, HOOKS), ["PreToolUse"]);
    set(&home, "cursor", "none").says("nothing to do");
}

#[test]
fn the_way_to_migrate_keeps_the_list() {
    let home = original::everywhere();
    home.run(&["install", "--hooks", "guard,record"])
        .exits(3)
        .says("`justaskme migrate --hooks guard,record`");
    home.run(&["migrate", "--hooks", "guard,record"]).succeeds();
    assert_eq!(events(&home, HOOKS), ["PreToolUse", "PostToolUse"]);
}

#[test]
fn a_user_with_hooks_in_the_config_is_told_why_codex_warns() {
    let home = lived_in();
    append_to(&home, CONFIG, "[hooks.state.x]\nenabled = true\n");
    assert!(!set(&home, "codex", "guard").stdout.contains("two files"));
    append_to(&home, CONFIG, "[[hooks.Stop]]\nhooks = []\n");
    set(&home, "codex", "all").says("warns about the two files");
}

#[test]
fn a_read_only_file_gets_the_whole_group_to_declare() {
    let home = with_own_hooks();
    let mut permissions = fs::metadata(home.path(HOOKS)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(home.path(HOOKS), permissions).unwrap();
    let run = home.run(&["install", "--hooks", "guard"]).exits(1);
    let run = run.says("\"matcher\": \"^Bash$\"").says("hook guard");
    assert!(!run.stderr.contains("true mine"), "{run:?}");
}
