//! The words of a POSIX shell: quotes, variables, substitutions and braces.

use rable::{Node, NodeKind};

use super::Reader;
use crate::guard::read::{Statement, Word, is_name, push_character};

const MAX_ALTERNATIVES: usize = 500;

pub fn source(node: &Node) -> &str {
    match &node.kind {
        NodeKind::Word { value, .. } => value,
        _ => "",
    }
}

pub fn is_assignment(node: &Node) -> bool {
    let name = source(node).split_once('=').map_or("", |(name, _)| name);
    !name.is_empty() && name.trim_end_matches('+').chars().all(is_name)
}

impl Reader {
    pub(super) fn words(&mut self, nodes: &[Node]) -> Option<Vec<Word>> {
        nodes.iter().map(|node| self.word(node)).collect()
    }

    pub(super) fn word(&mut self, node: &Node) -> Option<Word> {
        let NodeKind::Word { value, parts, .. } = &node.kind else {
            return Some(Word::unknown());
        };
        for part in parts {
            match &part.kind {
                NodeKind::BraceExpansion { content } => return self.braces(value, content),
                NodeKind::ProcessSubstitution { command, .. } if parts.len() == 1 => {
                    return Some(Word::output(self.node(command)?));
                }
                _ => {}
            }
        }
        self.parts(value, parts).map(Word::joined)
    }

    pub(super) fn assignment(&mut self, node: &Node) -> Option<(String, Word)> {
        let NodeKind::Word { value, parts, .. } = &node.kind else {
            return None;
        };
        let (target, text) = value.split_once('=')?;
        let name = target.split(['+', '[']).next()?.to_owned();
        let mut value = match text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            Some(items) => Word::Array(self.reparse(&items.replace('\n', " "))?),
            None => {
                let mut parts = self.parts(value, parts)?;
                if let Some(Word::Bare(first)) = parts.first_mut() {
                    *first = first.split_once('=').unwrap_or_default().1.to_owned();
                }
                Word::Joined(parts)
            }
        };
        if name != target {
            value = Word::Opaque(vec![value]);
        }
        Some((name, value))
    }

    fn parts(&mut self, whole: &str, nodes: &[Node]) -> Option<Vec<Word>> {
        let (mut parts, mut quote) = (Vec::new(), None);
        for node in nodes {
            let expansion = match &node.kind {
                NodeKind::WordLiteral { value } => match unparsed_substitution(value, quote) {
                    Some(code) => Word::output(self.text(code)?),
                    None => {
                        unquote(value, &mut quote, &mut parts);
                        continue;
                    }
                },
                NodeKind::AnsiCQuote { decoded: text, .. }
                | NodeKind::BraceExpansion { content: text } => {
                    parts.push(Word::Quoted(text.clone()));
                    continue;
                }
                NodeKind::CommandSubstitution { command, .. }
                | NodeKind::ProcessSubstitution { command, .. } => {
                    Word::output(Statement::Subshell(self.node(command)?.into()))
                }
                NodeKind::ParamExpansion { param, op, arg } => {
                    self.parameter(param, op.as_deref(), arg.as_deref().unwrap_or_default())?
                }
                _ => self.opaque(whole)?,
            };
            parts.push(match quote {
                Some(_) => expansion,
                None => Word::Unquoted(expansion.into()),
            });
        }
        Some(parts)
    }

    fn parameter(&mut self, name: &str, operator: Option<&str>, argument: &str) -> Option<Word> {
        let name = name.strip_suffix("[@]").unwrap_or(name).to_owned();
        Some(match operator {
            _ if name.contains('[') => self.opaque(&format!("{name} {argument}"))?,
            None => Word::Variable(name),
            // The shell stops if the variable is empty.
            Some(":?" | "?") => Word::VariableOr(name, self.opaque(argument)?.into()),
            Some(":-") if !argument.contains(['"', '\'']) => {
                let fallback = self.reparse(&format!("\"{argument}\""))?.pop()?;
                let is_plain = !argument.contains(['~', '*', '?', '[']);
                let fallback = if is_plain {
                    fallback
                } else {
                    Word::Opaque(vec![fallback])
                };
                Word::VariableOr(name, fallback.into())
            }
            Some(_) => self.opaque(argument)?,
        })
    }

    /// The words that `a/{b,c}` stands for. A range such as `{1..3}` is not worked out.
    fn braces(&mut self, whole: &str, braces: &str) -> Option<Word> {
        let inner = braces.strip_prefix('{')?.strip_suffix('}')?;
        let mut depth = 0;
        let choices = inner.split(|character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            character == ',' && depth == 0
        });
        let choices: Vec<&str> = choices.collect();
        self.alternatives += choices.len();
        let is_plain = choices.len() > 1 && !inner.contains(['"', '\'', '\\', '(', '`']);
        if !is_plain || self.alternatives > MAX_ALTERNATIVES || whole.matches(braces).count() > 1 {
            return self.opaque(whole);
        }
        let mut words = Vec::new();
        for choice in choices {
            words.extend(self.reparse(&whole.replacen(braces, choice, 1))?);
        }
        Some(Word::Array(words))
    }

    pub(super) fn here_document(&mut self, content: &str, is_quoted: bool) -> Option<Word> {
        if is_quoted || !content.contains(['$', '`']) {
            return Some(Word::Quoted(content.into()));
        }
        if !content.contains("$(") && !content.contains('`') {
            let quoted = format!("\"{}\"", content.replace('"', "\\\""));
            if let Some([word]) = self.reparse(&quoted).as_deref() {
                return Some(word.clone());
            }
        }
        let text = Word::Quoted(content.into());
        Some(Word::Joined(vec![text, self.opaque(content)?]))
    }

    /// An unknown value, with the commands that run when `text` is expanded.
    pub(super) fn opaque(&mut self, text: &str) -> Option<Word> {
        let text = text.replace("$((", "((");
        if !text.contains("$(") && !text.contains('`') {
            return Some(Word::unknown());
        }
        let quoted = format!("\"{} \"", text.replace('"', "'"));
        self.reparse(&quoted).map(Word::Opaque)
    }

    /// Reads text that rable left in one piece as the words of a command.
    fn reparse(&mut self, words: &str) -> Option<Vec<Word>> {
        let Statement::List(mut steps) = self.text(&format!(": {words}"))? else {
            return None;
        };
        match (steps.pop()?, steps.is_empty()) {
            ((_, Statement::Command(mut command)), true) => Some(command.words.split_off(1)),
            _ => None,
        }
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
fn unquote(literal: &str, quote: &mut Option<char>, parts: &mut Vec<Word>) {
    let mut characters = literal.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, *quote) {
            ('\'' | '"', None) => {
                *quote = Some(character);
                parts.push(Word::Quoted(String::new()));
            }
            (_, Some(open)) if open == character => *quote = None,
            ('\\', None | Some('"')) => match characters.next() {
                Some('\n') | None => {}
                Some(next) => {
                    if quote.is_some() && !"$`\"\\".contains(next) {
                        push_character(parts, '\\', true);
                    }
                    push_character(parts, next, true);
                }
            },
            // An extended pattern, or an expansion that rable did not take apart.
            ('(', None) | ('`', None | Some('"')) => parts.push(Word::unknown()),
            ('$', None | Some('"')) if characters.peek().is_some_and(|next| is_name(*next)) => {
                parts.push(Word::unknown());
            }
            _ => push_character(parts, character, quote.is_some()),
        }
    }
}
