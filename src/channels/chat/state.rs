//! Where a person stands in one question: the page on show, and what they have entered. No I/O.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::button::{ButtonAction, Filled};
use super::card::{ChatStyle, Pages};
use super::message::with_lines_replaced;
use crate::question::{Invalid, Kind, Question, Reply, Row};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CardState {
    pub page: usize,
    /// The last page that the person has read on to.
    furthest: usize,
    /// What the boxes held when the page was turned. On a card with none, what stands for them.
    pub filled: Option<Filled>,
    pub wants_note: bool,
    /// They go with whatever is answered.
    pub attachments: Vec<PathBuf>,
}

/// What a tap or a message comes to.
pub enum Effect {
    Redraw,
    Reply(Reply),
    Back,
    Cancel,
}

impl CardState {
    pub fn has_shown_all(&self, question: &Question, style: &ChatStyle) -> bool {
        Pages::of(question, style).is_all(self.furthest)
    }

    /// Whether a message would be a note rather than the reply.
    pub fn is_noting(&self, question: &Question) -> bool {
        let has_begun = |it: &Filled| !it.ticks.is_empty() || !it.text.is_empty();
        let has_begun = self.filled.as_ref().is_some_and(has_begun) || !self.attachments.is_empty();
        question.takes_note && (self.wants_note || has_begun)
    }

    pub fn tap(
        &mut self,
        question: &Question,
        style: &ChatStyle,
        action: ButtonAction,
        boxes: &Filled,
    ) -> Effect {
        let mut filled = match style.has_boxes() {
            true => boxes.clone(),
            false => self.filled.clone().unwrap_or_default(),
        };
        match action {
            ButtonAction::Back => return Effect::Back,
            ButtonAction::Cancel => return Effect::Cancel,
            ButtonAction::Page(page) => {
                self.page = page.min(self.furthest + 1);
                self.furthest = self.furthest.max(self.page);
            }
            ButtonAction::Tick(index, is_ticked) => {
                filled.ticks.retain(|&it| it != index);
                filled.ticks.extend(is_ticked.then_some(index));
            }
            ButtonAction::AddNote => self.wants_note = true,
            ButtonAction::DropNote => (self.wants_note, filled.text) = (false, String::new()),
            ButtonAction::DropPictures => self.attachments.clear(),
            _ => {
                if let Some(reply) = reply(question, action, &filled) {
                    return Effect::Reply(
                        reply.having_seen_all(self.has_shown_all(question, style)),
                    );
                }
            }
        }
        self.filled = Some(filled);
        Effect::Redraw
    }

    /// A message. On a card with no boxes it may stand for one, but a yes still takes the button.
    pub fn hear(
        &mut self,
        question: &Question,
        style: &ChatStyle,
        words: &str,
    ) -> Result<Effect, Invalid> {
        let word = question.confirm_word().filter(|_| !style.has_boxes());
        match word.filter(|word| word.eq_ignore_ascii_case(words.trim())) {
            Some(word) if word != words.trim() => return Err(Invalid::WrongWord(word.into())),
            Some(word) => self.filled.get_or_insert_default().word = word.into(),
            None if !style.has_boxes() && self.is_noting(question) => self.add_to_note(words),
            None => return Ok(self.typed(question, style, words)),
        }
        Ok(Effect::Redraw)
    }

    /// Pictures and their caption. Where they cannot be the reply, they wait for a pick.
    pub fn attach(
        &mut self,
        question: &Question,
        style: &ChatStyle,
        words: &str,
        pictures: Vec<PathBuf>,
    ) -> Effect {
        let takes_words = matches!(question.kind, Kind::Text(_)) || question.has(Row::Custom);
        let is_reply = takes_words && (style.has_boxes() || !self.is_noting(question));
        self.attachments.extend(pictures);
        if is_reply {
            return self.typed(question, style, words);
        }
        self.add_to_note(words);
        Effect::Redraw
    }

    /// Follows an edit of a message. Returns whether the new words have taken the place of the old.
    pub fn replace_words(&mut self, old: &str, new: &str) -> bool {
        let filled = self.filled.get_or_insert_default();
        if !old.is_empty() && filled.word == old {
            filled.word.clear();
            return false;
        }
        let note = with_lines_replaced(&filled.text, old, new);
        note.map(|note| filled.text = note).is_some()
    }

    fn typed(&self, question: &Question, style: &ChatStyle, words: &str) -> Effect {
        Effect::Reply(Reply::text(words).having_seen_all(self.has_shown_all(question, style)))
    }

    fn add_to_note(&mut self, words: &str) {
        let note = &mut self.filled.get_or_insert_default().text;
        *note = format!("{note}\n{words}").trim().to_owned();
    }
}

fn reply(question: &Question, action: ButtonAction, filled: &Filled) -> Option<Reply> {
    let Filled { text, word, ticks } = filled;
    let rows = match (action, &question.kind) {
        (ButtonAction::UseDefault, Kind::Text(field)) => {
            return Some(Reply::text(field.default.clone()?).with_note(text));
        }
        (ButtonAction::Skip, kind) => {
            // The box may hold a suggestion, which is not the person's reason.
            let is_suggested = matches!(kind, Kind::Text(it) if it.default.as_ref() == Some(text));
            return Some(question.refusal(&[word, if is_suggested { "" } else { text }]));
        }
        (ButtonAction::SendText, _) => vec![Row::Custom],
        (ButtonAction::End, _) => vec![Row::End],
        (ButtonAction::Pick(index), _) => vec![Row::Option(index)],
        (ButtonAction::PickTicked, _) if ticks.is_empty() => vec![Row::NoneOfThem],
        (ButtonAction::PickTicked, _) => ticks.iter().copied().map(Row::Option).collect(),
        _ => return None,
    };
    Some(question.reply(&rows, text).with_word(word))
}
