//! Questions about a path that change nothing.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Action, found};
use crate::error::{Code, Failure};
use crate::wording::files as words;

/// True for a dangling link too.
pub fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// What is in a folder, sorted; nothing when it cannot be read.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The path with every link followed. Its last parts need not exist yet.
pub fn resolve(path: &Path) -> Result<PathBuf, Failure> {
    let is_plain = || fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_symlink());
    match found(dunce::canonicalize(path)) {
        Ok(Some(real)) => return Ok(real),
        Ok(None) => {}
        // Some Windows drivers cannot name the path of an open file.
        Err(_) if is_plain() => return resolve_parent(path),
        Err(error) => return Err(Action::Read.failed(path, &error)),
    }
    if let Ok(target) = fs::read_link(path) {
        return Err(Failure::new(
            "dangling_link",
            words::dangling_link(path.display(), target.display()),
            words::mend_link(),
        ));
    }
    resolve_parent(path)
}

/// As [`resolve`], but a link at the very end stays a link.
pub fn resolve_parent(path: &Path) -> Result<PathBuf, Failure> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        _ => Ok(path.to_owned()),
    }
}

/// A rename would replace a read-only file without a word, so ask first.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    let metadata = fs::metadata(path).map_err(|error| Action::Read.failed(path, &error))?;
    #[cfg(unix)]
    let denied = rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err();
    #[cfg(not(unix))]
    let denied = false;
    if denied || metadata.permissions().readonly() {
        return Err(Failure::new(
            Code::ReadOnly,
            words::read_only(path.display()),
            words::make_writable(),
        ));
    }
    Ok(())
}

/// The user id of the owner of `path`, if that is not the account that runs this.
#[cfg(unix)]
pub fn other_owner(path: &Path) -> Option<u32> {
    let owner = std::os::unix::fs::MetadataExt::uid(&fs::metadata(path).ok()?);
    (owner != rustix::process::geteuid().as_raw()).then_some(owner)
}

/// On Windows a new file takes its permissions from its folder, whoever makes it.
#[cfg(not(unix))]
pub fn other_owner(_: &Path) -> Option<u32> {
    None
}

/// Whether `copy` can be run and has the bytes of `program`. Reads them only if their times differ.
pub fn is_same_program(program: &Path, copy: &Path) -> bool {
    let (Ok(ours), Ok(theirs)) = (fs::metadata(program), fs::metadata(copy)) else {
        return false;
    };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&theirs) & 0o100 == 0 {
        return false;
    }
    // Nix, npm and other packers give every file one fixed time, from before this program existed.
    const YEAR_2025: u64 = 1_735_689_600;
    let time = ours.modified().ok().filter(|time| {
        let age = time.duration_since(std::time::UNIX_EPOCH);
        age.is_ok_and(|age| age.as_secs() > YEAR_2025)
    });
    let same_time = time.is_some() && time == theirs.modified().ok();
    let compare = || same_bytes(File::open(program)?, File::open(copy)?);
    ours.len() == theirs.len() && (same_time || compare().unwrap_or(false))
}

fn same_bytes(mut left: impl Read, mut right: impl Read) -> io::Result<bool> {
    let (mut a, mut b) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        let length = left.read(&mut a)?;
        if length == 0 {
            return Ok(right.read(&mut b)? == 0);
        }
        match right.read_exact(&mut b[..length]) {
            Ok(()) if a[..length] == b[..length] => {}
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            _ => return Ok(false),
        }
    }
}
