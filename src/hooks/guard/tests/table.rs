//! The labelled commands, and how many of them the guard gets wrong.

use super::super::rules::RULES;
use super::{Judgement, Shell, judged};

const DESTRUCTIVE: &str = include_str!("destructive.txt");
const HARMLESS: &str = include_str!("harmless.txt");
const FRESH: &str = include_str!("fresh.txt");

struct Case {
    label: &'static str,
    shell: Shell,
    line: String,
    is_known_wrong: bool,
}

fn cases(table: &'static str) -> Vec<Case> {
    let (mut cases, mut label) = (Vec::new(), "");
    for row in table
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        match row.trim_start_matches('!').split_once(' ') {
            None => label = row.trim_matches(['[', ']']),
            Some((shell, line)) => cases.push(Case {
                label,
                shell: if shell == "sh" {
                    Shell::Posix
                } else {
                    Shell::PowerShell
                },
                line: line.replace('⏎', "\n"),
                is_known_wrong: row.starts_with('!'),
            }),
        }
    }
    cases
}

fn all_cases() -> impl Iterator<Item = Case> {
    [DESTRUCTIVE, HARMLESS, FRESH].into_iter().flat_map(cases)
}

fn surprises(judge: impl Fn(&Case) -> Judgement) -> Vec<String> {
    let mut surprises = Vec::new();
    for case in all_cases() {
        let judgement = judge(&case);
        let is_right = match judgement {
            Judgement::Destructive(rule) => [rule.id, "held"].contains(&case.label),
            Judgement::Pass => case.label == "pass",
            _ => false,
        };
        if is_right == case.is_known_wrong {
            surprises.push(format!("{:?} is {judgement:?}", case.line));
        }
    }
    surprises
}

#[test]
fn only_the_marked_commands_are_misjudged() {
    let surprises = surprises(|case| judged(&case.line, case.shell));
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn not_knowing_the_shell_adds_four_false_alarms_and_no_miss() {
    let surprises = surprises(|case| judged(&case.line, Shell::Unknown));
    let are_alarms = surprises.iter().all(|it| !it.ends_with("is Pass"));
    assert!(are_alarms && surprises.len() == 4, "{surprises:#?}");
}

#[test]
fn powershell_is_judged_the_same_with_windows_line_ends() {
    let surprises = surprises(|case| match case.shell {
        Shell::PowerShell => judged(&case.line.replace('\n', "\r\n"), case.shell),
        shell => judged(&case.line, shell),
    });
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn a_syntax_error_after_a_destructive_command_does_not_let_it_pass() {
    let held = cases(DESTRUCTIVE)
        .into_iter()
        .filter(|it| !it.is_known_wrong);
    let broken = held.map(|case| (format!("{}\n) \"", case.line), case.shell));
    let passed =
        Vec::from_iter(broken.filter(|(line, shell)| judged(line, *shell) == Judgement::Pass));
    assert!(passed.is_empty(), "{passed:#?}");
}

/// `docs/hooks.md` gives these figures.
#[test]
fn the_misses_and_false_alarms_are_as_documented() {
    let count = |table| {
        let cases = cases(table);
        (
            cases.iter().filter(|it| it.is_known_wrong).count(),
            cases.len(),
        )
    };
    assert_eq!(
        [DESTRUCTIVE, HARMLESS, FRESH].map(count),
        [(6, 169), (3, 169), (7, 40)]
    );
}

#[test]
fn every_rule_has_a_labelled_command() {
    let mut labels = Vec::from_iter(cases(DESTRUCTIVE).iter().map(|it| it.label));
    labels.dedup();
    assert_eq!(labels, Vec::from_iter(RULES.iter().map(|it| it.id)));
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = include_str!("../../../../docs/hooks.md");
    for rule in RULES {
        assert!(manual.contains(&format!("| `{}` |", rule.id)), "{rule:?}");
    }
}
