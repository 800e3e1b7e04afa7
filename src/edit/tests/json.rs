use serde_json::json;

use super::Format::{Json, Jsonc};
use super::*;

fn ours() -> KeyPath {
    KeyPath::new(["s", "ours"])
}

fn plugin() -> KeyPath {
    KeyPath::new(["plugins"]).element("name", "ours")
}

#[test]
fn an_entry_is_added_in_the_style_of_the_file() {
    for (before, after) in [
        ("", "{\n  \"s\": {\n    \"ours\": 1\n  }\n}\n"),
        (
            "// soon",
            "// soon\n\n{\n  \"s\": {\n    \"ours\": 1\n  }\n}",
        ),
        (
            "\u{feff}{ }",
            "\u{feff}{\n  \"s\": {\n    \"ours\": 1\n  }\n}",
        ),
        (r#"{"a":1}"#, r#"{"a":1,"s":{"ours":1}}"#),
        (
            r#"{ "s": { "a": 1, } }"#,
            r#"{ "s": { "a": 1, "ours": 1, } }"#,
        ),
        (
            "{\r\n\t\"s\": {}\r\n}",
            "{\r\n\t\"s\": {\r\n\t\t\"ours\": 1\r\n\t}\r\n}",
        ),
        (
            "{\n \"a\": 1 // one, }\n /* end */\n}",
            "{\n \"a\": 1, // one, }\n \"s\": {\n  \"ours\": 1\n }\n /* end */\n}",
        ),
        (
            "{\n  \"s\": { // none\n  }\n}",
            "{\n  \"s\": { // none\n    \"ours\": 1\n  }\n}",
        ),
    ] {
        check_add(Jsonc, &ours(), &json!(1), before, after);
    }
}

#[test]
fn an_array_element_is_picked_by_a_field() {
    let (before, after) = (
        r#"{"plugins":[3,{"name":"x"}]}"#,
        r#"{"plugins":[3,{"name":"x"},{"name":"ours"}]}"#,
    );
    check_add(Json, &plugin(), &json!({"name": "ours"}), before, after);
    let texts = [
        r#"{"plugins": [{"v": 1, "name": "ours", "mine": 0}, {"v": 1}]}"#,
        r#"{"plugins": [{"v": 2, "name": "ours", "mine": 0}, {"v": 1}]}"#,
    ];
    let wanted = json!({"name": "ours", "v": 2});
    check_edit(Json, &plugin(), |it| it.set(&plugin(), &wanted), texts);
}

#[test]
fn a_string_is_picked_from_an_array() {
    let path = KeyPath::new(["read"]).item("b");
    check_add(
        Json,
        &path,
        &json!("b"),
        r#"{"read": ["a"]}"#,
        r#"{"read": ["a", "b"]}"#,
    );
}

#[test]
fn removal_mends_the_commas_and_keeps_comments() {
    for texts in [
        [r#"{"s": {"ours": 1, "a": 2}}"#, r#"{"s": {"a": 2}}"#],
        [
            r#"{"s": {"a": 2 /* , */, "ours": 1}}"#,
            r#"{"s": {"a": 2 /* , */}}"#,
        ],
        [
            "{\"s\": {\n  \"a\": 2, // a\n  \"ours\": 1, \"b\": 3\n}}",
            "{\"s\": {\n  \"a\": 2, // a\n  \"b\": 3\n}}",
        ],
        [
            "{\"s\": {\n  // above\n  \"ours\": 1 // beside\n}}",
            "{\"s\": {\n  // above\n  // beside\n}}",
        ],
    ] {
        check_edit(Jsonc, &ours(), |it| it.retire(&ours()), texts);
    }
}

#[test]
fn a_parent_we_made_stays_once_the_user_has_put_something_in_it() {
    let undo = parse(Jsonc, "{}").set(&ours(), &json!(1)).unwrap().unwrap();
    for (now, after) in [
        (r#"{"s": {"ours": 1, "mine": 2}}"#, r#"{"s": {"mine": 2}}"#),
        (
            r#"{"s": {/* mine */ "ours": 1}}"#,
            r#"{"s": {/* mine */ }}"#,
        ),
    ] {
        let mut document = parse(Jsonc, now);
        document.remove(&ours(), &undo).unwrap();
        assert_eq!(document.text(), after);
    }
}

#[test]
fn what_javascript_writes_is_read() {
    let text = r#"{"cut": "\ud83d \\ud83d \ud83d\ude00 \udc00", "big": 1e999}"#;
    let mut document = parse(Json, text);
    let cut = document.get(&KeyPath::new(["cut"]));
    assert_eq!(cut, Some(json!("\u{fffd} \\ud83d 😀 \u{fffd}")));
    document.set(&ours(), &json!(1)).unwrap();
    assert!(document.text().starts_with(text.trim_end_matches('}')));
}

#[test]
fn brackets_in_strings_and_comments_hide_no_value() {
    let text = r#"/*/ { */ {"\u0061]\\": ["}\"", -1.5e+3, /* ] **/ true], // "
        "b": {"c": null,},} // ["#;
    let root = parse(Jsonc, text).get(&KeyPath::default());
    let expected = json!({"a]\\": ["}\"", -1500.0, true], "b": {"c": null}});
    assert_eq!(root, Some(expected));
}

#[test]
fn faults_are_named_with_their_lines() {
    for (format, text) in [
        (Json, "{\n// no\n}"),
        (Json, "{\n\"a\": 1,}"),
        (Jsonc, "\u{feff}{\n'a': 1}"),
        (Jsonc, "{\n\"a\": 1 \"b\": 2}"),
        (Jsonc, "{}\n{}"),
    ] {
        assert_eq!(
            problem(Document::parse(format, text)),
            ("syntax", Some(2)),
            "{text}"
        );
    }
    for (text, code) in [
        ("\n[]", "wrong_type"),
        ("{\n\"s\": null}", "wrong_type"),
        ("{\"s\": {},\n\"s\": {}}", "duplicate_key"),
    ] {
        let refusal = parse(Json, text).set(&ours(), &json!(1));
        assert_eq!(problem(refusal), (code, Some(2)));
    }
}

#[test]
fn unusual_white_space_comes_back_when_the_entry_goes() {
    for blank in ['\u{b}', '\u{a0}', '\u{3000}'] {
        for shape in [
            "{\r\n  \"s\": {\r\r_  }\r\n}",
            "{\"s\": {_}}",
            "{\"s\": {_\"a\": 1_,_}}",
            "{\"s\": { // note_\n_}}",
        ] {
            let text = shape.replace('_', &blank.to_string());
            let mut document = parse(Jsonc, &text);
            let undo = document.set(&ours(), &json!(1)).unwrap().unwrap();
            document.remove(&ours(), &undo).unwrap();
            assert_eq!(document.text(), text);
        }
    }
}
