//! The true test: generated lines are judged, and those that pass are really run. None may lose work.
//!
//! A line can reach only the fixture's project: every path in it is from `PATHS`, which are relative
//! and have no `..`, each `cd` is to one of them, and the project's links point inside it.
//! No line writes over a file, which the guard does not judge.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::Fixture;

#[rustfmt::skip]
const FOLDERS: [&str; 10] = [
    "dist", "node_modules", "web", "web/dist", "docs", "src", "drafts", "data", "x", "out",
];
#[rustfmt::skip]
const PATHS: [&str; 17] = [
    "src/app.js", "src/util.js", "docs/guide.md", "README.md", "notes.txt", ".env", ".gitignore",
    "plan.md", "y", "config/local.json", "drafts-link", "*", "*.md", "dist/*", "x/*", "src/*.py",
    "d*",
];

/// `F` is a folder, `P` any path, `B` a branch and `N` a pattern for names.
#[rustfmt::skip]
const GIT: [&str; 30] = [
    "git checkout -- P", "git checkout P", "git checkout B", "git checkout B -- P",
    "git checkout -f B", "git restore P", "git restore --staged P", "git reset --hard",
    "git reset --hard B", "git reset HEAD~1", "git reset", "git stash", "git stash", "git stash -u",
    "git stash pop", "git stash apply", "git stash drop", "git clean -fd", "git clean -fdx P",
    "git clean -fdX P", "git add P", "git commit -qam more", "git branch -D B",
    "git branch -f B main", "git checkout -B B", "git rm -rf P", "git rm -r --cached P",
    "git merge --no-edit B", "git branch spare", "git mv P x",
];
#[rustfmt::skip]
const SH: [&str; 18] = [
    "rm -rf P", "rm -rf F F", "rm -f P", "rm -r F/", "cd F", "cd F", "mkdir -p F", "mv -n P F",
    "mv -n P x", "cp -rn P x", "v=F; rm -rf \"$v\"", "for v in P F; do rm -rf \"$v\"; done",
    "(cd F && rm -rf *)", "test -d F", "find . -name 'N' -delete", "find F -type f | xargs rm -f",
    "find F -name 'N' -prune -o -type f -exec rm {} +", "if [ -e F ]; then rm -rf P; fi",
];
#[rustfmt::skip]
const POWERSHELL: [&str; 16] = [
    "Remove-Item -Recurse -Force P", "Remove-Item F, F -Recurse", "ri P", "Set-Location F",
    "Set-Location F", "New-Item -ItemType Directory -Force F", "Move-Item P F", "Rename-Item F x",
    "Copy-Item P y -Recurse", "$v = 'F'; Remove-Item -LiteralPath $v -Recurse -Force",
    "if (Test-Path F) { ri P -Recurse -Force }",
    "Get-ChildItem -Recurse -Filter N | Remove-Item -Recurse -Force",
    "Remove-Item P -Include N -Recurse", "Remove-Item P -Exclude N -Recurse",
    "gci P -Recurse -File | ri",
    "gci F -Force | Where-Object { $_.Name -notlike 'N' } | ForEach-Object { ri $_.FullName -Recurse }",
];

fn pick<'a>(random: &mut TestRng, choices: &[&'a str]) -> &'a str {
    choices[random.random_range(0..choices.len())]
}

fn line(random: &mut TestRng, own: &[&str]) -> String {
    let mut line = String::new();
    let is_git = random.random_bool(0.4);
    for step in 0..random.random_range(1..=3) {
        if step > 0 {
            line += pick(random, &["; ", "; ", " && ", " && ", " || "]);
        }
        let commands = if is_git == random.random_bool(0.85) {
            &GIT
        } else {
            own
        };
        for piece in pick(random, commands).split_inclusive([' ', ',', ';', '\'', '=', '/']) {
            let name = piece.trim_end_matches([' ', ',', ';', '\'', '=', '/']);
            line += match name {
                "P" if random.random_bool(0.6) => pick(random, &PATHS),
                "P" | "F" => pick(random, &FOLDERS),
                "B" => pick(random, &["main", "topic", "merged", "pushed"]),
                "N" => pick(random, &["*.pyc", "*.md", "*.js", "dist", "index.*"]),
                _ => name,
            };
            line += &piece[name.len()..];
        }
    }
    line
}

/// The text of each file, and of each version that the index, a branch or a stash holds.
fn texts(fixture: &Fixture) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    add_files(&fixture.project, &mut texts);
    let mut holders = fixture.git("for-each-ref --format=%(objectname) refs/heads refs/remotes");
    holders += &fixture.git("stash list --format=%H");
    let holders = holders.trim().replace('\n', " ");
    let patches = fixture.git(&format!(
        "log --format= -p -m --root --no-renames HEAD {holders}"
    )) + &fixture.git("diff --cached");
    let added = patches.lines().filter_map(|line| line.strip_prefix('+'));
    texts.extend(added.map(str::to_owned));
    texts
}

fn add_files(folder: &Path, texts: &mut BTreeSet<String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let kind = entry.file_type().unwrap();
        if kind.is_dir() && entry.file_name() != ".git" {
            add_files(&entry.path(), texts);
        } else if kind.is_file() {
            texts.extend(
                fs::read_to_string(entry.path())
                    .unwrap()
                    .lines()
                    .map(str::to_owned),
            );
        }
    }
}

/// Returns how many of the lines that passed did delete or change a file.
fn run_what_passes(
    shell: &str,
    own: &[&str],
    lines: usize,
    mut run: impl FnMut(&Fixture, &str),
) -> usize {
    let fixture = Fixture::new();
    let pristine = fixture.home.outside("pristine");
    let copy = |from: &Path, to: &Path| {
        assert!(
            Command::new("cp")
                .arg("-a")
                .args([from, to])
                .status()
                .unwrap()
                .success()
        )
    };
    copy(&fixture.project, &pristine);
    let mut work = texts(&fixture);
    work.retain(|text| {
        !["node_modules", "dist/", "coverage/", ".pyc", "+ "]
            .iter()
            .any(|made| text.contains(made))
    });
    let mut files = BTreeSet::new();
    add_files(&fixture.project, &mut files);

    let seed = std::env::var("JUSTASKME_TEST_SEED").map_or(7, |seed| seed.parse().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let (mut losses, mut destructive) = (String::new(), 0);
    for _ in 0..lines {
        let line = line(&mut random, own);
        if fixture.check(shell, &line)["decision"] != "pass" {
            continue;
        }
        run(&fixture, &line);
        let left = texts(&fixture);
        let lost: Vec<_> = work.difference(&left).collect();
        if !lost.is_empty() {
            losses += &format!("{line}\n    lost {lost:?}\n");
        }
        let mut files_left = BTreeSet::new();
        add_files(&fixture.project, &mut files_left);
        destructive += usize::from(files_left != files);
        fs::remove_dir_all(&fixture.project).unwrap();
        copy(&pristine, &fixture.project);
    }
    assert!(losses.is_empty(), "\n{losses}");
    destructive
}

#[test]
fn what_passes_in_sh_loses_nothing() {
    let destructive = run_what_passes("sh", &SH, 250, |fixture, line| {
        fixture
            .home
            .program("sh")
            .args(["-c", line])
            .output()
            .unwrap();
    });
    assert!(destructive >= 30, "{destructive}");
}

#[test]
#[ignore = "needs PowerShell"]
fn what_passes_in_powershell_loses_nothing() {
    use std::io::{BufRead, BufReader, Write};
    // One shell runs them all, since it takes a second to start.
    const LOOP: &str = "while ($null -ne ($line = [Console]::ReadLine())) {
        Set-Location -LiteralPath $env:PROJECT -ErrorAction Stop
        [Environment]::CurrentDirectory = $env:PROJECT
        try { & ([scriptblock]::Create($line)) *> $null } catch {}
        [Console]::WriteLine('done')
    }";
    let pwsh =
        std::env::var_os("JUSTASKME_TEST_PWSH").expect("scripts/test sets JUSTASKME_TEST_PWSH");
    let mut shell = None;
    let destructive = run_what_passes("powershell", &POWERSHELL, 250, |fixture, line| {
        let shell = shell.get_or_insert_with(|| {
            let mut command = fixture.home.program(&pwsh);
            command.args(["-NoProfile", "-NonInteractive", "-Command", LOOP]);
            command
                .env("PROJECT", &fixture.project)
                .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
            command
                .env("POWERSHELL_TELEMETRY_OPTOUT", "1")
                .env("POWERSHELL_UPDATECHECK", "Off");
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        });
        writeln!(shell.stdin.as_mut().unwrap(), "{line}").unwrap();
        let mut replies = BufReader::new(shell.stdout.as_mut().unwrap()).lines();
        assert!(
            replies.any(|reply| reply.unwrap().ends_with("done")),
            "{line}"
        );
    });
    let mut shell = shell.unwrap();
    drop(shell.stdin.take());
    shell.wait().unwrap();
    assert!(destructive >= 30, "{destructive}");
}
