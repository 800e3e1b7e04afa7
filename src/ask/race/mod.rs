//! One request, offered in every channel that has a person behind it until one settles it.
//!
//! The asker may have a form of its own: a host's card, or a prompt in a terminal. It draws that
//! form itself, and calls `offer_beside_form`. With no form, or once it fails, it calls `fall_back`.

mod missed;
mod record;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::board::Posting;
use super::{AskContext, Fate, Occasion, Report, Thread, Ticket, history};
use crate::picture::{self, Attachments, LeftOut};
use crate::process::lock;
use crate::question::{Answer, Outcome, Request, Status, Via};
use crate::settings::Fallback;
use crate::wording::{Text, asking as words, common};
pub use missed::Stage;

pub struct Asker {
    /// As people know it, such as `Codex`.
    pub agent: String,
    pub folder: PathBuf,
    pub thread: Thread,
    pub timeout: Duration,
    /// See [`Posting::hook_turn`].
    pub hook_turn: Option<String>,
}

pub struct Race {
    pub asking: Arc<AskContext>,
    pub ticket: Arc<Ticket>,
    /// The request's images that nobody is shown.
    pub left_out: Vec<LeftOut>,
    state: Mutex<State>,
    noticed: Once,
    /// The newest outcome, and for the model what it did to the remembered decisions.
    remembered: Mutex<Option<(Outcome, Vec<String>)>>,
    left_board: Once,
    /// Its entry in the history, as last written.
    recorded: Mutex<Option<history::Entry>>,
    /// Cancelled once the asker has the outcome, or never will.
    finished: CancellationToken,
}

#[derive(Default)]
struct State {
    own_form: bool,
    offered: Vec<Via>,
    failed: Vec<Via>,
    /// Why channels dropped out, for the agent to pass on.
    problems: Vec<Text>,
    /// The form's reply that did not fit. It holds the person's words, should no answer follow.
    invalid: Option<Outcome>,
    /// No call will take its outcome from now on.
    has_returned: bool,
    returned: Option<Outcome>,
    /// How many have been taken from the board.
    corrections: usize,
}

impl Race {
    /// Starts the clock. The request is offered nowhere yet.
    pub fn start(
        asking: &Arc<AskContext>,
        request: Request,
        asker: Asker,
    ) -> std::io::Result<Arc<Self>> {
        Self::start_keeping(asking, request, asker, false)
    }

    /// With `is_kept`, the asker must follow its `stage`, and `withdraw` it in the end.
    pub fn start_keeping(
        asking: &Arc<AskContext>,
        mut request: Request,
        asker: Asker,
        is_kept: bool,
    ) -> std::io::Result<Arc<Self>> {
        // JSON cannot hold a path that is not Unicode.
        let folder = PathBuf::from(asker.folder.to_string_lossy().as_ref());
        let left_out = picture::gather(&mut request, &folder, asking.env.home().ok().as_deref());
        if let Some(data_dir) = asking.data_dir() {
            Attachments::in_data_dir(&data_dir).sweep();
            crate::undo::Store::in_data_dir(&data_dir).sweep();
        }
        history::mark_last_answers(asking, &mut request, &folder);
        let asked_at = Timestamp::now();
        let posting = Posting {
            id: super::random_hex(5)?,
            request,
            agent: asker.agent,
            source: asking.source_of(&folder, asker.thread),
            folder,
            asked_at,
            expires_at: asked_at.checked_add(asker.timeout).unwrap_or(asked_at),
            hook_turn: asker.hook_turn,
            is_kept,
        };
        let race = Arc::new(Self {
            asking: asking.clone(),
            ticket: Arc::new(Ticket::new(posting)),
            left_out,
            state: Mutex::default(),
            noticed: Once::new(),
            remembered: Mutex::default(),
            left_board: Once::new(),
            recorded: Mutex::default(),
            finished: CancellationToken::new(),
        });
        asking.spawn(race.clone().keep_time());
        Ok(race)
    }

    /// Offers the request on the board at once, and in the other channels after `grace`.
    pub fn offer_beside_form(self: &Arc<Self>, grace: Duration) {
        self.leave_to_form(grace);
        self.post();
    }

    /// For a form that cannot be withdrawn, and so is not raced. The notice waits for `grace`,
    /// within which the host may turn out to have shown nothing.
    pub fn leave_to_form(self: &Arc<Self>, grace: Duration) {
        self.update(|state| state.own_form = true);
        self.until_settled(move |race| async move {
            tokio::time::sleep(grace).await;
            if lock(&race.state).own_form && !race.ticket.is_missed() {
                race.send_notice();
                race.offer(Occasion::BesideForm);
            }
        });
    }

    /// There is no form: the `fallback` setting decides.
    pub fn fall_back(self: &Arc<Self>, is_at_desktop: bool) {
        match self.asking.settings.fallback {
            Fallback::Off => return self.ticket.end(Status::Unsupported, None),
            Fallback::Return => return self.ticket.end(Status::NeedsUserInput, None),
            Fallback::Http | Fallback::Auto => {}
        }
        self.offer_alone(Occasion::NoForm { is_at_desktop });
    }

    /// Offers it with no form of the asker's, and ends it if no channel has a person.
    pub fn offer_alone(self: &Arc<Self>, occasion: Occasion) {
        if (self.asking.channels.all.iter()).any(|it| it.is_usable(&self.asking, occasion)) {
            self.post();
            self.offer(occasion);
        }
        self.update(|state| state.own_form = false);
    }

    /// The form got a reply that does not fit. That settles it only if nobody else can answer.
    pub fn form_failed(self: &Arc<Self>, invalid: Outcome) {
        self.offer(Occasion::BesideForm);
        self.update(|state| (state.own_form, state.invalid) = (false, Some(invalid)));
    }

    /// The asker no longer wants an answer.
    pub fn withdraw(&self) {
        let detail = "The call was cancelled before it was answered.";
        match self.ticket.missed() {
            Some(missed) => drop(self.ticket.decide(missed)),
            None => self.ticket.end(Status::Cancelled, Some(detail.into())),
        }
        self.finish(false);
    }

    /// The outcome, for the asker to have. It is in the history by then.
    pub async fn collect(&self) -> Outcome {
        let outcome = self.ticket.call_ended().await;
        if self.ticket.is_missed() {
            lock(&self.state).returned = Some(outcome.clone());
            self.revise(|entry| !entry.is_late && entry.set_fate(0, Fate::Delivered));
        }
        if !self.finished.is_cancelled() {
            lock(&self.state).has_returned = true;
        }
        self.finish(true);
        outcome
    }

    pub fn report(&self, outcome: &Outcome) -> Report {
        let is_over = outcome.status() != Status::Pending && self.ticket.outcome().is_some();
        let mut report = Report {
            elapsed_ms: self.ticket.posting.age().as_millis() as u64,
            // While the page is live its address would let the agent answer itself.
            form_url: self.ticket.page_address().filter(|_| is_over),
            ..Report::new(
                self.ticket.request(),
                outcome,
                self.asking.settings.fallback,
            )
        };
        for sentence in self.remembered_of(outcome) {
            report.message += &format!("\n{sentence}");
        }
        report
            .naming(&self.left_out)
            .staying_open(matches!(self.stage(), Stage::Missed))
    }

    async fn keep_time(self: Arc<Self>) {
        let deadline = || async {
            // In steps, because the timer stands still while the machine sleeps.
            while let left = self.ticket.time_left()
                && !left.is_zero()
            {
                tokio::time::sleep(left.min(Duration::from_secs(5))).await;
            }
        };
        let outcome = loop {
            tokio::select! {
                biased;
                outcome = self.ticket.settled() => break outcome,
                () = self.asking.closing() => self.withdraw(),
                () = self.ticket.while_awaited(deadline) => {
                    let words = self.invalid_reply().and_then(|invalid| invalid.detail);
                    self.miss(Status::Timeout, words);
                }
            }
        };
        self.leave_board();
        if !self.ticket.is_missed() {
            self.remember(&outcome);
        }
        // An asker that was told `pending` may never come back for the answer.
        if outcome.has_reply() && !self.ticket.is_missed() {
            self.finished
                .run_until_cancelled(self.asking.closing())
                .await;
        }
        self.finish(false);
    }

    fn finish(&self, is_collected: bool) {
        let Some(outcome) = self.ticket.outcome() else {
            return;
        };
        if self.finished.is_cancelled() {
            return;
        }
        self.finished.cancel();
        self.leave_board();
        // Its miss is in the history, and a late answer is its keeper's to record.
        if self.ticket.is_missed() {
            return;
        }
        let is_lost = !is_collected && outcome.has_reply();
        let fate = if is_lost { Fate::Lost } else { Fate::Delivered };
        if !is_lost
            && self.ticket.posting.lets_agent_act()
            && outcome.answers.iter().any(Answer::is_conditional_yes)
        {
            self.record(&outcome, Fate::Refused);
        } else {
            self.record(&outcome, fate);
        }
        if outcome.has_reply() {
            self.tell_sender(0, fate.into());
        }
    }

    fn leave_board(&self) {
        self.left_board.call_once(|| match self.ticket.outcome() {
            Some(outcome) if self.ticket.posting.is_kept && outcome.has_reply() => {
                self.ticket.retire(&outcome, &self.asking);
            }
            _ => self.ticket.take_down(),
        });
    }

    fn post(self: &Arc<Self>) {
        if self.ticket.request().has_secret() || self.ticket.is_posted() {
            return;
        }
        let Some(board) = self.asking.board() else {
            return;
        };
        if let Err(error) = self.ticket.post(&board, &self.asking) {
            let failure = crate::disk::Action::WriteIn.failed(board.folder(), &error);
            return self.note_problem(words::inbox_unavailable(failure.message));
        }
        self.until_settled(move |race| async move {
            let look = || {
                race.ticket.check_board();
                if race.ticket.is_missed() {
                    return;
                }
                if lock(&race.state).own_form && board.is_unseen(&race.ticket.posting.id) {
                    race.fall_back(true);
                }
                race.end_if_deserted();
            };
            let watcher = race.asking.watcher(&board);
            watcher.on_each_change(&race.ticket, look).await;
        });
    }

    fn offer(self: &Arc<Self>, occasion: Occasion) {
        for channel in self.asking.channels.all {
            let via = channel.via();
            if lock(&self.state).offered.contains(&via)
                || (channel.needs_board() && !self.ticket.is_posted())
                || !channel.is_usable(&self.asking, occasion)
            {
                continue;
            }
            lock(&self.state).offered.push(via);
            let (race, offer) = (self.clone(), channel.offer(self.clone()));
            self.asking.spawn(async move {
                if let Err(problem) = offer.await {
                    race.note_problem(problem);
                    race.update(|state| state.failed.push(via));
                }
            });
        }
    }

    /// A channel calls it once a person can answer. Only the first call counts.
    pub fn send_notice(&self) {
        if self.ticket.call_outcome().is_none() {
            let announce = self.asking.channels.announce;
            (self.noticed).call_once(|| announce(&self.asking, &self.ticket.posting));
        }
    }

    pub fn note_problem(&self, problem: Text) {
        log::warn!("{}", problem.english());
        let problems = &mut lock(&self.state).problems;
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    pub fn problems(&self) -> Option<Text> {
        let problems = &lock(&self.state).problems;
        (!problems.is_empty()).then(|| common::paragraph(problems))
    }

    fn update(self: &Arc<Self>, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.end_if_deserted();
    }

    fn has_person(&self) -> bool {
        let state = lock(&self.state);
        let is_offered = |via| state.offered.contains(&via) && !state.failed.contains(&via);
        let mut channels = self.asking.channels.all.iter();
        state.own_form || channels.any(|it| it.has_person(self, is_offered(it.via())))
    }

    fn end_if_deserted(self: &Arc<Self>) {
        if self.ticket.is_missed() || self.has_person() {
            return;
        }
        if let Some(invalid) = self.invalid_reply() {
            self.ticket.settle(invalid);
            return;
        }
        let detail = self.problems().map(|it| it.english().to_owned());
        // One that nobody was shown is left to the agent's own chat.
        if self.noticed.is_completed() {
            self.miss(Status::NeedsUserInput, detail);
        } else {
            self.ticket.end(Status::NeedsUserInput, detail);
        }
    }

    fn invalid_reply(&self) -> Option<Outcome> {
        lock(&self.state).invalid.clone()
    }

    /// Runs a task that is dropped when the request is settled.
    fn until_settled<F>(self: &Arc<Self>, task: impl FnOnce(Arc<Self>) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (ticket, task) = (self.ticket.clone(), task(self.clone()));
        self.asking.spawn(async move {
            tokio::select! {
                biased;
                _ = ticket.settled() => {}
                () = task => {}
            }
        });
    }
}
