//! `install --add-to-path`, where PATH comes from a shell's profile.

use super::awkward::set_read_only;
use super::*;
use crate::support::Run;

pub const ADD: [&str; 2] = ["install", "--add-to-path"];
pub const BASHRC: &str = ".bashrc";
const MARK: &str = "# >>> justaskme >>>";

pub fn with_shell(shell: &str) -> Home {
    let mut home = lived_in();
    home.set_var("SHELL", format!("/bin/{shell}"));
    home
}

pub fn with_bashrc() -> Home {
    let home = with_shell("bash");
    home.write(BASHRC, "alias l=ls # no final newline");
    home
}

/// Starts the real shell as a terminal does, in the usual data folder and in an awkward one.
fn a_new_terminal_has_the_folder_once(shell: &str, flags: &[&str], profile: &str) {
    for data_dir in [".justaskme", r#"data/it's "$my" \ 数据*[a]"#] {
        let mut home = with_shell(shell);
        let data_dir = home.path(data_dir);
        home.set_var("JUSTASKME_HOME", &data_dir);
        if cfg!(target_os = "linux") {
            // With no locale, fish cannot read the name of the home.
            home.set_var("LC_ALL", "C.UTF-8");
        }
        let before = snapshot(&home);
        home.run(&ADD).succeeds().says("Open a new terminal");
        let mut terminal = home.program(which::which(shell).unwrap());
        // A shell's own files go elsewhere.
        for name in ["XDG_DATA_HOME", "XDG_CACHE_HOME", "HISTFILE"] {
            terminal.env(name, home.outside(name));
        }
        let source = if shell == "fish" { "source" } else { "." };
        let script = format!("{source} ~/{profile}; justaskme --version; /usr/bin/env");
        let said = Run::of(terminal.args(flags).arg(script)).says(env!("CARGO_PKG_VERSION"));
        let path = said
            .stdout
            .lines()
            .find(|it| it.starts_with("PATH="))
            .unwrap();
        let ours = path
            .split(':')
            .filter(|it| Path::new(it) == data_dir.join("bin"));
        assert_eq!(ours.count(), 1, "{path}");
        let is_found = Run::of(
            home.program(which::which(shell).unwrap())
                .args(flags)
                .arg("command -v justaskme"),
        );
        is_found.succeeds().says("/bin/justaskme");
        home.run(&["uninstall"]).succeeds();
        assert_eq!(snapshot(&home).get(profile), before.get(profile));
    }
}

#[test]
fn sh_and_bash_find_the_program_in_a_new_terminal() {
    a_new_terminal_has_the_folder_once("sh", &["-lc"], ".profile");
    a_new_terminal_has_the_folder_once("bash", &["-lc"], ".profile");
    a_new_terminal_has_the_folder_once("bash", &["-ic"], BASHRC);
}

#[test]
#[ignore = "needs zsh and fish; run scripts/test"]
fn zsh_and_fish_find_the_program_in_a_new_terminal() {
    a_new_terminal_has_the_folder_once("zsh", &["-ic"], ".zshrc");
    a_new_terminal_has_the_folder_once("fish", &["-c"], ".config/fish/config.fish");
}

#[test]
fn bash_starts_clean_whatever_the_last_lines_of_the_profile_end_in() {
    let assert_clean = |home: &Home| {
        let mut bash = home.program(which::which("bash").unwrap());
        let run = Run::of(bash.args(["-c", ". ~/.bashrc; echo \"<$A>\"; command -v justaskme"]));
        assert_eq!(run.stderr, "", "{:?}", home.read(BASHRC));
        run.says("<1>").says("/bin/justaskme");
    };
    for profile in [
        "A=1\n# note\r\n",
        "# note\r\nA=1",
        "A=1 #\r\n#\r\n",
        "A=1\n#\r",
    ] {
        let home = with_shell("bash");
        home.write(BASHRC, profile);
        home.run(&ADD).succeeds();
        assert_clean(&home);
        let installed = home.read(BASHRC);
        let block = installed.find(&format!("\n{MARK}")).unwrap();
        let converted = installed[block..].replace('\n', "\r\n");
        home.write(BASHRC, installed[..block].to_owned() + &converted);
        home.run(&ADD).succeeds();
        assert_clean(&home);
        home.run(&["uninstall"]).succeeds();
        assert_eq!(home.read(BASHRC), profile);
    }
}

#[test]
fn each_shell_gets_the_files_that_it_reads_and_gives_them_back() {
    for (shell, variable, profiles) in [
        ("bash", "NONE", &[".bash_login", BASHRC][..]),
        ("zsh", "ZDOTDIR", &["moved/.zshrc"]),
        ("fish", "XDG_CONFIG_HOME", &["moved/fish/config.fish"]),
        ("dash", "NONE", &[".profile"]),
    ] {
        let mut home = with_shell(shell);
        home.set_var(variable, home.path("moved"));
        home.write(".bash_login", "umask 022\n");
        let before = snapshot(&home);
        home.run(&ADD).succeeds();
        let mut marked = snapshot(&home);
        marked.retain(|_, text| text.contains(MARK));
        assert_eq!(Vec::from_iter(marked.keys()), profiles);
        assert!(marked.values().all(|text| text.contains("$HOME")));
        home.set_var("SHELL", "/bin/another");
        home.run(&["uninstall"]).succeeds();
        assert_same(&snapshot(&home), &before);
    }
}

#[test]
fn a_profile_that_cannot_be_edited_gets_the_line_and_the_rest_installs() {
    for (profile, is_read_only, cause) in [
        (&b"# mine\n"[..], true, "read-only"),
        (b"# \xd6\xd0\n", false, "not UTF-8"),
        (MARK.as_bytes(), false, "no end marker"),
    ] {
        let home = with_shell("sh");
        home.write(".profile", profile);
        set_read_only(&home, ".profile", is_read_only);
        let said = home.run(&ADD).succeeds().says(cause).stdout;
        assert_eq!(fs::read(home.path(".profile")).unwrap(), profile);
        let line = said.lines().find(|it| it.contains("export")).unwrap();
        let script = format!("{line}\njustaskme --version");
        Run::of(home.program("/bin/sh").args(["-c", &script])).succeeds();
        assert!(!said.contains("new terminal"));
    }
}

#[test]
fn a_read_only_folder_for_the_profile_is_only_a_warning_too() {
    let home = with_shell("fish");
    fs::create_dir(home.path(".config")).unwrap();
    set_read_only(&home, ".config", true);
    home.run(&ADD).succeeds().says("set -gx PATH");
    assert!(names_in(&home, ".config").is_empty());
}

#[test]
fn two_profiles_that_are_one_file_get_one_block_and_give_it_back() {
    let home = with_bashrc();
    std::os::unix::fs::symlink(BASHRC, home.path(".bash_profile")).unwrap();
    let before = snapshot(&home);
    home.run(&ADD).succeeds();
    assert_eq!(home.read(BASHRC).matches(MARK).count(), 1);
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn the_line_works_in_a_profile_that_was_saved_on_windows() {
    let home = with_shell("sh");
    home.write(".profile", "# mine\r\n");
    home.run(&ADD).succeeds();
    let script = ". ~/.profile; justaskme --version";
    Run::of(home.program("/bin/sh").args(["-c", script])).succeeds();
}

#[test]
fn an_unknown_shell_and_a_folder_with_a_colon_are_named() {
    with_shell("tcsh")
        .run(&ADD)
        .succeeds()
        .says("the profile of tcsh");
    let mut home = with_shell("sh");
    home.set_var("JUSTASKME_HOME", home.path("a:b"));
    home.run(&ADD).succeeds().says("cannot be on PATH");
    home.child(".profile").assert(missing());
}

#[test]
fn the_block_goes_with_the_program_and_not_with_the_host_that_brought_it() {
    let home = with_bashrc();
    let before = snapshot(&home);
    home.run(&["install", "--host", "cursor"]).succeeds();
    home.run(&ADD).succeeds();
    home.run(&["uninstall", "--dry-run"])
        .says(&format!("-{MARK}"));
    home.run(&["uninstall", "--host", "codex"]).succeeds();
    assert!(home.read(BASHRC).contains(MARK));
    home.run(&["uninstall"]).succeeds();
    let mut left = snapshot(&home);
    // It holds the backups.
    left.remove(".cursor");
    assert_same(&left, &before);
}

#[test]
fn a_later_install_neither_takes_the_block_nor_puts_a_deleted_one_back() {
    let home = with_bashrc();
    home.run(&ADD).succeeds();
    home.write(BASHRC, "# deleted\n");
    home.run(&["install", "--direct"]).succeeds();
    assert!(home.read(".profile").contains(MARK));
    assert_eq!(home.read(BASHRC), "# deleted\n");
}

#[test]
fn a_block_synced_from_another_machine_stays_and_ours_goes_with_no_receipt() {
    let home = with_bashrc();
    let mine = home.read(BASHRC);
    home.run(&ADD).succeeds();
    let synced = with_bashrc();
    synced.write(BASHRC, home.read(BASHRC));
    for command in [&["uninstall"][..], &ADD, &["uninstall"]] {
        synced.run(command).succeeds();
        assert_eq!(synced.read(BASHRC), home.read(BASHRC));
    }
    fs::remove_dir_all(home.path(".justaskme/receipts")).unwrap();
    home.run(&["uninstall"]).succeeds();
    assert_eq!(home.read(BASHRC), mine);
}

#[test]
fn restore_undoes_the_flag_and_undoes_an_uninstall() {
    let home = with_bashrc();
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    let without = snapshot(&home);
    let id = backed_up(&home, &ADD);
    home.run(&["restore", &id]).succeeds();
    assert_same(&snapshot(&home), &without);

    home.run(&ADD).succeeds();
    let with = home.read(BASHRC);
    let id = backed_up(&home, &["uninstall"]);
    home.run(&["restore", &id]).succeeds();
    assert_eq!(home.read(BASHRC), with);
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_profile_that_has_become_read_only_does_not_stop_an_uninstall() {
    let home = with_bashrc();
    home.run(&ADD).succeeds();
    set_read_only(&home, BASHRC, true);
    home.run(&["uninstall"])
        .succeeds()
        .says("Delete the marked block from");
    assert_eq!(home.read(CONFIG), USER_CONFIG);
}
