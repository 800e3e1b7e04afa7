//! How a host takes and draws a question. Plain data, for the asking half.

use std::time::Duration;

use serde_json::{Map, Value};

use super::postbox::Postbox;
use super::turn::StartedBy;
use crate::ask::Thread;
use crate::env::Env;

/// A host as the MCP server meets it.
#[derive(Debug)]
pub struct McpClient {
    /// As questions and the history name it.
    pub title: &'static str,
    /// Whether the name that a client gives, in lower case, is this host's.
    pub is_named: fn(&str) -> bool,
    pub call_limit: CallLimit,
    pub cards: CardStyle,
    /// It falls back to the older protocol when asked, where a form can be withdrawn.
    pub falls_back_to_initialize: bool,
    /// It is given the remembered decisions in the instructions. A host that drops those, or keeps
    /// the first for all its threads, gets them in a tool's description.
    pub has_fresh_instructions: bool,
    /// For a host that says who started the turn, and in which of its clients.
    pub read_turn: Option<ReadTurn>,
    /// The thread that calls, given the id that came with the call. It may read the host's files.
    pub read_thread: fn(Option<&str>, &Env) -> Thread,
    /// For a host whose threads can be reached between calls.
    pub postbox: Option<&'static Postbox>,
    /// For the model: why it would not run this line after a Yes, with or without full access.
    pub objection: fn(&str, bool) -> Option<&'static str>,
    /// A card that was withdrawn stays on its screen, in front of the next.
    pub keeps_dead_cards: bool,
    /// For the model: why we may lack a display that the host's terminal has, and the cure.
    pub cure_for_no_display: &'static str,
    /// For the model: why it may send a card back unseen, and the cure.
    pub cure_for_rejections: &'static str,
}

type ReadTurn = fn(&TurnSigns) -> AgentTurn;

/// What a call tells about the turn that made it.
pub struct TurnSigns<'a> {
    pub meta: &'a Map<String, Value>,
    /// The names of the extensions that the client has declared.
    pub extensions: Vec<&'a str>,
    pub env: &'a Env,
}

#[derive(Clone, Debug, Default)]
pub struct AgentTurn {
    pub id: Option<String>,
    /// As the host's hooks know it. A host with no hooks has none.
    pub thread: Option<String>,
    /// The id of the call, where `thread` alone does not tell one session from another.
    pub call_id: Option<String>,
    /// Whether its commands run with no sandbox, if the host says.
    pub has_full_access: Option<bool>,
    pub started_by: StartedBy,
    pub is_subagent: bool,
    /// When a person typed its prompt.
    pub prompted_at: Option<jiff::Timestamp>,
    /// It runs in a desktop app or an editor, and not in the host's terminal.
    pub is_graphical: bool,
    /// For the model: why no card can be shown in this turn, though the host has forms.
    pub why_no_cards: Option<&'static str>,
    /// Replaces the host's `cure_for_rejections`.
    pub cure_for_rejections: Option<&'static str>,
}

/// How long a call may wait before the host drops it or tells its model to move on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallLimit {
    /// `install` raises the host's limit above our longest wait.
    Unlimited,
    /// The limit does not apply while the host's own form is open.
    OutsideForms(Duration),
    Always(Duration),
}

/// Safely under the 60 s that most clients allow by default.
pub const UNDER_A_MINUTE: Duration = Duration::from_secs(50);

impl McpClient {
    pub const UNKNOWN: Self = Self {
        has_fresh_instructions: true,
        ..Self::new("", |_| false, CallLimit::OutsideForms(UNDER_A_MINUTE))
    };

    /// One with nothing unusual about it.
    pub const fn new(title: &'static str, is_named: fn(&str) -> bool, limit: CallLimit) -> Self {
        Self {
            title,
            is_named,
            call_limit: limit,
            cards: CardStyle::USUAL,
            falls_back_to_initialize: false,
            has_fresh_instructions: false,
            read_turn: None,
            read_thread: |id, _| Thread {
                id: id.map(Into::into),
                title: None,
            },
            postbox: None,
            objection: |_, _| None,
            keeps_dead_cards: false,
            cure_for_no_display: "",
            cure_for_rejections: "Hosts do that when run without their interactive terminal.",
        }
    }
}

/// What a host's form does, as seen in its terminal at 80x24.
#[derive(Clone, Copy, Debug)]
pub struct CardStyle {
    pub room: CardRoom,
    /// In a larger terminal it has more room.
    pub grows: bool,
    /// It adds a row of its own for typing an answer.
    pub has_other_row: bool,
    /// It puts a number before each row, and that digit picks the row at once.
    pub numbers_rows: bool,
    /// It would start a row's second line left of the labels.
    pub misaligns_second_line: bool,
    /// It draws neither titled options nor arrays, whichever protocol it speaks.
    pub has_basic_lists: bool,
    pub ignores_text_default: bool,
    /// Others show the field's key instead.
    pub hides_empty_title: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardRoom {
    Ample,
    /// A graphical client: the text scrolls, and many fields are in sight at once.
    Window,
    /// The card takes over the keyboard, and what does not fit in these lines is cut.
    Cramped(usize),
    /// The rows scroll, but there are at most four lines for the message and one for each row.
    Terse,
}

impl CardStyle {
    pub const USUAL: Self = Self {
        room: CardRoom::Ample,
        grows: false,
        has_other_row: false,
        numbers_rows: false,
        misaligns_second_line: false,
        has_basic_lists: false,
        ignores_text_default: false,
        hides_empty_title: false,
    };

    pub const WINDOW: Self = Self {
        room: CardRoom::Window,
        ..Self::USUAL
    };
}

/// How a host's own question tool fills a form when it runs as an ACP agent.
pub struct AcpDialect {
    /// Whether a form, given its parameters and its fields, comes from that tool.
    pub recognises: fn(&Value, &Map<String, Value>) -> bool,
    /// The question's key, if the field with this key and schema is only a box for words beside it.
    pub owner_of_note: for<'a> fn(&'a str, &'a Value) -> Option<&'a str>,
    /// A field's title is the question and its description the header, not the other way round.
    pub asks_in_title: bool,
    /// The option that it adds to point at that box: its label, and words from its help.
    pub other_option: Option<(&'static str, &'static str)>,
    /// The question ends with a line `LABEL: help` for each option, in order.
    pub appends_help: bool,
    /// Whether it has marked this field as a secret.
    pub is_secret: fn(&Value) -> bool,
    /// After how long it stops waiting for this form.
    pub time_limit_ms: fn(&Value) -> Option<u64>,
}

impl AcpDialect {
    pub const fn new(recognises: fn(&Value, &Map<String, Value>) -> bool) -> Self {
        Self {
            recognises,
            owner_of_note: |_, _| None,
            asks_in_title: false,
            other_option: None,
            appends_help: false,
            is_secret: |_| false,
            time_limit_ms: |_| None,
        }
    }
}
