//! The bridge between an editor and an agent that speak the Agent Client Protocol.
//!
//! It tells the agent that the editor has forms, and puts those forms on our channels. Every
//! other line is copied as bytes, and one too long to hold is copied unread, in pieces.

mod agent;
mod form;
mod held;
mod relay;
mod to_agent;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncWriteExt, BufReader, BufWriter};
use tokio::process::ChildStdout;
use tokio_util::sync::CancellationToken;

use crate::ask::AskContext;
use crate::error::Failure;
use crate::json_lines::{is_cut, read_piece};
use agent::Agent;
pub use relay::Routing;
use relay::{Relay, Route};
use to_agent::{Backlog, ToAgent};

/// How long an agent has to exit once it has read all its input, or has stopped reading.
const GRACE: Duration = Duration::from_secs(3);
/// A process that left the agent's group may hold its output open for ever.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Runs the agent until it or the editor is done. Its exit code, unless 0, is in the failure.
pub async fn bridge(
    asking: Arc<AskContext>,
    command: &[OsString],
    routing: Routing,
) -> Result<(), Failure> {
    let stop = cancelled_on_signal();
    let (mut agent, input, output) = Agent::start(&asking.env, command)?;
    let name = agent.name.clone();
    let (to_agent, backlog) = ToAgent::start(input);
    let relay = Arc::new(Relay::new(asking.clone(), name.clone(), routing, to_agent));
    let agent_gone = CancellationToken::new();
    let from_editor = tokio::spawn(read_editor(relay.clone(), backlog.clone()));
    let from_agent = tokio::spawn(read_agent(relay.clone(), output, agent_gone.clone()));

    tokio::select! {
        () = agent.exited() => {}
        () = relay.held.closed() => {}
        () = stop.cancelled() => {}
    }
    from_editor.abort();
    relay.held.close_after(Vec::new());
    let ending = async {
        tokio::select! {
            biased;
            () = agent.exited() => {}
            () = stop.cancelled() => {}
            () = grace_runs_out(&backlog) => {
                log::warn!("`{name}` did not exit when its input ended, so it is being stopped.");
            }
        }
        let result = agent.finish().await;
        agent_gone.cancel();
        stop.run_until_cancelled(from_agent).await;
        result
    };
    tokio::join!(ending, asking.close()).0
}

async fn grace_runs_out(backlog: &Backlog) {
    while let Ok(()) = tokio::time::timeout(GRACE, backlog.changed()).await {}
}

fn cancelled_on_signal() -> CancellationToken {
    let (token, signal) = (CancellationToken::new(), crate::process::stop_signal());
    let guard = token.clone().drop_guard();
    tokio::spawn(async move {
        signal.await;
        drop(guard);
    });
    token
}

/// Reads well ahead, so the end of input is seen even if the agent has stopped reading.
async fn read_editor(relay: Arc<Relay>, backlog: Backlog) {
    let mut editor = BufReader::new(tokio::io::stdin());
    let mut is_mid_line = false;
    loop {
        backlog.has_room().await;
        let mut piece = Vec::new();
        read_piece(&mut editor, &mut piece).await;
        let was_mid_line = std::mem::replace(&mut is_mid_line, is_cut(&piece));
        match piece.ends_with(b"\n") {
            true if !was_mid_line => relay.editor_sent(piece),
            false if !is_mid_line => return relay.held.close_after(piece),
            _ => relay.held.pass(piece),
        }
    }
}

async fn read_agent(relay: Arc<Relay>, output: ChildStdout, agent_gone: CancellationToken) {
    // An error means that the editor has stopped reading.
    let _ = copy_to_editor(&relay, output, &agent_gone).await;
    relay.held.close_after(Vec::new());
}

async fn copy_to_editor(
    relay: &Relay,
    output: ChildStdout,
    agent_gone: &CancellationToken,
) -> std::io::Result<()> {
    let (mut output, mut editor) = (BufReader::new(output), BufWriter::new(tokio::io::stdout()));
    // Shared by all lines, or a process that keeps writing would keep us alive.
    let mut time_left = LAST_WORDS;
    let mut is_mid_line = false;
    loop {
        let (mut line, mut waiting_since) = (Vec::new(), None);
        tokio::select! {
            biased;
            () = read_piece(&mut output, &mut line) => {}
            () = async {
                agent_gone.cancelled().await;
                waiting_since = Some(Instant::now());
                tokio::time::sleep(time_left).await;
            } => {}
        }
        time_left =
            time_left.saturating_sub(waiting_since.map_or(Duration::ZERO, |it| it.elapsed()));
        if is_mid_line || is_cut(&line) || relay.agent_sent(&line) == Route::ToEditor {
            editor.write_all(&line).await?;
        }
        // Lines that came together leave together.
        if !output.buffer().contains(&b'\n') {
            editor.flush().await?;
        }
        is_mid_line = is_cut(&line);
        if !is_mid_line && !line.ends_with(b"\n") {
            return Ok(());
        }
    }
}
