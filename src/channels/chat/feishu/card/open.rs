//! The card of an open request. A batch shows one question at a time.
//!
//! Every control sits in one form, so whichever button is tapped brings the note with it.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::layout::{self, Layout, Rank, line, paragraph, plain, small_print};
use super::{ButtonAction, Turn, closed};
use crate::ask::board::Posting;
use crate::question::{Answer, Choice, Kind, Question, Row, TextField};
use crate::text;
use crate::wording::{Part, Text, chat as words};

const LONGEST_INPUT: usize = 1_000;
/// A button has one line, and a phone shows about this much of it.
const BUTTON_COLUMNS: usize = 36;

/// The card for the question after those `answered`.
pub fn open(posting: &Posting, turn: &Turn, answered: &[Answer]) -> Value {
    let questions = posting.request.questions();
    let index = answered.len().min(questions.len() - 1);
    let question = &questions[index];
    Layout::fit(question.language(), |layout| {
        let form = CardForm {
            layout,
            turn,
            question,
            index,
            count: questions.len(),
        };
        let earlier = questions.iter().zip(answered);
        let mut elements: Vec<_> = earlier.map(|(q, a)| recap(layout, q, a)).collect();
        elements.extend(form.prompt());
        elements
            .push(json!({"tag": "form", "name": turn.name("form"), "elements": form.controls()}));
        elements.push(footer(layout, posting));
        layout::frame(posting, &form.title(), "blue", elements)
    })
}

fn recap(layout: &Layout, question: &Question, answer: &Answer) -> Value {
    let asked = line(question.header.as_ref().unwrap_or(&question.text), 40);
    let said = closed::said(layout.language, question, answer).unwrap_or_default();
    small_print(format!("{asked} → {}", line(&said, 60)))
}

fn footer(layout: &Layout, posting: &Posting) -> Value {
    let language = layout.language;
    let format = words::expiry_format().to(language);
    let expiry = posting.expires_at.to_zoned_datetime(TimeZone::system());
    let mut lines = vec![expiry.strftime(&format).to_string()];
    if layout.was_cut() {
        let notice = words::shortened().to(language);
        lines.insert(0, notice);
    }
    small_print(lines.join("\n"))
}

struct CardForm<'a> {
    layout: &'a Layout,
    turn: &'a Turn,
    question: &'a Question,
    index: usize,
    count: usize,
}

impl CardForm<'_> {
    fn say(&self, words: Text) -> String {
        words.to(self.layout.language)
    }

    fn title(&self) -> String {
        let name = match (&self.question.header, &self.question.kind) {
            (Some(header), _) => line(header, 80),
            (None, Kind::CheckIn { .. }) => self.say(words::what_next()),
            (None, Kind::Confirm { .. }) => self.say(words::please_confirm()),
            (None, _) => self.say(words::a_question()),
        };
        if self.count == 1 {
            return name;
        }
        let position = self.say(words::position(self.index + 1, self.count));
        format!("{position} · {name}")
    }

    fn prompt(&self) -> Vec<Value> {
        let clip = |text: &str| self.layout.clip(text, Rank::Question);
        let mut elements = vec![paragraph(clip(&self.question.text))];
        if let Kind::CheckIn {
            difficulties: Some(difficulties),
            ..
        } = &self.question.kind
        {
            elements.push(small_print(self.say(words::difficulties())));
            elements.push(paragraph(clip(difficulties)));
        }
        elements.extend(
            self.question
                .pick_hint()
                .map(|hint| small_print(self.say(hint))),
        );
        elements
    }

    fn controls(&self) -> Vec<Value> {
        let mut controls = Vec::new();
        if let Some(word) = self.question.confirm_word() {
            controls.extend(self.word_box(&text::printable(word)));
        }
        for (index, option) in self.question.options.iter().enumerate() {
            controls.extend(self.option(index, option));
        }
        controls.extend(match &self.question.kind {
            Kind::Text(field) => self.answer_box(field),
            _ => self.note_box(),
        });
        controls.push(self.ways_out());
        controls
    }

    fn word_box(&self, word: &str) -> [Value; 2] {
        let request = self.say(words::first_type(word));
        let input = json!({"tag": "input", "name": self.turn.word_box(), "width": "fill"});
        [paragraph(request), input]
    }

    fn option(&self, index: usize, option: &Choice) -> Vec<Value> {
        let (layout, question) = (self.layout, self.question);
        let marked = self.say(question.marked_label(option));
        let label = match question.kind {
            Kind::Confirm { .. } => marked,
            _ => format!("{}. {marked}", index + 1),
        };
        let mut details = Vec::new();
        let mut elements = vec![if matches!(question.kind, Kind::Multi { .. }) {
            let text = plain(layout.clip(&label, Rank::Label));
            let name = self.turn.tick_box(index);
            json!({"tag": "checker", "name": name, "checked": false, "text": text})
        } else {
            let short = line(&label, BUTTON_COLUMNS);
            details.extend((short != label).then(|| layout.clip(&label, Rank::Label)));
            self.wide_button(short, ButtonAction::Pick(index), self.style(index, option))
        }];
        details.extend((option.description.iter()).map(|it| layout.clip(it, Rank::Detail)));
        let mut preview = (option.preview.as_ref()).map(|it| layout.clip(it, Rank::Preview));
        details.extend(preview.take_if(|_| !layout.has_panels));
        elements.extend((!details.is_empty()).then(|| small_print(details.join("\n"))));
        elements.extend(preview.map(|preview| self.panel(preview)));
        elements
    }

    fn style(&self, index: usize, option: &Choice) -> &'static str {
        match self.question.word_after(index) {
            Some(_) => "danger",
            None if option.recommended => "primary",
            None => "default",
        }
    }

    fn panel(&self, preview: String) -> Value {
        json!({
            "tag": "collapsible_panel",
            "expanded": false,
            "header": {
                "title": plain(self.say(words::preview())),
                "icon": {"tag": "standard_icon", "token": "down-small-ccm_outlined"},
                "icon_position": "follow_text",
                "icon_expanded_angle": -180,
            },
            "elements": [paragraph(preview)],
        })
    }

    fn answer_box(&self, field: &TextField) -> Vec<Value> {
        let (layout, mut elements) = (self.layout, Vec::new());
        if let Some(last) = self.question.last_time.first() {
            elements.push(small_print(self.say(words::last_time(line(last, 200)))));
        }
        elements.extend((field.number.iter()).map(|it| small_print(self.say(it.explain()))));
        let hint = self.say(words::your_answer());
        let mut input = self.text_box(field.placeholder.as_deref().unwrap_or(&hint));
        match &field.default {
            Some(default) if fits_in_a_box(default) => input["default_value"] = json!(default),
            Some(default) => {
                let default = layout.clip(default, Rank::Question);
                let label = self.say(words::use_suggestion());
                elements.push(small_print(self.say(words::suggested(default))));
                elements.push(self.wide_button(label, ButtonAction::UseDefault, "default"));
            }
            None => {}
        }
        let send = self.wide_button(self.say(words::send()), ButtonAction::SendText, "primary");
        elements.extend([input, send]);
        elements
    }

    /// One box serves as the note beside a pick and as the reply in place of one.
    fn note_box(&self) -> Vec<Value> {
        let question = self.question;
        let is_check_in = question.has(Row::End);
        let hint = match (question.takes_note, question.custom_reply) {
            _ if is_check_in => Some(question.row_label(Row::Custom)),
            (true, true) => Some(self.say(words::note_or_reply())),
            (true, false) => Some(self.say(words::note_only())),
            (false, true) => Some(question.row_label(Row::Custom)),
            (false, false) => None,
        };
        let mut elements = Vec::from_iter(hint.map(|hint| self.text_box(&hint)));
        if matches!(question.kind, Kind::Multi { .. }) {
            let label = self.say(words::confirm());
            elements.push(self.wide_button(label, ButtonAction::PickTicked, "primary"));
        }
        let send = if is_check_in {
            Some(self.say(words::send_the_instruction()))
        } else {
            let label = self.say(words::send_custom_reply());
            question.custom_reply.then_some(label)
        };
        elements
            .extend(send.map(|label| self.wide_button(label, ButtonAction::SendText, "default")));
        elements
    }

    fn ways_out(&self) -> Value {
        let back = (self.say(words::back()), ButtonAction::Back);
        let skip = (self.say(words::skip()), ButtonAction::Skip);
        let cancel = (self.say(words::cancel_the_rest()), ButtonAction::Cancel);
        let ways = match (&self.question.kind, self.count, self.index) {
            (Kind::CheckIn { .. }, ..) => {
                vec![(self.question.row_label(Row::End), ButtonAction::End)]
            }
            (_, 1, _) => vec![(self.say(words::decline()), ButtonAction::Skip)],
            (_, _, 0) => vec![skip, cancel],
            _ => vec![back, skip, cancel],
        };
        let column = |(label, action)| {
            let button = self.button(label, action, "default");
            json!({"tag": "column", "width": "auto", "elements": [button]})
        };
        json!({"tag": "column_set", "columns": Vec::from_iter(ways.into_iter().map(column))})
    }

    fn text_box(&self, hint: &str) -> Value {
        json!({
            "tag": "input",
            "name": self.turn.text_box(),
            "placeholder": plain(line(hint, 98)),
            "input_type": "multiline_text",
            "rows": 2,
            "auto_resize": true,
            "max_length": LONGEST_INPUT,
            "width": "fill",
        })
    }

    fn wide_button(&self, label: String, action: ButtonAction, style: &str) -> Value {
        let mut button = self.button(label, action, style);
        button["width"] = "fill".into();
        button
    }

    fn button(&self, label: String, action: ButtonAction, style: &str) -> Value {
        json!({
            "tag": "button",
            "name": self.turn.button(action),
            "text": plain(label),
            "type": style,
            "form_action_type": "submit",
        })
    }
}

/// Whether it would come back from the box exactly as it went in.
fn fits_in_a_box(default: &str) -> bool {
    default.encode_utf16().count() <= LONGEST_INPUT && text::printable(default) == default
}
