//! PowerShell's strings, variables, blanks and comments.

use super::Reader;
use crate::guard::read::{Word, is_name, push_character};

/// PowerShell takes typographic quotes and dashes for plain ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
pub const DASHES: [char; 3] = ['–', '—', '―'];

pub fn is_quote(character: char) -> bool {
    SINGLE_QUOTES.contains(&character) || DOUBLE_QUOTES.contains(&character)
}

impl<'a> Reader<'a> {
    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub(super) fn eat(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Passes blanks and line ends, and then `start` if it is there.
    pub(super) fn expect(&mut self, start: &str) -> Option<()> {
        self.skip_lines()?;
        self.eat(start).then_some(())
    }

    pub(super) fn take_while(&mut self, is_wanted: fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|next| !is_wanted(next));
        let taken;
        (taken, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        taken
    }

    /// Passes spaces, comments and continued lines.
    pub(super) fn skip_blanks(&mut self) -> Option<()> {
        loop {
            self.take_while(|next| next.is_whitespace() && next != '\n' && next != '\r');
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>")?.1;
            } else if self.eat("#") {
                self.take_while(|next| next != '\n' && next != '\r');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return Some(());
            }
        }
    }

    pub(super) fn skip_lines(&mut self) -> Option<()> {
        self.skip_blanks()?;
        while self.eat("\n") || self.eat("\r") {
            self.skip_blanks()?;
        }
        Some(())
    }

    pub(super) fn at_string(&self) -> bool {
        let rest = self.rest.strip_prefix('@').unwrap_or(self.rest);
        rest.starts_with(is_quote)
    }

    /// The parts of a string or a here-string.
    pub(super) fn string(&mut self) -> Option<Vec<Word>> {
        let is_here = self.eat("@");
        let expands = DOUBLE_QUOTES.contains(&self.next()?);
        let quotes: &[char] = if expands {
            &DOUBLE_QUOTES
        } else {
            &SINGLE_QUOTES
        };
        let after_spaces = self.rest.trim_start_matches([' ', '\t']);
        if is_here && !after_spaces.starts_with(['\r', '\n']) {
            return None;
        }
        let mut parts = vec![Word::Quoted(String::new())];
        loop {
            if is_here {
                let line = self.rest.strip_prefix(['\n', '\r']);
                if let Some(rest) =
                    line.and_then(|line| line.strip_prefix(quotes)?.strip_prefix('@'))
                {
                    self.rest = rest;
                    return Some(parts);
                }
            } else if self.rest.starts_with(quotes) {
                self.next();
                // Two quotes stand for one.
                if !self.rest.starts_with(quotes) {
                    return Some(parts);
                }
            }
            // A backtick at the end of a here-string's last line does not hide its end.
            if expands && !(is_here && self.rest.starts_with("`\n")) {
                self.expand_next(&mut parts)?;
            } else {
                push_character(&mut parts, self.next()?, true);
            }
        }
    }

    /// Moves one character, escape, variable or `$(…)` to `parts`.
    pub(super) fn expand_next(&mut self, parts: &mut Vec<Word>) -> Option<()> {
        match self.next()? {
            '$' if self.eat("(") => parts.push(Word::output(self.statements(Some(')'))?)),
            '$' if self.rest.starts_with(|next| is_name(next) || next == '{') => {
                parts.push(Word::Variable(self.variable_name()?));
            }
            '`' => {
                let escaped = match self.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                };
                push_character(parts, escaped, true);
            }
            other => push_character(parts, other, true),
        }
        Some(())
    }

    /// What follows a `$`. It is in lower case, but for the name in `env:NAME`.
    pub(super) fn variable_name(&mut self) -> Option<String> {
        let start = self.rest;
        let name = if self.eat("{") {
            let name;
            (name, self.rest) = self.rest.split_once('}')?;
            name
        } else {
            let is_sign = self.eat("?") || self.eat("$") || self.eat("^");
            self.take_while(is_name);
            if !is_sign
                && self
                    .rest
                    .strip_prefix(':')
                    .is_some_and(|rest| rest.starts_with(is_name))
            {
                self.next();
                self.take_while(is_name);
            }
            &start[..start.len() - self.rest.len()]
        };
        let name = name.to_lowercase();
        Some(match name.split_once(':') {
            Some(("env", name)) => format!("env:{}", name.to_uppercase()),
            Some((_, name)) => name.to_owned(),
            None if name == "psitem" => "_".to_owned(),
            None => name,
        })
    }
}
