//! The true test: generated lines are judged, and really run. One that passes may lose no work, and
//! all that the guard kept of one that it held must come back.
//!
//! A line can reach only the fixture's project: every path in it is from `PATHS`, which are relative
//! and have no `..`, each `cd` is to one of them, and the project's links point inside it.
//! No line writes over a file, which the guard takes for an edit.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::Fixture;
use super::undo::{state, tree};
use crate::support::Run;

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

/// The fixture, which is put back as it was after each line.
struct Bench {
    fixture: Fixture,
    pristine: PathBuf,
    /// The texts that no tool makes.
    work: BTreeSet<String>,
    random: TestRng,
}

type Shell<'a> = &'a mut dyn FnMut(&Fixture, &str);

impl Bench {
    fn of(fixture: Fixture) -> Self {
        let pristine = fixture.home.outside("pristine");
        copy(&fixture.project, &pristine);
        let mut work = texts(&fixture);
        work.retain(|text| {
            !["node_modules", "dist/", "coverage/", ".pyc", "+ "]
                .iter()
                .any(|made| text.contains(made))
        });
        let seed = std::env::var("JUSTASKME_TEST_SEED").map_or(7, |seed| seed.parse().unwrap());
        Self {
            fixture,
            pristine,
            work,
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]),
        }
    }

    fn reset(&self) {
        let home = &self.fixture.home;
        for folder in [".justaskme", "justaskme-restored"] {
            let _ = fs::remove_dir_all(home.path(folder));
        }
        fs::remove_dir_all(&self.fixture.project).unwrap();
        copy(&self.pristine, &self.fixture.project);
    }
}

fn copy(from: &Path, to: &Path) {
    Run::of(Command::new("cp").arg("-a").args([from, to])).succeeds();
}

fn assert_what_passes_loses_nothing(shell: &str, own: &[&str], run: Shell) {
    let mut bench = Bench::of(Fixture::new());
    let fixture = &bench.fixture;
    let mut files = BTreeSet::new();
    add_files(&fixture.project, &mut files);

    let (mut losses, mut destructive) = (String::new(), 0);
    for _ in 0..250 {
        let line = line(&mut bench.random, own);
        if fixture.check(shell, &line)["decision"] != "pass" {
            continue;
        }
        run(fixture, &line);
        let left = texts(fixture);
        let lost: Vec<_> = bench.work.difference(&left).collect();
        if !lost.is_empty() {
            losses += &format!("{line}\n    lost {lost:?}\n");
        }
        let mut files_left = BTreeSet::new();
        add_files(&fixture.project, &mut files_left);
        destructive += usize::from(files_left != files);
        bench.reset();
    }
    assert!(losses.is_empty(), "\n{losses}");
    assert!(destructive >= 30, "{destructive}");
}

fn assert_what_is_kept_comes_back(shell: &str, own: &[&str], run: Shell) {
    let fixture = Fixture::new();
    fixture.git("add src/app.js");
    fixture.write("src/app.js", "A day's work, and an evening's.\n");
    let notes = fixture.project.join("notes.txt");
    fs::set_permissions(notes, fs::Permissions::from_mode(0o710)).unwrap();
    let mut bench = Bench::of(fixture);
    // `git commit -a` writes over this staged version. `missing` checks it where it is discarded.
    bench.work.remove("A day's work.");
    let fixture = &bench.fixture;
    let tool = if shell == "sh" { "Bash" } else { "PowerShell" };

    let (mut losses, mut brought_back) = (String::new(), 0);
    for _ in 0..90 {
        let line = line(&mut bench.random, own);
        let card = fixture.hook(tool, &line).to_string();
        if !card.contains("A copy was kept") {
            continue;
        }
        let verdict = fixture.check(shell, &line);
        let before = tree(&fixture.project);
        run(fixture, &line);
        fixture.prune();
        let id = fixture.copies()[0]["id"].as_str().unwrap().to_owned();
        let restored = fixture.home.run(&["restore", &id, "--json"]);
        let report = restored.succeeds().json();

        let mut lost = missing(fixture, &verdict["loss"], &before, &report["work"]);
        if verdict["every_target_known"] == true {
            let mut left = texts(fixture);
            let aside = fixture.home.path("justaskme-restored");
            if aside.exists() {
                add_files(&aside, &mut left);
            }
            lost.extend(bench.work.difference(&left).cloned());
        }
        if !lost.is_empty() {
            losses += &format!("{line}\n    lost {lost:?}\n");
        }
        brought_back += usize::from(report["changed"] == true);
        bench.reset();
    }
    assert!(losses.is_empty(), "\n{losses}");
    assert!(brought_back >= 20, "{brought_back}");
}

/// What `loss` names that is not, byte for byte, where the steps of a restore say that it is.
fn missing(
    fixture: &Fixture,
    loss: &Value,
    before: &[(PathBuf, u32, Vec<u8>)],
    steps: &Value,
) -> Vec<String> {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let steps = list(steps);
    let aside = |kind: &str, path: &Path| {
        let is_its = |step: &&Value| step["kind"] == kind && step["path"] == json!(path);
        let step = steps.iter().find(is_its)?;
        step["to"].as_str().map(PathBuf::from)
    };
    let mut missing = Vec::new();
    for target in list(&loss["targets"]) {
        for file in list(&target["files"]) {
            let path = PathBuf::from(text(&file["path"]));
            let (_, mode, bytes) = before.iter().find(|(old, ..)| *old == path).unwrap();
            let place = aside("file", &path).unwrap_or(path);
            // Git rewrites its index whenever it is used.
            if state(&place) != Some((*mode, bytes.clone())) && !place.ends_with(".git/index") {
                missing.push(text(&file["path"]));
            }
        }
    }
    for file in list(&loss["staged"]) {
        let name = text(&file["name"]);
        let blob = match aside("staged", &fixture.project.join(&name)) {
            Some(place) => {
                Run::of(fixture.home.program("git").arg("hash-object").arg(place)).stdout
            }
            None => fixture.git(&format!("rev-parse :{name}")),
        };
        if blob.trim() != file["blob"] {
            missing.push(format!("staged {name}"));
        }
    }
    let stashes = fixture.git("stash list --format=%H").replace('\n', " ");
    let held = fixture.git(&format!("rev-list --objects {stashes}--branches"));
    for lost in list(&loss["refs"]) {
        let commits = list(&lost["commits"]);
        let ids = commits.iter().map(|commit| text(&commit["id"]));
        missing.extend(ids.filter(|id| !held.contains(id)));
    }
    missing
}

fn run_in_sh(fixture: &Fixture, line: &str) {
    Run::of(fixture.home.program("sh").args(["-c", line]));
}

#[test]
fn what_passes_in_sh_loses_nothing() {
    assert_what_passes_loses_nothing("sh", &SH, &mut run_in_sh);
}

#[test]
fn what_is_kept_in_sh_comes_back() {
    assert_what_is_kept_comes_back("sh", &SH, &mut run_in_sh);
}

#[test]
#[ignore = "needs PowerShell"]
fn what_passes_in_powershell_loses_nothing() {
    with_powershell(|run| assert_what_passes_loses_nothing("powershell", &POWERSHELL, run));
}

#[test]
#[ignore = "needs PowerShell"]
fn what_is_kept_in_powershell_comes_back() {
    with_powershell(|run| assert_what_is_kept_comes_back("powershell", &POWERSHELL, run));
}

fn with_powershell(test: impl FnOnce(Shell)) {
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
    test(&mut |fixture, line| {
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
}
