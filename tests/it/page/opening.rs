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
pub fn desktop() -> Home {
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

/// Has the host send the form straight back with `action`. True if the page then opens.
fn opens_after(home: &Home, host: &str, turn: serde_json::Value, action: &str) -> bool {
    home.configure("notify = false\nauto_reject_ms = 60000");
    let mut client = Client::connect(home, host, json!({"elicitation": {}}));
    let meta = json!({"x-codex-turn-metadata": turn});
    let params = json!({"name": "ask_choice", "arguments": database(), "_meta": meta});
    let call = client.request("tools/call", params);
    let form = client.form();
    client.reply(&form, json!({"action": action}));
    let is_open = crate::support::wait_for("the page or a result", || {
        let has_result = client.unread().iter().any(|frame| frame["id"] == call);
        let is_open = home.path("browser.log").exists();
        (is_open || has_result).then_some(is_open)
    });
    if is_open {
        Tab::at(&arguments_of(home, "browser")[0]).post("action=send&pick-0=1");
    }
    let result = client.result(call);
    assert_eq!(
        result["status"],
        if is_open {
            "answered"
        } else {
            "needs_user_input"
        }
    );
    assert_eq!(result["auto_reject_suspected"], true);
    is_open
}

#[test]
fn a_form_that_codex_declines_opens_the_page_unless_the_turn_is_unattended() {
    for (trigger, action, opens) in [
        (Some("user"), "decline", true),
        (Some("composer"), "decline", true),
        (Some("goal"), "decline", true),
        (Some("something_new"), "decline", true),
        (None, "decline", true),
        (None, "cancel", false),
        (Some("automation_cron"), "decline", false),
    ] {
        let turn = json!({"turn_trigger": trigger});
        assert_eq!(
            opens_after(&desktop(), "codex-mcp-client", turn, action),
            opens,
            "{trigger:?}"
        );
    }
}

#[test]
fn claudes_apps_open_the_page_and_its_scripts_do_not() {
    for (entry, action, opens) in [
        ("cli", "decline", true),
        ("claude-vscode", "decline", true),
        ("claude-desktop", "decline", true),
        ("claude-desktop", "cancel", false),
        ("sdk-cli", "cancel", false),
        ("sdk-ts", "decline", false),
    ] {
        let mut home = desktop();
        home.set_var("CLAUDE_CODE_ENTRYPOINT", entry);
        assert_eq!(
            opens_after(&home, "claude-code", json!({}), action),
            opens,
            "{entry}"
        );
    }
    let home = desktop();
    let mut code_tab = Agent::of(Client::connect(
        &home,
        "local-agent-mode-human_input",
        json!({}),
    ));
    let tab = code_tab.ask("ask_choice", database());
    assert_eq!(arguments_of(&home, "browser"), [tab.address]);
}

#[test]
fn a_card_with_no_room_has_a_row_that_opens_the_page_and_no_address() {
    let home = desktop();
    home.configure("notify = false\ntyping_guard_ms = 0");
    let mut codex = Client::connect(&home, "codex-mcp-client", json!({"elicitation": {}}));
    let mut arguments = database();
    arguments["details"] = "One more finding.\n\n".repeat(30).into();
    let call = codex.call("ask_choice", arguments);
    let form = codex.form();
    assert!(!form.to_string().contains("http") && !home.path("browser.log").exists());
    codex.accept(&form, json!({"choice": "Open it all in the browser"}));
    assert!(
        codex
            .form()
            .to_string()
            .contains("Once you answer there, any reply closes this card")
    );
    let tab = Tab::at(&arguments_of(&home, "browser")[0]);
    tab.get().shows("One more finding.");
    tab.post("action=send&pick-0=1");
    assert_eq!(codex.result(call)["answer"], "Postgres");
}

/// A real Codex on a desktop whose browser is a fake.
fn codex_with_browser(config: &str) -> Codex {
    let mut codex = Codex::configured(config);
    fake_program(
        &mut codex.home,
        "browser",
        "echo \"$DISPLAY\" > \"$HOME/display\"",
    );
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
    codex
}

#[track_caller]
fn answer_on_the_page(codex: &Codex) {
    let tab = Tab::at(&arguments_of(&codex.home, "browser")[0]);
    tab.get().shows(" · Codex</h1>").shows(">shop<");
    tab.post("action=send&pick-0=1");
    assert_eq!(codex.model.results(1)[0]["answer"], "Postgres");
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_real_codex_with_full_access_gets_a_page_after_a_plain_install() {
    let codex = codex_with_browser("");
    let tui = codex.tui(&["--yolo"]);
    tui.submit("go");
    answer_on_the_page(&codex);
}

const FULL_ACCESS: &str = "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'";

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_real_app_server_with_full_access_gets_a_page_for_desktop_and_none_for_an_automation() {
    let codex = codex_with_browser(FULL_ACCESS);
    let mut server = codex.app_server();
    server.start_desktop_turn("composer");
    answer_on_the_page(&codex);

    let codex = codex_with_browser(FULL_ACCESS);
    let mut server = codex.app_server();
    server.start_desktop_turn("automation_cron");
    assert_eq!(codex.model.result()["status"], "needs_user_input");
    assert!(!codex.home.path("browser.log").exists());
}

#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_real_codex_exec_opens_nothing_on_a_desktop() {
    let codex = codex_with_browser(FULL_ACCESS);
    codex.exec(&[]);
    assert_eq!(codex.model.result()["status"], "needs_user_input");
    assert!(!codex.home.path("browser.log").exists());
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Codex; run scripts/test"]
fn the_page_opens_on_the_terminals_display_though_the_real_daemon_has_none() {
    let mut codex = codex_with_browser(FULL_ACCESS);
    codex.home.set_var("DISPLAY", "");
    let _daemon = codex.daemon();
    codex.home.set_var("DISPLAY", ":second");
    let tui = codex.tui_on_daemon();
    tui.submit("go");
    answer_on_the_page(&codex);
    assert_eq!(codex.home.read("display"), ":second\n");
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
    comes_back_for_chat(&home, "No browser loaded the page");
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
