//! The real Codex's review of our hooks, and the trust that comes of it.

use serde_json::json;

use super::hooks::{HOOKS, USER_HOOKS, append_own};
use super::*;
use crate::doctor::{failure, finding, warning};
use crate::support::codex::Codex;
use crate::support::terminal::{DOWN, ENTER, Terminal};
use crate::support::wait_for;

const TRUST: &str = "codex.hook_trust";

fn with_hooks() -> Codex {
    let mut codex = Codex::new();
    codex.put_on_path();
    codex.home.write(HOOKS, USER_HOOKS);
    codex.install(&["--hooks", "all"]);
    codex
}

fn listed(codex: &Codex) -> Vec<Value> {
    let folders = json!({"cwds": [codex.home.project()]});
    let listing = codex.app_server().request("hooks/list", folders)["data"][0].take();
    assert_eq!(listing["warnings"], json!([]));
    listing["hooks"].as_array().unwrap().clone()
}

fn statuses(codex: &Codex) -> Vec<Value> {
    let hooks = listed(codex).into_iter();
    hooks.map(|mut hook| hook["trustStatus"].take()).collect()
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_review_is_asked_for_once_and_outlasts_upgrades_and_changes_of_the_list() {
    let mut codex = with_hooks();
    assert!(!codex.home.read(CONFIG).contains("[hooks"));
    failure(&codex.home, TRUST).says("not trusted them yet: guard, approvals, check-in, record");

    let tui = Terminal::start(&codex.command(&["--no-daemon"]));
    tui.expect("Hooks need review");
    // It throws away the keys that come as it draws.
    wait_for("the second row", || {
        tui.press(DOWN);
        std::thread::sleep(std::time::Duration::from_secs(1));
        tui.screen().contains("› 2. Trust all").then_some(())
    });
    tui.press(ENTER);
    tui.expect("for shortcuts");
    wait_for("the trust", || {
        (codex.home.read(CONFIG).matches("trusted_hash").count() == 5).then_some(())
    });
    drop(tui);
    finding(&codex.home, &[], TRUST, "ok").says("guard, approvals, check-in, record");

    codex.install(&["--hooks", "record"]);
    assert_eq!(statuses(&codex), ["trusted"; 2]);
    codex.install(&["--hooks", "all"]);
    make_older(&codex.home);
    codex.home.set_var("JUSTASKME_LANG", "zh");
    codex.install(&[]);
    codex.install(&["--direct"]);
    assert_eq!(statuses(&codex), ["trusted"; 5]);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_users_hooks_before_and_after_ours_stay_trusted_when_ours_go() {
    let codex = with_hooks();
    append_own(&codex.home, HOOKS);
    codex.trust_hooks();
    codex.home.run(&["uninstall"]).succeeds();
    assert_eq!(statuses(&codex), ["trusted"; 2]);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn doctor_tells_a_modified_a_disabled_and_an_unloaded_hook_apart() {
    let codex = with_hooks();
    let home = &codex.home;
    codex.trust_hooks();
    replace_in(home, HOOKS, "90000", "80000");
    replace_in(
        home,
        CONFIG,
        ":stop:0:0\"]",
        ":stop:0:0\"]\nenabled = false",
    );
    failure(home, TRUST).says("since you trusted them: guard");
    warning(home, TRUST).says("switched off in Codex: check-in");
    let guard = ":pre_tool_use:1:0\"]";
    replace_in(home, HOOKS, "80000", "90000");
    replace_in(home, CONFIG, guard, &format!("{guard}\nenabled = false"));
    failure(home, TRUST).says("switched off in Codex: guard");

    replace_in(home, HOOKS, "\"Bash\"", "7");
    failure(home, TRUST)
        .says("does not load")
        .says("invalid type");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn codex_loads_no_hook_under_the_settings_that_doctor_blames() {
    for setting in ["features.hooks = false", "features.codex_hooks = false"] {
        let codex = Codex::configured(setting);
        codex.install(&["--hooks", "all"]).says("from running");
        assert!(listed(&codex).is_empty(), "{setting}");
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_harmless_command_passes_the_guard_unless_its_program_is_missing() {
    for has_program in [true, false] {
        let mut codex = Codex::new();
        let data_dir = codex.home.path("a \"$HOME\" `b` \\ 数据");
        codex.home.set_var("JUSTASKME_HOME", &data_dir);
        codex.install(&["--hooks", "guard"]);
        codex.home.set_var("JUSTASKME_HOME", "");
        codex.trust_hooks();
        if !has_program {
            fs::remove_dir_all(data_dir.join("bin")).unwrap();
        }
        let touch = json!({"cmd": "touch ran"});
        let touch = crate::support::codex::call_built_in("exec_command", touch);
        codex.model.script([touch]);
        codex.exec(&["--yolo"]);
        assert_eq!(codex.home.project().join("ran").exists(), has_program);
    }
}
