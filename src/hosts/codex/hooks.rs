//! Our hooks go in `hooks.json`. In the plugin, each upgrade would need a new review.

use semver::Version;

use super::checks::system_folder;
use super::desktop;
use super::entry::config;
use crate::hosts::hook_call::HookHost;
use crate::hosts::prelude::*;
use crate::setup::hooks::{Hook, HookSupport};
use crate::wording::{Text, hook_setup};

const FILE: &str = "hooks.json";

pub const SUPPORT: HookSupport = HookSupport {
    file: FILE,
    shell_tools: "^Bash$",
    uses_users_shell: true,
    keeps_removed_hooks: true,
    hides_its_prompt: HOST.hides_its_prompt,
    how_to_trust: Some(desktop::how_to_trust),
    programs: desktop::all_programs,
    folder_variable: "CODEX_HOME",
    oldest,
    fails_open: |version| *version < Version::new(0, 173, 0),
    obstacles,
    advice: two_files,
};

pub const HOST: HookHost = HookHost {
    name: "codex",
    title: "Codex",
    hides_its_prompt: true,
    // It takes `ask` for a fault, and runs the command.
    takes_ask: false,
    names_its_shell: false,
    read_writings: super::writings::read,
    read_session: |call, _| super::turn::session(call),
    read_thread: super::thread::of_hook,
    has_call: |_, _| false,
    earlier_input: |_| None,
    read_turn: |call, _| super::turn::read(call),
    continuation: |_, _, instruction| json!({"decision": "block", "reason": instruction}),
    own_questions: |_| None,
    allow: |_, _| json!({"behavior": "allow"}),
};

/// Found by running each hook in the releases on both sides.
fn oldest(hook: Hook) -> Version {
    match hook {
        // The first that has a review of hooks, and says whether it runs them.
        Hook::Guard | Hook::Approvals => Version::new(0, 129, 0),
        Hook::Record => Version::new(0, 135, 0),
        // Before it, a hook cannot tell that a person started the turn.
        Hook::CheckIn => Version::new(0, 162, 0),
    }
}

fn obstacles(site: &Site, files: &mut Draft) -> Vec<Failure> {
    let (path, system) = (site.folder.join(FILE), system_folder(site.env));
    let own = Stack::new(Format::Json).global(path.clone());
    let mut found = own.unreadable(site, files, &[Refused::Bom]);
    if let Ok(document) = files.document(&path, Format::Json) {
        let mut keys = document.keys(&KeyPath::default()).into_iter();
        let unknown = keys.find(|key| !["hooks", "description"].contains(key));
        found.extend(unknown.map(|key| KeyPath::new([key])).map(|key| {
            let at = format!("{}:{}", path.display(), document.line(&key).unwrap_or(1));
            let message = hook_setup::unknown_key(at, key);
            Failure::new(obstacles::NO_HOOKS, message, hook_setup::move_key())
        }));
    }
    let requirements = Stack::new(Format::Toml).global(system.join("requirements.toml"));
    let configs = Stack::new(Format::Toml)
        .global(system.join("config.toml"))
        .global(config(site))
        .global(system.join("managed_config.toml"))
        .global(system.join("requirements.toml"));
    // The second is the feature's older name.
    let features = ["hooks", "codex_hooks"].map(|name| KeyPath::new(["features", name]));
    let feature = (features.iter()).find_map(|key| Some((key, configs.strongest(files, key)?)));
    if let Some((key, setting)) = feature.filter(|(_, setting)| setting.value == false) {
        found.push(setting.stops_hooks(site, key, hook_setup::remove_setting()));
    }
    let key = KeyPath::new(["allow_managed_hooks_only"]);
    let managed = requirements.set_to(files, &key, true);
    found.extend(managed.map(|it| it.stops_hooks(site, &key, hook_setup::ask_administrator())));
    found
}

/// Ours stay out of the config even then: tools that switch providers replace that file.
fn two_files(site: &Site, files: &mut Draft) -> Option<Text> {
    let (config, hooks) = (config(site), KeyPath::new(["hooks"]));
    let document = files.document(&config, Format::Toml).ok()?;
    // Codex keeps its trust in `state`.
    let is_used = |event: &&str| *event != "state" && document.count(&hooks.key(*event)) > 0;
    (document.keys(&hooks).iter().any(is_used))
        .then(|| hook_setup::two_files(config.display(), site.folder.join(FILE).display()))
}
