//! A dry run of an install for `doctor`, claim by claim, so that one bad file hides no other.

use super::state::{InstallOptions, Planner};
use crate::error::Failure;
use crate::setup::claim::{Claim, Role};
use crate::setup::host::{Choices, Site};
use crate::setup::old::OldRegistration;
use crate::setup::plan::Step;
use crate::setup::receipt::Receipt;

#[derive(Default)]
pub struct Preview {
    pub choices: Choices,
    pub claims: Vec<Claim>,
    /// Why there are no claims: a file that decides them cannot be read.
    pub blocker: Option<Failure>,
    pub old: Vec<OldRegistration>,
    /// For each claim.
    steps: Vec<Result<Option<Step>, Failure>>,
}

impl Preview {
    pub fn of(site: &Site, receipt: Option<&Receipt>) -> Self {
        let (mut preview, mut planner) = (Self::default(), Planner::blank(site, &[]));
        planner.previous = receipt.cloned();
        if let Some(receipt) = receipt {
            preview.choices = receipt.choices;
        } else if let Ok(Some(found)) = planner.recognise(false) {
            preview.choices = found.choices;
        }
        preview.choices.language = planner.rule_language(false);
        match site.claims(preview.choices, &mut planner.draft) {
            Ok(claims) => preview.claims = claims,
            Err(failure) => preview.blocker = Some(failure),
        }
        let old = site.old(&preview.claims, &mut planner.draft);
        preview.old = old.unwrap_or_default();
        for claim in &preview.claims {
            // These are judged by what they do, and may be many megabytes.
            preview.steps.push(match claim.role {
                Role::Program | Role::Registration => Ok(None),
                _ => planner.step_for(claim),
            });
        }
        preview
    }

    /// Each claim with this role, and the step that an install would take to bring it about.
    pub fn steps(
        &self,
        role: Role,
    ) -> impl Iterator<Item = (&Claim, Result<Option<&Step>, &Failure>)> {
        let steps = self.steps.iter().map(|it| it.as_ref().map(Option::as_ref));
        (self.claims.iter().zip(steps)).filter(move |(claim, _)| claim.role == role)
    }
}

impl Planner<'_> {
    fn step_for(&mut self, claim: &Claim) -> Result<Option<Step>, Failure> {
        self.draft = Default::default();
        self.apply(claim, &InstallOptions::default())?;
        Ok(self.draft.written().pop())
    }
}
