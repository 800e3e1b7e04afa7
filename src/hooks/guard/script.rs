//! What every shell's text is read into: the simple commands that it may run, in a flat list.

use std::collections::BTreeMap;

/// Stands in a word for a value that is known only when the line runs.
pub const COMPUTED: &str = "$?";
/// How many commands are followed back from one that they feed.
const MAX_UPSTREAM: usize = 32;

#[derive(Debug, Default)]
pub struct Command {
    /// With quotes and escapes removed. An expression or an assignment has none.
    pub words: Vec<String>,
    /// A here-document, or the value of a literal.
    pub text: Option<String>,
    /// The earlier commands whose output reaches it: by a pipe, a substitution or a variable.
    pub sources: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    /// The command that last gave each variable its value.
    variables: BTreeMap<String, usize>,
}

impl Script {
    pub fn push(&mut self, command: Command) -> usize {
        self.commands.push(command);
        self.commands.len() - 1
    }

    pub fn assign(&mut self, variable: &str, origin: usize) {
        self.variables.insert(variable.to_owned(), origin);
    }

    pub fn origin(&self, variable: &str) -> Option<usize> {
        self.variables.get(variable).copied()
    }

    /// The commands that feed this one, nearest first.
    pub fn upstream(&self, command: &Command) -> Vec<&Command> {
        let mut found: Vec<usize> = Vec::new();
        let (mut sources, mut followed) = (&command.sources, 0);
        loop {
            for source in sources {
                if found.len() < MAX_UPSTREAM && !found.contains(source) {
                    found.push(*source);
                }
            }
            let Some(&next) = found.get(followed) else {
                return found.iter().map(|&index| &self.commands[index]).collect();
            };
            (sources, followed) = (&self.commands[next].sources, followed + 1);
        }
    }
}

impl Command {
    /// What it prints, where the line itself says so.
    pub fn printed(&self) -> Option<String> {
        let Some((program, arguments)) = self.words.split_first() else {
            return self.text.clone();
        };
        let operands = arguments.iter().skip_while(|word| word.starts_with('-'));
        let joined = |gap| Vec::from_iter(operands.map(String::as_str)).join(gap);
        match program_name(program).as_str() {
            "echo" | "write-output" | "write" => Some(joined(" ").replace("\\n", "\n")),
            "printf" => Some(joined("\n").replace("\\n", "\n")),
            "which" | "command" | "get-command" => Some(joined(" ")),
            _ => self.text.clone(),
        }
    }
}

/// `C:\Git\Git.EXE` is `git`, and so is `git@2`.
pub fn program_name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let mut name = file.split('@').next().unwrap_or(file).to_ascii_lowercase();
    if [".exe", ".cmd", ".bat", ".com", ".ps1"]
        .iter()
        .any(|it| name.ends_with(it))
    {
        name.truncate(name.len() - ".exe".len());
    }
    name
}
