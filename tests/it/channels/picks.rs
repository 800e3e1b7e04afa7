//! One table of questions and of what a person types at them.

use super::*;
use crate::chats::fake::{Fake, Platform};
use crate::inbox::{live, only_id};
use crate::page::chromium::Chromium;
use crate::page::http::Tab;
use crate::support::terminal::ENTER;

struct Case {
    tool: &'static str,
    arguments: Value,
    /// Each is followed by Enter. All but the last are refused.
    lines: Vec<&'static str>,
    /// The fields of the result that say what was answered.
    expected: Value,
}

fn cases() -> Vec<Case> {
    let picked =
        |labels: &[&str]| json!({"status": "answered", "selected": labels, "free_text": null});
    let words = |words: &str| json!({"status": "discussion", "selected": [], "free_text": words});
    let said = |yes: bool| json!({"confirmed": yes, "free_text": null});
    let choice = |options: Value| ("ask_choice", json!({"options": options}));
    let multi =
        |options: Value, max: usize| ("ask_multi_select", json!({"options": options, "max": max}));
    let numbered =
        json!({"options": ["1. Keep", "2. Archive", "3. Delete"], "default": "3. Delete"});
    let numbered = ("ask_choice", numbered);
    let mixed = (
        "ask_choice",
        json!({"options": ["1. Keep", "2. Archive", "Stop"]}),
    );
    let managers = choice(json!(["npm", "pnpm", "都不要"]));
    let counts = json!(["3", "5", "10"]);
    let checks = multi(json!(["lint", "unit", "salt, pepper", "salt"]), 2);
    let twelve = multi((1..=12).map(|number| format!("r{number}")).collect(), 12);
    let confirm = ("ask_confirm", json!({}));
    let dropping = ("ask_confirm", json!({"confirm_word": "DROP"}));
    let check_in = (
        "human_interaction",
        json!({"nextOptions": ["Test", "Ship"]}),
    );
    let table = [
        (&numbered, "1", picked(&["1. Keep"])),
        (&numbered, "3", picked(&["3. Delete"])),
        (&mixed, "3", picked(&["Stop"])),
        (&choice(counts.clone()), "3", picked(&["3"])),
        (&choice(counts.clone()), "10", picked(&["10"])),
        (&choice(counts.clone()), "2", words("2")),
        (&choice(json!(["8080", "3000"])), "2", picked(&["3000"])),
        (&choice(json!(["8080", "3000"])), "8080", picked(&["8080"])),
        (&managers, "２", picked(&["pnpm"])),
        (&managers, "PNPM", picked(&["pnpm"])),
        (&managers, "都不要", picked(&["都不要"])),
        (&managers, "2 things first", words("2 things first")),
        (&choice(json!(["go", "Go"])), "Go", picked(&["Go"])),
        (&choice(json!(["go", "Go"])), "GO", words("GO")),
        (&checks, "2, 1", picked(&["lint", "unit"])),
        (&checks, "１、４", picked(&["lint", "salt"])),
        (&checks, "14", picked(&["lint", "salt"])),
        (
            &checks,
            "salt, pepper; Unit",
            picked(&["unit", "salt, pepper"]),
        ),
        (&checks, "1 2 3 4⏎1 2", picked(&["lint", "unit"])),
        (&checks, "1 2 are slow", words("1 2 are slow")),
        (&twelve, "12", picked(&["r12"])),
        (&multi(counts, 3), "3 10", picked(&["3", "10"])),
        (&confirm, "y", said(true)),
        (&confirm, "否", said(false)),
        (&confirm, "yes, but later", words("yes, but later")),
        (&dropping, "DROP", said(true)),
        (&dropping, "yDROP", said(true)),
        (&dropping, "yes DROP", said(true)),
        (&dropping, "n", said(false)),
        (&dropping, "do not DROP", words("do not DROP")),
        (
            &check_in,
            "2",
            json!({"selectedIndex": 1, "continue": true}),
        ),
        (
            &check_in,
            "q",
            json!({"status": "answered", "continue": false}),
        ),
    ];
    let mut cases = Vec::new();
    for ((tool, arguments), typed, expected) in table {
        let mut arguments = arguments.clone();
        let key = if *tool == "human_interaction" {
            "summary"
        } else {
            "question"
        };
        arguments[key] = question(cases.len()).into();
        let lines = typed.split('⏎').collect();
        cases.push(Case {
            tool,
            arguments,
            lines,
            expected,
        });
    }
    cases
}

fn question(number: usize) -> String {
    format!("Case {number}?")
}

impl Case {
    fn typed(&self) -> &'static str {
        self.lines[self.lines.len() - 1]
    }

    fn is_custom_reply(&self) -> bool {
        self.expected["status"] == "discussion"
    }

    /// The rows that a person picks where there is nothing to type in.
    fn meant(&self) -> Vec<&str> {
        match (&self.expected["confirmed"], &self.expected["continue"]) {
            _ if self.is_custom_reply() => vec!["Custom reply"],
            (Value::Bool(yes), _) => vec![if *yes { "Yes" } else { "No" }],
            (_, Value::Bool(goes_on)) => vec![if *goes_on {
                "Ship"
            } else {
                "End the conversation"
            }],
            _ => self.expected["selected"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(Value::as_str)
                .collect(),
        }
    }

    #[track_caller]
    fn check(&self, channel: &str, result: &Value) {
        for (name, value) in self.expected.as_object().unwrap() {
            assert_eq!(
                &result[name], value,
                "{name} after {:?} in {channel}: {result:#}",
                self.lines
            );
        }
    }
}

/// The value and the title of each row. Codex puts a number of its own before each.
fn rows(host: &str, field: &Value) -> Vec<(Value, String)> {
    let title = |title: &Value| title.as_str().unwrap().to_owned();
    let mut rows = Vec::new();
    for row in field["oneOf"]
        .as_array()
        .or(field["items"]["anyOf"].as_array())
        .into_iter()
        .flatten()
    {
        rows.push((row["const"].clone(), title(&row["title"])));
    }
    for (at, value) in field["enum"].as_array().into_iter().flatten().enumerate() {
        rows.push((value.clone(), title(&field["enumNames"][at])));
    }
    if host == TERMINAL_HOSTS[0] {
        for (at, (_, title)) in rows.iter_mut().enumerate() {
            *title = format!("{}. {title}", at + 1);
        }
    }
    rows
}

/// Types in a box. In a list it picks the row that shows the typed number, or else by the label.
fn answer_on_cards(client: &mut Client, host: &str, case: &Case) -> Value {
    let call = client.call(case.tool, case.arguments.clone());
    let (mut lines, mut meant) = (case.lines.iter(), case.meant().into_iter());
    loop {
        let card = client.next(|frame| {
            frame["method"] == "elicitation/create"
                || (frame["id"] == call && frame["method"].is_null())
        });
        if card["method"].is_null() {
            return card["result"]["structuredContent"].clone();
        }
        let (key, field) = fields(&card).iter().next().unwrap();
        let rows = rows(host, field);
        let shows_number =
            |(_, title): &&(Value, String)| title.starts_with(&format!("{}. ", case.typed()));
        let mut content = json!({});
        if rows.is_empty() {
            content[key] = json!(lines.next().unwrap());
        } else if case.is_custom_reply()
            && (host == TERMINAL_HOSTS[2] || field["type"] == "array" && fields(&card).len() > 1)
        {
            // Copilot CLI has a row of its own to type in, and a window has a box.
            let typed = if field["type"] == "array" && host != WINDOW {
                json!([case.typed()])
            } else {
                json!(case.typed())
            };
            content[if host == WINDOW { "free_text" } else { key }] = typed;
        } else if field["type"] == "array" {
            content[key] = json!(case.meant());
        } else if let Some((value, _)) = rows
            .iter()
            .find(shows_number)
            .filter(|_| case.tool != "ask_multi_select")
        {
            content[key] = value.clone();
        } else {
            content[key] = json!(meant.next().unwrap_or("Done"));
        }
        if fields(&card).len() > 1 && case.is_custom_reply() {
            content["free_text"] = json!(case.typed());
        } else if fields(&card).len() > 1 && case.typed().ends_with("DROP") {
            content["confirm_word"] = json!("DROP");
        }
        client.accept(&card, content);
    }
}

#[test]
fn on_each_hosts_cards() {
    for mode in ["auto", "text"] {
        let home = home(&format!("multiselect_mode = '{mode}'"));
        for host in TERMINAL_HOSTS.into_iter().chain([WINDOW, UNKNOWN_HOST]) {
            let mut client = host_with_cards(&home, host);
            for mut case in cases() {
                // Only a terminal's card gives a second try, and any other offers Yes and No as rows.
                if !TERMINAL_HOSTS.contains(&host) {
                    case.lines = vec![case.typed()];
                }
                let result = answer_on_cards(&mut client, host, &case);
                case.check(&format!("{host} ({mode})"), &result);
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn on_the_page() {
    let home = home_with_page();
    let (mut client, mut page) = (host_without_cards(&home), Chromium::start(&home));
    for (number, case) in cases().iter().enumerate() {
        let call = client.call(case.tool, case.arguments.clone());
        page.open(&Tab::printed_by(&client, number));
        for refused in &case.lines[..case.lines.len() - 1] {
            page.type_text(refused)
                .press("Enter")
                .step(json!(["see", ".problem"]));
        }
        page.type_text(case.typed()).press("Enter");
        case.check("the page", &client.result(call));
    }
}

#[test]
fn in_the_inbox() {
    let home = home("");
    let (inbox, mut client) = (live::inbox(&home), host_without_cards(&home));
    for (number, case) in cases().iter().enumerate() {
        let call = client.call(case.tool, case.arguments.clone());
        live::ready(&inbox, &question(number));
        inbox.press(&(case.lines.join(ENTER) + ENTER));
        case.check("the inbox", &client.result(call));
    }
}

#[test]
fn with_the_answer_command() {
    let home = home("");
    let mut client = host_with_cards(&home, UNKNOWN_HOST);
    for case in cases() {
        let call = client.call(case.tool, case.arguments.clone());
        let id = only_id(&home);
        for line in &case.lines {
            let is_taken = *line == case.typed() && !case.is_custom_reply();
            home.run(&["answer", &id, line])
                .exits(if is_taken { 0 } else { 1 });
        }
        // A script's slip must not end the question, so own words take a flag.
        if case.is_custom_reply() {
            home.run(&["answer", &id, "--note", case.typed()])
                .succeeds();
        }
        case.check("answer", &client.result(call));
    }
}

#[test]
fn in_each_chat() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = fake.home("human_interaction = true\n");
        let mut client = host_without_cards(&home);
        for case in cases() {
            let call = client.call(case.tool, case.arguments.clone());
            let mut card = fake.next_card();
            // In a chat, a yes always takes the button.
            let is_yes = case.expected["confirmed"] == true;
            let has_word = case.arguments["confirm_word"].is_string();
            for line in case.lines.iter().filter(|_| !is_yes || has_word) {
                fake.deliver(&fake.text(line, Some(&card)));
            }
            if is_yes && has_word {
                card = fake.expect(&card, "You have typed the word");
            }
            if is_yes {
                fake.deliver(&card.tap("Yes"));
            }
            case.check(&platform.name(), &client.result(call));
        }
    }
}

#[test]
fn a_row_has_one_number_wherever_it_is_printed() {
    let fake = Fake::start(Platform::Telegram);
    let home = fake.home("");
    let (inbox, mut client) = (live::inbox(&home), host_without_cards(&home));
    let silent = super::home("fallback = 'return'");
    for (arguments, rows) in [
        (
            json!({"options": ["1. Keep", "3. Delete"], "default": "3. Delete"}),
            ["3. Delete (recommended)", "1. Keep"],
        ),
        (json!({"options": ["3", "10"]}), ["3", "10"]),
    ] {
        let mut arguments = arguments;
        arguments["question"] = format!("Is it {}?", rows[1]).into();
        let call = client.call("ask_choice", arguments.clone());
        let returned = host_without_cards(&silent).call_and_wait("ask_choice", arguments.clone());
        for text in [
            live::ready(&inbox, arguments["question"].as_str().unwrap()),
            fake.next_card().screen(),
            home.run(&["inbox", "--list"]).stdout,
            returned["message"].as_str().unwrap().to_owned(),
        ] {
            let lines: Vec<_> = text
                .lines()
                .map(|line| line.trim_matches([' ', '›']))
                .collect();
            assert!(lines.windows(2).any(|pair| pair == rows), "{text}");
        }
        inbox.press(ENTER);
        client.result(call);
    }
}

#[test]
fn the_word_in_the_wrong_case_or_width_gets_another_try() {
    let arguments = json!({"question": "Drop it?", "confirm_word": "DROP"});
    let home = home("");
    let mut client = host_with_cards(&home, TERMINAL_HOSTS[0]);
    let case = Case {
        tool: "ask_confirm",
        arguments: arguments.clone(),
        lines: vec!["drop", "ＤＲＯＰ", "DROP"],
        expected: json!({"confirmed": true, "free_text": null}),
    };
    case.check(
        "a card",
        &answer_on_cards(&mut client, TERMINAL_HOSTS[0], &case),
    );

    let (inbox, mut client) = (live::inbox(&home), host_without_cards(&home));
    let call = client.call("ask_confirm", arguments);
    live::ready(&inbox, "Drop it?");
    inbox.press(&format!("drop{ENTER}{ENTER}\x15DROP{ENTER}"));
    case.check("the inbox", &client.result(call));
}

#[test]
#[ignore = "needs Chromium and Node; run scripts/test"]
fn the_page_gives_the_word_another_try_too() {
    let home = home_with_page();
    let (mut client, mut page) = (host_without_cards(&home), Chromium::start(&home));
    let arguments = json!({"question": "Drop it?", "confirm_word": "DROP"});
    let call = client.call("ask_confirm", arguments);
    page.open(&Tab::printed_by(&client, 0));
    page.type_text("drop")
        .press("Enter")
        .step(json!(["see", ".problem"]));
    page.press("Control+a").type_text("DROP").press("Enter");
    assert_eq!(client.result(call)["confirmed"], true);
}
