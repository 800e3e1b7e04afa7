//! What moving, copying, linking and changing folder mean for the rest of the line.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::delete::Arrival;
use super::paths::last_name;
use super::state::Folder;
use super::statements::Ran;
use super::{Follower, PERHAPS};
use crate::guard::Trap;
use crate::guard::look::{Tool, exists, real, real_entry, repository_of, tidy};
use crate::guard::table::{is_known, unknown};

const TEMPLATE_MARKS: [&str; 3] = [".example", ".sample", ".template"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Move,
    /// The copy has links where the source has.
    Copy,
    /// The copy has what the links point to.
    CopyContent,
    Link,
}

impl Follower<'_> {
    pub(super) fn temp_folder(&self) -> String {
        let temp = self.look.as_ref().and_then(|look| look.temps.first());
        let temp = temp.filter(|_| !self.is_remote);
        temp.map_or_else(unknown, |temp| temp.to_string_lossy().into_owned())
    }

    pub(super) fn change_folder(&mut self, to: &str, is_pushed: bool) -> Ran {
        let before = self.state.clone();
        let old = &before.shell.folder;
        let mut is_sure = false;
        let new = match self.locate(to) {
            _ if to == "-" => before.shell.previous.clone(),
            Ok(paths) => {
                let choices: Vec<PathBuf> = paths.iter().map(|path| tidy(path)).collect();
                is_sure =
                    self.look.is_some() && choices.iter().all(|path| self.is_surely_folder(path));
                let is_relative = old
                    .choices
                    .iter()
                    .any(|folder| paths.contains(&folder.join(to)));
                let is_assumed = old.is_assumed && is_relative && !Path::new(to).is_absolute();
                Folder {
                    choices,
                    is_assumed,
                }
            }
            Err(_) => Folder::default(),
        };
        if is_pushed {
            self.state.shell.stack.push(old.clone());
        }
        self.state.shell.previous = old.clone();
        self.state.shell.folder = new;
        Ran {
            output: Vec::new(),
            if_failed: Some(if is_sure { before.unreached() } else { before }),
        }
    }

    pub(super) fn pop_folder(&mut self) {
        self.state.shell.folder = self.state.shell.stack.pop().unwrap_or_default();
    }

    pub(super) fn make_folders(&mut self, folders: &[impl AsRef<str>], with_parents: bool) -> Ran {
        for text in folders
            .iter()
            .filter(|_| self.look.is_some())
            .collect::<Vec<_>>()
        {
            if let Ok([path]) = self.locate(text.as_ref()).as_deref() {
                let path = real(path);
                let base = path.ancestors().skip(usize::from(!with_parents));
                let base = base.take(if with_parents { usize::MAX } else { 1 });
                let mut base = base.skip_while(|folder| with_parents && !exists(folder));
                let is_free = !exists(&path) || path.is_dir();
                let can_be_made = base.next().is_some_and(|base| {
                    self.is_surely_folder(base) || with_parents && base.is_dir()
                });
                if is_free && can_be_made && !self.traces.may_have_filled(&path) {
                    Rc::make_mut(&mut self.state.made).extend(path.ancestors().map(PathBuf::from));
                }
            }
        }
        Ran::default()
    }

    /// These may no longer be there, so a `cd` into one may fail.
    pub(super) fn vacate(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().filter(|_| self.look.is_some()) {
            let path = real_entry(path);
            Rc::make_mut(&mut self.state.made).retain(|made| !made.starts_with(&path));
            self.traces.has_changed_ignores |= path.ends_with(".gitignore");
            self.traces.removed.insert(path);
        }
    }

    pub(super) fn rename(&mut self, from: &str, name: &str) {
        let folder = from
            .trim_end_matches(['/', '\\'])
            .strip_suffix(last_name(from));
        let to = if name.contains(['*', '?']) {
            unknown()
        } else {
            format!("{}{}", folder.unwrap_or_default(), last_name(name))
        };
        self.transfer(Transfer::Move, &[from], &to, false);
    }

    /// Writing over a file is an agent's job, but `cp .env.example .env` is meant for a file that
    /// is not there yet. A line that names the file earlier has tested for it, or saved it.
    pub(super) fn copy_template(&mut self, sources: &[impl AsRef<str>], to: &str) {
        let [source] = sources else {
            return;
        };
        let (template, name) = (last_name(source.as_ref()), last_name(to));
        let is_made_from = |mark: &&str| {
            template.contains(mark) && name.starts_with(&template.replacen(mark, "", 1))
        };
        // An entry of `guard.allow` allows this copy, and no deletion of the file.
        if self.allowed.is_collecting || !TEMPLATE_MARKS.iter().any(is_made_from) {
            return;
        }
        let line = self.whole_line;
        let earlier = &line[..line.find(template).unwrap_or(line.len())];
        let mentions = |text: &str| text.replace(template, "").matches(name).count();
        // One mention is the copy's own, which PowerShell may put before the template.
        if mentions(earlier) > 0 && mentions(line) > 1 {
            return;
        }
        let templates = self.locate(source.as_ref()).unwrap_or_default();
        let places = self.locate(to).unwrap_or_default();
        let is_replaced = |(template, place): (&PathBuf, &PathBuf)| {
            template.is_file() && place.is_file() && !has_same_bytes(template, place)
        };
        if templates.iter().zip(&places).any(is_replaced) {
            self.delete(&[to], Tool::FilesOnly);
        }
    }

    /// With `may_enter`, a folder at `to` takes the sources in, and is not replaced.
    pub(super) fn transfer(
        &mut self,
        kind: Transfer,
        sources: &[impl AsRef<str>],
        to: &str,
        may_enter: bool,
    ) {
        if self.look.is_none() || self.is_remote {
            return;
        }
        let places = self.locate(to).unwrap_or_default();
        for source in sources
            .iter()
            .map(AsRef::as_ref)
            .filter(|source| *source != PERHAPS)
        {
            let paths = self.locate(source).unwrap_or_default();
            let mut arrival = self.cargo(kind, &paths);
            for path in &paths {
                // As on a disk that ignores case: the copy is the original.
                let is_twin = |place: &PathBuf| {
                    tidy(place) != tidy(path) && exists(path) && real(place) == real(path)
                };
                if kind != Transfer::Link && places.iter().any(is_twin) {
                    let both = BTreeSet::from([real(path)]);
                    self.traces.snares.push((both, Trap::TwoSpellings));
                }
            }
            if let [place] = &places[..] {
                let is_inside = may_enter
                    && self.is_surely_folder(place)
                    && is_known(source)
                    && !source.ends_with('.');
                let place = if is_inside {
                    place.join(last_name(source))
                } else {
                    place.clone()
                };
                self.traces.has_changed_ignores |= place.ends_with(".gitignore");
                arrival.to = Some(real_entry(&place));
            }
            self.traces.arrivals.push(arrival);
            if kind == Transfer::Move {
                self.vacate(&paths);
            }
        }
    }

    /// What arrives from these paths. With none, the source is unknown.
    fn cargo(&mut self, kind: Transfer, sources: &[PathBuf]) -> Arrival {
        let mut arrival = Arrival::anywhere();
        if let (Some(look), [_, ..]) = (&mut self.look, sources) {
            (arrival.work, arrival.has_links) = (None, false);
            for source in sources.iter().map(|source| real_entry(source)) {
                let earlier = self
                    .traces
                    .arrivals
                    .iter()
                    .filter(|earlier| earlier.meets(&source));
                for earlier in earlier {
                    arrival.has_links |= earlier.has_links;
                    if let Some(work) = &earlier.work {
                        arrival.work.get_or_insert_default().extend_from_slice(work);
                    }
                }
                arrival.has_links |= kind != Transfer::CopyContent && look.may_hold_links(&source);
                let is_unsettled =
                    repository_of(&source).and_then(|top| self.state.repositories.get(top));
                if is_unsettled.is_some_and(|changes| changes.is_unsettled) {
                    arrival.work.get_or_insert_default();
                }
                if kind == Transfer::Move
                    && exists(&source)
                    && !look.survey(&source, Tool::Recursive).is_empty()
                {
                    arrival.work.get_or_insert_default().push(source);
                }
            }
        }
        arrival.has_links =
            kind == Transfer::Link || arrival.has_links && kind != Transfer::CopyContent;
        arrival.work = arrival.work.filter(|_| kind == Transfer::Move);
        arrival
    }
}

fn has_same_bytes(left: &Path, right: &Path) -> bool {
    let length = |path: &Path| path.metadata().map(|file| file.len()).ok();
    length(left) == length(right) && fs::read(left).ok() == fs::read(right).ok()
}
