//! From the text of a path to the disk: the current folder, wildcards and listings.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::Follower;
use crate::guard::Doubt;
use crate::guard::look::{Entry, exists, real, tidy};
use crate::guard::read::Syntax;
use crate::guard::table::{UNKNOWN, is_known, unknown};

#[derive(Clone, Copy)]
pub struct Wildcards {
    pub ignores_case: bool,
    /// A name that starts with a dot needs a dot in the pattern.
    pub spares_dots: bool,
    pub spares_hidden: bool,
}

impl Wildcards {
    pub const POSIX: Self = Self {
        ignores_case: cfg!(any(windows, target_os = "macos")),
        spares_dots: true,
        spares_hidden: false,
    };
    pub const WINDOWS: Self = Self {
        ignores_case: true,
        spares_dots: false,
        spares_hidden: false,
    };
}

/// `None` if the pattern is of a kind that the guard does not know.
pub fn is_like(name: &str, pattern: &str, ignores_case: bool) -> Option<bool> {
    if !is_known(pattern) || pattern.contains("[:") {
        return None;
    }
    let mut pattern = pattern.replace("[^", "[!");
    while pattern.contains("**") {
        pattern = pattern.replace("**", "*");
    }
    let options = MatchOptions::new();
    let matches = |name: &str, pattern: &str| match Pattern::new(pattern) {
        Ok(pattern) => pattern.matches_with(name, options),
        Err(_) => name == pattern,
    };
    Some(if ignores_case {
        matches(&name.to_lowercase(), &pattern.to_lowercase())
    } else {
        matches(name, &pattern)
    })
}

/// `name` in `folder`, spelled as the line would.
pub fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() || folder.ends_with(['/', std::path::MAIN_SEPARATOR]) {
        format!("{folder}{name}")
    } else if cfg!(windows) && folder.contains('\\') {
        format!("{folder}\\{name}")
    } else {
        format!("{folder}/{name}")
    }
}

pub fn last_name(path: &str) -> &str {
    let path = path.trim_end_matches(['/', '\\']);
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Follower<'_> {
    /// Each absolute path that the text may mean.
    pub(super) fn locate(&mut self, text: &str) -> Result<Vec<PathBuf>, Doubt> {
        if self.is_remote {
            return Err(Doubt::OtherMachine);
        }
        if !is_known(text) || text.contains('\n') {
            return Err(Doubt::Value);
        }
        let path = self.as_path(text)?;
        let folder = &self.state.shell.folder;
        let mut paths = Vec::new();
        if path.is_absolute() {
            paths.push(path);
        } else {
            self.traces.rests_on_host_folder |= folder.is_assumed;
            paths.extend(folder.choices.iter().map(|folder| folder.join(&path)));
        }
        // `D:notes` is in the current folder of another drive.
        if paths.is_empty() || !paths.iter().all(|path| path.is_absolute()) {
            return Err(Doubt::Folder);
        }
        if self.syntax != Syntax::Posix {
            paths = paths.iter().map(|path| tidy(path)).collect();
        }
        Ok(paths)
    }

    fn as_path(&mut self, text: &str) -> Result<PathBuf, Doubt> {
        if self.syntax == Syntax::Posix {
            let temp = self.look.as_ref().and_then(|look| look.temps.first());
            return match text.strip_prefix('/') {
                Some(rest) if cfg!(windows) => in_git_bash(rest, temp).ok_or(Doubt::Value),
                _ => Ok(text.into()),
            };
        }
        let has_drive = text
            .split(['/', '\\'])
            .next()
            .is_some_and(|first| first.contains(':'));
        if !cfg!(windows) && (has_drive || text.starts_with(r"\\")) {
            return Err(Doubt::OtherMachine);
        }
        if has_drive && text.find(':') != Some(1) {
            return Err(Doubt::Value);
        }
        let text = text.replace('\\', std::path::MAIN_SEPARATOR_STR);
        match text.strip_prefix('~') {
            Some(rest)
                if self.syntax == Syntax::PowerShell
                    && (rest.is_empty() || rest.starts_with(['/', '\\'])) =>
            {
                let home = self.scene.env.home().map_err(|_| Doubt::Value)?;
                Ok(home.join(rest.trim_start_matches(['/', '\\'])))
            }
            _ => Ok(text.into()),
        }
    }

    /// Each absolute path that the text may mean, as a value.
    pub(super) fn full_names(&mut self, text: &str) -> Vec<String> {
        match self.locate(text) {
            Ok(paths) => {
                let mut names: Vec<String> = paths
                    .iter()
                    .map(|path| path.to_string_lossy().into())
                    .collect();
                if names.len() > 1 {
                    names.push(super::PERHAPS.into());
                }
                names
            }
            Err(_) if is_known(text) => vec![format!("{UNKNOWN}{text}")],
            Err(_) => vec![text.to_owned()],
        }
    }

    pub(super) fn current_folder(&mut self) -> String {
        match self.locate(".").as_deref() {
            Ok([only]) => tidy(only).to_string_lossy().into_owned(),
            _ => unknown(),
        }
    }

    /// Whether it is a folder at this point of the line, for certain.
    pub(super) fn is_surely_folder(&self, path: &Path) -> bool {
        let path = real(path);
        let is_removed = self
            .traces
            .removed
            .iter()
            .any(|gone| path.starts_with(gone));
        self.state.made.contains(&path) || path.is_dir() && !is_removed
    }

    /// Whether it is on the disk, or an earlier part of the line may have put it there.
    pub(super) fn may_exist(&mut self, text: &str) -> bool {
        let Ok(paths) = self.locate(text) else {
            return true;
        };
        self.look.is_none()
            || paths.iter().any(|path| {
                let path = real(path);
                exists(&path)
                    || self.state.made.contains(&path)
                    || self.traces.may_have_filled(&path)
            })
    }

    /// What is in a folder at this point of the line, or `None` if that is not known.
    pub(super) fn entries(&mut self, folder: &str) -> Option<Vec<Entry>> {
        self.look.as_ref()?;
        let mut entries = Vec::new();
        for path in self
            .locate(if folder.is_empty() { "." } else { folder })
            .ok()?
        {
            entries.extend(self.look.as_ref()?.entries(&path).ok()?);
            entries.extend(self.traces.arrivals_in(&path)?);
        }
        entries.sort();
        entries.dedup();
        Some(entries)
    }

    /// Shows `visit` each path under `root`, with its depth. It answers whether to enter a folder.
    pub(super) fn descend(
        &mut self,
        root: &str,
        visit: &mut dyn FnMut(&str, &Entry, usize) -> bool,
    ) -> Option<()> {
        let mut folders = vec![(root.to_owned(), 1)];
        while let Some((folder, depth)) = folders.pop() {
            for entry in self.entries(&folder)? {
                let path = joined(&folder, &entry.name);
                if visit(&path, &entry, depth) && entry.is_folder {
                    folders.push((path, depth + 1));
                }
            }
        }
        Some(())
    }

    /// Those of the links that point to a folder outside `root`.
    pub(super) fn leading_out(&mut self, root: &str, mut links: Vec<String>) -> Vec<String> {
        let roots = self
            .locate(if root.is_empty() { "." } else { root })
            .unwrap_or_default();
        let is_outside = |path: &PathBuf| {
            path.is_dir() && !roots.iter().any(|root| real(path).starts_with(real(root)))
        };
        links.retain(|link| {
            self.locate(link)
                .is_ok_and(|paths| paths.iter().any(is_outside))
        });
        links
    }

    /// The paths that a pattern matches, or its own text if none does. `pattern` is `text` with
    /// the wildcards escaped that are to be taken as they stand.
    pub(super) fn matches(&mut self, text: &str, pattern: &str, rules: Wildcards) -> Vec<String> {
        if !is_known(text) || !pattern.contains(['*', '?', '[']) || Pattern::escape(text) == pattern
        {
            return vec![text.to_owned()];
        }
        // The command `[`, a URL's query or an option is no pattern to look for.
        if text == "[" || text.starts_with('-') || text.contains("://") {
            return vec![text.to_owned()];
        }
        match self.search(text, pattern, rules) {
            Some(found) if found.is_empty() => vec![text.to_owned()],
            Some(found) => found,
            // The mark stands last, so that the table still sees how the word starts.
            None => vec![format!("{text}{UNKNOWN}")],
        }
    }

    fn search(&mut self, text: &str, pattern: &str, rules: Wildcards) -> Option<Vec<String>> {
        let is_separator = |character| {
            character == '/' || character == '\\' && rules.ignores_case && !rules.spares_dots
        };
        let spares_dots =
            rules.spares_dots && self.state.get(super::builtins::WIDE_GLOBS).is_none();
        let mut found = vec![String::new()];
        for (name, pattern) in text
            .split_inclusive(is_separator)
            .zip(pattern.split_inclusive(is_separator))
        {
            if Pattern::escape(name) == pattern {
                for path in &mut found {
                    path.push_str(name);
                }
                continue;
            }
            let bare = pattern.trim_end_matches(is_separator);
            let separator = &pattern[bare.len()..];
            let is_spared = |entry: &Entry| {
                spares_dots && entry.name.starts_with('.') && !bare.starts_with('.')
                    || rules.spares_hidden && entry.is_hidden
            };
            let mut next = Vec::new();
            for folder in &found {
                if bare == "**" && !separator.is_empty() {
                    next.push(folder.clone());
                    self.descend(folder, &mut |path, entry, _| {
                        let is_wanted = entry.is_folder && !is_spared(entry);
                        next.extend(is_wanted.then(|| format!("{path}{separator}")));
                        is_wanted
                    })?;
                    continue;
                }
                if bare.chars().all(|character| "*.".contains(character)) {
                    self.note_listing(folder);
                }
                for entry in self.entries(folder)? {
                    let may_be_entered = separator.is_empty() || entry.is_folder || entry.is_link;
                    if may_be_entered
                        && !is_spared(&entry)
                        && is_like(&entry.name, bare, rules.ignores_case)?
                    {
                        next.push(format!("{folder}{}{separator}", entry.name));
                    }
                }
            }
            found = next;
        }
        Some(found)
    }
}

/// Git Bash's `/c/Users` is `C:\Users`, and its `/tmp` is the temp folder.
fn in_git_bash(after_slash: &str, temp: Option<&PathBuf>) -> Option<PathBuf> {
    let (first, rest) = after_slash.split_once('/').unwrap_or((after_slash, ""));
    match first.as_bytes() {
        b"tmp" => Some(temp?.join(rest)),
        [letter] if letter.is_ascii_alphabetic() => Some(format!("{first}:/{rest}").into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_bash_paths_are_the_real_ones() {
        let temp = PathBuf::from("T:/temp");
        let real = |path: &str| in_git_bash(&path[1..], Some(&temp));
        assert_eq!(real("/c/Users/li"), Some("c:/Users/li".into()));
        assert_eq!(real("/d"), Some("d:/".into()));
        assert_eq!(real("/tmp/x"), Some(temp.join("x")));
        assert_eq!(real("/usr/bin"), None);
    }
}
