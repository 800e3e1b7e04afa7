//! What the user wrote in a table that a command removes or replaces.

use super::original::{add_plugin, node_server};
use super::*;

const APPENDED: &str = "\n# my note\nmodel_reasoning_effort = \"high\"\n";
const COMMENTED: &str = "\n# my note\n# model_reasoning_effort = \"high\"\n";
const OVERRIDES: &str = "
[plugins.\"just-ask-me@personal\".mcp_servers.human_input]
default_tools_approval_mode = \"approve\"
disabled_tools = [\"ask_text\"]
tool_timeout_sec = 5
";

fn adjust_plugin(home: &Home) {
    replace_in(home, CONFIG, "enabled = true", "enabled = false");
    append_to(home, CONFIG, OVERRIDES);
}

#[track_caller]
fn assert_adjusted(server: &toml_edit::Item) {
    assert_eq!(
        server["default_tools_approval_mode"].as_str(),
        Some("approve")
    );
    assert_eq!(server["disabled_tools"][0].as_str(), Some("ask_text"));
}

#[track_caller]
fn assert_plugin_adjusted(home: &Home, id: &str) {
    let plugin = &config(home)["plugins"][id];
    assert_eq!(plugin["enabled"].as_bool(), Some(false));
    assert_adjusted(&plugin["mcp_servers"]["human_input"]);
}

#[test]
fn lines_appended_to_the_config_outlive_our_table_as_comments() {
    for install in [&["install"][..], &["install", "--direct"]] {
        for restores in [false, true] {
            let home = lived_in();
            let id = backed_up(&home, install);
            append_to(&home, CONFIG, APPENDED);
            let undo: &[&str] = if restores {
                &["restore", &id]
            } else {
                &["uninstall"]
            };
            home.run(undo)
                .succeeds()
                .says("no effect: model_reasoning_effort.");
            assert_eq!(home.read(CONFIG), format!("{USER_CONFIG}{COMMENTED}"));
        }
    }
}

#[test]
fn an_uninstall_keeps_comments_and_names_the_keys_that_go() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    append_to(
        &home,
        CONFIG,
        &format!("{OVERRIDES}# mine\nrequired = true\nlist = [\n  1,\n]\n"),
    );
    home.run(&["uninstall"])
        .succeeds()
        .says("mcp_servers.human_input.disabled_tools, ")
        .says("The backup keeps them");
    assert_eq!(
        home.read(CONFIG),
        format!("{USER_CONFIG}# mine\n# list = [\n#   1,\n# ]\n")
    );
}

#[test]
fn an_untouched_entry_goes_without_a_note() {
    let home = lived_in();
    home.run(&["install", "--host", "codex", "--host", "opencode"])
        .succeeds();
    let run = home.run(&["uninstall"]).succeeds();
    assert!(!run.stdout.contains("note:"), "{}", run.stdout);
}

#[test]
fn a_migration_carries_the_keys_over_and_its_restore_gives_them_back() {
    let home = lived_in();
    add_plugin(&home, "just-ask-me", "personal", &node_server());
    adjust_plugin(&home);
    let before = home.read(CONFIG);
    let run = home.run(&["migrate", "--json"]).succeeds();
    let run = run.says(": mcp_servers.human_input.tool_timeout_sec. The backup");
    assert_plugin_adjusted(&home, PLUGIN_ID);

    replace_in(&home, CONFIG, "gpt-5.5", "gpt-6");
    let report = run.json();
    let id = report["hosts"][0]["backup"]["id"].as_str().unwrap();
    let run = home.run(&["restore", id]).succeeds();
    assert!(
        !run.stdout.contains("Your keys are removed"),
        "{}",
        run.stdout
    );
    assert_eq!(home.read(CONFIG), before.replace("gpt-5.5", "gpt-6"));
}

#[test]
fn a_disabled_plugin_of_another_name_does_not_disable_ours() {
    let home = lived_in();
    add_plugin(&home, "codex-human-input-mcp", "personal", &node_server());
    replace_in(&home, CONFIG, "enabled = true", "enabled = false");
    home.run(&["migrate"])
        .succeeds()
        .says(": enabled. The backup");
    assert_eq!(
        config(&home)["plugins"][PLUGIN_ID]["enabled"].as_bool(),
        Some(true)
    );
}

#[test]
fn the_keys_follow_a_renamed_marketplace_and_a_switch_to_direct_and_back() {
    let home = lived_in();
    home.run(&["install"]).succeeds();
    adjust_plugin(&home);
    replace_in(&home, MARKETPLACE, "personal", "mine");
    home.run(&["install"]).succeeds();
    assert_plugin_adjusted(&home, "just-ask-me@mine");
    home.run(&["install"]).succeeds().says("nothing to do");

    home.run(&["install", "--direct"]).succeeds();
    let server = &config(&home)["mcp_servers"]["human_input"];
    assert_adjusted(server);
    assert_eq!(server["enabled"].as_bool(), Some(false));

    home.run(&["install", "--plugin"])
        .succeeds()
        .says("enabled is false");
    assert_adjusted(&config(&home)["plugins"]["just-ask-me@mine"]["mcp_servers"]["human_input"]);
}
