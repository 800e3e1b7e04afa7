use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::card::{Control, RowAction};
use super::fit::{LINES, MESSAGE_COLUMNS, ROW_COLUMNS, ROWS, height};
use super::style::Style;
use super::*;
use crate::hosts;
use crate::question::{Outcome, Request, Status, Tool, Via};
use crate::settings::{MultiselectMode, Settings};

const CODEX: Style = Style {
    cards: hosts::ALL[0].client.cards,
    has_rich_forms: true,
    multiselect_mode: MultiselectMode::Auto,
};
const SLOWLY: Duration = Duration::from_secs(5);

fn flow(tool: Tool, arguments: &Value) -> Flow {
    let request = Request::from_arguments(tool, arguments.as_object().unwrap()).unwrap();
    Flow::styled(request, CODEX, &Settings::default())
}

fn draw(flow: &Flow) -> Card {
    let page = format!("http://127.0.0.1:54321/{}", "f".repeat(32));
    flow.card(|_| (Some(page), true))
}

fn text(most: usize) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "word ",
        "数据库",
        "\n",
        "x",
        "🙂",
        "a-long-unbroken-name",
    ]);
    let pieces = prop_oneof![
        prop::collection::vec(piece.clone(), 0..6),
        prop::collection::vec(piece, 0..most / 4),
    ];
    pieces.prop_map(move |pieces| pieces.concat().chars().take(most - 3).collect())
}

fn arguments() -> impl Strategy<Value = Value> {
    let options = prop::collection::vec((text(200), text(1000)), 2..=25).prop_map(|options| {
        let numbered = options.into_iter().enumerate();
        Value::from_iter(numbered.map(|(n, (label, description))| json!({"label": format!("{n}:{label}"), "description": description})))
    });
    (text(2000), text(200), options).prop_map(|(question, header, options)| {
        json!({"question": format!("Q {question}"), "header": header, "options": options})
    })
}

/// Turns every page, checking that each fits, and returns the options that were shown.
fn options_on_all_pages(flow: &mut Flow) -> Vec<usize> {
    let mut seen = Vec::new();
    loop {
        let card = draw(flow);
        let Control::One { rows, .. } = &card.field else {
            panic!("not a list: {card:?}");
        };
        let row_lines: usize = rows.iter().map(|row| height(&row.title, ROW_COLUMNS)).sum();
        let lines = height(&card.message, MESSAGE_COLUMNS) + row_lines;
        assert!(
            lines <= LINES && rows.len() <= ROWS,
            "{lines} lines: {card:#?}"
        );
        assert_eq!(rows.last().unwrap().action, RowAction::Type);
        seen.extend(rows.iter().filter_map(|row| match row.action {
            RowAction::Option(option) => Some(option),
            _ => None,
        }));
        let Some(more) = rows
            .iter()
            .find(|row| matches!(row.action, RowAction::TurnTo(1..)))
        else {
            return seen;
        };
        let reply = json!({"action": "accept", "content": {"choice": more.value}});
        assert!(matches!(
            flow.advance(&card, &reply, SLOWLY),
            Advance::NextCard
        ));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_page_fits_codex_and_every_option_is_on_one(
        mut question in arguments(),
        multi: bool,
        follows_dead_card: bool,
    ) {
        question["multi_select"] = multi.into();
        let count = question["options"].as_array().unwrap().len();
        let mut flow = flow(Tool::AskQuestions, &json!({"questions": [question, {"question": "And?"}]}));
        if follows_dead_card {
            let outcome = Outcome::cut_short(&flow.request, Status::Timeout, Via::NONE, &[]);
            flow.follow(&"long ".repeat(40), &outcome);
            flow.repeat();
        }
        prop_assert_eq!(options_on_all_pages(&mut flow), Vec::from_iter(0..count));
    }
}

#[test]
fn a_shortened_card_says_where_the_rest_is() {
    let long = flow(
        Tool::AskConfirm,
        &json!({"question": "Delete this?\n".repeat(40)}),
    );
    let message = draw(&long).message;
    assert!(message.contains("…\nShortened. See it all: run justaskme inbox, or open\nhttp://"));

    let short = flow(Tool::AskConfirm, &json!({"question": "Delete this?"}));
    assert_eq!(
        short.card(|_| panic!("no page is needed")).message,
        "Delete this?"
    );
}

#[test]
fn a_long_summary_leaves_room_for_the_difficulties() {
    let arguments = json!({"summary": "Did this.\n".repeat(500), "difficulties": "Two tests fail"});
    let message = draw(&flow(Tool::HumanInteraction, &arguments)).message;
    assert!(
        message.contains("Difficulties: Two tests fail"),
        "{message}"
    );
}
