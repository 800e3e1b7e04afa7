//! Where a person stands in a request's cards, and what each reply does.

use std::time::Duration;

use serde_json::Value;

use super::card::{Card, Returned, RowAction};
use super::style::{Multi, Style};
use crate::ask::board::Progress;
use crate::mcp::caller::Caller;
use crate::question::{
    Answer, Invalid, Kind, Outcome, Question, Reply, Request, Row, Status, Tool, Verdict, Via,
};
use crate::settings::Settings;
use crate::wording::{Language, Part, card as words};
use crate::{channels, text};

pub struct Flow {
    pub(super) request: Request,
    pub(super) style: Style,
    /// Of the questions before the present one.
    pub(super) answers: Vec<Answer>,
    pub(super) standing: Standing,
    /// Said at the top of the next card.
    pub(super) notices: Vec<String>,
    auto_reject: Duration,
    /// Zero once the first reply has come.
    typing_guard: Duration,
}

/// Where the person is within the present question.
#[derive(Default)]
pub(super) struct Standing {
    pub stage: Stage,
    pub ticked: Vec<usize>,
    pub first_shown: usize,
    pub cursor: Option<RowAction>,
    /// A reply to this question has been taken as a person's.
    has_person: bool,
    is_shown_again: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Picking,
    Typing,
    TypingWord,
}

#[derive(Debug)]
pub enum Advance {
    NextCard,
    Settled(Outcome),
    Invalid(Outcome),
    /// The host, and no person, seems to have sent this action.
    Rejected(&'static str),
}

impl Flow {
    pub fn new(request: Request, host: &Caller, settings: &Settings) -> Self {
        let style = Style {
            cards: host.client.cards,
            has_rich_forms: host.has_rich_forms,
            multiselect_mode: settings.multiselect_mode,
        };
        Self::styled(request, style, settings)
    }

    pub(super) fn styled(request: Request, style: Style, settings: &Settings) -> Self {
        let typing_guard_ms = if style.is_cramped() {
            settings.typing_guard_ms
        } else {
            0
        };
        Self {
            request,
            style,
            answers: Vec::new(),
            standing: Standing::default(),
            notices: Vec::new(),
            auto_reject: Duration::from_millis(settings.auto_reject_ms),
            typing_guard: Duration::from_millis(typing_guard_ms),
        }
    }

    /// Says how the last question ended, for a person who has just cleared its dead card.
    pub fn follow(&mut self, last_question: &str, outcome: &Outcome) {
        let language = self.request.language();
        let last = text::shorten(&text::one_line(last_question), 40);
        self.notify(words::after_dead_card(last, channels::ending(outcome)).to(language));
    }

    /// The next card is a copy of one that may still be in the host's queue.
    pub fn repeat(&mut self) {
        let repeat = words::sent_again().to(self.question().language());
        self.notify(repeat);
    }

    fn notify(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.insert(0, notice);
        }
    }

    pub fn progress(&self) -> Progress {
        Progress {
            via: Via::HOST_FORM,
            answers: self.answers.iter().cloned().map(Some).collect(),
        }
    }

    pub(super) fn question(&self) -> &Question {
        let question = self.request.questions().get(self.answers.len());
        question.unwrap_or(self.request.first())
    }

    /// A plain multi-select and a confirmation have no row for it, unless the host adds one.
    pub(super) fn offers_custom_reply(&self) -> bool {
        let question = self.question();
        match question.kind {
            _ if self.style.has_other_row() => question.custom_reply,
            Kind::Multi { .. } => self.request.tool == Tool::AskQuestions,
            Kind::Confirm { .. } => false,
            _ => question.custom_reply,
        }
    }

    /// Takes the host's reply to `card`, which came `after` it was sent.
    pub fn advance(&mut self, card: &Card, reply: &Value, after: Duration) -> Advance {
        let may_be_typing = after < std::mem::take(&mut self.typing_guard);
        let is_instant = after < self.auto_reject && !self.standing.has_person;
        let is_first_question = self.answers.is_empty();
        let content = &reply["content"];
        let is_empty = content
            .as_object()
            .is_none_or(|all| all.values().all(Value::is_null));
        let (action, status) = match reply["action"].as_str() {
            Some("accept") if !is_empty && may_be_typing => return self.show_again(),
            Some("accept") if is_instant && card.is_untouched(content) => {
                // Later in a batch it is more likely a key that was pressed twice.
                return match is_first_question || self.standing.is_shown_again {
                    true => Advance::Rejected("accept"),
                    false => self.show_again(),
                };
            }
            Some("accept") if !is_empty => {
                self.notices.clear();
                self.standing.has_person = true;
                return self.accept(card, content);
            }
            Some("accept") => ("accept", Status::InvalidResponse),
            Some("decline") => ("decline", Status::Declined),
            Some("cancel") => ("cancel", Status::Cancelled),
            _ => return self.invalid(format!("The host sent: {}", excerpt(reply))),
        };
        match status {
            _ if is_instant && is_first_question => Advance::Rejected(action),
            Status::InvalidResponse => self.invalid("The form came back empty.".into()),
            _ => Advance::Settled(self.cut_short(status)),
        }
    }

    fn show_again(&mut self) -> Advance {
        let again = words::shown_again().to(self.question().language());
        self.notify(again);
        self.standing.is_shown_again = true;
        Advance::NextCard
    }

    fn accept(&mut self, card: &Card, content: &Value) -> Advance {
        // Clients written for the original send a note in this field, and a boolean to confirm.
        let note = content["free_text"]
            .as_str()
            .filter(|_| card.key != "free_text");
        let entered = match (card.read(content), &content["confirm"], note) {
            (Returned::Unreadable, &Value::Bool(yes), _) if card.key == "confirm" => {
                let pick = self.question().option_saying(yes.into());
                Returned::Rows(Vec::from_iter(pick.map(RowAction::Option)))
            }
            (Returned::Nothing, _, Some(text)) if self.offers_custom_reply() => {
                return self.answer(Ok(Reply::text(text)), content);
            }
            (entered, ..) => entered,
        };
        let reply = match entered {
            Returned::Rows(actions) => match self.act_on(&actions) {
                Some(reply) => Ok(reply.with_note(note.unwrap_or_default())),
                None => return Advance::NextCard,
            },
            Returned::Text(text) => self.read_text(text),
            Returned::Stray { known, text } if self.offers_custom_reply() => {
                self.standing.ticked.extend(options_among(&known));
                Ok(self.own_words(text))
            }
            Returned::Stray { text, .. } => Err(Invalid::UnknownOption(text)),
            Returned::Nothing | Returned::Unreadable => {
                return self.invalid(format!("The form held: {}", excerpt(content)));
            }
        };
        self.answer(reply, content)
    }

    /// The reply that these rows make, or `None` if they only lead to another card.
    fn act_on(&mut self, actions: &[RowAction]) -> Option<Reply> {
        let question = self.question().clone();
        let is_multi = matches!(question.kind, Kind::Multi { .. });
        let standing = &mut self.standing;
        match (actions, &question.kind) {
            (&[RowAction::TurnTo(first)], _) => {
                (standing.first_shown, standing.cursor) = (first, None)
            }
            ([RowAction::End], _) => return Some(Reply::end()),
            ([RowAction::UseDefault], Kind::Text(field)) => {
                return field.default.clone().map(Reply::text);
            }
            ([RowAction::Done], _) => {
                let reply = Reply::pick(standing.ticked.clone());
                let Err(invalid) = question.check(&reply) else {
                    return Some(reply);
                };
                self.notices.push(invalid.explain().to(question.language()));
                standing.cursor = None;
            }
            (&[RowAction::Option(option)], _)
                if is_multi && self.style.multi(&question) == Multi::Checklist =>
            {
                match standing.ticked.iter().position(|&ticked| ticked == option) {
                    Some(at) => drop(standing.ticked.remove(at)),
                    None => standing.ticked.push(option),
                }
                standing.cursor = Some(RowAction::Option(option));
            }
            (&[RowAction::Option(option)], _) if question.word_after(option).is_some() => {
                standing.stage = Stage::TypingWord;
            }
            _ if actions.contains(&RowAction::Type) => {
                standing.ticked.extend(options_among(actions));
                standing.stage = Stage::Typing;
            }
            _ => return Some(Reply::pick(options_among(actions))),
        }
        None
    }

    fn read_text(&self, text: String) -> Result<Reply, Invalid> {
        match (self.standing.stage, &self.question().kind) {
            _ if text.trim().is_empty() => Err(Invalid::Blank),
            (Stage::TypingWord, _) => Ok(Reply::say(Verdict::Yes).with_word(text)),
            (Stage::Picking, Kind::Multi { .. }) => match self.question().options_named(&text) {
                Ok(picks) if picks.is_empty() => Err(Invalid::Blank),
                Ok(picks) => Ok(Reply::pick(picks)),
                Err(_) if text.trim() == "0" => Ok(Reply::pick([])),
                Err(_) if self.offers_custom_reply() => Ok(Reply::text(text)),
                Err(invalid) => Err(invalid),
            },
            _ => Ok(self.own_words(text)),
        }
    }

    fn own_words(&self, text: String) -> Reply {
        let ticked = self.standing.ticked.iter().copied().map(Row::Option);
        self.question()
            .reply(&Vec::from_iter(ticked.chain([Row::Custom])), &text)
    }

    fn answer(&mut self, reply: Result<Reply, Invalid>, content: &Value) -> Advance {
        match reply.and_then(|reply| self.question().check(&reply)) {
            Ok(answer) => self.answers.push(answer),
            Err(invalid) => {
                let problem = invalid.explain().to(Language::English);
                return self.invalid(format!("{problem} The user entered: {}", excerpt(content)));
            }
        }
        self.standing = Standing::default();
        if self.answers.len() < self.request.questions().len() {
            return Advance::NextCard;
        }
        Advance::Settled(Outcome::replied(Via::HOST_FORM, self.answers.clone()))
    }

    fn invalid(&self, detail: String) -> Advance {
        Advance::Invalid(self.cut_short(Status::InvalidResponse).because(detail))
    }

    fn cut_short(&self, status: Status) -> Outcome {
        Outcome::cut_short(
            &self.request,
            status,
            Via::HOST_FORM,
            &self.progress().answers,
        )
    }
}

fn options_among(actions: &[RowAction]) -> impl Iterator<Item = usize> {
    actions.iter().filter_map(|action| match action {
        RowAction::Option(option) => Some(*option),
        _ => None,
    })
}

/// The person's words, as typed where the form had one text field.
fn excerpt(content: &Value) -> String {
    let values: Vec<_> = content
        .as_object()
        .into_iter()
        .flat_map(|all| all.values())
        .collect();
    let words = match values.as_slice() {
        [Value::String(text)] => text.clone(),
        _ => content.to_string(),
    };
    words
        .chars()
        .take(crate::question::limits::ANSWER)
        .collect()
}
