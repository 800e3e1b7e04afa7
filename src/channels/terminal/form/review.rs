//! The last page of a batch: every question with its answer, and the row that sends them.

use ratatui::style::{Style, Stylize};
use ratatui::text::Span;

use super::pane::{Effect, Pane};
use crate::channels::terminal::layout::{self, FOCUS, Hint, Lines, Scroll, View};
use crate::channels::terminal::{Key, gist};
use crate::text::{one_line, shorten};
use crate::wording::{Part, Text, terminal as words};

#[derive(Default)]
pub struct Review {
    /// One past the last question is the row that sends.
    pub focus: usize,
    /// Only a question's number means something here.
    typed: String,
    scroll: Scroll,
}

impl Review {
    pub fn press(&mut self, key: &Key, count: usize) -> Effect {
        let is_stray = self.is_stray(count);
        let mut typed = std::mem::take(&mut self.typed);
        match key {
            Key::Up => self.focus = self.focus.checked_sub(1).unwrap_or(count),
            Key::Down => self.focus = (self.focus + 1) % (count + 1),
            Key::Home => self.focus = 0,
            Key::End => self.focus = count,
            Key::Enter if is_stray => {}
            Key::Enter if self.focus == count => return Effect::Done,
            Key::Enter => return Effect::Open(self.focus),
            Key::Char(character) => {
                typed.push(*character);
                self.focus = index_of(&typed, count).unwrap_or(self.focus);
                self.typed = typed;
            }
            Key::Paste(text) => self.typed = typed + text,
            Key::Left => return Effect::Back,
            Key::Esc => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }

    pub fn view(&mut self, panes: &[Pane], columns: usize, height: usize) -> View {
        let room = columns.saturating_sub(2);
        let rows = (panes.iter().zip(1..)).map(|(pane, number)| summary(pane, number, room));
        let mut last = layout::wrap(last_row(panes).bold(), room);
        if self.is_stray(panes.len()) {
            let warning = words::stray_at_review().to(panes[0].question.language());
            last.extend(layout::wrap(warning.red(), room));
        }
        let rows = rows.chain([last]);
        let rows = rows.enumerate().map(|(at, mut lines)| {
            if at != self.focus {
                return layout::prefixed(Span::raw("  "), lines);
            }
            lines[0].style = FOCUS;
            layout::prefixed(Span::styled("› ", FOCUS), lines)
        });
        let rows = Vec::from_iter(rows);
        let start: usize = rows.iter().take(self.focus).map(Vec::len).sum();
        let focus = start..start + rows[self.focus].len();
        self.scroll.follow(rows.concat(), height, focus).into()
    }

    fn is_stray(&self, count: usize) -> bool {
        !self.typed.is_empty() && index_of(&self.typed, count).is_none()
    }

    pub fn hints(leave: Text) -> Vec<Hint> {
        vec![
            ("↑↓", words::move_key()),
            ("Enter", words::choose_row()),
            ("←", words::previous()),
            ("Esc", leave),
        ]
    }
}

fn index_of(typed: &str, count: usize) -> Option<usize> {
    let number = typed.parse().ok().filter(|it| (1..=count).contains(it));
    number.map(|number: usize| number - 1)
}

fn summary(pane: &Pane, number: usize, columns: usize) -> Lines {
    let (question, language) = (&pane.question, pane.question.language());
    let fit = |text: &str| shorten(&one_line(text), columns.saturating_sub(3));
    let answer = pane.answer();
    let (said, style) = match answer.as_ref().map(|answer| answer.in_words(question)) {
        Some(Some(said)) => (said, Style::new().green()),
        Some(None) => (words::skipped().to(language), Style::new().dim()),
        None => (words::not_answered().to(language), Style::new().yellow()),
    };
    let mut lines = vec![
        gist(&question.text, columns.saturating_sub(3)).into(),
        Span::styled(fit(&format!("{} {said}", pane.mark())), style).into(),
    ];
    if let Some(note) = answer.as_ref().and_then(|answer| answer.note()) {
        lines.push(fit(&words::note(note).to(language)).dim().into());
    }
    layout::prefixed(format!("{number}. ").into(), lines)
}

fn last_row(panes: &[Pane]) -> String {
    let language = panes[0].question.language();
    match panes.iter().filter_map(Pane::answer).count() {
        0 => words::cancel_all().to(language),
        given if given == panes.len() => words::send_these_answers().to(language),
        _ => words::send_some().to(language),
    }
}
