//! Putting a file, a link or a folder back among the user's own.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use tempfile::TempPath;

use super::private::{TEMPORARY, put_in_place, stage};

/// A file or a link that is ready beside its place. Dropping it removes it.
pub struct Ready<'a> {
    staged: TempPath,
    path: &'a Path,
}

impl<'a> Ready<'a> {
    pub fn file(
        path: &'a Path,
        bytes: &[u8],
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> io::Result<Self> {
        create_parent(path)?;
        let staged = stage(path, bytes)?;
        // Some file systems have no times or modes, and the bytes matter more.
        if let Some(time) = modified {
            let file = File::options().write(true).open(&staged);
            let _ = file.and_then(|file| file.set_modified(time));
        }
        set_mode(&staged, mode);
        Ok(Self { staged, path })
    }

    pub fn link(path: &'a Path, to: &Path, is_to_folder: bool) -> io::Result<Self> {
        let folder = create_parent(path)?;
        let name = super::sealed_name(TEMPORARY);
        let mut builder = tempfile::Builder::new();
        builder.prefix(&name).rand_bytes(0);
        let link = builder.make_in(folder, |link| symlink(to, link, is_to_folder))?;
        let staged = link.into_temp_path();
        Ok(Self { staged, path })
    }

    /// Fails if something is there.
    pub fn create(self) -> io::Result<()> {
        Ok(self.staged.persist_noclobber(self.path)?)
    }

    pub fn replace(self) -> io::Result<()> {
        put_in_place(self.staged, self.path)
    }
}

/// With this mode, plus full access for its owner, who has yet to fill it.
pub fn create_folder(path: &Path, mode: Option<u32>) -> io::Result<()> {
    fs::create_dir_all(path)?;
    set_mode(path, mode.map(|mode| mode | 0o700));
    Ok(())
}

fn create_parent(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: Option<u32>) {
    if let Some(mode) = mode {
        let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: Option<u32>) {}

#[cfg(unix)]
fn symlink(to: &Path, link: &Path, _is_to_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(to, link)
}

#[cfg(windows)]
fn symlink(to: &Path, link: &Path, is_to_folder: bool) -> io::Result<()> {
    if is_to_folder {
        std::os::windows::fs::symlink_dir(to, link)
    } else {
        std::os::windows::fs::symlink_file(to, link)
    }
}
