//! Lines that are not ours pass as bytes, in order, while a question is open.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::channel;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::mirror::{Mirror, accept, form, request};
use super::{answer, open_questions, patient_home};
use crate::support::PATIENCE;

/// Each is nearly something that the bridge acts on, or would change if parsed and printed.
const NEAR_MISSES: &[&str] = &[
    r#"{"id":5,"method":"session/request_permission","params":{"sessionId":"s1","options":[]}}"#,
    r#"{"id":6,"method":"elicitation/create","params":{"mode":"url","url":"https://a.example"}}"#,
    r#"{"id":7,"method":"elicitation/create","params":{"mode":"_later"}}"#,
    r#"{"method":"elicitation/create","params":{"mode":"form"}}"#,
    r#"[8,"elicitation/create"]"#,
    r#"{"method":"elicitation/complete","params":{"elicitationId":"e"}}"#,
    r#"{"method":"$/cancel_request","params":{"requestId":"0"}}"#,
    r#"{"method":"$/cancel_request","params":7}"#,
    r#"{"method":"session/cancel","params":{"sessionId":"s2"}}"#,
    r#"{"method":"session/cancel"}"#,
    r#"{"method":"session/update","params":{"update":{"status":"failed"}}}"#,
    r#"{"id":9,"method":"session/new","params":[]}"#,
    r#"{"id":0,"result":{"action":"accept","content":{"cache":"Memory"}}}"#,
    r#" { "id" : 1e400 , "a":1.10, "a":"\u00e9\/\ud83d", "b":123456789012345678901234567890 } "#,
    "",
];

fn any_line() -> impl Strategy<Value = Vec<u8>> {
    let near_miss = || prop::sample::select(NEAR_MISSES).prop_map(Vec::from);
    let cut = (near_miss(), any::<prop::sample::Index>());
    let body = prop_oneof![
        4 => near_miss(),
        2 => cut.prop_map(|(line, at)| line[..at.index(line.len() + 1)].to_vec()),
        3 => prop::collection::vec(any::<u8>(), 0..200),
        1 => (0..200_000_usize).prop_map(|length| vec![b'['; length]),
    ];
    (body, prop::sample::select(&["\n", "\r\n"][..])).prop_map(|(mut line, end)| {
        line.retain(|&byte| byte != b'\n');
        [&line, end.as_bytes()].concat()
    })
}

#[test]
fn any_other_line_comes_out_as_it_went_in_while_a_question_is_open() {
    let home = patient_home();
    let mut command = home.command(&["acp", "--", "tee", "heard"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut bridge = command.stderr(Stdio::null()).spawn().unwrap();
    let mut input = bridge.stdin.take().unwrap();
    let mut output = BufReader::new(bridge.stdout.take().unwrap());
    let (sender, received) = channel();
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while output.read_until(b'\n', &mut line).unwrap() > 0 {
            let _ = sender.send(std::mem::take(&mut line));
        }
    });
    let next = || received.recv_timeout(PATIENCE).unwrap();
    let greeting = request(1, "initialize", &json!({"protocolVersion": 1}));
    let question = request(0, "elicitation/create", &form("codex"));
    writeln!(input, "{greeting}\n{question}").unwrap();
    next();
    open_questions(&home, 1);

    let lines = prop::collection::vec(any_line(), 600).new_tree(&mut TestRunner::deterministic());
    let mut lines = lines.unwrap().current();
    let huge = format!(
        r#"{{"method":"_image","params":"{}"}}"#,
        "x".repeat(20 << 20)
    );
    lines.insert(300, (huge + "\n").into());
    input.write_all(&lines.concat()).unwrap();
    for (number, line) in lines.iter().enumerate() {
        let start = String::from_utf8_lossy(&line[..line.len().min(200)]);
        assert!(next() == *line, "line {number} changed: {start}");
    }

    answer(&home, &["Redis"]).succeeds();
    let response = next();
    let parsed: Value = serde_json::from_slice(&response).unwrap();
    assert_eq!(parsed["result"], accept(json!({"cache": "Redis"})));
    input.write_all(b"no line break").unwrap();
    drop(input);
    assert_eq!(next(), b"no line break");
    assert!(bridge.wait().unwrap().success());
    let heard = std::fs::read(home.project().join("heard")).unwrap();
    assert!(heard.ends_with(&[lines.concat(), response, b"no line break".into()].concat()));
}

#[test]
fn half_an_emoji_in_a_form_is_shown_and_an_unreadable_form_gets_an_error() {
    let home = patient_home();
    let mut mirror = Mirror::start(&home);
    let schema = json!({"properties": {"name": {"type": "string"}}});
    let params = json!({"message": "Name HALF?", "requestedSchema": schema});
    let line = |id: u64| request(id, "elicitation/create", &params).to_string();
    mirror
        .0
        .send_line(line(7).replace("\"Name HALF?\"", "1e999"));
    assert_eq!(mirror.0.response(7)["error"]["code"], -32700);

    mirror.0.send_line(line(8).replace("HALF", r"\ud83d"));
    assert_eq!(open_questions(&home, 1)[0]["question"], "Name \u{fffd}?");
    answer(&home, &["Ada"]).succeeds();
    assert_eq!(mirror.result(8), accept(json!({"name": "Ada"})));
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_line_streams_through_in_bounded_memory_and_no_answer_lands_inside_it() {
    const MEBIBYTES: usize = 256;
    let home = patient_home();
    let mut command = home.command(&["acp", "--", "cat"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut bridge = command.stderr(Stdio::null()).spawn().unwrap();
    let mut input = bridge.stdin.take().unwrap();
    let mut output = BufReader::new(bridge.stdout.take().unwrap());
    let reader = std::thread::spawn(move || {
        output.skip_until(b'\n').unwrap();
        let length = output.skip_until(b'\n').unwrap();
        (length, output.lines().next().unwrap().unwrap())
    });
    let greeting = request(1, "initialize", &json!({"protocolVersion": 1}));
    let question = request(0, "elicitation/create", &form("codex"));
    writeln!(input, "{greeting}\n{question}").unwrap();
    open_questions(&home, 1);
    let mebibyte = vec![b'x'; 1 << 20];
    for written in 0..MEBIBYTES {
        input.write_all(&mebibyte).unwrap();
        if written == MEBIBYTES / 2 {
            answer(&home, &["Redis"]).succeeds();
        }
    }
    writeln!(input).unwrap();
    let (length, next) = reader.join().unwrap();
    assert_eq!(length, (MEBIBYTES << 20) + 1);
    assert!(next.contains("Redis"), "{next}");

    let status = std::fs::read_to_string(format!("/proc/{}/status", bridge.id())).unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    let kibibytes: usize = peak.trim().trim_end_matches(" kB").parse().unwrap();
    assert!(kibibytes < 160 << 10, "{peak}");
    drop(input);
    assert!(bridge.wait().unwrap().success());
}
