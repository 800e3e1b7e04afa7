//! The open and the missed questions, printed once.

use console::style;
use serde_json::{Value, json};

use crate::ask::board::{Board, Listing};
use crate::cli::output::{Output, say};
use crate::question::Question;
use crate::question::presentation::Remark;
use crate::text::{one_line, printable};
use crate::wording::common::duration;
use crate::wording::{Part, asking as words, late, memory, picture};

/// Past this many lines, the id at a question's top may have scrolled away.
const SCREENFUL: usize = 20;

/// `is_shown` is for a listing on a person's terminal.
pub fn print(board: &Board, output: Output, is_shown: bool) {
    let listings = board.unsettled();
    let (missed, open): (Vec<_>, Vec<_>) = listings
        .iter()
        .partition(|listing| listing.posting.is_missed());
    let items = |listings: &[&Listing]| listings.iter().copied().map(item).collect::<Value>();
    let old = board.old_postings();
    let report = output
        .json
        .then(|| json!({"items": items(&open), "missed": items(&missed), "needs_restart": old}));
    output.report(&report, || {
        open.iter().chain(&missed).copied().for_each(print_one);
        old.iter().for_each(|posting| say(posting.notice()));
        if !listings.is_empty() {
            say(words::how_to_answer());
        } else if old.is_empty() {
            say(words::no_open_questions());
        }
    });
    for Listing { posting, .. } in &listings {
        let is_more_than_a_notice = |question: &Question| {
            question.needs_reading() || question.is_long() || question.remember
        };
        if posting
            .request
            .questions()
            .iter()
            .any(is_more_than_a_notice)
        {
            // A folder that cannot take the mark cannot take an answer either.
            let _ = board.note_listed(&posting.id);
            if is_shown {
                let _ = board.note_shown(&posting.id);
            }
        }
    }
}

fn item(Listing { posting, page }: &Listing) -> Value {
    let request = &posting.request;
    json!({
        "id": posting.id,
        // A script that shows nothing else must still show all that a yes agrees to.
        "question": request.first().whole_text(),
        "gist": request.first().gist(),
        "details": request.first().details,
        "options": request.first().options,
        "tool": request.tool,
        "project": posting.project(),
        "folder": posting.folder,
        "agent": posting.agent,
        "thread": posting.source.thread,
        "branch": posting.source.branch,
        "asked_at": posting.asked_at,
        "expires_at": posting.expires_at,
        "form_url": page,
        "questions": Vec::from_iter(request.questions().iter().map(one_question)),
    })
}

fn one_question(question: &Question) -> Value {
    json!({
        "question": question.whole_text(),
        "gist": question.gist(),
        "details": question.details,
        "images": Vec::from_iter(question.images.iter().map(|image| &image.path)),
        "header": question.header,
        "kind": question.kind,
        "options": question.options,
        "custom_reply": question.custom_reply,
        "last_time": question.last_time,
        "remember": question.remember,
    })
}

fn print_one(Listing { posting, page }: &Listing) {
    let (label, age) = (posting.label(), duration(posting.age()));
    let clock = if posting.is_missed() {
        late::asked_and_missed(age)
    } else {
        words::asked(age, duration(posting.time_left()))
    };
    say(format_args!(
        "{}  {}{} · {}",
        style(&posting.id).cyan().bold(),
        style(&label.place).bold(),
        label.after_place(),
        clock.shown(),
    ));
    let questions = posting.request.questions();
    let mut height = 0;
    for (index, question) in questions.iter().enumerate() {
        let language = question.language();
        let position =
            (questions.len() > 1).then(|| words::position(index + 1, questions.len()).to(language));
        let heading = Vec::from_iter(position.into_iter().chain(question.header.clone()));
        for line in printable(&heading.join(" · ")).lines() {
            say(format_args!("  {}", style(line).dim()));
        }
        let whole = printable(&in_full(question));
        if let Some(summary) = question.summary()
            && whole.lines().count() > SCREENFUL
        {
            say(format_args!(
                "  {}",
                style(summary.size().to(language)).yellow()
            ));
            for entry in summary.outline(SCREENFUL) {
                say(format_args!("    {}", style(entry).dim()));
            }
        }
        for line in whole.lines() {
            say(format!("  {line}").trim_end());
            height += 1;
        }
    }
    if let Some(page) = page {
        say(format_args!("  {}", words::page(one_line(page)).shown()));
    } else if let count @ 1.. = questions.iter().map(|it| it.images.len()).sum() {
        say(format_args!(
            "  {}",
            picture::are_in_the_web_inbox(count).shown()
        ));
    }
    if height > SCREENFUL {
        say(format_args!(
            "  {}",
            style(words::end_of(&posting.id).shown()).cyan()
        ));
    }
    say("");
}

fn in_full(question: &Question) -> String {
    let language = question.language();
    let mut lines = vec![question.as_markdown(language)];
    for remark in question.remarks() {
        match remark {
            Remark::Word(word) => lines.push(words::word_to_type(word).to(language)),
            Remark::LastTime(_) => {}
            Remark::Once(_) => lines.push(memory::add_once_flag().to(language)),
            _ => lines.push(remark.text().to(language)),
        }
    }
    for (row, option) in question.option_rows().zip(&question.options) {
        let label = one_line(&row.marked_label().to(language));
        lines.push(match row.number {
            Some(number) => format!("{number:>3}. {label}"),
            None => format!("  {label}"),
        });
        let description = option.description.iter();
        lines.extend(description.map(|text| format!("     {}", one_line(text))));
    }
    lines.join("\n")
}
