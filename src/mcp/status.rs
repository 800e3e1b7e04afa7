//! `human_input_status`

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde_json::{Value, json};

use super::caller::Caller;
use super::tools;
use crate::ask::{AskContext, Occasion, history, memory, rejections};
use crate::question::Via;
use crate::settings::Fallback;

pub fn report(asking: &AskContext, context: &RequestContext<RoleServer>, verbose: bool) -> Value {
    let settings = &asking.settings;
    let host = Caller::of(context, &asking.env).under(settings);
    let mut names: Vec<_> = tools::offered(settings)
        .iter()
        .map(ToString::to_string)
        .collect();
    names.push(tools::STATUS_TOOL.into());
    let rejections = asking.data_dir().map(|folder| rejections::recent(&folder));
    let mut report = json!({
        "server": "justaskme",
        "version": crate::VERSION,
        "client_supports_form_elicitation": host.declares_forms,
        "client_supports_url_elicitation": host.declares_links,
        "client_version": context.client_info(),
        "fallback_mode": settings.fallback,
        "timeout_ms": settings.timeout_ms,
        "multi_select_mode": settings.multiselect_mode,
        "auto_reject_threshold_ms": settings.auto_reject_ms,
        "tools": names,
        "channels": usable_channels(asking, &host),
        "recent_auto_rejections": rejections.unwrap_or_default(),
    });
    if verbose {
        report["client_capabilities"] = json!(context.client_capabilities());
        report["effective_config"] = json!(settings);
        // A host may keep the decisions as they were when the thread began.
        report["remembered"] = memory::briefing(&asking.env).into();
        report["recent_decisions"] = history::recent_decisions(asking, asking.env.cwd()).into();
    }
    report
}

fn usable_channels(asking: &AskContext, host: &Caller) -> Vec<Via> {
    let waits = matches!(asking.settings.fallback, Fallback::Auto | Fallback::Http);
    let is_at_desktop = host.has_person_without_form(None);
    let occasion = match waits {
        true => Some(Occasion::NoForm { is_at_desktop }),
        false => (host.shows_forms() && !host.uses_rounds).then_some(Occasion::BesideForm),
    };
    let channels = asking.channels.all.iter();
    let usable = channels.filter(|it| occasion.is_some_and(|now| it.is_usable(asking, now)));
    let own_form = host.shows_forms().then_some(Via::HOST_FORM);
    own_form
        .into_iter()
        .chain(usable.map(|it| it.via()))
        .collect()
}
