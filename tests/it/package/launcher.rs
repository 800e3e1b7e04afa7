//! The command of the npm package stands between a shell and the program, and is not noticed.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::commands::off_path;
use crate::support::terminal::Terminal;
use crate::support::{BINARY, Home, Run, provided, wait_for};

const LAUNCHER: &str = "lib/node_modules/justaskme/launcher.js";
const MANIFEST: &str = "lib/node_modules/justaskme/package.json";

fn platform_package() -> String {
    let system = std::env::consts::OS.replace("macos", "darwin");
    let processor = std::env::consts::ARCH.replace("x86_64", "x64");
    format!("justaskme-{system}-{}", processor.replace("aarch", "arm"))
}

fn in_platform_package(file: &str) -> String {
    let package = platform_package();
    format!("lib/node_modules/justaskme/node_modules/{package}/{file}")
}

fn make_executable(path: &Path) {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// As `npm install --global` lays it out, but for the program itself.
fn without_program() -> Home {
    let mut home = off_path();
    home.configure("notify = false");
    home.write(LAUNCHER, include_str!("../../../packaging/launcher.js"));
    let wanted = json!({platform_package(): "1.2.3"});
    let manifest = json!({"version": "1.2.3", "optionalDependencies": wanted});
    home.write(MANIFEST, manifest.to_string());
    let version = r#"{"version": "1.2.3"}"#;
    home.write(&in_platform_package("package.json"), version);
    make_executable(&home.path(LAUNCHER));
    fs::create_dir(home.path("bin")).unwrap();
    symlink(home.path(LAUNCHER), home.path("bin/justaskme")).unwrap();
    home.set_var("PATH", home.path("bin"));
    home
}

fn installed() -> Home {
    let home = without_program();
    fs::hard_link(BINARY, home.path(&in_platform_package("justaskme"))).unwrap();
    home
}

/// The program is a shell that runs the launcher's arguments.
fn with_shell_as_program() -> Home {
    let home = without_program();
    symlink("/bin/sh", home.path(&in_platform_package("justaskme"))).unwrap();
    home
}

fn launch(home: &Home, arguments: &[&str]) -> Command {
    let mut command = home.program(provided("JUSTASKME_TEST_NODE"));
    command.arg(home.path("bin/justaskme")).args(arguments);
    command
}

fn open_questions(home: &Home) -> Vec<Value> {
    let listed = home.run(&["inbox", "--json"]).json();
    listed["items"].as_array().unwrap().clone()
}

/// A confirmation that waits in the inbox, and its id.
fn asking(home: &Home, question: &str) -> (Child, String) {
    home.configure("notify = false\nfallback = 'http'\nhttp_open = false");
    let mut command = launch(home, &["ask", "confirm", question]);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let child = command.spawn().unwrap();
    let item = wait_for("the question", || open_questions(home).pop());
    assert_eq!(item["question"], question);
    (child, item["id"].as_str().unwrap().into())
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn arguments_output_and_the_exit_code_pass_through() {
    let home = installed();
    let (child, id) = asking(&home, r#"删除 "a b" $HOME * --x?"#);
    Run::of(&mut launch(&home, &["answer", &id, "no"])).succeeds();
    let asked = Run::from(child.wait_with_output().unwrap()).exits(4);
    assert_eq!(asked.stdout, "no\n");
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn a_signal_for_the_launcher_alone_withdraws_the_question_and_is_no_yes() {
    let home = installed();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT] {
        let (mut child, _) = asking(&home, "Ship it?");
        kill_process(Pid::from_child(&child), signal).unwrap();
        let status = wait_for("the launcher to end", || child.try_wait().unwrap());
        assert_eq!(status.code(), Some(5), "{signal:?}");
        assert!(open_questions(&home).is_empty());
    }
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn a_killed_program_is_never_a_success() {
    let home = with_shell_as_program();
    let end = |line| launch(&home, &["-c", line]).status().unwrap();
    assert_eq!(end("kill -KILL $$").code(), Some(128 + 9));
    assert_eq!(end("kill -TERM $$").signal(), Some(15));
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn ctrl_c_waits_for_the_program_to_finish() {
    let home = with_shell_as_program();
    let slow = "trap 'trap \"\" INT; /bin/sleep 0.3; exit 7' INT; echo ready; read -r _";
    let mut terminal = Terminal::start(&launch(&home, &["-c", slow]));
    terminal.expect("ready");
    terminal.press("\x03");
    assert_eq!(terminal.wait_for_exit(), 7);
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn the_inbox_follows_a_resize_and_ctrl_c_leaves_the_terminal_as_it_was() {
    let home = installed();
    let mut terminal = Terminal::start(&launch(&home, &["inbox"]));
    terminal.expect("q quit");
    terminal.resize(80, 40);
    terminal.expect_screen("the hints at the new foot", |screen| {
        screen.lines().skip(24).any(|line| line.contains("q quit"))
    });
    terminal.press("\x03");
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.expect_screen("a restored terminal", |_| terminal.is_restored());
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn messages_use_the_name_only_when_path_leads_to_this_launcher() {
    let (mut home, other) = (installed(), installed());
    let says_name = |home: &Home| {
        let said = Run::of(&mut launch(home, &["restore", "nothing"])).stderr;
        said.contains("`justaskme backups`")
    };
    assert!(says_name(&home));
    home.set_var("PATH", other.path("bin"));
    assert!(!says_name(&home));
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn a_platform_package_that_is_missing_or_empty_or_of_another_version_is_named() {
    let stale = installed();
    let version = r#"{"version": "1.2.2"}"#;
    stale.write(&in_platform_package("package.json"), version);
    let emptied = without_program();
    emptied.write(&in_platform_package("justaskme"), "");
    make_executable(&emptied.path(&in_platform_package("justaskme")));
    for home in [without_program(), stale, emptied] {
        let named = format!("{}@1.2.3", platform_package());
        let run = || Run::of(&mut launch(&home, &["--version"])).exits(1);
        run().says(&named).says("is missing");
        home.configure("language = \"zh\"");
        run().says(&named).says("缺少");
    }
}

#[test]
#[ignore = "needs Node; run scripts/test"]
fn a_program_that_cannot_start_and_a_platform_without_one_are_told_apart() {
    let home = without_program();
    let run = || Run::of(&mut launch(&home, &[])).exits(1);
    home.write(&in_platform_package("justaskme"), "not executable");
    run().says("did not start").says("EACCES");
    home.edit_json(MANIFEST, |it| it["optionalDependencies"] = json!({}));
    run().says("no ready-made program");
}
