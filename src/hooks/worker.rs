//! Asking in a second process. Codex ends a hook with no signal that can be caught, and something
//! must be left to close the cards. It also spares the host the wait for them to close.
//!
//! The worker gets the call as one line and gives the reply as one line. When its stdin ends, the
//! hook is gone, and the work ends unless it has replied.

use std::io::{self, Write};
use std::process::Stdio;
use std::time::Duration;

use futures_util::future::LocalBoxFuture;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::HookReply;
use crate::ask::AskContext;
use crate::process;

const HOST_CHECK: Duration = Duration::from_secs(1);
/// Time for a page and a chat's card to say how the question ended.
const CLOSING_TIME: Duration = Duration::from_secs(10);

/// In the hook: starts this command again as a worker, and waits for its reply.
pub async fn delegate(input: &str) -> io::Result<HookReply> {
    let mut command = process::quiet_command(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).arg("--worker");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut worker = process::spawn_apart(command)?;
    let pipes = worker.stdin.take().zip(worker.stdout.take());
    let (mut to, from) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    // JSON has line breaks only as white space.
    to.write_all((input.replace('\n', " ") + "\n").as_bytes())
        .await?;
    to.flush().await?;
    let (mut from, mut reply) = (BufReader::new(from), String::new());
    tokio::select! {
        read = from.read_line(&mut reply) => read?,
        error = host_is_gone() => return Err(error),
    };
    Ok(serde_json::from_str(&reply)?)
}

/// A host whose terminal was closed signals nothing. Its end of our stdout is closed, though, and
/// spaces before the reply do no harm.
async fn host_is_gone() -> io::Error {
    loop {
        tokio::time::sleep(HOST_CHECK).await;
        let mut stdout = io::stdout();
        if let Err(error) = stdout.write_all(b" ").and_then(|()| stdout.flush()) {
            return error;
        }
    }
}

/// A worker's reply, and what it goes on with once the hook has gone.
pub struct Work {
    pub reply: HookReply,
    pub rest: Option<LocalBoxFuture<'static, ()>>,
}

impl From<HookReply> for Work {
    fn from(reply: HookReply) -> Self {
        Self { reply, rest: None }
    }
}

/// In the worker.
pub async fn work(work: impl Future<Output = Work>, asking: &AskContext) {
    let hook_is_gone = tokio::task::spawn_blocking(|| io::copy(&mut io::stdin(), &mut io::sink()));
    let all = async {
        let work = tokio::select! {
            work = work => work,
            _ = hook_is_gone => return,
        };
        let _ = writeln!(io::stdout(), "{}", work.reply.unwrap_or_default());
        if let Some(rest) = work.rest {
            rest.await;
        }
    };
    tokio::select! {
        () = all => {}
        () = process::stop_signal() => {}
    }
    asking.close_within(CLOSING_TIME).await;
}
