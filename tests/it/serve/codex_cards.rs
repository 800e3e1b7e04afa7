//! The forms that a client named Codex is sent. `codex::cards` shows that the real one draws them.

use super::*;

#[test]
fn a_checklist_is_sent_again_after_each_tick_and_holds_its_bounds() {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let arguments = json!({"question": "Which?", "options": ["a", "b", "Done"], "max": 2});
    let call = client.call("ask_multi_select", arguments);
    let mut form = client.form();
    let mut press = |value: &str| {
        client.accept(&form, json!({"choice": value}));
        form = client.form();
        form.clone()
    };
    assert!(message(&press("Done (2)")).starts_with("Pick at least 1.\n"));
    press("a");
    press("b");
    press("Done");
    assert!(message(&press("Done (2)")).starts_with("Pick at most 2.\n"));
    assert_eq!(
        field(&press("b"), "choice"),
        &json!({
            "type": "string", "title": "", "default": "b",
            "enum": ["a", "b", "Done", "Done (2)", "Add a note"],
            "enumNames": ["[x] a", "[ ] b", "[x] Done", "Done (2 selected)", "Add a note"],
        })
    );
    client.accept(&form, json!({"choice": "Done (2)"}));
    assert_has(&client.result(call), json!({"selected": ["a", "Done"]}));
}

#[test]
fn enter_on_the_row_that_is_marked_at_first_answers_nothing() {
    let home = home_with(&format!("{INSTANT_PERSON}human_interaction = true"));
    let closed = with(package_manager(), "allow_free_text", false);
    for (tool, arguments) in [
        ("ask_choice", package_manager()),
        ("ask_choice", closed),
        ("ask_multi_select", package_manager()),
        ("ask_text", json!({"question": "Name?", "default": "shop"})),
        (
            "human_interaction",
            json!({"summary": "Done", "nextOptions": ["Ship"]}),
        ),
    ] {
        let mut client = as_codex(&home);
        client.call(tool, arguments);
        let list = client.form();
        client.accept(&list, json!({"choice": field(&list, "choice")["default"]}));
        let next = client.form();
        assert!(!next.to_string().contains("enum"), "no text box: {next}");
    }
}

#[test]
fn an_early_pick_shows_the_card_again_once() {
    let home = home_with("typing_guard_ms = 60000\nauto_reject_ms = 0");
    let mut client = as_codex(&home);
    let call = client.call("ask_confirm", json!({"question": "Delete everything?"}));
    let form = client.form();
    client.accept(&form, json!({"confirm": "Yes"}));
    let form = client.form();
    assert!(message(&form).starts_with("Shown again: you may have been typing"));
    client.accept(&form, json!({"confirm": "No"}));
    assert_has(&client.result(call), json!({"confirmed": false}));
}

#[test]
fn one_form_is_open_at_a_time() {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let first = client.call("ask_text", json!({"question": "First?"}));
    let form = client.form();
    let second = client.call("ask_text", json!({"question": "Second?"}));
    crate::support::wait_for("both in the inbox", || {
        (open_questions(&home).len() == 2).then_some(())
    });
    client.call_and_wait("human_input_status", json!({}));
    assert_eq!(client.unread(), [] as [Value; 0]);

    client.reply(&form, json!({"action": "cancel"}));
    assert_no_decision(&client.result(first), "cancelled");
    let form = client.form();
    client.accept(&form, json!({"text": "2"}));
    assert_has(
        &client.result(second),
        json!({"question": "Second?", "answer": "2"}),
    );
}

#[test]
fn our_words_follow_a_chinese_question() {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    client.call(
        "ask_choice",
        with(package_manager(), "question", "用哪个包管理器？"),
    );
    let form = client.form();
    assert_eq!(
        field(&form, "choice")["enum"],
        json!(["pnpm", "npm", "添加备注", "自定义回答"])
    );
    assert_eq!(field(&form, "choice")["enumNames"][0], "pnpm（推荐）");
}

#[test]
fn codex_exec_is_sent_no_form() {
    let home = Home::new();
    let mut client = as_codex(&home);
    let meta = json!({"x-codex-turn-metadata": {"turn_trigger": "exec"}});
    let call = client.request(
        "tools/call",
        json!({"name": "ask_choice", "arguments": package_manager(), "_meta": meta}),
    );
    let result = client.result(call);
    assert_has(
        &result,
        json!({"status": "needs_user_input", "auto_reject_suspected": false}),
    );
    assert_eq!(client.unread(), [] as [Value; 0]);
}
