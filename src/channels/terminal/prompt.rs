//! The question in the terminal that `ask` runs in: its own form in the race.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Input, Key, KeyGuard, Screen, Sheet, SheetEvent, Surround};
use crate::ask::{Race, Ticket};
use crate::question::Outcome;
use crate::wording::{Part, common, terminal as words};

/// The time left is shown once it is less than this.
const SOON: Duration = Duration::from_secs(120);

/// Returns what was typed in vain once the question is settled, or an error once the terminal is gone.
pub async fn run(race: &Arc<Race>, mut screen: Screen) -> io::Result<Vec<String>> {
    // A log line would land in the middle of the sheet.
    let level = log::max_level();
    log::set_max_level(log::LevelFilter::Off);
    race.offer_beside_form(Duration::ZERO);
    super::offer_page_for_pictures(race);
    // Such a question brings its own context, so earlier output need not stay in view.
    screen.takes_all_rows = race.ticket.request().first().needs_reading();
    let mut sheet = Sheet::new(race.ticket.request());
    let outcome = answer(&race.ticket, &mut sheet, &mut screen).await;
    drop(screen);
    log::set_max_level(level);

    Ok(sheet.unsent(Some(&outcome?)))
}

async fn answer(ticket: &Ticket, sheet: &mut Sheet, screen: &mut Screen) -> io::Result<Outcome> {
    // Keys typed ahead were meant for whatever ran before.
    let mut guard = KeyGuard::after_arrival(Instant::now());
    loop {
        let guarded_for = guard.time_left(Instant::now());
        screen.draw(|size| sheet.view(size, surround(ticket, guarded_for.is_some())))?;
        let input = tokio::select! {
            biased;
            outcome = ticket.settled() => return Ok(outcome),
            input = screen.input(guarded_for) => input?,
        };
        let step = match input {
            Some(Input::Key(Key::Interrupt, _)) => SheetEvent::Leave,
            Some(Input::Key(key, pressed)) if guard.lets_through(&key, pressed) => {
                sheet.press(&key)
            }
            Some(Input::Repaint) => screen.start_afresh().map(|()| SheetEvent::Stay)?,
            _ => SheetEvent::Stay,
        };
        match step {
            SheetEvent::Send(outcome) => ticket.settle(outcome),
            SheetEvent::Leave => ticket.settle(sheet.cancelled()),
            SheetEvent::Stay | SheetEvent::Save => continue,
        };
    }
}

fn surround(ticket: &Ticket, is_guarded: bool) -> Surround {
    let (language, left) = (ticket.request().language(), ticket.posting.time_left());
    let clock = (left < SOON).then(|| {
        let left = words::time_left(common::duration(left)).to(language);
        Line::from(left.yellow())
    });
    Surround {
        header: Vec::from_iter(clock),
        page: ticket.page_address(),
        footer: is_guarded.then(|| vec![Line::default()]),
        leave: words::cancel_key(),
        fills_screen: false,
    }
}
