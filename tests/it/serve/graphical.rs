//! The one card of Codex's desktop app and editor extension.

use super::*;

fn in_desktop(client: &mut Client, tool: &str, arguments: Value) -> (u64, Value) {
    let turn = json!({"client_type": "desktop_app", "turn_trigger": "goal"});
    let params =
        json!({"name": tool, "arguments": arguments, "_meta": {"x-codex-turn-metadata": turn}});
    (client.request("tools/call", params), client.form())
}

fn answered(tool: &str, arguments: Value, content: Value) -> Value {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let (call, form) = in_desktop(&mut client, tool, arguments);
    client.accept(&form, content);
    client.result(call)
}

fn twelve() -> Value {
    json!({"question": "Where?", "options": Value::from_iter((1..=12).map(|n| format!("r{n}"))), "min": 0})
}

#[test]
fn twelve_options_are_one_card_of_checkboxes_with_a_note_box() {
    let noted = answered(
        "ask_multi_select",
        twelve(),
        json!({"choices": ["r2", "r12"], "free_text": "soon"}),
    );
    assert_has(
        &noted,
        json!({"selected": ["r2", "r12"], "free_text": "soon"}),
    );
    let words = answered("ask_multi_select", twelve(), json!({"free_text": "why?"}));
    assert_has(&words, json!({"status": "discussion", "answer": "why?"}));
    let none = answered(
        "ask_multi_select",
        twelve(),
        json!({"choices": ["None of them"]}),
    );
    assert_has(&none, json!({"status": "answered", "selected": []}));
}

#[test]
fn a_form_that_comes_back_empty_is_not_none_of_them() {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let (call, form) = in_desktop(&mut client, "ask_multi_select", twelve());
    client.accept(&form, json!({}));
    let form = client.form();
    client.accept(&form, json!({}));
    assert_no_decision(&client.result(call), "invalid_response");
}

#[test]
fn a_long_plan_is_whole_and_a_wrong_word_keeps_the_note_but_not_the_yes() {
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let details = "1. **Copy** a table\n".repeat(4_000) + "DROP TABLE orders";
    let arguments = json!({"question": "Go?", "details": details, "confirm_word": "orders"});
    let (call, form) = in_desktop(&mut client, "ask_confirm", arguments);
    assert!(message(&form).contains(&details));
    client.accept(
        &form,
        json!({"confirm": "Yes", "confirm_word": "order", "free_text": "at night"}),
    );
    let form = client.form();
    assert_eq!(field(&form, "free_text")["default"], "at night");
    assert_eq!(field(&form, "confirm").get("default"), None);
    client.accept(
        &form,
        json!({"confirm": "Yes", "confirm_word": "orders", "free_text": "at night"}),
    );
    assert_has(
        &client.result(call),
        json!({"confirmed": true, "free_text": "at night"}),
    );
}

#[test]
fn a_long_text_counts_as_seen_only_by_a_yes_that_says_so() {
    let details = "A step.\n".repeat(40);
    let plan = json!({"question": "Go?", "details": details});
    let home = home_with(INSTANT_PERSON);
    let (_, form) = in_desktop(&mut as_codex(&home), "ask_confirm", plan.clone());
    let rows = field(&form, "confirm").to_string();
    assert!(rows.contains("Yes, I have read it all"), "{rows}");
    let choice = with(package_manager(), "details", details);
    for (tool, arguments, content, saw_all) in [
        ("ask_confirm", &plan, json!({"confirm": "Yes"}), true),
        ("ask_confirm", &plan, json!({"confirm": "No"}), false),
        ("ask_text", &plan, json!({"text": "later"}), false),
        ("ask_choice", &choice, json!({"choice": "npm"}), false),
        (
            "ask_choice",
            &package_manager(),
            json!({"choice": "npm"}),
            true,
        ),
    ] {
        let result = answered(tool, arguments.clone(), content);
        assert_has(&result, json!({"status": "answered", "saw_all": saw_all}));
    }
}

#[test]
fn words_at_a_confirmation_are_never_a_yes() {
    let content = json!({"confirm": "Custom reply", "free_text": "yes"});
    let result = answered("ask_confirm", json!({"question": "Go?"}), content);
    assert_has(&result, json!({"status": "discussion", "confirmed": null}));
}

#[test]
fn a_batch_is_one_card() {
    let questions = json!([package_manager(), {"question": "Name?"}]);
    let content = json!({"q1_choice": "npm", "q1_free_text": "v10", "q2_text": "shop"});
    let answers =
        answered("ask_questions", json!({"questions": questions}), content)["answers"].take();
    assert_has(&answers[0], json!({"answer": "npm", "free_text": "v10"}));
    assert_has(&answers[1], json!({"answer": "shop"}));
}

#[test]
fn advice_has_no_flags_and_follows_the_fallback_setting() {
    for (fallback, advice) in [
        ("auto", "inbox --web"),
        ("return", "config set fallback auto"),
    ] {
        let mut home = home_with(&format!("{INSTANT_HOST}fallback = '{fallback}'"));
        home.set_var("SSH_CONNECTION", "no display");
        let mut client = as_codex(&home);
        let (call, form) = in_desktop(&mut client, "ask_choice", package_manager());
        client.reply(&form, json!({"action": "decline"}));
        let said = client.result(call)["message"].take();
        assert_says(&said, "permissions menu");
        assert_says(&said, advice);
        for flag in ["--yolo", " -s ", "daemon"] {
            assert!(!said.to_string().contains(flag), "{said}");
        }
    }
}
