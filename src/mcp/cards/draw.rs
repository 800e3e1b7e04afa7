//! The card for the point that a flow has reached.

use super::card::{Card, CardRow, Control, RowAction};
use super::fit::{self, MESSAGE_COLUMNS, ROW_COLUMNS, ROWS, TERSE_LINES};
use super::flow::{Flow, Stage};
use super::style::Multi;
use crate::question::{Kind, Question, Row, Verdict};
use crate::text::{one_line, printable, wrap};
use crate::wording::{Language, Part, Text, card as words};

/// A long question leaves the options at least this much, if they need it.
pub const LINES_FOR_OPTIONS: usize = 6;
const LINES_FOR_TEXT_BOX: usize = 4;

impl Flow {
    /// If something has to be left out, `elsewhere` gives the address of a page that has it all
    /// (it is told whether there is room for one), and whether the inbox has it too.
    pub fn card(&self, elsewhere: impl FnOnce(bool) -> (Option<String>, bool)) -> Card {
        let mut sketch = Sketch::new(self, None);
        let card = sketch.card();
        let has_previews = self.question().options.iter().any(|o| o.preview.is_some());
        if !sketch.is_abridged && !has_previews {
            return card;
        }
        let places = match elsewhere(!self.style.is_terse()) {
            (Some(page), true) => words::inbox_or_page(page),
            (Some(page), false) => Text::verbatim(page),
            (None, true) => words::inbox(),
            (None, false) => words::ask_in_chat(),
        };
        let pointer = match sketch.is_abridged {
            true => words::see_it_all(places),
            false => words::see_previews(places),
        };
        Sketch::new(self, Some(pointer.to(sketch.language))).card()
    }
}

/// One attempt at drawing a card.
pub struct Sketch<'a> {
    pub flow: &'a Flow,
    pub question: &'a Question,
    pub language: Language,
    pointer: Option<String>,
    is_abridged: bool,
}

impl<'a> Sketch<'a> {
    fn new(flow: &'a Flow, pointer: Option<String>) -> Self {
        Self {
            flow,
            question: flow.question(),
            language: flow.question().language(),
            pointer,
            is_abridged: false,
        }
    }

    fn card(&mut self) -> Card {
        let (language, style) = (self.language, self.flow.style);
        match (self.flow.standing.stage, &self.question.kind) {
            (Stage::TypingWord, Kind::Confirm { word: Some(word) }) => {
                let ask = words::type_the_word(word).to(language);
                self.text_box("confirm_word", &ask, None)
            }
            (Stage::Picking, Kind::Text(field))
                if style.cards.ignores_text_default && field.default.is_some() =>
            {
                self.offer_default(field.default.as_deref().unwrap_or_default())
            }
            (_, Kind::Text(field)) => {
                let suggested = field
                    .default
                    .as_deref()
                    .filter(|_| style.cards.ignores_text_default);
                let hints = [
                    field.placeholder.as_deref().map(one_line).map(words::hint),
                    suggested.map(one_line).map(words::suggested),
                    self.question
                        .last_time
                        .first()
                        .map(|last| words::last_time(one_line(last))),
                ];
                let hints = hints.into_iter().flatten().map(|hint| hint.to(language));
                let default = field
                    .default
                    .as_deref()
                    .filter(|_| !style.cards.ignores_text_default);
                self.text_box(
                    "text",
                    &hints.collect::<Vec<_>>().join("\n"),
                    default.map(printable),
                )
            }
            (Stage::Picking, Kind::Multi { min, max }) => self.multi_select(*min, *max),
            (Stage::Picking, Kind::Confirm { word }) => {
                let warning = word
                    .as_ref()
                    .map(|word| words::word_follows(word).to(language));
                // No is the first row anyway, and some hosts fill an empty form with its defaults.
                let is_proven = style.is_cramped() || style.is_terse();
                let cursor = self
                    .question
                    .option_saying(Verdict::No)
                    .filter(|_| is_proven)
                    .map(RowAction::Option);
                self.list("confirm", warning, vec![], cursor)
            }
            (Stage::Picking, _) => self.list("choice", None, self.rows_after_options(), None),
            _ => {
                let options = self.options_in_words();
                self.text_box("free_text", &options, None)
            }
        }
    }

    /// Codex ignores a text field's default, so it becomes a row.
    fn offer_default(&mut self, default: &str) -> Card {
        let marked = words::marked(one_line(default), words::recommended());
        let suggestion = CardRow {
            value: default.to_owned(),
            title: self.clip(&marked.to(self.language), ROW_COLUMNS, LINES_FOR_OPTIONS),
            action: RowAction::UseDefault,
        };
        let mut other = self.own_row(
            words::type_another_answer().to(self.language),
            RowAction::Type,
        );
        if other.value == default {
            other.value.push_str(" (2)");
        }
        let lines = fit::height(&suggestion.title, ROW_COLUMNS) + 1;
        let message = self.message("", lines);
        let (rows, cursor) = (vec![suggestion, other], None);
        self.finish(message, "choice", Control::One { rows, cursor })
    }

    fn multi_select(&mut self, min: usize, max: usize) -> Card {
        let (language, standing) = (self.language, &self.flow.standing);
        let hint = self.question.pick_hint().unwrap_or_default();
        let mut rows = self.rows_after_options();
        match self.flow.style.multi(self.question) {
            Multi::Checklist => {
                let title = words::done_with(standing.ticked.len()).to(language);
                let done = self.own_row(words::done().to(language), RowAction::Done);
                rows.insert(0, CardRow { title, ..done });
                let how = words::how_to_tick(hint).to(language);
                self.list("choice", Some(how), rows, standing.cursor)
            }
            Multi::Typed => {
                let how = match min {
                    0 => words::how_to_type_or_none(hint),
                    _ => words::how_to_type(hint),
                };
                let options = self.options_in_words();
                self.text_box(
                    "choices_text",
                    &format!("{options}\n{}", how.to(language)),
                    None,
                )
            }
            style => {
                let max = max + rows.len();
                rows.splice(0..0, self.option_rows());
                let reserved = match self.flow.style.has_other_row() {
                    true => {
                        1 + rows
                            .iter()
                            .map(|row| fit::height(&row.title, ROW_COLUMNS))
                            .sum::<usize>()
                    }
                    false => LINES_FOR_OPTIONS,
                };
                let field = match style {
                    Multi::Array => Control::Many { rows, min, max },
                    _ => Control::Switches { rows },
                };
                let message = self.message(&hint.to(language), reserved);
                self.finish(message, "choices", field)
            }
        }
    }

    /// The options, then `own` rows, which are on every page.
    fn list(
        &mut self,
        key: &'static str,
        hint: Option<String>,
        own: Vec<CardRow>,
        cursor: Option<RowAction>,
    ) -> Card {
        let mut rows = self.option_rows();
        let heights: Vec<_> = rows
            .iter()
            .map(|row| fit::height(&row.title, ROW_COLUMNS))
            .collect();
        let total: usize = heights.iter().sum();
        let needed = match self.question.kind {
            Kind::Confirm { .. } => total,
            _ => total.min(LINES_FOR_OPTIONS + 1),
        };
        let fixed = own.len() + usize::from(self.flow.style.has_other_row());
        let message = self.message(&hint.unwrap_or_default(), fixed + needed);
        let lines = self
            .flow
            .style
            .lines()
            .saturating_sub(fit::height(&message, MESSAGE_COLUMNS) + fixed);
        let (count, first) = (rows.len(), self.flow.standing.first_shown);
        if self.flow.style.is_cramped() && (first > 0 || total > lines || count + own.len() > ROWS)
        {
            let shown = fit::page(
                &heights,
                first,
                lines.saturating_sub(1),
                ROWS - own.len() - 1,
            );
            rows = rows.drain(shown.clone()).collect();
            rows.push(self.paging_row(shown, count));
        }
        rows.extend(own);
        self.finish(message, key, Control::One { rows, cursor })
    }

    fn text_box(&mut self, key: &'static str, below: &str, default: Option<String>) -> Card {
        let message = self.message(below, LINES_FOR_TEXT_BOX);
        self.finish(message, key, Control::Text { default })
    }

    /// The question between our own lines, shortened so that `reserved` lines stay free.
    fn message(&mut self, below: &str, reserved: usize) -> String {
        let style = self.flow.style;
        let (columns, pointer) = (style.message_columns(), self.pointer.clone());
        let (lines, lines_below, pointer) = if style.is_terse() {
            (TERSE_LINES, 1, None)
        } else {
            (
                style.lines().saturating_sub(reserved),
                LINES_FOR_OPTIONS + 1,
                pointer,
            )
        };
        let below = self.clip(&printable(below), columns, lines_below);
        let mut parts = self.flow.notices.clone();
        parts.extend(self.heading());
        let body_at = parts.len();
        parts.extend(Some(below).filter(|below| !below.is_empty()));
        parts.extend(pointer);
        let used: usize = parts.iter().map(|part| fit::height(part, columns)).sum();
        parts.insert(body_at, self.body(lines.saturating_sub(used)));
        let message = parts.join("\n");
        // Claude Code cuts a long line where others wrap it.
        if style.is_terse() {
            wrap(&message, columns).join("\n")
        } else {
            message
        }
    }

    fn body(&mut self, lines: usize) -> String {
        let columns = self.flow.style.message_columns();
        let text = printable(self.question.text.trim());
        let Kind::CheckIn {
            difficulties: Some(difficulties),
            ..
        } = &self.question.kind
        else {
            return self.clip(&text, columns, lines);
        };
        let difficulties =
            words::difficulties_are(printable(difficulties.trim())).to(self.language);
        // A long summary must not push the difficulties off the card.
        let spare = lines.saturating_sub(fit::height(&text, columns));
        let difficulties = self.clip(&difficulties, columns, spare.max(lines / 3));
        let rest = lines.saturating_sub(fit::height(&difficulties, columns));
        format!("{}\n{difficulties}", self.clip(&text, columns, rest))
    }

    /// "2 of 5 · Database"
    fn heading(&mut self) -> Option<String> {
        let columns = self.flow.style.message_columns();
        let count = self.flow.request.questions().len();
        let number = (count > 1)
            .then(|| words::position(self.flow.answers.len() + 1, count).to(self.language));
        let header = self.question.header.as_deref().map(one_line);
        let parts: Vec<_> = number.into_iter().chain(header).collect();
        (!parts.is_empty()).then(|| self.clip(&parts.join(" · "), columns, 1))
    }

    pub fn clip(&mut self, text: &str, columns: usize, lines: usize) -> String {
        if !self.flow.style.is_cramped() && !self.flow.style.is_terse() {
            return text.to_owned();
        }
        let (text, is_cut) = fit::clip(text, columns, lines);
        self.is_abridged |= is_cut;
        text
    }

    fn finish(&self, message: String, key: &'static str, field: Control) -> Card {
        let title = match key {
            "free_text" => self.question.row_label(Row::Custom),
            _ if self.flow.style.cards.hides_empty_title => String::new(),
            _ => words::your_answer().to(self.language),
        };
        Card {
            message,
            key,
            footnote: self.pointer.clone().filter(|_| self.flow.style.is_terse()),
            title,
            field,
            titled_options: self.flow.style.has_titled_options(),
            starts_on_first_row: self.flow.style.is_cramped(),
        }
    }
}
