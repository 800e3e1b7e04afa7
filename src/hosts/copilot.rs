//! GitHub Copilot CLI, whose folder VS Code also reads.

use super::prelude::*;

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["copilot"],
        project_rules: &[".github/copilot-instructions.md"],
        warnings,
        ..Host::new("copilot", "Copilot CLI", folder, claims)
    },
    checks: &UsualChecks {
        keys: EntryKeys {
            visibility: Some("tools"),
            ..common::KEYS
        },
        ..common::CHECKS
    },
    client: McpClient {
        cards: CardStyle {
            room: CardRoom::Cramped(15),
            has_other_row: true,
            misaligns_second_line: true,
            ..CardStyle::USUAL
        },
        falls_back_to_initialize: true,
        ..McpClient::new("Copilot CLI", |it| it.starts_with("copilot-cli"), Unlimited)
    },
    dialect: None,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    common::folder(env, "COPILOT_HOME", ".copilot")
}

fn claims(site: &Site, choices: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    // VS Code attaches only instructions that say where they apply.
    let rule = format!("---\napplyTo: \"**\"\n---\n{}", choices.rule());
    let instructions = site.folder.join("instructions");
    let extra = json!({"type": "stdio", "tools": ["*"], "timeout": CALL_LIMIT_MS});
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend([
        Claim::rule_file(instructions.join("justaskme.instructions.md"), &rule),
        common::registration(site, config(site), Format::Jsonc, extra),
    ]);
    Ok(claims)
}

fn config(site: &Site) -> PathBuf {
    site.folder.join("mcp-config.json")
}

/// A project's files count once its folder is trusted, which it asks for before anything else.
fn warnings(site: &Site, _: Choices, files: &mut Draft) -> Vec<Failure> {
    let (key, cwd) = (common::server_key(), site.env.cwd());
    let own = [
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
    ];
    let settings = Stack::new(Format::Jsonc)
        .global(site.folder.join("settings.json"))
        .project(project::root(site.env), &own);
    let projects = [".github/mcp.json", ".mcp.json"];
    let servers = (Stack::new(Format::Jsonc).global(config(site))).project(cwd, &projects);
    // A project's file may also hold its servers at the top.
    let bare = Stack::new(Format::Jsonc).project(cwd, &projects);
    let found = [
        settings.excluding(site, files, &KeyPath::new(["disabledMcpServers"])),
        servers.switched_off(site, files, (key.key("disabled"), true)),
        servers.rival(site, files, &key),
        bare.rival(site, files, &KeyPath::new([SERVER_KEY])),
    ];
    found.into_iter().flatten().collect()
}
