//! What one request's page does with each HTTP request that was admitted.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use tokio_util::sync::CancellationToken;

use super::answers::Answers;
use super::asked::{Asked, Sent};
use super::form::{Post, Submit};
use super::pass::Pass;
use super::port;
use super::uploads::Uploads;
use super::view::{self, PageView, Showing};
use crate::ask::board::Board;
use crate::ask::{Delivery, Fate};
use crate::error::Failure;
use crate::picture::{self, Picture, Refusal};
use crate::process::lock;
use crate::question::{self, Outcome, limits};
use crate::text::{one_line, shorten};
use crate::wording::{Part, Text, page as words};

/// Room for the longest answer and note, in four-byte characters, percent-encoded.
const BYTES_PER_QUESTION: usize = 2 << 20;
/// Browsers give up on a request that stays silent for minutes.
const LONGEST_POLL: Duration = Duration::from_secs(25);

/// What all the forms of one page share.
#[derive(Clone)]
pub struct PageSetup {
    /// Lets our own style and script run, and no other.
    pub nonce: String,
    pub typing_guard_ms: u64,
    pub data_dir: Option<PathBuf>,
}

pub struct Handler {
    /// The last part of its address: a token, or the id of a question on the standing page.
    pub name: String,
    /// With one, the address alone admits only the first browser.
    pub pass: Option<Pass>,
    setup: PageSetup,
    asked: Asked,
    visited: CancellationToken,
    state: Mutex<State>,
}

struct State {
    /// What the person has entered, for a reload or another tab.
    answers: Answers,
    uploads: Uploads,
    /// The form that settled the request, and where that went. A double click posts it twice.
    winner: Option<(Post, Sent)>,
}

impl Handler {
    pub fn new(asked: Asked, name: String, setup: PageSetup) -> Self {
        let state = State {
            answers: Answers::blank(&asked.posting().request),
            uploads: Uploads::new(setup.data_dir.as_deref()),
            winner: None,
        };
        Self {
            name,
            pass: None,
            setup,
            asked,
            visited: CancellationToken::new(),
            state: Mutex::new(state),
        }
    }

    pub fn lets_agent_act(&self) -> bool {
        self.asked.posting().lets_agent_act()
    }

    pub fn has_unsent_words(&self) -> bool {
        let state = lock(&self.state);
        let mut lines = state.answers.lines.iter();
        state.winner.is_none() && lines.any(|line| line.draft.has_own_content())
    }

    pub fn has_draft(&self) -> bool {
        let state = lock(&self.state);
        state
            .answers
            .lines
            .iter()
            .any(|line| !line.draft.is_blank())
    }

    /// Resolves once the page has been fetched.
    pub async fn visited(&self) {
        self.visited.cancelled().await;
    }

    /// `parent` is the part of the path before this form's name, and `route` the part after it.
    pub async fn respond(&self, parent: &str, route: &str, request: Request) -> Response {
        let address = &format!("{parent}/{}", self.name);
        let parts = route.split_once('/').unwrap_or((route, ""));
        let lacks_proof = |pass: &Pass| !pass.takes_post(request.headers());
        let is_refused = request.method() == Method::POST && self.pass.iter().any(lacks_proof);
        let response = match (parts, request.method()) {
            _ if is_refused => port::refuse_unadmitted(request).await,
            (("", ""), &Method::GET | &Method::HEAD) => self.show(address).await,
            (("", ""), &Method::POST) => self.receive(address, request).await,
            (("ending", ""), &Method::GET) => self.await_ending(address).await,
            (("receipt", ""), &Method::GET) => {
                let receipt = self.receipt(address).await;
                receipt.unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
            }
            (("images", which), &Method::GET) => serve(self.image(which).await.as_ref()),
            (("uploads", ""), &Method::POST) => self.receive_picture(request).await,
            (("uploads", id), &Method::GET | &Method::HEAD) => {
                serve(lock(&self.state).uploads.get(id).as_deref())
            }
            _ => StatusCode::NOT_FOUND.into_response(),
        };
        // With no script, Back is the way to one's text once the port has closed. That needs a copy.
        let may_keep = route.is_empty() && !self.request().has_secret() && self.pass.is_none();
        port::guarded(response, &self.setup.nonce, may_keep)
    }

    fn request(&self) -> &question::Request {
        &self.asked.posting().request
    }

    async fn show(&self, address: &str) -> Response {
        self.visited.cancel();
        let receipt = self.receipt(address).await;
        receipt.unwrap_or_else(|| self.draw(address, &lock(&self.state).answers))
    }

    async fn receive(&self, address: &str, request: Request) -> Response {
        let count = self.request().questions().len();
        let Ok(body) = axum::body::to_bytes(request.into_body(), count * BYTES_PER_QUESTION).await
        else {
            let refusal = words::too_large(limits::ANSWER).to(self.request().language());
            return (StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response();
        };
        match Post::read(&body, count) {
            Some(form) => {
                let response = self.submit(address, &form);
                let has_won =
                    matches!(&lock(&self.state).winner, Some((winner, _)) if *winner == form);
                if has_won && let Some(receipt) = self.receipt(address).await {
                    return receipt;
                }
                response
            }
            None => (StatusCode::BAD_REQUEST, words::wrong_form().shown() + "\n").into_response(),
        }
    }

    fn submit(&self, address: &str, form: &Post) -> Response {
        let mut state = lock(&self.state);
        let mut answers = state.answers.clone();
        answers.enter(form);
        if self.asked.outcome().is_none() {
            let outcome = answers.act(self.request(), form.action);
            let mut kept = answers.to_keep(self.request());
            let stored = match outcome {
                Some(outcome) => self.settle(outcome, &mut state.uploads).map(|sent| {
                    state.winner = sent.map(|sent| (form.clone(), sent));
                    sent.is_some()
                }),
                None => (self.save_progress(&answers, &mut state.uploads)).map(|()| true),
            };
            // What did not go out must not show as saved.
            if !matches!(stored, Ok(true)) {
                let each = kept.lines.iter_mut().zip(&state.answers.lines);
                each.for_each(|(line, old)| line.keep_saved_as_in(old));
            }
            state.answers = kept.to_keep(self.request());
            if let Err(Failure { message, fix, .. }) = stored {
                let refusal = words::cannot_send(message, fix).to(self.request().language());
                return (StatusCode::INTERNAL_SERVER_ERROR, refusal).into_response();
            }
        } else if matches!(form.action, Submit::Edit(_)) {
            // A sentence that was finished after the end is still the person's to copy.
            state.answers = answers.to_keep(self.request());
        }
        if let Submit::Edit(at) = form.action {
            if answers.lines[at].is_later(form.edited_at[at]) {
                return StatusCode::CONFLICT.into_response();
            }
            return StatusCode::NO_CONTENT.into_response();
        }
        self.draw(address, &answers)
    }

    fn settle(&self, mut outcome: Outcome, uploads: &mut Uploads) -> Result<Option<Sent>, Failure> {
        uploads.store(&mut outcome.answers)?;
        let sent = self.asked.settle(outcome)?;
        if sent.is_some() {
            uploads.clear();
        }
        Ok(sent)
    }

    fn save_progress(&self, answers: &Answers, uploads: &mut Uploads) -> Result<(), Failure> {
        let mut progress = answers.progress();
        uploads.store(progress.answers.iter_mut().flatten())?;
        self.asked.save_progress(progress)
    }

    /// `which` is two positions, so no request can name a file.
    async fn image(&self, which: &str) -> Option<Picture> {
        let (question, image) = which.split_once('-')?;
        let question = self
            .request()
            .questions()
            .get(question.parse::<usize>().ok()?)?;
        let path = question
            .images
            .get(image.parse::<usize>().ok()?)?
            .path
            .clone();
        let opened = tokio::task::spawn_blocking(move || Picture::open(&path));
        opened.await.ok()?.ok()
    }

    /// Replies with the picture's id, or with why it was refused.
    async fn receive_picture(&self, request: Request) -> Response {
        let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        let name = query.map(|(_, name)| shorten(&one_line(&name), 80)).next();
        let body = axum::body::to_bytes(request.into_body(), picture::MOST_BYTES + 1).await;
        let judged = body.map_or(Err(Refusal::TooLarge), |it| Picture::from_bytes(it.into()));
        let state = &mut *lock(&self.state);
        let added = (judged.map_err(|why| why.explain(name.unwrap_or_default())))
            .map(|picture| state.uploads.add(picture, &state.answers));
        let refuse = |why: Text| {
            (
                StatusCode::UNPROCESSABLE_ENTITY,
                why.to(self.request().language()),
            )
        };
        added.map_err(refuse).into_response()
    }

    /// The script waits here to hear that the request was settled, or that its deadline has moved.
    async fn await_ending(&self, address: &str) -> Response {
        let _ = tokio::time::timeout(LONGEST_POLL, self.asked.news()).await;
        if self.asked.outcome().is_some() {
            return self.draw(address, &lock(&self.state).answers);
        }
        let left_ms = view::time_until(self.asked.expires_at()).as_millis();
        (StatusCode::NO_CONTENT, [("left-ms", left_ms.to_string())]).into_response()
    }

    /// If the request was settled here. For a late answer, it waits to hear what came of that.
    async fn receipt(&self, address: &str) -> Option<Response> {
        let sent = lock(&self.state).winner.as_ref()?.1;
        let outcome = self.asked.outcome()?;
        let delivery = match sent {
            Sent::ToCall => None,
            Sent::Late(number) => Some(self.delivery(number).await),
        };
        let screen = Showing::Receipt(&outcome, delivery);
        Some(self.page(address, StatusCode::OK, &screen))
    }

    async fn delivery(&self, number: usize) -> Delivery {
        let Some(data_dir) = &self.setup.data_dir else {
            return Fate::Sending.into();
        };
        let board = Board::in_data_dir(data_dir);
        board.delivery_soon(&self.asked.posting().id, number).await
    }

    fn draw(&self, address: &str, answers: &Answers) -> Response {
        let outcome = self.asked.outcome();
        let (status, screen) = match &outcome {
            Some(outcome) => (StatusCode::GONE, Showing::Closed(answers, outcome)),
            None if answers.has_problem() => {
                (StatusCode::UNPROCESSABLE_ENTITY, Showing::Open(answers))
            }
            None => (StatusCode::OK, Showing::Open(answers)),
        };
        self.page(address, status, &screen)
    }

    fn page(&self, address: &str, status: StatusCode, screen: &Showing) -> Response {
        let view = PageView {
            posting: self.asked.posting(),
            expires_at: self.asked.expires_at(),
            is_correction: self.asked.is_correction(),
            address,
            nonce: &self.setup.nonce,
            proof: self.pass.as_ref().and_then(Pass::give_proof),
            typing_guard_ms: self.setup.typing_guard_ms,
        };
        (status, Html(view.document(screen).into_string())).into_response()
    }
}

pub fn serve(picture: Option<&Picture>) -> Response {
    let Some(picture) = picture else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = [(header::CONTENT_TYPE, picture.format().media_type())];
    (kind, picture.bytes().to_vec()).into_response()
}
