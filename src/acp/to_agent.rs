//! What waits to be written to the agent: the editor's bytes and our responses, in order.

use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::sync::{mpsc, watch};

use crate::json_lines::LONGEST_LINE;

/// With more bytes than this waiting, the editor has to wait too.
const ROOM: usize = 2 * LONGEST_LINE;
/// With more than this, the agent asks without ever reading, and our responses are dropped.
const ROOM_FOR_RESPONSES: usize = ROOM + 2 * LONGEST_LINE;
/// What a waiting line costs beside its bytes.
const OVERHEAD: usize = 64;
/// A long line is written in parts, to tell a slow reader from a stuck one.
const PART: usize = 64 * 1024;

/// Dropping it closes the agent's input, once all is written.
pub struct ToAgent {
    queue: mpsc::UnboundedSender<Vec<u8>>,
    backlog: Backlog,
    /// `Some` in the middle of one of the editor's lines: the responses that must follow its end.
    held_back: Option<Vec<u8>>,
}

/// How many bytes the agent has yet to read.
#[derive(Clone)]
pub struct Backlog(watch::Sender<usize>);

impl ToAgent {
    pub fn start(mut input: ChildStdin) -> (Self, Backlog) {
        let (queue, mut pieces) = mpsc::unbounded_channel::<Vec<u8>>();
        let backlog = Backlog(watch::Sender::new(0));
        let Backlog(bytes) = backlog.clone();
        tokio::spawn(async move {
            while let Some(piece) = pieces.recv().await {
                for part in piece.chunks(PART) {
                    // An agent that has closed its input is noticed when it exits.
                    let _ = input.write_all(part).await;
                    let _ = input.flush().await;
                    bytes.send_modify(|bytes| *bytes -= part.len());
                }
                bytes.send_modify(|bytes| *bytes -= OVERHEAD);
            }
        });
        let to_agent = Self {
            queue,
            backlog: backlog.clone(),
            held_back: None,
        };
        (to_agent, backlog)
    }

    /// A line of the editor's, or a piece of one.
    pub fn pass(&mut self, piece: Vec<u8>) {
        let ends_line = piece.ends_with(b"\n");
        self.push(piece);
        if !ends_line {
            self.held_back.get_or_insert_default();
        } else if let Some(responses) = self.held_back.take() {
            self.push(responses);
        }
    }

    pub fn respond(&mut self, line: Vec<u8>) {
        let waiting = *self.backlog.0.borrow() + self.held_back.as_ref().map_or(0, Vec::len);
        match &mut self.held_back {
            _ if waiting > ROOM_FOR_RESPONSES => {
                log::warn!("The agent is not reading its input, so a response to it was dropped.");
            }
            Some(responses) => responses.extend(line),
            None => self.push(line),
        }
    }

    fn push(&self, piece: Vec<u8>) {
        self.backlog
            .0
            .send_modify(|bytes| *bytes += piece.len() + OVERHEAD);
        let _ = self.queue.send(piece);
    }
}

impl Backlog {
    pub async fn has_room(&self) {
        let _ = self.0.subscribe().wait_for(|&bytes| bytes < ROOM).await;
    }

    pub async fn changed(&self) {
        let _ = self.0.subscribe().changed().await;
    }
}
