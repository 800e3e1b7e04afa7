//! `justaskme restore`

use super::changes::SetupReport;
use super::output::{Output, say};
use crate::env::Env;
use crate::error::Exit;
use crate::hosts;
use crate::setup::Target;
use crate::setup::backups::Backup;
use crate::setup::summary::Summary;

const EXAMPLES: &str = "\
Examples:
  justaskme backups                                   Find the id
  justaskme restore 20260301-093000-codex --dry-run   See what would change
  justaskme restore 20260301-093000-codex             Undo that command, keeping later edits

A restore makes a backup first, so it can be undone too.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The backup, as `justaskme backups` lists it
    id: String,
    /// Put back whole files, dropping the edits made to them since
    #[arg(long)]
    force: bool,
    /// Show the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let mut report = SetupReport::begin(env, args.dry_run)?;
    let backup = Box::new(Backup::find(&hosts::sites(env), &args.id)?);
    let host = Vec::from_iter(hosts::named(&backup.manifest.host));
    let command = crate::text::one_line(&backup.manifest.command);
    let force = args.force;
    report.run(env, &host, &Target::Restore { backup, force });
    report.hosts.iter_mut().for_each(Summary::add_diffs);

    let headline = |summary: &Summary| match (summary.changes.is_empty(), args.dry_run) {
        (true, _) => "nothing to restore".into(),
        (false, true) => format!("that `{command}` would be undone"),
        (false, false) => format!("that `{command}` is undone"),
    };
    Ok(report.finish(output, headline, |report| {
        if let ([summary], true, false) = (&report.hosts[..], report.changed, report.dry_run) {
            say(format_args!(
                "\nRestart {} to see the change.",
                summary.title
            ));
        }
    }))
}
