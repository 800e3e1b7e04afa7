//! What a tap or a message does to an open card, and to its question on the board.

use super::context::{ChatContext, not_saved};
use super::record::OpenCard;
use super::state::{CardState, Effect};
use crate::ask::board::Progress;
use crate::question::{Answer, Outcome, Reply, Status};
use crate::wording::{Text, chat as words};

/// Each error says why what the person did changed nothing.
impl OpenCard {
    pub fn take(&mut self, effect: Effect, chat: &ChatContext) -> Result<(), Text> {
        match effect {
            Effect::Reply(reply) => return self.answer(reply, chat),
            Effect::Cancel => return self.cancel(chat),
            Effect::Back => self.go_back(chat),
            Effect::Redraw => {}
        }
        Ok(())
    }

    /// Takes a reply to the question on show. The last one settles the request.
    fn answer(&mut self, reply: Reply, chat: &ChatContext) -> Result<(), Text> {
        let question = self.question();
        let checked = question.check(&reply.with_attachments(self.state.attachments.clone()));
        let mut answer = checked.map_err(|invalid| invalid.explain())?;
        answer.saw_only_part |= self.shown_pictures().any(|it| it.problem.is_some());
        let answers = [self.answered.clone(), vec![answer]].concat();
        if answers.len() >= self.posting.request.questions().len() {
            return self.settle(Outcome::replied(chat.via, answers), chat);
        }
        self.turn_to(answers, chat);
        Ok(())
    }

    fn go_back(&mut self, chat: &ChatContext) {
        let mut answers = self.answered.clone();
        answers.pop();
        self.turn_to(answers, chat);
    }

    fn cancel(&mut self, chat: &ChatContext) -> Result<(), Text> {
        let (request, given) = (&self.posting.request, self.progress(chat).answers);
        let outcome = Outcome::cut_short(request, Status::Cancelled, chat.via, &given);
        self.settle(outcome, chat)
    }

    fn turn_to(&mut self, answered: Vec<Answer>, chat: &ChatContext) {
        (self.answered, self.edition, self.shown_at) = (answered, self.edition + 1, None);
        self.state = CardState::default();
        self.save_progress(chat);
    }

    pub fn save_progress(&self, chat: &ChatContext) {
        if let Err(error) = chat
            .board
            .save_progress(&self.posting.id, &self.progress(chat))
        {
            log::warn!("The answers so far will not survive a timeout: {error}");
        }
    }

    fn progress(&self, chat: &ChatContext) -> Progress {
        Progress {
            via: chat.via,
            answers: self.answered.iter().cloned().map(Some).collect(),
        }
    }

    fn settle(&mut self, outcome: Outcome, chat: &ChatContext) -> Result<(), Text> {
        match chat.board.settle(&self.posting.id, &outcome) {
            Ok(true) => self.outcome = Some(outcome),
            Ok(false) => return Err(words::no_longer_open()),
            Err(error) => return Err(not_saved(&error)),
        }
        Ok(())
    }
}
