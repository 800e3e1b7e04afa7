//! The proxy that the variables name, and a TCP stream through it.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::Matcher;
use tokio::net::TcpStream;
use tower_service::Service;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};
use url::Url;

use crate::env::Env;
use crate::error::Failure;
use crate::loopback::is_loopback;
use crate::wording::chat as words;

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
    let Some((name, value)) = named.filter(|_| !is_exempt(env, address)) else {
        return Ok(None);
    };
    let usable = Proxy::new(value).ok().filter(|proxy| {
        use ProxyProtocol::{Http, Socks5, Socks5h};
        matches!(proxy.protocol(), Http | Socks5 | Socks5h)
    });
    // The value may hold a password, so the message leaves it out.
    let bad = || {
        Failure::new(
            "bad_proxy",
            words::bad_proxy(name),
            words::correct_proxy(name, host),
        )
    };
    let proxy = usable.ok_or_else(bad)?;
    // What travels in the clear must not leave the machine.
    Ok((is_encrypted || is_loopback(proxy.host())).then_some(proxy))
}

fn is_exempt(env: &Env, address: &Url) -> bool {
    let list = env
        .var("no_proxy")
        .or(env.var("NO_PROXY"))
        .unwrap_or_default();
    // Only the verdict on the list is wanted, so any proxy will do.
    let matcher = Matcher::builder()
        .all("proxy")
        .no(list.replace("*.", "."))
        .build();
    list == "*" || target(address).is_ok_and(|target| matcher.intercept(&target).is_none())
}

fn target(address: &Url) -> anyhow::Result<Uri> {
    let (host, port) = (address.host_str(), address.port_or_known_default());
    Ok(format!("http://{}:{}", host.unwrap_or_default(), port.unwrap_or(0)).parse()?)
}

fn bare(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

pub async fn connect(proxy: Option<&Proxy>, address: &Url) -> anyhow::Result<TcpStream> {
    let (target, mut direct) = (target(address)?, HttpConnector::new());
    direct.set_nodelay(true);
    let Some(proxy) = proxy else {
        return Ok(direct.call(target).await?.into_inner());
    };
    let server = format!("http://{}:{}", proxy.host(), proxy.port()).parse()?;
    let login = (proxy.username()).map(|user| (user, proxy.password().unwrap_or_default()));
    let stream = if proxy.protocol() == ProxyProtocol::Http {
        let mut tunnel = Tunnel::new(server, direct);
        if let Some((user, password)) = login {
            let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
            tunnel = tunnel.with_auth(format!("Basic {encoded}").parse()?);
        }
        tunnel.call(target).await?
    } else {
        let mut socks = SocksV5::new(server, direct);
        if let Some((user, password)) = login {
            socks = socks.with_auth(user.into(), password.into());
        }
        socks.call(target).await?
    };
    Ok(stream.into_inner())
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
        let variables = [("HTTPS_PROXY", "own"), ("NO_PROXY", "*.lan, Chat.test")];
        let is_direct = |address| chosen(&variables, address).unwrap().is_none();
        assert!(is_direct("https://chat.test") && is_direct("https://open.chat.test"));
        assert!(is_direct("wss://chat.lan") && !is_direct("https://groupchat.test"));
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
