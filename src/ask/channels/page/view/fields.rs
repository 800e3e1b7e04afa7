//! One question's text and controls.

use maud::{Markup, html};

use super::markdown;
use crate::ask::channels::page::form::{self, Action};
use crate::ask::channels::page::sheet::{Line, Problem};
use crate::question::{Choice, Kind, Language, Question, Row, TextField};
use crate::text::{self, one_line, printable};

/// A first line up to this wide is set as a headline.
const HEADLINE_COLUMNS: usize = 140;

pub struct Fields<'a> {
    pub at: usize,
    pub question: &'a Question,
    pub line: &'a Line,
    pub language: Language,
    pub is_current: bool,
    pub is_closed: bool,
}

impl Fields<'_> {
    pub fn draw(&self) -> Markup {
        let Question { text, kind, .. } = self.question;
        let opening = text.trim().split("\n\n").next().unwrap_or_default();
        let has_headline = text::width(opening) <= HEADLINE_COLUMNS;
        html! {
            div.prose.headline[has_headline] id=(self.id("prompt")) { (markdown::render(text)) }
            @if let Kind::CheckIn { difficulties: Some(difficulties), .. } = kind {
                aside.difficulties {
                    h2.eyebrow { (self.language.difficulties()) }
                    div.prose { (markdown::render(difficulties)) }
                }
            }
            @match kind {
                Kind::Text(field) => (self.text_field(field)),
                _ => { (self.list()) (self.word_field()) (self.problem()) (self.box_under_list()) }
            }
            input.shown type="hidden" name=(self.id("shown")) value=(self.line.draft.fingerprint());
        }
    }

    /// A list never does: a stray space would pick its first option.
    pub fn takes_focus(&self) -> bool {
        matches!(self.question.kind, Kind::Text(_))
    }

    fn list(&self) -> Markup {
        let question = self.question;
        let has_previews = question.options.iter().any(|o| o.preview.is_some());
        let is_check_in = matches!(question.kind, Kind::CheckIn { .. });
        let is_confirmation = matches!(question.kind, Kind::Confirm { .. });
        let own_words = if is_check_in {
            self.language.type_an_instruction()
        } else {
            self.language.custom_reply()
        };
        let options = question.options.iter().enumerate();
        let mut rows: Vec<_> = (options.map(|(at, o)| (Row::Option(at), o.clone()))).collect();
        if question.has(Row::Custom) {
            rows.push((Row::Custom, Choice::labelled(own_words)));
        }
        if is_check_in {
            rows.push((Row::End, Choice::labelled(self.language.end_conversation())));
        }
        html! {
            @if let Some(hint) = question.pick_hint() { p.hint id=(self.id("hint")) { (hint) } }
            div.options.previews[has_previews].confirmation[is_confirmation] role="group"
                aria-labelledby=(self.id("prompt"))
                aria-describedby=[self.described_by(question.pick_hint().is_some())] {
                @for (row, option) in &rows {
                    div.option {
                        (self.row(*row, option))
                        @if has_previews { (self.preview(option)) }
                    }
                }
            }
        }
    }

    fn row(&self, row: Row, option: &Choice) -> Markup {
        let control = match self.question.kind {
            Kind::Multi { .. } => "checkbox",
            _ => "radio",
        };
        let marks = match row {
            Row::Option(_) => self.question.marks(option),
            _ => Vec::new(),
        };
        let shortcuts = self.question.keys(row);
        let value = form::row_value(row).unwrap_or_default();
        let key = shortcuts[0].to_uppercase();
        html! {
            label.row.ours[!matches!(row, Row::Option(_))] {
                input type=(control) name=(self.id("pick")) value=(value)
                    checked[self.line.draft.rows.contains(&row)] disabled[self.is_closed]
                    id=(self.id(&format!("row-{value}"))) data-shortcuts=(shortcuts.join(" "))
                    data-needs-word[matches!(row, Row::Option(at) if self.question.word_after(at).is_some())]
                    aria-keyshortcuts=[(key.len() == 1).then_some(&key)];
                span.words {
                    span.label { (printable(&option.label)) }
                    (marked(&marks, option.recommended))
                    @if let Some(description) = &option.description {
                        " " span.description { (markdown::inline(description)) }
                    }
                }
                kbd aria-hidden="true" { (key) }
            }
        }
    }

    fn preview(&self, option: &Choice) -> Markup {
        let title = format!(
            "{} · {}",
            self.say("Preview", "预览"),
            one_line(&option.label)
        );
        html! {
            @if let Some(preview) = &option.preview {
                section.preview tabindex="0" aria-label=(title) {
                    p.eyebrow aria-hidden="true" { (title) }
                    div.prose { (markdown::preview(preview)) }
                }
            } @else {
                div.preview.empty aria-hidden="true" { (self.say("No preview", "没有预览")) }
            }
        }
    }

    fn word_field(&self) -> Markup {
        let id = self.id("word");
        html! {
            @if let Kind::Confirm { word: Some(word) } = &self.question.kind {
                label.caption for=(id) {
                    (self.say("To say yes, type ", "要确认，请输入 ")) code { (printable(word)) }
                }
                input.word type="text" id=(id) name=(id) value=(self.line.draft.word)
                    autocomplete="off" autocapitalize="off" spellcheck="false"
                    readonly[self.is_closed];
            }
        }
    }

    /// One box serves as note and as custom reply, so a change of mind loses no typing.
    fn box_under_list(&self) -> Markup {
        let question = self.question;
        let reply = match question.kind {
            Kind::CheckIn { .. } => self.say("Your instruction", "你的指令"),
            _ => self.say("Your reply", "你的回答"),
        };
        let either = match question.kind {
            Kind::CheckIn { .. } => self.say("Instruction or note", "指令或备注"),
            Kind::Multi { min: 0, .. } => self.note_caption(),
            _ => self.say("Note or custom reply", "备注或自定义回答"),
        };
        let caption = match (question.takes_note, question.has(Row::Custom)) {
            (false, false) => return self.shortcut_box(),
            (true, false) => html! { (self.note_caption()) },
            (false, true) => html! { span.only-reply { (reply) } },
            (true, true) => html! {
                span.if-nothing { (either) }
                span.if-pick { (self.note_caption()) }
                span.if-custom { (reply) }
            },
        };
        html! {
            label.caption for=(self.id("note")) {
                span.if-words { (caption) }
                span.if-shortcut { (self.say(
                    "This picks what is marked above. Type on to write instead.",
                    "这会选中上面标出的选项。继续输入则作为文字。",
                )) }
            }
            (self.note_box())
        }
    }

    /// Keys need a field to land in, even where no words can be sent.
    fn shortcut_box(&self) -> Markup {
        let id = self.id("note");
        html! {
            div.shortcuts-only {
                label.caption for=(id) { (self.say("Or type a number", "也可输入序号")) }
                input.note type="text" id=(id) name=(id) value=(self.line.draft.note)
                    autocomplete="off" readonly[self.is_closed];
            }
        }
    }

    fn text_field(&self, field: &TextField) -> Markup {
        let (id, draft) = (self.id("text"), &self.line.draft);
        let placeholder = field.placeholder.as_deref().map(printable);
        let described_by = self.described_by(field.number.is_some());
        let invalid = self.line.problem.as_ref().map(|_| "true");
        html! {
            @if let Some(range) = &field.number {
                p.hint id=(self.id("hint")) { (range.explain(self.language)) }
            }
            @if field.secret || field.number.is_some() {
                // Not `type="number"`, which silently drops what it cannot read.
                input.answer type=(if field.secret { "password" } else { "text" }) id=(id) name=(id)
                    value=(draft.text) placeholder=[placeholder] autocomplete="off"
                    spellcheck="false" aria-labelledby=(self.id("prompt"))
                    aria-describedby=[described_by] aria-invalid=[invalid]
                    autofocus[self.is_current] readonly[self.is_closed];
            } @else {
                textarea.answer id=(id) name=(id) rows="3" placeholder=[placeholder]
                    aria-labelledby=(self.id("prompt")) aria-describedby=[described_by]
                    aria-invalid=[invalid] autofocus[self.is_current] readonly[self.is_closed] {
                    // A browser drops the first line break.
                    "\n" (draft.text)
                }
            }
            (self.problem())
            div.suggestions {
                @for (which, text) in form::suggestions(self.question).into_iter().enumerate() {
                    (self.suggestion(field, which, text))
                }
                @if !draft.replaced.is_empty() {
                    button.suggestion name="action" value=(Action::Restore(self.at))
                        disabled[self.is_closed] {
                        (self.say("Bring back my text", "恢复我输入的文字"))
                    }
                }
            }
            input type="hidden" name=(self.id("replaced")) value=(draft.replaced);
            @if self.question.takes_note {
                details.aside open[!draft.note.is_empty()] {
                    summary.caption id=(self.id("caption")) { (self.note_caption()) }
                    (self.note_box())
                }
            }
        }
    }

    fn suggestion(&self, field: &TextField, which: usize, text: &str) -> Markup {
        let offered = Choice {
            recommended: field.default.as_deref() == Some(text),
            ..Choice::labelled(text)
        };
        html! {
            button.suggestion name="action" value=(Action::Suggest(self.at, which))
                disabled[self.is_closed] {
                span.hint { (self.say("Use", "填入")) } " "
                span.label { (printable(text)) }
                (marked(&self.question.marks(&offered), offered.recommended))
            }
        }
    }

    fn note_box(&self) -> Markup {
        let id = self.id("note");
        let caption = self.takes_focus().then(|| self.id("caption"));
        html! {
            textarea.note id=(id) name=(id) rows="2" aria-labelledby=[caption]
                readonly[self.is_closed] { "\n" (self.line.draft.note) }
        }
    }

    fn note_caption(&self) -> &'static str {
        self.say("Note (optional)", "备注（可选）")
    }

    fn problem(&self) -> Markup {
        let words = match &self.line.problem {
            None => return html! {},
            Some(Problem::Invalid(invalid)) => printable(&invalid.explain(self.language)),
            Some(Problem::Untouched) => self
                .say("Answer this or skip it.", "请回答或跳过这一题。")
                .into(),
        };
        html! { p.problem id=(self.id("problem")) role="alert" { (words) } }
    }

    fn described_by(&self, has_hint: bool) -> Option<String> {
        let problem = self.line.problem.as_ref().map(|_| self.id("problem"));
        problem.or_else(|| has_hint.then(|| self.id("hint")))
    }

    fn id(&self, part: &str) -> String {
        format!("{part}-{}", self.at)
    }

    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language.pick(english, chinese)
    }
}

/// "recommended", if it applies, is the first mark.
fn marked(marks: &[&str], is_recommended: bool) -> Markup {
    html! {
        @for (at, mark) in marks.iter().enumerate() {
            " " span.mark.recommended[is_recommended && at == 0] { (mark) }
        }
    }
}
