//! The POSIX commands whose effect or output the guard knows.

use std::path::PathBuf;

use super::delete::Arrival;
use super::files::Transfer;
use super::paths::{Wildcards, joined};
use super::state::Variable;
use super::statements::{Ran, perhaps};
use super::words::lines;
use super::{DATE, Follower};
use crate::guard::look::{Tool, real};
use crate::guard::read::Syntax;
use crate::guard::table::{Options, has, is_one_of, unknown};

/// Set as a variable once the line has changed what wildcards match.
pub const WIDE_GLOBS: &str = "GLOBIGNORE";

impl Follower<'_> {
    /// `None` for any other program.
    pub(super) fn builtin(
        &mut self,
        program: &str,
        arguments: &[String],
        input: &[String],
    ) -> Option<Ran> {
        if self.syntax == Syntax::Cmd
            && let Some(ran) = self.cmd_builtin(program, arguments)
        {
            return Some(ran);
        }
        if let Some(output) = self.printed_by(program, arguments, input) {
            return Some(Ran::printing(output));
        }
        let options = Options::parse(
            arguments,
            match program {
                "mv" | "cp" | "ln" => "-t|-S|--target-directory",
                "mkdir" => "-m",
                "shred" => "-n|-s",
                _ => "",
            },
        );
        let operands = &options.operands;
        match program {
            "cd" | "pushd" => {
                let home = self.variable("HOME").concat();
                let to = match operands[..] {
                    [] if program == "cd" => home.as_str(),
                    [only] if self.state.get("CDPATH").is_none() && !only.starts_with('+') => only,
                    _ => &unknown(),
                };
                return Some(self.change_folder(to, program == "pushd"));
            }
            "popd" => self.pop_folder(),
            "rm" | "unlink" | "shred" => {
                // An unknown word may be `-r`, but it is held as a target anyway.
                let is_recursive = options.has("-r|-R|--recursive");
                self.delete(
                    operands,
                    if is_recursive {
                        Tool::Recursive
                    } else {
                        Tool::FilesOnly
                    },
                );
            }
            "rimraf" | "del-cli" if !options.has("--dry-run") => {
                for operand in operands {
                    let text = if operand.contains(['{', '(', '!']) {
                        &unknown()
                    } else {
                        *operand
                    };
                    let targets = self.matches(text, text, Wildcards::WINDOWS);
                    self.delete(&targets, Tool::Recursive);
                }
            }
            "rmdir" => {
                let paths = operands
                    .iter()
                    .flat_map(|text| self.locate(text).unwrap_or_default());
                let paths: Vec<PathBuf> = paths.collect();
                self.vacate(&paths);
            }
            "mkdir" => return Some(self.make_folders(operands, options.has("-p|--parents"))),
            "mv" | "cp" | "ln" => {
                let kind = match program {
                    "mv" => Transfer::Move,
                    "cp" if !options.has("-s|--symbolic-link") => Transfer::Copy,
                    _ => Transfer::Link,
                };
                let (to, sources) = match (options.value("-t|--target-directory"), &operands[..]) {
                    (Some(folder), sources) => (folder, sources),
                    (None, [_]) => (".", &operands[..]),
                    (None, [sources @ .., to]) => (*to, sources),
                    (None, []) => return Some(Ran::default()),
                };
                if kind != Transfer::Link && !options.has("-n|-i|-b|--no-clobber|--update|--backup")
                {
                    self.copy_template(sources, to);
                }
                self.transfer(
                    kind,
                    sources,
                    to,
                    !options.has(if kind == Transfer::Link {
                        "-T|-n|-h"
                    } else {
                        "-T"
                    }),
                );
            }
            "tar" | "rsync" | "zip" | "robocopy"
                if has(
                    arguments,
                    "--remove-files|--remove-source-files|--move|/mov|/move",
                ) =>
            {
                self.traces.arrivals.push(Arrival::anywhere());
            }
            "exit" => self.state.is_reached = false,
            "return" | "break" | "continue" | "throw" => self.exits.push(self.state.clone()),
            "trap" => self
                .at_exit
                .extend(operands.first().map(|code| (*code).to_owned())),
            _ => return self.change_variables(program, &options).then(Ran::default),
        }
        Some(Ran::default())
    }

    /// False if the program does not.
    fn change_variables(&mut self, program: &str, options: &Options) -> bool {
        let mut names = options.operands.iter();
        match program {
            "export" => {
                for name in names {
                    let value = Variable::of(self.variable(name));
                    self.state.set(&format!("env:{name}"), value);
                }
            }
            "unset" => {
                names.for_each(|name| self.set_variable(name, Variable::of(vec![String::new()])))
            }
            "read" | "mapfile" | "readarray" | "getopts" | "let" => {
                for name in names.map(|name| name.split('=').next().unwrap_or(name)) {
                    self.set_variable(name, Variable::of(vec![unknown()]));
                }
            }
            "shift" => self.state.set_positional(None),
            "set" if options.before_dashes.is_some() => self.state.set_positional(None),
            "shopt" | "setopt" if names.any(|name| is_one_of(name, "dotglob|glob*dots")) => {
                self.state.set_text(WIDE_GLOBS, "");
            }
            "param" => self.bind_parameters(&options.operands),
            _ => {
                return is_one_of(
                    program,
                    "local|declare|typeset|readonly|set|true|:|test|[|touch",
                );
            }
        }
        true
    }

    /// What a program prints, where its words and its input tell.
    fn printed_by(
        &mut self,
        program: &str,
        arguments: &[String],
        input: &[String],
    ) -> Option<Vec<String>> {
        let options = Options::parse(
            arguments,
            match program {
                "mktemp" => "-p",
                "head" | "tail" => "-n|-c",
                "grep" => "-e",
                _ => "",
            },
        );
        let operands = &options.operands;
        let is_filter = !input.is_empty() && !options.has("-o|-c|-n|-l|-r|-R|-z");
        Some(match (program, &operands[..]) {
            ("echo", _) => {
                let words = arguments
                    .iter()
                    .skip_while(|word| is_one_of(word, "-n|-e|-ne|-en"));
                vec![
                    words
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" ")
                        .replace("\\n", "\n"),
                ]
            }
            ("printf", _) if options.has("-v") => {
                self.set_variable(operands.first()?, Variable::of(vec![unknown()]));
                Vec::new()
            }
            ("printf", ["%s\\n" | "%s\\0", values @ ..] | ["%s", values @ ..]) => {
                values.iter().map(|value| (*value).to_owned()).collect()
            }
            ("printf", [text]) if !text.contains('%') => vec![text.replace("\\n", "\n")],
            ("printf", _) => vec![operands.join("\n").replace("\\n", "\n") + &unknown()],
            ("cat", []) => input.to_vec(),
            ("tee", _) => {
                self.traces.has_changed_ignores |= operands.contains(&".gitignore");
                input.to_vec()
            }
            ("head" | "tail", []) if !input.is_empty() && !options.has("-c") => {
                perhaps(lines(input))
            }
            ("sort" | "uniq", []) | ("grep", [] | [_]) if is_filter => perhaps(lines(input)),
            ("pwd", _) => vec![self.current_folder()],
            ("which", [name]) => vec![(*name).to_owned()],
            ("command", [name]) if options.has("-v") => vec![(*name).to_owned()],
            ("date", _) if !arguments.concat().contains(['/', ' ']) => vec![DATE.to_owned()],
            ("realpath", [path]) if arguments.len() == 1 => {
                let paths = self.locate(path).ok()?;
                paths
                    .iter()
                    .map(|path| real(path).to_string_lossy().into_owned())
                    .collect()
            }
            ("mktemp", _) => {
                let is_in_temp = operands.is_empty() || options.has("-t|--tmpdir");
                let folder = match options.value("-p|--tmpdir") {
                    Some(folder) => folder.to_owned(),
                    None if is_in_temp => self.temp_folder(),
                    None => String::new(),
                };
                let name = format!("{}{}", operands.concat(), self.fresh_name());
                let path = joined(&folder, &name);
                if options.has("-d|--directory") && !options.has("-u") {
                    self.make_folders(&[&path], true);
                }
                vec![path]
            }
            ("ls", [_, ..]) if self.look.is_some() && !options.has("-l|-R|-s|-i|-F|-m") => {
                let is_file = |paths: Vec<PathBuf>| !paths.iter().any(|path| path.is_dir());
                let are_files = operands
                    .iter()
                    .all(|text| self.locate(text).is_ok_and(is_file));
                let names = operands.iter().map(|name| (*name).to_owned());
                (are_files || options.has("-d")).then(|| perhaps(names.collect()))?
            }
            _ => return None,
        })
    }
}
