//! The hosts' own prompts.

use super::*;

const COMMAND: &str = "npm install";

fn prompt(home: &Home, host: &str) -> Hook {
    Hook::start(home, "approvals", host, shell(COMMAND))
}

fn decision(hook: Hook) -> Value {
    hook.reply()["hookSpecificOutput"]["decision"].take()
}

fn set_status(home: &Home, status: &str) {
    home.write(
        ".claude/sessions/7.json",
        json!({"status": status}).to_string(),
    );
}

fn add_to_transcript(home: &Home, block: Value) {
    append(home, TRANSCRIPT, json!({"message": {"content": [block]}}));
}

#[test]
fn yes_allows_and_no_or_words_deny() {
    let (home, _inbox) = home_with_inbox();
    leave_after_each_prompt(&home);
    for host in ["codex", "claude"] {
        let hook = prompt(&home, host);
        answer(&home, &["yes"]);
        assert_eq!(decision(hook), json!({"behavior": "allow"}));
        for (said, told) in [
            (&["no"][..], "said no"),
            (&["--note", "用 pnpm"], "用 pnpm"),
        ] {
            let hook = prompt(&home, host);
            answer(&home, said);
            let decision = decision(hook);
            assert_eq!(decision["behavior"], "deny");
            assert!(decision["message"].as_str().unwrap().contains(told));
        }
    }
}

#[test]
fn silence_decides_nothing() {
    let (home, _inbox) = home_with_inbox();
    home.configure("timeout_ms = 1000");
    for host in ["codex", "claude"] {
        assert_eq!(prompt(&home, host).reply(), Value::Null);
    }
}

#[test]
fn codex_keeps_its_prompt_when_nobody_else_could_answer_or_the_person_is_here() {
    let home = in_a_turn(Home::new());
    leave_after_each_prompt(&home);
    assert_eq!(prompt(&home, "codex").reply(), Value::Null);
    let _inbox = live::inbox(&home);
    let hook = prompt(&home, "codex");
    only_id(&home);
    home.run(&["away", "off"]).succeeds();
    assert_eq!(hook.reply(), Value::Null);
    assert_eq!(prompt(&home, "codex").reply(), Value::Null);
}

#[test]
fn what_codex_would_put_to_no_person_is_not_asked() {
    let (home, _inbox) = home_with_inbox();
    leave_after_each_prompt(&home);
    let mut never = shell(COMMAND);
    never["permission_mode"] = "bypassPermissions".into();
    assert_eq!(
        Hook::start(&home, "approvals", "codex", never).reply(),
        Value::Null
    );
    start_turn(&home, "user", json!({"approvals_reviewer": "auto_review"}));
    assert_eq!(prompt(&home, "codex").reply(), Value::Null);
}

#[test]
fn every_argument_of_a_tool_is_shown() {
    let home = in_a_turn(Home::new());
    let input = json!({"file_path": "/a.md", "content": "<!-- one\n[two](x) -->", "mode": [7]});
    let call = json!({"tool_name": "Write", "tool_input": input});
    let _hook = Hook::start(&home, "approvals", "claude", call);
    let shown = listed(&home);
    for part in [
        "Create `/a.md`?",
        "/a.md",
        "<!-- one",
        "[two](x) -->",
        "mode",
        "7",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
}

#[test]
fn a_yes_on_claudes_own_screen_closes_the_question_and_leaves_no_history() {
    let home = in_a_turn(Home::new());
    set_status(&home, "waiting");
    let hook = prompt(&home, "claude");
    only_id(&home);
    set_status(&home, "busy");
    assert_eq!(hook.reply(), Value::Null);
    wait_until_closed(&home);
    assert!(!home.run(&["history"]).succeeds().stdout.contains(COMMAND));
}

#[test]
fn with_no_status_the_result_of_this_very_call_closes_it() {
    let home = in_a_turn(Home::new());
    let call = |id, command| json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}});
    let result = |id| json!({"type": "tool_result", "tool_use_id": id});
    for block in [
        call("a", COMMAND),
        result("a"),
        call("b", COMMAND),
        call("c", "ls"),
    ] {
        add_to_transcript(&home, block);
    }
    let hook = prompt(&home, "claude");
    only_id(&home);
    add_to_transcript(&home, result("c"));
    answer(&home, &["yes"]);
    assert_eq!(decision(hook)["behavior"], "allow");

    let hook = prompt(&home, "claude");
    only_id(&home);
    add_to_transcript(&home, result("b"));
    assert_eq!(hook.reply(), Value::Null);

    // An earlier call's result that is written late.
    add_to_transcript(&home, call("d", COMMAND));
    let earlier =
        json!({"timestamp": jiff::Timestamp::now(), "message": {"content": [result("d")]}});
    let hook = prompt(&home, "claude");
    only_id(&home);
    append(&home, TRANSCRIPT, earlier);
    answer(&home, &["yes"]);
    assert_eq!(decision(hook)["behavior"], "allow");
}

#[test]
fn claudes_own_question_gets_the_pick_the_note_or_the_words() {
    let home = in_a_turn(Home::new());
    let options = json!([{"label": "npm", "description": "Old"}, {"label": "pnpm"}]);
    for (is_multi, said, given) in [
        (false, &["pnpm"][..], "pnpm"),
        (true, &["npm", "pnpm"], "npm, pnpm"),
        (
            false,
            &["npm", "--note", "v10"],
            "npm\nThe user's note: v10",
        ),
        (false, &["--note", "都不要"], "都不要"),
        (false, &["--decline"], "[The user declined to answer]"),
    ] {
        let question = json!({"question": "Which? ", "options": options, "multiSelect": is_multi});
        let mut input = json!({"questions": [question]});
        let call = json!({"tool_name": "AskUserQuestion", "tool_input": input});
        let hook = Hook::start(&home, "approvals", "claude", call);
        answer(&home, said);
        input["answers"] = json!({"Which? ": given});
        assert_eq!(
            decision(hook),
            json!({"behavior": "allow", "updatedInput": input})
        );
    }
}

#[test]
fn our_own_asking_tools_need_no_question_of_their_own() {
    let home = in_a_turn(Home::new());
    let start = |tool| Hook::start(&home, "approvals", "claude", json!({"tool_name": tool}));
    for tool in [
        "mcp__human_input__ask_confirm",
        "mcp__human_input__ask_questions",
    ] {
        assert_eq!(decision(start(tool)), json!({"behavior": "allow"}));
    }
    for tool in ["mcp__human_input__other", "mcp__other__ask_confirm"] {
        let hook = start(tool);
        answer(&home, &["no"]);
        assert_eq!(decision(hook)["behavior"], "deny");
    }
}

#[test]
fn an_edit_is_a_diff_under_its_files_name_however_long_the_path() {
    let home = in_a_turn(Home::new());
    let folder = "a-folder/".repeat(10);
    let file = home.project().join(&folder).join("购物车.md");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, "\n".repeat(40) + "```\nlimit = 10\n").unwrap();
    let input = json!({"file_path": file, "old_string": "10", "new_string": "20\rx"});
    let call = json!({"tool_name": "Edit", "tool_input": input});
    let _hook = Hook::start(&home, "approvals", "claude", call);
    let shown = listed(&home);
    let diff = "@@ -39,4 +39,4 @@\n\n\n   ```\n  -limit = 10\n  +limit = 20␍x\n";
    for part in ["购物车.md`?", "a-folder/".repeat(9).as_str(), diff] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    assert!(!shown.contains("old_string"), "{shown}");
}

#[test]
fn a_revised_plan_starts_with_its_changes_however_far_the_transcript_has_got() {
    let plan = String::from_iter((1..=60).map(|step| format!("- Step {step}\n")));
    let revised = json!({"plan": plan.replace("Step 30", "Back up")});
    let blocks = [
        json!({"type": "tool_use", "id": "a", "name": "ExitPlanMode", "input": {"plan": plan}}),
        json!({"type": "tool_result", "tool_use_id": "a"}),
        json!({"type": "tool_use", "id": "b", "name": "ExitPlanMode", "input": revised}),
    ];
    for written in 1..=blocks.len() {
        let home = in_a_turn(Home::new());
        for block in &blocks[..written] {
            add_to_transcript(&home, block.clone());
        }
        let call = json!({"tool_name": "ExitPlanMode", "tool_input": revised});
        let _hook = Hook::start(&home, "approvals", "claude", call);
        let shown = listed(&home);
        assert!(shown.contains("Changed since last time: +1 -1"), "{shown}");
    }
}

#[test]
fn a_plan_is_a_plan_and_what_else_it_would_allow_is_shown() {
    let home = in_a_turn(Home::new());
    let input = json!({"plan": "# Plan\n\n1. Test", "allowedPrompts": ["run the tests"]});
    let call = json!({"tool_name": "ExitPlanMode", "tool_input": input});
    let _hook = Hook::start(&home, "approvals", "claude", call);
    only_id(&home);
    let item = open_questions(&home).remove(0);
    assert_eq!(item["gist"], "Approve this plan?");
    let details = item["details"].as_str().unwrap();
    assert!(details.starts_with("# Plan\n\n1. Test\n") && details.contains("run the tests"));
    assert_eq!(item["options"].as_array().unwrap().len(), 2);
}
