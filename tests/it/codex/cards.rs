//! Cards in the real TUI at 80x24, answered by keystrokes after a real `install`.

use serde_json::{Value, json};

use crate::support::codex::{Codex, Step, Tui, call, say, together};
use crate::support::terminal::{ENTER, ESC};
use crate::support::wait_for;

const INSTANT_PERSON: &str = "typing_guard_ms = 0\nauto_reject_ms = 0\nhuman_interaction = true";
const TEXT_BOX: &str = "Type your answer";

/// Starts a turn in which the model takes these steps.
fn turn(settings: &str, steps: impl IntoIterator<Item = Step>) -> (Codex, Tui) {
    let codex = Codex::new();
    codex.install(&[]);
    codex.home.configure(settings);
    codex
        .model
        .script(steps.into_iter().chain([say("Turn over")]));
    let tui = codex.tui(&[]);
    tui.submit("go");
    (codex, tui)
}

/// Presses the number of the row that starts with `words`.
#[track_caller]
fn pick(tui: &Tui, words: &str) {
    let row = format!(". {words}");
    let screen = tui.card(&row);
    assert!(
        screen.contains("esc to cancel"),
        "the card is cut off:\n{screen}"
    );
    let end = screen.rfind(&row).unwrap();
    tui.press(&screen[end - 1..end]);
}

#[track_caller]
fn type_in(tui: &Tui, text: &str) {
    tui.card(TEXT_BOX);
    tui.submit(text);
}

/// Presses Enter until `words` are on screen. Returns all that was on screen on the way.
#[track_caller]
fn read_on_until(tui: &Tui, words: &str) -> String {
    let mut seen = String::new();
    loop {
        let screen = tui.card(TEXT_BOX);
        seen += &screen;
        if screen.contains(words) {
            return seen;
        }
        let progress = screen
            .lines()
            .find(|line| line.contains('%'))
            .unwrap()
            .trim();
        tui.press(ENTER);
        tui.expect_screen("the next page", |next| !next.contains(progress));
    }
}

/// One field of each result that the model got, once the turn is over.
#[track_caller]
fn got(codex: &Codex, tui: &Tui, field: &str, count: usize) -> Value {
    tui.expect("Turn over");
    let results = codex.model.results(count);
    results.iter().map(|result| result[field].clone()).collect()
}

fn four_cards([choice, confirm, text, multi]: [&str; 4]) -> [Step; 4] {
    let managers = json!([{"label": "npm", "description": "Comes with Node"}, {"label": "pnpm"}]);
    [
        call(
            "ask_choice",
            json!({"question": choice, "options": managers, "default": "pnpm"}),
        ),
        call("ask_confirm", json!({"question": confirm, "default": true})),
        call("ask_text", json!({"question": text})),
        call(
            "ask_multi_select",
            json!({"question": multi, "options": ["Linux", "macOS", "Windows"]}),
        ),
    ]
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_four_cards_in_english() {
    let cards = four_cards([
        "Which manager?",
        "Delete dist?",
        "Branch name?",
        "Which platforms?",
    ]);
    let (codex, tui) = turn(INSTANT_PERSON, cards);
    let screen = tui.card("› 4. Custom reply");
    assert!(screen.contains("1. pnpm (recommended)") && screen.contains("— Comes with Node"));
    tui.press("2");
    tui.card("y: Yes (recommended)");
    tui.press(ENTER);
    type_in(&tui, "n");
    tui.card("Branch name?");
    type_in(&tui, "feat/cart");
    pick(&tui, "[ ] Linux");
    tui.card("[x] Linux");
    pick(&tui, "[ ] Windows");
    pick(&tui, "Done (2 selected)");
    assert_eq!(
        got(&codex, &tui, "answer", 4),
        json!(["npm", "no", "feat/cart", "Linux, Windows"])
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_four_cards_in_chinese() {
    let cards = four_cards([
        "用哪个包管理器？",
        "删除 dist 吗？",
        "分支叫什么？",
        "支持哪些平台？",
    ]);
    let (codex, tui) = turn(INSTANT_PERSON, cards);
    pick(&tui, "自定义回答");
    type_in(&tui, "先比较一下");
    tui.card("y：是（推荐）");
    type_in(&tui, "是");
    tui.card("分支叫什么");
    type_in(&tui, "购物车");
    pick(&tui, "[ ] macOS");
    pick(&tui, "完成（已选 1 项）");
    assert_eq!(
        got(&codex, &tui, "answer", 4),
        json!(["先比较一下", "yes", "购物车", "macOS"])
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn option_12_of_25_can_be_picked() {
    let option =
        |n| json!({"label": format!("Region {n:02}"), "description": "Has its own data centre"});
    let options = Value::from_iter((1..=25).map(option));
    let (codex, tui) = turn(
        INSTANT_PERSON,
        [call(
            "ask_choice",
            json!({"question": "Where?", "options": options}),
        )],
    );
    tui.card("12. Region 12");
    type_in(&tui, "12");
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["Region 12"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_long_question_keeps_its_rows_and_can_be_read_whole() {
    let options =
        json!([{"label": "甲", "description": "说明".repeat(400), "preview": "草图"}, "乙"]);
    let question = json!({"question": "这是一个很长的问题。".repeat(190), "options": options});
    let (codex, tui) = turn(INSTANT_PERSON, [call("ask_choice", question)]);
    pick(&tui, "在这里看全文");
    read_on_until(&tui, "草图");
    type_in(&tui, "2");
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["乙"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_default_and_a_confirmation_word_are_visible_steps() {
    let (codex, tui) = turn(
        INSTANT_PERSON,
        [
            call(
                "ask_text",
                json!({"question": "Branch name?", "default": "feat/cart"}),
            ),
            call(
                "ask_confirm",
                json!({"question": "Drop the table?", "confirm_word": "orders"}),
            ),
        ],
    );
    pick(&tui, "feat/cart (recommended)");
    tui.card("To say yes, type orders");
    type_in(&tui, "orders");
    assert_eq!(got(&codex, &tui, "answer", 2), json!(["feat/cart", "yes"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn every_line_of_a_long_plan_is_on_screen_before_y_is_a_yes() {
    let step = |n: usize| {
        format!(
            "{n}. Copy 第{n}张表 {} end-{n}\n",
            "and check it ".repeat(n % 9)
        )
    };
    let details = String::from_iter((1..=40).map(step));
    let plan = json!({"question": "Carry out this plan?", "details": details});
    let (codex, tui) = turn(INSTANT_PERSON, [call("ask_confirm", plan)]);
    let mut seen = tui.card("Read on");
    type_in(&tui, "y");
    tui.card("Read to the end");
    seen += &read_on_until(&tui, "y: Yes");
    for n in 1..=40 {
        assert!(
            seen.contains(&format!("{n}. Copy")) && seen.contains(&format!("end-{n}")),
            "{n}:\n{seen}"
        );
    }
    type_in(&tui, "y");
    assert_eq!(got(&codex, &tui, "confirmed", 1), json!([true]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_sentence_with_a_digit_is_no_yes() {
    let asking = call("ask_confirm", json!({"question": "Drop the table?"}));
    let (codex, tui) = turn(INSTANT_PERSON, [asking]);
    type_in(&tui, "upgrade to v2");
    assert_eq!(got(&codex, &tui, "status", 1), json!(["discussion"]));
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["upgrade to v2"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn seven_lines_and_four_described_options_are_one_card_with_a_note_and_a_way_back() {
    let option = |name| json!({"label": name, "description": format!("About {name}")});
    let question = format!("First line\n{}Where?", "Some background\n".repeat(5));
    let arguments = json!({"question": question, "options": (["A", "B", "C", "D"].map(option))});
    let (codex, tui) = turn(INSTANT_PERSON, [call("ask_choice", arguments)]);
    let screen = tui.card("5. Add a note");
    assert!(
        ["First line", "Where?", "Open until", "About A", "About D"]
            .iter()
            .all(|it| screen.contains(it)),
        "{screen}"
    );
    pick(&tui, "Custom reply");
    tui.card("Esc: Back");
    tui.press(ESC);
    pick(&tui, "Add a note");
    type_in(&tui, "soon");
    tui.card("Note: soon");
    tui.press("4");
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["D"]));
    assert_eq!(got(&codex, &tui, "free_text", 1), json!(["soon"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_app_server_carries_desktops_one_card_of_checkboxes() {
    let codex = Codex::new();
    codex.install(&[]);
    codex.home.configure(INSTANT_PERSON);
    let options = Value::from_iter((1..=12).map(|n| format!("r{n}")));
    let details = "A finding.\n".repeat(300);
    let arguments = json!({"question": "Where?", "details": details, "options": options, "max": 3});
    codex
        .model
        .script([call("ask_multi_select", arguments), say("Over")]);
    let mut server = codex.app_server();
    server.start_desktop_turn("composer");
    let card = server.card();
    assert!(
        card["params"]["message"]
            .as_str()
            .unwrap()
            .contains(details.trim())
    );
    let boxes = &card["params"]["requestedSchema"]["properties"]["choices"];
    assert_eq!(
        (&boxes["type"], &boxes["maxItems"]),
        (&json!("array"), &json!(3))
    );
    server.accept(
        &card,
        json!({"choices": ["r1", "r12"], "free_text": "soon"}),
    );
    let result = codex.model.result();
    assert_eq!(
        (&result["selected"], &result["free_text"]),
        (&json!(["r1", "r12"]), &json!("soon"))
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_decline_key_is_a_refusal_and_not_a_no() {
    let asking = call("ask_confirm", json!({"question": "Ship it?"}));
    let (codex, tui) = turn(INSTANT_PERSON, [asking]);
    tui.card("y: Yes");
    tui.press(Tui::DECLINE);
    assert_eq!(got(&codex, &tui, "status", 1), json!(["declined"]));
    assert_eq!(got(&codex, &tui, "confirmed", 1), json!([null]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn esc_on_one_of_two_parallel_questions_leaves_the_other() {
    let asking = |question| call("ask_confirm", json!({"question": question}));
    let (codex, tui) = turn(
        INSTANT_PERSON,
        [together([asking("Left?"), asking("Right?")])],
    );
    let left_came_first = tui.card("y: Yes").contains("Left?");
    tui.press(ESC);
    tui.card(if left_came_first { "Right?" } else { "Left?" });
    type_in(&tui, "y");
    let statuses = if left_came_first {
        ["cancelled", "answered"]
    } else {
        ["answered", "cancelled"]
    };
    assert_eq!(got(&codex, &tui, "status", 2), json!(statuses));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_end_of_a_typed_sentence_picks_nothing() {
    let (codex, tui) = turn(
        "typing_guard_ms = 60000",
        [call(
            "ask_choice",
            json!({"question": "Which?", "options": ["Wipe", "Keep"]}),
        )],
    );
    tui.card("1. Wipe");
    tui.press(&format!("and then do the rest{ENTER}"));
    tui.card("you may have been typing");
    pick(&tui, "Keep");
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["Keep"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn words_and_enter_on_a_list_pick_no_option() {
    let asking = json!({"question": "Which?", "options": ["Wipe", "Keep"]});
    let (codex, tui) = turn(INSTANT_PERSON, [call("ask_choice", asking)]);
    for words in ["", "先别动", "leave it alone", "ok"] {
        tui.card("› 4. Custom reply");
        tui.press(&format!("{words}{ENTER}"));
        tui.card(TEXT_BOX);
        tui.press(ESC);
    }
    pick(&tui, "Keep");
    assert_eq!(got(&codex, &tui, "answer", 1), json!(["Keep"]));
}

/// Answers the first question in a terminal, then clears its dead card with `key`.
fn the_next_question_works_after(key: &str) {
    let asking = |question, options| {
        call(
            "ask_choice",
            json!({"question": question, "options": options}),
        )
    };
    let steps = [asking("First?", ["a", "b"]), asking("Second?", ["c", "d"])];
    let (codex, tui) = turn(INSTANT_PERSON, steps);
    let open = |question: &str| {
        wait_for(question, || {
            let newest = codex.home.run(&["inbox", "--json"]).json()["items"][0].clone();
            (newest["question"] == question).then(|| newest["id"].as_str().unwrap().to_owned())
        })
    };
    tui.card("First?");
    codex.home.run(&["answer", &open("First?"), "b"]).succeeds();
    open("Second?");
    tui.expect("2 tool calls");
    tui.card("1. a");
    tui.press(key);
    let screen = tui.card("1. c");
    assert!(
        screen.contains(r#"The last one ("First?") is closed: answered in a terminal"#),
        "{screen}"
    );
    tui.press("2");
    assert_eq!(got(&codex, &tui, "answer", 2), json!(["b", "d"]));
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_pick_on_a_dead_card_answers_neither_question() {
    the_next_question_works_after("1");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn esc_on_a_dead_card_does_not_lose_the_next() {
    the_next_question_works_after(ESC);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_batch_is_answered_in_order_or_cancelled_halfway() {
    let batch = || {
        let questions = json!([
            {"question": "Which database?", "header": "Storage", "options": ["SQLite", "Postgres"]},
            {"question": "Which platforms?", "options": ["Linux", "macOS"], "multi_select": true},
            {"question": "Project name?"},
        ]);
        call("ask_questions", json!({"questions": questions}))
    };
    let (codex, tui) = turn(INSTANT_PERSON, [batch(), batch()]);
    tui.card("1 of 3 · Storage");
    pick(&tui, "Postgres");
    pick(&tui, "[ ] Linux");
    pick(&tui, "Done (1 selected)");
    type_in(&tui, "shop");

    tui.card("2. Postgres (last time)");
    pick(&tui, "SQLite");
    tui.card("2 of 3");
    tui.press(ESC);
    assert_eq!(
        got(&codex, &tui, "status", 2),
        json!(["answered", "cancelled"])
    );
    let answers = got(&codex, &tui, "answers", 2);
    assert_eq!(answers[0][2]["answer"], "shop");
    assert_eq!(answers[1][0]["answer"], "SQLite");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn three_rounds_of_checking_in() {
    let round = |summary| {
        let arguments = json!({
            "summary": summary, "difficulties": "One flaky test",
            "conversationId": "cart", "nextOptions": r#"["Add tests", "Write docs"]"#,
        });
        call("human_interaction", arguments)
    };
    let (codex, tui) = turn(
        INSTANT_PERSON,
        ["Round one", "Round two", "Round three"].map(round),
    );
    tui.card("Difficulties: One flaky test");
    pick(&tui, "Write docs");
    tui.card("Round two");
    pick(&tui, "Type an instruction");
    type_in(&tui, "Fix the test");
    tui.card("Round three");
    pick(&tui, "End the conversation");
    assert_eq!(got(&codex, &tui, "continue", 3), json!([true, true, false]));
    assert_eq!(got(&codex, &tui, "selectedIndex", 3), json!([1, -1, -1]));
    assert_eq!(
        got(&codex, &tui, "customInput", 3),
        json!([null, "Fix the test", null])
    );
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn a_sloppy_confirmation_shows_all_that_was_sent_and_a_secret_gets_no_card() {
    let sloppy = json!({
        "question": "清理这些文件？", "files": ["*.log", "__init__.py"], "risk": "irreversible",
        "script": "PGPASSWORD=hunter2 ./clean", "confirm_text": "DROP",
    });
    let secret = json!({"question": "Key?", "secret": true});
    let steps = [call("ask_confirm", sloppy), call("ask_text", secret)];
    let (codex, tui) = turn(INSTANT_PERSON, steps);
    let screen = read_on_until(&tui, "PGPASSWORD=hunter2 ./clean");
    for shown in ["*.log", "__init__.py", "irreversible"] {
        assert!(screen.contains(shown), "{screen}");
    }
    type_in(&tui, "DROP");
    assert_eq!(
        got(&codex, &tui, "status", 2),
        json!(["answered", "needs_user_input"])
    );
}
