//! `justaskme feishu`

mod setup;

use std::sync::Arc;
use std::time::Duration;

use console::style;
use serde_json::{Value, json};

use super::output::{Output, note, say};
use crate::ask::Desk;
use crate::ask::channels::feishu;
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::question::{Language, Outcome, Status, Via};
use crate::settings::{self, Key, Loaded};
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
    let desk = Desk::new(env.clone(), settings);
    match args.command {
        Command::Setup(args) => setup::run(args, &desk, output)?,
        Command::Test { timeout } => test(&desk, timeout, output)?,
        Command::Off => turn_off(env, output)?,
    }
    Ok(Exit::Done)
}

fn test(desk: &Arc<Desk>, timeout: Duration, output: Output) -> anyhow::Result<()> {
    let outcome = process::block_on(async {
        let on_sent = || note("A card is in your chat with the bot. Waiting for your tap…");
        let outcome = feishu::try_card(desk, timeout, on_sent, process::stop_signal()).await;
        desk.close_within(CLOSING_TIME).await;
        outcome
    })??;
    judge(&outcome)?;
    output.report(&json!({"ok": true}), || {
        say(format_args!(
            "{} Your tap arrived.",
            style("Feishu works.").green()
        ));
    });
    Ok(())
}

/// Any button proves that taps arrive.
fn judge(outcome: &Outcome) -> Result<(), Failure> {
    let (message, fix) = match outcome.status() {
        _ if outcome.via == Via::Feishu => return Ok(()),
        Status::Timeout => (
            "no tap arrived in time".to_owned(),
            "If the tap showed error 200340, set Callbacks to long connection in the developer \
             console, add card.action.trigger and publish a version. If it showed another error \
             or none, check that no other machine or program uses this app.",
        ),
        _ => (
            format!("the test was {}", outcome.ending(Language::English)),
            "Run it again, and tap the card.",
        ),
    };
    Err(Failure::new("feishu_no_tap", message, fix))
}

fn turn_off(env: &Env, output: Output) -> Result<(), Failure> {
    let names = ["feishu.app_id", "feishu.receiver", "feishu.app_secret"];
    let changed = store(env, names.map(|name| (name, None)))?;
    output.report(&json!({"ok": true, "changed": changed}), || {
        say(if changed {
            "Feishu is off, and its secret is deleted. The app stays until you delete it in the \
             developer console."
        } else {
            "Feishu is not set up; nothing to do."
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
