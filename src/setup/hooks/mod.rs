//! The entries that make a host run our hooks. Codex and Claude Code give them one shape:
//! `hooks.EVENT` lists groups, and a group has a `matcher` and a list of handlers, `hooks`.
//!
//! Codex asks for a new review of a handler that has changed in any way, so a release that
//! changes one makes every user review it again.

pub mod last_run;
mod line;
mod set;

use std::path::PathBuf;

use semver::Version;
use serde_json::{Value, json};

pub use set::{Hook, Hooks, as_argument, names};

use super::claim::{Claim, ClaimKind, ConfigEntry, Role};
use super::draft::Draft;
use super::host::Site;
use crate::SERVER_KEY;
use crate::edit::{Format, KeyPath};
use crate::env::Env;
use crate::error::Failure;
use crate::wording::command::NAME;
use crate::wording::{Text, hook_setup as words};

/// Longer than any question waits, so that our own limit ends a wait.
const TIMEOUT_SECONDS: u64 = 90_000;
const _: () = assert!(TIMEOUT_SECONDS * 1000 > crate::settings::MAX_TIMEOUT_MS);

/// How a host that has hooks takes them.
#[derive(Debug)]
pub struct HookSupport {
    /// The JSON file in its folder.
    pub file: &'static str,
    /// The matcher for its tools that run a shell command.
    pub shell_tools: &'static str,
    /// Whether it starts a hook in the user's shell, and not in `sh` or, on Windows, Git Bash.
    pub uses_users_shell: bool,
    /// Whether an open session goes on calling a hook that was removed.
    pub keeps_removed_hooks: bool,
    /// Whether it hides its own permission prompt while a hook waits.
    pub hides_its_prompt: bool,
    /// The step to take, if it runs a hook only once the person has trusted that text at that
    /// place in its list.
    pub how_to_trust: Option<fn(&Env) -> Text>,
    /// The copies of its program on this machine.
    pub programs: fn(&Env) -> Vec<PathBuf>,
    /// The variable that names its folder.
    pub folder_variable: &'static str,
    /// Its oldest release in which a hook is safe.
    pub oldest: fn(Hook) -> Version,
    /// Whether this release is known to run a command when the guard cannot start.
    pub fails_open: fn(&Version) -> bool,
    /// What keeps it from running our hooks, though it is not ours to change.
    pub obstacles: fn(&Site, &mut Draft) -> Vec<Failure>,
    /// What else the person should know once they are on.
    pub advice: fn(&Site, &mut Draft) -> Option<Text>,
}

/// A handler in a group of its own, after the user's groups.
#[derive(Clone, Debug)]
pub struct HookEntry {
    pub hook: Hook,
    /// Without the status message, which is written once: in another language it would be a change.
    pub handler: ConfigEntry,
    /// All that is added where the handler is missing.
    pub group: Value,
    /// The program and its arguments.
    words: Vec<String>,
}

impl HookSupport {
    pub fn path(&self, site: &Site) -> PathBuf {
        site.folder.join(self.file)
    }

    fn entry(&self, site: &Site, hook: Hook) -> HookEntry {
        let arguments = ["hook", hook.name(), "--host", site.host.name];
        let signs = [NAME.to_owned(), arguments.join(" ")];
        let groups = KeyPath::new(["hooks", hook.event()]);
        let key = groups.mentioning(&signs).key("hooks").mentioning(&signs);

        let mut words = vec![site.command()];
        words.extend(arguments.map(String::from));
        if site.variables().is_some() {
            words.extend(["--home".into(), site.data_dir.to_string_lossy().into()]);
        }
        // Not `args`: early versions of Claude Code drop it, as do programs that import its hooks.
        let line = line::for_this_system(&words, self.uses_users_shell);
        let mut value = json!({"type": "command", "command": line});
        if hook != Hook::Record {
            value["timeout"] = TIMEOUT_SECONDS.into();
        }
        if hook == Hook::Guard {
            // Otherwise the command runs when the guard is missing or killed.
            value["onFailure"] = "block".into();
        }
        HookEntry {
            hook,
            group: self.group(hook, value.clone()),
            words,
            handler: ConfigEntry {
                format: Format::Json,
                key,
                value,
                companion: None,
            },
        }
    }

    fn group(&self, hook: Hook, mut handler: Value) -> Value {
        let (matcher, status) = match hook {
            Hook::Guard => (
                Some(self.shell_tools.to_owned()),
                self.hides_its_prompt.then(words::holding),
            ),
            Hook::Approvals => (None, self.hides_its_prompt.then(words::asking_elsewhere)),
            Hook::CheckIn => (None, Some(words::waiting_for_reply())),
            Hook::Record => (Some(format!("^mcp__{SERVER_KEY}__.+")), None),
        };
        if let Some(status) = status {
            handler["statusMessage"] = status.shown().into();
        }
        match matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
            None => json!({"hooks": [handler]}),
        }
    }
}

impl HookEntry {
    /// Whether `handler` starts what ours does, as one line or with `args`.
    pub fn is_started_by(&self, handler: &Value) -> bool {
        handler["command"] == self.handler.value["command"]
            || (handler["command"] == self.words[0] && handler["args"] == json!(self.words[1..]))
    }
}

/// None in a host that has no hooks.
pub fn claims(site: &Site, hooks: Hooks) -> Vec<Claim> {
    let Some(support) = &site.host.hooks else {
        return Vec::new();
    };
    let kind = |hook| ClaimKind::Hook(support.entry(site, hook));
    let claim = |hook| Claim::new(Role::Hook, support.path(site), kind(hook));
    hooks.iter().map(claim).collect()
}
