//! What hosts have in common, above all those with a JSON config.

mod checks;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::SERVER_KEY;
use crate::edit::{Format, KeyPath};
use crate::env::Env;
use crate::error::Failure;
use crate::settings::MAX_TIMEOUT_MS;
use crate::setup::claim::Claim;
use crate::setup::draft::Draft;
use crate::setup::host::Site;
use crate::wording::{Text, agents as words};
pub use checks::{CHECKS, KEYS, UsualChecks};

/// A host's limit on one call: a minute more than our longest wait, so that ours ends first.
pub const CALL_LIMIT_MS: u64 = MAX_TIMEOUT_MS + 60_000;

/// The folder that `variable` names, or else `default` in the home folder.
pub fn folder(env: &Env, variable: &str, default: &str) -> Result<PathBuf, Failure> {
    match env.path(variable) {
        Some(folder) => Ok(folder),
        None => Ok(env.home()?.join(default)),
    }
}

pub fn server_key() -> KeyPath {
    KeyPath::new(["mcpServers", SERVER_KEY])
}

/// The usual entry under `mcpServers`, with the host's own keys `extra`.
pub fn registration(site: &Site, path: PathBuf, format: Format, extra: Value) -> Claim {
    let mut server = json!({"command": site.command(), "args": ["serve"]});
    if let Some(variables) = site.variables() {
        server["env"] = variables;
    }
    for (key, value) in extra.as_object().into_iter().flatten() {
        server[key] = value.clone();
    }
    Claim::registration(path, format, server_key(), server)
}

/// A value in one of the host's files, and where it stands.
pub struct Setting {
    pub value: Value,
    at: String,
}

impl Setting {
    /// A file that cannot be read has no settings; if we need it, its claim says why.
    pub fn read(files: &mut Draft, path: &Path, format: Format, key: &KeyPath) -> Option<Self> {
        let document = files.document(path, format).ok()?;
        Some(Self {
            value: document.get(key)?,
            at: format!("{}:{}", path.display(), document.line(key)?),
        })
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        let items = self.value.as_array().into_iter().flatten();
        items.filter_map(Value::as_str)
    }

    pub fn lists_us(&self) -> bool {
        self.strings().any(|name| name == SERVER_KEY)
    }

    /// The warning for a setting that keeps the host from starting the server.
    pub fn obstacle(self, site: &Site, fix: Text) -> Failure {
        let message = words::keeps_from_starting(self.at, site.host.title);
        Failure::new("disabled", message, fix)
    }

    /// The warning for a rule that keeps the model from calling the tools.
    pub fn denial(self, site: &Site, fix: Text) -> Failure {
        let message = words::keeps_from_tools(self.at, site.host.title);
        Failure::new("denied", message, fix)
    }
}

/// The tool by which a host's permission rules are judged.
pub const MAIN_TOOL: &str = "ask_choice";

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn matches(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = parts.next().and_then(|first| name.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The `mcp.allowed` and `mcp.excluded` lists of Gemini CLI and its descendants.
pub fn server_list_obstacles(site: &Site, path: &Path, files: &mut Draft) -> Vec<Failure> {
    let mut list = |name| Setting::read(files, path, Format::Jsonc, &KeyPath::new(["mcp", name]));
    let allowed = list("allowed").filter(|list| list.strings().count() > 0 && !list.lists_us());
    let excluded = list("excluded").filter(Setting::lists_us);
    let obstacles = [
        allowed.map(|list| list.obstacle(site, words::add_to_list())),
        excluded.map(|list| list.obstacle(site, words::remove_from_list())),
    ];
    obstacles.into_iter().flatten().collect()
}
