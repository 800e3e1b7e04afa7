use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Parser};
use serde_json::{Value, json};

use super::*;
use crate::question::{Choice, Kind, Question, Row, Seen, TextField};
use crate::wording::{Language, Part};

use Tool::*;

fn read(tool: Tool, arguments: Value) -> Understood {
    understand(tool, arguments.as_object().unwrap()).unwrap_or_else(|error| panic!("{error}"))
}

fn refused(tool: Tool, arguments: Value) -> String {
    understand(tool, arguments.as_object().unwrap())
        .err()
        .unwrap()
}

fn choice(extra: Value) -> Value {
    let mut arguments = json!({"question": "Which?", "options": ["npm", "pnpm"]});
    arguments
        .as_object_mut()
        .unwrap()
        .extend(extra.as_object().unwrap().clone());
    arguments
}

#[test]
fn a_sloppy_call_asks_what_the_strict_one_would_with_nothing_to_remark() {
    let plain = || choice(json!({}));
    let second = || choice(json!({"default": "pnpm"}));
    let batch = |item| json!({"questions": [item]});
    let confirm = |details| json!({"question": "Run it?", "details": details});
    for (tool, sloppy, strict) in [
        (
            AskChoice,
            choice(json!({"options": r#"["npm", "pnpm"]"#})),
            plain(),
        ),
        (
            AskChoice,
            choice(json!({"options": "npm\npnpm\n"})),
            plain(),
        ),
        (
            AskChoice,
            choice(json!({"options": ["npm", null, "npm", {"label": ""}, "pnpm"]})),
            plain(),
        ),
        (
            AskChoice,
            choice(json!({"options": [{"value": "npm"}, {"title": "pnpm"}]})),
            plain(),
        ),
        (
            AskChoice,
            choice(json!({"options": [18, 20]})),
            choice(json!({"options": ["18", "20"]})),
        ),
        (
            AskChoice,
            json!({"Prompt": "Which?", "choices": ["npm", "pnpm"]}),
            plain(),
        ),
        (
            AskChoice,
            json!({"arguments": plain().to_string()}),
            plain(),
        ),
        (
            AskChoice,
            json!({"问题": "Which?", "选项": ["npm", "pnpm"]}),
            plain(),
        ),
        (AskChoice, batch(plain()), plain()),
        (
            AskChoice,
            choice(json!({"options": ["npm", "pnpm", "其他（请说明）"], "allow_free_text": false})),
            plain(),
        ),
        (
            AskMultiSelect,
            choice(json!({"options": ["npm", "pnpm", "Other (please specify)"], "max": 3})),
            plain(),
        ),
        (
            AskConfirm,
            json!({"question": "Go?", "options": ["Yes", {"label": "否"}]}),
            json!({"question": "Go?"}),
        ),
        (
            AskChoice,
            choice(json!({"allowFreeText": "false"})),
            choice(json!({"allow_free_text": false})),
        ),
        (AskChoice, choice(json!({"default": " PNPM"})), second()),
        (AskChoice, choice(json!({"default": ["pnpm"]})), second()),
        (
            AskChoice,
            choice(json!({"options": ["npm", {"label": "pnpm", "recommended": true}]})),
            second(),
        ),
        (
            AskChoice,
            choice(json!({"default": "", "timeout_ms": 0, "multiSelect": false})),
            plain(),
        ),
        (
            AskMultiSelect,
            choice(json!({"max": 0, "min": "1"})),
            plain(),
        ),
        (
            AskMultiSelect,
            choice(json!({"max": 9, "multi_select": false})),
            plain(),
        ),
        (
            AskMultiSelect,
            choice(json!({"default": "npm, pnpm"})),
            choice(json!({"default": ["npm", "pnpm"]})),
        ),
        (
            AskText,
            json!({"message": "Port?", "default": 80}),
            json!({"question": "Port?", "default": "80"}),
        ),
        (
            AskText,
            json!({"question": r#"{"a": 1}"#}),
            json!({"question": r#"{"a": 1}"#}),
        ),
        (
            AskConfirm,
            json!({"question": "Go?", "default": "no", "confirm_word": false}),
            json!({"question": "Go?", "default": false}),
        ),
        (
            AskConfirm,
            json!({"question": "Run it?", "preview": "DROP TABLE a;"}),
            confirm("DROP TABLE a;"),
        ),
        (
            AskConfirm,
            json!({"title": "Run it?", "sql": "SELECT ```;"}),
            confirm("````sql\nSELECT ```;\n````"),
        ),
        (
            AskConfirm,
            json!({"question": "Run it?", "details": ["a", "b"], "context": "c"}),
            confirm("- a\n- b\n\nc"),
        ),
        (
            AskQuestions,
            json!({"questions": json!([plain()]).to_string()}),
            batch(plain()),
        ),
        (AskQuestions, plain(), batch(plain())),
        (
            AskQuestions,
            batch(json!("Name?")),
            batch(json!({"question": "Name?"})),
        ),
        (
            AskQuestions,
            batch(json!({"header": "Which?", "options": ["npm", "pnpm"]})),
            batch(plain()),
        ),
        (
            AskQuestions,
            batch(choice(json!({"type": "checkbox"}))),
            batch(choice(json!({"multi_select": true}))),
        ),
        (
            HumanInteraction,
            json!({"summary": "Done", "conversation_id": 7, "next_options": [{"label": "Test"}]}),
            json!({"summary": "Done", "conversationId": "7", "nextOptions": ["Test"]}),
        ),
    ] {
        let understood = read(tool, sloppy.clone());
        let strict = Request::from_arguments(tool, strict.as_object().unwrap()).unwrap();
        assert_eq!(understood.request, strict, "{sloppy}");
        assert_eq!(
            (understood.timeout, understood.remarks),
            (None, vec![]),
            "{sloppy}"
        );
    }
}

#[test]
fn the_arguments_decide_the_kind_and_the_result_keeps_the_tool() {
    let multi = read(AskChoice, choice(json!({"multiSelect": true}))).request;
    assert_eq!(
        (multi.tool, &multi.first().kind),
        (AskChoice, &Kind::Multi { min: 1, max: 2 })
    );
    assert_eq!(
        read(AskText, choice(json!({}))).request.first().kind,
        Kind::Choice
    );
}

#[test]
fn a_timeout_is_read_where_its_unit_is_clear() {
    for (key, sent, milliseconds, remark) in [
        ("timeout_ms", json!("600000"), Some(600_000), None),
        ("timeout_seconds", json!(90), Some(90_000), None),
        ("timeout_ms", json!(-1), None, None),
        (
            "timeout_ms",
            json!(1e12),
            Some(86_400_000),
            Some("lowered to 86400000"),
        ),
        (
            "timeout_ms",
            json!(300),
            None,
            Some("`timeout_ms` was ignored: 300"),
        ),
        ("timeout", json!(6000), None, Some("as text: `timeout`")),
        ("timeout", json!(0.5), None, Some("as text: `timeout`")),
    ] {
        let understood = read(AskChoice, choice(json!({key: sent})));
        assert_eq!(understood.timeout, milliseconds.map(Duration::from_millis));
        assert_eq!(understood.remarks.len(), remark.iter().len(), "{sent}");
        assert!(
            understood
                .remarks
                .concat()
                .contains(remark.unwrap_or_default())
        );
    }
}

#[test]
fn a_hint_that_fits_nothing_and_each_unknown_key_are_shown_and_named() {
    let options = json!([{"label": "npm", "value": "NPM", "disabled": true}, "pnpm"]);
    let item = json!({"question": "Which?", "options": options, "default": 1, "id": "pm"});
    let understood = read(
        AskQuestions,
        json!({"questions": [item], "why": "It is slow."}),
    );
    let question = understood.request.first();
    assert!(question.options.iter().all(|option| !option.recommended));
    assert_eq!(
        question.details.as_deref(),
        Some("`why`: It is slow.\n\n`default`: `1`")
    );
    assert_eq!(
        question.options[0].description.as_deref(),
        Some("`disabled`: `true`")
    );
    assert_eq!(
        understood.remarks,
        ["Unknown or unusable, so only shown to the user as text: \
          `questions[0].options[0].disabled`, `questions[0].default`, `why`."]
    );
}

#[test]
fn a_confirmation_shows_whatever_else_was_sent() {
    let arguments = json!({
        "question": "Clean up?", "files": ["*.log", "__init__.py"], "risk": "irreversible",
        "params": {"default": true}, "title": "x".repeat(41), "confirm_text": "DROP",
    });
    let request = read(AskConfirm, arguments).request;
    let details = format!(
        "`files`:\n```\n*.log\n__init__.py\n```\n\n`risk`: `irreversible`\n\n\
         `params`:\n```\n{{\n  \"default\": true\n}}\n```\n\n`title`: `{}`",
        "x".repeat(41)
    );
    let mut expected = Question::confirm("Clean up?".into(), None, Some("DROP".into()));
    expected.details = Some(details);
    assert_eq!(request.first(), &expected);
}

#[test]
fn a_quantity_may_be_a_fraction() {
    let arguments = json!({"question": "Pay?", "total_cost": 19.99, "confidence": 0.9});
    assert_eq!(
        read(AskConfirm, arguments)
            .request
            .first()
            .details
            .as_deref(),
        Some("`total_cost`: `19.99`\n\n`confidence`: `0.9`")
    );
}

#[test]
fn a_secret_is_asked_for_as_one_however_it_is_marked() {
    for mark in [
        json!({"secret": true}),
        json!({"isSecret": "true"}),
        json!({"type": "password"}),
        json!({"secret": false, "sensitive": true}),
    ] {
        let mut item = json!({"question": "Key?", "default": "old"});
        item.as_object_mut()
            .unwrap()
            .extend(mark.as_object().unwrap().clone());
        let field = TextField {
            secret: true,
            ..TextField::default()
        };
        for request in [
            read(AskText, item.clone()).request,
            read(AskQuestions, json!({"questions": [item]})).request,
        ] {
            assert_eq!(request.first().kind, Kind::Text(field.clone()));
        }
        let batch = json!({"questions": ["Name?", choice(mark.clone())]});
        assert!(read(AskQuestions, batch).request.has_secret());
        assert!(read(AskChoice, choice(mark)).request.has_secret());
    }
    assert!(
        !read(AskChoice, choice(json!({"secret": false})))
            .request
            .has_secret()
    );
}

#[test]
fn the_models_own_recommendation_is_marked_once_and_comes_back_as_sent() {
    for label in ["pnpm (Recommended)", "pnpm（推荐）", "【推荐】pnpm"] {
        for default in [json!("pnpm"), json!(label), Value::Null] {
            let arguments = choice(json!({"options": ["npm", label], "default": default}));
            let question = read(AskChoice, arguments).request.first().clone();
            let shown = question.row(Row::Option(0)).marked_label();
            assert_eq!(shown.to(Language::English), "pnpm (recommended)");
            let answer = question
                .check(&question.read("pnpm").unwrap(), Seen::All)
                .unwrap();
            assert_eq!(answer.selected, [label]);
        }
    }
}

#[test]
fn every_option_is_offered_as_it_was_written() {
    let labels = [
        "Others",
        "其他",
        "Other (Go)",
        "3.10",
        "删除 a、b 两个表",
        "a, b",
        "12345678901234567890123",
    ];
    let request = read(AskChoice, choice(json!({"options": labels}))).request;
    assert_eq!(request.first().options, labels.map(Choice::labelled));
}

#[test]
fn what_has_no_clear_meaning_is_refused_with_what_arrived_and_a_right_call() {
    let twins = json!([{"label": "a", "description": "one"}, {"label": "a", "description": "two"}]);
    for (tool, arguments, words) in [
        (
            AskChoice,
            choice(json!({"options": "Yes, delete it"})),
            r#"arrived as "Yes, delete it""#,
        ),
        (
            AskChoice,
            json!({"question": "Which?", "list": ["a"]}),
            r#""list":["a"]"#,
        ),
        (
            AskChoice,
            choice(json!({"options": twins})),
            r#"arrived as {"label":"a","description":"two"}"#,
        ),
        (
            AskChoice,
            choice(json!({"options": ["a"], "allow_free_text": false})),
            "2 to 25",
        ),
        (
            AskChoice,
            choice(json!({"options": "删除 a、b 两个表"})),
            "删除 a、b 两个表",
        ),
        (
            AskChoice,
            choice(json!({"options": {"title": "a", "description": "b"}})),
            "an array",
        ),
        (
            AskChoice,
            choice(json!({"options": "[3.9, 3.10]"})),
            "Send it as a string",
        ),
        (
            AskChoice,
            choice(json!({"options": [1, 9_007_199_254_740_993_u64]})),
            "`options[1]`",
        ),
        (
            AskText,
            json!({"question": "Python?", "default": 3.10}),
            "`default` arrived as 3.1",
        ),
        (
            AskConfirm,
            json!({"question": "Go?", "to": {"versions": [3.10]}}),
            "`to`",
        ),
        (
            AskConfirm,
            json!({"question": "Go?", "options": ["Keep", "Delete"]}),
            "call ask_choice",
        ),
        (
            AskChoice,
            choice(json!({"confirm_word": "DROP"})),
            "Only ask_confirm",
        ),
        (AskMultiSelect, choice(json!({"min": 3})), "`min` must be"),
        (
            AskConfirm,
            json!({"question": "Go?", "confirm_word": true}),
            "arrived as true",
        ),
        (
            AskQuestions,
            json!({"questions": ["a", 7]}),
            "`questions[1]`",
        ),
    ] {
        let error = refused(tool, arguments);
        assert!(error.contains(words), "{error}");
        let (_, example) = error
            .split_once(&format!("A right call of {tool}: "))
            .unwrap();
        assert_eq!(
            read(tool, serde_json::from_str(example).unwrap()).remarks,
            [""; 0]
        );
    }
}

/// Every name that repair knows, and some that it does not.
fn any_key() -> impl Strategy<Value = String> {
    let known = [
        QUESTION, QUESTIONS, HEADER, DETAILS, OPTIONS, DEFAULT, MULTI, CUSTOM, WORD, SECRET,
    ];
    let known = known.join(" ") + " images arguments params id type sql diff timeout timeout_ms";
    let known: Vec<_> = known.split_whitespace().map(String::from).collect();
    prop_oneof![3 => prop::sample::select(known), 1 => "[a-z<>`*]{1,6}"]
}

/// Each text holds a word that starts with `v`.
fn any_value() -> impl Strategy<Value = Value> {
    let text = "(|<!-- |\\*|```\n|# )v[a-z]{8}(| -->|\\*|、b|\n`|.{45})";
    let leaf = prop_oneof![
        text.prop_map(Value::from),
        (-999..-100_i32).prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 1..3).prop_map(Value::from),
            prop::collection::btree_map(any_key(), inner, 1..3).prop_map(Value::from_iter),
        ]
    })
}

fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => {
            let is_read = |key: &str, value: &Value| key == "timeout_ms" && value.is_number();
            let shown = fields.iter().filter(|(key, value)| !is_read(key, value));
            shown.flat_map(|(_, value)| leaves(value)).collect()
        }
        Value::String(text) => vec![text[text.find('v').unwrap()..][..9].to_owned()],
        number => vec![number.to_string()],
    }
}

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_value_of_a_confirmation_is_shown_or_refused(
        sent in prop::collection::btree_map(any_key(), any_value(), 1..5),
    ) {
        let mut arguments = Map::from_iter([("question".into(), json!("Go vaaaaaaaa?"))]);
        arguments.extend(sent);
        if let Ok(Understood { mut request, .. }) = understand(AskConfirm, &arguments) {
            crate::picture::gather(&mut request, std::path::Path::new("/no/such/folder"), None);
            let question = request.first();
            let shown = [&question.header, &question.details].into_iter().flatten().map(String::as_str);
            let shown: String = shown.chain([&*question.text]).chain(question.confirm_word()).collect();
            for leaf in leaves(&arguments.into()) {
                prop_assert!(shown.contains(&leaf), "{leaf} is not in {shown:?}");
            }
        }
    }

    #[test]
    fn an_unknown_key_and_its_value_read_as_written(key in "[x<>*_`#]{1,4}", value in "[a中<>!*_`#&;\\[\\] -]{0,8}[a中]") {
        let request = read(AskConfirm, json!({"question": "Go?", &key: value})).request;
        let mut shown = String::new();
        for event in Parser::new(request.first().details.as_ref().unwrap()) {
            if let Event::Text(text) | Event::Code(text) = event {
                shown += &text;
            }
        }
        prop_assert!(shown.contains(&key) && shown.contains(&value), "{shown:?}");
    }
}
