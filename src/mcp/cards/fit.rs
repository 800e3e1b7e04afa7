//! Fitting a card into a terminal's form at 80x24, which cuts what is too long without a word.

use std::ops::Range;

use crate::text;

/// For the message and the rows together, unless the host has its own limit.
pub const LINES: usize = 18;
/// A digit picks a row at once, so a tenth could not be typed.
pub const ROWS: usize = 9;
pub const MESSAGE_COLUMNS: usize = 76;
pub const ROW_COLUMNS: usize = 71;

/// Claude Code's form, at any size of terminal.
pub const TERSE_LINES: usize = 4;
pub const TERSE_COLUMNS: usize = 72;
pub const TERSE_ROW_COLUMNS: usize = 48;

pub fn height(text: &str, columns: usize) -> usize {
    text::wrap(text, columns).len()
}

/// `text` within `lines` display lines, and whether anything had to go.
pub fn clip(text: &str, columns: usize, lines: usize) -> (String, bool) {
    let mut wrapped = text::wrap(text, columns);
    if wrapped.len() <= lines {
        return (text.to_owned(), false);
    }
    if lines <= 1 {
        return (
            text::shorten(&format!("{}…", text::one_line(text)), columns),
            true,
        );
    }
    wrapped.truncate(lines);
    if let Some(last) = wrapped.last_mut() {
        *last = text::shorten(&format!("{last}…"), columns);
    }
    (wrapped.join("\n"), true)
}

/// The rows from `first` on that fit, given their heights. Always at least one.
pub fn page(heights: &[usize], first: usize, lines: usize, rows: usize) -> Range<usize> {
    let mut used = 0;
    let fitting = heights.iter().skip(first).take(rows).take_while(|&height| {
        used += height;
        used <= lines
    });
    first..heights.len().min(first + fitting.count().max(1))
}
