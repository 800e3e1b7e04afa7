//! The commands of POSIX shells and of cmd that the guard knows by heart, and what moving,
//! copying, linking and changing folder mean for the rest of the line.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::delete::Arrival;
use super::paths::{Wildcards, is_like, joined, last_name};
use super::state::{Folder, Variable};
use super::statements::{Ran, perhaps};
use super::words::lines;
use super::{Follower, PERHAPS};
use crate::guard::Trap;
use crate::guard::look::{Tool, exists, real, real_entry, repository_of, tidy};
use crate::guard::read::Syntax;
use crate::guard::table::{Options, has, is_known, is_one_of, unknown};

/// Set as a variable once the line has changed what wildcards match.
pub const WIDE_GLOBS: &str = "GLOBIGNORE";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Move,
    /// The copy has links where the source has.
    Copy,
    /// The copy has what the links point to.
    CopyContent,
    Link,
}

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
                self.transfer(kind, sources, to, !options.has("-T|-n|-h"));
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
            ("basename", [path]) if is_known(path) => vec![last_name(path).to_owned()],
            ("dirname", [path]) if is_known(path) => {
                let parent = Path::new(path).parent()?.to_str()?;
                vec![if parent.is_empty() { "." } else { parent }.to_owned()]
            }
            ("uuidgen", _) => vec![self.fresh_name()],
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

    pub(super) fn temp_folder(&self) -> String {
        let temp = self.look.as_ref().and_then(|look| look.temps.first());
        let temp = temp.filter(|_| !self.is_remote);
        temp.map_or_else(unknown, |temp| temp.to_string_lossy().into_owned())
    }

    fn cmd_builtin(&mut self, program: &str, arguments: &[String]) -> Option<Ran> {
        let is_switch = |word: &&String| {
            word.starts_with('/')
                && word
                    .split('/')
                    .all(|part| part.len() < 2 || part.contains(':'))
        };
        let operands: Vec<&str> = arguments
            .iter()
            .filter(|word| !is_switch(word))
            .map(String::as_str)
            .collect();
        match (program, &operands[..]) {
            ("cd" | "chdir" | "pushd", [_, ..]) => {
                let mut ran = self.change_folder(&operands.join(" "), program == "pushd");
                // Without `/d`, a folder on another drive does not become the current one.
                if program != "pushd" && !has(arguments, "/d") && operands[0].contains(':') {
                    let stayed = ran.if_failed.take()?;
                    self.state.shell.merge(&stayed.shell);
                }
                return Some(ran);
            }
            ("cd" | "chdir" | "set", _) => {}
            ("rd" | "rmdir", _) if has(arguments, "/s") => self.delete(&operands, Tool::Recursive),
            ("del" | "erase", _) => {
                for operand in operands {
                    let files = self.del_matches(operand, has(arguments, "/s"));
                    self.delete(&files.unwrap_or_else(|| vec![unknown()]), Tool::FilesOnly);
                }
            }
            ("md" | "mkdir", _) => return Some(self.make_folders(&operands, true)),
            ("move", [from, to]) => {
                let sources = self.matches(from, from, Wildcards::WINDOWS);
                self.transfer(Transfer::Move, &sources, to, true);
            }
            ("ren" | "rename", [from, name]) => self.rename(from, name),
            ("copy" | "xcopy", [from, to]) => {
                self.transfer(Transfer::CopyContent, &[from], to, true)
            }
            ("mklink", [link, to]) => self.transfer(Transfer::Link, &[to], link, false),
            _ if program.len() == 2 && program.ends_with(':') => {
                self.state.shell.folder = Folder::default()
            }
            _ => return None,
        }
        Some(Ran::default())
    }

    /// `del` takes a folder for all the files in it. With `/s` it looks for the name in every subfolder.
    fn del_matches(&mut self, operand: &str, is_deep: bool) -> Option<Vec<String>> {
        let Ok(paths) = self.locate(operand) else {
            return Some(vec![operand.to_owned()]);
        };
        if self.traces.is_cut_at_quote {
            return Some(vec![operand.to_owned()]);
        }
        let (folder, name) = match paths.iter().any(|path| path.is_dir()) {
            true => (operand, "*"),
            false => operand.split_at(operand.len() - last_name(operand).len()),
        };
        let pattern = name.replace("*.*", "*").replace('[', "[[]");
        let (mut files, mut has_link) = (Vec::new(), false);
        self.note_listing(folder);
        self.descend(folder, &mut |path, entry, _| {
            has_link |=
                is_deep && entry.is_link && paths.iter().any(|root| root.join(path).is_dir());
            if !entry.is_folder && is_like(&entry.name, &pattern, true) != Some(false) {
                files.push(path.to_owned());
            }
            is_deep
        })?;
        files.push(operand.to_owned());
        (!has_link).then_some(files)
    }

    pub(super) fn change_folder(&mut self, to: &str, is_pushed: bool) -> Ran {
        let before = self.state.clone();
        let old = &before.shell.folder;
        let mut is_sure = false;
        let new = match self.locate(to) {
            _ if to == "-" => before.shell.previous.clone(),
            Ok(paths) => {
                let choices: Vec<PathBuf> = paths.iter().map(|path| tidy(path)).collect();
                is_sure =
                    self.look.is_some() && choices.iter().all(|path| self.is_surely_folder(path));
                let is_relative = old
                    .choices
                    .iter()
                    .any(|folder| paths.contains(&folder.join(to)));
                let is_assumed = old.is_assumed && is_relative && !Path::new(to).is_absolute();
                Folder {
                    choices,
                    is_assumed,
                }
            }
            Err(_) => Folder::default(),
        };
        if is_pushed {
            self.state.shell.stack.push(old.clone());
        }
        self.state.shell.previous = old.clone();
        self.state.shell.folder = new;
        Ran {
            output: Vec::new(),
            if_failed: Some(if is_sure { before.unreached() } else { before }),
        }
    }

    pub(super) fn pop_folder(&mut self) {
        self.state.shell.folder = self.state.shell.stack.pop().unwrap_or_default();
    }

    pub(super) fn make_folders(&mut self, folders: &[impl AsRef<str>], with_parents: bool) -> Ran {
        for text in folders
            .iter()
            .filter(|_| self.look.is_some())
            .collect::<Vec<_>>()
        {
            if let Ok([path]) = self.locate(text.as_ref()).as_deref() {
                let path = real(path);
                let base = path.ancestors().skip(usize::from(!with_parents));
                let base = base.take(if with_parents { usize::MAX } else { 1 });
                let mut base = base.skip_while(|folder| with_parents && !exists(folder));
                let is_free = !exists(&path) || path.is_dir();
                let can_be_made = base.next().is_some_and(|base| {
                    self.is_surely_folder(base) || with_parents && base.is_dir()
                });
                if is_free && can_be_made && !self.traces.may_have_filled(&path) {
                    Rc::make_mut(&mut self.state.made).extend(path.ancestors().map(PathBuf::from));
                }
            }
        }
        Ran::default()
    }

    /// These may no longer be there, so a `cd` into one may fail.
    pub(super) fn vacate(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().filter(|_| self.look.is_some()) {
            let path = real_entry(path);
            Rc::make_mut(&mut self.state.made).retain(|made| !made.starts_with(&path));
            self.traces.has_changed_ignores |= path.ends_with(".gitignore");
            self.traces.removed.insert(path);
        }
    }

    pub(super) fn rename(&mut self, from: &str, name: &str) {
        let folder = from
            .trim_end_matches(['/', '\\'])
            .strip_suffix(last_name(from));
        let to = if name.contains(['*', '?']) {
            unknown()
        } else {
            format!("{}{}", folder.unwrap_or_default(), last_name(name))
        };
        self.transfer(Transfer::Move, &[from], &to, false);
    }

    /// With `may_enter`, a folder at `to` takes the sources in, and is not replaced.
    pub(super) fn transfer(
        &mut self,
        kind: Transfer,
        sources: &[impl AsRef<str>],
        to: &str,
        may_enter: bool,
    ) {
        if self.look.is_none() || self.is_remote {
            return;
        }
        let places = self.locate(to).unwrap_or_default();
        for source in sources
            .iter()
            .map(AsRef::as_ref)
            .filter(|source| *source != PERHAPS)
        {
            let paths = self.locate(source).unwrap_or_default();
            let mut arrival = self.cargo(kind, &paths);
            for path in &paths {
                // As on a disk that ignores case: the copy is the original.
                let is_twin = |place: &PathBuf| {
                    tidy(place) != tidy(path) && exists(path) && real(place) == real(path)
                };
                if kind != Transfer::Link && places.iter().any(is_twin) {
                    let both = BTreeSet::from([real(path)]);
                    self.traces.snares.push((both, Trap::TwoSpellings));
                }
            }
            if let [place] = &places[..] {
                let is_inside = may_enter
                    && self.is_surely_folder(place)
                    && is_known(source)
                    && !source.ends_with('.');
                let place = if is_inside {
                    place.join(last_name(source))
                } else {
                    place.clone()
                };
                self.traces.has_changed_ignores |= place.ends_with(".gitignore");
                arrival.to = Some(real_entry(&place));
            }
            self.traces.arrivals.push(arrival);
            if kind == Transfer::Move {
                self.vacate(&paths);
            }
        }
    }

    /// What arrives from these paths. With none, the source is unknown.
    fn cargo(&mut self, kind: Transfer, sources: &[PathBuf]) -> Arrival {
        let mut arrival = Arrival::anywhere();
        if let (Some(look), [_, ..]) = (&mut self.look, sources) {
            (arrival.work, arrival.has_links) = (None, false);
            for source in sources.iter().map(|source| real_entry(source)) {
                let earlier = self
                    .traces
                    .arrivals
                    .iter()
                    .filter(|earlier| earlier.meets(&source));
                for earlier in earlier {
                    arrival.has_links |= earlier.has_links;
                    if let Some(work) = &earlier.work {
                        arrival.work.get_or_insert_default().extend_from_slice(work);
                    }
                }
                arrival.has_links |= kind != Transfer::CopyContent && look.may_hold_links(&source);
                let is_unsettled =
                    repository_of(&source).and_then(|top| self.state.repositories.get(top));
                if is_unsettled.is_some_and(|changes| changes.is_unsettled) {
                    arrival.work.get_or_insert_default();
                }
                if kind == Transfer::Move
                    && exists(&source)
                    && !look.survey(&source, Tool::Recursive).is_empty()
                {
                    arrival.work.get_or_insert_default().push(source);
                }
            }
        }
        arrival.has_links =
            kind == Transfer::Link || arrival.has_links && kind != Transfer::CopyContent;
        arrival.work = arrival.work.filter(|_| kind == Transfer::Move);
        arrival
    }
}
