//! The hosts other than Codex.

mod cc_switch;
mod files;
mod quirks;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod real;
mod together;
pub mod verdicts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Home, Run};

/// A path in the folder where this system's desktop apps keep their settings.
macro_rules! in_apps {
    ($path:literal) => {
        match () {
            () if cfg!(windows) => concat!("AppData/Roaming/", $path),
            () if cfg!(target_os = "macos") => concat!("Library/Application Support/", $path),
            () => concat!(".config/", $path),
        }
    };
}

const DESKTOP_CONFIG: &str = in_apps!("Claude/claude_desktop_config.json");
const OPENCODE_CONFIG: &str = ".config/opencode/opencode.json";
const ZED: [&str; 2] = match cfg!(windows) {
    true => [
        "AppData/Roaming/Zed/settings.json",
        "AppData/Roaming/Zed/AGENTS.md",
    ],
    false => [".config/zed/settings.json", ".config/zed/AGENTS.md"],
};

/// Each host, its config, and the key that holds its servers.
pub const HOSTS: [(&str, &str, &str); 15] = [
    ("claude", ".claude.json", "mcpServers"),
    ("claude-desktop", DESKTOP_CONFIG, "mcpServers"),
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("qoder", ".qoder/settings.json", "mcpServers"),
    ("gemini", ".gemini/settings.json", "mcpServers"),
    ("opencode", OPENCODE_CONFIG, "mcp"),
    ("copilot", ".copilot/mcp-config.json", "mcpServers"),
    ("qwen", ".qwen/settings.json", "mcpServers"),
    ("kimi", ".kimi-code/mcp.json", "mcpServers"),
    ("codebuddy", ".codebuddy/.mcp.json", "mcpServers"),
    ("trae", in_apps!("Trae/User/mcp.json"), "mcpServers"),
    ("trae-cn", in_apps!("Trae CN/User/mcp.json"), "mcpServers"),
    (
        "windsurf",
        ".codeium/windsurf/mcp_config.json",
        "mcpServers",
    ),
    ("zed", ZED[0], "context_servers"),
    ("kiro", ".kiro/settings/mcp.json", "mcpServers"),
];

/// The file of the user's in which a host gets the rule as a block.
pub fn rules_of(host: &str) -> Option<&'static str> {
    Some(match host {
        "qoder" => ".qoder/AGENTS.md",
        "gemini" => ".gemini/GEMINI.md",
        "kimi" => ".kimi-code/AGENTS.md",
        "windsurf" => ".codeium/windsurf/memories/global_rules.md",
        "zed" => ZED[1],
        _ => return None,
    })
}

/// Where its backups go.
pub fn folder_of(host: &str) -> &'static str {
    let (_, config, _) = HOSTS.into_iter().find(|it| it.0 == host).unwrap();
    match host {
        "claude" => ".claude",
        "trae" => ".trae",
        "trae-cn" => ".trae-cn",
        "kiro" => ".kiro",
        _ => config.rsplit_once('/').unwrap().0,
    }
}

pub fn takes_comments(host: &str) -> bool {
    !["claude", "claude-desktop", "kimi"].contains(&host)
}

#[track_caller]
fn install(home: &Home, host: &str) -> Run {
    home.run(&["install", "--host", host]).succeeds()
}

#[track_caller]
fn uninstall(home: &Home, host: &str) -> Run {
    home.run(&["uninstall", "--host", host]).succeeds()
}

#[track_caller]
fn read_json(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.read(file)).unwrap()
}

fn program(home: &Home) -> PathBuf {
    home.path(&format!(
        ".justaskme/bin/justaskme{}",
        std::env::consts::EXE_SUFFIX
    ))
}

/// Every file in the home but the backups and our own folder.
fn users_files(home: &Home) -> BTreeMap<PathBuf, String> {
    fn visit(path: &Path, files: &mut BTreeMap<PathBuf, String>) {
        if path.is_file() {
            files.insert(path.into(), std::fs::read_to_string(path).unwrap());
        } else if !path.ends_with("just-ask-me-backups") && !path.ends_with(".justaskme") {
            for entry in path.read_dir().unwrap() {
                visit(&entry.unwrap().path(), files);
            }
        }
    }
    let mut files = BTreeMap::new();
    visit(home.root(), &mut files);
    files
}
