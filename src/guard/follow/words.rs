//! The values of words: variables, substitutions, and a POSIX shell's splitting and wildcards.

use super::paths::Wildcards;
use super::state::Variable;
use super::statements::perhaps;
use super::{Follower, PERHAPS};
use crate::guard::look::exists;
use crate::guard::read::{Syntax, Word};
use crate::guard::table::{EMPTY, UNKNOWN, is_known, is_one_of, unknown};

/// The agent's shell has the same values for these as we do. Any other may come from its profile.
const INHERITED: &str = "HOME|USERPROFILE|USER|USERNAME|TMPDIR|TEMP|TMP|APPDATA|LOCALAPPDATA|\
    SYSTEMDRIVE|SYSTEMROOT|HOMEDRIVE|HOMEPATH";

/// One word in the making: its text, and the same as a pattern in which quoted wildcards are escaped.
#[derive(Default)]
struct Field {
    text: String,
    pattern: String,
    /// Quotes make a word even of nothing.
    is_quoted: bool,
}

impl Field {
    fn push(&mut self, text: &str, is_quoted: bool) {
        self.text += text;
        self.is_quoted |= is_quoted;
        if is_quoted {
            self.pattern += &glob::Pattern::escape(text);
        } else {
            self.pattern += text;
        }
    }
}

pub fn lines(output: &[String]) -> Vec<String> {
    let lines = output.iter().flat_map(|item| item.lines());
    lines.map(str::to_owned).collect()
}

impl Follower<'_> {
    /// The arguments that a word stands for.
    pub(super) fn expand(&mut self, word: &Word) -> Vec<String> {
        if self.syntax != Syntax::Posix {
            return self.value(word);
        }
        let parts = match word {
            Word::Array(words) => return words.iter().flat_map(|word| self.expand(word)).collect(),
            Word::Joined(parts) => parts.as_slice(),
            _ => std::slice::from_ref(word),
        };
        let (mut fields, mut field) = (Vec::new(), Field::default());
        let mut unsplit = String::new();
        for (at, part) in parts.iter().enumerate() {
            let texts = self.part(parts, at, unsplit.is_empty());
            unsplit += &texts.join(" ");
            for (number, text) in texts.iter().enumerate() {
                if number > 0 {
                    fields.push(std::mem::take(&mut field));
                }
                if !matches!(part, Word::Unquoted(_)) {
                    // Wildcards count only in bare text, and not in what a `~` stands for.
                    let rest = part
                        .bare()
                        .map(|bare| bare.strip_prefix('~').unwrap_or(bare));
                    let start = text.strip_suffix(rest.unwrap_or_default()).unwrap_or(text);
                    if !start.is_empty() || rest.is_none() {
                        field.push(start, true);
                    }
                    field.push(&text[start.len()..], false);
                    continue;
                }
                if self.state.get("IFS").is_some() {
                    field.push(&unknown(), true);
                }
                for (number, piece) in text.split([' ', '\t', '\n']).enumerate() {
                    if number > 0 {
                        fields.push(std::mem::take(&mut field));
                    }
                    field.push(piece, false);
                }
            }
        }
        fields.push(field);

        let mut arguments = Vec::new();
        // zsh does not split a variable's value.
        let is_split = fields.len() > 1 && self.look.is_some();
        let is_there = is_split
            && self
                .locate(&unsplit)
                .is_ok_and(|paths| paths.iter().any(|path| exists(path)));
        for field in fields {
            if field.is_quoted || !field.text.is_empty() {
                arguments.extend(self.matches(&field.text, &field.pattern, Wildcards::POSIX));
            }
        }
        arguments.extend(is_there.then_some(unsplit));
        arguments
    }

    /// One part of a joined word. An array has several values.
    fn part(&mut self, parts: &[Word], at: usize, is_first: bool) -> Vec<String> {
        let part = match &parts[at] {
            Word::Unquoted(inner) => inner,
            Word::Bare(text) if at == 0 && self.syntax == Syntax::Posix => {
                return vec![self.with_home(text)];
            }
            other => other,
        };
        let mut values = self.value(part);
        if let (Word::Output(_), Syntax::Posix) = (part, self.syntax) {
            values = vec![values.join("\n").trim_end_matches('\n').to_owned()];
        }
        let Word::Variable(name) = part else {
            return values;
        };
        let mut rest = String::new();
        for later in &parts[at + 1..] {
            match later {
                Word::Bare(text) | Word::Quoted(text) => rest += text,
                _ => rest.push(UNKNOWN),
            }
        }
        let is_empty = values.iter().all(String::is_empty);
        // A variable that nothing set is most likely empty. Before `/build` it is still only unknown.
        let is_unset = values == [unset(name)] && self.scene.env.var_os(plain(name)).is_none();
        let is_root = rest.chars().all(|next| "/\\*.".contains(next));
        if is_first && rest.starts_with(['/', '\\']) && (is_empty || is_unset && is_root) {
            return vec![format!("{EMPTY}{}", plain(name))];
        }
        values
    }

    fn with_home(&mut self, text: &str) -> String {
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                self.variable("HOME").concat() + rest
            }
            Some(_) => format!("{UNKNOWN}{text}"),
            None => text.to_owned(),
        }
    }

    /// A word's value with no splitting and no wildcards.
    pub(super) fn value(&mut self, word: &Word) -> Vec<String> {
        let value = match word {
            Word::Bare(text) | Word::Quoted(text) => vec![text.clone()],
            Word::Variable(name) | Word::Splat(name) => self.variable(name),
            Word::VariableOr(name, fallback) => {
                let value = self.variable(name);
                let is_unset = is_one_of(name, INHERITED) && value == [unset(name)];
                let fallback = self.value(fallback);
                if is_unset || value.concat().is_empty() {
                    fallback
                } else {
                    value
                }
            }
            Word::Output(statement) => self.captured(statement, &[]),
            Word::Unquoted(inner) => self.value(inner),
            Word::Joined(parts) => {
                let mut text = String::new();
                for at in 0..parts.len() {
                    text += &self.part(parts, at, text.is_empty()).join(" ");
                }
                vec![text]
            }
            Word::Array(words) => words.iter().flat_map(|word| self.value(word)).collect(),
            Word::Opaque(words) => {
                for word in words {
                    self.value(word);
                }
                vec![unknown()]
            }
            _ => self.expression(word),
        };
        if self.spend(value.iter().map(String::len).sum()) {
            value
        } else {
            vec![unknown()]
        }
    }

    pub(super) fn variable(&mut self, name: &str) -> Vec<String> {
        let is_powershell = self.syntax == Syntax::PowerShell;
        let exported = (self.syntax == Syntax::Posix).then(|| format!("env:{name}"));
        let mut names = [Some(name), exported.as_deref()].into_iter().flatten();
        if let Some(variable) = names.find_map(|name| self.state.get(name)) {
            return variable.items.clone();
        }
        let text = match (name, is_powershell) {
            ("null", true) => return Vec::new(),
            ("true", true) => "True".to_owned(),
            ("false", true) => "False".to_owned(),
            ("env:COMSPEC", _) => "cmd".to_owned(),
            _ if self.is_remote => unknown(),
            ("pwd", true) | ("PWD" | "env:PWD" | "env:CD", _) => self.current_folder(),
            ("pid", true) | ("$" | "RANDOM" | "env:RANDOM", _) => self.fresh_name(),
            ("home", true) | ("HOME", false) => match self.scene.env.home() {
                Ok(home) => home.to_string_lossy().into_owned(),
                Err(_) => unset(name),
            },
            _ => {
                let is_inherited = (exported.is_some() || name.starts_with("env:"))
                    && INHERITED.split('|').any(|known| known == plain(name));
                let value = self.scene.env.var(plain(name)).filter(|_| is_inherited);
                value.map_or_else(|| unset(name), str::to_owned)
            }
        };
        vec![text]
    }

    pub(super) fn set_variable(&mut self, name: &str, variable: Variable) {
        let exported = format!("env:{name}");
        let is_exported =
            self.state.get(&exported).is_some() || self.scene.env.var_os(name).is_some();
        if self.syntax == Syntax::Posix && is_exported {
            self.state.set(&exported, variable.clone());
        }
        self.state.set(name, variable);
    }

    /// A random name, which no file has yet.
    pub(super) fn fresh_name(&mut self) -> String {
        self.traces.fresh_names += 1;
        format!("new-random-name-{}", self.traces.fresh_names)
    }
}

/// Applies `change` to each known item. The rest stay as they are, or become unknown.
pub fn map_known(items: &[String], mut change: impl FnMut(&str) -> Vec<String>) -> Vec<String> {
    let mut changed = Vec::new();
    for item in items.iter().filter(|item| *item != PERHAPS) {
        if is_known(item) {
            changed.extend(change(item));
        } else {
            changed.push(item.clone());
        }
    }
    if items.iter().any(|item| item == PERHAPS) {
        return perhaps(changed);
    }
    changed
}

fn plain(name: &str) -> &str {
    name.trim_start_matches("env:")
}

fn unset(name: &str) -> String {
    format!("{UNKNOWN}{}", plain(name))
}
