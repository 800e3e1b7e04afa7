//! Long questions: a yes covers only what was shown.

use super::*;

fn plan() -> String {
    let steps = (1..=3_000).map(|step| format!("{step}. Migrate a table\n"));
    String::from_iter(steps) + "DROP TABLE users"
}

fn confirmation() -> Value {
    json!({"question": "Run the plan?", "details": plan()})
}

/// As `notify_command` is given it, with no listing.
fn id_from_elsewhere(home: &Home) -> String {
    wait_for("a question on the board", || {
        let files = std::fs::read_dir(home.path(".justaskme/questions")).ok()?;
        let mut names = files
            .flatten()
            .filter_map(|it| it.file_name().into_string().ok());
        names.find_map(|name| Some(name.strip_suffix(".question")?.to_owned()))
    })
}

#[test]
fn a_yes_to_details_counts_only_once_a_listing_has_printed_them() {
    for listing in ["--list", "--json"] {
        let home = home();
        let mut asked = Asked::new(&home, "ask_confirm", confirmation());
        let id = id_from_elsewhere(&home);
        home.run(&["answer", &id, "yes"])
            .exits(1)
            .says("inbox --list");
        home.run(&["inbox", listing]).says("DROP TABLE users");
        home.run(&["answer", &id, "yes"]).succeeds();
        let result = asked.result();
        assert_eq!([&result["confirmed"], &result["saw_all"]], [true, false]);
    }
}

#[cfg(unix)]
#[test]
fn only_a_listing_on_the_persons_terminal_is_their_reading() {
    use crate::support::terminal::Terminal;
    let home = home();
    let arguments = json!({"question": "Run the plan?", "details": "DROP TABLE users"});
    let mut asked = Asked::new(&home, "ask_confirm", arguments);
    let id = only_id(&home);
    let run = |line: &str, words: &str| {
        let program = home.command(&[]).get_program().to_owned();
        let mut shell = home.program("/bin/sh");
        shell.args(["-c", &format!("{line}; echo ENDED; read _")]);
        let terminal = Terminal::start(shell.arg(program));
        assert!(terminal.expect("ENDED").contains(words));
    };
    let yes = format!("\"$0\" answer {id} yes");
    run("CODEX_TOOL_CALL_ID=1 \"$0\" inbox --list", "DROP TABLE");
    run(&yes, "inbox --list");
    run("\"$0\" inbox --list", "DROP TABLE");
    run(&yes, "Run the plan?");
    let result = asked.result();
    assert_eq!([&result["confirmed"], &result["saw_all"]], [true, true]);
}

#[test]
fn an_unread_yes_needs_no_listing_and_is_refused_where_a_word_is_wanted() {
    let home = home();
    let mut asked = Asked::new(&home, "ask_confirm", confirmation());
    let id = id_from_elsewhere(&home);
    home.run(&["answer", &id, "yes"]).exits(1).says("--unread");
    home.run(&["answer", &id, "yes", "--unread"]).succeeds();
    let result = asked.result();
    assert_eq!(
        (&result["confirmed"], &result["saw_all"]),
        (&json!(true), &json!(false))
    );

    let (home, mut guarded) = (super::home(), confirmation());
    guarded["confirm_word"] = "users".into();
    let _asked = Asked::new(&home, "ask_confirm", guarded);
    home.run(&["answer", &id_from_elsewhere(&home), "users", "--unread"])
        .exits(1)
        .says("only after you have read it");
}

#[test]
fn the_listing_says_what_a_long_text_holds_before_it_prints_it() {
    let home = home();
    let details = format!("# Copy\n{}\n# Drop", plan());
    let _asked = Asked::new(
        &home,
        "ask_confirm",
        json!({"question": "Go?", "details": details}),
    );
    home.run(&["inbox", "--list"])
        .says("  3003 lines\n    Copy\n    Drop\n  Go?");
}

#[test]
fn a_no_and_a_yes_to_a_short_question_need_no_listing() {
    for (arguments, said) in [(confirmation(), "no"), (json!({"question": "Go?"}), "yes")] {
        let home = home();
        let mut asked = Asked::new(&home, "ask_confirm", arguments);
        home.run(&["answer", &id_from_elsewhere(&home), said])
            .succeeds();
        let result = asked.result();
        assert_eq!(result["answer"], said);
        let is_told = result["message"].as_str().unwrap().contains("only part");
        assert_eq!(is_told, said == "no");
    }
}

#[test]
fn a_script_that_shows_only_the_question_field_shows_the_details_too() {
    let home = home();
    let _asked = Asked::new(&home, "ask_confirm", confirmation());
    let item = open_questions(&home).remove(0);
    assert_eq!(item["question"], format!("Run the plan?\n\n{}", plan()));
    assert_eq!(
        (&item["gist"], &item["details"]),
        (&json!("Run the plan?"), &json!(plan()))
    );
}

#[test]
fn details_come_from_a_file_or_from_stdin_and_bad_ones_are_refused() {
    let home = home();
    let ask = |file| {
        [
            "ask",
            "confirm",
            "Go?",
            "--no-prompt",
            "--json",
            "--details",
            file,
        ]
    };
    let utf16 = "\u{feff}删除".encode_utf16().flat_map(u16::to_le_bytes);
    for (name, bytes) in [
        ("plan.md", "\u{feff}删除".into()),
        ("powershell.md", Vec::from_iter(utf16)),
        ("gbk.md", b"\xc9\xbe\xb3\xfd".into()),
        ("long.md", vec![b'a'; 100_001]),
    ] {
        std::fs::write(home.project().join(name), bytes).unwrap();
    }
    // With nobody there, the result hands the whole question back.
    let whole = r"Go?\n\n删除";
    home.run(&ask("plan.md")).exits(5).says(whole);
    home.run(&ask("powershell.md")).exits(5).says(whole);
    home.run_with_input(&ask("-"), "删除").exits(5).says(whole);
    home.run(&ask("gbk.md")).exits(2).says("UTF-8");
    home.run(&ask("long.md")).exits(2).says("100000");
    home.run(&ask("gone.md")).exits(1).says("gone.md");
    #[cfg(unix)]
    home.run(&ask("/dev/zero")).exits(2).says("100000");
}

#[test]
fn the_history_has_one_line_for_a_long_question_and_finds_it_by_words() {
    let home = home();
    let long = format!("{}\n\nWhich **Tool** now?", plan());
    for question in [&long, "Which colour?"] {
        let mut asked = Asked::new(&home, "ask_choice", choice(question));
        home.run(&["answer", &only_id(&home), "pnpm"]).succeeds();
        asked.result();
    }
    let found = home
        .run(&["history", "tool", "PNPM"])
        .says("  Which Tool now?\n");
    assert_eq!(found.stdout.lines().count(), 3, "{}", found.stdout);
    home.run(&["history", "tool", "colour"])
        .says("No past question has");
    home.run(&["history", "tool", "clear"])
        .says("No past question has");
    home.run(&["history"]).says("2 asked");
}

#[cfg(unix)]
mod by_keystroke {
    use super::super::live::*;
    use super::*;
    use crate::support::BINARY;
    use crate::support::terminal::Terminal;

    #[test]
    fn the_inbox_takes_a_yes_only_after_the_last_page() {
        let home = home();
        let terminal = inbox(&home);
        let mut asked = Asked::new(&home, "ask_confirm", confirmation());
        ready(&terminal, "Yes (read to the end first)");
        terminal.press("y\r");
        terminal.expect("Read to the end before");
        terminal.press(&"\x1b[6~".repeat(300));
        assert!(
            terminal
                .expect("DROP TABLE users")
                .contains("Run the plan?")
        );
        terminal.press("y\r");
        assert_eq!(asked.result()["confirmed"], true);
    }

    #[test]
    fn a_piped_diff_is_shown_in_the_prompt_which_still_gets_the_keys() {
        let home = home();
        let text = r#"printf '@@ -1 +1 @@\n-old\n+new\n' | "$0" ask confirm Go? --details -; echo "code $?""#;
        let terminal = Terminal::start(home.program("/bin/sh").args(["-c", text, BINARY]));
        ready(&terminal, "+new");
        terminal.press("y\r");
        terminal.expect("code 0");
    }
}
