//! What only Windows does. The installer's share is in `setup::windows`.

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
