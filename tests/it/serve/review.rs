//! Long texts: the unread yes, second rounds, a terminal of unknown size, and `details_file`.

use super::*;

fn plan() -> String {
    (1..=60)
        .map(|step| format!("- Copy table {step}.\n"))
        .collect()
}

fn about(details: &str) -> Value {
    json!({"question": "Go on?", "details": details})
}

fn from_file(path: impl serde::Serialize) -> Value {
    json!({"question": "Go on?", "details_file": path})
}

fn typing(text: &str) -> Value {
    json!({"confirm": text})
}

/// Replies to one card, and returns the next.
fn then(client: &mut Client, form: &Value, text: &str) -> Value {
    client.accept(form, typing(text));
    client.form()
}

#[test]
fn an_unread_yes_is_told_to_the_model_from_a_box_a_list_or_a_window() {
    let home = home_with(INSTANT_PERSON);
    let mut window = Client::spawn(&mut home.command(&["serve"]));
    let graphical = json!({"elicitation": {"form": {}}, "extensions": {"openai/form": {}}});
    window.initialize("codex-mcp-client", "2025-06-18", graphical);
    let row = "Yes, without reading the rest";
    for (mut client, entry) in [
        (as_codex(&home), "y！"),
        (Client::with_forms(&home), row),
        (window, row),
    ] {
        let result = ask(&mut client, "ask_confirm", about(&plan()), &[typing(entry)]);
        assert_has(
            &result,
            json!({"confirmed": true, "saw_all": false, "comments": []}),
        );
        assert_says(&result["next_step"], "without reading");
    }
}

#[test]
fn there_is_no_unread_yes_with_a_word_or_a_command() {
    let home = home_with(INSTANT_PERSON);
    for (name, value) in [("confirm_word", "orders"), ("command", "echo done")] {
        let mut client = as_codex(&home);
        let long = if name == "command" {
            plan().replace('\n', " ").repeat(3)
        } else {
            plan()
        };
        let call = client.call("ask_confirm", with(about(&long), name, value));
        let first = client.form();
        assert!(
            !message(&first).contains("y!") && message(&first).contains("Read on"),
            "{first}"
        );
        let second = then(&mut client, &first, "y!");
        assert!(message(&second).starts_with("Read to the end before you say yes."));
        client.accept(&second, typing("n"));
        assert_has(
            &client.result(call),
            json!({"confirmed": false, "saw_all": false}),
        );
    }
}

#[test]
fn the_same_diff_with_a_file_dropped_shows_only_that_and_the_rest_on_request() {
    let file =
        |name: &str| format!("--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-old {name}\n+new {name}\n");
    let diff = |names: &str| names.split(' ').map(file).collect::<String>();
    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    let call = client.call("ask_confirm", about(&diff("a b c d e")));
    let mut form = client.form();
    assert!(message(&form).starts_with("Go on?\n5 files, +5 -5, 25 lines\n  a +1 -1\n"));
    while !message(&form).contains("y: Yes") {
        form = then(&mut client, &form, "");
    }
    client.accept(&form, typing("leave c alone"));
    assert_has(
        &client.result(call),
        json!({"status": "discussion", "saw_all": true}),
    );

    let call = client.call("ask_confirm", about(&diff("a b d e")));
    let form = client.form();
    let shown = message(&form);
    assert!(
        shown.starts_with("Go on?\nChanged since last time: +0 -5\n- was: --- a/c\n"),
        "{shown}"
    );
    assert!(
        shown.contains("- was: +new c") && shown.contains("y: Yes") && !shown.contains("new a")
    );
    let whole = then(&mut client, &form, "=");
    assert!(
        message(&whole).contains("The whole text:\n--- a/a"),
        "{whole}"
    );
    client.accept(&whole, typing("y"));
    assert_has(
        &client.result(call),
        json!({"confirmed": true, "saw_all": true}),
    );
}

#[test]
fn another_thread_and_an_unread_yes_have_seen_nothing() {
    let (_home, mut client) = person_with_forms();
    let mut first_card = |thread: &str| {
        let params = json!({"name": "ask_confirm", "arguments": about(&plan()), "_meta": {"threadId": thread}});
        let call = client.request("tools/call", params);
        let form = client.form();
        client.accept(&form, typing("No"));
        client.result(call);
        message(&form).contains("Nothing has changed")
    };
    assert_eq!(
        ["one", "two", "one"].map(&mut first_card),
        [false, false, true]
    );

    let home = home_with(INSTANT_PERSON);
    let mut client = as_codex(&home);
    ask(&mut client, "ask_confirm", about(&plan()), &[typing("y!")]);
    client.call(
        "ask_confirm",
        about(&plan().replace("table 7.", "nothing.")),
    );
    let form = client.form();
    assert!(
        message(&form).contains("+- Copy nothing.\nUnchanged, but not shown"),
        "{form}"
    );
    assert!(message(&then(&mut client, &form, "y")).starts_with("Read to the end"));
}

#[test]
fn in_a_terminal_of_unknown_size_a_yes_takes_the_key_on_the_last_line() {
    let mut home = home_with(INSTANT_PERSON);
    home.set_var("JUSTASKME_TEST_TERMINAL", "unknown");
    let mut client = as_codex(&home);
    let short = ask(
        &mut client,
        "ask_confirm",
        json!({"question": "Go on?"}),
        &[typing("y")],
    );
    assert_has(&short, json!({"confirmed": true, "saw_all": true}));

    let call = client.call("ask_confirm", about(&plan()));
    let mut form = client.form();
    for entry in ["", "", "y", "=1", "y1"] {
        form = then(&mut client, &form, entry);
        assert!(
            message(&form).starts_with("Type the key on the last line"),
            "{form}"
        );
        assert!(message(&form).contains("table 1."), "{form}");
    }
    let key = |form: &Value| message(form).lines().last().unwrap()[..2].to_owned();
    while key(&form).starts_with('=') {
        form = then(&mut client, &form, &key(&form));
    }
    assert!(message(&form).contains("table 60."));
    form = then(&mut client, &form, "y");
    client.accept(&form, typing(&key(&form)));
    assert_has(
        &client.result(call),
        json!({"confirmed": true, "saw_all": true}),
    );
}

#[test]
fn in_a_terminal_of_unknown_size_a_pick_takes_no_key_and_only_one_line_counts_as_seen() {
    let mut home = home_with(INSTANT_PERSON);
    home.set_var("JUSTASKME_TEST_TERMINAL", "unknown");
    let mut client = as_codex(&home);
    for (question, saw_all) in [("Which?", true), ("Which?\nBoth drop the table.", false)] {
        let arguments = with(package_manager(), "question", question);
        let call = client.call("ask_choice", arguments);
        let form = client.form();
        // The list may be scrolled to its marked row.
        assert!(message(&form).contains("1. pnpm (recommended)  2. npm"));
        client.accept(&form, json!({"choice": "npm"}));
        let result = client.result(call);
        assert_has(&result, json!({"answer": "npm", "saw_all": saw_all}));
    }
}

#[test]
fn a_file_is_shown_as_it_was_at_the_call_and_only_its_path_is_kept() {
    let home = home_with(&format!("{INSTANT_PERSON}fallback = 'return'"));
    let path = home.project().join("计划.md");
    let wide: Vec<u8> = format!("\u{feff}{}", plan())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    std::fs::write(&path, wide).unwrap();
    let unasked = Client::without_forms(&home).call_and_wait("ask_confirm", from_file(&path));
    assert_says(&unasked["message"], "计划.md");

    let mut client = as_codex(&home);
    let call = client.call("ask_confirm", from_file("计划.md"));
    let mut form = client.form();
    std::fs::write(&path, "Something else").unwrap();
    while !message(&form).contains("y: Yes") {
        form = then(&mut client, &form, "");
    }
    assert!(message(&form).contains("Copy table 60."));
    client.accept(&form, typing("y"));
    let result = client.result(call);
    assert_has(&result, json!({"confirmed": true, "saw_all": true}));
    let history = home.run(&["history", "--json"]).json().to_string();
    assert!(history.contains("details_file: 计划.md"), "{history}");
    for kept in [history, result.to_string(), unasked.to_string()] {
        assert!(!kept.contains("Copy table"), "{kept}");
    }
}

#[cfg(unix)]
#[test]
fn a_late_yes_to_a_file_is_no_answer_once_the_file_has_changed() {
    let home = home_with(crate::late::SETTINGS);
    let path = home.project().join("plan.md");
    std::fs::write(&path, "Copy the table.").unwrap();
    let mut client = Client::with_forms(&home);
    let arguments = crate::late::briefly(from_file("plan.md"));
    let call = client.call("ask_confirm", arguments);
    client.form();
    assert_eq!(client.result(call)["status"], "timeout");
    let missed = home.run(&["inbox", "--json"]).json()["missed"][0].take();
    home.run(&["answer", missed["id"].as_str().unwrap(), "yes"])
        .succeeds();

    std::fs::write(&path, "Drop the table.").unwrap();
    let call = client.call("ask_confirm", from_file("plan.md"));
    let form = client.form();
    assert!(message(&form).contains("Drop the table."));
    client.accept(&form, typing("No"));
    assert_eq!(client.result(call)["confirmed"], false);
}

#[test]
fn a_file_that_was_also_retyped_is_shown_once_and_as_code_unless_it_is_named_as_prose() {
    let (home, mut client) = person_with_forms();
    let text = "# Clean up\r\nRUN rm __a__\r\n";
    std::fs::write(home.project().join("Dockerfile"), text).unwrap();
    let retyped = text.replace('\r', "");
    client.call(
        "ask_confirm",
        with(from_file("Dockerfile"), "details", retyped),
    );
    let form = client.form();
    assert_eq!(message(&form).matches("Clean up").count(), 1, "{form}");
    assert!(message(&form).contains("```\n# Clean up"), "{form}");
}

#[test]
fn a_question_of_many_short_lines_takes_a_yes_once_it_was_listed() {
    let (home, mut client) = person_with_forms();
    let question = format!("{}Go on?", "- a\n".repeat(11));
    let call = client.call("ask_confirm", json!({"question": question}));
    client.form();
    let open = home.run(&["inbox", "--json"]).json()["items"][0].take();
    home.run(&["answer", open["id"].as_str().unwrap(), "yes"])
        .succeeds();
    assert_has(
        &client.result(call),
        json!({"confirmed": true, "saw_all": false}),
    );
}

#[track_caller]
fn assert_refused(client: &mut Client, arguments: Value, why: &str) {
    let result = client.call_and_wait("ask_confirm", arguments);
    assert_no_decision(&result, "error");
    assert_says(&result["message"], why);
}

#[test]
fn only_ordinary_text_in_the_project_or_a_temp_folder_is_read() {
    let (home, mut client) = person_with_forms();
    let project = home.project();
    let key = "-----BEGIN OPENSSH PRIVATE KEY-----\nmade-up";
    let long = "字".repeat(100_001);
    for (name, content, why) in [
        (".env", "A=1".as_bytes(), "credentials"),
        ("auth.json", b"{}", "credentials"),
        ("notes.txt", key.as_bytes(), "credentials"),
        ("empty.diff", b"\n", "is empty"),
        ("gbk.md", b"\xbc\xc6\xbb\xae", "UTF-8"),
        ("data.bin", b"a\0b", "not text"),
        ("long.md", long.as_bytes(), "100000 characters"),
    ] {
        std::fs::write(project.join(name), content).unwrap();
        assert_refused(&mut client, from_file(name), why);
    }
    home.write("diary.md", "Mine");
    std::fs::hard_link(home.path("diary.md"), project.join("same.md")).unwrap();
    assert_refused(
        &mut client,
        from_file(home.path("diary.md")),
        "not in the project",
    );
    assert_refused(&mut client, from_file("same.md"), "hard link");
    assert_refused(&mut client, from_file("."), "not a regular file");
    assert_refused(&mut client, from_file("missing.md"), "could not be read");
    assert_refused(&mut client, from_file(["a.md", "b.md"]), "one file");
    assert_refused(
        &mut client,
        with(from_file("a.md"), "command", "ls"),
        "`command`",
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(home.path("diary.md"), project.join("out.md")).unwrap();
        symlink(".env", project.join("in.md")).unwrap();
        let mut mkfifo = std::process::Command::new("mkfifo");
        assert!(
            mkfifo
                .arg(project.join("pipe.md"))
                .status()
                .unwrap()
                .success()
        );
        assert_refused(&mut client, from_file("out.md"), "not in the project");
        assert_refused(&mut client, from_file("in.md"), "credentials");
        assert_refused(&mut client, from_file("pipe.md"), "not a regular file");
    }
}

#[test]
fn the_home_folder_is_no_project_but_a_temp_folder_in_it_counts() {
    let mut home = home_with(INSTANT_PERSON);
    home.write("diary.md", "Mine");
    home.write("AppData/Temp/plan.sql", "DROP TABLE __a__;");
    home.set_var("TEMP", home.path("AppData/Temp"));
    let mut client = Client::spawn(home.command(&["serve"]).current_dir(home.root()));
    client.initialize(
        "test-host",
        "2025-11-25",
        json!({"elicitation": {"form": {}}}),
    );
    assert_refused(
        &mut client,
        from_file("diary.md"),
        "home folder is no project",
    );
    client.call("ask_confirm", from_file("AppData/Temp/plan.sql"));
    assert!(message(&client.form()).contains("```sql\nDROP TABLE __a__;\n```"));
}
