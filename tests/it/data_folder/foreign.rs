//! Files that we did not write, and ours among them.

use super::*;

#[test]
fn a_purge_leaves_the_users_folders_whatever_the_data_folder_is_called() {
    for folder in ["work", ".justaskme"] {
        let home = home_with(folder);
        for file in ["feishu/export.csv", "questions/1.md", "notes.txt"] {
            home.write(&format!("{folder}/{file}"), "mine");
        }
        let before = files_in(&home.path(folder));
        home.run(&["install"]).succeeds();
        answer_one(&home);
        let purged = home.run(&["uninstall", "--purge"]).succeeds();
        purged.says("stays, because it has files");
        assert_eq!(files_in(&home.path(folder)), before);
    }
}

#[test]
fn a_purge_names_each_settings_file_that_it_keeps_and_no_other_programs() {
    for (file, text, is_named) in [
        (
            "credentials.toml",
            "feishu.app_secret = 'hunter2'\nmine = 1\n",
            true,
        ),
        ("credentials.toml", "feishu.app_secret = 'hunter2 '\n", true),
        ("credentials.toml", "feishu.app_secret = hunter2\n", true),
        (
            "credentials.toml",
            "version = 1\nchat.token = 'hunter2'\n",
            true,
        ),
        ("justaskme-config.toml", "version = 2\n", true),
        ("config.toml", "notify = false\nlog = 'loud'\n", true),
        ("config.toml", "model = 'gpt-5.5'\n", false),
    ] {
        let home = home_with("work");
        home.write(&format!("work/{file}"), text);
        for command in [
            &["uninstall", "--purge", "--dry-run"][..],
            &["uninstall", "--purge"],
        ] {
            let said = home.run(command).succeeds().stdout;
            assert_eq!(
                said.contains(&format!("{file} stays")),
                is_named,
                "{text}{said}"
            );
            assert!(!said.contains("hunter2"), "{said}");
        }
        assert_eq!(home.read(&format!("work/{file}")), text);
    }
}

#[test]
fn a_dry_run_lists_exactly_what_a_purge_of_a_released_folder_deletes() {
    let home = home_with("work");
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut ours = vec![
        ("config.toml", "settings/version-1/config.toml"),
        ("credentials.toml", "settings/version-1/credentials.toml"),
        ("history.jsonl", "history/version-1.jsonl"),
        ("rejections.json", "asking/version-1/rejections.json"),
        (
            "questions/425f8e5c62.question",
            "asking/version-1/batch.question",
        ),
        ("questions/425f8e5c62.page", "asking/version-1/batch.page"),
        (
            "questions/425f8e5c62.inbox-progress",
            "asking/version-1/batch.progress",
        ),
        ("questions/4c6f3858e6.card", "asking/version-1/confirm.card"),
        (
            "questions/4c6f3858e6.outcome",
            "asking/version-1/confirm.outcome",
        ),
    ];
    if cfg!(feature = "chats") {
        ours.push(("feishu/425f8e5c62.card", "asking/version-1/feishu.card"));
        ours.push(("feishu/refusal", "asking/version-1/feishu.refusal"));
    }
    for (file, fixture) in &ours {
        home.write(
            &format!("work/{file}"),
            fs::read(fixtures.join(fixture)).unwrap(),
        );
    }
    home.write("work/questions/1.md", "mine");

    let listed = home.run(&["uninstall", "--purge", "--dry-run"]).succeeds();
    let listed = listed.stdout.replace('\\', "/");
    let paths = listed.lines().filter_map(|line| line.split_once("/work/"));
    let mut paths = Vec::from_iter(paths.map(|(_, file)| file));
    paths.sort();
    ours.sort();
    assert_eq!(paths, Vec::from_iter(ours.iter().map(|(file, _)| *file)));
    assert_eq!(files_in(&home.path("work")).len(), ours.len() + 1);

    home.run(&["uninstall", "--purge"]).succeeds();
    assert_eq!(
        files_in(&home.path("work")),
        [home.path("work/questions/1.md")]
    );
}

#[test]
fn a_sweep_takes_our_old_files_and_none_that_only_look_like_them() {
    let home = home_with("work");
    for name in [
        "1.md",
        "1.lock",
        "0123456789.question",
        "0123456789.outcome",
        ".tmpAb12Cd",
    ] {
        write_old(&home, &format!("work/questions/{name}"), "mine");
    }
    let theirs = files_in(&home.path("work"));
    write_old(&home, "work/questions/4c6f3858e6.outcome", OUTCOME);
    home.run(&["inbox", "--list"]).succeeds();
    assert_eq!(files_in(&home.path("work")), theirs);
}

#[cfg(unix)]
#[test]
fn the_temporary_file_of_a_killed_answer_is_swept() {
    let home = home_with("work");
    let mut host = Client::with_forms(&home);
    host.call("ask_text", json!({"question": "Name?"}));
    host.form();
    let id = open_id(&home);
    let before = files_in(&home.path("work"));
    // The system kills it at the first byte that it writes to a file.
    let script = r#"ulimit -c 0; ulimit -f 0; exec "$0" answer "$1" Ada"#;
    let mut answer = home.program("/bin/sh");
    answer.args(["-c", script, crate::support::BINARY, &id]);
    assert_eq!(answer.output().unwrap().status.code(), None);

    let mut left = files_in(&home.path("work"));
    left.retain(|path| !before.contains(path));
    assert_eq!(left.len(), 1);
    make_old(&left[0]);
    home.run(&["inbox", "--list"]).succeeds();
    assert_eq!(files_in(&home.path("work")), before);
}

#[test]
fn codexs_history_and_config_keep_their_bytes_while_ours_work_beside_them() {
    let home = home_with(".codex");
    let history = "{\"session_id\":\"1\",\"ts\":1,\"text\":\"hello\"}\n".repeat(62_000);
    let config = "model = 'gpt-5.5'\nnotify = ['say']\n\n[history]\npersistence = 'save-all'\n";
    home.write(".codex/history.jsonl", &history);
    home.write(".codex/config.toml", config);

    answer_one(&home);
    assert_eq!(items(&home, "history").len(), 1);
    home.run(&["config", "set", "log", "debug"]).succeeds();
    assert_eq!(home.run(&["config", "get", "log"]).stdout.trim(), "debug");
    (home.run(&["doctor"]))
        .says("uses justaskme-history.jsonl")
        .says("uses justaskme-config.toml");
    home.run(&["history", "clear"]).says("Forgot 1 question");

    assert!(home.read(".codex/history.jsonl") == history);
    assert_eq!(home.read(".codex/config.toml"), config);
}

#[test]
fn entries_that_the_released_version_put_among_foreign_lines_are_read_and_go_alone() {
    for command in [["history", "clear"], ["uninstall", "--purge"]] {
        let home = home_with("work");
        home.write("work/history.jsonl", format!("theirs\r\n\n{HISTORY}{{\n"));
        assert_eq!(items(&home, "history").len(), 6);
        home.run(&command).succeeds();
        assert_eq!(home.read("work/history.jsonl"), "theirs\r\n\n{\n");
    }
}

#[test]
fn a_foreign_program_with_our_name_stops_the_install_and_stays() {
    let home = home_with("work");
    let program = format!("work/bin/justaskme{}", std::env::consts::EXE_SUFFIX);
    home.write(&program, "#!/bin/sh\n");
    home.run(&["install"])
        .exits(1)
        .says("not a copy of justaskme");
    home.run(&["uninstall", "--purge"]).succeeds();
    assert_eq!(home.read(&program), "#!/bin/sh\n");
}

#[test]
fn an_install_works_beside_a_foreign_plugin_journal_and_lock() {
    let home = home_with("work");
    for file in ["plugin/skills/mine/SKILL.md", "journal.json", "setup.lock"] {
        home.write(&format!("work/{file}"), "mine");
    }
    let before = files_in(&home.path("work"));
    home.run(&["install"]).succeeds();
    assert!(home.path(".agents/plugins/just-ask-me/.mcp.json").exists());
    (home.run(&["doctor"]))
        .says("uses justaskme-journal.json")
        .says("uses justaskme-setup.lock");
    home.run(&["uninstall", "--purge"]).succeeds();
    assert_eq!(files_in(&home.path("work")), before);
}

#[test]
fn a_purge_takes_the_plugin_and_the_receipt_of_a_data_folder_that_was_moved() {
    let mut home = home_with("work");
    home.run(&["install"]).succeeds();
    fs::rename(home.path("work"), home.outside("moved")).unwrap();
    home.set_var("JUSTASKME_HOME", home.outside("moved"));
    home.run(&["uninstall", "--purge"]).succeeds();
    assert!(!home.outside("moved").exists());
}

#[test]
fn a_file_added_to_our_plugin_outlives_an_install_and_an_uninstall() {
    let home = home_with("work");
    home.run(&["install"]).succeeds();
    home.write("work/plugin/skills/notes.md", "mine");
    home.run(&["install"]).succeeds();
    home.run(&["uninstall", "--purge"]).succeeds();
    let left = files_in(&home.path("work"));
    assert_eq!(left, [home.path("work/plugin/skills/notes.md")]);
}

#[test]
fn a_key_that_only_looks_like_ours_is_no_proof() {
    for theirs in [
        "baseURL = 'https://a.test'\nlanguageCode = 'en'\n",
        "name = 'myapp'\ntimeout = 30\n",
        "name = 'myapp'\nlanguage = 'en'\nlog = 'info'\n",
        "notify = ['say']\n\n[history]\npersistence = 'none'\n",
        "# Mine, for later\n",
        "# Mine\nversion = 1\n",
    ] {
        let home = home_with("work");
        home.write("work/config.toml", theirs);
        home.write("work/receipts/shop.json", r#"{"version":2,"shop":"x"}"#);
        home.run(&["config", "set", "timeout_ms", "60000"])
            .succeeds();
        home.run(&["config", "get", "timeout_ms"]).says("60000");
        home.run(&["uninstall", "--purge"]).succeeds();
        assert_eq!(home.read("work/config.toml"), theirs);
        assert_eq!(files_in(&home.path("work")).len(), 2);
    }
    let home = home_with("work");
    home.write("work/config.toml", "language = 'en'\n");
    home.run(&["uninstall", "--purge"]).succeeds();
    assert_eq!(home.read("work/config.toml"), "language = 'en'\n");
}
