//! `justaskme install` and `justaskme migrate`

use std::path::Path;

use console::style;

use super::changes::{SetupReport, host_parser};
use super::output::{Output, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::hosts;
use crate::setup::host::Host;
use crate::setup::receipt::Receipt;
use crate::setup::summary::Summary;
use crate::setup::{InstallOptions, Target};
use crate::{VERSION, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[arg(long)]
    migrate: bool,
}

#[derive(clap::Args)]
pub struct MigrateArgs {
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    #[arg(long, value_name = "NAME", value_parser = host_parser())]
    host: Vec<&'static Host>,
    #[arg(long, conflicts_with = "host")]
    all: bool,
    #[arg(long)]
    direct: bool,
    #[arg(long, conflicts_with = "direct")]
    plugin: bool,
    #[arg(long)]
    no_rules: bool,
    #[arg(long, conflicts_with = "no_rules")]
    rules: bool,
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    install(args.common, args.migrate, env, output)
}

pub fn migrate(args: MigrateArgs, env: &Env, output: Output) -> anyhow::Result<Exit> {
    install(args.common, true, env, output)
}

fn install(args: Common, migrate: bool, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let target = Target::Install(InstallOptions {
        direct: (args.direct || args.plugin).then_some(args.direct),
        rules: (args.rules || args.no_rules).then_some(args.rules),
        migrate,
        ..InstallOptions::default()
    });
    let picked = match &args.host[..] {
        _ if args.all => all_found(env)?,
        [] => vec![hosts::DEFAULT],
        named => named.to_vec(),
    };
    let mut report = SetupReport::begin(env, args.dry_run)?;
    report.run(env, &picked, &target);
    let others = (args.host.is_empty() && !args.all)
        .then(|| other_hosts(env))
        .flatten();
    if output.json {
        report.notes.extend(others.clone());
    }
    let headline = |summary: &Summary| headline(summary, args.dry_run);
    Ok(report.finish(output, headline, |report| {
        if report.changed && !report.dry_run {
            say_what_next(report, env);
        }
        if let (Some(others), None) = (others, &report.error) {
            say(format_args!("\n{others}"));
        }
    }))
}

fn headline(summary: &Summary, dry_run: bool) -> String {
    let (is_current, is_recorded) = (summary.changes.is_empty(), !summary.lacked_receipt);
    match (
        summary.upgraded_from.as_deref().map(text::one_line),
        dry_run,
    ) {
        _ if is_current && is_recorded => {
            format!("justaskme {VERSION} is already installed; nothing to do")
        }
        (_, true) if is_current => {
            format!("justaskme {VERSION} is already installed; its receipt would be written again")
        }
        (_, false) if is_current => {
            format!("justaskme {VERSION} is already installed; its receipt is written again")
        }
        (Some(old), true) => format!("justaskme would be upgraded from {old} to {VERSION}"),
        (Some(old), false) => format!("justaskme is upgraded from {old} to {VERSION}"),
        (None, true) => format!("justaskme {VERSION} would be installed"),
        (None, false) => format!("justaskme {VERSION} is installed"),
    }
}

fn all_found(env: &Env) -> Result<Vec<&'static Host>, Failure> {
    let mut found = hosts::all();
    found.retain(|host| host.is_found(env));
    if found.is_empty() {
        let name = hosts::DEFAULT.name;
        let fix =
            format!("Start your agent once, or name it, as in `justaskme install --host {name}`.");
        return Err(Failure::new(
            "no_host",
            "found no agent on this machine",
            fix,
        ));
    }
    Ok(found)
}

/// Names the agents that are on this machine and not yet set up.
fn other_hosts(env: &Env) -> Option<String> {
    let has_receipt = |host| hosts::site(env, host).is_ok_and(|site| Receipt::path(&site).exists());
    let mut others = hosts::all();
    others.retain(|host| *host != hosts::DEFAULT && host.is_found(env) && !has_receipt(host));
    let titles = Vec::from_iter(others.iter().map(|host| host.title)).join(", ");
    Some(match others[..] {
        [] => return None,
        [Host { name, .. }] => {
            format!("Also found: {titles}. Set it up with `justaskme install --host {name}`.")
        }
        _ => format!("Also found: {titles}. Set them up with `justaskme install --all`."),
    })
}

fn say_what_next(report: &SetupReport, env: &Env) {
    let changed = report.hosts.iter().filter(|host| !host.changes.is_empty());
    let agent = match &changed.collect::<Vec<_>>()[..] {
        [only] => only.title,
        _ => "your agent",
    };
    say(format_args!("\nTo try a card, restart {agent} and say:"));
    say(style("  Ask me on a card whether I want tea or coffee.").cyan());
    if let (None, Ok(data_dir)) = (env.which("justaskme"), env.data_dir()) {
        let (location, command) = path_advice(&data_dir.join("bin"), env);
        say(format_args!(
            "\n`justaskme` is not on your PATH. To put it there, {location}:"
        ));
        say(style(format!("  {}", text::printable(&command))).cyan());
    }
}

/// Where to write what, to put `folder` on PATH for good.
fn path_advice(folder: &Path, env: &Env) -> (&'static str, String) {
    let folder = folder.to_string_lossy();
    if cfg!(windows) {
        let command = format!(
            "[Environment]::SetEnvironmentVariable('Path', \
             [Environment]::GetEnvironmentVariable('Path', 'User') + ';{}', 'User')",
            folder.replace('\'', "''")
        );
        return ("run this in PowerShell and open a new terminal", command);
    }
    let quoted = format!("'{}'", folder.replace('\'', r"'\''"));
    let location = match env.var("SHELL").and_then(|shell| shell.rsplit('/').next()) {
        Some("fish") => return ("run", format!("fish_add_path {quoted}")),
        Some("zsh") => "add this line to ~/.zshrc",
        Some("bash") if cfg!(target_os = "linux") => "add this line to ~/.bashrc",
        _ => "add this line to your shell's profile",
    };
    (location, format!("export PATH={quoted}:\"$PATH\""))
}
