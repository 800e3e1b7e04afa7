//! Blocking HTTP whose replies are JSON, whatever their status.

use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};
use url::Url;

use super::proxy;
use crate::channels::chat::Error;
use crate::env::Env;

/// A server that says nothing for this long counts as down.
pub const TIMEOUT: Duration = Duration::from_secs(8);
const LONGEST_REPLY: u64 = 1 << 20;

#[derive(Clone)]
pub struct Http {
    agent: ureq::Agent,
    base: String,
}

pub struct Response {
    pub status: u16,
    /// Null unless it is JSON.
    pub body: Value,
    pub headers: HeaderMap,
}

impl Http {
    pub fn new(env: &Env, base: &str) -> Result<Self, Error> {
        #[expect(
            deprecated,
            reason = "no post-quantum exchange, but small and easy to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        // An error only says that it is installed already.
        let _ = provider.install_default();
        let address = Url::parse(base).map_err(Error::unreachable)?;
        let config = ureq::Agent::config_builder()
            .proxy(proxy::for_address(env, &address)?)
            .http_status_as_error(false)
            // A redirect would take the secret somewhere that the user did not name.
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT))
            .user_agent(format!("justaskme/{}", crate::VERSION));
        Ok(Self {
            agent: config.build().new_agent(),
            base: base.trim_end_matches('/').to_owned(),
        })
    }

    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: Option<&str>,
    ) -> Result<Response, Error> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::unreachable(format_args!("{}: {cause}", self.base))
        };
        let start = Request::builder().method(method);
        let request =
            (headers.iter()).fold(start, |request, &(name, value)| request.header(name, value));
        let request = request.uri(format!("{}{path}", self.base));
        let sent = match body {
            Some(body) => request.body(body).map(|it| self.agent.run(it)),
            None => request.body(()).map(|it| self.agent.run(it)),
        };
        let mut response = sent.map_err(|e| failed(&e))?.map_err(|e| failed(&e))?;
        let reader = response.body_mut().with_config().limit(LONGEST_REPLY);
        let bytes = reader.read_to_vec().map_err(|e| failed(&e))?;
        Ok(Response {
            status: response.status().as_u16(),
            body: serde_json::from_slice(&bytes).unwrap_or_default(),
            headers: response.headers().clone(),
        })
    }
}
