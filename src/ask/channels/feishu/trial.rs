//! The channel outside a race: proving an app, learning who the user is, and trying a card.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::mpsc;

use super::link::Link;
use super::responder::Responder;
use super::wire::{Api, App, Error, Text};
use super::{Office, deliver, not_set_up, read_settings};
use crate::ask::board::{Board, Posting};
use crate::ask::{Desk, Ticket, random_hex};
use crate::disk;
use crate::env::Env;
use crate::error::Failure;
use crate::question::{Choice, Kind, Outcome, Question, Request, Status, Tool};

/// Proves an app's id and secret.
pub async fn verify(env: &Env, app: &App) -> Result<(), Failure> {
    Ok(Api::new(env, app.clone())?.sign_in().await?)
}

/// A connection that waits for someone to send the bot a code.
pub struct Pairing {
    pub code: String,
    link: Link,
    senders: mpsc::Receiver<String>,
}

impl Pairing {
    pub async fn connect(desk: &Arc<Desk>, app: App) -> anyhow::Result<Self> {
        // Anyone in the organisation may write to the bot, but only the user sees the code.
        let code = random_hex(4)?;
        let (found, senders) = mpsc::channel(1);
        let wanted = code.clone();
        let listener = move |text: &Text| {
            let words = text.words.as_deref().unwrap_or_default();
            let is_code = words.trim().eq_ignore_ascii_case(&wanted);
            is_code && found.try_send(text.sender.clone()).is_ok()
        };
        let office = Office::new(desk, app).map_err(Failure::from)?;
        let link = Link::open(Responder::new(office).with_listener(listener));
        link.up().await.map_err(Failure::from)?;
        Ok(Self {
            code,
            link,
            senders,
        })
    }

    /// The open_id of whoever sends the code.
    pub async fn sender(mut self) -> Result<String, Failure> {
        tokio::select! {
            Some(sender) = self.senders.recv() => Ok(sender),
            error = self.link.down() => Err(error.into()),
        }
    }
}

/// Asks a question in Feishu alone, and leaves no history. `stop` withdraws it.
pub async fn try_card(
    desk: &Arc<Desk>,
    timeout: Duration,
    on_sent: impl FnOnce() + Send,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<Outcome> {
    anyhow::ensure!(read_settings(&desk.env)?.is_set_up(), not_set_up());
    let ticket = Arc::new(Ticket::new(test_posting(&desk.env, timeout)?));
    let board = Board::in_data_dir(&desk.env.data_dir()?);
    let posted = ticket.post(&board);
    posted.map_err(|error| disk::Action::WriteIn.failed(board.folder(), &error))?;
    let bell = desk.bell(&board);
    let ending = async {
        tokio::select! {
            () = bell.on_each_ring(|| ticket.check_board()) => {}
            () = tokio::time::sleep(timeout) => ticket.end(Status::Timeout, None),
            () = stop => ticket.end(Status::Cancelled, None),
        }
        std::future::pending::<Result<(), Error>>().await
    };
    let delivered = tokio::select! {
        delivered = deliver(desk, &ticket, on_sent) => delivered,
        never = ending => never,
    };
    ticket.end(Status::Cancelled, None);
    ticket.take_down();
    delivered.map_err(Failure::from)?;
    Ok(ticket.settled().await)
}

fn test_posting(env: &Env, timeout: Duration) -> anyhow::Result<Posting> {
    let text = "This is a test. Tap the button to show that your answers get through.";
    let question = Question {
        custom_reply: false,
        takes_note: false,
        ..Question::new(text, Kind::Choice, vec![Choice::labelled("It works")])
    };
    let asked_at = Timestamp::now();
    Ok(Posting {
        id: random_hex(5)?,
        request: Request::new(Tool::AskChoice, question, []),
        agent: "justaskme".into(),
        folder: env.cwd().to_string_lossy().as_ref().into(),
        asked_at,
        expires_at: asked_at.checked_add(timeout)?,
    })
}
