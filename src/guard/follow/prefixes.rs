//! The user's own lists, `guard.ask` and `guard.allow`.

use std::path::{Path, PathBuf};

use super::Follower;
use crate::guard::Fate;
use crate::guard::look::{Look, Tool};
use crate::guard::read::cmd;
use crate::guard::table::{may_take_value, program_name};

/// An entry of `guard.allow` is followed like a line. If it names paths, it covers those. If it
/// names none, it covers the commands that start with its words.
#[derive(Default)]
pub struct Allowed {
    paths: Vec<(PathBuf, Fate, Tool)>,
    prefixes: Vec<Vec<String>>,
    /// Entries whose paths cannot be worked out, as on another machine. Only the same words match.
    commands: Vec<Vec<String>>,
    /// An entry is being followed, so each target is noted and none is looked at.
    pub is_collecting: bool,
    pub has_seen_paths: bool,
}

impl Allowed {
    pub fn covers(&mut self, path: &Path, fate: Fate, tool: Tool) -> bool {
        if self.is_collecting {
            self.paths.push((path.into(), fate, tool));
            return true;
        }
        self.paths
            .iter()
            .any(|(allowed, allowed_fate, allowed_tool)| {
                let reaches = match allowed_tool {
                    Tool::FilesOnly => path == allowed && !path.is_dir(),
                    _ => path.starts_with(allowed),
                };
                reaches && (*allowed_fate == Fate::Deleted || fate == Fate::Reverted)
            })
    }
}

pub enum Listed<'a> {
    Ask(&'a str),
    Allow,
}

impl<'a> Follower<'a> {
    pub(super) fn read_allow_entries(&mut self) {
        let scene = crate::guard::Scene {
            folder: self.scene.project,
            is_folder_sure: true,
            ..*self.scene
        };
        for entry in scene.allow {
            let mut reader = Follower::new(
                &scene,
                self.deadline,
                Some(Look::new(&scene, self.deadline)),
            );
            reader.allowed.is_collecting = true;
            reader.line(entry);
            if !reader.allowed.has_seen_paths {
                self.allowed.prefixes.push(cmd::words(entry));
            } else if reader.allowed.paths.is_empty() {
                self.allowed.commands.push(cmd::words(entry));
            } else {
                self.allowed.paths.append(&mut reader.allowed.paths);
            }
        }
    }

    /// The longer prefix wins, and `guard.ask` wins a tie.
    pub(super) fn listed(&self, program: &str, arguments: &[String]) -> Option<Listed<'a>> {
        let mut ask = None;
        for entry in self.scene.ask {
            let words = cmd::words(entry);
            if starts_with(program, arguments, &words, true) {
                ask = ask.max(Some((words.len(), entry.as_str())));
            }
        }
        let whole = self
            .allowed
            .commands
            .iter()
            .filter(|words| words.len() == arguments.len() + 1);
        let allow = self.allowed.prefixes.iter().chain(whole);
        let allow =
            allow.filter(|words| !self.is_remote && starts_with(program, arguments, words, false));
        match (ask, allow.map(Vec::len).max()) {
            (Some((length, entry)), allow) if allow.is_none_or(|allow| allow <= length) => {
                Some(Listed::Ask(entry))
            }
            (_, allow) => allow.map(|_| Listed::Allow),
        }
    }
}

/// With `skips_options`, options and their values may stand between, as in `git -C web push`.
fn starts_with(
    program: &str,
    arguments: &[String],
    prefix: &[String],
    skips_options: bool,
) -> bool {
    let Some((first, words)) = prefix.split_first() else {
        return false;
    };
    if program_name(first) != program {
        return false;
    }
    // Windows ignores case, but `-fdX` is not `-fdx`. A cmdlet has a dash in its name.
    let is_same = |word: &str, argument: &str| {
        let has_case = word.starts_with('-') && !program.contains('-');
        word == argument || !has_case && word.eq_ignore_ascii_case(argument)
    };
    let mut arguments = arguments.iter();
    words.iter().all(|word| {
        let mut may_be_value = false;
        for argument in arguments.by_ref() {
            if is_same(word, argument) {
                return true;
            }
            if !(skips_options && (may_be_value || argument.starts_with('-'))) {
                break;
            }
            may_be_value = may_take_value(argument);
        }
        false
    })
}
