//! The queue of a thread of Codex, whose messages each start a turn.
//!
//! We make the request that `codex queue` makes, through `codex app-server`. So the text is on no
//! command line, where a `.cmd` shim would read it as code, and the message can be taken back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::checks::app_server;
use super::turn::{is_ours, started_by};
use crate::disk;
use crate::env::Env;
use crate::hosts::postbox::{Follower, Message, Postbox, ThreadNews};
use crate::hosts::turn::{StartedBy, Transcript, time_of};
use crate::setup::rpc::RpcClient;

pub const POSTBOX: Postbox = Postbox {
    speaks_as_user: true,
    send,
    holds,
    take_back,
    follow,
};

const RECENT_BYTES: u64 = 1 << 20;
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

fn send(thread: &str, message: &Message, env: &Env) -> anyhow::Result<bool> {
    let (mut codex, _) = open_queue(thread, env)?;
    let params = json!({
        "threadId": thread,
        "clientUserMessageId": message.key,
        "input": [{"type": "text", "text": message.text}],
    });
    let added = codex.request("thread/queue/add", params, |_| None);
    if !codex.has_answered() {
        return Ok(false);
    }
    codex.finish(TIME_TO_EXIT);
    added?;
    Ok(true)
}

fn holds(thread: &str, key: &str, env: &Env) -> anyhow::Result<bool> {
    let (codex, queue) = open_queue(thread, env)?;
    codex.finish(TIME_TO_EXIT);
    Ok(message_in(&queue, key).is_some())
}

fn take_back(thread: &str, key: &str, env: &Env) -> anyhow::Result<bool> {
    let (mut codex, queue) = open_queue(thread, env)?;
    let mut is_deleted = false;
    if let Some(ours) = message_in(&queue, key) {
        let params = json!({"threadId": thread, "queuedSubmissionId": ours["id"]});
        is_deleted = codex.request("thread/queue/delete", params, |_| None)?["deleted"] == true;
    }
    codex.finish(TIME_TO_EXIT);
    Ok(is_deleted)
}

fn message_in<'a>(queue: &'a Value, key: &str) -> Option<&'a Value> {
    let mut messages = queue["data"].as_array()?.iter();
    messages.find(|message| message["clientUserMessageId"] == key)
}

/// The first Codex that can read this queue, and what is in it. The one on PATH may be too old.
fn open_queue(thread: &str, env: &Env) -> anyhow::Result<(RpcClient, Value)> {
    let mut failure = anyhow::anyhow!("no `codex` program was found");
    let programs = [parent(), super::desktop::program(env), env.which("codex")];
    for program in programs.into_iter().flatten() {
        let opened = app_server(&program, &["hooks"]).and_then(|mut codex| {
            let queue =
                codex.request("thread/queue/list", json!({"threadId": thread}), |_| None)?;
            Ok((codex, queue))
        });
        match opened {
            Ok(opened) => return Ok(opened),
            Err(error) => failure = error.into(),
        }
    }
    Err(failure)
}

/// The Codex that started this server.
fn parent() -> Option<PathBuf> {
    crate::process::parent_program().filter(|path| disk::file_name(path).starts_with("codex"))
}

fn follow(thread: &str, env: &Env) -> Follower {
    let sessions = super::folder(env).ok().map(|home| home.join("sessions"));
    let path = sessions.and_then(|folder| find_rollout(&folder, &format!("{thread}.jsonl"), 3));
    let mut rollout = Transcript::tail(path.as_deref(), RECENT_BYTES);
    let (mut is_scheduled, mut is_starting_turn) = (false, false);
    Box::new(move || {
        let mut news = ThreadNews::default();
        while let Some(entry) = rollout.next_with("event_msg") {
            let (event, item) = (&entry["payload"], &entry["payload"]["item"]);
            let has_ended = event["type"] == "task_complete" || event["type"] == "turn_aborted";
            is_starting_turn &= !has_ended && item["type"] != "UserMessage";
            if event["type"] == "task_started" {
                is_starting_turn = true;
                let trigger = event["turn_attribution"]["turn_trigger"].as_str();
                is_scheduled = started_by(&Value::Null, trigger) == StartedBy::Script;
            } else if is_ours(item) {
                news.arrived
                    .extend(item["client_id"].as_str().map(Into::into));
            } else if item["type"] == "UserMessage" && !is_scheduled {
                news.prompted_at = time_of(&entry);
            }
        }
        news.is_starting_turn = is_starting_turn;
        news
    })
}

/// Rollouts are in a folder for each year, month and day. The newest are searched first.
fn find_rollout(folder: &Path, ending: &str, depth: usize) -> Option<PathBuf> {
    let mut paths = disk::list(folder);
    paths.sort();
    paths.into_iter().rev().find_map(|path| match depth {
        0 => disk::file_name(&path).ends_with(ending).then_some(path),
        _ => find_rollout(&path, ending, depth - 1),
    })
}
