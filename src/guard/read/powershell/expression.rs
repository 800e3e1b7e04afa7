//! PowerShell's expressions, and the arguments of a command.

use std::sync::Arc;

use super::Reader;
use super::text::{DASHES, is_quote};
use crate::guard::read::{MAX_DEPTH, Statement, Word, is_name, push_character};
use crate::guard::table::is_one_of;

impl Reader<'_> {
    pub(super) fn at_expression(&self) -> bool {
        let token = self.rest.split(|next| !is_name(next)).next().unwrap_or("");
        let is_number = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit());
        is_number
            || self
                .peek()
                .is_some_and(|next| "$@([{-+!,".contains(next) || is_quote(next))
    }

    /// Between the brackets of a method, a comma ends it.
    pub(super) fn expression(&mut self, has_commas: bool) -> Option<Word> {
        self.operation(0, has_commas)
    }

    /// Operators of this rank and tighter ones: logic, comparison, then arithmetic.
    fn operation(&mut self, rank: u8, has_commas: bool) -> Option<Word> {
        let operand = |reader: &mut Self| match rank {
            0 | 1 => reader.operation(rank + 1, has_commas),
            _ => reader.items(has_commas),
        };
        let (mut left, mut length) = (operand(self)?, 0);
        while let Some(operator) = self.operator(rank) {
            let operands = vec![left, operand(self)?];
            length += 1;
            left = match operands {
                // A long chain stays flat, so that nothing recurses along it.
                mut operands if length > MAX_DEPTH / 4 => {
                    let right = operands.pop()?;
                    if let Some(Word::Opaque(earlier)) =
                        operands.pop_if(|left| matches!(left, Word::Opaque(_)))
                    {
                        operands = earlier;
                    }
                    operands.push(right);
                    Word::Opaque(operands)
                }
                operands => Word::Operation(operator, operands),
            };
        }
        Some(left)
    }

    fn operator(&mut self, rank: u8) -> Option<String> {
        self.skip_blanks()?;
        let name = self.rest.strip_prefix('-').unwrap_or_default();
        let name = name
            .split(|next: char| !next.is_ascii_alphabetic())
            .next()?;
        let signs = ["..", "??", "+", "-", "*", "/", "%", "?", ":"];
        let (length, its_rank) = match name {
            "" => (
                signs
                    .iter()
                    .find(|sign| self.rest.starts_with(**sign))?
                    .len(),
                2,
            ),
            _ if is_one_of(name, "and|or|xor") => (name.len() + 1, 0),
            _ => (name.len() + 1, 1),
        };
        let (operator, rest) = self.rest.split_at(length);
        if its_rank != rank || name.is_empty() && rest.starts_with(['=', '>']) {
            return None;
        }
        self.rest = rest;
        Some(operator.to_ascii_lowercase())
    }

    fn items(&mut self, has_commas: bool) -> Option<Word> {
        let mut items = vec![self.unary()?];
        self.skip_blanks()?;
        while has_commas && self.eat(",") {
            items.push(self.unary()?);
            self.skip_blanks()?;
        }
        match items.len() {
            1 => items.pop(),
            _ => Some(Word::Array(items)),
        }
    }

    fn unary(&mut self) -> Option<Word> {
        self.skip_lines()?;
        if self.eat("!") || self.keyword("-not") {
            let operand = self.nested(Self::unary)?;
            return Some(Word::Operation("-not".into(), vec![operand]));
        }
        if self.keyword("-join|-split|-bnot") || self.eat("-") || self.eat("+") || self.eat(",") {
            return Some(Word::Opaque(vec![self.nested(Self::unary)?]));
        }
        if !self.rest.starts_with('[') {
            let value = self.primary()?;
            return self.members(value);
        }
        let name = self.type_name()?;
        if self.rest.starts_with("::") {
            return self.members(Word::Type(name));
        }
        self.skip_blanks()?;
        if !self.at_expression() || self.rest.starts_with(['-', '+', ',', '{']) {
            return Some(Word::Type(name));
        }
        let value = self.nested(Self::unary)?;
        let keeps_value = is_one_of(&name, "string|string[]|array|ordered|io.*");
        Some(if keeps_value {
            value
        } else {
            Word::Opaque(vec![value])
        })
    }

    pub(super) fn type_name(&mut self) -> Option<String> {
        let mut depth = 0;
        let end = self.rest.find(|next| {
            depth += i32::from(next == '[') - i32::from(next == ']');
            depth == 0
        })?;
        let name = self.rest[1..end].to_ascii_lowercase();
        self.rest = &self.rest[end + 1..];
        Some(name.trim_start_matches("system.").to_owned())
    }

    fn primary(&mut self) -> Option<Word> {
        if self.eat("(") || self.eat("$(") {
            return Some(Word::output(self.statements(Some(')'))?));
        }
        if self.eat("@(") {
            return Some(Word::Array(vec![Word::output(self.statements(Some(')'))?)]));
        }
        if self.eat("{") {
            return Some(Word::Block(Arc::new(self.statements(Some('}'))?)));
        }
        if self.eat("@{") {
            return self.table();
        }
        if self.at_string() {
            return self.string().map(Word::joined);
        }
        if self.eat("$") {
            return self.variable_name().map(Word::Variable);
        }
        self.peek().filter(char::is_ascii_digit)?;
        Some(Word::Quoted(self.take_while(is_name).into()))
    }

    fn table(&mut self) -> Option<Word> {
        let mut entries = Vec::new();
        while self.expect("}").is_none() {
            let key = match self.take_while(|next| is_name(next) || next == '-') {
                "" => match self.primary()? {
                    Word::Quoted(key) => key,
                    _ => String::new(),
                },
                key => key.to_owned(),
            };
            self.expect("=")?;
            self.skip_lines()?;
            entries.push((key, Word::output(self.statement()?)));
            self.expect(";");
        }
        Some(Word::Table(entries))
    }

    /// The properties, methods and indexes that follow a value.
    fn members(&mut self, mut value: Word) -> Option<Word> {
        for _ in 0..MAX_DEPTH / 2 {
            if self.eat("++") || self.eat("--") {
                return Some(match value {
                    Word::Variable(name) => Word::output(Statement::Assign(name, Word::unknown())),
                    other => other,
                });
            }
            if self.eat("[") {
                let index = self.nested(|reader| reader.expression(true))?;
                self.expect("]")?;
                value = Word::Opaque(vec![value, index]);
                continue;
            }
            if self.rest.starts_with("..") || !(self.eat(".") || self.eat("::") || self.eat("?.")) {
                return Some(value);
            }
            let name = self.take_while(is_name).to_lowercase();
            value = if name.is_empty() {
                Word::Opaque(vec![value, self.primary()?])
            } else {
                Word::Member(value.into(), name, self.nested(Self::method_arguments)?)
            };
        }
        None
    }

    fn method_arguments(&mut self) -> Option<Option<Vec<Word>>> {
        if self.rest.starts_with('{') {
            return Some(Some(vec![self.primary()?]));
        }
        if !self.eat("(") {
            return Some(None);
        }
        let mut arguments = Vec::new();
        while self.expect(")").is_none() {
            arguments.push(self.expression(false)?);
            self.expect(",");
        }
        Some(Some(arguments))
    }

    pub(super) fn argument(&mut self) -> Option<Word> {
        let start = self.rest;
        if self.at_string() {
            return self.string().map(Word::joined);
        }
        if ["(", "{", "@(", "@{", "$"]
            .iter()
            .any(|open| start.starts_with(open))
        {
            let value = self.primary()?;
            let is_variable = matches!(value, Word::Variable(_));
            if is_variable && self.rest.starts_with("--") {
                return self.bare_word(vec![value]);
            }
            let value = self.members(value)?;
            // `$dir\file` goes on as a string, but `$dir.Path\file` is two arguments.
            let goes_on = matches!(value, Word::Variable(_)) || start.starts_with("$(");
            return if goes_on && !self.at_end_of_word() {
                self.bare_word(vec![value])
            } else {
                Some(value)
            };
        }
        if self
            .rest
            .strip_prefix('@')
            .is_some_and(|name| name.starts_with(is_name))
        {
            self.next();
            return self.variable_name().map(Word::Splat);
        }
        // `<` is reserved in PowerShell, so this is how a POSIX here-document is told apart.
        if self.at_end_of_word() || self.rest.starts_with('<') {
            return None;
        }
        self.bare_word(Vec::new())
    }

    fn bare_word(&mut self, mut parts: Vec<Word>) -> Option<Word> {
        if let (Some(rest), true) = (self.rest.strip_prefix(DASHES), parts.is_empty()) {
            self.rest = rest;
            parts.push(Word::Bare("-".into()));
        }
        while !self.at_end_of_word() {
            if self.rest.starts_with(is_quote) {
                parts.extend(self.string()?);
            } else if self.rest.starts_with(['$', '`']) {
                self.expand_next(&mut parts)?;
            } else {
                push_character(&mut parts, self.next()?, false);
            }
        }
        Some(Word::joined(parts))
    }

    fn at_end_of_word(&self) -> bool {
        self.rest.starts_with("`\n")
            || self.rest.starts_with("`\r")
            || self
                .peek()
                .is_none_or(|next| next.is_whitespace() || ";|&(){},".contains(next))
    }
}
