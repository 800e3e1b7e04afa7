//! What a tap or a message does to an open card, and to its question on the board.

use std::path::PathBuf;

use jiff::Timestamp;

use super::context::{ChatContext, not_saved};
use super::message::{Message, Passage, Role, with_lines_replaced};
use super::record::OpenCard;
use super::state::{CardState, Effect, read_message};
use crate::ask::board::Progress;
use crate::question::{Answer, Invalid, Outcome, ReplyDraft, Row, Seen, Status, Verdict, limits};
use crate::wording::{Text, chat as words};

/// Each error says why what the person did changed nothing.
impl OpenCard {
    pub fn take(&mut self, effect: Effect, chat: &ChatContext) -> Result<(), Text> {
        match effect {
            Effect::Reply(draft, seen) => return self.answer(draft, seen, chat),
            Effect::Cancel => return self.cancel(chat),
            Effect::Back => self.go_back(chat),
            Effect::Redraw => {}
        }
        Ok(())
    }

    /// Takes a passage that is meant for this card, or leaves it to the asker if more may follow.
    pub fn receive(&mut self, mut passage: Passage, chat: &ChatContext) -> Result<(), Text> {
        let added = passage.pictures().count();
        if added > 0 && !self.question().takes_pictures() {
            return Err(Invalid::NoPictures.explain());
        }
        let arriving = self.arriving().map_or(0, |other| other.pictures().count());
        if self.state.attachments.len() + arriving + added > limits::PICTURES {
            return Err(Invalid::TooManyPictures.explain());
        }
        passage.role = Role::Arriving;
        let mut passages = self.passages.iter_mut();
        match passages.find(|other| other.role == Role::Arriving) {
            Some(arriving) => arriving.extend(passage.parts),
            None if passage.may_have_more() => self.passages.push(passage),
            None => return self.take_whole(passage, Vec::new(), chat),
        }
        Ok(())
    }

    /// `pictures` are the passage's own, fetched.
    pub fn take_whole(
        &mut self,
        mut passage: Passage,
        pictures: Vec<PathBuf>,
        chat: &ChatContext,
    ) -> Result<(), Text> {
        let (question, before) = (self.question().clone(), self.state.clone());
        let (style, words) = (chat.style(), passage.words());
        let effect = if pictures.is_empty() {
            // As a custom reply, it would only make the agent ask again.
            let is_yes = Verdict::named(&words) == Some(Verdict::Yes)
                || (Verdict::is_mere_assent(&words) && !self.state.is_noting(&question))
                || (question.read(&words).is_ok_and(|named| named.unread)
                    && question.unread_yes().is_none());
            if is_yes && question.is_confirmation() && question.confirm_word() != Some(&words) {
                if !self.state.has_shown_all(&question, style) {
                    let may_skip = question.unread_yes().is_some();
                    return Err(if may_skip {
                        words::read_on_or_skip()
                    } else {
                        words::no_unread_yes()
                    });
                }
                return Err(words::yes_takes_button());
            }
            let always = question.option_saying(Verdict::Always).map(Row::Option);
            if always
                .is_some_and(|row| question.read(&words).is_ok_and(|named| named.rows == [row]))
            {
                return Err(words::tick_then_yes());
            }
            let heard = self.state.hear(&question, style, &words);
            heard.map_err(|invalid| invalid.explain())?
        } else {
            self.state.attach(&question, style, &words, pictures)
        };
        passage.role = match effect {
            Effect::Reply(..) => Role::ReplyTo(self.answered.len()),
            _ => Role::NoteOn(self.answered.len()),
        };
        if let Err(why) = self.take(effect, chat) {
            self.state = before;
            return Err(why);
        }
        self.passages.push(passage);
        self.touched_at = Some(Timestamp::now());
        self.changes += 1;
        Ok(())
    }

    /// Puts a message's new words wherever its old ones wait to be sent.
    pub fn take_edit(&mut self, edit: &Message) -> Result<(), Text> {
        let mut passages = self.passages.iter().enumerate();
        let found = passages.find_map(|(at, passage)| Some((at, passage.edited(edit)?)));
        let (at, edited) = found.ok_or_else(words::edit_not_taken)?;
        let (old, new) = (self.passages[at].words(), edited.words());
        if old != new {
            self.changes += 1;
            self.replace_words(edited.role, &old, &new)?;
        }
        self.passages[at] = edited;
        Ok(())
    }

    fn replace_words(&mut self, role: Role, old: &str, new: &str) -> Result<(), Text> {
        let (Role::NoteOn(index) | Role::ReplyTo(index)) = role else {
            return Ok(());
        };
        let questions = self.posting.request.questions();
        let Some((answer, question)) = self.answered.iter_mut().zip(questions).nth(index) else {
            let is_replaced = self.state.replace_words(old, new);
            return is_replaced.then_some(()).ok_or_else(words::edit_not_taken);
        };
        if role == Role::ReplyTo(index) {
            let mut draft =
                read_message(question, new).with_attachments(answer.attachments.clone());
            draft.once = !answer.remember;
            let checked = question.check(&draft, answer.seen.clone().unwrap_or(Seen::Part));
            *answer = checked.map_err(|invalid| words::not_taken(invalid.explain()))?;
        } else {
            let note = answer.free_text.as_deref().unwrap_or_default();
            let note = with_lines_replaced(note, old, new).ok_or_else(words::edit_not_taken)?;
            answer.free_text = Some(note).filter(|note| !note.is_empty());
        }
        Ok(())
    }

    /// Takes a reply to the question on show. The last one settles the request.
    fn answer(&mut self, draft: ReplyDraft, seen: Seen, chat: &ChatContext) -> Result<(), Text> {
        let question = self.question();
        let checked = question.check(
            &draft.with_attachments(self.state.attachments.clone()),
            seen,
        );
        let mut answer = checked.map_err(|invalid| invalid.explain())?;
        if self.shown_pictures().any(|shown| shown.problem.is_some()) {
            answer.seen = Some(Seen::Part);
        }
        let answers = [self.answered.clone(), vec![answer]].concat();
        if answers.len() >= self.posting.request.questions().len() {
            return self.settle(Outcome::replied(chat.via, answers), chat);
        }
        self.move_on(answers, chat);
        Ok(())
    }

    fn go_back(&mut self, chat: &ChatContext) {
        let mut answers = self.answered.clone();
        answers.pop();
        self.move_on(answers, chat);
    }

    fn cancel(&mut self, chat: &ChatContext) -> Result<(), Text> {
        let (request, given) = (&self.posting.request, self.progress(chat).answers);
        let outcome = Outcome::cut_short(request, Status::Cancelled, chat.via, &given);
        self.settle(outcome, chat)
    }

    /// Begins the next edition, which the asker is to send.
    fn move_on(&mut self, answered: Vec<Answer>, chat: &ChatContext) {
        self.passages.retain(|passage| match passage.role {
            Role::NoteOn(index) | Role::ReplyTo(index) => index < answered.len(),
            Role::InDoubt | Role::Arriving => false,
        });
        self.answered = answered;
        self.edition += 1;
        self.has_floor = false;
        self.state = CardState::default();
        self.save_progress(chat);
    }

    pub fn save_progress(&self, chat: &ChatContext) {
        let progress = self.progress(chat);
        if let Err(error) = chat.board.save_progress(&self.posting.id, &progress) {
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
            Ok(true) => (self.outcome, self.is_late) = (Some(outcome), self.posting.is_missed()),
            Ok(false) => return Err(words::no_longer_open()),
            Err(error) => return Err(not_saved(&error)),
        }
        Ok(())
    }
}
