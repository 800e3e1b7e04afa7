//! A hook's call as the action that it is about.

use super::HookCall;
use crate::env::Env;
use crate::guard::Shell;
use crate::permit::{Action, Gate};

pub fn of(call: &HookCall, gate: Gate, env: &Env) -> Action {
    let session = (call.host.read_session)(call, env);
    let shell = match call.tool_name.as_str() {
        "PowerShell" => Shell::PowerShell,
        _ if cfg!(windows) && !call.host.names_its_shell => Shell::Unknown,
        _ => Shell::Posix,
    };
    Action {
        gate,
        tool: call.tool_name.clone(),
        input: call.tool_input.clone(),
        command: call.command().map(Into::into),
        shell,
        folder: call.folder(env),
        is_folder_sure: session.tells_the_folder,
        project: session.project.unwrap_or_else(|| env.cwd().to_owned()),
        thread: session.thread,
    }
}
