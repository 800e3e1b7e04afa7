//! When a browser is opened, with which program, and what happens when none is.

use serde_json::json;

use super::http::Tab;
use super::{Agent, HANG, arguments_of, database, fake_program, home_with};
use crate::support::codex::{Codex, call, say};
use crate::support::{Client, Home};

fn home_that_opens() -> Home {
    let mut home = home_with("notify = false");
    home.set_var("HIM_HTTP_OPEN", "");
    home
}

/// A desktop on which `BROWSER` names a fake, with every setting at its default.
fn desktop() -> Home {
    let mut home = home_that_opens();
    home.set_var("HIM_FALLBACK", "");
    home.set_var("SSH_CONNECTION", "");
    home.set_var("DISPLAY", ":fake");
    home.set_var("BROWSER", "browser");
    fake_program(&mut home, "browser", "");
    home
}

#[track_caller]
fn comes_back_for_chat(home: &Home, cause: &str) {
    let result = Agent::new(home)
        .client
        .call_and_wait("ask_choice", database());
    assert_eq!(result["status"], "needs_user_input");
    let message = result["message"].as_str().unwrap();
    assert!(
        message.contains(cause) && message.contains("Postgres"),
        "{message}"
    );
}

/// Asks, and answers at the address that the fake `opener` was given. Returns its arguments.
fn answer_through(home: &Home, opener: &str) -> Vec<String> {
    let mut agent = Agent::new(home);
    let tab = agent.ask("ask_choice", database());
    let arguments = arguments_of(home, opener);
    tab.post("action=send&pick-0=0");
    agent.gets(json!({"answer": "SQLite", "via": "http_form"}));
    let masked = arguments
        .iter()
        .map(|word| word.replace(&tab.address, "URL"));
    masked.collect()
}

#[test]
fn auto_opens_a_page_for_a_known_host_without_forms() {
    assert_eq!(answer_through(&desktop(), "browser"), ["URL"]);
}

#[test]
fn auto_opens_a_page_when_codex_declines_a_form_in_a_users_turn() {
    let home = desktop();
    home.configure("notify = false\nauto_reject_ms = 60000");
    let mut codex = Client::connect(&home, "codex-mcp-client", json!({"elicitation": {}}));
    let meta = json!({"x-codex-turn-metadata": {"turn_trigger": "user"}});
    let params = json!({"name": "ask_choice", "arguments": database(), "_meta": meta});
    let call = codex.request("tools/call", params);
    let form = codex.form();
    codex.reply(&form, json!({"action": "decline"}));
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    tab.get().shows(">Codex<");
    tab.post("action=send&pick-0=1");
    let result = codex.result(call);
    assert_eq!(result["answer"], "Postgres");
    assert_eq!(result["auto_reject_suspected"], true);
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_real_codex_with_full_access_gets_a_page_after_a_plain_install() {
    let mut codex = Codex::new();
    fake_program(&mut codex.home, "browser", "");
    codex.home.set_var("PATH", "/usr/bin:/bin");
    codex
        .home
        .set_var("BROWSER", codex.home.path("bin/browser"));
    codex.home.set_var("DISPLAY", ":fake");
    codex.home.set_var("SSH_CONNECTION", "");
    codex.install(&[]);
    // Neither opens the page: they spare the desktop and allow for a busy machine.
    codex
        .home
        .configure("notify = false\nauto_reject_ms = 60000");
    codex
        .model
        .script([call("ask_choice", database()), say("Done")]);
    let tui = codex.tui(&["--yolo"]);
    tui.submit("go");
    let tab = Tab::at(&arguments_of(&codex.home, "browser")[0]);
    tab.get().shows(">Codex<").shows(">shop<");
    tab.post("action=send&pick-0=1");
    assert_eq!(codex.model.results(1)[0]["answer"], "Postgres");
}

#[test]
fn auto_opens_nothing_for_an_unknown_host_or_over_ssh() {
    let mut home = desktop();
    let unknown = Client::without_forms(&home).call_and_wait("ask_choice", database());
    assert_eq!(unknown["status"], "needs_user_input");
    home.set_var("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22");
    comes_back_for_chat(&home, "shows no forms");
    assert!(!home.path("browser.log").exists());
}

#[test]
fn browser_may_be_a_list_with_arguments_and_spaces_in_paths() {
    let mut home = home_that_opens();
    fake_program(&mut home, "broken", "exit 1");
    fake_program(&mut home, "lynx", "");
    fake_program(&mut home, "browser", "");
    let path = home.path("bin/browser");
    let list = format!("missing:lynx:broken:{} --app=%s ;touch", path.display());
    home.set_var("BROWSER", list);
    assert_eq!(answer_through(&home, "browser"), ["--app=URL", ";touch"]);
    assert!(!home.path("lynx.log").exists());
}

#[test]
fn an_opener_that_keeps_running_holds_nothing_up() {
    let mut home = desktop();
    fake_program(&mut home, "browser", HANG);
    answer_through(&home, "browser");
}

#[test]
fn an_opener_that_fails_after_showing_the_page_is_forgiven() {
    let mut home = desktop();
    let fail_on_cue = r#"until [ -e "$HOME/cue" ] || [ ! -d "$HOME" ]; do /bin/sleep 0.05; done"#;
    let script = format!("{fail_on_cue}\n: >\"$HOME/failed.log\"\nexit 1");
    fake_program(&mut home, "browser", &script);
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_choice", database());
    arguments_of(&home, "browser");
    tab.get();
    home.write("cue", "");
    arguments_of(&home, "failed");
    tab.post("action=send&pick-0=0");
    agent.gets(json!({"answer": "SQLite"}));
}

#[test]
fn a_failing_or_missing_opener_sends_the_question_back() {
    let mut home = desktop();
    fake_program(&mut home, "browser", "exit 3");
    comes_back_for_chat(&home, "`browser` failed (exit status: 3)");
    home.set_var("BROWSER", "missing");
    comes_back_for_chat(&home, "BROWSER names no");
}

#[test]
fn an_opener_that_succeeds_and_shows_nothing_sends_the_question_back() {
    let mut home = desktop();
    home.set_var("JUSTASKME_TEST_SPEED", "100");
    comes_back_for_chat(&home, "No browser came for the page");
}

#[test]
fn over_ssh_nothing_is_opened_and_a_tunnel_is_suggested() {
    let mut home = home_that_opens();
    home.set_var("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22");
    home.set_var("DISPLAY", ":fake");
    fake_program(&mut home, "xdg-open", "");
    comes_back_for_chat(&home, "SSH session");
    home.set_var("HIM_HTTP_OPEN", "0");
    home.set_var("HIM_LOG", "silent");
    let mut agent = Agent::new(&home);
    let tab = agent.ask("ask_choice", database());
    let tunnel = format!(":{} HOST", tab.host);
    crate::support::wait_for("the hint", || agent.client.stderr().find(&tunnel));
    assert!(!home.path("xdg-open.log").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn linux_needs_a_display_and_an_opener() {
    let mut home = home_that_opens();
    comes_back_for_chat(&home, "there is no display");
    home.set_var("WAYLAND_DISPLAY", "fake");
    comes_back_for_chat(&home, "such as xdg-open");
    fake_program(&mut home, "xdg-open", "");
    assert_eq!(answer_through(&home, "xdg-open"), ["URL"]);
}

#[cfg(target_os = "linux")]
#[test]
fn wsl_opens_the_browser_of_windows() {
    let mut home = home_that_opens();
    home.set_var("WSL_DISTRO_NAME", "Debian");
    fake_program(&mut home, "rundll32.exe", "");
    let arguments = answer_through(&home, "rundll32.exe");
    assert_eq!(arguments, ["url.dll,FileProtocolHandler", "URL"]);
}
