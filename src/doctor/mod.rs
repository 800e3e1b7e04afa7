//! Why cards do not appear: facts in, findings out.
//!
//! A host's [`Checks`] first inspect its files, which runs nothing, and then exercise what those
//! register. Only [`repair`] changes a file, and it does so through `setup`.

pub mod checks;
pub mod facts;
pub mod file;
pub mod finding;
pub mod guidance;
pub mod hooks;
pub mod own;
pub mod probe;
pub mod program;
pub mod registration;
pub mod server;

use jiff::Timestamp;

use crate::ask::rejections;
use crate::env::Env;
use crate::error::Failure;
use crate::settings::{Loaded, MAX_TIMEOUT_MS, Source};
use crate::setup::claim::Role;
use crate::setup::host::{Choices, Host, Site};
use crate::setup::planner::preview::Preview;
use crate::setup::receipt::Receipt;
use crate::setup::summary::Summary;
use crate::setup::{self, InstallOptions, Setup, Target};
use crate::text;
use crate::wording::{Text, common, doctor as words, doctor_report as report};
use checks::{Checks, Inspection};
use facts::Facts;
use finding::{Finding, Topic};

/// With `live`, a question also goes through the host's own program.
pub fn examine(site: &Site, checks: &dyn Checks, live: bool) -> Vec<Finding> {
    let inspection = inspect(site, checks).0.and(rejections(site, checks));
    let exercised = checks.exercise(site, &inspection, live);
    let hooks = hooks::exercise(site, checks, &inspection.hooks);
    inspection.and(exercised).and(hooks).findings
}

fn inspect(site: &Site, checks: &dyn Checks) -> (Inspection, Choices) {
    let stored = Receipt::read(site);
    if let Some(foreign) = registration::foreign_install(site, &stored) {
        return ([foreign].into(), Choices::default());
    }
    let damage = registration::damaged_receipt(site, &stored);
    let receipt = stored.found();
    let plan = Preview::of(site, receipt.as_ref());
    let facts = Facts {
        site,
        receipt: receipt.as_ref(),
        plan: &plan,
        wait_ms: longest_wait_ms(site.env),
    };
    let (faults, sound) = hooks::inspect(facts);
    let mut inspection = checks.inspect(facts).and(faults);
    inspection.hooks = sound;
    // Old registrations make `install`, and so any repair, refuse.
    let migrate = site.command_to("migrate");
    for finding in &mut inspection.findings {
        if !plan.old.is_empty() && std::mem::take(&mut finding.is_repairable) {
            finding.fix = Some(words::migrate_repairs_too(&migrate));
        }
    }
    (inspection.after(damage), plan.choices)
}

fn longest_wait_ms(env: &Env) -> u64 {
    let loaded = Loaded::read(env);
    match loaded.settings.human_interaction && loaded.source("timeout_ms") == Source::Default {
        true => MAX_TIMEOUT_MS,
        false => loaded.settings.timeout_ms,
    }
}

fn rejections(site: &Site, checks: &dyn Checks) -> Option<Finding> {
    let title = site.host.title;
    let mut recent = rejections::recent(&site.data_dir);
    recent.retain(|rejection| title.starts_with(&rejection.agent));
    let last = recent.first()?;
    let age = common::duration(Timestamp::now().duration_since(last.at).unsigned_abs());
    let project = text::one_line(&last.project);
    let message = words::sent_back(recent.len(), title, age, project, last.after_ms);
    let cure = match last.is_graphical {
        true => words::cure_for_rejections_in_app(),
        false => checks.cure_for_rejections(),
    };
    let warning = Topic("rejections", report::rejections).warn(message, cure);
    Some(warning.advising(words::until_next_card()))
}

/// What `--fix` did.
#[derive(Default)]
pub struct Repairs {
    pub notes: Vec<Text>,
    pub summaries: Vec<Summary>,
    /// The hosts that could not be repaired.
    failures: Vec<(&'static Host, Failure)>,
}

impl Repairs {
    pub fn failure_in(&self, host: &Host) -> Option<Finding> {
        let (_, failure) = self.failures.iter().find(|(failed, _)| *failed == host)?;
        let message = words::nothing_repaired(&failure.message);
        Some(Topic("repair", report::repair).fail(message, failure.fix.clone()))
    }
}

/// The install that repairs what an inspection finds, if any of it is ours.
fn remedy((site, checks): &(Site, &dyn Checks)) -> Option<Target> {
    let (inspection, choices) = inspect(site, *checks);
    let mut faults = inspection.findings;
    faults.retain(|finding| finding.is_repairable);
    if faults.is_empty() {
        return None;
    }
    let corrections = faults.into_iter().filter_map(|fault| fault.correction);
    // The person may have removed a hook, and a changed one needs their trust again.
    let mut skip = vec![Role::Hook, Role::Permission];
    skip.extend(inspection.is_switched_off.then_some(Role::Registration));
    Some(Target::Install(InstallOptions {
        add_to_path: false,
        allow_cards: false,
        corrections: corrections.collect(),
        direct: Some(choices.direct),
        rules: Some(choices.rules),
        language: Some(choices.language),
        ask: None,
        hooks: None,
        skip,
        migrate: false,
    }))
}

/// Writes again whatever of ours is damaged. Where nothing is, it writes nothing.
pub fn repair(env: &Env, hosts: &[(Site, &dyn Checks)]) -> Result<Repairs, Failure> {
    let was_interrupted = setup::leftover_journal(&env.data_dir()?).is_some();
    let mut repairs = Repairs::default();
    if !was_interrupted && hosts.iter().all(|host| remedy(host).is_none()) {
        return Ok(repairs);
    }
    // Recovery changes files, and so may a command that held the lock: look again.
    let mut setup = Setup::begin(env)?;
    for host @ (site, _) in hosts {
        match remedy(host).map(|target| setup.run(site, &target)) {
            Some(Ok(summary)) => repairs.summaries.push(summary),
            Some(Err(failure)) => repairs.failures.push((site.host, failure)),
            None => {}
        }
    }
    repairs.notes = std::mem::take(&mut setup.notes);
    if was_interrupted && repairs.notes.is_empty() {
        repairs.notes.push(report::cleaned_up());
    }
    Ok(repairs)
}
