use assert_fs::TempDir;
use assert_fs::prelude::*;
use serde_json::json;

use super::*;
use crate::guard::Shell;
use crate::permit::Gate;

fn ten_lines() -> String {
    (1..=10).map(|number| format!("line {number}.\n")).collect()
}

/// In a folder that has `a.txt` with this text.
fn change(text: &str, tool: &str, mut input: Value) -> Option<Change> {
    let folder = TempDir::new().unwrap();
    folder.child("a.txt").write_str(text).unwrap();
    folder.child(".env").write_str("A=1\nB=2\n").unwrap();
    if tool != "apply_patch" && input.get("file_path").is_none() {
        input["file_path"] = json!(folder.join("a.txt"));
    }
    Change::of(&Action {
        gate: Gate::Approval,
        tool: tool.into(),
        input,
        command: None,
        shell: Shell::Posix,
        folder: folder.to_path_buf(),
        is_folder_sure: true,
        project: folder.to_path_buf(),
        thread: None,
    })
}

fn edit(old: &str, new: &str) -> Value {
    json!({"old_string": old, "new_string": new})
}

fn patched(body: &str) -> Option<String> {
    let patch = format!("*** Begin Patch\n{body}\n*** End Patch\n");
    Some(change(&ten_lines(), "apply_patch", json!({"command": patch}))?.diff)
}

#[test]
fn an_edit_has_whole_lines_and_their_real_numbers_whatever_the_line_ends() {
    for text in [ten_lines(), ten_lines().replace('\n', "\r\n")] {
        assert_eq!(
            change(&text, "Edit", edit("9.\nline", "九.\nrow"))
                .unwrap()
                .diff,
            "*** Update File: a.txt\n@@ -6,5 +6,5 @@\n line 6.\n line 7.\n line 8.\n\
             -line 9.\n-line 10.\n+line 九.\n+row 10.\n"
        );
    }
}

#[test]
fn edits_follow_each_other_and_replace_all_shows_each_place() {
    let all = json!({"old_string": "a", "new_string": "b", "replace_all": true});
    let edits = json!({"edits": [all, edit("b2", "c")]});
    assert_eq!(
        change("a1\na2\n", "MultiEdit", edits).unwrap().diff,
        "*** Update File: a.txt\n@@ -1,2 +1,2 @@\n-a1\n-a2\n+b1\n+c\n"
    );
}

#[test]
fn an_edit_that_cannot_be_placed_gets_no_numbers() {
    for old in ["absent", "line"] {
        assert_eq!(
            change(&ten_lines(), "Edit", edit(old, "new")).unwrap().diff,
            format!("*** Update File: a.txt\n@@\n-{old}\n+new\n")
        );
    }
}

#[test]
fn a_write_says_what_its_diff_cannot_show() {
    let write = |text, file, content| {
        let input = json!({"file_path": file, "content": content});
        let change = change(text, "Write", input).unwrap();
        let remarks: Vec<_> = change.remarks.iter().map(Text::english).collect();
        change.diff + &remarks.concat()
    };
    assert_eq!(
        write("", "b.txt", "b"),
        "*** Add File: b.txt\n@@ -0,0 +1,1 @@\n+b\n"
    );
    assert!(write("a\n", "a.txt", "a").ends_with("-a\n+a\n\\ No newline at end of file\n"));
    assert!(write("a\r\n", "a.txt", "a\n").contains("line ends"));
    assert!(write("\0", "a.txt", "a\n").contains("replaces all of `a.txt`"));
    let dotenv = write("", ".env", "A=3\n");
    assert!(dotenv.contains("replaces all") && !dotenv.contains("B=2"));
}

#[test]
fn context_from_the_middle_of_a_key_is_masked() {
    let key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n".repeat(8);
    let text = format!("-----BEGIN PRIVATE KEY-----\n{key}-----END PRIVATE KEY-----\nport 1\n");
    let diff = change(&text, "Edit", edit("port 1", "port 2"))
        .unwrap()
        .diff;
    assert!(
        diff.contains(" ********\n") && !diff.contains("MIIE"),
        "{diff}"
    );
}

#[test]
fn a_patch_keeps_its_lines_and_gains_numbers_while_its_hunks_are_found() {
    let body = "*** Update File: a.txt\n*** Move to: b.txt\n\
                @@\n line 1.\n+one\n@@ line 4.\n-line 6.\n+six\n@@\n-absent\n@@\n-line 9.\n\
                *** Add File: c.txt\n+c\n*** Delete File: d.txt";
    assert_eq!(
        patched(body).unwrap(),
        "*** Update File: a.txt\n*** Move to: b.txt\n\
         @@ -1,1 +1,2 @@\n line 1.\n+one\n@@ -6,1 +7,1 @@ line 4.\n-line 6.\n+six\n\
         @@\n-absent\n@@\n-line 9.\n\
         *** Add File: c.txt\n@@ -0,0 +1,1 @@\n+c\n*** Delete File: d.txt\n"
    );
}

#[test]
fn a_patch_that_adds_over_a_file_shows_what_is_lost() {
    let diff = patched("*** Add File: a.txt\n+line 1.").unwrap();
    assert!(diff.starts_with(UPDATE) && diff.ends_with("-line 10.\n"));
}

#[test]
fn a_deleted_file_shows_what_is_lost_or_says_that_it_does_not() {
    let diff = patched("*** Delete File: a.txt").unwrap();
    assert!(diff.starts_with("*** Delete File: a.txt\n@@ -1,10 +0,0 @@\n-line 1.\n"));
    assert!(diff.ends_with("-line 10.\n"));
    let huge = "line\n".repeat(limits::TEXT);
    for (text, name) in [("", ".env"), ("\0", "a.txt"), (&huge, "a.txt")] {
        let patch = format!("*** Begin Patch\n{DELETE}{name}\n*** End Patch");
        let change = change(text, "apply_patch", json!({"command": patch})).unwrap();
        assert_eq!(change.diff, format!("{DELETE}{name}\n"));
        assert!(change.remarks[0].english().contains("is not shown"));
    }
}

#[test]
fn what_is_not_understood_is_no_diff() {
    for body in [
        "*** Rename File: a.txt",
        "*** Add File: b.txt\nno sign",
        "*** Update File: a.txt\n-line 1.\n *** Delete File: b.txt",
    ] {
        assert_eq!(patched(body), None, "{body}");
    }
    let input = json!({"file_path": "a\n+b", "content": ""});
    assert!(change("", "Write", input).is_none());
}
