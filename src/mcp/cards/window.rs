//! A whole request on one card, for a graphical client: its text scrolls, and its fields are all in sight.

use serde_json::Value;

use super::card::{CardRow, Control, Coverage, Field, HostCard, Returned, RowAction};
use super::flow::{Advance, Flow};
use super::paged_text;
use super::reading::seen_on_scrolling_card;
use super::rows::RowLayout;
use super::sketch::Sketch;
use crate::question::{Answer, Invalid, Kind, Question, ReplyDraft, Row};
use crate::text::{one_line, printable, shorten};
use crate::wording::{Part, Text, card as words, common, memory};

const OPEN_PAGE: &str = "see_pictures";
const ONCE: &str = "this_once";

pub fn card(flow: &Flow) -> HostCard {
    let questions = flow.request.questions();
    let (mut parts, mut fields) = (flow.notices.clone(), Vec::new());
    for (at, question) in questions.iter().enumerate() {
        let sketch = Sketch::of(flow, question);
        let heading = sketch.heading(at).unwrap_or_default();
        parts.push(
            format!("{heading}\n{}", paged_text::whole(question))
                .trim_start()
                .to_owned(),
        );
        fields.extend(sketch.window_fields(at));
    }
    let sketch = Sketch::of(flow, flow.request.first());
    let needs_page = |question: &Question| question.is_long() || !question.images.is_empty();
    if flow.surroundings.can_open_page && questions.iter().any(needs_page) {
        // The switch must be able to go alone.
        fields
            .iter_mut()
            .for_each(|field| field.is_required = false);
        fields.push(Field::new(
            OPEN_PAGE,
            words::open_in_browser().to(sketch.language),
            Control::Switch,
        ));
    }
    // A yes, and the word for it, are never filled in.
    let keeps = |field: &&mut Field| !field.key.starts_with("confirm") && field.key != OPEN_PAGE;
    for field in fields.iter_mut().filter(keeps) {
        field.default = flow
            .entered
            .get(&field.key)
            .cloned()
            .or(field.default.take());
    }
    if let Some(last) = fields.last_mut() {
        last.footnote = Some(sketch.expiry());
    }
    sketch.finish(&[parts.join("\n\n")], fields, Coverage::ALL)
}

/// Some hosts sort the fields by key, and these sort as they stand.
fn key(flow: &Flow, at: usize, name: &str) -> String {
    match flow.request.questions().len() {
        1 => name.to_owned(),
        _ => format!("q{}_{name}", at + 1),
    }
}

impl Sketch<'_> {
    fn window_fields(&self, at: usize) -> Vec<Field> {
        let (flow, question) = (self.flow, self.question);
        let is_batch = flow.request.questions().len() > 1;
        let field = |name, title: Text, control| {
            let number = if is_batch {
                format!("{}. ", at + 1)
            } else {
                String::new()
            };
            Field::new(
                key(flow, at, name),
                number + &title.to(self.language),
                control,
            )
        };
        let optional = |field| Field {
            is_required: false,
            ..field
        };
        let topic = one_line(question.header.as_deref().unwrap_or(question.gist()));
        let title = if is_batch {
            Text::verbatim(shorten(&topic, 120))
        } else {
            words::your_answer()
        };
        let mut rows = self.option_rows(RowLayout::Stacked).0;
        rows.extend(self.rows_after_options());
        let name = self.answer_key();
        let once = question
            .remember
            .then(|| field(ONCE, memory::just_this_once(), Control::Switch));
        let mut fields = vec![match &question.kind {
            Kind::Text(text) => {
                let default = text.default.as_deref().map(|it| printable(it).into());
                let text_box = Field {
                    default,
                    ..field(name, title, Control::Text)
                };
                return [text_box].into_iter().chain(once).collect();
            }
            &Kind::Multi { min, max } => {
                rows.retain(|row: &CardRow| row.action != RowAction::Pick(Row::Custom));
                let title = words::marked(title, question.pick_hint().unwrap_or_default());
                optional(field(name, title, Control::Many { rows, min, max }))
            }
            _ => field(name, title, Control::One(rows)),
        }];
        if let Some(word) = question.confirm_word() {
            fields.push(optional(field(
                "confirm_word",
                words::to_say_yes(one_line(word)),
                Control::Text,
            )));
        }
        let title = if question.has(Row::Custom) {
            words::note_or_own_words()
        } else {
            words::add_a_note()
        };
        fields.push(optional(field("free_text", title, Control::Text)));
        fields.extend(once);
        fields
    }
}

impl Flow {
    pub(super) fn accept_window(&mut self, card: &HostCard, content: &Value) -> Advance {
        if content[OPEN_PAGE] == true {
            self.entered = content.clone();
            return self.open_page();
        }
        let count = self.answers.len();
        let checked = Vec::from_iter((0..count).map(|at| self.answer_in_window(card, content, at)));
        self.answers = checked.iter().map(|it| it.clone().ok()).collect();
        let Some((at, Err(invalid))) = checked.into_iter().enumerate().find(|it| it.1.is_err())
        else {
            return self.next_question();
        };
        let problem = match count {
            1 => invalid.explain(),
            _ => common::labelled(words::position(at + 1, count), invalid.explain()),
        };
        self.ask_again(problem, content)
    }

    fn answer_in_window(
        &self,
        card: &HostCard,
        content: &Value,
        at: usize,
    ) -> Result<Answer, Invalid> {
        let question = &self.request.questions()[at];
        let read = |name| {
            card.field(&key(self, at, name))
                .map(|field| field.read(content))
        };
        let typed = |name| match read(name) {
            Some(Returned::Text(text)) => text,
            _ => String::new(),
        };
        let once = content[key(self, at, ONCE)] == true;
        let check = |draft| question.check(&draft, seen_on_scrolling_card(question, &draft));
        let actions = match read(Sketch::of(self, question).answer_key()) {
            _ if matches!(question.kind, Kind::Text(_)) => {
                let draft = ReplyDraft::text(typed("text"));
                return check(ReplyDraft { once, ..draft });
            }
            Some(Returned::Rows(actions)) => actions,
            Some(Returned::Stray { text, .. }) => return Err(Invalid::UnknownOption(text)),
            Some(Returned::Unreadable) => return Err(Invalid::PickOne),
            _ => vec![],
        };
        let mut draft = ReplyDraft::of(actions.iter().filter_map(RowAction::row));
        if actions.contains(&RowAction::UnreadYes) {
            draft = question.unread_yes().ok_or(Invalid::NoUnreadYes)?;
        }
        (draft.note, draft.word) = (typed("free_text"), typed("confirm_word"));
        draft.once = once;
        // A form that was only sent back says nothing, not "none of them".
        if draft.rows.is_empty() {
            draft.rows.push(Row::Custom);
        }
        check(draft)
    }
}
