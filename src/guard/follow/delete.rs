//! A deletion: its targets, the traps and doubts about them, and the loss that goes in the judgement.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::paths::Wildcards;
use super::{DATE, Follower, PERHAPS};
use crate::guard::look::{Entry, Found, MAX_FILES, Tool, exists, real, real_entry, tidy};
use crate::guard::read::Syntax;
use crate::guard::table::EMPTY;
use crate::guard::{Cause, Decision, Doubt, Fate, Judgement, Place, Safe, Spared, Target, Trap};

const MAX_SPARED: usize = 20;

/// What earlier parts of the line may have done, on any of its ways.
#[derive(Default)]
pub struct Traces {
    pub arrivals: Vec<Arrival>,
    pub removed: BTreeSet<PathBuf>,
    /// The folders whose every entry a wildcard or a search has listed.
    listed: BTreeSet<PathBuf>,
    /// A file that says what Git ignores may have changed.
    pub has_changed_ignores: bool,
    pub rests_on_host_folder: bool,
    pub fresh_names: usize,
    /// The branches and tags that the line deletes or moves, in each repository.
    pub gone_refs: BTreeMap<PathBuf, Vec<String>>,

    pub has_assigned_home: bool,
    /// PowerShell has cut the current code off at a `\"`.
    pub is_cut_at_quote: bool,
    /// Deleting one of these springs its trap.
    pub snares: Vec<(BTreeSet<PathBuf>, Trap)>,
}

/// Something is moved, copied or linked to a place.
pub struct Arrival {
    /// `None` if it could be anywhere.
    pub to: Option<PathBuf>,
    /// Where the work that it carries is now. `None` if it carries none.
    pub work: Option<Vec<PathBuf>>,
    pub has_links: bool,
}

impl Arrival {
    pub fn anywhere() -> Self {
        Self {
            to: None,
            work: Some(Vec::new()),
            has_links: true,
        }
    }

    pub fn meets(&self, path: &Path) -> bool {
        self.to
            .as_ref()
            .is_none_or(|to| to.starts_with(path) || path.starts_with(to))
    }
}

impl Traces {
    pub fn may_have_filled(&self, path: &Path) -> bool {
        self.arrivals.iter().any(|arrival| arrival.meets(path))
    }

    /// The entries that arrive in a folder, or `None` if the folder itself does.
    pub fn arrivals_in(&self, folder: &Path) -> Option<Vec<Entry>> {
        let mut entries = Vec::new();
        for arrival in &self.arrivals {
            let folder = real(folder);
            if !arrival.meets(&folder) || arrival.work.is_none() && !arrival.has_links {
                continue;
            }
            let inside = arrival.to.as_ref()?.strip_prefix(&folder).ok()?;
            entries.push(Entry {
                name: inside.iter().next()?.to_string_lossy().into_owned(),
                // It may be one, and a search that enters it learns that it cannot tell.
                is_folder: true,
                ..Entry::default()
            });
        }
        Some(entries)
    }
}

impl Follower<'_> {
    pub(super) fn delete(&mut self, targets: &[impl AsRef<str>], tool: Tool) {
        for text in targets.iter().map(AsRef::as_ref) {
            self.needs_a_look = true;
            self.allowed.has_seen_paths = true;
            if self.look.is_none() || !self.spend(0) {
                return;
            }
            if text.contains(DATE) {
                let pattern = glob::Pattern::escape(text).replace(DATE, "*");
                let names = self.matches(&text.replace(DATE, "*"), &pattern, Wildcards::WINDOWS);
                self.delete(&names, tool);
            } else if let Some(trap) = self.trap_in(text) {
                self.danger(Cause::Trap(trap));
            } else if !text.is_empty() && text != PERHAPS {
                match self.locate(text) {
                    Ok(paths) => {
                        let is_entered = self.syntax == Syntax::Posix
                            && (text.ends_with('/') || text.ends_with("/."));
                        for path in paths {
                            self.delete_path(&path, tool, is_entered);
                        }
                    }
                    Err(doubt) => self.doubt(doubt),
                }
            }
        }
    }

    /// Whether all of a folder could go with no loss and no doubt.
    pub(super) fn is_disposable(&mut self, folder: &str) -> bool {
        let before = (
            std::mem::take(&mut self.judgement),
            std::mem::take(&mut self.lost_files),
        );
        self.delete(&[format!("{folder}/")], Tool::ThroughLinks);
        let is_disposable = self.judgement.decision() == Decision::Pass;
        (self.judgement, self.lost_files) = before;
        is_disposable
    }

    fn trap_in(&self, text: &str) -> Option<Trap> {
        let home = self.scene.env.home().ok();
        let is_home = home.is_some_and(|home| text.starts_with(&*home.to_string_lossy()));
        if self.traces.is_cut_at_quote {
            Some(Trap::BackslashQuote)
        } else if text.starts_with(EMPTY) {
            Some(Trap::EmptyVariable)
        } else {
            (self.traces.has_assigned_home && is_home).then_some(Trap::AssignedHome)
        }
    }

    /// With `is_entered`, a link at the end of the path is followed.
    pub(super) fn delete_path(&mut self, spelled: &Path, tool: Tool, is_entered: bool) {
        let entry = real_entry(spelled);
        let is_through_link = is_entered && entry.is_symlink();
        let path = if is_through_link { real(&entry) } else { entry };
        if self.traces.rests_on_host_folder {
            self.doubt(Doubt::HostFolder);
        }
        let follows_links = is_entered || tool == Tool::ThroughLinks;
        self.check_arrivals(&[&path, &tidy(spelled)], follows_links);
        self.check_repositories(&path);
        self.traces.has_changed_ignores |= path.ends_with(".gitignore");
        if !path.is_file() {
            self.traces.removed.insert(path.clone());
            std::rc::Rc::make_mut(&mut self.state.made).retain(|made| !made.starts_with(&path));
        }
        if self.allowed.covers(&path, Fate::Deleted, tool) {
            return self.spare(path, Safe::Allowed);
        }
        let Some(look) = &mut self.look else {
            return;
        };
        if !exists(&path) {
            return self.spare(path, Safe::Missing);
        }
        let found = look.survey(&path, tool);
        if found.is_empty() && (tool == Tool::FilesOnly || !look.is_landmark(&path)) {
            let why = if look.is_temporary(&path) {
                Safe::Temporary
            } else {
                Safe::Replaceable
            };
            self.traces.removed.insert(path.clone());
            return self.spare(path, why);
        }
        let snare = self
            .traces
            .snares
            .iter()
            .find(|(paths, _)| paths.contains(&path));
        let trap = snare.map(|(_, trap)| *trap);
        if let Some(trap) = trap.or(is_through_link.then_some(Trap::LinkWithSlash)) {
            self.danger(Cause::Trap(trap));
        }
        self.traces.removed.insert(path.clone());
        self.record(path, Fate::Deleted, found);
    }

    /// An earlier part of the line may put work where the target is, or a link on the way to it.
    pub(super) fn check_arrivals(&mut self, spellings: &[&Path], follows_links: bool) {
        let (mut sources, mut is_affected) = (Vec::new(), false);
        for arrival in &self.traces.arrivals {
            for path in spellings.iter().filter(|path| arrival.meets(path)) {
                let is_beyond = arrival.to.as_ref().is_none_or(|to| !to.starts_with(path));
                is_affected |=
                    arrival.work.is_some() || arrival.has_links && (is_beyond || follows_links);
                sources.extend(arrival.work.iter().flatten().cloned());
            }
        }
        if is_affected {
            self.doubt(Doubt::EarlierPart);
        }
        sources.dedup();
        for source in sources {
            if let Some(look) = &mut self.look {
                let found = look.survey(&source, Tool::Recursive);
                self.record(source, Fate::Deleted, found);
            }
        }
    }

    pub(super) fn note_listing(&mut self, folder: &str) {
        let folder = if folder.is_empty() { "." } else { folder };
        if self.look.is_some() {
            let paths = self.locate(folder).unwrap_or_default();
            self.traces
                .listed
                .extend(paths.iter().map(|path| real(path)));
        }
    }

    fn spare(&mut self, path: PathBuf, why: Safe) {
        let spared = Spared { path, why };
        if self.judgement.spared.len() < MAX_SPARED && !self.judgement.spared.contains(&spared) {
            self.judgement.spared.push(spared);
        }
    }

    pub(super) fn record(&mut self, path: PathBuf, fate: Fate, mut found: Found) {
        let Some(look) = &self.look else {
            return;
        };
        let (place, is_landmark) = (look.place(&path), look.is_landmark(&path));
        found
            .files
            .retain(|file| !self.lost_files.contains(&file.path));
        if self.lost_files.len() + found.files.len() > MAX_FILES {
            found.files.truncate(MAX_FILES - self.lost_files.len());
            found.doubt = Some(Doubt::TooMuch);
        }
        found.files.sort();
        self.lost_files
            .extend(found.files.iter().map(|file| file.path.clone()));

        let loss = &mut self.judgement.loss;
        found.staged.retain(|file| !loss.staged.contains(file));
        loss.staged.extend(found.staged);
        found.refs.retain(|lost| !loss.refs.contains(lost));
        loss.refs.extend(found.refs);
        let is_worth_naming = fate == Fate::Deleted && (is_landmark || found.doubt.is_some());
        let is_same = |target: &&mut Target| target.path == path && target.fate == fate;
        if let Some(target) = loss.targets.iter_mut().rev().take(100).find(is_same) {
            target.files.extend(found.files);
        } else if is_worth_naming || !found.files.is_empty() {
            let files = found.files;
            loss.targets.push(Target {
                path,
                fate,
                place,
                files,
            });
        }
        if let Some(doubt) = found.doubt {
            self.doubt(doubt);
        }
    }

    /// Deleting all that is in a folder such as the home is deleting that folder.
    pub(super) fn finish(mut self) -> Judgement {
        let Some(look) = &self.look else {
            return self.judgement;
        };
        for folder in &self.traces.listed {
            let place = look.place(folder);
            if !place.is_vast() && place != Place::Temp {
                continue;
            }
            let mut entries = look.entries(folder).unwrap_or_default();
            entries.retain(|entry| !entry.is_hidden && !entry.name.starts_with('.'));
            let is_removed =
                |entry: &Entry| self.traces.removed.contains(&folder.join(&entry.name));
            if entries.is_empty() || !entries.iter().all(is_removed) {
                continue;
            }
            let targets = &mut self.judgement.loss.targets;
            let inside = targets.extract_if(.., |target| target.path.starts_with(folder));
            let files = inside.flat_map(|target| target.files).collect();
            targets.push(Target {
                path: folder.clone(),
                fate: Fate::Deleted,
                place,
                files,
            });
        }
        self.judgement
    }
}
