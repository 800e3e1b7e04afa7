//! What an agent wants to do.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::guard::Shell;
use crate::hash::sha256_hex;

/// Arguments of a shell tool that change nothing about what its command may do.
const INCIDENTAL: [&str; 4] = ["command", "description", "timeout", "run_in_background"];

/// What stands between an action and its running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Guard,
    /// The host's own permission prompt, which may also let a command out of its sandbox.
    Approval,
}

#[derive(Clone)]
pub struct Action {
    pub gate: Gate,
    pub tool: String,
    pub input: Value,
    /// The line, if the tool is a shell.
    pub command: Option<String>,
    pub shell: Shell,
    pub folder: PathBuf,
    /// False if the host may run the line in another folder than the one that it reports.
    pub is_folder_sure: bool,
    /// The folder that the agent was started in.
    pub project: PathBuf,
    /// The same for a host's hooks as for its calls of our tools.
    pub thread: Option<String>,
}

impl Action {
    /// Names this exact thing in this folder, within `scope`. It shows nothing of the thing.
    pub(super) fn key(&self, scope: &str) -> String {
        let thing = match &self.command {
            Some(command) => {
                let mut others = self.input.as_object().cloned().unwrap_or_default();
                others
                    .retain(|name, value| !INCIDENTAL.contains(&name.as_str()) && *value != false);
                json!({"command": command.trim_ascii(), "others": others})
            }
            None => json!({"tool": self.tool, "input": self.input}),
        };
        sha256_hex(json!([scope, real(&self.folder), thing]).to_string())
    }
}

/// One spelling for all the ways to write a folder.
pub(super) fn real(folder: &Path) -> String {
    let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    real.to_string_lossy().into_owned()
}
