//! The open questions, printed once.

use console::style;
use serde_json::{Value, json};

use crate::ask::board::Listing;
use crate::cli::output::{Output, say};
use crate::question::{Kind, Question};
use crate::text::{one_line, printable};
use crate::wording::common::duration;
use crate::wording::{Part, asking as words};

pub fn print(listings: &[Listing], output: Output) {
    let items: Vec<_> = listings.iter().map(item).collect();
    output.report(&json!({ "items": items }), || {
        listings.iter().for_each(print_one);
        say(match listings {
            [] => words::no_open_questions(),
            _ => words::how_to_answer(),
        });
    });
}

fn item(Listing { posting, page }: &Listing) -> Value {
    let request = &posting.request;
    json!({
        "id": posting.id,
        "question": request.first().text,
        "options": request.first().options,
        "tool": request.tool,
        "project": posting.project(),
        "folder": posting.folder,
        "agent": posting.agent,
        "asked_at": posting.asked_at,
        "expires_at": posting.expires_at,
        "form_url": page,
        "questions": Vec::from_iter(request.questions().iter().map(details)),
    })
}

fn details(question: &Question) -> Value {
    json!({
        "question": question.text,
        "header": question.header,
        "kind": question.kind,
        "options": question.options,
        "custom_reply": question.custom_reply,
        "last_time": question.last_time,
    })
}

fn print_one(Listing { posting, page }: &Listing) {
    say(format_args!(
        "{}  {} · {} · {}",
        style(&posting.id).cyan().bold(),
        style(one_line(&posting.project())).bold(),
        one_line(&posting.agent),
        words::asked(duration(posting.age()), duration(posting.time_left())).shown(),
    ));
    let questions = posting.request.questions();
    for (index, question) in questions.iter().enumerate() {
        let language = question.language();
        let position =
            (questions.len() > 1).then(|| words::position(index + 1, questions.len()).to(language));
        let heading = Vec::from_iter(position.into_iter().chain(question.header.clone()));
        for line in printable(&heading.join(" · ")).lines() {
            say(format_args!("  {}", style(line).dim()));
        }
        for line in printable(&in_full(question)).lines() {
            say(format!("  {line}").trim_end());
        }
    }
    if let Some(page) = page {
        say(format_args!("  {}", words::page(one_line(page)).shown()));
    }
    say("");
}

fn in_full(question: &Question) -> String {
    let language = question.language();
    let mut lines = vec![question.text.clone()];
    let remarks = match &question.kind {
        Kind::Confirm { word } => [word.as_ref().map(words::word_to_type), None],
        Kind::CheckIn { difficulties, .. } => {
            [difficulties.as_ref().map(words::difficulties_are), None]
        }
        Kind::Text(field) => [
            field.placeholder.as_ref().map(words::hint),
            field.default.as_ref().map(words::suggested),
        ],
        Kind::Choice | Kind::Multi { .. } => [question.pick_hint(), None],
    };
    lines.extend(remarks.iter().flatten().map(|remark| remark.to(language)));
    for (option, number) in question.options.iter().zip(1..) {
        let label = one_line(&question.marked_label(option).to(language));
        lines.push(format!("{number:>3}. {label}"));
        let description = option.description.iter();
        lines.extend(description.map(|text| format!("     {}", one_line(text))));
    }
    lines.join("\n")
}
