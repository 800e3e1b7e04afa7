//! The HTTP calls of one app, with its token and their retries.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::error::{is_stale_token, refused};
use super::{Error, event};
use crate::channels::chat::error::retry;
use crate::channels::chat::net::http::{Http, Response};
use crate::channels::chat::platform::Sent;
use crate::env::Env;
use crate::settings::{Feishu, Secret};
use crate::wording::chat as words;

const ENDPOINT_PATH: &str = "/callback/ws/endpoint";
const TOKEN_MARGIN_SECONDS: i64 = 300;

#[derive(Clone, Debug)]
pub struct App {
    pub base_url: String,
    pub id: String,
    pub secret: Secret,
}

impl App {
    pub fn from_settings(settings: &Feishu) -> Option<Self> {
        Some(Self {
            base_url: settings.base_url.clone(),
            id: settings.app_id.clone()?,
            secret: settings.app_secret.clone()?,
        })
    }
}

pub struct Api {
    pub app: App,
    pub(super) env: Env,
    http: Http,
    token: tokio::sync::Mutex<Option<Token>>,
}

struct Token {
    value: String,
    /// In Unix seconds, which go on counting while the machine sleeps.
    renew_at: i64,
}

impl Api {
    /// Connects to nothing yet.
    pub fn new(env: &Env, app: App) -> Result<Self, Error> {
        Ok(Self {
            http: Http::new(env, &app.base_url)?,
            env: env.clone(),
            token: tokio::sync::Mutex::default(),
            app,
        })
    }

    /// Proves the id and secret.
    pub async fn sign_in(&self) -> Result<(), Error> {
        retry(|| self.token()).await.map(drop)
    }

    pub async fn bot(&self) -> Result<Value, Error> {
        let reply = retry(|| self.call("GET", "/open-apis/bot/v3/info", None)).await?;
        Ok(reply["bot"].clone())
    }

    /// Where to open a long connection, and how to keep it. The address is a secret.
    pub async fn endpoint(&self) -> Result<Value, Error> {
        let body = json!({"AppID": self.app.id, "AppSecret": self.app.secret.expose()});
        let reply = self.exchange("POST", ENDPOINT_PATH, None, Some(&body));
        Ok(reply.await?["data"].clone())
    }

    /// The platform sends one message for each `key`, so a retry cannot double it.
    pub async fn send_message(
        &self,
        receiver: &str,
        (kind, content): (&str, String),
        key: &str,
    ) -> Result<Sent, Error> {
        let path = "/open-apis/im/v1/messages?receive_id_type=open_id";
        let body =
            json!({"receive_id": receiver, "msg_type": kind, "content": content, "uuid": key});
        let began = Timestamp::now().as_millisecond();
        let data = &self.call("POST", path, Some(&body)).await?["data"];
        let id = data["message_id"].as_str();
        let id = id.ok_or_else(|| Error::unreachable(words::no_message_id()))?;
        Ok(Sent {
            message_id: id.to_owned(),
            created_at: event::milliseconds(&data["create_time"]).unwrap_or(began),
        })
    }

    pub async fn patch_message(&self, message_id: &str, card: &Value) -> Result<(), Error> {
        let id: String = form_urlencoded::byte_serialize(message_id.as_bytes()).collect();
        let path = format!("/open-apis/im/v1/messages/{id}");
        let body = json!({"content": card.to_string()});
        self.call("PATCH", &path, Some(&body)).await.map(drop)
    }

    async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value, Error> {
        let attempt = || async {
            let token = self.token().await?;
            self.exchange(method, path, Some(&token), body).await
        };
        match attempt().await {
            Err(error) if is_stale_token(&error) => {
                *self.token.lock().await = None;
                attempt().await
            }
            other => other,
        }
    }

    async fn token(&self) -> Result<String, Error> {
        let mut held = self.token.lock().await;
        let now = Timestamp::now().as_second();
        if let Some(token) = held.as_ref().filter(|token| now < token.renew_at) {
            return Ok(token.value.clone());
        }
        let path = "/open-apis/auth/v3/tenant_access_token/internal";
        let body = json!({"app_id": self.app.id, "app_secret": self.app.secret.expose()});
        let reply = self.exchange("POST", path, None, Some(&body)).await?;
        let value = reply["tenant_access_token"].as_str();
        let value = value.ok_or_else(|| Error::unreachable(words::no_token()))?;
        let life = reply["expire"].as_i64().unwrap_or_default();
        *held = Some(Token {
            value: value.to_owned(),
            renew_at: (now - TOKEN_MARGIN_SECONDS).saturating_add(life),
        });
        Ok(value.to_owned())
    }

    async fn exchange(
        &self,
        method: &str,
        path: &str,
        token: Option<&str>,
        body: Option<&Value>,
    ) -> Result<Value, Error> {
        let (http, method, path) = (self.http.clone(), method.to_owned(), path.to_owned());
        let bearer = token.map(|token| format!("Bearer {token}"));
        let body = body.map(Value::to_string);
        let request = tokio::task::spawn_blocking(move || {
            let mut headers = vec![("content-type", "application/json; charset=utf-8")];
            headers.extend(bearer.as_deref().map(|bearer| ("authorization", bearer)));
            // The official SDKs always send this one.
            headers.extend((path == ENDPOINT_PATH).then_some(("locale", "zh")));
            http.request(&method, &path, &headers, body.as_deref())
        });
        let response = request.await.map_err(Error::unreachable)??;
        self.judge(response, token)
    }

    fn judge(&self, response: Response, token: Option<&str>) -> Result<Value, Error> {
        let Response {
            status,
            body,
            headers,
        } = response;
        let code = match (body["code"].as_i64(), status) {
            (Some(0), 200..300) => return Ok(body),
            (Some(code), ..500) if code != 0 => code,
            (_, 429) => 429,
            _ => return Err(Error::unreachable(words::http_status(status))),
        };
        // An error may quote the request.
        let secrets = [self.app.secret.expose()].into_iter().chain(token);
        let said = body["msg"].as_str().unwrap_or("no message").to_owned();
        let message = secrets.fold(said, |said, secret| said.replace(secret, crate::text::MASK));
        let reset = headers.get("x-ogw-ratelimit-reset");
        let seconds = reset.and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        Err(refused(
            code,
            message,
            seconds.map(|it| Duration::from_secs(it.into())),
        ))
    }
}
