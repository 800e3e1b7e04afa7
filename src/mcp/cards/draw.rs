//! The card for the place that a flow has reached.

use super::card::{Action, Card, Field, Row};
use super::fit::{self, MESSAGE_COLUMNS, ROW_COLUMNS, ROWS, TERSE_LINES};
use super::flow::{Flow, Stage};
use super::style::Multi;
use crate::question::{Kind, Language, Question, Verdict};
use crate::text::{one_line, printable, wrap};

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
        let language = sketch.language;
        let what = if sketch.is_abridged {
            language.pick("Shortened. See it all: ", "内容未显示完整，全文见：")
        } else {
            language.pick("Previews: ", "预览见：")
        };
        let inbox = language.pick("run justaskme inbox", "运行 justaskme inbox");
        let places = match elsewhere(!self.style.is_terse()) {
            (Some(page), true) => {
                format!("{inbox}{}\n{page}", language.pick(", or open", "，或打开"))
            }
            (Some(page), false) => page,
            (None, true) => inbox.to_owned(),
            (None, false) => language
                .pick("ask for them in chat", "请在对话中询问")
                .into(),
        };
        Sketch::new(self, Some(format!("{what}{places}"))).card()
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
        match (self.flow.place.stage, &self.question.kind) {
            (Stage::TypingWord, Kind::Confirm { word: Some(word) }) => {
                let ask = language.pick(
                    format!("To confirm, type: {word}"),
                    format!("请输入以确认：{word}"),
                );
                self.text_box("confirm_word", &ask, None)
            }
            (Stage::Picking, Kind::Text(field))
                if style.cards.ignores_text_default && field.default.is_some() =>
            {
                self.offer_default(field.default.as_deref().unwrap_or_default())
            }
            (_, Kind::Text(field)) => {
                let hints = [
                    (
                        language.pick("Hint: ", "提示："),
                        field.placeholder.as_ref(),
                    ),
                    (
                        language.pick("Suggested: ", "建议："),
                        field
                            .default
                            .as_ref()
                            .filter(|_| style.cards.ignores_text_default),
                    ),
                    (
                        language.pick("Last time: ", "上次回答："),
                        self.question.last_time.first(),
                    ),
                ];
                let hints = (hints.into_iter())
                    .filter_map(|(name, text)| Some(format!("{name}{}", one_line(text?))));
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
                let warning = word.as_ref().map(|word| {
                    language.pick(
                        format!("After Yes, you will type: {word}"),
                        format!("选“是”后需输入：{word}"),
                    )
                });
                // No is the first row anyway, and some hosts fill an empty form with its defaults.
                let is_proven = style.is_cramped() || style.is_terse();
                let cursor = self
                    .question
                    .option_saying(Verdict::No)
                    .filter(|_| is_proven)
                    .map(Action::Option);
                self.list("confirm", warning, vec![], cursor)
            }
            (Stage::Picking, Kind::CheckIn { .. }) => {
                let own = [
                    self.own_row(language.type_an_instruction(), Action::Type),
                    self.own_row(language.end_conversation(), Action::End),
                ];
                self.list("choice", None, own.into(), None)
            }
            (Stage::Picking, Kind::Choice) => self.list("choice", None, self.custom_row(), None),
            _ => {
                let options = self.options_in_words();
                self.text_box("free_text", &options, None)
            }
        }
    }

    /// Codex ignores a text field's default, so it becomes a row.
    fn offer_default(&mut self, default: &str) -> Card {
        let mark = self.language.pick(" (recommended)", "（推荐）");
        let suggestion = Row {
            value: default.to_owned(),
            title: self.clip(
                &format!("{}{mark}", one_line(default)),
                ROW_COLUMNS,
                LINES_FOR_OPTIONS,
            ),
            action: Action::UseDefault,
        };
        let mut other = self.own_row(
            self.language.pick("Type another answer", "输入其他内容"),
            Action::Type,
        );
        if other.value == default {
            other.value.push_str(" (2)");
        }
        let lines = fit::height(&suggestion.title, ROW_COLUMNS) + 1;
        let message = self.message("", lines);
        let (rows, cursor) = (vec![suggestion, other], None);
        self.finish(message, "choice", Field::One { rows, cursor })
    }

    fn multi_select(&mut self, min: usize, max: usize) -> Card {
        let (language, place) = (self.language, &self.flow.place);
        let hint = self.question.pick_hint().unwrap_or_default();
        let mut rows = self.custom_row();
        match self.flow.style.multi(self.question) {
            Multi::Checklist => {
                let count = place.ticked.len();
                let title = language.pick(
                    format!("Done ({count} selected)"),
                    format!("完成（已选 {count} 项）"),
                );
                let done = self.own_row(language.pick("Done", "完成"), Action::Done);
                rows.insert(0, Row { title, ..done });
                let how = language.pick(
                    ". Choose a row to tick or untick it, then Done.",
                    "。选中一行即勾选或取消，最后选“完成”。",
                );
                self.list("choice", Some(format!("{hint}{how}")), rows, place.cursor)
            }
            Multi::Typed => {
                let how = language.pick(
                    ". Type numbers or names, such as 1, 3",
                    "。输入序号或名称，如 1, 3",
                );
                let none = if min == 0 {
                    language.pick("; 0 for none", "；都不选请输入 0")
                } else {
                    ""
                };
                let options = self.options_in_words();
                self.text_box(
                    "choices_text",
                    &format!("{options}\n{hint}{how}{none}"),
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
                    Multi::Array => Field::Many { rows, min, max },
                    _ => Field::Switches { rows },
                };
                let message = self.message(&hint, reserved);
                self.finish(message, "choices", field)
            }
        }
    }

    /// The options, then `own` rows, which are on every page.
    fn list(
        &mut self,
        key: &'static str,
        hint: Option<String>,
        own: Vec<Row>,
        cursor: Option<Action>,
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
        let (count, first) = (rows.len(), self.flow.place.first_shown);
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
        self.finish(message, key, Field::One { rows, cursor })
    }

    fn text_box(&mut self, key: &'static str, below: &str, default: Option<String>) -> Card {
        let message = self.message(below, LINES_FOR_TEXT_BOX);
        self.finish(message, key, Field::Text { default })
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
        let colon = self.language.pick(": ", "：");
        let difficulties = format!(
            "{}{colon}{}",
            self.language.difficulties(),
            printable(difficulties.trim())
        );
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
        let position = (count > 1).then(|| self.language.position(self.flow.answers.len(), count));
        let header = self.question.header.as_deref().map(one_line);
        let parts: Vec<_> = position.into_iter().chain(header).collect();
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

    fn finish(&self, message: String, key: &'static str, field: Field) -> Card {
        let language = self.language;
        let title = match (key, &self.question.kind) {
            ("free_text", Kind::CheckIn { .. }) => language.type_an_instruction(),
            ("free_text", _) => language.custom_reply(),
            // An empty title saves a line.
            _ if self.flow.style.cards.hides_empty_title => "",
            _ => language.pick("Your answer", "你的回答"),
        };
        Card {
            message,
            key,
            footnote: self.pointer.clone().filter(|_| self.flow.style.is_terse()),
            title: title.to_owned(),
            field,
            titled_options: self.flow.style.has_titled_options(),
            starts_on_first_row: self.flow.style.is_cramped(),
        }
    }
}
