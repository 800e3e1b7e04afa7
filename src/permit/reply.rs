//! What a reply to "may it run?" means.

use crate::question::{Answer, Status};

pub enum Consent {
    Allow {
        always: bool,
    },
    /// Holds what the model is told.
    Refuse(String),
}

/// `None` if nobody replied. Words beside a Yes may be a condition, which we cannot honour.
pub fn consent(answer: &Answer) -> Option<Consent> {
    let said = match (answer.confirmed, own_words(answer)) {
        (Some(true), _) if !answer.is_conditional_yes() => {
            let always = answer.always;
            return Some(Consent::Allow { always });
        }
        (Some(true), Some(words)) => format!(
            "Not done yet: the user said yes, but added words that may be a condition. Act on \
             them, then try again if it still applies. The user's words: {words}"
        ),
        (Some(false), Some(words)) => {
            format!("The user did not allow this, and it was not done. The user's words: {words}")
        }
        (None, Some(words)) if answer.status == Status::Declined => {
            format!("The user declined, and it was not done. The user's words: {words}")
        }
        (None, Some(words)) => format!(
            "Not done: the user replied in words, which are never a yes. Act on them. If they \
             want this done, try it again, and they will be asked again. The user's words: {words}"
        ),
        (Some(false), None) => "The user said no, and it was not done. Do not try again, and do \
             not do the same in another way."
            .into(),
        (None, None) if answer.status == Status::Declined => {
            "The user declined, and it was not done. Do not try again.".into()
        }
        (_, None) => return None,
    };
    Some(Consent::Refuse(said + answer.caveat()))
}

/// All that the person typed or attached.
pub fn own_words(answer: &Answer) -> Option<String> {
    let parts = [
        answer.free_text.clone(),
        answer.comments_in_words(),
        answer.attachments_in_words(),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join("\n"))
}
