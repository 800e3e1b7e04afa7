//! The agent and its descendants as a process group.

use std::io;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};

/// Leads the group, and kills it when its input ends: that is, even if the bridge is killed.
const GUARD: &str = "trap '' TERM; read -r _; kill -s KILL 0";

/// Dropping it kills them all.
pub struct ProcessTree {
    group: Option<Pid>,
    _guard: Option<Child>,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut guard = Command::from(crate::process::quiet_command("/bin/sh"));
        guard.args(["-c", GUARD]).env_clear().stdin(Stdio::piped());
        // With no shell, the agent leads the group itself.
        let guard = guard.process_group(0).spawn().ok();
        let id = |child: &Child| i32::try_from(child.id()?).ok();
        let leader = guard.as_ref().and_then(id);
        let child = command.process_group(leader.unwrap_or(0)).spawn()?;
        let tree = Self {
            group: leader.or(id(&child)).and_then(Pid::from_raw),
            _guard: guard,
        };
        Ok((child, tree))
    }

    pub fn ask_to_stop(&self) {
        self.signal(Signal::TERM);
    }

    fn signal(&self, signal: Signal) {
        if let Some(group) = self.group {
            let _ = kill_process_group(group, signal);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}
