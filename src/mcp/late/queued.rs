//! Our messages in the host's queue, until each has arrived, is taken back or has vanished.

use std::time::Duration;

use super::Conversation;
use crate::ask::Fate;
use crate::env::Env;
use crate::hosts::postbox::{AboutMessage, Postbox};

/// An idle thread has taken its message by then.
const FIRST_LOOK: Duration = Duration::from_secs(15);

pub struct Queued {
    pub key: String,
    /// Whether the host said that it had queued the message.
    pub is_confirmed: bool,
    /// It is not in the queue, but may be on its way from there to the model.
    pub is_missing: bool,
}

impl Conversation {
    /// Sends each new letter, and looks after what has been sent. It never returns.
    pub(super) async fn keep_sending(&self) {
        let first_look = self.asking.long_wait(FIRST_LOOK);
        let mut pause = first_look;
        loop {
            let has_queued = !self.state().queued.is_empty();
            tokio::select! {
                () = self.has_mail.notified() => {
                    self.send_letters().await;
                    pause = first_look;
                }
                () = tokio::time::sleep(pause), if has_queued => {
                    self.look_in_queue().await;
                    // A look starts the host's program, and a turn may last for hours.
                    pause = if self.keys_in_queue().is_empty() { first_look } else { pause * 2 };
                }
            }
        }
    }

    /// Brings the letters of every message that is still queued back into our hands.
    pub(super) async fn take_back_messages(&self) {
        self.hear_news();
        for key in self.keys_in_queue() {
            match self.ask_about(&key, |postbox| postbox.take_back).await {
                Some(true) => self.release(&key),
                Some(false) => self.mark_missing(&key),
                None => {}
            }
        }
    }

    pub(super) fn keys_in_queue(&self) -> Vec<String> {
        let state = self.state();
        let queued = state.queued.iter().filter(|queued| !queued.is_missing);
        queued.map(|queued| queued.key.clone()).collect()
    }

    async fn look_in_queue(&self) {
        let _sending = self.sending.lock().await;
        self.hear_news();
        self.give_up_missing();
        for key in self.keys_in_queue() {
            if self.ask_about(&key, |postbox| postbox.holds).await == Some(false) {
                self.mark_missing(&key);
            }
        }
    }

    /// A message that has been missing for a whole pause was deleted by the person, or never queued.
    fn give_up_missing(&self) {
        let mut state = self.state();
        if state.is_starting_turn {
            return;
        }
        let missing = state.queued.extract_if(.., |queued| queued.is_missing);
        let missing: Vec<_> = missing.collect();
        drop(state);
        for queued in missing {
            if !queued.is_confirmed {
                self.release(&queued.key);
                continue;
            }
            // The letters keep the key, so that no result brings what the person has deleted.
            for letter in &self.state().letters {
                if letter.message.as_ref() == Some(&queued.key) {
                    letter.report(Fate::Lost);
                }
            }
        }
    }

    fn mark_missing(&self, key: &str) {
        for queued in &mut self.state().queued {
            queued.is_missing |= queued.key == key;
        }
        // This starts the pause anew.
        self.has_mail.notify_one();
    }

    /// For a message that will never arrive: a result may now carry its letters.
    fn release(&self, key: &str) {
        let mut state = self.state();
        state.queued.retain(|queued| queued.key != key);
        for letter in &mut state.letters {
            if letter.message.take_if(|own| own == key).is_some() {
                letter.report(Fate::Waiting);
            }
        }
    }

    /// `None` if the host could not be asked.
    async fn ask_about(&self, key: &str, pick: fn(&Postbox) -> AboutMessage) -> Option<bool> {
        let key = key.to_owned();
        let ask =
            move |postbox: &Postbox, thread: &str, env: &Env| pick(postbox)(thread, &key, env);
        self.with_postbox(ask).await?.ok()
    }
}
