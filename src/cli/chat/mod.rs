//! `justaskme feishu`, `justaskme telegram` and `justaskme slack`

mod feishu;
mod setup;
mod slack;
mod telegram;
mod when;

use std::sync::Arc;
use std::time::Duration;

use console::style;
use serde_json::{Value, json};

pub use feishu::Feishu;
pub use slack::Slack;
pub use telegram::Telegram;

use super::output::{Output, note, say};
use crate::ask::{AskContext, Channel};
use crate::channels::chat::Chat;
use crate::channels::{self, CHANNELS};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::question::{Outcome, Status};
use crate::settings::{Key, Loaded};
use crate::wording::chat as words;
use crate::{logger, process};
use setup::Setup;
use when::When;

/// No host is waiting for these commands to exit, so the card's ending gets time to arrive.
const CLOSING_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args<S: Setup> {
    #[command(subcommand)]
    command: Command<S>,
}

#[derive(clap::Subcommand)]
enum Command<S: Setup> {
    Setup {
        #[command(flatten)]
        args: S,
        #[arg(long)]
        when: Option<When>,
    },
    Test {
        #[arg(long, value_name = "TIME", default_value = "3m")]
        #[arg(value_parser = super::ask::flags::parse_timeout)]
        timeout: Duration,
    },
    Off,
}

pub fn run<S: Setup>(args: Args<S>, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let settings = Loaded::read(env).settings;
    logger::init(settings.log);
    let asking = AskContext::new(env.clone(), settings, CHANNELS);
    match args.command {
        Command::Setup { args, when } => setup::run(args, when, &asking, output)?,
        Command::Test { timeout } => test(S::CHAT, &asking, timeout, output)?,
        Command::Off => turn_off(S::CHAT, env, output)?,
    }
    Ok(Exit::Done)
}

fn test(
    chat: &'static Chat,
    asking: &Arc<AskContext>,
    timeout: Duration,
    output: Output,
) -> anyhow::Result<()> {
    let outcome = process::block_on(async {
        let on_sent = || note(words::waiting_for_tap());
        let outcome = chat
            .try_card(asking, timeout, on_sent, process::stop_signal())
            .await;
        asking.close_within(CLOSING_TIME).await;
        outcome
    })??;
    judge(chat, &outcome)?;
    output.report(&json!({"ok": true}), || {
        say(style(words::works((chat.words.name)()).shown()).green());
    });
    Ok(())
}

/// Any button proves that taps arrive.
fn judge(chat: &Chat, outcome: &Outcome) -> Result<(), Failure> {
    let (message, fix) = match outcome.status() {
        _ if outcome.via == chat.via() => return Ok(()),
        Status::Timeout => (words::no_tap(), (chat.words.lost_tap)()),
        _ => (
            words::test_ended(channels::ending(outcome)),
            words::tap_next_time(),
        ),
    };
    Err(Failure::new(chat.codes.no_tap, message, fix))
}

fn turn_off(chat: &Chat, env: &Env, output: Output) -> Result<(), Failure> {
    let changed = store(env, chat.keys.iter().map(|&name| (name, None)))?;
    output.report(&json!({"ok": true, "changed": changed}), || {
        say(if changed {
            (chat.words.is_off)()
        } else {
            words::already_off((chat.words.name)())
        });
    });
    Ok(())
}

fn store<'a>(
    env: &Env,
    values: impl IntoIterator<Item = (&'a str, Option<Value>)>,
) -> Result<bool, Failure> {
    let keyed = |(name, value)| Some((Key::named(name)?, value));
    super::config::store(env, &Vec::from_iter(values.into_iter().filter_map(keyed)))
}
