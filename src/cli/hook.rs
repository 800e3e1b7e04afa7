//! `justaskme hook`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::output::{emit, escaped};
use crate::ask::AskContext;
use crate::channels::CHANNELS;
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::hook::Hook;
use crate::hooks::{self, HookCall, HookHost, HookReply, worker};
use crate::process;
use crate::settings::Loaded;
use crate::wording::hooks as words;

#[derive(clap::Args)]
pub struct Args {
    name: Hook,
    #[arg(long, value_name = "AGENT", default_value = "codex")]
    host: HookHost,
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run(args: Args, env: &Env) -> anyhow::Result<Exit> {
    if io::stdin().is_terminal() {
        return Err(Failure::usage(words::for_agents(), words::turn_on()).into());
    }
    let moved = args.home.as_ref().map(|folder| env.with_data_dir(folder));
    let env = moved.as_ref().unwrap_or(env);
    // An error's exit code would mean "go on" to one host and "block" to another.
    let reply = reply(&args, env)
        .unwrap_or_else(|error| hooks::reply_to_fault(args.name, &error.to_string()));
    if let Some(reply) = reply {
        // PowerShell may pass it on through the console's code page.
        emit(escaped(&reply.to_string(), |it| !it.is_ascii()));
    }
    Ok(Exit::Done)
}

fn reply(args: &Args, env: &Env) -> io::Result<HookReply> {
    let loaded = Loaded::read(env);
    if args.worker {
        let mut settings = loaded.settings.clone();
        if args.name == Hook::CheckIn {
            settings.timeout_ms = loaded.check_in_timeout_ms();
        }
        let line = io::stdin().lines().next().transpose()?.unwrap_or_default();
        let call = HookCall::read(args.host, &line)?;
        let asking = AskContext::new(env.clone(), settings, CHANNELS);
        return process::block_on(worker::work(args.name, &call, &asking)).map(|()| None);
    }
    let input = io::read_to_string(io::stdin())?;
    // PowerShell puts a byte order mark before what it pipes.
    let input = input.trim_start_matches('\u{feff}');
    match hooks::reply_at_once(
        args.name,
        &HookCall::read(args.host, input)?,
        &loaded.settings,
    ) {
        Some(reply) => Ok(reply),
        None => process::block_on(worker::delegate(input))?,
    }
}
