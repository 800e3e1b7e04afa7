//! The list of all that we keep in the data folder. `--purge` and `doctor` work from it.

use std::path::Path;

use crate::ask::{board, history, rejections};
use crate::disk::{Inventory, Item};
use crate::{away, channels, picture, settings, setup};

const CONTENTS: &[&[Item]] = &[
    settings::STORED,
    setup::purge::STORED,
    board::STORED,
    history::STORED,
    picture::STORED,
    rejections::STORED,
    away::STORED,
    crate::hooks::confirmed::STORED,
    channels::page::STORED,
];

pub fn inventory(data_dir: &Path) -> Inventory {
    let mut found = Inventory::of(data_dir, &CONTENTS.concat());
    for channel in channels::CHANNELS.all {
        channel.take_stock(data_dir, &mut found);
    }
    found.ours.sort();
    found
}
