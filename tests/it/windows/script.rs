//! `scripts/Install.cmd`

use std::fs;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};

use crate::support::{BINARY, Home, Run};

/// Each of these characters breaks a careless batch file.
const FOLDER: &str = "下载 (1)/R&D's 100! copy";
const CONFIG: &str = ".codex/config.toml";

fn script(home: &Home) -> PathBuf {
    let text = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/Install.cmd"));
    let path = format!("{FOLDER}/scripts/Install.cmd");
    home.write(&path, text.unwrap());
    home.path(&path)
}

fn run(home: &Home, arguments: &[&str]) -> Run {
    Run::of(home.program(script(home)).args(arguments))
}

fn home_with_program(at: &str) -> Home {
    let home = Home::new();
    script(&home);
    fs::copy(BINARY, home.path(&format!("{FOLDER}/{at}"))).unwrap();
    home
}

fn checkout() -> Home {
    let mut home = Home::new();
    home.set_var("PATH", home.outside("no-cargo"));
    home.write(&format!("{FOLDER}/Cargo.toml"), "");
    home
}

#[test]
fn it_installs_the_program_of_an_archive_or_one_beside_it() {
    for at in ["justaskme.exe", "scripts/justaskme.exe"] {
        let home = home_with_program(at);
        let report = run(&home, &["--json"]).succeeds().json();
        assert_eq!(report["hosts"][0]["host"], "codex");
        assert!(home.read(CONFIG).contains("just-ask-me@personal"));
    }
}

#[test]
fn it_passes_on_arguments_and_the_exit_code() {
    let home = home_with_program("justaskme.exe");
    home.write(CONFIG, "[mcp_servers.human_input]\ncommand = 'node'\n");
    run(&home, &[]).exits(3).says("Install.cmd\" --migrate");
    let refusal = run(&home, &["--direct", "--hooks", "guard,record"]).exits(3);
    // The quotes are those that Rust puts around a batch file's argument.
    refusal.says(r#"Install.cmd" --migrate --direct --hooks "guard,record""#);
    run(&home, &["--migrate", "--direct"]).succeeds();
    assert!(home.read(CONFIG).contains("justaskme.exe"));
}

#[test]
fn in_a_checkout_it_runs_cargo_even_before_that_is_on_the_path() {
    let home = checkout();
    home.write(".cargo/bin/cargo.cmd", "@echo cargo %*\r\n");
    let run = run(&home, &["--migrate"]).succeeds();
    let run = run.says("cargo run --profile from-source --locked --manifest-path \"");
    run.says("Cargo.toml\" -- install --migrate");
}

#[test]
fn it_says_what_to_get_when_rust_or_the_rest_of_the_archive_is_missing() {
    run(&checkout(), &[]).exits(1).says("https://rustup.rs");
    run(&Home::new(), &[])
        .exits(1)
        .says("Unpack the whole archive");
}

#[test]
fn it_waits_for_a_key_only_after_a_double_click() {
    let home = Home::new();
    let shell = Path::new(&crate::support::provided("SystemRoot")).join(r"System32\cmd.exe");
    let start = |end: &str| {
        let line = format!("/c \"\"{}\"{end}\"", script(&home).display());
        Run::of(home.program(&shell).raw_arg(line)).exits(1).stdout
    };
    let (from_explorer, from_powershell) = (start(" "), start(""));
    assert_ne!(from_explorer, "");
    assert_eq!(from_powershell, "");
}
