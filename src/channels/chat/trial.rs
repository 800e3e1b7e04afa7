//! The channel outside a race: learning who the user is, and trying a card.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::mpsc;

use super::link::Link;
use super::platform::{Message, Platform};
use super::responder::Responder;
use super::{Chat, Error};
use crate::ask::board::{Board, Posting};
use crate::ask::{AskContext, Ticket, random_hex};
use crate::disk;
use crate::env::Env;
use crate::error::Failure;
use crate::question::{Choice, Kind, Outcome, Question, Request, Status, Tool};
use crate::wording::chat as words;

/// A connection that waits for someone to send the bot a code.
pub struct Pairing {
    pub code: String,
    chat: &'static Chat,
    link: Link,
    senders: mpsc::Receiver<String>,
}

impl Pairing {
    pub(super) async fn connect(
        chat: &'static Chat,
        asking: &Arc<AskContext>,
        platform: Arc<dyn Platform>,
    ) -> anyhow::Result<Self> {
        // Anyone in the organisation may write to the bot, but only the user sees the code.
        let code = random_hex(4)?;
        let (found, senders) = mpsc::channel(1);
        let wanted = code.clone();
        let listener = move |text: &Message| {
            let words = text.words.as_deref().unwrap_or_default();
            let is_code = words.trim().eq_ignore_ascii_case(&wanted);
            is_code && found.try_send(text.sender.clone()).is_ok()
        };
        let link =
            Link::open(Responder::new(chat.context(asking, platform)?).with_listener(listener));
        link.up().await.map_err(chat.explain)?;
        Ok(Self {
            code,
            chat,
            link,
            senders,
        })
    }

    /// The id of whoever sends the code.
    pub async fn sender(mut self) -> Result<String, Failure> {
        tokio::select! {
            Some(sender) = self.senders.recv() => Ok(sender),
            error = self.link.down() => Err((self.chat.explain)(error)),
        }
    }
}

impl Chat {
    /// Asks a question in this chat alone, and leaves no history. `stop` withdraws it.
    pub async fn try_card(
        &'static self,
        asking: &Arc<AskContext>,
        timeout: Duration,
        on_sent: impl FnOnce() + Send,
        stop: impl Future<Output = ()>,
    ) -> anyhow::Result<Outcome> {
        (self.account)(&asking.env).map_err(self.explain)?;
        let ticket = Arc::new(Ticket::new(test_posting(&asking.env, timeout)?));
        let board = Board::in_data_dir(&asking.env.data_dir()?);
        let posted = ticket.post(&board);
        posted.map_err(|error| disk::Action::WriteIn.failed(board.folder(), &error))?;
        let watcher = asking.watcher(&board);
        let ending = async {
            tokio::select! {
                () = watcher.on_each_change(|| ticket.check_board()) => {}
                () = tokio::time::sleep(timeout) => ticket.end(Status::Timeout, None),
                () = stop => ticket.end(Status::Cancelled, None),
            }
            std::future::pending::<Result<(), Error>>().await
        };
        let delivered = tokio::select! {
            delivered = self.deliver(asking, &ticket, on_sent) => delivered,
            never = ending => never,
        };
        ticket.end(Status::Cancelled, None);
        ticket.take_down();
        delivered.map_err(self.explain)?;
        Ok(ticket.settled().await)
    }
}

fn test_posting(env: &Env, timeout: Duration) -> anyhow::Result<Posting> {
    let question = Question {
        custom_reply: false,
        takes_note: false,
        ..Question::new(
            words::test_question().shown(),
            Kind::Choice,
            vec![Choice::labelled(words::it_works().shown())],
        )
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
