//! The four writes that leave Codex as `codex plugin add` would, with no `codex` at hand.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::entry;
use crate::disk::{self, Node};
use crate::edit::{Format, KeyPath};
use crate::error::Failure;
use crate::setup::assets;
use crate::setup::claim::{Claim, ClaimKind, ConfigEntry, Location, Role, starts_us};
use crate::setup::draft::Draft;
use crate::setup::host::{SharedListing, Site};
use crate::setup::receipt::Receipt;
use crate::wording::{agents as words, files};
use crate::{SERVER_KEY, VERSION};

pub const NAME: &str = "just-ask-me";
pub const DEFAULT_MARKETPLACE: &str = "personal";
pub const SERVERS_FILE: &str = ".mcp.json";
const HASH_LENGTH: usize = 12;

pub fn claims(site: &Site, files: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let marketplace = marketplace_name(site, files)?;
    let (version, plugin) = build(site);
    let source = source(site);
    if let Some(found) = files.node(&source)?
        && found.children().any(|(name, _)| name != ".DS_Store")
        && found.children().all(|(name, _)| plugin.get(name).is_none())
    {
        let message = words::not_our_plugin(source.display());

        return Err(Failure::new("in_the_way", message, files::move_away()));
    }
    let listing = ConfigEntry {
        format: Format::Json,
        key: listing_key(NAME),
        value: json!({
            "name": NAME,
            "source": {"source": "local", "path": listed_path(site)},
            "policy": {"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
            "category": "Productivity",
        }),
        companion: Some(("name", DEFAULT_MARKETPLACE.into())),
    };
    let cache = cache_root(site).join(&marketplace).join(NAME);
    let versions = Node::folder([(version, plugin.clone())]);
    let (key, enabled) = (key(&marketplace), json!({"enabled": true}));
    let listing = ClaimKind::Entry(listing);
    Ok(vec![
        Claim::new(Role::PluginSource, source, ClaimKind::Owned(plugin)),
        Claim::new(Role::PluginCache, cache, ClaimKind::Owned(versions)),
        Claim::new(Role::Marketplace, marketplace_file(site), listing),
        Claim::registration(entry::config(site), Format::Toml, key, enabled),
    ])
}

pub fn key(marketplace: &str) -> KeyPath {
    KeyPath::new(["plugins".to_owned(), format!("{NAME}@{marketplace}")])
}

pub fn listing_key(plugin: &str) -> KeyPath {
    KeyPath::new(["plugins"]).element("name", plugin)
}

pub fn cache_root(site: &Site) -> PathBuf {
    site.folder.join("plugins").join("cache")
}

pub fn marketplace_file(site: &Site) -> PathBuf {
    personal_folder(site).join("marketplace.json")
}

fn personal_folder(site: &Site) -> PathBuf {
    site.home.join(".agents").join("plugins")
}

/// The name of the personal marketplace, which becomes part of a path and of the plugin's id.
pub fn marketplace_name(site: &Site, files: &mut Draft) -> Result<String, Failure> {
    let (path, key) = (marketplace_file(site), KeyPath::new(["name"]));
    let document = files.document(&path, Format::Json)?;
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    match document.get(&key) {
        None => Ok(DEFAULT_MARKETPLACE.into()),
        Some(Value::String(name)) if !name.is_empty() && name.chars().all(is_plain) => Ok(name),
        Some(_) => Err(Failure::new(
            "bad_marketplace",
            words::bad_marketplace_name(path.display(), document.line(&key).unwrap_or(1)),
            words::rename_or_direct(),
        )),
    }
}

/// A marketplace can name only folders under the home folder.
fn source(site: &Site) -> PathBuf {
    let inside = site.data_dir.strip_prefix(&site.home);
    let usual = site.data_dir.join("plugin");
    let can_be_named = inside.is_ok_and(|inside| inside.iter().all(|name| name != ".."));
    match can_be_named && !is_foreign(site, &usual) {
        true => usual,
        false => personal_folder(site).join(NAME),
    }
}

/// Whether something is there that neither its content nor a receipt shows to be our plugin.
fn is_foreign(site: &Site, folder: &Path) -> bool {
    let is_unused = || {
        let mut contents = disk::list(folder).into_iter();
        folder.is_dir() && contents.all(|path| path.ends_with(".DS_Store"))
    };
    let is_recorded = || {
        let (receipts, location) = (Receipt::all(site.env), Location::new(folder, None));
        (receipts.iter().flatten()).any(|(_, receipt)| receipt.at(&location).is_some())
    };
    disk::exists(folder) && !is_ours(folder) && !is_unused() && !is_recorded()
}

/// The source as the marketplace names it.
pub fn listed_path(site: &Site) -> String {
    let source = source(site);
    let names = source.strip_prefix(&site.home).unwrap_or(&source).iter();
    names.fold(".".into(), |path, name| {
        format!("{path}/{}", name.display())
    })
}

/// The plugin and its version. Codex ignores an edit under the same version, so the version
/// carries a hash of the content.
fn build(site: &Site) -> (String, Node) {
    let pretty = |value: &Value| Node::file(format!("{value:#}\n"));
    let manifest_path = Path::new(".codex-plugin").join("plugin.json");
    let mut manifest: Value = serde_json::from_str(assets::PLUGIN_MANIFEST).unwrap_or_default();
    let servers = json!({"mcpServers": {SERVER_KEY: entry::server(site)}});
    let mut plugin = Node::folder([
        (SERVERS_FILE, pretty(&servers)),
        ("skills", assets::skills()),
    ]);
    plugin.insert(&manifest_path, pretty(&manifest));
    let version = format!("{VERSION}+{}", &plugin.digest()[..HASH_LENGTH]);
    manifest["version"] = version.clone().into();
    plugin.insert(&manifest_path, pretty(&manifest));
    (version, plugin)
}

/// The server that a plugin folder registers under our key.
pub fn server_in(folder: &Path) -> Option<Value> {
    let text = std::fs::read_to_string(folder.join(SERVERS_FILE)).ok()?;
    let servers: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let servers = servers.get("mcpServers").unwrap_or(&servers);
    servers.get(SERVER_KEY).cloned()
}

pub fn cached_server(cache: &Path) -> Option<Value> {
    disk::list(cache).iter().find_map(|it| server_in(it))
}

/// Codex refreshes a plugin from its listing, so the homes that have its id cannot differ.
pub fn listing_warning(site: &Site, listing: &SharedListing) -> Option<Failure> {
    let (file, other) = (listing.file.display(), &listing.other);
    let (message, fix) = match listing.value["source"]["path"] == listed_path(site) {
        false if listing.was_restored => (
            words::lists_original_again(other, file),
            words::keep_with_direct(),
        ),
        true if listing.returned.iter().any(|path| path.ends_with(NAME)) => (
            words::still_lists_us(file, other),
            words::restore_there_too(),
        ),
        _ => return None,
    };
    Some(Failure::new("shared_listing", message, fix))
}

/// The original has our plugin's id, so only the content or the form of the version tells.
pub fn is_ours(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_hash =
        |hash: &str| hash.len() == HASH_LENGTH && hash.bytes().all(|b| b.is_ascii_hexdigit());
    let has_our_version = name.split_once('+').is_some_and(|(_, hash)| is_hash(hash));
    (has_our_version && !folder.join("server").exists())
        || server_in(folder).is_some_and(|server| starts_us(&server))
}

/// Such a folder is neither a skill nor a version of a plugin.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
