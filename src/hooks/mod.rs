//! The hosts' hooks as a way in: a host describes a moment on stdin, and reads a reply on stdout.
//!
//! A hook that has nothing to ask replies at once. One that asks does so in a `worker`.

mod action;
pub mod approvals;
pub mod check_in;
mod desk;
pub mod hold;
mod offer;
pub mod record;
mod wait;
pub mod worker;

use std::io::{self, Read};

use crate::hosts::hook_call::HookCall;

/// What a hook prints. `None` leaves the matter to the host.
pub type HookReply = Option<serde_json::Value>;

const LARGEST_INPUT_MIB: u64 = 4;

/// What the host sends, which must be within the limit.
pub fn read_input() -> io::Result<String> {
    let (mut bytes, limit) = (Vec::new(), LARGEST_INPUT_MIB << 20);
    if io::stdin().take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        // A host that cannot write all of its call may never read the reply.
        io::copy(&mut io::stdin().take(1 << 30), &mut io::sink())?;
        let cause = format!("the call is over the limit of {LARGEST_INPUT_MIB} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    // PowerShell puts a byte order mark before what it pipes.
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .into())
}
