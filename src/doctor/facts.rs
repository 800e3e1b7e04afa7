//! What every check of a host starts from.

use std::path::{Path, PathBuf};

use super::finding::{Finding, Topic};
use crate::disk::Node;
use crate::setup::claim::{Claim, ClaimKind, ConfigEntry, Role};
use crate::setup::host::Site;
use crate::setup::planner::preview::Preview;
use crate::setup::receipt::Receipt;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub site: &'a Site<'a>,
    pub receipt: Option<&'a Receipt>,
    /// What an install would do.
    pub plan: &'a Preview,
    /// The longest that any tool waits, unless the model asks for another limit.
    pub wait_ms: u64,
}

impl<'a> Facts<'a> {
    /// Why the plan has no claims, if it has none.
    pub fn blocker(&self, topic: Topic) -> Option<Finding> {
        Some(topic.failed(self.plan.blocker.clone()?))
    }

    /// The claim with this role, if it is an entry in a config.
    pub fn entry(&self, role: Role) -> Option<(&'a Claim, &'a ConfigEntry)> {
        self.plan.claims.iter().find_map(|claim| match &claim.kind {
            ClaimKind::Entry(entry) if claim.role == role => Some((claim, entry)),
            _ => None,
        })
    }
}

/// The first file that a step of the plan would write. Files that were added do no harm.
pub enum Drift {
    Missing(PathBuf),
    Differs(PathBuf),
}

impl Drift {
    pub fn at(path: &Path, before: Option<&Node>, after: &Node) -> Option<Self> {
        let Some(before) = before else {
            return Some(Self::Missing(path.to_owned()));
        };
        after.files(path).into_iter().find_map(|(file, bytes)| {
            match before.get(file.strip_prefix(path).ok()?) {
                Some(found) => (found.bytes() != Some(bytes)).then_some(Self::Differs(file)),
                None => Some(Self::Missing(file)),
            }
        })
    }
}
