//! Reading and writing receipts, journals and the manifests of backups.
//!
//! A record that lies in the home folder names what else is there relative to it. So it stays true
//! when the home is moved, and its copy in a copied home never leads back to the first one.

use std::io;
use std::path::{Path, PathBuf};

use crate::disk::record::{self, Record, Stored};
use crate::disk::{self, Node};
use crate::env::Env;
use crate::error::Failure;
use crate::wording::{Text, files as words};

pub trait HasPaths: Record + Clone {
    /// Replaces each of its paths.
    fn map_paths(&mut self, map: &impl Fn(&Path) -> PathBuf);
}

pub struct HomeRelative {
    home: PathBuf,
    /// `home` with links followed.
    real_home: PathBuf,
    /// Whether the records move with the home.
    is_inside: bool,
}

impl HomeRelative {
    /// For the records that are kept in `folder`.
    pub fn new(home: &Path, folder: &Path) -> Self {
        let real_home = disk::resolve(home).unwrap_or_else(|_| home.to_owned());
        Self {
            is_inside: folder.starts_with(home) || folder.starts_with(&real_home),
            home: home.to_owned(),
            real_home,
        }
    }

    pub fn of_data_dir(env: &Env) -> Result<Self, Failure> {
        Ok(Self::new(&env.home()?, &env.data_dir()?))
    }

    /// The path as it is stored.
    pub fn shorten<'a>(&self, path: &'a Path) -> &'a Path {
        let inside = path.strip_prefix(&self.real_home);
        let inside = inside.or_else(|_| path.strip_prefix(&self.home));
        inside.ok().filter(|_| self.is_inside).unwrap_or(path)
    }

    pub fn encode(&self, record: &impl HasPaths) -> io::Result<Vec<u8>> {
        let mut record = record.clone();
        record.map_paths(&|path| self.shorten(path).to_owned());
        record::encode(&record)
    }

    /// A record as a file to be written near `path`.
    pub fn file(&self, record: &impl HasPaths, path: &Path) -> Result<Node, Failure> {
        let bytes = self.encode(record).map(Node::file);
        bytes.map_err(|error| disk::Action::Write.failed(path, &error))
    }

    pub fn read<T: HasPaths>(&self, path: &Path) -> Stored<T> {
        self.lengthen(record::read(path))
    }

    pub fn decode<T: HasPaths>(&self, bytes: &[u8]) -> Stored<T> {
        self.lengthen(record::decode(bytes))
    }

    fn lengthen<T: HasPaths>(&self, mut stored: Stored<T>) -> Stored<T> {
        if let Stored::Found(record) = &mut stored {
            record.map_paths(&|path| self.real_home.iter().chain(path).collect());
        }
        stored
    }
}

/// A record that a command cannot do without, if it is there.
pub fn usable<T>(stored: Stored<T>, path: &Path, fix: Text) -> Result<Option<T>, Failure> {
    match stored {
        Stored::Found(record) => Ok(Some(record)),
        Stored::Missing => Ok(None),
        Stored::Newer(format) => Err(record::newer_format(path, format)),
        Stored::Damaged(cause) => Err(damaged(path, &cause, fix)),
    }
}

/// Explains a record that would not open. One that cannot be read may well be sound.
pub fn damaged(path: &Path, cause: &str, fix: Text) -> Failure {
    match disk::read_optional(path) {
        Err(error) => disk::Action::Read.failed(path, &error),
        Ok(_) => Failure::new("damaged", words::damaged(path.display(), cause), fix),
    }
}
