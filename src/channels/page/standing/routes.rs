//! What the standing page does with each HTTP request.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::{Request, State};
use axum::handler::Handler as _;
use axum::http::{Method, StatusCode};
use axum::response::sse::{Event, Sse};
use axum::response::{Html, IntoResponse, Redirect, Response};
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};

use super::{Inbox, join};
use crate::channels::page::port;
use crate::channels::page::view::inbox::{self as view, InboxView};
use crate::disk;
use crate::process::lock;
use crate::wording::inbox_page as words;

pub async fn serve(listener: TcpListener, inbox: Arc<Inbox>) {
    let _ = axum::serve(listener, admit.with_state(inbox).into_make_service()).await;
}

async fn admit(State(inbox): State<Arc<Inbox>>, request: Request) -> Response {
    if let Some(refusal) = port::refuse_foreign(request.headers()) {
        return refusal;
    }
    let path = request.uri().path().trim_start_matches('/').to_owned();
    let (key, route) = path.split_once('/').unwrap_or((&path, ""));
    let response = if key == join::PATH && inbox.files.take_visitor(route) {
        let keys = inbox.access.keys().ok();
        serde_json::json!(keys).to_string().into_response()
    } else if let Some(admitted) = inbox.access.admit(key, request.headers()) {
        match admitted.is_guest && inbox.lets_agent_act(route, &request) {
            true => (
                StatusCode::FORBIDDEN,
                words::not_for_guests().shown() + "\n",
            )
                .into_response(),
            false => admitted.with(inbox.respond(&format!("/{key}"), route, request).await),
        }
    } else {
        (StatusCode::NOT_FOUND, words::not_admitted().shown() + "\n").into_response()
    };
    // A copy in the browser's cache would put its address on disk.
    port::guarded(response, &inbox.setup.nonce, false)
}

impl Inbox {
    fn lets_agent_act(&self, route: &str, request: &Request) -> bool {
        let handler = lock(&self.questions).handler(route.split('/').next().unwrap_or(route));
        request.method() == Method::POST && handler.is_some_and(|handler| handler.lets_agent_act())
    }

    async fn respond(&self, address: &str, route: &str, request: Request) -> Response {
        let (name, rest) = route.split_once('/').unwrap_or((route, ""));
        let handler = lock(&self.questions).handler(name);
        match (handler, request.method(), name, rest) {
            (Some(_), &Method::POST, id, "dismiss") => {
                lock(&self.questions).dismiss(id);
                self.changed.notify_one();
                StatusCode::NO_CONTENT.into_response()
            }
            (Some(handler), ..) => handler.respond(address, rest, request).await,
            (None, &Method::GET | &Method::HEAD, "", "") => self.show(address, &request),
            (None, &Method::GET, "events", "") => self.connect(),
            (None, &Method::GET, "history", "") => self.show_history(),
            _ => (StatusCode::NOT_FOUND, words::is_gone().shown() + "\n").into_response(),
        }
    }

    fn show(&self, address: &str, request: &Request) -> Response {
        let questions = lock(&self.questions);
        // The list is the same for every address, so its links cannot be paths.
        let linked = (request.uri().query()).and_then(|query| query.strip_prefix("question="));
        if let Some(id) = linked.filter(|id| questions.handler(id).is_some()) {
            return Redirect::to(&format!("{address}/{id}")).into_response();
        }
        let view = InboxView {
            nonce: &self.setup.nonce,
            run_id: &self.run_id,
            typing_guard_ms: self.setup.typing_guard_ms,
        };
        Html(
            view.document(&questions.listed(), &questions.notices)
                .into_string(),
        )
        .into_response()
    }

    fn show_history(&self) -> Response {
        let shown = match self.history.read() {
            Ok(snapshot) => view::history(snapshot.entries().take(view::MOST_PAST)),
            Err(error) => view::trouble(&disk::Action::Read.failed(&self.history.path(), &error)),
        };
        Html(shown.into_string()).into_response()
    }

    /// Sends the list whenever it changes. The first comes once this tab counts as a person.
    fn connect(&self) -> Response {
        let tab = Tab {
            list: self.list.subscribe(),
            changed: self.changed.clone(),
        };
        self.has_new_tab.store(true, Ordering::Relaxed);
        self.changed.notify_one();
        let lists = futures_util::stream::unfold(tab, |mut tab| async move {
            tab.list.changed().await.ok()?;
            let list = serde_json::json!(*tab.list.borrow_and_update()).to_string();
            Some((Ok::<_, Infallible>(Event::default().data(list)), tab))
        });
        Sse::new(lists).into_response()
    }
}

struct Tab {
    list: watch::Receiver<String>,
    changed: Arc<Notify>,
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.changed.notify_one();
    }
}
