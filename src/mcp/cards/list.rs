//! A question as a list of rows under its text, in the fullest shape that fits one card.

use serde_json::Value;

use super::card::{CardRow, Control, Coverage, HostCard, RowAction};
use super::rows::RowLayout;
use super::sketch::Sketch;
use super::style::{Multi, NUMBERED_ROWS};
use crate::question::{KeyedRow, Kind, Row};
use crate::text::{one_line, wrap};
use crate::wording::{Part, Text, card as words};

/// Fullest first, each with the lines that a long text keeps before the next is tried.
const LAYOUTS: [(RowLayout, usize); 4] = [
    (RowLayout::Stacked, 7),
    (RowLayout::RunOn(3), 7),
    (RowLayout::RunOn(2), 5),
    (RowLayout::RunOn(1), 3),
];

#[derive(Clone, Copy)]
struct Shape {
    /// Something is left out, and a row leads to the whole.
    is_abridged: bool,
    has_note_row: bool,
    layout: RowLayout,
    least_text: usize,
}

impl Sketch<'_> {
    /// `None` where a list would not fit, or where a key on it could be misread.
    pub fn list(&self) -> Option<HostCard> {
        let (question, style) = (self.question, self.style);
        let has_its_number =
            |(row, position): (KeyedRow, usize)| row.keys.first() == Some(&position.to_string());
        let suits = match &question.kind {
            // The digit in a sentence that is being typed would pick Yes.
            Kind::Confirm { .. } => !style.is_terminal(),
            // Such a host needs a row for it.
            Kind::Text(field) => style.cards.ignores_text_default && field.default.is_some(),
            Kind::Multi { .. } if style.multi() == Multi::Typed => false,
            _ => !style.cards.numbers_rows || question.option_rows().zip(1..).all(has_its_number),
        };
        if !suits {
            return None;
        }
        let mut shapes = [(false, true), (false, false), (true, true), (true, false)]
            .into_iter()
            .flat_map(|(is_abridged, has_note_row)| {
                LAYOUTS.map(|(layout, least_text)| Shape {
                    is_abridged,
                    has_note_row,
                    layout,
                    least_text,
                })
            });
        shapes.find_map(|shape| self.list_in(shape))
    }

    fn list_in(&self, shape: Shape) -> Option<HostCard> {
        let style = self.style;
        let (mut rows, is_cut) = self.first_rows(shape.layout);
        rows.extend(self.once_rows());
        rows.extend(self.rows_after_options());
        rows.extend(self.moves(shape).map(|action| self.move_row(action)));
        if self.marks_a_row() {
            // Last, so that Down leads to the first option, and the `k` of "ok" to a row of ours.
            let resting = rows.remove(resting_row(&rows)?);
            rows.push(resting);
        }
        let hints = self.list_hints();
        let (above, below) = (self.above(), self.below(&hints));
        let heights = rows
            .iter()
            .map(|row| wrap(&row.title, style.row_columns()).len());
        let room = style
            .lines_above_list(heights.sum())
            .saturating_sub(above.len() + below.len());
        let (mut text, is_whole) = self.summary(room);
        let has_previews = style.is_terminal() && self.has_previews();
        let fits = match shape.is_abridged {
            true => is_whole || room >= shape.least_text,
            false => is_whole && !self.leaves_out_seen_lines() && !is_cut && !has_previews,
        };
        // In a short terminal the rows themselves may leave no room.
        if !fits || room == 0 || (style.cards.numbers_rows && rows.len() > NUMBERED_ROWS) {
            return None;
        }
        // A terse list starts folded, and in a short terminal one that starts on its last row hides
        // the first. With its labels in sight, a number is all that it takes.
        let may_hide_rows = style.is_terse() || (self.marks_a_row() && style.terminal.is_none());
        let labels = wrap(&self.labels(), style.columns());
        if may_hide_rows && text.len() + labels.len() <= room {
            text.extend(labels.into_iter().filter(|line| !line.is_empty()));
        }
        let (key, control, default) = self.control(rows);
        let mut field = self.field(key, control, &hints);
        field.default = default;
        let coverage = Coverage {
            lines: 0..if is_whole {
                self.paged_text.text_end
            } else {
                0
            },
            starts_at: above.len(),
            has_options: !is_cut,
        };
        Some(self.finish(&[above, text, below].concat(), vec![field], coverage))
    }

    /// Whether the host starts with a row marked, which Enter picks whatever was typed before it.
    fn marks_a_row(&self) -> bool {
        let is_multi = matches!(self.question.kind, Kind::Multi { .. });
        self.style.is_cramped() && (!is_multi || self.flow.is_checklist())
    }

    /// The options and a checklist's Done, or the suggested text and a row to type another.
    fn first_rows(&self, layout: RowLayout) -> (Vec<CardRow>, bool) {
        let (mut rows, mut is_cut) = self.option_rows(layout);
        if let Kind::Text(field) = &self.question.kind {
            let default = field.default.clone().unwrap_or_default();
            let title = words::marked(one_line(&default), words::recommended()).to(self.language);
            let title = self
                .fitted(&title, layout)
                .inspect(|_| is_cut = true)
                .unwrap_or(title);
            rows.push(self.row(default, title, RowAction::UseDefault));
            rows.push(self.own_row(
                words::type_another_answer().to(self.language),
                None,
                RowAction::Pick(Row::Custom),
            ));
        } else if self.flow.is_checklist() {
            rows.push(CardRow {
                title: words::done_with(self.flow.visit.draft.picks().count()).to(self.language),
                ..self.own_row(words::done().to(self.language), None, RowAction::Done)
            });
        }
        (rows, is_cut)
    }

    fn moves(&self, shape: Shape) -> impl Iterator<Item = RowAction> {
        // At a multi-select, words beside the ticks are the note.
        let takes_note = matches!(self.question.kind, Kind::Choice | Kind::CheckIn { .. })
            && !self.question.options.is_empty()
            && self.style.is_terminal();
        let is_long = !self.style.is_terminal() && self.question.is_long();
        let needs_page = shape.is_abridged || is_long || !self.question.images.is_empty();
        let moves = [
            (RowAction::AddNote, takes_note && shape.has_note_row),
            (RowAction::Read, shape.is_abridged),
            (
                RowAction::OpenPage,
                needs_page && self.flow.surroundings.can_open_page,
            ),
        ];
        let offered = moves
            .into_iter()
            .filter_map(|(action, is_offered)| is_offered.then_some(action));
        offered.chain(self.batch_moves())
    }

    fn leaves_out_seen_lines(&self) -> bool {
        self.style.is_terminal() && !self.paged_text.is_whole
    }

    fn list_hints(&self) -> Vec<Text> {
        let how = match self.flow.is_checklist() {
            true => Some(words::how_to_tick()),
            false => self.style.is_terse().then(words::how_to_unfold),
        };
        self.question.pick_hint().into_iter().chain(how).collect()
    }

    /// `1. pnpm  2. npm`
    pub fn labels(&self) -> String {
        let label = |row: KeyedRow| one_line(&row.numbered_label(self.language));
        self.question
            .option_rows()
            .map(label)
            .collect::<Vec<_>>()
            .join("  ")
    }

    fn control(&self, rows: Vec<CardRow>) -> (&'static str, Control, Option<Value>) {
        let (question, visit) = (self.question, &self.flow.visit);
        let value_of = |action| {
            Some(Value::from(
                rows.iter().find(|row| row.action == action)?.value.as_str(),
            ))
        };
        match question.kind {
            Kind::Multi { min, max } if self.style.multi() == Multi::Array => {
                let ticked: Vec<_> = visit
                    .draft
                    .rows
                    .iter()
                    .filter_map(|&row| value_of(RowAction::Pick(row)))
                    .collect();
                let ours = rows.len() - question.options.len();
                // A row of ours must be able to go alone.
                let min = if self.style.is_terminal() && ours > 0 {
                    min.min(1)
                } else {
                    min
                };
                let control = Control::Many {
                    rows,
                    min,
                    max: max + ours,
                };
                (
                    "choices",
                    control,
                    (!ticked.is_empty()).then(|| ticked.into()),
                )
            }
            Kind::Multi { .. } if self.style.multi() == Multi::Switches => {
                ("choices", Control::Switches(rows), None)
            }
            Kind::Confirm { .. } => ("confirm", Control::One(rows), None),
            _ => {
                let resting = rows.last().filter(|_| self.marks_a_row());
                let resting = resting.map(|row| row.value.as_str().into());
                let cursor = visit.cursor.and_then(value_of).or(resting);
                ("choice", Control::One(rows), cursor)
            }
        }
    }
}

/// A row that answers nothing, but opens a box for the words that the list has ignored.
fn resting_row(rows: &[CardRow]) -> Option<usize> {
    let position = |action| rows.iter().position(|row| row.action == action);
    position(RowAction::Pick(Row::Custom)).or_else(|| position(RowAction::AddNote))
}
