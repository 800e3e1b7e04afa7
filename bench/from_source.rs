//! The README's install from a checkout with nothing built, beside an unoptimised build.

use std::path::Path;

use anyhow::{Context, Result};

use crate::Rig;
use crate::home::{Home, time};
use crate::table::Figure::Seconds;
use crate::table::{Table, Target};

/// What Cargo needs in order to find the toolchain and the downloaded crates.
const KEPT_VARIABLES: [&str; 4] = ["PATH", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];

pub fn measure(rig: &Rig, table: &mut Table) -> Result<()> {
    let plain = from_nothing(rig, "cargo".as_ref(), &["build", "--locked"], "")?;
    let script = rig.checkout.join("scripts/install.sh");
    let install = from_nothing(rig, &script, &["--host", "codex"], "is installed")?;
    let beside = |at: usize| ("`cargo build`", Seconds(plain[at]));
    let measure = "The README's install from a clean checkout, one round";
    table.beside(measure, Seconds(install[0]), beside(0), Target::Ratio(2.0));
    table.beside("Its CPU time", Seconds(install[1]), beside(1), Target::None);
    Ok(())
}

/// Seconds on the clock, and seconds on a CPU.
fn from_nothing(rig: &Rig, program: &Path, arguments: &[&str], proof: &str) -> Result<[f64; 2]> {
    let home = Home::new(rig)?;
    home.write(".codex/config.toml", "")?;
    let mut command = home.command(program, arguments);
    command
        .envs(std::env::vars_os().filter(|(name, _)| KEPT_VARIABLES.iter().any(|it| name == it)))
        .env("CARGO_TARGET_DIR", home.path("target"))
        .env("CARGO_NET_OFFLINE", "true")
        .current_dir(&rig.checkout);
    let before = cpu_seconds_of_children()?;
    let elapsed = time(&mut command, proof)?;
    Ok([elapsed / 1e3, cpu_seconds_of_children()? - before])
}

fn cpu_seconds_of_children() -> Result<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat")?;
    let (_, after_name) = stat.rsplit_once(") ").context("no name in stat")?;
    // Fields 16 and 17 of proc_pid_stat(5), in hundredths of a second.
    let ticks = after_name
        .split(' ')
        .skip(13)
        .take(2)
        .map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
}
