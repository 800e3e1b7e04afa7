//! What is known at one point of a line, and what is left of it where two ways meet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::git::Changes;
use crate::guard::Scene;
use crate::guard::table::unknown;

/// With more ways than this to have come, the folder counts as unknown.
const MAX_FOLDERS: usize = 8;

#[derive(Clone, PartialEq)]
pub struct State {
    /// False on a way that no run takes. Its commands are judged all the same.
    pub is_reached: bool,
    pub shell: Session,
    /// The folders that the line has surely made.
    pub made: Rc<BTreeSet<PathBuf>>,
    /// What the line has done to each repository.
    pub repositories: Rc<BTreeMap<PathBuf, Changes>>,
}

/// The part that a subshell cannot change.
#[derive(Clone, PartialEq)]
pub struct Session {
    pub folder: Folder,
    /// For `popd`.
    pub stack: Vec<Folder>,
    /// For `cd -`.
    pub previous: Folder,
    /// Those of the environment are named `env:NAME`.
    pub variables: Rc<BTreeMap<String, Variable>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Folder {
    /// Each that it may be. None if it is unknown.
    pub choices: Vec<PathBuf>,
    /// It comes from a folder that the host may have misreported.
    pub is_assumed: bool,
}

#[derive(Clone, PartialEq)]
pub struct Variable {
    pub items: Vec<String>,
    /// PowerShell's `+` adds to an array, and lengthens a string.
    pub is_array: bool,
}

impl Variable {
    pub fn of(items: Vec<String>) -> Self {
        let is_array = items.len() != 1;
        Self { items, is_array }
    }
}

impl State {
    pub fn new(scene: &Scene) -> Self {
        Self {
            is_reached: true,
            shell: Session {
                folder: Folder {
                    choices: vec![scene.folder.into()],
                    is_assumed: !scene.is_folder_sure,
                },
                stack: Vec::new(),
                previous: Folder::default(),
                variables: Rc::default(),
            },
            made: Rc::default(),
            repositories: Rc::default(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.shell.variables.get(name)
    }

    pub fn set(&mut self, name: &str, variable: Variable) {
        Rc::make_mut(&mut self.shell.variables).insert(name.into(), variable);
    }

    pub fn set_text(&mut self, name: &str, text: &str) {
        self.set(name, Variable::of(vec![text.into()]));
    }

    /// `$1`, `$2` and `$@`. With `None` they are unknown.
    pub fn set_positional(&mut self, values: Option<&[String]>) {
        let is_positional = |name: &str| name == "@" || name.parse::<u8>().is_ok_and(|n| n > 0);
        Rc::make_mut(&mut self.shell.variables).retain(|name, _| !is_positional(name));
        let Some(values) = values else {
            return;
        };
        self.set("@", Variable::of(values.to_vec()));
        for number in 1..=9 {
            let value = values.get(number - 1).map_or("", String::as_str);
            self.set_text(&number.to_string(), value);
        }
    }

    pub fn unreached(&self) -> Self {
        Self {
            is_reached: false,
            ..self.clone()
        }
    }

    /// Keeps what is true on both ways.
    pub fn merge(&mut self, other: Self) {
        if !other.is_reached && self.is_reached {
            return;
        }
        if other.is_reached && !self.is_reached {
            *self = other;
            return;
        }
        self.shell.merge(&other.shell);
        if !Rc::ptr_eq(&self.made, &other.made) {
            Rc::make_mut(&mut self.made).retain(|folder| other.made.contains(folder));
        }
        if !Rc::ptr_eq(&self.repositories, &other.repositories) {
            let ours = Rc::make_mut(&mut self.repositories);
            for top in other.repositories.keys() {
                ours.entry(top.clone()).or_default();
            }
            for (top, changes) in ours {
                changes.merge(&other.repositories.get(top).cloned().unwrap_or_default());
            }
        }
    }
}

impl Session {
    pub fn merge(&mut self, other: &Self) {
        self.folder.merge(&other.folder);
        self.previous.merge(&other.previous);
        if self.stack != other.stack {
            self.stack = vec![Folder::default(); self.stack.len().max(other.stack.len())];
        }
        self.merge_variables(other);
    }

    pub fn merge_variables(&mut self, other: &Self) {
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        let ours = self.variables.clone();
        for name in ours.keys().chain(other.variables.keys()) {
            if ours.get(name) != other.variables.get(name) {
                let variable = Variable::of(vec![unknown()]);
                Rc::make_mut(&mut self.variables).insert(name.clone(), variable);
            }
        }
    }
}

impl Folder {
    fn merge(&mut self, other: &Self) {
        self.is_assumed |= other.is_assumed;
        let is_known = !self.choices.is_empty() && !other.choices.is_empty();
        self.choices.extend_from_slice(&other.choices);
        self.choices.sort();
        self.choices.dedup();
        if !is_known || self.choices.len() > MAX_FOLDERS {
            self.choices.clear();
        }
    }
}
