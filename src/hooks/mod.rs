//! The hosts' hooks as a way in: a host describes a moment on stdin, and reads a reply on stdout.
//!
//! A hook that has nothing to ask replies at once. One that asks does so in a `worker`.

mod approvals;
mod call;
mod check_in;
mod desk;
pub mod guard;
mod hold;
mod permission;
mod record;
mod turn;
mod wait;
pub mod worker;

use std::sync::Arc;

use serde_json::Value;

use crate::ask::AskContext;
use crate::hook::Hook;
use crate::settings::Settings;
pub use call::{HookCall, HookHost};

/// What a hook prints. `None` leaves the matter to the host.
pub type HookReply = Option<Value>;

/// The reply, if it needs nobody. It opens no file.
pub fn reply_at_once(hook: Hook, call: &HookCall, settings: &Settings) -> Option<HookReply> {
    match hook {
        _ if call.event != hook.event() => Some(None),
        Hook::Guard => hold::reason(call, settings).is_none().then_some(None),
        Hook::Record => Some(record::reply(call)),
        Hook::Approvals | Hook::CheckIn => None,
    }
}

/// The reply of a hook that failed. The hosts would let the command run, so the guard says no.
pub fn reply_to_fault(hook: Hook, cause: &str) -> HookReply {
    (hook == Hook::Guard).then(|| hold::refusal_for_fault(cause))
}

async fn ask(hook: Hook, call: &HookCall, asking: &Arc<AskContext>) -> HookReply {
    match hook {
        Hook::Guard => hold::reply(call, asking).await,
        Hook::Approvals => approvals::reply(call, asking).await,
        Hook::CheckIn => check_in::reply(call, asking).await,
        Hook::Record => record::reply(call),
    }
}
