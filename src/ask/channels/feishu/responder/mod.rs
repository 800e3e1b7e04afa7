//! What any process does with an event, whoever asked the question.

mod tap;
mod text;

use std::sync::Arc;

use serde_json::Value;

use super::Office;
use super::ledger::Content;
use super::wire::{Event, Text};
use crate::ask::board::{Board, Progress};
use crate::question::{Answer, Language, Outcome, Question, Reply, Status, Via};

/// Sees each message first, and returns true to keep it from the cards.
type Listener = Box<dyn Fn(&Text) -> bool + Send + Sync>;

pub struct Responder {
    pub office: Arc<Office>,
    listener: Option<Listener>,
}

impl Responder {
    pub fn new(office: Arc<Office>) -> Self {
        let listener = None;
        Self { office, listener }
    }

    pub fn with_listener(self, listener: impl Fn(&Text) -> bool + Send + Sync + 'static) -> Self {
        let listener = Some(Box::new(listener) as Listener);
        Self { listener, ..self }
    }

    /// Waits on no request, because the platform allows three seconds.
    pub async fn respond(&self, event: Event) -> Option<Value> {
        match event {
            Event::Tap(tap) => return Some(tap::respond(&self.office, &tap).await),
            Event::Text(text) if self.listener.as_ref().is_some_and(|takes| takes(&text)) => {}
            Event::Text(text) => text::respond(&self.office, text).await,
        }
        None
    }
}

/// Why what the person did changed nothing, in their language.
type Rebuff = String;

fn no_longer_open(language: Language) -> &'static str {
    language.pick("This question is no longer open.", "这个问题已经结束。")
}

fn not_saved(language: Language, error: &dyn std::fmt::Display) -> Rebuff {
    log::warn!("An answer from Feishu was not saved: {error}");
    let words = language.pick(
        "The computer could not save that. Try again, or answer there.",
        "电脑未能保存这个回答。请重试，或在电脑上回答。",
    );
    words.to_owned()
}

impl Content {
    fn question(&self) -> &Question {
        let questions = self.posting.request.questions();
        &questions[self.answered.len().min(questions.len() - 1)]
    }

    /// Takes a reply to the question on show. The last one settles the request.
    fn answer(&mut self, reply: &Reply, board: &Board) -> Result<(), Rebuff> {
        let question = self.question();
        let checked = question.check(reply);
        let answer = checked.map_err(|invalid| invalid.explain(question.language()))?;
        let answers = [self.answered.clone(), vec![answer]].concat();
        if answers.len() >= self.posting.request.questions().len() {
            return self.settle(Outcome::replied(Via::Feishu, answers), board);
        }
        self.turn_to(answers, board);
        Ok(())
    }

    fn go_back(&mut self, board: &Board) {
        let mut answers = self.answered.clone();
        answers.pop();
        self.turn_to(answers, board);
    }

    fn cancel(&mut self, board: &Board) -> Result<(), Rebuff> {
        let (request, given) = (&self.posting.request, self.progress().answers);
        let outcome = Outcome::cut_short(request, Status::Cancelled, Via::Feishu, &given);
        self.settle(outcome, board)
    }

    fn turn_to(&mut self, answered: Vec<Answer>, board: &Board) {
        (self.answered, self.turn, self.shown_at) = (answered, self.turn + 1, None);
        if let Err(error) = board.save_progress(&self.posting.id, &self.progress()) {
            log::warn!("The answers so far will not survive a timeout: {error}");
        }
    }

    fn progress(&self) -> Progress {
        Progress {
            via: Via::Feishu,
            answers: self.answered.iter().cloned().map(Some).collect(),
        }
    }

    fn settle(&mut self, outcome: Outcome, board: &Board) -> Result<(), Rebuff> {
        let language = self.posting.request.language();
        match board.settle(&self.posting.id, &outcome) {
            Ok(true) => self.outcome = Some(outcome),
            Ok(false) => return Err(no_longer_open(language).into()),
            Err(error) => return Err(not_saved(language, &error)),
        }
        Ok(())
    }
}
