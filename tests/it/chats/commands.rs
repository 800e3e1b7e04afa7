//! Each chat's `setup`, `test` and `off`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::fake::feishu::{APP_ID, SECRET, USER};
use super::fake::{Fake, Fault, Feishu, Platform, Route, Slack, Telegram, Written};
use super::{Scene, assert_holds, choice};
use crate::support::{Client, Home, Run};

on_every_platform![
    a_bot_is_paired_with_whoever_sends_the_code,
    a_code_that_another_process_receives_pairs_and_answers_nothing,
    a_wrong_secret_is_neither_saved_nor_shown,
    a_secret_given_as_the_receiver_is_not_shown,
    the_test_command_waits_for_the_tap,
    a_script_can_ask_through_the_chat,
    turning_it_off_forgets_the_secret_and_reaches_a_running_server,
];

const CONFIG: &str = ".justaskme/config.toml";
const CREDENTIALS: &str = ".justaskme/credentials.toml";

fn spawn(home: &Home, arguments: &[&str]) -> Child {
    let mut command = home.command(arguments);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    piped.stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

#[track_caller]
fn assert_set_up(fake: Fake, home: Home) {
    let platform = fake.platform;
    assert!((platform.secrets().iter()).all(|it| home.read(CREDENTIALS).contains(it.1)));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(home.path(CREDENTIALS).metadata().unwrap().mode() & 0o77, 0);
    }
    let shown = home.run(&["config"]).succeeds().says(platform.user());
    platform.assert_no_secret_in(&format!("{shown:?}{}", home.read(CONFIG)));
    assert!(home.read(CONFIG).contains(&fake.url));
    let client = Client::without_forms(&home);
    Scene { client, home, fake }.round_trip();
}

#[test]
fn a_qr_code_creates_the_app() {
    let fake = Fake::start(Feishu);
    let home = fake.bare_home();
    fake.state().polls.extend([
        json!({"error": "authorization_pending"}),
        json!({"user_info": {"tenant_brand": "lark"}}),
        json!({"client_id": APP_ID, "client_secret": SECRET, "user_info": {"open_id": USER}}),
    ]);
    let run = home
        .run(&["feishu", "setup", "--json"])
        .succeeds()
        .says("█▀");
    assert_eq!(
        run.json(),
        json!({"ok": true, "app_id": APP_ID, "receiver": USER})
    );
    assert!(!run.stderr.contains(SECRET));

    let link = run
        .stderr
        .lines()
        .find(|it| it.contains("user_code=AB12-CD34&"));
    let (_, addons) = link.unwrap().split_once("addons=").unwrap();
    let gzip = BASE64_URL_SAFE_NO_PAD.decode(addons).unwrap();
    let addons: Value = serde_json::from_reader(flate2::read::GzDecoder::new(&*gzip)).unwrap();
    let events = json!(["im.message.receive_v1", "im.message.updated_v1"]);
    assert_eq!(addons["events"]["items"]["tenant"], events);
    assert_eq!(addons["callbacks"]["items"], json!(["card.action.trigger"]));
    assert_set_up(fake, home);
}

#[test]
fn a_refused_or_expired_code_saves_nothing() {
    for (error, words) in [("access_denied", "refused"), ("expired_token", "expired")] {
        let fake = Fake::start(Feishu);
        let home = fake.bare_home();
        fake.state().polls.push_back(json!({"error": error}));
        home.run(&["feishu", "setup"])
            .exits(1)
            .says(words)
            .says("--app-id");
        assert!(!home.path(CREDENTIALS).exists());
    }
}

/// The arguments of a set-up that reads its secrets from stdin, and those secrets.
pub fn setup(platform: Platform) -> (Vec<&'static str>, String) {
    let arguments = match platform {
        Feishu => vec!["feishu", "setup", "--app-id", APP_ID],
        Telegram => vec!["telegram", "setup"],
        Slack => vec!["slack", "setup"],
    };
    (
        arguments,
        platform
            .secrets()
            .iter()
            .map(|it| format!("{}\r\n", it.1))
            .collect(),
    )
}

/// Runs a set-up to its end, and returns what it said before it was paired.
fn pair(fake: &Fake, home: &Home) -> String {
    let (arguments, secrets) = setup(fake.platform);
    let mut child = spawn(home, &arguments);
    write!(child.stdin.take().unwrap(), "{secrets}").unwrap();
    let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !said.contains("this code: ") {
        assert!(stderr.read_line(&mut said).unwrap() > 0, "{said}");
    }
    let code = said.split_whitespace().last().unwrap();
    let sender = Some(fake.platform.stranger());
    fake.deliver(&fake.write(Written {
        words: "hello",
        sender,
        ..Written::default()
    }));
    let start = if fake.platform == Telegram {
        "/start "
    } else {
        ""
    };
    fake.deliver_to(&fake.text(&format!("{start}{code}"), None), |_, _| 0);
    finish(child)
        .succeeds()
        .says(&format!("{:?} is set up", fake.platform));
    fake.expect_remark("Questions will come here");
    said
}

fn a_bot_is_paired_with_whoever_sends_the_code(platform: Platform) {
    let fake = Fake::start(platform);
    let home = fake.bare_home();
    let said = pair(&fake, &home);
    let hint = match platform {
        Feishu => "im:resource",
        Telegram => &format!(
            "https://t.me/Asker_bot?start={}",
            said.split_whitespace().last().unwrap()
        ),
        Slack => "%22socket_mode_enabled%22%3Atrue",
    };
    assert!(said.contains(hint), "{said}");
    assert_eq!(said.contains("█▀"), platform == Telegram);
    platform.assert_no_secret_in(&said);
    assert_set_up(fake, home);
}

fn a_code_that_another_process_receives_pairs_and_answers_nothing(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, _) = scene.ask("ask_text", json!({"question": "Name?"}));
    pair(&scene.fake, &scene.home);
    scene.fake.deliver(&scene.fake.text("shop", None));
    assert_eq!(scene.client.result(call)["answer"], "shop");
}

#[cfg(unix)]
#[test]
fn a_secret_typed_in_a_terminal_is_not_shown() {
    use crate::support::terminal::{ENTER, Terminal};
    let fake = Fake::start(Feishu);
    let home = fake.bare_home();
    let mut terminal = Terminal::start(&home.command(&["feishu", "setup", "--app-id", APP_ID]));
    terminal.expect_screen("the prompt", |it| {
        it.contains("App Secret") && terminal.hides_typing()
    });
    terminal.press(&format!("{SECRET}{ENTER}"));
    let screen = terminal.expect("Waiting for that message");
    assert!(screen.contains("card.action.trigger") && !screen.contains(SECRET));
    terminal.press("\x03");
    assert_eq!(terminal.wait_for_exit(), 1);
    terminal.expect("nothing was saved");
    assert!(terminal.is_restored() && !home.path(CREDENTIALS).exists());
}

fn a_wrong_secret_is_neither_saved_nor_shown(platform: Platform) {
    let fake = Fake::start(platform);
    let home = fake.bare_home();
    let (mut setup, secrets) = setup(platform);
    setup.extend(["--receiver", platform.user()]);
    home.run_with_input(&setup, "").exits(2);
    let run = home.run_with_input(&setup, &secrets.replace("tests", "hunter2"));
    assert!(!run.exits(1).says("is wrong").stderr.contains("hunter2"));
    assert!(!home.path(CREDENTIALS).exists());
    // Slack's two are taken in either order.
    let reversed = Vec::from_iter(secrets.lines().rev()).join("\n");
    home.run_with_input(&setup, &reversed).succeeds();
    assert_set_up(fake, home);
}

fn a_secret_given_as_the_receiver_is_not_shown(platform: Platform) {
    let fake = Fake::start(platform);
    let (mut arguments, _) = setup(platform);
    arguments.extend(["--receiver", platform.secrets()[0].1]);
    let run = fake.bare_home().run(&arguments).exits(2).says("--receiver");
    platform.assert_no_secret_in(&format!("{run:?}"));
}

fn the_test_command_waits_for_the_tap(platform: Platform) {
    let fake = Fake::start(platform);
    let home = fake.home(&format!(
        "fallback = 'off'\n{}.delay_ms = 600000",
        platform.id()
    ));
    let child = spawn(&home, &[&platform.id(), "test"]);
    let card = fake.next_card();
    fake.deliver(&card.tap("It works"));
    finish(child)
        .succeeds()
        .says(&format!("{platform:?} works"));
    fake.expect(&card, "Answered");
}

#[test]
fn the_test_command_says_why_it_failed() {
    let fake = Fake::start(Feishu);
    let home = fake.home("");
    fake.fail(Route::Send, Fault::Code(400, 99991672), 1);
    let run = home.run(&["feishu", "test", "--json"]).exits(1);
    assert_holds(&run.json()["error"]["fix"], "im:message:send_as_bot");
    let run = home.run(&["feishu", "test", "--timeout", "1s"]);
    run.exits(1).says("no tap arrived").says("200340");
    let run = fake.bare_home().run(&["feishu", "test"]);
    run.exits(1).says("justaskme feishu setup");
}

fn a_script_can_ask_through_the_chat(platform: Platform) {
    let fake = Fake::start(platform);
    let home = fake.home("");
    let child = spawn(&home, &["ask", "confirm", "Deploy?"]);
    fake.deliver(&fake.next_card().tap("No"));
    finish(child).exits(4);
}

fn turning_it_off_forgets_the_secret_and_reaches_a_running_server(platform: Platform) {
    let mut scene = Scene::with(platform, "# mine");
    scene
        .home
        .run(&[&platform.id(), "off"])
        .succeeds()
        .says(&format!("{platform:?} is off"));
    platform.assert_no_secret_in(&scene.home.read(CREDENTIALS));
    let config = scene.home.read(CONFIG);
    assert!(config.contains("# mine") && !config.contains(platform.user()));
    let again = scene
        .home
        .run(&[&platform.id(), "off", "--json"])
        .succeeds();
    assert_eq!(again.json()["changed"], false);

    let result = scene.client.call_and_wait("ask_choice", choice());
    assert_eq!(result["status"], "needs_user_input");
    assert_eq!(scene.fake.state().requests, []);
}
