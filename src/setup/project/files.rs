//! Which folder is the project, and where its instruction files lead.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::env::Env;
use crate::error::Failure;
use crate::wording::project as words;

/// The one that most agents read.
pub const MAIN: &str = "AGENTS.md";

const VERSION_CONTROL: [&str; 4] = [".git", ".jj", ".hg", ".svn"];

pub struct Repository {
    /// With links followed.
    pub root: PathBuf,
}

impl Repository {
    /// The one that holds the working folder, or else that folder if it has instructions.
    pub fn around(env: &Env) -> Result<Self, Failure> {
        let here = disk::resolve(env.cwd())?;
        // A home that is under version control for its dotfiles is not each folder's project.
        let named = env.var_os("GIT_CEILING_DIRECTORIES").into_iter();
        let ceilings = named.flat_map(std::env::split_paths).chain(env.home());
        let ceilings = Vec::from_iter(ceilings.flat_map(|it| disk::resolve(&it)));
        let mut folders = (here.ancestors())
            .take_while(|it| *it == here || !ceilings.iter().any(|top| top == it));
        let is_root = |folder: &&Path| VERSION_CONTROL.iter().any(|it| folder.join(it).exists());
        match folders.find(is_root) {
            Some(root) => Ok(Self { root: root.into() }),
            None if here.join(MAIN).exists() => Ok(Self { root: here }),
            None => {
                let message = words::no_project(here.display());
                Err(Failure::new("no_project", message, words::go_to_project()))
            }
        }
    }

    /// The real file behind each name that exists, once.
    pub fn existing<'a>(
        &self,
        names: impl IntoIterator<Item = &'a &'static str>,
    ) -> Result<Vec<PathBuf>, Failure> {
        let mut files: Vec<PathBuf> = Vec::new();
        for name in names.into_iter().filter(|it| self.root.join(it).is_file()) {
            let file = self.follow(name)?;
            if !files.iter().any(|known| disk::is_same_file(known, &file)) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// The real file behind a name. A link comes with the clone, so it may lead anywhere.
    pub fn follow(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.root.join(name);
        let real = disk::resolve(&target_of_stand_in(&path).unwrap_or(path.clone()))?;
        let is_tracked = |inside: &Path| !VERSION_CONTROL.iter().any(|it| inside.starts_with(it));
        if real.strip_prefix(&self.root).is_ok_and(is_tracked) {
            return Ok(real);
        }
        let message = words::leads_outside(path.display(), real.display());
        Err(Failure::new(
            "outside_project",
            message,
            words::replace_link(),
        ))
    }
}

/// Where git cannot make links, as on most Windows, a link is a file that holds its target.
/// Text added to it would break the link for the rest of the team.
fn target_of_stand_in(path: &Path) -> Option<PathBuf> {
    let is_short = std::fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() < 256);
    let text = is_short.then(|| std::fs::read_to_string(path).ok())??;
    let target = path.parent()?.join(&text);
    let is_name = !text.contains(char::is_whitespace) && !text.starts_with('@');
    (is_name && (target.is_file() || target.ends_with(MAIN))).then_some(target)
}

/// Whether `text`, which is in `file`, takes in `other` with `@path`. In code that is only text.
pub fn imports(file: &Path, text: &str, other: &Path) -> bool {
    let outside_code = text.trim_start_matches('\u{feff}').split("```").step_by(2);
    let outside_code = outside_code.flat_map(|it| it.split('`').step_by(2));
    let words = outside_code.flat_map(str::split_whitespace);
    let mut paths = words.filter_map(|word| word.strip_prefix('@'));
    paths.any(|path| disk::resolve(&file.with_file_name(path)).is_ok_and(|real| real == other))
}
