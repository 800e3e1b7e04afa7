//! What keeps Claude Code from running our hooks. One wrong value makes it skip all of a file.

use serde_json::Value;

use super::settings::{managed, settings};
use crate::doctor::file::ConfigFile;
use crate::doctor::finding::{Finding, HOOKS};
use crate::doctor::probe;
use crate::hosts::prelude::*;
use crate::process;
use crate::text;
use crate::wording::hook_setup;

pub const FILE: &str = "settings.json";

pub fn obstacles(site: &Site, files: &mut Draft) -> Vec<Failure> {
    let key = KeyPath::new(["disableAllHooks"]);
    let disabled = settings(site).set_to(files, &key, true);
    let mut found =
        Vec::from_iter(disabled.map(|it| it.stops_hooks(site, &key, hook_setup::remove_setting())));
    let policy = Stack::new(Format::Json).global(managed(site).join("managed-settings.json"));
    for key in ["allowManagedHooksOnly", "strictPluginOnlyCustomization"] {
        let key = KeyPath::new([key]);
        let applies = |it: &Setting| it.value == true || it.strings().any(|it| it == "hooks");
        let setting = policy.strongest(files, &key).filter(applies);
        found.extend(setting.map(|it| it.stops_hooks(site, &key, hook_setup::ask_administrator())));
    }
    found.extend(misshapen_group(site, files));
    found
}

fn misshapen_group(site: &Site, files: &mut Draft) -> Option<Failure> {
    let (path, hooks) = (site.folder.join(FILE), KeyPath::new(["hooks"]));
    let document = files.document(&path, Format::Json).ok()?;
    for (event, groups) in document.get(&hooks)?.as_object()? {
        let mut groups = groups.as_array().into_iter().flatten();
        if let Some(index) = groups.position(|group| !is_group(group)) {
            let key = hooks.key(event);
            let at = format!(
                "{}:{}",
                path.display(),
                document.line_of_element(&key, index)?
            );
            let message = hook_setup::misshapen(at, format!("{key}[{index}]"));
            return Some(Failure::new(
                obstacles::NO_HOOKS,
                message,
                hook_setup::correct_group(),
            ));
        }
    }
    None
}

fn is_group(group: &Value) -> bool {
    let is_handler = |handler: &Value| {
        handler["type"].is_string()
            && (handler["type"] != "command" || handler["command"].is_string())
            && handler.get("timeout").is_none_or(Value::is_number)
    };
    let handlers = group["hooks"].as_array();
    group.get("matcher").is_none_or(Value::is_string)
        && handlers.is_some_and(|handlers| handlers.iter().all(is_handler))
}

/// Asks Claude Code itself, which alone knows all of its settings. With no prompt it calls no
/// model, and with `--bare` it starts no hook or server.
pub fn refused_setting(site: &Site) -> Option<Finding> {
    let (path, scratch) = (site.folder.join(FILE), probe::scratch_data_dir().ok()?);
    let mut command = process::quiet_command(site.env.which("claude")?);
    command.args(["--bare", "--print", "--settings"]).arg(&path);
    command.current_dir(scratch.path());
    command.env("CLAUDE_CONFIG_DIR", scratch.path());
    command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let said = probe::output(command, b"").ok()?.stderr;
    let said = String::from_utf8_lossy(&said);
    // A heading, and then indented lines such as `PATH (hooks.Stop.0): CAUSE`.
    let mut lines = said.lines();
    lines.find(|line| line.contains("did not load"))?;
    let mut listed = lines.take_while(|line| line.starts_with(' '));
    let ours = format!("{} (", path.display());
    let (key, _) =
        listed.find_map(|line| line.trim_start().strip_prefix(&ours)?.split_once("):"))?;
    let names = key
        .split('.')
        .take_while(|name| name.parse::<usize>().is_err());
    let at = ConfigFile::read(&path, Format::Json)
        .ok()?
        .at(&KeyPath::new(names));
    let message = hook_setup::misshapen(at, text::one_line(key));
    Some(HOOKS.fail(message, hook_setup::correct_setting()))
}
