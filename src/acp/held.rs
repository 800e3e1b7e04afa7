//! The forms that we hold for the agent. Each gets exactly one response.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::AbortHandle;
use tokio_util::sync::CancellationToken;

use super::form::{AgentForm, cancel, is_agents_own};
use super::to_agent::ToAgent;
use crate::ask::board::{Board, OnBoard};
use crate::ask::{AskContext, Asker, Race};
use crate::process::lock;
use crate::question::{Outcome, Status};

const MOST_OPEN: usize = 64;
const MOST_TAKEN: usize = 1024;

/// Something whose end withdraws a form.
#[derive(PartialEq, Eq)]
pub enum Scope {
    Form(Value),
    Session(Value),
    ToolCall { session: Value, id: Value },
    EditorRequest(Value),
}

impl Scope {
    fn all_of(id: &Value, params: &Value) -> Vec<Self> {
        let given = |key| Some(params[key].clone()).filter(|value: &Value| !value.is_null());
        let tool_call = given("sessionId").zip(given("toolCallId"));
        let scopes = [
            Some(Self::Form(id.clone())),
            given("sessionId").map(Self::Session),
            tool_call.map(|(session, id)| Self::ToolCall { session, id }),
            given("requestId").map(Self::EditorRequest),
        ];
        scopes.into_iter().flatten().collect()
    }
}

pub struct HeldForms {
    asking: Arc<AskContext>,
    closed: CancellationToken,
    state: Mutex<State>,
}

struct State {
    /// `None` once the agent's input is closed.
    to_agent: Option<ToAgent>,
    open: HashMap<Value, Open>,
    /// Requests that the editor never saw, open or not: it must not hear of their cancellation.
    taken: VecDeque<Value>,
}

/// Dropping it withdraws the question.
struct Open {
    scopes: Vec<Scope>,
    /// `None` for a question that our MCP server owns.
    race: Option<Arc<Race>>,
    waiter: AbortHandle,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.waiter.abort();
        if let Some(race) = &self.race {
            race.withdraw();
        }
    }
}

impl HeldForms {
    pub fn new(asking: Arc<AskContext>, to_agent: ToAgent) -> Arc<Self> {
        Arc::new(Self {
            asking,
            closed: CancellationToken::new(),
            state: Mutex::new(State {
                to_agent: Some(to_agent),
                open: HashMap::new(),
                taken: VecDeque::new(),
            }),
        })
    }

    /// Queues the editor's bytes for the agent, in order with our own responses.
    pub fn pass(&self, piece: Vec<u8>) {
        if let Some(to_agent) = &mut lock(&self.state).to_agent {
            to_agent.pass(piece);
        }
    }

    pub fn respond(&self, line: Vec<u8>) {
        lock(&self.state).send(line);
    }

    pub fn take(self: &Arc<Self>, id: Value, params: &Value, asker: Asker) {
        let mut state = lock(&self.state);
        state.taken.push_front(id.clone());
        state.taken.truncate(MOST_TAKEN);
        if state.to_agent.is_none() {
            return;
        }
        let opened = match state.open.len() {
            MOST_OPEN.. => Err(format!("{MOST_OPEN} questions are open already")),
            _ => self.open(&id, params, asker),
        };
        match opened {
            Ok(open) => drop(state.open.insert(id, open)),
            Err(reason) => {
                log::warn!("The agent's form was cancelled unseen: {reason}.");
                state.respond(&id, cancel());
            }
        }
    }

    fn open(self: &Arc<Self>, id: &Value, params: &Value, asker: Asker) -> Result<Open, String> {
        let scopes = Scope::all_of(id, params);
        if let Some((board, question)) = self.hand_back(params) {
            let waiter = self.respond_with(id, async move {
                while matches!(board.state(&question), OnBoard::Open(_)) {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
                cancel()
            });
            let race = None;
            return Ok(Open {
                scopes,
                race,
                waiter,
            });
        }
        let form = AgentForm::read(params)?;
        let timeout = asker.timeout.min(form.time_limit.unwrap_or(Duration::MAX));
        let race = Race::start(
            &self.asking,
            form.request.clone(),
            Asker { timeout, ..asker },
        );
        let started = race.map_err(|error| error.to_string())?;
        started.fall_back(true);
        let race = Some(started.clone());
        let waiter = self.respond_with(id, async move {
            let outcome = started.collect().await;
            warn_if_unseen(&form, &outcome);
            form.response(&outcome)
        });
        Ok(Open {
            scopes,
            race,
            waiter,
        })
    }

    /// A card of our own MCP server stands for a question that is on the board already. The
    /// server is told to offer it as it would with no form, and the card waits until that is over.
    fn hand_back(&self, params: &Value) -> Option<(Board, String)> {
        let board = self.asking.board().filter(|_| !is_agents_own(params))?;
        let question = board.report_unseen(params["message"].as_str()?)?;
        Some((board, question))
    }

    fn respond_with(
        self: &Arc<Self>,
        id: &Value,
        result: impl Future<Output = Value> + Send + 'static,
    ) -> AbortHandle {
        let (held, id) = (self.clone(), id.clone());
        let waiter = tokio::spawn(async move {
            let result = result.await;
            let mut state = lock(&held.state);
            if state.open.remove(&id).is_some() {
                state.respond(&id, result);
            }
        });
        waiter.abort_handle()
    }

    pub fn withdraw(&self, scope: &Scope) {
        lock(&self.state).withdraw(|open| open.scopes.contains(scope));
    }

    pub fn is_waiting(&self) -> bool {
        !lock(&self.state).open.is_empty()
    }

    pub fn was_taken(&self, id: &Value) -> bool {
        let state = lock(&self.state);
        state.open.contains_key(id) || state.taken.contains(id)
    }

    /// The agent has used this id again, so no old answer may be sent under it.
    pub fn forget(&self, id: &Value) {
        let mut state = lock(&self.state);
        state.taken.retain(|taken| taken != id);
        state.open.remove(id);
    }

    /// Withdraws every question, and ends the agent's input. `last` has no line break, so nothing
    /// of ours may follow it.
    pub fn close_after(&self, last: Vec<u8>) {
        let mut state = lock(&self.state);
        state.withdraw(|_| true);
        if let Some(mut to_agent) = state.to_agent.take() {
            to_agent.pass(last);
        }
        self.closed.cancel();
    }

    pub async fn closed(&self) {
        self.closed.cancelled().await;
    }
}

impl State {
    fn send(&mut self, line: Vec<u8>) {
        if let Some(to_agent) = &mut self.to_agent {
            to_agent.respond(line);
        }
    }

    fn respond(&mut self, id: &Value, result: Value) {
        let response = json!({"jsonrpc": "2.0", "id": id, "result": result});
        self.send(format!("{response}\n").into());
    }

    fn withdraw(&mut self, is_affected: impl Fn(&Open) -> bool) {
        let withdrawn = self.open.extract_if(|_, open| is_affected(open));
        for id in Vec::from_iter(withdrawn.map(|(id, _)| id)) {
            self.respond(&id, cancel());
        }
    }
}

/// The response cannot say why it is `cancel`, so the editor's log must.
fn warn_if_unseen(form: &AgentForm, outcome: &Outcome) {
    if !matches!(
        outcome.status(),
        Status::NeedsUserInput | Status::Unsupported
    ) {
        return;
    }
    let cure = if form.request.has_secret() {
        "A secret is asked for in the browser only: set `fallback` to `http`."
    } else {
        "Keep `justaskme inbox` open or set up a chat, and leave `fallback` at `auto` or `http`."
    };
    let cure = crate::wording::command::runnable(cure);
    log::warn!("The agent's question was cancelled because it could reach nobody. {cure}");
}
