//! Drawing the page. Style and script are inside it, so it stays whole after the port closes.

mod comments;
mod diff;
mod fields;
pub mod inbox;
mod markdown;
mod outline;
pub mod past;
mod pictures;
mod sections;
mod text;

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answers::{AnswerLine, Answers};
use super::form::{self, Submit};
use crate::ask::board::Posting;
use crate::ask::{Delivery, Fate, Label};
use crate::question::{
    Answer, Choice, Kind, Outcome, Question, Request, SEPARATORS, Status, Verdict, Via,
};
use crate::text::{one_line, printable, shorten};
use crate::wording::{Language, Part, Text, inbox_page, page as words, picture};
use fields::QuestionView;
use sections::SectionView;

const STYLE: &str = concat!(
    include_str!("page.css"),
    include_str!("text.css"),
    include_str!("review.css")
);
/// Each module after those that it imports.
const MODULES: [&str; 18] = [
    include_str!("script/dom.js"),
    include_str!("script/admission.js"),
    include_str!("script/typed.js"),
    include_str!("script/review/tables.js"),
    include_str!("script/review/unseen.js"),
    include_str!("script/review/outline.js"),
    include_str!("script/review/reading.js"),
    include_str!("script/review/picker.js"),
    include_str!("script/review/comments.js"),
    include_str!("script/review/clicks.js"),
    include_str!("script/tray.js"),
    include_str!("script/question.js"),
    include_str!("script/drafts.js"),
    include_str!("script/form.js"),
    include_str!("script/keyboard.js"),
    include_str!("script/events.js"),
    include_str!("script/clock.js"),
    include_str!("script/start.js"),
];
/// With an id, it names the form that corrects that request's answer.
pub const CORRECTION_PREFIX: &str = "correct.";
/// Tabs share a worker only if they load it from the same address, so this has no key in it.
pub const KEEPER_PATH: &str = "keeper.js";
pub const KEEPER: &str = include_str!("script/keeper.js");
const ONE_TIME: &str = include_str!("script/page.js");
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' \
    viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='4' fill='%234f46e5'/%3E%3Ctext x='8' \
    y='12.5' fill='white' font-family='sans-serif' font-size='13' font-weight='700' \
    text-anchor='middle'%3E%3F%3C/text%3E%3C/svg%3E";

pub struct PageView<'a> {
    pub posting: &'a Posting,
    /// The present deadline, which the posting may not have.
    pub expires_at: Timestamp,
    pub is_correction: bool,
    /// Its own path, below which its pictures are.
    pub address: &'a str,
    pub nonce: &'a str,
    /// For the browser that a one-time page admits.
    pub proof: Option<&'a str>,
    pub typing_guard_ms: u64,
}

pub enum Showing<'a> {
    Open(&'a Answers),
    /// Settled some other way. What was typed stays, to be copied.
    Closed(&'a Answers, &'a Outcome),
    /// Settled here, with what came of that if no call was waiting.
    Receipt(&'a Outcome, Option<Delivery>),
}

/// For a person who still has the form in front of them.
fn ending(request: &Request, outcome: &Outcome) -> String {
    let timed_out = outcome.has(Status::Timeout);
    let sent = match outcome.via {
        Via::PAGE if request.questions().len() > 1 => words::only_ticked_sent(),
        Via::PAGE if !timed_out => words::only_first_sent(),
        _ => words::nothing_sent(),
    };
    let sentence = match timed_out {
        true => words::has_timed_out(sent),
        false => words::has_ended(crate::channels::ending(outcome), sent),
    };
    sentence.to(request.language())
}

impl PageView<'_> {
    pub fn document(&self, screen: &Showing) -> Markup {
        let label = self.posting.label();
        let mut options = self.questions().iter().flat_map(|q| &q.options);
        let is_wide = options.any(|option| option.preview.is_some());
        html! {
            (DOCTYPE)
            html lang=(self.say(words::language_tag())) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.say(words::title(label.work(), &label.agent))) }
                    link rel="icon" href=(ICON);
                    style nonce=(self.nonce) { (PreEscaped(STYLE)) }
                }
                body.wide[is_wide] {
                    (self.masthead(&label))
                    @if self.posting.lets_agent_act() {
                        noscript { p.banner { (markdown::inline(&self.say(inbox_page::admission_needs_script()))) } }
                    }
                    @match screen {
                        Showing::Open(answers) => { (self.form(answers, None)) (self.live_parts(answers)) }
                        Showing::Closed(answers, outcome) => (self.form(&answers.as_delivered(&outcome.filled_in()), Some(outcome))),
                        Showing::Receipt(outcome, delivery) => (self.receipt(outcome, *delivery)),
                    }
                }
            }
        }
    }

    fn masthead(&self, label: &Label) -> Markup {
        let folder = one_line(&self.posting.folder.to_string_lossy());
        let deadline = self.expires_at.to_zoned_datetime(TimeZone::system());
        let afterwards = self.after_deadline();
        let late = afterwards.as_ref().filter(|_| self.time_left().is_zero());
        html! {
            header {
                span.logo aria-hidden="true" { "?" }
                h1 {
                    strong title=(folder) { (label.place) } (label.after_place())
                }
                span #clock .late[late.is_some()] role="timer" data-wording=(self.say(words::time_left("%")))
                    data-afterwards=[&afterwards] {
                    @if let Some(late) = late { (late) }
                    @else { (self.say(words::closes_at(deadline.strftime("%H:%M %Z")))) }
                }
            }
        }
    }

    fn time_left(&self) -> Duration {
        if self.is_correction {
            return Duration::ZERO;
        }
        time_until(self.expires_at)
    }

    /// What takes the clock's place, if the form outlasts its deadline.
    fn after_deadline(&self) -> Option<String> {
        if self.is_correction {
            return Some(self.say(words::correcting()));
        }
        self.posting.is_kept.then(|| self.say(words::missed()))
    }

    /// What only an open question needs: the script, and a deadline notice for want of it.
    fn live_parts(&self, answers: &Answers) -> Markup {
        let left_ms = self.time_left().as_millis();
        let unreachable = self.say(words::unreachable());
        let interrupted = self.say(words::interrupted());
        let stray = self.say(words::stray_keys());
        let late = self.say(words::typed_late());
        html! {
            (self.shortcuts(answers))
            noscript {
                style nonce=(self.nonce) {
                    ":root { --left: " (left_ms) "ms }"
                    @if self.posting.is_kept { " button { animation: none }" }
                }
                p.banner.expiry { (self.after_deadline().unwrap_or_else(|| self.say(words::time_is_up()))) }
            }
            script #script type="module" nonce=(self.nonce) data-left-ms=(left_ms)
                data-guard-ms=(self.typing_guard_ms) data-unreachable=(unreachable)
                data-interrupted=(interrupted) data-stray=(stray) data-late=(late)
                data-is-kept=[self.posting.is_kept.then_some(true)]
                data-lets-agent-act=[self.posting.lets_agent_act().then_some(true)]
                data-keeper={ "/" (KEEPER_PATH) } data-proof=[self.proof]
                data-needs-admission=(self.say(inbox_page::needs_admission()))
                data-not-sent=(self.say(words::perhaps_not_sent()))
                data-no-pictures=(self.say(picture::takes_none()))
                data-too-soon=(self.say(words::read_to_the_end()))
                data-separators=(String::from_iter(SEPARATORS)) { (script(&[ONE_TIME])) }
        }
    }

    fn shortcuts(&self, answers: &Answers) -> Markup {
        // No digit leads to "always".
        let has_digit = |option: &&Choice| option.verdict != Some(Verdict::Always);
        let digits = |question: &Question| question.options.iter().filter(has_digit).count();
        let most = self.questions().iter().map(digits).max();
        let most = most.unwrap_or(0).min(9);
        let has_notes = (self.questions().iter()).any(|q| q.takes_note && !q.options.is_empty());
        html! {
            footer #shortcuts hidden {
                @if most > 0 {
                    span { kbd { "1" } @if most > 1 { "–" kbd { (most) } } " " (self.say(words::pick_key())) }
                    span { kbd { "↑" } kbd { "↓" } " " (self.say(words::move_key())) }
                }
                @if has_notes { span { kbd { "Tab" } " " (self.say(words::add_a_note_key())) } }
                @if answers.is_batch() {
                    span { kbd { "←" } kbd { "→" } " " (self.say(words::question_key())) }
                    span { kbd { "Enter" } " " (self.say(words::next_key())) }
                } @else {
                    span { kbd { "Enter" } " " (self.say(words::send_key())) }
                }
                span { kbd { "Shift" } kbd { "Enter" } " " (self.say(words::new_line_key())) }
            }
        }
    }

    fn form(&self, answers: &Answers, outcome: Option<&Outcome>) -> Markup {
        let is_closed = outcome.is_some();
        // A failed post to the page's own address would take its place in the browser's history.
        let target = format!("?at={}", self.posting.age().as_millis());
        // The browser may write its copy of a draft to disk.
        let prefix = if self.is_correction {
            CORRECTION_PREFIX
        } else {
            ""
        };
        let draft_key =
            (!self.posting.request.has_secret()).then(|| format!("{prefix}{}", self.posting.id));
        let in_brief = outcome.map(|it| match it.has(Status::Timeout) {
            true => self.say(words::has_run_out()),
            false => self.say(words::was(crate::channels::ending(it))),
        });
        let sections = SectionView::new(self.language());
        let fields = |at| QuestionView {
            at,
            question: &self.questions()[at],
            line: &answers.lines[at],
            language: self.language(),
            address: self.address,
            takes_pictures: self.questions()[at].takes_pictures()
                && !self.posting.request.has_secret(),
            opens_guard: self.posting.request.opens_guard,
            is_current: !is_closed && answers.current() == Some(at),
            is_closed,
            is_long: form::is_long(&self.questions()[at]),
            sections,
        };
        html! {
            main.closed[is_closed] data-draft-key=[draft_key] {
                p #banner .banner role="alert" data-ending=[in_brief] {
                    @if let Some(outcome) = outcome { (ending(&self.posting.request, outcome)) }
                }
                form.batch[answers.is_batch()] method="post" action=(target) novalidate {
                    // With no script, Enter presses a form's first button.
                    button #implicit name="action" value=(Submit::Send) tabindex="-1"
                        aria-hidden="true" disabled[is_closed] {}
                    @if answers.is_batch() {
                        @for at in 0..answers.lines.len() { (self.step(&fields(at))) }
                    } @else {
                        @let fields = fields(0);
                        section.question.with-long-text[fields.is_long] {
                            @if let Some(header) = &self.questions()[0].header {
                                p.eyebrow { (one_line(header)) }
                            }
                            (fields.draw())
                        }
                    }
                    (self.actions(answers))
                }
            }
        }
    }

    /// One question of a batch. Folded, it shows what is asked and what was answered.
    fn step(&self, fields: &QuestionView) -> Markup {
        let QuestionView { at, question, .. } = *fields;
        let AnswerLine { draft, saved, .. } = fields.line;
        let is_unfinished = saved.is_none() && !draft.is_blank();
        let is_skipped = saved.as_ref().is_some_and(|a| a.status == Status::Declined);
        html! {
            details.question.saved[saved.is_some()].skipped[is_skipped].with-long-text[fields.is_long]
                open[fields.is_current || is_unfinished] {
                summary autofocus[fields.is_current && !fields.takes_focus()] {
                    span.number aria-hidden="true" { (at + 1) }
                    span.gist {
                        span.eyebrow {
                            @let position = self.say(words::position(at + 1, self.questions().len()));
                            @match &question.header {
                                Some(header) => { span.position { (position) " · " } (one_line(header)) }
                                None => (position),
                            }
                        }
                        span.asked { (gist(question)) }
                    }
                    @if let Some(answer) = saved {
                        span.said { (one_line(&self.said(question, answer))) }
                    } @else if fields.is_closed {
                        span.said.missing { (self.say(words::not_sent())) }
                    } @else if fields.line.problem.is_some() {
                        span.said.missing { (self.say(words::needs_an_answer())) }
                    }
                }
                (fields.draw())
                div.actions {
                    (button(Submit::Save(at), "primary", self.say(words::next())))
                    (button(Submit::Skip(at), "", self.say(words::skip())))
                }
            }
        }
    }

    fn actions(&self, answers: &Answers) -> Markup {
        let is_ready = answers.current().is_none();
        let is_check_in = matches!(self.questions()[0].kind, Kind::CheckIn { .. });
        let decline = match answers.progress().count() {
            0 => self.say(words::decline()),
            _ => self.say(words::decline_the_rest()),
        };
        html! {
            div.actions {
                button #send .primary[is_ready || !answers.is_batch()] name="action"
                    value=(Submit::Send) autofocus[is_ready] {
                    @if answers.is_batch() { (self.say(words::send_all())) }
                    @else { (self.say(words::send())) }
                }
                @if is_ready { span.hint { (self.say(words::not_sent_yet())) } }
                span.gap {}
                @if !is_check_in && !is_ready { (button(Submit::Decline, "quiet", decline)) }
                (button(Submit::Cancel, "quiet", self.say(words::cancel())))
            }
        }
    }

    fn receipt(&self, outcome: &Outcome, delivery: Option<Delivery>) -> Markup {
        let agent = self.agent();
        let is_cancelled = outcome.has(Status::Cancelled);
        let heading = if is_cancelled {
            self.say(words::was_cancelled())
        } else if self.is_correction {
            self.say(words::correction_for(agent))
        } else if delivery.is_some() {
            self.say(words::late_answer_for(agent))
        } else {
            self.say(words::sent_to(agent))
        };
        let is_lost = delivery.is_some_and(|delivery| delivery.fate == Fate::Lost);
        html! {
            main.closed {
                section.receipt.cancelled[is_cancelled || is_lost] {
                    h2 tabindex="-1" autofocus { (heading) }
                    @if let Some(delivery) = delivery {
                        p.fate.banner[is_lost].on-its-way[!delivery.fate.is_final()] role="status" {
                            (self.say(delivery.text()))
                        }
                    }
                    p.hint { (self.say(words::close_tab())) }
                    dl {
                        @for (question, answer) in self.questions().iter().zip(&outcome.filled_in().answers) {
                            dt { (gist(question)) }
                            dd { (printable(&self.said(question, answer))) }
                            @if let Some(note) = answer.note() { dd.hint { (printable(note)) } }
                            @if !answer.comments.is_empty() {
                                dd { ul { @for comment in &answer.comments { (comments::item(Some(comment))) } } }
                            }
                            @if !answer.attachments.is_empty() && !answer.is_pictures_alone(question) {
                                dd.hint { (self.say(picture::attached(answer.attachments.len()))) }
                            }
                        }
                    }
                }
            }
        }
    }

    fn said(&self, question: &Question, answer: &Answer) -> String {
        let nothing = match answer.status {
            Status::Declined if self.questions().len() > 1 => self.say(words::skipped()),
            Status::Declined => self.say(words::was_declined()),
            // Once its asker is done, the board keeps no words.
            Status::Answered | Status::Discussion => self.say(words::was_sent()),
            _ => self.say(words::not_answered()),
        };
        answer.in_words(question).unwrap_or(nothing)
    }

    fn questions(&self) -> &[Question] {
        self.posting.request.questions()
    }

    fn agent(&self) -> String {
        one_line(&self.posting.agent)
    }

    fn language(&self) -> Language {
        self.posting.request.language()
    }

    fn say(&self, words: Text) -> String {
        words.to(self.language())
    }
}

/// The form's modules and a page's own as one, so that the first key is not typed while the rest is loading.
fn script(own: &[&str]) -> Markup {
    let lines = MODULES
        .iter()
        .chain(own)
        .flat_map(|module| module.split_inclusive('\n'));
    PreEscaped(lines.filter(|line| !line.starts_with("import ")).collect())
}

pub fn time_until(deadline: Timestamp) -> Duration {
    let left = deadline.duration_since(Timestamp::now());
    left.try_into().unwrap_or_default()
}

fn button(action: Submit, class: &str, label: String) -> Markup {
    html! { button class=(class) name="action" value=(action) { (label) } }
}

/// What a question asks, on one line.
fn gist(question: &Question) -> Markup {
    brief(question.gist())
}

fn brief(markdown: &str) -> Markup {
    markdown::phrase(&shorten(&one_line(markdown), 160))
}

#[cfg(test)]
mod tests {
    /// Otherwise the browser walks back from each line of a diff over all the lines before it.
    #[test]
    fn a_sibling_selector_ends_in_a_class_or_an_id() {
        let style = [super::STYLE, include_str!("inbox.css")].concat();
        for rest in style.split(" ~ ").skip(1) {
            assert!(rest.starts_with(['.', '#']), "{:?}", rest.lines().next());
        }
    }
}
