//! Reading a file of lines from its end, so that no question has to hold all of the history.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const BLOCK_BYTES: usize = 64 << 10;

/// Blocks of whole lines, the last block first. A file that cannot be read has none.
pub fn blocks(path: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    // Opening a named pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let blocks = file.and_then(|file| {
        Some(Blocks {
            unread: file.metadata().ok()?.len(),
            file,
            cut_line: Vec::new(),
        })
    });
    blocks.into_iter().flatten()
}

/// The last line first, each without its line break.
pub fn lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut end = block.len();
    let starts = memchr::memrchr_iter(b'\n', block).map(|at| at + 1);
    starts.chain([0]).map(move |start| {
        let line = &block[start..end];
        end = start.saturating_sub(1);
        line
    })
}

struct Blocks {
    file: File,
    unread: u64,
    /// The end of a line whose start has not been read yet.
    cut_line: Vec<u8>,
}

impl Iterator for Blocks {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        while self.unread > 0 {
            // Doubling keeps one very long line from being copied over and over.
            let length = (self.unread).min(BLOCK_BYTES.max(self.cut_line.len()) as u64);
            self.unread -= length;
            let mut block = Vec::with_capacity(length as usize + self.cut_line.len());
            self.file.seek(SeekFrom::Start(self.unread)).ok()?;
            (&self.file).take(length).read_to_end(&mut block).ok()?;
            block.append(&mut self.cut_line);
            if self.unread == 0 {
                return Some(block);
            }
            let Some(first_end) = memchr::memchr(b'\n', &block) else {
                self.cut_line = block;
                continue;
            };
            self.cut_line = block[..first_end].to_vec();
            block.drain(..=first_end);
            return Some(block);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_comes_once_and_whole_wherever_a_block_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lines");
        let around_a_block = [BLOCK_BYTES - 2, BLOCK_BYTES - 1, BLOCK_BYTES];
        for last in [0, 7, 5 * BLOCK_BYTES].into_iter().chain(around_a_block) {
            let lengths = [3, 0, 3 * BLOCK_BYTES, 0, 0, 900, BLOCK_BYTES, 1, last];
            let letters = lengths.into_iter().zip(b'a'..);
            let written = Vec::from_iter(letters.map(|(length, letter)| vec![letter; length]));
            std::fs::write(&path, written.join(&b'\n')).unwrap();
            let blocks = Vec::from_iter(blocks(&path));
            let read = blocks.iter().flat_map(|block| lines(block));
            assert!(read.eq(written.iter().rev()), "ending in {last} bytes");
        }
    }
}
