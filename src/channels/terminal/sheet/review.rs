//! The last page of a batch: every question with its answer, and the row that sends them.

use ratatui::style::{Style, Stylize};
use ratatui::text::Span;

use super::pane::{Effect, Pane};
use crate::channels::terminal::Key;
use crate::channels::terminal::editor::{Caret, Editor};
use crate::channels::terminal::layout::{self, FOCUS, Hint, Lines, Scroll, View};
use crate::question::presentation::excerpt;
use crate::text::{one_line, shorten};
use crate::wording::{Part, Text, terminal as words};

#[derive(Default)]
pub struct Review {
    /// One past the last question is the row that sends.
    pub focus: usize,
    /// A question's number, or else a sentence that will become a note.
    typed: String,
    caret: Caret,
    /// Where the focus was before a number moved it.
    focus_before: usize,
    /// Sentences that no question could take.
    set_aside: Vec<String>,
    scroll: Scroll,
}

impl Review {
    pub fn press(&mut self, key: &Key, panes: &mut [Pane]) -> Effect {
        let count = panes.len();
        let is_sentence = self.is_sentence(count);
        let is_edit = match key {
            Key::Char(_) | Key::Paste(_) => true,
            Key::Enter | Key::Esc | Key::Tab | Key::Up | Key::Down => false,
            Key::Left | Key::Home | Key::End => is_sentence,
            _ => !self.typed.is_empty(),
        };
        if is_edit {
            if self.typed.is_empty() {
                self.focus_before = self.focus;
            }
            Editor::new(&mut self.typed, &mut self.caret).press(key);
            self.focus = index_of(&self.typed, count).unwrap_or(self.focus_before);
            return Effect::None;
        }
        let typed = std::mem::take(&mut self.typed);
        match taker(panes) {
            _ if !is_sentence => {}
            Some(at) => panes[at].draft.add_to_note(&typed),
            None => self.set_aside.push(typed),
        }
        match key {
            Key::Up => self.focus = self.focus.checked_sub(1).unwrap_or(count),
            Key::Down => self.focus = (self.focus + 1) % (count + 1),
            Key::Home => self.focus = 0,
            Key::End => self.focus = count,
            Key::Enter if is_sentence => {}
            Key::Enter if self.focus == count => return Effect::Done,
            Key::Enter => return Effect::Open(self.focus),
            Key::Left => return Effect::Back,
            Key::Esc => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }

    /// What was typed here, and is in no answer.
    pub fn typed(&self, count: usize) -> impl Iterator<Item = String> {
        let in_hand = self.is_sentence(count).then(|| self.typed.clone());
        self.set_aside.iter().cloned().chain(in_hand)
    }

    pub fn view(&mut self, panes: &[Pane], columns: usize, height: usize) -> View {
        let sentence = self.sentence(panes, columns);
        let rows = self.rows(
            panes,
            columns,
            height - sentence.lines.len().min(height / 2),
        );
        let left = height.saturating_sub(rows.len()).max(1);
        let mut view = View::stack(
            [rows.into(), Scroll::default().follow_cursor(sentence, left)],
            &[],
        );
        view.lines.truncate(height);
        view
    }

    /// The sentence in hand, and what will become of it.
    fn sentence(&mut self, panes: &[Pane], columns: usize) -> View {
        if !self.is_sentence(panes.len()) {
            return View::default();
        }
        let fate = taker(panes).map_or(words::stray_at_review(), |at| words::becomes_note(at + 1));
        let fate = layout::wrap(fate.to(panes[0].language).yellow(), columns);
        let View { lines, cursor } =
            Editor::new(&mut self.typed, &mut self.caret).view(columns.saturating_sub(2));
        let editor = View {
            lines: layout::prefixed(Span::styled("> ", FOCUS), lines),
            cursor: cursor.map(|(column, row)| (column + 2, row)),
        };
        View::stack([fate.into(), editor], &[])
    }

    fn rows(&mut self, panes: &[Pane], columns: usize, height: usize) -> Lines {
        let room = columns.saturating_sub(2);
        let rows = (panes.iter().zip(1..)).map(|(pane, number)| summary(pane, number, room));
        let last = layout::wrap(last_row(panes).bold(), room);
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
        self.scroll.follow(rows.concat(), height, focus)
    }

    fn is_sentence(&self, count: usize) -> bool {
        !self.typed.trim().is_empty() && index_of(&self.typed, count).is_none()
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

/// The question whose note a sentence joins: the last that will be sent and takes one.
fn taker(panes: &[Pane]) -> Option<usize> {
    (panes.iter()).rposition(|pane| pane.question.takes_note && pane.answer().is_some())
}

fn index_of(typed: &str, count: usize) -> Option<usize> {
    let number = typed.parse().ok().filter(|it| (1..=count).contains(it));
    number.map(|number: usize| number - 1)
}

fn summary(pane: &Pane, number: usize, columns: usize) -> Lines {
    let (question, language) = (&pane.question, pane.language);
    let fit = |text: &str| shorten(&one_line(text), columns.saturating_sub(3));
    let answer = pane.answer();
    let (said, style) = match answer.as_ref().map(|answer| answer.in_words(question)) {
        Some(Some(said)) => (said, Style::new().green()),
        Some(None) => (words::skipped().to(language), Style::new().dim()),
        None => (words::not_answered().to(language), Style::new().yellow()),
    };
    let mut lines = vec![
        excerpt(question.gist(), columns.saturating_sub(3)).into(),
        Span::styled(fit(&format!("{} {said}", pane.mark())), style).into(),
    ];
    if let Some(note) = answer.as_ref().and_then(|answer| answer.note()) {
        lines.push(fit(&words::note(note).to(language)).dim().into());
    }
    layout::prefixed(format!("{number}. ").into(), lines)
}

fn last_row(panes: &[Pane]) -> String {
    let language = panes[0].language;
    match panes.iter().filter_map(Pane::answer).count() {
        0 => words::cancel_all().to(language),
        given if given == panes.len() => words::send_these_answers().to(language),
        _ => words::send_some().to(language),
    }
}
