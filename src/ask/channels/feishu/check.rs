//! Checking the set-up for `doctor`. It sends no message and opens no long connection.

use super::ledger::Ledger;
use super::wire::{Api, App, Error, retry};
use crate::env::Env;
use crate::error::Failure;
use crate::settings::Feishu;
use crate::{process, text};

/// The `activate_status` of a bot that its organisation has enabled.
const ENABLED: i64 = 2;

/// A sentence if all is well, and `None` if nobody has set Feishu up. Blocks.
pub fn check(env: &Env, settings: &Feishu) -> Result<Option<String>, Failure> {
    let (Some(app), Some(receiver)) = (App::from_settings(settings), &settings.receiver) else {
        return incomplete(settings).map_or(Ok(None), Err);
    };
    super::read_settings(env)?;
    let api = Api::new(env, app)?;
    let name = process::block_on(ask_platform(&api)).map_err(Error::unreachable)??;
    let refusal = Ledger::in_data_dir(&env.data_dir()?).refusal();
    if let Some(refusal) = refusal.filter(|it| it.app_id == api.app.id && it.receiver == *receiver)
    {
        let Failure {
            code, message, fix, ..
        } = Error::refused(refusal.code, refusal.message).into();
        let message = format!("the last card was not sent: {}", message.english());
        let fix = format!("{} Then run `justaskme feishu test`.", fix.english());
        return Err(Failure::new(code, message, fix));
    }
    Ok(Some(format!(
        "Feishu accepts the app {name}; `justaskme feishu test` tries a card"
    )))
}

fn incomplete(settings: &Feishu) -> Option<Failure> {
    let parts = [
        ("feishu.app_id", settings.app_id.is_none()),
        ("feishu.app_secret", settings.app_secret.is_none()),
        ("feishu.receiver", settings.receiver.is_none()),
    ];
    let missing: Vec<_> = parts.iter().filter(|it| it.1).map(|it| it.0).collect();
    (missing.len() < parts.len()).then(|| {
        Failure::new(
            "feishu_not_set_up",
            format!("Feishu is half set up: it lacks {}", missing.join(" and ")),
            "Run `justaskme feishu setup`, or `justaskme feishu off`.",
        )
    })
}

/// Returns the app's name.
async fn ask_platform(api: &Api) -> Result<String, Error> {
    api.sign_in().await?;
    retry(|| api.endpoint()).await?;
    let bot = match api.bot().await {
        Err(error) if error.is_missing_bot() => return Err(error),
        // Cards do not need this call, so no other failure counts against the app.
        reply => reply.unwrap_or_default(),
    };
    if let Some(status) = bot["activate_status"].as_i64().filter(|it| *it != ENABLED) {
        return Err(Error::Local(Failure::new(
            "feishu_refused",
            format!("the Feishu app is not enabled (status {status})"),
            "In the developer console, publish a version and have it approved.",
        )));
    }
    let name = bot["app_name"].as_str().unwrap_or(&api.app.id);
    Ok(text::one_line(name))
}
