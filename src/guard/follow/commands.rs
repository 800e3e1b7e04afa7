//! One command: the user's lists, the table of rules, and the programs that run other commands.

use std::rc::Rc;

use super::delete::Arrival;
use super::prefixes::Listed;
use super::state::{Folder, Variable};
use super::statements::Ran;
use super::words::lines;
use super::{Follower, PERHAPS, cmdlets};
use crate::guard::Cause;
use crate::guard::look::Tool;
use crate::guard::read::{Command, Syntax, Word};
use crate::guard::table::code::{Call, calls};
use crate::guard::table::rules::RULES;
use crate::guard::table::wrappers::{self, Inner, Venue};
use crate::guard::table::{
    Options, UNKNOWN, has, is_one_of, may_take_value, program_name, unknown,
};

impl Follower<'_> {
    pub(super) fn command(&mut self, command: &Command, input: &[String]) -> Ran {
        let own_input = command.input.as_ref().map(|word| self.value(word));
        let input = own_input.as_deref().unwrap_or(input);
        for word in &command.outputs {
            let target = self.value(word).concat();
            self.traces.has_changed_ignores |= target.ends_with(".gitignore");
            self.apply_rules(">", &[target], &[]);
        }
        let Some((first, rest)) = command.words.split_first() else {
            return Ran::default();
        };
        if let Word::Block(body) = first {
            let arguments: Vec<String> = rest.iter().flat_map(|word| self.expand(word)).collect();
            return self.call(body, &arguments, input);
        }
        let mut words = self.expand(first);
        let name = words
            .first()
            .map(|name| program_name(name))
            .unwrap_or_default();
        let cmdlet =
            cmdlets::named(&name, self.syntax).filter(|_| !self.functions.contains_key(&name));
        if let Some(ran) = cmdlet.and_then(|cmdlet| self.with_blocks(cmdlet, rest, input)) {
            return ran;
        }
        let mut arguments = Vec::new();
        for word in rest {
            let values = self.expand(word);
            match word {
                Word::Splat(_) => arguments.extend(values.into_iter().map(|value| vec![value])),
                _ => arguments.push(values),
            }
        }
        words.extend(arguments.iter().flatten().cloned());
        if let Some(cmdlet) = cmdlet {
            return self.under_lists(&words, |follower| {
                follower.cmdlet(cmdlet, &arguments, input)
            });
        }

        let before = self.state.shell.variables.clone();
        for (name, value) in &command.variables {
            let value = self.value(value);
            self.state.set(&format!("env:{name}"), Variable::of(value));
        }
        let ran = self.program(&words, input);
        if !command.variables.is_empty() {
            self.state.shell.variables = before;
        }
        ran
    }

    /// Follows a command with `run`, as `guard.ask` and `guard.allow` have it.
    fn under_lists(&mut self, words: &[String], run: impl FnOnce(&mut Self) -> Ran) -> Ran {
        let Some((first, arguments)) = words.split_first() else {
            return Ran::default();
        };
        self.name_command(words);
        match self.listed(&program_name(first), arguments) {
            Some(Listed::Ask(prefix)) => self.danger(Cause::Listed(prefix.into())),
            Some(Listed::Allow) => {
                // What it does to the folder and the files still counts for what follows.
                let before = (self.judgement.clone(), self.lost_files.clone());
                let ran = run(self);
                (self.judgement, self.lost_files) = before;
                return ran;
            }
            None => {}
        }
        run(self)
    }

    pub(super) fn program(&mut self, words: &[String], input: &[String]) -> Ran {
        if !self.spend(words.iter().chain(input).map(String::len).sum()) {
            return Ran::unknown();
        }
        self.depth += 1;
        let ran = self.under_lists(words, |follower| follower.dispatch(words, input));
        self.depth -= 1;
        ran
    }

    fn dispatch(&mut self, words: &[String], input: &[String]) -> Ran {
        let Some((first, arguments)) = words.split_first() else {
            return Ran::default();
        };
        let name = match self.syntax {
            Syntax::Posix => first.clone(),
            _ => first.to_lowercase(),
        };
        if let Some((body, is_called)) = self.functions.get_mut(&name) {
            *is_called = true;
            let body = body.clone();
            // Inside it, the name may well mean the program that it wraps.
            let function = self.functions.remove_entry(&name);
            let ran = self.call(&body, arguments, input);
            self.functions.extend(function);
            return ran;
        }
        if has(arguments, "--help") {
            return Ran::unknown();
        }
        let program = program_name(first);
        if !mirror_of(&program, arguments).is_some_and(|folder| self.is_disposable(folder)) {
            self.apply_rules(&program, arguments, input);
        }
        if let Some(ran) = self.builtin(&program, arguments, input) {
            return ran;
        }
        match program.as_str() {
            // On Windows, PowerShell's `find` searches text.
            "find" if self.has_posix_twin => {}
            "find" => return self.find(arguments),
            "fd" | "fdfind" => self.fd(arguments),
            "xargs" => self.xargs(arguments, input),
            "parallel" => self.parallel(arguments, input),
            "git" => {
                if let Some(ran) = self.git(arguments) {
                    return ran;
                }
            }
            _ if is_one_of(&program, "python*|py|node|bun|deno|perl|ruby|php") => {
                for code in arguments.iter().chain(input) {
                    self.inline_code(code);
                }
            }
            _ => {}
        }
        let mut ran = Ran::unknown();
        for (inner, venue) in wrappers::inside(&program, arguments) {
            ran = self.wrapped(&inner, venue, arguments, input);
        }
        // A filter such as `sed` may pass its input on to a shell or a database.
        if ran.output == [unknown()] {
            ran.output
                .extend(input.iter().map(|text| format!("{text} {UNKNOWN}")));
        }
        ran
    }

    pub(super) fn apply_rules(&mut self, program: &str, arguments: &[String], input: &[String]) {
        for rule in RULES
            .iter()
            .filter(|rule| rule.fits(program, arguments, input))
        {
            if program == ">" {
                self.name_command(&[program, &arguments.concat()]);
            }
            self.danger(Cause::Rule(rule.id.into()));
        }
    }

    /// Follows `run` in another process, whose folder and variables are its own.
    pub(super) fn apart<T>(&mut self, venue: Venue, run: impl FnOnce(&mut Self) -> T) -> T {
        let (before, was_remote) = (self.state.clone(), self.is_remote);
        let variables = Rc::make_mut(&mut self.state.shell.variables);
        variables.retain(|name, _| name.starts_with("env:") && venue != Venue::OtherMachine);
        if venue != Venue::SameFolder {
            self.state.shell.folder = Folder::default();
        }
        self.is_remote |= venue == Venue::OtherMachine;
        let result = run(self);
        self.is_remote = was_remote;
        (self.state.shell, self.state.is_reached) = (before.shell, before.is_reached);
        result
    }

    fn wrapped(
        &mut self,
        inner: &Inner,
        venue: Venue,
        arguments: &[String],
        input: &[String],
    ) -> Ran {
        if venue == Venue::SameShell {
            return match inner {
                Inner::Command(words) => self.program(words, input),
                Inner::Code(syntax, code, _) => self.code(*syntax, code, input),
                Inner::Input(syntax) => self.code(*syntax, &input.join("\n"), &[]),
            };
        }
        // PowerShell ends a string at `\"`, so the code stops at the backslash.
        let is_cut = |word: &String| word.ends_with(" \\") || word == "\\";
        let is_cut = self.syntax == Syntax::PowerShell
            && venue != Venue::OtherMachine
            && arguments
                .split_last()
                .is_some_and(|(_, earlier)| earlier.iter().any(is_cut));
        self.traces.is_cut_at_quote |= is_cut;
        let output = self.apart(venue, |follower| match inner {
            Inner::Command(words) => {
                for word in &arguments[..arguments.len() - words.len()] {
                    if let Some((name, value)) = word.split_once('=') {
                        follower.state.set_text(&format!("env:{name}"), value);
                    }
                }
                let ran = follower.program(words, input);
                follower.settle(ran)
            }
            Inner::Code(syntax, code, values) => follower.new_shell(*syntax, code, values, input),
            Inner::Input(syntax) => follower.new_shell(*syntax, &input.join("\n"), &[], &[]),
        });
        self.traces.is_cut_at_quote &= !is_cut;
        Ran::printing(output)
    }

    fn new_shell(
        &mut self,
        syntax: Syntax,
        code: &str,
        values: &[String],
        input: &[String],
    ) -> Vec<String> {
        let Some(script) = self.read(syntax, code) else {
            self.unparsed(code);
            return vec![unknown()];
        };
        if let Some((name, values)) = values.split_first() {
            self.state.set_positional(Some(values));
            self.state.set_text("0", name);
        }
        let outer = std::mem::replace(&mut self.syntax, syntax);
        let output = self.shell(&script, input);
        self.syntax = outer;
        output
    }

    fn inline_code(&mut self, code: &str) {
        let calls = calls(code);
        let has_moved = calls.iter().any(|call| matches!(call, Call::ChangeFolder));
        let venue = if has_moved {
            Venue::OtherFolder
        } else {
            Venue::SameFolder
        };
        let command = self.command.clone();
        for call in calls {
            self.command.clone_from(&command);
            self.apart(venue, |follower| match call {
                Call::Delete(path) => follower.delete(&[path], Tool::Recursive),
                Call::Shell(line) => {
                    let syntax = if cfg!(windows) {
                        Syntax::Cmd
                    } else {
                        Syntax::Posix
                    };
                    follower.new_shell(syntax, &line, &[], &[]);
                }
                Call::Move => follower.traces.arrivals.push(Arrival::anywhere()),
                Call::ChangeFolder => {}
            });
        }
    }

    fn xargs(&mut self, arguments: &[String], input: &[String]) {
        const WITH_VALUE: &str =
            "-a|-d|-E|-I|-J|-L|-n|-P|-s|--arg-file|--delimiter|--max-args|--max-procs";
        let options = Options::leading(arguments, WITH_VALUE);
        let marker = options
            .value("-I|-J|--replace")
            .or(options.has("-i|--replace").then_some("{}"));
        let mut items = lines(input);
        if !options.has("-0|--null|-d|--delimiter") && marker.is_none() {
            let pieces = items.iter().flat_map(|line| line.split_whitespace());
            items = pieces.map(str::to_owned).collect();
        }
        let is_quoted =
            !options.has("-0|--null") && items.iter().any(|item| item.contains(['"', '\'', '\\']));
        let is_odd = options
            .value("-d|--delimiter")
            .is_some_and(|sign| !["\\n", "\n"].contains(&sign));
        if input.is_empty() || is_quoted || is_odd || options.has("-a|--arg-file") {
            items.push(unknown());
        }
        let each = options
            .value("-n|-L|--max-args")
            .and_then(|count| count.parse().ok());
        self.for_items(&options.operands, marker, each, &items);
    }

    fn parallel(&mut self, arguments: &[String], input: &[String]) {
        let options = Options::leading(arguments, "-j|-n|-N|-P|--jobs");
        let mut groups = options.operands.split(|word| word.starts_with(":::"));
        let command = groups.next().unwrap_or_default().join(" ");
        let mut items: Vec<String> = groups.flatten().map(|item| (*item).to_owned()).collect();
        if items.is_empty() {
            items = lines(input);
        }
        let is_plain =
            !arguments.contains(&"::::".into()) && !command.replace("{}", "").contains('{');
        if items.is_empty() || !is_plain {
            items.push(unknown());
        }
        for item in items.iter().filter(|item| *item != PERHAPS) {
            let quoted = format!("'{}'", item.replace('\'', r"'\''"));
            let code = match command.as_str() {
                "" => item.clone(),
                _ if command.contains("{}") => command.replace("{}", &quoted),
                _ => format!("{command} {quoted}"),
            };
            self.apart(Venue::SameFolder, |follower| {
                follower.new_shell(Syntax::Posix, &code, &[], &[])
            });
        }
    }

    /// Runs a command with the items in place of `marker`, or after its words, `each` at a time.
    pub(super) fn for_items(
        &mut self,
        command: &[&str],
        marker: Option<&str>,
        each: Option<usize>,
        items: &[String],
    ) {
        let items: Vec<String> = items
            .iter()
            .filter(|item| *item != PERHAPS)
            .cloned()
            .collect();
        let size = if marker.is_some() {
            1
        } else {
            each.unwrap_or(items.len()).max(1)
        };
        for batch in items.chunks(size) {
            let mut words: Vec<String> = command.iter().map(|word| (*word).to_owned()).collect();
            match marker {
                Some(marker) => {
                    words = words
                        .iter()
                        .map(|word| word.replace(marker, &batch[0]))
                        .collect()
                }
                None => words.extend_from_slice(batch),
            }
            self.apart(Venue::SameFolder, |follower| follower.program(&words, &[]));
        }
    }
}

/// The local folder that a mirroring copy may delete from, where its words leave no doubt.
fn mirror_of<'a>(program: &str, arguments: &'a [String]) -> Option<&'a str> {
    let folder = match (program, arguments) {
        ("rsync", [.., before, last]) if !may_take_value(before) && !last.contains(':') => last,
        ("robocopy", [first, second, ..]) if !first.starts_with('/') => second,
        _ => return None,
    };
    let is_mirror = has(arguments, "--del|--delete*|/mir|/purge");
    (is_mirror && !folder.starts_with('-') && !folder.is_empty()).then_some(folder)
}
