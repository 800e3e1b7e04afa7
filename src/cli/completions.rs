//! `justaskme completions`

use super::output::emit;
use crate::error::Exit;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Exit {
    // Generating straight to stdout panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::help::in_english(),
        "justaskme",
        &mut script,
    );
    emit(String::from_utf8_lossy(&script).trim_end());
    Exit::Done
}
