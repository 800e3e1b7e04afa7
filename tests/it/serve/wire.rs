//! Lines that are hard to read, and pipes that nobody reads.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::support::wait_for;

#[test]
fn half_an_emoji_is_a_replacement_character_in_a_call_and_in_its_reply() {
    let (_home, mut client) = person_with_forms();
    client.send_line(
        r#"{"jsonrpc":"2.0","id":70,"method":"tools/call","params":{"name":"ask_text","arguments":{"question":"Name \ud83d?"}}}"#,
    );
    let form = client.form();
    assert_eq!(message(&form), "Name \u{fffd}?");
    let reply = json!({"jsonrpc": "2.0", "id": form["id"], "result": {"action": "accept", "content": {"text": "Ada HALF"}}});
    client.send_line(reply.to_string().replace("HALF", r"\ude00"));
    assert_has(&client.result(70), json!({"answer": "Ada \u{fffd}"}));
}

/// The id comes last, as the TypeScript SDK writes it.
fn ping_with(value: &[u8], id: &str) -> Vec<u8> {
    let end = format!(r#"}},"jsonrpc":"2.0","id":{id}}}"#);
    [
        br#"{"method":"ping","params":{"a":"#,
        value,
        end.as_bytes(),
        b"\n",
    ]
    .concat()
}

#[test]
fn what_cannot_be_read_gets_an_error_under_its_id_and_a_line_in_the_log() {
    let (_home, mut client) = person_with_forms();
    let nested = "[".repeat(130) + &"]".repeat(130);
    let huge = format!("\"{}\"", "x".repeat(17 << 20));
    let values = [
        b"\"\xff\"",
        &b"1e999"[..],
        b"NaN",
        nested.as_bytes(),
        huge.as_bytes(),
    ];
    for (value, id) in values.into_iter().zip(100..) {
        client.send_bytes(&ping_with(value, &id.to_string()));
        assert_says(
            &client.response(id)["error"]["message"],
            "could not be read",
        );
    }
    let logged = || client.stderr().matches("could not be read").count();
    wait_for("the log", || (logged() == values.len()).then_some(()));
}

#[test]
fn each_request_in_an_array_gets_an_error() {
    let (_home, mut client) = person_with_forms();
    let pings = [57, 58].map(|id| json!({"jsonrpc": "2.0", "id": id, "method": "ping"}));
    client.send_line(json!(pings));
    for id in [57, 58] {
        assert_eq!(client.response(id)["error"]["code"], -32600);
    }
}

#[test]
fn a_reply_that_cannot_be_read_ends_the_wait_for_its_card() {
    let (_home, mut client) = person_with_forms();
    let call = client.call("ask_text", json!({"question": "Name?"}));
    let id = client.form()["id"].take();
    client.send_line(format_args!(
        r#"{{"result":{{"action":"accept","a":1e999}},"id":{id}}}"#
    ));
    let result = client.result(call);
    assert_no_decision(&result, "needs_user_input");
    assert_says(&result["message"], "could not be read");
}

#[test]
fn any_line_with_an_id_gets_exactly_one_reply() {
    let pieces: &[&[u8]] = &[
        b"\"", b"\\", b"\\ud83d", b"\xff", b"1e999", b"[", b"]", b"{", b"}", b",", b":", b"null",
        b"\"a\"", b"\"id\":", b"0", b"\t",
    ];
    let noise =
        prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|it| it.concat());
    let start = prop::sample::select(vec![
        r#""method":"ping","params":{"a":"#,
        r#""method":"tools/call","params":{"name":"ask_text","arguments":"#,
        r#""method":"notifications/initialized","params":{"a":"#,
        r#""method":"no/such","params":{"a":"#,
        r#""params":{"method":"#,
    ]);
    let cases = prop::collection::vec((start, noise, 0..3, any::<bool>()), 600);
    let cases = cases
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current();

    let home = Home::new();
    let mut client = Client::without_forms(&home);
    for ((start, noise, spelling, is_whole), number) in cases.into_iter().zip(100..) {
        let id = match spelling {
            0 => json!(number),
            1 => json!(format!("call {number}")),
            _ => json!(f64::from(number) + 0.5),
        };
        let start = format!(r#"{{"jsonrpc":"2.0","id":{id},{start}"#);
        let end: &[u8] = if is_whole { b"}}\n" } else { b"\n" };
        client.send_bytes(&[start.as_bytes(), &noise, end].concat());
        client.next(|frame| frame["id"] == id);
    }
    client.call_and_wait("human_input_status", json!({}));
    assert_eq!(client.unread(), [] as [Value; 0]);
}

#[test]
fn a_request_is_answered_though_the_input_ends_right_after_it() {
    let greeting = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "script", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": greeting});
    let list = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"});
    let run = Home::new().run_with_input(&["serve"], &format!("{hello}\n{list}"));
    run.succeeds().says("ask_choice");
}

#[test]
fn it_goes_on_and_exits_though_nobody_reads_its_log() {
    let home = Home::new();
    let mut command = home.command(&["serve"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let reader = std::thread::spawn(move || replies.count());
    let writer = std::thread::spawn(move || {
        for id in 0..5_000 {
            input
                .write_all(&ping_with(b"NaN", &id.to_string()))
                .unwrap();
        }
    });
    assert!(wait_for("the server to exit", || server.try_wait().unwrap()).success());
    writer.join().unwrap();
    assert_eq!(reader.join().unwrap(), 5_000);
}
