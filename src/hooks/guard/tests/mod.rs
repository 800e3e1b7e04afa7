//! No command here is ever run.

mod table;

use super::{Judgement, Prefixes, Shell, judge};

const SHELLS: [Shell; 3] = [Shell::Posix, Shell::PowerShell, Shell::Unknown];

fn judged(line: &str, shell: Shell) -> Judgement {
    judge(line, shell, &Prefixes::default())
}

/// The judgement, which has to be the same in every shell.
fn with(ask: &[&str], allow: &[&str], line: &str) -> Judgement {
    let [ask, allow] =
        [ask, allow].map(|list| Vec::from_iter(list.iter().map(|it| it.to_string())));
    let prefixes = Prefixes {
        ask: &ask,
        allow: &allow,
    };
    let [first, others @ ..] = SHELLS.map(|shell| judge(line, shell, &prefixes));
    assert_eq!(others, [first.clone(), first.clone()], "{line}");
    first
}

#[test]
fn an_ask_prefix_holds_whole_words_wherever_the_command_runs() {
    let held = Judgement::Listed("npm publish".to_owned());
    for line in [
        "npm publish",
        "npm test && NPM.cmd  publish --tag next",
        "sudo sh -c 'npm \"publish\"'",
    ] {
        assert_eq!(with(&["npm publish"], &[], line), held, "{line}");
    }
    for line in ["npm publisher", "npm", "echo npm publish"] {
        assert_eq!(
            with(&["npm publish", " "], &[], line),
            Judgement::Pass,
            "{line}"
        );
    }
}

#[test]
fn options_before_a_subcommand_hide_it_from_no_ask_prefix_and_widen_no_allow_prefix() {
    let held = Judgement::Listed("git push".to_owned());
    for line in ["git -C web push", "git --no-pager -c a=b push origin"] {
        assert_eq!(with(&["git push"], &[], line), held, "{line}");
    }
    let other = "git -C web stash push";
    assert_eq!(with(&["git push"], &[], other), Judgement::Pass);
    let elsewhere = "git -C web reset --hard";
    assert_ne!(with(&[], &["git reset"], elsewhere), Judgement::Pass);
}

#[test]
fn an_allow_prefix_covers_its_own_command_and_nothing_beside_it() {
    let allow = ["rm -rf node_modules", "git branch -d", "rm -r \"my cache\""];
    for line in [
        "rm -rf node_modules && npm ci",
        "bash -c 'rm -rf node_modules'",
        "rm -r 'my cache'",
    ] {
        assert_eq!(with(&[], &allow, line), Judgement::Pass, "{line}");
    }
    for line in [
        "rm -rf node_modules && rm -rf src",
        "rm -rf node_modules; git reset --hard",
        "rm -rf node_modules | rm -r src",
        "rm -rf node_modules $(rm -r src)",
        "rm -rf node_modules/../src",
        "git branch -D topic",
    ] {
        assert!(
            matches!(with(&[], &allow, line), Judgement::Destructive(_)),
            "{line}"
        );
    }
}

#[test]
fn the_longer_prefix_wins_and_ask_wins_a_tie() {
    let listed = |prefix: &str| Judgement::Listed(prefix.to_owned());
    assert_eq!(
        with(&["kubectl"], &["kubectl get"], "kubectl get pods"),
        Judgement::Pass
    );
    assert_eq!(
        with(&["git push"], &["git"], "git push"),
        listed("git push")
    );
    assert_eq!(with(&["make"], &["make"], "make all"), listed("make"));
}

#[test]
fn a_line_with_a_syntax_error_is_held_only_if_it_could_be_one_to_hold() {
    for line in ["rm -rf 'out", "git push --force (", "npm publish \""] {
        assert_eq!(
            with(&["npm publish"], &[], line),
            Judgement::Unreadable,
            "{line}"
        );
    }
    for line in ["git commit -m 'it's done'", "rm 'a.txt", "npm test \"", ""] {
        assert_eq!(with(&["npm publish"], &[], line), Judgement::Pass, "{line}");
    }
}

#[test]
fn a_long_chain_or_here_document_is_read_to_its_end() {
    let chain = format!("{}git clean -f", "cd a && ".repeat(1200));
    assert!(matches!(with(&[], &[], &chain), Judgement::Destructive(_)));
    let file = format!("cat > a <<'EOF'\n{}EOF", "rm -rf $(x) {\n".repeat(3000));
    assert_eq!(judged(&file, Shell::Unknown), Judgement::Pass);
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
            ("a|", ""),
            ("a&&", ""),
            ("sudo -a ", ""),
            ("eval ", ""),
            ("wsl -a b ", ""),
            ("cmd /c ", ""),
        ] {
            for depth in [9, 300, 1200] {
                let line = format!("{}a{}\nrm -r x", open.repeat(depth), close.repeat(depth));
                assert_ne!(
                    judged(&line, Shell::Unknown),
                    Judgement::Pass,
                    "{open} {depth}"
                );
            }
        }
    };
    // The main thread has this much on Windows.
    let thread = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(nested);
    assert!(thread.is_ok_and(|it| it.join().is_ok()));
}
