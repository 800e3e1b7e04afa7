//! CodeBuddy Code.

use super::prelude::*;
use crate::disk;

pub const SUPPORT: Support = Support {
    host: Host {
        programs: &["codebuddy"],
        project_rules: &["CODEBUDDY.md", ".codebuddy/CODEBUDDY.md"],
        warnings,
        permissions: |site, _| allow::in_settings(site, Format::Jsonc),
        skill_folders: |site| vec![site.own_skills()],
        ..Host::new("codebuddy", "CodeBuddy", folder, claims)
    },
    checks: &UsualChecks {
        keys: EntryKeys {
            visibility: Some("defer_loading"),
            ..common::KEYS
        },
        ..common::CHECKS
    },
    // It gives the server's name for its own. So might another client, with a shorter limit.
    client: McpClient::new(
        "CodeBuddy",
        |name| name == SERVER_KEY,
        OutsideForms(UNDER_A_MINUTE),
    ),
    dialect: None,
};

fn folder(env: &Env) -> Result<PathBuf, Failure> {
    common::folder(env, "CODEBUDDY_CONFIG_DIR", ".codebuddy")
}

fn claims(site: &Site, choices: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let extra = json!({"type": "stdio", "defer_loading": false});
    let rule = site.folder.join("rules").join("justaskme.md");
    let mut claims = Claim::skills(&site.own_skills());
    claims.extend([
        Claim::rule_file(rule, choices.rule()),
        common::registration(site, servers(site), Format::Jsonc, extra),
    ]);
    Ok(claims)
}

/// It reads only the first of these that exists, so a new file would hide the user's servers.
fn servers(site: &Site) -> PathBuf {
    let newest = site.folder.join(".mcp.json");
    let older = [site.folder.join("mcp.json"), state_file(site)];
    let older = older.into_iter().find(|file| disk::exists(file));
    older.filter(|_| !disk::exists(&newest)).unwrap_or(newest)
}

fn state_file(site: &Site) -> PathBuf {
    site.home.join(".codebuddy.json")
}

fn warnings(site: &Site, _: Choices, files: &mut Draft) -> Vec<Failure> {
    let (cwd, state) = (site.env.cwd(), state_file(site));
    let mut local = |keys| Setting::for_project(files, (&state, Format::Jsonc), cwd, keys);
    let disabled = local(&["disabledMcpServers"][..]).filter(Setting::lists_us);
    let private = local(&["mcpServers", SERVER_KEY]);
    let shared = [".mcp.json", "mcp.json"].into_iter();
    let shared = Vec::from_iter(shared.filter(|name| cwd.join(name).exists()).take(1));
    let shared = Stack::new(Format::Jsonc).project(cwd, &shared);
    let found = [
        disabled.map(|list| list.obstacle(site, words::remove_from_list())),
        match private {
            Some(entry) => entry.rival(site),
            None => shared.rival(site, files, &common::server_key()),
        },
        permissions(site, files),
    ];
    found.into_iter().flatten().collect()
}

fn permissions(site: &Site, files: &mut Draft) -> Option<Failure> {
    let path = site.folder.join("settings.json");
    let user = Stack::new(Format::Jsonc).global(path);
    let own = [".codebuddy/settings.json", ".codebuddy/settings.local.json"];
    let settings = user.clone().project(site.env.cwd(), &own);
    let [mode, allow] = ["defaultMode", "allow"].map(|it| KeyPath::new(["permissions", it]));
    let is_bypassed = settings.set_to(files, &mode, "bypassPermissions").is_some();
    let otherwise = (!is_bypassed).then(|| obstacles::prompts(site, allow::fix(site)));
    // Here the user's own `allow` beats any `ask`.
    let allowed = user.listing(files, &allow, |rule| rule == obstacles::PERMISSION);
    obstacles::permissions(site, files, &settings, otherwise.as_ref())
        .filter(|it| allowed.is_none() || it.code != Code::Prompts)
}
