//! The loose skills that a host reads: which are the original's, and which only share a name.

use std::path::{Path, PathBuf};

use super::assets::is_our_skill;
use super::old::OldRegistration;
use crate::wording::migrate as words;
use crate::{SERVER_KEY, disk};

const ORIGINAL_NAMES: [&str; 3] = ["discuss-with-me", "discussion-mode", "ask-with-card"];

/// The original's skills, and the `.bak-*` copies of them, which hosts load too. `shared` is
/// the folder that many hosts read.
pub fn originals(roots: &[PathBuf], shared: &Path) -> Vec<OldRegistration> {
    let note = words::shared_skills_moved(shared.display());
    let mut found: Vec<OldRegistration> = Vec::new();
    for folder in candidates(roots) {
        let what = match text(&folder).as_deref().and_then(original_name) {
            Some(name) => words::skill(name),
            None if dangles_into(&folder, shared) => words::dangling_skill(),
            None => continue,
        };
        let old = OldRegistration {
            is_skill: true,
            note: folder.starts_with(shared).then(|| note.clone()),
            ..OldRegistration::node(what, folder)
        };
        if found.iter().all(|known| known.location() != old.location()) {
            found.push(old);
        }
    }
    found
}

/// Skills that have a name of the original's but are someone else's.
pub fn namesakes(roots: &[PathBuf]) -> Vec<PathBuf> {
    let is_foreign = |text: String| !is_our_skill(&text) && original_name(&text).is_none();
    let folders = candidates(roots).filter(|folder| text(folder).is_some_and(is_foreign));
    folders.collect()
}

/// A skill's name, if it is one of the original's: it has such a name, speaks of the server, and
/// is not a copy of ours.
pub fn original_name(text: &str) -> Option<&str> {
    let is_theirs = text.contains(SERVER_KEY) && !is_our_skill(text);
    name(text).filter(|name| is_theirs && ORIGINAL_NAMES.contains(name))
}

fn candidates(roots: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    roots
        .iter()
        .flat_map(|root| disk::list(root))
        .filter(|folder| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let name = name.split_once(".bak").map_or(&*name, |(name, _)| name);
            ORIGINAL_NAMES.contains(&name)
        })
}

/// Whether `link` leads to nothing in `folder`, as after another host's migration emptied that.
fn dangles_into(link: &Path, folder: &Path) -> bool {
    let Ok(target) = std::fs::read_link(link) else {
        return false;
    };
    let target = link.with_file_name(target);
    let real = |path: &Path| disk::resolve(path).ok();
    let parent = target.parent().and_then(real);
    !link.exists() && parent.is_some() && parent == real(folder)
}

/// The name in a skill's front matter.
pub fn name(text: &str) -> Option<&str> {
    let mut lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim_end);
    lines.next().filter(|line| *line == "---")?;
    let mut front_matter = lines.take_while(|line| *line != "---");
    let name = front_matter.find_map(|line| line.strip_prefix("name:"))?;
    Some(name.trim().trim_matches(['"', '\'']))
}

pub fn text(folder: &Path) -> Option<String> {
    let bytes = std::fs::read(folder.join("SKILL.md")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
