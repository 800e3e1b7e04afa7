//! What we know of the host that made a call.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProtocolVersion;
use rmcp::service::RequestContext;
use serde_json::Value;

use crate::hosts::forms::McpClient;
use crate::{hosts, text};

#[derive(Clone, Debug)]
pub struct Caller {
    pub name: String,
    pub client: &'static McpClient,
    is_known: bool,
    pub declares_forms: bool,
    pub declares_links: bool,
    /// It takes titled options and arrays, which came with MCP 2025-11-25.
    pub has_rich_forms: bool,
    /// MCP 2026-07-28: a form goes back as a result, and the client calls again.
    pub uses_rounds: bool,
    pub thread: Option<String>,
    /// Codex says which turn this is and who started it.
    turn: Value,
}

impl Caller {
    pub fn of(context: &RequestContext<RoleServer>) -> Self {
        let client = context
            .client_info()
            .map(|info| info.name)
            .unwrap_or_default();
        let known = hosts::client(&client);
        let revision = context
            .protocol_version()
            .unwrap_or(ProtocolVersion::V_2025_06_18);
        let elicitation = context
            .client_capabilities()
            .and_then(|all| all.elicitation);
        let (form, url) = (elicitation.as_ref()).map_or((false, false), |modes| {
            (modes.form.is_some(), modes.url.is_some())
        });
        let meta = |key: &str| context.meta.get(key).cloned().unwrap_or_default();
        Self {
            name: match text::one_line(known.map_or(&client, |known| known.title)) {
                name if name.is_empty() => "An agent".to_owned(),
                name => text::shorten(&name, 40),
            },
            client: known.unwrap_or(&McpClient::UNKNOWN),
            is_known: known.is_some(),
            // An empty capability means forms.
            declares_forms: form || (elicitation.is_some() && !url),
            declares_links: url,
            has_rich_forms: form || revision.as_str() >= ProtocolVersion::V_2025_11_25.as_str(),
            uses_rounds: !revision.has_initialize(),
            thread: meta("threadId").as_str().map(str::to_owned),
            turn: meta("x-codex-turn-metadata"),
        }
    }

    pub fn turn_id(&self) -> Option<&str> {
        self.turn["turn_id"].as_str()
    }

    /// `codex exec` declares forms but has nobody to show them to.
    pub fn is_unattended(&self) -> bool {
        self.turn["turn_trigger"] == "exec"
    }

    pub fn shows_forms(&self) -> bool {
        self.declares_forms && !self.is_unattended()
    }

    /// Whether a person is evidently using this host, though it shows them no form.
    pub fn has_person_without_form(&self) -> bool {
        if self.client.reports_turns {
            self.turn["turn_trigger"] == "user"
        } else {
            self.is_known && !self.declares_forms
        }
    }

    /// Why this host is sent no form, and the cure.
    pub fn why_no_form(&self) -> String {
        let cause = if self.is_unattended() {
            "`codex exec` cannot show cards; the interactive `codex` can.".to_owned()
        } else {
            format!("{} shows no forms.", self.name)
        };
        format!("{cause} {OTHER_CHANNELS}")
    }

    /// What a form that came straight back probably means, and the cure.
    pub fn why_rejected(&self, action: &str, after: Duration) -> String {
        let cure = self.client.cure_for_rejections;
        format!(
            "{} sent `{action}` after {} ms, so it probably never showed the card (a guess from \
             the timing). {cure} {OTHER_CHANNELS}",
            self.name,
            after.as_millis()
        )
    }
}

const OTHER_CHANNELS: &str = "With `fallback` at `auto`, the user can also answer by keeping \
    `justaskme inbox` open in a terminal; at `http`, in a browser.";
