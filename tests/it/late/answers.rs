//! In a host that can only be reached through results.

use super::*;

#[test]
fn a_late_answer_comes_once_and_only_to_the_conversation_that_has_its_id() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let result = client.call_and_wait("ask_choice", briefly(choice()));
    assert_eq!(
        (&result["status"], &result["answer"]),
        (&json!("timeout"), &Value::Null)
    );
    assert_says(result["next_step"].as_str().unwrap(), &["can still answer"]);
    let id = only_missed(&home);
    assert_eq!(result["question_id"], id);
    assert!(open_questions(&home).is_empty());
    home.run(&["inbox", "--list"])
        .says("missed, but can be answered");

    let run = home
        .run(&["answer", &id, "pnpm", "--note", "只用于 web"])
        .succeeds();
    run.says("waiting for the agent's next call");
    home.run(&["answer", &id, "npm"]).exits(1).says("--correct");
    assert_eq!(expect_fate(&home, &id, "waiting")["delivered"], false);

    let call = client.call("ask_text", json!({"question": "Name?"}));
    send(&home, &only_id(&home), &["Ada"]);
    let response = client.response(call);
    let result = &response["result"]["structuredContent"];
    assert_eq!(result["answer"], "Ada");
    let text = response["result"]["content"][0]["text"].as_str().unwrap();
    assert_says(text, &[result["question_id"].as_str().unwrap()]);

    // That call may have come from another conversation, which the hint must not help.
    let [hint] = late_answers(result).try_into().unwrap();
    assert_says(&hint, &[&id[..4], "human_input_status"]);
    for unseen in [id.as_str(), "pnpm", "package manager", "只用于 web"] {
        assert!(!response.to_string().contains(unseen), "{response}");
    }
    for guess in [json!(&id[..4]), result["question_id"].clone(), json!(7)] {
        let status = client.call_and_wait("human_input_status", json!({"question_id": guess}));
        assert_eq!(late_answers(&status), [hint.as_str()]);
    }
    expect_fate(&home, &id, "waiting");

    let call = client.call("human_input_status", json!({"question_id": id}));
    let response = client.response(call);
    let result = &response["result"]["structuredContent"];
    let [told] = late_answers(result).try_into().unwrap();
    assert_says(
        &told,
        &[
            " ago",
            "\"Which package manager?\"",
            "answered: pnpm",
            "只用于 web",
        ],
    );
    assert_says(
        response["result"]["content"][1]["text"].as_str().unwrap(),
        &[&told],
    );
    assert!(client.fetch_late().is_empty());
    let entry = expect_fate(&home, &id, "delivered");
    assert_eq!(
        (&entry["answer"], &entry["late"]),
        (&json!("pnpm"), &json!(true))
    );
}

#[cfg(unix)]
#[test]
fn the_same_call_rejoins_its_question_and_rings_nobody_twice() {
    let home = Home::new();
    let ring = r#"notify_command = ["/bin/sh", "-c", "echo $JUSTASKME_ID >> rung"]"#;
    home.configure(&format!("{SETTINGS}{ring}\n"));
    let rung = || std::fs::read_to_string(home.project().join("rung")).unwrap_or_default();
    let mut client = Client::with_forms(&home);
    let id = miss(&home, &mut client, "ask_choice", choice());
    assert_eq!(miss(&home, &mut client, "ask_choice", choice()), id);

    let call = client.call("ask_choice", choice());
    assert_eq!(only_id(&home), id);
    assert!(missed(&home).is_empty());
    assert_eq!(send(&home, &id, &["pnpm"]), Value::Null);
    let result = client.result(call);
    assert_eq!(result["answer"], "pnpm");
    assert!(late_answers(&result).is_empty() && client.fetch_late().is_empty());
    assert_eq!(expect_fate(&home, &id, "delivered")["answer"], "pnpm");

    // An answer that has arrived is never used again.
    client.call("ask_choice", choice());
    let next = only_id(&home);
    wait_for("the second notice", || rung().contains(&next).then_some(()));
    assert_eq!(rung(), format!("{id}\n{next}\n"));
}

#[test]
fn the_same_call_gets_the_newest_answer_and_no_other_call_does() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let id = miss(&home, &mut client, "ask_choice", choice());
    send(&home, &id, &["npm"]);
    send(&home, &id, &["--correct", "Bun"]);
    let result = client.call_and_wait("ask_choice", choice());
    assert_eq!(result["selected"], json!(["Bun"]));
    assert_says(
        result["message"].as_str().unwrap(),
        &["your earlier call of"],
    );
    assert!(late_answers(&result).is_empty() && client.fetch_late().is_empty());
    let entry = expect_fate(&home, &id, "delivered");
    assert_eq!(entry["earlier"][0]["fate"], "never_delivered");
}

#[test]
fn a_late_yes_with_a_typed_word_is_no_permission() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let drop = json!({"question": "Drop it?", "confirm_word": "DROP"});
    let id = miss(&home, &mut client, "ask_confirm", drop.clone());
    home.run(&["answer", &id, "yes", "DROP"])
        .succeeds()
        .says("is no permission");
    let result = client.call_and_wait("ask_confirm", briefly(drop));
    assert_eq!(
        (&result["status"], &result["confirmed"]),
        (&json!("timeout"), &Value::Null)
    );
    assert_says(
        &client.fetch_late()[0],
        &["too late to be a permission", "ask again"],
    );
    expect_fate(&home, &id, "refused");
}

#[test]
fn a_correction_replaces_the_answer_and_the_history_keeps_both() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let call = client.call("ask_choice", choice());
    let id = only_id(&home);
    send(&home, &id, &["npm"]);
    assert_eq!(client.result(call)["answer"], "npm");
    home.run(&["answer", &id, "--correct", "yarn"])
        .exits(1)
        .says("pnpm");
    assert_eq!(send(&home, &id, &["--correct", "pnpm"]), "waiting");
    let [told] = client.fetch_late().try_into().unwrap();
    assert_says(&told, &["corrected", "answered: pnpm"]);
    let entry = expect_fate(&home, &id, "delivered");
    assert_eq!(entry["answer"], "pnpm");
    assert_eq!(entry["earlier"][0]["questions"][0]["answer"], "npm");
    home.run(&["history"]).says("→ pnpm").says("Before: npm");
    let decisions = |client: &mut Client| {
        let mut status = client.call_and_wait("human_input_status", json!({"verbose": true}));
        status["recent_decisions"].take()
    };
    assert_eq!(decisions(&mut client)[0]["answer"], "pnpm");

    send(&home, &id, &["--correct", "--note", "Ask Li first"]);
    assert_says(&client.fetch_late()[0], &["Their correction: Ask Li first"]);
    assert_eq!(decisions(&mut client), json!([]));
    home.run(&["history", "ask", "li"]).says("Ask Li first");
    client.kill();
    home.run(&["answer", &id, "--correct", "npm"])
        .exits(1)
        .says("no longer be corrected");
}

#[test]
fn a_cleared_history_leaves_no_answered_question_and_loses_no_answer() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let id = miss(&home, &mut client, "ask_choice", choice());
    client.call_and_wait("ask_text", briefly(json!({"question": "Name?"})));
    send(&home, &id, &["pnpm"]);
    home.run(&["history", "clear"]).succeeds();
    home.run(&["answer", &id, "--correct", "npm"])
        .exits(1)
        .says("no longer be corrected");
    assert_says(&client.fetch_late()[0], &["answered: pnpm"]);
    assert_eq!(send(&home, &only_missed(&home), &["Ada"]), "waiting");

    let stored = home.read_all(".justaskme");
    assert!(
        stored.contains("Ada") && !stored.contains("pnpm"),
        "{stored}"
    );
}

#[test]
fn a_correction_of_a_batch_tells_only_what_changed() {
    let home = home();
    let mut client = Client::with_forms(&home);
    let batch = json!({"questions": [{"question": "First?"}, {"question": "Second?"}]});
    let call = client.call("ask_questions", batch);
    let id = only_id(&home);
    send(&home, &id, &["one", "two"]);
    client.result(call);
    send(&home, &id, &["--correct", "one", "three"]);
    let [told] = client.fetch_late().try_into().unwrap();
    assert!(
        told.contains("Second?") && !told.contains("First?"),
        "{told}"
    );
}

#[test]
fn a_call_that_the_host_gives_up_is_missed_and_one_that_a_person_stops_is_not() {
    let mut home = home();
    let mut stopped = Client::with_forms(&home);
    let call = stopped.call("ask_text", json!({"question": "Stopped?"}));
    only_id(&home);
    stopped.cancel(call);
    crate::hooks::wait_until_closed(&home);

    home.set_var("JUSTASKME_TEST_SPEED", "50");
    let mut client = Client::with_forms(&home);
    let call = client.call_with_progress("ask_choice", choice());
    client.wait_for_progress(6);
    client.cancel(call);
    let id = only_missed(&home);
    assert_eq!(missed(&home)[0]["question"], "Which package manager?");
    send(&home, &id, &["pnpm"]);
    assert_eq!(
        client.call_and_wait("ask_choice", choice())["answer"],
        "pnpm"
    );
}

#[test]
fn it_ends_after_a_day_or_with_its_agent_and_what_waited_was_never_delivered() {
    let mut home = home();
    let mut client = Client::with_forms(&home);
    let id = miss(&home, &mut client, "ask_choice", choice());
    client.call_and_wait("ask_text", briefly(json!({"question": "Name?"})));
    send(&home, &id, &["pnpm"]);
    let other = only_missed(&home);
    client.kill();
    assert!(missed(&home).is_empty());
    home.run(&["answer", &other, "Ada"])
        .exits(1)
        .says("timed out");
    expect_fate(&home, &id, "never_delivered");

    home.set_var("JUSTASKME_TEST_SPEED", "40000");
    let mut client = Client::connect(&home, "codex-mcp-client", json!({"elicitation": {}}));
    let result = client.call_and_wait("ask_choice", briefly(choice()));
    assert_says(result["next_step"].as_str().unwrap(), &["can still answer"]);
    expect_none_missed(&home);
}

#[test]
fn the_agent_cannot_answer_or_correct_in_the_users_name() {
    let mut home = home();
    let mut client = Client::with_forms(&home);
    let id = miss(&home, &mut client, "ask_choice", choice());
    home.set_var("CODEX_TOOL_CALL_ID", "call_1");
    home.run(&["answer", &id, "npm"]).exits(1);
    home.set_var("CODEX_TOOL_CALL_ID", "");
    send(&home, &id, &["pnpm"]);
    home.set_var("CODEX_TOOL_CALL_ID", "call_1");
    home.run(&["answer", &id, "--correct", "npm"]).exits(1);
    assert_eq!(client.fetch_late().len(), 1);
}

/// Both servers are watched over the same time, which the one with an open question measures.
#[cfg(target_os = "linux")]
#[test]
fn a_hundred_missed_questions_wake_a_server_no_more_often_than_one_open() {
    let (one, hundred) = (home(), home());
    let (mut waiting, mut keeping) = (Client::with_forms(&one), Client::with_forms(&hundred));
    waiting.call("ask_choice", choice());
    for numbers in [0..50, 50..100] {
        let ask = |number| {
            keeping.call(
                "ask_text",
                briefly(json!({"question": format!("{number}?")})),
            )
        };
        for call in numbers.map(ask).collect::<Vec<_>>() {
            assert_eq!(keeping.result(call)["status"], "timeout");
        }
    }
    assert_eq!(missed(&hundred).len(), 100);
    let over = |ticks| {
        let (start, before) = (wake_ups(&waiting), wake_ups(&keeping));
        wait_for("the timer", || {
            (wake_ups(&waiting) >= start + ticks).then_some(())
        });
        (wake_ups(&keeping) - before, wake_ups(&waiting) - start)
    };
    // Its last records may still be under way. A timer for each question would never get this quiet.
    wait_for("the server with missed questions to be as quiet", || {
        let (with_missed, with_open) = over(10);
        println!("{with_missed} wake-ups against {with_open}");
        // One tick of a timer can wake a thread twice, and may fall at either end of that time.
        (with_missed <= with_open + 4).then_some(())
    });
}
