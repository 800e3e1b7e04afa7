//! Where justaskme is installed.

use semver::Version;

use super::host::{Host, Site};
use super::planner::{self, Target};
use super::receipt::Receipt;
use crate::env::Env;
use crate::error::Failure;
use crate::wording::Text;
use crate::{VERSION, disk, invocation};

/// The hosts that have a receipt for their present config folder, or something recognisably ours.
pub fn installed(sites: &[Site]) -> Vec<&'static Host> {
    let is_installed = |site: &&Site| {
        Receipt::path(site).exists()
            || match planner::plan(site, &Target::Uninstall, &[]) {
                Ok(plan) => !plan.changes.is_empty(),
                Err(_) => planner::other_data_dir(site).is_some(),
            }
    };
    let sites = sites.iter().filter(is_installed);
    sites.map(|site| site.host).collect()
}

/// Names each install but those of `leaving`, with its folder.
pub fn staying(env: &Env, known: &[&'static Host], leaving: &[Site]) -> Result<Vec<Text>, Failure> {
    let leaving: Vec<_> = leaving.iter().map(Receipt::path).collect();
    let mut recorded = Receipt::all(env)?;
    recorded.retain(|(path, it)| it.is_in_use() && !leaving.contains(path));
    let unrecorded = planner::unrecorded(&Site::all(env, known), &leaving);
    let installs = recorded.into_iter().map(|(_, it)| it).chain(unrecorded);
    Ok(installs.map(|receipt| receipt.describe(known)).collect())
}

/// The version of the copy that hosts start, if it is older than this program, and the hosts that
/// an install from here would upgrade.
pub fn left_behind(env: &Env, known: &[&'static Host]) -> Option<(Version, Vec<&'static Host>)> {
    let receipts = Receipt::all(env).ok()?;
    // All hosts share the copy, and no install takes it back to an older version.
    let versions = receipts.iter().map(|(_, it)| Version::parse(&it.justaskme));
    let installed = versions.flatten().max()?;
    let copy = invocation::installed_copy(&env.data_dir().ok()?);
    if installed >= Version::parse(VERSION).ok()?
        || disk::is_same_program(&std::env::current_exe().ok()?, &copy)
    {
        return None;
    }
    let is_in_use = |site: &Site| {
        let own = Receipt::path(site);
        (receipts.iter()).any(|(path, receipt)| *path == own && receipt.is_in_use())
    };
    let sites = Site::all(env, known).into_iter().filter(is_in_use);
    let hosts = Vec::from_iter(sites.map(|site| site.host));
    (!hosts.is_empty()).then_some((installed, hosts))
}
