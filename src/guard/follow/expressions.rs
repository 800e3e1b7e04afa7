//! PowerShell's operators, properties and methods, as far as paths and filters use them.

use std::path::Path;

use super::delete::Arrival;
use super::files::Transfer;
use super::paths::{is_like, joined, last_name};
use super::state::Variable;
use super::statements::truth;
use super::words::map_known;
use super::{Follower, PERHAPS};
use crate::guard::look::Tool;
use crate::guard::read::Word;
use crate::guard::table::{EMPTY, is_known, is_one_of, unknown};

pub fn boolean(value: Option<bool>) -> Vec<String> {
    vec![match value {
        Some(true) => "True".to_owned(),
        Some(false) => "False".to_owned(),
        None => unknown(),
    }]
}

/// `None` if the result is not known.
pub fn compare(operator: &str, left: &[String], right: &[String]) -> Option<bool> {
    if !left.iter().chain(right).all(|item| is_known(item)) {
        return None;
    }
    let name = operator.trim_start_matches('-');
    let (is_negated, name) = match name.strip_prefix("not") {
        Some(name) => (true, name),
        None => (name == "ne", name),
    };
    let is_same = |a: &String, b: &String| a.to_lowercase() == b.to_lowercase();
    let holds = match (name, left, right) {
        ("eq" | "ne", [a], [b]) => is_same(a, b),
        ("in", [item], list) | ("contains", list, [item]) => {
            list.iter().any(|other| is_same(item, other))
        }
        ("like", [text], [pattern]) => is_like(text, pattern, true)?,
        ("match", [text], [pattern]) => {
            let mut builder = regex_lite::RegexBuilder::new(pattern);
            builder.case_insensitive(true).build().ok()?.is_match(text)
        }
        _ => return None,
    };
    Some(holds != is_negated)
}

impl Follower<'_> {
    pub(super) fn expression(&mut self, word: &Word) -> Vec<String> {
        match word {
            // Whoever gets the block may run it.
            Word::Block(body) => {
                let before = self.state.shell.clone();
                self.state.set_text("_", &unknown());
                self.state.set_positional(None);
                self.maybe(body, &[]);
                self.restore_item(&before);
                vec![unknown()]
            }
            // As the arguments that it stands for when it is splatted.
            Word::Table(entries) => {
                let mut arguments = Vec::new();
                for (key, value) in entries {
                    let values = self.value(value);
                    arguments.extend(values.iter().map(|value| format!("-{key}:{value}")));
                }
                arguments
            }
            Word::Member(owner, name, None) => {
                let items = self.value(owner);
                self.property(&items, name)
            }
            Word::Member(owner, name, Some(arguments)) => {
                let items = self.value(owner);
                let arguments: Vec<Vec<String>> =
                    arguments.iter().map(|word| self.value(word)).collect();
                match &**owner {
                    Word::Type(class) => self.static_method(class, name, &arguments),
                    Word::Variable(list) if is_one_of(name, "add|addrange|insert") => {
                        self.state.set(list, Variable::of(vec![unknown()]));
                        Vec::new()
                    }
                    _ => self.method(&items, name, &arguments),
                }
            }
            Word::Operation(operator, operands) => {
                let values: Vec<Vec<String>> =
                    operands.iter().map(|word| self.value(word)).collect();
                let is_array = self.is_array(word);
                operate(operator, &values, is_array)
            }
            _ => vec![unknown()],
        }
    }

    /// Gives `$_` the value that it had before a block.
    pub(super) fn restore_item(&mut self, before: &super::state::Session) {
        let item = before.variables.get("_").cloned();
        self.state
            .set("_", item.unwrap_or_else(|| Variable::of(vec![unknown()])));
    }

    pub(super) fn is_array(&self, word: &Word) -> bool {
        match word {
            Word::Array(_) => true,
            Word::Variable(name) => self
                .state
                .get(name)
                .is_some_and(|variable| variable.is_array),
            Word::Operation(operator, operands) => operator == "+" && self.is_array(&operands[0]),
            _ => false,
        }
    }

    pub(super) fn property(&mut self, items: &[String], name: &str) -> Vec<String> {
        let is_looking = self.look.is_some();
        map_known(items, |item| {
            let (path, file) = (Path::new(item), last_name(item));
            let dot = file.rfind('.').unwrap_or(file.len());
            vec![match name {
                "source" => item.to_owned(),
                "guid" if item.starts_with("new-random") => item.to_owned(),
                // Only a file has these, and a file is its full path.
                _ if !path.is_absolute() => unknown(),
                "fullname" | "path" | "providerpath" | "pspath" => item.to_owned(),
                "name" | "pschildname" => file.to_owned(),
                "extension" => file[dot..].to_owned(),
                "basename" if is_looking && path.is_file() => file[..dot].to_owned(),
                "parent" | "directory" | "directoryname" => path
                    .parent()
                    .map_or_else(unknown, |parent| parent.to_string_lossy().into_owned()),
                "psiscontainer" if is_looking && path.exists() => {
                    boolean(Some(path.is_dir())).concat()
                }
                _ => unknown(),
            }]
        })
    }

    fn method(&mut self, items: &[String], name: &str, arguments: &[Vec<String>]) -> Vec<String> {
        let argument = arguments
            .first()
            .map(|values| values.concat())
            .unwrap_or_default();
        match name {
            "delete" => {
                self.name_command(&[format!("{}.Delete()", items.join(", "))]);
                let is_recursive = !arguments.is_empty() && argument != "False";
                self.delete(
                    items,
                    if is_recursive {
                        Tool::Recursive
                    } else {
                        Tool::FilesOnly
                    },
                );
                Vec::new()
            }
            "deletefolder" | "deletefile" => self.static_method("", name, arguments),
            "moveto" => {
                self.transfer(Transfer::Move, items, &argument, false);
                Vec::new()
            }
            _ if !is_known(&argument) => vec![unknown()],
            _ => map_known(items, |item| match (name, arguments.len()) {
                ("tostring", _) => vec![item.to_owned()],
                ("substring", _) if item.starts_with("new-random") => vec![item.to_owned()],
                ("trim", 0) => vec![item.trim().to_owned()],
                ("trimend", 1) => vec![
                    item.trim_end_matches(|last| argument.contains(last))
                        .to_owned(),
                ],
                _ => vec![unknown()],
            }),
        }
    }

    fn static_method(&mut self, class: &str, name: &str, arguments: &[Vec<String>]) -> Vec<String> {
        let texts: Vec<String> = arguments.iter().map(|values| values.join(" ")).collect();
        // .NET has a current folder of its own, which `cd` does not change.
        let start = self.scene.folder.to_owned();
        let has_moved = self.state.shell.folder.choices != [start];
        let first = match texts.first() {
            Some(path) if has_moved && !Path::new(path).has_root() => unknown(),
            path => path.cloned().unwrap_or_default(),
        };
        match (class, name) {
            ("io.path", "combine")
                if !texts.iter().skip(1).any(|part| Path::new(part).has_root()) =>
            {
                vec![
                    texts
                        .iter()
                        .fold(String::new(), |path, part| joined(&path, part)),
                ]
            }
            ("io.path", "getfullpath") if texts.len() == 1 => self.full_names(&first),
            ("io.path", "gettemppath") => vec![joined(&self.temp_folder(), "")],
            ("io.path", "gettempfilename") => vec![joined(&self.temp_folder(), &self.fresh_name())],
            ("io.path", "getrandomfilename") | ("guid", "newguid") => vec![self.fresh_name()],
            ("io.file" | "io.directory", "move") => {
                self.traces.arrivals.push(Arrival::anywhere());
                Vec::new()
            }
            _ if name.starts_with("delete") && !texts.concat().contains("SendToRecycleBin") => {
                self.name_command(&[format!("[{class}]::{name}({})", texts.join(", "))]);
                let is_recursive = match class {
                    "io.file" => false,
                    "io.directory" => texts.get(1).is_some_and(|flag| flag != "False"),
                    _ => true,
                };
                let target = if first.contains(['*', '?']) {
                    unknown()
                } else {
                    first
                };
                self.delete(
                    &[target],
                    if is_recursive {
                        Tool::Recursive
                    } else {
                        Tool::FilesOnly
                    },
                );
                Vec::new()
            }
            _ => vec![unknown()],
        }
    }

    /// Gives a function's parameters the arguments of its call, if all of them are plain values.
    pub(super) fn bind_parameters(&mut self, names: &[&str]) {
        let given = self
            .state
            .get("@")
            .map(|all| all.items.clone())
            .unwrap_or_default();
        let is_plain =
            given.len() == names.len() && !given.iter().any(|value| value.starts_with('-'));
        for (at, name) in names.iter().enumerate() {
            let flag = given
                .iter()
                .position(|word| word.eq_ignore_ascii_case(&format!("-{name}")));
            let value = match flag {
                Some(flag) if given.get(flag + 2).is_none_or(|next| next.starts_with('-')) => {
                    given.get(flag + 1)
                }
                _ => given.get(at).filter(|_| is_plain),
            };
            self.state.set_text(name, value.unwrap_or(&unknown()));
        }
    }
}

fn operate(operator: &str, operands: &[Vec<String>], is_array: bool) -> Vec<String> {
    match (operator, operands) {
        ("-not", [value]) => boolean(truth(value).map(|is_true| !is_true)),
        ("-and" | "-or", [left, right]) => {
            let decisive = operator == "-or";
            let sides = [truth(left), truth(right)];
            if sides.contains(&Some(decisive)) {
                return boolean(Some(decisive));
            }
            boolean((!sides.contains(&None)).then_some(!decisive))
        }
        ("+", [left, right]) if is_array => [&left[..], right].concat(),
        ("+", [left, right]) => match (&left[..], &right[..]) {
            ([], [text]) if text.starts_with(['/', '\\']) => vec![format!("{EMPTY}{text}")],
            ([a], [b]) if a.parse::<f64>().is_err() && !a.starts_with('-') && a != PERHAPS => {
                vec![format!("{a}{b}")]
            }
            _ => vec![unknown()],
        },
        (_, [left, right]) => boolean(compare(operator, left, right)),
        _ => vec![unknown()],
    }
}
