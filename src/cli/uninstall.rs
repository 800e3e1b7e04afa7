//! `justaskme uninstall`

use super::changes::{SetupReport, host_parser, named_or_installed};
use super::output::{Output, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::hosts;
use crate::setup::host::{Host, Site};
use crate::setup::summary::Summary;
use crate::setup::{Target, installs, purge};

const EXAMPLES: &str = "\
Examples:
  justaskme uninstall                 Take justaskme out of every agent
  justaskme uninstall --dry-run       See every change first
  justaskme uninstall --host codex    Take it out of one
  justaskme uninstall --purge         Also delete your settings and history

Backups always stay.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An agent to uninstall from; may be repeated [default: each one that has justaskme]
    #[arg(long, value_name = "NAME", value_parser = host_parser())]
    host: Vec<&'static Host>,
    /// Uninstall from each agent that has justaskme, as is the default
    #[arg(long, conflicts_with = "host", hide = true)]
    all: bool,
    /// Also delete the data folder: settings, credentials and history
    #[arg(long)]
    purge: bool,
    /// Show the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let mut report = SetupReport::begin(env, args.dry_run)?;
    let picked = named_or_installed(args.host, env);
    let mut sites = hosts::sites(env);
    sites.retain(|site| picked.contains(&site.host));
    if args.purge {
        purge::check(env, &hosts::all(), &sites)?;
    }
    report.run(env, &picked, &Target::Uninstall);

    let closing = match report.error {
        None => settle_data(&mut report, env, &sites, args.purge)?,
        Some(_) => None,
    };
    if output.json {
        report.notes.extend(closing.clone());
    }
    let headline = |summary: &Summary| {
        String::from(match (summary.changes.is_empty(), args.dry_run) {
            (true, _) => "nothing to remove",
            (false, true) => "justaskme would be uninstalled",
            (false, false) => "justaskme is uninstalled",
        })
    };
    Ok(report.finish(output, headline, |_| {
        closing
            .into_iter()
            .for_each(|words| say(format_args!("\n{words}")));
    }))
}

/// Purges the data folder if asked to, and says what became of it.
fn settle_data(
    report: &mut SetupReport,
    env: &Env,
    sites: &[Site],
    purge: bool,
) -> Result<Option<String>, Failure> {
    let data_dir = env.data_dir()?;
    let staying = installs::staying(env, &hosts::all(), sites)?;
    if !staying.is_empty() {
        let words = format!("Still installed in {}.", staying.join(", "));
        return Ok(Some(report.abbreviate(&words)));
    }
    let has_data = !purge::contents(env, &hosts::all())?.is_empty();
    if purge {
        report.setup.purge(env, &hosts::all())?;
        report.changed |= has_data;
    }
    let fate = match (purge, report.dry_run) {
        (true, true) => "would be deleted",
        (true, false) => "were deleted",
        (false, true) => return Ok(None),
        (false, false) => "stay. `justaskme uninstall --purge` deletes them",
    };
    Ok(has_data.then(|| {
        format!(
            "Your settings and history in {} {fate}.",
            report.short(&data_dir)
        )
    }))
}
