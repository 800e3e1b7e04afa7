//! A small blocking JSON-RPC client on a program's stdio, one message a line. It proves that a
//! server works before a host is pointed at it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::error::Failure;
use crate::text;
use crate::wording::{Text, common, files, transaction as words};

/// A virus scanner can hold a new program for many seconds.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Ends the program when dropped.
pub struct RpcClient {
    program: String,
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    stderr: Receiver<String>,
    last_id: u64,
    answered_id: u64,
}

impl RpcClient {
    pub fn start(mut command: Command) -> Result<Self, Failure> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            Failure::new(
                "cannot_start",
                words::cannot_start(&program, files::cause(&error)),
                words::allow_programs(),
            )
        })?;
        Ok(Self {
            program,
            stdin: child.stdin.take(),
            lines: lines_of(child.stdout.take()),
            stderr: lines_of(child.stderr.take()),
            child,
            last_id: 0,
            answered_id: 0,
        })
    }

    /// Opens an MCP session, and returns the result of `initialize`.
    pub fn initialize(&mut self, name: &str, capabilities: Value) -> Result<Value, Failure> {
        let params = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": capabilities,
            "clientInfo": {"name": name, "version": crate::VERSION},
        });
        let greeting = self.request("initialize", params, |_| None)?;
        self.notify("notifications/initialized", json!({}))?;
        Ok(greeting)
    }

    /// Opens an MCP session and asks for the tools, as a host does when it starts.
    pub fn handshake(&mut self) -> Result<(), Failure> {
        self.initialize("justaskme-install", json!({}))?;
        let listed = self.request("tools/list", json!({}), |_| None)?;
        match listed["tools"].is_array() {
            true => Ok(()),
            false => Err(self.failure(words::no_tools(&self.program))),
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}))
    }

    /// Waits for the result. `answer` sees each request and notification that the program sends
    /// meanwhile, whole; for a request it gives the result, or `None` for "no such method".
    pub fn request(
        &mut self,
        method: &str,
        params: Value,
        mut answer: impl FnMut(&Value) -> Option<Value>,
    ) -> Result<Value, Failure> {
        self.last_id += 1;
        let (id, deadline) = (self.last_id, Instant::now() + TIMEOUT);
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        loop {
            let mut frame = self.receive(method, deadline)?;
            if frame.get("method").is_some() {
                let result = answer(&frame);
                let Some(id) = frame.get("id") else { continue };
                let unknown = json!({"code": -32601, "message": "Method not found"});
                self.send(&match result {
                    Some(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
                    None => json!({"jsonrpc": "2.0", "id": id, "error": unknown}),
                })?;
            } else if frame["id"] == id {
                self.answered_id = id;
                return match frame["error"]["message"].as_str() {
                    Some(reason) => {
                        Err(self.failure(words::refused(&self.program, method, reason)))
                    }
                    None => Ok(frame["result"].take()),
                };
            }
        }
    }

    /// Whether the last request got a result or a refusal. If not, it may have been carried out.
    pub fn has_answered(&self) -> bool {
        self.answered_id == self.last_id
    }

    fn send(&mut self, frame: &Value) -> Result<(), Failure> {
        let line = format!("{frame}\n");
        let sent = (self.stdin.as_mut()).map(|stdin| stdin.write_all(line.as_bytes()));
        match sent {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure(words::ended_early(&self.program))),
        }
    }

    fn receive(&mut self, method: &str, deadline: Instant) -> Result<Value, Failure> {
        let left = deadline.saturating_duration_since(Instant::now());
        let problem = match self.lines.recv_timeout(left) {
            Ok(line) if !left.is_zero() => match serde_json::from_str(&line) {
                Ok(frame @ Value::Object(_)) => return Ok(frame),
                _ => words::not_json_rpc(&self.program, text::shorten(&line, 80)),
            },
            Err(RecvTimeoutError::Disconnected) => words::ended_unanswered(&self.program, method),
            _ => words::no_answer(&self.program, method, common::duration(TIMEOUT)),
        };
        Err(self.failure(problem))
    }

    fn failure(&self, mut message: Text) -> Failure {
        // Its last words may still be on their way.
        let wait = || self.stderr.recv_timeout(Duration::from_millis(100)).ok();
        let said: Vec<_> = std::iter::from_fn(wait).take(1000).collect();
        let tail = text::one_line(&said[said.len().saturating_sub(3)..].join(" "));

        if !tail.is_empty() {
            message = words::with_last_words(message, text::shorten(&tail, 400));
        }
        let fix = words::get_it_again();
        Failure::new("handshake", message, fix)
    }

    /// Closes stdin and gives the program `grace` to end by itself, with whatever it started.
    pub fn finish(mut self, grace: Duration) {
        self.stdin = None;
        let deadline = Instant::now() + grace;
        let left = || deadline.checked_duration_since(Instant::now());
        while left().is_some_and(|left| self.lines.recv_timeout(left).is_ok()) {}
    }
}

impl Drop for RpcClient {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines_of(stream: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = channel();
    if let Some(stream) = stream {
        let _ = std::thread::Builder::new().spawn(move || {
            let lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
            let mut lines = lines.filter(|line| !line.trim_ascii().is_empty());
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into()))
        });
    }
    receiver
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn handshake_with(script: &str) -> String {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]);
        RpcClient::start(shell)
            .unwrap()
            .handshake()
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_program_that_is_no_server_fails_the_handshake_with_the_reason() {
        assert!(handshake_with("read -r _").contains("ended before it answered initialize"));
        assert!(handshake_with("read -r _; echo Usage").contains(r#"printed "Usage""#));
        let refusal = r#"read -r _; echo '{"id":1,"error":{"message":"no"}}'"#;
        assert!(handshake_with(refusal).contains("refused initialize: no"));
    }
}
