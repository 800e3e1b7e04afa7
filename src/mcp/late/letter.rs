//! A late answer or a correction on its way, and its words.

use std::sync::Arc;

use serde_json::json;

use crate::ask::{Correction, Delivery, Fate, Race, Report};
use crate::mcp::tools::{QUESTION_ID, STATUS_TOOL};
use crate::question::{Answer, Kind, Outcome, Question, Request, Status, Via};
use crate::text::{is_invisible, one_line, shorten, width};
use crate::wording::{Part, Text, common, late as words};

const QUOTE_COLUMNS: usize = 200;
/// Enough of an id to recognise it, and too little to fetch with.
const HINT_CHARACTERS: usize = 4;

pub struct Letter {
    pub race: Arc<Race>,
    /// 0 for the answer, or that of a correction.
    pub number: usize,
    said: Correction,
    /// The answers that the model had before. Those that stand are not told again.
    before: Option<Outcome>,
    /// The key sentence of each question as the model put it, masked and in quotes.
    quotes: Vec<String>,
    /// Whether the host has been given it or told of it, as far as the host can be.
    pub is_sent: bool,
    /// The key of the message that carries it. Until that is taken back, no result may.
    pub message: Option<String>,
}

impl Letter {
    /// `asked` is the model's own request, which for a command is not what the person was shown.
    pub fn new(
        race: &Arc<Race>,
        asked: &Request,
        (number, said): (usize, Correction),
        before: Option<Outcome>,
    ) -> Self {
        let gist = |question: &Question| quote(question.masked().gist());
        Self {
            race: race.clone(),
            number,
            said,
            before,
            quotes: asked.questions().iter().map(gist).collect(),
            is_sent: false,
            message: None,
        }
    }

    pub fn is_about(&self, race: &Arc<Race>) -> bool {
        Arc::ptr_eq(&self.race, race)
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.said {
            Correction::Answers(outcome) => Some(outcome),
            Correction::Words { .. } => None,
        }
    }

    pub fn report(&self, fate: Fate) {
        let delivery = Delivery {
            fate,
            is_no_permission: self.is_no_permission(),
        };
        self.race.record_delivery(self.number, delivery);
    }

    pub fn is_no_permission(&self) -> bool {
        let mut answers = self.answers().into_iter();
        answers.any(|(_, question, answer)| self.is_stale_yes(question, answer))
    }

    /// As part of a tool's result.
    pub fn for_result(&self) -> String {
        let age = self.age();
        let age = age.english();
        let mut lines = vec![match self.number {
            0 => format!("The user has now answered what you asked {age} ago."),
            _ => format!(
                "The user has corrected their answer to what you asked {age} ago. This replaces \
                 it: put right what you did on the old answer."
            ),
        }];
        if let Correction::Words { text, .. } = &self.said {
            lines.push(format!("You asked: {}", self.quotes.join(", ")));
            lines.push(format!("Their correction: {text}"));
        }
        for (quote, question, answer) in self.answers() {
            lines.push(format!("You asked: {quote}"));
            if self.is_stale_yes(question, answer) {
                lines.push(
                    "They are back, but their reply came too late to be a permission. Do not act \
                     on it. If it is still needed, ask again, unless you just have."
                        .into(),
                );
                lines.extend(answer.note().map(|note| format!("Their note: {note}")));
                continue;
            }
            let request = Request::new(self.race.ticket.request().tool, question.clone(), []);
            let outcome = Outcome::replied(Via::NONE, vec![answer.clone()]);
            let report = Report::new(&request, &outcome, self.race.asking.settings.fallback);
            lines.extend([report.message, report.next_step]);
        }
        lines.join("\n")
    }

    /// For a result that may go to another conversation, which must learn nothing from it.
    pub fn hint(&self) -> String {
        let start = &self.race.ticket.posting.id[..HINT_CHARACTERS];
        format!(
            "A reply waits for the question whose {QUESTION_ID} starts with {start}. If a result \
             in this conversation has that id, call {STATUS_TOOL} now with the whole \
             {QUESTION_ID}. If a question of yours was cut off with no result, repeat that call. \
             Otherwise the reply is for another conversation: ignore this."
        )
    }

    /// As a message of the person's own. `None` if it holds what only a result may: a secret, or
    /// words of the model's that cannot be quoted safely, such as the lines of a comment.
    pub fn as_user(&self) -> Option<String> {
        if !self.quotes.iter().all(|quote| is_inert(quote)) {
            return None;
        }
        let request = self.race.ticket.request();
        let mut lines = vec![match self.number {
            0 => words::my_late_answer(self.age()),
            _ => words::my_correction(self.age()),
        }];
        if let Correction::Words { text, .. } = &self.said {
            match self.said.masked(request) {
                Correction::Words { text: masked, .. } if masked == *text => {}
                _ => return None,
            }
            lines.push(words::you_asked(self.quotes.join(", ")));
            lines.push(words::i_correct(text));
        }
        for (quote, question, answer) in self.answers() {
            let labels = answer.selected.iter().map(String::as_str);
            if !labels.chain(suggestion(question)).all(can_be_quoted_whole)
                || !answer.comments.is_empty()
                || question.mask_answer(answer) != *answer
            {
                return None;
            }
            lines.push(words::you_asked(quote));
            if self.is_stale_yes(question, answer) {
                lines.push(words::i_am_back());
            } else {
                lines.extend(in_first_person(question, answer));
            }
            lines.extend(answer.note().map(words::my_note));
            if !answer.attachments.is_empty() {
                let paths = answer.attachments.iter().map(|path| path.display());
                lines.push(words::my_pictures(common::lines(paths)));
            }
            if answer.saw_only_part() {
                lines.push(words::i_saw_part());
            }
        }
        Some(common::lines(lines).to(request.language()))
    }

    pub fn age(&self) -> Text {
        common::duration(self.race.ticket.posting.age())
    }

    /// Whether it says anything that the model has not been told.
    pub fn has_news(&self) -> bool {
        self.number > 0 || !self.answers().is_empty()
    }

    /// The replies that are new. A correction that changes nothing repeats them all.
    fn answers(&self) -> Vec<(&str, &Question, &Answer)> {
        let Some(outcome) = self.outcome() else {
            return Vec::new();
        };
        let before = self.before.iter().flat_map(|before| &before.answers);
        let before: Vec<_> = before.collect();
        let is_repeat = self.number > 0 && outcome.answers.iter().eq(before.iter().copied());
        let questions = self
            .quotes
            .iter()
            .zip(self.race.ticket.request().questions());
        let mut answers = Vec::new();
        for (at, ((quote, question), answer)) in questions.zip(&outcome.answers).enumerate() {
            if answer.status.is_reply() && (is_repeat || before.get(at) != Some(&answer)) {
                answers.push((quote.as_str(), question, answer));
            }
        }
        answers
    }

    fn is_stale_yes(&self, question: &Question, answer: &Answer) -> bool {
        answer.confirmed == Some(true) && needs_timely_yes(&self.race, question)
    }
}

/// What a command or a typed word would destroy may have changed since the question was asked.
pub fn needs_timely_yes(race: &Race, question: &Question) -> bool {
    race.ticket.posting.lets_agent_act() || question.confirm_word().is_some()
}

fn in_first_person(question: &Question, answer: &Answer) -> Option<Text> {
    if answer.is_pictures_alone(question) {
        return None;
    }
    let said = answer.answer.as_deref();
    Some(match (answer.status, answer.confirmed, said) {
        (Status::Declined, ..) => words::i_decline(),
        (Status::Discussion, ..) => words::i_reply(said.unwrap_or_default()),
        (_, Some(true), _) => words::i_say_yes(),
        (_, Some(false), _) => words::i_say_no(),
        _ if !answer.selected.is_empty() => words::i_picked(common::list(
            answer.selected.iter().map(|label| quote(label)),
        )),
        (.., Some("")) => words::i_pick_none(),
        (.., Some(text)) if suggestion(question) == said => words::i_accept(quote(text)),
        (.., Some(text)) => words::i_say(text),
        (.., None) => words::i_end(),
    })
}

/// The model's text that an answer may be, or be made from.
fn suggestion(question: &Question) -> Option<&str> {
    match &question.kind {
        Kind::Text(field) => field.default.as_deref(),
        _ => None,
    }
}

fn can_be_quoted_whole(text: &str) -> bool {
    is_inert(text) && one_line(text) == text && width(text) <= QUOTE_COLUMNS
}

/// Even between quotes, Codex takes `$name` or `[@name](…)` in a user's message as their call for
/// a skill, an app or a plugin.
fn is_inert(text: &str) -> bool {
    !text.contains('$') && !text.contains("[@") && !text.contains(is_invisible)
}

/// The model's words on one line, in quotes that they cannot close.
fn quote(text: &str) -> String {
    json!(shorten(&one_line(text), QUOTE_COLUMNS)).to_string()
}
