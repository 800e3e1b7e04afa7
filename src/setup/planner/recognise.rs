//! Telling what is ours by its content, when there is no receipt.

use std::path::{Path, PathBuf};

use super::apply::digests_of;
use super::state::Planner;
use crate::disk;
use crate::edit::Undo;
use crate::env::DATA_DIR_VARIABLE;
use crate::error::{Code, Failure};
use crate::setup::assets;
use crate::setup::claim::{Claim, ClaimKind, Location, Role, Spot, command_of, starts_us};
use crate::setup::host::{Choices, Site};
use crate::setup::receipt::{Origin, Receipt, Recorded, RecordedEntry, RecordedKind};
use crate::wording::uninstall as words;

/// The installs that start our copy of the program and have lost their receipts, except those
/// whose receipts would be at `leaving`.
pub fn unrecorded(sites: &[Site], leaving: &[PathBuf]) -> Vec<Receipt> {
    let install = |site: &Site| {
        let mut planner = Planner::new(site, &[]).ok()?;
        if planner.previous.is_some() || leaving.contains(&Receipt::path(site)) {
            return None;
        }
        let found = planner.recognise(false).ok()??;
        let is_a_user = (found.claims.iter()).any(|recorded| planner.starts_our_copy(recorded));
        is_a_user.then_some(found)
    };
    sites.iter().filter_map(install).collect()
}

/// The data folder that has this host's receipt, if the environment names another.
pub fn other_data_dir(site: &Site) -> Option<PathBuf> {
    let mut planner = Planner::new(site, &[]).ok()?;
    planner
        .previous
        .is_none()
        .then(|| planner.other_data_dir())?
}

impl Planner<'_> {
    /// The registration names the program, which lies in the data folder of its install.
    fn other_data_dir(&mut self) -> Option<PathBuf> {
        let found = self.recognise(false).ok()??;
        found.claims.iter().find_map(|recorded| {
            let command = self.command_in(recorded)?;
            let data_dir = Path::new(&command).ancestors().nth(2)?.to_owned();
            let site = Site {
                data_dir,
                ..self.site.clone()
            };
            let is_other = site.data_dir.is_absolute() && site.data_dir != self.site.data_dir;
            (is_other && Receipt::read(&site).found().is_some()).then_some(site.data_dir)
        })
    }

    /// Only that receipt knows what we displaced and made.
    pub(super) fn refuse_other_data_dir(&mut self) -> Result<(), Failure> {
        let Some(folder) = self.other_data_dir() else {
            return Ok(());
        };
        let (title, folder) = (self.site.host.title, folder.display());
        Err(Failure::new(
            "other_data_folder",
            words::other_data_folder(title, &folder),
            words::set_data_folder(DATA_DIR_VARIABLE, folder),
        ))
    }

    /// Takes over an install whose receipt is lost, and returns the choices that it shows.
    /// Entries with nothing of this machine behind them came with a synced config, or were
    /// declared in a read-only one: they are not taken over, so an uninstall here gives them back.
    pub(super) fn adopt(&mut self) -> Choices {
        let Ok(Some(mut found)) = self.recognise(false) else {
            return Choices::default();
        };
        let mut claims = found.claims.iter();
        let has_program = self.site.program().exists();
        let is_of_this_machine = |recorded: &Recorded| {
            let is_declared = || !has_program && disk::check_writable(&recorded.path).is_err();
            recorded.role == Role::PluginCache || (self.starts_our_copy(recorded) && !is_declared())
        };
        if !claims.any(is_of_this_machine) {
            return found.choices;
        }
        found.choices.rules = !self.lacks_rule(found.choices);
        self.previous.insert(found).choices
    }

    /// Whether the host reads a rule and has none at all, as after `--no-rules`.
    fn lacks_rule(&mut self, choices: Choices) -> bool {
        let mut rules = (self.site.claims(choices, &mut self.draft)).unwrap_or_default();
        rules.retain(|claim| claim.role == Role::Rule);
        let is_missing = |claim: &Claim| match claim.spot() {
            Some(spot) => matches!(self.draft.value(&claim.path, &spot), Ok(None)),
            None => !claim.path.exists(),
        };
        !rules.is_empty() && rules.iter().all(is_missing)
    }

    /// Whether this makes the host start the program in our data folder.
    fn starts_our_copy(&mut self, recorded: &Recorded) -> bool {
        self.command_in(recorded) == Some(self.site.command())
    }

    fn command_in(&mut self, recorded: &Recorded) -> Option<String> {
        let server = match recorded.spot() {
            Some(spot) => self.draft.value(&recorded.path, &spot).ok().flatten(),
            None if recorded.role == Role::PluginCache => {
                (self.site.host.cached_server)(&recorded.path)
            }
            None => None,
        };
        command_of(&server?).map(Into::into)
    }

    /// Whether another host starts the program, though no receipt says so.
    pub(super) fn program_has_unrecorded_user(&self) -> bool {
        let leaving = [self.left, &[Receipt::path(self.site)]].concat();
        !unrecorded(&Site::all(self.site.env, &self.site.known), &leaving).is_empty()
    }

    /// An entry that the user wrote is theirs, but fails once the program is gone.
    pub(super) fn note_stranded_entry(&mut self) {
        if self.program.is_none() {
            return;
        }
        let found = self.recognise(false).ok().flatten();
        for recorded in found.iter().flat_map(|found| &found.claims) {
            if let RecordedKind::Entry(entry) = &recorded.kind
                && self.starts_our_copy(recorded)
            {
                self.note(words::stranded_entry(&entry.key, recorded.path.display()));
            }
        }
    }

    /// A copy of our block that the user made, or synced from another machine, is theirs.
    pub(super) fn note_stranded_rules(&mut self) {
        let recorded = self.previous.iter().flat_map(|previous| &previous.claims);
        let blocks = recorded.filter(|recorded| recorded.spot() == Some(Spot::Block));
        let mut paths = Vec::from_iter(blocks.map(|recorded| recorded.path.clone()));
        let Site { host, folder, .. } = self.site;
        paths.extend(host.rule_override.map(|name| folder.join(name)));
        for path in paths {
            let body = self.draft.value(&path, &Spot::Block).ok().flatten();
            let is_ours = body.is_some_and(|body| body.as_str().is_some_and(assets::is_our_rule));
            if is_ours && !self.is_shared(&Location::new(&path, Some(Spot::Block))) {
                self.note(words::stranded_rule(path.display()));
            }
        }
    }

    /// A receipt for what is there. Only a `strict` search fails on a file that it cannot read.
    pub(super) fn recognise(&mut self, strict: bool) -> Result<Option<Receipt>, Failure> {
        let mut found = Receipt::new(self.site, Choices::default());
        let language = self.rule_language(false);
        found.choices.language = language;
        let old = self.old_locations();
        let mut unreadable = None;
        for direct in [false, true] {
            let choices = Choices {
                direct,
                rules: true,
                language,
                ..Choices::default()
            };
            let claims = self.site.claims(choices, &mut self.draft);
            unreadable = unreadable.or(claims.as_ref().err().cloned());
            for claim in claims.unwrap_or_default() {
                let location = claim.location();
                if old.contains(&location) || found.at(&location).is_some() {
                    continue;
                }
                let kind = match self.recognise_one(&claim) {
                    Ok(Some(kind)) => kind,
                    // An install leaves such a file of rules alone.
                    Err(failure) if failure.code == Code::Encoding && claim.role == Role::Rule => {
                        continue;
                    }
                    Err(failure) if strict => return Err(failure),
                    _ => continue,
                };
                let (role, path) = (claim.role, claim.path);
                found.choices.direct |= direct && role == Role::Registration;
                found.claims.push(Recorded { role, path, kind });
            }
        }
        let (hooks, mut claims) = self.recognise_hooks();
        found.choices.hooks = hooks;
        found.claims.append(&mut claims);
        // A file that does not parse may hide a plugin, unless the install is direct.
        if let Some(failure) = unreadable.filter(|_| strict && !found.choices.direct) {
            return Err(failure);
        }
        // On their own, skills are the user's copies, and the program may serve another host.
        if found
            .claims
            .iter()
            .all(|recorded| matches!(recorded.role, Role::Program | Role::Skill))
        {
            let is_default = self.site.is_default();
            found
                .claims
                .retain(|recorded| is_default && recorded.role == Role::Program);
        } else if found.claims.iter().any(|it| it.role == Role::Program) {
            found.claims.extend(self.recognise_path());
        }
        Ok((!found.claims.is_empty()).then_some(found))
    }

    fn recognise_one(&mut self, claim: &Claim) -> Result<Option<RecordedKind>, Failure> {
        let path = &claim.path;
        if !path.exists() {
            return Ok(None);
        }
        Ok(match &claim.kind {
            ClaimKind::Program => assets::is_our_program(path).then_some(RecordedKind::Program),
            ClaimKind::UserPath | ClaimKind::Hook(_) => None,
            ClaimKind::Owned(_) => Some(RecordedKind::Owned),
            ClaimKind::Offered(offered) => {
                let is_ours = self.draft.node(path)?.as_ref() == Some(offered);
                is_ours.then(|| digests_of(offered))
            }
            ClaimKind::Block(_) => {
                let body = self.draft.value(path, &Spot::Block)?.unwrap_or_default();
                let is_ours = body.as_str().is_some_and(assets::is_our_rule);
                is_ours.then_some(RecordedKind::Block { displaced: None })
            }
            ClaimKind::Entry(entry) => {
                let value = self.draft.document(path, entry.format)?.get(&entry.key);
                let is_ours =
                    value.is_some_and(|value| starts_us(&value) || !starts_us(&entry.value));
                is_ours.then(|| {
                    RecordedKind::Entry(RecordedEntry {
                        format: entry.format,
                        key: entry.key.clone(),
                        value: entry.value.clone(),
                        origin: Origin::Added(Undo::default()),
                        companion: None,
                    })
                })
            }
        })
    }
}
