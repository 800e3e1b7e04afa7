//! Changes that are made one by one and flushed to the disk together.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Node, attributes, patiently};
use crate::error::Failure;
use crate::wording::files::{self as words, Cause};

#[derive(Default)]
pub struct Batch {
    unsynced: BTreeSet<PathBuf>,
}

impl Batch {
    /// Creates one folder whose parent exists.
    pub fn create_dir(&mut self, path: &Path, private: bool) -> io::Result<()> {
        match private {
            true => super::create_private_dir(path)?,
            false => fs::create_dir_all(path)?,
        }
        self.note_name(path);
        Ok(())
    }

    /// Creates `node` at `path`, where nothing is yet. In a `private` one, folders and files
    /// with no mode of their own are for the user alone.
    pub fn create(&mut self, path: &Path, node: &Node, private: bool) -> io::Result<()> {
        match node {
            Node::File { bytes, mode, model } => {
                let mode = mode.or(private.then_some(0o600));
                let mut file = match model.as_deref().filter(|model| model.is_file()) {
                    Some(model) => {
                        let file = new_file_after(path, model)?;
                        // A backup may lie where not all of them can be stored.
                        let _ = attributes::copy(model, path);
                        file
                    }
                    None => new_file(path, mode)?,
                };
                set_mode(path, mode);
                file.write_all(bytes)?;
                self.note_file(path, &file)
            }
            Node::Link(target) => link(target, path),
            Node::Folder { mode, model, .. } => {
                self.create_dir(path, private)?;
                if let Some(model) = model {
                    let _ = attributes::copy(model, path);
                }
                // The owner keeps full access, or the folder could be neither filled nor removed.
                set_mode(path, mode.map(|mode| mode | 0o700));
                let mut children = node.children();
                children.try_for_each(|(name, child)| self.create(&path.join(name), child, private))
            }
        }
    }

    /// Creates a file that is to take the place of `model`, with its owner, mode and attributes.
    pub fn create_like(&mut self, path: &Path, bytes: &[u8], model: &Path) -> io::Result<()> {
        let mut file = new_file_after(path, model)?;
        take_after(path, model)?;
        file.write_all(bytes)?;
        self.note_file(path, &file)
    }

    /// Changes a file under all its names. This alone can leave a file half written.
    pub fn overwrite(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = patiently(|| OpenOptions::new().write(true).open(path))?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        self.note_file(path, &file)
    }

    /// The copy keeps the time of its source, so that the two can be compared without reading.
    pub fn copy_program(&mut self, source: &Path, path: &Path) -> io::Result<()> {
        let mut source = File::open(source)?;
        let mut file = new_file(path, Some(0o755))?;
        set_mode(path, Some(0o755));
        io::copy(&mut source, &mut file)?;
        let _ = file.set_modified(source.metadata()?.modified()?);
        self.note_file(path, &file)
    }

    /// Gives a file a second name, so that going back to it takes no free space.
    pub fn keep(&mut self, path: &Path, aside: &Path) -> io::Result<()> {
        if cfg!(unix) && fs::hard_link(path, aside).is_ok() {
            self.note_name(aside);
            return Ok(());
        }
        self.create_like(aside, &patiently(|| fs::read(path))?, path)
    }

    /// Replaces a file at `to` in one step.
    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        patiently(|| fs::rename(from, to))?;
        if self.unsynced.remove(from) {
            self.unsynced.insert(to.to_owned());
        }
        self.note_name(from);
        self.note_name(to);
        Ok(())
    }

    pub fn sync(&mut self) -> Result<(), Failure> {
        let paths = std::mem::take(&mut self.unsynced);
        paths.iter().try_for_each(|path| sync(path))
    }

    /// Windows flushes only through a handle that can write, so there it cannot wait.
    fn note_file(&mut self, path: &Path, file: &File) -> io::Result<()> {
        if cfg!(windows) {
            return file.sync_all();
        }
        self.unsynced.insert(path.to_owned());
        self.note_name(path);
        Ok(())
    }

    fn note_name(&mut self, path: &Path) {
        if cfg!(unix) {
            self.unsynced.extend(path.parent().map(Path::to_owned));
        }
    }
}

fn sync(path: &Path) -> Result<(), Failure> {
    use io::ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
    match File::open(path).and_then(|file| file.sync_all()) {
        // Some network file systems cannot flush a folder.
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => Ok(()),
        result => result.map_err(|error| super::Action::Write.failed(path, &error)),
    }
}

#[cfg_attr(windows, expect(unused_variables))]
fn new_file(path: &Path, mode: Option<u32>) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode.unwrap_or(0o666));
    options.write(true).create_new(true).open(path)
}

/// An empty file that is to take after `model`.
#[cfg(unix)]
fn new_file_after(path: &Path, _model: &Path) -> io::Result<File> {
    new_file(path, Some(0o600))
}

/// Copying is how Windows passes on a file's streams, attributes and encryption.
#[cfg(windows)]
fn new_file_after(path: &Path, model: &Path) -> io::Result<File> {
    patiently(|| fs::copy(model, path))?;
    let mut permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        #[allow(clippy::permissions_set_readonly_false)]
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)?;
    }
    let file = patiently(|| OpenOptions::new().write(true).open(path))?;
    file.set_len(0)?;
    Ok(file)
}

/// A file system with no modes refuses. The umask has then left no more than was asked.
#[cfg_attr(windows, expect(unused_variables))]
fn set_mode(path: &Path, mode: Option<u32>) {
    #[cfg(unix)]
    if let Some(mode) = mode {
        let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
}

fn take_after(path: &Path, model: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        let (wanted, actual) = (fs::metadata(model)?, fs::metadata(path)?);
        if (wanted.uid(), wanted.gid()) != (actual.uid(), actual.gid()) {
            chown(path, Some(wanted.uid()), Some(wanted.gid()))
                .map_err(|error| io::Error::new(error.kind(), Cause(words::owner_not_kept())))?;
        }
    }
    attributes::copy(model, path)
        .map_err(|error| io::Error::new(error.kind(), Cause(words::attributes_not_kept(&error))))?;
    let wanted = fs::metadata(model)?.permissions();
    if cfg!(unix) && wanted != fs::metadata(path)?.permissions() {
        fs::set_permissions(path, wanted)?;
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    match path.with_file_name(target).is_file() {
        true => symlink_file(target, path),
        false => symlink_dir(target, path),
    }
}
