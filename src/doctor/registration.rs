//! Whether there is an install to check at all, and what stands in its place.

use semver::Version;

use super::facts::Facts;
use super::file::ConfigFile;
use super::finding::{Finding, PROGRAM, REGISTRATION, SKILLS, Topic, VARIABLES};
use crate::VERSION;
use crate::disk::record::Stored;
use crate::edit::KeyPath;
use crate::env::DATA_DIR_VARIABLE;
use crate::setup::host::Site;
use crate::setup::receipt::Receipt;
use crate::setup::{planner, stored};

/// An install by a newer justaskme, or from another data folder. We would mistake its files for
/// damaged ones.
pub fn foreign_install(site: &Site, receipt: &Stored<Receipt>) -> Option<Finding> {
    let is_newer = |version| Version::parse(version).ok() > Version::parse(VERSION).ok();
    let message = match receipt {
        Stored::Found(Receipt { justaskme, .. }) if is_newer(justaskme) => {
            format!("justaskme {justaskme} is installed, and this is the older {VERSION}")
        }
        Stored::Newer(_) => {
            format!("a newer justaskme is installed, and this is the older {VERSION}")
        }
        Stored::Missing => return installed_elsewhere(site),
        _ => return None,
    };
    let fix = format!("Run `doctor` from {}.", site.program().display());
    Some(PROGRAM.warn(message, fix))
}

fn installed_elsewhere(site: &Site) -> Option<Finding> {
    let (folder, install) = (planner::other_data_dir(site)?, site.command_to("install"));
    let (title, folder) = (site.host.title, folder.display());
    let message = format!(
        "{title} was set up with the data folder {folder}, and this terminal has another, so its \
         questions miss your inbox and nothing more was checked"
    );
    let fix = format!(
        "Set {DATA_DIR_VARIABLE} to {folder} in your shell, then run `doctor` again. Or run \
         {install} to use this terminal's folder."
    );
    Some(VARIABLES.warn(message, fix))
}

pub fn damaged_receipt(site: &Site, receipt: &Stored<Receipt>) -> Option<Finding> {
    let Stored::Damaged(cause) = receipt else {
        return None;
    };
    let fix = format!("Run {}, which writes it again.", site.command_to("install"));
    let failure = stored::damaged(&Receipt::path(site), cause, fix.into());
    Some(Topic("receipt").failed(failure).into_warning())
}

/// The original's registrations and skills.
pub fn old(facts: Facts) -> Option<Finding> {
    let Facts { site, plan, .. } = facts;
    plan.old.first()?;
    let list: String = plan
        .old
        .iter()
        .map(|old| format!("\n    {}", old.describe().english()))
        .collect();
    let (title, migrate) = (site.host.title, site.command_to("migrate"));
    let fix = format!("Run {migrate}. It retires them, keeps a backup and installs.");
    if facts.receipt.is_some() && plan.old.iter().all(|old| old.is_skill) {
        let message = format!("{title} also lists the original's skills:{list}");
        return Some(SKILLS.warn(message, fix));
    }
    let message = format!("old registrations take the place of ours:{list}");
    Some(REGISTRATION.fail(message, fix))
}

/// The user may have removed our entry on purpose, so only `install` puts it back. Where only the
/// original is installed, [`old`] says it all.
pub fn missing(facts: Facts, config: &ConfigFile, key: &KeyPath) -> Option<Finding> {
    let [install, uninstall] = ["install", "uninstall"].map(|verb| facts.site.command_to(verb));
    let (title, path) = (facts.site.host.title, config.path.display());
    match facts.receipt {
        None if !facts.plan.old.is_empty() => None,
        None => Some(REGISTRATION.fail(
            format!("justaskme is not installed in {title}"),
            format!("Run {install}."),
        )),
        Some(_) => Some(REGISTRATION.fail(
            format!("{path}: {key} is gone, so {title} does not start justaskme"),
            format!("Run {install} to put it back, or {uninstall} to remove the rest."),
        )),
    }
}
