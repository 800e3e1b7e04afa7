//! The rows of a card: the options, and ours.

use super::card::{CardRow, RowAction};
use super::sketch::{Sketch, first_lines};
use super::style::TERSE_ROW_COLUMNS;
use crate::question::{KeyedRow, Kind, Row, Verdict};
use crate::text::{one_line, shorten, width, wrap};
use crate::wording::{Part, card, memory};

/// What a terse row has left beside "(just this once)".
const ONCE_LABEL_COLUMNS: usize = 28;

/// How an option's label and description share their row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowLayout {
    Stacked,
    /// One after the other, within this many lines.
    RunOn(usize),
}

impl Sketch<'_> {
    /// Also says whether anything was cut.
    pub fn option_rows(&self, layout: RowLayout) -> (Vec<CardRow>, bool) {
        let mut is_cut = false;
        let mut rows = Vec::new();
        for (keyed, option) in self.question.option_rows().zip(&self.question.options) {
            let title = self.option_title(&keyed, layout);
            let title = self
                .fitted(&title, layout)
                .inspect(|_| is_cut = true)
                .unwrap_or(title);
            rows.push(self.row(option.label.clone(), title, RowAction::Pick(keyed.row)));
        }
        (rows, is_cut)
    }

    /// On a card that scrolls, a yes to a long text says that the person has read it.
    pub fn label(&self, keyed: &KeyedRow) -> String {
        let mut label = keyed.marked_label();
        let verdict = self.question.verdict_of(keyed.row);
        let is_yes = verdict.is_some_and(Verdict::agrees);
        if is_yes && !self.style.is_terminal() && self.question.is_long() {
            label = card::having_read(label);
        }
        one_line(&label.to(self.language))
    }

    fn option_title(&self, keyed: &KeyedRow, layout: RowLayout) -> String {
        let cards = self.style.cards;
        let (tick, indent) = match self.flow.is_checklist() {
            true if self.flow.visit.draft.rows.contains(&keyed.row) => ("[x] ", "   "),
            true => ("[ ] ", "   "),
            false => ("", ""),
        };
        let mut label = self.label(keyed);
        // In Claude Code, typing the start of a title moves to its row.
        if self.style.is_terminal() && !cards.numbers_rows {
            label = one_line(&keyed.numbered_label(self.language));
        }
        let is_stacked =
            layout == RowLayout::Stacked && !cards.misaligns_second_line && !self.style.is_terse();
        // The dash keeps the two apart in a host that drops the line break.
        match keyed
            .option
            .and_then(|option| option.description.as_deref())
            .map(one_line)
        {
            Some(about) if is_stacked => format!("{tick}{label}\n{indent} — {about}"),
            Some(about) => format!("{tick}{label} — {about}"),
            None => format!("{tick}{label}"),
        }
    }

    /// A shorter title, if this one does not fit.
    pub fn fitted(&self, title: &str, layout: RowLayout) -> Option<String> {
        match layout {
            _ if self.style.is_terse() => (width(&dotted(title)) > TERSE_ROW_COLUMNS)
                .then(|| shorten(&dotted(title), TERSE_ROW_COLUMNS - 2)),
            RowLayout::RunOn(room) => {
                let columns = self.style.row_columns();
                let lines = wrap(title, columns);
                (lines.len() > room).then(|| first_lines(lines, room, columns).join("\n"))
            }
            RowLayout::Stacked => None,
        }
    }

    pub fn row(&self, value: String, title: String, action: RowAction) -> CardRow {
        let title = if self.style.is_terse() {
            dotted(&title)
        } else {
            title
        };
        CardRow {
            value,
            title,
            action,
        }
    }

    /// The ways to answer just this once. A list ends with its first pick, so each pick has its own.
    pub fn once_rows(&self) -> Vec<CardRow> {
        if !self.question.remember {
            return Vec::new();
        }
        let words = match &self.question.kind {
            Kind::Multi { .. } if self.flow.is_checklist() => memory::once(card::done()),
            Kind::Multi { .. } => memory::just_this_once(),
            Kind::Text(field) => {
                let suggestion = one_line(field.default.as_deref().unwrap_or_default());
                memory::once(shorten(&suggestion, ONCE_LABEL_COLUMNS))
            }
            _ => {
                let options = self.question.option_rows();
                return options.map(|keyed| self.once_row(&keyed)).collect();
            }
        };
        vec![self.own_row(words.to(self.language), None, RowAction::Once(None))]
    }

    fn once_row(&self, keyed: &KeyedRow) -> CardRow {
        let action = RowAction::Once(Some(keyed.row));
        let once = |label: &str| memory::once(label).to(self.language);
        let row = self.own_row(
            once(&one_line(&keyed.label.to(self.language))),
            None,
            action,
        );
        if !self.style.is_terse() {
            return row;
        }
        // The number tells apart two labels that are cut.
        let label = one_line(&keyed.numbered_label(self.language));
        self.row(
            row.value,
            once(&shorten(&label, ONCE_LABEL_COLUMNS)),
            action,
        )
    }

    /// The question's rows that are no option.
    pub fn rows_after_options(&self) -> Vec<CardRow> {
        let question = self.question;
        let needs_custom = question.has(Row::End) || !self.style.cards.has_other_row;
        let has_ticks = self.flow.is_checklist() && self.flow.visit.draft.has_picks();
        let mut rows = Vec::new();
        if question.unread_yes().is_some() && question.is_long() {
            rows.push(self.move_row(RowAction::UnreadYes));
        }
        for keyed in question.keyed_rows() {
            match keyed.row {
                Row::Option(_) => {}
                Row::NoneOfThem if !self.style.is_window() => {}
                Row::Custom if !needs_custom => {}
                Row::Custom if has_ticks => rows.push(self.move_row(RowAction::AddNote)),
                row => {
                    let key = keyed.number.map(|key| format!("{key}."));
                    rows.push(self.own_row(
                        keyed.label.to(self.language),
                        key,
                        RowAction::Pick(row),
                    ));
                }
            }
        }
        rows
    }

    pub fn move_row(&self, action: RowAction) -> CardRow {
        let sign = action.signs().first().map(ToString::to_string);
        self.own_row(self.name_of(action).to(self.language), sign, action)
    }

    /// A row of ours, kept distinct from any option with the same words.
    pub fn own_row(&self, words: String, key: Option<String>, action: RowAction) -> CardRow {
        let suggestion = match &self.question.kind {
            Kind::Text(field) => field.default.as_ref(),
            _ => None,
        };
        let is_taken = |value: &String| {
            let labels = self.question.options.iter().map(|option| &option.label);
            (labels.chain(suggestion)).any(|label| label.trim().eq_ignore_ascii_case(value))
        };
        let numbered = (2..).map(|number| format!("{words} ({number})"));
        let mut values = [words.clone()].into_iter().chain(numbered);
        let value = values.find(|it| !is_taken(it)).unwrap_or_default();
        let title = match key.filter(|_| self.style.is_terse()) {
            Some(key) => format!("{key} {value}"),
            None => value.clone(),
        };
        self.row(value, title, action)
    }
}

/// Claude Code puts quotes around a title with an ellipsis in it.
fn dotted(title: &str) -> String {
    title.replace('…', "...")
}
