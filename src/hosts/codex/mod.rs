//! Codex: a plugin in the personal marketplace or, with `--direct`, a plain server entry.

mod approval;
mod checks;
mod entry;
mod original;
mod plugin;
mod tables;

use std::path::PathBuf;

use super::common;
use super::support::Support;
use crate::disk;
use crate::edit::{Format, KeyPath, block};
use crate::env::Env;
use crate::error::Failure;
use crate::setup::claim::{Claim, starts_us};
use crate::setup::draft::Draft;
use crate::setup::host::{Choices, Host, Site};
use entry::{config, server, server_key};

const OVERRIDE: &str = "AGENTS.override.md";

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["codex"],
        warnings,
        rule_override: Some(OVERRIDE),
        old_registrations: original::find,
        stray_keys: tables::strays,
        carried_keys: tables::carried,
        cached_server: plugin::cached_server,
        listing_warning: plugin::listing_warning,
        ..Host::new("codex", "Codex", folder, claims)
    },
    checks: &checks::CodexChecks,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    common::folder(env, "CODEX_HOME", ".codex")
}

fn claims(site: &Site, choices: Choices, files: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let mut claims = vec![Claim::rule_block(site.folder.join("AGENTS.md"))];
    if choices.rules {
        claims.extend(override_file(site).map(Claim::rule_block));
    }
    if choices.direct {
        claims.extend(Claim::skills(&site.own_skills()));
        claims.push(Claim::registration(
            config(site),
            Format::Toml,
            server_key(),
            server(site),
        ));
    } else {
        claims.extend(plugin::claims(site, files)?);
    }
    Ok(claims)
}

fn warnings(site: &Site, choices: Choices, files: &mut Draft) -> Vec<Failure> {
    let path = config(site);
    let ours = match choices.direct {
        true => server_key(),
        false => plugin::key(&plugin::marketplace_name(site, files).unwrap_or_default()),
    };
    let Ok(config) = files.document(&path, Format::Toml) else {
        return Vec::new();
    };
    let at = |key: &KeyPath| format!("{}:{}", path.display(), config.line(key).unwrap_or(1));
    let switched_off = |key: KeyPath| {
        (config.get(&key) == Some(false.into())).then(|| {
            let message = format!(
                "{}: {key} is false, so Codex does not start justaskme",
                at(&key)
            );
            Failure::new("disabled", message, "Set it to true.")
        })
    };
    let mut warnings = Vec::from_iter(approval::obstacle(&path, config.text()));
    warnings.extend(switched_off(ours.key("enabled")));
    if !choices.direct {
        warnings.extend(switched_off(tables::overrides(&ours).key("enabled")));
        warnings.extend(
            switched_off(KeyPath::new(["features", "plugins"])).map(|warning| Failure {
                fix: "Set it to true, or run `justaskme install --direct`, which needs no plugin."
                    .into(),
                ..warning
            }),
        );
        if config
            .get(&server_key())
            .is_some_and(|entry| starts_us(&entry))
        {
            warnings.push(Failure::new(
                "shadowed",
                format!(
                    "{}: this entry takes the place of the plugin's server",
                    at(&server_key())
                ),
                "Remove it, or run `justaskme install --direct`.",
            ));
        }
    }
    warnings
}

/// `AGENTS.override.md`, if text of the user's in it makes Codex skip `AGENTS.md`.
fn override_file(site: &Site) -> Option<PathBuf> {
    let path = site.folder.join(OVERRIDE);
    let bytes = disk::read_optional(&path).ok().flatten()?;
    let text = String::from_utf8_lossy(&bytes);
    let is_blank = block::remove(&text).is_ok_and(|theirs| theirs.trim().is_empty());
    (!is_blank).then_some(path)
}
