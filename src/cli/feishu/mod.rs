//! `justaskme feishu`

mod setup;

use std::sync::Arc;
use std::time::Duration;

use console::style;
use serde_json::{Value, json};

use super::output::{Output, note, say};
use crate::ask::AskContext;
use crate::ask::Channel;
use crate::channels::chat::feishu::FEISHU;
use crate::channels::{self, CHANNELS};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::question::{Outcome, Status};
use crate::settings::{self, Key, Loaded};
use crate::wording::feishu as words;
use crate::{logger, process};

/// No host is waiting for these commands to exit, so the card's ending gets time to arrive.
const CLOSING_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Setup(setup::Args),
    Test {
        #[arg(long, value_name = "TIME", default_value = "3m")]
        #[arg(value_parser = super::ask::flags::parse_timeout)]
        timeout: Duration,
    },
    Off,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let settings = Loaded::read(env).settings;
    logger::init(settings.log);
    let asking = AskContext::new(env.clone(), settings, CHANNELS);
    match args.command {
        Command::Setup(args) => setup::run(args, &asking, output)?,
        Command::Test { timeout } => test(&asking, timeout, output)?,
        Command::Off => turn_off(env, output)?,
    }
    Ok(Exit::Done)
}

fn test(asking: &Arc<AskContext>, timeout: Duration, output: Output) -> anyhow::Result<()> {
    let outcome = process::block_on(async {
        let on_sent = || note(words::waiting_for_tap());
        let outcome = FEISHU
            .try_card(asking, timeout, on_sent, process::stop_signal())
            .await;
        asking.close_within(CLOSING_TIME).await;
        outcome
    })??;
    judge(&outcome)?;
    output.report(&json!({"ok": true}), || {
        say(style(words::works().shown()).green());
    });
    Ok(())
}

/// Any button proves that taps arrive.
fn judge(outcome: &Outcome) -> Result<(), Failure> {
    let (message, fix) = match outcome.status() {
        _ if outcome.via == FEISHU.via() => return Ok(()),
        Status::Timeout => (words::no_tap(), words::check_callbacks()),
        _ => (
            words::test_ended(channels::ending(outcome)),
            words::tap_next_time(),
        ),
    };
    Err(Failure::new("feishu_no_tap", message, fix))
}

fn turn_off(env: &Env, output: Output) -> Result<(), Failure> {
    let names = ["feishu.app_id", "feishu.receiver", "feishu.app_secret"];
    let changed = store(env, names.map(|name| (name, None)))?;
    output.report(&json!({"ok": true, "changed": changed}), || {
        say(if changed {
            words::is_off()
        } else {
            words::already_off()
        });
    });
    Ok(())
}

fn store<'a>(
    env: &Env,
    values: impl IntoIterator<Item = (&'a str, Option<Value>)>,
) -> Result<bool, Failure> {
    let keyed = |(name, value)| Some((Key::named(name)?, value));
    settings::store(env, &Vec::from_iter(values.into_iter().filter_map(keyed)))
}
