//! The stdio transport. Unlike rmcp's own, it replies to every request that has an id, however
//! broken, and reports the end of input at once.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::value::RawValue;
use tokio::sync::{Mutex, mpsc};
use tokio_util::sync::CancellationToken;

use crate::json_lines::{self, INVALID_REQUEST, LONGEST_LINE, Outline, PARSE_ERROR};
use crate::process::lock;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The handshake and the tool list. No question is open yet, so no thread is started to write them.
const FIRST_MESSAGES: usize = 2;

/// A message, or what was wrong with a line. It is boxed because a channel keeps room for 32.
type Line = Result<Box<ClientJsonRpcMessage>, String>;

type Deed = Box<dyn FnOnce() + Send>;

/// What is to be done once the response to a request has really been written.
#[derive(Clone, Default)]
pub struct AfterResponse(Arc<std::sync::Mutex<Vec<(RequestId, Deed)>>>);

impl AfterResponse {
    pub fn then(&self, request: RequestId, deed: impl FnOnce() + Send + 'static) {
        lock(&self.0).push((request, Box::new(deed)));
    }

    fn take(&self, message: &ServerJsonRpcMessage) -> Vec<(RequestId, Deed)> {
        let JsonRpcMessage::Response(response) = message else {
            return Vec::new();
        };
        let mut deeds = lock(&self.0);
        deeds.extract_if(.., |(id, _)| *id == response.id).collect()
    }
}

pub struct Stdio {
    pub after_response: AfterResponse,
    /// Cancelled at the end of input.
    pub hung_up: CancellationToken,
    incoming: mpsc::Receiver<Line>,
    /// Keeps the messages in order.
    stdout: Arc<Mutex<io::Stdout>>,
    /// How many more may be written on the serving thread.
    first_messages: usize,
    has_asked: bool,
}

impl Stdio {
    /// Starts to read at once, and needs no runtime for that.
    pub fn open() -> io::Result<Self> {
        let (lines, incoming) = mpsc::channel(1);
        std::thread::Builder::new().spawn(move || read_stdin(&lines))?;
        Ok(Self {
            after_response: AfterResponse::default(),
            incoming,
            stdout: Arc::new(Mutex::new(io::stdout())),
            hung_up: CancellationToken::new(),
            first_messages: FIRST_MESSAGES,
            has_asked: false,
        })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let may_block = self.first_messages > 0;
        self.first_messages = self.first_messages.saturating_sub(1);
        let (stdout, deeds) = (self.stdout.clone(), self.after_response.take(&message));
        async move {
            let line = serde_json::to_string(&message)? + "\n";
            let mut stdout = stdout.lock_owned().await;
            let mut write = move || stdout.write_all(line.as_bytes());
            if may_block {
                write()?;
            } else {
                tokio::task::spawn_blocking(write).await??;
            }
            for (_, deed) in deeds {
                deed();
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(line) = self.incoming.recv().await {
            let Ok(message) = line.inspect_err(|problem| log::warn!("{problem}")) else {
                continue;
            };
            if let JsonRpcMessage::Request(call) = &*message
                && matches!(call.request, ClientRequest::CallToolRequest(_))
            {
                self.first_messages = 0;
            }
            let is_reply = matches!(
                *message,
                JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
            );
            // Before the handshake, a stray reply would end the session.
            if self.has_asked || !is_reply {
                return Some(*message);
            }
        }
        self.hung_up.cancel();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read_stdin(lines: &mpsc::Sender<Line>) -> Option<()> {
    let refuse = |id: &RawValue, code, problem: &str| {
        let line = json_lines::error_line(id, code, problem);
        io::stdout().write_all(&line).ok()
    };
    let mut stdin = io::stdin().lock();
    loop {
        let (mut piece, mut outline, mut is_too_long) = (Vec::new(), Outline::default(), false);
        loop {
            (&mut stdin)
                .take(LONGEST_LINE as u64)
                .read_until(b'\n', &mut piece)
                .ok()?;
            outline.feed(&piece);
            if !json_lines::is_cut(&piece) {
                break;
            }
            piece.clear();
            is_too_long = true;
        }
        let (code, cause) = match piece.trim_ascii() {
            _ if is_too_long => (
                INVALID_REQUEST,
                format!("it is over {} MiB", LONGEST_LINE >> 20),
            ),
            _ if piece.is_empty() => return None,
            [] => continue,
            line => match read_message(line, &outline) {
                Ok(message) => {
                    lines.blocking_send(Ok(Box::new(message))).ok()?;
                    continue;
                }
                Err(fault) => fault,
            },
        };
        let problem = format!("The message could not be read: {cause}.");
        lines.blocking_send(Err(problem.clone())).ok()?;
        match &outline.id {
            // The card that it answers would otherwise wait for ever.
            Some(id) if outline.is_response() => {
                let error = ErrorData::parse_error(problem, None);
                if let Ok(id) = serde_json::from_str(id.get()) {
                    let message = JsonRpcMessage::error(error, Some(id));
                    lines.blocking_send(Ok(Box::new(message))).ok()?;
                }
            }
            Some(id) => refuse(id, code, &problem)?,
            None => {
                for id in ids_in_batch(&piece) {
                    refuse(&id, INVALID_REQUEST, "Send one message a line.")?;
                }
            }
        }
    }
}

/// One revision of MCP allowed several messages in an array.
fn ids_in_batch(line: &[u8]) -> Vec<Box<RawValue>> {
    let batch: Vec<Box<RawValue>> = serde_json::from_slice(line).unwrap_or_default();
    let id_of_request = |message: Box<RawValue>| {
        let mut outline = Outline::default();
        outline.feed(message.get().as_bytes());
        let is_response = outline.is_response();
        outline.id.filter(|_| !is_response)
    };
    batch.into_iter().filter_map(id_of_request).collect()
}

fn read_message(line: &[u8], outline: &Outline) -> Result<ClientJsonRpcMessage, (i32, String)> {
    match json_lines::parse(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)) {
        Ok(message @ JsonRpcMessage::Request(_)) => Ok(message),
        Ok(message) if outline.id.is_none() || outline.is_response() => Ok(message),
        Ok(_) => Err((INVALID_REQUEST, "it has an id, but is not a request".into())),
        Err(error) if error.is_data() => Err((INVALID_REQUEST, error.to_string())),
        Err(error) => Err((PARSE_ERROR, error.to_string())),
    }
}
