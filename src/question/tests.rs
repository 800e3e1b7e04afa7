use serde_json::{Value, json};

use super::*;

fn read(tool: Tool, arguments: Value) -> Result<Request, BadArgument> {
    Request::from_arguments(tool, arguments.as_object().unwrap())
}

fn question(tool: Tool, arguments: Value) -> Question {
    read(tool, arguments).unwrap().first().clone()
}

fn multi(labels: &[&str]) -> Question {
    question(
        Tool::AskMultiSelect,
        json!({"question": "Which?", "options": labels}),
    )
}

fn picks(question: &Question, typed: &str) -> Result<Vec<usize>, Invalid> {
    Ok(question.read(typed)?.picks().collect())
}

#[test]
fn a_name_is_a_label_then_a_key_then_any_case() {
    let question = multi(&["Go", "go", "30", "Rust"]);
    for (typed, pick) in [("go", 1), ("30", 2), ("3", 2), ("2", 1), (" RUST ", 3)] {
        assert_eq!(picks(&question, typed), Ok(vec![pick]), "{typed}");
    }
    assert_eq!(
        picks(&question, "GO"),
        Err(Invalid::AmbiguousOption("GO".into()))
    );
    for stray in ["Ru", "5", "12", "", "99999999999999999999999"] {
        assert_eq!(
            picks(&question, stray),
            Err(Invalid::UnknownOption(stray.into()))
        );
    }
}

#[test]
fn a_typed_list_takes_any_common_separator() {
    let question = multi(&["a", "b", "甲", "乙", "salt, pepper", "salt"]);
    for (typed, expected) in [
        ("1, 3", vec![0, 2]),
        ("a；b", vec![0, 1]),
        ("甲、乙", vec![2, 3]),
        ("２，４，", vec![1, 3]),
        ("1 2", vec![0, 1]),
        ("salt, pepper, a", vec![4, 0]),
        ("salt, a", vec![5, 0]),
    ] {
        assert_eq!(picks(&question, typed), Ok(expected), "{typed}");
    }
    assert_eq!(
        picks(&question, "a, c"),
        Err(Invalid::UnknownOption("c".into()))
    );
}

#[test]
fn typed_words_never_confirm() {
    let question = Question::confirm("Delete?".into(), Some(true), None);
    let answer = question.check(&ReplyDraft::text("yes"), Seen::All).unwrap();
    assert_eq!(
        (answer.status, answer.confirmed),
        (Status::Discussion, None)
    );
    assert_eq!(
        question.check(&ReplyDraft::pick([]), Seen::All),
        Err(Invalid::PickOne)
    );
    assert_eq!(
        question.check(&ReplyDraft::pick([0, 1]), Seen::All),
        Err(Invalid::PickOne)
    );
}

#[test]
fn only_a_yes_needs_the_word() {
    let question = Question::confirm("Drop?".into(), None, Some("orders".into()));
    let confirmed = |reply: ReplyDraft| {
        question
            .check(&reply, Seen::All)
            .map(|answer| answer.confirmed)
    };
    let yes = |word: &str| ReplyDraft {
        word: word.into(),
        ..ReplyDraft::pick([1])
    };
    assert_eq!(confirmed(ReplyDraft::pick([0])), Ok(Some(false)));
    assert_eq!(confirmed(yes(" orders ")), Ok(Some(true)));
    for wrong in ["", "Orders", "yes"] {
        assert_eq!(
            confirmed(yes(wrong)),
            Err(Invalid::WrongWord("orders".into()))
        );
    }
}

#[test]
fn picks_count_once_and_come_back_in_the_order_shown() {
    let arguments = json!({"question": "Which?", "options": ["a", "b", "c"], "min": 2, "max": 2});
    let question = question(Tool::AskMultiSelect, arguments);
    assert_eq!(
        question.check(&ReplyDraft::pick([1, 1]), Seen::All),
        Err(Invalid::TooFew(2))
    );
    assert_eq!(
        question.check(&ReplyDraft::pick([0, 1, 2]), Seen::All),
        Err(Invalid::TooMany(2))
    );
    let answer = question
        .check(&ReplyDraft::pick([2, 0]).with_note(" soon "), Seen::All)
        .unwrap();
    assert_eq!(answer.answer.as_deref(), Some("a, c"));
    assert_eq!(answer.note(), Some("soon"));
}

#[test]
fn lengths_count_characters() {
    let asking = |length| read(Tool::AskText, json!({"question": "问".repeat(length)}));
    assert!(asking(limits::TEXT + 1).is_err());
    let question = asking(limits::TEXT).unwrap().first().clone();
    let typing = |length| question.check(&ReplyDraft::text("答".repeat(length)), Seen::All);
    assert!(typing(limits::ANSWER).is_ok());
    assert_eq!(typing(limits::ANSWER + 1), Err(Invalid::TooLong));
}

#[test]
fn a_request_cut_short_never_reads_as_answered() {
    let request = read(Tool::AskText, json!({"question": "Name?"})).unwrap();
    let unsent = request
        .first()
        .check(&ReplyDraft::text("draft"), Seen::All)
        .ok();
    let outcome = Outcome::cut_short(&request, Status::Timeout, Via::INBOX, &[unsent]);
    assert_eq!(outcome.answers, [Answer::none(Status::Timeout)]);
}

#[test]
fn the_last_answer_of_a_full_batch_outlives_a_timeout_but_not_a_refusal() {
    let questions = json!({"questions": [{"question": "Name?"}, {"question": "Port?"}]});
    let request = read(Tool::AskQuestions, questions).unwrap();
    let given = request
        .first()
        .check(&ReplyDraft::text("a"), Seen::All)
        .ok();
    let ended = |status| {
        Outcome::cut_short(
            &request,
            status,
            Via::INBOX,
            &[given.clone(), given.clone()],
        )
    };
    assert_eq!(ended(Status::Timeout).unsent.as_deref(), given.as_ref());
    assert_eq!(ended(Status::Declined).unsent, None);
}

#[test]
fn a_stored_confirmation_means_its_labels_in_either_order() {
    let request = read(Tool::AskConfirm, json!({"question": "删除吗？"})).unwrap();
    let mut stored = json!(request);
    stored["questions"][0]["options"]
        .as_array_mut()
        .unwrap()
        .reverse();
    let request: Request = serde_json::from_value(stored).unwrap();
    let question = request.first();
    assert_eq!(question.options[1].label, "否");
    for no in [ReplyDraft::pick([1]), question.read("n").unwrap()] {
        assert_eq!(
            question.check(&no, Seen::All).unwrap().confirmed,
            Some(false)
        );
    }
}
