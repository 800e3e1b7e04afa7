//! An edit of any text is refused, or is made and can be undone byte for byte.

use serde_json::{Value, json};

use super::{Document, Format, KeyPath, Undo, block, path_list};
use crate::fuzz::Target;

pub const TARGET: Target = Target { check, seeds };

fn check(input: &[u8]) {
    let Ok(text) = super::decode(input.to_vec()) else {
        return;
    };
    for format in [Format::Toml, Format::Json, Format::Jsonc] {
        if let Ok(document) = Document::parse(format, &text) {
            for (path, value) in entries() {
                match document.get(&path) {
                    None => add_and_remove(&document, &path, &value),
                    Some(_) => change_and_revert(&document, &path, &value),
                }
            }
        }
    }
    for markers in [block::RULE, block::SHELL] {
        add_and_remove_block(markers, &text);
    }
    let folder = r"C:\Li Lei\bin";
    let added = path_list::add(&text, folder);
    assert!(path_list::contains(&added, folder, |_| None), "{text:?}");
    assert_eq!(path_list::remove(&added, folder), text);
}

/// One for each kind of path.
fn entries() -> [(KeyPath, Value); 5] {
    let list = KeyPath::new(["s", "list"]);
    [
        (KeyPath::new(["k"]), json!(1)),
        (
            KeyPath::new(["s", "ours"]),
            json!({"k": "C:\\李 雷", "env": {"V": "1"}}),
        ),
        (list.item("ours"), json!("ours")),
        (
            list.element("name", "ours"),
            json!({"name": "ours", "k": 1}),
        ),
        (
            list.mentioning(&["our hook".to_owned()]),
            json!({"hooks": [{"k": "our hook"}]}),
        ),
    ]
}

fn add_and_remove(before: &Document, path: &KeyPath, value: &Value) {
    let mut document = before.clone();
    if let Ok(undo) = document.set(path, value) {
        let added = document.text().to_owned();
        assert!(document.holds(path, value), "{path} in {added:?}");
        let removed = document.remove(path, &undo.expect("a new entry"));
        assert!(removed.is_ok(), "{path} in {added:?}");
        assert_eq!(document.text(), before.text(), "{path} in {added:?}");
    }
    assert_eq!(document.text(), before.text());
}

/// The spelling comes back only where its surroundings can be recognised, but the value always does.
fn change_and_revert(before: &Document, path: &KeyPath, value: &Value) {
    for edit in 0..4 {
        let mut document = before.clone();
        let made = match edit {
            0 => document.set(path, value).map(drop),
            1 => document.remove(path, &Undo::default()),
            2 => document.remove_but_comments(path, &Undo::default()),
            _ => document.retire(path),
        };
        if made.is_err() {
            assert_eq!(document.text(), before.text());
            continue;
        }
        let context = format!("{path} in {:?}, then {:?}", before.text(), document.text());
        assert!(document.revert(path, before).is_ok(), "{context}");
        assert_eq!(document.get(path), before.get(path), "{context}");
    }
}

fn add_and_remove_block(markers: block::Markers, text: &str) {
    let Ok(added) = markers.set(text, "one\n\ntwo") else {
        return;
    };
    assert_eq!(
        markers.set(&added, "one\n\ntwo").ok().as_ref(),
        Some(&added)
    );
    let earlier = markers.inside(text).ok().flatten().map(|it| &text[it]);
    let given_back = markers.give_back(&added, earlier).ok();
    assert_eq!(given_back.as_deref(), Some(text), "{added:?}");
}

fn seeds() -> Vec<Vec<u8>> {
    let (rule, shell) = (block::RULE.around("old"), block::SHELL.around("old"));
    let texts = [
        "\u{feff}# mine\r\na = 1 # one\r\n\r\n[s.theirs]\r\nk = '''x'''",
        "k = 2\n[s.ours]\nk = 'a'\n# note\n[t]\n[s.ours.env]\nV = \"2\"\n",
        "s = { ours = { k = 1 }, list = ['a', \"ours\", ] }\n",
        "s.ours.k = 1\ns.list = [\n  { name = 'a' }, # one\n]\n",
        "[[s.list]]\nname = 'ours'\n\n[[s.list]]\nname = 'b'\n",
        "{}",
        r#"{"k":[],"s":{"list":[{"name":"ours"},"ours",{"k":"our hook"}],"ours":{"k":null}}}"#,
        "// mine\n{\n\t\"s\": { /* none */ },\n\t\"a\": [1, 2,], // two\n}\n",
        "{\r\n  \"s\": {\r\n    \"list\": [ ]\r\n  }\r\n}",
        &format!("# Mine\n\n```\n{rule}\n```\n- item\n"),
        &format!("> quote\r\n\r\n{rule}\n\n{shell}\nlast"),
        "C:\\a;\"%B%\\c\";\0",
    ];
    texts.map(Vec::from).into()
}
