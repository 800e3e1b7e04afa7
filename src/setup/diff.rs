//! The lines that a step changes in a user's file, safe to paste into a bug report.
//!
//! Unchanged lines are left out. Of a config, only keys and the values that change are shown: a
//! comment, or a value that merely shares a line with them, could be a secret of any shape.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde_json::Value;
use similar::{Algorithm, DiffOp, DiffTag};

use super::claim::Spot;
use super::plan::{Owner, Step};
use crate::disk::Node;
use crate::edit::{Document, Format, KeyPath};
use crate::secret;
use crate::text::{self, MASK};

const SECRET_WORDS: [&str; 9] = [
    "token",
    "secret",
    "key",
    "pass",
    "auth",
    "bearer",
    "credential",
    "cookie",
    "session",
];
/// Whatever is in one of these may be a secret, under any name.
const SECRET_TABLES: [&str; 4] = ["env", "environment", "headers", "http_headers"];
/// What parts one key or value of a config from the next.
const SYNTAX: [char; 8] = ['"', '\'', '{', '}', '[', ']', ',', '='];
/// A file may be a single line. Of a line longer than this, only the changed part is shown.
const LONG_LINE: usize = 1000;

/// In the unified format, without the file's name.
pub fn of(step: &Step) -> Option<String> {
    let Owner::Shared(spots) = &step.owner else {
        return None;
    };
    let format = spots.iter().find_map(|spot| match spot {
        Spot::Entry { format, .. } => Some(*format),
        _ => None,
    });
    let text = |node: Option<&Node>| {
        String::from_utf8_lossy(node.and_then(Node::bytes).unwrap_or_default()).into_owned()
    };
    Some(between(
        &text(step.node_before()),
        &text(step.node_after()),
        format,
    ))
}

fn between(before: &str, after: &str, format: Option<Format>) -> String {
    let texts = [before, after].map(|text| text.trim_start_matches('\u{feff}'));
    let [old, new] = texts.map(|text| text.lines().collect::<Vec<_>>());
    let allowed = format.map(|format| words_to_show(before, after, format));
    // Whole texts are masked, since a line from the middle of a key could not be recognised.
    let masked = texts.map(|text| match format {
        Some(_) => text.to_owned(),
        None => secret::mask(text),
    });
    let [masked_old, masked_new] = masked
        .each_ref()
        .map(|text| text.lines().collect::<Vec<_>>());
    let mut shown = String::new();
    let deadline = Some(Instant::now() + Duration::from_secs(2));
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    for (tag, gone, come) in edits.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            continue;
        }
        let range = |lines: &std::ops::Range<usize>| {
            format!("{},{}", lines.start + lines.len().min(1), lines.len())
        };
        shown += &format!("@@ -{} +{} @@\n", range(&gone), range(&come));
        let sides = match (&masked_old[gone], &masked_new[come]) {
            ([old], [new]) if old.len() > LONG_LINE => {
                changed_parts(old, new).map(|part| vec![part])
            }
            (old, new) => {
                [old, new].map(|lines| lines.iter().map(|line| line.to_string()).collect())
            }
        };
        for (sign, lines) in ['-', '+'].into_iter().zip(sides) {
            for line in lines {
                let line = match &allowed {
                    Some(allowed) => mask_all_but(allowed, &line),
                    None => line,
                };
                shown += &format!("{sign}{}\n", text::printable(&line));
            }
        }
    }
    shown
}

/// Each line without the start and end that the two share. It is cut only at commas, so that no
/// secret is cut in half.
fn changed_parts(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|line| Vec::from_iter(line.split_inclusive([',', '{', '}'])));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = (old.iter().rev().zip(new.iter().rev()))
        .take_while(|(a, b)| a == b)
        .count();
    [old, new].map(|parts| format!("…{}…", parts[..parts.len() - end].concat()))
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// The words of every key, and of each value that is added or removed and is no secret.
fn words_to_show(before: &str, after: &str, format: Format) -> HashSet<String> {
    let roots = [before, after].map(|text| {
        let document = Document::parse(format, text).ok();
        let root = document.and_then(|document| document.get(&KeyPath::default()));
        root.unwrap_or_default()
    });
    let mut contents = Contents::default();
    contents.add(&roots[0], &[], false, -1);
    contents.add(&roots[1], &[], false, 1);
    let mut allowed = HashSet::from(["true".to_owned(), "false".to_owned()]);
    for key in contents.keys {
        allowed.extend(words(key).map(String::from));
    }
    for ((_, value), growth) in contents.values {
        if growth != 0 && !has_secret(&value) {
            allowed.extend(words(&value).map(String::from));
        }
    }
    allowed
}

#[derive(Default)]
struct Contents<'a> {
    keys: HashSet<&'a str>,
    /// How many more times a value stands under these keys afterwards. None is named as a secret.
    values: HashMap<(Vec<&'a str>, String), i64>,
}

impl<'a> Contents<'a> {
    fn add(&mut self, value: &'a Value, keys: &[&'a str], is_secret: bool, count: i64) {
        match value {
            Value::Object(table) => {
                for (name, value) in table {
                    let is_known = name == crate::env::DATA_DIR_VARIABLE
                        || name == "authentication"
                        || crate::settings::KEYS
                            .iter()
                            .any(|key| key.variable == Some(name));
                    let is_secret =
                        is_secret || is_secret_name(name) || SECRET_TABLES.contains(&&**name);
                    self.keys.insert(name);
                    let keys = [keys, &[name.as_str()]].concat();
                    self.add(value, &keys, is_secret && !is_known, count);
                }
            }
            Value::Array(items) => {
                let mut follows_flag = false;
                for item in items {
                    self.add(item, keys, is_secret || follows_flag, count);
                    follows_flag = item
                        .as_str()
                        .is_some_and(|flag| flag.starts_with('-') && is_secret_name(flag));
                }
            }
            _ if is_secret => {}
            _ => {
                let text = value.as_str().map_or(value.to_string(), String::from);
                *self.values.entry((keys.to_vec(), text)).or_default() += count;
            }
        }
    }
}

fn has_secret(value: &str) -> bool {
    (value.contains("://") && value.contains(['@', '?'])) || secret::mask(value) != value
}

/// The same for a value as for each way to write it in a file.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|sign| is_gap(sign) || SYNTAX.contains(&sign));
    words.filter(|word| !word.is_empty())
}

fn is_gap(sign: char) -> bool {
    sign.is_whitespace() || "#/\\.:…".contains(sign)
}

fn mask_all_but(allowed: &HashSet<String>, line: &str) -> String {
    let mut masked = String::new();
    for piece in line.split_inclusive(SYNTAX) {
        if words(piece).all(|word| allowed.contains(word)) {
            masked += piece;
        } else {
            let content = piece.trim_end_matches(SYNTAX).trim_matches(is_gap);
            masked += &piece.replacen(content, MASK, 1);
        }
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changed_lines_are_shown() {
        let diff = between(
            "a = 1\r\nb = 2",
            "a = 1\r\nb = 2\r\nc = 3",
            Some(Format::Toml),
        );
        assert_eq!(diff, "@@ -2,0 +3,1 @@\n+c = 3\n");
    }

    #[test]
    fn secrets_are_masked_however_they_are_written() {
        let config = "[s]\ncommand = 'node'\nargs = ['--api-key', 'hunter-1', '--token=hunter-2']\n\
                      url = 'https://me:hunter-3@host/'\n# old password: hunter-4 hunter-5\n\
                      env = { ANY = \"hunter\\\\6\", HIM_FALLBACK = 'return', PIN_KEY = 77 }\n\
                      bearer_token = '''\nhunter-7\n'''\n";
        let commented: String = config.lines().map(|line| format!("# {line}\n")).collect();
        let diff = between(config, &commented, Some(Format::Toml));
        assert!(!diff.contains("hunter") && !diff.contains("77"), "{diff}");
        assert!(
            diff.contains("'node'") && diff.contains("'return'"),
            "{diff}"
        );
    }

    #[test]
    fn a_short_secret_is_masked_where_it_is_a_whole_string() {
        let config = "args = ['--token', 'ab1']\nenv = { PIN = \"47\" }\nport = 4711\n";
        let expected =
            "+args = ['--token', '********']\n+env = { PIN = \"********\" }\n+port = 4711\n";
        assert!(between("", config, Some(Format::Toml)).ends_with(expected));
    }

    #[test]
    fn what_only_shares_a_line_with_a_change_is_masked_whatever_it_is_called() {
        let before = "{\n  \"a\": [\"hunter\", 4711, \"!@$%\"] // or hunted\n}";
        let after = before.replace("] ", "], \"ours\": \"serve\" ");
        assert_eq!(
            between(before, &after, Some(Format::Jsonc)),
            "@@ -2,1 +2,1 @@\n\
             -  \"a\": [\"********\", ********, \"********\"] // ********\n\
             +  \"a\": [\"********\", ********, \"********\"], \"ours\": \"serve\" // ********\n"
        );
    }

    #[test]
    fn a_secret_that_changes_is_known_by_its_shape_in_any_file() {
        let token = format!("ghp_{}", "a1B2c3".repeat(6));
        let config = format!("args = ['{token}', 'index.js']\n");
        let diff = between(&config, "", Some(Format::Toml));
        assert!(diff.ends_with("-args = ['********', 'index.js']\n"));
        let diff = between(&format!("gh {token}\n"), "", None);
        assert!(diff.contains("-gh ") && !diff.contains("a1B2"), "{diff}");
    }

    #[test]
    fn of_a_file_on_one_line_only_the_changed_part_is_shown() {
        let filler = "x".repeat(LONG_LINE);
        let before = format!(r#"{{"a":"{filler}","s":{{}},"z":"{filler}"}}"#);
        let diff = between(
            &before,
            &before.replace("{}", r#"{"b":1}"#),
            Some(Format::Json),
        );
        assert_eq!(diff, "@@ -1,1 +1,1 @@\n-…}…\n+…\"b\":1}…\n");
    }
}
