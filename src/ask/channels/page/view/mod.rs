//! Drawing the page. Style and script are inside it, so it stays whole after the port closes.

mod fields;
mod markdown;

use jiff::tz::TimeZone;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::form::Action;
use super::sheet::{Line, Sheet};
use crate::ask::board::Posting;
use crate::question::{
    Answer, Invalid, Kind, Language, Outcome, Question, Request, SEPARATORS, Status, Via,
};
use crate::text::{one_line, printable, shorten};
use fields::Fields;

const STYLE: &str = include_str!("page.css");
/// Each module after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("script/dom.js"),
    include_str!("script/shortcuts.js"),
    include_str!("script/question.js"),
    include_str!("script/drafts.js"),
    include_str!("script/form.js"),
    include_str!("script/keyboard.js"),
    include_str!("script/events.js"),
    include_str!("script/page.js"),
];
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' \
    viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='4' fill='%234f46e5'/%3E%3Ctext x='8' \
    y='12.5' fill='white' font-family='sans-serif' font-size='13' font-weight='700' \
    text-anchor='middle'%3E%3F%3C/text%3E%3C/svg%3E";

pub struct View<'a> {
    pub posting: &'a Posting,
    pub nonce: &'a str,
    pub typing_guard_ms: u64,
}

pub enum Screen<'a> {
    Open(&'a Sheet),
    /// Settled some other way. What was typed stays, to be copied.
    Closed(&'a Sheet, &'a Outcome),
    /// Settled here.
    Receipt(&'a Outcome),
}

/// For a person who still has the form in front of them.
fn ending(request: &Request, outcome: &Outcome) -> String {
    let language = request.language();
    let how = outcome.ending(language);
    let timed_out = (outcome.answers.iter()).any(|answer| answer.status == Status::Timeout);
    let was = if timed_out { "" } else { "was " };
    let what_was_sent = match outcome.via {
        Via::HttpForm if request.questions().len() > 1 => language.pick(
            "Only the answers with a tick reached the agent.",
            "只有打勾的回答已送达。",
        ),
        Via::HttpForm if !timed_out => language.pick(
            "The agent got only what was sent first.",
            "只有最先发送的内容已送达。",
        ),
        _ => language.pick("Nothing here was sent.", "这里的内容没有发送。"),
    };
    language.pick(
        format!("This question {was}{how}. {what_was_sent} You can still copy what you typed."),
        format!("这个问题{how}。{what_was_sent}你输入的文字仍可复制。"),
    )
}

pub fn too_large(language: Language) -> String {
    let not_sent = language.pick("That was too long to send. ", "内容太长，没有发送。");
    format!("{not_sent}{}", Invalid::TooLong.explain(language))
}

impl View<'_> {
    pub fn document(&self, screen: &Screen) -> Markup {
        let (agent, project) = (self.agent(), one_line(&self.posting.project()));
        let mut options = self.questions().iter().flat_map(|q| &q.options);
        let is_wide = options.any(|option| option.preview.is_some());
        html! {
            (DOCTYPE)
            html lang=(self.say("en", "zh-Hans")) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (project) " · " (agent) (self.say(" asks", " 提问")) }
                    link rel="icon" href=(ICON);
                    style nonce=(self.nonce) { (PreEscaped(STYLE)) }
                }
                body.wide[is_wide] {
                    (self.masthead(&agent, &project))
                    @match screen {
                        Screen::Open(sheet) => { (self.form(sheet, None)) (self.live_parts(sheet)) }
                        Screen::Closed(sheet, outcome) => (self.form(&sheet.as_delivered(outcome), Some(outcome))),
                        Screen::Receipt(outcome) => (self.receipt(outcome)),
                    }
                }
            }
        }
    }

    fn masthead(&self, agent: &str, project: &str) -> Markup {
        let folder = one_line(&self.posting.folder.to_string_lossy());
        let deadline = self
            .posting
            .expires_at
            .to_zoned_datetime(TimeZone::system());
        html! {
            header {
                span.logo aria-hidden="true" { "?" }
                h1 {
                    strong { (agent) } " · "
                    strong title=(folder) { (project) }
                }
                span #clock role="timer" data-wording=(self.say("% left", "剩余 %")) {
                    (self.say("Closes at ", "截止 ")) (deadline.strftime("%H:%M %Z"))
                }
            }
        }
    }

    /// What only an open question needs: the script, and a deadline notice for want of it.
    fn live_parts(&self, sheet: &Sheet) -> Markup {
        let left_ms = self.posting.time_left().as_millis();
        let unreachable = self.say(
            "The agent cannot be reached, and may have stopped. What you typed is still here.",
            "连接不上提问方，它可能已经退出。你输入的文字还在。",
        );
        let interrupted = self.say(
            "This page opened while you were typing. Check your answer, then press Enter again.",
            "页面打开时你正在打字。请检查回答，再按一次回车。",
        );
        let stray = self.say(
            "No question is open, so what you typed went nowhere. Open one to change its answer.",
            "当前没有展开的问题，你输入的内容没有记下。要修改回答，请先展开那一题。",
        );
        let late = self.say(
            "You entered this after sending, so the agent did not get it:",
            "以下内容是发送之后输入的，没有送达：",
        );
        html! {
            (self.shortcuts(sheet))
            noscript {
                style nonce=(self.nonce) { ":root { --left: " (left_ms) "ms }" }
                p.banner.expiry {
                    (self.say(
                        "Time is up, and this can no longer be sent. You can still copy what you typed.",
                        "已超时，无法再发送。你输入的文字仍可复制。",
                    ))
                }
            }
            script #script type="module" nonce=(self.nonce) data-left-ms=(left_ms)
                data-guard-ms=(self.typing_guard_ms) data-unreachable=(unreachable)
                data-interrupted=(interrupted) data-stray=(stray) data-late=(late)
                data-separators=(String::from_iter(SEPARATORS)) { (script()) }
        }
    }

    fn shortcuts(&self, sheet: &Sheet) -> Markup {
        let most = self.questions().iter().map(|q| q.options.len()).max();
        let most = most.unwrap_or(0).min(9);
        let has_notes = (self.questions().iter()).any(|q| q.takes_note && !q.options.is_empty());
        html! {
            footer #shortcuts hidden {
                @if most > 0 {
                    span { kbd { "1" } @if most > 1 { "–" kbd { (most) } } (self.say(" pick", " 选择")) }
                    span { kbd { "↑" } kbd { "↓" } (self.say(" move", " 移动")) }
                }
                @if has_notes { span { kbd { "Tab" } (self.say(" add a note", " 加备注")) } }
                @if sheet.is_batch() {
                    span { kbd { "←" } kbd { "→" } (self.say(" question", " 切换问题")) }
                    span { kbd { "Enter" } (self.say(" next", " 下一题")) }
                } @else {
                    span { kbd { "Enter" } (self.say(" send", " 发送")) }
                }
                span { kbd { "Shift" } kbd { "Enter" } (self.say(" new line", " 换行")) }
            }
        }
    }

    fn form(&self, sheet: &Sheet, outcome: Option<&Outcome>) -> Markup {
        let is_closed = outcome.is_some();
        // A failed post to the page's own address would take its place in the browser's history.
        let target = format!("?at={}", self.posting.age().as_millis());
        // The browser may write its copy of a draft to disk.
        let draft_key = (!self.posting.request.has_secret()).then_some(&self.posting.id);
        let fields = |at| Fields {
            at,
            question: &self.questions()[at],
            line: &sheet.lines[at],
            language: self.language(),
            is_current: !is_closed && sheet.current() == Some(at),
            is_closed,
        };
        html! {
            main.closed[is_closed] data-draft-key=[draft_key] {
                p #banner .banner role="alert" {
                    @if let Some(outcome) = outcome { (ending(&self.posting.request, outcome)) }
                }
                form.batch[sheet.is_batch()] method="post" action=(target) novalidate {
                    // With no script, Enter presses a form's first button.
                    button #implicit name="action" value=(Action::Send) tabindex="-1"
                        aria-hidden="true" disabled[is_closed] {}
                    @if sheet.is_batch() {
                        @for at in 0..sheet.lines.len() { (self.step(&fields(at))) }
                    } @else {
                        section.question {
                            @if let Some(header) = &self.questions()[0].header {
                                p.eyebrow { (one_line(header)) }
                            }
                            (fields(0).draw())
                        }
                    }
                    (self.actions(sheet))
                }
            }
        }
    }

    /// One question of a batch. Folded, it shows what is asked and what was answered.
    fn step(&self, fields: &Fields) -> Markup {
        let Fields { at, question, .. } = *fields;
        let Line { draft, saved, .. } = fields.line;
        let is_unfinished = saved.is_none() && !draft.is_blank();
        let is_skipped = saved.as_ref().is_some_and(|a| a.status == Status::Declined);
        html! {
            details.question.saved[saved.is_some()].skipped[is_skipped]
                open[fields.is_current || is_unfinished] {
                summary autofocus[fields.is_current && !fields.takes_focus()] {
                    span.number aria-hidden="true" { (at + 1) }
                    span.gist {
                        span.eyebrow {
                            @let position = self.language().position(at, self.questions().len());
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
                        span.said.missing { (self.say("Not sent", "未发送")) }
                    } @else if fields.line.problem.is_some() {
                        span.said.missing { (self.say("Needs an answer", "尚未回答")) }
                    }
                }
                (fields.draw())
                div.actions {
                    (button(Action::Save(at), "primary", self.say("Next", "下一题")))
                    (button(Action::Skip(at), "", self.say("Skip", "跳过")))
                }
            }
        }
    }

    fn actions(&self, sheet: &Sheet) -> Markup {
        let is_ready = sheet.current().is_none();
        let is_check_in = matches!(self.questions()[0].kind, Kind::CheckIn { .. });
        let decline = match sheet.progress().count() {
            0 => self.say("Decline", "拒绝回答"),
            _ => self.say("Decline the rest", "拒答其余问题"),
        };
        html! {
            div.actions {
                button #send .primary[is_ready || !sheet.is_batch()] name="action"
                    value=(Action::Send) autofocus[is_ready] {
                    @if sheet.is_batch() { (self.say("Send all", "全部发送")) }
                    @else { (self.say("Send", "发送")) }
                }
                @if is_ready { span.hint { (self.say("Not sent yet", "尚未发送")) } }
                span.gap {}
                @if !is_check_in && !is_ready { (button(Action::Decline, "quiet", decline)) }
                (button(Action::Cancel, "quiet", self.say("Cancel", "取消")))
            }
        }
    }

    fn receipt(&self, outcome: &Outcome) -> Markup {
        let agent = self.agent();
        let is_cancelled = (outcome.answers.iter()).any(|a| a.status == Status::Cancelled);
        let heading = if is_cancelled {
            self.say("Cancelled", "已取消").into()
        } else {
            (self.language()).pick(format!("Sent to {agent}"), format!("已发送给 {agent}"))
        };
        html! {
            main.closed {
                section.receipt.cancelled[is_cancelled] {
                    h2 tabindex="-1" autofocus { (heading) }
                    p.hint { (self.say("You can close this tab.", "可以关闭这个页面了。")) }
                    dl {
                        @for (question, answer) in self.questions().iter().zip(&outcome.answers) {
                            dt { (gist(question)) }
                            dd { (printable(&self.said(question, answer))) }
                            @if let Some(note) = answer.note() { dd.hint { (printable(note)) } }
                        }
                    }
                }
            }
        }
    }

    fn said(&self, question: &Question, answer: &Answer) -> String {
        let nothing = match answer.status {
            Status::Declined if self.questions().len() > 1 => self.say("Skipped", "已跳过"),
            Status::Declined => self.say("Declined", "已拒绝回答"),
            _ => self.say("Not answered", "未回答"),
        };
        answer.in_words(question).unwrap_or_else(|| nothing.into())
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

    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language().pick(english, chinese)
    }
}

/// The modules as one, so that the first key is not typed while the rest is loading.
fn script() -> Markup {
    let lines = MODULES
        .into_iter()
        .flat_map(|module| module.split_inclusive('\n'));
    PreEscaped(lines.filter(|line| !line.starts_with("import ")).collect())
}

fn button(action: Action, class: &str, label: &str) -> Markup {
    html! { button class=(class) name="action" value=(action) { (label) } }
}

/// The start of a question, on one line.
fn gist(question: &Question) -> Markup {
    let first_line = question.text.trim().lines().next().unwrap_or_default();
    markdown::phrase(&shorten(&one_line(first_line), 160))
}
