//! The texts that tell the agent when and how to ask: the rule and the skills.

use super::facts::{Drift, Facts};
use super::finding::{Finding, SKILLS, Topic, or_healthy};
use crate::disk::Node;
use crate::edit::block;
use crate::setup::claim::{Claim, ClaimKind, Role};
use crate::setup::plan::Step;
use crate::wording::{Text, doctor as words, doctor_report as report};

const RULE: Topic = Topic("rule", report::rule);

pub fn rules(facts: Facts) -> Vec<Finding> {
    if !facts.plan.choices.rules {
        return vec![RULE.skip(words::no_rules())];
    }
    let (mut problems, mut in_force) = (Vec::new(), None);
    for (claim, step) in facts.plan.steps(Role::Rule) {
        let path = claim.path.display();
        if let ClaimKind::Entry(entry) = &claim.kind {
            let unlisted = RULE.drifted(words::rule_not_listed(path, &entry.value));
            problems.extend(step.ok().flatten().map(|_| unlisted));
            continue;
        }
        in_force = Some(RULE.found(path));
        problems.extend(match (&claim.kind, step) {
            (_, Err(failure)) => Some(RULE.failed(failure.clone()).into_warning()),
            (ClaimKind::Block(_), Ok(step)) => step.map(|step| rule_block(facts, claim, step)),
            (_, Ok(step)) => offered(RULE, facts, claim, step),
        });
    }
    in_force.map_or(Vec::new(), |healthy| or_healthy(problems, healthy))
}

/// `rivals` is what the caller has found in the host's other folders of skills. `elsewhere` says
/// where ours are if no claim is a skill; without it the host has none.
pub fn skills(facts: Facts, rivals: Vec<Finding>, elsewhere: Option<Text>) -> Vec<Finding> {
    let skills = || facts.plan.steps(Role::Skill);
    let folder = skills().find_map(|(claim, _)| claim.path.parent()?.to_str());
    let Some(folder) = folder.map(Text::verbatim).or(elsewhere) else {
        return Vec::new();
    };
    let faults = skills().filter_map(|(claim, step)| offered(SKILLS, facts, claim, step.ok()?));
    let mut findings = Vec::from_iter(faults.chain(rivals));
    // The original's skills have been reported under this topic already.
    let old = &facts.plan.old;
    let is_reported =
        facts.receipt.is_some() && !old.is_empty() && old.iter().all(|it| it.is_skill);
    if findings.is_empty() && !is_reported {
        findings.push(SKILLS.ok(folder));
    }
    findings
}

fn rule_block(facts: Facts, claim: &Claim, step: &Step) -> Finding {
    let before = step.node_before().and_then(Node::bytes).unwrap_or_default();
    let is_override = (facts.site.host.rule_override).is_some_and(|it| claim.path.ends_with(it));
    let usual = facts.plan.steps(Role::Rule).next().filter(|_| is_override);
    let hidden = usual.and_then(|(usual, _)| usual.path.file_name()?.to_str());
    let path = claim.path.display();
    let message = match (block::RULE.find(&String::from_utf8_lossy(before)), hidden) {
        (Ok(Some(found)), _) => words::rule_changed(path, found.line),
        (_, Some(hidden)) => words::rule_hidden(path, hidden),
        _ => words::rule_missing(path),
    };
    RULE.drifted(message)
}

/// The plan leaves a file that the user has edited, or had first, so that is no fault.
fn offered(topic: Topic, facts: Facts, claim: &Claim, step: Option<&Step>) -> Option<Finding> {
    if claim.path.is_symlink() && !claim.path.exists() {
        let fix = words::delete_link(facts.site.command_to("install"));
        return Some(topic.warn(words::dead_link(claim.path.display()), fix));
    }
    let message = match Drift::at(&claim.path, step?.node_before(), step?.node_after()?)? {
        Drift::Missing(path) => words::missing(path.display()),
        Drift::Differs(path) => words::outdated(path.display()),
    };
    Some(topic.drifted(message))
}
