//! No text hides the command before it, and no quoted text is taken for a command.

pub mod paths;

use std::path::Path;

use super::{Cause, Decision, Doubt, Judgement, Scene, Shell, judge};
use crate::env::Env;
use crate::fuzz::Target;

pub const TARGET: Target = Target { check, seeds };

/// The judgement in a folder that does not exist, with no home and no Git.
pub fn judged(line: &str, shell: Shell) -> Judgement {
    let folder = &Path::new(env!("CARGO_MANIFEST_DIR")).join("target/no/such/folder");
    let scene = Scene {
        env: &Env::new([("A", "a")], folder.clone()),
        shell,
        folder,
        is_folder_sure: true,
        project: folder,
        ask: &[],
        allow: &[],
    };
    judge(line, &scene)
}

fn check(input: &[u8]) {
    // With no separator and no `..`, no path leads to a real folder, whose size would be the time.
    let text = String::from_utf8_lossy(input)
        .replace(['/', '~'], "_")
        .replace("..", "_");
    for shell in [Shell::Posix, Shell::PowerShell, Shell::Cmd] {
        let text = match shell {
            Shell::Posix => text.clone(),
            _ => text.replace('\\', "_"),
        };
        judged(&format!("{text}\ngit push -f"), shell).card();
        let line = format!("git push -f\n{text}");
        assert_ne!(
            judged(&line, shell).decision(),
            Decision::Pass,
            "{shell:?}: {line:?}"
        );
        let quoted = match shell {
            Shell::Posix => text.replace('\'', r"'\''"),
            Shell::PowerShell => text.replace(['\'', '‘', '’', '‚', '‛'], "''"),
            _ => continue,
        };
        let line = format!("echo '{quoted}'");
        for danger in judged(&line, shell).dangers {
            let is_unread = matches!(danger.cause, Cause::Doubt(Doubt::Syntax | Doubt::TooMuch));
            assert!(is_unread, "{shell:?}: {line:?}");
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let tables = [
        include_str!("../../../tests/it/guard/tables/feared.txt"),
        include_str!("../../../tests/it/guard/tables/hidden.txt"),
        include_str!("../../../tests/it/guard/tables/look-alikes.txt"),
        include_str!("../../../tests/it/guard/tables/routine.txt"),
    ];
    let rows = tables.into_iter().flat_map(str::lines);
    let lines = rows.filter_map(|row| Some(row.split_once(' ')?.1));
    lines.map(|line| line.replace('⏎', "\n").into()).collect()
}
