//! Goes through a line as its shell would, without running anything, and collects what it destroys.
//!
//! A value is a list of strings, in which `UNKNOWN` marks what only a real run could tell. Where
//! the line may go two ways, both are followed, and what differs afterwards is unknown.

mod builtins;
mod cmd;
mod cmdlets;
mod commands;
mod delete;
mod expressions;
mod files;
mod find;
mod git;
mod paths;
mod prefixes;
mod state;
mod statements;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::look::Look;
use super::read::{self, Statement, Syntax};
use super::table::{EMPTY, UNKNOWN, unparsed};
use super::{Cause, Danger, Doubt, Judgement, Scene, Shell};
use crate::text;
use state::State;
use statements::Ran;

/// How many statements, wrappers and shells may stand one inside another.
const MAX_DEPTH: usize = 64;
/// How many bytes are handled in all, as wrappers and loops can make a short line branch without end.
const MAX_BYTES: usize = 64 << 20;
/// What a statement costs beyond its bytes.
const STEP: usize = 64;
const MAX_DANGERS: usize = 100;
const COMMAND_COLUMNS: usize = 120;

/// An item of a list that says that the others may not all be there, as after `head`.
const PERHAPS: &str = "\u{fffd}perhaps";

/// The date or the time, as a part of a name. It is unknown, but has no separator in it.
const DATE: &str = "\u{fffd}(date)";

pub fn judge(line: &str, scene: &Scene, deadline: Instant) -> Judgement {
    // Most lines destroy nothing, and their text alone shows it.
    let mut by_text = Follower::new(scene, deadline, None);
    by_text.line(line);
    if by_text.judgement.dangers.is_empty() && !by_text.needs_a_look {
        return Judgement::default();
    }
    let mut follower = Follower::new(scene, deadline, Some(Look::new(scene, deadline)));
    follower.read_allow_entries();
    follower.line(line);
    follower.finish()
}

struct Follower<'a> {
    whole_line: &'a str,
    scene: &'a Scene<'a>,
    deadline: Instant,
    /// Without it, all that depends on the disk is unknown.
    look: Option<Look<'a>>,
    needs_a_look: bool,
    judgement: Judgement,

    syntax: Syntax,
    state: State,
    is_remote: bool,
    /// The line is followed as POSIX too, since its shell is not known.
    has_posix_twin: bool,
    /// Something reads what the current statement prints.
    is_captured: bool,
    /// The command that dangers are now put down to.
    command: String,
    /// The states in which a `break`, a `continue` or a `return` was reached.
    exits: Vec<State>,
    /// Each with whether it has been called.
    functions: BTreeMap<String, (Arc<Statement>, bool)>,
    /// The code of each `trap`.
    at_exit: Vec<String>,

    traces: delete::Traces,
    allowed: prefixes::Allowed,
    lost_files: BTreeSet<PathBuf>,
    depth: usize,
    bytes_left: usize,
}

impl<'a> Follower<'a> {
    fn new(scene: &'a Scene<'a>, deadline: Instant, look: Option<Look<'a>>) -> Self {
        Self {
            whole_line: "",
            scene,
            deadline,
            look,
            needs_a_look: false,
            judgement: Judgement::default(),
            syntax: Syntax::Posix,
            state: State::new(scene),
            is_remote: false,
            has_posix_twin: false,
            is_captured: false,
            command: String::new(),
            exits: Vec::new(),
            functions: BTreeMap::new(),
            at_exit: Vec::new(),
            traces: delete::Traces::default(),
            allowed: prefixes::Allowed::default(),
            lost_files: BTreeSet::new(),
            depth: 0,
            bytes_left: MAX_BYTES,
        }
    }

    fn line(&mut self, line: &'a str) {
        self.whole_line = line;
        let syntaxes: &[Syntax] = match self.scene.shell {
            Shell::Posix => &[Syntax::Posix],
            Shell::PowerShell => &[Syntax::PowerShell],
            Shell::Cmd => &[Syntax::Cmd],
            Shell::Unknown => &[Syntax::PowerShell, Syntax::Posix],
        };
        let mut readings = Vec::new();
        for &syntax in syntaxes {
            readings.extend(self.read(syntax, line).map(|script| (syntax, script)));
        }
        if let (2, Some(shown)) = (readings.len(), read::syntax_shown_by(line)) {
            readings.retain(|(syntax, _)| *syntax == shown);
        }
        if readings.is_empty() {
            self.unparsed(line);
        }
        let has_twins = readings.len() == 2;
        for (syntax, script) in readings {
            self.has_posix_twin = has_twins && syntax == Syntax::PowerShell;
            self.syntax = syntax;
            self.state = State::new(self.scene);
            self.shell(&script, &[]);
        }
    }

    fn read(&mut self, syntax: Syntax, code: &str) -> Option<Statement> {
        // Parsing costs more than copying.
        let is_affordable = self.spend(code.len().saturating_mul(16));
        is_affordable.then(|| read::read(syntax, code, self.deadline))?
    }

    /// A whole shell's life: its script, its traps, and the functions that it leaves for later.
    fn shell(&mut self, script: &Statement, input: &[String]) -> Vec<String> {
        let outer_traps = std::mem::take(&mut self.at_exit);
        let outer_functions = self.functions.clone();
        let ran = self.run(script, input);
        let output = self.settle(ran);
        for code in std::mem::replace(&mut self.at_exit, outer_traps) {
            self.code(Syntax::Posix, &code, &[]);
        }
        for (name, (body, is_called)) in self.functions.clone() {
            if !is_called && !outer_functions.contains_key(&name) {
                self.state.set_positional(None);
                self.run(&body, &[]);
            }
        }
        output
    }

    /// Code that the current shell runs.
    fn code(&mut self, syntax: Syntax, code: &str, input: &[String]) -> Ran {
        let Some(script) = self.read(syntax, code) else {
            self.unparsed(code);
            return Ran::unknown();
        };
        let outer = std::mem::replace(&mut self.syntax, syntax);
        let ran = self.run(&script, input);
        self.syntax = outer;
        ran
    }

    fn unparsed(&mut self, code: &str) {
        if self.spend(code.len()) && unparsed::could_be_held(code, self.scene.ask) {
            self.name_command(&[code]);
            self.doubt(Doubt::Syntax);
        }
    }

    /// False past a limit, where what has not been followed could be anything.
    fn spend(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(bytes.saturating_add(STEP));
        if self.bytes_left > 0 && self.depth < MAX_DEPTH && Instant::now() < self.deadline {
            return true;
        }
        self.bytes_left = 0;
        let too_much = Cause::Doubt(Doubt::TooMuch);
        if !self
            .judgement
            .dangers
            .iter()
            .any(|danger| danger.cause == too_much)
        {
            self.danger(too_much);
        }
        false
    }

    fn name_command(&mut self, words: &[impl AsRef<str>]) {
        self.command.clear();
        for word in words.iter().map(AsRef::as_ref) {
            if self.command.len() > COMMAND_COLUMNS * 4 {
                break;
            }
            if word != PERHAPS {
                self.command.extend(word.chars().take(COMMAND_COLUMNS + 1));
                self.command.push(' ');
            }
        }
    }

    fn danger(&mut self, cause: Cause) {
        let command = text::one_line(&self.command.replace([UNKNOWN, EMPTY], "$"));
        let command = text::shorten(&command, COMMAND_COLUMNS);
        let dangers = &mut self.judgement.dangers;
        let is_new_kind = dangers.iter().all(|earlier| earlier.cause != cause);
        let danger = Danger { command, cause };
        if is_new_kind || dangers.len() < MAX_DANGERS && !dangers.contains(&danger) {
            dangers.push(danger);
        }
    }

    fn doubt(&mut self, doubt: Doubt) {
        self.danger(Cause::Doubt(doubt));
    }
}
