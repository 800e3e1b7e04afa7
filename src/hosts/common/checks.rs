//! The checks of a host that needs only an entry, a rule and skills.

use std::path::PathBuf;

use super::obstacles;
use crate::disk::{self, Node};
use crate::doctor::checks::{Checks, Inspection};
use crate::doctor::facts::Facts;
use crate::doctor::file::ConfigFile;
use crate::doctor::finding::{APPROVAL, CONFIG, Finding, LIVE, REGISTRATION, SKILLS};
use crate::doctor::server::{EntryKeys, ServerEntry};
use crate::doctor::{guidance, probe, registration};
use crate::hosts::cc_switch;
use crate::process;
use crate::setup::claim::{Role, starts_us};
use crate::setup::draft::Draft;
use crate::setup::hooks::HookEntry;
use crate::setup::host::Site;
use crate::setup::{assets, skills};
use crate::wording::{Text, doctor as words};

/// What disables us is in the host's `warnings`, which `install` prints too.
pub struct UsualChecks {
    pub keys: EntryKeys,
    /// Another host's folder of skills, in the home folder, that it reads too.
    pub borrowed_skills: Option<&'static str>,
    /// Why the host's own program would run none of our hooks.
    pub hook_fault: fn(&Site) -> Option<Finding>,
}

pub const KEYS: EntryKeys = EntryKeys {
    timeout: ("timeout", 1.0),
    visibility: None,
    variables: "env",
    allowed_tools: "includeTools",
    denied_tools: "excludeTools",
};

pub const CHECKS: UsualChecks = UsualChecks {
    keys: KEYS,
    borrowed_skills: None,
    hook_fault: |_| None,
};

impl Checks for UsualChecks {
    fn inspect(&self, facts: Facts) -> Inspection {
        let Some((claim, wanted)) = facts.entry(Role::Registration) else {
            return facts.blocker(CONFIG).into();
        };
        let file = &match ConfigFile::read(&claim.path, wanted.format) {
            Ok(file) => file,
            Err(failure) => return [CONFIG.failed(failure)].into(),
        };
        let (old, key) = (registration::old(facts), &wanted.key);
        let entry = match file.get(key) {
            Some(entry) if starts_us(&entry) => entry,
            Some(_) => return old.into(),
            None => {
                let missing = registration::missing(facts, file, key);
                return Inspection::from(old).and(missing.map(|it| cc_switch::explain(facts, it)));
            }
        };
        let (site, files) = (facts.site, &mut Draft::default());
        let warnings = (site.host.warnings)(site, facts.plan.choices, files);
        let (approval, others): (Vec<_>, Vec<_>) =
            (warnings.into_iter().map(obstacles::finding)).partition(|it| it.topic == APPROVAL);
        let mut findings = Vec::from_iter(old.into_iter().chain(others));
        if findings.iter().all(|it| it.topic != REGISTRATION) {
            findings.push(REGISTRATION.found(file.at(key)));
        }
        let server = ServerEntry {
            file,
            key,
            keys: &self.keys,
            wanted: &wanted.value,
            portable: None,
        };
        let mut inspection = server.inspect(facts, Vec::new()).after(findings);
        inspection.is_switched_off = entry["enabled"] == false;
        (inspection.and(guidance::rules(facts)))
            .and(guidance::skills(facts, self.rival_skills(facts), None))
            .and(approval)
    }

    fn exercise(&self, _: &Site, inspection: &Inspection, live: bool) -> Vec<Finding> {
        let launch = inspection.launch.iter();
        let asked = launch.map(|it| probe::ask(it, process::quiet_command(&it.program), |_| None));
        let live = live.then(|| LIVE.skip(words::only_codex_is_live()));
        asked.chain(live).collect()
    }

    fn hook_trust(&self, site: &Site, _: &[HookEntry]) -> Vec<Finding> {
        (self.hook_fault)(site).into_iter().collect()
    }

    fn cure_for_rejections(&self) -> Text {
        words::cure_for_rejections()
    }
}

impl UsualChecks {
    /// Skills that the host reads beside ours: the original's, and other texts under our names.
    fn rival_skills(&self, facts: Facts) -> Vec<Finding> {
        let (site, ours) = (facts.site, assets::skills());
        let mut roots = (site.host.skill_folders)(site);
        roots.extend(
            self.borrowed_skills
                .map(|it| site.home.join(it).components().collect()),
        );
        let installed = ours
            .children()
            .map(|(name, _)| site.own_skills().join(name));
        let known = installed.chain(facts.plan.old.iter().map(|old| old.path.clone()));
        let known = Vec::from_iter(known.filter_map(|folder| disk::resolve(&folder).ok()));
        let check = |folder: PathBuf| {
            let text = skills::text(&folder)?;
            let (name, title, shown) = (skills::name(&text)?, site.host.title, folder.display());
            let our_text = ours.get(name).and_then(|it| it.get("SKILL.md"));
            match skills::original_name(&text) {
                _ if known.contains(&disk::resolve(&folder).ok()?) => None,
                Some(_) => {
                    Some(SKILLS.warn(words::old_skill(shown, title, name), words::move_folder()))
                }
                None if our_text.and_then(Node::bytes)?
                    == text.replace("\r\n", "\n").as_bytes() =>
                {
                    None
                }
                None => Some(SKILLS.warn(
                    words::second_skill(shown, title, name),
                    words::rename_skill(),
                )),
            }
        };
        let folders = roots.iter().flat_map(|root| disk::list(root));
        folders.filter_map(check).collect()
    }
}
