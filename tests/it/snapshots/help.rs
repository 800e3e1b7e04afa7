//! The command-line reference, the settings, and what a slip of the hand is told.

use super::{Transcript, pin};
use crate::support::{Home, Run};

/// The English help names the subcommands, whichever language is recorded.
fn walk(transcript: &mut Transcript, home: &Home, command: &[&str]) {
    let arguments = [command, &["--help"]].concat();
    transcript.run(home, &arguments.join(" ")).succeeds();
    let help = home.run(&arguments).stdout;
    let lines = help.lines().skip_while(|line| !line.starts_with("Usage:"));
    let names = lines
        .take_while(|line| !matches!(*line, "Arguments:" | "Options:"))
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
        transcript.heading("A variable overrides the file");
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
            "update",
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

#[test]
fn each_kind_of_parse_error_has_its_cause_and_suggestion() {
    pin("parsing", |transcript| {
        let home = Home::new();
        for arguments in [
            "instal",
            "update",
            "--version",
            "feishu",
            "install --dryrun",
            "install --host cladue",
            "install --host",
            "install --all --all",
            "install --all=yes",
            "install --direct --plugin",
            "answer 3f9a yes --none --decline",
            "answer 3f9a -x",
            "restore --force",
            "ask --agent Me",
            "ask --min multi",
            "config -- get",
            "ask choice Which? --describe npm",
            "ask confirm Go? --default maybe",
            "ask multi Which? --min few",
            "ask multi Which? --max=-1",
            "ask text Name? --timeout 0",
            "feishu setup --app-id 应用",
            "feishu setup --app-id cli_a1b2 --receiver me",
        ] {
            transcript.run(&home, arguments);
        }
    });
}

#[test]
fn what_a_program_reads_is_the_same_in_each_language() {
    let home = Home::new();
    for arguments in [
        "install --host emacs --json",
        "ask text Name? --timeout 0 --json",
        "completions bash",
        "completions zsh",
        "completions fish",
        "completions powershell",
    ] {
        let [english, chinese] = ["en", "zh"].map(|language| {
            let mut command = home.command(&Vec::from_iter(arguments.split(' ')));
            Run::of(command.env("JUSTASKME_LANG", language)).stdout
        });
        assert!(!english.is_empty() && english.is_ascii(), "{arguments}");
        assert_eq!(english, chinese, "{arguments}");
    }
}

#[test]
fn the_language_comes_from_the_variable_then_the_file_then_the_locale() {
    let mut home = Home::new();
    home.set_var("LANG", "zh_CN.UTF-8");
    home.run(&["--help"]).says("用法：");
    home.configure("language = 'en'");
    home.run(&["--help"]).says("Usage:");
    home.set_var("JUSTASKME_LANG", "ZH");
    home.run(&["help", "install"]).says("用法：");
    home.set_var("JUSTASKME_LANG", "klingon");
    home.run(&["--help"]).succeeds().says("Usage:");
}
