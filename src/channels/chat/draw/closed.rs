//! The card of a request that has ended: what was asked, and what came of it.

use serde_json::Value;

use super::fit::{self, Fitting, Rank};
use crate::ask::board::Posting;
use crate::ask::{Delivery, Fate};
use crate::channels::chat::card::{ChatCard, ChatStyle, Piece, Stage, gist};
use crate::question::presentation::{Section, sections};
use crate::question::{Answer, Outcome, Question, Status};
use crate::wording::{Language, Part, chat as words, common, memory, picture};

/// What has followed an answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sequel {
    pub corrections: usize,
    /// Of the last correction, or else of an answer that its call did not return.
    pub delivery: Option<Delivery>,
    pub is_listening: bool,
}

impl Sequel {
    fn footer(self, language: Language) -> Option<String> {
        let mut lines = Vec::new();
        lines.extend(self.delivery.map(|delivery| match delivery.fate {
            _ if self.corrections > 0 => words::corrected_since(delivery.text()),
            Fate::Lost => delivery.text(),
            _ => words::answered_late(delivery.text()),
        }));
        lines.extend(self.is_listening.then(words::how_to_correct));
        (!lines.is_empty()).then(|| common::lines(lines).to(language))
    }

    /// Whether the answer on the card is not one that the agent goes by.
    fn voids_answer(self) -> bool {
        let is_void = |delivery: Delivery| delivery.is_no_permission || delivery.fate == Fate::Lost;
        self.corrections > 0 || self.delivery.is_some_and(is_void)
    }
}

pub fn closed(style: &ChatStyle, posting: &Posting, outcome: &Outcome, sequel: Sequel) -> Value {
    let language = posting.request.language();
    let outcome = &posting.request.mask_outcome(outcome);
    let stage = match outcome.status() {
        Status::Answered | Status::Discussion if !sequel.voids_answer() => Stage::Answered,
        _ => Stage::Unanswered,
    };
    let title = capitalised(&crate::channels::ending(outcome).to(language));
    let questions = posting.request.questions();
    let asked = Vec::from_iter(questions.iter().map(|question| {
        let is_prose = matches!(sections(&question.text)[..], [Section::Prose(_)]);
        if !is_prose || style.cost_of(&question.text) > style.page {
            gist(question)
        } else {
            question.text.clone()
        }
    }));
    let answers = outcome.filled_in().answers;
    Fitting::fit(language, style, |fitting| {
        let mut body = Vec::new();
        for ((question, asked), answer) in questions.iter().zip(&asked).zip(&answers) {
            body.push(Piece::Text(fitting.cut(asked, Rank::Question)));
            if let Some(said) = said(language, question, answer) {
                let said = fitting.cut(&said, Rank::Question);
                body.push(Piece::Text(format!("→ {said}")));
            }
            if let Some(note) = answer.note() {
                let note = words::note(fitting.cut(note, Rank::Label));
                body.push(Piece::SmallPrint(note.to(language)));
            }
            // The open card has promised otherwise.
            if question.remember && answer.status.is_reply() && !answer.remember {
                body.push(Piece::SmallPrint(
                    memory::will_not_be_remembered().to(language),
                ));
            }
            if !answer.attachments.is_empty() && !answer.is_pictures_alone(question) {
                let count = picture::attached(answer.attachments.len());
                body.push(Piece::SmallPrint(count.to(language)));
            }
        }
        ChatCard {
            footer: sequel.footer(language),
            ..fit::frame(posting, title.clone(), stage, body)
        }
    })
}

pub fn said(language: Language, question: &Question, answer: &Answer) -> Option<String> {
    match answer.status {
        Status::Declined => Some(words::no_answer().to(language)),
        // Typed words must not pass for the button of the same name.
        Status::Discussion => {
            let typed = answer.in_words(question)?;
            Some(common::labelled(words::custom_reply(), typed).to(language))
        }
        Status::Answered => answer.in_words(question),
        _ => None,
    }
}

fn capitalised(words: &str) -> String {
    let mut characters = words.chars();
    let first = characters.next().map(|it| it.to_ascii_uppercase());
    first.into_iter().chain(characters).collect()
}
