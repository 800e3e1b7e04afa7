//! `justaskme feishu setup`

use std::io::{BufRead, IsTerminal, Read};
use std::sync::Arc;
use std::time::Duration;

use console::{Term, style};
use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use serde_json::json;

use crate::ask::Desk;
use crate::ask::channels::feishu::register::{CALLBACK, EVENT, Registration, SCOPES, Site};
use crate::ask::channels::feishu::{self, App, Pairing};
use crate::cli::output::{Output, note, say};
use crate::env::Env;
use crate::error::Failure;
use crate::settings::{Secret, Settings};
use crate::wording::usage::{self, BadValue};
use crate::{process, text};

/// Long enough to click through the developer console.
const PAIRING_TIME: Duration = Duration::from_secs(3_600);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    lark: bool,
    #[arg(long, value_name = "ID", value_parser = one_word)]
    app_id: Option<String>,
    #[arg(long, value_name = "OPEN_ID", requires = "app_id", value_parser = open_id)]
    receiver: Option<String>,
}

fn one_word(text: &str) -> Result<String, BadValue> {
    let is_word = !text.is_empty() && text.chars().all(|it| it.is_ascii_graphic());
    (is_word.then(|| text.to_owned())).ok_or_else(|| BadValue(usage::not_one_word()))
}

fn open_id(text: &str) -> Result<String, BadValue> {
    let id = one_word(text).ok().filter(|id| id.starts_with("ou_"));
    id.ok_or_else(|| BadValue(usage::not_an_open_id()))
}

pub fn run(args: Args, desk: &Arc<Desk>, output: Output) -> anyhow::Result<()> {
    let site = Site::choose(&feishu::read_settings(&desk.env)?.base_url, args.lark);
    let (app, receiver) = match args.app_id {
        Some(id) => (existing_app(&desk.env, id, &site)?, args.receiver),
        None => new_app(&desk.env, site)?,
    };
    let receiver = match receiver {
        Some(receiver) => receiver,
        None => process::block_on(pair(desk, &app))??,
    };
    let is_default = app.base_url == Settings::default().feishu.base_url;
    let values = [
        ("feishu.app_id", Some(json!(app.id))),
        ("feishu.receiver", Some(json!(receiver))),
        (
            "feishu.base_url",
            (!is_default).then(|| json!(app.base_url)),
        ),
        ("feishu.app_secret", Some(json!(app.secret.expose()))),
    ];
    super::store(&desk.env, values)?;
    let report = json!({"ok": true, "app_id": app.id, "receiver": receiver});
    output.report(&report, || {
        let (done, id) = (style("Feishu is set up").green(), text::one_line(&app.id));
        say(format_args!("{done} with the app {id}."));
        say("Try it with `justaskme feishu test`, then restart your agents.");
    });
    Ok(())
}

fn new_app(env: &Env, site: Site) -> Result<(App, Option<String>), Failure> {
    let registration = Registration::begin(env, site)?;
    let link = &registration.link;
    note(format_args!(
        "Open this link, or scan the code below:\n{link}\n"
    ));
    show_qr_code(link);
    note("Scan it with Feishu or Lark, and confirm there. Waiting…");
    Ok(registration.finish(env)?)
}

fn show_qr_code(link: &str) {
    let Ok(code) = QrCode::with_error_correction_level(link, EcLevel::L) else {
        return;
    };
    // The blocks are the light modules, so that it scans on a dark terminal with no colour too.
    let picture = code
        .render::<Dense1x2>()
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build();
    let columns = picture.lines().map(text::width).max().unwrap_or(0);
    let (height, width) = Term::stderr()
        .size_checked()
        .unwrap_or((u16::MAX, u16::MAX));
    if usize::from(width) < columns {
        return note(format_args!(
            "(The code needs a window {columns} columns wide.)"
        ));
    }
    for row in picture.lines() {
        note(style(row).for_stderr().color256(231).on_color256(16));
    }
    if usize::from(height) < picture.lines().count() + 2 {
        note("(Make this window taller to see the whole code.)");
    }
}

fn existing_app(env: &Env, id: String, site: &Site) -> anyhow::Result<App> {
    let app = App {
        base_url: site.base_url().to_owned(),
        id,
        secret: read_secret()?,
    };
    process::block_on(feishu::verify(env, &app))??;
    Ok(app)
}

fn read_secret() -> Result<Secret, Failure> {
    let stdin = std::io::stdin();
    let line = if stdin.is_terminal() {
        read_hidden("Paste the App Secret (it stays hidden), then press Enter:")
    } else {
        let first = stdin.lock().take(4_096).lines().next();
        first.unwrap_or(Ok(String::new()))
    };
    let line = line.unwrap_or_default();
    let secret = one_word(line.trim_start_matches('\u{feff}').trim());
    secret.map(Secret::new).map_err(|_| {
        Failure::usage(
            "no app secret was given",
            "Copy it from Credentials in the developer console; paste it, or pipe it to stdin.",
        )
    })
}

/// In raw mode, so that Ctrl-C is a key and cannot leave the terminal without its echo.
fn read_hidden(prompt: &str) -> std::io::Result<String> {
    terminal::enable_raw_mode()?;
    note(format_args!("{prompt}\r"));
    let mut line = String::new();
    let read = loop {
        let key = match event::read().map(|event| event.as_key_press_event()) {
            Ok(Some(key)) => key,
            Ok(None) => continue,
            Err(error) => break Err(error),
        };
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => break Ok(line),
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => break Ok(String::new()),
            (KeyCode::Backspace, _) => _ = line.pop(),
            (KeyCode::Char(character), false) => line.push(character),
            _ => {}
        }
    };
    terminal::disable_raw_mode().and(read)
}

/// The console saves "long connection" only while a client is connected.
async fn pair(desk: &Arc<Desk>, app: &App) -> anyhow::Result<String> {
    let stop = process::stop_signal();
    let pairing = Pairing::connect(desk, app.clone()).await?;
    note(console_steps(app, &pairing.code));
    let sender = tokio::select! {
        sender = pairing.sender() => Some(sender),
        () = tokio::time::sleep(PAIRING_TIME) => None,
        () = stop => None,
    };
    desk.close().await;
    let unpaired = Failure::new(
        "feishu_not_paired",
        "the bot got no message with the code, so nothing was saved",
        "Run the same command again. What you did in the console is kept.",
    );
    Ok(sender.ok_or(unpaired)??)
}

fn console_steps(app: &App, code: &str) -> String {
    let (console, id) = (&app.base_url, text::one_line(&app.id));
    let (code, [send, receive]) = (style(code).for_stderr().bold(), SCOPES);
    format!(
        "\
Connected. Leave this running, and open the developer console:
{console}/app/{id}

  1. Features: add Bot.
  2. Permissions & Scopes: add {send} and
     {receive}.
  3. Events & Callbacks, Event Configuration: choose long (persistent)
     connection, and add {EVENT}.
  4. Events & Callbacks, Callback Configuration: choose it there too, and add
     {CALLBACK}.
  5. Version Management: publish a version whose availability includes you.
  6. Find the bot in the app's search, and send it this code: {code}

Waiting for that message…"
    )
}
