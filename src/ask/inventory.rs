//! What asking keeps in the data folder, for a purge and for `doctor`.

use std::path::Path;

use super::Channels;
use super::board::Board;
use super::history::History;
use super::rejections;
use crate::disk::Inventory;
use crate::picture::Attachments;

impl Channels {
    pub fn take_stock(self, data_dir: &Path, found: &mut Inventory) {
        Board::in_data_dir(data_dir).take_stock(found);
        History::in_data_dir(data_dir).take_stock(found);
        Attachments::in_data_dir(data_dir).take_stock(found);
        rejections::take_stock(data_dir, found);
        crate::away::take_stock(data_dir, found);
        crate::hooks::confirmed::take_stock(data_dir, found);
        for channel in self.all {
            channel.take_stock(data_dir, found);
        }
    }
}
