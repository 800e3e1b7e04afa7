//! How Codex draws our questions, and how it asks its own.

use jiff::Timestamp;

use super::turn::{is_typed, started_by};
use crate::hosts::forms::{AgentTurn, TurnSigns};
use crate::hosts::prelude::*;

pub const CLIENT: McpClient = McpClient {
    cards: CardStyle {
        room: CardRoom::Cramped(18),
        grows: true,
        numbers_rows: true,
        has_basic_lists: true,
        ignores_text_default: true,
        hides_empty_title: true,
        ..CardStyle::USUAL
    },
    falls_back_to_initialize: true,
    has_fresh_instructions: true,
    read_turn: Some(read_turn),
    postbox: Some(&super::postbox::POSTBOX),
    read_thread: super::thread::read,
    // A call does not tell the approval policy. Full Access sets it to `never`.
    objection: super::force::objection,
    keeps_dead_cards: true,
    cure_for_no_display: "If the user is at a desktop, Codex's daemon was started without one, \
        and passes that on: run `codex app-server daemon restart` in a terminal on the desktop.",
    cure_for_rejections: "Codex does that under `--yolo`, Full Access and \
        `approval_policy = \"never\"`. To keep full access and get cards, start it with \
        `-s danger-full-access -a on-request`. For `never`, the user can run \
        `justaskme install --allow-cards`. `justaskme doctor` checks this.",
    ..McpClient::new("Codex", |it| it.starts_with("codex"), Unlimited)
};

/// Neither the desktop app nor the editor extension takes flags.
const CURE_IN_A_WINDOW: &str = "Codex does that under Full Access and `approval_policy = \"never\"`. \
    To get cards, pick another mode in its permissions menu. To keep full access too, pick the mode \
    that follows config.toml, with `sandbox_mode = \"danger-full-access\"` there. For `never`, the user \
    can run `justaskme install --allow-cards`.";

fn read_turn(signs: &TurnSigns) -> AgentTurn {
    let turn = signs
        .meta
        .get("x-codex-turn-metadata")
        .cloned()
        .unwrap_or_default();
    let (source, trigger) = (&turn["thread_source"], turn["turn_trigger"].as_str());
    let started_at = turn["turn_started_at_unix_ms"].as_i64();
    let started_at = started_at.and_then(|time| Timestamp::from_millisecond(time).ok());
    let has_own_forms = |name: &&str| ["openai/form", "openai/elicitation"].contains(name);
    let is_graphical = turn["client_type"] == "desktop_app"
        || trigger == Some("composer")
        || signs.extensions.iter().any(has_own_forms);
    let no_cards = "`codex exec` cannot show cards; the interactive `codex` can.";
    AgentTurn {
        id: turn["turn_id"].as_str().map(str::to_owned),
        thread: signs
            .meta
            .get("threadId")
            .and_then(|id| id.as_str())
            .map(Into::into),
        call_id: None,
        has_full_access: turn["sandbox_mode"]
            .as_str()
            .map(|mode| mode == "danger-full-access"),
        started_by: started_by(source, trigger),
        is_subagent: source == "subagent",
        prompted_at: started_at.filter(|_| is_typed(source, trigger)),
        is_graphical,
        why_no_cards: (trigger == Some("exec")).then_some(no_cards),
        cure_for_rejections: is_graphical.then_some(CURE_IN_A_WINDOW),
    }
}

pub const DIALECT: AcpDialect = AcpDialect {
    recognises: |form, fields| {
        (fields.values().chain([form])).any(|it| it["_meta"]["codex"].is_object())
    },
    owner_of_note: |key, schema| {
        let marks = &schema["_meta"]["codex"];
        let owner = marks["questionId"].as_str().or(key.strip_suffix("_note"));
        owner.filter(|_| marks["role"] == "user_note")
    },
    asks_in_title: true,
    other_option: Some(("None of the above", "note field")),
    appends_help: false,
    is_secret: |field| field["_meta"]["codex"]["isSecret"] == true,
    time_limit_ms: |form| form["_meta"]["codex"]["autoResolutionMs"].as_u64(),
};
