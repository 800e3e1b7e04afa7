//! Getting letters to the model: in a message to its thread, or in its next result.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use tokio::sync::OwnedMutexGuard;

use super::Conversation;
use super::letter::Letter;
use super::queued::Queued;
use crate::ask::{Fate, Race, random_hex};
use crate::env::Env;
use crate::hosts::postbox::{KEY_PREFIX, Message, Postbox};
use crate::mcp::tools::STATUS_TOOL;
use crate::question::Outcome;
use crate::wording::{Part, late as words};

/// How long a result waits for the host's program, which may hang.
const PATIENCE: Duration = Duration::from_secs(15);

/// Letters that have been taken out for one result.
#[derive(Default)]
pub struct Parcel {
    letters: Vec<Letter>,
    /// About letters that stay, because they may be for another conversation.
    hints: Vec<String>,
}

impl Parcel {
    pub fn is_empty(&self) -> bool {
        self.letters.is_empty() && self.hints.is_empty()
    }

    pub fn add_to(&self, result: &mut CallToolResult) {
        let mut texts: Vec<_> = self.letters.iter().map(Letter::for_result).collect();
        texts.extend_from_slice(&self.hints);
        if let Some(Value::Object(fields)) = &mut result.structured_content {
            let first =
                "Deal with `late_answers` first: they are the user's, and the newest counts.";
            let step = match fields.get("next_step").and_then(Value::as_str) {
                Some(step) => format!("{first} Then, if it still holds: {step}"),
                None => first.to_owned(),
            };
            fields.insert("next_step".into(), step.into());
            fields.insert("late_answers".into(), json!(texts));
        }
        let text = format!(
            "late_answers, to be dealt with first:\n{}",
            texts.join("\n\n")
        );
        result.content.push(ContentBlock::text(text));
    }

    /// Call it once the result has been written to the host.
    pub fn delivered(self) {
        for letter in self.letters {
            letter.report(Fate::Delivered);
        }
    }
}

impl Conversation {
    /// Every letter that a result may carry. A host that names no thread may use one server for
    /// all its conversations, so there a call gets only the letters of the question that it names.
    pub async fn take_letters(self: &Arc<Self>, named: Option<&str>) -> Parcel {
        self.look();
        if self.state().letters.is_empty() {
            return Parcel::default();
        }
        let Some(_sending) = self.recall().await else {
            return Parcel::default();
        };
        self.look();
        let in_queue = self.keys_in_queue();
        let mut state = self.state();
        let (mut parcel, mut left) = (Parcel::default(), Vec::<Letter>::new());
        for letter in std::mem::take(&mut state.letters) {
            // A correction must not overtake the answer that it corrects.
            let is_queued = |key: &String| in_queue.contains(key);
            let is_behind = left.iter().any(|earlier| {
                earlier.is_about(&letter.race) && earlier.message.as_ref().is_some_and(is_queued)
            });
            if letter.message.is_some() || is_behind {
                left.push(letter);
            } else if self.thread.is_some() || named == Some(&letter.race.ticket.posting.id) {
                parcel.letters.push(letter);
            } else {
                let hint = letter.hint();
                if !parcel.hints.contains(&hint) {
                    parcel.hints.push(hint);
                }
                left.push(letter);
            }
        }
        state.letters = left;
        parcel
    }

    /// The newest answer to this question, if the model has had none and may act on it.
    pub(super) async fn take_answer(
        self: &Arc<Self>,
        race: &Arc<Race>,
    ) -> Option<(Outcome, Parcel)> {
        let _sending = self.recall().await?;
        let letters = &mut self.state().letters;
        let is_in_hand = |letter: &Letter| letter.is_about(race) && letter.message.is_none();
        letters
            .iter()
            .find(|letter| is_in_hand(letter) && letter.number == 0)?;
        let is_answer = |letter: &Letter| is_in_hand(letter) && letter.outcome().is_some();
        let newest = letters.iter().rposition(is_answer)?;
        if letters[newest].is_no_permission() {
            return None;
        }
        let letter = letters.remove(newest);
        for replaced in letters.extract_if(..newest, |earlier| is_in_hand(earlier)) {
            replaced.report(Fate::Lost);
        }
        let (outcome, mut parcel) = (letter.outcome()?.clone(), Parcel::default());
        parcel.letters.push(letter);
        Some((outcome, parcel))
    }

    /// For a result that the host no longer wants.
    pub fn put_back(&self, mut parcel: Parcel) {
        for letter in &mut parcel.letters {
            letter.is_sent = false;
        }
        self.state().letters.splice(..0, parcel.letters);
        self.has_mail.notify_one();
    }

    /// Sends all letters as one message, so that no turn starts on an answer that is corrected.
    pub(super) async fn send_letters(&self) {
        let _sending = self.sending.lock().await;
        if self.state().letters.iter().all(|letter| letter.is_sent) {
            return;
        }
        self.take_back_messages().await;
        let Ok(key) = random_hex(8).map(|random| format!("{KEY_PREFIX}{random}")) else {
            return;
        };
        let Some(text) = self.seal(&key) else {
            return;
        };
        let message = Message {
            key: key.clone(),
            text,
        };
        let send =
            move |postbox: &Postbox, thread: &str, env: &Env| (postbox.send)(thread, &message, env);
        let is_confirmed = match self.with_postbox(send).await {
            Some(Ok(is_confirmed)) => Some(is_confirmed),
            Some(Err(error)) => {
                log::warn!("A late answer waits for the agent's next call: {error}");
                None
            }
            None => None,
        };
        let mut state = self.state();
        for letter in state.letters.iter_mut().filter(|letter| letter.is_sent) {
            if is_confirmed.is_none() {
                letter.message.take_if(|own| *own == key);
            }
            match &letter.message {
                Some(own) if *own == key => letter.report(Fate::Queued),
                Some(_) => {}
                None => letter.report(Fate::Waiting),
            }
        }
        if let Some(is_confirmed) = is_confirmed {
            state.queued.push(Queued {
                key,
                is_confirmed,
                is_missing: false,
            });
        }
    }

    /// The text for the letters in hand. Those that it carries are marked with its `key`.
    fn seal(&self, key: &str) -> Option<String> {
        let letters = &mut self.state().letters;
        let in_hand = letters.iter_mut().filter(|letter| letter.message.is_none());
        let in_hand: Vec<_> = in_hand.collect();
        let newest = in_hand.last()?;
        let posting = &newest.race.ticket.posting;
        let name = format!("{}-{}", posting.id, newest.number);
        let language = posting.request.language();
        let texts: Option<Vec<_>> = in_hand.iter().map(|letter| letter.as_user()).collect();
        let texts = texts.filter(|_| self.postbox.is_some_and(|postbox| postbox.speaks_as_user));
        for letter in in_hand {
            letter.is_sent = true;
            letter.message = texts.is_some().then(|| key.to_owned());
        }
        Some(match texts {
            Some(texts) => texts.join("\n\n"),
            None => words::fetch_reply(STATUS_TOOL, name).to(language),
        })
    }

    /// Takes our messages back for a result, and keeps others from being sent meanwhile.
    async fn recall(self: &Arc<Self>) -> Option<OwnedMutexGuard<()>> {
        let this = self.clone();
        // A task of its own, so that a deletion which comes too late is still noted.
        let recalled = tokio::spawn(async move {
            let sending = this.sending.clone().lock_owned().await;
            this.take_back_messages().await;
            sending
        });
        tokio::time::timeout(self.asking.long_wait(PATIENCE), recalled)
            .await
            .ok()?
            .ok()
    }

    pub(super) async fn with_postbox<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Postbox, &str, &Env) -> T + Send + 'static,
    ) -> Option<T> {
        let postbox = self.postbox.filter(|_| self.can_wake)?;
        let (thread, env) = (self.thread.clone()?, self.asking.env.clone());
        let work = tokio::task::spawn_blocking(move || work(postbox, &thread, &env));
        work.await.ok()
    }

    pub(super) fn hear_news(&self) {
        let (Some(postbox), Some(thread)) = (self.postbox, &self.thread) else {
            return;
        };
        let mut state = self.state();
        let follow = || (postbox.follow)(thread, &self.asking.env);
        let news = state.follower.get_or_insert_with(follow)();
        let has_arrived = |key: &String| news.arrived.contains(key);
        state.queued.retain(|queued| !has_arrived(&queued.key));
        state.is_starting_turn = news.is_starting_turn;
        let is_delivered = |letter: &mut Letter| letter.message.as_ref().is_some_and(has_arrived);
        for letter in state.letters.extract_if(.., is_delivered) {
            letter.report(Fate::Delivered);
            self.changed.notify_one();
        }
        drop(state);
        if news.has_ended {
            self.drop_all();
        } else if let Some(prompted_at) = news.prompted_at {
            self.move_on(prompted_at);
        }
    }
}
