//! `justaskme restore`

use super::changes::SetupReport;
use super::output::{Output, say};
use super::restore_work;
use crate::env::Env;
use crate::error::Exit;
use crate::hosts;
use crate::setup::Target;
use crate::setup::backups::Backup;
use crate::setup::summary::Summary;
use crate::undo::Store;
use crate::wording::backups as words;

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Args {
    id: String,
    #[arg(long)]
    pub(super) force: bool,
    #[arg(long)]
    pub(super) dry_run: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    if let Some(copy) = Store::in_data_dir(&env.data_dir()?).find(&args.id) {
        return restore_work::run(&copy?, &args, env, output);
    }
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
