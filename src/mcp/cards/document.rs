//! All that a question has to say: as one text, or as the lines that a terminal's cards page through.

use super::style::Style;
use crate::channels::terminal::plain_lines;
use crate::question::{Kind, Question, TextField};
use crate::text::{one_line, printable, wrap};
use crate::wording::{Part, card as words, picture};

/// The most that a card gives to what is pinned.
pub const PINNED_LINES: usize = 3;

/// Each line fits a card's width.
#[derive(Default)]
pub struct Document {
    pub lines: Vec<String>,
    /// The lines before this are what a yes agrees to. The options follow.
    pub text_end: usize,
    /// What must be on every card: the sentence that asks, or a check-in's difficulties.
    pub pinned: Vec<String>,
}

impl Document {
    pub fn of(question: &Question, style: Style) -> Self {
        let columns = style.columns();
        let markdown = |source: &str| plain_lines(source, columns);
        let mut lines = markdown(&question.text);
        for details in question.details.iter() {
            lines.extend(markdown(details));
        }
        let difficulties = difficulties(question).map(|it| markdown(&it));
        lines.extend(difficulties.iter().flatten().cloned());
        lines.extend(remarks(question).iter().flat_map(|it| wrap(it, columns)));
        let text_end = lines.len();
        if let Kind::Text(TextField {
            default: Some(default),
            ..
        }) = &question.kind
            && style.cards.ignores_text_default
        {
            let suggested = words::suggested(one_line(default)).to(question.language());
            lines.extend(wrap(&suggested, columns));
        }
        for (at, option) in question
            .options
            .iter()
            .enumerate()
            .filter(|_| !question.is_confirmation())
        {
            lines.extend(wrap(&option_line(question, at), columns));
            let preview = option
                .preview
                .iter()
                .flat_map(|it| plain_lines(it, columns - 3));
            lines.extend(preview.map(|line| format!("   {line}")));
        }
        Self {
            lines,
            text_end,
            pinned: difficulties.unwrap_or_else(|| markdown(question.gist())),
        }
    }

    /// Whether these lines hold the pinned ones, however the two were wrapped.
    pub fn is_pinned_in(&self, lines: &[String]) -> bool {
        let squashed = |lines: &[String]| lines.concat().replace(char::is_whitespace, "");
        let pinned = &self.pinned[..self.pinned.len().min(PINNED_LINES)];
        squashed(lines).contains(&squashed(pinned))
    }
}

/// For a host that cuts nothing. Its Markdown stays, as the host may draw it.
pub fn whole(question: &Question) -> String {
    let mut parts = vec![printable(question.whole_text().trim())];
    parts.extend(difficulties(question).as_deref().map(printable));
    parts.extend(remarks(question));
    for option in &question.options {
        let named = |preview| words::preview_of(one_line(option.name()), printable(preview));
        let preview = option.preview.as_deref().map(named);
        parts.extend(preview.map(|it| format!("\n{}", it.to(question.language()))));
    }
    parts.join("\n")
}

/// `2. npm — Comes with Node`
pub fn option_line(question: &Question, at: usize) -> String {
    let option = &question.options[at];
    let label = question.marked_label(option).to(question.language());
    let parts = Vec::from_iter(
        [question.numbered(at, &label)]
            .into_iter()
            .chain(option.description.clone()),
    );
    one_line(&parts.join(" — "))
}

fn difficulties(question: &Question) -> Option<String> {
    match &question.kind {
        Kind::CheckIn {
            difficulties: Some(text),
            ..
        } => Some(words::difficulties_are(text.trim()).to(question.language())),
        _ => None,
    }
}

/// Our own lines under the text.
fn remarks(question: &Question) -> Vec<String> {
    let mut remarks = Vec::from_iter(
        question
            .images
            .iter()
            .map(|it| picture::named(it.path.display())),
    );
    remarks.extend(question.confirm_word().map(words::to_say_yes));
    if let Kind::Text(field) = &question.kind {
        remarks.extend(field.placeholder.as_deref().map(words::hint));
        remarks.extend(question.last_time.first().map(words::last_time));
    }
    Vec::from_iter(
        remarks
            .iter()
            .map(|it| one_line(&it.to(question.language()))),
    )
}
