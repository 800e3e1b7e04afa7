//! Who may use the standing page. Nothing here is ever written to a file.
//!
//! The token is printed for the person. A browser that we open gets a pass instead.

use std::sync::Mutex;

use axum::http::{HeaderMap, header};
use serde::{Deserialize, Serialize};

use super::random_key;
use crate::channels::page::pass::{Admitted, Pass};
use crate::channels::page::port::is_same_secret;
use crate::error::Failure;
use crate::process::lock;

pub struct Access {
    token: String,
    /// Once a browser has opened the token, that browser's history holds it.
    first_browser: Pass,
    /// Each with its key.
    passes: Mutex<Vec<(String, Pass)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Keys {
    pub token: String,
    pub pass: String,
}

impl Access {
    pub fn new() -> Result<Self, Failure> {
        Ok(Self {
            token: random_key()?,
            first_browser: Pass::lasting(random_key()?),
            passes: Mutex::default(),
        })
    }

    /// The token, and a new pass.
    pub fn keys(&self) -> Result<Keys, Failure> {
        let (pass, token) = (random_key()?, self.token.clone());
        lock(&self.passes).push((pass.clone(), Pass::new(random_key()?)));
        Ok(Keys { token, pass })
    }

    /// `key` is the first part of the request's path.
    pub fn admit(&self, key: &str, headers: &HeaderMap) -> Option<Admitted> {
        if is_same_secret(key, &self.token) {
            let accepted = headers.get(header::ACCEPT).map(|it| it.as_bytes());
            let is_browser = accepted.is_some_and(|it| it.starts_with(b"text/html"));
            return match self.first_browser.is_free() && !is_browser {
                true => Some(Admitted::default()),
                false => self
                    .first_browser
                    .admit(key, headers)
                    .or(Some(Admitted::GUEST)),
            };
        }
        let passes = lock(&self.passes);
        let (_, pass) = passes.iter().find(|it| is_same_secret(key, &it.0))?;
        pass.admit(key, headers)
    }
}
