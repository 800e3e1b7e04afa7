//! The question in the terminal that `ask` runs in: its own form in the race.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use console::style;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::ask::{Race, Ticket};
use crate::cli::output::note;
use crate::cli::tui::{self, Chrome, Form, Guard, Input, Key, Screen, Step};
use crate::question::{Outcome, Via};
use crate::text::{one_line, rough_duration, shorten};

/// The time left is shown once it is less than this.
const SOON: Duration = Duration::from_secs(120);

/// Returns once the question is settled, or with an error once the terminal is gone.
pub async fn run(race: &Arc<Race>, mut screen: Screen) -> io::Result<()> {
    // A log line would land in the middle of the form.
    let level = log::max_level();
    log::set_max_level(log::LevelFilter::Off);
    race.offer_beside_form(Duration::ZERO);
    let mut form = Form::new(race.ticket.request());
    let outcome = answer(&race.ticket, &mut form, &mut screen).await;
    drop(screen);
    log::set_max_level(level);

    let outcome = outcome?;
    leave_record(&race.ticket, &outcome);
    tui::print_unsent(&form.unsent(Some(&outcome)));
    Ok(())
}

async fn answer(ticket: &Ticket, form: &mut Form, screen: &mut Screen) -> io::Result<Outcome> {
    // Keys typed ahead were meant for whatever ran before.
    let mut guard = Guard::after_arrival(Instant::now());
    loop {
        let guarded_for = guard.time_left(Instant::now());
        screen.draw(|size| form.view(size, chrome(ticket, guarded_for.is_some())))?;
        let input = tokio::select! {
            biased;
            outcome = ticket.settled() => return Ok(outcome),
            input = screen.input(guarded_for) => input?,
        };
        let step = match input {
            Some(Input::Key(Key::Interrupt, _)) => Step::Leave,
            Some(Input::Key(key, pressed)) if guard.lets_through(&key, pressed) => form.press(&key),
            Some(Input::Repaint) => screen.start_afresh().map(|()| Step::Stay)?,
            _ => Step::Stay,
        };
        match step {
            Step::Send(outcome) => ticket.settle(outcome),
            Step::Leave => ticket.settle(form.cancelled()),
            Step::Stay | Step::Save => continue,
        };
    }
}

fn chrome(ticket: &Ticket, is_guarded: bool) -> Chrome {
    let (language, left) = (ticket.request().language(), ticket.posting.time_left());
    let clock = (left < SOON).then(|| {
        let left = rough_duration(left);
        let left = language.pick(format!("{left} left"), format!("剩余 {left}"));
        Line::from(left.yellow())
    });
    Chrome {
        header: Vec::from_iter(clock),
        footer: is_guarded.then(|| vec![Line::default()]),
        leave: language.pick("cancel", "取消"),
        fills_screen: false,
    }
}

/// One line stays where the form was, with the answer if stdout takes that elsewhere.
fn leave_record(ticket: &Ticket, outcome: &Outcome) {
    let question = ticket.request().first();
    let mut line = style(tui::gist(&question.text, 60))
        .for_stderr()
        .bold()
        .to_string();
    let said = outcome.answers.first().and_then(|a| a.in_words(question));
    if let Some(said) = said.filter(|_| !io::stdout().is_terminal()) {
        let said = style(shorten(&one_line(&said), 60)).for_stderr().cyan();
        line += &format!(" {said}");
    }
    if ![Via::Inbox, Via::None].contains(&outcome.via) {
        line += &format!(" ({})", outcome.ending(question.language()));
    }
    note(line);
}
