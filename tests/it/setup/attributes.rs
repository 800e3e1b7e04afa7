//! Hard links, extended attributes and ACLs, through every command that writes a user's file.

use super::*;

const PROJECT_RULES: &str = "../shop/AGENTS.md";

fn home_with_files() -> (Home, Vec<&'static str>) {
    let home = project::repository(&[("AGENTS.md", USER_AGENTS)]);
    home.write(CONFIG, USER_CONFIG);
    home.write(AGENTS, USER_AGENTS);
    home.write(MARKETPLACE, USER_MARKETPLACE);
    home.write(SETTINGS, "version = 1\n");
    (
        home,
        vec![CONFIG, AGENTS, MARKETPLACE, SETTINGS, PROJECT_RULES],
    )
}

/// Calls `check` after each command. Every one of `files` changes on the way, and comes back.
fn through_every_command(home: &Home, files: &[&str], check: impl Fn(&str)) {
    let before: Vec<_> = files.iter().map(|file| home.read(file)).collect();
    let run = |command: &[&str]| {
        home.run(command).succeeds();
        files.iter().for_each(|file| check(file));
    };
    let first = backed_up(home, &["install"]);
    run(&project::ADD);
    run(&["config", "set", "log", "debug"]);
    for (file, text) in files.iter().zip(&before) {
        assert_ne!(home.read(file), *text, "{file}");
    }
    run(&["restore", &first]);
    run(&["install", "--direct"]);
    run(&["uninstall"]);
    run(&project::REMOVE);
    run(&["config", "unset", "log"]);
    for (file, text) in files.iter().zip(&before) {
        assert_eq!(home.read(file), *text, "{file}");
    }
}

fn second_name(home: &Home, file: &str) -> PathBuf {
    home.outside(&file.replace(['/', '.'], "_"))
}

/// Gives `file` a second name outside the home, in place of any earlier one.
pub fn link(home: &Home, file: &str) {
    let _ = fs::remove_file(second_name(home, file));
    fs::hard_link(home.path(file), second_name(home, file)).unwrap();
}

#[track_caller]
pub fn assert_linked(home: &Home, file: &str) {
    let (first, second) = (home.path(file), second_name(home, file));
    let bytes = fs::read(&first).unwrap();
    assert_eq!(fs::read(&second).unwrap(), bytes, "{file}");
    fs::write(&second, "through the link").unwrap();
    assert_eq!(home.read(file), "through the link", "{file}");
    fs::write(&second, bytes).unwrap();
}

#[test]
fn hard_links_survive_every_command() {
    let (home, files) = home_with_files();
    files.iter().for_each(|file| link(&home, file));
    through_every_command(&home, &files, |file| assert_linked(&home, file));
}

#[test]
fn a_file_that_we_made_and_the_user_linked_is_emptied_and_not_deleted() {
    for is_restore in [false, true] {
        let home = project::repository(&[]);
        let id = backed_up(&home, &["install"]);
        home.run(&project::ADD).succeeds();
        let files = [AGENTS, PROJECT_RULES];
        files.iter().for_each(|file| link(&home, file));
        let undo: &[&str] = if is_restore {
            &["restore", &id]
        } else {
            &["uninstall"]
        };
        home.run(undo).succeeds();
        home.run(&project::REMOVE).succeeds();
        for file in files {
            assert_eq!(home.read(file), "");
            assert_linked(&home, file);
        }
    }
}

#[test]
fn two_agents_whose_rules_are_one_file_share_one_block() {
    let (home, gemini) = (lived_in(), ".gemini/GEMINI.md");
    fs::create_dir(home.path(".gemini")).unwrap();
    fs::hard_link(home.path(AGENTS), home.path(gemini)).unwrap();
    home.run(&["install", "--host", "codex", "--host", "gemini"])
        .succeeds();
    assert_eq!(home.read(gemini).matches(START).count(), 1);
    home.run(&["uninstall", "--host", "codex"]).succeeds();
    assert!(home.read(gemini).contains(START));
    home.run(&["uninstall"]).succeeds();
    assert_eq!([home.read(AGENTS), home.read(gemini)], [USER_AGENTS; 2]);
}

#[test]
fn a_projects_two_names_for_one_file_get_one_block() {
    let (home, claude) = (
        project::repository(&[("AGENTS.md", USER_AGENTS)]),
        "../shop/CLAUDE.md",
    );
    fs::hard_link(home.path(PROJECT_RULES), home.path(claude)).unwrap();
    home.run(&project::ADD).succeeds();
    assert_eq!(home.read(claude).matches("project-rule:start").count(), 1);
    home.run(&project::REMOVE).succeeds();
    assert_eq!(
        [home.read(PROJECT_RULES), home.read(claude)],
        [USER_AGENTS; 2]
    );
}

#[cfg(unix)]
#[test]
fn two_profiles_that_are_one_file_get_one_block() {
    let home = path::with_bashrc();
    let before = home.read(path::BASHRC);
    fs::hard_link(home.path(path::BASHRC), home.path(".profile")).unwrap();
    home.run(&path::ADD).succeeds();
    assert_eq!(home.read(".profile").matches(">>> justaskme").count(), 1);
    home.run(&["uninstall"]).succeeds();
    assert_eq!(
        [home.read(path::BASHRC), home.read(".profile")],
        [&*before; 2]
    );
}

#[test]
fn attributes_and_acls_survive_every_command() {
    let (home, files) = home_with_files();
    let mut marked = BTreeMap::new();
    for file in &files {
        let plain = marks(&home.path(file));
        mark(&home.path(file));
        marked.insert(*file, marks(&home.path(file)));
        assert_ne!(marked[file], plain);
    }
    through_every_command(&home, &files, |file| {
        assert_eq!(marks(&home.path(file)), marked[file], "{file}");
    });
}

#[cfg(debug_assertions)]
#[test]
fn attributes_and_acls_survive_a_rollback() {
    let home = lived_in();
    mark(&home.path(AGENTS));
    let (marked, mut was_changed) = (marks(&home.path(AGENTS)), false);
    for step in 1..100 {
        let mut install = home.command(&["install"]);
        install
            .env("JUSTASKME_FAULT", format!("kill:{step}"))
            .output()
            .unwrap();
        was_changed = home.read(AGENTS) != USER_AGENTS;
        home.run(&["restore", "nothing"]).says("there is no backup");
        if was_changed {
            break;
        }
    }
    assert!(was_changed);
    assert_eq!(home.read(AGENTS), USER_AGENTS);
    assert_eq!(marks(&home.path(AGENTS)), marked);
}

#[test]
fn a_deleted_file_comes_back_from_its_backup_with_its_attributes_and_acl() {
    let home = lived_in();
    mark(&home.path(AGENTS));
    let marked = marks(&home.path(AGENTS));
    let id = backed_up(&home, &["install"]);
    fs::remove_file(home.path(AGENTS)).unwrap();
    home.run(&["restore", &id, "--force"]).succeeds();
    assert_eq!(marks(&home.path(AGENTS)), marked);
}

#[cfg(target_os = "linux")]
#[test]
fn what_a_migration_moves_away_comes_back_with_its_attributes_and_acls() {
    let home = original::everywhere();
    let paths = walk(home.root());
    let files: Vec<_> = paths.iter().filter(|path| path.is_file()).collect();
    files.iter().for_each(|file| mark(file));
    let marked: Vec<_> = files.iter().map(|file| (file, marks(file))).collect();
    let id = backed_up(&home, &["migrate"]);
    assert!(files.iter().any(|file| !file.exists()));
    home.run(&["restore", &id]).succeeds();
    for (file, before) in marked {
        assert_eq!(marks(file), before, "{file:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_edited_file_gains_no_acl_from_its_folder() {
    let home = lived_in();
    xattr::set(home.path(".codex"), "system.posix_acl_default", &acl()).unwrap();
    let before = marks(&home.path(CONFIG));
    home.run(&["install"]).succeeds();
    assert_eq!(marks(&home.path(CONFIG)), before);
}

#[cfg(unix)]
#[test]
fn a_secret_is_not_stored_where_everyone_may_read_it() {
    use std::os::unix::fs::PermissionsExt;
    for (before, after) in [(0o644, 0o600), (0o640, 0o640)] {
        let (home, file) = (Home::new(), ".justaskme/credentials.toml");
        home.write(file, "version = 1\n");
        fs::set_permissions(home.path(file), fs::Permissions::from_mode(before)).unwrap();
        home.run_with_input(&["config", "set", "feishu.app_secret", "-"], "s")
            .succeeds();
        let mode = home.path(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, after);
    }
}

/// `u::rw,u:1234:r,g::-,m::r,o::-`, as the kernel stores it.
#[cfg(target_os = "linux")]
fn acl() -> Vec<u8> {
    let mut bytes = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in [
        (1_u16, 6_u16, !0),
        (2, 4, 1234_u32),
        (4, 0, !0),
        (16, 4, !0),
        (32, 0, !0),
    ] {
        bytes.extend(
            [
                &tag.to_le_bytes()[..],
                &rights.to_le_bytes(),
                &id.to_le_bytes(),
            ]
            .concat(),
        );
    }
    bytes
}

/// Adds an extended attribute and an entry in the ACL.
#[cfg(target_os = "linux")]
fn mark(file: &Path) {
    xattr::set(file, "user.note", b"mine").unwrap();
    xattr::set(file, "system.posix_acl_access", &acl()).unwrap();
}

#[cfg(target_os = "linux")]
fn marks(file: &Path) -> String {
    let values =
        ["user.note", "system.posix_acl_access"].map(|name| xattr::get(file, name).unwrap());
    format!("{values:?} {:?}", file.metadata().unwrap().permissions())
}

#[cfg(not(target_os = "linux"))]
fn tool(program: &str, before: &[&str], file: &Path, after: &[&str]) -> String {
    let mut command = std::process::Command::new(program);
    crate::support::Run::of(command.args(before).arg(file).args(after)).stdout
}

#[cfg(target_os = "macos")]
fn mark(file: &Path) {
    tool("xattr", &["-w", "user.note", "mine"], file, &[]);
    tool("chmod", &["+a", "nobody allow read"], file, &[]);
}

#[cfg(target_os = "macos")]
fn marks(file: &Path) -> String {
    let listing = tool("ls", &["-le"], file, &[]);
    let acl: String = listing.lines().skip(1).collect();
    acl + &tool("xattr", &["-p", "user.note"], file, &[])
}

#[cfg(windows)]
fn mark(file: &Path) {
    fs::write(format!("{}:note", file.display()), "mine").unwrap();
    // The group Guests, in any language.
    tool("icacls", &[], file, &["/grant", "*S-1-5-32-546:R"]);
}

#[cfg(windows)]
fn marks(file: &Path) -> String {
    let stream = fs::read_to_string(format!("{}:note", file.display()));
    stream.unwrap_or_default() + &tool("icacls", &[], file, &[])
}
