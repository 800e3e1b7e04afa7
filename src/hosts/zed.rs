//! Zed. Its users add the server by hand, so we know it only as a client.

use super::prelude::*;

pub const CLIENT: McpClient = McpClient::new("Zed", |it| it == "zed", Always(UNDER_A_MINUTE));
