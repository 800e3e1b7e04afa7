//! Reads PowerShell as far as finding its commands takes: quoting, nesting, and where a command
//! starts. Operators are passed over. The only parser to be had, tree-sitter's, would add a tenth
//! to the program's size.

mod text;

use std::collections::BTreeMap;

use super::script::{COMPUTED, Command, Script};
use text::{is_name, is_quote};

const MAX_DEPTH: usize = 48;
/// Each copies a list, which may be long.
const MAX_SPLATS: usize = 16;
/// They are followed by conditions and blocks, not by arguments.
const KEYWORDS: [&str; 20] = [
    "begin", "catch", "class", "do", "else", "elseif", "end", "enum", "filter", "finally", "for",
    "foreach", "function", "if", "param", "process", "switch", "trap", "try", "while",
];

pub fn read(text: &str) -> Option<Script> {
    let mut reader = Reader {
        rest: text,
        script: Script::default(),
        depth: 0,
        lists: BTreeMap::new(),
        splats_left: MAX_SPLATS,
    };
    reader.statements(None, false, None)?;
    Some(reader.script)
}

/// Each of its methods returns `None` for a syntax error.
struct Reader<'a> {
    rest: &'a str,
    script: Script,
    depth: usize,
    /// The variables that hold a written array or table, as the arguments that each stands for.
    lists: BTreeMap<String, Vec<String>>,
    splats_left: usize,
}

/// What stands in a pair of brackets.
#[derive(Default)]
struct Group {
    last: Option<usize>,
    /// Its strings and variables, outside any command: the items of `@('a', $b)`.
    items: Vec<String>,
}

impl Reader<'_> {
    /// Reads up to and including `closer`. `fed` is what the enclosing stage of a pipeline gets.
    fn statements(
        &mut self,
        closer: Option<char>,
        has_keys: bool,
        fed: Option<usize>,
    ) -> Option<Group> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut group = Group::default();
        let (mut piped, mut variable) = (None, None::<String>);
        let mut is_value = false;
        loop {
            self.skip_blanks()?;
            match self.peek() {
                next if next == closer => break,
                None | Some(')' | '}') => return None,
                Some('|') if !self.rest.starts_with("||") => {
                    self.next();
                    piped = group.last;
                }
                // A pipeline or an assignment goes on after a line that ends in `|` or `=`.
                Some('\n' | '\r') if piped.is_some() || is_value => drop(self.next()),
                Some('\n' | '\r' | ';') => {
                    self.next();
                    variable = None;
                }
                _ if self.eat("&&") || self.eat("||") => {}
                _ => {
                    let mut command = Command::default();
                    let input = piped.or(fed);
                    command.sources.extend(input);
                    let (is_list, earlier) = (
                        self.rest.starts_with('@') && self.at_group(),
                        group.items.len(),
                    );
                    let is_key = has_keys && !is_value && piped.is_none();
                    let target =
                        self.element(&mut command, &mut group, is_key, piped.take().is_some())?;
                    is_value = target.is_some();
                    if is_value {
                        variable = target;
                        continue;
                    }
                    let index = self.script.push(command);
                    group.last = Some(index);
                    if let Some(name) = &variable {
                        self.script.assign(name, index);
                        self.lists.remove(name);
                        if is_list {
                            self.lists
                                .insert(name.clone(), group.items.split_off(earlier));
                        }
                    }
                }
            }
        }
        self.next();
        self.depth -= 1;
        Some(group)
    }

    /// One stage of a pipeline. If it is the left side of an assignment, returns the variable.
    fn element(
        &mut self,
        command: &mut Command,
        group: &mut Group,
        is_key: bool,
        is_piped: bool,
    ) -> Option<Option<String>> {
        let name = self.rest.split(|it| !is_name(it) && it != '-').next()?;
        let is = |word: &&str| name.eq_ignore_ascii_case(word);
        if !is_key && ["return", "throw", "exit"].iter().any(is) {
            self.rest = &self.rest[name.len()..];
            return Some(None);
        }
        if is_key && !name.is_empty() {
            group.items.push(format!("-{name}"));
        }
        let is_keyword = !is_piped && KEYWORDS.iter().any(is);
        let is_number = !name.is_empty() && name.bytes().all(|it| it.is_ascii_digit());
        let starts_value = self
            .rest
            .starts_with(|it| "$@([{-+!,".contains(it) || is_quote(it));
        if is_key || is_keyword || is_number || starts_value {
            return self.expression(command, group, is_keyword);
        }
        // The operators that call a command by a quoted or computed name.
        let _ = self.eat("&") || self.eat(". ");
        self.arguments(command).map(|()| None)
    }

    fn expression(
        &mut self,
        command: &mut Command,
        group: &mut Group,
        is_keyword: bool,
    ) -> Option<Option<String>> {
        let fed = command.sources.first().copied();
        let (mut variable, mut start) = (None, self.rest);
        loop {
            self.skip_blanks()?;
            let before = self.rest;
            match self.peek() {
                None | Some('\n' | '\r' | ';' | '|' | ')' | '}') => return Some(None),
                Some('&') if self.rest.starts_with("&&") => return Some(None),
                Some('<') => return None,
                Some('=') => {
                    self.next();
                    return Some(Some(variable.unwrap_or_default()));
                }
                Some('(') => {
                    let callee = &start[..start.len() - before.len()];
                    let inner = self.group(fed)?;
                    command.sources.extend(inner.last);
                    self.method_call(callee, inner.items, command);
                    start = self.rest;
                }
                _ if self.at_group() => {
                    let inner = self.group(fed)?;
                    command.sources.extend(inner.last);
                    if before.starts_with('@') {
                        group.items.extend(inner.items);
                    }
                    // `if (…) { … } next` needs nothing between the two statements.
                    if is_keyword && before.starts_with('{') {
                        return Some(None);
                    }
                }
                _ if self.at_string() => {
                    let string = self.string(&mut command.sources)?;
                    let text = command.text.get_or_insert_default();
                    text.extend([if text.is_empty() { "" } else { "\n" }, &string]);
                    group.items.push(string);
                }
                Some('$') => {
                    let name = self.variable(&mut command.sources)?;
                    match group.items.last_mut() {
                        // `@{ Recurse = $false }`
                        Some(key) if name == "false" && key.starts_with('-') => {
                            key.push_str(":$false")
                        }
                        _ => group.items.push(format!("${name}")),
                    }
                    variable.get_or_insert(name);
                }
                Some(first) => {
                    self.next();
                    if is_name(first) || first == '-' {
                        let word = self.take_while(is_name);
                        // `foreach ($file in …)` assigns too.
                        if matches!(first, 'i' | 'I')
                            && word.eq_ignore_ascii_case("n")
                            && variable.is_some()
                        {
                            return Some(variable);
                        }
                    }
                }
            }
        }
    }

    /// `[IO.Directory]::Delete($a, $true)` becomes the command `::Delete [IO.Directory] $a $true`.
    fn method_call(&mut self, callee: &str, items: Vec<String>, expression: &Command) {
        let receiver = callee.trim_end_matches(is_name);
        let method = &callee[receiver.len()..];
        let Some(receiver) = receiver.strip_suffix("::").or(receiver.strip_suffix('.')) else {
            return;
        };
        let receiver = receiver.rsplit([' ', '[']).next().unwrap_or_default();
        let mut words = vec![
            format!("::{method}"),
            receiver.trim_end_matches(']').to_owned(),
        ];
        words.extend(items);
        let sources = expression.sources.iter().take(4).copied().collect();
        self.script.push(Command {
            words,
            text: None,
            sources,
        });
    }

    fn arguments(&mut self, command: &mut Command) -> Option<()> {
        let fed = command.sources.first().copied();
        loop {
            self.skip_blanks()?;
            match self.peek() {
                None | Some('\n' | '\r' | ';' | '|' | '&' | ')' | '}') => return Some(()),
                // Reserved in PowerShell, so this is how a POSIX here-document is told apart.
                Some('<') => return None,
                Some(',') => {
                    self.next();
                    self.rest = self.rest.trim_start();
                }
                _ if self.eat("--% ") => {
                    let verbatim = self.take_while(|it| !"\r\n|".contains(it));
                    command.words.extend(super::cmd::words(verbatim));
                }
                _ if self.at_group() => {
                    let is_array = self.rest.starts_with("@(");
                    let inner = self.group(fed)?;
                    command.sources.extend(inner.last);
                    if is_array {
                        command.words.extend(inner.items);
                    } else {
                        command.words.push(COMPUTED.to_owned());
                        // A member, as in `& (Get-Command git).Source`.
                        self.take_while(|it| is_name(it) || it == '.');
                    }
                }
                _ if self.redirection() => {
                    self.skip_blanks()?;
                    self.word(&mut Vec::new())?;
                }
                _ => {
                    let word = self.word(&mut command.sources)?;
                    command.words.extend(self.splatted(word));
                }
            }
        }
    }

    /// The arguments that `@options` or `$list` stands for. Any other word stands for itself.
    fn splatted(&mut self, word: String) -> Vec<String> {
        let name = word.strip_prefix(['@', '$']).map(str::to_ascii_lowercase);
        match name.and_then(|it| self.lists.get(&it)) {
            Some(list) if self.splats_left > 0 => {
                self.splats_left -= 1;
                list.clone()
            }
            _ => vec![word],
        }
    }

    /// Passes `>` or `2>>`, which a file follows, and returns true. `2>&1` is passed as a word is.
    fn redirection(&mut self) -> bool {
        let rest = self
            .rest
            .strip_prefix(['1', '2', '3', '4', '5', '6', '*'])
            .unwrap_or(self.rest);
        let Some(rest) = rest.strip_prefix('>') else {
            return false;
        };
        self.rest = rest.strip_prefix(['>', '&']).unwrap_or(rest);
        true
    }

    fn at_group(&self) -> bool {
        let rest = self.rest.strip_prefix('@').unwrap_or(self.rest);
        rest.starts_with(['(', '{']) || self.rest.starts_with("$(")
    }

    fn group(&mut self, fed: Option<usize>) -> Option<Group> {
        let has_keys = self.rest.starts_with("@{");
        let _ = self.eat("@") || self.eat("$");
        let closer = if self.next()? == '{' { '}' } else { ')' };
        self.statements(Some(closer), has_keys, fed)
    }
}
