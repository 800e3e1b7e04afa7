//! What each reply to a form comes to.

use super::*;

#[test]
fn a_pick_gives_the_full_result_in_structure_and_text() {
    let (_home, mut client) = person_with_forms();
    let call = client.call("ask_choice", package_manager());
    let form = client.form();
    assert_eq!(
        field(&form, "choice")["oneOf"],
        json!([
            {"const": "pnpm", "title": "pnpm (recommended)"},
            {"const": "npm", "title": "npm\n — Comes with Node"},
            {"const": "Custom reply", "title": "Custom reply"},
        ])
    );
    // A client that fills in defaults must have none to fill in.
    assert_eq!(field(&form, "choice").get("default"), None);
    client.accept(&form, json!({"choice": "npm"}));

    let mut response = client.response(call)["result"].take();
    assert!(response["structuredContent"]["elapsed_ms"].take().is_u64());
    assert!(
        response["structuredContent"]["question_id"]
            .take()
            .is_string()
    );
    assert_eq!(
        response["structuredContent"],
        json!({
            "tool": "ask_choice", "status": "answered", "via": "elicitation",
            "question": "Which package manager?", "message": "The user answered: npm",
            "next_step": "Go on with this answer, and do not ask again.",
            "answer": "npm", "free_text": null, "selected": ["npm"], "confirmed": null,
            "saw_all": true, "comments": [], "attachments": [],
            "client_elicitation": true, "fallback": "auto", "auto_reject_suspected": false,
            "elapsed_ms": null, "form_url": null, "question_id": null,
        })
    );
    assert_says(
        &response["content"][0]["text"],
        "answered: npm\nnext_step: Go on",
    );
    assert_eq!(response["isError"], false);
}

#[test]
fn labels_with_commas_or_differing_in_case_come_back_exactly() {
    let (_home, mut client) = person_with_forms();
    let labels = ["a, b", "Go", "go", " padded\u{1b}[2J"];
    let arguments = json!({"question": "Which?", "options": labels});
    for label in labels {
        let result = ask(
            &mut client,
            "ask_choice",
            arguments.clone(),
            &[json!({"choice": label})],
        );
        assert_has(&result, json!({"answer": label, "selected": [label]}));
    }
    let result = ask(
        &mut client,
        "ask_multi_select",
        arguments,
        &[json!({"choices": ["go", "a, b"]})],
    );
    assert_has(
        &result,
        json!({"answer": "a, b, go", "selected": ["a, b", "go"]}),
    );
}

#[test]
fn a_custom_reply_asks_for_words() {
    let (_home, mut client) = person_with_forms();
    let arguments = json!({"question": "Which?", "options": ["a", "b"]});
    let call = client.call("ask_choice", arguments);
    let form = client.form();
    client.accept(&form, json!({"choice": "Custom reply"}));
    let form = client.form();
    assert!(message(&form).starts_with("Which?\n1. a  2. b\n"));
    client.accept(&form, json!({"free_text": " why not both? "}));
    assert_has(
        &client.result(call),
        json!({"status": "discussion", "answer": "why not both?", "free_text": "why not both?", "selected": []}),
    );
}

#[test]
fn text_outside_the_options_is_discussion_only_where_allowed() {
    let (_home, mut client) = person_with_forms();
    let bun = [json!({"choice": "bun"})];
    let result = ask(&mut client, "ask_choice", package_manager(), &bun);
    assert_has(&result, json!({"status": "discussion", "free_text": "bun"}));

    let closed = with(package_manager(), "allow_free_text", false);
    let result = ask(&mut client, "ask_choice", closed, &bun);
    assert_no_decision(&result, "invalid_response");
    assert_says(&result["message"], "bun");
}

#[test]
fn a_note_comes_back_beside_the_pick() {
    let (_home, mut client) = person_with_forms();
    let content = json!({"choice": "npm", "free_text": "only for now"});
    let result = ask(&mut client, "ask_choice", package_manager(), &[content]);
    assert_has(
        &result,
        json!({"status": "answered", "selected": ["npm"], "free_text": "only for now"}),
    );
    assert_says(&result["next_step"], "note first");
}

#[test]
fn a_confirmation_starts_on_no_and_takes_nothing_else_for_yes() {
    let (_home, mut client) = person_with_forms();
    let arguments = json!({"question": "Delete it?", "default": true});
    let call = client.call("ask_confirm", arguments.clone());
    let form = client.form();
    assert_eq!(field(&form, "confirm")["oneOf"][0]["const"], "No");
    assert_eq!(field(&form, "confirm").get("default"), None);
    client.accept(&form, json!({"confirm": "No"}));
    assert_has(
        &client.result(call),
        json!({"status": "answered", "answer": "no", "confirmed": false}),
    );

    for content in [
        json!({}),
        json!(null),
        json!({"confirm": "sure"}),
        json!({"confirm": 1}),
        json!({"other": "Yes"}),
    ] {
        let result = ask(&mut client, "ask_confirm", arguments.clone(), &[content]);
        assert_no_decision(&result, "invalid_response");
    }
    for content in [json!({"confirm": "Yes"}), json!({"confirm": true})] {
        let result = ask(&mut client, "ask_confirm", arguments.clone(), &[content]);
        assert_has(&result, json!({"answer": "yes", "confirmed": true}));
    }
}

#[test]
fn a_yes_counts_only_once_the_word_is_typed() {
    let (_home, mut client) = person_with_forms();
    let mut typing = |word: &str| {
        let arguments = json!({"question": "Drop the table?", "confirm_word": "orders"});
        let contents = [json!({"confirm": "Yes"}), json!({"confirm_word": word})];
        ask(&mut client, "ask_confirm", arguments, &contents)
    };
    assert_has(
        &typing("orders"),
        json!({"status": "answered", "confirmed": true}),
    );
    let wrong = typing("wait, which table?");
    assert_no_decision(&wrong, "invalid_response");
    assert_says(&wrong["message"], "wait, which table?");
}

#[test]
fn blank_text_is_not_the_default() {
    let (_home, mut client) = person_with_forms();
    let arguments = json!({"question": "Branch name?", "default": "main"});
    let result = ask(
        &mut client,
        "ask_text",
        arguments.clone(),
        &[json!({"text": " \n"})],
    );
    assert_no_decision(&result, "invalid_response");
    let result = ask(
        &mut client,
        "ask_text",
        arguments,
        &[json!({"text": " dev "})],
    );
    assert_has(&result, json!({"status": "answered", "answer": "dev"}));
}

#[test]
fn picking_nothing_counts_only_when_submitted_and_allowed() {
    let (_home, mut client) = person_with_forms();
    let mut status = |min: u8, content: Value| {
        let arguments = json!({"question": "Which?", "options": ["a", "b"], "min": min});
        ask(&mut client, "ask_multi_select", arguments, &[content])["status"].take()
    };
    assert_eq!(status(0, json!({"choices": []})), "answered");
    assert_eq!(status(0, json!({})), "invalid_response");
    assert_eq!(status(1, json!({"choices": []})), "invalid_response");
    assert_eq!(
        status(1, json!({"choices": ["a", "z"]})),
        "invalid_response"
    );
}

#[test]
fn a_typed_multi_select_is_understood() {
    let home = home_with(&format!("{INSTANT_PERSON}multiselect_mode = 'text'"));
    let mut client = Client::with_forms(&home);
    let arguments = json!({"question": "Which?", "options": ["a", "b", "甲", "乙"]});
    for (typed, selected) in [
        ("1, 3", ["a", "甲"]),
        ("a；b", ["a", "b"]),
        ("甲、乙", ["甲", "乙"]),
    ] {
        let result = ask(
            &mut client,
            "ask_multi_select",
            arguments.clone(),
            &[json!({"choices_text": typed})],
        );
        assert_has(&result, json!({"selected": selected}));
    }
}

#[test]
fn a_host_from_before_arrays_gets_a_switch_for_each_option() {
    let home = home_with(INSTANT_PERSON);
    let mut client = Client::spawn(&mut home.command(&["serve"]));
    client.initialize("old-host", "2025-06-18", json!({"elicitation": {}}));
    let call = client.call(
        "ask_multi_select",
        json!({"question": "Which?", "options": ["a", "b"]}),
    );
    let form = client.form();
    assert_eq!(
        field(&form, "option_02"),
        &json!({"type": "boolean", "title": "b"})
    );
    assert_eq!(form["params"].get("mode"), None);
    client.accept(&form, json!({"option_01": false, "option_02": true}));
    assert_has(&client.result(call), json!({"selected": ["b"]}));
}

#[test]
fn a_refusal_a_dismissal_and_nonsense_are_told_apart() {
    let (_home, mut client) = person_with_forms();
    for (action, status) in [
        ("decline", "declined"),
        ("cancel", "cancelled"),
        ("maybe", "invalid_response"),
    ] {
        let call = client.call("ask_choice", package_manager());
        let form = client.form();
        client.reply(
            &form,
            json!({"action": action, "content": {"choice": "npm"}}),
        );
        let result = client.result(call);
        assert_no_decision(&result, status);
        assert_has(
            &result,
            json!({"via": "elicitation", "auto_reject_suspected": false}),
        );
    }
}

#[test]
fn escapes_never_reach_a_card() {
    let (_home, mut client) = person_with_forms();
    let option = json!({"label": "a\u{1b}[1m", "description": "\u{9b}2J"});
    client.call(
        "ask_choice",
        json!({"question": "\u{1b}]0;title\u{7}?", "options": [option, "b"]}),
    );
    let form = client.form();
    assert_eq!(message(&form), "␛]0;title\u{fffd}?");
    assert_eq!(
        field(&form, "choice")["oneOf"][0]["title"],
        "a␛[1m\n — \u{fffd}2J"
    );
}
