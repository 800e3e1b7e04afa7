//! opencode.

use std::path::MAIN_SEPARATOR;

use super::prelude::*;
use crate::disk;
use crate::setup::claim::{ClaimKind, ConfigEntry, Role};

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["opencode"],
        warnings,
        ..Host::new("opencode", "opencode", folder, claims)
    },
    checks: &UsualChecks {
        keys: EntryKeys {
            variables: "environment",
            ..common::KEYS
        },
        project_config: Some("opencode.json"),
        borrowed_skills: Some(".claude/skills"),
        ..common::CHECKS
    },
    client: McpClient::new("opencode", |it| it.starts_with("opencode"), Unlimited),
    dialect: None,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    match env.path("OPENCODE_CONFIG_DIR") {
        Some(folder) => Ok(folder),
        None => Ok(common::folder(env, "XDG_CONFIG_HOME", ".config")?.join("opencode")),
    }
}

fn claims(site: &Site, choices: Choices, files: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let command = [site.command(), "serve".into()];
    let mut server = json!({"type": "local", "command": command, "timeout": CALL_LIMIT_MS});
    if let Some(variables) = site.variables() {
        server["environment"] = variables;
    }
    let config = config_for(site, &server_key(), files);
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend(rule(site, choices.rule(), files));
    let entry = Claim::registration(config, Format::Jsonc, server_key(), server);
    claims.push(entry);
    Ok(claims)
}

fn warnings(site: &Site, _: Choices, files: &mut Draft) -> Vec<Failure> {
    let key = server_key().key("enabled");
    let config = config_for(site, &key, files);
    let enabled = Setting::read(files, &config, Format::Jsonc, &key);
    let off = enabled.filter(|switch| switch.value == false);
    let mut warnings = Vec::from_iter(off.map(|switch| switch.obstacle(site, words::set_true())));
    warnings.extend(denial(site, files));
    warnings
}

/// The last rule that fits a tool decides, and those in `tools` come before those in `permission`.
fn denial(site: &Site, files: &mut Draft) -> Option<Failure> {
    let tool = format!("{SERVER_KEY}_{}", common::MAIN_TOOL);
    let mut deciding = None;
    for (table, allowing) in [("tools", "true"), ("permission", "\"allow\"")] {
        let key = KeyPath::new([table]);
        for config in configs(site).iter().rev() {
            let Some(rules) = Setting::read(files, config, Format::Jsonc, &key) else {
                continue;
            };
            let fix = words::add_last_rule(SERVER_KEY, allowing, table);
            let Some(patterns) = rules.value.as_object() else {
                let fix = words::write_as_table(&rules.value, SERVER_KEY, allowing);
                deciding = Some((rules, fix));
                continue;
            };
            let last = patterns.keys().rfind(|it| common::matches(it, &tool));
            let rule =
                last.and_then(|it| Setting::read(files, config, Format::Jsonc, &key.key(it)));
            deciding = rule.map(|rule| (rule, fix)).or(deciding);
        }
    }
    let (rule, fix) = deciding?;
    let denies = rule.value == false || rule.value == "deny" || rule.value["*"] == "deny";
    denies.then(|| rule.denial(site, fix))
}

fn configs(site: &Site) -> [PathBuf; 3] {
    ["opencode.jsonc", "opencode.json", "config.json"].map(|name| site.folder.join(name))
}

fn server_key() -> KeyPath {
    KeyPath::new(["mcp", SERVER_KEY])
}

/// A file of our own, named in `instructions`. An `AGENTS.md` here would hide the user's
/// `~/.claude/CLAUDE.md` from opencode.
fn rule(site: &Site, text: &str, files: &mut Draft) -> [Claim; 2] {
    let file = site.folder.join("justaskme.md");
    let name = match file.strip_prefix(&site.home) {
        Ok(inside) => format!(
            "~/{}",
            inside.to_string_lossy().replace(MAIN_SEPARATOR, "/")
        ),
        Err(_) => file.to_string_lossy().into_owned(),
    };
    let list = KeyPath::new(["instructions"]);
    let entry = ConfigEntry {
        format: Format::Jsonc,
        key: list.item(&name),
        value: name.into(),
        companion: None,
    };
    let config = config_for(site, &list, files);
    [
        Claim::rule_file(file, text),
        Claim::new(Role::Rule, config, ClaimKind::Entry(entry)),
    ]
}

/// opencode merges these files, and a key in an earlier one hides the same key in a later one.
/// So a key is edited where it is, and a new one goes into the first file that exists.
fn config_for(site: &Site, key: &KeyPath, files: &mut Draft) -> PathBuf {
    let configs = configs(site);
    let has_key = |path: &&PathBuf| Setting::read(files, path, Format::Jsonc, key).is_some();
    let [jsonc, json, _legacy] = &configs;
    let fresh = if disk::exists(jsonc) { jsonc } else { json };
    configs.iter().find(has_key).unwrap_or(fresh).clone()
}
