//! Describing what we keep in a folder, and finding it there.

use std::path::{Path, PathBuf};

use super::{Whose, is_half_written, spare_name};

/// Something that we keep in a folder. A half-written file needs no item: its name proves it ours.
#[derive(Clone, Copy)]
pub enum Item {
    /// A file with this name, or with its [`spare_name`].
    File(&'static str, fn(&Path) -> Whose),
    /// Each file, of any name, that passes this test.
    Each(fn(&Path) -> bool),
    /// A folder that we need, with these items in it.
    Folder(&'static str, &'static [Item]),
    /// A folder in which the function lists our files, at any depth.
    Tree(&'static str, fn(&Path) -> Vec<PathBuf>),
}

/// What is there of some items.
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
    pub fn of(folder: &Path, items: &[Item]) -> Self {
        let mut found = Self::default();
        found.search(folder, items);
        found.ours.sort();
        found.folders.sort_by(|left, right| right.cmp(left));
        found
    }

    fn search(&mut self, folder: &Path, items: &[Item]) {
        self.add_each(folder, is_half_written);
        for item in items {
            match *item {
                Item::File(name, whose) => self.add_file(folder.join(name), whose),
                Item::Each(is_ours) => self.add_each(folder, is_ours),
                Item::Folder(name, items) => {
                    let inner = folder.join(name);
                    if inner.is_dir() {
                        self.search(&inner, items);
                        self.folders.push(inner);
                    } else if super::exists(&inner) {
                        self.in_the_way.push(inner);
                    }
                }
                Item::Tree(name, list) => {
                    for file in list(&folder.join(name)) {
                        let parents = file.ancestors().skip(1);
                        let parents = parents.take_while(|parent| *parent != folder);
                        self.folders.extend(parents.map(Path::to_owned));
                        self.ours.push(file);
                    }
                }
            }
        }
    }

    fn add_file(&mut self, usual: PathBuf, whose: fn(&Path) -> Whose) {
        let spare = spare_name(&usual);
        if whose(&spare) == Whose::Ours {
            self.ours.push(spare);
        }
        match whose(&usual) {
            Whose::Ours => self.ours.push(usual),
            Whose::Foreign => self.avoided.push(usual),
            Whose::Neither => {}
        }
    }

    fn add_each(&mut self, folder: &Path, is_ours: fn(&Path) -> bool) {
        let files = super::list(folder).into_iter();
        self.ours.extend(files.filter(|path| is_ours(path)));
    }
}
