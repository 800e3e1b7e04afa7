//! Arguments that are sloppy, or cannot be asked.

use super::*;

#[test]
fn an_error_names_the_field_and_the_server_lives_on() {
    let (_home, mut client) = person_with_forms();
    let choice = |name, value: Value| ("ask_choice", with(package_manager(), name, value));
    let multi = |min: i64, max: i64| {
        (
            "ask_multi_select",
            json!({"question": "?", "options": ["a", "b"], "min": min, "max": max}),
        )
    };
    let cases = [
        (choice("question", json!(" ")), "`question`"),
        (
            choice("question", json!(7)),
            "`question` must be a string. It arrived as 7.",
        ),
        (
            choice("question", json!("x".repeat(100_001))),
            "at most 100000",
        ),
        (
            choice("details", json!("x".repeat(100_001))),
            "`details` must be at most 100000",
        ),
        (
            choice("options", Value::from_iter((0..26).map(|n| n.to_string()))),
            "`options`",
        ),
        (
            choice("options", json!(["pnpm", ["a"]])),
            "`options[1].label`",
        ),
        (multi(3, 3), "`min`"),
        (multi(2, 1), "`max`"),
        (("ask_confirm", json!({})), "`question`"),
        (
            ("ask_questions", json!({"questions": []})),
            "`questions` must be an array of 1 to 8",
        ),
        (
            (
                "ask_questions",
                json!({"questions": [{"question": "a"}, {}]}),
            ),
            "`questions[1].question`",
        ),
    ];
    for ((tool, arguments), words) in cases {
        let call = client.call(tool, arguments);
        let response = client.response(call)["result"].take();
        assert_eq!(response["isError"], true, "{words}");
        assert_no_decision(&response["structuredContent"], "error");
        assert_says(&response["structuredContent"]["message"], words);
    }
    assert_eq!(client.unread(), [] as [Value; 0]);
}

#[test]
fn a_sloppy_call_is_asked_and_the_result_names_what_was_only_shown() {
    let (_home, mut client) = person_with_forms();
    let arguments = json!({
        "prompt": "Which\rone?", "choices": r#"["npm", "pnpm (Recommended)", "Other"]"#,
        "default": "yarn", "timeout_ms": "600000", "urgency": "high",
    });
    let call = client.call("ask_choice", arguments);
    let form = client.form();
    assert_eq!(
        message(&form),
        "Which one?\n\n`default`: `yarn`\n\n`urgency`: `high`"
    );
    let rows = field(&form, "choice")["oneOf"].as_array().unwrap().iter();
    let titles = Value::from_iter(rows.map(|row| row["title"].clone()));
    assert_eq!(
        titles,
        json!(["pnpm (recommended)", "npm", "Other", "Custom reply"])
    );
    client.accept(&form, json!({"choice": "pnpm (Recommended)"}));
    let result = client.result(call);
    assert_has(&result, json!({"answer": "pnpm (Recommended)"}));
    assert_says(&result["message"], "as text: `default`, `urgency`");
}

#[test]
fn other_is_an_answer_that_the_model_may_follow_up() {
    let (_home, mut client) = person_with_forms();
    let arguments = json!({"question": "Who?", "options": ["Owner", "Other"]});
    for (label, may_ask) in [("Other", true), ("Owner", false)] {
        let reply = [json!({"choice": label})];
        let result = ask(&mut client, "ask_choice", arguments.clone(), &reply);
        assert_has(&result, json!({"status": "answered", "answer": label}));
        let next_step = result["next_step"].as_str().unwrap();
        assert_eq!(next_step.contains("ask them for it"), may_ask);
    }
}

#[test]
fn null_means_absent() {
    let (_home, mut client) = person_with_forms();
    let arguments =
        json!({"question": "Name?", "default": null, "placeholder": null, "timeout_ms": null});
    let result = ask(&mut client, "ask_text", arguments, &[json!({"text": "x"})]);
    assert_has(&result, json!({"status": "answered"}));
}

#[test]
fn the_sixty_fifth_open_question_is_refused() {
    let (_home, mut client) = person_with_forms();
    let calls: Vec<_> = (0..64)
        .map(|_| client.call("ask_choice", package_manager()))
        .collect();
    let forms: Vec<_> = calls.iter().map(|_| client.form()).collect();
    let refused = client.call_and_wait("ask_choice", package_manager());
    assert_says(&refused["message"], "64 questions are open");

    client.accept(&forms[0], json!({"choice": "npm"}));
    client.next(|frame| frame["result"]["structuredContent"]["status"] == "answered");
    let result = ask(
        &mut client,
        "ask_text",
        json!({"question": "Room?"}),
        &[json!({"text": "yes"})],
    );
    assert_has(&result, json!({"status": "answered"}));
}

#[test]
fn a_secret_is_asked_on_the_page_alone_and_stored_nowhere() {
    let home = home_with("fallback = 'http'\nhttp_open = false\nnotify = false");
    let mut client = Client::with_forms(&home);
    let call = client.call("ask_text", json!({"question": "Key?", "secret": true}));
    let tab = crate::page::http::Tab::printed_by(&client, 0);
    assert_eq!(crate::inbox::open_questions(&home), [] as [Value; 0]);
    tab.post("action=send&text-0=letmein");
    assert_has(&client.result(call), json!({"answer": "letmein"}));
    assert_eq!(client.unread(), [] as [Value; 0], "no card was sent");
    assert!(!home.path(".justaskme/history.jsonl").exists());
}

#[test]
fn a_secret_that_no_page_can_ask_for_is_not_moved_to_the_conversation() {
    let home = home_with("fallback = 'return'");
    let arguments = json!({"question": "Key?", "secret": true});
    let result = Client::with_forms(&home).call_and_wait("ask_text", arguments);
    assert_no_decision(&result, "needs_user_input");
    assert_says(&result["next_step"], "Do not ask for the secret in chat");
}
