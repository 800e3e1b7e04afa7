//! Control flow: lists, pipelines, branches, loops and functions.

use super::state::{Folder, State, Variable};
use super::{Follower, PERHAPS};
use crate::guard::read::{After, Statement, Syntax, Word};
use crate::guard::table::{is_known, unknown};

/// How a statement ended. The follower's own state is the one in which it succeeded.
#[derive(Default)]
pub struct Ran {
    /// Its lines, or PowerShell's objects. A file is its full path.
    pub output: Vec<String>,
    /// The state in which it failed, where that is another.
    pub if_failed: Option<State>,
}

impl Ran {
    pub fn printing(output: Vec<String>) -> Self {
        let if_failed = None;
        Self { output, if_failed }
    }

    pub fn unknown() -> Self {
        Self::printing(vec![unknown()])
    }
}

/// `Some` if a PowerShell value is surely true or surely false.
pub fn truth(value: &[String]) -> Option<bool> {
    match value {
        [only] if only == "True" => Some(true),
        [only] if only == "False" => Some(false),
        _ => None,
    }
}

/// Output of which some may be missing.
pub fn perhaps(mut output: Vec<String>) -> Vec<String> {
    if output.last().is_some_and(|last| last != PERHAPS) {
        output.push(PERHAPS.into());
    }
    output
}

impl Follower<'_> {
    pub(super) fn run(&mut self, statement: &Statement, input: &[String]) -> Ran {
        if !self.spend(0) {
            return Ran::unknown();
        }
        self.depth += 1;
        let ran = match statement {
            Statement::Command(command) => self.command(command, input),
            Statement::Value(word) => Ran::printing(self.value(word)),
            Statement::Assign(name, word) => self.assign(name, word),
            Statement::Pipeline(stages) => self.pipeline(stages, input),
            Statement::List(steps) => self.list(steps, input),
            Statement::If(parts) => self.branches(parts, input),
            Statement::Not(inner) => {
                let ran = self.run(inner, input);
                let succeeded = ran
                    .if_failed
                    .map(|failed| std::mem::replace(&mut self.state, failed));
                Ran {
                    output: ran.output,
                    if_failed: succeeded,
                }
            }
            Statement::Maybe(inner) => Ran::printing(self.maybe(inner, input)),
            Statement::Each(name, values, body) => {
                let items = match values {
                    Some(words) => words.iter().flat_map(|word| self.expand(word)).collect(),
                    None if input.is_empty() => vec![unknown()],
                    None => super::words::lines(input),
                };
                Ran::printing(self.each(name, &items, body).concat())
            }
            Statement::Repeat(body) => self.repeat(body, input),
            Statement::Subshell(inner) => {
                let before = self.state.clone();
                let ran = self.run(inner, input);
                let output = self.settle(ran);
                (self.state.shell, self.state.is_reached) = (before.shell, before.is_reached);
                Ran::printing(output)
            }
            Statement::Function(name, body) => {
                self.functions.insert(name.clone(), (body.clone(), false));
                Ran::default()
            }
        };
        self.depth -= 1;
        ran
    }

    /// Goes on whether it succeeded or not.
    pub(super) fn settle(&mut self, ran: Ran) -> Vec<String> {
        if let Some(failed) = ran.if_failed {
            self.state.merge(failed);
        }
        ran.output
    }

    pub(super) fn captured(&mut self, statement: &Statement, input: &[String]) -> Vec<String> {
        let outer = std::mem::replace(&mut self.is_captured, true);
        let ran = self.run(statement, input);
        self.is_captured = outer;
        self.settle(ran)
    }

    fn assign(&mut self, name: &str, word: &Word) -> Ran {
        let is_array = self.is_array(word);
        let items = match word {
            Word::Array(_) => self.expand(word),
            _ => self.value(word),
        };
        let mut variable = Variable::of(items);
        variable.is_array |= is_array;
        match (self.syntax, name) {
            (Syntax::PowerShell, "null") => {}
            // It is read-only, and the script goes on.
            (Syntax::PowerShell, "home") => self.traces.has_assigned_home = true,
            _ => self.set_variable(name, variable),
        }
        Ran::default()
    }

    fn list(&mut self, steps: &[(After, Statement)], input: &[String]) -> Ran {
        let mut all = Ran::default();
        for (after, step) in steps {
            let failed = all.if_failed.take().unwrap_or_else(|| self.state.clone());
            let mut ran;
            match after {
                After::Anything => {
                    self.state.merge(failed);
                    ran = self.run(step, input);
                }
                After::Success => {
                    ran = self.run(step, input);
                    ran.if_failed
                        .get_or_insert_with(|| self.state.clone())
                        .merge(failed);
                }
                After::Failure => {
                    let succeeded = std::mem::replace(&mut self.state, failed);
                    ran = self.run(step, input);
                    ran.if_failed.get_or_insert_with(|| self.state.clone());
                    self.state.merge(succeeded);
                    ran.output = perhaps(ran.output);
                }
            }
            all.output.append(&mut ran.output);
            all.if_failed = ran.if_failed;
        }
        all
    }

    fn pipeline(&mut self, stages: &[Statement], input: &[String]) -> Ran {
        let Some((last, earlier)) = stages.split_last() else {
            return Ran::default();
        };
        let has_subshells = self.syntax != Syntax::PowerShell && !earlier.is_empty();
        let before = self.state.shell.clone();
        let mut fed = input.to_vec();
        for stage in earlier {
            fed = self.captured(stage, &fed);
            if has_subshells {
                self.state.shell = before.clone();
            }
            // An empty list is input too, unlike no pipe at all.
            if fed.is_empty() {
                fed.push(PERHAPS.into());
            }
        }
        let ran = self.run(last, &fed);
        if !has_subshells {
            return ran;
        }
        // zsh runs the last stage in the shell itself, and bash does not.
        let output = self.settle(ran);
        self.state.shell.merge(&before);
        Ran::printing(output)
    }

    fn branches(&mut self, [condition, then, otherwise]: &[Statement; 3], input: &[String]) -> Ran {
        let tested = self.run(condition, input);
        if let (Syntax::PowerShell, Some(is_true)) = (self.syntax, truth(&tested.output)) {
            return self.run(if is_true { then } else { otherwise }, input);
        }
        let mut failed = tested.if_failed.unwrap_or_else(|| self.state.clone());
        if self.syntax == Syntax::PowerShell {
            // Its conditions test a value, and not whether a command succeeded.
            self.state.merge(failed);
            failed = self.state.clone();
        }
        let ran = self.run(then, input);
        let mut output = self.settle(ran);
        let after_then = std::mem::replace(&mut self.state, failed);
        let ran = self.run(otherwise, input);
        output.extend(self.settle(ran));
        self.state.merge(after_then);
        Ran::printing(perhaps(output))
    }

    pub(super) fn maybe(&mut self, statement: &Statement, input: &[String]) -> Vec<String> {
        let before = self.state.clone();
        let output = self.body(statement, input);
        self.state.merge(before);
        perhaps(output)
    }

    /// A block that a `break`, a `continue` or a `return` may leave early.
    pub(super) fn body(&mut self, statement: &Statement, input: &[String]) -> Vec<String> {
        let outer = self.exits.len();
        let ran = self.run(statement, input);
        let output = self.settle(ran);
        let exits = self.exits.split_off(outer);
        if exits.is_empty() {
            return output;
        }
        for exit in exits {
            self.state.merge(exit);
        }
        // It may have left the blocks around this one too.
        self.exits.push(self.state.clone());
        perhaps(output)
    }

    /// What the body prints for each item.
    pub(super) fn each(
        &mut self,
        name: &str,
        items: &[String],
        body: &Statement,
    ) -> Vec<Vec<String>> {
        let is_exact = items.iter().all(|item| is_known(item));
        let mut outputs = Vec::new();
        for item in items {
            if item == PERHAPS {
                outputs.push(vec![item.clone()]);
                continue;
            }
            self.state.set_text(name, item);
            let before = self.state.clone();
            outputs.push(if is_known(item) {
                self.body(body, &[])
            } else {
                self.repeat(body, &[]).output
            });
            if !is_exact {
                self.state.merge(before);
            }
        }
        outputs
    }

    /// What one round changes is unknown in the next, which stands for all later ones.
    fn repeat(&mut self, body: &Statement, input: &[String]) -> Ran {
        let before = self.state.clone();
        let mut output = self.maybe(body, input);
        if self.state != before {
            if self.state.shell.folder != before.shell.folder {
                self.state.shell.folder = Folder::default();
            }
            output.extend(self.maybe(body, input));
        }
        Ran::printing(output)
    }

    /// A function or a script block, whose variables may be its own.
    pub(super) fn call(&mut self, body: &Statement, arguments: &[String], input: &[String]) -> Ran {
        let before = self.state.clone();
        self.state.set_positional(Some(arguments));
        let output = self.body(body, input);
        self.state.shell.merge_variables(&before.shell);
        self.state
            .set_positional(before.get("@").map(|all| all.items.as_slice()));
        Ran::printing(output)
    }
}
