//! What lies at a path, held in memory: a file, a link, or a folder with all that is in it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::hash::sha256_hex;
use crate::wording::files::{self as words, Cause};

/// Two nodes are equal when their contents are; permissions do not count.
#[derive(Clone, Debug)]
pub enum Node {
    File {
        bytes: Bytes,
        /// Unix permissions. `None` leaves them to the umask.
        mode: Option<u32>,
        /// Where it was read. A copy takes its extended attributes and ACL from there.
        model: Option<PathBuf>,
    },
    Link(PathBuf),
    Folder {
        children: BTreeMap<OsString, Node>,
        mode: Option<u32>,
        model: Option<PathBuf>,
    },
}

/// A file's content, which may at the same time be the text of a parsed document.
#[derive(Clone)]
pub struct Bytes(pub Arc<dyn AsRef<[u8]> + Send + Sync>);

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl std::fmt::Debug for Bytes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.escape_ascii())
    }
}

impl Eq for Node {}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { bytes: a, .. }, Self::File { bytes: b, .. }) => **a == **b,
            (Self::Link(a), Self::Link(b)) => a == b,
            (Self::Folder { children: a, .. }, Self::Folder { children: b, .. }) => a == b,
            _ => false,
        }
    }
}

impl Node {
    pub fn file(bytes: impl AsRef<[u8]>) -> Self {
        Self::sharing(Bytes(Arc::new(bytes.as_ref().to_vec())))
    }

    pub fn sharing(bytes: Bytes) -> Self {
        let (mode, model) = (None, None);
        Self::File { bytes, mode, model }
    }

    /// Sets the mode of a file.
    pub fn with_mode(mut self, wanted: Option<u32>) -> Self {
        if let Self::File { mode, .. } = &mut self {
            *mode = wanted;
        }
        self
    }

    fn empty_folder() -> Self {
        Self::Folder {
            children: BTreeMap::new(),
            mode: None,
            model: None,
        }
    }

    /// A folder of these nodes, each at its relative path.
    pub fn folder<P: AsRef<Path>>(contents: impl IntoIterator<Item = (P, Self)>) -> Self {
        let mut folder = Self::empty_folder();
        for (path, node) in contents {
            folder.insert(path.as_ref(), node);
        }
        folder
    }

    /// Follows no link. `None` when nothing is there.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let Some(metadata) = super::found(fs::symlink_metadata(path))? else {
            return Ok(None);
        };
        if metadata.is_symlink() {
            return Ok(Some(Self::Link(fs::read_link(path)?)));
        }
        let (mode, model) = (mode_of(&metadata), Some(path.to_owned()));
        if metadata.is_file() {
            let bytes = Bytes(Arc::new(super::patiently(|| fs::read(path))?));
            return Ok(Some(Self::File { bytes, mode, model }));
        }
        if !metadata.is_dir() {
            return Err(io::Error::other(Cause(words::neither_file_nor_folder())));
        }
        let mut children = BTreeMap::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if let Some(child) = Self::read(&entry.path())? {
                children.insert(entry.file_name(), child);
            }
        }
        Ok(Some(Self::Folder {
            children,
            mode,
            model,
        }))
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::File { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = (&OsStr, &Self)> {
        let children = match self {
            Self::Folder { children, .. } => Some(children),
            _ => None,
        };
        let children = children.into_iter().flatten();
        children.map(|(name, child)| (name.as_os_str(), child))
    }

    pub fn get(&self, relative: impl AsRef<Path>) -> Option<&Self> {
        let mut names = relative.as_ref().iter();
        names.try_fold(self, |node, name| match node {
            Self::Folder { children, .. } => children.get(name),
            _ => None,
        })
    }

    /// Puts `node` at `relative`, turning what is on the way into folders.
    pub fn insert(&mut self, relative: &Path, node: Self) {
        let mut names = relative.iter();
        let Some(name) = names.next() else {
            *self = node;
            return;
        };
        if !matches!(self, Self::Folder { .. }) {
            *self = Self::empty_folder();
        }
        if let Self::Folder { children, .. } = self {
            let child = children.entry(name.to_owned());
            child
                .or_insert_with(Self::empty_folder)
                .insert(names.as_path(), node);
        }
    }

    /// Every file in this node, which lies at `path`.
    pub fn files(&self, path: &Path) -> Vec<(PathBuf, &[u8])> {
        match self.bytes() {
            Some(bytes) => vec![(path.to_owned(), bytes)],
            None => (self.children())
                .flat_map(|(name, child)| child.files(&path.join(name)))
                .collect(),
        }
    }

    /// Equal for equal nodes. For a file it is the SHA-256 of its bytes.
    pub fn digest(&self) -> String {
        match self {
            Self::File { bytes, .. } => sha256_hex(&**bytes),
            Self::Link(target) => {
                sha256_hex([b"link\0", target.as_os_str().as_encoded_bytes()].concat())
            }
            Self::Folder { children, .. } => {
                let mut listing = b"folder\0".to_vec();
                for (name, child) in children {
                    listing.extend(name.as_encoded_bytes());
                    listing.push(0);
                    listing.extend(child.digest().bytes());
                }
                sha256_hex(listing)
            }
        }
    }
}

#[cfg(unix)]
pub fn mode_of(metadata: &fs::Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
pub fn mode_of(_: &fs::Metadata) -> Option<u32> {
    None
}
