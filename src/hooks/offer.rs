//! The guard's last resort: its card on the agent's own screen, and a code that the person sends back.
//!
//! The model is not given that card. So whoever knows the code has seen what would be lost, and only
//! the person can write a message of theirs into the host's record.

use crate::ask::random_hex;
use crate::env::Env;
use crate::hosts::turn::Turn;
use crate::permit::Review;
use crate::permit::once::{self, Permit, Stage};
use crate::question::fold;
use crate::wording::{Language, Part, Text, common, permit as words};

/// The card, if this turn could take its reply.
pub fn make(review: &Review, turn: &Turn, env: &Env) -> Option<Text> {
    turn.typed.as_ref()?;
    // A model may try again before the person has read the first card.
    let earlier = once::peek(&review.action, env);
    let code = match earlier
        .filter(|permit| permit.covers(review))
        .map(|permit| permit.stage)
    {
        Some(Stage::Offered { code }) => code,
        _ => new_code()?,
    };
    let mut lines = vec![review.title()];
    lines.extend(review.facts());
    lines.push(words::to_allow(reply(review, &code)));
    once::put(&review.action, review.shown(), Stage::Offered { code }, env)
        .then(|| common::lines(lines))
}

/// Whether the person's last message is the reply to this offer, and nothing else.
pub fn is_accepted(permit: &Permit, review: &Review, turn: &Turn, env: &Env) -> bool {
    let (Stage::Offered { code }, Some(typed), Some(time)) =
        (&permit.stage, &turn.typed, turn.prompted_at)
    else {
        return false;
    };
    let (reply, plain) = (reply(review, code), |text: &str| {
        let text = fold(text).replace(char::is_whitespace, "");
        text.trim_end_matches(['.', '。', '!']).to_owned()
    });
    let is_reply = |language| plain(&reply.to(language)) == plain(typed);
    (is_reply(Language::English) || is_reply(Language::Chinese))
        && time >= permit.since
        && once::is_recent(time, env.long_wait(once::LIFETIME))
}

/// Where a Yes needs a word, that word takes the place of "allow".
fn reply(review: &Review, code: &str) -> Text {
    let word = review.word().map_or_else(words::allow, Text::verbatim);
    Text::each(|language| format!("{} {code}", word.to(language)))
}

/// Digits, which need no change of input method.
fn new_code() -> Option<String> {
    let random = u32::from_str_radix(&random_hex(4).ok()?, 16).ok()?;
    Some((1000 + random % 9000).to_string())
}
