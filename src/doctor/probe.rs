//! Starting the server as its host would, and answering one question by script.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::file::strings;
use super::finding::{Finding, SERVER};
use crate::env::DATA_DIR_VARIABLE;
use crate::error::Failure;
use crate::setup::rpc::RpcClient;
use crate::wording::{Text, doctor as words, transaction};
use crate::{disk, settings};

pub const ASK_TOOLS: [&str; 5] = [
    "ask_choice",
    "ask_confirm",
    "ask_text",
    "ask_multi_select",
    "ask_questions",
];

pub const TOOL: &str = "ask_choice";
pub const ANSWER: &str = "Received";

/// With these, a question goes to the host's form and nowhere else.
const SETTINGS: &str = "\
fallback = \"return\"
notify = false
history = false
typing_guard_ms = 0
";

/// How long a program gets to end by itself.
pub const GRACE: Duration = Duration::from_secs(5);

pub fn question() -> Value {
    json!({"question": "A test from justaskme doctor", "options": ["Lost", ANSWER]})
}

/// What a person would send back who picked [`ANSWER`].
pub fn reply() -> Value {
    json!({"action": "accept", "content": {"choice": ANSWER}})
}

/// A server's entry, in any host's spelling.
pub struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
    /// The variables that the entry sets.
    variables: BTreeMap<String, String>,
    /// The variables that it has the host pass on.
    pub forwarded: Vec<String>,
}

impl Launch {
    pub fn of(entry: &Value) -> Self {
        let list = |name: &str| strings(&entry[name]).unwrap_or_default();
        let program = Vec::from_iter(entry["command"].as_str());
        let words = [program, list("command"), list("args")].concat();
        let mut words = words.into_iter().map(String::from);
        let tables = ["env", "environment"].map(|name| entry[name].as_object());
        let variables = tables.into_iter().flatten().flatten();
        Self {
            program: words.next().unwrap_or_default(),
            arguments: words.collect(),
            variables: variables
                .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into())))
                .collect(),
            forwarded: list("env_vars").into_iter().map(String::from).collect(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The entry's variables, changed so that the server takes its settings only from `data_dir`.
    pub fn variables_for_probe(&self, data_dir: &Path) -> BTreeMap<String, String> {
        let mut variables = self.variables.clone();
        let settings = settings::KEYS.iter().filter_map(|key| key.variable);
        variables.extend(settings.map(|name| (name.into(), String::new())));
        variables.insert(DATA_DIR_VARIABLE.into(), data_dir.to_string_lossy().into());
        variables
    }
}

/// A data folder with no inbox, no chat and no notices. It is deleted when dropped.
pub fn scratch_data_dir() -> Result<TempDir, Text> {
    let prepare = || -> std::io::Result<_> {
        let folder = TempDir::with_prefix("justaskme-doctor-")?;
        disk::write_private(
            &folder.path().join(settings::FILE_NAME),
            SETTINGS.as_bytes(),
        )?;
        Ok(folder)
    };
    prepare().map_err(words::no_scratch_folder)
}

/// Runs a program to its end, with `input` on its stdin.
pub fn output(
    command: std::process::Command,
    input: &[u8],
) -> std::io::Result<std::process::Output> {
    use std::process::Stdio;
    use tokio::io::AsyncWriteExt;

    // A virus scanner can hold a new program for many seconds.
    const LIMIT: Duration = Duration::from_secs(60);
    let mut command = tokio::process::Command::from(command);
    command.stdin(Stdio::piped()).kill_on_drop(true);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    crate::process::block_on(async {
        let mut child = command.spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // If it has ended already, its status says why.
            let _ = stdin.write_all(input).await;
        }
        tokio::time::timeout(LIMIT, child.wait_with_output()).await?
    })?
}

/// `command` starts the program with the variables that the host would pass on. `too_slow` is
/// given the time that the server took to start.
pub fn ask(
    launch: &Launch,
    mut command: Command,
    too_slow: impl FnOnce(Duration) -> Option<Finding>,
) -> Finding {
    let data_dir = match scratch_data_dir() {
        Ok(folder) => folder,
        Err(problem) => return SERVER.skip(problem),
    };
    command.args(&launch.arguments);
    command.envs(launch.variables_for_probe(data_dir.path()));
    let startup = match converse(command) {
        Ok(startup) => startup,
        Err(failure) => return SERVER.failed(failure),
    };
    too_slow(startup).unwrap_or(SERVER.ok(words::server_works(startup.as_millis())))
}

/// Returns how long the server took to list its tools.
fn converse(command: Command) -> Result<Duration, Failure> {
    let program = command.get_program().to_string_lossy().into_owned();
    let fault = |message| Failure::new("probe", message, transaction::get_it_again());
    let started = Instant::now();
    let mut server = RpcClient::start(command)?;
    server.initialize("justaskme-doctor", json!({"elicitation": {"form": {}}}))?;
    let listed = server.request("tools/list", json!({}), |_| None)?;
    let startup = started.elapsed();

    let tools = || listed["tools"].as_array().into_iter().flatten();
    let is_listed = |name: &str| tools().any(|tool| tool["name"] == name);
    if let Some(missing) = ASK_TOOLS.into_iter().find(|name| !is_listed(name)) {
        return Err(fault(words::no_tool(program, missing)));
    }
    let call = json!({"name": TOOL, "arguments": question()});
    let answer = |frame: &Value| (frame["method"] == "elicitation/create").then(reply);
    let result = server.request("tools/call", call, answer)?;
    server.finish(GRACE);
    let result = &result["structuredContent"];
    let lost = words::answer_lost(program, &result["status"]);
    (result["answer"] == ANSWER)
        .then_some(startup)
        .ok_or(fault(lost))
}
