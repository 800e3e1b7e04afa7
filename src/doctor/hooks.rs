//! The hooks that are turned on: whether they are declared, may run, start and have run.

use std::path::Path;
use std::process::Command;

use jiff::Timestamp;
use semver::Version;

use super::checks::Checks;
use super::facts::Facts;
use super::file::ConfigFile;
use super::finding::{Finding, HOOKS, Topic};
use super::probe;
use crate::edit::Format;
use crate::env::Env;
use crate::error::{Code, Failure};
use crate::setup::claim::{ClaimKind, Role};
use crate::setup::draft::Draft;
use crate::setup::hooks::{self, Hook, HookEntry, HookSupport, Hooks, last_run};
use crate::setup::host::Site;
use crate::wording::{Text, common, doctor_report as report, files, hook_setup as words};
use crate::{process, text};

/// No hook is for this event, so each reads it, says nothing and ends.
const PROBE: &[u8] = br#"{"hook_event_name":"Probe"}"#;
/// The guard holds this in any shell and folder. Unguarded it fails, since no remote has that name.
const TRIAL: &str = "git push --force justaskme-test";

/// The guard works in such a host, for as long as its program is there.
const FAILS_OPEN: Code = Code::Other("fails_open");

const RUNS: Topic = Topic("hook_runs", report::hook_runs);
const VERSION: Topic = Topic("hook_version", report::hook_version);

/// The faults in the files, and the hooks that have none.
pub fn inspect(facts: Facts) -> (Vec<Finding>, Vec<HookEntry>) {
    let (site, chosen) = (facts.site, facts.plan.choices.hooks);
    let Some(support) = &site.host.hooks else {
        return Default::default();
    };
    let file = match ConfigFile::read(&support.path(site), Format::Json) {
        Ok(file) => file,
        Err(_) if chosen.is_empty() => return Default::default(),
        Err(failure) => return (vec![HOOKS.failed(failure)], Vec::new()),
    };
    let (mut findings, mut sound) = (Vec::new(), Vec::new());
    for (claim, step) in facts.plan.steps(Role::Hook) {
        let ClaimKind::Hook(entry) = &claim.kind else {
            continue;
        };
        let (key, name) = (&entry.handler.key, entry.hook.name());
        let install = site.command_to("install");
        let drift = match file.has(key) {
            true => HOOKS.fail(
                words::differs(file.at(key), name),
                words::write_again(install),
            ),
            false => HOOKS.fail(words::missing(file.at(key), name), words::put_back(install)),
        };
        match step {
            Ok(None) => match unmatched(&file, support, entry) {
                Some(fault) => findings.push(fault),
                None => sound.push(entry.clone()),
            },
            Ok(Some(_)) => findings.push(drift),
            Err(failure) => findings.push(HOOKS.failed(failure.clone())),
        }
    }
    // A file of the wrong shape fails alike for each hook.
    findings.dedup_by(|a, b| a.message == b.message);
    findings.extend(not_chosen(site, &file, chosen));
    if !chosen.is_empty() {
        let obstacles = (support.obstacles)(site, &mut Draft::default());
        if !obstacles.is_empty() {
            sound.clear();
        }
        findings.extend(obstacles.into_iter().map(|it| HOOKS.failed(it)));
    }
    (findings, sound)
}

/// An install leaves the user's changes to a matcher alone, even one that switches the guard off.
fn unmatched(file: &ConfigFile, support: &HookSupport, entry: &HookEntry) -> Option<Finding> {
    let key = entry.handler.key.parent().parent().key("matcher");
    let matcher = file.get(&key).filter(|_| entry.hook == Hook::Guard)?;
    let matcher = matcher.as_str()?;
    let fits = matcher.contains("Bash") || !matcher.contains(char::is_alphabetic);
    let fix = words::set_matcher(support.shell_tools);
    (!fits).then(|| HOOKS.fail(words::misses_the_shell(file.at(&key)), fix))
}

/// Written by hand, or synced from another machine.
fn not_chosen(site: &Site, file: &ConfigFile, chosen: Hooks) -> Vec<Finding> {
    let finding = |kind| match kind {
        ClaimKind::Hook(HookEntry { hook, handler, .. }) if file.has(&handler.key) => {
            let verb = format!("install --hooks {}", hooks::as_argument(chosen | hook));
            let (at, command) = (file.at(&handler.key), site.command_to(&verb));
            Some(HOOKS.skip(words::not_of_this_install(at, hook.name(), command)))
        }
        _ => None,
    };
    let claims = hooks::claims(site, !chosen).into_iter();
    claims.filter_map(|claim| finding(claim.kind)).collect()
}

/// Starts each hook as its host would, and asks the host whether it will.
pub fn exercise(site: &Site, checks: &dyn Checks, sound: &[HookEntry]) -> Vec<Finding> {
    let Some(support) = site.host.hooks.as_ref().filter(|_| !sound.is_empty()) else {
        return Vec::new();
    };
    let verdict = checks.hook_trust(site, sound);
    let finding = match sound.iter().find_map(|entry| start(site, support, entry)) {
        None if verdict.iter().any(|finding| finding.topic == HOOKS) => return verdict,
        Some(fault) => fault,
        None => {
            let names = common::list(sound.iter().map(|it| it.hook.name()));
            let healthy = HOOKS.ok(common::labelled(support.path(site).display(), names));
            let advice = (support.advice)(site, &mut Draft::default());
            advice.into_iter().fold(healthy, Finding::advising)
        }
    };
    let hooks: Hooks = sound.iter().map(|entry| entry.hook).collect();
    let mut findings = vec![finding];
    for failure in too_old(site, hooks) {
        if failure.code == FAILS_OPEN {
            findings.push(VERSION.failed(failure).into_warning());
        } else {
            findings.push(VERSION.failed(failure));
        }
    }
    findings.extend(verdict);
    findings.push(last_runs(site, hooks));
    findings
}

/// A failure for each copy of the host in which one of these hooks is not safe.
pub fn too_old(site: &Site, hooks: Hooks) -> Vec<Failure> {
    let mut failures = Vec::new();
    let Some(support) = site.host.hooks.as_ref().filter(|_| !hooks.is_empty()) else {
        return failures;
    };
    let title = site.host.title;
    for program in (support.programs)(site.env) {
        let Some(version) = version_of(&program, support) else {
            continue;
        };
        let too_new: Hooks = hooks
            .iter()
            .filter(|hook| (support.oldest)(*hook) > version)
            .collect();
        if (support.fails_open)(&version) && (hooks - too_new).contains(Hook::Guard) {
            let message = words::fails_open(program.display(), title, &version);
            failures.push(Failure::new(FAILS_OPEN, message, words::upgrade_it(title)));
        }
        let Some(needed) = too_new.iter().map(support.oldest).max() else {
            continue;
        };
        let names = common::list(hooks::names(too_new));
        let rest = format!("install --hooks {}", hooks::as_argument(hooks - too_new));
        failures.push(Failure::new(
            "old_host",
            words::too_old(program.display(), title, version, names),
            words::upgrade_host(title, needed, site.command_to(&rest)),
        ));
    }
    failures
}

fn version_of(program: &Path, support: &HookSupport) -> Option<Version> {
    // Even this may leave files in the host's folder.
    let scratch = probe::scratch_data_dir().ok()?;
    let mut command = process::quiet_command(program);
    command.arg("--version");
    command.env(support.folder_variable, scratch.path());
    let said = String::from_utf8(probe::output(command, b"").ok()?.stdout).ok()?;
    let version = said.split_whitespace().find_map(|word| word.parse().ok());
    // A build from source calls itself 0.0.0.
    version.filter(|version| *version != Version::new(0, 0, 0))
}

fn last_runs(site: &Site, hooks: Hooks) -> Finding {
    let last_run = |hook: Hook| match last_run::read(&site.data_dir, site.host.name, hook) {
        Some(time) => {
            let age = Timestamp::now().duration_since(time).unsigned_abs();
            words::ran(hook.name(), common::duration(age))
        }
        None => words::has_not_run(hook.name()),
    };
    let finding = RUNS.ok(common::list(hooks.iter().map(last_run)));
    if hooks.contains(Hook::Guard) {
        return finding.advising(words::try_the_guard(site.host.title, TRIAL));
    }
    finding
}

/// The fault, if there is one.
fn start(site: &Site, support: &HookSupport, entry: &HookEntry) -> Option<Finding> {
    let (env, name) = (site.env, entry.hook.name());
    let cannot_start = |cause: Text| {
        let off = site.command_to("install --hooks none");
        HOOKS.fail(
            words::cannot_start(name, cause),
            words::repair_or_turn_off(off),
        )
    };
    let line = entry.handler.value["command"].as_str().unwrap_or_default();
    let output = match probe::output(in_shell(env, support, line), PROBE) {
        Ok(output) => output,
        Err(error) => return Some(cannot_start(files::cause(&error))),
    };
    let [printed, complaint] = [&output.stdout, &output.stderr]
        .map(|bytes| text::shorten(&text::one_line(&String::from_utf8_lossy(bytes)), 300));
    match output.status.success() {
        true if printed.is_empty() => None,
        true => Some(HOOKS.fail(words::prints(name, printed), words::quiet_the_shell())),
        false if complaint.is_empty() => Some(cannot_start(Text::verbatim(output.status))),
        false => Some(cannot_start(Text::verbatim(complaint))),
    }
}

#[cfg(not(windows))]
fn in_shell(env: &Env, support: &HookSupport, line: &str) -> Command {
    let shell = env.var("SHELL").filter(|_| support.uses_users_shell);
    let shell = shell.and_then(|shell| env.which(shell));
    let mut command = process::quiet_command(shell.unwrap_or("/bin/sh".into()));
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn in_shell(env: &Env, _: &HookSupport, line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    let Some(powershell) = env.which("pwsh").or_else(|| env.which("powershell")) else {
        let mut command = process::quiet_command("cmd.exe");
        command.raw_arg(format!("/S /C \"{line}\""));
        return command;
    };
    let mut command = process::quiet_command(powershell);
    command.args(["-NoProfile", "-Command", line]);
    command
}
