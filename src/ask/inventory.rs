//! What asking keeps in the data folder, for a purge and for `doctor`.

use std::path::Path;

use super::board::Board;
use super::history::History;
use super::rejections;
use crate::disk::Inventory;

/// Whatever stores files in the data folder has a line here.
pub fn take_stock(data_dir: &Path, found: &mut Inventory) {
    Board::in_data_dir(data_dir).take_stock(found);
    History::in_data_dir(data_dir).take_stock(found);
    rejections::take_stock(data_dir, found);
    #[cfg(feature = "feishu")]
    super::channels::feishu::Ledger::in_data_dir(data_dir).take_stock(found);
}
