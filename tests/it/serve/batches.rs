//! `ask_questions` in host forms.

use super::*;

/// Shaped as for Claude Code's own question tool.
fn three_questions() -> Value {
    json!({"questions": [
        {"question": "Which database?", "header": "Storage", "multiSelect": false, "options": ["SQLite", "Postgres"]},
        {"question": "Which platforms?", "multiSelect": true, "options": ["Linux", "macOS"]},
        {"question": "Project name?"},
    ]})
}

fn statuses(result: &Value) -> Vec<&str> {
    let answers = result["answers"].as_array().unwrap().iter();
    answers
        .map(|answer| answer["status"].as_str().unwrap())
        .collect()
}

#[test]
fn questions_come_in_order_with_their_position_and_header() {
    let (_home, mut client) = person_with_forms();
    let call = client.call("ask_questions", three_questions());
    for (start, content) in [
        (
            "1 of 3 · Storage\nWhich database?",
            json!({"choice": "SQLite"}),
        ),
        (
            "2 of 3\nWhich platforms?",
            json!({"choices": ["Linux", "macOS"]}),
        ),
        ("3 of 3\nProject name?", json!({"text": "shop"})),
    ] {
        let form = client.form();
        assert!(message(&form).starts_with(start), "{form}");
        client.accept(&form, content);
    }
    let result = client.result(call);
    assert_has(
        &result,
        json!({"status": "answered", "question": "Which database?", "answer": null}),
    );
    assert_eq!(
        result["answers"][1],
        json!({
            "question": "Which platforms?", "status": "answered", "answer": "Linux, macOS",
            "selected": ["Linux", "macOS"], "free_text": null, "attachments": [],
            "saw_all": true, "comments": [],
        })
    );
    assert_says(
        &result["message"],
        "3. Project name? The user answered: shop",
    );
}

#[test]
fn each_question_takes_a_custom_reply() {
    let (_home, mut client) = person_with_forms();
    let contents = [
        json!({"choice": "Custom reply"}),
        json!({"free_text": "DuckDB?"}),
        json!({"choices": ["Linux", "Custom reply"]}),
        json!({"free_text": "BSD later"}),
        json!({"text": "shop"}),
    ];
    let result = ask(&mut client, "ask_questions", three_questions(), &contents);
    assert_eq!(result["status"], "discussion");
    assert_eq!(statuses(&result), ["discussion", "answered", "answered"]);
    assert_has(
        &result["answers"][1],
        json!({"selected": ["Linux"], "free_text": "BSD later"}),
    );
}

#[test]
fn answers_survive_a_cancel() {
    let (_home, mut client) = person_with_forms();
    let call = client.call("ask_questions", three_questions());
    let form = client.form();
    client.accept(&form, json!({"choice": "Postgres"}));
    let form = client.form();
    client.reply(&form, json!({"action": "cancel"}));
    let result = client.result(call);
    assert_eq!(result["status"], "cancelled");
    assert_eq!(statuses(&result), ["answered", "cancelled", "cancelled"]);
    assert_eq!(result["answers"][0]["answer"], "Postgres");
}

#[test]
fn answers_survive_the_one_deadline_and_a_late_answer_does_not_repeat_them() {
    let (home, mut client) = person_with_forms();
    let arguments = with(three_questions(), "timeout_ms", 5000);
    let result = ask(
        &mut client,
        "ask_questions",
        arguments,
        &[json!({"choice": "Postgres"})],
    );
    assert_has(&result, json!({"status": "timeout", "via": "elicitation"}));
    assert_eq!(statuses(&result), ["answered", "timeout", "timeout"]);
    let listed = home.run(&["inbox", "--json"]).json();
    let id = listed["missed"][0]["id"].as_str().unwrap();
    home.run(&["answer", id, "Postgres", "1", "shop"])
        .succeeds();
    let told = client.fetch_late().concat();
    assert!(
        told.contains("Linux") && !told.contains("Postgres"),
        "{told}"
    );
}

#[test]
fn a_form_with_room_holds_the_previews() {
    let (_home, mut client) = person_with_forms();
    let options = json!([{"label": "Tabs", "preview": "[ a | b ]"}, "List"]);
    client.call(
        "ask_choice",
        json!({"question": "Which layout?", "options": options}),
    );
    assert!(message(&client.form()).contains("Preview of Tabs:\n[ a | b ]"));
}
