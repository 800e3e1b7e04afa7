//! A hook's request in the race, for as long as the host can use the answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::HookCall;
use super::desk::EmptyDesk;
use crate::ask::{AskContext, Asker, Occasion, Race};
use crate::away;
use crate::hosts::turn::{StartedBy, Turn};
use crate::question::{Outcome, Request, Status};

const TURN_CHECK: Duration = Duration::from_millis(200);
const QUEUE_CHECK: Duration = Duration::from_secs(1);
/// The reply that started a very short turn still counts as queued, until its server next looks.
const TIME_TO_NOTE_ARRIVAL: Duration = Duration::from_secs(3);

/// Where a request is offered. Each includes the inbox, the standing page and the chats.
pub enum Reach {
    /// The host shows its own prompt meanwhile.
    BesidePrompt,
    /// The host's screen waits for the hook, so only until the person is back.
    UntilReturn(EmptyDesk),
    /// The same, or until a late answer or a correction waits for this turn to end.
    UntilReturnOrReply(EmptyDesk),
    /// Also on a page that opens for it.
    WithPage,
    /// A script has nobody at its screen.
    Remote,
}

/// The turn that the call holds up. Its prompt may show that the person is back.
pub async fn turn(call: &HookCall, asking: &AskContext) -> Turn {
    let mut turn = (call.host.read_turn)(call, &asking.env);
    turn.patience = turn.patience.map(|limit| asking.long_wait(limit));
    away::end_at_prompt(&asking.env, &asking.settings, turn.prompted_at).await;
    turn
}

pub enum Waited {
    Ended(Outcome),
    /// Nothing was asked, or the answer came too late to be used.
    InVain,
    /// The turn's `patience` has run out, or the turn has ended without its command.
    StillOpen(Arc<Race>),
}

impl Waited {
    /// For a turn that has no `patience`.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Ended(outcome) => Some(outcome),
            Self::InVain | Self::StillOpen(_) => None,
        }
    }
}

pub async fn ask(
    call: &HookCall,
    asking: &Arc<AskContext>,
    request: Request,
    turn: &mut Turn,
    reach: Reach,
) -> Waited {
    let (start, limit, patience) = (Instant::now(), turn.time_limit, turn.patience);
    let mut is_over =
        || (turn.is_over)() || limit.is_some_and(|limit| start.elapsed() > asking.long_wait(limit));
    if turn.started_by == StartedBy::Host || is_over() {
        return Waited::InVain;
    }
    let asker = Asker {
        agent: call.host.title.into(),
        folder: call.folder(&asking.env),
        thread: (call.host.read_thread)(call, &asking.env),
        timeout: Duration::from_millis(asking.settings.timeout_ms),
        hook_turn: Some(call.turn_id.clone().unwrap_or_default()),
    };
    let Ok(race) = Race::start(asking, request, asker) else {
        return Waited::InVain;
    };
    match reach {
        Reach::BesidePrompt => race.offer_beside_form(Duration::ZERO),
        Reach::UntilReturn(_) | Reach::UntilReturnOrReply(_) | Reach::Remote => {
            race.offer_alone(Occasion::BesideForm);
        }
        Reach::WithPage => race.offer_alone(Occasion::NoForm {
            is_at_desktop: true,
        }),
    }
    let person_returns = async {
        match reach {
            Reach::UntilReturn(desk) => desk.person_returns(asking).await,
            Reach::UntilReturnOrReply(desk) => tokio::select! {
                () = desk.person_returns(asking) => {}
                () = until_queued_reply(call, asking) => {}
            },
            _ => std::future::pending().await,
        }
    };
    let turn_ends = async {
        while !is_over() && patience.is_none_or(|limit| start.elapsed() < limit) {
            tokio::time::sleep(TURN_CHECK).await;
        }
    };
    let is_too_late = tokio::select! {
        biased;
        () = turn_ends => true,
        _ = race.ticket.settled() => false,
        () = person_returns => false,
    };
    if is_too_late || is_over() {
        if patience.is_some() && !(turn.is_interrupted)() {
            return Waited::StillOpen(race);
        }
        race.withdraw();
        return Waited::InVain;
    }
    // An answer that came with the person's return still wins.
    race.ticket.end(Status::Cancelled, None);
    Waited::Ended(race.collect().await)
}

/// Whether the host holds a late answer or a correction for this thread, until the turn ends.
pub async fn has_queued_reply(call: &HookCall, asking: &AskContext) -> bool {
    let (Some(board), Some(thread)) = (asking.board(), &call.session_id) else {
        return false;
    };
    if !board.has_queued_reply(thread) {
        return false;
    }
    tokio::time::sleep(TIME_TO_NOTE_ARRIVAL).await;
    board.has_queued_reply(thread)
}

async fn until_queued_reply(call: &HookCall, asking: &AskContext) {
    while !has_queued_reply(call, asking).await {
        tokio::time::sleep(QUEUE_CHECK).await;
    }
}

/// The outcome of a question that is `Waited::StillOpen`. Esc in the agent still withdraws it.
pub async fn until_interrupted(race: &Race, mut turn: Turn) -> Outcome {
    loop {
        if (turn.is_interrupted)() {
            race.withdraw();
        }
        if let Ok(outcome) = tokio::time::timeout(TURN_CHECK, race.collect()).await {
            return outcome;
        }
    }
}
