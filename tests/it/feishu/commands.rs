//! `feishu setup`, `feishu test` and `feishu off`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::fake::{APP_ID, Fake, Fault, Route, SECRET, STRANGER, USER};
use super::{Scene, assert_holds, choice};
use crate::support::{Client, Home, Run};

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
    assert!(home.read(CREDENTIALS).contains(SECRET));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(home.path(CREDENTIALS).metadata().unwrap().mode() & 0o77, 0);
    }
    let shown = home.run(&["config"]).succeeds().says(USER);
    assert!(!format!("{shown:?}{}", home.read(CONFIG)).contains(SECRET));
    assert!(home.read(CONFIG).contains(&fake.url));
    let client = Client::without_forms(&home);
    Scene { client, home, fake }.round_trip();
}

#[test]
fn a_qr_code_creates_the_app() {
    let fake = Fake::start();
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
    assert_eq!(addons["callbacks"]["items"], json!(["card.action.trigger"]));
    assert_set_up(fake, home);
}

#[test]
fn a_refused_or_expired_code_saves_nothing() {
    for (error, words) in [("access_denied", "refused"), ("expired_token", "expired")] {
        let fake = Fake::start();
        let home = fake.bare_home();
        fake.state().polls.push_back(json!({"error": error}));
        home.run(&["feishu", "setup"])
            .exits(1)
            .says(words)
            .says("--app-id");
        assert!(!home.path(CREDENTIALS).exists());
    }
}

#[test]
fn an_existing_app_is_paired_with_whoever_sends_the_code() {
    let fake = Fake::start();
    let home = fake.bare_home();
    let mut child = spawn(&home, &["feishu", "setup", "--app-id", APP_ID]);
    writeln!(child.stdin.take().unwrap(), "{SECRET}").unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    let mut lines = stderr.by_ref().lines().map(Result::unwrap);
    let line = lines.find(|line| line.contains("this code: ")).unwrap();

    let mut greeting = fake.text("hello", None);
    greeting["event"]["sender"]["sender_id"]["open_id"] = STRANGER.into();
    fake.deliver(&greeting);
    fake.deliver(&fake.text(line.rsplit(' ').next().unwrap(), None));
    finish(child).succeeds().says("Feishu is set up");
    assert_set_up(fake, home);
}

#[cfg(unix)]
#[test]
fn a_secret_typed_in_a_terminal_is_not_shown() {
    use crate::support::terminal::{ENTER, Terminal};
    let fake = Fake::start();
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

#[test]
fn a_wrong_secret_is_neither_saved_nor_shown() {
    let fake = Fake::start();
    let home = fake.bare_home();
    let setup = ["feishu", "setup", "--app-id", APP_ID, "--receiver", USER];
    home.run_with_input(&setup, "")
        .exits(2)
        .says("no app secret");
    let run = home.run_with_input(&setup, "hunter2\n").exits(1);
    assert!(!run.says("id or secret is wrong").stderr.contains("hunter2"));
    assert!(!home.path(CREDENTIALS).exists());
    home.run_with_input(&setup, SECRET).succeeds();
    assert_set_up(fake, home);
}

#[test]
fn the_test_command_waits_for_the_tap() {
    let fake = Fake::start();
    let home = fake.home("fallback = \"off\"\nfeishu.delay_ms = 600000");
    let child = spawn(&home, &["feishu", "test"]);
    let card = fake.next_card();
    fake.deliver(&card.tap("It works"));
    finish(child).succeeds().says("Feishu works");
    fake.expect(&card, "Answered in Feishu");
}

#[test]
fn the_test_command_says_why_it_failed() {
    let fake = Fake::start();
    let home = fake.home("");
    fake.fail(Route::Send, Fault::Code(400, 99991672), 1);
    let run = home.run(&["feishu", "test", "--json"]).exits(1);
    assert_holds(&run.json()["error"]["fix"], "im:message:send_as_bot");
    let run = home.run(&["feishu", "test", "--timeout", "1s"]);
    run.exits(1).says("no tap arrived").says("200340");
    let run = fake.bare_home().run(&["feishu", "test"]);
    run.exits(1).says("justaskme feishu setup");
}

#[test]
fn a_script_can_ask_through_feishu() {
    let fake = Fake::start();
    let home = fake.home("");
    let child = spawn(&home, &["ask", "confirm", "Deploy?"]);
    fake.deliver(&fake.next_card().tap("No"));
    finish(child).exits(4);
}

#[test]
fn turning_it_off_forgets_the_secret_and_reaches_a_running_server() {
    let mut scene = Scene::with("# mine");
    scene
        .home
        .run(&["feishu", "off"])
        .succeeds()
        .says("Feishu is off");
    assert!(!scene.home.read(CREDENTIALS).contains(SECRET));
    let config = scene.home.read(CONFIG);
    assert!(config.contains("# mine") && !config.contains(APP_ID));
    let again = scene.home.run(&["feishu", "off", "--json"]).succeeds();
    assert_eq!(again.json()["changed"], false);

    let result = scene.client.call_and_wait("ask_choice", choice());
    assert_eq!(result["status"], "needs_user_input");
    assert_eq!(scene.fake.state().requests, []);
}
