//! Deciding after the guard has had to refuse: with a code, or on a question that stays open.

use super::*;

/// The reply that the card on the agent's screen asks for.
#[track_caller]
fn offered(hook: Hook) -> String {
    let reply = hook.reply();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
    let card = reply["systemMessage"].as_str().unwrap();
    let (_, wanted) = card.rsplit_once("this message: ").expect(card);
    let code = wanted.rsplit(' ').next().unwrap();
    let told = reply["hookSpecificOutput"].to_string();
    assert!(!told.contains(&format!(" {code}")), "{told}");
    wanted.into()
}

fn send(home: &Home, kind: &str, text: &str) {
    let item = json!({"type": kind, "content": [{"type": "text", "text": text}]});
    let payload = json!({"type": "item_completed", "turn_id": TURN, "item": item});
    let now = jiff::Timestamp::now();
    append(
        home,
        ROLLOUT,
        json!({"type": "event_msg", "timestamp": now, "payload": payload}),
    );
}

#[test]
fn only_the_persons_message_of_just_the_code_allows_it_and_only_once() {
    let home = in_a_turn(Home::new());
    let wanted = offered(held(&home));
    let code = wanted.strip_prefix("allow ").unwrap();
    for text in [
        "yes",
        "allow",
        "allow 0",
        code,
        &format!("do not {wanted}"),
        &format!("{wanted}?"),
    ] {
        send(&home, "UserMessage", text);
        assert_eq!(offered(held(&home)), wanted, "{text}");
    }
    send(&home, "AgentMessage", &wanted);
    offered(held(&home));
    send(&home, "UserMessage", &wanted);
    send(&home, "UserMessage", "wait, no");
    offered(held(&home));

    send(&home, "UserMessage", &format!("允许{code} "));
    // A model that follows the rule asks first.
    let mut client = Client::connect(&home, "codex-mcp-client", json!({}));
    let call = call_from(&mut client, THREAD, json!({"command": DESTRUCTIVE}));
    assert!(
        client.result(call)["next_step"]
            .to_string()
            .contains("run the command")
    );
    let id = copy_id(&held(&home).reply()["systemMessage"].to_string());
    offered(held(&home));
    assert_restores(&home, &id);
}

#[test]
fn a_code_covers_only_what_its_card_showed_and_a_home_needs_its_word() {
    let home = in_a_turn(Home::new());
    send(&home, "UserMessage", &offered(held(&home)));
    std::fs::write(home.project().join("构建/new.md"), "new").unwrap();
    offered(held(&home));

    let start = || Hook::start(&home, "guard", "codex", shell("rm -r ~"));
    let wanted = offered(start());
    let code = wanted.strip_prefix("delete ").unwrap();
    send(&home, "UserMessage", &format!("allow {code}"));
    offered(start());
}

#[test]
fn a_code_may_end_as_a_sentence_does() {
    let home = in_a_turn(Home::new());
    for end in [".", "。", "！"] {
        send(&home, "UserMessage", &(offered(held(&home)) + end));
        copy_id(&held(&home).reply()["systemMessage"].to_string());
    }
}

#[test]
fn a_yes_outlasts_a_try_that_the_sandbox_stopped_but_only_for_the_same_work_and_turn() {
    let home = in_a_turn(Home::new());
    let sandbox = json!({"sandbox_policy": {"type": "workspace-write"}});
    start_turn(&home, "user", sandbox);
    let start = |line: &str| Hook::start(&home, "guard", "codex", shell(line));
    let passes = |line: &str| copy_id(&start(line).reply()["systemMessage"].to_string());
    let allow = |line: &str| {
        send(&home, "UserMessage", &offered(start(line)));
        passes(line)
    };

    let id = allow(DESTRUCTIVE);
    assert_eq!(passes(&format!("{DESTRUCTIVE}\n")), id);
    let mut in_next_turn = shell(DESTRUCTIVE);
    in_next_turn["turn_id"] = "turn-2".into();
    Hook::start(&home, "guard", "codex", in_next_turn).refusal();

    std::fs::write(home.project().join("构建/new.md"), "new").unwrap();
    allow(DESTRUCTIVE);
    std::fs::write(home.project().join("构建/newer.md"), "newer").unwrap();
    offered(held(&home));

    // No look can tell whether this was published.
    let publishing = format!("npm publish && {DESTRUCTIVE}");
    allow(&publishing);
    offered(start(&publishing));
}

#[test]
fn a_script_is_offered_no_code() {
    let home = in_a_turn(Home::new());
    start_turn(&home, "exec", json!({}));
    assert_eq!(held(&home).reply()["systemMessage"], Value::Null);
}

fn in_code_mode(home: &Home) -> Hook {
    let mut call = shell(DESTRUCTIVE);
    call["tool_use_id"] = "exec-1".into();
    Hook::start(home, "guard", "codex", call)
}

/// The hook has told the model why it waits, and the question is still open.
fn left_open() -> (Home, Terminal, String) {
    let (mut home, inbox) = home_with_inbox();
    home.set_var("JUSTASKME_TEST_SPEED", "20");
    assert!(in_code_mode(&home).refusal().contains("still open"));
    home.set_var("JUSTASKME_TEST_SPEED", "1");
    let id = only_id(&home);
    (home, inbox, id)
}

#[test]
fn in_code_mode_each_try_waits_on_the_one_question() {
    let (mut home, _inbox, id) = left_open();
    home.set_var("JUSTASKME_TEST_SPEED", "20");
    assert!(in_code_mode(&home).refusal().contains("still open"));
    assert_eq!(only_id(&home), id);
    home.set_var("JUSTASKME_TEST_SPEED", "1");
    let hook = in_code_mode(&home);
    answer(&home, &["--note", "先备份"]);
    assert!(hook.refusal().contains("先备份"));
}

#[test]
fn ask_confirm_waits_on_that_question_too() {
    let (home, _inbox, id) = left_open();
    let mut client = codex_client(&home);
    let call = call_from(&mut client, THREAD, json!({"command": DESTRUCTIVE}));
    home.run(&["answer", &id, "yes"]).succeeds();
    assert_eq!(client.result(call)["confirmed"], true);
    in_code_mode(&home).lets_through();
}

#[test]
fn it_outlives_the_turn_but_not_esc() {
    let (home, _inbox, _) = left_open();
    end_turn(&home, "task_complete", TURN);
    answer(&home, &["yes"]);
    // Never behind the model's back.
    in_code_mode(&home).refusal();
    start_turn(&home, "user", json!({}));
    let id = copy_id(&in_code_mode(&home).reply()["systemMessage"].to_string());
    assert_restores(&home, &id);

    let (home, _inbox, _) = left_open();
    end_turn(&home, "turn_aborted", TURN);
    wait_until_closed(&home);
}

#[test]
fn a_no_that_the_model_never_fetched_does_not_outlast_the_next_prompt() {
    let (home, _inbox, _) = left_open();
    answer(&home, &["no"]);
    let has_ended = || {
        let files = fs_extra::dir::get_dir_content(home.path(".justaskme/permits")).ok()?;
        let mut stored = files.files.iter().flat_map(std::fs::read_to_string);
        stored.find(|permit| permit.contains("\"ended\""))
    };
    wait_for("the answer to be kept", has_ended);
    start_turn(&home, "user", json!({}));
    let hook = in_code_mode(&home);
    answer(&home, &["yes"]);
    hook.lets_through();
}
