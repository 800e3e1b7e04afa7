//! A report as a tool result. Hosts give the model the structure, the text or both.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::tools::QUESTION_ID;
use crate::ask::Report;
use crate::question::{Choice, Status, Tool};

/// `options` are those of the first question.
pub fn tool_result(report: &Report, conversation: &str, options: &[Choice]) -> CallToolResult {
    let (text, structure) = if report.tool == Tool::HumanInteraction {
        let mut structure = check_in(report, conversation, options);
        if let Some(id) = &report.question_id {
            structure[QUESTION_ID] = json!(id);
        }
        (structure.to_string(), structure)
    } else {
        let Report {
            status,
            message,
            next_step,
            ..
        } = report;
        let mut text = format!("status: {status}\n{message}\nnext_step: {next_step}");
        if let Some(id) = &report.question_id {
            text += &format!("\n{QUESTION_ID}: {id}");
        }
        (text, json!(report))
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(structure);
    result.is_error = Some(matches!(report.status, Status::Unsupported | Status::Error));
    result
}

/// The names are those of Human-In-MCP, so that prompts written for it work.
fn check_in(report: &Report, conversation: &str, options: &[Choice]) -> Value {
    let picked = options
        .iter()
        .position(|option| report.selected.contains(&option.label));
    json!({
        "conversationId": conversation,
        "selectedIndex": picked.map_or(-1, |index| index as i64),
        "customInput": report.free_text,
        "continue": report.status == Status::Answered && report.answer.is_some(),
        "status": report.status,
        "message": report.message,
        "next_step": report.next_step,
    })
}
