//! Which questions stay and for how long, and what is said to them afterwards.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::letter::Letter;
use super::{Conversation, Parcel, State};
use crate::ask::{Correction, Fate, Race, Stage};
use crate::mcp::command::Proposal;
use crate::permit::once;
use crate::question::{CommandLine, Outcome, Request};

const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
/// An answered question is on the disk for as long as it can be corrected.
const KEPT_WITHOUT_HISTORY: Duration = Duration::from_secs(10 * 60);
/// Each kept question holds a file open.
const MOST_MISSED: usize = 100;
const MOST_ANSWERED: usize = 20;

/// What makes a later call of the same thread the same question.
#[derive(PartialEq)]
pub struct Asked {
    pub request: Request,
    pub command: Option<CommandLine>,
    /// The card about that command, which says what it would destroy at that time.
    pub card: Option<Request>,
}

/// A question that the thread has asked before, and whose answer it has not had.
pub enum Earlier {
    Open(Arc<Race>),
    Answered(Arc<Race>, Outcome, Parcel),
}

pub struct Kept {
    race: Arc<Race>,
    asked: Asked,
    proposal: Option<Arc<Proposal>>,
    /// The answers as they now stand, and when the person last replied.
    answered: Option<(Outcome, Timestamp)>,
    is_corrected: bool,
    /// Whether the system reports its corrections.
    is_watched: bool,
}

impl Kept {
    fn missed_at(&self) -> Option<Timestamp> {
        let ticket = &self.race.ticket;
        (self.answered.is_none() && ticket.is_missed()).then(|| ticket.expires_at())
    }

    fn close(&self) {
        self.race.withdraw();
        self.race.ticket.take_down();
    }
}

impl Conversation {
    pub fn keep(self: &Arc<Self>, race: &Arc<Race>, asked: Asked, proposal: Option<Arc<Proposal>>) {
        let mut state = self.state();
        state.questions.push(Kept {
            race: race.clone(),
            asked,
            proposal,
            answered: None,
            is_corrected: false,
            is_watched: false,
        });
        if !std::mem::replace(&mut state.is_running, true) {
            self.asking.spawn(self.clone().run());
        }
        let (this, ticket) = (self.clone(), race.ticket.clone());
        self.asking.spawn(async move {
            let mut missed = ticket.missed_changes();
            while ticket.outcome().is_none() {
                tokio::select! {
                    _ = ticket.settled() => {}
                    _ = missed.changed() => {}
                }
                this.changed.notify_one();
            }
        });
    }

    /// The question that a repeated call is to rejoin, or its answer.
    pub async fn earlier(self: &Arc<Self>, asked: &Asked) -> Option<Earlier> {
        self.look();
        let race = {
            let state = self.state();
            let same = state.questions.iter().rev();
            let mut same = same.filter(|kept| kept.asked == *asked);
            if let Some(kept) = same.clone().find(|kept| kept.race.can_be_rejoined()) {
                return Some(Earlier::Open(kept.race.clone()));
            }
            let is_unheard = |kept: &&Kept| {
                let mut answers = state.letters.iter().filter(|letter| letter.number == 0);
                answers.any(|letter| letter.is_about(&kept.race))
            };
            same.find(is_unheard)?.race.clone()
        };
        let (outcome, parcel) = self.take_answer(&race).await?;
        Some(Earlier::Answered(race, outcome, parcel))
    }

    /// Call it after acting on an outcome. A correction that came meanwhile found no yes to void.
    pub fn concluded(&self, race: &Arc<Race>) {
        for kept in &self.state().questions {
            if Arc::ptr_eq(&kept.race, race) && kept.is_corrected {
                self.void_yeses(kept);
            }
        }
        self.changed.notify_one();
    }

    /// Turns late answers and corrections into letters, and lets go of what is over.
    pub(super) fn look(&self) {
        let mut state = self.state();
        let State {
            questions, letters, ..
        } = &mut *state;
        let count = letters.len();
        questions.retain_mut(|kept| self.gather(kept, letters));
        if letters.len() > count {
            self.has_mail.notify_one();
        }
        self.drop_old(&mut state);
        self.adjust_watch(&mut state);
    }

    /// False if nothing more can come of this question.
    fn gather(&self, kept: &mut Kept, letters: &mut Vec<Letter>) -> bool {
        let (race, now) = (kept.race.clone(), Timestamp::now());
        if kept.answered.is_none() {
            let outcome = match race.stage() {
                Stage::Awaited | Stage::Missed => return true,
                Stage::Over => {
                    race.ticket.take_down();
                    return false;
                }
                Stage::Collected => race.ticket.outcome(),
                Stage::Late(outcome) => {
                    race.record_late_answer(&outcome);
                    if race.ticket.request().first().is_confirmation() {
                        once::heed(&outcome, self.agent.as_deref(), &self.asking.env);
                    }
                    let said = (0, Correction::Answers(outcome.clone()));
                    let letter = Letter::new(&race, &kept.asked.request, said, race.returned());
                    if letter.has_news() {
                        letters.push(letter);
                    } else {
                        letter.report(Fate::Delivered);
                    }
                    Some(outcome)
                }
            };
            kept.answered = outcome.map(|outcome| (outcome, now));
        }
        while let Some(said) = race.take_correction() {
            kept.is_corrected = true;
            self.void_yeses(kept);
            let before = kept.answered.take().map(|(outcome, _)| outcome);
            let letter = Letter::new(&race, &kept.asked.request, said, before.clone());
            let standing = letter.outcome().cloned().or(before);
            kept.answered = standing.map(|outcome| (outcome, now));
            letters.push(letter);
        }
        true
    }

    /// We cannot tell which of the thread's yeses rest on the old answer, so all of them go.
    fn void_yeses(&self, kept: &Kept) {
        once::void(self.agent.as_deref(), &self.asking.env);
        let answers = kept.race.ticket.outcome().map(|outcome| outcome.answers);
        if let Some(proposal) = &kept.proposal
            && answers.iter().flatten().any(|answer| answer.always)
        {
            proposal.forget_always(&self.asking.env);
        }
    }

    fn drop_old(&self, state: &mut State) {
        let (mut missed, mut answered, now) = (0, 0, Timestamp::now());
        state.next_expiry = None;
        for at in (0..state.questions.len()).rev() {
            let kept = &state.questions[at];
            let has_letter = state
                .letters
                .iter()
                .any(|letter| letter.is_about(&kept.race));
            let (since, time, is_surplus) = match (kept.missed_at(), &kept.answered) {
                (Some(since), _) => {
                    missed += 1;
                    (since, KEPT_FOR, missed > MOST_MISSED)
                }
                (None, Some((_, since))) if has_letter => (*since, KEPT_FOR, false),
                (None, Some((_, since))) => {
                    answered += 1;
                    let keeps_words = self.asking.settings.history;
                    let time = if keeps_words {
                        KEPT_FOR
                    } else {
                        KEPT_WITHOUT_HISTORY
                    };
                    (*since, time, answered > MOST_ANSWERED)
                }
                (None, None) => continue,
            };
            let until = since + self.asking.long_wait(time);
            if is_surplus || until <= now {
                let kept = state.questions.remove(at);
                state.letters.retain(|letter| !letter.is_about(&kept.race));
                kept.close();
            } else {
                state.next_expiry = Some(state.next_expiry.unwrap_or(until).min(until));
            }
        }
    }

    fn adjust_watch(&self, state: &mut State) {
        let mut watcher = None;
        state.is_blind = false;
        for kept in &mut state.questions {
            if kept.answered.is_some()
                && kept.race.ticket.is_posted()
                && let Some(board) = self.asking.board()
            {
                let watcher = watcher.get_or_insert_with(|| self.asking.watcher(&board));
                kept.is_watched = kept.is_watched || watcher.watch(&kept.race.ticket.posting.id);
                state.is_blind |= !kept.is_watched;
            }
        }
        state.watcher = watcher;
        state.wants_news = !state.letters.is_empty()
            || state
                .questions
                .iter()
                .any(|kept| kept.missed_at().is_some());
        if !state.wants_news {
            state.follower = None;
        }
    }

    /// The person has written in the thread, so what was missed before that is over.
    pub(super) fn move_on(&self, prompted_at: Timestamp) {
        for kept in &self.state().questions {
            if kept.missed_at().is_some_and(|time| time < prompted_at) {
                // An answer that has just come still wins.
                kept.race.withdraw();
            }
        }
    }

    /// Lets go of all that no call waits for.
    pub(super) fn drop_all(&self) {
        let mut state = self.state();
        state.letters.clear();
        for kept in &state.questions {
            if !matches!(kept.race.stage(), Stage::Awaited) {
                kept.close();
            }
        }
        state
            .questions
            .retain(|kept| matches!(kept.race.stage(), Stage::Awaited));
        self.changed.notify_one();
    }
}
