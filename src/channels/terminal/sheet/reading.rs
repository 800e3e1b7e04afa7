//! A window on a question's text, which knows how much of it has been on screen.
//!
//! It never starts past a line that was not shown, so what was shown has no gaps. A place in the
//! text is the number of characters that follow it, which wrapping at another width leaves as it is.

use ratatui::text::Line;

use crate::channels::terminal::layout::{Lines, Scroll};
use crate::wording::Language;

#[derive(Default)]
pub struct Reading {
    /// A long text is slow to wrap, so it is kept with the room that it was wrapped for.
    lines: Lines,
    room: Option<[usize; 2]>,
    /// The place at which each line starts.
    places: Vec<usize>,
    /// The place up to which all was shown, once anything was.
    unseen: Option<usize>,
    pub scroll: Scroll,
}

impl Reading {
    pub fn is_wrapped_for(&self, room: [usize; 2]) -> bool {
        self.room == Some(room)
    }

    pub fn rewrap(&mut self, lines: Lines, room: [usize; 2]) {
        let top = (self.scroll.top > 0).then(|| self.place(self.scroll.top));
        let mut following = 0;
        let places = lines.iter().rev().map(|line| {
            following += characters(line);
            following
        });
        self.places = places.collect();
        self.places.reverse();
        (self.lines, self.room) = (lines, Some(room));
        self.scroll.top = top.map_or(0, |place| self.line_at(place));
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn has_shown_all(&self) -> bool {
        self.unseen == Some(0)
    }

    /// For an answer that was given in an earlier inbox.
    pub fn take_as_shown(&mut self) {
        self.unseen = Some(0);
    }

    /// What it returns counts as shown.
    pub fn show(&mut self, rows: usize, language: Language) -> Lines {
        let unseen = self.unseen.unwrap_or(usize::MAX);
        if unseen > 0 {
            self.scroll.top = self.scroll.top.min(self.line_at(unseen));
        }
        let lines = self.scroll.show(&self.lines, rows, language);
        if !self.scroll.shown().is_empty() || self.lines.is_empty() {
            self.unseen = Some(unseen.min(self.place(self.scroll.shown().end)));
        }
        lines
    }

    fn place(&self, line: usize) -> usize {
        self.places.get(line).copied().unwrap_or(0)
    }

    /// The line that holds the character after this place.
    fn line_at(&self, place: usize) -> usize {
        let started = self.places.partition_point(|&start| start >= place);
        started.saturating_sub(1)
    }
}

/// Wrapping adds and drops only spaces.
fn characters(line: &Line) -> usize {
    let all = line.spans.iter().flat_map(|span| span.content.chars());
    all.filter(|&character| character != ' ').count()
}
