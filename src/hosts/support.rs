//! All that we know of one host.

use crate::doctor::checks::Checks;
use crate::setup::host::Host;

pub struct Support {
    /// For install, migrate, uninstall and restore.
    pub host: Host,
    /// For `doctor`.
    pub checks: &'static dyn Checks,
}
