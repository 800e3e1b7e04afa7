//! Reads sh, bash and zsh, with rable.

use std::sync::mpsc;
use std::time::Instant;

use rable::{Node, NodeKind};

use super::arguments::is_one_of;
use super::script::{COMPUTED, Command, Script};

const MAX_SHALLOW_BYTES: usize = 1000;
const MAX_SHALLOW_LEVELS: usize = 10;
const MAX_BYTES: usize = 256 << 10;
/// For the 1,000 levels at which rable gives up, and for where it never does.
const STACK: usize = 64 << 20;
const STACK_FOR_EACH_BYTE: usize = 4 << 10;
const MAX_NESTED_SUBSTITUTIONS: usize = 16;
/// How often text that rable left unparsed is handed back to it, one inside another.
const MAX_DEPTH: usize = 8;

/// rable recurses without a limit in places, and deep nesting makes it very slow. So it gets a
/// thread with stack enough for the worst text of this length, and a deadline.
pub fn read(text: &str, deadline: Instant) -> Option<Script> {
    if text.len() > MAX_BYTES || is_deeply_nested(text) {
        return None;
    }
    if is_shallow(text) {
        return std::panic::catch_unwind(|| Reader::read(text)).ok()?;
    }
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK + text.len() * STACK_FOR_EACH_BYTE);
    let text = text.to_owned();
    thread
        .spawn(move || sender.send(Reader::read(&text)))
        .ok()?;
    receiver
        .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        .ok()?
}

/// Whether too little in it can nest to need the thread, which costs more than such a parse.
fn is_shallow(text: &str) -> bool {
    const KEYWORDS: &str = "if|elif|while|until|for|select|case|time|coproc|function";
    let words = text.split(|it: char| !it.is_ascii_lowercase());
    let keywords = words.filter(|it| !it.is_empty() && is_one_of(it, KEYWORDS));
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

#[derive(Default)]
struct Reader {
    script: Script,
    depth: usize,
}

impl Reader {
    fn read(text: &str) -> Option<Script> {
        let mut reader = Self::default();
        reader.text(text)?;
        Some(reader.script)
    }

    fn text(&mut self, text: &str) -> Option<()> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        // `!(…)` is a pattern only with extglob, and a subshell without.
        let nodes = rable::parse(text, false).or_else(|_| rable::parse(text, true));
        for node in nodes.ok()? {
            self.node(&node, &[])?;
        }
        self.depth -= 1;
        Some(())
    }

    /// Adds the commands of `node`, which `sources` feed. Returns those that make its output.
    fn node(&mut self, node: &Node, sources: &[usize]) -> Option<Vec<usize>> {
        use NodeKind as Kind;
        let (inner, redirects): (Vec<&Node>, &[Node]) = match &node.kind {
            Kind::Command {
                assignments,
                words,
                redirects,
            } => {
                return Some(vec![self.command(
                    assignments,
                    words,
                    redirects,
                    sources,
                )?]);
            }
            Kind::Pipeline { commands, .. } => {
                let mut stages = commands.iter();
                return stages.try_fold(sources.to_vec(), |fed, stage| self.node(stage, &fed));
            }
            Kind::For {
                var,
                words,
                body,
                redirects,
            }
            | Kind::Select {
                var,
                words,
                body,
                redirects,
            } => {
                let mut list = Command::default();
                for word in words.iter().flatten() {
                    self.word(word, &mut list.sources)?;
                }
                let origin = self.script.push(list);
                self.script.assign(var, origin);
                (vec![body], redirects)
            }
            Kind::Case {
                word,
                patterns,
                redirects,
            } => {
                let bodies = patterns.iter().filter_map(|it| it.body.as_ref());
                (bodies.chain([&**word]).collect(), redirects)
            }
            Kind::ForArith {
                init,
                cond,
                incr,
                body,
                redirects,
            } => {
                self.substitutions(&format!("{init} {cond} {incr}"))?;
                (vec![body], redirects)
            }
            Kind::List { items } => (items.iter().map(|it| &it.command).collect(), &[]),
            Kind::If {
                condition,
                then_body,
                else_body,
                redirects,
            } => {
                let branches = [condition, then_body].into_iter().chain(else_body);
                (branches.map(|it| &**it).collect(), redirects)
            }
            Kind::While {
                condition,
                body,
                redirects,
            }
            | Kind::Until {
                condition,
                body,
                redirects,
            } => (vec![condition, body], redirects),
            Kind::Subshell { body, redirects }
            | Kind::BraceGroup { body, redirects }
            | Kind::ConditionalExpr { body, redirects } => (vec![body], redirects),
            Kind::Function { body: inner, .. }
            | Kind::Coproc { command: inner, .. }
            | Kind::Negation { pipeline: inner }
            | Kind::Time {
                pipeline: inner, ..
            }
            | Kind::UnaryTest { operand: inner, .. }
            | Kind::CondNot { operand: inner }
            | Kind::CondParen { inner } => (vec![inner], &[]),
            Kind::BinaryTest { left, right, .. }
            | Kind::CondAnd { left, right }
            | Kind::CondOr { left, right } => (vec![left, right], &[]),
            Kind::CondTerm { value: text, .. }
            | Kind::ArithmeticCommand {
                raw_content: text, ..
            } => {
                return self.substitutions(text).map(|()| Vec::new());
            }
            Kind::Word { .. } => return self.word(node, &mut Vec::new()).map(|_| Vec::new()),
            _ => return Some(Vec::new()),
        };
        let sources = match redirects {
            [] => sources.to_vec(),
            _ => vec![self.command(&[], &[], redirects, sources)?],
        };
        let mut outputs = Vec::new();
        for node in inner {
            outputs.extend(self.node(node, &sources)?);
        }
        // Each command of the next stage keeps a copy of this list.
        Some(outputs.split_off(outputs.len().saturating_sub(16)))
    }

    fn command(
        &mut self,
        assignments: &[Node],
        words: &[Node],
        redirects: &[Node],
        sources: &[usize],
    ) -> Option<usize> {
        for assignment in assignments {
            let mut value = Command::default();
            let text = self.word(assignment, &mut value.sources)?;
            if let Some((name, text)) = text.split_once('=') {
                value.text = Some(text.to_owned());
                let origin = self.script.push(value);
                self.script.assign(name, origin);
            }
        }
        let mut command = Command {
            sources: sources.to_vec(),
            ..Command::default()
        };
        for word in words {
            command.words.push(self.word(word, &mut command.sources)?);
        }
        for redirect in redirects {
            self.redirect(redirect, &mut command)?;
        }
        Some(self.script.push(command))
    }

    fn redirect(&mut self, redirect: &Node, command: &mut Command) -> Option<()> {
        match &redirect.kind {
            NodeKind::HereDoc {
                content, quoted, ..
            } => {
                if !quoted {
                    self.substitutions(content)?;
                }
                command.text = Some(content.clone());
            }
            NodeKind::Redirect { op, target, .. } => {
                let target = self.word(target, &mut command.sources)?;
                if op == "<<<" {
                    command.text = Some(target);
                } else if op.contains('>') {
                    let words = vec![">".to_owned(), target];
                    self.script.push(Command {
                        words,
                        ..Command::default()
                    });
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The word without its quotes. What it takes its value from is added to `sources`.
    fn word(&mut self, word: &Node, sources: &mut Vec<usize>) -> Option<String> {
        let NodeKind::Word { value, parts, .. } = &word.kind else {
            return Some(String::new());
        };
        let (mut text, mut quote, mut has_arithmetic) = (String::new(), None, false);
        for part in parts {
            match &part.kind {
                NodeKind::WordLiteral { value } => match unparsed_substitution(value, quote) {
                    Some(code) => {
                        self.text(code)?;
                        text.push_str(COMPUTED);
                    }
                    None => unquote(value, &mut quote, &mut text),
                },
                NodeKind::AnsiCQuote { decoded, .. } => text.push_str(decoded),
                NodeKind::LocaleString { inner, .. }
                | NodeKind::BraceExpansion { content: inner } => {
                    self.substitutions(inner)?;
                    text.push_str(inner);
                }
                NodeKind::CommandSubstitution { command, .. }
                | NodeKind::ProcessSubstitution { command, .. } => {
                    sources.extend(self.node(command, &[])?);
                    text.push_str(COMPUTED);
                }
                NodeKind::ParamExpansion { param, arg, .. }
                | NodeKind::ParamIndirect { param, arg, .. } => {
                    self.substitutions(param)?;
                    self.substitutions(arg.as_deref().unwrap_or_default())?;
                    sources.extend(self.script.origin(param));
                    text.extend(["$", param]);
                }
                kind => {
                    has_arithmetic |= matches!(kind, NodeKind::ArithmeticExpansion { .. });
                    text.push_str(COMPUTED);
                }
            }
        }
        if has_arithmetic {
            self.substitutions(value)?;
        }
        Some(text)
    }

    /// Adds the commands that run when `text` is expanded, as in a here-document.
    fn substitutions(&mut self, text: &str) -> Option<()> {
        let text = text.replace("$((", "((");
        if text.contains("$(") || text.contains('`') {
            self.text(&format!(": \"{} \"", text.replace('"', "'")))?;
        }
        Some(())
    }
}

/// rable gives a substitution back as a literal if it is three deep, or wrong.
fn unparsed_substitution(literal: &str, quote: Option<char>) -> Option<&str> {
    let code = match quote {
        Some('\'') => return None,
        Some(_) => literal.strip_prefix('$')?,
        None => literal.strip_prefix(['$', '<', '>'])?,
    };
    code.strip_prefix('(')?.strip_suffix(')')
}

/// `quote` is the one that is open, as a quotation may span several parts of a word.
fn unquote(literal: &str, quote: &mut Option<char>, text: &mut String) {
    let mut characters = literal.chars();
    while let Some(character) = characters.next() {
        match (character, *quote) {
            ('\'' | '"', None) => *quote = Some(character),
            (_, Some(open)) if open == character => *quote = None,
            ('\\', None | Some('"')) => match characters.next() {
                Some('\n') | None => {}
                Some(next) if quote.is_none() || "$`\"\\".contains(next) => text.push(next),
                Some(next) => text.extend(['\\', next]),
            },
            _ => text.push(character),
        }
    }
}
