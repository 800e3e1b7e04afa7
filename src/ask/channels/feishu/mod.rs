//! Cards in Feishu or Lark, over the platform's long connection.
//!
//! The platform hands each event to one of the app's connections at random, so any process may get
//! any tap. Its `Responder` finds the card in the `Ledger` and settles the question on the board.
//! The asker's `Keeper` sends the card and rewrites it at the end.

mod card;
mod check;
mod keeper;
mod ledger;
mod link;
mod responder;
mod trial;
mod wire;

use std::sync::Arc;

pub use check::check;
pub use ledger::Ledger;
pub use trial::{Pairing, try_card, verify};
pub use wire::{App, register};

use crate::ask::board::Board;
use crate::ask::{Desk, Ticket};
use crate::env::Env;
use crate::error::Failure;
use crate::settings::{Feishu, Loaded};
use keeper::Keeper;
use link::Link;
use wire::Error;

/// Sends the card, calls `on_sent`, and returns once the ticket is settled.
/// An error, a sentence with the cause and the cure, takes Feishu out of the race.
pub async fn offer(
    desk: &Arc<Desk>,
    ticket: &Arc<Ticket>,
    on_sent: impl FnOnce() + Send,
) -> Result<(), String> {
    let offered = deliver(desk, ticket, on_sent).await;
    offered.map_err(|error| error.sentence())
}

async fn deliver(
    desk: &Arc<Desk>,
    ticket: &Arc<Ticket>,
    on_sent: impl FnOnce() + Send,
) -> Result<(), Error> {
    // Read afresh, so that `feishu off` and a new secret reach a server that is already running.
    let settings = read_settings(&desk.env)?;
    let (Some(app), Some(receiver)) = (App::from_settings(&settings), settings.receiver) else {
        return Err(not_set_up().into());
    };
    let link = Link::shared(desk, app)?;
    tokio::select! {
        _ = ticket.settled() => return Ok(()),
        connected = link.up() => connected?,
    }
    desk.spawn(keeper::close_orphans(link.office.clone()));
    let Some(keeper) = Keeper::send(&link.office, ticket, receiver).await? else {
        return Ok(());
    };
    on_sent();
    // It outlives an outage: while another channel keeps the question open, a tap may yet arrive.
    desk.spawn(keeper.keep(link.clone()));
    tokio::select! {
        _ = ticket.settled() => Ok(()),
        error = link.down() => Err(error),
    }
}

/// A bad address has no default here: the secret would go where the user did not mean it to.
pub fn read_settings(env: &Env) -> Result<Feishu, Failure> {
    let loaded = Loaded::read(env);
    let mut problems = loaded.problems.into_iter();
    let hides_address =
        |it: &Failure| it.code != "bad_setting" || it.message.english().contains("feishu.base_url");
    problems
        .find(hides_address)
        .map_or(Ok(loaded.settings.feishu), Err)
}

fn not_set_up() -> Failure {
    let fix = "Run `justaskme feishu setup`.";
    Failure::new("feishu_not_set_up", "Feishu is not set up", fix)
}

/// What the parts of the channel share.
struct Office {
    desk: Arc<Desk>,
    api: wire::Api,
    board: Board,
    ledger: ledger::Ledger,
}

impl Office {
    fn new(desk: &Arc<Desk>, app: App) -> Result<Arc<Self>, Error> {
        let data_dir = desk.env.data_dir()?;
        Ok(Arc::new(Self {
            desk: desk.clone(),
            api: wire::Api::new(&desk.env, app)?,
            board: Board::in_data_dir(&data_dir),
            ledger: ledger::Ledger::in_data_dir(&data_dir),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_address_is_refused_rather_than_replaced_by_the_default() {
        let folder = tempfile::tempdir().unwrap();
        let env = Env::new([(crate::env::DATA_DIR_VARIABLE, folder.path())], "/".into());
        let read = |config: &str| {
            std::fs::write(folder.path().join(crate::settings::FILE_NAME), config).unwrap();
            read_settings(&env)
        };
        assert!(read("feishu.base_url = 'http://chat.test'").is_err());
        assert!(read("feishu.base_url = 'https://chat.test").is_err());
        let settings = read("log = 'loud'\nfeishu.base_url = 'https://chat.test'");
        assert_eq!(settings.unwrap().base_url, "https://chat.test");
    }
}
