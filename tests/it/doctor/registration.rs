//! A registration that is missing, switched off, shadowed or altered.

use super::*;

const ID: &str = "codex.registration";
const RIVAL: &str = "[mcp_servers.human_input]\ncommand = \"node\"\nargs = [\"dist/index.js\"]\n";

fn trust_project(home: &Home) {
    let project = toml_edit::Key::new(home.project().to_str().unwrap());
    append(
        home,
        CONFIG,
        &format!("\n[projects.{project}]\ntrust_level = \"trusted\"\n"),
    );
}

#[test]
fn nothing_installed_is_a_failure_that_fix_leaves_to_install() {
    let home = codex_user();
    let found = finding(&home, &["--fix"], ID, "fail").says("not installed");
    home.child(".justaskme").assert(missing());
    found.yields_to_its_command();
}

#[test]
fn a_plugin_that_was_removed_comes_back_by_install_and_not_by_fix() {
    let home = installed(&[]);
    home.write(CONFIG, PATIENT);
    fs::remove_dir_all(home.path(CACHE)).unwrap();
    let found = finding(&home, &["--fix"], ID, "fail").says("is gone");
    home.child(CONFIG).assert(PATIENT);
    home.child(CACHE).assert(missing());
    found.yields_to_its_command();
}

#[test]
fn a_disabled_plugin_stays_disabled_while_the_rest_yields_to_fix() {
    let home = installed(&[]);
    replace(&home.path(CONFIG), "enabled = true", "enabled = false");
    // With these gone, nothing but the config shows that the user chose it.
    for folder in [".justaskme", CACHE] {
        fs::remove_dir_all(home.path(folder)).unwrap();
    }
    finding(&home, &["--fix"], ID, "fail")
        .points_at(CONFIG, "enabled")
        .advises("Set it to true");
    home.child(PROGRAM).assert(exists());
    replace(&home.path(CONFIG), "enabled = false", "enabled = true");
    assert_healthy(&home);
}

#[test]
fn a_disabled_server_is_named_in_a_plugin_and_in_a_direct_entry() {
    let in_plugin = "[plugins.\"just-ask-me@personal\".mcp_servers.human_input]\n";
    for (flags, header) in [(&[][..], in_plugin), (&["--direct"], "")] {
        let home = installed(flags);
        append(&home, CONFIG, &format!("{header}enabled = false\n"));
        finding(&home, &["--fix"], ID, "fail").points_at(CONFIG, "enabled = false");
        replace(&home.path(CONFIG), "enabled = false", "enabled = true");
        assert_healthy(&home);
    }
}

#[test]
fn with_plugins_switched_off_a_direct_install_is_offered() {
    let home = installed(&[]);
    append(&home, CONFIG, "\n[features]\nplugins = false\n");
    failure(&home, ID)
        .points_at(CONFIG, "plugins = false")
        .yields_to_its_command();
}

#[test]
fn a_manual_entry_is_migrated() {
    let home = installed(&[]);
    append(&home, CONFIG, RIVAL);
    failure(&home, ID)
        .points_at(CONFIG, "mcp_servers")
        .yields_to_its_command();
}

#[test]
fn an_old_plugin_is_migrated_whether_or_not_ours_is_installed() {
    for home in [installed(&[]), codex_user()] {
        let servers = r#"{"mcpServers": {"human_input": {"command": "node"}}}"#;
        home.write(
            ".codex/plugins/cache/personal/codex-human-input-mcp/0.1.0/.mcp.json",
            servers,
        );
        append(
            &home,
            CONFIG,
            "\n[plugins.\"codex-human-input-mcp@personal\"]\n",
        );
        failure(&home, ID)
            .points_at(CONFIG, "codex-human-input-mcp")
            .yields_to_its_command();
    }
}

#[test]
fn another_plugin_with_our_server_key_counts_only_if_codex_prefers_it() {
    let home = installed(&[]);
    for name in ["asker", "quizzer"] {
        let servers = r#"{"mcpServers": {"human_input": {"command": "other"}}}"#;
        home.write(
            &format!(".codex/plugins/cache/team/{name}/1.0.0/.mcp.json"),
            servers,
        );
        append(&home, CONFIG, &format!("\n[plugins.\"{name}@team\"]\n"));
    }
    failure(&home, ID)
        .points_at(CONFIG, "asker")
        .advises("codex plugin remove asker@team");
    replace(&home.path(CONFIG), "[plugins.\"asker@team\"]", "");
    assert_healthy(&home);
}

#[test]
fn a_profile_that_shadows_or_disables_us_is_a_warning() {
    let home = installed(&[]);
    let profile = ".codex/work.config.toml";
    home.write(profile, RIVAL);
    warning(&home, ID)
        .points_at(profile, "mcp_servers")
        .says("codex -p work");
    home.write(profile, format!("{PLUGIN_TABLE}\nenabled = false\n"));
    warning(&home, ID)
        .points_at(profile, "enabled")
        .advises("Set it to true");
    home.write(profile, format!("{PLUGIN_TABLE}\nenabled = true\n"));
    assert_healthy(&home);
}

#[test]
fn a_project_shadows_us_only_once_it_is_trusted() {
    for flags in [&[][..], &["--direct"]] {
        let home = installed(flags);
        let project = home.project().join(".codex").join("config.toml");
        write(&project, RIVAL);
        assert_healthy(&home);
        trust_project(&home);
        failure(&home, ID)
            .points_at(&project, "mcp_servers")
            .says("this project")
            .advises("Delete");
        write(&project, "");
        assert_healthy(&home);
    }
}

#[test]
#[cfg(debug_assertions)]
fn the_system_config_can_shadow_disable_or_forbid_the_plugin() {
    let home = installed(&[]);
    let disabled = format!("{PLUGIN_TABLE}\nenabled = false\n");
    for (name, text, culprit) in [
        ("config.toml", RIVAL, "mcp_servers"),
        ("managed_config.toml", &disabled, "enabled"),
        (
            "requirements.toml",
            "[features]\nplugins = false\n",
            "plugins",
        ),
    ] {
        let path = home.outside("etc").join(name);
        write(&path, text);
        failure(&home, ID)
            .points_at(&path, culprit)
            .says("administrator");
        write(&path, "");
        assert_healthy(&home);
    }
}

#[test]
fn tools_that_codex_would_defer_are_shown_again() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "\"deferred\", ", "");
    failure(&home, "codex.tools")
        .points_at(CONFIG, "omit_tools_from")
        .yields_to_fix();
}

#[test]
fn a_list_that_hides_tools_names_them() {
    let home = installed(&[]);
    let table = "\n[plugins.\"just-ask-me@personal\".mcp_servers.human_input]\n";
    let (some, all) = ("disabled_tools = [\"ask_text\"]", "enabled_tools = []");
    append(&home, CONFIG, &format!("{table}{some}\n"));
    warning(&home, "codex.tools")
        .points_at(CONFIG, some)
        .says("hides ask_text from");
    replace(&home.path(CONFIG), some, all);
    failure(&home, "codex.tools")
        .points_at(CONFIG, all)
        .advises("Delete enabled_tools");
    replace(&home.path(CONFIG), all, "");
    assert_healthy(&home);
}

#[test]
fn a_host_timeout_is_raised_only_when_it_is_shorter_than_our_wait() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "86460", "3600");
    replace(&home.path(CONFIG), "\"serve\"", "\"server\"");
    failure(&home, "codex.program").yields_to_fix();
    assert!(home.read(CONFIG).contains("tool_timeout_sec = 3600"));

    home.configure("timeout_ms = 7200000");
    warning(&home, "codex.timeout")
        .points_at(CONFIG, "tool_timeout_sec")
        .says("after 1h, but a question may wait 2h")
        .yields_to_fix();
}

#[test]
fn variables_that_no_longer_reach_the_server_are_passed_again() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "\"DISPLAY\",", "");
    warning(&home, "codex.variables")
        .points_at(CONFIG, "env_vars")
        .says("DISPLAY")
        .yields_to_fix();
}

#[test]
fn a_fix_changes_only_the_value_that_is_at_fault() {
    let home = installed(&["--direct"]);
    replace(&home.path(CONFIG), "86460", "3600");
    replace(&home.path(CONFIG), "\"DISPLAY\",", "\"MY_OWN\",");
    warning(&home, "codex.variables").yields_to_fix();
    let config = home.read(CONFIG);
    for kept in ["tool_timeout_sec = 3600", "\"MY_OWN\"", "\"DISPLAY\""] {
        assert!(config.contains(kept), "{config}");
    }

    replace(&home.path(CONFIG), "= 3600", "= 5");
    warning(&home, "codex.timeout").yields_to_fix();
    let expected = config.replace("= 3600", "= 86460");
    assert_eq!(home.read(CONFIG), expected);
    home.run(&["install"]).succeeds();
    assert_eq!(home.read(CONFIG), expected);
}

#[test]
fn a_bad_variable_in_the_entry_is_named() {
    let home = installed(&["--direct"]);
    append(&home, CONFIG, "env = { HIM_FALLBACK = \"browser\" }\n");
    failure(&home, "codex.variables")
        .points_at(CONFIG, "browser")
        .says("one of auto");
    replace(&home.path(CONFIG), "browser", "http");
    assert_healthy(&home);
}

#[test]
fn a_server_with_another_data_folder_than_the_terminal_is_named() {
    let home = installed(&["--direct"]);
    let line = "env = { JUSTASKME_HOME = \"elsewhere\" }\n";
    append(&home, CONFIG, line);
    warning(&home, "codex.variables")
        .points_at(CONFIG, "elsewhere")
        .advises("delete it there");
    replace(&home.path(CONFIG), line, "");
    assert_healthy(&home);
}

#[test]
#[cfg(debug_assertions)]
fn where_marketplaces_are_restricted_a_direct_install_is_offered() {
    let home = installed(&[]);
    let path = home.outside("etc").join("requirements.toml");
    write(
        &path,
        "[marketplaces]\nrestrict_to_allowed_sources = true\n",
    );
    warning(&home, ID)
        .points_at(&path, "restrict")
        .yields_to_its_command();
}

#[test]
fn a_line_appended_into_our_table_is_named() {
    const LINE: &str = "model_reasoning_effort = \"high\"\n";
    for flags in [&[][..], &["--direct"]] {
        let home = installed(flags);
        append(&home, CONFIG, LINE);
        warning(&home, ID)
            .points_at(CONFIG, "model_reasoning")
            .advises("above the first table");
        replace(&home.path(CONFIG), LINE, "");
        prepend(&home, CONFIG, LINE);
        assert_healthy(&home);
    }
}

#[test]
fn a_quoted_switch_and_an_approval_prompt_on_our_server_are_named() {
    let in_plugin = "[plugins.\"just-ask-me@personal\".mcp_servers.human_input]\n";
    for (flags, header) in [(&[][..], in_plugin), (&["--direct"], "")] {
        let home = installed(flags);
        append(&home, CONFIG, &format!("{header}enabled = \"false\"\n"));
        failure(&home, ID)
            .points_at(CONFIG, "\"false\"")
            .advises("no quotes");
        replace(&home.path(CONFIG), "\"false\"", "true");

        let prompt = "default_tools_approval_mode = \"prompt\"\n";
        append(&home, CONFIG, prompt);
        warning(&home, "codex.approval").points_at(CONFIG, "prompt");
        replace(&home.path(CONFIG), prompt, "");
        assert_healthy(&home);
    }
}

#[test]
fn desktops_wsl_mode_is_an_obstacle_only_for_the_windows_program() {
    let home = codex_user();
    append(
        &home,
        CONFIG,
        "[desktop]\nrunCodexInWindowsSubsystemForLinux = true\n",
    );
    let install = home.run(&["install"]).succeeds();
    assert_eq!(install.stdout.contains("in WSL"), cfg!(windows));
    if cfg!(windows) {
        failure(&home, "codex.registration")
            .points_at(CONFIG, "runCodex")
            .advises("/mnt/");
        replace(&home.path(CONFIG), "Linux = true", "Linux = false");
    }
    assert_healthy(&home);
}
