//! Each desktop's own way to show a notice. Scripts are fixed; the text travels beside them.

use std::process::Command;

use super::Notice;
use crate::desktop::{Desktop, command, system32};
use crate::env::Env;

const APP: &str = "justaskme";

const APPLE_SCRIPT: &str = "on run argv
display notification (item 2 of argv) with title (item 1 of argv)
end run";

/// Windows shows toasts only from a registered application, so this borrows PowerShell's name.
const TOAST_SCRIPT: &str = concat!(
    "$ErrorActionPreference = 'Stop';",
    "$manager = [Windows.UI.Notifications.ToastNotificationManager, ",
    "Windows.UI.Notifications, ContentType = WindowsRuntime];",
    "$xml = $manager::GetTemplateContent('ToastText02');",
    "$lines = $xml.GetElementsByTagName('text');",
    "$lines.Item(0).InnerText = $env:JUSTASKME_TITLE;",
    "$lines.Item(1).InnerText = $env:JUSTASKME_EXCERPT;",
    r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe';",
    "$manager::CreateToastNotifier($app).Show(",
    "[Windows.UI.Notifications.ToastNotification]::new($xml))",
);

/// `None` if no program for it is installed.
pub fn for_desktop(env: &Env, desktop: Desktop, notice: &Notice) -> Option<Command> {
    let Notice { title, excerpt, .. } = notice;
    match desktop {
        Desktop::Linux => freedesktop(env, notice),
        Desktop::Mac => {
            let arguments = ["-e", APPLE_SCRIPT, "--", title, excerpt];
            command(env, "osascript", arguments)
                .or_else(|| command(env, "/usr/bin/osascript", arguments))
        }
        Desktop::Windows | Desktop::Wsl => toast(env, notice),
    }
}

fn freedesktop(env: &Env, notice: &Notice) -> Option<Command> {
    // The body is markup, and both programs read backslash escapes in it.
    let markup = maud::html! { (notice.excerpt) }.into_string();
    let body = markup.replace('\\', r"\\");
    let arguments = ["--app-name", APP, "--", &notice.title, &body];
    command(env, "notify-send", arguments).or_else(|| {
        let quoted = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
        let arguments = [
            "call",
            "--session",
            "--dest=org.freedesktop.Notifications",
            "--object-path=/org/freedesktop/Notifications",
            "--method=org.freedesktop.Notifications.Notify",
            &quoted(APP),
            "uint32 0",
            "''",
            &quoted(&notice.title),
            &quoted(&markup),
            "@as []",
            "@a{sv} {}",
            "int32 -1",
        ];
        command(env, "gdbus", arguments)
    })
}

fn toast(env: &Env, notice: &Notice) -> Option<Command> {
    let powershell = system32(env, "WindowsPowerShell/v1.0/powershell.exe");
    let arguments = ["-NoProfile", "-NonInteractive", "-Command", TOAST_SCRIPT];
    let mut command = command(env, powershell, arguments)?;
    command.envs([
        ("JUSTASKME_TITLE", notice.title.as_str()),
        ("JUSTASKME_EXCERPT", &notice.excerpt),
        // WSL hands a Windows program only the variables named here.
        ("WSLENV", "JUSTASKME_TITLE:JUSTASKME_EXCERPT"),
    ]);
    Some(command)
}
