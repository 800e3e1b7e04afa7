//! A card that waits until the person has left.

use super::commands::setup;
use super::fake::{Fake, Platform};
use super::{Scene, choice, patient_host};
use crate::support::{Home, wait_for};

on_every_platform![set_up_for_away_it_sends_nothing_until_they_leave];

/// Idle time is measured every 20 ms.
fn hurried(mut home: Home) -> Home {
    home.set_var("JUSTASKME_TEST_SPEED", "50");
    home
}

#[track_caller]
fn wait_until_asked(home: &Home) {
    let is_open = || home.run(&["inbox", "--json"]).stdout.contains("pnpm");
    wait_for("the question", || is_open().then_some(()));
}

fn set_up_for_away_it_sends_nothing_until_they_leave(platform: Platform) {
    let fake = Fake::start(platform);
    let home = fake.bare_home();
    let (mut arguments, secrets) = setup(platform);
    arguments.extend(["--receiver", platform.user(), "--when", "away"]);
    let run = home.run_with_input(&arguments, &secrets).succeeds();
    run.says("cannot be measured here");
    fake.state().requests.clear();

    let home = hurried(home);
    let mut client = patient_host(&home);
    let call = client.call_with_progress("ask_choice", choice());
    wait_until_asked(&home);
    client.wait_for_progress(2);
    assert_eq!(fake.state().requests, []);
    home.run(&["away", "on"]).succeeds();
    fake.deliver(&fake.next_card().tap("pnpm"));
    assert_eq!(client.result(call)["answer"], "pnpm");
}

#[test]
fn a_new_set_up_says_that_only_when_away_is_still_set() {
    let platform = Platform::Telegram;
    let fake = Fake::start(platform);
    let home = fake.home("telegram.delay_ms = 86400000");
    home.run(&["telegram", "off"]).succeeds();
    let (mut arguments, secret) = setup(platform);
    arguments.extend(["--receiver", platform.user()]);
    let set_up = || home.run_with_input(&arguments, &secret).succeeds();
    set_up()
        .says("is still set")
        .says("config set telegram.delay_ms 0");
    home.run(&["config", "set", "telegram.delay_ms", "0"])
        .succeeds();
    assert!(!set_up().stdout.contains("away"));
}

#[test]
fn being_here_holds_back_no_card_that_is_due() {
    for settings in ["", "feishu.delay_ms = 50"] {
        let mut scene = Scene::with(Platform::Feishu, settings);
        scene.home.run(&["away", "off"]).succeeds();
        scene.round_trip();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lock_cuts_the_delay_short_and_is_looked_for_only_while_a_card_waits() {
    let fake = Fake::start(Platform::Feishu);
    let mut home = hurried(fake.home("feishu.delay_ms = 600000"));
    crate::away::desktops::gnome(&mut home);
    home.write("idle", "(uint64 5,)");
    let is_measured = || home.path("calls").exists();
    // Another server, whose card is never due, tells when the test clock has run for a while.
    let elsewhere = hurried(fake.home("feishu.delay_ms = 86400000"));
    let mut clock = patient_host(&elsewhere);
    clock.call_with_progress("ask_choice", choice());
    let mut client = patient_host(&home);
    clock.wait_for_progress(2);
    assert!(!is_measured());

    let call = client.call("ask_choice", choice());
    wait_for("three measurements", || {
        let calls = std::fs::read_to_string(home.path("calls")).ok()?;
        (calls.matches("--session").count() >= 3).then_some(())
    });
    assert_eq!(fake.state().requests, []);
    home.write("locked", "(<true>,)");
    fake.deliver(&fake.next_card().tap("pnpm"));
    assert_eq!(client.result(call)["answer"], "pnpm");

    std::fs::remove_file(home.path("calls")).unwrap();
    clock.wait_for_progress(2);
    assert!(!is_measured());
}

#[cfg(unix)]
#[test]
fn set_up_in_a_terminal_asks_when_to_send() {
    use crate::support::terminal::{ENTER, Terminal};
    let platform = Platform::Telegram;
    let fake = Fake::start(platform);
    let home = fake.bare_home();
    let (mut arguments, secret) = setup(platform);
    arguments.extend(["--receiver", platform.user()]);
    for (keys, delay) in [("x2", "86400000"), (ENTER, "86400000"), ("1", "0")] {
        let mut terminal = Terminal::start(&home.command(&arguments));
        terminal.expect_screen("the prompt", |_| terminal.hides_typing());
        terminal.press(&format!("{}{ENTER}", secret.trim()));
        terminal.expect("Only when I am away");
        terminal.press(keys);
        assert_eq!(terminal.wait_for_exit(), 0);
        let stored = home.run(&["config", "get", "telegram.delay_ms"]);
        assert_eq!(stored.stdout.trim(), delay);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_phone_rings_once_the_real_codexs_terminal_is_left_alone() {
    use crate::support::codex::{Codex, call, say};
    for is_on_daemon in [false, true] {
        let fake = Fake::start(Platform::Feishu);
        let codex = Codex::new();
        codex.install(&[]);
        let set_up = fake.home("feishu.delay_ms = 86400000\nauto_reject_ms = 0");
        for file in [".justaskme/config.toml", ".justaskme/credentials.toml"] {
            codex.home.write(file, set_up.read(file));
        }
        let steps = [call("ask_choice", choice()), say("Turn over")];
        codex.model.script(steps);
        let daemon = is_on_daemon.then(|| codex.daemon());
        let tui = match daemon {
            Some(_) => codex.tui_on_daemon(),
            None => codex.tui(&[]),
        };
        tui.submit("go");
        tui.card("pnpm");
        // Codex passes the server no test clock. This is longer than two measurements take.
        std::thread::sleep(std::time::Duration::from_millis(2_500));
        assert_eq!(fake.state().requests, []);
        crate::away::terminals::abandon(&tui);
        fake.deliver(&fake.next_card().tap("pnpm"));
        tui.expect("Turn over");
    }
}
