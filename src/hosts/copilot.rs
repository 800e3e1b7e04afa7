//! GitHub Copilot CLI, whose folder VS Code also reads.

use super::prelude::*;

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["copilot"],
        ..Host::new("copilot", "Copilot CLI", folder, claims)
    },
    checks: &UsualChecks {
        keys: EntryKeys {
            visibility: Some("tools"),
            ..common::KEYS
        },
        ..common::CHECKS
    },
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    common::folder(env, "COPILOT_HOME", ".copilot")
}

fn claims(site: &Site, _: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    // VS Code attaches only instructions that say where they apply.
    let rule = format!("---\napplyTo: \"**\"\n---\n{RULE}");
    let instructions = site.folder.join("instructions");
    let extra = json!({"type": "stdio", "tools": ["*"], "timeout": CALL_LIMIT_MS});
    let config = site.folder.join("mcp-config.json");
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend([
        Claim::rule_file(instructions.join("justaskme.instructions.md"), &rule),
        common::registration(site, config, Format::Jsonc, extra),
    ]);
    Ok(claims)
}
