//! HTTP calls whose replies are read whatever their status.

use std::io::Read;
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};
use ureq::unversioned::multipart;
use url::Url;

use super::proxy;
use crate::channels::chat::error::Error;
use crate::env::Env;
use crate::picture::{self, Picture};
use crate::text;

/// A server that says nothing for this long counts as down.
pub const TIMEOUT: Duration = Duration::from_secs(8);
/// For a call that carries a picture.
pub const TRANSFER_TIMEOUT: Duration = Duration::from_secs(60);
/// One more than a picture may have, so that a larger one is known as such.
const LONGEST_REPLY: u64 = picture::MOST_BYTES as u64 + 1;

#[derive(Clone)]
pub struct Http {
    agent: ureq::Agent,
    base: String,
}

#[derive(Clone)]
pub struct Call {
    method: &'static str,
    path: String,
    headers: Vec<(&'static str, String)>,
    body: Option<Vec<u8>>,
    timeout: Duration,
}

pub struct Response {
    pub status: u16,
    /// Null unless it is JSON.
    pub body: Value,
    pub bytes: Vec<u8>,
    headers: HeaderMap,
}

impl Call {
    pub fn get(path: impl Into<String>) -> Self {
        Self {
            method: "GET",
            path: path.into(),
            headers: Vec::new(),
            body: None,
            timeout: TIMEOUT,
        }
    }

    pub fn post(path: impl Into<String>, media_type: &str, body: Vec<u8>) -> Self {
        Self {
            method: "POST",
            body: Some(body),
            ..Self::get(path).header("content-type", media_type)
        }
    }

    pub fn json(path: impl Into<String>, body: &Value) -> Self {
        let bytes = body.to_string().into_bytes();
        Self::post(path, "application/json; charset=utf-8", bytes)
    }

    pub fn form(path: impl Into<String>, fields: &[(&str, &str)]) -> Self {
        let mut body = form_urlencoded::Serializer::new(String::new());
        let bytes = body.extend_pairs(fields).finish().into_bytes();
        Self::post(path, "application/x-www-form-urlencoded", bytes)
    }

    /// A form with a picture in the field `name`.
    pub fn upload(
        path: impl Into<String>,
        fields: &[(&str, &str)],
        name: &str,
        picture: &Picture,
    ) -> Result<Self, Error> {
        let format = picture.format();
        let file = multipart::Part::bytes(picture.bytes())
            .file_name(&format!("picture.{}", format.extension()))
            .mime_str(format.media_type())
            .map_err(Error::unreachable)?;
        let mut form = multipart::Form::new();
        for (key, value) in fields {
            form = form.text(key, value);
        }
        // Read out at once, because a call may be sent twice and a form only once.
        let (mut form, mut body) = (form.part(name, file), Vec::new());
        form.read_to_end(&mut body).map_err(Error::unreachable)?;
        let media_type = format!("multipart/form-data; boundary={}", form.boundary());
        Ok(Self::post(path, &media_type, body).within(TRANSFER_TIMEOUT))
    }

    pub fn is_get(&self) -> bool {
        self.body.is_none()
    }

    pub fn method(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

impl Response {
    /// The value of a header that counts seconds.
    pub fn seconds(&self, header: &str) -> Option<Duration> {
        let seconds: u32 = self.headers.get(header)?.to_str().ok()?.parse().ok()?;
        Some(Duration::from_secs(seconds.into()))
    }
}

/// A server's message may quote the request.
pub fn masked<'a>(message: &str, secrets: impl IntoIterator<Item = &'a str>) -> String {
    let mask = |said: String, secret| said.replace(secret, text::MASK);
    secrets.into_iter().fold(message.to_owned(), mask)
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
            .user_agent(format!("justaskme/{}", crate::VERSION));
        Ok(Self {
            agent: config.build().new_agent(),
            base: base.trim_end_matches('/').to_owned(),
        })
    }

    /// Dropping it leaves the call to end by itself.
    pub async fn send(&self, call: Call) -> Result<Response, Error> {
        let http = self.clone();
        let sent = tokio::task::spawn_blocking(move || http.send_blocking(call));
        sent.await.map_err(Error::unreachable)?
    }

    pub fn send_blocking(&self, call: Call) -> Result<Response, Error> {
        // A path may hold a secret.
        let failed = |cause: &dyn std::fmt::Display| {
            let cause = masked(&cause.to_string(), [call.path.as_str()]);
            Error::unreachable(format_args!("{}: {cause}", self.base))
        };
        let start = Request::builder().method(call.method);
        let request =
            (call.headers.iter()).fold(start, |it, (name, value)| it.header(*name, value));
        let request = request.uri(format!("{}{}", self.base, call.path));
        let sent = match call.body {
            Some(body) => request.body(body).map(|it| self.run(it, call.timeout)),
            None => request.body(()).map(|it| self.run(it, call.timeout)),
        };
        let response = sent.map_err(|e| failed(&e))?.map_err(|e| failed(&e))?;
        let (head, body) = response.into_parts();
        let (mut reader, mut bytes) = (body.into_reader().take(LONGEST_REPLY), Vec::new());
        reader.read_to_end(&mut bytes).map_err(|e| failed(&e))?;
        Ok(Response {
            status: head.status.as_u16(),
            body: crate::json_lines::parse(&bytes).unwrap_or_default(),
            bytes,
            headers: head.headers,
        })
    }

    fn run(
        &self,
        request: Request<impl ureq::AsSendBody>,
        timeout: Duration,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let request = self.agent.configure_request(request);
        (self.agent).run(request.timeout_global(Some(timeout)).build())
    }
}
