//! Files in our own folders, which only the user may read.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

use super::patiently;

/// The ending of a file that is being written.
pub(super) const TEMPORARY: &str = "tmp";

/// Creates a folder and any missing parents.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file to append to, creating it if needed.
pub fn open_private(path: &Path) -> io::Result<File> {
    patiently(|| options().read(true).append(true).create(true).open(path))
}

/// Replaces a file in one step, so that a reader sees all of the old or all of the new.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put_in_place(stage(path, bytes)?, path)
}

/// As [`write_private`], for bytes that will exist nowhere else: they are on the disk when it returns.
pub fn write_private_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let staged = stage(path, bytes)?;
    patiently(|| options().write(true).open(&staged))?.sync_all()?;
    put_in_place(staged, path)
}

pub(super) fn put_in_place(mut staged: TempPath, path: &Path) -> io::Result<()> {
    // Unlike `persist`, this replaces a file that a reader has open on Windows.
    patiently(|| fs::rename(&staged, path))?;
    staged.disable_cleanup(true);
    Ok(())
}

/// As [`write_private`], but the file keeps its owner, mode and attributes.
pub fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let staged = path.with_file_name(super::sealed_name(TEMPORARY));
    let created = super::Batch::default().create_like(&staged, bytes, path);
    let renamed = created.and_then(|()| patiently(|| fs::rename(&staged, path)));
    renamed.inspect_err(|_| super::try_remove(&staged))
}

/// Makes a file private if everyone may read it. Narrower access was given on purpose.
#[cfg_attr(windows, expect(unused_variables))]
pub fn hide_from_everyone(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o004 != 0) {
            let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o600));
        }
    }
}

/// Creates a whole file in one step unless it exists. Of many callers exactly one gets `true`.
pub fn publish_once(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let publish = || match stage(path, bytes)?.persist_noclobber(path) {
        // A scanner that has the new file open prevents a rename, but not a second name.
        Err(failed) if super::is_held(&failed.error) => {
            fs::hard_link(&failed.path, path).map_err(|_| failed.error)
        }
        result => Ok(result?),
    };
    match patiently(publish) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// Not `NamedTempFile::new_in`: Windows would go on treating that file as temporary.
pub(super) fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let create = |path: &Path| options().write(true).create_new(true).open(path);
    let name = super::sealed_name(TEMPORARY);
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(&name)
        .rand_bytes(0)
        .make_in(folder, create)?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

pub(super) fn options() -> OpenOptions {
    #[cfg_attr(windows, expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_whole_while_it_is_being_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_private(&path, b"old").unwrap();
        let reader = File::open(&path).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| write_private(&path, b"newer").unwrap());
            std::thread::sleep(std::time::Duration::from_millis(20));
            assert_eq!(io::read_to_string(reader).unwrap(), "old");
        });
        assert_eq!(fs::read(&path).unwrap(), b"newer");
    }
}
