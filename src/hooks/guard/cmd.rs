//! Reads what `cmd /c` is given. It has no syntax errors to speak of.

use super::script::{Command, Script};

pub fn read(text: &str) -> Script {
    let mut script = Script::default();
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_command = |character| {
        let is_plain = !is_quoted && !is_escaped;
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = is_plain && character == '^';
        is_plain && "&|()\n".contains(character)
    };
    let mut piped = None;
    for piece in text.split_inclusive(ends_command) {
        let words = words(piece.trim_end_matches(['&', '|', '(', ')']));
        let mut words = without_keywords(&words).to_vec();
        if let Some(first) = words.first_mut() {
            *first = first.trim_start_matches('@').to_owned();
            // `rd/s/q`
            if let Some(at) = first
                .find('/')
                .filter(|&at| matches!(at, 2..=5) && !first.contains(['.', ':']))
            {
                let switches = first.split_off(at);
                words.insert(1, switches);
            }
        }
        let sources = Vec::from_iter(piped);
        let index = script.push(Command {
            words,
            text: None,
            sources,
        });
        piped = piece.ends_with('|').then_some(index);
    }
    script
}

/// Splits as Windows programs do: at spaces outside double quotes.
pub fn words(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let pieces = text.split(|character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    });
    let words = pieces.filter(|it| !it.is_empty());
    words.map(|it| it.replace(['"', '^'], "")).collect()
}

/// The command after `do`, `else` or `if` and its condition.
fn without_keywords(mut words: &[String]) -> &[String] {
    let is = |word: &String, names: &str| {
        super::arguments::is_one_of(word.trim_start_matches('@'), names)
    };
    let mut in_condition = false;
    while let Some(first) = words.first() {
        let length = match in_condition {
            false if is(first, "do|else|if") => 1,
            false => break,
            true if is(first, "/i|not") => 1,
            true if is(first, "exist|defined|errorlevel") => 2,
            true if first.contains("==") => 1,
            true => 3,
        };
        in_condition = is(first, "if|/i|not");
        words = words.get(length..).unwrap_or_default();
    }
    words
}
