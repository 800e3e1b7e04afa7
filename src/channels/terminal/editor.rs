//! A text field of several lines, which moves and deletes by what a reader sees as one character.
//!
//! `ratatui-textarea` wraps at word boundaries, which lets a Chinese line start with a comma.

use std::ops::Range;

use ratatui::text::Line;
use unicode_segmentation::UnicodeSegmentation;

use super::Key;
use super::layout::View;
use crate::text::{breaks, printable, width};

/// What a field remembers besides its text.
#[derive(Default)]
pub struct Caret {
    /// The bytes after it, so that a new one stands at the end of any text.
    from_end: usize,
    /// As last drawn.
    columns: Option<usize>,
}

/// One edit or drawing of a text that is kept elsewhere.
pub struct Editor<'a> {
    text: &'a mut String,
    /// A byte offset.
    cursor: usize,
    caret: &'a mut Caret,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a mut String, caret: &'a mut Caret) -> Self {
        let cursor = text.floor_char_boundary(text.len().saturating_sub(caret.from_end));
        Self {
            text,
            cursor,
            caret,
        }
    }

    fn insert(&mut self, text: &str) {
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.retain(|character| !character.is_control() || "\n\t".contains(character));
        self.text.insert_str(self.cursor, &text);
        self.cursor += text.len();
    }

    /// False if the key did nothing here, as Left does at the start.
    pub fn press(&mut self, key: &Key) -> bool {
        let before = (self.cursor, self.text.len());
        match key {
            Key::Char(character) => self.insert(&character.to_string()),
            Key::Paste(text) => self.insert(text),
            Key::NewLine => self.insert("\n"),
            Key::Left => self.cursor = self.previous(),
            Key::Right => self.cursor = self.next(),
            Key::WordLeft => self.cursor = self.word_start(),
            Key::WordRight => self.cursor = self.word_end(),
            Key::Home => self.cursor = self.line().start,
            Key::End => self.cursor = self.line().end,
            Key::Up => self.move_by_row(-1),
            Key::Down => self.move_by_row(1),
            Key::Backspace => self.delete(self.previous()..self.cursor),
            Key::Delete => self.delete(self.cursor..self.next()),
            Key::DeleteWord => self.delete(self.word_start()..self.cursor),
            Key::DeleteToStart => self.delete(self.line().start..self.cursor),
            Key::DeleteToEnd => self.delete(self.cursor..self.line().end),
            _ => {}
        }
        self.caret.from_end = self.text.len() - self.cursor;
        before != (self.cursor, self.text.len())
    }

    pub fn view(&mut self, columns: usize) -> View {
        // The last column is for the cursor.
        let columns = *self.caret.columns.insert(columns.saturating_sub(1));
        let (text, rows) = self.rows();
        let row = self.row_of_cursor(&rows);
        let column = width(&text[rows[row].start..self.cursor]).min(columns);
        let line = |row: Range<usize>| Line::raw(printable(&text[row]).replace('\n', " "));
        View {
            lines: rows.into_iter().map(line).collect(),
            cursor: Some((column, row)),
        }
    }

    /// The text as drawn, byte for byte, and its rows. There is always one.
    fn rows(&self) -> (String, Vec<Range<usize>>) {
        let (text, columns) = (
            self.text.replace('\t', " "),
            self.caret.columns.unwrap_or(80),
        );
        let (mut rows, mut at) = (Vec::new(), 0);
        for line in text.split('\n') {
            let pieces = breaks(line, columns, columns).into_iter();
            rows.extend(pieces.map(|piece| at + piece.start..at + piece.end));
            at += line.len() + 1;
        }
        (text, rows)
    }

    fn row_of_cursor(&self, rows: &[Range<usize>]) -> usize {
        let row = rows.iter().rposition(|row| row.start <= self.cursor);
        row.unwrap_or_default()
    }

    fn move_by_row(&mut self, step: isize) {
        let (text, rows) = self.rows();
        let row = self.row_of_cursor(&rows);
        let column = width(&text[rows[row].start..self.cursor]);
        let Some(target) = row.checked_add_signed(step).and_then(|row| rows.get(row)) else {
            return;
        };
        let stops = text[target.clone()].grapheme_indices(true);
        // The end of a wrapped row is the start of the next.
        let end = Some(target.end).filter(|&end| rows.iter().all(|row| row.start != end));
        let stops = stops.map(|(at, _)| target.start + at).chain(end);
        let reached = stops.take_while(|&stop| width(&text[target.start..stop]) <= column);
        self.cursor = reached.last().unwrap_or(target.start);
    }

    fn delete(&mut self, range: Range<usize>) {
        self.cursor = range.start;
        self.text.replace_range(range, "");
    }

    fn previous(&self) -> usize {
        let last = self.text[..self.cursor].graphemes(true).next_back();
        self.cursor - last.map_or(0, str::len)
    }

    fn next(&self) -> usize {
        let first = self.text[self.cursor..].graphemes(true).next();
        self.cursor + first.map_or(0, str::len)
    }

    fn word_start(&self) -> usize {
        let last = self.text[..self.cursor].unicode_word_indices().next_back();
        last.map_or(0, |(at, _)| at)
    }

    fn word_end(&self) -> usize {
        let first = self.text[self.cursor..].unicode_word_indices().next();
        first.map_or(self.text.len(), |(at, word)| self.cursor + at + word.len())
    }

    fn line(&self) -> Range<usize> {
        let (before, after) = self.text.split_at(self.cursor);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        start..self.cursor + after.find('\n').unwrap_or(after.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text, and where its cursor is drawn.
    fn after(pasted: &str, keys: &[Key]) -> (String, Option<(usize, usize)>) {
        let (mut text, mut caret) = (String::new(), Caret::default());
        for key in [&Key::Paste(pasted.into())].into_iter().chain(keys) {
            Editor::new(&mut text, &mut caret).view(9);
            Editor::new(&mut text, &mut caret).press(key);
        }
        let cursor = Editor::new(&mut text, &mut caret).view(9).cursor;
        (text, cursor)
    }

    #[test]
    fn backspace_takes_a_whole_cluster() {
        assert_eq!(
            after("好e\u{301}👩‍👩‍👧", &[Key::Backspace, Key::Backspace]).0,
            "好"
        );
    }

    #[test]
    fn the_cursor_counts_wide_characters_twice_across_rows() {
        assert_eq!(after("一二三四五六", &[]).1, Some((4, 1)));
        assert_eq!(
            after("一二三四五六", &[Key::Up, Key::Char('x')]).0,
            "一二x三四五六"
        );
    }

    #[test]
    fn a_paste_keeps_its_lines_and_tabs_but_no_escape() {
        assert_eq!(after("a\r\n\tb\rc\x1b[2J", &[]).0, "a\n\tb\nc[2J");
    }
}
