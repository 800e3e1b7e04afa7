//! Who may use the standing page. Nothing here is ever written to a file.
//!
//! The token is printed for the person. A browser that we open gets a pass instead.

use std::sync::Mutex;

use axum::http::HeaderMap;
use serde::{Deserialize, Serialize};

use super::random_key;
use crate::channels::page::pass::{Admitted, Pass};
use crate::channels::page::port::is_same_secret;
use crate::error::Failure;
use crate::process::lock;

pub struct Access {
    token: String,
    /// Each with its key.
    passes: Mutex<Vec<(String, Pass)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Keys {
    pub token: String,
    pub pass: String,
}

impl Access {
    pub fn new(token: String) -> Self {
        let passes = Mutex::default();
        Self { token, passes }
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
            return Some(Admitted::default());
        }
        let passes = lock(&self.passes);
        let (_, pass) = passes.iter().find(|it| is_same_secret(key, &it.0))?;
        pass.admit(key, headers)
    }
}
