//! Fields that only the editor bridge can ask for. `tests/it/page` has the rest.

use jiff::Timestamp;

use super::answers::Answers;
use super::form::Post;
use super::view::{PageView, Showing};
use crate::ask::board::Posting;
use crate::question::{Choice, Kind, NumberRange, Outcome, Question, Request, TextField, Tool};

/// The outcome of posting `body`, and the markup that follows, without style and script.
fn post(question: &Question, body: &str) -> (Option<Outcome>, String) {
    let posting = Posting {
        id: "1".into(),
        request: Request::new(Tool::AskQuestions, question.clone(), []),
        agent: "Agent".into(),
        folder: "shop".into(),
        asked_at: Timestamp::now(),
        expires_at: Timestamp::now(),
        hook_turn: None,
        is_kept: false,
        source: Default::default(),
    };
    let form = Post::read(body.as_bytes(), 1).unwrap();
    let mut answers = Answers::blank(&posting.request);
    answers.enter(&form);
    let outcome = answers.act(&posting.request, form.action);
    let screen = outcome.as_ref().map_or(Showing::Open(&answers), |outcome| {
        Showing::Receipt(outcome, None)
    });
    let view = PageView {
        proof: None,
        posting: &posting,
        expires_at: posting.expires_at,
        is_correction: false,
        address: "/token",
        nonce: "n",
        typing_guard_ms: 0,
    };
    let document = view.document(&screen).into_string();
    let main = &document[document.find("<main").unwrap()..document.find("</main>").unwrap()];
    (outcome, main.to_owned())
}

fn text(field: TextField) -> Question {
    Question::new("Which?", Kind::Text(field), Vec::new())
}

#[test]
fn a_secret_is_typed_masked_and_stays_off_the_receipt() {
    let question = text(TextField {
        secret: true,
        ..TextField::default()
    });
    assert!(
        post(&question, "action=edit-0")
            .1
            .contains(r#"type="password""#)
    );
    let (outcome, receipt) = post(&question, "action=send&text-0=hunter2");
    assert_eq!(
        outcome.unwrap().answers[0].answer.as_deref(),
        Some("hunter2")
    );
    assert!(receipt.contains("********") && !receipt.contains("hunter2"));
}

#[test]
fn a_secret_is_neither_a_reason_to_decline_nor_kept_as_a_draft() {
    let question = text(TextField {
        secret: true,
        ..TextField::default()
    });
    let (outcome, _) = post(&question, "action=decline&text-0=hunter2&note-0=Not+now");
    assert_eq!(
        outcome.unwrap().answers[0].free_text.as_deref(),
        Some("Not now")
    );

    let request = Request::new(Tool::AskQuestions, question.clone(), []);
    let mut answers = Answers::blank(&request);
    answers.enter(&Post::read(b"action=edit-0&text-0=hunter2", 1).unwrap());
    assert!(answers.to_keep(&request).lines[0].draft.is_blank());
    assert!(
        !post(&question, "action=edit-0")
            .1
            .contains("data-draft-key")
    );
    let plain = text(TextField::default());
    assert!(post(&plain, "action=edit-0").1.contains("data-draft-key"));
}

#[test]
fn a_number_out_of_range_comes_back_as_typed() {
    let question = text(TextField {
        number: Some(NumberRange {
            whole: true,
            min: Some(1.0),
            max: Some(9.0),
        }),
        ..TextField::default()
    });
    let (outcome, page) = post(&question, "action=send&text-0=12x");
    assert!(outcome.is_none());
    assert!(page.contains(r#"value="12x""#) && page.contains("whole number from 1 to 9"));
    assert!(post(&question, "action=send&text-0=7").0.is_some());
}

#[test]
fn a_box_is_offered_only_for_words_that_would_be_delivered() {
    let choice = |takes_note, custom_reply| Question {
        takes_note,
        custom_reply,
        ..Question::new(
            "Which?",
            Kind::Choice,
            ["a", "b"].map(Choice::labelled).into(),
        )
    };
    let offers = |question: &Question| {
        let (_, page) = post(question, "action=edit-0");
        ["<textarea", "Note", "Custom reply"].map(|part| page.contains(part))
    };
    assert_eq!(offers(&choice(true, true)), [true, true, true]);
    assert_eq!(offers(&choice(true, false)), [true, true, false]);
    assert_eq!(offers(&choice(false, true)), [true, false, true]);
    assert_eq!(offers(&choice(false, false)), [false, false, false]);

    let (outcome, page) = post(
        &choice(false, true),
        "action=send&pick-0=1&note-0=but+later",
    );
    assert!(outcome.is_none());
    assert!(page.contains("cannot take a note") && page.contains("but later"));
}
