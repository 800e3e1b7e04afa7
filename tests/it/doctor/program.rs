//! The program that the registration starts.

use super::*;

const ID: &str = "codex.program";

fn set_command(home: &Home, command: &str) {
    let mut config: toml_edit::DocumentMut = home.read(CONFIG).parse().unwrap();
    config["mcp_servers"]["human_input"]["command"] = toml_edit::value(command);
    home.write(CONFIG, config.to_string());
}

/// Keeps the file's permissions.
fn replace_program(home: &Home, bytes: impl AsRef<[u8]>) {
    let path = home.path(PROGRAM);
    let permissions = path.metadata().unwrap().permissions();
    fs::remove_file(&path).unwrap();
    fs::write(&path, bytes).unwrap();
    fs::set_permissions(&path, permissions).unwrap();
}

fn set_installed_version(home: &Home, version: &str) {
    let field = |version| format!("\"justaskme\":\"{version}\"");
    replace(
        &receipt(home),
        &field(env!("CARGO_PKG_VERSION")),
        &field(version),
    );
}

#[test]
fn a_deleted_program_is_copied_again() {
    let home = installed(&[]);
    fs::remove_file(home.path(PROGRAM)).unwrap();
    failure(&home, ID)
        .says(&format!("{} is missing", home.path(PROGRAM).display()))
        .yields_to_fix();
}

#[test]
fn a_stale_program_is_upgraded() {
    let home = installed(&[]);
    let mut bytes = fs::read(home.path(PROGRAM)).unwrap();
    bytes.push(0);
    replace_program(&home, bytes);
    set_installed_version(&home, "0.0.1");
    warning(&home, ID).says("is version 0.0.1").yields_to_fix();
}

#[test]
fn a_newer_install_is_neither_judged_nor_repaired() {
    let home = installed(&[]);
    set_installed_version(&home, "99.0.0");
    fs::remove_file(home.path(".codex/AGENTS.md")).unwrap();
    finding(&home, &["--fix"], ID, "warn")
        .says("99.0.0 is installed")
        .advises("bin");
    home.child(".codex/AGENTS.md").assert(missing());
}

#[test]
fn a_program_for_another_system_is_replaced() {
    let home = installed(&[]);
    let (header, system) = match cfg!(windows) {
        true => (b"\xcf\xfa\xed\xfe", "macOS"),
        false => (b"MZ\x90\x00", "Windows"),
    };
    replace_program(&home, [&header[..], &[0; 60]].concat());
    failure(&home, ID)
        .says(&format!("is a program for {system}"))
        .yields_to_fix();
}

#[test]
fn a_path_from_another_machine_is_replaced() {
    let home = installed(&["--direct"]);
    for command in [
        r"C:\Users\nobody\.justaskme\bin\justaskme.exe",
        "/Users/nobody/.justaskme/bin/justaskme",
    ] {
        set_command(&home, command);
        failure(&home, ID)
            .points_at(CONFIG, "command")
            .says("another machine")
            .yields_to_fix();
    }
}

#[test]
fn a_copy_that_upgrades_miss_is_a_warning_only_after_an_install() {
    let home = installed(&["--direct"]);
    let built = std::path::absolute(crate::support::BINARY).unwrap();
    set_command(&home, built.to_str().unwrap());
    let by_hand = home.read(CONFIG);
    warning(&home, ID)
        .points_at(CONFIG, "command")
        .says("upgrades do not update")
        .yields_to_fix();

    let home = codex_user();
    home.write(CONFIG, by_hand);
    finding(&home, &[], ID, "ok");
    finding(&home, &[], "codex.server", "ok");
}

#[test]
fn wrong_arguments_are_put_right_and_never_run() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "\"serve\"", "\"uninstall\"");
    failure(&home, ID).points_at(CONFIG, "args").yields_to_fix();
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// A `--direct` entry, written by hand, whose program runs `prelude` and then the server.
    fn wrapped(prelude: &str) -> Home {
        let home = installed(&["--direct"]);
        let wrapper = home.outside("justaskme");
        write(
            &wrapper,
            &format!(
                "#!/bin/sh\n{prelude}\nexec \"{}\" serve\n",
                crate::support::BINARY
            ),
        );
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        set_command(&home, wrapper.to_str().unwrap());
        fs::remove_dir_all(home.path(".justaskme/receipts")).unwrap();
        home
    }

    #[test]
    fn a_program_that_lost_its_permission_is_copied_again() {
        let home = installed(&[]);
        fs::set_permissions(home.path(PROGRAM), fs::Permissions::from_mode(0o644)).unwrap();
        failure(&home, ID).says("is not executable").yields_to_fix();
    }

    #[test]
    fn a_server_that_dies_is_quoted() {
        let home = installed(&[]);
        replace_program(&home, "#!/bin/sh\necho 'GLIBC_9 not found' >&2\nexit 1\n");
        failure(&home, "codex.server")
            .says("GLIBC_9 not found")
            .yields_to_its_command();
    }

    #[test]
    fn a_slow_start_is_given_the_setting_that_makes_codex_wait() {
        let home = wrapped("/bin/sleep 1.1");
        replace(&home.path(CONFIG), PATIENT, "");
        let found = warning(&home, "codex.server").says("too slow");
        let setting = found.lines();
        let (name, limit) = setting.trim().split_once(" = ").unwrap();
        assert!(limit.parse::<u64>().unwrap() > 1100, "{setting}");
        prepend(&home, CONFIG, &format!("{name} = 600000\n"));
        assert_healthy(&home);
    }

    #[test]
    fn the_server_gets_only_the_variables_that_codex_would_pass() {
        let mut home = wrapped("echo \"$XDG_CURRENT_DESKTOP,$UNLISTED\" > seen");
        home.set_var("XDG_CURRENT_DESKTOP", "passed");
        home.set_var("UNLISTED", "passed");
        assert_healthy(&home);
        assert_eq!(
            fs::read_to_string(home.project().join("seen")).unwrap(),
            "passed,\n"
        );
    }
}
