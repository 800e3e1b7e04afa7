//! What the planner is asked for, and what it knows while it works.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use semver::Version;

use super::fields::RemovedEntry;
use crate::error::Failure;
use crate::invocation::as_command;
use crate::setup::backups::Backup;
use crate::setup::claim::{Location, Role};
use crate::setup::draft::Draft;
use crate::setup::hooks::Hooks;
use crate::setup::host::Site;
use crate::setup::plan::Step;
use crate::setup::receipt::{Receipt, Recorded, RecordedEntry};
use crate::setup::summary::Summary;
use crate::setup::user_path::UserPath;
use crate::wording::{Language, Text, install as words};

/// The state that a command wants a host to be in.
#[derive(Clone, Debug)]
pub enum Target {
    Install(InstallOptions),
    Uninstall,
    Restore { backup: Box<Backup>, force: bool },
}

#[derive(Clone, Debug, Default)]
pub struct InstallOptions {
    /// `None` keeps the choice of the last install.
    pub direct: Option<bool>,
    pub rules: Option<bool>,
    pub language: Option<Language>,
    pub hooks: Option<Hooks>,
    pub migrate: bool,
    /// Without it, what an earlier install did to PATH stays as it is.
    pub add_to_path: bool,
    /// Claims with these roles stay as they are, present or not.
    pub skip: Vec<Role>,
    /// Also puts back the values that the user changed in our entries, except `enabled`.
    pub repair: bool,
}

pub struct Planner<'a> {
    pub site: &'a Site<'a>,
    /// The files of the receipts of the hosts that this command has already left.
    pub left: &'a [PathBuf],
    pub draft: Draft,
    /// The receipts of other hosts and config folders. What they hold too has to stay.
    pub others: Vec<Receipt>,
    /// Receipts whose config folder is gone, each with its file. They go with the last host.
    pub abandoned: Vec<(PathBuf, Receipt)>,
    /// What we hold here, by the receipt or else by recognising it.
    pub previous: Option<Receipt>,
    /// The files and folders that we made, here or for another host.
    pub made: BTreeSet<PathBuf>,
    pub program: Option<Step>,
    pub user_path: Option<UserPath>,
    /// Another host's receipt, if that takes over claims of ours.
    pub heir: Option<Receipt>,
    /// In a dry run, what the hosts that were left would have handed over.
    pub inherited: Vec<Recorded>,
    pub removed_entries: Vec<RemovedEntry>,
    /// The hooks that this command has brought about, and those of them that it had to write.
    pub applied_hooks: Vec<RecordedEntry>,
    pub written_hooks: Hooks,
    pub summary: Summary,
}

impl<'a> Planner<'a> {
    /// One that has read no receipt.
    pub fn blank(site: &'a Site, left: &'a [PathBuf]) -> Self {
        Self {
            site,
            left,
            draft: Draft::default(),
            others: Vec::new(),
            abandoned: Vec::new(),
            previous: None,
            made: BTreeSet::new(),
            program: None,
            user_path: None,
            heir: None,
            inherited: Vec::new(),
            removed_entries: Vec::new(),
            applied_hooks: Vec::new(),
            written_hooks: Hooks::default(),
            summary: Summary::new(site),
        }
    }

    pub fn new(site: &'a Site, left: &'a [PathBuf]) -> Result<Self, Failure> {
        let mut planner = Self::blank(site, left);
        let own = Receipt::path(site);
        for (path, receipt) in Receipt::all(site.env)? {
            planner.made.extend(receipt.made.iter().cloned());
            if path == own {
                planner.previous = Some(receipt);
            } else if !receipt.is_in_use() {
                planner.abandoned.push((path, receipt));
            } else if !left.contains(&path) {
                planner.others.push(receipt);
            } else {
                planner.inherited.extend(receipt.path_claims().cloned());
            }
        }
        Ok(planner)
    }

    /// Where the original stands now. It may have been installed over us, under our own names.
    pub fn old_locations(&mut self) -> Vec<Location> {
        let found = self.site.old(&[], &mut self.draft);
        found.iter().flatten().map(|old| old.location()).collect()
    }

    pub fn refuse_downgrade(&self) -> Result<(), Failure> {
        let receipts = self.previous.iter().chain(&self.others);
        let newest = receipts
            .filter_map(|receipt| Version::parse(&receipt.justaskme).ok())
            .max();
        match (newest, Version::parse(crate::VERSION)) {
            (Some(newest), Ok(ours)) if newest > ours => Err(Failure::new(
                "downgrade",
                words::downgrade(newest, &ours),
                words::run_installed(as_command(&self.site.program(), self.site.env), ours),
            )),
            _ => Ok(()),
        }
    }

    /// What we hold at `location`, for this host or another.
    pub fn recorded_at(&self, location: &Location) -> Option<&Recorded> {
        let abandoned = self.abandoned.iter().map(|(_, receipt)| receipt);
        let mut receipts = self.previous.iter().chain(&self.others).chain(abandoned);
        receipts.find_map(|receipt| receipt.at(location))
    }

    pub fn is_shared(&self, location: &Location) -> bool {
        self.others.iter().any(|other| other.at(location).is_some())
    }

    pub fn note_not_ours(&mut self, path: &Path) {
        self.note(words::not_ours(path.display()));
    }

    pub fn note(&mut self, note: Text) {
        if !self.summary.notes.contains(&note) {
            self.summary.notes.push(note);
        }
    }
}
