//! A WebSocket, through the proxy if there is one.

use futures_util::SinkExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, client_async_tls_with_config};
use url::Url;

use super::http::TIMEOUT;
use super::proxy;
use crate::channels::chat::error::Error;
use crate::env::Env;
use crate::loopback::is_loopback;
use crate::wording::chat as words;

pub type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The address that a platform gave. It holds a secret, so clear text must stay on this machine.
pub fn address(given: &serde_json::Value) -> Result<Url, Error> {
    let is_private = |address: &Url| {
        let is_local = address.host_str().is_some_and(is_loopback);
        address.scheme() == "wss" || (address.scheme() == "ws" && is_local)
    };
    let address = given.as_str().and_then(|it| Url::parse(it).ok());
    (address.filter(is_private)).ok_or_else(|| Error::unreachable(words::no_socket_address()))
}

pub async fn open(
    env: &Env,
    address: &Url,
    most_bytes: usize,
    refusal: fn(tungstenite::Error) -> Error,
) -> Result<Stream, Error> {
    let handshake = async {
        let proxy = proxy::for_address(env, address)?;
        let tcp = proxy::connect(proxy.as_ref(), address).await;
        let tcp = tcp.map_err(|error| Error::unreachable(format_args!("{error:#}")))?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(most_bytes))
            .max_frame_size(Some(most_bytes));
        let opening = client_async_tls_with_config(address.as_str(), tcp, Some(config), None);
        opening.await.map(|(stream, _)| stream).map_err(refusal)
    };
    let stream = timeout(TIMEOUT, handshake).await;
    stream.map_err(|_| Error::unreachable(words::connecting_timed_out()))?
}

pub async fn send(stream: &mut Stream, message: Message) -> Result<(), Error> {
    let sent = timeout(TIMEOUT, stream.send(message)).await;
    let sent = sent.map_err(|_| Error::unreachable(words::sending_timed_out()))?;
    sent.map_err(Error::unreachable)
}
