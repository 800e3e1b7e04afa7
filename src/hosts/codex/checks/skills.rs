//! Codex lists every copy of a skill that it finds, and the model then has to guess.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::layers::{self, Layers};
use crate::disk;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{Finding, SKILLS};
use crate::edit::KeyPath;
use crate::hosts::codex::entry;
use crate::hosts::codex::plugin::is_hidden;
use crate::setup::{assets, skills};
use crate::wording::doctor_codex as words;

const MAX_DEPTH: usize = 6;

pub fn duplicates(facts: Facts, layers: &Layers) -> Vec<Finding> {
    let (site, ours) = (facts.site, assets::skills());
    let own_root = site.own_skills();
    let mut roots = vec![own_root.clone(), site.shared_skills()];
    for folder in layers::project_folders(site.env) {
        roots.extend([".codex", ".agents"].map(|name| folder.join(name).join("skills")));
    }
    // Copies that are ours, reported already or switched off count as seen.
    let installed = ours.children().filter(|_| facts.plan.choices.direct);
    let known = (installed.map(|(name, _)| own_root.join(name)))
        .chain(facts.plan.old.iter().map(|old| old.path.clone()))
        .chain(switched_off(layers));
    let mut seen = known
        .filter_map(|folder| disk::resolve(&folder).ok())
        .collect();
    let mut folders = Vec::new();
    for root in roots {
        walk(root, MAX_DEPTH, &mut seen, &mut folders);
    }
    let check = |folder: PathBuf| {
        let text = skills::text(&folder)?;
        let name = skills::name(&text).filter(|name| ours.get(name).is_some())?;
        let file = folder.join("SKILL.md");
        let quoted = toml_edit::Value::from(&*file.to_string_lossy());
        let fix = words::disable_skill(entry::config(site).display(), quoted);
        Some(SKILLS.warn(words::second_skill(file.display(), name), fix))
    };
    folders.into_iter().filter_map(check).collect()
}

/// Follows links and skips hidden folders, as Codex does.
fn walk(folder: PathBuf, depth: usize, seen: &mut BTreeSet<PathBuf>, found: &mut Vec<PathBuf>) {
    if !folder.is_dir() || !disk::resolve(&folder).is_ok_and(|real| seen.insert(real)) {
        return;
    }
    for child in disk::list(&folder) {
        if depth > 0 && !is_hidden(&child) {
            walk(child, depth - 1, seen, found);
        }
    }
    found.push(folder);
}

/// The folders of the skills that the config disables.
fn switched_off(layers: &Layers) -> Vec<PathBuf> {
    let entries = layers
        .get(&KeyPath::new(["skills", "config"]))
        .unwrap_or_default();
    let off = entries
        .as_array()
        .into_iter()
        .flatten()
        .filter(|entry| entry["enabled"] == false);
    let folder =
        |entry: &serde_json::Value| Some(Path::new(entry["path"].as_str()?).parent()?.to_owned());
    off.filter_map(folder).collect()
}
