//! The program needs nothing but itself. `scripts/test-package` runs this on other builds of it.

use std::fs;

use serde_json::json;

use crate::support::codex::{Codex, call, say};
use crate::support::{BINARY, Run};

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_download_that_is_deleted_after_installing_leaves_a_working_card_and_uninstalls_cleanly() {
    let program = std::env::var_os("JUSTASKME_TEST_PROGRAM").unwrap_or(BINARY.into());
    let codex = Codex::new();
    let rules = "# 我的规则\nBe brief.";
    codex.home.write(".codex/AGENTS.md", rules);
    let config = codex.home.read(".codex/config.toml");
    let download = codex.home.outside("justaskme");
    // A child holds the copy open for writing, so that no other test's fork can inherit it.
    Run::of(codex.home.program("cp").arg(program).arg(&download)).succeeds();
    Run::of(codex.home.program(&download).arg("install")).succeeds();
    fs::remove_file(download).unwrap();

    codex.home.configure("typing_guard_ms = 0");
    let question = json!({"question": "Tea or coffee?", "options": ["Tea", "Coffee"]});
    let steps = [call("ask_choice", question), say("Turn over")];
    codex.model.script(steps);
    let tui = codex.tui(&[]);
    tui.submit("go");
    tui.card("2. Coffee");
    tui.press("2");
    tui.expect("Turn over");

    let result = codex.model.result();
    assert_eq!(
        [&result["status"], &result["answer"]],
        ["answered", "Coffee"]
    );
    super::installed::assert_equipped(&codex.model.first_request());

    drop(tui);
    let installed = codex.home.path(".justaskme/bin/justaskme");
    Run::of(codex.home.program(installed).arg("uninstall")).succeeds();
    assert_eq!(codex.home.read(".codex/AGENTS.md"), rules);
    // Codex adds tables of its own while it runs.
    let after = codex.home.read(".codex/config.toml");
    assert!(
        after.starts_with(&config) && !after.contains("just-ask-me"),
        "{after}"
    );
}
