//! PowerShell's words, strings, variables and comments.

use super::{COMPUTED, Reader};

/// PowerShell takes typographic quotes and dashes for plain ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const DASHES: [char; 3] = ['–', '—', '―'];

pub fn is_quote(character: char) -> bool {
    SINGLE_QUOTES.contains(&character) || DOUBLE_QUOTES.contains(&character)
}

pub fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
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

    pub(super) fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|it| !wanted(it)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    /// Passes spaces, comments and continued lines.
    pub(super) fn skip_blanks(&mut self) -> Option<()> {
        loop {
            self.take_while(|it| it.is_whitespace() && it != '\n' && it != '\r');
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>")?.1;
            } else if self.eat("#") {
                self.take_while(|it| it != '\n' && it != '\r');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return Some(());
            }
        }
    }

    /// An argument of a command. What it takes its value from is added to `sources`.
    pub(super) fn word(&mut self, sources: &mut Vec<usize>) -> Option<String> {
        if self.at_string() {
            return self.string(sources);
        }
        let mut word = String::new();
        while let Some(next) = self.peek() {
            match next {
                _ if next.is_whitespace() || ";|&(){},".contains(next) => break,
                '`' if self.rest[1..].starts_with(['\n', '\r']) && !word.is_empty() => break,
                _ if is_quote(next) => word.push_str(&self.string(sources)?),
                _ if word.is_empty() && DASHES.contains(&next) => {
                    self.next();
                    word.push('-');
                }
                _ => self.expand_next(&mut word, sources)?,
            }
        }
        Some(word)
    }

    pub(super) fn at_string(&self) -> bool {
        let rest = self.rest.strip_prefix('@').unwrap_or(self.rest);
        rest.starts_with(is_quote)
    }

    pub(super) fn string(&mut self, sources: &mut Vec<usize>) -> Option<String> {
        let is_here = self.eat("@");
        let expands = DOUBLE_QUOTES.contains(&self.next()?);
        let quotes: &[char] = if expands {
            &DOUBLE_QUOTES
        } else {
            &SINGLE_QUOTES
        };
        if is_here
            && !self
                .rest
                .trim_start_matches([' ', '\t'])
                .starts_with(['\r', '\n'])
        {
            return None;
        }
        let mut text = String::new();
        loop {
            if is_here {
                let line = self.rest.strip_prefix(['\n', '\r']);
                if let Some(rest) = line.and_then(|it| it.strip_prefix(quotes)?.strip_prefix('@')) {
                    self.rest = rest;
                    return Some(text);
                }
            } else if self.rest.starts_with(quotes) {
                self.next();
                // Two quotes stand for one.
                if !self.rest.starts_with(quotes) {
                    return Some(text);
                }
            }
            // A backtick at the end of a here-string's last line does not hide its end.
            if expands && !(is_here && self.rest.starts_with("`\n")) {
                self.expand_next(&mut text, sources)?;
            } else {
                text.push(self.next()?);
            }
        }
    }

    /// Moves one character, escape, variable or `$(…)` to `text`.
    fn expand_next(&mut self, text: &mut String, sources: &mut Vec<usize>) -> Option<()> {
        if self.rest.starts_with("$(") {
            sources.extend(self.group(None)?.last);
            text.push_str(COMPUTED);
        } else if self.rest.starts_with('$') {
            text.extend(["$", &self.variable(sources)?]);
        } else if self.eat("`") {
            text.push(match self.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            });
        } else {
            text.push(self.next()?);
        }
        Some(())
    }

    /// Reads `$name` or `${name}`, and returns the name.
    pub(super) fn variable(&mut self, sources: &mut Vec<usize>) -> Option<String> {
        self.next();
        let name = if self.eat("{") {
            let name;
            (name, self.rest) = self.rest.split_once('}')?;
            name
        } else {
            self.take_while(|it| is_name(it) || it == ':')
        };
        let name = name.to_ascii_lowercase();
        sources.extend(self.script.origin(&name).filter(|_| !name.is_empty()));
        Some(name)
    }
}
