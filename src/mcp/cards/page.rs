//! One page of a text that a terminal's card cannot hold at once, over a text box.

use super::card::{Control, Coverage, HostCard, RowAction};
use super::paged_text::{PINNED_LINES, overview};
use super::reading::READ_ON;
use super::sketch::{Sketch, first_lines};
use crate::question::{Row, UNREAD_YES, Verdict};
use crate::text::{shorten, width};
use crate::wording::{Part, Text, card as words};

#[derive(Clone, Copy)]
struct Shape {
    is_last: bool,
    /// The digit that proves the card's last line to have been on screen.
    key: Option<char>,
}

impl Sketch<'_> {
    /// The present page. The last one has all that is left.
    pub fn page(&self) -> Option<HostCard> {
        [true, false].into_iter().find_map(|is_last| {
            let card = self.page_in(Shape { is_last, key: None })?;
            if !self.needs_key(&card, is_last) {
                return Some(card);
            }
            // It differs from card to card, so that it cannot be typed from habit.
            let source = card.message.bytes().chain(self.expiry().into_bytes());
            let sum = source.fold(0, u8::wrapping_add);
            let key = Some(char::from(b'2' + sum % 8));
            self.page_in(Shape { is_last, key })
        })
    }

    fn needs_key(&self, card: &HostCard, is_last: bool) -> bool {
        let (visit, coverage) = (&self.flow.visit, &card.coverage);
        let mut end = coverage.lines.end;
        if self.question.is_confirmation() {
            end = end.min(self.paged_text.needed_end);
        } else if is_last {
            return false;
        }
        self.style.terminal.is_none()
            && !(self.question.is_confirmation() && visit.has_read_text)
            && end > visit.read_to
            && coverage.starts_at + end - coverage.lines.start > self.style.sure_lines(true)
    }

    /// `None` if it was to be the last page, and the rest does not fit.
    fn page_in(&self, shape: Shape) -> Option<HostCard> {
        let (visit, text) = (&self.flow.visit, self.paged_text);
        let (lines, columns) = (&text.lines, self.style.columns());
        let top = visit.tops.last().copied().unwrap_or(0);
        let is_opening = !shape.is_last && visit.tops.is_empty() && !visit.is_reading;
        let summary = text.summary.as_ref().filter(|_| is_opening);
        let outlined = summary.filter(|summary| !summary.outline(1).is_empty());
        let signs = self.signs(shape.is_last && top == 0);
        let frame_at = |end: usize| {
            let percent = 100 * end / lines.len().max(1);
            let read_on = match summary {
                Some(_) if outlined.is_some() => words::read_on(),
                Some(summary) => words::read_on_in(percent, summary.size()),
                None => words::read_on_at(percent),
            };
            let mut hints = self.page_hints(shape, &read_on, summary.is_some(), &signs);
            let mut below = self.below(&hints);
            let spare = self
                .style
                .lines_above_box()
                .saturating_sub(self.above().len() + 1);
            if summary.is_some() && spare > usize::from(shape.key.is_some()) {
                below.extend(self.take_overflow(&mut hints));
            }
            let share = self.style.lines_above_box() / if summary.is_some() { 2 } else { 3 };
            below.truncate(share.max(1).min(spare));
            below.extend(self.key_line(shape, &read_on));
            (hints, below)
        };
        let above = self.above();
        let frame = above.len() + frame_at(lines.len()).1.len();
        let room = self.style.lines_above_box().saturating_sub(frame).max(1);
        // The last page is never empty.
        let limit = lines.len().saturating_sub((!shape.is_last).into()).max(top);
        let mut end = limit.min(top + room);
        let mut shown = lines[top..end].to_vec();
        if let Some(summary) = outlined {
            (end, shown) = (top, overview(text, summary, room, columns, self.language));
        } else if (shape.is_last || !self.question.is_confirmation()) && !text.is_pinned_in(&shown)
        {
            // Only a yes needs its question, and that comes last.
            let pinned = first_lines(text.pinned.clone(), (room - 1).min(PINNED_LINES), columns);
            end = limit.min(top + room - pinned.len());
            shown = [&lines[top..end], &pinned].concat();
        }
        if shape.is_last && end < lines.len() {
            return None;
        }
        let (hints, below) = frame_at(end);
        let mut field = self.field(self.key(), Control::Text, &hints);
        field.is_required = shape.is_last;
        field.default = self.suggestion().filter(|_| shape.is_last).map(Into::into);
        let coverage = Coverage {
            lines: top..end,
            starts_at: above.len(),
            has_options: false,
        };
        Some(HostCard {
            signs,
            key: shape.key,
            ..self.finish(&[above, shown, below].concat(), vec![field], coverage)
        })
    }

    /// The most needed first, as the last may find no room.
    fn page_hints(
        &self,
        shape: Shape,
        read_on: &Text,
        is_opening: bool,
        signs: &[RowAction],
    ) -> Vec<Text> {
        let has_read = shape.is_last || self.flow.visit.has_read_text;
        let mut hints = Vec::new();
        if !shape.is_last && shape.key.is_none() {
            hints.push(words::enter_means(read_on));
        }
        if !has_read && self.question.unread_yes().is_some() {
            let label = if is_opening || !self.style.is_terse() {
                words::yes_unread()
            } else {
                words::yes_unread_briefly()
            };
            hints.push(words::key_means(UNREAD_YES, label));
        }
        hints.extend(self.how_to_answer(has_read && shape.key.is_none()));
        hints.extend(signs.iter().map(|&action| self.sign_hint(action)));
        hints
    }

    /// A terse card's footnote is too short for all that the first card offers. The longest hints
    /// move to a line of the message.
    fn take_overflow(&self, hints: &mut Vec<Text>) -> Option<String> {
        if !self.style.is_terse()
            || self.question.unread_yes().is_none()
            || self.fitting_footnote(hints).len() == hints.len()
        {
            return None;
        }
        let unread = words::key_means(UNREAD_YES, words::yes_unread());
        let is_moved = |hint: &mut Text| *hint == unread || *hint == words::or_say_what_instead();
        let moved = hints.extract_if(.., is_moved);
        let moved: Vec<_> = moved.map(|hint| hint.to(self.language)).collect();
        Some(shorten(&moved.join(" · "), self.style.columns()))
    }

    fn key_line(&self, shape: Shape, read_on: &Text) -> Option<String> {
        let digit = shape.key?;
        let mut hints = Vec::new();
        if shape.is_last {
            for verdict in [Verdict::Yes, Verdict::Always] {
                if let Some(at) = self.question.option_saying(verdict) {
                    let row = self.question.row(Row::Option(at));
                    let key = if verdict == Verdict::Yes {
                        "y"
                    } else {
                        &row.keys[0]
                    };
                    hints.push(words::key_means(
                        format!("{key}{digit}"),
                        row.marked_label(),
                    ));
                }
            }
        } else {
            hints.push(words::key_means(format!("{READ_ON}{digit}"), read_on));
        }
        // A terse card cuts each line at the terminal's edge, so there the key ends a full line.
        let columns = self.style.columns();
        let hints: Vec<_> = hints.iter().map(|hint| hint.to(self.language)).collect();
        let line = shorten(&hints.join(" · "), columns);
        let indent = if self.style.is_terse() {
            columns - width(&line)
        } else {
            0
        };
        Some(" ".repeat(indent) + &line)
    }
}
