//! One planner for install, migrate, uninstall and restore. It reads the disk and writes nothing.

mod apply;
mod fields;
mod hooks;
mod language;
mod migrate;
mod path;
pub mod preview;
mod read_only;
mod recognise;
mod restore;
mod sharing;
mod state;
#[cfg(test)]
mod tests;
mod users_keys;
mod withdraw;

pub use recognise::{other_data_dir, unrecorded};
pub use state::{InstallOptions, Target};

use std::path::{Path, PathBuf};

use super::backups;
use super::claim::{Claim, Role, Spot};
use super::host::{Choices, Site};
use super::plan::{Owner, Plan, Step};
use super::receipt::{self, Receipt, Recorded};
use super::summary::{BackupMade, Flags, Summary};
use crate::disk;
use crate::error::{Code, Failure};
use crate::wording::install as words;
use state::Planner;

/// `left` are the files of the receipts of the hosts that this command has already left.
pub fn plan(site: &Site, target: &Target, left: &[PathBuf]) -> Result<Summary, Failure> {
    let mut planner = Planner::new(site, left)?;
    let (command, next) = match target {
        Target::Install(options) if options.migrate => ("migrate", Some(planner.install(options)?)),
        Target::Install(options) => ("install", Some(planner.install(options)?)),
        Target::Uninstall => ("uninstall", planner.uninstall().map(|()| None)?),
        Target::Restore { backup, force } => ("restore", planner.restore(backup, *force)?),
    };
    planner.finish(command, next)
}

impl Planner<'_> {
    fn install(&mut self, options: &InstallOptions) -> Result<Receipt, Failure> {
        self.refuse_downgrade()?;
        let version = self.previous.as_ref().map(|previous| &previous.justaskme);
        self.summary.upgraded_from = version.filter(|old| *old != crate::VERSION).cloned();
        let has_receipt = self.previous.is_some();
        self.summary.lacked_receipt = !has_receipt;
        let earlier = match &self.previous {
            Some(previous) => previous.choices,
            None => self.adopt(),
        };
        let mut choices = Choices {
            direct: options.direct.unwrap_or(earlier.direct),
            rules: options.rules.unwrap_or(earlier.rules),
            hooks: self.choose_hooks(options.hooks, earlier.hooks),
            ..Choices::default()
        };
        if choices.rules {
            choices.language =
                (options.language).unwrap_or_else(|| self.rule_language(options.migrate));
        }
        if !has_receipt && !choices.rules && options.rules.is_none() {
            self.note(words::found_without_rule());
        }
        let claims = self.site.claims(choices, &mut self.draft)?;
        let old = self.site.old(&claims, &mut self.draft)?;
        if options.migrate {
            self.retire(old, choices)?;
        } else if !old.is_empty() {
            return Err(migrate::refusal(self.site, &old, options));
        }
        let wanted: Vec<_> = claims.iter().map(Claim::location).collect();
        let mut on_path = self.path_claims();
        self.withdraw_all_but(|location| {
            wanted.contains(location) || on_path.iter().any(|it| it.location() == *location)
        })?;

        let mut receipt = Receipt::new(self.site, choices);
        for (claim, location) in claims.iter().zip(&wanted) {
            if receipt.at(location).is_some() {
                continue;
            }
            if options.skip.contains(&claim.role) || self.leaves_out_rule(claim) {
                receipt.claims.extend(self.recorded_at(location).cloned());
                continue;
            }
            let carried = self.inheritance(claim)?;
            receipt.claims.extend(self.apply(claim, options)?);
            self.pass_on(claim, carried)?;
        }
        if options.add_to_path {
            self.add_to_path(&mut on_path);
        }
        receipt.claims.append(&mut on_path);
        let warnings = (self.site.host.warnings)(self.site, choices, &mut self.draft);
        self.summary.warnings.extend(warnings);
        self.report_hooks(choices.hooks);
        Ok(receipt)
    }

    /// Whether this is the rule in a file that is not UTF-8, which an install can do without.
    fn leaves_out_rule(&mut self, claim: &Claim) -> bool {
        let is_rule = claim.spot() == Some(Spot::Block);
        let failure = is_rule
            .then(|| self.draft.text(&claim.path).err())
            .flatten();
        let Some(failure) = failure.filter(|it| it.code == Code::Encoding) else {
            return false;
        };
        let message = words::rule_left_out(failure.message);
        let fix = words::save_and_install(self.site.command_to("install"));
        (self.summary.warnings).push(Failure::new(failure.code, message, fix));
        true
    }

    fn uninstall(&mut self) -> Result<(), Failure> {
        if self.previous.is_none() {
            self.refuse_other_data_dir()?;
            self.previous = self.recognise(true)?;
        }
        if let (Some(previous), []) = (&mut self.previous, &self.others[..]) {
            let mut left =
                Vec::from_iter(self.abandoned.iter().flat_map(|(_, it)| it.claims.clone()));
            left.append(&mut self.inherited);
            left.retain(|recorded| {
                recorded.path.exists() && previous.at(&recorded.location()).is_none()
            });
            previous.claims.append(&mut left);
        }
        self.adopt_hooks();
        self.hand_over_path();
        let old = self.old_locations();
        self.withdraw_all_but(|location| old.contains(location))?;
        self.note_stranded_entry();
        self.note_stranded_rules();
        Ok(())
    }

    /// Turns the draft into steps, and adds the backup and the receipt.
    fn finish(mut self, command: &str, mut next: Option<Receipt>) -> Result<Summary, Failure> {
        self.note_lost_keys();
        let mut plan = Plan::default();
        plan.steps.extend(self.draft.written());
        plan.steps.retain(|step| step.before != step.after);
        plan.steps.splice(0..0, self.program.take());
        plan.user_path = self.user_path.take();
        self.refuse_read_only(&plan.steps, next.as_ref())?;
        self.account_for_folders(&mut plan, next.as_mut());

        let (previous, user_path) = (self.previous.take(), plan.user_path.clone());
        let backup = backups::plan(self.site, command, previous, &mut self.draft, user_path)?;
        if let Some(backups::Planned { id, step, pruned }) = backup {
            let path = step.path.clone();
            self.summary.backup = Some(BackupMade { id, path });
            plan.steps.push(step);
            plan.pruned = pruned;
        }
        plan.steps.extend(self.receipt_steps(next.as_ref())?);
        plan.steps.sort_by_key(Step::phase);
        if plan.steps.iter().any(|step| step.after.is_some()) {
            self.summary.warnings.extend(foreign_home(&self.site.home));
        }
        self.summary.choices = next.map(|Receipt { choices, .. }| Flags {
            direct: choices.direct,
            rules: choices.rules,
            hooks: choices.hooks,
        });
        Ok(self.summary.with_plan(plan))
    }

    /// The receipt keeps what we made and still need. The rest goes if it is empty.
    fn account_for_folders(&mut self, plan: &mut Plan, next: Option<&mut Receipt>) {
        let is_new_file =
            |step: &&Step| step.before.is_none() && matches!(step.owner, Owner::Shared(_));
        let new_files = plan.steps.iter().filter(is_new_file);
        self.made.extend(new_files.map(|step| step.path.clone()));
        self.made.extend(plan.missing_folders());

        let leads_to = |receipt: &Receipt| {
            let locations: Vec<_> = receipt.claims.iter().map(Recorded::location).collect();
            move |made: &&PathBuf| {
                locations
                    .iter()
                    .any(|location| location.path.starts_with(made))
            }
        };
        let data_dir = &self.site.data_dir;
        if let Some(previous) = &self.previous {
            plan.emptied
                .extend(self.made.iter().filter(leads_to(previous)).cloned());
        }
        match next {
            Some(next) => {
                next.made = self.made.iter().filter(leads_to(next)).cloned().collect();
                plan.emptied.retain(|folder| !next.made.contains(folder));
            }
            None => plan.emptied.push(data_dir.join(receipt::FOLDER)),
        }
    }

    fn receipt_steps(&mut self, next: Option<&Receipt>) -> Result<Vec<Step>, Failure> {
        let own = Receipt::path(self.site);
        let stored = next.map(|next| Receipt::relative(self.site).file(next, &own));
        let mut files = vec![(stored.transpose()?, own)];
        if next.is_none() && self.others.is_empty() {
            files.extend(self.abandoned.drain(..).map(|(path, _)| (None, path)));
        }
        if let Some(heir) = &self.heir {
            let path = heir.file(self.site);
            let stored = Receipt::relative(self.site).file(heir, &path)?;
            files.insert(0, (Some(stored), path));
        }
        let mut steps = Vec::new();
        for (after, path) in files {
            let before = self.draft.node(&path)?;
            if before != after {
                let path = disk::resolve_parent(&path)?;
                steps.push(Step::ours(&path, Role::Receipt, before, after));
            }
        }
        Ok(steps)
    }
}

/// As under `sudo`, where what we create belongs to root.
fn foreign_home(home: &Path) -> Option<Failure> {
    let owner = disk::other_owner(home)?;
    Some(Failure::new(
        "foreign_home",
        words::foreign_home(home.display(), owner),
        words::run_as_owner(owner),
    ))
}
