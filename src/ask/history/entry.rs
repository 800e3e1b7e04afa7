//! What is kept of one request.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ask::board::{Posting, project_in};
use crate::ask::{Correction, Fate};
use crate::ask::{Label, Source};
use crate::disk::record::Record;
use crate::hash::sha256_hex;
use crate::question::{Answer, Comment, Kind, Outcome, Question, Seen, Status, Tool, Via, limits};
use crate::secret::Masker;
use crate::text::clip;
use crate::wording::{Text, common, history as words, picture, question};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub asked_at: Timestamp,
    pub ended_at: Timestamp,
    pub agent: String,
    pub folder: PathBuf,
    #[serde(flatten)]
    pub source: Source,
    pub tool: Tool,
    pub via: Via,
    /// A check-in's `conversationId`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// With the newest answers.
    pub questions: Vec<Exchange>,
    /// The person's words against those answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<String>,
    /// What came of the last thing that the person said. `Delivered` if they said nothing.
    pub fate: Fate,
    /// Whether `fate` says that the agent has it. Programs that read `history --json` know this.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub delivered: bool,
    /// What each correction replaced, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Earlier>,
    /// It was answered after its call had returned.
    #[serde(rename = "late", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_late: bool,
    /// See [`Posting::lets_agent_act`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lets_agent_act: bool,
    /// This line takes the place of the earlier ones with its id.
    #[serde(
        rename = "revised",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_revised: bool,
}

/// An entry's answer as it stood before a correction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Earlier {
    pub ended_at: Timestamp,
    pub via: Via,
    pub questions: Vec<Exchange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<String>,
    pub fate: Fate,
}

fn yes() -> bool {
    true
}

fn is_yes(value: &bool) -> bool {
    *value
}

impl Record for Entry {
    const VERSION: u32 = 2;

    fn migrate(_version: u32, mut record: Value) -> Value {
        let is_lost = record["delivered"] == false;
        if let Some(fields) = record.as_object_mut() {
            let fate = if is_lost { Fate::Lost } else { Fate::Delivered };
            fields.insert("fate".into(), json!(fate));
        }
        record
    }
}

/// One question, and what became of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    /// Its start, if it is long. So too with the details, but never with the person's words.
    pub question: String,
    /// Kept only where the question was cut, as the part that asks may have gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    gist: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    /// Tells apart two questions that `question` does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fingerprint: Option<String>,
    pub status: Status,
    pub answer: Option<String>,
    pub selected: Vec<String>,
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// The text is long, and all of it was on screen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) saw_all: bool,
}

impl Entry {
    pub fn new(posting: &Posting, outcome: &Outcome) -> Self {
        let outcome = posting.request.mask_outcome(outcome);
        let request = posting.request.masked();
        let conversation = match &request.first().kind {
            Kind::CheckIn { conversation, .. } => Some(conversation.clone()),
            _ => None,
        };
        let each = (request.questions().iter())
            .zip(outcome.filled_in().answers)
            .zip(&outcome.answers);
        // An unsent answer keeps its words, under the ending's status, so it is no precedent.
        let questions = each.map(|((question, given), ended)| Exchange {
            status: ended.status,
            ..Exchange::new(question, &given)
        });
        Self {
            id: posting.id.clone(),
            asked_at: posting.asked_at,
            ended_at: Timestamp::now(),
            agent: posting.agent.clone(),
            folder: posting.folder.clone(),
            source: posting.source.clone(),
            tool: request.tool,
            via: outcome.via,
            conversation: conversation.filter(|id| !id.is_empty()),
            questions: questions.collect(),
            correction: None,
            fate: Fate::Delivered,
            delivered: true,
            earlier: Vec::new(),
            is_late: false,
            lets_agent_act: posting.lets_agent_act(),
            is_revised: false,
        }
    }

    pub(in crate::ask) fn correct(&mut self, posting: &Posting, correction: &Correction) {
        self.earlier.push(Earlier {
            ended_at: std::mem::replace(&mut self.ended_at, Timestamp::now()),
            via: self.via,
            questions: self.questions.clone(),
            correction: self.correction.take(),
            fate: self.fate,
        });
        match correction.masked(&posting.request) {
            Correction::Answers(outcome) => {
                (self.via, self.questions) = (outcome.via, Self::new(posting, &outcome).questions);
            }
            Correction::Words { via, text } => (self.via, self.correction) = (via, Some(text)),
        }
        self.set_fate(self.earlier.len(), Fate::Waiting);
    }

    /// `number` is 0 for the first answer, or that of a correction. True if this is news.
    pub(in crate::ask) fn set_fate(&mut self, number: usize, fate: Fate) -> bool {
        if let Some(earlier) = self.earlier.get_mut(number) {
            return std::mem::replace(&mut earlier.fate, fate) != fate;
        }
        self.delivered = matches!(fate, Fate::Delivered | Fate::Refused);
        std::mem::replace(&mut self.fate, fate) != fate
    }

    /// What waited for its asker will never arrive once that is gone.
    pub(super) fn without_asker(mut self, is_gone: impl FnOnce(&str) -> bool) -> Self {
        let earlier = self.earlier.iter_mut().map(|earlier| &mut earlier.fate);
        let mut waiting: Vec<_> = earlier.chain([&mut self.fate]).collect();
        waiting.retain(|fate| **fate == Fate::Waiting);
        if !waiting.is_empty() && is_gone(&self.id) {
            waiting.into_iter().for_each(|fate| *fate = Fate::Lost);
        }
        self
    }

    /// Whether the agent got these answers, could act on them, and was not told otherwise.
    pub fn stands(&self) -> bool {
        self.fate == Fate::Delivered && self.correction.is_none()
    }

    /// All its answers in a line.
    pub fn said(&self) -> Text {
        self.in_a_line(&self.questions, &self.correction)
    }

    pub fn said_before(&self, earlier: &Earlier) -> Text {
        self.in_a_line(&earlier.questions, &earlier.correction)
    }

    fn in_a_line(&self, questions: &[Exchange], correction: &Option<String>) -> Text {
        match correction {
            Some(text) => Text::verbatim(text),
            None => common::list(questions.iter().map(|past| self.result(past))),
        }
    }

    /// In any of its questions, answers and corrections. `word` is in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        let says = |questions: &[Exchange], correction: &Option<String>| {
            questions.iter().any(|past| past.mentions(word))
                || correction
                    .iter()
                    .any(|text| text.to_lowercase().contains(word))
        };
        says(&self.questions, &self.correction)
            || self
                .earlier
                .iter()
                .any(|earlier| says(&earlier.questions, &earlier.correction))
    }

    /// What came of it, unless it was simply delivered.
    pub fn fate_text(&self) -> Option<Text> {
        (self.fate != Fate::Delivered).then(|| self.fate.text())
    }

    /// Earlier releases stored secrets whole.
    pub(super) fn masked(mut self) -> Self {
        self.questions.iter_mut().for_each(Exchange::mask);
        self
    }

    pub(super) fn without_words(mut self) -> Self {
        self.earlier.clear();
        self.correction = self.correction.map(|_| String::new());
        for past in &mut self.questions {
            (past.question, past.selected, past.comments) = Default::default();
            (past.gist, past.details, past.answer, past.note) = Default::default();
        }
        self
    }

    pub fn project(&self) -> String {
        project_in(&self.folder)
    }

    pub fn label(&self) -> Label {
        self.source.label(&self.agent, &self.folder)
    }

    /// What became of one of its questions, for a person.
    pub fn result(&self, past: &Exchange) -> Text {
        match (past.status, past.answer.as_deref()) {
            (Status::Discussion, None) if !past.comments.is_empty() => {
                question::comments(past.comments.len())
            }
            (Status::Discussion, None) => picture::attached(past.attachments.len()),
            (_, Some(answer)) if !past.is_answered() => words::not_sent(answer),
            (_, Some("")) if self.tool == Tool::HumanInteraction => {
                picture::attached(past.attachments.len())
            }
            (_, Some("")) => words::picked_none(),
            (Status::Answered, Some(said @ ("yes" | "no"))) if self.tool == Tool::AskConfirm => {
                if said == "yes" {
                    words::said_yes()
                } else {
                    words::said_no()
                }
            }
            (_, Some(answer)) => Text::verbatim(answer),
            (Status::Answered, None) => words::ended(),
            (Status::Declined, _) => words::declined(),
            (Status::Cancelled, _) if self.via == Via::NONE => words::withdrawn(),
            (Status::Cancelled, _) => words::cancelled(),
            (Status::Timeout, _) => words::timed_out(),
            (Status::NeedsUserInput, _) => words::handed_back(),
            (Status::InvalidResponse, _) => words::did_not_fit(),
            _ => words::not_asked(),
        }
    }

    /// How it ended, without what was said.
    pub fn outcome(&self) -> Outcome {
        let statuses = self.questions.iter().map(|exchange| exchange.status);
        Outcome::replied(self.via, statuses.map(Answer::none).collect())
    }
}

impl Exchange {
    fn new(question: &Question, answer: &Answer) -> Self {
        let is_cut = kept(&question.text) != question.text;
        Self {
            question: kept(&question.text),
            gist: is_cut.then(|| kept(question.gist())),
            details: question.without_file().details.as_deref().map(kept),
            fingerprint: fingerprint(question),
            status: answer.status,
            answer: answer.answer.clone(),
            selected: answer.selected.clone(),
            note: answer.note().map(str::to_owned),
            attachments: answer.attachments.clone(),
            saw_all: answer.seen == Some(Seen::All) && question.summary().is_some(),
            comments: answer.comments.clone(),
        }
    }

    fn mask(&mut self) {
        let masker = Masker::about([&self.question, self.details.as_deref().unwrap_or_default()]);
        if self.selected.is_empty() {
            let asked = self.gist();
            self.answer = self
                .answer
                .take()
                .map(|answer| masker.mask_reply(&asked, &answer));
        }
        let texts = [
            &mut self.gist,
            &mut self.details,
            &mut self.answer,
            &mut self.note,
        ];
        let texts = texts.into_iter().flatten().chain(&mut self.selected);
        for text in texts.chain([&mut self.question]) {
            *text = masker.mask(text);
        }
    }

    /// Where the text was cut, the sentence that asks stands for it, and its start for the details.
    pub fn as_question(&self) -> Question {
        let (text, details) = match &self.gist {
            Some(gist) => (gist, Some(self.question.clone())),
            None => (&self.question, self.details.clone()),
        };
        Question {
            details,
            ..Question::new(text, Kind::Choice, Vec::new())
        }
    }

    /// The question in one line.
    pub fn gist(&self) -> String {
        let of_text = || {
            Question::new(&self.question, Kind::Choice, vec![])
                .gist()
                .into()
        };
        self.gist.clone().unwrap_or_else(of_text)
    }

    /// `word` is in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        let optional = [&self.gist, &self.details, &self.answer, &self.note];
        let comments = self.comments.iter().map(|comment| &comment.text);
        let mut texts = optional
            .into_iter()
            .flatten()
            .chain([&self.question])
            .chain(comments);
        texts.any(|text| text.to_lowercase().contains(word))
    }

    /// A custom reply counts: a person responded.
    pub fn is_answered(&self) -> bool {
        matches!(self.status, Status::Answered | Status::Discussion)
    }
}

pub(super) fn kept(text: &str) -> String {
    clip(text, limits::SHORT_QUESTION)
}

pub(super) fn fingerprint(question: &Question) -> Option<String> {
    question.needs_reading().then(|| {
        let mut shown = question.whole_text();
        for image in &question.images {
            shown += &format!("\0{}", image.path.display());
        }
        sha256_hex(shown)[..16].to_owned()
    })
}
