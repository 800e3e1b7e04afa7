//! Where justaskme is installed.

use super::host::{Host, Site};
use super::planner::{self, Target};
use super::receipt::Receipt;
use crate::env::Env;
use crate::error::Failure;
use crate::wording::Text;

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
