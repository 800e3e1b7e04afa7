//! One question's controls.

use maud::{Markup, html};

use super::markdown;
use super::sections::SectionView;
use crate::channels::page::answers::{AnswerLine, Flaw};
use crate::channels::page::form::{self, Submit};
use crate::question::presentation::preview_sections;
use crate::question::{Choice, KeyedRow, Kind, Question, Row, TextField, UNREAD_YES, Verdict};
use crate::text::{one_line, printable};
use crate::wording::{Language, Part, Text, memory, page as words};

pub struct QuestionView<'a> {
    pub at: usize,
    pub question: &'a Question,
    pub line: &'a AnswerLine,
    pub language: Language,
    /// The form's own path.
    pub address: &'a str,
    pub takes_pictures: bool,
    /// A note that does more than agree keeps the action from being done, even beside a Yes.
    pub opens_guard: bool,
    pub is_current: bool,
    pub is_closed: bool,
    pub is_long: bool,
    pub sections: SectionView,
}

impl QuestionView<'_> {
    pub fn draw(&self) -> Markup {
        html! {
            (self.text())
            (self.once_box())
            @match &self.question.kind {
                Kind::Text(field) => (self.text_field(field)),
                _ => { (self.list()) (self.word_field()) (self.problem()) (self.box_under_list()) }
            }
            (self.tray())
            input.shown type="hidden" name=(self.id("shown")) value=(form::fingerprint(&self.line.draft));
            input.edited type="hidden" name=(self.id("edited")) value=(self.line.edited_at);
            (self.reading_bar())
        }
    }

    /// A list never does: a stray space would pick its first option. Nor does a field under a long
    /// text, which the browser would scroll past.
    pub fn takes_focus(&self) -> bool {
        matches!(self.question.kind, Kind::Text(_)) && !self.is_long
    }

    fn list(&self) -> Markup {
        let question = self.question;
        let has_previews = question.options.iter().any(|o| o.preview.is_some());
        let rows = question
            .keyed_rows()
            .into_iter()
            .filter(|keyed| form::row_value(keyed.row).is_some());
        html! {
            @if let Some(hint) = question.pick_hint() { p.hint id=(self.id("hint")) { (self.say(hint)) } }
            div.options.previews[has_previews].confirmation[question.is_confirmation()] role="group"
                data-joins-digits[question.takes_joined_digits()] aria-labelledby=(self.id("prompt"))
                aria-describedby=[self.described_by(question.pick_hint().is_some())] {
                @for row in rows {
                    div.option {
                        (self.row(&row))
                        @if has_previews { (self.preview(row.option)) }
                    }
                    @if row.option.is_some_and(|option| option.verdict == Some(Verdict::Yes)) {
                        (self.unread_row(row.row))
                    }
                }
            }
        }
    }

    fn row(&self, keyed: &KeyedRow) -> Markup {
        let (row, option, shortcuts) = (keyed.row, keyed.option, &keyed.keys);
        let control = match self.question.kind {
            Kind::Multi { .. } => "checkbox",
            _ => "radio",
        };
        let marks = option.map(|option| self.marks(option)).unwrap_or_default();
        let word = row.position().and_then(|at| self.question.word_after(at));
        let value = form::row_value(row).unwrap_or_default();
        let says = option.and_then(|it| it.verdict).map(|it| match it {
            Verdict::Yes => "yes",
            Verdict::Always => "always",
            Verdict::No => "no",
        });
        let key = shortcuts
            .first()
            .map(|key| key.to_uppercase())
            .unwrap_or_default();
        html! {
            label.row.ours[!matches!(row, Row::Option(_))] {
                input type=(control) name=(self.id("pick")) value=(value)
                    checked[self.line.draft.rows.contains(&row) && !self.line.draft.unread] disabled[self.is_closed]
                    id=(self.id(&format!("row-{value}"))) data-shortcuts=(shortcuts.join(" "))
                    data-says=[says] data-word=[word.map(printable)]
                    data-label=[option.map(|option| printable(&option.label))]
                    data-name=[option.map(|option| printable(option.name()))]
                    aria-keyshortcuts=[(key.len() == 1).then_some(&key)];
                span.words {
                    span.label { (printable(&keyed.label.to(self.question.language()))) }
                    (marks)
                    @if let Some(description) = option.and_then(|it| it.description.as_ref()) {
                        " " span.description { (markdown::inline(description)) }
                    }
                }
                @if !key.is_empty() { kbd aria-hidden="true" { (key) } }
            }
        }
    }

    /// The style hides it once all has been seen.
    fn unread_row(&self, yes: Row) -> Markup {
        let value = form::row_value(yes).unwrap_or_default() + form::UNREAD;
        html! {
            @if self.question.unread_yes().is_some() {
                div.option.unread { label.row.ours {
                    input type="radio" name=(self.id("pick")) value=(value) id=(self.id("row-unread"))
                        checked[self.line.draft.unread] disabled[self.is_closed]
                        data-shortcuts=(UNREAD_YES) data-says="unread";
                    span.words { span.label { (self.say(words::yes_unread())) } }
                    kbd aria-hidden="true" { (UNREAD_YES.to_uppercase()) }
                } }
            }
        }
    }

    fn preview(&self, option: Option<&Choice>) -> Markup {
        let title = format!(
            "{} · {}",
            self.say(words::preview()),
            option.map(|it| one_line(&it.label)).unwrap_or_default()
        );
        html! {
            @if let Some(preview) = option.and_then(|it| it.preview.as_ref()) {
                section.preview tabindex="0" aria-label=(title) {
                    p.eyebrow aria-hidden="true" { (title) }
                    div.prose { @for section in &preview_sections(preview) { (self.section(section, None)) } }
                }
            } @else {
                div.preview.empty aria-hidden="true" { (self.say(words::no_preview())) }
            }
        }
    }

    fn once_box(&self) -> Markup {
        html! {
            @if self.question.remember {
                p.caption.promise {
                    span { (self.say(memory::will_be_remembered())) } " "
                    label.once {
                        input type="checkbox" name=(self.id("once")) value="on"
                            checked[self.line.draft.once] disabled[self.is_closed];
                        " " (self.say(memory::just_this_once()))
                    }
                }
            }
        }
    }

    fn word_field(&self) -> Markup {
        let id = self.id("word");
        html! {
            @if let Some(word) = self.question.confirm_word() {
                label.caption for=(id) {
                    (self.say(words::to_say_yes(""))) code { (printable(word)) }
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
            Kind::CheckIn { .. } => self.say(words::your_instruction()),
            Kind::Confirm { .. } => self.say(words::your_reply_is_no_yes()),
            _ => self.say(words::your_reply()),
        };
        let either = match question.kind {
            Kind::CheckIn { .. } => self.say(words::instruction_or_note()),
            Kind::Multi { min: 0, .. } => self.note_caption(),
            Kind::Confirm { .. } => self.say(words::note_or_instead()),
            _ => self.say(words::note_or_custom_reply()),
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
                span.if-shortcut { (self.say(words::shortcut_hint())) }
            }
            (self.note_box())
        }
    }

    /// Keys need a field to land in, even where no words can be sent.
    fn shortcut_box(&self) -> Markup {
        let id = self.id("note");
        html! {
            div.shortcuts-only {
                label.caption for=(id) { (self.say(words::or_type_a_number())) }
                input.note type="text" id=(id) name=(id) value=(self.line.draft.note)
                    autocomplete="off" readonly[self.is_closed];
            }
        }
    }

    fn text_field(&self, field: &TextField) -> Markup {
        let (id, draft) = (self.id("text"), &self.line.draft);
        let placeholder = field.placeholder.as_deref().map(printable);
        let described_by = self.described_by(field.number.is_some());
        let autofocus = self.is_current && self.takes_focus();
        let invalid = self.line.problem.as_ref().map(|_| "true");
        html! {
            @if let Some(range) = &field.number {
                p.hint id=(self.id("hint")) { (self.say(range.explain())) }
            }
            @if field.secret || field.number.is_some() {
                // Not `type="number"`, which silently drops what it cannot read.
                input.answer type=(if field.secret { "password" } else { "text" }) id=(id) name=(id)
                    value=(draft.text) placeholder=[placeholder] autocomplete="off"
                    spellcheck="false" aria-labelledby=(self.id("prompt"))
                    aria-describedby=[described_by] aria-invalid=[invalid]
                    autofocus[autofocus] readonly[self.is_closed];
            } @else {
                textarea.answer id=(id) name=(id) rows="3" placeholder=[placeholder]
                    aria-labelledby=(self.id("prompt")) aria-describedby=[described_by]
                    aria-invalid=[invalid] autofocus[autofocus] readonly[self.is_closed] {
                    // A browser drops the first line break.
                    "\n" (draft.text)
                }
            }
            (self.problem())
            div.suggestions {
                @for (which, text) in form::suggestions(self.question).into_iter().enumerate() {
                    (self.suggestion(field, which, text))
                }
                @if !self.line.replaced.is_empty() {
                    button.suggestion name="action" value=(Submit::Restore(self.at))
                        disabled[self.is_closed] {
                        (self.say(words::restore_text()))
                    }
                }
            }
            input type="hidden" name=(self.id("replaced")) value=(self.line.replaced);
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
            button.suggestion name="action" value=(Submit::Suggest(self.at, which))
                disabled[self.is_closed] {
                span.hint { (self.say(words::use_this())) } " "
                span.label { (printable(text)) }
                (self.marks(&offered))
            }
        }
    }

    fn note_box(&self) -> Markup {
        let id = self.id("note");
        let caption = matches!(self.question.kind, Kind::Text(_)).then(|| self.id("caption"));
        html! {
            textarea.note id=(id) name=(id) rows="2" aria-labelledby=[caption]
                readonly[self.is_closed] { "\n" (self.line.draft.note) }
        }
    }

    fn note_caption(&self) -> String {
        self.say(if self.opens_guard {
            words::note_refuses()
        } else {
            words::note_caption()
        })
    }

    fn problem(&self) -> Markup {
        let words = match &self.line.problem {
            None => return html! {},
            Some(Flaw::Invalid(invalid)) => printable(&self.say(invalid.explain())),
            Some(Flaw::Untouched) => self.say(words::answer_or_skip()),
        };
        html! { p.problem id=(self.id("problem")) role="alert" { (words) } }
    }

    fn described_by(&self, has_hint: bool) -> Option<String> {
        let problem = self.line.problem.as_ref().map(|_| self.id("problem"));
        problem.or_else(|| has_hint.then(|| self.id("hint")))
    }

    pub(super) fn id(&self, part: &str) -> String {
        format!("{part}-{}", self.at)
    }

    pub(super) fn say(&self, words: Text) -> String {
        words.to(self.language)
    }

    /// "recommended", if it applies, is the first mark.
    fn marks(&self, option: &Choice) -> Markup {
        html! {
            @for (at, mark) in self.question.marks(option).into_iter().enumerate() {
                " " span.mark.recommended[option.recommended && at == 0] { (self.say(mark)) }
            }
        }
    }
}
