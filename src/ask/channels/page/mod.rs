//! A one-time page on loopback, on which one request can be answered.
//!
//! `port` admits a request, `site` routes it, `form` reads it, `sheet` decides what it means and
//! `view` draws the result. The script only adds comfort: it posts the same form.

mod form;
mod opener;
mod port;
mod sheet;
mod site;
#[cfg(test)]
mod tests;
mod view;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use crate::ask::{Desk, Ticket};
use crate::env::Env;
use port::Port;
use site::Site;

/// How long a settled page stays, to say so.
const LINGER: Duration = Duration::from_secs(5);
/// An opener that is still running after this is taken to be the browser itself.
const OPENING_TIME: Duration = Duration::from_secs(10);
/// An opener can succeed and show nothing. A browser that is starting up takes less than this.
const LOADING_TIME: Duration = Duration::from_secs(60);

pub struct Page {
    address: String,
    socket: SocketAddr,
    is_remote: bool,
    site: Arc<Site>,
}

impl Page {
    /// Binds now, and serves until shortly after the ticket is settled.
    /// An error is a sentence with the cause and the cure.
    pub fn start(desk: &Arc<Desk>, ticket: &Arc<Ticket>) -> Result<Self, String> {
        let site = Site::new(ticket.clone(), desk.settings.typing_guard_ms)
            .map_err(|error| format!("The page could not get a random token: {error}."))?;
        let site = Arc::new(site);
        let port = Port::open(desk)?;
        let page = Self {
            address: format!("http://{}/{}", port.socket, site.token),
            socket: port.socket,
            is_remote: desk.env.is_ssh(),
            site: site.clone(),
        };
        port.add(site.clone());
        let (closer, ticket) = (desk.clone(), ticket.clone());
        desk.spawn(async move {
            ticket.settled().await;
            let _ = tokio::time::timeout(LINGER, closer.closing()).await;
            port.remove(&site);
        });
        Ok(page)
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// On stderr, whatever the log level.
    pub fn print_address(&self) {
        let mut lines = format!("justaskme: answer at {}\n", self.address);
        if self.is_remote {
            let forward = format!("ssh -L {}:{} HOST", self.socket.port(), self.socket);
            lines += &format!("justaskme: to reach it from your own machine, run: {forward}\n");
        }
        crate::logger::print(lines);
    }

    /// Calls `on_open` once a browser seems to have the page. An error, which may come
    /// even after that, means that no person is looking at it; it keeps being served.
    pub async fn open_browser(&self, env: &Env, on_open: impl FnOnce()) -> Result<(), String> {
        // Once the page has been fetched, how the opener exits no longer matters.
        let mut opened = std::pin::pin!(async {
            tokio::select! {
                biased;
                () = self.site.visited() => Ok(()),
                result = opener::open(env, &self.address) => result,
            }
        });
        let early = tokio::time::timeout(OPENING_TIME, &mut opened).await.ok();
        early.clone().transpose()?;
        on_open();
        let loaded = async {
            if early.is_none() {
                opened.await?;
            }
            self.site.visited().await;
            Ok(())
        };
        let never_loaded = "No browser came for the page. Set BROWSER to one that works.";
        (tokio::time::timeout(LOADING_TIME, loaded).await).unwrap_or(Err(never_loaded.into()))
    }
}
