//! The agents that we know. Each is one file here, and one line in [`ALL`].

mod claude;
mod claude_desktop;
mod codex;
mod common;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod prelude;
mod qoder;
mod support;

use crate::env::Env;
use crate::error::Failure;
use crate::setup::host::{Host, Site};
pub use support::Support;

/// The first is meant when none is named.
pub const ALL: &[&Support] = &[
    &codex::SUPPORT,
    &claude::SUPPORT,
    &claude_desktop::SUPPORT,
    &cursor::SUPPORT,
    &qoder::SUPPORT,
    &gemini::SUPPORT,
    &opencode::SUPPORT,
    &copilot::SUPPORT,
];

pub const DEFAULT: &Host = &ALL[0].host;

pub fn all() -> Vec<&'static Host> {
    ALL.iter().map(|support| &support.host).collect()
}

pub fn named(name: &str) -> Option<&'static Host> {
    all().into_iter().find(|host| host.name == name)
}

pub fn site<'a>(env: &'a Env, host: &'static Host) -> Result<Site<'a>, Failure> {
    Site::new(env, host, &all())
}

pub fn sites(env: &Env) -> Vec<Site<'_>> {
    Site::all(env, &all())
}
