//! Reads PowerShell's statements. The guard needs values and control flow, and no types or ranks
//! of arithmetic operators, so this is smaller than a walk over a full grammar's tree would be.

mod expression;
mod text;

use std::sync::Arc;

use super::{After, Command, MAX_DEPTH, Statement, Word, cmd, is_name};
use crate::guard::table::is_one_of;

pub fn read(text: &str) -> Option<Statement> {
    let mut reader = Reader {
        rest: text,
        depth: 0,
    };
    reader.statements(None)
}

/// Each of its methods returns `None` for a syntax error.
struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl Reader<'_> {
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let inner = read(self)?;
        self.depth -= 1;
        Some(inner)
    }

    /// Reads up to and including `closer`.
    fn statements(&mut self, closer: Option<char>) -> Option<Statement> {
        let (mut steps, mut after) = (Vec::new(), After::Anything);
        loop {
            self.skip_lines()?;
            if self.peek() == closer {
                self.next();
                return Some(Statement::List(steps));
            }
            if self.eat(";") {
                after = After::Anything;
                continue;
            }
            let before = self.rest.len();
            steps.push((after, self.statement()?));
            if self.rest.len() == before {
                return None;
            }
            self.skip_blanks()?;
            after = if self.eat("&&") {
                After::Success
            } else if self.eat("||") {
                After::Failure
            } else {
                After::Anything
            };
        }
    }

    fn statement(&mut self) -> Option<Statement> {
        self.nested(Self::keyword_or_pipeline)
    }

    fn keyword_or_pipeline(&mut self) -> Option<Statement> {
        let start = self.rest;
        let keyword = self.take_while(|next| is_name(next) || "-.\\/".contains(next));
        Some(match keyword.to_ascii_lowercase().as_str() {
            "if" => self.branches()?,
            "foreach" => {
                self.expect("(")?;
                self.expect("$")?;
                let name = self.variable_name()?;
                self.keyword("in").then_some(())?;
                let values = Word::output(self.statements(Some(')'))?);
                Statement::Each(name, Some(vec![values]), self.block()?.into())
            }
            "while" | "for" => {
                Statement::Repeat(Statement::sequence([self.condition()?, self.block()?]).into())
            }
            "do" => {
                let body = self.block()?;
                self.keyword("while|until").then_some(())?;
                Statement::Repeat(Statement::sequence([body, self.condition()?]).into())
            }
            "try" => {
                let mut steps = vec![self.block()?];
                while self.keyword("catch") {
                    if steps.len() == 1 {
                        steps = vec![steps.pop()?.maybe()];
                    }
                    self.take_while(|next| next != '{');
                    steps.push(self.block()?.maybe());
                }
                if self.keyword("finally") {
                    steps.push(self.block()?);
                }
                Statement::sequence(steps)
            }
            "function" | "filter" => {
                self.skip_blanks()?;
                let name = self.take_while(|next| is_name(next) || "-:".contains(next));
                let mut steps = Vec::new();
                if self.expect("(").is_some() {
                    steps.push(self.parameters()?);
                }
                steps.push(self.block()?);
                Statement::Function(name.to_lowercase(), Arc::new(Statement::sequence(steps)))
            }
            "param" => {
                self.expect("(")?;
                self.parameters()?
            }
            "begin" | "process" | "end" | "trap" => self.block()?.maybe(),
            exit @ ("return" | "throw" | "exit") => {
                let exit = Statement::command(vec![Word::Bare(exit.into())]);
                self.skip_blanks()?;
                if self.at_end_of_command() {
                    return Some(exit);
                }
                Statement::sequence([self.statement()?, exit])
            }
            _ => {
                self.rest = start;
                self.pipeline()?
            }
        })
    }

    /// What follows `if`.
    fn branches(&mut self) -> Option<Statement> {
        let (condition, then) = (self.condition()?, self.block()?);
        let otherwise = if self.keyword("elseif") {
            self.nested(Self::branches)?
        } else if self.keyword("else") {
            self.block()?
        } else {
            Statement::nothing()
        };
        Some(Statement::If([condition, then, otherwise].into()))
    }

    fn condition(&mut self) -> Option<Statement> {
        self.expect("(")?;
        self.statements(Some(')'))
    }

    fn block(&mut self) -> Option<Statement> {
        self.expect("{")?;
        self.statements(Some('}'))
    }

    /// A function's parameters become a call of `param`, with their names.
    fn parameters(&mut self) -> Option<Statement> {
        let mut words = vec![Word::Bare("param".into())];
        while self.expect(")").is_none() {
            while self.rest.starts_with('[') {
                self.type_name()?;
                self.skip_lines()?;
            }
            self.expect("$")?;
            words.push(Word::Bare(self.variable_name()?));
            if self.expect("=").is_some() {
                self.expression(false)?;
            }
            self.expect(",");
        }
        Some(Statement::command(words))
    }

    fn pipeline(&mut self) -> Option<Statement> {
        let mut stages = vec![self.stage()?];
        loop {
            let end = self.rest;
            self.skip_lines()?;
            if self.rest.starts_with("||") || !self.eat("|") {
                self.rest = end;
                break;
            }
            self.skip_lines()?;
            stages.push(self.stage()?);
        }
        match stages.len() {
            1 => stages.pop(),
            _ => Some(Statement::Pipeline(stages)),
        }
    }

    fn stage(&mut self) -> Option<Statement> {
        if !self.at_expression() {
            return self.command();
        }
        let left = self.expression(true)?;
        self.skip_blanks()?;
        let operators = ["=", "+=", "-=", "*=", "/=", "??="];
        let Some(operator) = operators.into_iter().find(|operator| self.eat(operator)) else {
            while self.redirection() {
                self.argument()?;
                self.skip_blanks()?;
            }
            return self.at_end_of_command().then_some(Statement::Value(left));
        };
        self.skip_lines()?;
        let right = match self.statement()? {
            Statement::Value(value) => value,
            other => Word::output(other),
        };
        Some(match (left, operator) {
            (Word::Variable(name), "=") => Statement::Assign(name, right),
            (Word::Variable(name), "+=") => {
                let sum = Word::Operation("+".into(), vec![Word::Variable(name.clone()), right]);
                Statement::Assign(name, sum)
            }
            (left, _) => {
                let mut names = Vec::new();
                changed_variables(&left, &mut names);
                let mut steps = vec![Statement::Assign("null".into(), right)];
                for name in names {
                    steps.push(Statement::Assign(name, Word::unknown()));
                }
                Statement::sequence(steps)
            }
        })
    }

    fn command(&mut self) -> Option<Statement> {
        // The operators that call a command by a quoted or computed name.
        let _ = self.eat("&") || self.eat(". ");
        let mut command = Command::default();
        loop {
            self.skip_blanks()?;
            if self.at_end_of_command() {
                return Some(Statement::Command(command));
            }
            if self.eat("--% ") {
                let verbatim = cmd::words(self.take_while(|next| !"\r\n|".contains(next)));
                for word in verbatim {
                    command.words.push(Word::Quoted(word));
                }
            } else if self.redirection() {
                command.outputs.push(self.argument()?);
            } else {
                command.words.push(self.arguments()?);
            }
        }
    }

    /// One argument, or several with commas between them.
    fn arguments(&mut self) -> Option<Word> {
        let mut items = vec![self.argument()?];
        loop {
            self.skip_blanks()?;
            if !self.eat(",") {
                break;
            }
            self.skip_lines()?;
            items.push(self.argument()?);
        }
        match items.len() {
            1 => items.pop(),
            _ => Some(Word::Array(items)),
        }
    }

    fn at_end_of_command(&self) -> bool {
        self.peek().is_none_or(|next| "\r\n;|&)}".contains(next))
    }

    /// Passes `>`, `2>>` or `2>&`, which one more argument follows.
    fn redirection(&mut self) -> bool {
        let stream = self.rest.strip_prefix(['1', '2', '3', '4', '5', '6', '*']);
        let Some(rest) = stream.unwrap_or(self.rest).strip_prefix('>') else {
            return false;
        };
        self.rest = rest.strip_prefix(['>', '&']).unwrap_or(rest).trim_start();
        true
    }

    /// Passes one of `a|b` if it comes next, on this line or a later one.
    fn keyword(&mut self, choices: &str) -> bool {
        let start = self.rest;
        let is_there = self.skip_lines().is_some()
            && is_one_of(
                self.take_while(|next| is_name(next) || next == '-'),
                choices,
            );
        if !is_there {
            self.rest = start;
        }
        is_there
    }
}

/// The variables that an assignment to `$a.b`, `$a[0]` or `$a, $b` changes.
fn changed_variables(target: &Word, names: &mut Vec<String>) {
    match target {
        Word::Variable(name) => names.push(name.clone()),
        Word::Member(owner, ..) => changed_variables(owner, names),
        Word::Array(parts) | Word::Opaque(parts) | Word::Operation(_, parts) => {
            for part in parts {
                changed_variables(part, names);
            }
        }
        _ => {}
    }
}
