//! The idle time of an X server on this machine. The connection is ours, as X clients block, and
//! find the cookie through this process's variables, which may not be the person's.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use x11rb_protocol::connect::Connect;
use x11rb_protocol::protocol::{screensaver, xproto};
use x11rb_protocol::x11_utils::{ReplyRequest, TryParse};

use crate::env::Env;

const COOKIE: &[u8] = b"MIT-MAGIC-COOKIE-1";

pub async fn idle_time(env: &Env) -> Option<Duration> {
    // Xwayland sees only what is typed into X programs.
    env.var_os("WAYLAND_DISPLAY").is_none().then_some(())?;
    let display = env.var("DISPLAY")?.trim_start_matches("unix");
    let number: u16 = display.strip_prefix(':')?.split('.').next()?.parse().ok()?;
    let file = (env.path("XAUTHORITY")).or_else(|| Some(env.home().ok()?.join(".Xauthority")));
    let file = file.and_then(|path| crate::disk::read_optional(&path).ok()?);
    // The host name in an entry is often out of date, so each for this number gets a try.
    for cookie in cookies(&file.unwrap_or_default(), number).chain([&[][..]]) {
        if let Some(idle) = query(number, cookie).await {
            return Some(idle);
        }
    }
    None
}

/// An entry is two bytes of address family, and four fields that each start with their length.
fn cookies(mut file: &[u8], number: u16) -> impl Iterator<Item = &[u8]> {
    let entries = std::iter::from_fn(move || {
        file.split_off(..2)?;
        let mut field = || {
            let length = u16::from_be_bytes(*file.split_off(..2)?.first_chunk()?);
            file.split_off(..usize::from(length))
        };
        Some([field()?, field()?, field()?, field()?])
    });
    entries.filter_map(move |[_host, display, kind, cookie]| {
        let is_ours = display.is_empty() || display == number.to_string().as_bytes();
        (is_ours && kind == COOKIE).then_some(cookie)
    })
}

async fn query(number: u16, cookie: &[u8]) -> Option<Duration> {
    let socket = format!("/tmp/.X11-unix/X{number}");
    let server = &mut UnixStream::connect(socket).await.ok()?;
    let kind = if cookie.is_empty() { cookie } else { COOKIE };
    let (mut connect, greeting) = Connect::with_authorization(kind.into(), cookie.into());
    server.write_all(&greeting).await.ok()?;
    let mut is_done = false;
    while !is_done {
        let length = server.read_exact(connect.buffer()).await.ok()?;
        is_done = connect.advance(length);
    }
    let drawable = connect.into_setup().ok()?.roots.first()?.root;
    let name = screensaver::X11_EXTENSION_NAME.as_bytes().into();
    let extension = exchange(server, xproto::QueryExtensionRequest { name }, 0).await?;
    let opcode = extension.present.then_some(extension.major_opcode)?;
    let info = exchange(server, screensaver::QueryInfoRequest { drawable }, opcode).await?;
    Some(Duration::from_millis(info.ms_since_user_input.into()))
}

/// For a request whose reply has the smallest size.
async fn exchange<R: ReplyRequest>(
    to: &mut UnixStream,
    request: R,
    opcode: u8,
) -> Option<R::Reply> {
    to.write_all(&request.serialize(opcode).0).await.ok()?;
    let mut reply = [0; 32];
    to.read_exact(&mut reply).await.ok()?;
    Some(R::Reply::try_parse(&reply).ok()?.0)
}
