//! Kimi Code.

use super::prelude::*;

const MAIN_TOOL: &str = "mcp__human_input__ask_choice";

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["kimi"],
        warnings,
        ..Host::new("kimi", "Kimi Code", folder, claims)
    },
    checks: &UsualChecks {
        keys: EntryKeys {
            timeout: ("toolTimeoutMs", 1.0),
            allowed_tools: "enabledTools",
            denied_tools: "disabledTools",
            ..common::KEYS
        },
        ..common::CHECKS
    },
    client: McpClient::new("Kimi Code", |name| name == "kimi-code", Unlimited),
    dialect: None,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    common::folder(env, "KIMI_CODE_HOME", ".kimi-code")
}

fn claims(site: &Site, choices: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let extra = json!({"toolTimeoutMs": CALL_LIMIT_MS});
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend([
        Claim::rule_block(site.folder.join("AGENTS.md"), choices.rule()),
        common::registration(site, servers(site), Format::Json, extra),
    ]);
    Ok(claims)
}

fn servers(site: &Site) -> PathBuf {
    site.folder.join("mcp.json")
}

/// A project's files count once its folder is trusted, which it asks for before anything else.
fn warnings(site: &Site, _: Choices, files: &mut Draft) -> Vec<Failure> {
    let key = common::server_key();
    let stack = Stack::new(Format::Json)
        .global(servers(site))
        .project(project::root(site.env), &[".mcp.json"])
        .project(site.env.cwd(), &[".kimi-code/mcp.json"]);
    let is_valid =
        |entry: &serde_json::Value| entry["command"].is_string() || entry["url"].is_string();
    let found = [
        stack.invalid_neighbour(site, files, &KeyPath::new(["mcpServers"]), is_valid),
        stack.switched_off(site, files, (key.key("enabled"), false)),
        stack.rival(site, files, &key),
        permissions(site, files),
    ];
    let mut warnings = stack.unreadable(site, files, &[Refused::Bom]);
    warnings.extend(found.into_iter().flatten());
    warnings
}

/// Its docs also describe `[[permission.rules]]`, but 2.1.0 does not apply them.
fn permissions(site: &Site, files: &mut Draft) -> Option<Failure> {
    let config = Stack::new(Format::Toml).global(site.folder.join("config.toml"));
    let [disabled, enabled] = ["disabled", "enabled"].map(|list| KeyPath::new(["tools", list]));
    let fits = |it: &str| it.starts_with("mcp__") && obstacles::matches(it, MAIN_TOOL);
    if let Some((list, pattern)) = config.listing(files, &disabled, fits) {
        return Some(list.denial(site, words::remove_permission(pattern, disabled)));
    }
    if let Some(list) = config.strongest(files, &enabled)
        && list.items().count() > 0
        && !list.strings().any(fits)
    {
        let fix = words::add_permission_there("mcp__human_input__*", enabled);
        return Some(list.denial(site, fix));
    }
    let mode = config.strongest(files, &KeyPath::new(["default_permission_mode"]));
    let approves_all = mode.is_some_and(|it| it.value == "yolo" || it.value == "auto");
    (!approves_all).then(|| obstacles::prompts(site, words::approve_for_session()))
}
