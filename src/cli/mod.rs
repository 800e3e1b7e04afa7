//! The command line: one file a command, and the only code that prints.

mod acp;
mod answer;
mod ask;
mod backups;
mod changes;
mod completions;
mod config;
mod doctor;
#[cfg(feature = "feishu")]
mod feishu;
mod history;
mod inbox;
mod install;
mod output;
mod restore;
mod serve;
#[cfg(test)]
mod tests;
mod tui;
mod uninstall;

use clap::{Parser, Subcommand};

use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::settings::Loaded;
use output::Output;

const EXAMPLES: &str = "\
Examples:
  justaskme install                  Set up Codex
  justaskme install --all            Set up every agent found on this machine
  justaskme ask confirm 'Ship it?'   Try a question, with no agent
  justaskme inbox                    Answer all your agents from one terminal
  justaskme doctor                   Find out why no card appears";

/// Lets a coding agent ask you a question and wait for the answer
#[derive(Parser)]
#[command(name = "justaskme", bin_name = "justaskme", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Set up or upgrade justaskme in your agents
    Install(install::Args),
    /// Install, and retire the Node and Python JustAskMe
    Migrate(install::MigrateArgs),
    /// Take out what install put in
    Uninstall(uninstall::Args),
    /// Find out why cards do not appear
    Doctor(doctor::Args),
    /// List the backups of your files
    Backups(backups::Args),
    /// Undo what one command changed
    Restore(restore::Args),
    /// Show or change settings
    Config(config::Args),
    /// Answer open questions from all your agents
    Inbox(inbox::Args),
    /// Answer one open question
    Answer(answer::Args),
    /// Ask a question from a script
    Ask(ask::Args),
    /// Show past questions and how they ended
    History(history::Args),
    /// Get questions as cards in Feishu or Lark
    #[cfg(feature = "feishu")]
    Feishu(feishu::Args),
    /// Run the MCP server on stdio (your agent does this)
    #[command(after_help = serve::EXAMPLES)]
    Serve,
    /// Give an ACP agent its question tool in an editor that has no forms
    Acp(acp::Args),
    /// Print shell completions
    Completions(completions::Args),
}

pub fn run() -> std::process::ExitCode {
    let env = &Env::capture();
    let cli = match parse(env) {
        Ok(cli) => cli,
        Err(error) => return report_usage(&error).into(),
    };
    let output = Output { json: cli.json };
    crate::disk::Lock::announce_waits(output::waiting_for_lock);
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
        #[cfg(feature = "feishu")]
        Command::Feishu(args) => feishu::run(args, env, output),
        Command::Serve => serve::run(env),
        Command::Acp(args) => acp::run(args, env),
        Command::Completions(args) => Ok(completions::run(args)),
    };
    let is_stderr_read = crate::logger::flush();
    let exit = result.unwrap_or_else(|error| {
        let failure = Failure::of(&error);
        if is_stderr_read || output.json {
            output.failure(&failure);
        }
        failure.exit
    });
    exit.into()
}

fn parse(env: &Env) -> Result<Cli, clap::Error> {
    // Hosts wait for this one, and building the parser would be a large part of its start-up.
    if std::env::args_os().skip(1).eq(["serve"]) {
        let (command, json) = (Command::Serve, false);
        return Ok(Cli { command, json });
    }
    let setting = Loaded::read(env).settings.language;
    let is_explicit = setting.explicit().is_some();
    setting.resolve(env).set_for_person(is_explicit);
    Cli::try_parse()
}

fn report_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() {
        let _ = error.print();
        return Exit::Done;
    }
    let mut ours = std::env::args_os().take_while(|argument| argument != "--");
    if ours.any(|argument| argument == "--json") {
        let rendered = error.to_string();
        let cause = rendered.split("\n\n").next().unwrap_or_default();
        let message = crate::text::one_line(cause.trim_start_matches("error: "));
        Output { json: true }.failure(&Failure::usage(message, "Run it with --help."));
    } else {
        let _ = error.print();
    }
    Exit::Usage
}
