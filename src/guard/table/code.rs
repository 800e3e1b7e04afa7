//! Finding a phrase or a call in the SQL, JavaScript or Python that a program is given.

use super::{is_one_of, unknown};

/// Whether `code` has one of the phrases outside its strings and comments. In a phrase, `;` is the
/// start of a statement and `..` is any part of one.
pub fn has_phrase(code: &str, phrases: &[&str]) -> bool {
    let mut tokens = tokens(code);
    tokens.retain(|token| token.starts_with(is_name) || ["(", ";"].contains(token));
    phrases.iter().any(|phrase| {
        let (start, end) = phrase.split_once(" .. ").unwrap_or((phrase, ""));
        tokens.chunk_by(|_, next| *next != ";").any(|statement| {
            !is_only_explained(statement)
                && after(statement, start)
                    .is_some_and(|rest| end.is_empty() || after(rest, end).is_some())
        })
    })
}

fn is_only_explained(statement: &[&str]) -> bool {
    after(statement, "; explain").is_some_and(|rest| after(rest, "analyze|analyse").is_none())
}

fn after<'a>(tokens: &'a [&'a str], phrase: &str) -> Option<&'a [&'a str]> {
    let wanted = Vec::from_iter(phrase.split(' '));
    let fits =
        |found: &[&str]| std::iter::zip(found, &wanted).all(|(it, choices)| is_one_of(it, choices));
    let at = tokens.windows(wanted.len()).position(fits)?;
    Some(&tokens[at + wanted.len()..])
}

/// What a piece of Python or JavaScript does that the guard follows.
pub enum Call {
    Delete(String),
    /// It hands this line to a shell.
    Shell(String),
    /// It moves files, or links to them.
    Move,
    ChangeFolder,
}

pub fn calls(code: &str) -> Vec<Call> {
    const DELETES: &str = "rmtree|remove_tree|unlink|unlinkSync|rm|rmSync|rmdirSync|removeSync|rimrafSync|emptyDirSync|rm_rf|rm_r";
    const RUNS: &str = "system|popen|execSync|execFileSync|spawnSync|check_call|check_output";
    let tokens = tokens(code);
    let mut calls = Vec::new();
    for (at, name) in tokens.iter().enumerate() {
        // Perl needs no brackets.
        if let ("unlink", Some(path)) = (*name, tokens.get(at + 1).and_then(|next| literal(next))) {
            calls.push(Call::Delete(path.to_owned()));
        }
        let (before, ["(", after @ ..]) = (&tokens[..at], &tokens[at + 1..]) else {
            continue;
        };
        let is_of = |owners| match before {
            [.., owner, "."] if is_one_of(owner, owners) => true,
            // `require('fs').remove`
            [.., owner, ")", "."] => literal(owner).is_some_and(|owner| is_one_of(owner, owners)),
            _ => false,
        };
        if is_one_of(name, DELETES) || *name == "remove" && is_of("os|fs|fs-extra|Deno") {
            let path = match (before, after) {
                (_, [path, "," | ")", ..]) if literal(path).is_some() => literal(path),
                ([.., "Path", "(", path, ")", "."], _) => literal(path),
                _ => None,
            };
            calls.push(Call::Delete(path.map_or_else(unknown, str::to_owned)));
        } else if is_one_of(name, RUNS) || is_of("subprocess|*child_process") {
            calls.push(Call::Shell(command_line(after)));
        } else if is_one_of(name, "rename|renameSync|move|moveSync|symlink*") {
            calls.push(Call::Move);
        } else if *name == "chdir" {
            calls.push(Call::ChangeFolder);
        }
    }
    calls
}

/// The line that the arguments of `system` or `run` stand for.
fn command_line(arguments: &[&str]) -> String {
    let (mut line, mut is_list) = (String::new(), false);
    let end = arguments.iter().take(200).position(|token| *token == ")");
    let arguments = &arguments[..end.unwrap_or(0)];
    if arguments.contains(&"cwd") {
        line = format!("cd {}; ", unknown());
    }
    for (at, token) in arguments.iter().enumerate() {
        let text = token
            .strip_prefix(['\'', '"'])
            .map(|_| token.trim_matches(['\'', '"']));
        match (*token, text) {
            ("[", _) => is_list = true,
            ("]" | "{", _) => break,
            (",", _) if !is_list && arguments.get(at + 1) != Some(&"[") => break,
            ("," | "+" | "f", _) => {}
            (_, Some(text)) if is_list => line += &format!(" '{}' ", text.replace('\'', r"'\''")),
            (_, Some(text)) => line += text,
            (_, None) => line += &unknown(),
        }
    }
    // The braces of an f-string hold a value.
    line.replace('{', &unknown())
}

/// The value of a string that has no escapes.
fn literal(token: &str) -> Option<&str> {
    let text = token.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
    (!text.contains(['\\', '\'', '"'])).then_some(text)
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Its words, strings and signs, after a first `;`.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 8] = [
        ("'''", "'''"),
        ("\"\"\"", "\"\"\""),
        ("'", "'"),
        ("\"", "\""),
        ("/*", "*/"),
        ("-- ", "\n"),
        ("# ", "\n"),
        ("// ", "\n"),
    ];
    let mut tokens = vec![";"];
    // What is never closed hides nothing, and is not looked for again.
    let mut is_unclosed = [false; SKIPPED.len()];
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if is_name(first) {
            length = rest.find(|it| !is_name(it)).unwrap_or(rest.len());
            tokens.push(&rest[..length]);
        } else if let Some(kind) = SKIPPED.iter().position(|it| rest.starts_with(it.0)) {
            let (open, close) = SKIPPED[kind];
            let end = if is_unclosed[kind] {
                None
            } else {
                rest[open.len()..].find(close)
            };
            match end {
                Some(end) => length = open.len() + end + close.len(),
                None if close == "\n" => break,
                None => is_unclosed[kind] = true,
            }
            if end.is_some() && open == close {
                tokens.push(&rest[..length]);
            }
        } else if !first.is_whitespace() {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}
