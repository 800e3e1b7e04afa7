//! The last page of a batch: every question with its answer, and the row that sends them.

use ratatui::style::{Style, Stylize};
use ratatui::text::Span;

use super::sheet::{Effect, Sheet};
use crate::cli::tui::layout::{self, FOCUS, Hint, Lines, Scroll, View};
use crate::cli::tui::{Key, gist};
use crate::question::Language;
use crate::text::{one_line, shorten};

#[derive(Default)]
pub struct Review {
    /// One past the last question is the row that sends.
    pub focus: usize,
    /// Only a question's number means something here.
    typed: String,
    scroll: Scroll,
}

impl Review {
    pub fn press(&mut self, key: &Key, count: usize) -> Effect {
        let mut typed = std::mem::take(&mut self.typed);
        match key {
            Key::Up => self.focus = self.focus.checked_sub(1).unwrap_or(count),
            Key::Down => self.focus = (self.focus + 1) % (count + 1),
            Key::Home => self.focus = 0,
            Key::End => self.focus = count,
            Key::Enter if !typed.is_empty() && index_of(&typed, count).is_none() => {}
            Key::Enter if self.focus == count => return Effect::Done,
            Key::Enter => return Effect::Open(self.focus),
            Key::Char(character) => {
                typed.push(*character);
                self.focus = index_of(&typed, count).unwrap_or(self.focus);
                self.typed = typed;
            }
            Key::Paste(text) => self.typed = typed + text,
            Key::Left => return Effect::Back,
            Key::Esc => return Effect::Leave,
            _ => {}
        }
        Effect::None
    }

    pub fn view(&mut self, sheets: &[Sheet], columns: usize, height: usize) -> View {
        let room = columns.saturating_sub(2);
        let rows = (sheets.iter().zip(1..)).map(|(sheet, number)| summary(sheet, number, room));
        let rows = rows.chain([layout::wrap(last_row(sheets).bold(), room)]);
        let rows = rows.enumerate().map(|(at, mut lines)| {
            if at != self.focus {
                return layout::prefixed(Span::raw("  "), lines);
            }
            lines[0].style = FOCUS;
            layout::prefixed(Span::styled("› ", FOCUS), lines)
        });
        let rows = Vec::from_iter(rows);
        let start: usize = rows.iter().take(self.focus).map(Vec::len).sum();
        let focus = start..start + rows[self.focus].len();
        self.scroll.follow(rows.concat(), height, focus).into()
    }

    pub fn hints(language: Language, leave: &'static str) -> Vec<Hint> {
        vec![
            ("↑↓", language.pick("move", "移动")),
            ("Enter", language.pick("choose", "选定")),
            ("←", language.pick("back", "上一题")),
            ("Esc", leave),
        ]
    }
}

fn index_of(typed: &str, count: usize) -> Option<usize> {
    let number = typed.parse().ok().filter(|it| (1..=count).contains(it));
    number.map(|number: usize| number - 1)
}

fn summary(sheet: &Sheet, number: usize, columns: usize) -> Lines {
    let (question, language) = (&sheet.question, sheet.question.language());
    let fit = |text: &str| shorten(&one_line(text), columns.saturating_sub(3));
    let answer = sheet.answer();
    let (said, style) = match answer.as_ref().map(|answer| answer.in_words(question)) {
        Some(Some(words)) => (words, Style::new().green()),
        Some(None) => (
            language.pick("Skipped", "已跳过").into(),
            Style::new().dim(),
        ),
        None => (
            language.pick("Not answered", "未回答").into(),
            Style::new().yellow(),
        ),
    };
    let mut lines = vec![
        gist(&question.text, columns.saturating_sub(3)).into(),
        Span::styled(fit(&format!("{} {said}", sheet.mark())), style).into(),
    ];
    if let Some(note) = answer.as_ref().and_then(|answer| answer.note()) {
        let name = language.pick("Note: ", "备注：");
        lines.push(fit(&format!("{name}{note}")).dim().into());
    }
    layout::prefixed(format!("{number}. ").into(), lines)
}

fn last_row(sheets: &[Sheet]) -> &'static str {
    let language = sheets[0].question.language();
    match sheets.iter().filter_map(Sheet::answer).count() {
        0 => language.pick("Cancel all the questions", "取消全部问题"),
        given if given == sheets.len() => language.pick("Send these answers", "发送这些回答"),
        _ => language.pick(
            "Send the answers so far, and cancel the rest",
            "发送已有的回答，取消其余问题",
        ),
    }
}
