use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::question::{Invalid, ReplyDraft, Seen, Status, Via};

/// Each agent's own forms are tested through the binary, in `tests/it/acp`.
fn read(properties: Value) -> Result<AgentForm, String> {
    let schema = json!({"type": "object", "properties": properties});
    AgentForm::read(&json!({"message": "Go on?", "requestedSchema": schema}))
}

fn one(field: Value) -> AgentForm {
    read(json!({"key": field})).unwrap()
}

fn respond(form: &AgentForm, replies: impl IntoIterator<Item = ReplyDraft>) -> Value {
    let each = form.request.questions().iter().zip(replies);
    let answers = each.map(|(question, reply)| question.check(&reply, Seen::All).unwrap());
    form.response(&Outcome::replied(Via::INBOX, answers.collect()))
}

#[test]
fn a_field_that_cannot_be_shown_is_named() {
    let too_many = Vec::from_iter(0..=limits::OPTIONS);
    for field in [
        json!({"type": "object"}),
        json!({"type": "_colour", "enum": ["red"]}),
        json!({}),
        json!("string"),
        json!({"type": "array", "items": {"type": "string"}}),
        json!({"type": "array", "minItems": 2, "items": {"enum": ["a"]}}),
        json!({"type": "string", "enum": []}),
        json!({"type": "string", "enum": ["a", "a"]}),
        json!({"type": "string", "enum": ["a", " "]}),
        json!({"type": "string", "oneOf": [{"title": "No value"}]}),
        json!({"type": "integer", "enum": too_many}),
    ] {
        let reason = read(json!({"fine": {"type": "string"}, "odd": field})).err();
        assert!(reason.is_some_and(|r| r.contains("\"odd\"")), "{field}");
    }
}

#[test]
fn a_form_is_never_cut_short_to_fit() {
    let many = (0..=limits::QUESTIONS).map(|n| (n.to_string(), json!({"type": "string"})));
    assert!(read(many.collect()).is_err());
    let long = "x".repeat(limits::SUMMARY + 1);
    assert!(read(json!({"key": {"type": "string", "enum": [long]}})).is_err());
}

#[test]
fn options_that_share_a_title_keep_their_own_values() {
    let options = [1, 2].map(|value| json!({"const": value, "title": "Disk"}));
    let form = one(json!({"type": "integer", "oneOf": options}));
    assert_eq!(form.request.first().options[1].label, "Disk (2)");
    assert_eq!(
        respond(&form, [ReplyDraft::pick([1])])["content"],
        json!({"key": 2})
    );
}

#[test]
fn a_form_with_no_fields_is_accepted_only_by_a_yes() {
    let form = read(json!({})).unwrap();
    assert_eq!(form.request.first().text, "Go on?");
    let yes = respond(&form, [ReplyDraft::pick([1])]);
    assert_eq!(yes, json!({"action": "accept", "content": {}}));
    for no in [ReplyDraft::pick([0]), ReplyDraft::skip()] {
        assert_eq!(respond(&form, [no]), json!({"action": "decline"}));
    }
}

#[test]
fn every_ending_without_a_reply_is_cancel_even_with_defaults_and_some_answers() {
    let field = json!({"type": "string", "default": "shop"});
    let form = read(json!({"a": field, "b": field})).unwrap();
    let given = [form
        .request
        .first()
        .check(&ReplyDraft::text("mine"), Seen::All)
        .ok()];
    for status in [
        Status::Timeout,
        Status::Cancelled,
        Status::NeedsUserInput,
        Status::Unsupported,
        Status::InvalidResponse,
        Status::Error,
    ] {
        let outcome = Outcome::cut_short(&form.request, status, Via::PAGE, &given);
        assert_eq!(form.response(&outcome), cancel(), "{status}");
    }
}

#[test]
fn words_with_no_field_to_carry_them_are_refused() {
    let form = one(json!({"type": "string", "enum": ["a", "b"]}));
    let check = |reply| form.request.first().check(&reply, Seen::All);
    assert_eq!(check(ReplyDraft::text("c")), Err(Invalid::NoCustomReply));
    assert_eq!(
        check(ReplyDraft::pick([0]).with_note("but")),
        Err(Invalid::NoNote)
    );
}

#[test]
fn an_empty_list_is_an_answer_when_the_schema_allows_it() {
    let form = one(json!({"type": "array", "items": {"enum": ["a", "b"]}, "default": ["b"]}));
    assert_eq!(
        respond(&form, [ReplyDraft::pick([])])["content"],
        json!({"key": []})
    );
    assert_eq!(
        respond(&form, [ReplyDraft::pick([0])])["content"],
        json!({"key": ["b"]})
    );
}

#[test]
fn any_secret_field_makes_the_request_secret_and_hides_its_default() {
    let codex = json!({"codex": {"isSecret": true}});
    for field in [
        json!({"type": "string", "format": "password", "default": "hunter2"}),
        json!({"type": "integer", "writeOnly": true}),
        json!({"type": "string", "enum": ["a", "b"], "_meta": codex}),
    ] {
        let request = one(field).request;
        assert!(request.has_secret());
        assert!(!format!("{request:?}").contains("hunter2"));
    }
}

#[test]
fn a_lone_claude_question_is_in_the_message() {
    let choice = json!({"type": "string", "title": "Plan", "enum": ["a", "b"]});
    let form = read(json!({"question_0": choice, "question_0_custom": {"type": "string"}}));
    let request = form.unwrap().request;
    assert_eq!(request.tool, Tool::AskChoice);
    assert_eq!(request.first().text, "Go on?");
    assert_eq!(request.first().header.as_deref(), Some("Plan"));
}

#[test]
fn an_attachment_reaches_the_agent_as_a_path_in_the_note() {
    let choice = json!({"type": "string", "enum": ["a", "b"]});
    let form = read(json!({"question_0": choice, "question_0_custom": {"type": "string"}}));
    let reply = ReplyDraft::text("").with_attachments(["/shot.png".into()]);
    assert_eq!(
        respond(&form.unwrap(), [reply])["content"],
        json!({"question_0_custom": "The user attached these pictures:\n/shot.png"})
    );
}

#[test]
fn codex_notes_follow_their_marks_and_not_their_names() {
    let question = json!({"type": "string", "title": "Which?", "enum": ["a", "b"]});
    let marks = json!({"codex": {"role": "user_note", "questionId": "db"}});
    let note = json!({"type": "string", "_meta": marks});
    let form = read(json!({"db": question, "db_note1": note, "db_note": question})).unwrap();
    let response = respond(
        &form,
        [
            ReplyDraft::pick([0]).with_note("soon"),
            ReplyDraft::pick([1]),
        ],
    );
    let expected = json!({"db": "a", "db_note1": "soon", "db_note": "b"});
    assert_eq!(response["content"], expected);
}

#[test]
fn declining_with_a_note_picks_no_option_for_codex() {
    let question = json!({"type": "string", "enum": ["a", "None of the above"]});
    let note = json!({"type": "string", "_meta": {"codex": {"role": "user_note"}}});
    let form = read(json!({"db": question, "db_note": note})).unwrap();
    let response = respond(&form, [ReplyDraft::skip().with_note("Ask Mei")]);
    assert_eq!(response["content"], json!({"db_note": "Ask Mei"}));
}

#[test]
fn no_is_false_whatever_the_default_and_the_order() {
    let (yes, no) = (
        json!({"const": true, "title": "Yes"}),
        json!({"const": false, "title": "No"}),
    );
    for (default, listed) in [
        (true, [&yes, &no]),
        (true, [&no, &yes]),
        (false, [&yes, &no]),
    ] {
        let form = one(json!({"type": "boolean", "default": default, "oneOf": listed}));
        let question = form.request.first();
        assert_eq!(question.options[0].label, "No");
        let reply = question.read("No").unwrap();
        assert_eq!(respond(&form, [reply])["content"], json!({"key": false}));
    }
}

fn label_and_value_pairs() -> impl Strategy<Value = (&'static str, Vec<(&'static str, Value)>)> {
    let labels = vec!["Yes", "No", "是", "否", "true", "false", "Keep", "1", "2"];
    let kinds = prop::sample::select(vec![
        ("boolean", vec![json!(true), json!(false)]),
        (
            "string",
            vec![json!("Yes"), json!("No"), json!("1"), json!("")],
        ),
        ("integer", vec![json!(2), json!(1), json!(0)]),
    ]);
    (kinds, Just(labels).prop_shuffle()).prop_flat_map(|((kind, values), labels)| {
        let some = prop::sample::subsequence(values.clone(), 1..=values.len()).prop_shuffle();
        some.prop_map(move |values| (kind, labels.iter().copied().zip(values).collect()))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2048,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_value_returned_is_that_of_the_label_picked(
        (kind, pairs) in label_and_value_pairs(),
        default: Option<prop::sample::Index>,
        list in prop::sample::select(vec!["oneOf", "anyOf", "enum"]),
        wording in prop::sample::select(vec!["Go?", "继续吗？"]),
    ) {
        let mut schema = json!({"type": kind, "description": wording});
        schema["default"] = json!(default.map(|at| &at.get(&pairs).1));
        let entries = pairs.iter().map(|(title, value)| match list {
            "enum" => value.clone(),
            _ => json!({"const": value, "title": title}),
        });
        schema[list] = entries.collect();
        schema["enumNames"] = pairs.iter().map(|(title, _)| *title).collect();
        let form = one(schema);
        let question = form.request.first();
        prop_assert_eq!(question.options.len(), pairs.len());
        for (at, option) in question.options.iter().enumerate() {
            let listed = pairs.iter().find(|(label, _)| *label == option.label);
            let ours = json!(["Yes", "是"].contains(&option.label.as_str()));
            let meant = listed.map_or(&ours, |(_, value)| value);
            prop_assert_eq!(&respond(&form, [ReplyDraft::pick([at])])["content"]["key"], meant);
        }
    }
}

#[test]
fn the_box_for_words_says_what_was_not_seen_but_never_stands_for_an_answer() {
    use crate::question::Answer;

    let (pick, words) = (
        json!({"type": "string", "enum": ["a", "b"]}),
        json!({"type": "string"}),
    );
    let form = read(json!({"question_0": pick, "question_0_custom": words})).unwrap();
    let respond = |mut answer: Answer| {
        answer.seen = Some(Seen::Part);
        form.response(&Outcome::replied(Via::INBOX, vec![answer]))
    };
    let picked = Answer {
        answer: Some("a".into()),
        selected: vec!["a".into()],
        ..Answer::none(Status::Answered)
    };
    let caveat = "[They may have seen only part of your text.]";
    let content = json!({"question_0": "a", "question_0_custom": caveat});
    assert_eq!(respond(picked)["content"], content);
    assert_eq!(respond(Answer::none(Status::Declined))["action"], "decline");
}
