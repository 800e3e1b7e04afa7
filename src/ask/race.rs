//! One request, offered in every channel that has a person behind it until one settles it.
//!
//! The asker may have a form of its own: a host's card, or a prompt in a terminal. It draws that
//! form itself, and calls `offer_beside_form`. With no form, or once it fails, it calls `fall_back`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::board::Posting;
use super::channels::notice;
use super::channels::page::Page;
use super::{Desk, Report, Ticket, history};
use crate::process::lock;
use crate::question::{Outcome, Request, Status};
use crate::settings::Fallback;

pub struct Asker {
    /// As people know it, such as `Codex`.
    pub agent: String,
    pub folder: PathBuf,
    pub timeout: Duration,
}

pub struct Race {
    desk: Arc<Desk>,
    pub ticket: Arc<Ticket>,
    channels: Mutex<Channels>,
    feishu_started: Once,
    noticed: Once,
    /// Cancelled once the request is in the history.
    finished: CancellationToken,
}

/// Which channels have a person behind them. The inbox is looked up when it matters.
#[derive(Default)]
struct Channels {
    own_form: bool,
    browser: bool,
    feishu: bool,
    page: Option<Arc<Page>>,
    /// Why channels dropped out, for the agent to pass on.
    problems: Vec<String>,
    /// The form's reply that did not fit. It holds the person's words, should no answer follow.
    invalid: Option<Outcome>,
}

impl Race {
    /// Starts the clock. The request is offered nowhere yet.
    pub fn start(
        desk: &Arc<Desk>,
        mut request: Request,
        asker: Asker,
    ) -> std::io::Result<Arc<Self>> {
        // JSON cannot hold a path that is not Unicode.
        let folder = PathBuf::from(asker.folder.to_string_lossy().as_ref());
        history::mark_last_answers(desk, &mut request, &folder);
        let asked_at = Timestamp::now();
        let posting = Posting {
            id: super::random_hex(5)?,
            request,
            agent: asker.agent,
            folder,
            asked_at,
            expires_at: asked_at.checked_add(asker.timeout).unwrap_or(asked_at),
        };
        let race = Arc::new(Self {
            desk: desk.clone(),
            ticket: Arc::new(Ticket::new(posting)),
            channels: Mutex::default(),
            feishu_started: Once::new(),
            noticed: Once::new(),
            finished: CancellationToken::new(),
        });
        desk.spawn(race.clone().keep_time());
        Ok(race)
    }

    /// Offers the request in the inbox at once, and in Feishu after `grace`.
    pub fn offer_beside_form(self: &Arc<Self>, grace: Duration) {
        self.leave_to_form(grace);
        self.post();
    }

    /// For a form that cannot be withdrawn, and so is not raced. The notice waits for `grace`,
    /// within which the host may turn out to have shown nothing.
    pub fn leave_to_form(self: &Arc<Self>, grace: Duration) {
        self.update(|channels| channels.own_form = true);
        self.until_settled(move |race| async move {
            tokio::time::sleep(grace).await;
            if lock(&race.channels).own_form {
                race.send_notice();
                race.offer_in_feishu();
            }
        });
    }

    /// There is no form: the `fallback` setting decides. `at_desktop` is the asker's evidence that
    /// a person started this work and has no other way to see the question.
    pub fn fall_back(self: &Arc<Self>, at_desktop: bool) {
        match self.desk.settings.fallback {
            Fallback::Off => return self.ticket.end(Status::Unsupported, None),
            Fallback::Return => return self.ticket.end(Status::NeedsUserInput, None),
            Fallback::Http | Fallback::Auto => {}
        }
        let wants_page = self.desk.falls_back_to_page(at_desktop);
        let has_inbox = self.desk.has_inbox();
        if wants_page || has_inbox || self.desk.settings.feishu.is_set_up() {
            self.post();
            self.offer_in_feishu();
        }
        if wants_page {
            self.offer_on_page();
        }
        if has_inbox && self.ticket.is_posted() {
            self.send_notice();
        }
        self.update(|channels| channels.own_form = false);
    }

    /// The form got a reply that does not fit. That settles it only if nobody else can answer.
    pub fn form_failed(self: &Arc<Self>, invalid: Outcome) {
        self.offer_in_feishu();
        self.update(|channels| (channels.own_form, channels.invalid) = (false, Some(invalid)));
    }

    /// Serves the page without opening it, for a form that has no room for the whole request.
    pub fn page_for_reference(&self) -> Option<String> {
        let allowed = matches!(self.desk.settings.fallback, Fallback::Auto | Fallback::Http);
        let page = (allowed && !self.desk.env.is_ssh()).then(|| self.page())??;
        Some(page.address().to_owned())
    }

    /// The asker no longer wants an answer.
    pub fn withdraw(&self) {
        let detail = "The call was cancelled before it was answered.";
        self.ticket.end(Status::Cancelled, Some(detail.into()));
        self.finish(false);
    }

    /// The outcome, for the asker to have. It is off the board and in the history by then.
    pub async fn collect(&self) -> Outcome {
        let outcome = self.ticket.settled().await;
        self.finish(true);
        outcome
    }

    pub fn report(&self, outcome: &Outcome) -> Report {
        let page = lock(&self.channels).page.clone();
        let is_over = outcome.status() != Status::Pending;
        Report {
            elapsed_ms: self.ticket.posting.age().as_millis() as u64,
            // While the page is live its address would let the agent answer itself.
            form_url: page
                .filter(|_| is_over)
                .map(|page| page.address().to_owned()),
            ..Report::new(self.ticket.request(), outcome, self.desk.settings.fallback)
        }
    }

    async fn keep_time(self: Arc<Self>) {
        let deadline = async {
            // In steps, because the timer stands still while the machine sleeps.
            while let left = self.ticket.posting.time_left()
                && !left.is_zero()
            {
                tokio::time::sleep(left.min(Duration::from_secs(5))).await;
            }
        };
        tokio::select! {
            _ = self.ticket.settled() => {}
            () = deadline => {
                let words = self.invalid_reply().and_then(|invalid| invalid.detail);
                self.ticket.end(Status::Timeout, words);
            }
            () = self.desk.closing() => self.withdraw(),
        }
        let outcome = self.ticket.settled().await;
        self.ticket.take_down();
        // An asker that was told `pending` may never come back for the answer.
        if outcome.has_reply() {
            self.finished.run_until_cancelled(self.desk.closing()).await;
        }
        self.finish(false);
    }

    fn finish(&self, is_collected: bool) {
        let Some(outcome) = self
            .ticket
            .outcome()
            .filter(|_| !self.finished.is_cancelled())
        else {
            return;
        };
        self.finished.cancel();
        self.ticket.take_down();
        if !self.ticket.request().has_secret() {
            let mut entry = history::Entry::new(&self.ticket.posting, &outcome);
            entry.delivered = is_collected || !outcome.has_reply();
            history::record(&self.desk, entry);
        }
    }

    fn post(self: &Arc<Self>) {
        if self.ticket.request().has_secret() || self.ticket.is_posted() {
            return;
        }
        let Some(board) = self.desk.board() else {
            return;
        };
        if let Err(error) = self.ticket.post(&board) {
            let failure = crate::disk::Action::WriteIn.failed(board.folder(), &error);
            return self.note_problem(format!("The inbox is unavailable: {failure}."));
        }
        self.until_settled(move |race| async move {
            let look = || {
                race.ticket.check_board();
                if lock(&race.channels).own_form && board.is_unseen(&race.ticket.posting.id) {
                    race.fall_back(true);
                }
                race.end_if_deserted();
            };
            race.desk.bell(&board).on_each_ring(look).await;
        });
    }

    fn page(&self) -> Option<Arc<Page>> {
        if lock(&self.channels).page.is_none() {
            match Page::start(&self.desk, &self.ticket) {
                Ok(page) => {
                    self.ticket.show_page(page.address());
                    lock(&self.channels).page = Some(Arc::new(page));
                }
                Err(problem) => self.note_problem(problem),
            }
        }
        lock(&self.channels).page.clone()
    }

    fn offer_on_page(self: &Arc<Self>) {
        let Some(page) = self.page() else { return };
        page.print_address();
        lock(&self.channels).browser = true;
        self.until_settled(move |race| async move {
            let on_open = || race.send_notice();
            if !race.desk.settings.http_open {
                on_open();
            } else if let Err(problem) = page.open_browser(&race.desk.env, on_open).await {
                race.note_problem(problem);
                race.update(|channels| channels.browser = false);
            }
        });
    }

    fn offer_in_feishu(self: &Arc<Self>) {
        // A tap may reach another process, which needs the board to pass it on.
        if !self.desk.settings.feishu.is_set_up() || !self.ticket.is_posted() {
            return;
        }
        self.feishu_started.call_once(|| {
            lock(&self.channels).feishu = true;
            #[cfg(feature = "feishu")]
            self.desk.spawn(self.clone().run_feishu());
        });
    }

    #[cfg(feature = "feishu")]
    async fn run_feishu(self: Arc<Self>) {
        let delay = Duration::from_millis(self.desk.settings.feishu.delay_ms);
        if !delay.is_zero() {
            self.send_notice();
        }
        let delay = delay.saturating_sub(self.ticket.posting.age());
        if tokio::time::timeout(delay, self.ticket.settled())
            .await
            .is_ok()
        {
            return;
        }
        let on_sent = || self.send_notice();
        if let Err(problem) =
            super::channels::feishu::offer(&self.desk, &self.ticket, on_sent).await
        {
            self.note_problem(problem);
            self.update(|channels| channels.feishu = false);
        }
    }

    fn send_notice(&self) {
        if self.ticket.outcome().is_none() {
            self.noticed
                .call_once(|| notice::send(&self.desk, &self.ticket.posting));
        }
    }

    fn note_problem(&self, problem: String) {
        log::warn!("{problem}");
        let problems = &mut lock(&self.channels).problems;
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    fn update(&self, change: impl FnOnce(&mut Channels)) {
        change(&mut lock(&self.channels));
        self.end_if_deserted();
    }

    fn has_person(&self) -> bool {
        let channels = lock(&self.channels);
        let in_this_process = channels.own_form || channels.browser || channels.feishu;
        in_this_process || (self.ticket.is_posted() && self.desk.has_inbox())
    }

    fn end_if_deserted(&self) {
        if self.has_person() {
            return;
        }
        if let Some(invalid) = self.invalid_reply() {
            self.ticket.settle(invalid);
            return;
        }
        let problems = lock(&self.channels).problems.join(" ");
        let detail = Some(problems).filter(|problems| !problems.is_empty());
        self.ticket.end(Status::NeedsUserInput, detail);
    }

    fn invalid_reply(&self) -> Option<Outcome> {
        lock(&self.channels).invalid.clone()
    }

    /// Runs a task that is dropped when the request is settled.
    fn until_settled<F>(self: &Arc<Self>, task: impl FnOnce(Arc<Self>) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (ticket, task) = (self.ticket.clone(), task(self.clone()));
        self.desk.spawn(async move {
            tokio::select! {
                biased;
                _ = ticket.settled() => {}
                () = task => {}
            }
        });
    }
}
