//! The program that a registration names: is it there, can it run here, and is it current?

use std::io::Read;
use std::path::Path;

use super::facts::Facts;
use super::finding::{Finding, PROGRAM};
use crate::wording::{Text, common, doctor as words};
use crate::{VERSION, disk};

/// `at` is the file and line that give `command`. `portable` says how to register without a path.
pub fn check(facts: Facts, at: &str, command: &str, portable: Option<Text>) -> Finding {
    let (site, path) = (facts.site, Path::new(command));
    if path == site.program() {
        return installed_copy(facts);
    }
    let damaged = |problem: Text| PROGRAM.damaged(common::labelled(at, problem));
    let found = match command.contains(['/', '\\']) {
        true => (path.is_absolute() && path.is_file()).then(|| path.to_owned()),
        false => site.env.which(command),
    };
    let Some(found) = found else {
        if !command.contains(".justaskme") || path.starts_with(&site.home) {
            return damaged(words::no_such_program(command));
        }
        let foreign = damaged(words::foreign_path(command));
        return portable.into_iter().fold(foreign, Finding::advising);
    };
    let title = site.host.title;
    match (why_it_cannot_run(&found, command), facts.receipt) {
        (Some(problem), _) => damaged(problem),
        (None, None) => PROGRAM.found(found.display()),
        (None, Some(_)) => damaged(words::never_upgraded(title, command)).into_warning(),
    }
}

pub fn installed_copy(facts: Facts) -> Finding {
    let (path, shown) = (facts.site.program(), facts.site.command());
    if let Some(problem) = why_it_cannot_run(&path, &shown) {
        return PROGRAM.damaged(problem);
    }
    let running = std::env::current_exe();
    if running.is_ok_and(|running| !disk::is_same_program(&running, &path)) {
        let installed = facts.receipt.map(|receipt| &receipt.justaskme);
        let message = match installed.filter(|version| *version != VERSION) {
            Some(version) => words::other_version(shown, version, VERSION),
            None => words::other_build(shown),
        };
        return PROGRAM.drifted(message);
    }
    PROGRAM.ok(words::program_version(shown, VERSION))
}

fn why_it_cannot_run(path: &Path, shown: &str) -> Option<Text> {
    let Ok(metadata) = std::fs::metadata(path) else {
        return Some(words::missing(shown));
    };
    let here = std::env::current_exe().ok().and_then(|it| platform(&it));
    if let (Some(theirs), Some(here)) = (platform(path), here)
        && theirs != here
    {
        return Some(words::other_platform(shown, theirs, here));
    }
    #[cfg(unix)]
    let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let is_executable = true;
    (!metadata.is_file() || !is_executable).then(|| words::not_executable(shown))
}

/// By the file's header. macOS and Windows emulate other processors, so only Linux names one.
fn platform(path: &Path) -> Option<Text> {
    let mut header = [0; 20];
    std::fs::File::open(path)
        .ok()?
        .read_exact(&mut header)
        .ok()?;
    match header {
        [0x7f, b'E', b'L', b'F', .., 0x3e, 0] => Some(words::linux_on("x86-64")),
        [0x7f, b'E', b'L', b'F', .., 0xb7, 0] => Some(words::linux_on("ARM64")),
        [0x7f, b'E', b'L', b'F', ..] => Some(Text::verbatim("Linux")),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            Some(Text::verbatim("macOS"))
        }
        [b'M', b'Z', ..] => Some(Text::verbatim("Windows")),
        _ => None,
    }
}
