//! The packages in the hands of the real npm, pip, pipx and uv, on a PATH with no Rust.
//!
//! `scripts/test-package` runs these. The program is packed twice. The older package has it with
//! one more byte, and stands for an earlier release once its receipt says so.

mod registry;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_fs::TempDir;

use super::commands::{command_with, paste};
use super::left_behind::{OLDER, date_receipts, in_terminal};
use super::packing::{pack, stand_ins};
use crate::codex::shipped::{answer_a_card, assert_given_back, lived_in};
use crate::support::{Home, provided};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const COPY: &str = ".justaskme/bin/justaskme";

struct Published {
    folder: PathBuf,
    registry: String,
    older: Vec<u8>,
    current: Vec<u8>,
}

/// Both versions for all five targets, so that each manager has to pick ours.
static PUBLISHED: LazyLock<Published> = LazyLock::new(|| {
    let folder = PathBuf::from(provided("JUSTASKME_TEST_SCRATCH")).join("published");
    let current = fs::read(provided("JUSTASKME_TEST_PROGRAM")).unwrap();
    let older = [&current[..], b"\n"].concat();
    for (version, program) in [(OLDER, &older), (VERSION, &current)] {
        let home = Home::new();
        let programs = stand_ins(&home);
        home.write(&native_target(), program);
        pack(&home, &programs, &["--version", version]).succeeds();
        for file in fs::read_dir(home.path("dist")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
    }
    Published {
        registry: registry::serve(&folder),
        folder,
        older,
        current,
    }
});

fn native_target() -> String {
    format!("{}-unknown-linux-musl", std::env::consts::ARCH)
}

/// Gives the home the managers, and a folder outside the checkout for all that they write.
fn equip(home: &mut Home) -> TempDir {
    let place = TempDir::new_in(provided("JUSTASKME_TEST_SCRATCH")).unwrap();
    let tools = place.join("tools");
    fs::create_dir(&tools).unwrap();
    let python = PathBuf::from(provided("JUSTASKME_TEST_PYTHON"));
    for tool in ["pipx", "uv", "uvx"] {
        symlink(python.with_file_name(tool), tools.join(tool)).unwrap();
    }
    symlink(python.canonicalize().unwrap(), tools.join("python3")).unwrap();
    symlink(provided("JUSTASKME_TEST_NODE"), tools.join("node")).unwrap();
    for tool in ["dirname", "gzip", "npm", "npx", "rm", "sh", "tar"] {
        symlink(which::which(tool).unwrap(), tools.join(tool)).unwrap();
    }
    let path = std::env::join_paths([place.join("bin"), tools]).unwrap();
    home.set_var("PATH", path);
    for (name, folder) in [
        ("PLACE", ""),
        ("npm_config_prefix", ""),
        ("npm_config_cache", "cache/npm"),
        ("XDG_CACHE_HOME", "cache"),
        ("PIPX_HOME", "pipx"),
        ("PIPX_BIN_DIR", "bin"),
        ("PYTHONUSERBASE", ""),
    ] {
        home.set_var(name, place.join(folder));
    }
    for name in ["PUBLISHED", "PIP_FIND_LINKS", "UV_FIND_LINKS"] {
        home.set_var(name, &PUBLISHED.folder);
    }
    for (name, value) in [
        ("JUSTASKME_COMMAND", ""),
        ("TARGET", &native_target()),
        ("npm_config_registry", &PUBLISHED.registry),
        ("npm_config_audit", "false"),
        ("npm_config_update_notifier", "false"),
        ("PIP_NO_INDEX", "1"),
        // Debian asks for this even with `--user`, which here is the scratch folder.
        ("PIP_BREAK_SYSTEM_PACKAGES", "1"),
        ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
        ("PIPX_DEFAULT_BACKEND", "pip"),
        ("UV_OFFLINE", "1"),
    ] {
        home.set_var(name, value);
    }
    place
}

/// Lines of shell, in which `$V` is a version.
struct Way {
    get: &'static str,
    start: &'static str,
    remove: &'static str,
}

/// Whether the program lies anywhere in `folder`, unpacked.
fn holds_program(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.any(|entry| match entry.file_type().unwrap() {
        kind if kind.is_dir() => holds_program(&entry.path()),
        _ => entry.file_name() == "justaskme",
    })
}

fn from_install_to_uninstall(Way { get, start, remove }: Way) {
    let (mut codex, config) = lived_in();
    let place = equip(&mut codex.home);
    let home = &codex.home;
    let line = |version, line: &str| format!("cd \"$PLACE\"; V={version}; {line}");
    let run = |version, words: &str| paste(home, &line(version, words));
    let copy_is = |program: &[u8]| fs::read(home.path(COPY)).unwrap() == program;
    let is_on_path = start == "justaskme";

    run(OLDER, get).succeeds();
    let said = run(OLDER, &format!("{start} restore nothing"))
        .exits(1)
        .stderr;
    let command = command_with(&said, " backups");
    assert_eq!(command == "justaskme backups", is_on_path, "{command}");
    paste(home, command).succeeds();

    let said = run(OLDER, &format!("{start} install")).succeeds().stdout;
    assert!(copy_is(&PUBLISHED.older));
    assert_eq!(said.contains("--add-to-path"), !is_on_path, "{said}");
    if !is_on_path {
        paste(home, command_with(&said, "--add-to-path")).succeeds();
        paste(home, ". ~/.profile && justaskme --version").succeeds();
    }
    date_receipts(home, OLDER);

    run(OLDER, remove).succeeds();
    assert!(!holds_program(&place));
    answer_a_card(&codex);

    run(OLDER, get).succeeds();
    run(VERSION, get).succeeds();
    let said = in_terminal(home, &line(VERSION, &format!("{start} history")));
    assert!(copy_is(&PUBLISHED.older));
    let upgraded = paste(home, command_with(&said, " install")).succeeds();
    upgraded.says(&format!("upgraded from {OLDER} to {VERSION}"));
    assert!(copy_is(&PUBLISHED.current));
    run(VERSION, &format!("{start} doctor")).succeeds();

    let said = run(VERSION, &format!("{start} uninstall"))
        .succeeds()
        .stdout;
    assert_given_back(&codex, &config);
    paste(home, command_with(&said, "--purge")).succeeds();
    assert!(!home.path(".justaskme").exists() && !home.path(".profile").exists());
}

macro_rules! ways {
    ($($name:ident: $get:literal, $start:literal, $remove:literal;)+) => {$(
        #[test]
        #[ignore = "needs the package managers and Codex; run scripts/test-package"]
        fn $name() {
            from_install_to_uninstall(Way { get: $get, start: $start, remove: $remove });
        }
    )+};
}

ways! {
    an_archive_installs_asks_upgrades_and_uninstalls:
        "tar -xzf \"$PUBLISHED/justaskme-$V-$TARGET.tar.gz\"",
        "./justaskme-$V-$TARGET/justaskme",
        "rm -r justaskme-$V-$TARGET";
    npm_installs_asks_upgrades_and_uninstalls:
        "npm install --global --ignore-scripts justaskme@$V",
        "justaskme",
        "npm uninstall --global justaskme";
    npx_installs_asks_upgrades_and_uninstalls:
        ":",
        "npx --yes justaskme@$V",
        "rm -r cache";
    pip_installs_asks_upgrades_and_uninstalls:
        "python3 -m pip install --user justaskme==$V",
        "justaskme",
        "python3 -m pip uninstall --yes justaskme";
    python_m_installs_asks_upgrades_and_uninstalls:
        "python3 -m venv venv && venv/bin/pip install justaskme==$V",
        "venv/bin/python -m justaskme",
        "venv/bin/pip uninstall --yes justaskme";
    pipx_installs_asks_upgrades_and_uninstalls:
        "pipx install --force justaskme==$V",
        "justaskme",
        "pipx uninstall justaskme";
    uvx_installs_asks_upgrades_and_uninstalls:
        ":",
        "uvx --no-index justaskme@$V",
        "uv cache clean";
}

#[test]
#[ignore = "needs the package managers; run scripts/test-package"]
fn the_command_that_the_launcher_gives_for_a_missing_package_brings_it() {
    let mut home = Home::new();
    let place = equip(&mut home);
    paste(&home, &format!("npm install --global justaskme@{VERSION}")).succeeds();
    let platforms = place.join("lib/node_modules/justaskme/node_modules");
    assert_eq!(fs::read_dir(&platforms).unwrap().count(), 1);
    fs::remove_dir_all(platforms).unwrap();
    let said = paste(&home, "justaskme --version").exits(1).stderr;
    paste(&home, command_with(&said, "npm install")).succeeds();
    paste(&home, "justaskme --version").succeeds().says(VERSION);
}
