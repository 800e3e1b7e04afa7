use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::card::{Control, RowAction};
use super::style::{NUMBERED_ROWS, ROW_COLUMNS, Style};
use super::*;
use crate::hosts;
use crate::hosts::forms::CardStyle;
use crate::question::{Outcome, Status, Tool, Via, understand};
use crate::settings::{MultiselectMode, Settings};
use crate::text::{width, wrap};

const TERMINALS: [&str; 3] = ["codex", "claude-code", "copilot-cli"];
const SLOWLY: Duration = Duration::from_secs(5);

fn flow(host: &str, tool: Tool, arguments: &Value) -> Flow {
    let style = Style {
        cards: match host {
            "window" => CardStyle::WINDOW,
            _ => hosts::client(host).map_or(CardStyle::USUAL, |it| it.cards),
        },
        has_rich_forms: true,
        multiselect_mode: MultiselectMode::Auto,
    };
    let request = understand(tool, arguments.as_object().unwrap())
        .unwrap()
        .request;
    let surroundings = Surroundings {
        expiry: "12-31 21:30".into(),
        can_open_page: true,
    };
    Flow::styled(request, style, &Settings::default(), surroundings)
}

/// Puts `entry` into the card's first field.
fn enter(flow: &mut Flow, card: &HostCard, entry: impl Into<Value>) -> Advance {
    let content = json!({&card.fields[0].key: entry.into()});
    flow.advance(
        card,
        &json!({"action": "accept", "content": content}),
        SLOWLY,
    )
}

fn rows(card: &HostCard) -> &[card::CardRow] {
    match &card.fields[0].control {
        Control::One(rows) | Control::Many { rows, .. } => rows,
        _ => &[],
    }
}

#[track_caller]
fn assert_fits(flow: &Flow, card: &HostCard) {
    let heights = rows(card)
        .iter()
        .map(|row| wrap(&row.title, ROW_COLUMNS).len());
    let room = match heights.sum() {
        0 => flow.style.lines_above_box(),
        lines => flow.style.lines_above_list(lines),
    };
    let lines = Vec::from_iter(card.message.split('\n'));
    assert!(lines.len() <= room, "{} lines: {card:#?}", lines.len());
    assert!(
        lines.iter().all(|it| width(it) <= flow.style.columns()),
        "{card:#?}"
    );
    assert!(!flow.style.cards.numbers_rows || rows(card).len() <= NUMBERED_ROWS);
}

fn squashed(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}

fn words(most: usize) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "word ",
        "数据库",
        "x",
        "🙂",
        "a-long-unbroken-name",
        "? ",
        "\t",
    ]);
    let pieces = prop_oneof![
        prop::collection::vec(piece.clone(), 0..4),
        prop::collection::vec(piece, 0..most / 8)
    ];
    pieces.prop_map(move |pieces| pieces.concat().chars().take(most - 4).collect())
}

/// Markdown in which each line has a mark of its own, `§1§`, at both ends.
fn plan() -> impl Strategy<Value = Vec<String>> {
    let start = prop::sample::select(vec![
        "", "\n", "## ", "- ", "    ", "```\n", "> ", "<!-- ", "[a]: ", "**",
    ]);
    prop::collection::vec((start, words(300)), 1..40).prop_map(|lines| {
        let marked = |(at, (start, words))| format!("{start}§{at}§ {words} §{at}¶");
        lines.into_iter().enumerate().map(marked).collect()
    })
}

fn options() -> impl Strategy<Value = Value> {
    let option = || (words(120), words(400));
    let options = prop_oneof![
        prop::collection::vec(option(), 2..6),
        prop::collection::vec(option(), 2..=25)
    ];
    options.prop_map(|options| {
        let draw =
            |(at, (label, about))| json!({"label": format!("§{at}§{label}"), "description": about});
        options.into_iter().enumerate().map(draw).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_yes_means_that_every_line_was_shown(
        host in prop::sample::select([&TERMINALS[..], &["window", "unknown"]].concat()),
        lines in plan(),
        split in 1..40usize,
        word in prop::option::of(Just("orders")),
        path in prop::collection::vec(prop::sample::select(vec!["", "", "y", "Yes", "orders", "<", "?", "2", "true", "copy"]), 0..30),
    ) {
        let (question, details) = lines.split_at(split.min(lines.len()));
        let arguments = json!({"question": question.join("\n"), "details": details.join("\n"), "confirm_word": word});
        let mut flow = flow(host, Tool::AskConfirm, &arguments);
        let mut shown = String::new();
        // The way ends with a person who reads on and says yes, so that a yes is always in reach.
        let mut path = path.into_iter().map(Some).chain(std::iter::repeat_n(None, 1_000));
        let outcome = loop {
            let step = path.next().expect("no yes came");
            if step == Some("copy") {
                flow.repeat();
            }
            let card = flow.card();
            if flow.style.is_terminal() {
                assert_fits(&flow, &card);
            }
            shown += &squashed(&card.message);
            let advance = match step.filter(|&it| it != "copy" && flow.style.is_terminal()) {
                Some("true") => enter(&mut flow, &card, true),
                Some(entry) => enter(&mut flow, &card, entry),
                None => {
                    let content = json!({"confirm": "Yes", "confirm_word": word});
                    flow.advance(&card, &json!({"action": "accept", "content": content}), SLOWLY)
                }
            };
            match advance {
                Advance::Settled(outcome) | Advance::Invalid(outcome) => break outcome,
                _ => {}
            }
        };
        if outcome.answers[0].confirmed == Some(true) {
            let visible = |text: &str| text.matches(['§', '¶', '数', '🙂']).count();
            prop_assert!(visible(&shown) >= visible(&lines.concat()));
            for at in 0..lines.len() {
                prop_assert!(shown.contains(&format!("§{at}§")), "{at} in {shown}");
            }
        }
    }

    #[test]
    fn every_card_fits_and_has_the_question_and_each_option_can_be_read(
        host in prop::sample::select(&TERMINALS[..]),
        (before, after) in (words(900), words(900)),
        header in words(200),
        options in options(),
        (is_multi, follows_dead_card) in any::<(bool, bool)>(),
    ) {
        let text = format!("{}\n\nWhich one now?\n\n{}", before.replace('?', "."), after.replace('?', "."));
        let item = json!({"question": text, "header": header, "options": options, "multi_select": is_multi});
        let mut flow = flow(host, Tool::AskQuestions, &json!({"questions": [{"question": "First?"}, item]}));
        let first = flow.card();
        enter(&mut flow, &first, "one");
        if follows_dead_card {
            let outcome = Outcome::cut_short(&flow.request, Status::Timeout, Via::NONE, &[]);
            flow.follow(&"long ".repeat(40), &outcome);
            flow.repeat();
        }
        let mut shown = String::new();
        loop {
            let card = flow.card();
            assert_fits(&flow, &card);
            prop_assert!(card.message.contains("Which one now?"), "{card:#?}");
            shown += &card.message;
            shown.extend(rows(&card).iter().map(|row| row.title.as_str()));
            let entry = match rows(&card).iter().find(|row| row.action == RowAction::Read) {
                Some(row) if matches!(card.fields[0].control, Control::Many { .. }) => json!([row.value]),
                Some(row) => json!(row.value),
                None if card.may_come_back_empty() => json!(""),
                None => break,
            };
            prop_assert!(matches!(enter(&mut flow, &card, entry), Advance::NextCard));
        }
        for at in 0..options.as_array().unwrap().len() {
            prop_assert!(shown.contains(&format!("§{at}§")), "{at} in {shown}");
        }
    }

    #[test]
    fn no_sentence_is_a_yes(
        host in prop::sample::select(&TERMINALS[..]),
        sentence in "(yes|y|2|1|ok|是|好|[a-z0-9]{1,6})( (yes|y|2|but|[a-z0-9]{1,6})){1,4}|[0-9]{1,3}",
    ) {
        let mut flow = flow(host, Tool::AskConfirm, &json!({"question": "Drop it?", "default": true}));
        let card = flow.card();
        prop_assert!(rows(&card).is_empty());
        match enter(&mut flow, &card, sentence.as_str()) {
            Advance::Settled(outcome) => {
                prop_assert_eq!(outcome.status(), Status::Discussion);
                prop_assert_eq!(outcome.answers[0].answer.as_ref(), Some(&sentence));
            }
            _ => prop_assert!(flow.card().message.contains("Type y or n")),
        }
    }
}

#[test]
fn a_long_summary_leaves_room_for_the_difficulties() {
    let arguments = json!({"summary": "Did this.\n".repeat(500), "difficulties": "Two tests fail"});
    for host in TERMINALS {
        let message = flow(host, Tool::HumanInteraction, &arguments)
            .card()
            .message;
        assert!(
            message.contains("Difficulties: Two tests fail"),
            "{message}"
        );
    }
}
