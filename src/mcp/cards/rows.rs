//! The rows of a card: the options, and ours.

use super::card::{CardRow, RowAction};
use super::draw::{LINES_FOR_OPTIONS, Sketch};
use super::fit::{ROW_COLUMNS, TERSE_ROW_COLUMNS};
use super::style::Multi;
use crate::hosts::forms::CardRoom;
use crate::question::{Choice, Kind, Row};
use crate::text::{one_line, width};
use crate::wording::{Part, card as words};

const LABEL_LINES: usize = 3;
const DESCRIPTION_LINES: usize = 3;

impl Sketch<'_> {
    pub fn option_rows(&mut self) -> Vec<CardRow> {
        let options = self.question.options.iter().enumerate();
        let row = |(index, option): (usize, &Choice)| CardRow {
            value: option.label.clone(),
            title: self.option_title(index, option),
            action: RowAction::Option(index),
        };
        options.map(row).collect()
    }

    fn option_title(&mut self, index: usize, option: &Choice) -> String {
        let (question, style) = (self.question, self.flow.style);
        let is_checklist = matches!(question.kind, Kind::Multi { .. })
            && style.multi(question) == Multi::Checklist;
        let (tick, indent) = match is_checklist {
            true if self.flow.standing.ticked.contains(&index) => ("[x] ", "   "),
            true => ("[ ] ", "   "),
            false => ("", ""),
        };
        let label = format!(
            "{tick}{}",
            one_line(&question.marked_label(option).to(self.language))
        );
        // The dash keeps the two apart in a host that drops the line break.
        let description =
            (option.description.as_deref()).map(|text| format!(" — {}", one_line(text)));
        let run_on = || format!("{label}{}", description.as_deref().unwrap_or_default());
        match style.cards.room {
            CardRoom::Terse => self.terse_title(&run_on()),
            _ if style.cards.misaligns_second_line => {
                self.clip(&run_on(), ROW_COLUMNS, LABEL_LINES + 1)
            }
            _ => {
                let mut title = self.clip(&label, ROW_COLUMNS, LABEL_LINES);
                if let Some(description) = description {
                    let description = format!("{indent}{description}");
                    title += "\n";
                    title += &self.clip(&description, ROW_COLUMNS, DESCRIPTION_LINES);
                }
                title
            }
        }
    }

    /// Claude Code puts quotes around a title with an ellipsis in it, so ours is three dots.
    fn terse_title(&mut self, title: &str) -> String {
        let title = title.replace('…', "...");
        if width(&title) <= TERSE_ROW_COLUMNS {
            return title;
        }
        self.clip(&title, TERSE_ROW_COLUMNS - 2, 1)
            .replace('…', "...")
    }

    /// The options above a text box: a line each where there is room, else run together.
    pub fn options_in_words(&self) -> String {
        let (question, style) = (self.question, self.flow.style);
        let line = |(option, number)| {
            one_line(&format!(
                "{number}. {}",
                question.marked_label(option).to(self.language)
            ))
        };
        let lines: Vec<_> = question.options.iter().zip(1..).map(line).collect();
        let is_crowded =
            style.is_terse() || (style.is_cramped() && lines.len() > LINES_FOR_OPTIONS);
        lines.join(if is_crowded { "  " } else { "\n" })
    }

    pub fn paging_row(&self, shown: std::ops::Range<usize>, count: usize) -> CardRow {
        let language = self.language;
        let (label, next) = match shown.end < count {
            true => (words::more_options(), shown.end),
            false => (words::first_options(), 0),
        };
        let title = words::showing(&label, shown.start + 1, shown.end, count).to(language);
        CardRow {
            title,
            ..self.own_row(label.to(language), RowAction::TurnTo(next))
        }
    }

    pub fn rows_after_options(&self) -> Vec<CardRow> {
        let (flow, question) = (self.flow, self.question);
        let needs_custom = flow.offers_custom_reply() && !flow.style.has_other_row();
        let ours = question.rows().into_iter().filter_map(|row| match row {
            Row::Custom if needs_custom || question.has(Row::End) => Some((row, RowAction::Type)),
            Row::End => Some((row, RowAction::End)),
            _ => None,
        });
        ours.map(|(row, action)| self.own_row(question.row_label(row), action))
            .collect()
    }

    /// A row of ours, kept distinct from any option with the same words.
    pub fn own_row(&self, words: String, action: RowAction) -> CardRow {
        let is_taken = |value: &str| {
            let mut labels = self.question.options.iter().map(|option| &option.label);
            labels.any(|label| label.trim().eq_ignore_ascii_case(value))
        };
        let mut value = words.clone();
        for number in 2.. {
            if !is_taken(&value) {
                break;
            }
            value = format!("{words} ({number})");
        }
        CardRow {
            title: value.clone(),
            value,
            action,
        }
    }
}
