//! `justaskme guard`

use std::path::PathBuf;

use serde::Serialize;

use super::output::{Output, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::guard::{self, Decision, Judgement, Scene, Shell};
use crate::settings::Loaded;
use crate::wording::guard as words;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Check {
        command: String,
        #[arg(long, value_name = "DIR")]
        cwd: Option<PathBuf>,
        #[arg(long)]
        shell: Option<Shell>,
    },
    List,
    Forget {
        #[arg(required_unless_present = "all")]
        id: Vec<String>,
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
}

#[derive(Serialize)]
struct Report<'a> {
    decision: Decision,
    confirm_word: Option<&'a str>,
    every_target_known: bool,
    #[serde(flatten)]
    judgement: &'a Judgement,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    match args.action {
        Action::Check {
            command,
            cwd,
            shell,
        } => check(&command, cwd, shell, env, output),
        Action::List => super::always::list(env, output),
        Action::Forget { id, all } => super::always::forget(&id, all, env, output),
    }
}

fn check(
    command: &str,
    cwd: Option<PathBuf>,
    shell: Option<Shell>,
    env: &Env,
    output: Output,
) -> anyhow::Result<Exit> {
    let folder = env.cwd().join(cwd.unwrap_or_default());
    if !folder.is_dir() {
        let cause = words::no_folder(folder.display());
        return Err(Failure::usage(cause, words::name_a_folder()).into());
    }
    let rules = Loaded::read(env).guard_rules(env);
    let usual = if cfg!(windows) {
        Shell::Unknown
    } else {
        Shell::Posix
    };
    let scene = Scene {
        env,
        shell: shell.unwrap_or(usual),
        folder: &folder,
        is_folder_sure: true,
        project: if folder.starts_with(env.cwd()) {
            env.cwd()
        } else {
            &folder
        },
        ask: &rules.ask,
        allow: &rules.allow,
    };
    let judgement = guard::judge(command, &scene);
    let report = Report {
        decision: judgement.decision(),
        confirm_word: judgement.confirm_word(),
        every_target_known: judgement.is_every_target_known(),
        judgement: &judgement,
    };
    output.report(&report, || {
        let (heading, why) = match report.decision {
            Decision::Pass => (words::passes(), judgement.why_safe()),
            Decision::Hold => (words::is_held(), judgement.card()),
            Decision::Refuse => (words::is_refused(), judgement.card()),
        };
        say(heading);
        for line in why.shown().lines() {
            say(line);
        }
        if let (Decision::Hold, Some(word)) = (report.decision, report.confirm_word) {
            say(words::needs_word(word));
        }
    });
    Ok(Exit::Done)
}
