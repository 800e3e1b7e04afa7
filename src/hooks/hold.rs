//! The `guard` hook: a destructive command waits for a yes.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::desk::EmptyDesk;
use super::wait::{self, Reach, Waited};
use super::worker::Work;
use super::{HookCall, HookReply, action, offer, record};
use crate::ask::{AskContext, Race};
use crate::env::Env;
use crate::hosts::hook_call::event_reply;
use crate::hosts::turn::{StartedBy, Turn};
use crate::permit::once::{self, Permit, Stage};
use crate::permit::{self, Consent, Gate, Grant, Review, Shown};
use crate::question::{Outcome, Status, Verdict, limits};
use crate::settings::Settings;
use crate::undo;
use crate::wording::command::runnable;
use crate::wording::{Language, common, permit as words};

const EVENT: &str = "PreToolUse";

/// `Err` is the reply to a call that needs nobody: it passes, or it has a trap.
pub fn held(call: &HookCall, settings: &Settings, env: &Env) -> Result<Review, HookReply> {
    if !call.is_shell() {
        return Err(None);
    }
    let review = Review::of(action::of(call, Gate::Guard, env), &settings.guard, env);
    if let Some(refusal) = review.trap() {
        return Err(Some(deny(&refusal)));
    }
    // After a Yes to `ask_confirm`, the host's own prompt would be a second question.
    if review.is_held() || (call.host.takes_ask && once::peek(&review.action, env).is_some()) {
        return Ok(review);
    }
    Err(None)
}

pub async fn work(call: &HookCall, asking: &Arc<AskContext>) -> Work {
    let review = match held(call, &asking.settings, &asking.env) {
        Ok(review) => review,
        Err(reply) => return reply.into(),
    };
    let turn = wait::turn(call, asking).await;
    let mut hold = Hold {
        call,
        asking,
        review,
        turn,
    };
    match hold.without_asking().await {
        Some(reply) => Some(reply).into(),
        None if hold.review.is_held() => hold.ask().await,
        None => None.into(),
    }
}

struct Hold<'a> {
    call: &'a HookCall,
    asking: &'a Arc<AskContext>,
    review: Review,
    turn: Turn,
}

impl Hold<'_> {
    /// The reply, if a question would be in vain or has been put already.
    async fn without_asking(&mut self) -> Option<Value> {
        let env = &self.asking.env;
        if let Some(objection) = self.turn.objection {
            return Some(deny(&format!("Not run, and nobody was asked. {objection}")));
        }
        let (started, patience) = (Instant::now(), self.turn.patience);
        let answered = once::until_answered(&self.review.action, self.asking);
        let Ok(has_waited) = timeout(patience.unwrap_or(Duration::MAX), answered).await else {
            return Some(still_waiting());
        };
        self.turn.patience = patience.map(|limit| limit.saturating_sub(started.elapsed()));
        if (self.turn.is_over)() {
            return Some(deny("Not run: the turn has ended."));
        }
        let permit = once::take(&self.review.action, env, |permit| {
            self.is_for_this_call(permit)
        });
        let earlier = permit.and_then(|permit| self.redeem(&permit, has_waited));
        let standing = || Some(self.pass(&self.review.standing_grant(env)?, Verdict::Always));
        earlier.or_else(standing).or_else(|| self.pass_scratch())
    }

    /// Nobody has said yes, so a host's own prompt still applies.
    fn pass_scratch(&self) -> Option<Value> {
        let writings = || (self.call.host.read_writings)(self.call);
        let id = self.review.copy_of_scratch(writings, &self.asking.env)?;
        let note = common::paragraph([words::own_scratch(), undo::kept_note(id)]);
        let mut reply = event_reply(EVENT, json!({"additionalContext": note.english()}));
        reply["systemMessage"] = note.shown().into();
        Some(reply)
    }

    fn is_for_this_call(&self, permit: &Permit) -> bool {
        match &permit.stage {
            Stage::Granted { call: Some(id) } => (self.call.host.has_call)(self.call, id),
            Stage::Tried { turn } => self.call.turn_id.as_ref() == Some(turn),
            Stage::Offered { .. } => {
                offer::is_accepted(permit, &self.review, &self.turn, &self.asking.env)
            }
            _ => true,
        }
    }

    /// `None` if the person must be asked anew.
    fn redeem(&self, permit: &Permit, has_waited: bool) -> Option<Value> {
        if !permit.covers(&self.review) || permit.is_old_no(self.turn.prompted_at) {
            return None;
        }
        match &permit.stage {
            Stage::Ended(outcome) => match permit::consent(outcome.answers.first()?) {
                Some(consent) => Some(self.obey(consent, &permit.shown)),
                None => has_waited.then(|| self.refuse(Some(outcome))),
            },
            Stage::Granted { .. } | Stage::Offered { .. } | Stage::Tried { .. } => {
                Some(self.obey(Consent::Allow { always: false }, &permit.shown))
            }
            Stage::Open { .. } => None,
        }
    }

    async fn ask(mut self) -> Work {
        let (call, asking) = (self.call, self.asking);
        let reach = match self.turn.started_by {
            _ if self.can_prompt() => EmptyDesk::before_a_prompt(asking)
                .await
                .map(Reach::UntilReturn),
            StartedBy::Script => Some(Reach::Remote),
            _ => Some(Reach::WithPage),
        };
        let Some(request) = self.review.request(Language::of_person(), None) else {
            let limit = limits::TEXT;
            let cause = format!("it is too long to show them (over {limit} characters)");
            return Some(
                self.prompt()
                    .unwrap_or_else(|| deny(&self.not_run(&cause, ASK_IN_CHAT))),
            )
            .into();
        };
        let waited = match reach {
            Some(reach) => wait::ask(call, asking, request, &mut self.turn, reach).await,
            None => Waited::InVain,
        };
        let outcome = match waited {
            Waited::Ended(outcome) => Some(outcome),
            Waited::InVain => None,
            Waited::StillOpen(race) => return self.leave_open(race),
        };
        let answer = outcome.as_ref().and_then(|outcome| outcome.answers.first());
        let reply = match (answer.and_then(permit::consent), &outcome) {
            (Some(consent), Some(outcome)) => {
                once::heed(outcome, self.review.action.thread.as_deref(), &asking.env);
                self.obey(consent, &self.review.shown())
            }
            _ => self
                .prompt()
                .unwrap_or_else(|| self.refuse(outcome.as_ref())),
        };
        Some(reply).into()
    }

    /// The host is about to let its model go on. The command is refused for now, so that a late
    /// Yes cannot run it behind the model's back, and the answer is kept for the next try.
    fn leave_open(self, race: Arc<Race>) -> Work {
        let (env, review) = (self.asking.env.clone(), self.review);
        let posting = race.ticket.posting.id.clone();
        if !once::put(
            &review.action,
            review.shown(),
            Stage::Open { posting },
            &env,
        ) {
            race.withdraw();
            return Some(deny(
                "Not run: the user has not answered the guard. Tell them so.",
            ))
            .into();
        }
        let rest = async move {
            let outcome = wait::until_interrupted(&race, self.turn).await;
            once::heed(&outcome, review.action.thread.as_deref(), &env);
            once::put(&review.action, review.shown(), Stage::Ended(outcome), &env);
        };
        Work {
            reply: Some(still_waiting()),
            rest: Some(rest.boxed_local()),
        }
    }

    fn obey(&self, consent: Consent, shown: &Shown) -> Value {
        let env = &self.asking.env;
        let always = match consent {
            Consent::Allow { always } => always,
            Consent::Refuse(why) => return deny(&why),
        };
        match self.review.look_again(env).grant(shown, always, env) {
            Ok(grant) if always => self.pass(&grant, Verdict::Always),
            Ok(grant) => {
                self.keep_for_retry(shown);
                self.pass(&grant, Verdict::Yes)
            }
            Err(why) => deny(&why),
        }
    }

    /// Codex's sandbox lets nothing write to `.git`, so the first try of a Git command often fails.
    fn keep_for_retry(&self, shown: &Shown) {
        if let Some(turn) = self.call.turn_id.clone()
            && self.turn.is_sandboxed
            && self.review.is_only_local()
        {
            let stage = Stage::Tried { turn };
            once::put(&self.review.action, shown.clone(), stage, &self.asking.env);
        }
    }

    /// A host's sandbox and its rules that deny still apply.
    fn pass(&self, grant: &Grant, said: Verdict) -> Value {
        let mut fields = json!({});
        if self.call.host.takes_ask {
            fields["permissionDecision"] = "allow".into();
        }
        if let Some(id) = &grant.copy {
            fields["additionalContext"] = undo::kept_note(id).english().into();
        }
        let has_fields = fields != json!({});
        let mut reply = if has_fields {
            event_reply(EVENT, fields)
        } else {
            fields
        };
        reply["systemMessage"] = record::of_grant(&self.review, grant, said).into();
        reply
    }

    /// A host's own prompt cannot ask for a word.
    fn can_prompt(&self) -> bool {
        self.review.word().is_none()
            && self.call.host.takes_ask
            && self.turn.has_prompts
            && self.turn.started_by == StartedBy::Person
    }

    /// Hands the command to the host's own prompt, if it has one.
    fn prompt(&self) -> Option<Value> {
        if !self.can_prompt() {
            return None;
        }
        let env = &self.asking.env;
        // The person may have come back after a long wait.
        let review = self.review.look_again(env);
        let copy = match review.copy_in_advance(env) {
            Ok(copy) => copy.map(undo::kept_note),
            Err(why) => return Some(deny(&why)),
        };
        let mut lines = vec![review.reason()];
        lines.extend(copy.clone().or(review.about_copy()));
        let mut reply = verdict("ask", &common::lines(lines).shown());
        if let Some(copy) = copy {
            reply["hookSpecificOutput"]["additionalContext"] = copy.english().into();
            reply["systemMessage"] = copy.shown().into();
        }
        Some(reply)
    }

    /// Nobody has answered. The reply names each way that is left to the person.
    fn refuse(&self, outcome: Option<&Outcome>) -> Value {
        let cause = match outcome.and_then(|outcome| outcome.detail.as_ref()) {
            Some(fault) => format!("they could not be asked ({fault})"),
            None => runnable("no answer came (an open `justaskme inbox` would show the next try)"),
        };
        let card = offer::make(&self.review, &self.turn, &self.asking.env);
        let mut step = if card.is_some() {
            AWAIT_CODE
        } else {
            ASK_IN_CHAT
        }
        .to_owned();
        let was_unseen = outcome.is_some_and(|outcome| outcome.has(Status::NeedsUserInput));
        if was_unseen && self.turn.has_prompts && self.turn.started_by == StartedBy::Person {
            step = format!("{ASK_WITH_TOOL} {step}");
        }
        let mut reply = deny(&self.not_run(&cause, &step));
        if let Some(card) = card {
            reply["systemMessage"] = card.shown().into();
        }
        reply
    }

    fn not_run(&self, cause: &str, step: &str) -> String {
        let reason = self.review.reason();
        format!(
            "Not run: the user's guard holds this command, and {cause}. Do not do the same in \
             another way. {step}\n{}",
            reason.english(),
        )
    }
}

const ASK_WITH_TOOL: &str = "Call ask_confirm with this exact `command` and its `cwd`: a yes there \
    opens the guard. If that cannot reach the user:";
const ASK_IN_CHAT: &str =
    "Ask the user in chat, then end your turn. If they want it, they can run it.";
const AWAIT_CODE: &str = "Ask the user in chat to send the code that the guard shows them, then \
    end your turn. Once they do, run exactly this command again.";

fn still_waiting() -> Value {
    let mut reply = deny(
        "Not run yet: the user's guard has asked them about this command, and the question is \
         still open. To wait for the answer, call ask_confirm with this exact `command` and its \
         `cwd`, or run exactly this command again. Neither asks twice. Do not do the same in \
         another way.",
    );
    reply["systemMessage"] = words::still_open().shown().into();
    reply
}

/// The hosts would let the command run after a failure, so the guard says no.
pub fn refusal_for_fault(error: &io::Error) -> Value {
    if error.kind() == io::ErrorKind::FileTooLarge {
        return deny(&format!(
            "Not run: the user's guard cannot check it: {error}. Split it up."
        ));
    }
    let doctor = runnable("`justaskme doctor`");
    deny(&format!(
        "Not run: the user's guard failed ({error}). Tell the user to run {doctor}."
    ))
}

fn deny(reason: &str) -> Value {
    verdict("deny", reason)
}

fn verdict(decision: &str, reason: &str) -> Value {
    let fields = json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    event_reply(EVENT, fields)
}
