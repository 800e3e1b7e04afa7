//! Cursor. It has no limit that we can raise, and keeps its user rules in the account.

use super::prelude::*;

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["cursor", "cursor-agent"],
        approval_advice,
        ..Host::new("cursor", "Cursor", folder, claims)
    },
    checks: &UsualChecks {
        project_config: Some(".cursor/mcp.json"),
        borrowed_skills: Some(".claude/skills"),
        ..common::CHECKS
    },
    client: McpClient::new(
        "Cursor",
        |it| it.starts_with("cursor"),
        Always(UNDER_A_MINUTE),
    ),
    dialect: None,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    Ok(env.home()?.join(".cursor"))
}

fn claims(site: &Site, _: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let (config, extra) = (site.folder.join("mcp.json"), json!({"type": "stdio"}));
    let mut claims = Claim::skills(&site.own_skills());
    claims.push(common::registration(site, config, Format::Jsonc, extra));
    Ok(claims)
}

fn approval_advice(_: &Site, _: &mut Draft) -> Option<Text> {
    Some(words::add_to_cursor_allowlist())
}
