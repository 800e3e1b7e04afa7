//! The traces that the Node and Python JustAskMe leaves in Codex.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::entry;
use super::plugin::is_hidden;
use super::plugin::{self, DEFAULT_MARKETPLACE, NAME};
use crate::edit::{Document, Format, KeyPath};
use crate::error::Failure;
use crate::setup::draft::Draft;
use crate::setup::host::Site;
use crate::setup::old::{self, OldRegistration};
use crate::setup::receipt::Receipt;
use crate::wording::migrate as words;
use crate::{SERVER_KEY, disk};

const PLUGIN_NAMES: [&str; 2] = [NAME, "codex-human-input-mcp"];
/// The marketplaces of its own repository, which offer nothing else.
const MARKETPLACES: [&str; 2] = ["justaskme", "eliotok-human-input"];

/// Where two give a variable different values, the one that Codex obeyed comes first.
pub fn find(site: &Site, files: &mut Draft) -> Result<Vec<OldRegistration>, Failure> {
    // A marketplace that does not parse offers nothing, and must not stop `--direct`.
    let listings = listings(site, files).unwrap_or_default();
    let personal = plugin::marketplace_name(site, files);
    let personal = personal.as_deref().unwrap_or(DEFAULT_MARKETPLACE);
    let has_our_name = listings.iter().any(|(name, _)| *name == NAME);

    let path = entry::config(site);
    let config = files.document(&path, Format::Toml)?;
    let server = OldRegistration::server(&path, config, Format::Toml, &entry::server_key());
    let mut found = Vec::from_iter(server);
    found.extend(caches(site));
    found.extend(listings.into_iter().map(|(_, listing)| listing));
    found.extend(tables(site, config, personal, has_our_name));
    for name in MARKETPLACES {
        let key = KeyPath::new(["marketplaces", name]);
        if config.line(&key).is_some() {
            let what = words::marketplace(name);
            found.push(OldRegistration::entry(
                what,
                &path,
                config,
                Format::Toml,
                &key,
            ));
        }
    }
    Ok(found)
}

/// Its entries in the personal marketplace.
fn listings(
    site: &Site,
    files: &mut Draft,
) -> Result<Vec<(&'static str, OldRegistration)>, Failure> {
    let path = plugin::marketplace_file(site);
    let marketplace = files.document(&path, Format::Json)?;
    let listing = |name| {
        let key = plugin::listing_key(name);
        let source = &marketplace.get(&key)?["source"];
        let source = source["path"].as_str().or(source.as_str()).unwrap_or("");
        let folder = site.home.join(source);
        if name == NAME && (source == plugin::listed_path(site) || plugin::is_ours(&folder)) {
            return None;
        }
        let what = words::listing(name);
        let mut old = OldRegistration::entry(what, &path, marketplace, Format::Json, &key);
        old.variables = variables_in(&folder);
        old.note = Some(words::shared_marketplace(path.display()));
        Some((name, old))
    };
    Ok(PLUGIN_NAMES.into_iter().filter_map(listing).collect())
}

/// Its copies in Codex's cache. Their versions are higher than ours, and would win.
fn caches(site: &Site) -> Vec<OldRegistration> {
    let mut found = Vec::new();
    for marketplace in disk::list(&plugin::cache_root(site)) {
        for name in PLUGIN_NAMES {
            let cache = marketplace.join(name);
            let theirs =
                versions(&cache).filter(|version| name != NAME || !plugin::is_ours(version));
            let theirs: Vec<_> = theirs.collect();
            if !theirs.is_empty() {
                let mut old = OldRegistration::node(words::cached_plugin(name), cache);
                let newest_first = theirs.iter().rev();
                old.variables = newest_first.flat_map(|it| variables_in(it)).collect();
                found.push(old);
            }
        }
    }
    found
}

fn versions(cache: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let versions = disk::list(cache).into_iter();
    versions.filter(|version| !is_hidden(version) && !disk::list(version).is_empty())
}

/// Its tables under `plugins`. One with our id is judged by what that id would load.
fn tables(site: &Site, config: &Document, personal: &str, is_listed: bool) -> Vec<OldRegistration> {
    let plugins = KeyPath::new(["plugins"]);
    let receipt = Receipt::read(site).found();
    let table = |id: &str| {
        let (name, marketplace) = id
            .split_once('@')
            .filter(|(name, _)| PLUGIN_NAMES.contains(name))?;
        let key = plugins.key(id);
        let (what, path) = (words::plugin(id), entry::config(site));
        let mut old = OldRegistration::entry(what, &path, config, Format::Toml, &key);
        let cached: Vec<_> =
            versions(&plugin::cache_root(site).join(marketplace).join(name)).collect();
        let is_ours = match &cached[..] {
            _ if name != NAME => false,
            [] if marketplace == personal => !is_listed,
            [] => {
                marketplace == DEFAULT_MARKETPLACE
                    || receipt
                        .as_ref()
                        .is_some_and(|receipt| receipt.at(&old.location()).is_some())
            }
            cached => cached.iter().all(|version| plugin::is_ours(version)),
        };
        let server = config.get(&key.key("mcp_servers").key(SERVER_KEY));
        old.variables = old::variables_of(&server.unwrap_or_default());
        old.written = Some(json!({"enabled": true}));
        (!is_ours).then_some(old)
    };
    Vec::from_iter(config.keys(&plugins).into_iter().filter_map(table))
}

fn variables_in(plugin: &Path) -> Vec<(String, String)> {
    old::variables_of(&plugin::server_in(plugin).unwrap_or(Value::Null))
}
