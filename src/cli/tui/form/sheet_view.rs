//! Drawing one question.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::sheet::{Field, Sheet};
use crate::cli::tui::layout::{self, ACCENT, FOCUS, Hint, Lines, Scroll, Size, View};
use crate::cli::tui::markdown;
use crate::question::{Kind, Row, Status};
use crate::text::{one_line, printable, width};

/// With fewer columns, a preview goes below the options.
const SIDE_BY_SIDE: usize = 64;
/// The width of the rule between the two.
const RULE: usize = 3;

impl Sheet {
    pub fn mark(&self) -> &'static str {
        match self.answer().map(|answer| answer.status) {
            Some(Status::Declined) => "–",
            Some(_) => "✓",
            None => "○",
        }
    }

    /// Fits into `height` rows of a terminal of `size`. A header that fits its tab is left to that.
    pub fn view(&mut self, size: Size, height: usize, room_in_tab: usize) -> View {
        let language = self.question.language();
        let left = self.columns_beside_preview(size.columns);
        let room = [size.columns, room_in_tab];
        let text = match self.drawn_text.take() {
            Some((drawn_for, lines)) if drawn_for == room => lines,
            _ => self.text_lines(size.columns, room_in_tab),
        };
        self.drawn_text = Some((room, text.clone()));
        let rows = Vec::from_iter(
            (0..self.rows.len()).map(|at| self.row(at, left.unwrap_or(size.columns))),
        );
        let preview = self.preview(size.columns - left.map_or(0, |left| left + RULE));
        let editors = self.editors(size.columns);
        let problem = self.problem.iter().map(|p| one_line(&p.explain(language)));
        let problem = Vec::from_iter(problem.flat_map(|p| layout::wrap(p.red(), size.columns)));

        let rows_wanted = rows.iter().map(Vec::len).sum::<usize>();
        let (rows_wanted, below) = match left {
            Some(_) => (rows_wanted.max(preview.len()), 0),
            None => (rows_wanted, preview.len()),
        };
        let wanted = [
            rows_wanted,
            editors.lines.len(),
            text.len(),
            problem.len(),
            below,
        ];
        let gaps = wanted.iter().filter(|&&lines| lines > 0).count().max(1) - 1;
        let room = height.saturating_sub(gaps * size.spacing().len());
        let [for_rows, for_editors, for_text, for_problem, below] = layout::share(room, wanted);

        let text = self.scrolls.text.show(text, for_text, language);
        let rows = self.scrolled_rows(rows, for_rows);
        let (rows, preview) = match left {
            Some(left) => {
                let preview = self.scrolls.preview.show(preview, for_rows, language);
                (layout::beside(rows, left, preview), Lines::new())
            }
            None => (rows, self.scrolls.preview.show(preview, below, language)),
        };
        let editors = self.scrolls.editor.follow_cursor(editors, for_editors);
        let problem = Vec::from_iter(problem.into_iter().take(for_problem));
        let parts = [
            text.into(),
            rows.into(),
            preview.into(),
            editors,
            problem.into(),
        ];
        View::stack(parts, &size.spacing())
    }

    pub fn hints(&self, in_batch: bool, leave: &'static str) -> Vec<Hint> {
        let say = |english, chinese| self.question.language().pick(english, chinese);
        let send = if in_batch {
            say("next", "下一题")
        } else {
            say("send", "发送")
        };
        let new_line = ("Ctrl+J", say("new line", "换行"));
        let mut hints = match self.field {
            Field::Note => return vec![("Enter", say("done", "完成")), new_line],
            Field::Word => return vec![("Enter", send), ("Esc", say("back", "返回"))],
            Field::Custom => return vec![("Enter", send), ("Esc", say("back", "返回")), new_line],
            Field::Text if self.suggestion().is_some() => vec![
                ("Enter", say("use the suggestion", "采用建议")),
                ("↑", say("edit it", "修改建议")),
            ],
            Field::Text => vec![("Enter", send), new_line],
            Field::Rows if self.is_multi() => vec![("Space", say("tick", "勾选")), ("Enter", send)],
            Field::Rows if self.is_confirm() => {
                vec![("y/n", say("choose", "选择")), ("Enter", send)]
            }
            Field::Rows => vec![("↑↓", say("move", "移动")), ("Enter", say("pick", "选定"))],
        };
        hints.extend(in_batch.then(|| ("←→", say("questions", "切换"))));
        hints.extend((self.question.takes_note).then(|| ("Tab", say("note", "备注"))));
        let decline = if in_batch {
            say("skip", "跳过")
        } else {
            say("decline", "拒绝回答")
        };
        hints.extend([("Ctrl+X", decline), ("Esc", leave)]);
        hints
    }

    fn text_lines(&self, columns: usize, room_in_tab: usize) -> Lines {
        let (question, language) = (&self.question, self.question.language());
        let header = question.header.iter().map(|header| one_line(header));
        let header = header.filter(|header| width(header) > room_in_tab);
        let mut lines = Vec::from_iter(header.flat_map(|h| layout::wrap(h.cyan(), columns)));
        let is_brief = !question.text.trim().contains('\n') && width(&question.text) <= 160;
        let style = if is_brief {
            Style::new().bold()
        } else {
            Style::new()
        };
        lines.extend(markdown::render(&question.text, columns, style));
        let mut remarks = Vec::from_iter(question.pick_hint());
        match &question.kind {
            Kind::CheckIn {
                difficulties: Some(difficulties),
                ..
            } => {
                lines.extend([
                    Line::default(),
                    language.difficulties().yellow().bold().into(),
                ]);
                lines.extend(markdown::render(difficulties, columns, Style::new()));
            }
            Kind::Text(field) => {
                remarks.extend(field.placeholder.clone());
                remarks.extend(field.number.iter().map(|range| range.explain(language)));
                let last_time = language.pick("Last time: ", "上次回答：");
                remarks.extend(question.last_time.iter().map(|t| format!("{last_time}{t}")));
            }
            _ => {}
        }
        let remarks = remarks.iter().map(|remark| one_line(remark).dim());
        lines.extend(remarks.flat_map(|remark| layout::wrap(remark, columns)));
        lines
    }

    /// The options' share of the width, when previews stand beside them.
    fn columns_beside_preview(&self, columns: usize) -> Option<usize> {
        let options = &self.question.options;
        if columns < SIDE_BY_SIDE || options.iter().all(|option| option.preview.is_none()) {
            return None;
        }
        let unwrapped = (0..self.rows.len()).flat_map(|at| self.row(at, columns));
        let widest = unwrapped.map(|line| line.width()).max()?;
        Some(widest.clamp(20, columns * 2 / 5))
    }

    fn row(&self, at: usize, columns: usize) -> Lines {
        let (question, language) = (&self.question, self.question.language());
        let fixed = |key: &str, label: &str| (key.to_owned(), label.to_owned(), None);
        let (key, label, option) = match self.rows[at] {
            Row::Option(index) => {
                let option = &question.options[index];
                (
                    format!("{}.", index + 1),
                    one_line(&option.label),
                    Some(option),
                )
            }
            Row::NoneOfThem => fixed("", language.pick("None of them", "都不选")),
            Row::Custom if self.rows.contains(&Row::End) => {
                fixed("0.", language.type_an_instruction())
            }
            Row::Custom => fixed("0.", language.custom_reply()),
            Row::End => fixed("q.", language.end_conversation()),
        };
        let tick = match (
            self.is_multi() && option.is_some(),
            self.ticks.contains(&at),
        ) {
            (true, true) => "[x] ",
            (true, false) => "[ ] ",
            (false, _) => "",
        };
        let is_focused = at == self.focus;
        let pointer = if is_focused { "›" } else { " " };
        let digits = question.options.len().to_string().len() + 1;
        let prefix = format!("{pointer} {key:>digits$} {tick}");
        let style = match (is_focused, self.field) {
            (true, Field::Rows) => FOCUS,
            (true, _) => ACCENT,
            (false, _) => Style::new(),
        };
        let mut label = Line::from(Span::styled(label, style));
        for mark in option.map_or(vec![], |option| question.marks(option)) {
            label.push_span(format!(" ({mark})").green());
        }
        let room = columns.saturating_sub(width(&prefix));
        let mut lines = layout::wrap(label, room);
        if let Some(description) = option.and_then(|option| option.description.as_ref()) {
            lines.extend(markdown::render(description, room, Style::new().dim()));
        }
        layout::prefixed(Span::styled(prefix, style), lines)
    }

    fn scrolled_rows(&mut self, mut rows: Vec<Lines>, height: usize) -> Lines {
        let start: usize = rows.iter().take(self.focus).map(Vec::len).sum();
        let focused = rows.get(self.focus).map_or(0, Vec::len);
        if focused > 1 && focused >= height {
            let (row, language) = (rows.swap_remove(self.focus), self.question.language());
            return self.scrolls.focused_row.show(row, height, language);
        }
        self.scrolls.focused_row = Scroll::default();
        (self.scrolls.rows).follow(rows.concat(), height, start..start + focused)
    }

    fn preview(&self, columns: usize) -> Lines {
        let option = self.question.options.get(self.focus);
        let preview = option.and_then(|option| option.preview.as_ref());
        preview.map_or(vec![], |text| markdown::render(text, columns, Style::new()))
    }

    fn editors(&mut self, columns: usize) -> View {
        let language = self.question.language();
        let mut parts = Vec::new();
        if let (Kind::Confirm { word: Some(word) }, Field::Word) = (&self.question.kind, self.field)
        {
            let word = one_line(word);
            let request = language.pick(
                format!("To say yes, type {word}"),
                format!("要确认，请输入 {word}"),
            );
            parts.push(layout::wrap(request.yellow(), columns).into());
            parts.push(self.editor(Field::Word, "> ", columns));
        } else if self.main_field() == Field::Text {
            parts.push(self.editor(Field::Text, "> ", columns));
        }
        let is_on_custom = self.rows.get(self.focus) == Some(&Row::Custom);
        if self.field == Field::Custom
            || (is_on_custom && self.field == Field::Rows && !self.words.is_empty())
        {
            parts.push(self.editor(Field::Custom, "> ", columns));
        } else if self.field == Field::Note || (self.question.takes_note && !self.words.is_empty())
        {
            parts.push(self.editor(Field::Note, language.pick("Note: ", "备注："), columns));
        }
        View::stack(parts, &[])
    }

    fn editor(&mut self, field: Field, prompt: &'static str, columns: usize) -> View {
        let room = columns.saturating_sub(width(prompt));
        let mut view = match field {
            Field::Text | Field::Word => self.text.view(room),
            _ => self.words.view(room),
        };
        if let Some(suggestion) = self.suggestion().filter(|_| field == Field::Text) {
            let suggestion = printable(suggestion);
            let lines = suggestion.lines().map(|line| line.to_owned().dim());
            view.lines = lines.flat_map(|line| layout::wrap(line, room)).collect();
        }
        let is_active = field == self.field;
        let cursor = view.cursor.filter(|_| is_active);
        let style = if is_active { FOCUS } else { Style::new().dim() };
        View {
            lines: layout::prefixed(Span::styled(prompt, style), view.lines),
            cursor: cursor.map(|(column, row)| (column + width(prompt), row)),
        }
    }
}
