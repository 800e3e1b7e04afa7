//! Holding a destructive command.

use serde_json::{Value, json};

use super::*;

fn details(home: &Home) -> String {
    only_id(home);
    let question = open_questions(home).remove(0)["questions"][0].take();
    let parts = [
        &question["question"],
        &question["text"],
        &question["details"],
    ];
    String::from_iter(parts.into_iter().filter_map(Value::as_str))
}

#[test]
fn a_harmless_command_passes_and_leaves_no_file() {
    let home = Home::new();
    for command in ["cargo test && git status", "echo 'rm -r build'", ""] {
        let hook = Hook::start(&home, "guard", "codex", shell(command));
        assert_eq!(hook.reply(), Value::Null);
    }
    assert_eq!(std::fs::read_dir(home.root()).unwrap().count(), 0);
}

#[test]
fn a_yes_lets_it_through_with_no_decision_so_that_the_host_still_checks() {
    let (home, _inbox) = home_with_inbox();
    let hook = held(&home);
    let shown = listed(&home);
    assert!(shown.contains(DESTRUCTIVE), "{shown}");
    assert!(shown.contains(home.project().to_str().unwrap()), "{shown}");
    answer(&home, &["yes"]);
    let reply = hook.reply();
    assert_eq!(
        reply["hookSpecificOutput"]["permissionDecision"],
        Value::Null
    );
    let line = reply["systemMessage"].as_str().unwrap().lines().next();
    assert_eq!(line, Some("Run `rm -r 构建`? → Yes"));
}

#[test]
fn anything_but_a_plain_yes_refuses_and_carries_the_words() {
    let (home, _inbox) = home_with_inbox();
    for (said, told) in [
        (&["no"][..], "The user said no"),
        (&["no", "--note", "先备份🙏"], "The user's words: 先备份🙏"),
        (&["--note", "yes please"], "The user's words: yes please"),
        (&["--note", "好的"], "If they want this done, try it again"),
        (&["yes", "--note", "only tmp"], "may be a condition"),
        (&["yes", "--note", "好的，先备份"], "may be a condition"),
        (&["--decline"], "The user declined"),
    ] {
        let hook = held(&home);
        answer(&home, said);
        let refusal = hook.refusal();
        assert!(refusal.contains(told), "{said:?}: {refusal}");
    }
}

#[test]
fn a_yes_beside_words_that_only_agree_lets_it_through() {
    let (home, _inbox) = home_with_inbox();
    for note in ["好的。", "OK"] {
        let hook = held(&home);
        let id = only_id(&home);
        answer(&home, &["yes", "--note", note]);
        hook.lets_through();
        crate::late::expect_fate(&home, &id, "delivered");
    }
}

#[test]
fn with_nobody_to_ask_or_no_answer_the_model_is_told_to_ask_in_chat() {
    let home = in_a_turn(Home::new());
    assert!(held(&home).refusal().contains("Ask the user in chat"));
    let _inbox = live::inbox(&home);
    home.configure("timeout_ms = 1000");
    assert!(held(&home).refusal().contains("Ask the user in chat"));
}

#[test]
fn claude_code_falls_back_on_its_own_prompt_unless_it_has_none() {
    let mut home = in_a_turn(Home::new());
    let start = |home: &Home, mode: &str| {
        let mut call = shell(DESTRUCTIVE);
        call["permission_mode"] = mode.into();
        Hook::start(home, "guard", "claude", call)
    };
    let reply = start(&home, "default").reply();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "ask");
    start(&home, "dontAsk").refusal();
    home.set_var("CLAUDE_CODE_SESSION_ATTENDED", "0");
    start(&home, "default").refusal();
}

#[test]
fn the_question_closes_with_its_turn_and_with_no_other() {
    for how in ["task_complete", "turn_aborted"] {
        let (home, _inbox) = home_with_inbox();
        end_turn(&home, how, "turn-0");
        let hook = held(&home);
        let id = only_id(&home);
        end_turn(&home, how, TURN);
        // It races the hook, which must refuse whoever wins.
        home.run(&["answer", &id, "yes"]);
        hook.refusal();
        wait_until_closed(&home);
    }
}

#[test]
fn with_no_rollout_the_question_closes_before_the_turn_could_end_unseen() {
    let (mut home, _inbox) = home_with_inbox();
    home.set_var("JUSTASKME_TEST_SPEED", "30");
    let mut call = shell(DESTRUCTIVE);
    call["transcript_path"] = Value::Null;
    Hook::start(&home, "guard", "codex", call).refusal();
}

#[test]
fn the_question_closes_when_the_hook_is_killed_or_its_host_is_gone() {
    let (home, _inbox) = home_with_inbox();
    for is_killed in [true, false] {
        let mut hook = held(&home);
        only_id(&home);
        match is_killed {
            true => hook.0.kill().unwrap(),
            false => drop(hook.0.stdout.take()),
        }
        wait_until_closed(&home);
    }
}

#[test]
fn a_command_is_shown_whole_and_cannot_hide_a_part_of_itself() {
    let (home, _inbox) = home_with_inbox();
    let command = format!(
        "echo '\n```\n<!-- {}\x1b[2K'\rls; rm -r 构建",
        "x".repeat(300)
    );
    let _hook = Hook::start(&home, "guard", "codex", shell(&command));
    let expected = command.replace('\x1b', "␛").replace('\r', "␍\n");
    let shown = details(&home);
    assert!(
        shown.contains(&format!(
            "in 4 lines that the agent wrote:\n````\n{expected}\n````"
        )),
        "{shown}"
    );
}

#[test]
fn a_command_too_long_to_show_is_refused() {
    let (home, _inbox) = home_with_inbox();
    let command = format!("{DESTRUCTIVE} {}", "x".repeat(100_000));
    let refusal = Hook::start(&home, "guard", "codex", shell(&command)).refusal();
    assert!(refusal.contains("too long to show"), "{refusal}");
    assert!(!refusal.contains("inbox"), "{refusal}");
}

#[test]
fn the_settings_add_and_allow_prefixes() {
    let home = in_a_turn(Home::new());
    home.configure("[guard]\nask = ['npm deprecate']\nallow = ['rm -r 构建']");
    held(&home).lets_through();
    let listed = Hook::start(&home, "guard", "codex", shell("cd a && npm deprecate"));
    assert!(listed.refusal().contains("npm deprecate"));
}

#[test]
fn a_call_that_cannot_be_read_is_refused_by_the_guard_alone() {
    let home = Home::new();
    let no_command = r#"{"hook_event_name": "PreToolUse", "tool_name": "Bash"}"#;
    for input in ["", "rm -r a", "{}", "[1]", no_command] {
        let run = |name| home.run_with_input(&["hook", name], input).succeeds();
        let reply = run("guard").json();
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
        for other in ["approvals", "check-in", "record"] {
            assert_eq!(run(other).stdout.trim(), "");
        }
    }
}

#[test]
fn a_person_who_runs_it_by_hand_is_told_what_it_is_for() {
    let mut terminal = Terminal::start(&Home::new().command(&["hook", "guard"]));
    terminal.expect("justaskme install --hooks guard");
    assert_eq!(terminal.wait_for_exit(), 2);
}

#[test]
fn it_asks_in_the_language_of_the_person() {
    let (mut home, _inbox) = home_with_inbox();
    home.set_var("LANG", "zh_CN.UTF-8");
    let hook = held(&home);
    assert!(details(&home).contains("所在目录"));
    answer(&home, &["是"]);
    let shown = hook.reply()["systemMessage"].take();
    let start = "运行 `rm -r 构建` 吗？ → 是\n已备份";
    assert!(shown.as_str().unwrap().starts_with(start), "{shown}");
}

#[test]
fn a_moved_data_folder_reaches_the_hook_and_its_worker_as_a_flag() {
    let mut home = Home::new();
    let moved = home.outside("moved");
    let mut hook = home.command(&["hook", "guard", "--home", moved.to_str().unwrap()]);
    home.set_var("JUSTASKME_HOME", moved);
    let _inbox = live::inbox(&home);
    let mut call = shell(DESTRUCTIVE);
    call["hook_event_name"] = "PreToolUse".into();
    let hook = Hook::spawn(&mut hook, &call);
    answer(&home, &["no"]);
    assert!(hook.refusal().contains("said no"));
}

#[test]
fn a_relative_path_passes_only_from_a_codex_that_tells_the_commands_folder() {
    let home = in_a_turn(Home::new());
    let clean_up = |host| Hook::start(&home, "guard", host, shell("rm -r not-there"));
    for version in ["0.163.0", "0.177.3", "0.180.0-alpha.1"] {
        start_session(&home, version);
        clean_up("codex").lets_through();
    }
    for version in ["0.160.1", "0.163.0-alpha.1", ""] {
        start_session(&home, version);
        assert!(clean_up("codex").refusal().contains("0.163"), "{version}");
    }
    clean_up("claude").lets_through();
}

#[test]
fn a_trap_is_refused_with_its_safe_spelling_and_nobody_is_asked() {
    let (home, _inbox) = home_with_inbox();
    let call = json!({"tool_name": "PowerShell", "tool_input": {"command": r#"cmd /c "rd /s /q \"old\"""#}});
    let refusal = Hook::start(&home, "guard", "claude", call).refusal();
    assert!(refusal.contains("Remove-Item -LiteralPath"), "{refusal}");
    assert_eq!(open_questions(&home), [] as [Value; 0]);
}

#[test]
fn deleting_the_home_needs_a_word_so_no_host_prompt_decides_it() {
    let (home, _inbox) = home_with_inbox();
    for host in ["codex", "claude"] {
        let hook = Hook::start(&home, "guard", host, shell("rm -r ~"));
        assert!(details(&home).contains("**Your home folder.**"));
        let plain_yes = home.run(&["answer", &only_id(&home), "yes"]);
        assert_ne!(plain_yes.code, Some(0), "{plain_yes:?}");
        answer(&home, &["no"]);
        hook.refusal();
    }
}
