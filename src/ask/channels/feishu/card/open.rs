//! The card of an open request. A batch shows one question at a time.
//!
//! Every control sits in one form, so whichever button is tapped brings the note with it.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::sheet::{self, Rank, Sheet, line, paragraph, plain, small_print};
use super::{Action, Step, closed};
use crate::ask::board::Posting;
use crate::question::{Answer, Choice, Kind, Question, TextField};
use crate::text;

const LONGEST_INPUT: usize = 1_000;
/// A button has one line, and a phone shows about this much of it.
const BUTTON_COLUMNS: usize = 36;

/// The card for the question after those `answered`.
pub fn open(posting: &Posting, step: &Step, answered: &[Answer]) -> Value {
    let questions = posting.request.questions();
    let index = answered.len().min(questions.len() - 1);
    let question = &questions[index];
    Sheet::fit(question.language(), |sheet| {
        let form = Form {
            sheet,
            step,
            question,
            index,
            count: questions.len(),
        };
        let earlier = questions.iter().zip(answered);
        let mut elements: Vec<_> = earlier.map(|(q, a)| recap(sheet, q, a)).collect();
        elements.extend(form.prompt());
        elements
            .push(json!({"tag": "form", "name": step.name("form"), "elements": form.controls()}));
        elements.push(footer(sheet, posting));
        sheet::frame(posting, &form.title(), "blue", elements)
    })
}

fn recap(sheet: &Sheet, question: &Question, answer: &Answer) -> Value {
    let asked = line(question.header.as_ref().unwrap_or(&question.text), 40);
    let said = closed::said(sheet.language, question, answer).unwrap_or_default();
    small_print(format!("{asked} → {}", line(&said, 60)))
}

fn footer(sheet: &Sheet, posting: &Posting) -> Value {
    let language = sheet.language;
    let format = language.pick("Expires %b %-d, %H:%M %Z", "%-m月%-d日 %H:%M %Z 过期");
    let expiry = posting.expires_at.to_zoned_datetime(TimeZone::system());
    let mut lines = vec![expiry.strftime(format).to_string()];
    if sheet.was_cut() {
        let notice = language.pick(
            "Shortened to fit. To read it all, run: justaskme inbox",
            "内容过长，已截断。查看全文请运行：justaskme inbox",
        );
        lines.insert(0, notice.to_owned());
    }
    small_print(lines.join("\n"))
}

struct Form<'a> {
    sheet: &'a Sheet,
    step: &'a Step,
    question: &'a Question,
    index: usize,
    count: usize,
}

impl Form<'_> {
    fn words(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.sheet.language.pick(english, chinese)
    }

    fn title(&self) -> String {
        let name = match (&self.question.header, &self.question.kind) {
            (Some(header), _) => &line(header, 80),
            (None, Kind::CheckIn { .. }) => self.words("What next?", "下一步做什么？"),
            (None, Kind::Confirm { .. }) => self.words("Please confirm", "请确认"),
            (None, _) => self.words("A question for you", "有个问题要问你"),
        };
        if self.count == 1 {
            return name.to_owned();
        }
        let position = self.sheet.language.position(self.index, self.count);
        format!("{position} · {name}")
    }

    fn prompt(&self) -> Vec<Value> {
        let clip = |text: &str| self.sheet.clip(text, Rank::Question);
        let mut elements = vec![paragraph(clip(&self.question.text))];
        if let Kind::CheckIn {
            difficulties: Some(difficulties),
            ..
        } = &self.question.kind
        {
            elements.push(small_print(self.sheet.language.difficulties()));
            elements.push(paragraph(clip(difficulties)));
        }
        elements.extend(self.question.pick_hint().map(small_print));
        elements
    }

    fn controls(&self) -> Vec<Value> {
        let mut controls = Vec::new();
        if let Kind::Confirm { word: Some(word) } = &self.question.kind {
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
        let request = self.sheet.language.pick(
            format!("To say yes, first type: {word}"),
            format!("如要确认，请先输入：{word}"),
        );
        let input = json!({"tag": "input", "name": self.step.word_box(), "width": "fill"});
        [paragraph(request), input]
    }

    fn option(&self, index: usize, option: &Choice) -> Vec<Value> {
        let (sheet, question) = (self.sheet, self.question);
        let marked = question.marked_label(option);
        let label = match question.kind {
            Kind::Confirm { .. } => marked,
            _ => format!("{}. {marked}", index + 1),
        };
        let mut details = Vec::new();
        let mut elements = vec![if matches!(question.kind, Kind::Multi { .. }) {
            let text = plain(sheet.clip(&label, Rank::Label));
            let name = self.step.tick_box(index);
            json!({"tag": "checker", "name": name, "checked": false, "text": text})
        } else {
            let short = line(&label, BUTTON_COLUMNS);
            details.extend((short != label).then(|| sheet.clip(&label, Rank::Label)));
            self.wide_button(&short, Action::Pick(index), self.style(index, option))
        }];
        details.extend((option.description.iter()).map(|it| sheet.clip(it, Rank::Detail)));
        let mut preview = (option.preview.as_ref()).map(|it| sheet.clip(it, Rank::Preview));
        details.extend(preview.take_if(|_| !sheet.has_panels));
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
                "title": plain(self.words("Preview", "预览")),
                "icon": {"tag": "standard_icon", "token": "down-small-ccm_outlined"},
                "icon_position": "follow_text",
                "icon_expanded_angle": -180,
            },
            "elements": [paragraph(preview)],
        })
    }

    fn answer_box(&self, field: &TextField) -> Vec<Value> {
        let (sheet, mut elements) = (self.sheet, Vec::new());
        if let Some(last) = self.question.last_time.first() {
            let (mark, last) = (self.words("Last time: ", "上次的回答："), line(last, 200));
            elements.push(small_print(format!("{mark}{last}")));
        }
        elements.extend((field.number.iter()).map(|it| small_print(it.explain(sheet.language))));
        let hint = self.words("Your answer", "你的回答");
        let mut input = self.text_box(field.placeholder.as_deref().unwrap_or(hint));
        match &field.default {
            Some(default) if fits_in_a_box(default) => input["default_value"] = json!(default),
            Some(default) => {
                let mark = self.words("Suggested: ", "建议：");
                let default = sheet.clip(default, Rank::Question);
                let label = self.words("Use the suggestion", "采用建议");
                elements.push(small_print(format!("{mark}{default}")));
                elements.push(self.wide_button(label, Action::UseDefault, "default"));
            }
            None => {}
        }
        let send = self.wide_button(self.words("Send", "发送"), Action::SendText, "primary");
        elements.extend([input, send]);
        elements
    }

    /// One box serves as the note beside a pick and as the reply in place of one.
    fn note_box(&self) -> Vec<Value> {
        let (question, language) = (self.question, self.sheet.language);
        let is_check_in = matches!(question.kind, Kind::CheckIn { .. });
        let hint = match (question.takes_note, question.custom_reply) {
            _ if is_check_in => Some(language.type_an_instruction()),
            (true, true) => Some(self.words(
                "A note to go with your pick, or a custom reply",
                "给所选项加备注，或写下自定义回答",
            )),
            (true, false) => Some(self.words("A note to go with your pick", "给所选项加备注")),
            (false, true) => Some(language.custom_reply()),
            (false, false) => None,
        };
        let mut elements = Vec::from_iter(hint.map(|hint| self.text_box(hint)));
        if matches!(question.kind, Kind::Multi { .. }) {
            let label = self.words("Confirm", "确定");
            elements.push(self.wide_button(label, Action::PickTicked, "primary"));
        }
        let send = if is_check_in {
            Some(self.words("Send the instruction", "发送指令"))
        } else {
            let label = self.words("Send as a custom reply", "作为自定义回答发送");
            question.custom_reply.then_some(label)
        };
        elements.extend(send.map(|label| self.wide_button(label, Action::SendText, "default")));
        elements
    }

    fn ways_out(&self) -> Value {
        let back = (self.words("Back", "上一题"), Action::Back);
        let skip = (self.words("Skip", "跳过"), Action::Skip);
        let cancel = (self.words("Cancel the rest", "取消其余"), Action::Cancel);
        let ways = match (&self.question.kind, self.count, self.index) {
            (Kind::CheckIn { .. }, ..) => {
                vec![(self.sheet.language.end_conversation(), Action::End)]
            }
            (_, 1, _) => vec![(self.words("Decline", "拒绝回答"), Action::Skip)],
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
            "name": self.step.text_box(),
            "placeholder": plain(line(hint, 98)),
            "input_type": "multiline_text",
            "rows": 2,
            "auto_resize": true,
            "max_length": LONGEST_INPUT,
            "width": "fill",
        })
    }

    fn wide_button(&self, label: &str, action: Action, style: &str) -> Value {
        let mut button = self.button(label, action, style);
        button["width"] = "fill".into();
        button
    }

    fn button(&self, label: &str, action: Action, style: &str) -> Value {
        json!({
            "tag": "button",
            "name": self.step.button(action),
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
