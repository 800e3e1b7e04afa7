//! Doctor's checks of Codex.

mod cli;
mod config;
mod dotenv;
mod layers;
mod live;
mod plugin;
mod registration;
mod skills;
mod trust;

use std::time::Duration;

use super::{desktop, entry};
use crate::doctor::checks::{Checks, Inspection};
use crate::doctor::facts::Facts;
use crate::doctor::finding::{Finding, LIVE, REGISTRATION, SERVER};
use crate::doctor::probe::{self, Launch};
use crate::doctor::server::ServerEntry;
use crate::doctor::{self, guidance, program};
use crate::edit::KeyPath;
use crate::hosts::cc_switch;
use crate::hosts::common::obstacles;
use crate::process;
use crate::setup::claim::{ConfigEntry, Role, starts_us};
use crate::setup::hooks::HookEntry;
use crate::setup::host::Site;
use crate::wording::{Text, common, doctor_codex as words};
use layers::Layers;
pub use layers::{profiles, system_folder};
pub use live::app_server;

/// What Codex passes to a server unasked.
#[cfg(not(windows))]
const PASSED_VARIABLES: &[&str] = &[
    "HOME", "PATH", "LANG", "LC_ALL", "TERM", "SHELL", "USER", "LOGNAME", "TZ",
];
#[cfg(windows)]
const PASSED_VARIABLES: &[&str] = &[
    "USERPROFILE",
    "PATH",
    "PATHEXT",
    "SYSTEMROOT",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
    "TMP",
];

const STARTUP_GRACE: &str = "mcp_optional_startup_grace_ms";
const DEFAULT_STARTUP_GRACE_MS: u64 = 1000;

pub struct CodexChecks;

impl Checks for CodexChecks {
    fn inspect(&self, facts: Facts) -> Inspection {
        let layers = Layers::read(facts.site);
        let (variables, wait_ms) = dotenv::inspect(facts);
        let facts = Facts { wait_ms, ..facts };
        let inspection = match facts.entry(Role::Registration) {
            Some((_, wanted)) => inspect_install(facts, &layers, wanted),
            None => facts.blocker(plugin::MARKETPLACE).into(),
        };
        inspection
            .after(variables)
            .after(config::checks(facts.site, &layers))
    }

    fn exercise(&self, site: &Site, inspection: &Inspection, live: bool) -> Vec<Finding> {
        let launch = inspection.launch.as_ref();
        let mut findings = Vec::from_iter(launch.map(|launch| ask(site, launch)));
        let Some(program) = desktop::find(site.env) else {
            findings.push(cli::CLI.skip(words::no_program()));
            findings.extend(live.then(|| LIVE.skip(words::needs_program())));
            return findings;
        };
        let (finding, starts_ours) = cli::cross_check(site, inspection, &program);
        findings.push(finding);
        findings.extend(live.then(|| match launch.filter(|_| starts_ours) {
            Some(launch) => live::ask(&program, launch),
            None => LIVE.skip(words::not_tried()),
        }));
        findings
    }

    fn hook_trust(&self, site: &Site, hooks: &[HookEntry]) -> Vec<Finding> {
        trust::check(site, hooks)
    }

    fn network_variables(&self, site: &Site) -> Vec<(&'static str, String)> {
        dotenv::network_variables(site)
    }

    fn cure_for_rejections(&self) -> Text {
        words::cure_for_rejections()
    }
}

fn inspect_install(facts: Facts, layers: &Layers, wanted: &ConfigEntry) -> Inspection {
    let (key, is_direct) = (&wanted.key, facts.plan.choices.direct);
    let mut findings = Vec::from_iter(doctor::registration::old(facts));
    let Some(file) = layers.user() else {
        findings.push(REGISTRATION.skip(words::config_unread()));
        let inspection = match facts.receipt {
            None => return findings.into(),
            Some(_) if is_direct => [program::installed_copy(facts)].into(),
            Some(_) => plugin::inspect(facts, layers, key),
        };
        return inspection.after(findings).and(guidance(facts, layers));
    };
    let Some(entry) = file.get(key) else {
        let missing = doctor::registration::missing(facts, file, key);
        let cause = cc_switch::warning(facts.site, &file.path).map(obstacles::finding);
        return Inspection::from(findings)
            .and(plugin::renamed_marketplace(facts, file).or(missing))
            .and(cause);
    };
    // The original has our plugin's id and our server's key.
    let is_the_original = match is_direct {
        true => !starts_us(&entry),
        false => facts.receipt.is_none() && !facts.plan.old.is_empty(),
    };
    if is_the_original {
        return findings.into();
    }
    findings.extend(registration::obstacles(facts, layers, key));
    if findings.iter().all(|it| it.topic != REGISTRATION) {
        findings.push(REGISTRATION.ok(common::labelled(file.at(key), key)));
    }
    findings.extend(registration::approval_prompts(layers, key));
    let direct = ServerEntry {
        file,
        key,
        keys: &entry::KEYS,
        wanted: &wanted.value,
        portable: Some(words::plugin_is_portable()),
    };
    let mut inspection = match is_direct {
        true => direct.inspect(facts, Vec::new()),
        false => plugin::inspect(facts, layers, key),
    };
    inspection.is_switched_off = entry["enabled"] == false;
    inspection.after(findings).and(guidance(facts, layers))
}

fn guidance(facts: Facts, layers: &Layers) -> Vec<Finding> {
    let duplicates = skills::duplicates(facts, layers);
    let skills = guidance::skills(facts, duplicates, Some(words::in_the_plugin()));
    [guidance::rules(facts), skills].concat()
}

/// Starts the server as Codex would: with few variables, and little time.
fn ask(site: &Site, launch: &Launch) -> Finding {
    let forwarded = launch.forwarded.iter().map(String::as_str);
    let names = PASSED_VARIABLES.iter().copied().chain(forwarded);
    let passed = names.filter_map(|name| Some((name, site.env.var_os(name)?)));
    let mut command = process::quiet_command(&launch.program);
    command.env_clear().envs(passed);
    let grace = Layers::read(site).get(&KeyPath::new([STARTUP_GRACE]));
    let grace = grace
        .and_then(|it| it.as_u64())
        .unwrap_or(DEFAULT_STARTUP_GRACE_MS);
    probe::ask(launch, command, |startup| {
        let (ms, enough) = (startup.as_millis(), (startup.as_secs() + 1) * 3000);
        let fix = words::wait_longer(entry::config(site).display(), STARTUP_GRACE, enough);
        (startup > Duration::from_millis(grace)).then(|| SERVER.warn(words::too_slow(ms), fix))
    })
}
