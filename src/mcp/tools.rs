//! What the model is told: the instructions, the tools and their schemas.
//!
//! Every byte here is paid for in every request, and a test holds the total to 5,000. Codex strips
//! numeric bounds from schemas, so the limits that matter are in the words.

use std::sync::Arc;

use rmcp::model::{self, JsonObject, MetaObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::channels::CHANNELS;
use crate::question::{Tool, Via};
use crate::settings::Settings;

pub const STATUS_TOOL: &str = "human_input_status";
/// Where a host names no thread, a result has this field, and the status tool takes it back.
pub const QUESTION_ID: &str = "question_id";

/// Some hosts show only the first 250 characters of the first line.
const INSTRUCTIONS: &str = "\
When your next step depends on the user's decision, ask with these tools: they wait for a person. \
Never guess an answer, and always use ask_confirm before a destructive step.
Ask when something that matters is missing, ambiguous or contradictory, in mid-work too. Never \
ask twice. For a lasting preference, set remember and keep the question whole and short.
Write in the user's language, with enough context to decide. Keep question short: long Markdown \
goes in details, and paths of pictures in images. Add no \"Other\" option. Never ask for secrets. \
Omit timeout_ms (1000 to 86400000) unless the user set a limit.
Do what the result's next_step says. Silence, a timeout or a default is never consent.";

/// `briefing` holds the project's remembered decisions. The first line speaks of them, because it is
/// all that Codex shows of a server whose tools it hides behind a search.
pub fn instructions(briefing: Option<&str>) -> String {
    let Some(briefing) = briefing else {
        return INSTRUCTIONS.to_owned();
    };
    let pointer = format!(" Decisions follow; if hidden, call {STATUS_TOOL} with verbose.\n");
    format!("{}\n{briefing}", INSTRUCTIONS.replacen('\n', &pointer, 1))
}

pub fn offered(settings: &Settings) -> Vec<Tool> {
    use Tool::*;
    let mut tools = vec![AskChoice, AskConfirm, AskText, AskMultiSelect, AskQuestions];
    tools.extend(settings.human_interaction.then_some(HumanInteraction));
    tools
}

pub fn list(settings: &Settings) -> Vec<model::Tool> {
    // Every server keeps this list in memory, so nothing in it is built twice.
    let shared = |schema| Arc::new(model::object(schema));
    let one_answer = shared(all_required(result_fields()));
    let mut tools = Vec::new();
    for tool in offered(settings) {
        let output = match tool {
            Tool::AskQuestions => shared(batch_result()),
            Tool::HumanInteraction => shared(check_in_result()),
            _ => one_answer.clone(),
        };
        let (description, input) = describe(tool);
        tools.push(define(tool.to_string(), description, input, output));
    }
    tools.push(define(
        STATUS_TOOL.into(),
        "How questions reach the user. Never asks. verbose adds recent answers: look there before \
         asking a preference.",
        object(vec![("verbose", switch()), (QUESTION_ID, text())], &[]),
        shared(all_required(vec![("server", text())])),
    ));
    tools
}

fn define(
    name: String,
    description: &'static str,
    input: Value,
    output: Arc<JsonObject>,
) -> model::Tool {
    // Claude Code otherwise hides the tool behind a search.
    let meta = JsonObject::from_iter([("anthropic/alwaysLoad".into(), true.into())]);
    model::Tool::new(name, description, model::object(input))
        .with_raw_output_schema(output)
        .with_annotations(ToolAnnotations::new().read_only(true))
        .with_meta(MetaObject(meta))
}

/// A name and its schema.
type Property = (&'static str, Value);

/// Unlike `json!`, this leaves no room for further keys.
fn of_type(kind: impl Into<Value>) -> Value {
    Value::from_iter([("type", kind)])
}

fn text() -> Value {
    of_type("string")
}

fn switch() -> Value {
    of_type("boolean")
}

fn integer() -> Value {
    of_type("integer")
}

fn nullable(kind: &str) -> Value {
    of_type([kind, "null"])
}

fn array_of(item: Value) -> Value {
    Value::from_iter([("type", "array".into()), ("items", item)])
}

fn one_of(texts: &[&str]) -> Value {
    json!({"type": "string", "enum": texts})
}

fn object(properties: Vec<Property>, required: &[&str]) -> Value {
    let mut schema = json!({"type": "object"});
    schema["properties"] = properties.into_iter().collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn all_required(properties: Vec<Property>) -> Value {
    let names: Vec<_> = properties.iter().map(|(name, _)| *name).collect();
    object(properties, &names)
}

fn describe(tool: Tool) -> (&'static str, Value) {
    let options = || {
        let option = vec![
            ("label", text()),
            ("description", text()),
            ("preview", text()),
        ];
        array_of(object(option, &["label"]))
    };
    let asking = |mut properties: Vec<Property>, required| {
        properties.extend([
            ("details", text()),
            ("images", array_of(text())),
            ("timeout_ms", integer()),
        ]);
        object(properties, required)
    };
    match tool {
        Tool::AskChoice => (
            "Ask the user to pick one of 2 to 25 options, and wait. Use when several approaches \
             are reasonable and the choice is theirs. Keep labels short; put each trade-off in \
             description, and code or a mock-up in preview (Markdown). default is the label you \
             recommend. They can type their own reply unless allow_free_text is false.",
            asking(
                vec![
                    ("question", text()),
                    ("options", options()),
                    ("default", text()),
                    ("allow_free_text", switch()),
                    ("remember", switch()),
                ],
                &["question", "options"],
            ),
        ),
        Tool::AskConfirm => (
            "Ask the user yes or no, and wait. Use before deleting, overwriting, publishing or \
             spending. For a shell command, give it exactly in command, with its cwd: they see what \
             it would lose. Else put the plan, diff or SQL in details, or its path (in the \
             project or a temp folder) in details_file. If it is irreversible set confirm_word, \
             which they must type. Go on only if confirmed is true. default is your advice.",
            asking(
                vec![
                    ("question", text()),
                    ("command", text()),
                    ("cwd", text()),
                    ("default", switch()),
                    ("confirm_word", text()),
                    ("details_file", text()),
                ],
                &["question"],
            ),
        ),
        Tool::AskText => (
            "Ask the user to type an answer, and wait. Use for a name, path or value that you \
             cannot look up or list as options. default is a suggestion; placeholder is a hint.",
            asking(
                vec![
                    ("question", text()),
                    ("placeholder", text()),
                    ("default", text()),
                    ("remember", switch()),
                ],
                &["question"],
            ),
        ),
        Tool::AskMultiSelect => (
            "Ask the user to pick several of 2 to 25 options, and wait. Use when they can be \
             combined. min defaults to 1 (0 allows none), max to all.",
            asking(
                vec![
                    ("question", text()),
                    ("options", options()),
                    ("min", integer()),
                    ("max", integer()),
                    ("remember", switch()),
                ],
                &["question", "options"],
            ),
        ),
        Tool::AskQuestions => {
            let question = vec![
                ("question", text()),
                ("header", text()),
                ("options", options()),
                ("multi_select", switch()),
                ("remember", switch()),
                ("default", text()),
                ("details", text()),
                ("images", array_of(text())),
            ];
            let questions = array_of(object(question, &["question"]));
            (
                "Ask 1 to 8 questions in one interruption, and wait. Use only when none depends on \
                 another's answer. Each has 2 to 25 options, or none for a typed answer; header is \
                 a short topic. Check each status in answers.",
                asking(vec![("questions", questions)], &["questions"]),
            )
        }
        Tool::HumanInteraction => (
            "Check in when a task is done, and wait. Shows your summary and difficulties, then \
             nextOptions: a JSON array of up to 25 short next steps, as a string. The user picks \
             one, types an instruction or ends. Keep one conversationId across rounds. Stop when \
             continue is false.",
            all_required(vec![
                ("summary", text()),
                ("difficulties", text()),
                ("conversationId", text()),
                ("nextOptions", text()),
            ]),
        ),
    }
}

fn status() -> Value {
    one_of(&[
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
    ])
}

fn comments() -> Value {
    array_of(all_required(vec![
        ("file", nullable("string")),
        ("line", nullable("integer")),
        ("quote", text()),
        ("text", text()),
    ]))
}

fn result_fields() -> Vec<Property> {
    let mut vias = vec![Via::HOST_FORM];
    vias.extend(CHANNELS.all.iter().map(|channel| channel.via()));
    vias.push(Via::NONE);
    let vias: Vec<_> = vias.iter().map(Via::name).collect();
    vec![
        ("tool", text()),
        ("status", status()),
        ("via", one_of(&vias)),
        ("question", text()),
        ("message", text()),
        ("next_step", text()),
        ("answer", nullable("string")),
        ("free_text", nullable("string")),
        ("selected", array_of(text())),
        ("confirmed", nullable("boolean")),
        ("saw_all", switch()),
        ("comments", comments()),
        ("client_elicitation", switch()),
        ("fallback", text()),
        ("auto_reject_suspected", switch()),
        ("elapsed_ms", integer()),
        ("form_url", nullable("string")),
        ("attachments", array_of(text())),
    ]
}

fn batch_result() -> Value {
    let answer = all_required(vec![
        ("question", text()),
        ("status", status()),
        ("answer", nullable("string")),
        ("selected", array_of(text())),
        ("free_text", nullable("string")),
        ("saw_all", switch()),
        ("comments", comments()),
        ("attachments", array_of(text())),
    ]);
    let mut fields = result_fields();
    fields.push(("answers", array_of(answer)));
    all_required(fields)
}

fn check_in_result() -> Value {
    all_required(vec![
        ("conversationId", text()),
        ("selectedIndex", integer()),
        ("customInput", nullable("string")),
        ("continue", switch()),
        ("status", status()),
        ("message", text()),
        ("next_step", text()),
    ])
}
