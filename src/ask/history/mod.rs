//! Past questions and how they ended. No fault here may cost a question its answer.

mod entry;
mod store;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};

pub use entry::{Earlier, Entry, Exchange};
pub use store::{Contents, History, STORED};

use super::AskContext;
use crate::disk;
use crate::question::{Kind, Question, Request, Status, Tool};
use crate::text::{MASK, clip};
use entry::{fingerprint, kept};

const RECENT_DECISIONS: usize = 10;
/// The agent pays for every character that it reads.
const DECISION_CHARACTERS: usize = 200;

/// Called for each request that holds no secret before its result is returned, and at each change.
pub fn record(asking: &AskContext, entry: &Entry) {
    if let Some(history) = if_turned_on(asking)
        && let Err(error) = history.append(entry)
    {
        log::warn!("{}", disk::Action::Write.failed(&history.path(), &error));
    }
}

/// Starts to take the secrets out of what earlier releases stored, even if the history is now off.
pub(super) fn mask_old_entries(asking: &AskContext, data_dir: &Path) {
    let history = History::in_data_dir(data_dir);
    let mask = move || {
        if let Err(error) = history.mask_old_entries() {
            log::warn!("{}", disk::Action::Write.failed(&history.path(), &error));
        }
    };
    asking.spawn(async { drop(tokio::task::spawn_blocking(mask).await) });
}

/// Fills `Question::last_time` for questions that this project has answered before.
pub fn mark_last_answers(asking: &AskContext, request: &mut Request, folder: &Path) {
    if request.tool == Tool::HumanInteraction || request.has_secret() {
        return;
    }
    for question in request.questions_mut() {
        let masked = question.masked();
        let (text, fingerprint) = (kept(&masked.text), fingerprint(&masked));
        let mut past = exchanges(asking, folder, &text).map(|(_, past)| past);
        let is_same = |past: &Exchange| past.question == text && past.fingerprint == fingerprint;
        let last = past.find(|past| is_same(past) && past.status == Status::Answered);
        question.last_time = last.map_or(Vec::new(), |last| as_marks(question, last));
    }
}

/// Fills `Question::last_time` with the answers that a correction is to replace.
pub fn mark_answers_to_correct(entry: Entry, request: &mut Request) {
    for (question, past) in request.questions_mut().iter_mut().zip(entry.questions) {
        question.last_time = as_marks(question, past);
    }
}

/// Whether the person has replied to this very text, in this project, with all of it on screen.
pub fn was_seen_whole(asking: &AskContext, question: &Question, folder: &Path) -> bool {
    let masked = question.masked();
    let fingerprint = fingerprint(&masked);
    let mut past = exchanges(asking, folder, &kept(&masked.text));
    fingerprint.is_some() && past.any(|(_, past)| past.saw_all && past.fingerprint == fingerprint)
}

/// This project's recent decisions, newest first and short, for the agent to read.
pub fn recent_decisions(asking: &AskContext, folder: &Path) -> Vec<Value> {
    let mut seen = HashSet::new();
    let short = |text: &str| clip(text, DECISION_CHARACTERS);
    exchanges(asking, folder, "")
        .filter(|(_, past)| past.is_answered())
        .filter(|(_, past)| seen.insert((past.question.clone(), past.fingerprint.clone())))
        .take(RECENT_DECISIONS)
        .map(|(when, past)| {
            let is_short = past.question.chars().count() <= DECISION_CHARACTERS;
            let mut decision = json!({
                "question": if is_short { past.question.clone() } else { short(&past.gist()) },
                "status": past.status,
                "answer": past.answer.as_deref().map(short),
                "note": past.note.as_deref().map(short),
                "date": when.strftime("%F").to_string(),
            });
            // Without them, a yes to one plan would read as a yes to any.
            if let Some(details) = &past.details {
                decision["details"] = short(details).into();
            }
            decision
        })
        .collect()
}

pub(super) fn if_turned_on(asking: &AskContext) -> Option<History> {
    let data_dir = asking.data_dir().filter(|_| asking.settings.history)?;
    Some(History::in_data_dir(&data_dir))
}

/// One project's questions, newest first, from the entries that mention `text`.
/// A check-in settles only what to do next, so it is no precedent.
fn exchanges(
    asking: &AskContext,
    folder: &Path,
    text: &str,
) -> impl Iterator<Item = (jiff::Timestamp, Exchange)> + use<> {
    let folder = folder.to_string_lossy().into_owned();
    let entries = if_turned_on(asking).map(|history| history.mentioning(&[text, &folder]));
    (entries.into_iter().flatten())
        .filter(Entry::stands)
        .filter(move |e| e.folder == Path::new(&folder) && e.tool != Tool::HumanInteraction)
        .flat_map(|entry| (entry.questions.into_iter()).map(move |past| (entry.ended_at, past)))
}

fn as_marks(question: &Question, last: Exchange) -> Vec<String> {
    let mut marks = match (&question.kind, last.answer.as_deref()) {
        (Kind::Text(_), _) => Vec::from_iter(last.answer),
        (Kind::Confirm { .. }, Some(said @ ("yes" | "no"))) => {
            let picked = question.option_saying((said == "yes").into());
            Vec::from_iter(picked.map(|at| question.options[at].label.clone()))
        }
        _ => last.selected,
    };
    // A mask may stand for another secret this time.
    marks.retain(|said| !said.contains(MASK));
    // A card has no room for a long answer, and a part of one must not be offered as the answer.
    marks.retain(|said| kept(said) == *said);
    marks
}
