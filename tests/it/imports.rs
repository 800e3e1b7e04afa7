//! Imports between top-level modules run one way, and the two halves stay apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each top-level module, the others that it names. Tests and fuzz targets may name any.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut paths = vec![source.clone()];
    while let Some(path) = paths.pop() {
        if matches!(path.file_stem().unwrap().to_str(), Some("tests" | "fuzz")) {
            continue;
        }
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let top = path.strip_prefix(&source).unwrap().iter().next().unwrap();
            let module = top.to_str().unwrap().trim_end_matches(".rs");
            let text = std::fs::read_to_string(&path).unwrap();
            let others = named_in(&text).filter(|name| *name != module);
            imports
                .entry(module.into())
                .or_default()
                .extend(others.map(String::from));
        }
    }
    imports
}

/// The first name of each path in `crate::a::b` and `crate::{a, b::c}`.
fn named_in(text: &str) -> impl Iterator<Item = &str> {
    let paths = text
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    let is_end = |sign: char| !sign.is_alphanumeric() && sign != '_';
    paths.filter_map(move |path| path.trim_start().split(is_end).next())
}

#[test]
fn no_module_imports_itself_through_others() {
    let mut left = imports();
    assert!(left["cli"].contains("setup"));
    // Whatever cannot be peeled off, from either end, is in a cycle.
    loop {
        let before = left.clone();
        left.retain(|module, names| {
            names.retain(|name| before.contains_key(name));
            !names.is_empty() && before.values().any(|names| names.contains(module))
        });
        if left == before {
            break;
        }
    }
    assert!(left.is_empty(), "{left:#?}");
}

#[test]
fn setting_up_and_asking_never_import_each_other() {
    let imports = imports();
    for setting_up in ["setup", "edit"] {
        for asking in "question picture ask desktop away channels permit mcp hooks acp".split(' ') {
            assert!(
                !imports[setting_up].contains(asking),
                "{setting_up}: {asking}"
            );
            assert!(
                !imports[asking].contains(setting_up),
                "{asking}: {setting_up}"
            );
        }
    }
}
