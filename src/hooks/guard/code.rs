//! Finding a phrase in the SQL, JavaScript or Python that a program is given.

use super::arguments::is_one_of;

/// Whether `code` has one of the phrases outside its strings and comments. In a phrase, `;` is the
/// start of a statement and `..` is any part of one.
pub fn has_phrase(code: &str, phrases: &[&str]) -> bool {
    let tokens = tokens(code);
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

/// Its words, `(` and `;`.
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
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let mut tokens = vec![";"];
    // What is never closed hides nothing, and is not looked for again.
    let mut is_unclosed = [false; SKIPPED.len()];
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if is_name(first) {
            length = rest.find(|it| !is_name(it)).unwrap_or(rest.len());
            tokens.push(&rest[..length]);
        } else if first == '(' || first == ';' {
            tokens.push(&rest[..1]);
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
        }
        rest = &rest[length..];
    }
    tokens
}
