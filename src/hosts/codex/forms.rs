//! How Codex draws our questions, and how it asks its own.

use crate::hosts::forms::AgentTurn;
use crate::hosts::prelude::*;

pub const CLIENT: McpClient = McpClient {
    cards: CardStyle {
        room: CardRoom::Cramped(18),
        has_basic_lists: true,
        ignores_text_default: true,
        hides_empty_title: true,
        ..CardStyle::USUAL
    },
    falls_back_to_initialize: true,
    read_turn: Some(|meta| {
        let turn = meta
            .get("x-codex-turn-metadata")
            .cloned()
            .unwrap_or_default();
        let no_cards = "`codex exec` cannot show cards; the interactive `codex` can.";
        AgentTurn {
            id: turn["turn_id"].as_str().map(str::to_owned),
            has_person: turn["turn_trigger"] == "user",
            why_no_cards: (turn["turn_trigger"] == "exec").then_some(no_cards),
        }
    }),
    keeps_dead_cards: true,
    cure_for_rejections: "Codex does that under `--yolo`, Full Access and \
        `approval_policy = \"never\"`. To keep full access and get cards, start it with \
        `-s danger-full-access -a on-request`, or set `approval_policy = { granular = { \
        sandbox_approval = false, rules = false, mcp_elicitations = true } }`. \
        `justaskme doctor` checks this.",
    ..McpClient::new("Codex", |it| it.starts_with("codex"), Unlimited)
};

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
