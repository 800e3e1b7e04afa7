//! Reads what `cmd /c` is given. It has no syntax errors to speak of.

use super::{After, Command, MAX_DEPTH, Statement, Word, is_name, push_character};
use crate::guard::table::is_one_of;

pub(super) fn read(text: &str) -> Option<Statement> {
    let tokens = tokens(text);
    let mut reader = Reader {
        rest: &tokens,
        depth: 0,
    };
    let mut statements = Vec::new();
    while !reader.rest.is_empty() {
        statements.push(reader.list(true)?);
        reader.eat(")");
    }
    Some(Statement::sequence(statements))
}

/// Splits as Windows programs do: at spaces outside double quotes.
pub fn words(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let pieces = text.split(|character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    });
    let words = pieces.filter(|piece| !piece.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}

/// Its operators, and its words with their quotes and carets still in them.
fn tokens(mut rest: &str) -> Vec<&str> {
    const OPERATORS: [&str; 11] = ["&&", "||", ">>", ">&", "&", "|", "(", ")", "<", ">", "\n"];
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', ',', ';']);
        if rest.starts_with("1>") || rest.starts_with("2>") {
            rest = &rest[1..];
        }
        if rest.is_empty() {
            return tokens;
        }
        let (mut is_quoted, mut is_escaped) = (false, false);
        let ends_word = |character| {
            let is_plain = !is_quoted && !is_escaped;
            is_quoted ^= character == '"' && !is_escaped;
            is_escaped = is_plain && character == '^';
            is_plain && " \t\r\n,;&|()<>".contains(character)
        };
        let length = match OPERATORS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(operator) => operator.len(),
            None => rest.find(ends_word).unwrap_or(rest.len()),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
}

struct Reader<'a> {
    rest: &'a [&'a str],
    depth: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> &'a str {
        self.rest.split_off_first().copied().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_it = |first: &&str| first.trim_start_matches('@').eq_ignore_ascii_case(token);
        let is_there = self.rest.first().is_some_and(is_it);
        if is_there {
            self.next();
        }
        is_there
    }

    /// Reads up to a `)` or, unless it `spans_lines`, the end of the line.
    fn list(&mut self, spans_lines: bool) -> Option<Statement> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let (mut steps, mut after) = (Vec::new(), After::Anything);
        loop {
            let mut stages = vec![self.statement()?];
            while self.eat("|") {
                stages.push(self.statement()?);
            }
            steps.push((after, Statement::Pipeline(stages)));
            after = match self.rest.first().copied() {
                Some("&&") => After::Success,
                Some("||") => After::Failure,
                Some("&") => After::Anything,
                Some("\n") if spans_lines => After::Anything,
                _ => break,
            };
            self.next();
        }
        self.depth -= 1;
        Some(Statement::List(steps))
    }

    fn statement(&mut self) -> Option<Statement> {
        if self.eat("(") {
            let group = self.list(true)?;
            self.eat(")");
            if self.eat("else") {
                return Some(Statement::sequence([group, self.list(false)?]).maybe());
            }
            return Some(Statement::sequence([group, self.command()]));
        }
        if self.eat("if") {
            while self.eat("/i") || self.eat("not") {}
            let first = self.next();
            if is_one_of(first, "exist|defined|errorlevel") {
                self.next();
            } else if !first.contains("==") {
                self.rest = self.rest.get(2..).unwrap_or_default();
            }
            return Some(self.list(false)?.maybe());
        }
        if self.eat("for") {
            return self.each();
        }
        Some(self.command())
    }

    /// `for /d /r ROOT %d in (PATTERNS) do …` finds what `Get-ChildItem` would.
    fn each(&mut self) -> Option<Statement> {
        let head = self.until("in");
        self.eat("(");
        let patterns = self.until(")");
        self.eat("do");
        let Some((variable, options)) = head.split_last() else {
            return Some(Statement::nothing());
        };
        let has = |option| options.iter().any(|given| is_one_of(given, option));
        let mut values = Vec::new();
        for pattern in patterns {
            let mut search = vec!["Get-ChildItem", "-Force"];
            if has("/r") {
                search.extend(options.iter().filter(|root| !root.starts_with('/')));
                search.extend(["-Recurse", "-Filter"]);
            } else {
                search[0] = "Get-Item";
            }
            search.push(pattern);
            let search = Statement::command(search.into_iter().map(word).collect());
            values.push(if has("/f|/l") {
                Word::unknown()
            } else if has("/r") || pattern.contains(['*', '?']) {
                Word::output(search)
            } else {
                word(pattern)
            });
        }
        let name = variable.trim_start_matches('%').to_owned();
        Some(Statement::Each(
            name,
            Some(values),
            self.list(false)?.into(),
        ))
    }

    /// The tokens before `end`, which is passed too.
    fn until(&mut self, end: &str) -> Vec<&'a str> {
        let mut tokens = Vec::new();
        while !self.rest.is_empty() && !self.eat(end) {
            tokens.push(self.next());
        }
        tokens
    }

    fn command(&mut self) -> Statement {
        let mut command = Command::default();
        while let Some(&token) = self.rest.first() {
            if ["&&", "||", "&", "|", ")", "\n"].contains(&token) {
                break;
            }
            self.next();
            if token.starts_with(['<', '>']) {
                command.outputs.push(word(self.next()));
            } else if !command.words.is_empty() {
                command.words.push(word(token));
            } else {
                let token = token.trim_start_matches('@');
                // `rd/s/q`
                match token.find('/') {
                    Some(at @ 2..=5) if !token[..at].contains(['.', ':']) => {
                        command.words = vec![word(&token[..at]), word(&token[at..])];
                    }
                    _ => command.words.push(word(token)),
                }
            }
        }
        Statement::Command(command)
    }
}

fn word(mut rest: &str) -> Word {
    let (mut parts, mut is_quoted) = (Vec::new(), false);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let variable = rest.split_once(first).filter(|(name, _)| {
            let is_part = |character| is_name(character) || "():~=,-".contains(character);
            !name.is_empty() && name.chars().all(is_part)
        });
        match (first, variable) {
            ('"', _) => is_quoted = !is_quoted,
            ('^', _) if !is_quoted => {}
            ('%' | '!', Some((name, after))) => {
                parts.push(Word::Variable(format!("env:{}", name.to_uppercase())));
                rest = after;
            }
            // The variable of a `for` is one letter.
            ('%', _) if rest.starts_with(|next: char| next.is_ascii_alphanumeric()) => {
                parts.push(Word::Variable(rest[..1].into()));
                rest = &rest[1..];
            }
            ('%', _) if rest.starts_with('%') => {}
            ('%', _) => parts.push(Word::unknown()),
            _ => push_character(&mut parts, first, false),
        }
    }
    Word::joined(parts)
}
