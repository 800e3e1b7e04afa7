//! The result of a request as the agent reads it: what happened, and what to do next.

use std::fmt::Write;
use std::path::PathBuf;

use serde::Serialize;

use crate::picture::LeftOut;
use crate::question::presentation::Remark;
use crate::question::{
    Answer, Comment, Kind, Outcome, Question, Request, Status, Tool, Via, labels,
};
use crate::settings::Fallback;
use crate::wording::{Language, Part};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub tool: Tool,
    pub status: Status,
    pub via: Via,
    pub question: String,
    pub message: String,
    pub next_step: String,
    pub answer: Option<String>,
    pub free_text: Option<String>,
    pub selected: Vec<String>,
    pub confirmed: Option<bool>,
    /// In a batch, for all its answers. So too with the next two.
    pub saw_all: bool,
    pub comments: Vec<Comment>,
    pub attachments: Vec<PathBuf>,
    pub client_elicitation: bool,
    pub fallback: Fallback,
    pub auto_reject_suspected: bool,
    pub elapsed_ms: u64,
    pub form_url: Option<String>,
    /// `ask_questions` only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<BatchAnswer>>,
    /// With it the model fetches a late answer or a correction, where a host names no thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question_id: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BatchAnswer {
    question: String,
    status: Status,
    answer: Option<String>,
    selected: Vec<String>,
    free_text: Option<String>,
    saw_all: bool,
    comments: Vec<Comment>,
    attachments: Vec<PathBuf>,
}

impl Report {
    pub fn new(request: &Request, outcome: &Outcome, fallback: Fallback) -> Self {
        let status = outcome.status();
        let outcome = &request.unmask_picks(outcome.filled_in());
        let is_batch = request.tool == Tool::AskQuestions;
        let single = outcome.answers.first().filter(|_| !is_batch);
        let single = single.cloned().unwrap_or_else(|| Answer::none(status));
        let each = request.questions().iter().zip(&outcome.answers);
        let answers = each.map(|(question, answer)| BatchAnswer {
            question: question.text.clone(),
            status: answer.status,
            answer: answer.answer.clone(),
            selected: answer.selected.clone(),
            free_text: answer.free_text.clone(),
            saw_all: answer.saw_all(),
            comments: answer.comments.clone(),
            attachments: answer.attachments.clone(),
        });
        let comments = outcome.answers.iter().flat_map(|answer| &answer.comments);
        Self {
            status,
            via: outcome.via,
            next_step: next_step(request, outcome),
            answer: single.answer,
            free_text: single.free_text,
            selected: single.selected,
            confirmed: single.confirmed,
            saw_all: outcome.answers.iter().all(Answer::saw_all),
            comments: comments.cloned().collect(),
            attachments: (outcome.answers.iter())
                .flat_map(|it| it.attachments.clone())
                .collect(),
            answers: is_batch.then(|| answers.collect()),
            ..Self::error(
                request.tool,
                &request.first().text,
                message(request, outcome),
                fallback,
            )
        }
    }

    pub fn naming(mut self, left_out: &[LeftOut]) -> Self {
        for image in left_out {
            let _ = write!(
                self.message,
                "\nImage left out: {}",
                image.explain().english()
            );
        }
        self
    }

    pub(super) fn staying_open(mut self, is_missed: bool) -> Self {
        if is_missed && self.status != Status::Pending {
            self.next_step += " The user can still answer: if they do, you will get it in a \
                message or in a later result.";
        }
        self
    }

    /// A call that asked nobody.
    pub fn error(tool: Tool, question: &str, message: String, fallback: Fallback) -> Self {
        Self {
            tool,
            status: Status::Error,
            via: Via::NONE,
            question: question.to_owned(),
            message,
            next_step: advice(Status::Error).into(),
            answer: None,
            free_text: None,
            selected: Vec::new(),
            confirmed: None,
            saw_all: false,
            comments: Vec::new(),
            attachments: Vec::new(),
            client_elicitation: false,
            fallback,
            auto_reject_suspected: false,
            elapsed_ms: 0,
            form_url: None,
            answers: (tool == Tool::AskQuestions).then(Vec::new),
            question_id: None,
        }
    }
}

fn message(request: &Request, outcome: &Outcome) -> String {
    let each = || request.questions().iter().zip(&outcome.answers);
    let said_nothing = |answer: &Answer| {
        let mut nothing = Answer::none(outcome.status());
        nothing.seen = answer.seen.clone().filter(|_| answer.saw_all());
        *answer == nothing
    };
    let mut lines: Vec<String> = match outcome.answers.as_slice() {
        [first, rest @ ..] if rest.is_empty() || outcome.answers.iter().all(said_nothing) => {
            vec![sentence(request.first(), first)]
        }
        _ => (each().zip(1..))
            .map(|((q, answer), number)| {
                let asked = if q.needs_reading() { q.gist() } else { &q.text };
                format!("{number}. {asked} {}", sentence(q, answer))
            })
            .collect(),
    };
    lines.extend(outcome.detail.clone());
    let unseen = each().filter(|(_, answer)| answer.status == Status::NeedsUserInput);
    lines.extend(unseen.map(|(question, _)| format!("\n{}", whole(question))));
    lines.join("\n")
}

fn sentence(question: &Question, answer: &Answer) -> String {
    let said = answer.answer.as_deref();
    let mut sentence = match (answer.status, said) {
        _ if answer.is_comments_alone(question) => "The user replied with comments alone.".into(),
        _ if answer.is_pictures_alone(question) => "The user replied with pictures alone.".into(),
        (Status::Answered, None) => "The user ended the conversation.".to_owned(),
        (Status::Answered, Some("")) => "The user picked none of the options.".into(),
        (Status::Answered, Some(said)) => match question.kind {
            Kind::Multi { .. } => {
                format!("The user picked: {}", serde_json::json!(answer.selected))
            }
            _ => format!("The user answered: {said}"),
        },
        (Status::Discussion, said) => {
            format!(
                "The user replied in their own words: {}",
                said.unwrap_or_default()
            )
        }
        (Status::NeedsUserInput, _) => "This could not be put to the user.".into(),
        (Status::Declined, _) => "The user declined to answer.".into(),
        (Status::Cancelled, _) => "It was dismissed with no answer.".into(),
        (Status::Timeout, _) => "Nobody answered in time.".into(),
        (Status::InvalidResponse, _) => "The reply does not fit the question.".into(),
        (Status::Pending, _) => "It is still open, and the user has not answered yet.".into(),
        (Status::Unsupported, _) => "No form can be shown here, and `fallback` is `off`.".into(),
        (Status::Error, _) => "It could not be asked.".into(),
    };
    if let Some(note) = answer.note() {
        let _ = write!(sentence, "\nTheir note: {note}");
    }
    if let Some(comments) = answer.comments_in_words() {
        let _ = write!(sentence, "\n{comments}");
    }
    if let Some(pictures) = answer.attachments_in_words() {
        let _ = write!(sentence, "\n{pictures}");
    }
    sentence + answer.caveat()
}

/// All that the agent needs to ask the question in chat.
fn whole(question: &Question) -> String {
    // The model will say it in chat, and no setting may change what it reads.
    let language = Language::of(&question.text);
    let mut lines: Vec<_> = question.header.iter().cloned().collect();
    lines.push(question.without_file().as_markdown(Language::English));
    for remark in question.remarks() {
        match remark {
            Remark::Limit(limit) => lines.push(limit.to(language)),
            Remark::Word(word) => {
                lines.push(format!("A yes counts only if the user types: {word}"))
            }
            Remark::LastTime(_) | Remark::Remembered | Remark::Once(_) => {}
            _ => lines.push(remark.text().english().into()),
        }
    }
    for (row, option) in question.option_rows().zip(&question.options) {
        let description = option.description.as_ref().map(|text| format!(": {text}"));
        lines.push(row.numbered_label(language) + &description.unwrap_or_default());
        lines.extend(option.preview.clone());
    }
    lines.join("\n")
}

fn next_step(request: &Request, outcome: &Outcome) -> String {
    let (status, answers) = (outcome.status(), &outcome.answers);
    let mut steps = Vec::new();
    if answers.iter().any(|answer| !answer.attachments.is_empty()) {
        steps.push(
            "Look at each attached picture now, with your tool for image files (view_image or \
             Read): they are part of the reply.",
        );
    }
    if answers.iter().any(|answer| answer.note().is_some()) {
        steps.push("Read the user's note first: it may limit the answer.");
    }
    if answers.iter().any(|answer| !answer.comments.is_empty()) {
        steps.push("Deal with each of the user's comments first: they may limit the answer.");
    }
    if outcome.unsent.is_some() {
        steps.push(
            "The user filled in every answer, but did not send the batch. Keep the answers, and \
             take none of them as permission for a step that is hard to undo.",
        );
        steps.extend(
            outcome
                .has(Status::Discussion)
                .then(|| advice(Status::Discussion)),
        );
        return steps.join(" ");
    }
    if status != Status::Answered && answers.iter().any(|a| a.status == Status::Answered) {
        steps.push("Keep the answers that were given. For the rest:");
    }
    let is_check_in = request.tool == Tool::HumanInteraction;
    match answers.as_slice() {
        [only] if only.confirmed == Some(false) => {
            steps.push("The answer is no. Do not do it, and do not ask again.");
        }
        [only] if only.confirmed == Some(true) && !only.saw_all() => {
            steps.push(
                "Go on, but the user said yes without reading it all. Do not take the yes to cover \
                 anything in the text that would surprise them: ask about that by itself.",
            );
        }
        [only] if request.first().is_confirmation() && only.status == Status::Discussion => {
            steps.push(
                "This is not a yes, so do not do it. Deal with the user's own words, and ask again \
                 if you still need a yes.",
            );
        }
        _ if request.has_secret()
            && matches!(status, Status::NeedsUserInput | Status::Unsupported) =>
        {
            steps.push(
                "Do not ask for the secret in chat. Tell the user which file or variable to put it \
                 in, then end your turn.",
            );
        }
        [only] if is_check_in && only.answer.is_some() => {
            steps.push("Carry out this step, then check in again.");
        }
        _ if is_check_in && !matches!(status, Status::Pending | Status::NeedsUserInput) => {
            steps.push("Stop here and end your turn. Do not check in again.");
        }
        _ => {
            let mut statuses: Vec<_> = answers.iter().map(|answer| answer.status).collect();
            statuses.retain(|&each| each == status || each != Status::Answered);
            statuses.sort();
            statuses.dedup();
            steps.extend(statuses.into_iter().map(advice));
        }
    }
    let is_open = |answer: &Answer| {
        answer.note().is_none() && answer.selected.iter().any(|label| labels::is_other(label))
    };
    if answers.iter().any(is_open) {
        steps.push("But if \"Other\" leaves open what the user wants, ask them for it.");
    }
    steps.join(" ")
}

fn advice(status: Status) -> &'static str {
    match status {
        Status::Answered => "Go on with this answer, and do not ask again.",
        Status::Discussion => {
            "Deal with the questions and limits in the user's own words first. Take them as the \
             answer only if they decide the matter."
        }
        Status::NeedsUserInput => {
            "Ask it in chat, with its options, then end your turn and wait. Do not guess."
        }
        Status::Declined => {
            "Do not ask again what was declined. Take the most careful path and say so, or stop."
        }
        Status::Cancelled | Status::Timeout => {
            "No answer is not permission. Do not retry and do not assume one: leave what depends \
             on it undone, and tell the user what you need."
        }
        Status::InvalidResponse => "Nothing was decided. Ask again more simply.",
        Status::Pending => {
            "Do nothing that depends on the answer. Repeat this exact call now to keep waiting."
        }
        Status::Unsupported => "Nothing was decided. Ask in chat instead, then end your turn.",
        Status::Error => "Nobody was asked. Correct what the message names, then call again.",
    }
}
