use super::{CREDENTIALS, FILE, get};
use crate::support::{Home, Run};

fn set(home: &Home, key: &str, value: &str) -> Run {
    home.run(&["config", "set", key, value])
}

#[test]
fn each_kind_of_value_reads_back() {
    let home = Home::new();
    for (key, typed, stored) in [
        ("feishu.app_id", "cli_a1", "cli_a1"),
        ("timeout_ms", "60000", "60000"),
        ("http_open", "off", "false"),
        ("http_host", "localhost", "127.0.0.1"),
        (
            "notify_command",
            r#"['C:\通知.exe', "a b"]"#,
            r#"["C:\\通知.exe","a b"]"#,
        ),
    ] {
        set(&home, key, typed).succeeds();
        assert_eq!(get(&home, key), stored);
    }
    assert_eq!(
        home.read(FILE),
        r#"version = 1
timeout_ms = 60000
http_open = false
http_host = "127.0.0.1"
notify_command = ["C:\\通知.exe", "a b"]

[feishu]
app_id = "cli_a1"
"#
    );
}

#[test]
fn the_guards_prefixes_are_taken_with_or_without_quotes_and_brackets() {
    let home = Home::new();
    let both = r#"["npm publish","git push"]"#;
    for (typed, stored) in [
        ("npm publish", r#"["npm publish"]"#),
        (r#"["npm publish", 'git push']"#, both),
        ("[npm publish, git push]", both),
        ("npm publish，git push", both),
        (r#"["ri a,b"]"#, r#"["ri a,b"]"#),
        ("[]", "[]"),
    ] {
        set(&home, "guard.ask", typed).succeeds();
        assert_eq!(get(&home, "guard.ask"), stored);
    }
    home.configure("[guard]\nallow = 'git clean'\n");
    assert_eq!(get(&home, "guard.allow"), r#"["git clean"]"#);
    home.run(&["config", "unset", "guard.allow"]).succeeds();
    assert_eq!(get(&home, "guard.allow"), "[]");
}

#[test]
fn a_bad_value_is_refused_and_creates_nothing() {
    let home = Home::new();
    for (key, value) in [
        ("timeout_ms", "-1"),
        ("timeout_ms", "86400001"),
        ("fallback", "maybe"),
        ("http_host", "0.0.0.0"),
        ("notify_command", "[]"),
        ("notify_command", "[1]"),
        ("guard.ask", ""),
        ("guard.ask", "[\"npm publish\""),
        ("guard.allow", "[\"\"]"),
        ("guard.allow", "cd web && rm -rf dist"),
        ("feishu.base_url", "http://example.invalid"),
        ("feishu.app_id", "a\nlog = 'debug'"),
    ] {
        set(&home, key, value)
            .exits(2)
            .says(&format!("{key} must be"));
    }
    home.run(&["config", "unset", "log"]).succeeds();
    assert!(!home.path(".justaskme").exists());
}

#[test]
fn set_then_unset_gives_the_file_back() {
    let home = Home::new();
    let original = "\u{feff}# mine\r\nversion = 1\r\n'log'  = 'warn' # quiet\r\nfuture = [1]";
    home.configure(original);
    set(&home, "feishu.delay_ms", "5").succeeds();
    set(&home, "history", "no").succeeds();
    set(&home, "log", "warn").says("already warn");
    for key in ["feishu.delay_ms", "history"] {
        home.run(&["config", "unset", key]).succeeds();
    }
    assert_eq!(home.read(FILE), original);
    set(&home, "log", "debug").succeeds();
    assert_eq!(home.read(FILE), original.replace("'warn'", "\"debug\""));
}

#[test]
fn a_newer_or_broken_file_is_never_touched() {
    for (text, cause) in [
        ("version = 2\nlog = 'warn'\n", "newer justaskme"),
        ("log = 'warn'\noops\n", "config.toml:2"),
    ] {
        let home = Home::new();
        home.configure(text);
        set(&home, "log", "debug").exits(1).says(cause);
        home.run(&["config", "unset", "log"]).exits(1).says(cause);
        assert_eq!(home.read(FILE), text);
    }
}

#[test]
fn setting_what_a_variable_overrides_says_so() {
    let mut home = Home::new();
    home.set_var("HIM_LOG", "error");
    set(&home, "log", "debug")
        .succeeds()
        .says("HIM_LOG is set here and overrides it");
    assert!(home.read(FILE).contains("log = \"debug\""));
}

#[test]
fn the_secret_comes_only_from_stdin_and_is_never_printed() {
    let home = Home::new();
    let key = "feishu.app_secret";
    let runs = [
        set(&home, key, "hunter2").exits(2),
        home.run_with_input(&["config", "set", key, "-"], "hunter2 x")
            .exits(2),
        home.run_with_input(&["config", "set", key, "-"], "\u{feff}hunter2\r\n")
            .succeeds(),
        home.run(&["config"]).says("credentials.toml"),
        home.run(&["config", "--json"]),
        home.run(&["config", "get", key]).says("********"),
    ];
    assert!(!format!("{runs:?}").contains("hunter2"));
    let stored = "version = 1\n\n[feishu]\napp_secret = \"hunter2\"\n";
    assert_eq!(home.read(CREDENTIALS), stored);
    assert!(!home.path(FILE).exists());
    home.run(&["config", "unset", key]).succeeds();
    assert_eq!(home.read(CREDENTIALS), "version = 1\n");
}

#[test]
fn writers_at_the_same_moment_lose_nothing() {
    let home = Home::new();
    let keys = [
        "timeout_ms",
        "min_timeout_ms",
        "http_port",
        "auto_reject_ms",
        "feishu.delay_ms",
    ];
    std::thread::scope(|scope| {
        for key in keys {
            scope.spawn(|| set(&home, key, "2000").succeeds());
        }
    });
    assert_eq!(home.read(FILE).matches("= 2000").count(), keys.len());
}

#[cfg(unix)]
#[test]
fn new_files_are_private_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let home = Home::new();
    home.run_with_input(&["config", "set", "feishu.app_secret", "-"], "s")
        .succeeds();
    let mode = |path| home.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(".justaskme"), mode(CREDENTIALS)), (0o700, 0o600));

    home.write("dotfiles/ask.toml", "version = 1\n");
    symlink(home.path("dotfiles/ask.toml"), home.path(FILE)).unwrap();
    set(&home, "log", "warn").succeeds();
    assert!(home.path(FILE).is_symlink());
    assert!(home.read("dotfiles/ask.toml").contains("warn"));
}
