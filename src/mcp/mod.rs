//! The MCP server: its tools, their results, and each host's way of drawing a question.

mod briefing;
mod call;
mod caller;
mod cards;
mod classic;
mod command;
mod details_file;
mod late;
mod open_calls;
mod results;
mod reviews;
mod server;
mod status;
mod stdio;
mod tools;

use rmcp::ServiceExt;

use crate::ask::AskContext;
use crate::channels::CHANNELS;
use crate::env::Env;
use crate::settings::Loaded;
pub use stdio::Stdio;

/// A script may close our input right after its last request.
const LAST_REPLIES: std::time::Duration = std::time::Duration::from_millis(200);

/// Serves on stdio until the host hangs up or a signal comes, then withdraws what is open.
pub async fn serve(env: Env, loaded: Loaded, stdio: Stdio) {
    let hung_up = stdio.hung_up.clone();
    let stop = crate::process::stop_signal();
    let asking = AskContext::new(env, loaded.settings.clone(), CHANNELS);
    // It is large, and the task below would otherwise hold two copies.
    let after_response = stdio.after_response.clone();
    let serving =
        Box::pin(server::Server::new(asking.clone(), loaded, after_response).serve(stdio));
    // A task of its own, so that it can still tell the host while the questions close.
    let mut session = tokio::spawn(async {
        match serving.await {
            Ok(running) => drop(running.waiting().await),
            Err(error) => log::debug!("no session began: {error}"),
        }
    });
    tokio::select! {
        _ = &mut session => {}
        () = hung_up.cancelled() => {}
        () = stop => {}
    }
    asking.close().await;
    if hung_up.is_cancelled() && !session.is_finished() {
        let _ = tokio::time::timeout(LAST_REPLIES, session).await;
    }
}
