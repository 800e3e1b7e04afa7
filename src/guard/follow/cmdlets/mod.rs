//! The PowerShell cmdlets that find, filter, move and delete files.

mod items;
mod parameters;

use super::expressions::compare;
use super::files::Transfer;
use super::paths::joined;
use super::state::{Folder, Variable};
use super::statements::{Ran, perhaps, truth};
use super::words::map_known;
use super::{DATE, Follower, PERHAPS};
use crate::guard::read::{Statement, Syntax, Word};
use crate::guard::table::{is_known, is_one_of, unknown};
use parameters::Parameters;

/// Each with its aliases.
const CMDLETS: [(&str, &str); 26] = [
    ("remove-item", "ri|rm|rmdir|rd|del|erase"),
    ("get-childitem", "gci|ls|dir"),
    ("get-item", "gi"),
    ("resolve-path", "rvpa|convert-path|cvpa"),
    ("join-path", ""),
    ("get-location", "gl|pwd"),
    ("set-location", "sl|cd|chdir"),
    ("push-location", "pushd"),
    ("pop-location", "popd"),
    ("new-item", "ni"),
    ("new-directory", "mkdir|md"),
    ("move-item", "mi|mv|move"),
    ("copy-item", "cpi|cp|copy"),
    ("rename-item", "rni|ren"),
    ("new-temporaryfile", ""),
    ("new-guid", "get-random"),
    ("get-date", ""),
    ("write-output", "echo|write|get-command|gcm"),
    ("out-null", "write-host"),
    ("select-object", "select"),
    ("sort-object", "sort"),
    (
        "set-variable",
        "sv|new-variable|clear-variable|remove-variable",
    ),
    ("foreach-object", "foreach|%"),
    ("where-object", "where|?"),
    ("invoke-command", "icm"),
    ("start-job", "sajb|start-threadjob"),
];

/// The cmdlet that a command's name stands for. Only PowerShell has the aliases.
pub fn named(name: &str, syntax: Syntax) -> Option<&'static str> {
    let is_alias = |aliases: &str| {
        syntax == Syntax::PowerShell && !name.is_empty() && is_one_of(name, aliases)
    };
    let cmdlet = CMDLETS
        .iter()
        .find(|(cmdlet, aliases)| *cmdlet == name || is_alias(aliases));
    cmdlet.map(|(cmdlet, _)| *cmdlet)
}

impl Follower<'_> {
    /// The cmdlets that run their blocks in a way that the guard knows. `None` for the rest.
    pub(super) fn with_blocks(
        &mut self,
        cmdlet: &str,
        words: &[Word],
        input: &[String],
    ) -> Option<Ran> {
        let mut blocks = Vec::new();
        for word in words {
            if let Word::Block(body) = word {
                blocks.push(body);
            }
        }
        let before = self.state.shell.clone();
        let output = match (cmdlet, &blocks[..]) {
            ("foreach-object", [body]) => self.each("_", input, body).concat(),
            ("foreach-object", []) if words.len() == 1 => {
                let name = words[0].bare()?.to_lowercase();
                let call = (name == "delete").then(Vec::new);
                let item = Word::Member(Word::Variable("_".into()).into(), name, call);
                self.each("_", input, &Statement::Value(item)).concat()
            }
            ("where-object", [test]) => {
                let results = self.each("_", input, test);
                kept(input, results.iter().map(|result| truth(result)))
            }
            ("invoke-command" | "start-job", _) => {
                let is_remote = cmdlet == "invoke-command" && words.len() > 2
                    || words.iter().any(|word| {
                        word.bare()
                            .is_some_and(|flag| is_one_of(flag, "-comp*|-cn|-session"))
                    });
                let was_remote = self.is_remote;
                self.is_remote |= is_remote;
                // A job of Windows PowerShell starts in the Documents folder.
                self.state.shell.folder = Folder::default();
                self.value(&Word::Opaque(words.to_vec()));
                self.is_remote = was_remote;
                self.state.shell = before.clone();
                vec![unknown()]
            }
            _ => return None,
        };
        self.restore_item(&before);
        Some(Ran::printing(output))
    }

    pub(super) fn cmdlet(
        &mut self,
        cmdlet: &str,
        arguments: &[Vec<String>],
        input: &[String],
    ) -> Ran {
        let mut given = Parameters::bind(arguments, cmdlet == "get-childitem");
        for name in [
            given.values("outvariable"),
            given.values("pipelinevariable"),
        ]
        .concat()
        {
            self.state.set_text(&name.to_lowercase(), &unknown());
        }
        if given.is_surely_on("whatif") {
            return Ran::default();
        }
        Ran::printing(match cmdlet {
            "remove-item" => {
                self.remove_item(&mut given, input);
                Vec::new()
            }
            "get-childitem" if self.is_captured => self.child_items(&mut given, input),
            "get-item" | "resolve-path" => {
                let mut paths = self.items(&mut given, input);
                paths.retain(|path| self.may_exist(path));
                map_known(&paths, |path| self.full_names(path))
            }
            "join-path" => {
                let mut paths = if input.is_empty() {
                    given.take("path")
                } else {
                    input.to_vec()
                };
                let mut children = given.take("childpath");
                children.extend(given.values("additionalchildpath"));
                children.extend(given.positional.concat());
                for path in paths.iter_mut().filter(|path| *path != PERHAPS) {
                    for child in &children {
                        *path = joined(path, child.trim_start_matches(['/', '\\']));
                    }
                }
                paths
            }
            "get-location" => vec![self.current_folder()],
            "set-location" | "push-location" => {
                let to = match &self.items(&mut given, input)[..] {
                    [only] => only.clone(),
                    [] if cmdlet == "push-location" => ".".to_owned(),
                    _ => unknown(),
                };
                return self.change_folder(&to, cmdlet == "push-location");
            }
            "pop-location" => {
                self.pop_folder();
                Vec::new()
            }
            "new-item" | "new-directory" => self.new_item(&mut given, cmdlet == "new-directory"),
            "move-item" | "copy-item" => {
                let sources = self.items(&mut given, input);
                let to = given
                    .take("destination")
                    .pop()
                    .unwrap_or_else(|| ".".to_owned());
                let kind = if cmdlet == "move-item" {
                    Transfer::Move
                } else {
                    Transfer::CopyContent
                };
                // More names than the cmdlet takes are meant for the Unix program.
                let to = if given.positional.is_empty() {
                    to
                } else {
                    unknown()
                };
                // In Git Bash the line may be `cp -n`, so there the other reading decides.
                let may_be_unix = self.has_posix_twin && arguments.concat().contains(&"-n".into());
                if cmdlet == "copy-item" && !may_be_unix {
                    self.copy_template(&sources, &to);
                }
                self.transfer(kind, &sources, &to, true);
                Vec::new()
            }
            "rename-item" => {
                let sources = self.items(&mut given, input);
                let name = given.take("newname").concat();
                for source in sources {
                    self.rename(&source, &name);
                }
                Vec::new()
            }
            "new-temporaryfile" => vec![joined(&self.temp_folder(), &self.fresh_name())],
            "new-guid" if arguments.is_empty() && input.is_empty() => vec![self.fresh_name()],
            "get-date"
                if arguments.len() == 2 && !arguments.concat().concat().contains(['/', '\\']) =>
            {
                vec![DATE.to_owned()]
            }
            "write-output" => [input.to_vec(), given.positional.concat()].concat(),
            "out-null" => Vec::new(),
            "sort-object" => input.to_vec(),
            "select-object" => match given.values("expandproperty").pop() {
                Some(name) => perhaps(self.property(input, &name.to_lowercase())),
                None => perhaps(input.to_vec()),
            },
            "where-object" => self.where_property(&arguments.concat(), input),
            "set-variable" => {
                for name in given.take("name") {
                    self.state
                        .set(&name.to_lowercase(), Variable::of(vec![unknown()]));
                }
                Vec::new()
            }
            _ => vec![unknown()],
        })
    }

    /// `Where-Object Name -eq 'dist'`
    fn where_property(&mut self, words: &[String], input: &[String]) -> Vec<String> {
        let words: Vec<String> = words
            .iter()
            .filter(|word| !is_one_of(word, "-property|-value"))
            .cloned()
            .collect();
        let mut results = Vec::new();
        for item in input {
            let name = words
                .first()
                .map(|name| name.to_lowercase())
                .unwrap_or_default();
            let value = self.property(std::slice::from_ref(item), &name);
            results.push(match &words[..] {
                [_] => truth(&value),
                [_, operator, right @ ..] => compare(&operator.to_lowercase(), &value, right),
                [] => None,
            });
        }
        kept(input, results.into_iter())
    }

    fn new_item(&mut self, given: &mut Parameters, is_folder: bool) -> Vec<String> {
        let mut paths = given.take("path");
        if let Some(name) = given.values("name").pop() {
            paths = vec![joined(&paths.concat(), &name)];
        }
        let kind = [given.values("itemtype"), given.values("type")]
            .concat()
            .concat();
        if is_folder || is_one_of(&kind, "d*") {
            self.make_folders(&paths, true);
        } else if is_one_of(&kind, "s*|j*") || !is_known(&kind) {
            for path in &paths {
                self.transfer(Transfer::Link, &[unknown()], path, false);
            }
        }
        map_known(&paths, |path| self.full_names(path))
    }
}

/// The items that a test may keep.
fn kept(items: &[String], results: impl Iterator<Item = Option<bool>>) -> Vec<String> {
    let (mut kept, mut is_exact) = (Vec::new(), true);
    for (item, result) in items.iter().zip(results) {
        is_exact &= result.is_some();
        if result != Some(false) {
            kept.push(item.clone());
        }
    }
    if is_exact { kept } else { perhaps(kept) }
}
