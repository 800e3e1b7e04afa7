//! The proxy that the variables name, and a TCP stream through it.

use std::io;
use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use ureq::{Proxy, ProxyProtocol};
use url::Url;

use crate::env::Env;
use crate::error::Failure;

const LONGEST_REPLY: usize = 16 * 1024;

pub fn for_address(env: &Env, address: &Url) -> Result<Option<Proxy>, Failure> {
    let host = bare(address.host_str().unwrap_or_default());
    let is_encrypted = matches!(address.scheme(), "https" | "wss");
    let own = if is_encrypted {
        ["https_proxy", "HTTPS_PROXY"]
    } else {
        ["http_proxy", "HTTP_PROXY"]
    };
    let mut names = own.into_iter().chain(["all_proxy", "ALL_PROXY"]);
    let named = names.find_map(|name| Some((name, env.var(name)?)));
    let Some((name, value)) = named.filter(|_| !is_exempt(env, host)) else {
        return Ok(None);
    };
    let usable = Proxy::new(value).ok().filter(|proxy| {
        use ProxyProtocol::{Http, Socks5, Socks5h};
        matches!(proxy.protocol(), Http | Socks5 | Socks5h)
    });
    // The value may hold a password, so the message leaves it out.
    let proxy = usable.ok_or_else(|| {
        Failure::new(
            "bad_proxy",
            format!("{name} is not an http:// or socks5:// address"),
            format!("Correct {name}, or list {host} in NO_PROXY."),
        )
    })?;
    // What travels in the clear must not leave the machine.
    Ok((is_encrypted || is_loopback(proxy.host())).then_some(proxy))
}

fn is_exempt(env: &Env, host: &str) -> bool {
    let list = env.var("no_proxy").or(env.var("NO_PROXY"));
    let list = list.unwrap_or_default().to_ascii_lowercase();
    list.split(',').map(str::trim).any(|entry| {
        let domain = entry.trim_start_matches(['*', '.']);
        entry == "*" || host == bare(domain) || host.ends_with(&format!(".{domain}"))
    })
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || bare(host).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn bare(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

pub async fn connect(proxy: Option<&Proxy>, address: &Url) -> io::Result<TcpStream> {
    let host = address.host_str().unwrap_or_default();
    let port = address.port_or_known_default().unwrap_or_default();
    let Some(proxy) = proxy else {
        return TcpStream::connect((bare(host), port)).await;
    };
    let mut stream = TcpStream::connect((bare(proxy.host()), proxy.port())).await?;
    let login = (proxy.username()).map(|user| (user, proxy.password().unwrap_or_default()));
    match proxy.protocol() {
        ProxyProtocol::Http => http_tunnel(&mut stream, &format!("{host}:{port}"), login).await?,
        _ => socks_tunnel(&mut stream, bare(host), port, login).await?,
    }
    Ok(stream)
}

type Login<'a> = Option<(&'a str, &'a str)>;

async fn http_tunnel(stream: &mut TcpStream, target: &str, login: Login<'_>) -> io::Result<()> {
    let authorization = login.map_or(String::new(), |(user, password)| {
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        format!("Proxy-Authorization: Basic {encoded}\r\n")
    });
    let request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{authorization}\r\n");
    stream.write_all(request.as_bytes()).await?;
    // A byte at a time: whatever follows the blank line belongs to the tunnel.
    let mut reply = Vec::new();
    while !reply.ends_with(b"\r\n\r\n") && reply.len() < LONGEST_REPLY {
        reply.push(stream.read_u8().await?);
    }
    match String::from_utf8_lossy(&reply).split_whitespace().nth(1) {
        Some(status) if status.starts_with('2') => Ok(()),
        status => Err(refusal(status.unwrap_or("no status"))),
    }
}

/// RFC 1928, with the login of RFC 1929.
async fn socks_tunnel(
    stream: &mut TcpStream,
    host: &str,
    port: u16,
    login: Login<'_>,
) -> io::Result<()> {
    let counted = |text: &str| {
        let length = u8::try_from(text.len()).map_err(io::Error::other)?;
        io::Result::Ok([&[length], text.as_bytes()].concat())
    };
    let methods: &[u8] = login.map_or(&[5, 1, 0], |_| &[5, 2, 0, 2]);
    stream.write_all(methods).await?;
    match (stream.read_u16().await?.to_be_bytes(), login) {
        ([5, 0], _) => {}
        ([5, 2], Some((user, password))) => {
            let request = [vec![1], counted(user)?, counted(password)?].concat();
            stream.write_all(&request).await?;
            if stream.read_u16().await?.to_be_bytes()[1] != 0 {
                return Err(refusal("wrong login"));
            }
        }
        _ => return Err(refusal("it wants a login")),
    }
    let request = [&[5, 1, 0, 3], &*counted(host)?, &port.to_be_bytes()].concat();
    stream.write_all(&request).await?;
    let address_length = match stream.read_u32().await?.to_be_bytes() {
        [5, 0, _, 1] => 4,
        [5, 0, _, 4] => 16,
        [5, 0, _, 3] => stream.read_u8().await?.into(),
        [_, code, ..] => return Err(refusal(&format!("code {code}"))),
    };
    stream.read_exact(&mut vec![0; address_length + 2]).await?;
    Ok(())
}

fn refusal(why: &str) -> io::Error {
    io::Error::other(format!("the proxy refused ({why})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(variables: &[(&str, &str)], address: &str) -> Result<Option<String>, Failure> {
        let env = Env::new(variables.iter().copied(), "work".into());
        let proxy = for_address(&env, &address.parse().unwrap())?;
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_variable_of_the_scheme_beats_all_proxy() {
        let variables = [("ALL_PROXY", "socks5://all"), ("HTTPS_PROXY", "own:8080")];
        let host = |variables| chosen(variables, "wss://a.test").unwrap();
        assert_eq!(host(&variables).as_deref(), Some("own"));
        assert_eq!(host(&variables[..1]).as_deref(), Some("all"));
    }

    #[test]
    fn no_proxy_covers_a_domain_and_those_under_it() {
        let variables = [("HTTPS_PROXY", "own"), ("NO_PROXY", "x, Chat.test")];
        let is_direct = |address| chosen(&variables, address).unwrap().is_none();
        assert!(is_direct("https://chat.test") && is_direct("https://open.chat.test"));
        assert!(!is_direct("https://groupchat.test"));
    }

    #[test]
    fn clear_text_never_goes_to_a_proxy_on_another_machine() {
        let variables = [("HTTP_PROXY", "http://far.test")];
        assert_eq!(chosen(&variables, "http://127.0.0.1:1").unwrap(), None);
    }

    #[test]
    fn an_unusable_proxy_is_named_without_its_password() {
        let variables = [("HTTPS_PROXY", "ftp://me:hunter2@far.test")];
        let failure = chosen(&variables, "https://a.test").unwrap_err();
        let message = failure.message.english().to_uppercase();
        assert!(message.contains("HTTPS_PROXY") && !message.contains("HUNTER2"));
    }
}
