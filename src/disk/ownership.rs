//! Telling our files from others. The data folder may be shared with the user and with other
//! programs, so neither a usual name nor an age shows that a file is ours.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Lock, Node};
use crate::wording::files::{self as words, Cause};

/// How long a file that no live process needs is kept.
const AFTERLIFE: Duration = Duration::from_secs(600);

/// What one part of the program finds in the data folder.
#[derive(Default)]
pub struct Inventory {
    /// Files that we wrote, which a purge deletes.
    pub ours: Vec<PathBuf>,
    /// Folders that we use, which a purge removes once they are empty. Inner ones come first.
    pub folders: Vec<PathBuf>,
    /// Foreign files with one of our names. We use the [`spare_name`] instead.
    pub avoided: Vec<PathBuf>,
    /// Foreign files with the name of one of our folders.
    pub in_the_way: Vec<PathBuf>,
}

impl Inventory {
    /// Looks at a file and its spare. One from a newer version is neither ours nor foreign.
    pub fn add_file(
        &mut self,
        path: &Path,
        is_ours: impl Fn(&Path) -> bool,
        is_foreign: impl Fn(&Path) -> bool,
    ) {
        let both = [path.to_owned(), spare_name(path)];
        (self.ours).extend(both.into_iter().filter(|path| is_ours(path)));
        (self.avoided).extend(is_foreign(path).then(|| path.to_owned()));
    }

    pub fn add_lock(&mut self, path: &Path) {
        self.add_file(path, is_empty_file, Lock::is_foreign);
    }

    /// Looks at each file in one of our folders.
    pub fn add_folder(&mut self, folder: &Path, is_ours: impl Fn(&Path) -> bool) {
        if folder.is_dir() {
            self.folders.push(folder.to_owned());
        } else if super::exists(folder) {
            self.in_the_way.push(folder.to_owned());
        }
        let files = super::list(folder).into_iter();
        self.ours.extend(files.filter(|path| is_ours(path)));
    }
}

/// The name that we use when a foreign file has the usual one.
pub fn spare_name(path: &Path) -> PathBuf {
    path.with_file_name(format!("justaskme-{}", file_name(path)))
}

/// `path`, or its spare if a foreign file is there.
pub fn free_name(path: &Path, is_foreign: impl Fn(&Path) -> bool) -> io::Result<PathBuf> {
    let mut names = [path.to_owned(), spare_name(path)].into_iter();
    let free = names.find(|name| !is_foreign(name));
    free.ok_or_else(|| io::Error::other(Cause(words::name_taken())))
}

/// A random name that ends with its own checksum, so that no other file has such a name by
/// chance. It proves a file ours even when only half of it was written.
pub fn sealed_name(ending: &str) -> String {
    let random = getrandom::u64().unwrap_or_else(|_| std::process::id().into());
    seal(&format!("{random:016x}"), ending)
}

pub fn has_sealed_name(path: &Path, ending: &str) -> bool {
    let name = file_name(path);
    let random = name.strip_prefix(".justaskme-").and_then(|it| it.get(..16));
    random.is_some_and(|random| name == seal(random, ending))
}

fn seal(random: &str, ending: &str) -> String {
    let checksum = Node::file(random).digest();
    format!(".justaskme-{random}{}.{ending}", &checksum[..8])
}

/// Whether this is a file that was being written. Version 0.1.0 gave those a name that many
/// programs use, so there `has_our_content` decides.
pub fn is_temporary(path: &Path, has_our_content: impl Fn(&Path) -> bool) -> bool {
    let random = file_name(path).strip_prefix(".tmp").unwrap_or_default();
    let is_unsealed = random.len() == 6 && random.bytes().all(|it| it.is_ascii_alphanumeric());
    has_sealed_name(path, super::private::TEMPORARY) || (is_unsealed && has_our_content(path))
}

/// Removes what killed writers left in `folder`.
pub fn sweep_temporary(folder: &Path, has_our_content: impl Fn(&Path) -> bool) {
    for path in super::list(folder) {
        remove_if_left_behind(&path, &has_our_content);
    }
}

/// Removes a temporary file whose writer was killed.
pub fn remove_if_left_behind(path: &Path, has_our_content: impl Fn(&Path) -> bool) {
    if is_temporary(path, has_our_content) && is_old(path) {
        super::try_remove(path);
    }
}

/// Empty for a name that is not Unicode, which none of ours is.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|it| it.to_str()).unwrap_or("")
}

/// We make no links in the data folder.
pub fn is_plain_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_file())
}

pub fn is_empty_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() == 0)
}

pub fn is_old(path: &Path) -> bool {
    let modified = fs::symlink_metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > AFTERLIFE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_with_its_own_checksum_is_sealed() {
        let name = sealed_name("tmp");
        assert!(has_sealed_name(Path::new(&name), "tmp"));
        assert!(!has_sealed_name(Path::new(&name), "program"));
        for other in [
            ".justaskme-0123456789abcdef01234567.tmp",
            ".justaskme-文档文档文档.tmp",
        ] {
            assert!(!has_sealed_name(Path::new(other), "tmp"));
        }
    }
}
