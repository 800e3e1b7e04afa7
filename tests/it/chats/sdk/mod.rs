//! The fakes themselves, checked with Feishu's and Slack's own SDKs and with python-telegram-bot.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::fake::feishu::{APP_ID, SECRET, USER};
use super::fake::{Fake, Fault, Feishu, Platform, Route, Slack, Telegram, slack};
use super::{Scene, choice};
use crate::support::{Home, provided};

const PICTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/pictures/sky.png"
);

/// A script that prints what it saw as JSON lines.
struct Script {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    _home: Home,
}

impl Script {
    /// It is given the fake's address, a card of ours, a picture's path, the user and the secrets.
    fn start(fake: &Fake, source: &str, card: &Value) -> Self {
        let _home = Home::new();
        let mut command = _home.program(provided("JUSTASKME_TEST_PYTHON"));
        command.args([
            "-c",
            source,
            &fake.url,
            &card.to_string(),
            PICTURE,
            fake.platform.user(),
        ]);
        command.args(fake.platform.secrets().iter().map(|it| it.1));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self {
            child,
            lines,
            _home,
        }
    }

    #[track_caller]
    fn next(&mut self) -> Value {
        let report = (self.lines).find_map(|line| serde_json::from_str(&line.ok()?).ok());
        report.expect("the script ended early")
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn our_card(platform: Platform) -> Value {
    Scene::new(platform).ask("ask_choice", choice()).1.json
}

#[test]
#[ignore = "needs Python with lark-oapi; run scripts/test"]
fn feishus_sdk_works_against_the_fake() {
    let fake = Fake::start(Feishu);
    let app = json!({"client_id": APP_ID, "client_secret": SECRET, "user_info": {"open_id": USER}});
    fake.state()
        .polls
        .extend([json!({"error": "authorization_pending"}), app]);
    fake.fail(Route::Send, Fault::Code(429, 99991400), 1);
    let mut script = Script::start(&fake, include_str!("feishu.py"), &our_card(Feishu));

    assert_eq!(script.next(), json!({"registered": [APP_ID, USER]}));
    assert_eq!(script.next(), json!({"codes": [99991400, 0, 0]}));
    assert_eq!(script.next(), json!({"picture_came_back": true}));
    let card = fake.next_card();
    assert_eq!(fake.state().messages[0].versions.len(), 2);
    fake.wait_until("a ping", |it| it.pings == 1);

    // Three in a row come in one, two and three parts.
    for note in ["一", "二二", "三三三"] {
        let tap = card.typing(0, note).tap("pnpm");
        let response = fake.deliver(&tap);
        assert_eq!(
            response["toast"],
            json!({"type": "info", "content": "seen"})
        );
        assert_eq!(response["card"]["data"], card.json);
        let action = &tap["event"]["action"];
        assert_eq!(
            script.next(),
            json!({"tap": [USER, card.id, action["name"], action["form_value"]]})
        );
    }
    fake.drop_connections();
    assert_eq!(fake.deliver(&fake.text("你好", Some(&card))), Value::Null);
    assert_eq!(
        script.next(),
        json!({"text": [USER, card.id, "p2p", "你好"]})
    );
    assert_eq!(fake.state().connections_ever, 2);
}

#[test]
#[ignore = "needs Python with python-telegram-bot; run scripts/test"]
fn python_telegram_bot_works_against_the_fake() {
    let (fake, user) = (Fake::start(Telegram), Telegram.user());
    fake.fail(Route::Send, Fault::RateLimit, 1);
    let mut script = Script::start(&fake, include_str!("telegram.py"), &our_card(Telegram));
    assert_eq!(script.next(), json!({"bot": "Asker_bot", "webhook": ""}));
    let errors = [
        "InvalidToken",
        "RetryAfter",
        "BadRequest",
        "BadRequest",
        "Conflict",
    ];
    assert_eq!(script.next(), json!({"errors": errors}));
    let (card, picture) = (fake.next_card(), std::fs::read(PICTURE).unwrap());
    assert!(card.buttons().contains(&"2. pnpm"));
    let (caption, key) = fake.state().pictures[0].clone();
    assert_eq!(
        (caption.as_str(), &fake.state().images[&key]),
        ("天", &picture)
    );

    let tap = card.tap("pnpm");
    assert_eq!(fake.toast_after(&tap), "seen");
    assert_eq!(
        script.next(),
        json!({"tap": [user, card.id, tap[0]["callback_query"]["data"]]})
    );
    fake.deliver(&fake.text("你好", Some(&card)));
    assert_eq!(
        script.next(),
        json!({"text": [user, card.id, "private", "你好"]})
    );
    fake.deliver(&fake.photo(&picture, "see"));
    assert_eq!(script.next(), json!({"photo": ["see", true]}));
    let mut edit = fake.edit(&fake.text("npm", None), "𠮷 npm pnpm");
    edit["edited_message"]["entities"] =
        json!([{"type": "strikethrough", "offset": 3, "length": 3}]);
    assert_eq!(fake.remark_after(&edit), "seen");
    let marked = [["strikethrough", "npm"]];
    assert_eq!(script.next(), json!({"edit": ["𠮷 npm pnpm", marked]}));
}

#[test]
#[ignore = "needs Python with slack_sdk; run scripts/test"]
fn slacks_sdk_works_against_the_fake_and_accepts_our_blocks() {
    let long = |label: &str| json!({"label": label.repeat(200), "preview": "a\n  b"});
    let many = Vec::from_iter(('a'..='y').map(|it| long(&it.to_string())));
    let mut scene = Scene::new(Slack);
    let cards = [
        ("ask_choice", choice()),
        (
            "ask_choice",
            json!({"question": "宽".repeat(9_000), "options": many}),
        ),
        (
            "ask_multi_select",
            json!({"question": "Which?", "options": many}),
        ),
        (
            "ask_confirm",
            json!({"question": "Drop?", "confirm_word": "prod"}),
        ),
        ("ask_text", json!({"question": "Name?", "default": "v2"})),
    ];
    let cards =
        json!(cards.map(|(tool, arguments)| scene.ask(tool, arguments).1.json["blocks"].take()));
    let fake = Fake::start(Slack);
    fake.fail(Route::Send, Fault::RateLimit, 1);
    let mut script = Script::start(&fake, include_str!("slack.py"), &cards);
    assert_eq!(
        script.next(),
        json!({"blocks_read_back_whole": [true, true, true, true, true]})
    );
    let errors = ["not_allowed_token_type", "ratelimited"];
    assert_eq!(
        script.next(),
        json!({"bot": "Asker", "channel": slack::CHANNEL, "errors": errors})
    );
    let card = fake.next_card();
    assert_eq!(fake.state().messages[0].versions.len(), 2);
    let (title, key) = fake.state().pictures[0].clone();
    assert_eq!(
        (title.as_str(), &fake.state().images[&key]),
        ("天", &std::fs::read(PICTURE).unwrap())
    );

    let tap = card.tap("pnpm");
    assert_eq!(fake.toast_after(&tap), "seen");
    assert_eq!(script.next(), json!({"interactive": tap}));
    fake.state().connections[0].say(&json!({"type": "disconnect", "reason": "refresh_requested"}));
    fake.wait_until("a new connection", |it| it.connections_ever == 2);
    let text = fake.text("你好", Some(&card));
    fake.deliver_to(&text, |count, _| count - 1);
    assert_eq!(script.next(), json!({"events_api": text}));
}
