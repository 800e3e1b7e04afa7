//! `justaskme acp`

use std::ffi::OsString;

use crate::acp::{self, Routing};
use crate::ask::Desk;
use crate::env::Env;
use crate::error::Exit;
use crate::settings::Loaded;

const EXAMPLES: &str = "\
Examples:
  justaskme acp -- claude-agent-acp
  justaskme acp -- qodercli --acp
  justaskme acp --always -- codex-acp

Give this to your editor as the agent's command. Questions then appear in your
browser, in `justaskme inbox` and, if it is set up, in Feishu.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(override_usage = "justaskme acp [OPTIONS] -- <AGENT>...")]
pub struct Args {
    /// Take the questions even from an editor that has forms of its own
    #[arg(long)]
    always: bool,
    /// The command that starts the agent, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    agent: Vec<OsString>,
}

pub fn run(args: Args, env: &Env) -> anyhow::Result<Exit> {
    let loaded = Loaded::read(env);
    crate::logger::init(loaded.settings.log);
    for problem in &loaded.problems {
        log::warn!("{problem}; ignoring it. {}", problem.fix.english());
    }
    let routing = if args.always {
        Routing::Always
    } else {
        Routing::WhenEditorHasNoForms
    };
    let desk = Desk::new(env.clone(), loaded.settings);
    crate::process::block_on(acp::bridge(desk, &args.agent, routing))??;
    Ok(Exit::Done)
}
