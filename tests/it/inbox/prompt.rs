//! `ask` in its own terminal.

use super::live::*;
use super::*;
use crate::support::BINARY;
use crate::support::terminal::{ENTER, ESC, Terminal};

/// Runs a shell script in which `$0` is the binary.
fn script(home: &Home, text: &str) -> Terminal {
    Terminal::start(home.program("/bin/sh").args(["-c", text, BINARY]))
}

#[test]
fn a_script_captures_the_answer_and_its_earlier_output_stays_in_view() {
    let home = home();
    let text = r#"printf 'the diff'; x=$("$0" ask choice Which? -o a -o b); echo "got [$x] $?""#;
    let terminal = script(&home, text);
    assert!(ready(&terminal, "2. b").contains("the diff"));
    terminal.press("2\r");
    let screen = terminal.expect("got [b] 0");
    let lines = Vec::from_iter(screen.trim_end().lines().map(str::trim_end));
    assert_eq!(lines, ["the diff", "Which? b", "got [b] 0"]);
    expect_restored(&terminal);
}

#[test]
fn a_hook_with_no_stdin_or_a_script_with_no_stderr_still_gets_the_prompt() {
    for redirect in ["</dev/null", "2>/dev/null"] {
        let home = home();
        let text = format!(r#""$0" ask confirm Push? --default yes {redirect}; echo "code $?""#);
        let terminal = script(&home, &text);
        ready(&terminal, "Yes (recommended)");
        terminal.press(ENTER);
        terminal.expect("code 4");
    }
}

#[test]
fn a_command_whose_streams_are_all_taken_leaves_the_terminal_alone() {
    let home = home();
    let text = r#""$0" ask confirm Push? </dev/null >/dev/null 2>&1; echo "code $?""#;
    let terminal = script(&home, text);
    terminal.expect("code 5");
    assert!(!terminal.raw_output().contains(&0x1b));
}

#[test]
fn an_answer_from_elsewhere_ends_the_prompt_and_leaves_what_was_typed() {
    let home = home();
    let mut terminal = Terminal::start(&home.command(&["ask", "text", "Name?"]));
    ready(&terminal, "Name?");
    terminal.press("half a thought");
    terminal.expect("half a thought");
    home.run(&["answer", &only_id(&home), "Ada"]).succeeds();
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.expect("not sent:\nhalf a thought\nAda");
}

#[test]
fn escape_an_interrupt_or_a_signal_cancels_and_restores_the_terminal() {
    for keys in [Some(ESC), Some(CTRL_C), None] {
        let home = home();
        let mut terminal = Terminal::start(&home.command(&["ask", "confirm", "Ship?"]));
        ready(&terminal, "Ship?");
        match keys {
            Some(keys) => terminal.press(keys),
            None => signal(&terminal, rustix::process::Signal::TERM),
        }
        assert_eq!(terminal.wait_for_exit(), 5);
        expect_restored(&terminal);
        assert!(open_questions(&home).is_empty());
    }
}
