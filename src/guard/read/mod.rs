//! One reader for each shell, and the one tree that they all make. No I/O.

pub mod cmd;
mod posix;
mod powershell;

use std::sync::Arc;
use std::time::Instant;

use super::table::is_one_of;

/// How deep statements and words may stand in one another. A deeper text counts as unreadable.
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Posix,
    PowerShell,
    Cmd,
}

/// `None` for a syntax error.
pub fn read(syntax: Syntax, text: &str, deadline: Instant) -> Option<Statement> {
    match syntax {
        Syntax::Posix => posix::read(text, deadline),
        Syntax::PowerShell => powershell::read(text),
        Syntax::Cmd => cmd::read(text),
    }
}

#[derive(Clone, Debug)]
pub enum Statement {
    Command(Command),
    /// An expression, which prints its value.
    Value(Word),
    Assign(String, Word),
    Pipeline(Vec<Statement>),
    /// One after another. The first one's `After` means nothing.
    List(Vec<(After, Statement)>),
    /// The condition, and the two branches.
    If(Box<[Statement; 3]>),
    Not(Box<Statement>),
    /// It may not run, or not to its end.
    Maybe(Box<Statement>),
    /// A variable, its values, and the body. With no values, they are the lines of the input.
    Each(String, Option<Vec<Word>>, Box<Statement>),
    /// It runs any number of times.
    Repeat(Box<Statement>),
    Subshell(Box<Statement>),
    Function(String, Arc<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum After {
    Anything,
    Success,
    Failure,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// As in `LANG=C sort`.
    pub variables: Vec<(String, Word)>,
    pub words: Vec<Word>,
    /// A here-document, or what `<` reads.
    pub input: Option<Word>,
    /// What `>` writes to.
    pub outputs: Vec<Word>,
}

#[derive(Clone, Debug)]
pub enum Word {
    /// A POSIX shell expands its `~` and wildcards.
    Bare(String),
    Quoted(String),
    Variable(String),
    /// `${name:-fallback}`
    VariableOr(String, Box<Word>),
    /// What the statement prints.
    Output(Box<Statement>),
    /// Parts with nothing between them.
    Joined(Vec<Word>),
    /// A POSIX shell splits its value at spaces, and expands the wildcards in it.
    Unquoted(Box<Word>),
    Array(Vec<Word>),
    /// A value that the guard does not work out, from words that may still run commands.
    Opaque(Vec<Word>),

    // The rest are PowerShell's.
    Block(Arc<Statement>),
    Table(Vec<(String, Word)>),
    /// `@name`
    Splat(String),
    /// In lower case, with no `System.`.
    Type(String),
    /// A property, or a method with its arguments. The name is in lower case.
    Member(Box<Word>, String, Option<Vec<Word>>),
    /// An operator in lower case, such as `-eq` or `+`, and its one or two operands.
    Operation(String, Vec<Word>),
}

impl Statement {
    pub fn sequence(statements: impl IntoIterator<Item = Self>) -> Self {
        let steps = statements.into_iter();
        Self::List(steps.map(|step| (After::Anything, step)).collect())
    }

    pub fn nothing() -> Self {
        Self::List(Vec::new())
    }

    pub fn maybe(self) -> Self {
        Self::Maybe(Box::new(self))
    }

    pub fn command(words: Vec<Word>) -> Self {
        Self::Command(Command {
            words,
            ..Command::default()
        })
    }
}

impl Word {
    pub fn unknown() -> Self {
        Self::Opaque(Vec::new())
    }

    pub fn output(statement: Statement) -> Self {
        Self::Output(Box::new(statement))
    }

    pub fn bare(&self) -> Option<&str> {
        match self {
            Self::Bare(text) => Some(text),
            _ => None,
        }
    }

    fn joined(mut parts: Vec<Self>) -> Self {
        match parts.as_slice() {
            [Self::Bare(_) | Self::Quoted(_)] => parts.remove(0),
            _ => Self::Joined(parts),
        }
    }
}

/// Adds a character to the parts of a word.
fn push_character(parts: &mut Vec<Word>, character: char, is_quoted: bool) {
    match (parts.last_mut(), is_quoted) {
        (Some(Word::Bare(text)), false) | (Some(Word::Quoted(text)), true) => text.push(character),
        (_, false) => parts.push(Word::Bare(character.into())),
        (_, true) => parts.push(Word::Quoted(character.into())),
    }
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The shell that a line was plainly written for, of the two that can both parse it.
pub fn syntax_shown_by(line: &str) -> Option<Syntax> {
    const VERBS: &str = "get-*|set-*|new-*|remove-*|test-*|join-*|resolve-*|copy-*|move-*|write-*|\
        foreach-*|where-*|invoke-*|start-*|push-*|out-*|select-*";
    let (mut is_powershell, mut is_posix) = (false, false);
    for piece in line.split([';', '|', '&', '(', '{', '\n']) {
        let mut words = piece.split_whitespace();
        let first = words.next().unwrap_or_default();
        let is_assignment = first.contains('=') || words.next() == Some("=");
        is_powershell |= is_one_of(first, VERBS) && first.starts_with(char::is_uppercase)
            || first.starts_with('$') && is_assignment
            || is_one_of(first, "'@|\"@");
        let name = first.split_once('=').unwrap_or_default().0;
        is_posix |= !name.is_empty() && name.chars().all(is_name)
            || ["export", "then", "fi", "done"].contains(&first);
    }
    is_powershell |= line.contains("$env:") || line.contains(" -Recurse");
    match (is_powershell, is_posix) {
        (true, false) => Some(Syntax::PowerShell),
        (false, true) => Some(Syntax::Posix),
        _ => None,
    }
}
