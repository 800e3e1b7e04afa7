use jiff::Timestamp;
use serde_json::{Value, json};

use super::layout::{MOST_BYTES, MOST_ELEMENTS, count_elements, size_as_sent};
use super::*;
use crate::ask::board::Posting;
use crate::channels::chat::button::Button;
use crate::question::{Outcome, Reply, Request, Tool, Via, limits};

fn posting(tool: Tool, arguments: Value) -> Posting {
    Posting {
        id: "ab12".into(),
        request: Request::from_arguments(tool, arguments.as_object().unwrap()).unwrap(),
        agent: "Codex".into(),
        folder: "shop".into(),
        asked_at: Timestamp::UNIX_EPOCH,
        expires_at: Timestamp::UNIX_EPOCH,
    }
}

fn turn() -> Turn {
    let id = "ab12".into();
    Turn { id, number: 3 }
}

#[track_caller]
fn assert_fits(card: &Value) {
    assert!(size_as_sent(card) <= MOST_BYTES, "{}", size_as_sent(card));
    assert!(count_elements(card) <= MOST_ELEMENTS);
}

#[test]
fn a_button_is_read_back_from_its_name() {
    for action in [
        ButtonAction::Pick(12),
        ButtonAction::PickTicked,
        ButtonAction::Back,
    ] {
        let (turn, name) = (turn(), turn().button(action));
        assert_eq!(Button::named(&name), Some(Button { turn, action }));
    }
    for name in ["", "q", "qab_x_1", "qab_1_what", &turn().text_box()] {
        assert_eq!(Button::named(name), None);
    }
}

#[test]
fn the_largest_batch_fits_and_keeps_every_option() {
    // Four bytes a character, and one that grows when it is escaped.
    for filler in ["𠮷", "\\"] {
        let option = |index: usize| {
            json!({
                "label": format!("{index:02}{}", filler.repeat(limits::LABEL - 2)),
                "description": filler.repeat(limits::DESCRIPTION),
                "preview": filler.repeat(limits::PREVIEW),
            })
        };
        let question = json!({
            "question": filler.repeat(limits::QUESTION),
            "options": Vec::from_iter((0..limits::OPTIONS).map(option)),
        });
        let questions = vec![question; limits::QUESTIONS];
        let posting = posting(Tool::AskQuestions, json!({"questions": questions}));
        let reply = Reply::pick([0]).with_note(filler.repeat(3_000));
        let answers = vec![posting.request.first().check(&reply).unwrap(); limits::QUESTIONS];

        let card = open(&posting, &turn(), &answers[1..]);
        assert_fits(&card);
        let json = card.to_string();
        assert!(json.contains("Shortened to fit"));
        assert!(
            (0..limits::OPTIONS).all(|it| json.contains(&turn().button(ButtonAction::Pick(it))))
        );
        assert_fits(&closed(
            &posting,
            &Outcome::replied(Via::named("feishu"), answers),
        ));
    }
}

#[test]
fn previews_give_way_before_the_question_does() {
    let question = "q".repeat(limits::QUESTION);
    let option = |label| json!({"label": label, "preview": "p".repeat(limits::PREVIEW)});
    let arguments = json!({"question": question, "options": (["a", "b", "c", "d"].map(option))});
    let json = open(&posting(Tool::AskChoice, arguments), &turn(), &[]).to_string();
    assert!(json.contains(&question) && json.contains("p… [cut]"));
}

#[test]
fn a_suggestion_that_the_box_would_alter_gets_a_button() {
    let default = "a".repeat(1_500);
    let posting = posting(Tool::AskText, json!({"question": "?", "default": default}));
    let json = open(&posting, &turn(), &[]).to_string();
    assert!(!json.contains("default_value"));
    let (question, name) = (
        posting.request.first(),
        turn().button(ButtonAction::UseDefault),
    );
    assert!(json.contains(&name));
    let reply = Button::named(&name)
        .unwrap()
        .reply(question, &Default::default());
    assert_eq!(
        question.check(&reply.unwrap()).unwrap().answer,
        Some(default)
    );
}
