//! A stand-in for Codex whose turns end when a test says so, and whose queue can fail.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use super::*;

/// Each queued message is a file, named by its place and its key, that holds the request.
const SCRIPT: &str = r#"#!/bin/sh
cd "$HOME/queue" || exit 1
echo "$@" >> ../arguments
[ -e ../broken ] && exit 1
while [ -e ../stuck ]; do sleep 0.1; done
field() { printf '%s\n' "$line" | sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }
id=0
while read -r line; do
  result=
  case $(field method) in
    initialized) continue ;;
    thread/queue/add)
      [ -e ../deaf ] && exit 1
      printf '%s\n' "$line" > "../$$"
      mv "../$$" "$(field threadId).$(wc -l < ../arguments | xargs printf %06d).$(field clientUserMessageId)"
      [ -e ../mute ] && exit 1 ;;
    thread/queue/list)
      result=$(ls | grep "^$(field threadId)" | sed 's/.*\.\(.*\)/{"id":"&","clientUserMessageId":"\1"}/' | paste -s -d, -)
      result="\"data\":[$result]" ;;
    thread/queue/delete) rm "$(field queuedSubmissionId)" && result='"deleted":true' ;;
  esac
  id=$((id + 1))
  echo "{\"id\":$id,\"result\":{$result}}"
done
"#;

pub struct StandIn {
    pub home: Home,
    pub client: Client,
}

impl StandIn {
    pub fn start() -> Self {
        Self::start_in(home())
    }

    pub fn start_in(mut home: Home) -> Self {
        home.write("bin/codex", SCRIPT);
        fs::set_permissions(home.path("bin/codex"), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(home.path("queue")).unwrap();
        home.set_var("PATH", "/usr/bin:/bin");
        home.set_var("JUSTASKME_TEST_DESKTOP_CODEX", home.path("bin/codex"));
        for thread in ["a", "b"] {
            home.write(&rollout(thread), "");
        }
        let client = Client::connect(&home, "codex-mcp-client", json!({"elicitation": {}}));
        Self { home, client }
    }

    pub fn call(&mut self, thread: &str, tool: &str, arguments: Value) -> u64 {
        let turn = json!({"turn_trigger": "user"});
        let meta = json!({"threadId": thread, "x-codex-turn-metadata": turn});
        let call = json!({"name": tool, "arguments": arguments, "_meta": meta});
        self.client.request("tools/call", call)
    }

    /// Returns the id of the question, which is the newest that is missed.
    #[track_caller]
    pub fn miss(&mut self, thread: &str, tool: &str, arguments: Value) -> String {
        let call = self.call(thread, tool, briefly(arguments));
        assert_eq!(self.client.result(call)["status"], "timeout");
        missed(&self.home)[0]["id"].as_str().unwrap().to_owned()
    }

    pub fn fetch(&mut self, thread: &str) -> Vec<String> {
        let call = self.call(thread, "human_input_status", json!({}));
        late_answers(&self.client.result(call))
    }

    /// `broken` fails at once; `stuck` hangs; `mute` fails after it has queued a message, and `deaf` before.
    pub fn set_fault(&self, fault: &str, is_on: bool) {
        self.home.write(fault, "");
        if !is_on {
            fs::remove_file(self.home.path(fault)).unwrap();
        }
    }

    /// Gives the model what is queued, and returns that.
    pub fn end_turn(&self, thread: &str) -> Vec<String> {
        let mut texts = Vec::new();
        for (key, text) in self.empty_queue(thread) {
            self.write_message(thread, &key);
            texts.push(text);
        }
        texts
    }

    /// Returns the key and the text of each message.
    pub fn empty_queue(&self, thread: &str) -> Vec<(String, String)> {
        let files = fs::read_dir(self.home.path("queue")).unwrap();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        let mut messages = Vec::new();
        for path in paths {
            let request = fs::read(&path).unwrap_or_default();
            let request: Value = serde_json::from_slice(&request).unwrap_or_default();
            let params = &request["params"];
            if params["threadId"] == thread && fs::remove_file(&path).is_ok() {
                let key = params["clientUserMessageId"].as_str().unwrap();
                let text = params["input"][0]["text"].as_str().unwrap();
                messages.push((key.to_owned(), text.to_owned()));
            }
        }
        messages
    }

    pub fn write_message(&self, thread: &str, key: &str) {
        let item = json!({"type": "UserMessage", "client_id": key});
        self.write_event(thread, json!({"item": item}));
    }

    pub fn write_event(&self, thread: &str, event: Value) {
        let now = jiff::Timestamp::now();
        let line = json!({"timestamp": now, "type": "event_msg", "payload": event});
        let file = fs::File::options()
            .append(true)
            .open(self.home.path(&rollout(thread)));
        file.unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }
}

fn rollout(thread: &str) -> String {
    format!(".codex/sessions/2030/01/02/rollout-2030-01-02T03-04-05-{thread}.jsonl")
}
