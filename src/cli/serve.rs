//! `justaskme serve`

use crate::env::Env;
use crate::error::Exit;
use crate::settings::Loaded;

pub fn run(env: &Env) -> anyhow::Result<Exit> {
    // First, so that the handshake is parsed while the rest is set up.
    let stdio = crate::mcp::Stdio::open()?;
    let loaded = Loaded::read(env);
    // All that a person reads from the server stands beside a question, so the locale has no say.
    if let Some(language) = loaded.settings.language.explicit() {
        language.set_for_person(true);
    }
    crate::logger::start(&loaded);
    crate::process::block_on(crate::mcp::serve(env.clone(), loaded, stdio))?;
    Ok(Exit::Done)
}
