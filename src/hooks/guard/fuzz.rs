//! No text hides the command before it, and no quoted text is taken for a command.

use super::{Judgement, Prefixes, Shell, judge};
use crate::fuzz::Target;

pub const TARGET: Target = Target { check, seeds };

fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let judged = |line: &str, shell| judge(line, shell, &Prefixes::default());
    for shell in [Shell::Posix, Shell::PowerShell] {
        let line = format!("{text}\ngit clean -f");
        judged(&line, shell);
        let line = format!("git clean -f\n{text}");
        assert_ne!(judged(&line, shell), Judgement::Pass, "{shell:?}: {line:?}");
        let quoted = match shell {
            Shell::Posix => text.replace('\'', r"'\''"),
            _ => text.replace(['\'', '‘', '’', '‚', '‛'], "''"),
        };
        let line = format!("echo '{quoted}'");
        let is_destructive = matches!(judged(&line, shell), Judgement::Destructive(_));
        assert!(!is_destructive, "{shell:?}: {line:?}");
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let tables = [
        include_str!("tests/destructive.txt"),
        include_str!("tests/harmless.txt"),
    ];
    let rows = tables.into_iter().flat_map(str::lines);
    let lines = rows.filter_map(|row| row.strip_prefix("sh ").or(row.strip_prefix("ps ")));
    lines.map(|it| it.replace('⏎', "\n").into()).collect()
}
