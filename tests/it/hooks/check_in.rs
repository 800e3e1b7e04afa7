//! Continuing a turn from afar.

use super::*;

fn stop(home: &Home, host: &str) -> Hook {
    let call = json!({"last_assistant_message": "测试已通过。"});
    Hook::start(home, "check-in", host, call)
}

fn away() -> (Home, Terminal) {
    let (home, inbox) = home_with_inbox();
    leave_after_each_prompt(&home);
    (home, inbox)
}

#[test]
fn a_reply_continues_the_work_as_the_users_instruction() {
    let (home, _inbox) = away();
    let told = "The user read your last message and replied:\n现在部署";
    let context = json!({"hookEventName": "Stop", "additionalContext": told});
    for (host, reply) in [
        ("codex", json!({"decision": "block", "reason": told})),
        ("claude", json!({"hookSpecificOutput": context})),
    ] {
        let hook = stop(&home, host);
        assert!(listed(&home).contains("测试已通过。"));
        answer(&home, &["--note", "现在部署"]);
        assert_eq!(hook.reply(), reply);
    }
}

#[test]
fn the_turn_ends_on_end_on_a_refusal_in_silence_and_when_they_are_back() {
    let (home, _inbox) = away();
    for said in [&["--end"][..], &["--decline", "--note", "thanks"]] {
        let hook = stop(&home, "codex");
        answer(&home, said);
        assert_eq!(hook.reply(), Value::Null);
    }
    home.configure("timeout_ms = 1000");
    assert_eq!(stop(&home, "codex").reply(), Value::Null);
    home.configure("");
    let hook = stop(&home, "codex");
    only_id(&home);
    home.run(&["away", "auto"]).succeeds();
    assert_eq!(hook.reply(), Value::Null);
}

#[test]
fn a_person_who_is_not_away_is_not_asked() {
    let (home, _inbox) = home_with_inbox();
    home.configure("away_after_ms = 86400000");
    assert_eq!(stop(&home, "codex").reply(), Value::Null);
}

#[test]
fn a_script_is_never_stalled_nor_is_what_may_be_one() {
    let (mut home, _inbox) = away();
    for trigger in ["exec", "automation_cron"] {
        start_turn(&home, trigger, json!({}));
        assert_eq!(stop(&home, "codex").reply(), Value::Null);
    }
    home.write(ROLLOUT, "");
    assert_eq!(stop(&home, "codex").reply(), Value::Null);
    for attended in ["0", ""] {
        home.set_var("CLAUDE_CODE_SESSION_ATTENDED", attended);
        assert_eq!(stop(&home, "claude").reply(), Value::Null);
    }
}

#[test]
fn a_claude_code_that_would_drop_added_context_gets_a_block() {
    let (mut home, _inbox) = away();
    home.set_var("CLAUDE_CODE_SESSION_ATTENDED", "");
    home.set_var("CLAUDE_CODE_ENTRYPOINT", "cli");
    let hook = stop(&home, "claude");
    answer(&home, &["--note", "现在部署"]);
    assert_eq!(hook.reply()["decision"], "block");
}

#[test]
fn the_model_is_told_when_they_saw_only_part_of_its_message() {
    let (home, _inbox) = away();
    let call = json!({"last_assistant_message": "long ".repeat(30_000)});
    let hook = Hook::start(&home, "check-in", "codex", call);
    answer(&home, &["--note", "go on"]);
    let told = "The user may have seen only part of your last message and replied:\ngo on";
    assert_eq!(hook.reply()["reason"], told);
}

#[test]
fn it_gives_way_to_the_end_of_a_background_command() {
    let (home, _inbox) = away();
    let call = json!({"background_tasks": [{"id": "b1", "type": "shell", "status": "running"}]});
    let stop = || Hook::start(&home, "check-in", "claude", call.clone());
    let queue = |operation| {
        let entry = json!({"type": "queue-operation", "operation": operation});
        append(&home, TRANSCRIPT, entry);
    };
    // With no transcript, that end could not be seen.
    assert_eq!(stop().reply(), Value::Null);
    for operation in ["enqueue", "enqueue", "dequeue"] {
        queue(operation);
    }
    assert_eq!(stop().reply(), Value::Null);
    // A server that runs for hours must not cost the person their check-ins.
    queue("dequeue");
    let hook = stop();
    only_id(&home);
    queue("enqueue");
    assert_eq!(hook.reply(), Value::Null);
    wait_until_closed(&home);
}

fn away_mode(home: &Home) -> Value {
    home.run(&["away", "--json"]).succeeds().json()["mode"].take()
}

#[test]
fn a_prompt_that_is_typed_after_away_on_ends_it_and_nothing_else_does() {
    let (home, _inbox) = home_with_inbox();
    let prompt = |origin| {
        let entry = json!({
            "type": "user", "permissionMode": "default", "origin": {"kind": origin},
            "timestamp": jiff::Timestamp::now(),
        });
        append(&home, TRANSCRIPT, entry);
    };
    for host in ["codex", "claude"] {
        prompt("human");
        home.run(&["away", "on"]).succeeds();
        start_turn(&home, "goal", json!({}));
        prompt("task-notification");
        let hook = stop(&home, host);
        answer(&home, &["--end"]);
        assert_eq!((hook.reply(), away_mode(&home)), (Value::Null, "on".into()));

        start_turn(&home, "user", json!({}));
        prompt("human");
        assert_eq!(stop(&home, host).reply(), Value::Null);
        assert_eq!(away_mode(&home), "auto");
    }
}
