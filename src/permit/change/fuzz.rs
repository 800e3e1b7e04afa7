//! The diff that a person approves is the change: nothing is left out, and no text forges a heading.

use std::fs;
use std::path::Path;

use super::{ADD, Change, DELETE, Replacement, UPDATE, patch, unix};
use crate::fuzz::Target;
use crate::secret;

pub const TARGET: Target = Target { check, seeds };

/// NULs part the file, the text that the agent sends, and what an edit puts in that text's place.
fn check(input: &[u8]) {
    let input = String::from_utf8_lossy(input);
    let mut parts = input.split('\0');
    let [old, sent, new] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let folder = tempfile::tempdir().expect("a scratch folder");
    let folder = folder.path();
    fs::write(folder.join("a"), old).expect("a scratch file");

    let mut write = Change::default();
    write.write(folder, "a", sent).expect("a plain name");
    assert_eq!(applied(&write, old), lines(&unix(sent)), "{input:?}");

    let edits = [Replacement {
        old_string: sent.into(),
        new_string: new.into(),
        replace_all: false,
    }];
    let mut edit = Change::default();
    edit.replace(folder, "a", &edits).expect("a plain name");
    assert_eq!(headings(&edit), 1, "{input:?}");
    if let Some(edited) = Replacement::apply(unix(old), &edits[0]) {
        assert_eq!(applied(&edit, old), lines(&edited), "{input:?}");
    }

    // With no separator and no drive, a patch names nothing outside the folder.
    check_patch(
        folder,
        &sent.replace(['/', '\\', ':'], "_").replace("_ ", ": "),
    );
}

fn check_patch(folder: &Path, patch: &str) {
    let mut change = Change::default();
    if patch::read(&mut change, folder, patch).is_none() {
        return;
    }
    assert_eq!(headings(&change), change.files.len(), "{patch:?}");
    let mut shown = change.diff.split('\n');
    let mut is_update = false;
    for line in patch.trim().lines() {
        if is_heading(line) {
            is_update = line.starts_with(UPDATE);
            assert!(shown.any(is_heading), "{line:?} in {patch:?}");
        } else if is_update && line.starts_with(['+', '-']) {
            assert!(shown.any(|shown| shown == line), "{line:?} in {patch:?}");
        }
    }
}

/// The lines that result from following the diff's numbers and signs through `old`.
fn applied(change: &Change, old: &str) -> Vec<String> {
    assert_eq!(headings(change), 1, "{:?}", change.diff);
    let old = unix(old);
    let (masked, old) = (lines(&secret::mask(&old)), lines(&old));
    let (mut new, mut next) = (Vec::new(), 0);
    for line in change.diff.split_terminator('\n').skip(1) {
        if let Some(numbers) = line.strip_prefix("@@ -") {
            let mut numbers = numbers.split([',', ' ']).flat_map(str::parse::<usize>);
            let (first, count) = numbers.next().zip(numbers.next()).expect("two numbers");
            let start = first - count.min(1);
            new.extend_from_slice(&old[next..start]);
            next = start;
        } else if let Some(added) = line.strip_prefix('+') {
            new.push(added.to_owned());
        } else if let Some(shown) = line.strip_prefix(['-', ' ']) {
            assert_eq!(shown, masked[next], "{:?}", change.diff);
            if line.starts_with(' ') {
                new.push(old[next].clone());
            }
            next += 1;
        }
    }
    new.extend_from_slice(&old[next..]);
    new
}

fn lines(text: &str) -> Vec<String> {
    text.split_terminator('\n').map(String::from).collect()
}

fn is_heading(line: &str) -> bool {
    [ADD, UPDATE, DELETE]
        .iter()
        .any(|verb| line.starts_with(verb))
}

fn headings(change: &Change) -> usize {
    change.diff.lines().filter(|line| is_heading(line)).count()
}

fn seeds() -> Vec<Vec<u8>> {
    let file = "fn a\n1\n2\n3\nTOKEN=hunter2\n5\n6\n7\n8\n9\n10\n11\n末";
    let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ fn a\n 1\n-2\n+二\n@@\n-末\n\
        *** End of File\n*** Add File: a\n+1\n*** Delete File: c\n*** End Patch\n";
    let inputs = [
        format!("{file}\0{patch}"),
        format!("{file}\0{}", file.replace('1', "*** Delete File: b")),
        format!(
            "{}\x003\n\0three\n@@ -1,1 +1,1 @@\n",
            file.replace('\n', "\r\n")
        ),
        format!("{file}\x005\0"),
    ];
    inputs.map(Vec::from).into()
}
