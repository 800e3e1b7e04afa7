//! The answers being filled in, and what each button does with them. No I/O.

use super::form::{self, Entered, Post, Submit};
use crate::ask::board::Progress;
use crate::question::{Answer, Invalid, Outcome, Question, Reply, Request, Status, Via};

#[derive(Clone, Debug)]
pub struct Answers {
    /// One for each question.
    pub slots: Vec<Slot>,
    /// Where the search for the next question to answer starts.
    cursor: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub draft: Entered,
    /// Set only by a button, and only for as long as the draft stays as it was.
    pub saved: Option<Answer>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// A batch was sent with this question neither answered nor skipped.
    Untouched,
    Invalid(Invalid),
}

impl Answers {
    pub fn blank(request: &Request) -> Self {
        let slots = vec![Slot::default(); request.questions().len()];
        Self { slots, cursor: 0 }
    }

    pub fn is_batch(&self) -> bool {
        self.slots.len() > 1
    }

    pub fn has_problem(&self) -> bool {
        self.slots.iter().any(|slot| slot.problem.is_some())
    }

    /// The question that needs the person next; `None` when only sending is left.
    pub fn current(&self) -> Option<usize> {
        let mut from_cursor = (self.cursor..self.slots.len()).chain(0..self.cursor);
        let faulty = self.slots.iter().position(|slot| slot.problem.is_some());
        faulty.or_else(|| from_cursor.find(|&at| self.slots[at].saved.is_none()))
    }

    pub fn progress(&self) -> Progress {
        Progress {
            via: Via::PAGE,
            answers: self.slots.iter().map(|slot| slot.saved.clone()).collect(),
        }
    }

    /// What a reload or another tab starts from. A secret is kept only once it is saved.
    pub fn to_keep(&self, request: &Request) -> Self {
        let keep = |slot: &Slot| match slot.saved {
            None if request.has_secret() => Slot::default(),
            _ => Slot {
                problem: None,
                ..slot.clone()
            },
        };
        let slots = self.slots.iter().map(keep).collect();
        Self { slots, cursor: 0 }
    }

    /// The same drafts, with only those answers from the page that the agent got.
    pub fn as_delivered(&self, outcome: &Outcome) -> Self {
        let is_delivered = |answer: &&Answer| {
            let is_given = matches!(
                answer.status,
                Status::Answered | Status::Discussion | Status::Declined
            );
            is_given && outcome.via == Via::PAGE
        };
        let slots = self
            .slots
            .iter()
            .zip(&outcome.answers)
            .map(|(slot, answer)| Slot {
                draft: slot.draft.clone(),
                saved: Some(answer).filter(is_delivered).cloned(),
                problem: None,
            });
        Self {
            slots: slots.collect(),
            cursor: 0,
        }
    }

    pub fn enter(&mut self, form: &Post) {
        for (at, (slot, draft)) in self.slots.iter_mut().zip(&form.drafts).enumerate() {
            let is_covered = form.action.covers(at);
            // A tab that has not heard of an answer saved in another must not undo it.
            let is_behind = slot.saved.is_some() && form.is_untouched(at);
            let is_taken = match form.action {
                Submit::Edit(_) => is_covered,
                _ => !is_behind || (is_covered && !draft.is_blank()),
            };
            if is_taken && (slot.draft != *draft || form.action == Submit::Edit(at)) {
                slot.draft = draft.clone();
                slot.saved = None;
            }
        }
    }

    /// The outcome, if this action ends the request.
    pub fn act(&mut self, request: &Request, action: Submit) -> Option<Outcome> {
        let questions = request.questions();
        match action {
            Submit::Send => return self.send(questions),
            Submit::Decline => return self.decline(request),
            Submit::Cancel => return Some(self.cut_short(request, Status::Cancelled)),
            Submit::Save(at) => self.turn_to(at).save(&questions[at], Entered::reply),
            Submit::Skip(at) => self.turn_to(at).save(&questions[at], Entered::skip),
            Submit::Suggest(at, which) => {
                let text = *form::suggestions(&questions[at]).get(which)?;
                let slot = self.turn_to(at);
                slot.draft.replace_text(&questions[at], text.clone());
                slot.saved = None;
            }
            Submit::Restore(at) => {
                let slot = self.turn_to(at);
                let text = std::mem::take(&mut slot.draft.replaced);
                slot.draft.replace_text(&questions[at], text);
                slot.saved = None;
            }
            Submit::Edit(_) => {}
        }
        None
    }

    fn turn_to(&mut self, at: usize) -> &mut Slot {
        self.cursor = at;
        &mut self.slots[at]
    }

    fn send(&mut self, questions: &[Question]) -> Option<Outcome> {
        let is_batch = self.is_batch();
        for (slot, question) in self.slots.iter_mut().zip(questions) {
            match slot.saved {
                Some(_) => {}
                // Even where "none" would fit: the person may not have seen this question.
                None if is_batch && slot.draft.is_blank() => {
                    slot.problem = Some(Problem::Untouched);
                }
                None => slot.save(question, Entered::reply),
            }
        }
        let answers = self.progress().answers.into_iter().collect::<Option<_>>()?;
        Some(Outcome::replied(Via::PAGE, answers))
    }

    /// Declines what is not saved, with what was typed as the reason.
    fn decline(&mut self, request: &Request) -> Option<Outcome> {
        let mut outcome = self.cut_short(request, Status::Declined);
        let each = self.slots.iter_mut().zip(request.questions());
        for ((slot, question), answer) in each.zip(&mut outcome.answers) {
            if slot.saved.is_none() {
                match question.check(&slot.draft.skip(question)) {
                    Ok(declined) => *answer = declined,
                    Err(invalid) => slot.problem = Some(Problem::Invalid(invalid)),
                }
            }
        }
        (!self.has_problem()).then_some(outcome)
    }

    fn cut_short(&self, request: &Request, status: Status) -> Outcome {
        Outcome::cut_short(request, status, Via::PAGE, &self.progress().answers)
    }
}

impl Slot {
    fn save(&mut self, question: &Question, read: fn(&Entered, &Question) -> Reply) {
        (self.saved, self.problem) = match question.check(&read(&self.draft, question)) {
            Ok(answer) => (Some(answer), None),
            Err(invalid) => (None, Some(Problem::Invalid(invalid))),
        };
    }
}
