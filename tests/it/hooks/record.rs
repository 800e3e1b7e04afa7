//! The line that a question leaves, from the server's real results.

use super::*;
use crate::support::Client;

/// The same in both hosts' shapes.
#[track_caller]
fn line(home: &Home, input: &Value, result: Value) -> Value {
    let shapes = [
        ("codex", json!({"structuredContent": result})),
        ("claude", result.to_string().into()),
    ];
    let [codex, claude] = shapes.map(|(host, response)| {
        let call = json!({"tool_input": input, "tool_response": response});
        Hook::start(home, "record", host, call).reply()
    });
    assert_eq!(codex, claude);
    codex["systemMessage"].clone()
}

#[test]
fn each_kind_of_question_leaves_its_answer() {
    let home = Home::new();
    home.configure("human_interaction = true");
    let mut client = Client::with_forms(&home);
    let choice = json!({"question": "A is old.\n\nWhich\x1b one?", "options": ["npm", "pnpm"]});
    let check_in = json!({"summary": "Done.", "nextOptions": ["Test", "Ship"]});
    let packed = json!({"summary": "Done.", "nextOptions": r#"["Test", "Ship"]"#});
    for (tool, input, said, left) in [
        ("ask_choice", &choice, &["pnpm"][..], "Which␛ one? → pnpm"),
        (
            "ask_choice",
            &choice,
            &["npm", "--note", "a\nb"],
            "Which␛ one? → npm (note: a b)",
        ),
        (
            "ask_choice",
            &choice,
            &["--note", "yarn"],
            "Which␛ one? → yarn",
        ),
        (
            "ask_choice",
            &choice,
            &["--decline"],
            "Which␛ one? → (declined)",
        ),
        (
            "ask_confirm",
            &json!({"question": "删除吗？"}),
            &["no"],
            "删除吗？ → 否",
        ),
        ("human_interaction", &check_in, &["Ship"], "Done. → Ship"),
        ("human_interaction", &packed, &["Ship"], "Done. → Ship"),
        (
            "human_interaction",
            &check_in,
            &["--note", "Wait"],
            "Done. → Wait",
        ),
    ] {
        let call = client.call(tool, input.clone());
        answer(&home, said);
        assert_eq!(line(&home, input, client.result(call)), left);
    }
}

#[test]
fn a_batch_leaves_a_line_for_each_question_even_with_no_answer() {
    let home = Home::new();
    let input = json!({"questions": [{"question": "Name?"}, {"question": "Port?"}]});
    let result = Client::without_forms(&home).call_and_wait("ask_questions", input.clone());
    assert_eq!(
        line(&home, &input, result),
        "Name? → (no answer)\nPort? → (no answer)"
    );
}

#[test]
fn a_call_that_asked_nobody_leaves_nothing() {
    let home = Home::new();
    let mut client = Client::without_forms(&home);
    for tool in ["ask_choice", "human_input_status"] {
        let result = client.call_and_wait(tool, json!({}));
        assert_eq!(line(&home, &json!({}), result), Value::Null);
    }
}

#[test]
fn a_secret_is_not_echoed() {
    let home = Home::new();
    let secret = json!({"question": "Key?", "secret": true});
    let answer =
        json!({"tool": "ask_text", "question": "Key?", "status": "answered", "answer": "letmein"});
    let batch = json!({"tool": "ask_questions", "answers": [answer]});
    assert_eq!(line(&home, &secret, answer), "Key? → ********");
    assert_eq!(
        line(&home, &json!({"questions": [secret]}), batch),
        "Key? → ********"
    );
}
