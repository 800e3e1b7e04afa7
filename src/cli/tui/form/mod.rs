//! One request being answered: its questions, and for a batch the review that follows them.

mod review;
mod sheet;
mod sheet_view;
#[cfg(test)]
mod tests;
mod typing;

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::Key;
use super::layout::{self, FOCUS, Hint, Lines, Size, View};
use crate::ask::board::Progress;
use crate::question::{Outcome, Request, Status, Via};
use crate::text::{one_line, shorten};
use review::Review;
use sheet::{Effect, Sheet};

pub struct Form {
    request: Request,
    sheets: Vec<Sheet>,
    /// One past the last sheet is the review.
    page: usize,
    review: Review,
}

/// What a key asks of whoever shows the form.
#[derive(Debug, PartialEq)]
pub enum Step {
    Stay,
    /// The answers given so far in a batch have changed.
    Save,
    Send(Outcome),
    Leave,
}

/// What stands around the form.
pub struct Chrome {
    pub header: Lines,
    /// Shown in place of the keys.
    pub footer: Option<Lines>,
    /// What Esc does.
    pub leave: &'static str,
    /// Whether the keys stand on the last row, and not right below the form.
    pub fills_screen: bool,
}

impl Form {
    pub fn new(request: &Request) -> Self {
        Self {
            request: request.clone(),
            sheets: request.questions().iter().map(Sheet::new).collect(),
            page: 0,
            review: Review::default(),
        }
    }

    /// Goes on from the answers that an earlier inbox saved.
    pub fn resume(&mut self, progress: Progress) {
        for (sheet, answer) in self.sheets.iter_mut().zip(progress.answers) {
            answer.inspect(|answer| sheet.restore(answer));
        }
        self.turn_to(self.next_unanswered(0));
    }

    /// Called each time the form comes into view.
    pub fn open(&mut self) {
        self.turn_to(self.page);
    }

    pub fn progress(&self) -> Progress {
        Progress {
            via: Via::Inbox,
            answers: self.sheets.iter().map(Sheet::answer).collect(),
        }
    }

    pub fn cancelled(&self) -> Outcome {
        let given = self.progress().answers;
        Outcome::cut_short(&self.request, Status::Cancelled, Via::Inbox, &given)
    }

    /// Whether the person has begun to answer.
    pub fn is_started(&self) -> bool {
        self.sheets.iter().any(Sheet::is_started)
    }

    /// What was typed, and is no part of `outcome`.
    pub fn unsent(&self, outcome: Option<&Outcome>) -> Vec<String> {
        let sent = |index: usize| outcome.and_then(|outcome| outcome.answers.get(index));
        let sheets = self.sheets.iter().enumerate();
        let unsent = sheets.filter(|(i, s)| s.answer().is_none_or(|a| Some(&a) != sent(*i)));
        unsent.flat_map(|(_, sheet)| sheet.typed()).collect()
    }

    pub fn press(&mut self, key: &Key) -> Step {
        let before = self.progress().answers;
        let effect = match self.sheets.get_mut(self.page) {
            Some(sheet) => sheet.press(key),
            None => self.review.press(key, self.sheets.len()),
        };
        match effect {
            Effect::Leave => return Step::Leave,
            Effect::Done if !self.is_batch() || self.page == self.sheets.len() => {
                return Step::Send(self.outcome());
            }
            Effect::Done => self.turn_to(self.next_unanswered(self.page)),
            Effect::Back if self.is_batch() => self.turn_to(self.page.saturating_sub(1)),
            Effect::Forward if self.is_batch() => self.turn_to(self.page + 1),
            Effect::Open(page) => self.turn_to(page),
            Effect::None | Effect::Back | Effect::Forward => {}
        }
        match self.is_batch() && self.progress().answers != before {
            true => Step::Save,
            false => Step::Stay,
        }
    }

    pub fn view(&mut self, size: Size, chrome: Chrome) -> View {
        let mut lines = chrome.header;
        lines.extend(self.tabs(size));
        lines.truncate(size.rows / 3);
        if !lines.is_empty() {
            lines.extend(size.spacing());
        }
        let hints = || layout::hint_lines(&self.hints(chrome.leave), size);
        let mut footer = [size.spacing(), chrome.footer.unwrap_or_else(hints)].concat();
        footer.truncate(size.rows / 4);

        let rows = size.rows - lines.len() - footer.len();
        let room_in_tab = self.room_in_tab(size).filter(|_| size.rows >= 6);
        let body = match self.sheets.get_mut(self.page) {
            Some(sheet) => sheet.view(size, rows, room_in_tab.unwrap_or(0)),
            None => self.review.view(&self.sheets, size.columns, rows),
        };
        let cursor = body.cursor.map(|(column, row)| (column, lines.len() + row));
        lines.extend(body.lines);
        if chrome.fills_screen {
            lines.resize(size.rows - footer.len(), Line::default());
        }
        lines.extend(footer);
        View { lines, cursor }
    }

    fn is_batch(&self) -> bool {
        self.sheets.len() > 1
    }

    fn outcome(&self) -> Outcome {
        match self.sheets.iter().map(Sheet::answer).collect() {
            Some(answers) => Outcome::replied(Via::Inbox, answers),
            None => self.cancelled(),
        }
    }

    fn next_unanswered(&self, from: usize) -> usize {
        let mut later = from..self.sheets.len();
        let unanswered = later.find(|&page| self.sheets[page].answer().is_none());
        unanswered.unwrap_or(self.sheets.len())
    }

    fn turn_to(&mut self, page: usize) {
        self.page = page.min(self.sheets.len());
        match self.sheets.get_mut(self.page) {
            Some(sheet) => sheet.open(),
            None => self.review.focus = self.next_unanswered(0),
        }
    }

    /// The columns for a header in its tab, if they are enough to be of use.
    fn room_in_tab(&self, size: Size) -> Option<usize> {
        let room = (size.columns.saturating_sub(26) / self.sheets.len()).saturating_sub(4);
        (self.is_batch() && room >= 4).then_some(room)
    }

    /// Every question of a batch in one line, and where the person is among them.
    fn tabs(&self, size: Size) -> Lines {
        if !self.is_batch() {
            return Lines::new();
        }
        let (language, count) = (self.request.language(), self.sheets.len());
        let tab = |(sheet, number): (&Sheet, usize)| {
            let header = sheet.question.header.as_ref().zip(self.room_in_tab(size));
            let name = header.map_or(number.to_string(), |(name, room)| {
                shorten(&one_line(name), room)
            });
            format!("{} {name}", sheet.mark())
        };
        let review = language.pick("Review", "检查").to_owned();
        let tabs = self.sheets.iter().zip(1..).map(tab).chain([review]);
        let mut line = Line::default();
        for (page, tab) in tabs.enumerate() {
            line.push_span(match page == self.page {
                true => Span::styled(tab, FOCUS.underlined()),
                false => tab.dim(),
            });
            line.push_span("  ");
        }
        let position = format!("({})", language.position(self.page, count)).dim();
        if self.page < count && line.width() + position.width() <= size.columns {
            line.push_span(position);
        }
        layout::wrap(line, size.columns)
    }

    fn hints(&self, leave: &'static str) -> Vec<Hint> {
        match self.sheets.get(self.page) {
            Some(sheet) => sheet.hints(self.is_batch(), leave),
            None => Review::hints(self.request.language(), leave),
        }
    }
}
