//! The lines that a step changes in a user's file, safe to paste into a bug report.
//!
//! Unchanged lines are left out, since the less is shown the less can leak.

use std::time::{Duration, Instant};

use serde_json::Value;
use similar::{Algorithm, DiffOp, DiffTag};

use super::claim::Spot;
use super::plan::{Owner, Step};
use crate::disk::Node;
use crate::edit::{Document, Format, KeyPath};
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
    let mut secrets = Vec::new();
    for text in [before, after] {
        let document = format.and_then(|format| Document::parse(format, text).ok());
        let root = document.and_then(|document| document.get(&KeyPath::default()));
        collect_secrets(&root.unwrap_or_default(), false, &mut secrets);
    }
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

    let [old, new] =
        [before, after].map(|text| Vec::from_iter(text.trim_start_matches('\u{feff}').lines()));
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
        let sides = match (&old[gone], &new[come]) {
            ([old], [new]) if old.len() > LONG_LINE => {
                changed_parts(old, new).map(|part| vec![part])
            }
            (old, new) => {
                [old, new].map(|lines| lines.iter().map(|line| line.to_string()).collect())
            }
        };
        for (sign, lines) in ['-', '+'].into_iter().zip(sides) {
            for line in lines {
                shown += &format!("{sign}{}\n", text::printable(&mask(line, &secrets)));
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

fn collect_secrets(value: &Value, is_secret: bool, secrets: &mut Vec<String>) {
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
                collect_secrets(value, is_secret && !is_known, secrets);
            }
        }
        Value::Array(items) => {
            let mut follows_flag = false;
            for item in items {
                collect_secrets(item, is_secret || follows_flag, secrets);
                follows_flag = item
                    .as_str()
                    .is_some_and(|flag| flag.starts_with('-') && is_secret_name(flag));
            }
        }
        Value::String(text) if is_secret || (text.contains("://") && text.contains(['@', '?'])) => {
            for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
                let quoted = Value::from(line).to_string();
                secrets.extend([line.to_owned(), quoted[1..quoted.len() - 1].to_owned()]);
            }
        }
        _ => {}
    }
}

fn mask(mut line: String, secrets: &[String]) -> String {
    for secret in secrets {
        if !line.contains(secret) {
            continue;
        }
        // A short one would match all over the place, so it counts only as a whole string.
        let quotes: &[&str] = if secret.len() < 6 {
            &["\"", "'"]
        } else {
            &[""]
        };
        for quote in quotes {
            line = line.replace(
                &format!("{quote}{secret}{quote}"),
                &format!("{quote}{MASK}{quote}"),
            );
        }
    }
    mask_assignments(&line)
}

/// Masks what follows a telling name and `=` or `:`, in comments and in prose too.
fn mask_assignments(mut rest: &str) -> String {
    const QUOTES: [char; 2] = ['"', '\''];
    let mut masked = String::new();
    while let Some(at) = rest.find(['=', ':']) {
        let (head, tail) = rest.split_at(at + 1);
        let name = head[..at].trim_end().trim_end_matches(QUOTES);
        let name = name
            .rsplit(|sign: char| !sign.is_alphanumeric() && !"_-".contains(sign))
            .next();
        let is_secret = name.is_some_and(|name| is_secret_name(name) && name != "authentication");
        let value = tail.trim_start().trim_start_matches(QUOTES);
        let opening = &tail[..tail.len() - value.len()];
        let length = match opening.chars().last().filter(|last| QUOTES.contains(last)) {
            _ if !is_secret || value.starts_with(['{', '[']) => 0,
            Some(quote) => value.find(quote).unwrap_or(value.len()),
            None => value.find(['"', '\'', ',', '}']).unwrap_or(value.len()),
        };
        masked.extend([head, opening, if length > 0 { MASK } else { "" }]);
        rest = &value[length..];
    }
    masked + rest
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
