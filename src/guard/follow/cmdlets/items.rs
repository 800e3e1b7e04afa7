//! Which files `Get-ChildItem` lists and `Remove-Item` deletes.

use std::collections::BTreeSet;

use super::parameters::Parameters;
use crate::guard::follow::paths::{Wildcards, is_like, last_name};
use crate::guard::follow::statements::perhaps;
use crate::guard::follow::words::map_known;
use crate::guard::follow::{Follower, PERHAPS};
use crate::guard::look::{Entry, Tool, real_entry};
use crate::guard::table::{is_known, is_one_of, unknown};
use crate::guard::{Cause, Trap};

/// `-Filter`, `-Include` and `-Exclude`. A pattern that is not known keeps nothing out.
struct Filters {
    filter: Vec<String>,
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Filters {
    fn of(given: &Parameters, filter: Vec<String>) -> Self {
        let mut exclude = given.values("exclude");
        if !exclude.iter().all(|pattern| is_known(pattern)) {
            exclude.clear();
        }
        let filter = filter
            .iter()
            .map(|pattern| pattern.replace("*.*", "*").replace('[', "[[]"));
        Self {
            filter: filter.collect(),
            include: given.values("include"),
            exclude,
        }
    }

    fn lets_in(&self, name: &str) -> bool {
        let may_fit = |patterns: &[String]| {
            patterns.is_empty()
                || patterns
                    .iter()
                    .any(|pattern| is_like(name, pattern, true) != Some(false))
        };
        let is_excluded = self
            .exclude
            .iter()
            .any(|pattern| is_like(name, pattern, true) == Some(true));
        may_fit(&self.filter) && may_fit(&self.include) && !is_excluded
    }
}

impl Follower<'_> {
    /// The paths that `-Path`, `-LiteralPath` or the pipeline names, with wildcards expanded.
    pub(super) fn items(&mut self, given: &mut Parameters, input: &[String]) -> Vec<String> {
        if given.has("literalpath") {
            return given.values("literalpath");
        }
        let patterns = if input.is_empty() || given.has("path") {
            given.take("path")
        } else {
            input.to_vec()
        };
        self.expand_items(&patterns, given)
    }

    fn expand_items(&mut self, patterns: &[String], given: &Parameters) -> Vec<String> {
        let rules = Wildcards {
            spares_hidden: !given.may_be_on("force") && !given.may_be_on("hidden"),
            ..Wildcards::WINDOWS
        };
        map_known(patterns, |pattern| {
            let mut paths = self.matches(pattern, pattern, rules);
            // A file from the pipeline is taken as it stands.
            if pattern.contains('[') && !paths.iter().any(|path| path == pattern) {
                paths.push(pattern.to_owned());
            }
            paths
        })
    }

    pub(super) fn remove_item(&mut self, given: &mut Parameters, input: &[String]) {
        // `rm -rf` is an error in PowerShell on Windows, so only the other reading of the line counts.
        if self.has_posix_twin && given.has_unix_options {
            return;
        }
        let mut paths = self.items(given, input);
        // The Unix `rm`, which has the same name, takes any number.
        paths.extend(self.expand_items(&given.positional.concat(), given));
        paths.retain(|path| {
            !is_one_of(path, "env:*|variable:*|function:*|alias:*") && !given.has("stream")
        });
        if paths
            .extract_if(.., |path| {
                is_one_of(path, "hk*") && path.contains(':')
                    || is_one_of(path, "registry::*|cert:*")
            })
            .count()
            > 0
        {
            self.danger(Cause::Rule("system".into()));
        }
        if given.has("literalpath") && given.has("include") {
            self.snare(&paths);
            return self.delete(&paths, Tool::ThroughLinks);
        }
        let filters = Filters::of(given, given.values("filter"));
        let is_deep = given.may_be_on("recurse")
            && !(filters.filter.is_empty() && filters.include.is_empty());
        let mut targets = Vec::new();
        for path in paths {
            // Windows PowerShell empties a folder that `-Exclude` names.
            let is_emptied = !filters.exclude.is_empty() && given.may_be_on("recurse") && !is_deep;
            if !is_known(&path) || filters.lets_in(last_name(&path)) {
                targets.push(path);
            } else if is_deep || is_emptied {
                let listed = self.descend(&path, &mut |inner, entry, _| {
                    let is_target = filters.lets_in(&entry.name);
                    targets.extend(is_target.then(|| inner.to_owned()));
                    !is_target
                });
                targets.extend(listed.is_none().then(unknown));
            }
        }
        // Without `-Recurse` it asks about a folder, and a script may have turned that question off.
        self.delete(&targets, Tool::ThroughLinks);
    }

    /// Windows PowerShell ignores `-Include` beside `-LiteralPath`, so these may go as well.
    fn snare(&mut self, paths: &[String]) {
        let mut snared = BTreeSet::new();
        for path in paths
            .iter()
            .filter(|_| self.look.is_some())
            .collect::<Vec<_>>()
        {
            snared.extend(
                self.locate(path)
                    .iter()
                    .flatten()
                    .map(|path| real_entry(path)),
            );
        }
        self.traces
            .snares
            .push((snared, Trap::IncludeWithLiteralPath));
    }

    pub(super) fn child_items(&mut self, given: &mut Parameters, input: &[String]) -> Vec<String> {
        let is_literal = given.has("literalpath");
        let mut paths = match (is_literal, input.is_empty() || given.has("path")) {
            (true, _) => given.values("literalpath"),
            (false, true) => given.take("path"),
            (false, false) => input.to_vec(),
        };
        if paths.is_empty() {
            paths.push(".".to_owned());
        }
        let filter = given.take("filter");
        let mut filters = Filters::of(given, filter);
        let ignored = if is_literal {
            std::mem::take(&mut filters.include)
        } else {
            Vec::new()
        };
        let mut found = Vec::new();
        for path in &paths {
            if path == PERHAPS || !is_known(path) {
                found.push(path.clone());
            } else if self
                .list_children(path, given, &filters, &mut found)
                .is_none()
            {
                found.push(unknown());
            }
        }
        if !ignored.is_empty() {
            filters.include = ignored;
            let mut extra = found.clone();
            extra.retain(|path| !filters.lets_in(last_name(path)));
            self.snare(&extra);
        }
        if given.has("name") {
            return found.iter().map(|_| unknown()).take(1).collect();
        }
        perhaps(map_known(&found, |path| self.full_names(path)))
    }

    fn list_children(
        &mut self,
        path: &str,
        given: &Parameters,
        filters: &Filters,
        found: &mut Vec<String>,
    ) -> Option<()> {
        self.look.as_ref()?;
        let limit = given.values("depth").concat().parse::<usize>().ok();
        let is_deep = given.may_be_on("recurse") || given.has("depth");
        let shows_hidden =
            given.may_be_on("force") || given.may_be_on("hidden") || given.has("attributes");
        let is_wanted = |entry: &Entry| {
            let is_wrong_kind = if entry.is_folder {
                given.is_surely_on("file")
            } else {
                given.is_surely_on("directory") && !entry.is_link
            };
            !is_wrong_kind && filters.lets_in(&entry.name)
        };
        let name = last_name(path);
        let is_pattern = !given.has("literalpath") && path.contains(['*', '?', '[']);
        let is_folder = !is_pattern
            && self
                .locate(path)
                .ok()?
                .iter()
                .any(|path| !path.is_file() && (path.is_dir() || !is_deep));
        // With `-Recurse`, a last part that is no folder is looked for at every depth.
        let (folder, pattern) = if is_folder {
            (path, "*")
        } else {
            (path.trim_end_matches(['/', '\\']).strip_suffix(name)?, name)
        };
        for folder in self.expand_items(&[folder.to_owned()], given) {
            let (mut matched, mut links) = (Vec::new(), Vec::new());
            self.note_listing(&folder);
            self.descend(&folder, &mut |inner, entry, depth| {
                let is_shown = shows_hidden || !entry.is_hidden;
                let is_named =
                    is_like(&entry.name, pattern, true) != Some(false) || entry.name == pattern;
                let is_in_match = !is_folder
                    && matched
                        .iter()
                        .any(|outer: &String| inner.starts_with(outer));
                if is_shown && (is_named || is_in_match) && is_wanted(entry) {
                    found.push(inner.to_owned());
                }
                // A pattern that fits a folder lists what is in it, too.
                if is_deep && is_named && entry.is_folder && depth == 1 && !is_folder {
                    matched.push(format!("{inner}{}", std::path::MAIN_SEPARATOR));
                }
                let is_entered = is_deep && is_shown && limit.is_none_or(|limit| depth <= limit);
                links.extend((is_entered && entry.is_link).then(|| inner.to_owned()));
                is_entered
            })?;
            // Windows PowerShell searches on through a link.
            for link in self.leading_out(&folder, links) {
                self.descend(&link, &mut |inner, entry, _| {
                    found.extend(is_wanted(entry).then(|| inner.to_owned()));
                    true
                })?;
            }
        }
        Some(())
    }
}
