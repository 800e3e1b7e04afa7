//! `justaskme acp`

use std::ffi::OsString;

use crate::acp::{self, Routing};
use crate::ask::AskContext;
use crate::channels::CHANNELS;
use crate::env::Env;
use crate::error::Exit;
use crate::settings::Loaded;

#[derive(clap::Args)]
#[command(override_usage = "justaskme acp [OPTIONS] -- <AGENT>...")]
pub struct Args {
    #[arg(long)]
    always: bool,
    #[arg(required = true, trailing_var_arg = true)]
    agent: Vec<OsString>,
}

pub fn run(args: Args, env: &Env) -> anyhow::Result<Exit> {
    let loaded = Loaded::read(env);
    crate::logger::start(&loaded);
    let routing = if args.always {
        Routing::Always
    } else {
        Routing::WhenEditorHasNoForms
    };
    let asking = AskContext::new(env.clone(), loaded.settings, CHANNELS);
    crate::process::block_on(acp::bridge(asking, &args.agent, routing))??;
    Ok(Exit::Done)
}
