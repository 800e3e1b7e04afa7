//! Reads sh, bash and zsh, with rable.

mod word;

use std::sync::{Arc, mpsc};
use std::time::Instant;

use rable::ast::ListOperator;
use rable::{Node, NodeKind};

use super::{After, Command, MAX_DEPTH, Statement, Word};
use crate::guard::table::is_one_of;

const MAX_SHALLOW_BYTES: usize = 1000;
const MAX_SHALLOW_LEVELS: usize = 10;
const MAX_BYTES: usize = 256 << 10;
/// For the 1,000 levels at which rable gives up, and for where it never does.
const STACK: usize = 64 << 20;
const STACK_FOR_EACH_BYTE: usize = 4 << 10;
const MAX_NESTED_SUBSTITUTIONS: usize = 16;
/// How often text that rable left unparsed is handed back to it, one inside another.
const MAX_REPARSES: usize = 8;

/// rable recurses without a limit in places, and deep nesting makes it very slow. So it gets a
/// thread with stack enough for the worst text of this length, and a deadline.
pub fn read(text: &str, deadline: Instant) -> Option<Statement> {
    if text.len() > MAX_BYTES || is_deeply_nested(text) {
        return None;
    }
    if is_shallow(text) {
        return std::panic::catch_unwind(|| Reader::default().text(text)).ok()?;
    }
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK + text.len() * STACK_FOR_EACH_BYTE);
    let text = text.to_owned();
    thread
        .spawn(move || sender.send(Reader::default().text(&text)))
        .ok()?;
    receiver
        .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        .ok()?
}

/// Whether too little in it can nest to need the thread, which costs more than such a parse.
fn is_shallow(text: &str) -> bool {
    const KEYWORDS: &str = "if|elif|while|until|for|select|case|time|coproc|function";
    let words = text.split(|character: char| !character.is_ascii_lowercase());
    let keywords = words.filter(|word| !word.is_empty() && is_one_of(word, KEYWORDS));
    text.len() <= MAX_SHALLOW_BYTES
        && !text.contains("((")
        && !text.contains("[[")
        && text.matches(['(', '{', '[', '`', '!']).count() + keywords.count() <= MAX_SHALLOW_LEVELS
}

/// A rough count, which spares the wait for the deadline.
fn is_deeply_nested(text: &str) -> bool {
    let mut depth = 0_usize;
    text.as_bytes().windows(2).any(|pair| {
        match pair {
            [b'$' | b'<' | b'>', b'('] => depth += 1,
            [_, b')'] => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTED_SUBSTITUTIONS
    })
}

/// Each of its methods returns `None` for a syntax error.
#[derive(Default)]
struct Reader {
    depth: usize,
    reparses: usize,
    /// How many words braces have made.
    alternatives: usize,
}

impl Reader {
    fn text(&mut self, text: &str) -> Option<Statement> {
        if self.reparses == MAX_REPARSES {
            return None;
        }
        self.reparses += 1;
        // `!(…)` is a pattern only with extglob, and a subshell without.
        let nodes = rable::parse(text, false).or_else(|_| rable::parse(text, true));
        let statements = self.nodes(&nodes.ok()?)?;
        self.reparses -= 1;
        Some(Statement::sequence(statements))
    }

    fn nodes<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>) -> Option<Vec<Statement>> {
        nodes.into_iter().map(|node| self.node(node)).collect()
    }

    fn node(&mut self, node: &Node) -> Option<Statement> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let (mut statement, redirects) = self.compound(node)?;
        if !redirects.is_empty() {
            let mut feeder = Command::default();
            self.redirects(redirects, &mut feeder)?;
            let has_input = feeder.input.is_some();
            feeder.words.push(Word::Bare("cat".into()));
            let both = vec![Statement::Command(feeder), statement];
            statement = if has_input {
                Statement::Pipeline(both)
            } else {
                Statement::sequence(both)
            };
        }
        self.depth -= 1;
        Some(statement)
    }

    /// The statement, and the redirections that stand after a compound one.
    #[rustfmt::skip]
    fn compound<'a>(&mut self, node: &'a Node) -> Option<(Statement, &'a [Node])> {
        use NodeKind as Kind;
        Some(match &node.kind {
            Kind::Command { assignments, words, redirects } => {
                (self.command(assignments, words, redirects)?, &[])
            }
            Kind::Pipeline { commands, .. } => (Statement::Pipeline(self.nodes(commands)?), &[]),
            Kind::List { .. } => (self.list(node)?, &[]),
            Kind::For { var, words, body, redirects }
            | Kind::Select { var, words, body, redirects } => {
                let values = match words {
                    Some(words) => self.words(words)?,
                    None => vec![Word::Variable("@".into())],
                };
                (Statement::Each(var.clone(), Some(values), self.node(body)?.into()), redirects)
            }
            Kind::ForArith { init, cond, incr, body, redirects } => {
                let head = Statement::Value(self.opaque(&format!("{init} {cond} {incr}"))?);
                (Statement::Repeat(Statement::sequence([head, self.node(body)?]).into()), redirects)
            }
            Kind::While { condition, body, redirects }
            | Kind::Until { condition, body, redirects } => {
                let (condition, body) = (self.node(condition)?, self.node(body)?);
                let statement = match variable_read_by(&condition) {
                    Some(name) => Statement::Each(name.into(), None, body.into()),
                    None => Statement::Repeat(Statement::sequence([condition, body]).into()),
                };
                (statement, redirects)
            }
            Kind::Case { word, patterns, redirects } => {
                let subject = Statement::Value(Word::Opaque(vec![self.word(word)?]));
                let bodies = self.nodes(patterns.iter().filter_map(|case| case.body.as_ref()))?;
                let bodies = bodies.into_iter().map(Statement::maybe);
                (Statement::sequence([subject].into_iter().chain(bodies)), redirects)
            }
            Kind::If { condition, then_body, else_body, redirects } => {
                let otherwise = Statement::sequence(self.nodes(else_body.as_deref())?);
                let parts = [self.node(condition)?, self.node(then_body)?, otherwise];
                (Statement::If(parts.into()), redirects)
            }
            Kind::Subshell { body, redirects } => {
                (Statement::Subshell(self.node(body)?.into()), redirects)
            }
            Kind::BraceGroup { body, redirects } | Kind::ConditionalExpr { body, redirects } => {
                (self.node(body)?, redirects)
            }
            Kind::Function { name, body } => {
                (Statement::Function(name.clone(), Arc::new(self.node(body)?)), &[])
            }
            Kind::Negation { pipeline } => (Statement::Not(self.node(pipeline)?.into()), &[]),
            Kind::Coproc { command, .. } => (Statement::Subshell(self.node(command)?.into()), &[]),
            Kind::Time { pipeline: inner, .. }
            | Kind::UnaryTest { operand: inner, .. }
            | Kind::CondNot { operand: inner }
            | Kind::CondParen { inner } => (self.node(inner)?, &[]),
            Kind::BinaryTest { left, right, .. }
            | Kind::CondAnd { left, right }
            | Kind::CondOr { left, right } => {
                (Statement::sequence(self.nodes([&**left, &**right])?), &[])
            }
            Kind::CondTerm { value: text, .. }
            | Kind::ArithmeticCommand { raw_content: text, .. } => {
                (Statement::Value(self.opaque(text)?), &[])
            }
            _ => (Statement::nothing(), &[]),
        })
    }

    /// rable nests a list to the left, one level for each operator.
    fn list(&mut self, mut node: &Node) -> Option<Statement> {
        let mut steps = Vec::new();
        let mut is_background = false;
        while let NodeKind::List { items } = &node.kind
            && !is_background
        {
            let first = items.first()?;
            let after = match first.operator {
                Some(ListOperator::And) => After::Success,
                Some(ListOperator::Or) => After::Failure,
                _ => After::Anything,
            };
            if let Some(second) = items.get(1) {
                steps.push((after, self.node(&second.command)?));
            }
            is_background = first.operator == Some(ListOperator::Background);
            node = &first.command;
        }
        let mut first = self.node(node)?;
        if is_background {
            first = Statement::Subshell(first.into());
        }
        steps.push((After::Anything, first));
        steps.reverse();
        Some(Statement::List(steps))
    }

    fn command(
        &mut self,
        assignments: &[Node],
        words: &[Node],
        redirects: &[Node],
    ) -> Option<Statement> {
        let mut command = Command::default();
        for assignment in assignments {
            command.variables.push(self.assignment(assignment)?);
        }
        let is_declaration = words.first().is_some_and(|first| {
            is_one_of(word::source(first), "export|local|declare|typeset|readonly")
        });
        let mut assigned = Vec::new();
        for node in words {
            if is_declaration && word::is_assignment(node) {
                let (name, value) = self.assignment(node)?;
                command.words.push(Word::Bare(name.clone()));
                assigned.push((name, value));
            } else {
                command.words.push(self.word(node)?);
            }
        }
        self.redirects(redirects, &mut command)?;
        if words.is_empty() {
            assigned = std::mem::take(&mut command.variables);
        }
        if assigned.is_empty() {
            return Some(Statement::Command(command));
        }
        let mut steps = Vec::new();
        for (name, value) in assigned {
            steps.push(Statement::Assign(name, value));
        }
        steps.push(Statement::Command(command));
        Some(Statement::sequence(steps))
    }

    fn redirects(&mut self, redirects: &[Node], command: &mut Command) -> Option<()> {
        for redirect in redirects {
            match &redirect.kind {
                NodeKind::HereDoc {
                    content, quoted, ..
                } => command.input = Some(self.here_document(content, *quoted)?),
                NodeKind::Redirect { op, target, .. } => {
                    let target = self.word(target)?;
                    if op == "<<<" || matches!(target, Word::Output(_)) && op == "<" {
                        command.input = Some(target);
                    } else if !op.contains('>') {
                        command.input = Some(Word::Opaque(vec![target]));
                    } else if !op.ends_with('&') {
                        command.outputs.push(target);
                    }
                }
                _ => {}
            }
        }
        Some(())
    }
}

/// The variable in `while IFS= read -r name`.
fn variable_read_by(condition: &Statement) -> Option<&str> {
    let Statement::Command(command) = condition else {
        return None;
    };
    let mut words = command.words.iter().filter_map(Word::bare);
    let is_read = words.next()? == "read" && command.input.is_none();
    let mut names = words.filter(|word| !word.starts_with('-'));
    let name = names.next()?;
    (is_read && names.next().is_none()).then_some(name)
}
