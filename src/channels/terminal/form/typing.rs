//! Typing at a list of options. The keys are a shortcut only while all of them together are one.
//! Once they are a sentence, what they picked is undone and none of them is lost.

use std::collections::BTreeSet;

use super::pane::{Effect, Field, Pane};
use crate::question::Row;

/// The keys so far, and the list as it was before the first. Any other key ends it.
pub struct Typing {
    text: String,
    focus: usize,
    ticks: BTreeSet<usize>,
    names_a_row: bool,
}

impl Pane {
    pub(super) fn type_on(&mut self, so_far: Option<Typing>, edit: impl FnOnce(&mut String)) {
        let mut typing = so_far.unwrap_or_else(|| Typing {
            text: String::new(),
            focus: self.focus,
            ticks: self.ticks.clone(),
            names_a_row: false,
        });
        edit(&mut typing.text);
        self.move_to(typing.focus);
        self.ticks.clone_from(&typing.ticks);
        let text = typing.text.as_str();
        let rows = match self.question.shortcut(text) {
            _ if text.is_empty() => return,
            Some(rows) => rows,
            None if self.question.has(Row::Custom) => return self.take_words(text),
            // With no custom reply, words can only be a label.
            None => {
                let named = self.question.option_named(text);
                self.problem = named.clone().err();
                Vec::from_iter(named.map(Row::Option))
            }
        };
        typing.names_a_row = !rows.is_empty();
        for row in rows {
            self.move_to(
                self.rows
                    .iter()
                    .position(|&it| it == row)
                    .unwrap_or(self.focus),
            );
            self.tick();
        }
        self.typing = Some(typing);
    }

    /// What names no row must never let the Enter after it pick the row that has the focus.
    pub(super) fn enter_after(&mut self, typing: Option<Typing>) -> Effect {
        match typing {
            Some(Typing {
                names_a_row: false,
                text,
                ..
            }) => {
                self.problem = self.question.option_named(&text).err();
            }
            _ => return self.enter(),
        }
        Effect::None
    }

    /// Beside ticks they are a note; alone, the reply.
    fn take_words(&mut self, text: &str) {
        if self.ticks.is_empty() || !self.question.takes_note {
            return self.begin_custom(text);
        }
        self.field = Field::Note;
        self.words.insert(text);
    }
}
