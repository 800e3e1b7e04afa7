//! Whether there is an install to check at all, and what stands in its place.

use semver::Version;

use super::facts::Facts;
use super::file::ConfigFile;
use super::finding::{Finding, PROGRAM, REGISTRATION, SKILLS, Topic, VARIABLES};
use crate::VERSION;
use crate::disk::record::Stored;
use crate::edit::KeyPath;
use crate::setup::host::Site;
use crate::setup::receipt::Receipt;
use crate::setup::{planner, stored};
use crate::wording::{doctor as words, doctor_report as report, install};

const RECEIPT: Topic = Topic("receipt", report::receipt);

/// An install by a newer justaskme, or from another data folder. We would mistake its files for
/// damaged ones.
pub fn foreign_install(site: &Site, receipt: &Stored<Receipt>) -> Option<Finding> {
    let is_newer = |version| Version::parse(version).ok() > Version::parse(VERSION).ok();
    let message = match receipt {
        Stored::Found(Receipt { justaskme, .. }) if is_newer(justaskme) => {
            install::downgrade(justaskme, VERSION)
        }
        Stored::Newer(_) => words::newer_install(VERSION),
        Stored::Missing => return installed_elsewhere(site),
        _ => return None,
    };
    let fix = words::run_doctor_from(site.program().display());
    Some(PROGRAM.warn(message, fix))
}

fn installed_elsewhere(site: &Site) -> Option<Finding> {
    let (folder, install) = (planner::other_data_dir(site)?, site.command_to("install"));
    let message = words::installed_elsewhere(site.host.title, folder.display());
    let fix = words::choose_data_folder(folder.display(), install);
    Some(VARIABLES.warn(message, fix))
}

pub fn damaged_receipt(site: &Site, receipt: &Stored<Receipt>) -> Option<Finding> {
    let Stored::Damaged(cause) = receipt else {
        return None;
    };
    let fix = words::rewrite_receipt(site.command_to("install"));
    let failure = stored::damaged(&Receipt::path(site), cause, fix);
    Some(RECEIPT.failed(failure).into_warning())
}

/// The original's registrations and skills.
pub fn old(facts: Facts) -> Option<Finding> {
    let Facts { site, plan, .. } = facts;
    plan.old.first()?;
    let lines = words::lines(plan.old.iter().map(|old| old.describe()));
    let fix = words::run_migrate(site.command_to("migrate"));
    if facts.receipt.is_some() && plan.old.iter().all(|old| old.is_skill) {
        return Some(SKILLS.warn(words::old_skills(site.host.title, lines), fix));
    }
    Some(REGISTRATION.fail(words::old_registrations(lines), fix))
}

/// The user may have removed our entry on purpose, so only `install` puts it back. Where only the
/// original is installed, [`old`] says it all.
pub fn missing(facts: Facts, config: &ConfigFile, key: &KeyPath) -> Option<Finding> {
    let [install, uninstall] = ["install", "uninstall"].map(|verb| facts.site.command_to(verb));
    let (title, path) = (facts.site.host.title, config.path.display());
    match facts.receipt {
        None if !facts.plan.old.is_empty() => None,
        None => Some(REGISTRATION.fail(words::not_installed(title), words::run(install))),
        Some(_) => Some(REGISTRATION.fail(
            words::entry_gone(path, key, title),
            words::put_back_or_remove(install, uninstall),
        )),
    }
}
