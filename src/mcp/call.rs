//! One question as the server holds it, from the first `tools/call` to its result.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::tz::TimeZone;
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ProgressNotificationParam};
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::sync::watch;

use super::caller::Caller;
use super::cards::{Advance, Flow, HostCard, Surroundings};
use super::command::Proposal;
use super::results::tool_result;
use crate::ask::{Fate, Race, Report, rejections};
use crate::channels::page;
use crate::desktop::{self, TerminalSize};
use crate::hosts::forms::CallLimit;
use crate::permit::once;
use crate::process::lock;
use crate::question::{CommandLine, Kind, Outcome, Request, Status, Via};
use crate::settings::Fallback;

/// Hosts allow a call at least 30 seconds, so an earlier cancel is a person's.
const SHORTEST_LIMIT: Duration = Duration::from_secs(25);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

/// What makes a later call the same call. A model seldom repeats itself to the letter, so this is
/// what is asked, and not the arguments.
#[derive(Clone, PartialEq)]
pub struct Identity {
    pub thread: Option<String>,
    pub request: Request,
    pub command: Option<CommandLine>,
    pub details_file: Option<String>,
}

pub struct Call {
    pub identity: Identity,
    /// On the arguments, for the model.
    remarks: Vec<String>,
    pub host: Caller,
    pub race: Arc<Race>,
    pub proposal: Option<Arc<Proposal>>,
    has_form: watch::Sender<bool>,
    no_form: Mutex<Option<NoForm>>,
}

struct NoForm {
    reason: String,
    is_suspected_rejection: bool,
}

pub enum Waited {
    Ended(Outcome),
    /// The question is open, but the call must return.
    Pending,
    /// The host takes no result.
    Cancelled,
}

impl Call {
    pub fn new(identity: Identity, remarks: Vec<String>, host: Caller, race: Arc<Race>) -> Self {
        Self {
            has_form: watch::Sender::new(host.shows_forms()),
            identity,
            remarks,
            host,
            race,
            proposal: None,
            no_form: Mutex::default(),
        }
    }

    /// How long a host may take to refuse a form by itself, as far as it is worth waiting for.
    pub fn grace(&self) -> Duration {
        Duration::from_millis(self.race.asking.settings.auto_reject_ms.min(2_000))
    }

    pub fn flow(&self) -> Flow {
        let (race, zone) = (&self.race, TimeZone::system());
        let expiry = race.ticket.expires_at().to_zoned_datetime(zone);
        let is_soon = race.ticket.time_left() < Duration::from_secs(12 * 3600);
        let surroundings = Surroundings {
            expiry: expiry
                .strftime(if is_soon { "%H:%M" } else { "%m-%d %H:%M" })
                .to_string(),
            can_open_page: page::can_open(&race.asking),
            terminal: TerminalSize::of_host(&race.asking.env),
        };
        Flow::new(
            race.ticket.request().clone(),
            &self.host,
            &race.asking.settings,
            surroundings,
        )
    }

    /// Acts on the host's reply to a card. True if another card follows.
    pub fn advance(
        &self,
        flow: &mut Flow,
        card: &HostCard,
        reply: &Value,
        after: Duration,
    ) -> bool {
        flow.measure(TerminalSize::of_host(&self.race.asking.env));
        let step = flow.advance(card, reply, after);
        if !matches!(step, Advance::Rejected(_))
            && let Some(folder) = self.race.asking.data_dir()
        {
            rejections::clear(&folder, &self.host.name);
        }
        self.race.ticket.save_progress(flow.progress());
        match step {
            Advance::NextCard => return true,
            Advance::OpenPage => {
                page::open_beside_form(&self.race);
                return true;
            }
            Advance::Settled(outcome) => drop(self.race.ticket.settle(outcome)),
            Advance::Invalid(outcome) => self.race.form_failed(outcome),
            Advance::Rejected(action) => self.suspect_rejection(action, after),
        }
        self.has_form.send_replace(false);
        false
    }

    pub fn go_on_without_form(&self, reason: String) {
        self.fall_back(reason, None);
    }

    /// A host's card would echo a secret, and MCP forbids asking for one there.
    pub fn ask_on_page_alone(&self) {
        *lock(&self.no_form) = Some(NoForm {
            reason: "A secret is asked for only on a page in the user's browser.".into(),
            is_suspected_rejection: false,
        });
        self.has_form.send_replace(false);
        self.race.fall_back(self.host.may_have_person());
    }

    fn suspect_rejection(&self, action: &str, after: Duration) {
        let reason = self.host.why_rejected(action, after);
        log::info!("{reason}");
        if let Some(folder) = self.race.asking.data_dir() {
            let rejection = rejections::Rejection {
                at: jiff::Timestamp::now(),
                agent: self.host.name.clone(),
                project: self.race.ticket.posting.project(),
                action: action.to_owned(),
                is_graphical: self.host.turn.is_graphical,
                after_ms: after.as_millis() as u64,
            };
            rejections::record(&folder, rejection);
        }
        self.fall_back(reason, Some(action));
    }

    /// `rejection` is the action with which the host sent the form back by itself.
    fn fall_back(&self, cause: String, rejection: Option<&str>) {
        let (asking, host) = (&self.race.asking, &self.host);
        let (has_person, fallback) = (
            host.has_person_without_form(rejection),
            asking.settings.fallback,
        );
        let mut reason = vec![cause, host.other_channels(fallback)];
        if has_person
            && fallback == Fallback::Auto
            && !desktop::of_person(&asking.env).has_local_display()
        {
            reason.push(host.why_no_page());
        }
        *lock(&self.no_form) = Some(NoForm {
            reason: reason.join(" "),
            is_suspected_rejection: rejection.is_some(),
        });
        self.has_form.send_replace(false);
        self.race.fall_back(has_person);
    }

    /// Holds the host's call.
    pub async fn wait(&self, context: &RequestContext<RoleServer>) -> Waited {
        let (start, asking) = (Instant::now(), &self.race.asking);
        tokio::select! {
            biased;
            () = context.ct.cancelled() => {
                if self.race.ticket.call_outcome().is_some()
                    || start.elapsed() >= asking.long_wait(SHORTEST_LIMIT)
                {
                    self.race.abandon();
                } else {
                    self.race.withdraw();
                }
                Waited::Cancelled
            }
            outcome = self.race.collect() => Waited::Ended(outcome),
            () = self.call_limit_passes() => Waited::Pending,
            () = send_progress(context, asking.long_wait(PROGRESS_INTERVAL)) => Waited::Pending,
        }
    }

    async fn call_limit_passes(&self) {
        match self.host.client.call_limit {
            CallLimit::Unlimited => std::future::pending().await,
            CallLimit::Always(limit) => tokio::time::sleep(self.race.asking.long_wait(limit)).await,
            CallLimit::OutsideForms(limit) => {
                tokio::time::sleep(self.race.asking.long_wait(limit)).await;
                let _ = self.has_form.subscribe().wait_for(|open| !open).await;
            }
        }
    }

    pub fn without_answer(&self, status: Status) -> CallToolResult {
        let request = self.race.ticket.request();
        let outcome = Outcome::cut_short(request, status, Via::NONE, &[]);
        self.result(&outcome, self.race.report(&outcome))
    }

    /// Acts on the outcome, and gives the result.
    pub async fn conclude(&self, outcome: Outcome) -> CallToolResult {
        let (mut report, env) = (self.race.report(&outcome), &self.race.asking.env);
        if self.race.ticket.request().first().is_confirmation() {
            once::heed(&outcome, self.host.turn.thread.as_deref(), env);
        }
        if let Some(proposal) = &self.proposal {
            let is_yes = report.confirmed == Some(true);
            report = proposal.conclude(outcome.clone(), report, env).await;
            if is_yes && report.confirmed != Some(true) {
                self.race.record_delivery(0, Fate::Refused.into());
            }
        }
        self.result(&outcome, report)
    }

    fn result(&self, outcome: &Outcome, mut report: Report) -> CallToolResult {
        report.client_elicitation = self.host.declares_forms;
        let posting = &self.race.ticket.posting;
        if posting.is_kept && self.identity.thread.is_none() {
            report.question_id = Some(posting.id.clone());
        }
        if let Some(no_form) = &*lock(&self.no_form) {
            report.auto_reject_suspected = no_form.is_suspected_rejection;
            if outcome.via == Via::NONE && report.status != Status::Pending {
                report.message = format!("{}\n\n{}", report.message, no_form.reason);
            }
        }
        if !self.remarks.is_empty() {
            report.message = format!("{}\n\n{}", report.message, self.remarks.join("\n"));
        }
        let question = self.race.ticket.request().first();
        let conversation = match &question.kind {
            Kind::CheckIn { conversation, .. } => conversation,
            _ => "",
        };
        tool_result(&report, conversation, &question.options)
    }
}

/// Never ends. Some hosts extend their limit while progress comes.
async fn send_progress(context: &RequestContext<RoleServer>, interval: Duration) {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let mut beats = 0.0;
    loop {
        tokio::time::sleep(interval).await;
        beats += 1.0;
        let progress = ProgressNotificationParam::new(token.clone(), beats);
        let progress = progress.with_message("Waiting for the user's answer");
        let _ = context.peer.notify_progress(progress).await;
    }
}
