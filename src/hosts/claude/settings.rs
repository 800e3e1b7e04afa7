//! Where Claude Code's settings are.

use crate::hosts::prelude::*;

pub fn settings(site: &Site) -> Stack {
    let (cwd, local) = (site.env.cwd(), ".claude/settings.local.json");
    Stack::new(Format::Json)
        .global(site.folder.join("settings.json"))
        .project(cwd, &[".claude/settings.json", local])
        .project(&project::main_root(site.env), &[local])
        .global(managed(site).join("managed-settings.json"))
}

pub fn managed(site: &Site) -> PathBuf {
    let names = ["claude-code", "ClaudeCode", r"C:\Program Files\ClaudeCode"];
    common::system_folder(site.env, names)
}
