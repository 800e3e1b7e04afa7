//! The card of a request that has ended: what was asked, and what came of it.

use serde_json::Value;

use super::layout::{self, Layout, Rank, paragraph, small_print};
use crate::ask::board::Posting;
use crate::question::{Answer, Outcome, Question, Status};
use crate::wording::{Language, Part, chat as words, common};

pub fn closed(posting: &Posting, outcome: &Outcome) -> Value {
    let language = posting.request.language();
    let colour = match outcome.status() {
        Status::Answered | Status::Discussion => "green",
        _ => "grey",
    };
    let title = capitalised(&crate::channels::ending(outcome).to(language));
    Layout::fit(language, |layout| {
        let mut elements = Vec::new();
        for (question, answer) in posting.request.questions().iter().zip(&outcome.answers) {
            elements.push(paragraph(layout.clip(&question.text, Rank::Question)));
            if let Some(said) = said(language, question, answer) {
                let said = layout.clip(&said, Rank::Question);
                elements.push(paragraph(format!("→ {said}")));
            }
            if let Some(note) = answer.note() {
                let note = words::note(layout.clip(note, Rank::Label));
                elements.push(small_print(note.to(language)));
            }
        }
        layout::frame(posting, &title, colour, elements)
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
