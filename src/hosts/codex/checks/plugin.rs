//! The plugin: its listing in the marketplace, its source, and the copy that Codex loads.

use std::path::{Path, PathBuf};

use semver::Version;

use super::layers::Layers;
use crate::SERVER_KEY;
use crate::disk::{self, Node};
use crate::doctor::checks::Inspection;
use crate::doctor::facts::{Drift, Facts};
use crate::doctor::file::ConfigFile;
use crate::doctor::finding::{Finding, REGISTRATION, Topic, or_healthy};
use crate::doctor::program;
use crate::doctor::server::{self, ServerEntry};
use crate::edit::{Format, KeyPath};
use crate::error::Failure;
use crate::hosts::codex::entry;
use crate::hosts::codex::plugin::{SERVERS_FILE, is_ours, marketplace_file, marketplace_name};
use crate::hosts::codex::tables::overrides;
use crate::setup::claim::{ClaimKind, Role, starts_us};
use crate::setup::draft::Draft;
use crate::setup::plan::Step;
use crate::setup::receipt::RecordedKind;
use crate::wording::{doctor, doctor_codex as words, doctor_report as report};

pub const MARKETPLACE: Topic = Topic("marketplace", report::marketplace);
pub const PLUGIN: Topic = Topic("plugin", report::plugin);

/// Codex accepts these in a plugin's table, and obeys none.
const IGNORED_OVERRIDES: [&str; 6] = [
    "command",
    "args",
    "env",
    "env_vars",
    "tool_timeout_sec",
    "startup_timeout_sec",
];

pub fn inspect(facts: Facts, layers: &Layers, registration: &KeyPath) -> Inspection {
    let planned = |role| facts.plan.steps(role).next();
    let (Some((source, source_step)), Some((cache, cache_step))) =
        (planned(Role::PluginSource), planned(Role::PluginCache))
    else {
        return Inspection::default();
    };
    let ClaimKind::Owned(plugin) = &source.kind else {
        return Inspection::default();
    };
    let mut problems = Vec::from_iter(listing(facts));
    problems.extend(match source_step {
        Ok(step) => step.and_then(|step| stale_source(&source.path, step)),
        Err(failure) => Some(MARKETPLACE.failed(failure.clone()).into_warning()),
    });
    problems.extend(missing_marketplaces(layers));
    let listed = MARKETPLACE.found(marketplace_file(facts.site).display());
    let mut findings = or_healthy(problems, listed);

    let (finding, servers) = cached_copy(&cache.path, cache_step, plugin);
    findings.push(finding);
    let table = overrides(registration);
    findings.extend(layers.user().and_then(|it| ignored_override(it, &table)));
    let Some(servers) = servers else {
        return Inspection::from(findings).and([program::installed_copy(facts)]);
    };
    let hidden = layers.all.iter().flat_map(|layer| {
        let found = server::filters(&layer.file, &table, &entry::KEYS);
        found.into_iter().map(|it| layer.scope.qualify(it))
    });
    let server = ServerEntry {
        file: &servers,
        key: &server_key(),
        keys: &entry::KEYS,
        wanted: &entry::server(facts.site),
        portable: None,
    };
    server.inspect(facts, hidden.collect()).after(findings)
}

fn server_key() -> KeyPath {
    KeyPath::new(["mcpServers", SERVER_KEY])
}

fn listing(facts: Facts) -> Option<Finding> {
    let (claim, wanted) = facts.entry(Role::Marketplace)?;
    let file = ConfigFile::read(&claim.path, wanted.format).ok()?;
    let at = file.at(&wanted.key);
    let message = match file.get(&wanted.key) {
        Some(found) if found["source"]["path"] == wanted.value["source"]["path"] => return None,
        Some(_) => words::listed_elsewhere(at),
        None => words::not_listed(at),
    };
    Some(MARKETPLACE.drifted(message))
}

fn stale_source(folder: &Path, step: &Step) -> Option<Finding> {
    // Behind a link the plan does not look.
    if folder.is_symlink() && folder.is_dir() {
        return None;
    }
    let message = match Drift::at(folder, step.node_before(), step.node_after()?)? {
        Drift::Missing(path) => words::source_missing(path.display()),
        Drift::Differs(path) => words::source_changed(path.display()),
    };
    Some(MARKETPLACE.drifted(message))
}

/// Also returns its file of servers, if that would start justaskme.
fn cached_copy(
    cache: &Path,
    step: Result<Option<&Step>, &Failure>,
    wanted: &Node,
) -> (Finding, Option<ConfigFile>) {
    let broken = |message| (PLUGIN.damaged(message), None);
    let Some(loaded) = loaded_version(cache) else {
        return broken(words::cache_empty(cache.display()));
    };
    if !is_ours(&loaded) && !disk::list(&loaded).is_empty() {
        return broken(words::cache_not_ours(loaded.display()));
    }
    let path = loaded.join(SERVERS_FILE);
    let servers = ConfigFile::read(&path, Format::Json).ok().filter(|file| {
        // Codex drops the server without a word if the file begins with a BOM.
        let has_bom = file.document.text().starts_with('\u{feff}');
        !has_bom && file.get(&server_key()).is_some_and(|it| starts_us(&it))
    });
    if servers.is_none() {
        return broken(words::servers_damaged(path.display()));
    }
    let step = match step {
        Ok(step) => step,
        Err(failure) => return (PLUGIN.failed(failure.clone()).into_warning(), servers),
    };
    let before = step.and_then(|step| step.node_before()?.get(loaded.file_name()?));
    // Behind a link the plan does not look.
    let before = before.filter(|node| matches!(node, Node::Folder { .. }));
    let message = match before.and_then(|_| Drift::at(&loaded, before, wanted)) {
        Some(Drift::Missing(path)) => doctor::missing(path.display()),
        Some(Drift::Differs(path)) => words::cache_changed(path.display()),
        None => return (PLUGIN.found(cache.display()), servers),
    };
    (PLUGIN.drifted(message), servers)
}

/// Of the versions in a plugin's cache, Codex loads `local`, else the highest.
pub fn loaded_version(cache: &Path) -> Option<PathBuf> {
    let versions = disk::list(cache).into_iter().filter(|path| path.is_dir());
    versions.max_by_key(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (name == "local", Version::parse(&name).ok())
    })
}

fn missing_marketplaces(layers: &Layers) -> Vec<Finding> {
    let (Some(config), marketplaces) = (layers.user(), KeyPath::new(["marketplaces"])) else {
        return Vec::new();
    };
    let check = |name: &str| {
        let key = marketplaces.key(name);
        let entry = config
            .get(&key)
            .filter(|entry| entry["source_type"] == "local")?;
        let folder = entry["source"].as_str()?;
        let message = words::marketplace_gone(config.at(&key), folder);
        let is_there = config.path.with_file_name("").join(folder).exists();
        (!is_there).then(|| MARKETPLACE.warn(message, words::restore_marketplace(key)))
    };
    let names = config.document.keys(&marketplaces);
    names.into_iter().filter_map(check).collect()
}

fn ignored_override(config: &ConfigFile, table: &KeyPath) -> Option<Finding> {
    let name = (IGNORED_OVERRIDES.into_iter()).find(|name| config.has(&table.key(*name)))?;
    let message = words::ignored_override(config.at(&table.key(name)), name);
    Some(PLUGIN.warn(message, words::use_our_config()))
}

/// The plugin's id holds the marketplace's name, so after a renaming it is not where we look.
pub fn renamed_marketplace(facts: Facts, config: &ConfigFile) -> Option<Finding> {
    let mut recorded = facts.receipt?.claims.iter();
    let key = recorded.find_map(|recorded| match &recorded.kind {
        RecordedKind::Entry(entry) if recorded.role == Role::Registration => Some(&entry.key),
        _ => None,
    })?;
    let plugins = KeyPath::new(["plugins"]);
    let mut ids = config.document.keys(&plugins).into_iter();
    let (_, was) = ids.find(|id| plugins.key(*id) == *key)?.split_once('@')?;
    let now = marketplace_name(facts.site, &mut Draft::default()).ok()?;
    let path = marketplace_file(facts.site);
    let message = words::marketplace_renamed(config.at(key), path.display(), was, now);
    Some(REGISTRATION.warn(message, doctor::run(facts.site.command_to("install"))))
}
