//! The inbox socket of a session of Claude Code, which the session opens to its own children.
//!
//! A message there wakes the model, but Claude marks it as not the user's. So it carries no answer.

use std::io::Write;

use anyhow::Context;
use jiff::Timestamp;
use serde_json::json;

use crate::env::Env;
use crate::hosts::postbox::{Follower, Message, Postbox, ThreadNews};

pub const POSTBOX: Postbox = Postbox {
    speaks_as_user: false,
    send,
    holds: |_, _, _| Ok(false),
    take_back: |_, _, _| Ok(false),
    follow,
};

fn send(_thread: &str, message: &Message, env: &Env) -> anyhow::Result<bool> {
    let socket = env.var_os("CLAUDE_CODE_MESSAGING_SOCKET");
    let socket = socket.context("this session takes no messages")?;
    #[cfg(unix)]
    let mut inbox = std::os::unix::net::UnixStream::connect(socket)?;
    #[cfg(windows)]
    let mut inbox = std::fs::File::options().write(true).open(socket)?;
    let greeting = json!({"type": "auth", "token": env.var("CLAUDE_CODE_MESSAGING_TOKEN")});
    let message = json!({"type": "user", "message": {"role": "user", "content": message.text}});
    inbox.write_all(format!("{greeting}\n{message}\n").as_bytes())?;
    Ok(true)
}

fn follow(thread: &str, env: &Env) -> Follower {
    let (thread, env) = (thread.to_owned(), env.clone());
    Box::new(move || {
        let status = super::thread::status(Some(&thread), &env).unwrap_or_default();
        let prompted_at = status["promptedAt"].as_i64();
        ThreadNews {
            prompted_at: prompted_at.and_then(|time| Timestamp::from_millisecond(time).ok()),
            has_ended: status["sessionId"].as_str().is_some_and(|id| id != thread),
            ..ThreadNews::default()
        }
    })
}
