//! `justaskme inbox`

mod listing;
mod presence;
mod state;
mod view;

use std::io::{self, IsTerminal};
use std::time::Instant;

use super::output::Output;
use super::tui::{self, Input, Place, Screen};
use crate::ask::board::{Board, State};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::process;
use crate::question::Language;
use crate::settings::Loaded;
use presence::Presence;
use state::Inbox;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, short)]
    list: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let board = Board::in_data_dir(&env.data_dir()?);
    let is_watched = io::stdin().is_terminal() && io::stdout().is_terminal();
    let wants_live = is_watched && !args.list && !output.json;
    if !(wants_live && process::block_on(run_live(&board, env))??) {
        listing::print(&board.open_questions(), output);
    }
    Ok(Exit::Done)
}

/// False if this terminal cannot show it.
async fn run_live(board: &Board, env: &Env) -> anyhow::Result<bool> {
    let stop = process::stop_signal();
    let Some(mut screen) = Screen::open(env, Place::FullScreen) else {
        return Ok(false);
    };
    let mut presence = Presence::begin(board)?;
    // A desktop notice does not reach someone at the other end of SSH.
    let rings = env.is_ssh() && Loaded::read(env).settings.notify;
    let mut inbox = Inbox::new(board.clone(), Instant::now());
    let failure = tokio::select! {
        // An error means that the terminal is gone, and with it anyone to tell.
        ended = watch(&mut inbox, &mut screen, &mut presence, rings) => ended.ok().flatten(),
        () = stop => None,
    };
    drop(screen);
    tui::print_unsent(&inbox.into_unsent());
    failure.map_or(Ok(true), |failure| Err(failure.into()))
}

/// Ends with a failure if agents can no longer see this inbox.
async fn watch(
    inbox: &mut Inbox,
    screen: &mut Screen,
    presence: &mut Presence,
    rings: bool,
) -> io::Result<Option<Failure>> {
    inbox.refresh(Instant::now());
    while !inbox.has_quit {
        if let Err(failure) = presence.renew() {
            return Ok(Some(failure));
        }
        let guarded_for = inbox.guard.time_left(Instant::now());
        screen.draw(|size| inbox.view(size, guarded_for.is_some()))?;
        let input = tokio::select! {
            input = screen.input(guarded_for) => input?,
            () = presence.board_changed() => None,
        };
        match input {
            Some(Input::Key(key, pressed)) => inbox.press(&key, pressed),
            Some(Input::Repaint) => screen.start_afresh()?,
            None if inbox.refresh(Instant::now()) && rings => screen.ring_bell()?,
            None => {}
        }
    }
    Ok(None)
}

/// How a question that takes no more answers ended: "answered in Feishu".
pub fn ending(state: &State, language: Language) -> String {
    match state {
        State::Settled(outcome) => outcome.ending(language),
        // Past its deadline, though its asker has yet to say so.
        State::Open(_) => language.pick("timed out", "已超时").into(),
        State::Gone => language.pick("withdrawn", "已撤回").into(),
    }
}
