//! Pages on loopback: a one-time page for one request, and the `standing` page for all.
//!
//! `port` admits a request, `handler` routes it, `form` reads it, `answers` decides what it means and
//! `view` draws the result. The script only adds comfort: it posts the same form.

mod answers;
mod asked;
mod form;
mod handler;
mod opener;
mod pass;
mod port;
mod standing;
#[cfg(test)]
mod tests;
mod uploads;
mod view;

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;

use crate::ask::{AskContext, Channel, Occasion, Offer, Race, random_hex};
use crate::desktop;
use crate::env::Env;
use crate::process::lock;
use crate::question::Via;
use crate::settings::Fallback;
use crate::wording::{Text, page as words};
use asked::Asked;
use handler::{Handler, PageSetup};
use pass::Pass;
use port::Port;
pub use standing::{STORED, StandingPage};

/// How long a settled page stays, to say so.
const LINGER: Duration = Duration::from_secs(5);
/// An opener that is still running after this is taken to be the browser itself.
const OPENING_TIME: Duration = Duration::from_secs(10);
/// An opener can succeed and show nothing. A browser that is starting up takes less than this.
const LOADING_TIME: Duration = Duration::from_secs(60);
/// How often a request that is left to the standing page looks whether its tab has closed.
const TAB_CHECK: Duration = Duration::from_secs(1);

/// How long a request that was in a tab waits for the page to be back: after a restart of the command
/// or the browser, or a cut tunnel.
const RETURN_TIME: Duration = Duration::from_secs(5 * 60);

/// A request has one page, whether a card points to it or the race offers it.
static SERVED: Mutex<Vec<Arc<Page>>> = Mutex::new(Vec::new());

pub struct PageChannel;

impl Channel for PageChannel {
    fn id(&self) -> &'static str {
        Via::PAGE.name()
    }

    fn place(&self) -> Text {
        words::place()
    }

    fn is_usable(&self, asking: &AskContext, occasion: Occasion) -> bool {
        match (occasion, asking.settings.fallback) {
            (Occasion::NoForm { is_at_desktop }, Fallback::Auto) => {
                is_at_desktop && desktop::of_person(&asking.env).has_local_display()
            }
            (Occasion::NoForm { .. }, fallback) => fallback == Fallback::Http,
            (Occasion::BesideForm, _) => false,
        }
    }

    fn needs_board(&self) -> bool {
        false
    }

    fn offer(&'static self, race: Arc<Race>) -> Offer {
        if !race.asking.settings.http_open || !is_on_standing_page(&race) {
            return Self::offer_own_page(race);
        }
        race.send_notice();
        let offer = async move {
            let tab_closes = || async {
                while is_on_standing_page(&race) {
                    tokio::time::sleep(TAB_CHECK).await;
                }
            };
            tokio::select! {
                _ = race.ticket.settled() => {}
                () = race.ticket.while_awaited(tab_closes) => {}
            }
            match race.ticket.outcome() {
                Some(_) => Ok(()),
                None => Self::offer_own_page(race).await,
            }
        };
        offer.boxed()
    }

    fn has_person(&self, race: &Race, is_offered: bool) -> bool {
        is_offered || is_on_standing_page(race)
    }
}

/// Whether the request is still open, in a tab of the standing page or in one that may come back.
/// A secret is never there.
fn is_on_standing_page(race: &Race) -> bool {
    let (asking, ticket) = (&race.asking, &race.ticket);
    let Some(data_dir) = asking.data_dir() else {
        return false;
    };
    if ticket.outcome().is_some() || !ticket.is_posted() {
        return false;
    }
    let files = standing::Files::in_data_dir(&data_dir);
    let gone_for = files.tab_seen_at().and_then(|time| time.elapsed().ok());
    let may_come_back = gone_for.is_some_and(|gone_for| {
        gone_for <= ticket.posting.age() && gone_for < asking.long_wait(RETURN_TIME)
    });
    may_come_back || (files.has_tab() && asking.board().is_some_and(|board| board.is_attended()))
}

impl PageChannel {
    fn offer_own_page(race: Arc<Race>) -> Offer {
        if race.ticket.posting.lets_agent_act() && !race.asking.settings.http_open {
            return async { Err(words::not_opened_for_hook()) }.boxed();
        }
        let page = Page::of(&race);
        // A host's log is a file that its agent can read.
        if let Ok(page) = &page
            && !race.ticket.posting.lets_agent_act()
        {
            page.print_address(&race.asking.env);
        }
        let offer = async move {
            let (page, on_open) = (page?, || race.send_notice());
            if !race.asking.settings.http_open {
                on_open();
                return Ok(());
            }
            tokio::select! {
                biased;
                _ = race.ticket.settled() => Ok(()),
                opened = page.open_browser(&race.asking, on_open) => opened,
            }
        };
        offer.boxed()
    }
}

/// Serves the page without opening it, for a form that has no room for the whole request.
pub fn for_reference(race: &Race) -> Option<String> {
    let is_allowed = matches!(
        race.asking.settings.fallback,
        Fallback::Auto | Fallback::Http
    );
    // The standing page shows it all, and leaves no address on the board for an agent to read.
    let is_needed = !race.ticket.posting.lets_agent_act()
        && !race.asking.env.is_ssh()
        && !is_on_standing_page(race);
    let page = (is_allowed && is_needed).then(|| Page::of(race))?;
    Some(
        page.map_err(|problem| race.note_problem(problem))
            .ok()?
            .address
            .clone(),
    )
}

/// Whether a card may offer to open the page.
pub fn can_open(asking: &AskContext) -> bool {
    let env = desktop::of_person(&asking.env);
    matches!(asking.settings.fallback, Fallback::Auto | Fallback::Http)
        && (env.has_local_display() || env.var("BROWSER").is_some())
}

/// For a person who asked for it on a card. The card stays open, so a failure ends nothing.
pub fn open_beside_form(race: &Arc<Race>) {
    let race = race.clone();
    race.asking.clone().spawn(async move {
        let opened = async { Page::of(&race)?.open_browser(&race.asking, || ()).await };
        tokio::select! {
            _ = race.ticket.settled() => {}
            Err(problem) = opened => race.note_problem(problem),
        }
    });
}

struct Page {
    address: String,
    socket: SocketAddr,
    handler: Arc<Handler>,
}

impl Page {
    /// Binds now, and serves until shortly after the ticket is settled.
    fn of(race: &Race) -> Result<Arc<Self>, Text> {
        let (asking, ticket) = (race.asking.clone(), race.ticket.clone());
        let (mut served, address) = (lock(&SERVED), ticket.page_address());
        if let Some(page) = served
            .iter()
            .find(|it| Some(&it.address) == address.as_ref())
        {
            return Ok(page.clone());
        }
        let random = || random_hex(16).map_err(words::no_token);
        let setup = PageSetup {
            nonce: random()?,
            typing_guard_ms: asking.settings.typing_guard_ms,
            data_dir: asking.data_dir(),
        };
        let asked = Asked::Here(ticket.clone());
        let mut handler = Handler::new(asked, random()?, setup);
        if race.ticket.posting.lets_agent_act() {
            handler.pass = Some(Pass::new(random()?, random()?));
        }
        let handler = Arc::new(handler);
        let port = Port::open(&asking)?;
        let page = Arc::new(Self {
            address: format!("http://{}/{}", port.socket, handler.name),
            socket: port.socket,
            handler: handler.clone(),
        });
        port.add(handler.clone());
        if !race.ticket.posting.lets_agent_act() {
            ticket.show_page(&page.address);
        }
        served.push(page.clone());
        race.asking.spawn(async move {
            ticket.settled().await;
            // The receipt of a late answer follows its delivery.
            let lingers = async {
                while ticket.is_missed()
                    && ticket.is_posted()
                    && let Some(board) = asking.board()
                    && !board.delivery(&ticket.posting.id, 0).fate.is_final()
                {
                    tokio::time::sleep(LINGER).await;
                }
                tokio::time::sleep(LINGER).await;
            };
            tokio::select! {
                () = lingers => {}
                () = asking.closing() => {}
            }
            lock(&SERVED).retain(|page| !Arc::ptr_eq(&page.handler, &handler));
            port.remove(&handler);
        });
        Ok(page)
    }

    /// On stderr, whatever the log level.
    fn print_address(&self, env: &Env) {
        let forward = format!("ssh -L {}:{} HOST", self.socket.port(), self.socket);
        let lines = [
            Some(words::answer_at(&self.address)),
            env.is_ssh().then(|| words::forward(forward)),
        ];
        let lines = lines
            .iter()
            .flatten()
            .map(|it| format!("justaskme: {}\n", it.shown()));
        crate::logger::print(lines.collect());
    }

    /// Calls `on_open` once a browser seems to have the page. An error, which may come
    /// even after that, means that no person is looking at it; it keeps being served.
    async fn open_browser(&self, asking: &AskContext, on_open: impl FnOnce()) -> Result<(), Text> {
        let env = desktop::of_person(&asking.env);
        // Once the page has been fetched, how the opener exits no longer matters.
        let mut opened = std::pin::pin!(async {
            tokio::select! {
                biased;
                () = self.handler.visited() => Ok(()),
                result = opener::open(&env, &self.address) => result.map_err(words::no_browser),
            }
        });
        let early = tokio::time::timeout(OPENING_TIME, &mut opened).await.ok();
        early.clone().transpose()?;
        on_open();
        let loaded = async {
            if early.is_none() {
                opened.await?;
            }
            self.handler.visited().await;
            Ok(())
        };
        (tokio::time::timeout(asking.long_wait(LOADING_TIME), loaded).await)
            .unwrap_or(Err(words::never_loaded()))
    }
}
