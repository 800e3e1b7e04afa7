//! `justaskme inbox`

mod listing;
mod web;

use std::io::{self, IsTerminal};

use super::output::{Output, note};
use crate::ask::board::Board;
use crate::ask::history::History;
use crate::channels::terminal::{Screen, ScreenMode, inbox};
use crate::env::Env;
use crate::error::Exit;
use crate::process;
use crate::settings::Loaded;
use crate::text::printable;
use crate::wording::asking as words;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, short)]
    list: bool,
    #[arg(long, conflicts_with = "list")]
    web: bool,
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    #[arg(long, requires = "web")]
    no_open: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    if args.web {
        process::block_on(web::run(&args, env))??;
        return Ok(Exit::Done);
    }
    let board = Board::in_data_dir(&env.data_dir()?);
    let is_watched = io::stdin().is_terminal() && io::stdout().is_terminal();
    let wants_live = is_watched && !args.list && !output.json;
    if !(wants_live && process::block_on(run_live(&board, env))??) {
        let is_shown = is_watched && !output.json && !super::answer::is_the_agent(env);
        listing::print(&board, output, is_shown);
    }
    Ok(Exit::Done)
}

/// False if this terminal cannot show it.
async fn run_live(board: &Board, env: &Env) -> anyhow::Result<bool> {
    let stop = process::stop_signal();
    let Some(screen) = Screen::open(env, ScreenMode::FullScreen) else {
        return Ok(false);
    };
    // A desktop notice does not reach someone at the other end of SSH.
    let rings = env.is_ssh() && Loaded::read(env).settings.notify;
    let history = History::in_data_dir(&env.data_dir()?);
    let (unsent, failure) = inbox::run(board, history, screen, rings, stop).await;
    print_unsent(&unsent);
    failure.map_or(Ok(true), |failure| Err(failure.into()))
}

/// Leaves what a person typed in vain where they can copy it.
pub fn print_unsent(texts: &[String]) {
    for text in texts {
        note(words::not_sent());
        note(printable(text));
    }
}
