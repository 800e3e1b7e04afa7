//! Qoder CLI.

use super::prelude::*;

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["qodercli"],
        warnings,
        approval_advice,
        ..Host::new("qoder", "Qoder CLI", folder, claims)
    },
    checks: &common::CHECKS,
    client: McpClient::new("Qoder", |it| it.starts_with("qoder"), Unlimited),
    dialect: Some(AcpDialect {
        appends_help: true,
        ..AcpDialect::new(|form, _| form["_meta"]["qoder"]["toolName"] == "AskUserQuestion")
    }),
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    if let Some(folder) = env.path("QODER_CONFIG_DIR") {
        return Ok(folder);
    }
    // It descends from Gemini CLI, and still honours that one's variable.
    let home = env
        .path("QODER_CLI_HOME")
        .or_else(|| env.path("GEMINI_CLI_HOME"));
    Ok(home.map_or_else(|| env.home(), Ok)?.join(".qoder"))
}

fn claims(site: &Site, choices: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let extra = json!({"timeout": CALL_LIMIT_MS});
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend([
        Claim::rule_block(site.folder.join("AGENTS.md"), choices.rule()),
        common::registration(site, settings(site), Format::Jsonc, extra),
    ]);
    Ok(claims)
}

fn warnings(site: &Site, _: Choices, files: &mut Draft) -> Vec<Failure> {
    let (path, key) = (settings(site), common::server_key().key("disabled"));
    let disabled = Setting::read(files, &path, Format::Jsonc, &key);
    let disabled = disabled.filter(|switch| switch.value == true);
    let mut warnings = common::server_list_obstacles(site, &path, files);
    warnings.extend(disabled.map(|switch| switch.obstacle(site, words::set_false())));
    warnings
}

fn approval_advice(site: &Site, files: &mut Draft) -> Option<Text> {
    let (path, key) = (settings(site), common::server_key());
    let allowed = Setting::read(files, &path, Format::Jsonc, &key.key("alwaysAllow"));
    let tools = r#"["ask_choice", "ask_confirm", "ask_text", "ask_multi_select", "ask_questions"]"#;
    let path = path.display();
    (allowed.is_none()).then(|| words::add_always_allow(tools, key, path))
}

fn settings(site: &Site) -> PathBuf {
    site.folder.join("settings.json")
}
