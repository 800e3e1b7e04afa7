//! A window on a question's text, which knows how much of it has been on screen.
//!
//! It never starts past a line that was not shown, so what was shown has no gaps. A place in the
//! text is the number of characters that follow it, which wrapping at another width leaves as it is.

use ratatui::text::Line;

use crate::channels::terminal::layout::{self, Lines};
use crate::wording::{Language, Part, terminal as words};

pub struct Reading {
    /// A long text is slow to wrap, so it is kept with the room that it was wrapped for.
    lines: Lines,
    room: Option<[usize; 2]>,
    /// The place at which each line starts.
    places: Vec<usize>,
    /// The place up to which all was shown.
    unseen: usize,
    top: usize,
    /// As last drawn.
    page: usize,
}

impl Reading {
    pub fn new() -> Self {
        Self {
            lines: Lines::new(),
            room: None,
            places: Vec::new(),
            unseen: usize::MAX,
            top: 0,
            page: 0,
        }
    }

    pub fn is_wrapped_for(&self, room: [usize; 2]) -> bool {
        self.room == Some(room)
    }

    pub fn rewrap(&mut self, lines: Lines, room: [usize; 2]) {
        let top = (self.top > 0).then(|| self.place(self.top));
        let mut following = 0;
        let places = lines.iter().rev().map(|line| {
            following += characters(line);
            following
        });
        self.places = places.collect();
        self.places.reverse();
        (self.lines, self.room) = (lines, Some(room));
        self.top = top.map_or(0, |place| self.line_at(place));
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn has_shown_all(&self) -> bool {
        self.unseen == 0
    }

    /// For an answer that was given in an earlier inbox.
    pub fn take_as_shown(&mut self) {
        self.unseen = 0;
    }

    /// Whether it was too long for its window, when last drawn.
    pub fn scrolls(&self) -> bool {
        self.page < self.lines.len()
    }

    /// False if it was already at that end.
    pub fn turn_page(&mut self, down: bool) -> bool {
        self.scroll(down, self.page)
    }

    pub fn scroll(&mut self, down: bool, lines: usize) -> bool {
        let before = self.top;
        self.top = match down {
            true => (before + lines).min(self.last_top()),
            false => before.saturating_sub(lines),
        };
        self.top != before
    }

    /// What it returns counts as shown.
    pub fn show(&mut self, rows: usize, language: Language) -> Lines {
        let count = self.lines.len();
        // The last row says where the window is.
        self.page = rows - usize::from(count > rows && rows > 1);
        self.top = self.top.min(self.last_top());
        let window = self.top..count.min(self.top + self.page);
        if !window.is_empty() || count == 0 {
            self.unseen = self.unseen.min(self.place(window.end));
        }
        let mut shown = self.lines[window.clone()].to_vec();
        if self.page < rows {
            let keys = format!(" · {}", words::page_keys().to(language));
            shown.push(layout::position(window, count, &keys));
        }
        shown
    }

    fn last_top(&self) -> usize {
        let last = self.lines.len().saturating_sub(self.page);
        match self.has_shown_all() {
            true => last,
            false => last.min(self.line_at(self.unseen)),
        }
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
