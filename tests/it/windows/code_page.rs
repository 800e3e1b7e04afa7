//! What a pipe gets in the console of a Chinese Windows, whose code page is 936.

use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Output;

use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::support::{BINARY, Home, provided};

/// `√设置项`
const SETTINGS_OK: &[u8] = b"\xa1\xcc\xc9\xe8\xd6\xc3\xcf\xee";
/// `用法：`
const USAGE: &[u8] = b"\xd3\xc3\xb7\xa8\xa3\xba";
/// `错误：`
const ERROR: &[u8] = b"\xb4\xed\xce\xf3\xa3\xba";

fn chinese_user() -> Home {
    let mut home = Home::new();
    home.set_var("JUSTASKME_LANG", "zh");
    home.set_var("LANG", "");
    home
}

/// From a shell in a console of its own.
fn piped(home: &Home, code_page: u32, arguments: &str) -> Output {
    let system = Path::new(&provided("SystemRoot")).join("System32");
    let (chcp, binary) = (system.join("chcp.com"), BINARY.replace('/', "\\"));
    let line = format!(
        "/c {} {code_page} >nul & \"{binary}\" {arguments}",
        chcp.display()
    );
    let mut shell = home.program(system.join("cmd.exe"));
    shell
        .raw_arg(line)
        .creation_flags(CREATE_NO_WINDOW)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_holds(output: &[u8], part: impl AsRef<[u8]>) {
    let is_held = output
        .windows(part.as_ref().len())
        .any(|it| it == part.as_ref());
    assert!(is_held, "{}", output.escape_ascii());
}

#[test]
fn chinese_for_a_person_is_piped_as_gbk() {
    let home = chinese_user();
    assert_holds(&piped(&home, 936, "doctor").stdout, SETTINGS_OK);
    assert_holds(&piped(&home, 936, "--help").stdout, USAGE);
    assert_holds(&piped(&home, 936, "config get nothing").stderr, ERROR);
}

#[test]
fn what_a_program_reads_stays_utf8() {
    let home = chinese_user();
    home.configure("notify_command = ['提醒']");
    for arguments in ["config get notify_command", "config --json"] {
        assert_holds(&piped(&home, 936, arguments).stdout, "提醒");
    }
}

#[test]
fn a_file_another_code_page_and_git_bash_get_utf8() {
    let mut home = chinese_user();
    piped(&home, 936, "--help >help.txt");
    assert_holds(
        &std::fs::read(home.project().join("help.txt")).unwrap(),
        "用法：",
    );
    assert_holds(&piped(&home, 65001, "--help").stdout, "用法：");
    home.set_var("MSYSTEM", "MINGW64");
    assert_holds(&piped(&home, 936, "--help").stdout, "用法：");
}
