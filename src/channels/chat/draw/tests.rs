use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::ask::board::Posting;
use crate::channels::chat::button::{Button, ButtonAction, Edition};
use crate::channels::chat::card::ChatStyle;
use crate::channels::chat::record::OpenCard;
use crate::channels::chat::state::Effect;
use crate::channels::chat::{feishu, slack, telegram};
use crate::question::{Outcome, Question, ReplyDraft, Request, Seen, Status, Tool, Via, limits};

static STYLES: &[&ChatStyle] = &[&feishu::STYLE, &telegram::STYLE, &slack::STYLE];

fn content(request: Request) -> OpenCard {
    OpenCard::new(&Posting {
        id: "ab12".into(),
        request,
        agent: "Codex".into(),
        folder: "shop".into(),
        asked_at: Timestamp::UNIX_EPOCH,
        expires_at: Timestamp::UNIX_EPOCH,
        hook_turn: None,
        is_kept: false,
        source: Default::default(),
    })
}

fn asking(tool: Tool, arguments: Value) -> OpenCard {
    content(Request::from_arguments(tool, arguments.as_object().unwrap()).unwrap())
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn buttons(card: &Value) -> Vec<Button> {
    strings(card)
        .into_iter()
        .filter_map(Button::named)
        .collect()
}

fn offers(card: &Value, action: ButtonAction) -> bool {
    buttons(card).iter().any(|button| button.action == action)
}

fn shows(card: &Value, words: &str) -> bool {
    strings(card).iter().any(|text| text.contains(words))
}

/// Each card that reading on leads to, the first included.
fn read_through(style: &ChatStyle, content: &mut OpenCard) -> Vec<Value> {
    let (question, mut cards) = (content.question().clone(), vec![open(style, content)]);
    while offers(&cards[cards.len() - 1], ButtonAction::Page(cards.len())) {
        let next = ButtonAction::Page(cards.len());
        (content.state).tap(&question, style, next, &ReplyDraft::default());
        cards.push(open(style, content));
    }
    cards
}

#[test]
fn a_button_is_read_back_from_its_name() {
    use ButtonAction::*;
    for action in [
        Pick(12),
        PickTicked,
        Back,
        Page(40),
        Claim(1_700_000_000_123_456),
        Tick(3, true),
        Tick(3, false),
    ] {
        let edition = Edition {
            id: "ab12".into(),
            number: 3,
        };
        let name = edition.button(action);
        assert_eq!(Button::named(&name), Some(Button { edition, action }));
    }
    for name in [
        "",
        "s",
        "qab_1_0",
        "sab_x_1",
        "sab_1_what",
        "sab_1_text",
        "sab_1_tick2",
    ] {
        assert_eq!(Button::named(name), None);
    }
}

#[test]
fn a_batch_that_overflows_everywhere_fits_and_keeps_every_option() {
    // Four bytes a character, and one that grows when it is escaped.
    for (style, filler) in STYLES.iter().flat_map(|it| [(it, "𠮷"), (it, "\\")]) {
        let option = |index: usize| {
            json!({
                "label": format!("{index:02}{}", filler.repeat(limits::LABEL - 2)),
                "description": filler.repeat(200),
                "preview": filler.repeat(200),
            })
        };
        let question = json!({
            "question": filler.repeat(6_000),
            "options": Vec::from_iter((0..limits::OPTIONS).map(option)),
        });
        let questions = vec![question; limits::QUESTIONS];
        let mut content = asking(Tool::AskQuestions, json!({"questions": questions}));
        let reply = ReplyDraft::pick([0]).with_note(filler.repeat(1_000));
        let answers = vec![content.question().check(&reply, Seen::All).unwrap(); limits::QUESTIONS];
        content.answered = answers[1..].to_vec();
        content.state.page = 1;
        let text = filler.repeat(1_000);
        content.state.filled = Some(ReplyDraft {
            note: text,
            ..ReplyDraft::default()
        });

        let card = open(style, &content);
        assert!((style.fits)(&card), "{card}");
        assert!((0..limits::OPTIONS).all(|it| offers(&card, ButtonAction::Pick(it))));
        let outcome = Outcome::replied(Via::named("feishu"), answers);
        assert!((style.fits)(&closed(
            style,
            &content.posting,
            &outcome,
            Sequel::default()
        )));
    }
}

#[test]
fn a_batch_that_was_filled_in_but_not_sent_shows_its_last_answer_masked() {
    let questions = json!({"questions": [{"question": "Name?"}, {"question": "Command?"}]});
    let content = asking(Tool::AskQuestions, questions);
    let given = ["shop", "PGPASSWORD=hunter2 psql"].map(|text| {
        let reply = ReplyDraft::text(text);
        content.question().check(&reply, Seen::All).ok()
    });
    let request = &content.posting.request;
    let outcome = Outcome::cut_short(request, Status::Timeout, Via::PAGE, &given);
    for style in STYLES {
        let card = closed(style, &content.posting, &outcome, Sequel::default());
        assert!(shows(&card, "Timed out") && shows(&card, "psql"), "{card}");
        assert!(!shows(&card, "hunter2"), "{card}");
    }
}

#[test]
fn previews_give_way_to_the_question_and_can_be_read_on() {
    for style in STYLES {
        let question = "q".repeat(2_000);
        let preview = |label| format!("{}{label} ends", "p\n".repeat(3_900));
        let option = |label| json!({"label": label, "preview": preview(label)});
        let arguments = json!({"question": question, "options": (["a", "b", "c"].map(option))});
        let mut content = asking(Tool::AskChoice, arguments);
        assert!(content.state.has_shown_all(content.question(), style));
        let cards = read_through(style, &mut content);
        assert!(shows(&cards[0], &question) && shows(&cards[0], "… [cut]"));
        assert!(!shows(&cards[0], "c ends") && shows(&cards[cards.len() - 1], "c ends"));
    }
}

#[test]
fn the_sentence_that_asks_is_on_every_page() {
    for style in STYLES {
        let findings = "The build is slow.\n".repeat(600);
        let question = format!("{findings}Which cache?\n{findings}");
        let arguments = json!({"question": question, "options": ["a", "b"]});
        let cards = read_through(style, &mut asking(Tool::AskChoice, arguments));
        assert!(cards.len() > 2);
        for card in cards {
            let on_card = strings(&card).join("\n").matches("Which cache?").count();
            let in_notification = usize::from(shows(&card, "for you: Which cache?"));
            assert_eq!(on_card - in_notification, 1);
            assert!(offers(&card, ButtonAction::Pick(1)));
        }
    }
}

#[test]
fn many_small_blocks_of_code_fit_on_their_pages() {
    for style in STYLES {
        let details = "a\n```sh\nb\n```\n".repeat(300);
        let options: Vec<_> = (0..limits::OPTIONS).map(|at| format!("o{at}")).collect();
        let arguments = json!({"question": "Which?", "details": details, "options": options});
        for card in read_through(style, &mut asking(Tool::AskChoice, arguments)) {
            assert!((style.fits)(&card) && !shows(&card, "```"), "{card}");
        }
    }
}

#[test]
fn a_suggestion_that_the_box_would_alter_gets_a_button() {
    for style in STYLES {
        let default = "a\tb";
        let mut content = asking(Tool::AskText, json!({"question": "?", "default": default}));
        let (card, question) = (open(style, &content), content.question().clone());
        assert!(!shows(&card, default) && offers(&card, ButtonAction::UseDefault));
        let nothing = ReplyDraft::default();
        let effect = (content.state).tap(&question, style, ButtonAction::UseDefault, &nothing);
        let Effect::Reply(reply, _) = effect else {
            panic!("no reply");
        };
        assert_eq!(
            question.check(&reply, Seen::All).unwrap().answer.unwrap(),
            default
        );
    }
}

#[test]
fn a_suggestion_has_a_button_only_if_all_of_it_is_shown() {
    for style in STYLES {
        for (length, fits) in [(1_100, true), (60_000, false)] {
            let default = format!("{} the end", "a".repeat(length));
            let mut question = asking(Tool::AskText, json!({"question": "?"}))
                .question()
                .clone();
            let crate::question::Kind::Text(field) = &mut question.kind else {
                panic!("not a text question");
            };
            field.default = Some(default.clone());
            let card = open(style, &content(Request::new(Tool::AskText, question, [])));
            assert_eq!(shows(&card, "the end"), fits);
            assert_eq!(offers(&card, ButtonAction::UseDefault), fits);
            assert_eq!(shows(&card, "too long to use here"), !fits);
        }
    }
}

#[derive(Clone, Debug)]
enum Move {
    /// The last of Read on and Yes, on the card on show.
    Onward,
    /// A button of a card that was on show at some time.
    Tap(Index, Index),
    /// A button that no card need have had.
    Forge(ButtonAction),
    Type(&'static str),
    /// An older record is written back, as can happen without the lock.
    Forget,
}

/// Lines of numbered words, so that each word is found in one place alone.
fn any_text(name: char) -> impl Strategy<Value = String> {
    let filler = prop::sample::select(vec!["a", "宽", "𠮷", "\\", "<&", "e\u{301}"]);
    let line = (
        filler,
        0..40_usize,
        prop_oneof![19 => 0..12_usize, 1 => 0..200_usize],
    );
    prop::collection::vec(line, 0..20).prop_map(move |lines| {
        let lines = lines
            .iter()
            .enumerate()
            .map(|(line, (filler, size, count))| {
                let words =
                    (0..*count).map(|it| format!("{name}{line}.{it}{}", filler.repeat(*size)));
                Vec::from_iter(words).join(" ")
            });
        Vec::from_iter(lines).join("\n")
    })
}

/// With whether the redrawing that follows reaches the person.
fn any_path() -> impl Strategy<Value = Vec<(Move, bool)>> {
    let any_move = prop_oneof![
        20 => Just(Move::Onward),
        6 => any::<(Index, Index)>().prop_map(|(card, button)| Move::Tap(card, button)),
        3 => Just(Move::Forge(ButtonAction::Pick(1))),
        2 => (0..50_usize).prop_map(|page| Move::Forge(ButtonAction::Page(page))),
        1 => prop::sample::select(vec!["yes", "1", "2", "是"]).prop_map(Move::Type),
        1 => Just(Move::Forget),
    ];
    prop::collection::vec((any_move, prop::bool::weighted(0.6)), 1..30)
}

/// The cards that were shown on the way to a yes; `None` if the path has none.
fn follow(style: &ChatStyle, question: &Question, path: Vec<(Move, bool)>) -> Option<Vec<Value>> {
    let mut content = content(Request::new(Tool::AskConfirm, question.clone(), []));
    let mut shown = vec![open(style, &content)];
    // Either, as nothing can tell a forged tap on a lost page from a real one.
    let forges = path[0].1;
    for (next, arrives) in path {
        let mut tap = |action| (content.state).tap(question, style, action, &ReplyDraft::default());
        let effect = match next {
            Move::Onward => {
                let mut actions = buttons(&shown[shown.len() - 1])
                    .into_iter()
                    .map(|it| it.action);
                let is_onward =
                    |it: &_| matches!(it, ButtonAction::Page(_) | ButtonAction::Pick(1));
                tap(actions.rfind(is_onward).unwrap())
            }
            Move::Tap(card, button) => tap(button.get(&buttons(card.get(&shown))).action),
            Move::Forge(action) if forges => tap(action),
            Move::Forge(_) => continue,
            Move::Type(words) => content.state.hear(question, style, words).unwrap(),
            Move::Forget => {
                content.state = Default::default();
                continue;
            }
        };
        let is_yes = |reply, seen: &Seen| {
            question
                .check(reply, seen.clone())
                .is_ok_and(|it| it.confirmed == Some(true))
        };
        match &effect {
            Effect::Reply(reply, seen) if is_yes(reply, seen) => return Some(shown),
            _ if arrives || forges => shown.push(open(style, &content)),
            _ => {}
        }
        let card = &shown[shown.len() - 1];
        assert!((style.fits)(card) && offers(card, ButtonAction::Pick(0)));
    }
    None
}

#[test]
fn a_yes_implies_that_every_line_was_shown() {
    let config = Config {
        cases: 90,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..Config::default()
    };
    let after_reading_on = std::cell::Cell::new(0);
    proptest!(config, |(style: Index, text in any_text('t'), details in any_text('d'), path in any_path())| {
        let question = Question {
            details: Some(details),
            ..Question::confirm(format!("Go? {text}"), None, None)
        };
        if let Some(shown) = follow(STYLES[style.index(STYLES.len())], &question, path) {
            let words = shown.iter().flat_map(strings).flat_map(str::split_whitespace);
            let seen = std::collections::HashSet::<_>::from_iter(words);
            for word in question.whole_text().split_whitespace() {
                prop_assert!(seen.contains(word), "{word} was never shown");
            }
            after_reading_on.update(|count| count + usize::from(shows(&shown[0], "Read on")));
        }
    });
    assert!(after_reading_on.get() >= 10, "{after_reading_on:?}");
}
