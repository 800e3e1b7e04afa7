//! The command-line reference, the settings, and what a slip of the hand is told.

use super::{Transcript, pin};
use crate::support::Home;

/// The English help names the subcommands, whichever language is recorded.
fn walk(transcript: &mut Transcript, home: &Home, command: &[&str]) {
    let arguments = [command, &["--help"]].concat();
    transcript.run(home, &arguments.join(" ")).succeeds();
    let help = home.run(&arguments).stdout;
    let is_heading = |line: &str| matches!(line, "Commands:" | "Kinds:");
    let lines = help.lines().skip_while(|line| !is_heading(line)).skip(1);
    let names = (lines.take_while(|line| !line.is_empty()))
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        walk(transcript, home, &[command, &[name]].concat());
    }
}

#[test]
fn every_command_explains_itself() {
    pin("help", |transcript| walk(transcript, &Home::new(), &[]));
}

#[test]
fn settings_are_shown_changed_and_refused() {
    pin("config", |transcript| {
        let mut home = Home::new();
        for arguments in [
            "config",
            "config set timeout_ms 60000",
            "config get timeout_ms",
            "config get timeout_ms --json",
            "config set timeout_ms 5",
            "config set fallback sometimes --json",
            "config set fallbak http",
            "config unset timeout_ms",
        ] {
            transcript.run(&home, arguments);
        }
        transcript.heading("A variable beats the file");
        home.set_var("HIM_FALLBACK", "off");
        transcript.run(&home, "config set fallback http");
        transcript.heading("The file does not parse");
        home.configure("notify = \n");
        transcript.run(&home, "config get notify");
        transcript.run(&home, "config set notify false");
    });
}

#[test]
fn a_wrong_command_line_is_told_what_is_wrong() {
    pin("usage", |transcript| {
        let home = Home::new();
        for arguments in [
            "instal",
            "install --host emacs",
            "install --host emacs --json",
            "install --direct --plugin",
            "install --all --host codex",
            "restore",
            "answer",
            "answer nothing yes",
            "ask choice Which?",
            "completions dos",
        ] {
            transcript.run(&home, arguments);
        }
    });
}
