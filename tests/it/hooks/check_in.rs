//! Continuing a turn from afar.

use super::*;

fn stop(home: &Home, host: &str) -> Hook {
    let call = json!({"last_assistant_message": "测试已通过。"});
    Hook::start(home, "check-in", host, call)
}

fn away() -> (Home, Terminal) {
    let (home, inbox) = home_with_inbox();
    home.run(&["away", "on"]).succeeds();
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
