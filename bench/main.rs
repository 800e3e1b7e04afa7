//! Measures justaskme beside its baselines, on Linux. `scripts/bench` builds and runs it, and
//! `docs/performance.md` gives the method.

mod crowd;
mod from_source;
mod guard;
mod home;
mod host;
mod install;
mod page;
mod questions;
mod sample;
mod server;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// The programs to measure, and how.
#[derive(Parser)]
struct Rig {
    #[arg(long)]
    justaskme: PathBuf,
    #[arg(long)]
    bare_rmcp: PathBuf,
    #[arg(long)]
    node: PathBuf,
    /// The bundled Node server
    #[arg(long)]
    bare_node: PathBuf,
    /// Codex's native binary
    #[arg(long)]
    codex: PathBuf,
    /// The script through which npm's `codex` command starts that binary
    #[arg(long)]
    codex_launcher: PathBuf,
    #[arg(long)]
    chromium: PathBuf,
    /// The script that drives it
    #[arg(long)]
    browser_driver: PathBuf,
    #[arg(long)]
    strace: PathBuf,
    /// The sources, to build from nothing
    #[arg(long)]
    checkout: PathBuf,
    /// Where the homes go; it must be on a real disk, or flushing costs nothing
    #[arg(long)]
    scratch: PathBuf,
    /// How often each thing is measured
    #[arg(long, default_value_t = 51, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Measure only these
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Server,
    Install,
    StateFile,
    Questions,
    Crowd,
    Guard,
    Page,
    /// Takes minutes, and runs only when named
    Build,
}

fn main() -> anyhow::Result<ExitCode> {
    let rig = Rig::parse();
    let wanted = |part| rig.parts.is_empty() || rig.parts.contains(&part);
    let mut table = table::Table::begin(rig.rounds)?;
    if wanted(Part::Server) {
        server::measure(&rig, &mut table)?;
    }
    if wanted(Part::Install) {
        install::measure(&rig, &mut table)?;
    }
    if wanted(Part::StateFile) {
        install::large_state_file(&rig, &mut table)?;
    }
    if wanted(Part::Questions) {
        questions::measure(&rig, &mut table)?;
    }
    if wanted(Part::Crowd) {
        crowd::measure(&rig, &mut table)?;
    }
    if wanted(Part::Guard) {
        guard::measure(&rig, &mut table)?;
    }
    if wanted(Part::Page) {
        page::measure(&rig, &mut table)?;
    }
    if rig.parts.contains(&Part::Build) {
        from_source::measure(&rig, &mut table)?;
    }
    Ok(table.finish())
}
