//! What the guard adds to each harmless command that an agent runs.

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::Rig;
use crate::home::{Home, time};
use crate::sample::{interleave, ms_since};
use crate::table::Figure::{Count, Ms};
use crate::table::{Table, Target};

const GUARD: [&str; 4] = ["hook", "guard", "--host", "codex"];
const EVENT: &str = "event.json";

pub fn measure(rig: &Rig, table: &mut Table) -> Result<()> {
    let home = Home::new(rig)?;
    home.write(".justaskme/config.toml", "timeout_ms = 3600000\n")?;
    let event = json!({
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "cargo test && git status"},
        "cwd": "/x",
        "session_id": "s",
    });
    home.write(EVENT, &event.to_string())?;

    let guard = || let_through(&home, &mut home.command(&rig.justaskme, &GUARD));
    let version = || {
        time(
            &mut home.command(&rig.justaskme, &["--version"]),
            "justaskme",
        )
    };
    let [guard, version] = interleave(rig.rounds, [&guard, &version])?.map(|it| Ms(it.median()));
    let (measure, baseline) = ("The guard on a harmless command", ("`--version`", version));
    table.beside(measure, guard, baseline, Target::Ratio(1.5));

    let calls = socket_calls(rig, &home)?;
    table.alone("Its system calls on sockets", Count(calls), Count(0));
    Ok(())
}

/// Milliseconds from spawn to exit. To let a command through is to print nothing.
fn let_through(home: &Home, guard: &mut Command) -> Result<f64> {
    guard.stdin(File::open(home.path(EVENT))?);
    let start = Instant::now();
    let output = guard.output()?;
    let elapsed = ms_since(start);
    let is_silent = output.stdout.is_empty() && output.stderr.is_empty();
    ensure!(
        output.status.success() && is_silent,
        "{guard:?} was to succeed and print nothing: {output:?}"
    );
    Ok(elapsed)
}

fn socket_calls(rig: &Rig, home: &Home) -> Result<usize> {
    let options = ["-f", "-qq", "--trace=%network,execve", "--output=trace"];
    let mut strace = home.command(&rig.strace, &options);
    let_through(home, strace.arg(&rig.justaskme).args(GUARD))?;
    let trace = fs::read_to_string(home.path("trace"))?;
    let (starts, others): (Vec<_>, Vec<_>) = trace.lines().partition(|it| it.contains("execve("));
    ensure!(!starts.is_empty(), "strace saw no program start: {trace}");
    Ok(others.len())
}
