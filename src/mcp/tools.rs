//! What the model is told: the instructions, the tools and their schemas.
//!
//! Every byte here is paid for in every request, and a test holds the total to 4,500. Codex strips
//! numeric bounds from schemas, so the limits that matter are in the words.
//!
//! The list is put together as JSON text. A host waits for it, and building, printing and freeing
//! it as a tree would be most of the work of starting up.

use serde_json::json;

use crate::channels::CHANNELS;
use crate::question::{Tool, Via};
use crate::settings::Settings;

pub const STATUS_TOOL: &str = "human_input_status";

/// Some hosts show only the first 250 characters of the first line.
pub const INSTRUCTIONS: &str = "\
When your next step depends on the user's decision, ask with these tools: they wait for a person. \
Never guess an answer, and always use ask_confirm before a destructive step.
Ask only when the decision is worth more than the interruption. Read the code and follow the \
repo's habits first. Never ask twice.
Write in the user's language, with enough context to decide. Keep question short: long Markdown \
goes in details, and paths of pictures in images. Add no \"Other\" option. Never ask for secrets. \
Omit timeout_ms (1000 to 86400000) unless the user set a limit.
Do what the result's next_step says. Silence, a timeout or a default is never consent.";

pub fn offered(settings: &Settings) -> Vec<Tool> {
    use Tool::*;
    let mut tools = vec![AskChoice, AskConfirm, AskText, AskMultiSelect, AskQuestions];
    tools.extend(settings.human_interaction.then_some(HumanInteraction));
    tools
}

/// A JSON array of MCP tools.
pub fn list(settings: &Settings) -> String {
    // Four tools have the same result.
    let one_answer = output_schema(Tool::AskChoice);
    let asking = offered(settings).into_iter().map(|tool| {
        let (description, input) = describe(tool);
        let output = match tool {
            Tool::AskQuestions | Tool::HumanInteraction => &output_schema(tool),
            _ => &one_answer,
        };
        define(&tool.to_string(), description, &input, output)
    });
    let status = define(
        STATUS_TOOL,
        "How questions reach the user. Never asks or blocks. verbose adds this project's recent \
         decisions: look there before asking about a preference.",
        &object(&[("verbose", SWITCH)], &[]),
        &object(&[("server", TEXT)], &["server"]),
    );
    let tools = Vec::from_iter(asking.chain([status]));
    let mut pieces = Vec::from_iter(tools.iter().flat_map(|tool| [",", tool]));
    pieces[0] = "[";
    pieces.push("]");
    pieces.concat()
}

fn define(name: &str, description: &str, input: &str, output: &str) -> String {
    members(&[
        ("name", &json!(name).to_string()),
        ("description", &json!(description).to_string()),
        ("inputSchema", input),
        ("outputSchema", output),
        ("annotations", r#"{"readOnlyHint":true}"#),
        // Claude Code otherwise hides the tool behind a search.
        ("_meta", r#"{"anthropic/alwaysLoad":true}"#),
    ])
}

/// A name that needs no escaping, and its value as JSON.
type Member<'a> = (&'static str, &'a str);

const TEXT: &str = r#"{"type":"string"}"#;
const MAYBE_TEXT: &str = r#"{"type":["string","null"]}"#;
const TEXTS: &str = r#"{"type":"array","items":{"type":"string"}}"#;
const SWITCH: &str = r#"{"type":"boolean"}"#;
const MAYBE_SWITCH: &str = r#"{"type":["boolean","null"]}"#;
const INTEGER: &str = r#"{"type":"integer"}"#;

fn members(members: &[Member<'_>]) -> String {
    let mut pieces = vec!["{"];
    for (at, (name, value)) in members.iter().enumerate() {
        pieces.extend_from_slice(&[if at == 0 { "\"" } else { ",\"" }, name, "\":", value]);
    }
    pieces.push("}");
    pieces.concat()
}

/// A JSON array of words that need no escaping.
fn words(words: &[&str]) -> String {
    format!(r#"["{}"]"#, words.join(r#"",""#))
}

fn object(properties: &[Member<'_>], required: &[&str]) -> String {
    let (properties, names) = (members(properties), words(required));
    let mut schema = vec![("type", r#""object""#), ("properties", &properties)];
    schema.extend((!required.is_empty()).then_some(("required", names.as_str())));
    members(&schema)
}

fn all_required(properties: &[Member<'_>]) -> String {
    let names = Vec::from_iter(properties.iter().map(|(name, _)| *name));
    object(properties, &names)
}

fn array_of(item: &str) -> String {
    members(&[("type", r#""array""#), ("items", item)])
}

fn one_of(texts: &[&str]) -> String {
    members(&[("type", r#""string""#), ("enum", &words(texts))])
}

fn describe(tool: Tool) -> (&'static str, String) {
    let option = [("label", TEXT), ("description", TEXT), ("preview", TEXT)];
    let options = || array_of(&object(&option, &["label"]));
    let asking = |own: &[Member<'_>], required| {
        let shared = [
            ("details", TEXT),
            ("images", TEXTS),
            ("timeout_ms", INTEGER),
        ];
        object(&[own, &shared].concat(), required)
    };
    match tool {
        Tool::AskChoice => (
            "Ask the user to pick one of 2 to 25 options, and wait. Use when several approaches \
             are reasonable and the choice is theirs. Keep labels short; put each trade-off in \
             description, and code or a mock-up in preview (Markdown). default is the label you \
             recommend. They can type their own reply unless allow_free_text is false.",
            asking(
                &[
                    ("question", TEXT),
                    ("options", &options()),
                    ("default", TEXT),
                    ("allow_free_text", SWITCH),
                ],
                &["question", "options"],
            ),
        ),
        Tool::AskConfirm => (
            "Ask the user yes or no, and wait. Use before deleting, overwriting, publishing or \
             spending; put the exact plan, diff or SQL in details. Go on only if confirmed is true. \
             default is your recommendation. If it is irreversible, set confirm_word: they must type it.",
            asking(
                &[
                    ("question", TEXT),
                    ("default", SWITCH),
                    ("confirm_word", TEXT),
                ],
                &["question"],
            ),
        ),
        Tool::AskText => (
            "Ask the user to type an answer, and wait. Use for a name, path or value that you \
             cannot look up or list as options. default is a suggestion; placeholder is a hint.",
            asking(
                &[("question", TEXT), ("placeholder", TEXT), ("default", TEXT)],
                &["question"],
            ),
        ),
        Tool::AskMultiSelect => (
            "Ask the user to pick several of 2 to 25 options, and wait. Use when they can be \
             combined. min defaults to 1 (0 allows none), max to all.",
            asking(
                &[
                    ("question", TEXT),
                    ("options", &options()),
                    ("min", INTEGER),
                    ("max", INTEGER),
                ],
                &["question", "options"],
            ),
        ),
        Tool::AskQuestions => {
            let question = [
                ("question", TEXT),
                ("header", TEXT),
                ("options", &options()),
                ("multi_select", SWITCH),
                ("default", TEXT),
                ("details", TEXT),
                ("images", TEXTS),
            ];
            let questions = array_of(&object(&question, &["question"]));
            (
                "Ask 1 to 8 questions in one interruption, and wait. Use only when none depends on \
                 another's answer. Each has 2 to 25 options, or none for a typed answer; header is \
                 a short topic. Check each status in answers.",
                asking(&[("questions", &questions)], &["questions"]),
            )
        }
        Tool::HumanInteraction => (
            "Check in when a task is done, and wait. Shows your summary and difficulties, then \
             nextOptions: a JSON array of up to 25 short next steps, as a string. The user picks \
             one, types an instruction or ends. Keep one conversationId across rounds. Stop when \
             continue is false.",
            all_required(&[
                ("summary", TEXT),
                ("difficulties", TEXT),
                ("conversationId", TEXT),
                ("nextOptions", TEXT),
            ]),
        ),
    }
}

fn output_schema(tool: Tool) -> String {
    let status = &one_of(&[
        "answered",
        "discussion",
        "needs_user_input",
        "declined",
        "cancelled",
        "timeout",
        "invalid_response",
        "pending",
        "unsupported",
        "error",
    ]);
    if tool == Tool::HumanInteraction {
        return all_required(&[
            ("conversationId", TEXT),
            ("selectedIndex", INTEGER),
            ("customInput", MAYBE_TEXT),
            ("continue", SWITCH),
            ("status", status),
            ("message", TEXT),
            ("next_step", TEXT),
        ]);
    }
    let mut vias = vec![Via::HOST_FORM];
    vias.extend(CHANNELS.all.iter().map(|channel| channel.via()));
    vias.push(Via::NONE);
    let properties = [
        ("tool", TEXT),
        ("status", status),
        ("via", &one_of(&Vec::from_iter(vias.iter().map(Via::name)))),
        ("question", TEXT),
        ("message", TEXT),
        ("next_step", TEXT),
        ("answer", MAYBE_TEXT),
        ("free_text", MAYBE_TEXT),
        ("selected", TEXTS),
        ("confirmed", MAYBE_SWITCH),
        ("client_elicitation", SWITCH),
        ("fallback", TEXT),
        ("auto_reject_suspected", SWITCH),
        ("elapsed_ms", INTEGER),
        ("form_url", MAYBE_TEXT),
        ("attachments", TEXTS),
    ];
    if tool != Tool::AskQuestions {
        return all_required(&properties);
    }
    let answers = array_of(&all_required(&[
        ("question", TEXT),
        ("status", status),
        ("answer", MAYBE_TEXT),
        ("selected", TEXTS),
        ("free_text", MAYBE_TEXT),
        ("attachments", TEXTS),
    ]));
    all_required(&[&properties[..], &[("answers", &answers)]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_exactly_what_rmcp_would_print() {
        let settings = Settings {
            human_interaction: true,
            ..Settings::default()
        };
        let text = list(&settings);
        let tools: Vec<rmcp::model::Tool> = serde_json::from_str(&text).unwrap();
        assert_eq!(tools.len(), 7);
        assert_eq!(serde_json::to_string(&tools).unwrap(), text);
    }
}
