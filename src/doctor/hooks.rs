//! The hooks that are turned on: whether they are declared, may run, and start.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tokio::io::AsyncWriteExt;

use super::checks::Checks;
use super::facts::Facts;
use super::file::{ConfigFile, strings};
use super::finding::{Finding, HOOKS};
use crate::edit::Format;
use crate::env::Env;
use crate::setup::claim::{ClaimKind, Role};
use crate::setup::draft::Draft;
use crate::setup::hooks::{self, HookEntry, Hooks};
use crate::setup::host::Site;
use crate::wording::{Text, common, files, hook_setup as words};
use crate::{process, text};

/// No hook is for this event, so each reads it, says nothing and ends.
const PROBE: &[u8] = br#"{"hook_event_name":"Probe"}"#;
/// A virus scanner can hold a new program for many seconds.
const TIMEOUT: Duration = Duration::from_secs(60);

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
            Ok(None) => sound.push(entry.clone()),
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

/// Written by hand, or synced from another machine.
fn not_chosen(site: &Site, file: &ConfigFile, chosen: Hooks) -> Vec<Finding> {
    let others = Hooks::all().iter().filter(|hook| !chosen.has(*hook));
    let finding = |kind| match kind {
        ClaimKind::Hook(HookEntry { hook, handler, .. }) if file.has(&handler.key) => {
            let verb = format!("install --hooks {}", chosen.with(hook).as_argument());
            let (at, command) = (file.at(&handler.key), site.command_to(&verb));
            Some(HOOKS.skip(words::not_of_this_install(at, hook.name(), command)))
        }
        _ => None,
    };
    let claims = hooks::claims(site, others.collect()).into_iter();
    claims.filter_map(|claim| finding(claim.kind)).collect()
}

/// Starts each hook as its host would, and asks the host whether it will.
pub fn exercise(site: &Site, checks: &dyn Checks, sound: &[HookEntry]) -> Vec<Finding> {
    let Some(support) = site.host.hooks.as_ref().filter(|_| !sound.is_empty()) else {
        return Vec::new();
    };
    let finding = match sound.iter().find_map(|it| start(site, it)) {
        Some(fault) => fault,
        None => {
            let names = common::list(sound.iter().map(|it| it.hook.name()));
            let healthy = HOOKS.ok(words::they_start(support.path(site).display(), names));
            let advice = (support.advice)(site, &mut Draft::default());
            advice.into_iter().fold(healthy, Finding::advising)
        }
    };
    [vec![finding], checks.hook_trust(site, sound)].concat()
}

/// The fault, if there is one.
fn start(site: &Site, entry: &HookEntry) -> Option<Finding> {
    let (env, name) = (site.env, entry.hook.name());
    let cannot_start = |cause: Text| {
        let off = site.command_to("install --hooks none");
        HOOKS.fail(
            words::cannot_start(name, cause),
            words::repair_or_turn_off(off),
        )
    };
    let mut command = tokio::process::Command::from(command_of(env, &entry.handler.value));
    command.stdin(Stdio::piped()).kill_on_drop(true);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let finished = process::block_on(async {
        let mut child = command.spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // If it has ended already, its status says why.
            let _ = stdin.write_all(PROBE).await;
        }
        tokio::time::timeout(TIMEOUT, child.wait_with_output()).await?
    });
    let output = match finished.flatten() {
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

fn command_of(env: &Env, handler: &Value) -> Command {
    let line = handler["command"].as_str().unwrap_or_default();
    let Some(arguments) = strings(&handler["args"]) else {
        return in_shell(env, line);
    };
    let mut command = process::quiet_command(line);
    command.args(arguments);
    command
}

#[cfg(not(windows))]
fn in_shell(env: &Env, line: &str) -> Command {
    let shell = env.var("SHELL").and_then(|shell| env.which(shell));
    let mut command = process::quiet_command(shell.unwrap_or("/bin/sh".into()));
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn in_shell(env: &Env, line: &str) -> Command {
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
