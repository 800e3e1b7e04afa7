//! The names of a card's controls. A button in a form reports its name and nothing else, so the
//! name says which question it belongs to, which drawing of the card, and what it does.

use serde_json::Value;

use crate::question::{Kind, Question, Reply};

/// One drawing of one card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub id: String,
    /// Counts redrawings, so that a repeated tap cannot answer the next question of a batch.
    pub turn: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pick(usize),
    PickTicked,
    SendText,
    UseDefault,
    End,
    Skip,
    Back,
    Cancel,
}

const NAMED: [(Action, &str); 7] = [
    (Action::PickTicked, "ticked"),
    (Action::SendText, "send"),
    (Action::UseDefault, "default"),
    (Action::End, "end"),
    (Action::Skip, "skip"),
    (Action::Back, "back"),
    (Action::Cancel, "cancel"),
];

impl Step {
    pub(super) fn name(&self, control: impl std::fmt::Display) -> String {
        format!("q{}_{}_{control}", self.id, self.turn)
    }

    pub(super) fn button(&self, action: Action) -> String {
        match action {
            Action::Pick(index) => self.name(index),
            _ => self.name(NAMED.iter().find(|it| it.0 == action).map_or("", |it| it.1)),
        }
    }

    pub(super) fn text_box(&self) -> String {
        self.name("text")
    }

    pub(super) fn word_box(&self) -> String {
        self.name("word")
    }

    pub(super) fn tick_box(&self, index: usize) -> String {
        self.name(format_args!("tick{index}"))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Button {
    pub step: Step,
    pub action: Action,
}

impl Button {
    pub fn named(name: &str) -> Option<Self> {
        let mut parts = name.strip_prefix('q')?.splitn(3, '_');
        let step = Step {
            id: parts.next()?.to_owned(),
            turn: parts.next()?.parse().ok()?,
        };
        let control = parts.next()?;
        let named = NAMED.iter().find(|it| it.1 == control).map(|it| it.0);
        let action = named.or_else(|| control.parse().ok().map(Action::Pick))?;
        Some(Self { step, action })
    }

    /// What the person entered. `None` for a button that only moves about.
    pub fn reply(&self, question: &Question, form: &Value) -> Option<Reply> {
        let typed = |name: String| form[name].as_str().unwrap_or_default();
        let text = typed(self.step.text_box());
        let is_ticked = |index: &usize| {
            let state = &form[self.step.tick_box(*index)];
            state == true || state == "true"
        };
        let reply = match (self.action, &question.kind) {
            (Action::Back | Action::Cancel, _) => return None,
            (Action::SendText, _) => return Some(Reply::text(text)),
            (Action::UseDefault, Kind::Text(field)) => Reply::text(field.default.clone()?),
            (Action::UseDefault, _) => return None,
            // The box may hold a suggestion, which is not the person's note.
            (Action::Skip, Kind::Text(field)) if field.default.as_deref() == Some(text) => {
                return Some(Reply::skip());
            }
            (Action::Skip, _) if !question.takes_note => return Some(Reply::skip()),
            (Action::Skip, _) => Reply::skip(),
            (Action::End, _) => Reply::end(),
            (Action::Pick(index), _) => Reply::pick([index]),
            (Action::PickTicked, _) => Reply::pick((0..question.options.len()).filter(is_ticked)),
        };
        Some(reply.with_note(text).with_word(typed(self.step.word_box())))
    }
}
