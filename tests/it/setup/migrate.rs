use serde_json::json;

use super::original::{MANUAL_ENTRY, add_loose_skills, add_plugin, everywhere, node_server, skill};
use super::*;

#[test]
fn each_old_registration_alone_stops_an_install_with_exit_3() {
    type Add = fn(&Home);
    let traces: [(&str, Add); 7] = [
        ("config.toml:10", |home| {
            append_to(home, CONFIG, MANUAL_ENTRY)
        }),
        ("human_input", |home| {
            append_to(home, CONFIG, "[mcp_servers.human_input.env]\nA = 'b'\n")
        }),
        (PLUGIN_ID, |home| {
            add_plugin(home, "just-ask-me", "personal", &node_server())
        }),
        ("@justaskme", |home| {
            add_plugin(home, "just-ask-me", "justaskme", &node_server())
        }),
        ("codex-human", |home| {
            add_plugin(home, "codex-human-input-mcp", "personal", &node_server())
        }),
        ("eliotok", |home| {
            append_to(
                home,
                CONFIG,
                "[marketplaces.eliotok-human-input]\nsource = '/x'\n",
            )
        }),
        ("discussion-mode.bak-", add_loose_skills),
    ];
    for (words, add) in traces {
        let home = lived_in();
        add(&home);
        let before = snapshot_of(home.root());
        home.run(&["install"])
            .exits(3)
            .says(words)
            .says("justaskme migrate");
        home.run(&["install", "--direct", "--dry-run"]).exits(3);
        assert_same(&snapshot_of(home.root()), &before);
        home.run(&["install", "--migrate"]).succeeds();
        home.run(&["install"]).succeeds().says("nothing to do");
    }
}

#[test]
fn every_trace_is_retired_and_what_is_not_the_original_s_stays() {
    let home = everywhere();
    let sources = snapshot_of(&home.path("plugins"));
    let id = backed_up(&home, &["migrate"]);

    let (text, config) = (home.read(CONFIG), config(&home));
    assert!(text.starts_with(USER_CONFIG) && text.contains("\n# command = \"node\"\n"));
    assert!(config["mcp_servers"].get("human_input").is_none());
    assert_eq!(config["plugins"].as_table().unwrap().len(), 1);
    assert_eq!(
        names_in(&home, ".codex/plugins/cache/personal"),
        ["just-ask-me"]
    );
    assert_eq!(names_in(&home, CACHE).len(), 1);
    assert!(names_in(&home, CACHE)[0].starts_with(env!("CARGO_PKG_VERSION")));
    assert!(
        names_in(&home, ".agents/skills").is_empty() && names_in(&home, ".codex/skills").is_empty()
    );
    assert_eq!(
        home.read(&format!("{BACKUPS}/{id}/discuss-with-me/SKILL.md")),
        skill("discuss-with-me")
    );
    assert!(!home.read(AGENTS).contains("卡片提问"));
    assert_same(&snapshot_of(&home.path("plugins")), &sources);

    home.run(&["migrate"]).succeeds().says("nothing to do");
    home.run(&["uninstall"]).succeeds();
    assert_eq!(
        [AGENTS, MARKETPLACE].map(|file| home.read(file)),
        [USER_AGENTS, USER_MARKETPLACE]
    );
    assert!(home.read(CONFIG).contains("# [mcp_servers.human_input]"));
}

#[test]
fn a_manual_entry_is_found_in_every_spelling() {
    let note = "note = '''\n[mcp_servers.human_input]\n'''\n";
    for spelling in [
        "[ \"mcp_servers\" . 'human_input' ]\ncommand = 'node'\n",
        "mcp_servers.human_input.command = 'node'\nmcp_servers.human_input.env.A = 'b'\n",
        "[mcp_servers]\nhuman_input = { command = 'node' }\n",
        "mcp_servers = { human_input = { command = 'node' } }\n",
        "[mcp_servers.human_input]\ncommand = \"\"\"\nnode\"\"\"\n[other]\n[mcp_servers.human_input.env]\n",
    ] {
        let home = Home::new();
        home.write(CONFIG, format!("{note}{spelling}"));
        let id = backed_up(&home, &["migrate", "--direct"]);
        assert!(home.read(CONFIG).starts_with(note));
        let command = &config(&home)["mcp_servers"]["human_input"]["command"];
        assert_eq!(command.as_str(), home.path(PROGRAM).to_str());

        home.write(CONFIG, format!("later = 1\n{}", home.read(CONFIG)));
        home.run(&["restore", &id]).succeeds();
        assert_eq!(home.read(CONFIG), format!("later = 1\n{note}{spelling}"));
    }
}

#[test]
fn variables_carry_over_except_the_original_s_defaults() {
    let home = everywhere();
    let more =
        "HIM_HTTP_PORT = \"many\"\nHIM_AUTO_REJECT_MS = \"900\"\nHIM_STRICT_STDOUT = \"1\"\nRELAY";
    replace_in(&home, CONFIG, "RELAY", more);
    home.configure("auto_reject_ms = 50 # mine\n");
    let run = home.run(&["migrate"]).succeeds();
    let (carried, skipped) = run.stdout.split_once("Not carried over").unwrap();
    assert!(carried.contains("HIM_FALLBACK=http") && carried.contains("HIM_LOG=debug"));
    for name in [
        "TIMEOUT_MS=300000",
        "HTTP_OPEN=1",
        "HTTP_PORT=many",
        "AUTO_REJECT_MS=900",
        "STRICT",
    ] {
        assert!(
            skipped.contains(&format!("HIM_{name}")),
            "{name} in {skipped}"
        );
    }
    for (key, value) in [
        ("fallback", "http"),
        ("log", "debug"),
        ("timeout_ms", "1800000"),
        ("auto_reject_ms", "50"),
    ] {
        assert_eq!(home.run(&["config", "get", key]).stdout.trim(), value);
    }
}

#[test]
fn a_dry_run_lists_what_would_be_retired_with_secrets_masked() {
    let home = everywhere();
    let before = snapshot_of(home.root());
    let shown = home
        .run(&["migrate", "--dry-run"])
        .succeeds()
        .says("+# RELAY_PASSWORD = \"********\"");
    let report = home.run(&["migrate", "--dry-run", "--json"]).succeeds();
    assert!(!shown.stdout.contains("hunter") && !report.stdout.contains("hunter"));
    assert_eq!(
        report.json()["hosts"][0]["retired"]
            .as_array()
            .unwrap()
            .len(),
        9
    );
    assert_eq!(report.json()["dry_run"], json!(true));
    assert_same(&snapshot_of(home.root()), &before);
}

#[test]
fn the_original_s_block_alone_is_updated_and_given_back() {
    let home = lived_in();
    append_to(&home, AGENTS, &format!("\n{}\nBelow.\n", original::block()));
    let before = snapshot(&home);
    home.run(&["install"]).succeeds();
    let rules = home.read(AGENTS);
    assert!(
        rules.contains("(justaskme)")
            && rules.ends_with("\nBelow.\n")
            && !rules.contains("卡片提问")
    );
    home.run(&["uninstall"]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[test]
fn a_namesake_is_reported_and_a_copy_of_our_own_skill_is_not_old() {
    let home = lived_in();
    let theirs = "---\nname: discussion-mode\n---\nRun a seminar.\n";
    home.write(".codex/skills/discussion-mode/SKILL.md", theirs);
    let ours = include_str!("../../../skills/discuss-with-me/SKILL.md").replace('\n', "\r\n");
    home.write(".agents/skills/discuss-with-me/SKILL.md", &ours);
    home.run(&["install"]).succeeds();
    home.run(&["migrate"])
        .succeeds()
        .says("discussion-mode is not justaskme's");
    home.run(&["uninstall"]).succeeds();
    assert_eq!(home.read(".codex/skills/discussion-mode/SKILL.md"), theirs);
    assert_eq!(home.read(".agents/skills/discuss-with-me/SKILL.md"), ours);
}

#[test]
fn moving_a_skill_that_other_agents_read_says_how_to_give_them_ours() {
    let home = lived_in();
    add_loose_skills(&home);
    home.run(&["migrate"])
        .succeeds()
        .says("Other agents")
        .says("migrate --all");
}

#[test]
fn our_skill_takes_the_folder_of_the_original_s_and_gives_it_back() {
    const SKILL: &str = ".codex/skills/discuss-with-me/SKILL.md";
    let home = lived_in();
    home.write(SKILL, skill("discuss-with-me"));
    home.write(".codex/skills/discuss-with-me/notes.md", "mine");
    let before = snapshot(&home);
    let id = backed_up(&home, &["migrate", "--direct"]);
    assert_eq!(
        home.read(SKILL),
        include_str!("../../../skills/discuss-with-me/SKILL.md")
    );
    home.run(&["restore", &id]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[cfg(unix)]
#[test]
fn a_linked_skill_loses_its_link_and_not_its_target() {
    let home = lived_in();
    home.write("clone/skill/SKILL.md", skill("discuss-with-me"));
    fs::create_dir(home.path(".agents/skills")).unwrap();
    std::os::unix::fs::symlink(
        "../../clone/skill",
        home.path(".agents/skills/discuss-with-me"),
    )
    .unwrap();
    let before = snapshot(&home);
    let id = backed_up(&home, &["migrate"]);
    assert!(names_in(&home, ".agents/skills").is_empty());
    assert_eq!(names_in(&home, "clone/skill"), ["SKILL.md"]);
    home.run(&["restore", &id]).succeeds();
    assert_same(&snapshot(&home), &before);
}

#[cfg(unix)]
#[test]
fn another_host_s_link_to_a_retired_skill_gives_way_to_ours() {
    const LINK: &str = ".claude/skills/discuss-with-me";
    let home = lived_in();
    add_loose_skills(&home);
    fs::create_dir_all(home.path(".claude/skills")).unwrap();
    std::os::unix::fs::symlink("../../.agents/skills/discuss-with-me", home.path(LINK)).unwrap();
    let before = snapshot(&home);
    let codex = backed_up(&home, &["migrate"]);
    home.run(&["install", "--all"])
        .exits(3)
        .says("a link to a removed skill");
    let report = home.run(&["migrate", "--all", "--json"]).succeeds().json();
    assert!(
        home.read(&format!("{LINK}/SKILL.md"))
            .contains("source: justaskme")
    );
    for id in [report["hosts"][1]["backup"]["id"].as_str().unwrap(), &codex] {
        home.run(&["restore", id]).succeeds();
    }
    assert_same(&snapshot(&home), &before);
}

#[test]
fn another_host_retires_the_original_s_skills_that_it_reads_and_no_others() {
    let (claudes, shared) = (
        ".claude/skills/discussion-mode",
        ".agents/skills/discuss-with-me",
    );
    for (host, read, unread) in [("claude", claudes, shared), ("gemini", shared, claudes)] {
        let home = Home::new();
        home.write(&format!("{claudes}/SKILL.md"), skill("discussion-mode"));
        home.write(&format!("{shared}/SKILL.md"), skill("discuss-with-me"));
        home.run(&["install", "--host", host]).exits(3);
        let id = backed_up(&home, &["migrate", "--host", host]);
        assert!(!home.path(read).exists() && home.path(unread).exists());
        home.run(&["restore", &id]).succeeds();
        home.child(read).assert(exists());
    }
}
