//! Any arguments are refused, or make a question that can be stored and answered.

use serde_json::{Map, Value, json};

use super::{ReplyDraft, Request, Seen, Tool, understand};
use crate::fuzz::Target;
use crate::settings::{MAX_TIMEOUT_MS, MIN_TIMEOUT_MS};

pub const TARGET: Target = Target { check, seeds };

fn check(input: &[u8]) {
    let Ok(arguments) = crate::json_lines::parse::<Map<String, Value>>(input) else {
        return;
    };
    for tool in [
        Tool::AskChoice,
        Tool::AskMultiSelect,
        Tool::AskConfirm,
        Tool::AskText,
        Tool::AskQuestions,
        Tool::HumanInteraction,
    ] {
        let Ok(understood) = understand(tool, &arguments) else {
            continue;
        };
        let context = format!("{tool} {}", json!(arguments));
        let allowed = u128::from(MIN_TIMEOUT_MS)..=MAX_TIMEOUT_MS.into();
        assert!(
            understood
                .timeout
                .is_none_or(|it| allowed.contains(&it.as_millis())),
            "{context}"
        );

        // Another process answers it from its stored form.
        let stored = json!(understood.request);
        let read_back = serde_json::from_value::<Request>(stored.clone());
        assert_eq!(
            read_back.ok().map(|it| json!(it)),
            Some(stored),
            "{context}"
        );

        for question in understood.request.questions() {
            assert!(!question.text.trim().is_empty(), "{context}");
            let mut answers = Vec::new();
            for index in 0..question.options.len() {
                if let Ok(answer) = question.check(&ReplyDraft::pick([index]), Seen::All) {
                    assert!(
                        !answers.contains(&answer),
                        "two options give one answer: {context}"
                    );
                    answers.push(answer);
                }
            }
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let options =
        json!([{"label": "pnpm (Recommended)", "description": "快"}, {"label": "npm"}, "其他"]);
    let calls = [
        json!({"question": "Which?", "header": "Tool", "options": options, "default": "pnpm"}),
        json!({"prompt": "Which?", "choices": "1. a\n2. b", "multiple": "true", "min": "1", "max": 2}),
        json!({"问题": "哪个？", "选项": "[\"甲【推荐】\", \"乙\"]", "默认": 1, "timeout_seconds": "60"}),
        json!({"question": "Which?", "options": {"a": "one", "b": "two"}, "default": ["a"]}),
        json!({"arguments": {"question": "Drop?", "confirm_word": "orders", "sql": "drop table a", "plan": ["a", "b"]}}),
        json!({"question": "Port?", "type": "number", "min": 1, "max": 9.5, "default": 2, "timeout_ms": 1e4}),
        json!({"questions": [{"id": "a", "question": "Which?", "options": options}, "Name?", {"question": "Go?", "type": "confirm"}]}),
        json!({"summary": "Fixed", "difficulties": "", "conversationId": "a", "nextOptions": "[\"Test\"]"}),
    ];
    calls.map(|it| it.to_string().into_bytes()).into()
}
