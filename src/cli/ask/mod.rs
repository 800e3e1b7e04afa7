//! `justaskme ask`

pub(super) mod flags;
mod prompt;

use std::io::IsTerminal;
use std::time::Duration;

use super::output::{Output, note, say};
use super::tui::{Place, Screen};
use crate::ask::{Asker, Desk, Race, Report};
use crate::env::Env;
use crate::error::Exit;
use crate::question::{Outcome, Status};
use crate::settings::{Fallback, Loaded};
use crate::text::printable;
use crate::{logger, process};

/// Time for a page and a Feishu card to say how the question ended.
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(subcommand_value_name = "KIND")]
#[command(disable_help_subcommand = true)]
pub struct Args {
    #[command(subcommand)]
    kind: flags::Kind,
    #[arg(long, global = true, display_order = 50, value_name = "TIME")]
    #[arg(value_parser = flags::parse_timeout)]
    timeout: Option<Duration>,
    #[arg(long, global = true, display_order = 50, value_name = "NAME")]
    #[arg(default_value = "Script")]
    agent: String,
    #[arg(long, global = true, display_order = 50)]
    no_prompt: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let request = args.kind.request()?;
    let Loaded {
        settings, problems, ..
    } = Loaded::read(env);
    logger::init(settings.log);
    for problem in problems {
        log::warn!("{problem}");
    }
    let asker = Asker {
        agent: args.agent,
        folder: env.cwd().to_owned(),
        timeout: (args.timeout).unwrap_or(Duration::from_millis(settings.timeout_ms)),
    };
    let desk = Desk::new(env.clone(), settings);
    process::block_on(async {
        let stop = process::stop_signal();
        let race = Race::start(&desk, request, asker)?;
        let stopped = race.clone();
        tokio::spawn(async move {
            stop.await;
            stopped.withdraw();
        });
        let screen = (!args.no_prompt).then(|| Screen::open(env, Place::Inline));
        match screen.flatten() {
            Some(screen) => prompt::run(&race, screen)
                .await
                .unwrap_or_else(|_| race.withdraw()),
            None => race.fall_back(true),
        }
        let outcome = race.collect().await;
        logger::flush();
        let exit = print(&race.report(&outcome), &outcome, output);
        desk.close_within(CLOSING_TIME).await;
        Ok(exit)
    })?
}

fn print(report: &Report, outcome: &Outcome, output: Output) -> Exit {
    output.report(report, || match &report.answer {
        Some(answer) if report.status == Status::Answered => {
            // A script gets the label exactly as it gave it.
            match std::io::stdout().is_terminal() {
                true => say(printable(answer)),
                false => say(answer),
            }
            if let Some(text) = &report.free_text {
                note(format_args!("Note: {}", printable(text)));
            }
        }
        _ => note(printable(&why_unanswered(report, outcome))),
    });
    match (report.status, report.confirmed) {
        (Status::Answered, Some(false)) => Exit::AnsweredNo,
        (Status::Answered, _) => Exit::Done,
        _ => Exit::Unanswered,
    }
}

fn why_unanswered(report: &Report, outcome: &Outcome) -> String {
    let has_no_channel = matches!(report.fallback, Fallback::Return | Fallback::Off);
    let why = match report.status {
        Status::Discussion => "No option was picked. The reply:",
        Status::Declined => "Declined.",
        Status::Cancelled => return "Cancelled.".into(),
        Status::Timeout => "Nobody answered in time.",
        Status::NeedsUserInput | Status::Unsupported if has_no_channel => {
            "Nobody saw the question: there is no terminal here, and the `fallback` setting \
             allows no other channel."
        }
        Status::NeedsUserInput => {
            "Nobody is there to answer. Ask from a terminal, or keep `justaskme inbox` open in one."
        }
        _ => return report.message.clone(),
    };
    let more = [&report.free_text, &outcome.detail].into_iter().flatten();
    Vec::from_iter([why].into_iter().chain(more.map(String::as_str))).join(" ")
}
