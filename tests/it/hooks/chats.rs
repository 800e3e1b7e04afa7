//! A hook's card in a chat.

use super::*;
use crate::chats::fake::{Fake, Platform};

#[test]
fn a_card_takes_a_yes_and_closes_when_its_hook_is_killed() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = in_a_turn(fake.home(""));
        let hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let card = fake.next_card();
        assert!(card.words().contains(DESTRUCTIVE), "{}", card.words());
        fake.deliver(&card.tap("Yes"));
        hook.lets_through();

        let mut hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let card = fake.next_card();
        hook.0.kill().unwrap();
        assert!(fake.expect(&card, "ithdrawn").buttons().is_empty());
    }
}

#[test]
fn words_that_only_agree_leave_the_card_open_for_its_button() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = in_a_turn(fake.home(""));
        let hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let card = fake.next_card();
        fake.deliver(&fake.text("可以！", Some(&card)));
        fake.expect_remark("tap Yes on the card");
        fake.deliver(&card.tap("No"));
        assert!(hook.refusal().contains("said no"));
    }
}

#[test]
fn always_takes_a_tick_and_then_yes() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = in_a_turn(fake.home(""));
        let start = || Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let entries = || home.run(&["guard", "list", "--json"]).json()["always"].take();

        let hook = start();
        let card = fake.next_card();
        fake.deliver(&fake.text("always", Some(&card)));
        fake.expect_remark("tick it and then tap Yes");
        fake.deliver(&card.ticking("always").tap("No"));
        assert!(hook.refusal().contains("said no"));
        assert_eq!(entries(), json!([]));

        let hook = start();
        fake.deliver(&fake.next_card().ticking("always").tap("Yes"));
        hook.lets_through();
        assert_eq!(entries()[0]["what"], DESTRUCTIVE);
        start().lets_through();
    }
}

#[test]
fn powershell_is_read_where_a_host_may_run_it() {
    let fake = Fake::start(Platform::Feishu);
    let mut home = in_a_turn(fake.home(""));
    home.set_var("CLAUDE_CODE_SESSION_ATTENDED", "0");
    let in_codex = cfg!(windows).then_some(("codex", "Bash"));
    for (host, tool) in [("claude", "PowerShell")].into_iter().chain(in_codex) {
        let command = r"if (Test-Path .\构建) { ri .\构建 -Rec }";
        let call = json!({"tool_name": tool, "tool_input": {"command": command}});
        let hook = Hook::start(&home, "guard", host, call);
        let card = fake.next_card();
        assert!(card.words().contains("构建"), "{}", card.words());
        fake.deliver(&card.tap("No"));
        assert!(hook.refusal().contains("said no"));
    }
}

#[cfg(unix)]
#[test]
fn a_reply_to_the_first_of_many_parts_reaches_the_model_as_that() {
    let long = "第一步: move the table\n".repeat(500);
    let options = json!([{"label": "a"}, {"label": "b"}]);
    let questions = json!({"questions": [{"question": long, "options": options}]});
    for (name, call) in [
        ("check-in", json!({"last_assistant_message": long})),
        (
            "approvals",
            json!({"tool_name": "AskUserQuestion", "tool_input": questions}),
        ),
        (
            "approvals",
            json!({"tool_name": "ExitPlanMode", "tool_input": {"plan": long}}),
        ),
    ] {
        let fake = Fake::start(Platform::Telegram);
        let home = in_a_turn(fake.home(""));
        leave_after_each_prompt(&home);
        let hook = Hook::start(&home, name, "claude", call);
        let card = fake.next_card();
        assert!(card.buttons().contains(&"Read on"), "{}", card.words());
        fake.deliver(&fake.text("go on", Some(&card)));
        let told = hook.reply()["hookSpecificOutput"].to_string();
        assert!(
            told.contains("go on") && told.contains("seen only part"),
            "{told}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_check_in_offers_no_note_where_there_is_nothing_to_pick() {
    let fake = Fake::start(Platform::Telegram);
    let home = in_a_turn(fake.home(""));
    leave_after_each_prompt(&home);
    let call = json!({"last_assistant_message": "CI 通过"});
    let hook = Hook::start(&home, "check-in", "codex", call);
    let card = fake.next_card();
    assert_eq!(card.buttons(), ["结束对话"]);
    assert!(card.words().contains("要继续，请直接输入新指令。"));
    fake.deliver(&fake.text("先提交吧", Some(&card)));
    assert!(hook.reply()["reason"].to_string().contains("先提交吧"));
}
