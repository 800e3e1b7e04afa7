//! `justaskme restore`

use super::changes::SetupReport;
use super::output::{Output, say};
use crate::env::Env;
use crate::error::Exit;
use crate::hosts;
use crate::setup::Target;
use crate::setup::backups::Backup;
use crate::setup::summary::Summary;
use crate::wording::backups as words;

#[derive(clap::Args)]
pub struct Args {
    id: String,
    #[arg(long)]
    force: bool,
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
        (true, _) => words::nothing_to_restore(),
        (false, true) => words::would_undo(&command),
        (false, false) => words::undone(&command),
    };
    Ok(report.finish(output, headline, |report| {
        if let ([summary], true, false) = (&report.hosts[..], report.changed, report.dry_run) {
            say(words::restart(summary.title));
        }
    }))
}
