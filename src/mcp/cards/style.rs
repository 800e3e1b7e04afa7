//! The kind of form that a host draws well, and the room that it has in its terminal.

use crate::desktop::TerminalSize;
use crate::hosts::forms::{CardRoom, CardStyle};
use crate::settings::MultiselectMode;

/// Where a digit picks a row at once, a tenth could not be typed.
pub const NUMBERED_ROWS: usize = 9;
/// A text box and the rules around it.
const BOX_LINES: usize = 3;

/// What `CardStyle` describes, and what cards are made for where the size cannot be read.
const USUAL: TerminalSize = TerminalSize {
    columns: 80,
    rows: 24,
};
/// In a narrower terminal, each step of this many columns costs the host's own lines one more row.
const WIDE_ENOUGH: usize = 68;
const NARROWING: usize = 16;
const LEAST_COLUMNS: usize = 12;

/// Claude Code's message has at most this many lines, and the rest of its form takes that many rows.
const TERSE_LINES: usize = 4;
const TERSE_FRAME: usize = 11;
pub const TERSE_ROW_COLUMNS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub cards: CardStyle,
    pub has_rich_forms: bool,
    pub multiselect_mode: MultiselectMode,
    /// `None` where it cannot be read.
    pub terminal: Option<TerminalSize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multi {
    /// One single-choice card, sent again after each tick.
    Checklist,
    Array,
    Switches,
    Typed,
}

impl Style {
    /// Its card takes the keyboard, and cuts what does not fit.
    pub fn is_terminal(self) -> bool {
        matches!(self.cards.room, CardRoom::Cramped(_) | CardRoom::Terse)
    }

    pub fn is_cramped(self) -> bool {
        matches!(self.cards.room, CardRoom::Cramped(_))
    }

    pub fn is_terse(self) -> bool {
        self.cards.room == CardRoom::Terse
    }

    /// A person who asked for typed multi-selects gets them, one question to a card.
    pub fn is_window(self) -> bool {
        self.cards.room == CardRoom::Window && self.multi() != Multi::Typed
    }

    /// `oneOf`, where older forms have `enum` and `enumNames`.
    pub fn has_titled_options(self) -> bool {
        self.has_rich_forms && !self.cards.has_basic_lists
    }

    /// The size that cards are made for.
    pub fn size(self) -> TerminalSize {
        match self.terminal.filter(|_| self.is_terminal()) {
            Some(size) if self.cards.grows => size,
            Some(size) => size.within(USUAL),
            None => USUAL,
        }
    }

    /// For the message, above a list whose rows take this many lines.
    pub fn lines_above_list(self, rows: usize) -> usize {
        match self.cards.room {
            CardRoom::Cramped(_) => self.lines_above(rows + usize::from(self.cards.has_other_row)),
            _ => self.lines_above_box(),
        }
    }

    pub fn lines_above_box(self) -> usize {
        self.lines_above(BOX_LINES)
    }

    fn lines_above(self, control: usize) -> usize {
        let size = self.size();
        let wrapped = WIDE_ENOUGH.saturating_sub(size.columns).div_ceil(NARROWING);
        let rows = size.rows.saturating_sub(wrapped);
        match self.cards.room {
            CardRoom::Cramped(lines) => (lines + rows).saturating_sub(USUAL.rows + control),
            CardRoom::Terse => rows.saturating_sub(TERSE_FRAME).clamp(1, TERSE_LINES),
            CardRoom::Ample | CardRoom::Window => usize::MAX,
        }
    }

    /// How many lines of a message count as on screen with no proof. Where the size cannot be read,
    /// that is only the first.
    pub fn sure_lines(self, is_box: bool) -> usize {
        if self.terminal.is_none() {
            return 1;
        }
        // A host squeezes a list to one row before it cuts the message.
        if is_box {
            self.lines_above_box()
        } else {
            self.lines_above_list(1)
        }
    }

    pub fn columns(self) -> usize {
        let margins = if self.is_terse() { 8 } else { 4 };
        let columns = self.size().columns.saturating_sub(margins);
        columns.max(LEAST_COLUMNS)
    }

    /// For a row's title, after its cursor and its number.
    pub fn row_columns(self) -> usize {
        self.size().columns.saturating_sub(9).max(LEAST_COLUMNS)
    }

    /// For a terse field's title and its footnote together.
    pub fn field_columns(self) -> usize {
        self.columns() - 4
    }

    pub fn multi(self) -> Multi {
        match self.multiselect_mode {
            MultiselectMode::Array => Multi::Array,
            MultiselectMode::Text => Multi::Typed,
            MultiselectMode::Auto if self.cards.has_basic_lists => Multi::Checklist,
            MultiselectMode::Auto if self.has_rich_forms => Multi::Array,
            MultiselectMode::Auto => Multi::Switches,
        }
    }
}
