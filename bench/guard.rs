//! What the guard adds to each command that an agent runs.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::Rig;
use crate::home::{Home, time};
use crate::sample::{interleave, ms_since};
use crate::table::Figure::{Count, Ms};
use crate::table::{Table, Target};

const GUARD: [&str; 4] = ["hook", "guard", "--host", "codex"];
const EVENT: &str = "event.json";
const FILES: usize = 50_000;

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
    in_a_large_repository(rig, table)
}

fn in_a_large_repository(rig: &Rig, table: &mut Table) -> Result<()> {
    let home = Home::new(rig)?;
    let path = std::env::var_os("PATH").context("Git must be on PATH")?;
    let in_project = |program: &Path, arguments: &[&str]| {
        let mut command = home.command(program, arguments);
        command.env("PATH", &path).current_dir(home.path("shop"));
        command
    };
    let git = |line: &str| {
        let arguments: Vec<&str> = line.split(' ').collect();
        time(&mut in_project("git".as_ref(), &arguments), "")
    };
    let check = |line: &str, decision: &str| {
        let arguments = ["guard", "check", "--json", line];
        let proof = format!("\"decision\": \"{decision}\"");
        time(&mut in_project(&rig.justaskme, &arguments), &proof)
    };
    fill(&home.path("shop/src"), FILES)?;
    fill(&home.path("shop/small/node_modules"), FILES / 25)?;
    fill(&home.path("shop/large/node_modules"), FILES)?;
    home.write("shop/.gitignore", "node_modules/\n")?;
    home.write(
        ".gitconfig",
        "[user]\nname = Li\nemail = li@example.com\n[gc]\nauto = 0\n",
    )?;
    // Git reads a file in full each time if it is no older than the index.
    std::thread::sleep(std::time::Duration::from_secs(1));
    for line in ["init -q", "add .", "commit -q -m Start"] {
        git(line)?;
    }
    home.write("shop/src/0/0.js", "A day's work.")?;

    let large = || check("rm -rf large/node_modules", "pass");
    let small = || check("rm -rf small/node_modules", "pass");
    let [large, small] = interleave(rig.rounds, [&large, &small])?.map(|run| Ms(run.median()));
    let measure = "Judging `rm -rf node_modules`, of 50,000 files";
    table.beside(measure, large, ("of 2,000", small), Target::Ratio(1.2));

    let status = || git("status");
    let delete = || check("rm -rf src", "hold");
    let reset = || check("git reset --hard", "hold");
    let clean = || check("git clean -fd", "pass");
    let runs = interleave(rig.rounds, [&status, &delete, &reset, &clean])?;
    let [status, verdicts @ ..] = runs.map(|run| run.median());
    let slowest = Ms(verdicts.into_iter().fold(0.0, f64::max));
    let measure = "The slowest verdict in a repository of 50,000 files";
    table.beside(
        measure,
        slowest,
        ("`git status`", Ms(status)),
        Target::Ratio(2.0),
    );
    Ok(())
}

/// Makes this many files, 25 to a folder.
fn fill(folder: &Path, files: usize) -> Result<()> {
    for number in 0..files {
        let package = folder.join((number / 25).to_string());
        fs::create_dir_all(&package)?;
        fs::write(package.join(format!("{number}.js")), "export {};\n")?;
    }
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
