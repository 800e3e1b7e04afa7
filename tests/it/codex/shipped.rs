//! The program needs nothing but itself. `scripts/test-package` runs this on other builds of it.

use std::fs;

use serde_json::json;

use crate::support::codex::{Codex, call, say};
use crate::support::{BINARY, Run};

const RULES: &str = "# 我的规则\nBe brief.";

/// A Codex with files of the user's, and the text of its config.
pub fn lived_in() -> (Codex, String) {
    let codex = Codex::new();
    codex.home.write(".codex/AGENTS.md", RULES);
    let config = codex.home.read(".codex/config.toml");
    (codex, config)
}

pub fn answer_a_card(codex: &Codex) {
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
}

pub fn assert_given_back(codex: &Codex, config: &str) {
    assert_eq!(codex.home.read(".codex/AGENTS.md"), RULES);
    // Codex adds tables of its own while it runs.
    let after = codex.home.read(".codex/config.toml");
    assert!(
        after.starts_with(config) && !after.contains("just-ask-me"),
        "{after}"
    );
    assert!(!codex.home.path(".justaskme/bin").exists());
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_download_that_is_deleted_after_installing_leaves_a_working_card_and_uninstalls_cleanly() {
    let program = std::env::var_os("JUSTASKME_TEST_PROGRAM").unwrap_or(BINARY.into());
    let (codex, config) = lived_in();
    let download = codex.home.outside("justaskme");
    // A child holds the copy open for writing, so that no other test's fork can inherit it.
    Run::of(codex.home.program("cp").arg(program).arg(&download)).succeeds();
    Run::of(codex.home.program(&download).arg("install")).succeeds();
    fs::remove_file(download).unwrap();

    answer_a_card(&codex);

    let installed = codex.home.path(".justaskme/bin/justaskme");
    Run::of(codex.home.program(installed).arg("uninstall")).succeeds();
    assert_given_back(&codex, &config);
}
