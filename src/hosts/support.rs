//! All that we know of one host.

use super::forms::{AcpDialect, McpClient};
use crate::doctor::checks::Checks;
use crate::setup::host::Host;

pub struct Support {
    /// For install, migrate, uninstall and restore.
    pub host: Host,
    /// For `doctor`.
    pub checks: &'static dyn Checks,
    /// For `serve`.
    pub client: McpClient,
    /// For `acp`.
    pub dialect: Option<AcpDialect>,
}
