//! The hooks at work. Outside `codex`, the test plays the host, and no command is ever run.

#[cfg(unix)]
mod always;
#[cfg(unix)]
mod approvals;
#[cfg(feature = "chats")]
mod chats;
#[cfg(unix)]
mod check_in;
#[cfg(all(target_os = "linux", feature = "chats"))]
mod codex;
#[cfg(all(target_os = "linux", feature = "chats"))]
mod codex_permits;
#[cfg(unix)]
mod command;
mod consent;
#[cfg(unix)]
mod copies;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod guard;
#[cfg(unix)]
mod later;
mod record;
#[cfg(unix)]
mod sandbox;
#[cfg(all(target_os = "linux", feature = "chats"))]
pub mod scenes;
#[cfg(all(unix, feature = "chats"))]
mod secrets;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::inbox::{only_id, open_questions};
use crate::support::{Client, Home, wait_for};
#[cfg(unix)]
use crate::{inbox::live, support::terminal::Terminal};

const DESTRUCTIVE: &str = "rm -r 构建";
const ROLLOUT: &str = ".codex/rollout.jsonl";
const TRANSCRIPT: &str = ".claude/projects/shop/talk.jsonl";
const THREAD: &str = "thread-1";
const TURN: &str = "turn-1";

/// A person's turn is under way in both hosts, and their inbox is open.
#[cfg(unix)]
fn home_with_inbox() -> (Home, Terminal) {
    let home = in_a_turn(Home::new());
    let inbox = live::inbox(&home);
    (home, inbox)
}

fn in_a_turn(mut home: Home) -> Home {
    let work = home.project().join("构建");
    std::fs::create_dir_all(&work).unwrap();
    std::fs::write(work.join("草稿.md"), "work").unwrap();
    let git = which::which("git").unwrap();
    home.set_var("PATH", git.parent().unwrap());
    init_repository(&home);
    start_turn(&home, "user", json!({}));
    home.write(TRANSCRIPT, "");
    home.set_var("CLAUDE_CODE_SESSION_ATTENDED", "1");
    home.set_var("CLAUDE_PID", "7");
    home
}

/// Otherwise the guard would look at our own repository, which holds the scratch home.
fn init_repository(home: &Home) {
    let mut git = home.program(which::which("git").unwrap());
    crate::support::Run::of(git.args(["init", "--quiet"])).succeeds();
}

fn start_session(home: &Home, version: &str) {
    let session = json!({"cli_version": version, "cwd": home.project()});
    home.write(
        ROLLOUT,
        format!("{}\n", json!({"type": "session_meta", "payload": session})),
    );
}

fn start_turn(home: &Home, trigger: &str, mut context: Value) {
    start_session(home, "0.177.3");
    let attribution = json!({"turn_trigger": trigger});
    let now = jiff::Timestamp::now();
    let start = json!({"type": "task_started", "turn_id": TURN, "turn_attribution": attribution});
    append(
        home,
        ROLLOUT,
        json!({"type": "event_msg", "timestamp": now, "payload": start}),
    );
    context["turn_id"] = TURN.into();
    append(
        home,
        ROLLOUT,
        json!({"type": "turn_context", "payload": context}),
    );
}

fn end_turn(home: &Home, how: &str, turn: &str) {
    let payload = json!({"type": how, "turn_id": turn});
    append(
        home,
        ROLLOUT,
        json!({"type": "event_msg", "payload": payload}),
    );
}

fn append(home: &Home, file: &str, line: Value) {
    let file = std::fs::File::options().append(true).open(home.path(file));
    writeln!(file.unwrap(), "{line}").unwrap();
}

/// As if they said `away on` after each prompt that the test is yet to type.
#[cfg(unix)]
pub fn leave_after_each_prompt(home: &Home) {
    home.run(&["away", "on"]).succeeds();
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(3600);
    let file = std::fs::File::open(home.path(".justaskme/away.json")).unwrap();
    file.set_modified(later).unwrap();
}

fn shell(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

/// The guard in Codex, on a command that would lose work.
#[cfg(unix)]
fn held(home: &Home) -> Hook {
    Hook::start(home, "guard", "codex", shell(DESTRUCTIVE))
}

/// The id in a sentence that says how to restore a copy.
#[cfg(unix)]
#[track_caller]
pub fn copy_id(told: &str) -> String {
    let (_, rest) = told.split_once("justaskme restore ").expect(told);
    rest.split('`').next().unwrap().into()
}

/// Does what `DESTRUCTIVE` does, and checks that this copy undoes it.
#[cfg(unix)]
#[track_caller]
fn assert_restores(home: &Home, id: &str) {
    let draft = home.project().join("构建/草稿.md");
    let before = std::fs::read(&draft).unwrap();
    std::fs::remove_dir_all(home.project().join("构建")).unwrap();
    home.run(&["restore", id]).succeeds();
    assert_eq!(std::fs::read(draft).unwrap(), before);
}

/// Codex's MCP client. Its cards stay unanswered, so a test answers through the board.
fn codex_client(home: &Home) -> Client {
    Client::connect(
        home,
        "codex-mcp-client",
        json!({"elicitation": {"form": {}}}),
    )
}

/// `ask_confirm`, as Codex calls it in this thread.
fn call_from(client: &mut Client, thread: &str, arguments: Value) -> u64 {
    let turn = json!({"turn_trigger": "user", "sandbox_mode": "danger-full-access"});
    let meta = json!({"threadId": thread, "x-codex-turn-metadata": turn});
    let call = json!({"name": "ask_confirm", "arguments": arguments, "_meta": meta});
    client.request("tools/call", call)
}

/// A running hook.
struct Hook(Child);

impl Hook {
    /// `fields` are added to those that the host always sends.
    fn start(home: &Home, name: &str, host: &str, fields: Value) -> Self {
        let event = match name {
            "guard" => "PreToolUse",
            "approvals" => "PermissionRequest",
            "check-in" => "Stop",
            _ => "PostToolUse",
        };
        let transcript = home.path(if host == "codex" { ROLLOUT } else { TRANSCRIPT });
        let mut call = json!({
            "hook_event_name": event, "cwd": home.project(), "transcript_path": transcript,
            "session_id": THREAD, "turn_id": TURN, "permission_mode": "default",
        });
        let fields = fields.as_object().unwrap().clone();
        call.as_object_mut().unwrap().extend(fields);
        Self::spawn(&mut home.command(&["hook", name, "--host", host]), &call)
    }

    fn spawn(command: &mut Command, call: &Value) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        write!(child.stdin.take().unwrap(), "{call:#}").unwrap();
        Self(child)
    }

    /// Null if it leaves the matter to the host.
    #[track_caller]
    fn reply(mut self) -> Value {
        let status = wait_for("the hook to end", || self.0.try_wait().unwrap());
        assert!(status.success());
        let output = std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap();
        assert!(output.is_ascii(), "{output}");
        match output.trim() {
            "" => Value::Null,
            json => serde_json::from_str(json).unwrap(),
        }
    }

    /// What the guard tells the model.
    #[track_caller]
    fn refusal(self) -> String {
        let reply = &self.reply()["hookSpecificOutput"];
        assert_eq!(reply["permissionDecision"], "deny", "{reply}");
        reply["permissionDecisionReason"].as_str().unwrap().into()
    }

    #[track_caller]
    fn lets_through(self) {
        let reply = self.reply();
        let decision = &reply["hookSpecificOutput"]["permissionDecision"];
        assert!(decision.is_null(), "{reply}");
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
fn answer(home: &Home, words: &[&str]) {
    home.run(&[&["answer", &only_id(home)], words].concat())
        .succeeds();
}

/// The one open question as a person reads it.
fn listed(home: &Home) -> String {
    only_id(home);
    home.run(&["inbox", "--list"]).succeeds().stdout
}

#[track_caller]
pub fn wait_until_closed(home: &Home) {
    let is_closed = || open_questions(home).is_empty().then_some(());
    wait_for("the question to close", is_closed);
}
