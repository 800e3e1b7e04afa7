//! A scripted MCP host on the server's stdio.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Home, PATIENCE, wait_for};

const TERMINAL_SIZE: &str = "JUSTASKME_TEST_TERMINAL";

pub struct Client {
    child: Child,
    stdin: Option<ChildStdin>,
    frames: Receiver<Value>,
    unread: VecDeque<Value>,
    stderr: Arc<Mutex<String>>,
    last_id: u64,
    /// The `question_id` of each result so far.
    question_ids: Vec<String>,
    /// The result of `initialize`.
    pub greeting: Value,
}

impl Client {
    /// An unknown host with no forms.
    pub fn without_forms(home: &Home) -> Self {
        Self::connect(home, "test-host", json!({}))
    }

    /// An unknown host with forms.
    pub fn with_forms(home: &Home) -> Self {
        Self::connect(home, "test-host", json!({"elicitation": {"form": {}}}))
    }

    pub fn connect(home: &Home, name: &str, capabilities: Value) -> Self {
        let mut client = Self::spawn(&mut home.command(&["serve"]));
        client.initialize(name, "2025-11-25", capabilities);
        client
    }

    /// Starts a server and says nothing yet.
    pub fn spawn(command: &mut Command) -> Self {
        // A scripted host has no terminal, and that of whoever runs the tests must not count.
        if !command.get_envs().any(|(name, _)| name == TERMINAL_SIZE) {
            command.env(TERMINAL_SIZE, "80x24");
        }
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, frames) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            for line in stdout.lines().map_while(Result::ok) {
                let frame = serde_json::from_str(&line).expect("stdout carries only JSON");
                let _ = sender.send(frame);
            }
        });
        let stderr = Arc::new(Mutex::new(String::new()));
        let (log, lines) = (stderr.clone(), BufReader::new(child.stderr.take().unwrap()));
        std::thread::spawn(move || {
            for line in lines.lines().map_while(Result::ok) {
                log.lock().unwrap().push_str(&(line + "\n"));
            }
        });
        Self {
            stdin: child.stdin.take(),
            child,
            frames,
            unread: VecDeque::new(),
            stderr,
            last_id: 0,
            question_ids: Vec::new(),
            greeting: Value::Null,
        }
    }

    pub fn initialize(&mut self, name: &str, revision: &str, capabilities: Value) {
        let params = json!({
            "protocolVersion": revision,
            "capabilities": capabilities,
            "clientInfo": {"name": name, "version": "1.0"},
        });
        let id = self.request("initialize", params);
        self.greeting = self.response(id)["result"].take();
        self.notify("notifications/initialized", json!({}));
    }

    pub fn send_line(&mut self, line: impl std::fmt::Display) {
        self.send_bytes(format!("{line}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        self.send_line(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        id
    }

    /// The first frame that `wanted` accepts; the others stay for later.
    #[track_caller]
    pub fn next(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&wanted) {
                return self.unread.remove(at).unwrap();
            }
            match self.frames.recv_timeout(PATIENCE) {
                Ok(frame) => self.unread.push_back(frame),
                Err(error) => panic!("{error}\nunread: {:?}\n{}", self.unread, self.stderr()),
            }
        }
    }

    /// Frames that have arrived and that no call here has taken.
    pub fn unread(&mut self) -> Vec<Value> {
        self.unread.extend(self.frames.try_iter());
        self.unread.iter().cloned().collect()
    }

    /// As `unread`, once the server has ended and all that it wrote has been read.
    pub fn all_frames(&mut self) -> Vec<Value> {
        self.unread.extend(self.frames.iter());
        self.unread()
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        let response = self.next(|frame| frame["id"] == id && frame.get("method").is_none());
        let question_id = response["result"]["structuredContent"]["question_id"].as_str();
        self.question_ids.extend(question_id.map(String::from));
        response
    }

    /// Starts a tool call without waiting for it.
    pub fn call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// As `call`, for `wait_for_progress`.
    pub fn call_with_progress(&mut self, tool: &str, arguments: Value) -> u64 {
        let call = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": 1}});
        self.request("tools/call", call)
    }

    /// Waits for that many more reports, which come every ten seconds of the server's test clock.
    #[track_caller]
    pub fn wait_for_progress(&mut self, reports: usize) {
        let is_report = |frame: &Value| frame["method"] == "notifications/progress";
        self.unread.extend(self.frames.try_iter());
        self.unread.retain(|frame| !is_report(frame));
        for _ in 0..reports {
            self.next(is_report);
        }
    }

    /// Waits for a call's `structuredContent`.
    #[track_caller]
    pub fn result(&mut self, call: u64) -> Value {
        let response = self.response(call);
        let result = response["result"]["structuredContent"].clone();
        assert!(result.is_object(), "{response}");
        result
    }

    #[track_caller]
    pub fn call_and_wait(&mut self, tool: &str, arguments: Value) -> Value {
        let call = self.call(tool, arguments);
        self.result(call)
    }

    /// Fetches the late answers and corrections that a result hints at, as a model is told to.
    #[track_caller]
    pub fn fetch_late(&mut self) -> Vec<String> {
        let fetch = |client: &mut Self, arguments| -> Vec<String> {
            let mut result = client.call_and_wait("human_input_status", arguments);
            serde_json::from_value(result["late_answers"].take()).unwrap_or_default()
        };
        let is_hint = |text: &String| text.starts_with("A reply waits");
        let hints = fetch(self, json!({}));
        assert!(hints.iter().all(is_hint), "{hints:?}");
        let mut told = Vec::new();
        for id in self.question_ids.clone() {
            if hints.concat().contains(&format!("with {}.", &id[..4])) {
                told.extend(fetch(self, json!({"question_id": id})));
            }
        }
        told.retain(|text| !is_hint(text));
        told
    }

    pub fn cancel(&mut self, call: u64) {
        self.notify("notifications/cancelled", json!({"requestId": call}));
    }

    /// Waits for the next form: the whole `elicitation/create` request.
    #[track_caller]
    pub fn form(&mut self) -> Value {
        self.next(|frame| frame["method"] == "elicitation/create")
    }

    pub fn reply(&mut self, form: &Value, result: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "id": form["id"], "result": result}));
    }

    pub fn accept(&mut self, form: &Value, content: Value) {
        self.reply(form, json!({"action": "accept", "content": content}));
    }

    pub fn stderr(&self) -> String {
        self.stderr.lock().unwrap().clone()
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for("the server to exit", || self.child.try_wait().unwrap())
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.kill();
    }
}
