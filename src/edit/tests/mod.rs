mod block;
mod json;
mod properties;
mod texts;
mod toml;

use serde_json::Value;

use super::*;

fn parse(format: Format, text: &str) -> Document {
    Document::parse(format, text).unwrap_or_else(|error| panic!("{error:?} in {text:?}"))
}

/// Checks what adding an entry writes, and that removing it gives the text back.
#[track_caller]
fn check_add(format: Format, path: &KeyPath, value: &Value, before: &str, after: &str) {
    let mut document = parse(format, before);
    let undo = document.set(path, value).unwrap().unwrap();
    assert_eq!(document.text(), after);
    document.remove(path, &undo).unwrap();
    assert_eq!(document.text(), before);
}

/// Checks what an edit writes, and that reverting it gives the text back.
#[track_caller]
fn check_edit<T>(
    format: Format,
    path: &KeyPath,
    edit: impl Fn(&mut Document) -> Result<T, Error>,
    [before, after]: [&str; 2],
) {
    let earlier = parse(format, before);
    let mut document = earlier.clone();
    edit(&mut document).unwrap();
    assert_eq!(document.text(), after);
    document.revert(path, &earlier).unwrap();
    assert_eq!(document.text(), before);
}

fn problem<T: std::fmt::Debug>(result: Result<T, Error>) -> (&'static str, Option<usize>) {
    let error = result.unwrap_err();
    match error.code {
        crate::error::Code::Other(code) => (code, error.line),
        crate::error::Code::Encoding => ("encoding", error.line),
        other => panic!("{other:?}"),
    }
}

#[test]
fn other_encodings_are_named() {
    let cases: [(&[u8], &str); 4] = [
        (b"\xff\xfea\0", "f: the file is UTF-16"),
        (b"a\0=\0", "f: the file is UTF-16"),
        (b"\xff\xfe\0\0a\0\0\0", "f: the file is UTF-32"),
        (b"a = 1\n# \xc5\xe4\xd6\xc3\n", "f:2: the file is not UTF-8"),
    ];
    for (bytes, expected) in cases {
        let failure = decode(bytes.to_vec()).unwrap_err().at("f".as_ref());
        assert!(failure.message.english().starts_with(expected), "{failure}");
    }
}

#[test]
fn the_size_limit_is_64_mib() {
    assert!(check_size(64 << 20).is_ok());
    assert_eq!(problem(decode(vec![0; (64 << 20) + 1])).0, "too_large");
}

#[test]
fn absurd_nesting_is_refused() {
    for (format, text) in [
        (Format::Toml, format!("a = {}", "[".repeat(100_000))),
        (Format::Toml, format!("a = {}", "{b=".repeat(100_000))),
        (Format::Toml, format!("[{}a]", "a.".repeat(100_000))),
        (Format::Json, "[".repeat(100_000)),
        (Format::Jsonc, r#"{"a":"#.repeat(100_000)),
    ] {
        assert_eq!(problem(Document::parse(format, text)).0, "too_deep");
    }
}

#[test]
fn nesting_within_each_of_the_toml_parsers_limits_is_refused_when_it_adds_up() {
    let level = format!("{{{}a=", "a.".repeat(70));
    let text = format!("a = {}1{}", level.repeat(8), "}".repeat(8));
    assert_eq!(problem(Document::parse(Format::Toml, text)).0, "too_deep");
}

#[test]
fn a_path_and_its_undo_survive_the_receipt() {
    let path = KeyPath::new(["plugins"]).element("name", "a.b").key("x y");
    assert_eq!(path.to_string(), r#"plugins[name = "a.b"]."x y""#);
    let stored = r#"[["plugins",{"field":"name","is":"a.b"},"x y"],{"parents":1}]"#;
    let pair = (path, Undo::with_parents(1));
    assert_eq!(serde_json::to_string(&pair).unwrap(), stored);
    assert_eq!(
        serde_json::from_str::<(KeyPath, Undo)>(stored).unwrap(),
        pair
    );
}

#[test]
fn a_folder_is_found_in_a_path_however_it_is_spelled() {
    let variable = |name: &str| (name == "USERPROFILE").then_some(r"C:\Li");
    let has = |stored| path_list::contains(stored, r"C:\Li\bin", variable);
    assert!(has(r"x;c:\li\BIN\") && has(r#""C:/Li/bin";x"#) && has("%USERPROFILE%\\bin\0"));
    assert!(!has(r"C:\Li\bin2;%OTHER%\bin;C:\Li"));
}
