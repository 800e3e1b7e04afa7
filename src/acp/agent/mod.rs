//! The agent's process, and all that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::wording::asking as words;
use tree::ProcessTree;

/// Between asking the agent to stop and killing it.
const LAST_CHANCE: Duration = Duration::from_secs(1);
/// How a shell, npx or Node's own handler reports a SIGTERM.
const TERMINATED: i32 = 143;

pub struct Agent {
    pub name: String,
    child: Child,
    tree: ProcessTree,
}

impl Agent {
    /// Its stderr is ours.
    pub fn start(
        env: &Env,
        command: &[OsString],
    ) -> Result<(Self, ChildStdin, ChildStdout), Failure> {
        let [program, arguments @ ..] = command else {
            return Err(Failure::usage(words::no_agent(), words::see_help()));
        };
        // Windows finds an npm `.cmd` shim only by its full name.
        let mut command = Command::new(env.which(program).unwrap_or_else(|| program.into()));
        command.args(arguments).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let failure = |error| cannot_start(Path::new(program), &error);
        let (mut child, tree) = ProcessTree::spawn(&mut command).map_err(failure)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(|| failure(io::ErrorKind::BrokenPipe.into()))?;
        let name = Path::new(program).file_name().unwrap_or(program);
        let agent = Self {
            name: name.to_string_lossy().into_owned(),
            child,
            tree,
        };
        Ok((agent, input, output))
    }

    pub async fn exited(&mut self) {
        let _ = self.child.wait().await;
    }

    /// Ends whatever still runs. Dying because we asked is no failure.
    pub async fn finish(mut self) -> Result<(), Failure> {
        let own_ending = self.child.try_wait().ok().flatten();
        self.tree.ask_to_stop();
        let asked = tokio::time::timeout(LAST_CHANCE, self.child.wait()).await;
        drop(self.tree);
        let _ = self.child.kill().await;
        let is_its_own =
            |status: &ExitStatus| cfg!(unix) && !matches!(status.code(), None | Some(TERMINATED));
        let last_ending = asked.ok().and_then(Result::ok).filter(is_its_own);
        match own_ending.or(last_ending) {
            Some(status) if !status.success() => Err(crashed(&self.name, status)),
            _ => Ok(()),
        }
    }
}

fn cannot_start(program: &Path, error: &io::Error) -> Failure {
    let program = program.display();
    if error.kind() == io::ErrorKind::NotFound {
        return Failure::new(
            "agent_not_found",
            words::agent_not_found(program),
            words::install_agent(),
        );
    }
    Failure::new(
        "agent_failed",
        words::agent_not_started(program, error),
        words::try_agent(),
    )
}

fn crashed(name: &str, status: ExitStatus) -> Failure {
    let code = status.code();
    // As a shell reports a signal.
    #[cfg(unix)]
    let code = code.or(std::os::unix::process::ExitStatusExt::signal(&status).map(|n| 128 + n));
    let code = code.and_then(|code| u8::try_from(code).ok());
    Failure::new(
        "agent_failed",
        words::agent_ended(name, status),
        words::read_agents_messages(),
    )
    .with_exit(code.map_or(Exit::Failed, Exit::Child))
}
