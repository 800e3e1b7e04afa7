//! History, settings, attachments and away mode, as the release stored them.

use super::*;

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn the_old_history_opens_whole_and_grows() {
    let home = quiet_home();
    let options = json!({"question": "Which?", "options": ["npm", "pnpm"]});
    let batch = json!({"questions": [options, {"question": "Name?"}]});
    let check_in = json!({"summary": "Done.", "conversationId": "talk", "nextOptions": ["Test"]});
    let asked: [(_, _, &[&str]); _] = [
        ("ask_choice", &options, &["pnpm", "--note", "暂时"]),
        ("ask_multi_select", &options, &["1", "2"]),
        ("ask_confirm", &json!({"question": "Drop it?"}), &["no"]),
        ("ask_text", &json!({"question": "Slogan?"}), &["--decline"]),
        ("ask_questions", &batch, &["npm", "shop"]),
        ("human_interaction", &check_in, &["Test"]),
    ];
    for (tool, arguments, words) in asked {
        exchange(&home, (Old, Old), (tool, arguments), words);
    }
    let by_old = Old.json(&home, &["history"]);
    assert_eq!(by_old["items"].as_array().unwrap().len(), asked.len());
    assert_has(&New.json(&home, &["history"]), &by_old);

    for (tool, arguments, words) in asked {
        exchange(&home, (New, New), (tool, arguments), words);
    }
    let by_new = New.json(&home, &["history"]);
    assert_has(&by_new, &json!({"damaged": 0, "newer": 0}));
    assert_eq!(by_new["items"].as_array().unwrap().len(), 2 * asked.len());
    assert_eq!(Old.json(&home, &["history"])["damaged"], 0);

    New.run(&home, &["history", "clear"]);
    assert_eq!(Old.json(&home, &["history"])["items"], json!([]));
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn the_answer_that_the_old_version_got_is_marked_as_last_times() {
    let home = quiet_home();
    let choice = json!({"question": "Which?", "options": ["npm", "pnpm"]});
    exchange(&home, (Old, Old), ("ask_choice", &choice), &["pnpm"]);
    let mut host = New.server(&home);
    host.call("ask_choice", choice);
    let question = &New.open_question(&home)["questions"][0];
    assert_eq!(question["last_time"], json!(["pnpm"]));
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn an_old_attachment_stays_through_a_question_and_goes_with_the_history() {
    let home = quiet_home();
    if is_first_release() {
        let help = Old.run(&home, &["answer", "--help"]);
        return assert!(!help.stdout.contains("--attach"));
    }
    let picture = include_bytes!("../../fixtures/pictures/sky.png");
    home.write("sky.png", picture);
    let (text, file) = (json!({"question": "Name?"}), home.path("sky.png"));
    let words = ["shop", "--attach", file.to_str().unwrap()];
    let old = exchange(&home, (Old, Old), ("ask_text", &text), &words);
    let kept = std::path::Path::new(old["attachments"][0].as_str().unwrap());
    exchange(&home, (New, New), ("ask_text", &text), &["shop"]);
    assert_eq!(std::fs::read(kept).unwrap(), picture);
    let history = New.json(&home, &["history"]).to_string();
    assert!(history.contains(kept.to_str().unwrap()), "{history}");
    New.run(&home, &["history", "clear"]);
    assert!(!kept.exists());
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn the_old_away_mode_stays_in_effect() {
    let home = quiet_home();
    if is_first_release() {
        Run::of(&mut Old.command(&home, &["away", "on"])).exits(2);
        return assert_eq!(New.json(&home, &["away"])["mode"], "auto");
    }
    for mode in ["on", "off", "auto"] {
        Old.run(&home, &["away", mode]);
        assert_eq!(New.json(&home, &["away"])["mode"], mode);
    }
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn the_old_version_leaves_a_copy_of_work_alone() {
    const ID: &str = "20900301-093000-5e1f07ab";
    let (home, name) = (quiet_home(), format!(".justaskme/undo/{ID}.copy"));
    let copy = include_str!("../../fixtures/undo/20900301-093000-5e1f07ab.copy");
    home.write(&name, copy);
    assert_eq!(Old.json(&home, &["backups"])["items"], json!([]));
    Run::of(&mut Old.command(&home, &["restore", ID])).exits(1);
    Old.run(&home, &["uninstall"]);
    assert_eq!(home.read(&name), copy);
    assert_eq!(New.json(&home, &["backups"])["items"][0]["id"], ID);
    // The purge of 0.1.0 empties the whole data folder. Later ones delete only what they know.
    Old.run(&home, &["uninstall", "--purge"]);
    assert_eq!(home.path(&name).exists(), !is_first_release());
}

/// Each key of the first release, with a value that is not its default.
const SETTINGS: [(&str, &str); 18] = [
    ("timeout_ms", "3600000"),
    ("min_timeout_ms", "5000"),
    ("fallback", "return"),
    ("http_open", "false"),
    ("http_host", "::1"),
    ("http_port", "8123"),
    ("multiselect_mode", "text"),
    ("auto_reject_ms", "0"),
    ("typing_guard_ms", "10"),
    ("log", "debug"),
    ("notify", "false"),
    ("notify_command", r#"["say","问题"]"#),
    ("history", "false"),
    ("human_interaction", "true"),
    ("feishu.app_id", "cli_a1"),
    ("feishu.receiver", "ou_1"),
    ("feishu.base_url", "http://127.0.0.1:1"),
    ("feishu.delay_ms", "60000"),
];
/// Those that 0.2.0 added.
const LATER_SETTINGS: [(&str, &str); 11] = [
    ("host_forms", "false"),
    ("away_after_ms", "60000"),
    ("language", "zh"),
    ("guard.ask", r#"["npm publish"]"#),
    ("guard.allow", r#"["rm -rf dist"]"#),
    ("telegram.receiver", "1"),
    ("telegram.base_url", "http://127.0.0.1:1"),
    ("telegram.delay_ms", "60000"),
    ("slack.receiver", "U1"),
    ("slack.base_url", "http://127.0.0.1:1"),
    ("slack.delay_ms", "60000"),
];

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn each_reads_every_setting_and_the_secret_that_the_other_wrote() {
    let mut settings = SETTINGS.to_vec();
    if !is_first_release() {
        settings.extend(LATER_SETTINGS);
    }
    for (writer, reader) in BOTH_WAYS {
        let home = Home::new();
        for (key, value) in &settings {
            writer.run(&home, &["config", "set", key, value]);
        }
        home.write("secret", "s3cret\n");
        let mut set = writer.command(&home, &["config", "set", "feishu.app_secret", "-"]);
        Run::of(set.stdin(std::fs::File::open(home.path("secret")).unwrap())).succeeds();

        let keys = settings
            .iter()
            .map(|(key, _)| *key)
            .chain(["feishu.app_secret"]);
        for key in keys {
            let [written, read] =
                [writer, reader].map(|it| it.json(&home, &["config", "get", key]));
            assert_has(&read, &json!({"value": written["value"], "source": "file"}));
        }
        let expected = json!({"problems": [], "unknown": []});
        assert_has(&reader.json(&home, &["config"]), &expected);
    }
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn the_old_version_keeps_the_settings_that_it_does_not_know() {
    let home = Home::new();
    for (key, value) in [("language", "zh"), ("slack.delay_ms", "5"), ("log", "warn")] {
        New.run(&home, &["config", "set", key, value]);
    }
    let before = home.read(".justaskme/config.toml");
    Old.run(&home, &["config", "set", "log", "debug"]);
    let after = home.read(".justaskme/config.toml");
    assert_eq!(after, before.replace("warn", "debug"));
    assert_eq!(Old.json(&home, &["config"])["problems"], json!([]));
}

#[test]
#[ignore = "needs a release; run scripts/test-upgrade"]
fn a_purge_knows_all_that_the_old_version_stored() {
    let home = Home::new();
    Old.run(&home, &["install"]);
    Old.run(&home, &["config", "set", "notify", "false"]);
    if !is_first_release() {
        Old.run(&home, &["away", "off"]);
    }
    let text = json!({"question": "Name?"});
    exchange(&home, (Old, Old), ("ask_text", &text), &["shop"]);
    let mut killed = Old.server(&home);
    killed.call("ask_text", text);
    Old.open_question(&home);
    killed.kill();
    New.run(&home, &["uninstall", "--purge"]);
    assert!(!home.path(".justaskme").exists());
}
