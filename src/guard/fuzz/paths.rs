//! However a path is spelled, the guard finds the work that the system would find there.

use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::env::Env;
use crate::fuzz::Target;
use crate::guard::look::tidy;
use crate::guard::{Scene, Shell, judge};

pub const TARGET: Target = Target { check, seeds };

const WORK: [&str; 5] = ["a", ".env", "drafts/b c", "drafts/deep/稿", "../beside"];

fn check(input: &[u8]) {
    // It stays in the scratch folder: it is relative, and goes up no further than the project is deep.
    let text = format!("./{}", String::from_utf8_lossy(input));
    if text.matches("..").count() > 2 {
        return;
    }
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let scratch = dunce::canonicalize(scratch.path()).expect("a real path");
    let project = &scratch.join("up").join("project");
    fs::create_dir_all(project.join("drafts/deep")).expect("a project");
    for name in WORK {
        fs::write(project.join(name), "work").expect("a scratch file");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("drafts/deep", project.join("link")).expect("a link");

    let line = format!("rm -r '{}'", text.replace('\'', r"'\''"));
    check_loss(project, Shell::Posix, &line, &[project.join(&text)]);

    if !text.contains(['\'', '‘', '’', '‚', '‛']) {
        let line = format!("Remove-Item -Recurse -Force -LiteralPath '{text}'");
        let path = tidy(&project.join(text.replace('\\', "/")));
        check_loss(project, Shell::PowerShell, &line, &[path]);
    }

    // Shells differ on `**`, and on whether `.*` matches `..`.
    let is_plain = |sign: char| sign.is_alphanumeric() || "./*?".contains(sign);
    let is_disputed = |name: &str| name.starts_with('.') && name.contains(['*', '?']);
    if text.chars().all(is_plain) && !text.contains("**") && !text.split('/').any(is_disputed) {
        let pattern = format!("{}/{text}", Pattern::escape(&project.to_string_lossy()));
        let options = MatchOptions {
            require_literal_leading_dot: true,
            ..MatchOptions::new()
        };
        let matches = glob::glob_with(&pattern, options).expect("a plain pattern");
        let mut paths: Vec<PathBuf> = matches.flatten().collect();
        // The library overlooks a final `/.`, which only a folder can have.
        paths.retain(|path| path.is_dir() || !text.ends_with(['/', '.']));
        check_loss(project, Shell::Posix, &format!("rm -r {text}"), &paths);
    }
}

/// Unless the guard says that it cannot tell, it names all the work in `targets`.
fn check_loss(project: &Path, shell: Shell, line: &str, targets: &[PathBuf]) {
    let scene = Scene {
        env: &Env::new([("A", "a")], project.to_owned()),
        shell,
        folder: project,
        is_folder_sure: true,
        project,
        ask: &[],
        allow: &[],
    };
    let judgement = judge(line, &scene);
    if !judgement.is_every_target_known() {
        return;
    }
    for target in targets.iter().filter(|target| !target.is_symlink()) {
        let Ok(target) = dunce::canonicalize(target) else {
            continue;
        };
        for name in WORK {
            let work = tidy(&project.join(name));
            let is_named = judgement.loss.files().any(|file| file.path == work);
            assert!(is_named || !work.starts_with(&target), "{name}: {line:?}");
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let paths = [
        "a",
        ".env",
        "drafts//./b c",
        r"drafts\deep\..\b c",
        "link/../b c",
        "link/稿",
        "link/",
        "../project/drafts/",
        "../bes*",
        "*/d??p/*",
    ];
    paths.map(Vec::from).into()
}
