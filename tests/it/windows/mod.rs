//! What only Windows does. The installer's share is in `setup::windows`.
//!
//! To run all tests from Linux, install MinGW and cargo-nextest, and make wine the target's runner:
//!
//! ```sh
//! cargo nextest run --target x86_64-pc-windows-gnu -- \
//!     --skip chinese_is_drawn --skip only_after_a_double_click \
//!     --skip hooks::chats --skip hooks::consent
//! ```
//!
//! Wine 8 cannot run those: its pseudo-console prints nothing, its `cmd` has no `CMDCMDLINE`, and
//! it has no Git. Its other quirks:
//!
//! - It lacks `bcryptprimitives.dll`. Put one that exports `ProcessPrng` in its `system32`.
//! - It reports success when asked for a symlink, but creates none.
//! - Two appends at once can overwrite each other, so `trimming_among_many_writers` can fail.
//! - Its child processes keep sockets and pipes open, so each test needs nextest's own process.
//! - Start `wineserver -p` first, and a Windows program that keeps wine's desktop open.

mod code_page;
mod programs;
mod script;
mod sharing;

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

/// Opens a file as many editors and scanners do: others may use it, but not rename or delete it.
pub fn hold(path: &Path) -> File {
    const SHARE_READ_AND_WRITE: u32 = 3;
    let mut options = File::options();
    options.read(true).share_mode(SHARE_READ_AND_WRITE);
    options.open(path).unwrap()
}
