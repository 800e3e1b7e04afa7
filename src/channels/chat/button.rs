//! The names of a card's controls. A button in a form reports its name and nothing else, so the
//! name says which question it belongs to, which drawing of the card, and what it does.

use crate::question::{Kind, Question, Reply, Row};

/// One drawing of one card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub id: String,
    /// Counts redrawings, so that a repeated tap cannot answer the next question of a batch.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonAction {
    Pick(usize),
    PickTicked,
    SendText,
    UseDefault,
    End,
    Skip,
    Back,
    Cancel,
}

const NAMED: [(ButtonAction, &str); 7] = [
    (ButtonAction::PickTicked, "ticked"),
    (ButtonAction::SendText, "send"),
    (ButtonAction::UseDefault, "default"),
    (ButtonAction::End, "end"),
    (ButtonAction::Skip, "skip"),
    (ButtonAction::Back, "back"),
    (ButtonAction::Cancel, "cancel"),
];

impl Turn {
    pub fn name(&self, control: impl std::fmt::Display) -> String {
        format!("q{}_{}_{control}", self.id, self.number)
    }

    pub fn button(&self, action: ButtonAction) -> String {
        match action {
            ButtonAction::Pick(index) => self.name(index),
            _ => self.name(NAMED.iter().find(|it| it.0 == action).map_or("", |it| it.1)),
        }
    }

    pub fn text_box(&self) -> String {
        self.name("text")
    }

    pub fn word_box(&self) -> String {
        self.name("word")
    }

    pub fn tick_box(&self, index: usize) -> String {
        self.name(format_args!("tick{index}"))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Button {
    pub turn: Turn,
    pub action: ButtonAction,
}

impl Button {
    pub fn named(name: &str) -> Option<Self> {
        let mut parts = name.strip_prefix('q')?.splitn(3, '_');
        let turn = Turn {
            id: parts.next()?.to_owned(),
            number: parts.next()?.parse().ok()?,
        };
        let control = parts.next()?;
        let named = NAMED.iter().find(|it| it.1 == control).map(|it| it.0);
        let action = named.or_else(|| control.parse().ok().map(ButtonAction::Pick))?;
        Some(Self { turn, action })
    }

    /// What the person entered. `None` for a button that only moves about.
    pub fn reply(
        &self,
        question: &Question,
        Filled { text, word, ticks }: &Filled,
    ) -> Option<Reply> {
        let rows = match (self.action, &question.kind) {
            (ButtonAction::UseDefault, Kind::Text(field)) => {
                return Some(Reply::text(field.default.clone()?).with_note(text));
            }
            (ButtonAction::Back | ButtonAction::Cancel | ButtonAction::UseDefault, _) => {
                return None;
            }
            (ButtonAction::Skip, kind) => {
                // The box may hold a suggestion, which is not the person's reason.
                let is_suggested =
                    matches!(kind, Kind::Text(it) if it.default.as_ref() == Some(text));
                return Some(question.refusal(&[word, if is_suggested { "" } else { text }]));
            }
            (ButtonAction::SendText, _) => vec![Row::Custom],
            (ButtonAction::End, _) => vec![Row::End],
            (ButtonAction::Pick(index), _) => vec![Row::Option(index)],
            (ButtonAction::PickTicked, _) if ticks.is_empty() => vec![Row::NoneOfThem],
            (ButtonAction::PickTicked, _) => ticks.iter().copied().map(Row::Option).collect(),
        };
        Some(question.reply(&rows, text).with_word(word))
    }
}

/// What a card's boxes held when a button was tapped.
#[derive(Debug, Default, PartialEq)]
pub struct Filled {
    pub text: String,
    pub word: String,
    pub ticks: Vec<usize>,
}
