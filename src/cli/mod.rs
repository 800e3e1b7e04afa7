//! The command line: one file a command, and the only code that prints.

mod acp;
mod allow_cards;
mod always;
mod answer;
mod ask;
mod away;
mod backups;
mod changes;
#[cfg(feature = "chats")]
mod chat;
mod completions;
mod config;
mod doctor;
mod guard;
mod help;
mod history;
mod hook;
mod inbox;
mod install;
mod output;
mod project;
mod remembered;
mod restore;
mod restore_work;
mod serve;
#[cfg(test)]
mod tests;
mod uninstall;

use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};

use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::settings::Loaded;
use output::Output;

// The words for each command and argument are in `wording::help`.
#[derive(Parser)]
#[command(name = "justaskme", bin_name = "justaskme", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Install(install::Args),
    Migrate(install::MigrateArgs),
    Uninstall(uninstall::Args),
    Doctor(doctor::Args),
    Backups(backups::Args),
    Restore(restore::Args),
    Config(config::Args),
    Inbox(inbox::Args),
    Answer(answer::Args),
    Ask(ask::Args),
    History(history::Args),
    Away(away::Args),
    Guard(guard::Args),
    #[cfg(feature = "chats")]
    Feishu(chat::Args<chat::Feishu>),
    #[cfg(feature = "chats")]
    Telegram(chat::Args<chat::Telegram>),
    #[cfg(feature = "chats")]
    Slack(chat::Args<chat::Slack>),
    Serve,
    Acp(acp::Args),
    Hook(hook::Args),
    Completions(completions::Args),
    #[command(hide = true, alias = "update")]
    Upgrade,
}

impl Command {
    /// Whether a person runs it day by day. The rest are run by programs, or see to the install.
    fn is_everyday(&self) -> bool {
        match self {
            Self::Backups(_) | Self::Config(_) | Self::History(_) | Self::Away(_) => true,
            Self::Inbox(_) | Self::Answer(_) | Self::Ask(_) | Self::Upgrade => true,
            #[cfg(feature = "chats")]
            Self::Feishu(_) | Self::Telegram(_) | Self::Slack(_) => true,
            _ => false,
        }
    }
}

pub fn run() -> ExitCode {
    let env = &Env::capture();
    crate::wording::command::spell_with(|| crate::invocation::spelling(&Env::capture()));
    crate::disk::Lock::announce_waits(output::waiting_for_lock);
    // Hosts wait for this one, and building the parser would be a large part of its start-up.
    if std::env::args_os().skip(1).eq(["serve"]) {
        return finish(serve::run(env), Output { json: false }, None);
    }
    parse_and_run(env)
}

// Inlined, its large stack frame would be part of every server's memory.
#[inline(never)]
fn parse_and_run(env: &Env) -> ExitCode {
    let cli = match parse(env) {
        Ok(cli) => cli,
        Err(error) => {
            let as_hook = error.use_stderr().then(|| hook::stand_aside(env)).flatten();
            return as_hook.unwrap_or_else(|| help::report(&error)).into();
        }
    };
    let output = Output { json: cli.json };
    let may_remind = cli.command.is_everyday() && !cli.json;
    let result = match cli.command {
        Command::Install(args) => install::run(args, env, output),
        Command::Migrate(args) => install::migrate(args, env, output),
        Command::Uninstall(args) => uninstall::run(args, env, output),
        Command::Doctor(args) => doctor::run(args, env, output),
        Command::Backups(args) => backups::run(args, env, output),
        Command::Restore(args) => restore::run(args, env, output),
        Command::Config(args) => config::run(args, env, output),
        Command::Inbox(args) => inbox::run(args, env, output),
        Command::Answer(args) => answer::run(args, env, output),
        Command::Ask(args) => ask::run(args, env, output),
        Command::History(args) => history::run(args, env, output),
        Command::Away(args) => away::run(args, env, output),
        Command::Guard(args) => guard::run(args, env, output),
        #[cfg(feature = "chats")]
        Command::Feishu(args) => chat::run(args, env, output),
        #[cfg(feature = "chats")]
        Command::Telegram(args) => chat::run(args, env, output),
        #[cfg(feature = "chats")]
        Command::Slack(args) => chat::run(args, env, output),
        Command::Serve => serve::run(env),
        Command::Acp(args) => acp::run(args, env),
        Command::Hook(args) => hook::run(args, env),
        Command::Completions(args) => Ok(completions::run(args)),
        Command::Upgrade => Err(help::how_to_upgrade().into()),
    };
    finish(result, output, may_remind.then_some(env))
}

/// Reports a failure. With `reminder`, it also says if an upgrade has not reached the agents.
fn finish(result: anyhow::Result<Exit>, output: Output, reminder: Option<&Env>) -> ExitCode {
    let is_stderr_read = crate::logger::flush();
    let exit = result.unwrap_or_else(|error| {
        let failure = Failure::of(&error);
        if is_stderr_read || output.json {
            output.failure(&failure);
        }
        failure.exit
    });
    if let Some(env) = reminder.filter(|_| is_stderr_read) {
        install::remind_of_upgrade(env);
    }
    exit.into()
}

fn parse(env: &Env) -> Result<Cli, clap::Error> {
    let setting = Loaded::read(env).settings.language;
    let is_explicit = setting.explicit().is_some();
    setting.resolve(env).set_for_person(is_explicit);
    Cli::from_arg_matches_mut(&mut help::in_english().try_get_matches()?)
}
