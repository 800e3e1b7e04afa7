//! What needs no repository. The tables and the real folders are in `tests/it/guard`.

use std::fs;
use std::time::Instant;

use super::fuzz::judged;
use super::table::rules::RULES;
use super::*;

fn causes(line: &str, shell: Shell) -> Vec<Cause> {
    let dangers = judged(line, shell).dangers.into_iter();
    dangers.map(|danger| danger.cause).collect()
}

/// Runs `test` with a project that holds `drafts/a`, and is in no repository.
fn in_project(test: impl FnOnce(Scene)) {
    let project = tempfile::tempdir().unwrap();
    let folder = &dunce::canonicalize(project.path()).unwrap();
    fs::create_dir(folder.join("drafts")).unwrap();
    fs::write(folder.join("drafts/a"), "work").unwrap();
    test(Scene {
        env: &Env::new([("A", "a")], folder.clone()),
        shell: Shell::Posix,
        folder,
        is_folder_sure: true,
        project: folder,
        ask: &[],
        allow: &[],
    });
}

#[test]
fn a_line_with_a_syntax_error_is_held_only_if_it_could_be_one_to_hold() {
    for shell in [Shell::Posix, Shell::PowerShell, Shell::Unknown] {
        for line in ["rm 'out", "git push --force (", "npm publish \""] {
            assert_eq!(causes(line, shell), [Cause::Doubt(Doubt::Syntax)], "{line}");
        }
        for line in ["git commit -m 'it's done'", "npm test \"", ""] {
            assert_eq!(causes(line, shell), [], "{line}");
        }
    }
}

#[test]
fn a_syntax_error_after_a_feared_command_does_not_let_it_pass() {
    let tables = [
        include_str!("../../tests/it/guard/tables/hidden.txt"),
        include_str!("../../tests/it/guard/tables/feared.txt"),
        include_str!("../../tests/it/guard/tables/rules.txt"),
    ];
    let mut passed = Vec::new();
    for row in tables.into_iter().flat_map(str::lines) {
        let (shell, line) = match row.split_once(' ') {
            Some(("sh", line)) => (Shell::Posix, line),
            Some(("ps", line)) => (Shell::PowerShell, line),
            _ => continue,
        };
        let broken = format!("{}\n) \"", line.replace('⏎', "\n"));
        passed.extend(causes(&broken, shell).is_empty().then_some(line));
    }
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn a_long_chain_or_here_document_is_read_to_its_end() {
    let chain = format!("{}git push -f", "true && ".repeat(1200));
    assert_eq!(
        causes(&chain, Shell::Unknown),
        [Cause::Rule("git-push".into())]
    );
    let file = format!("cat > a <<'EOF'\n{}EOF", "rm -rf $(x) {\n".repeat(3000));
    assert_eq!(causes(&file, Shell::Unknown), []);
}

#[test]
fn no_nesting_overflows_the_stack_or_hides_a_command() {
    let nested = || {
        for (open, close) in [
            ("(", ")"),
            ("( ", ""),
            ("{ ", "; }"),
            ("$(", ")"),
            ("\"$(", ")\""),
            ("${a:-", "}"),
            ("$((", "))"),
            ("! ", ""),
            ("if ", ""),
            ("time ", ""),
            ("[[ ! ", ""),
            ("@{a=", "}"),
            ("$a.b(", ")"),
            ("$a[", "]"),
            ("$a+", ""),
            ("$a=", ""),
            ("a|", ""),
            ("a&&", ""),
            ("a&", ""),
            ("sudo -a ", ""),
            ("eval ", ""),
            ("wsl -a b ", ""),
            ("cmd /c ", ""),
            ("cmd /c if a==b ", ""),
        ] {
            for depth in [9, 19, 38, 300, 1200] {
                let line = format!(
                    "{}a{}\ngit push -f",
                    open.repeat(depth),
                    close.repeat(depth)
                );
                assert_ne!(causes(&line, Shell::Unknown), [], "{open} {depth}");
            }
        }
    };
    // The main thread has this much on Windows.
    let thread = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(nested);
    assert!(thread.is_ok_and(|thread| thread.join().is_ok()));
}

#[test]
fn a_look_that_runs_out_of_time_holds() {
    in_project(|scene| {
        let judgement = follow::judge("rm -rf not-there", &scene, Instant::now());
        assert_eq!(judgement.dangers[0].cause, Cause::Doubt(Doubt::TooMuch));
    });
}

#[test]
fn a_relative_path_cannot_be_told_where_the_host_may_hide_the_folder() {
    in_project(|mut scene| {
        scene.is_folder_sure = false;
        let absolute = scene.folder.to_str().unwrap();
        for (line, is_told) in [
            ("rm -rf not-there".to_owned(), false),
            ("rm -rf \"$PWD/not-there\"".to_owned(), false),
            ("cd drafts && rm -f not-there".to_owned(), false),
            ("git reset --hard".to_owned(), false),
            ("git checkout main".to_owned(), true),
            (format!("rm -rf '{absolute}/not-there'"), true),
            (format!("cd '{absolute}' && rm -rf not-there"), true),
        ] {
            let judgement = judge(&line, &scene);
            assert_eq!(judgement.decision() == Decision::Pass, is_told, "{line}");
            assert_eq!(judgement.is_every_target_known(), is_told, "{line}");
        }
    });
}

#[test]
fn a_stored_verdict_tells_whether_a_later_look_loses_more() {
    in_project(|scene| {
        let look = || judge("rm -r drafts; npm publish; rm $x", &scene);
        let stored = serde_json::to_string(&look()).unwrap();
        let earlier: Judgement = serde_json::from_str(&stored).unwrap();
        assert_eq!(earlier, look());
        assert!(!look().loses_more_than(&earlier));
        assert!(!judge("rm -r drafts", &scene).loses_more_than(&earlier));
        assert!(judge("rm -r drafts; git push -f", &scene).loses_more_than(&earlier));
        for (name, text) in [("drafts/a", "more work"), ("drafts/b", "new")] {
            let before = look();
            fs::write(scene.folder.join(name), text).unwrap();
            assert!(look().loses_more_than(&before), "{name}");
        }
        let before = look();
        fs::remove_file(scene.folder.join("drafts/b")).unwrap();
        assert!(!look().loses_more_than(&before));
    });
}

#[test]
fn a_drive_is_vast() {
    in_project(|scene| {
        let root = scene.folder.ancestors().last().unwrap();
        assert_eq!(
            look::Look::new(&scene, Instant::now()).place(root),
            Place::Drive
        );
        assert!(Place::Drive.is_vast());
    });
}

#[test]
fn every_rule_has_a_labelled_command_and_a_row_in_the_manual() {
    let table = include_str!("../../tests/it/guard/tables/rules.txt");
    let manual = include_str!("../../docs/guard.md");
    for rule in RULES {
        assert!(table.contains(&format!("[{}]\n", rule.id)), "{}", rule.id);
        assert!(
            manual.contains(&format!("| `{}` |", rule.id)),
            "{}",
            rule.id
        );
    }
}
