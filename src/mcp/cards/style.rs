//! The kind of form that each host draws well, as seen in its terminal at 80x24.

use super::fit::{self, LINES, MESSAGE_COLUMNS, ROW_COLUMNS, ROWS, TERSE_COLUMNS};
use crate::hosts::forms::{CardRoom, CardStyle};
use crate::question::{Choice, Question};
use crate::settings::MultiselectMode;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub cards: CardStyle,
    pub has_rich_forms: bool,
    pub multiselect_mode: MultiselectMode,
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
    pub fn is_cramped(self) -> bool {
        matches!(self.cards.room, CardRoom::Cramped(_))
    }

    pub fn has_other_row(self) -> bool {
        self.cards.has_other_row
    }

    /// `oneOf`, where older forms have `enum` and `enumNames`.
    pub fn has_titled_options(self) -> bool {
        self.has_rich_forms && !self.cards.has_basic_lists
    }

    pub fn is_terse(self) -> bool {
        self.cards.room == CardRoom::Terse
    }

    /// For the message and the rows together.
    pub fn lines(self) -> usize {
        match self.cards.room {
            CardRoom::Cramped(lines) => lines,
            _ => LINES,
        }
    }

    pub fn message_columns(self) -> usize {
        if self.is_terse() {
            TERSE_COLUMNS
        } else {
            MESSAGE_COLUMNS
        }
    }

    pub fn multi(self, question: &Question) -> Multi {
        let height = |option: &Choice| {
            let description = option.description.as_deref().unwrap_or_default();
            fit::height(&format!("{} — {description}", option.label), ROW_COLUMNS)
        };
        let needs_pages =
            self.is_cramped() && question.options.iter().map(height).sum::<usize>() > ROWS;
        match self.multiselect_mode {
            MultiselectMode::Array => Multi::Array,
            MultiselectMode::Text => Multi::Typed,
            MultiselectMode::Auto if self.cards.has_basic_lists || needs_pages => Multi::Checklist,
            MultiselectMode::Auto if self.has_rich_forms => Multi::Array,
            MultiselectMode::Auto => Multi::Switches,
        }
    }
}
