//! The project's remembered decisions, as the model is given them.
//!
//! Codex starts a server for each thread, and gets them in the instructions. A host that keeps one
//! server gets them in a tool's description, because it can be told to list the tools again.

use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProtocolVersion;
use rmcp::service::RequestContext;

use super::caller::Caller;
use super::tools;
use crate::ask::AskContext;
use crate::ask::memory::{self, Memory};
use crate::process::lock;

/// No shorter than the step in which some disks keep a folder's time.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

pub struct Briefing {
    asking: Arc<AskContext>,
    text: Mutex<Option<String>>,
    following: Once,
}

impl Briefing {
    pub fn read(asking: &Arc<AskContext>) -> Arc<Self> {
        Arc::new(Self {
            asking: asking.clone(),
            text: Mutex::new(memory::briefing(&asking.env)),
            following: Once::new(),
        })
    }

    pub fn instructions(&self, context: &RequestContext<RoleServer>) -> String {
        let text = lock(&self.text);
        tools::instructions(text.as_deref().filter(|_| self.is_in_instructions(context)))
    }

    pub fn for_description(&self, context: &RequestContext<RoleServer>) -> Option<String> {
        let text = lock(&self.text).clone();
        text.filter(|_| !self.is_in_instructions(context))
    }

    fn is_in_instructions(&self, context: &RequestContext<RoleServer>) -> bool {
        Caller::of(context, &self.asking.env)
            .client
            .has_fresh_instructions
    }

    /// Keeps the description true from now on, and tells the host of each change. A server whose user has
    /// never had anything remembered gets no timer.
    pub fn follow(self: &Arc<Self>, context: &RequestContext<RoleServer>) {
        let memory = self.asking.data_dir().map(|dir| Memory::in_data_dir(&dir));
        let Some(memory) = memory.filter(|memory| !memory.is_unused()) else {
            return;
        };
        if self.is_in_instructions(context) {
            return;
        }
        // From MCP 2026-07-28 on, a server sends nothing unasked.
        let version = context.protocol_version();
        let takes_notices = version.as_ref().is_none_or(ProtocolVersion::has_initialize);
        let (this, peer) = (self.clone(), context.peer.clone());
        let follow = async move {
            let mut times = [None; 2];
            loop {
                tokio::time::sleep(LOOK_AGAIN).await;
                // Read twice for each time, because a second change may have got the same one.
                let time = memory.changed_at();
                if times != [time; 2] && this.refresh() && takes_notices {
                    let _ = peer.notify_tool_list_changed().await;
                }
                times = [times[1], time];
            }
        };
        self.following.call_once(|| drop(tokio::spawn(follow)));
    }

    /// True if the text has changed.
    fn refresh(&self) -> bool {
        let text = memory::briefing(&self.asking.env);
        std::mem::replace(&mut *lock(&self.text), text.clone()) != text
    }
}
