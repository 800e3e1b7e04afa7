//! Opening an address in the person's browser, never through a shell.

use std::path::Path;
use std::process::Command;

use crate::desktop::{Desktop, command, name_of, system32};
use crate::env::Env;
use crate::process::spawn_apart;
use crate::wording::{Text, common, page as words};

/// These need a terminal, and the agent is using it.
const TEXT_BROWSERS: [&str; 5] = ["elinks", "links", "lynx", "w3m", "www-browser"];

const EXPLORER: &str = "explorer.exe";

/// Resolves when an opener has succeeded, or with the cause when all have failed. One that is the
/// browser itself runs for long, and outlives this future.
pub async fn open(env: &Env, address: &str) -> Result<(), Text> {
    let mut failures = Vec::new();
    for opener in openers(env, address)? {
        let name = name_of(&opener);
        match async { spawn_apart(opener)?.wait().await }.await {
            // Explorer's exit code means nothing.
            Ok(status) if status.success() || name.contains(EXPLORER) => return Ok(()),
            Ok(status) => failures.push(words::opener_failed(name, status)),
            Err(error) => failures.push(words::opener_not_started(name, error)),
        }
    }
    Err(common::list(failures))
}

/// The installed ones, best first, or why there is none.
fn openers(env: &Env, address: &str) -> Result<Vec<Command>, Text> {
    let (found, if_none) = match (env.var("BROWSER"), Desktop::of(env)) {
        // Even over SSH: remote editors set it to a helper that reaches the person's machine.
        (Some(list), _) => (chosen(env, list, address), words::bad_browser_variable()),
        (None, Some(desktop)) => (usual(env, desktop, address), words::no_opener()),
        (None, None) if env.is_ssh() => (vec![], words::over_ssh()),
        (None, None) => (vec![], words::no_display()),
    };
    Some(found).filter(|all| !all.is_empty()).ok_or(if_none)
}

/// `BROWSER` is a list like `PATH`. An entry may have arguments, with `%s` for the address.
fn chosen(env: &Env, list: &str, address: &str) -> Vec<Command> {
    let read = |entry: &str| {
        // The program's path may hold spaces, so the longest start that names one wins.
        let ends = entry.rmatch_indices(' ').map(|(at, _)| at);
        [entry.len()].into_iter().chain(ends).find_map(|end| {
            let (program, rest) = entry.split_at(end);
            let mut arguments: Vec<_> = rest.split_whitespace().map(unquoted).collect();
            if !rest.contains("%s") {
                arguments.push("%s");
            }
            let arguments = arguments.iter().map(|word| word.replace("%s", address));
            command(env, unquoted(program), arguments)
        })
    };
    let is_graphical = |command: &Command| {
        let name = Path::new(command.get_program()).file_stem();
        !name.is_some_and(|name| TEXT_BROWSERS.iter().any(|text| name == *text))
    };
    let entries = list.split(if cfg!(windows) { ';' } else { ':' });
    entries.filter_map(read).filter(is_graphical).collect()
}

fn unquoted(word: &str) -> &str {
    word.trim().trim_matches(['"', '\''])
}

fn usual(env: &Env, desktop: Desktop, address: &str) -> Vec<Command> {
    let plain = |program| command(env, program, [address]);
    let windows = || {
        let arguments = ["url.dll,FileProtocolHandler", address];
        command(env, system32(env, "rundll32.exe"), arguments)
    };
    let openers = match desktop {
        Desktop::Mac => vec![plain("/usr/bin/open")],
        // Codex ends all that a server starts, and would so end the browser with all its tabs.
        // Explorer only hands the address to the running shell, which starts the browser.
        Desktop::Windows => {
            let explorer = system32(env, &format!(r"..\{EXPLORER}"));
            vec![command(env, explorer, [address]).or_else(windows)]
        }
        Desktop::Wsl => vec![windows(), plain("wslview"), plain("xdg-open")],
        Desktop::Linux => vec![
            plain("xdg-open"),
            command(env, "gio", ["open", address]),
            plain("x-www-browser"),
        ],
    };
    openers.into_iter().flatten().collect()
}
