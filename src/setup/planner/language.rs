//! The language of the rule. Once there is a rule, the locale of a later shell does not change it.

use super::state::Planner;
use crate::setup::assets;
use crate::setup::claim::{Claim, ClaimKind, Role, Spot};
use crate::setup::host::Choices;
use crate::wording::Language;

impl Planner<'_> {
    /// The text in place comes before the receipt, since it may be synced or shared with another host.
    pub(super) fn rule_language(&mut self, is_migration: bool) -> Language {
        let earlier = self.previous.as_ref().map(|previous| previous.choices);
        let recorded = earlier.filter(|it| it.rules).map(|it| it.language);
        let texts = self.rules_in_place();
        let displaces_chinese = || {
            (is_migration || recorded.is_none())
                && (texts.iter()).any(|text| Language::of(text) == Language::Chinese)
        };
        (texts
            .iter()
            .find_map(|text| assets::language_of_our_rule(text)))
        .or_else(|| displaces_chinese().then_some(Language::Chinese))
        .or(recorded)
        .unwrap_or_else(Language::of_person)
    }

    /// Whatever stands where this host's rule goes.
    fn rules_in_place(&mut self) -> Vec<String> {
        // A plugin's claims can fail on a file that has nothing to do with the rule.
        let choices = Choices {
            direct: true,
            ..Choices::default()
        };
        let claims = (self.site.claims(choices, &mut self.draft)).unwrap_or_default();
        let text = |claim: &Claim| match claim.kind {
            ClaimKind::Block(_) => {
                let body = self.draft.value(&claim.path, &Spot::Block).ok()??;
                body.as_str().map(Into::into)
            }
            ClaimKind::Offered(_) => self.draft.text(&claim.path).ok(),
            _ => None,
        };
        let rules = claims.iter().filter(|claim| claim.role == Role::Rule);
        rules.filter_map(text).collect()
    }
}
