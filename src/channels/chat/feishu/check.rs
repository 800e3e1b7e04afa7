//! Checking the set-up for `doctor`. It sends no message and opens no long connection.

use super::wire::{Api, App, explain, is_missing_bot, refused};
use super::{Error, FEISHU};
use crate::channels::chat::error::retry;
use crate::env::Env;
use crate::error::Failure;
use crate::settings::{Feishu, Loaded};
use crate::wording::{Text, feishu as words};
use crate::{process, text};

/// The `activate_status` of a bot that its organisation has enabled.
const ENABLED: i64 = 2;

/// A sentence if all is well, and `None` if nobody has set Feishu up. Blocks.
pub fn check(env: &Env) -> Result<Option<Text>, Error> {
    let settings = &Loaded::read(env).settings.feishu;
    let (Some(app), Some(receiver)) = (App::from_settings(settings), &settings.receiver) else {
        return incomplete(settings).map_or(Ok(None), |failure| Err(failure.into()));
    };
    super::read_settings(env)?;
    let api = Api::new(env, app)?;
    let name = process::block_on(ask_platform(&api)).map_err(Error::unreachable)??;
    let refusal = FEISHU.store(&env.data_dir()?).refusal();
    if let Some(refusal) = refusal.filter(|it| it.app_id == api.app.id && it.receiver == *receiver)
    {
        let last = explain(refused(refusal.code, refusal.message, None));
        let (message, fix) = (
            words::last_card_refused(last.message),
            words::then_test(last.fix),
        );
        return Err(Failure::new(last.code, message, fix).into());
    }
    Ok(Some(words::accepts_app(name)))
}

fn incomplete(settings: &Feishu) -> Option<Failure> {
    let parts = [
        ("feishu.app_id", settings.app_id.is_none()),
        ("feishu.app_secret", settings.app_secret.is_none()),
        ("feishu.receiver", settings.receiver.is_none()),
    ];
    let missing: Vec<_> = parts.iter().filter(|it| it.1).map(|it| it.0).collect();
    let message = match missing.as_slice() {
        [one] => words::lacks_one(one),
        [one, other] => words::lacks_two(one, other),
        _ => return None,
    };
    Some(Failure::new(
        "feishu_not_set_up",
        message,
        words::set_up_or_turn_off(),
    ))
}

/// Returns the app's name.
async fn ask_platform(api: &Api) -> Result<String, Error> {
    api.sign_in().await?;
    retry(|| api.endpoint()).await?;
    let bot = match api.bot().await {
        Err(error) if is_missing_bot(&error) => return Err(error),
        // Cards do not need this call, so no other failure counts against the app.
        reply => reply.unwrap_or_default(),
    };
    if let Some(status) = bot["activate_status"].as_i64().filter(|it| *it != ENABLED) {
        return Err(Error::Local(Failure::new(
            "feishu_refused",
            words::not_enabled(status),
            words::publish(),
        )));
    }
    let name = bot["app_name"].as_str().unwrap_or(&api.app.id);
    Ok(text::one_line(name))
}
