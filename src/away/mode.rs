//! What `justaskme away` was last told. Unlike a setting, it reaches running servers.

use serde::{Deserialize, Serialize};

use crate::disk::record::Record;
use crate::disk::{Item, StoredFile};
use crate::env::Env;
use crate::error::Failure;

const FILE: StoredFile<Override> = StoredFile::named("away.json");
pub const STORED: &[Item] = &[FILE.item()];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    On,
    Off,
    Auto,
}

#[derive(Serialize, Deserialize)]
struct Override {
    away: Mode,
}

impl Record for Override {
    const VERSION: u32 = 1;
}

impl Mode {
    pub fn read(env: &Env) -> Self {
        let stored = env.data_dir().ok().and_then(|folder| FILE.read(&folder));
        stored.map_or(Self::Auto, |stored| stored.away)
    }

    /// When the person said that they are away, if that still holds.
    pub(super) fn on_since(env: &Env) -> Option<std::time::SystemTime> {
        let since = FILE.written_at(&env.data_dir().ok()?);
        since.filter(|_| Self::read(env) == Self::On)
    }

    /// `Auto` is stored as no file.
    pub fn store(self, env: &Env) -> Result<(), Failure> {
        match self {
            Self::Auto => FILE.remove(&env.data_dir()?),
            away => FILE.write(&env.data_dir()?, &Override { away }),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn version_1_opens_whole() {
        crate::disk::record::assert_opens_whole::<super::Override>("away-1.json");
    }
}
