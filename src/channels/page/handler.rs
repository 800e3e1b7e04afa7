//! What one request's page does with each HTTP request that holds its token.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use tokio_util::sync::CancellationToken;

use super::answers::Answers;
use super::form::{Post, Submit};
use super::view::{PageView, Showing};
use crate::ask::{Ticket, random_hex};
use crate::process::lock;
use crate::question::limits;
use crate::wording::{Part, page as words};

/// Room for the longest answer and note, in four-byte characters, percent-encoded.
const BYTES_PER_QUESTION: usize = 2 << 20;
/// Browsers give up on a request that stays silent for minutes.
const LONGEST_POLL: Duration = Duration::from_secs(25);

pub struct Handler {
    pub token: String,
    /// Lets our own style and script run, and no other.
    nonce: String,
    typing_guard_ms: u64,
    ticket: Arc<Ticket>,
    visited: CancellationToken,
    state: Mutex<State>,
}

struct State {
    /// What the person has entered, for a reload or another tab.
    answers: Answers,
    /// The form that settled the request. A double click posts it twice.
    winner: Option<Post>,
}

impl Handler {
    pub fn new(ticket: Arc<Ticket>, typing_guard_ms: u64) -> io::Result<Self> {
        let answers = Answers::blank(ticket.request());
        Ok(Self {
            token: random_hex(16)?,
            nonce: random_hex(16)?,
            typing_guard_ms,
            ticket,
            visited: CancellationToken::new(),
            state: Mutex::new(State {
                answers,
                winner: None,
            }),
        })
    }

    /// Resolves once the page has been fetched.
    pub async fn visited(&self) {
        self.visited.cancelled().await;
    }

    pub async fn respond(&self, route: &str, request: Request) -> Response {
        let response = match (route, request.method()) {
            ("", &Method::GET | &Method::HEAD) => self.show(),
            ("", &Method::POST) => self.receive(request).await,
            ("ending", &Method::GET) => self.await_ending().await,
            _ => StatusCode::NOT_FOUND.into_response(),
        };
        let policy = format!(
            "default-src 'none'; style-src 'nonce-{0}'; script-src 'nonce-{0}'; img-src data:; \
             connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            self.nonce
        );
        // With no script, Back is the way to one's text once the port has closed. That needs a copy.
        let may_keep = route.is_empty() && !self.ticket.request().has_secret();
        let caching = if may_keep {
            "private, no-cache"
        } else {
            "no-store"
        };
        let headers = [
            (header::CONTENT_SECURITY_POLICY, policy.as_str()),
            (header::CACHE_CONTROL, caching),
            // `no-referrer` would also blank the Origin of our own form.
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        (headers, response).into_response()
    }

    fn show(&self) -> Response {
        self.visited.cancel();
        let state = lock(&self.state);
        self.draw(&state.answers, state.winner.is_some())
    }

    async fn receive(&self, request: Request) -> Response {
        let count = self.ticket.request().questions().len();
        let Ok(body) = axum::body::to_bytes(request.into_body(), count * BYTES_PER_QUESTION).await
        else {
            let refusal = words::too_large(limits::ANSWER).to(self.ticket.request().language());
            return (StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response();
        };
        match Post::read(&body, count) {
            Some(form) => self.submit(form),
            None => (StatusCode::BAD_REQUEST, words::wrong_form().shown() + "\n").into_response(),
        }
    }

    fn submit(&self, form: Post) -> Response {
        let mut state = lock(&self.state);
        let mut answers = state.answers.clone();
        answers.enter(&form);
        if self.ticket.outcome().is_none() {
            let outcome = answers.act(self.ticket.request(), form.action);
            match outcome.map(|outcome| self.ticket.settle(outcome)) {
                Some(true) => state.winner = Some(form.clone()),
                Some(false) => {}
                None => {
                    self.ticket.save_progress(answers.progress());
                    state.answers = answers.to_keep(self.ticket.request());
                }
            }
        }
        if matches!(form.action, Submit::Edit(_)) {
            return StatusCode::NO_CONTENT.into_response();
        }
        self.draw(&answers, state.winner == Some(form))
    }

    /// The script waits here to hear that the request was settled.
    async fn await_ending(&self) -> Response {
        match tokio::time::timeout(LONGEST_POLL, self.ticket.settled()).await {
            Ok(_) => self.draw(&lock(&self.state).answers, false),
            Err(_) => StatusCode::NO_CONTENT.into_response(),
        }
    }

    fn draw(&self, answers: &Answers, is_winner: bool) -> Response {
        let outcome = self.ticket.outcome();
        let (status, screen) = match &outcome {
            Some(outcome) if is_winner => (StatusCode::OK, Showing::Receipt(outcome)),
            Some(outcome) => (StatusCode::GONE, Showing::Closed(answers, outcome)),
            None if answers.has_problem() => {
                (StatusCode::UNPROCESSABLE_ENTITY, Showing::Open(answers))
            }
            None => (StatusCode::OK, Showing::Open(answers)),
        };
        let view = PageView {
            posting: &self.ticket.posting,
            nonce: &self.nonce,
            typing_guard_ms: self.typing_guard_ms,
        };
        (status, Html(view.document(&screen).into_string())).into_response()
    }
}
