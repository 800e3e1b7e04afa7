//! The rows that a question offers: its options, and ours.

use super::{Kind, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    /// A position in `Question::options`.
    Option(usize),
    NoneOfThem,
    /// The person's own words: a custom reply, or a check-in's instruction.
    Custom,
    /// Ends the conversation at a check-in.
    End,
}

impl Question {
    pub fn rows(&self) -> Vec<Row> {
        let ours = [Row::NoneOfThem, Row::Custom, Row::End].into_iter();
        let options = (0..self.options.len()).map(Row::Option);
        options.chain(ours.filter(|&row| self.has(row))).collect()
    }

    pub fn has(&self, row: Row) -> bool {
        match (row, &self.kind) {
            (Row::Option(index), _) => index < self.options.len(),
            (Row::Custom | Row::End, Kind::CheckIn { .. }) => true,
            (Row::NoneOfThem, Kind::Multi { min, .. }) => *min == 0,
            (Row::Custom, Kind::Text(_)) | (Row::NoneOfThem | Row::End, _) => false,
            (Row::Custom, _) => self.custom_reply,
        }
    }
}
