use super::problem;
use crate::edit::block::{Block, RULE, SHELL};

const START: &str = RULE.start;
const END: &str = RULE.end;

/// `<` and `>` stand for the markers.
fn marked(text: &str) -> String {
    let expand = |character| match character {
        '<' => START.to_owned(),
        '>' => END.to_owned(),
        other => other.to_string(),
    };
    text.chars().map(expand).collect()
}

#[test]
fn the_block_is_added_where_it_counts() {
    for (before, after) in [
        ("", "<\nrule\n>\n"),
        ("\u{feff}mine\r\n", "\u{feff}mine\r\n\r\n<\r\nrule\r\n>\r\n"),
        ("mine", "mine\n\n<\nrule\n>"),
        ("see < and >\n", "see < and >\n\n<\nrule\n>\n"),
        ("````\n```\n<\n````\n", "````\n```\n<\n````\n\n<\nrule\n>\n"),
        ("- ~~~\n  >\n  ~~~\n", "- ~~~\n  >\n  ~~~\n\n<\nrule\n>\n"),
        ("```\nnever closed\n", "<\nrule\n>\n```\nnever closed\n"),
    ] {
        let (before, after) = (marked(before), marked(after));
        assert_eq!(RULE.set(&before, "rule\n").unwrap(), after);
        assert_eq!(RULE.remove(&after).unwrap(), before);
    }
}

#[test]
fn an_update_changes_only_what_is_between_the_markers() {
    let before = marked("above\n<  \r\nold\r\nrule\r\n>\nbelow");
    let (body, line) = ("old\nrule".into(), 2);
    assert_eq!(RULE.find(&before).unwrap(), Some(Block { body, line }));
    assert_eq!(
        RULE.set(&before, "new").unwrap(),
        marked("above\n<  \r\nnew\r\n>\nbelow")
    );
}

#[test]
fn broken_markers_are_refused_with_their_lines() {
    for (text, cause) in [
        ("a\n<\nb\n", "start marker on line 2, no end marker"),
        ("a\n>\n<\n", "start marker on line 3, end marker on line 2"),
        (
            "a\n<\n>\n<\n>\n",
            "start markers on lines 2, 4, end markers on lines 3, 5",
        ),
    ] {
        let text = marked(text);
        assert!(
            RULE.set(&text, "rule")
                .unwrap_err()
                .message
                .english()
                .ends_with(cause)
        );
        assert_eq!(problem(RULE.remove(&text)), ("broken_markers", Some(2)));
    }
}

#[test]
fn a_profile_has_no_code_blocks_to_hide_a_marker_in() {
    let profile = "cat <<E\n```\nE\n";
    let with_block = SHELL.set(profile, "line").unwrap();
    assert_eq!(with_block, format!("{profile}\n{}\n", SHELL.around("line")));
    assert_eq!(SHELL.remove(&with_block).unwrap(), profile);
}

#[test]
fn a_line_that_was_appended_to_the_end_marker_is_kept() {
    for markers in [RULE, SHELL] {
        let appended = markers.set("mine", "ours").unwrap() + "export A=1\n";
        let updated = markers.set(&appended, "new").unwrap();
        assert_eq!(markers.find(&updated).unwrap().unwrap().body, "new");
        assert_eq!(markers.remove(&updated).unwrap(), "mine\nexport A=1\n");
    }
}
