//! The history file: one versioned record a line, oldest first. A late answer, a correction and
//! each change of their fate add a revised line, which hides the earlier ones of its entry.
//!
//! Only the holder of `history.lock` replaces the file. Readers take no lock: the file only grows
//! or is replaced whole, and a line that is still being written reads as damaged.
//!
//! Codex has a `history.jsonl` too, and may come to share the file. So each line is judged
//! by itself: a foreign one is never removed, and while there is one, entries go to the spare file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use bstr::io::BufReadExt;
use memchr::memmem::Finder;

use super::Entry;
use crate::ask::board::Board;
use crate::disk::record::{self, Stored};
use crate::disk::{self, Item, Lock, Whose};
use crate::error::Failure;

const FILE: &str = "history.jsonl";
const LOCK: &str = "history.lock";
pub const STORED: &[Item] = &[Item::File(FILE, whose), Item::File(LOCK, Lock::whose)];

/// Past this size the oldest entries go, until half of it is left.
const MAX_BYTES: usize = 2 << 20;

/// The releases whose lines start like this stored secrets whole.
const UNMASKED: &[u8] = br#"{"version":1,"id":"#;

/// How long a thread waits for the lock, to see that an entry outlived its holder's work.
const CHECK_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct History {
    data_dir: PathBuf,
}

/// The file as it was at one moment.
pub struct Snapshot {
    text: String,
    board: Board,
}

/// Sees lines from the newest back, and lets through the last of each entry.
struct Latest {
    board: Board,
    revised: HashSet<String>,
}

impl Latest {
    fn on(board: &Board) -> Self {
        Self {
            board: board.clone(),
            revised: HashSet::new(),
        }
    }

    fn admit(&mut self, entry: Entry) -> Option<Entry> {
        if self.revised.contains(&entry.id) {
            return None;
        }
        if entry.is_revised {
            self.revised.insert(entry.id.clone());
        }
        Some(entry.without_asker(|id| !self.board.is_asker_alive(id)))
    }
}

#[derive(Default)]
pub struct Contents {
    /// Newest first.
    pub entries: Vec<Entry>,
    pub damaged: usize,
    pub newer: usize,
}

impl History {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let data_dir = data_dir.to_owned();
        Self { data_dir }
    }

    pub fn path(&self) -> PathBuf {
        self.data_dir.join(FILE)
    }

    pub fn read(&self) -> io::Result<Snapshot> {
        let mut snapshot = Snapshot {
            text: String::new(),
            board: Board::in_data_dir(&self.data_dir),
        };
        for path in self.files() {
            let bytes = read(&path)?;
            if !lines(&bytes).any(|line| line.starts_with(VERSIONED)) {
                continue;
            }
            snapshot.text += &String::from_utf8_lossy(&bytes);
            snapshot.text.push('\n');
        }
        Ok(snapshot)
    }

    /// The entries that may have a string starting with each of `texts`, newest first.
    /// Searching costs far less than parsing, so only these are parsed. Give the rarest text first.
    pub fn mentioning(&self, texts: &[&str]) -> impl Iterator<Item = Entry> + use<> {
        let as_stored = |text: &&str| {
            let mut quoted = serde_json::Value::from(*text).to_string();
            quoted.pop();
            Finder::new(&quoted).into_owned()
        };
        let needles: Vec<_> = texts.iter().map(as_stored).collect();
        let mut found = Vec::new();
        self.each_line(|line| {
            if needles.iter().all(|needle| needle.find(line).is_some()) {
                found.push(line.to_vec());
            }
        });
        let decode =
            |line: Vec<u8>| record::decode(String::from_utf8_lossy(&line).as_bytes()).found();
        let mut latest = Latest::on(&Board::in_data_dir(&self.data_dir));
        found
            .into_iter()
            .rev()
            .filter_map(decode)
            .filter_map(move |entry| latest.admit(entry))
            .map(Entry::masked)
    }

    pub fn find(&self, id: &str) -> Option<Entry> {
        self.mentioning(&[id]).find(|entry| entry.id == id)
    }

    /// Each folder that has asked. Only that field is parsed.
    pub fn folders(&self) -> HashSet<PathBuf> {
        let key = Finder::new(br#","folder":"#);
        let mut folders = HashSet::new();
        self.each_line(|line| {
            if let Some(at) = key.find(line) {
                let rest = serde_json::Deserializer::from_slice(&line[at + key.needle().len()..]);
                folders.extend(rest.into_iter::<PathBuf>().next().and_then(Result::ok));
            }
        });
        folders
    }

    /// Writes the entry without waiting for anyone. If another process has the lock, it may be
    /// replacing the file, so the thread that is returned looks again once it has finished.
    pub fn append(&self, entry: &Entry) -> io::Result<Option<JoinHandle<()>>> {
        let line = record::encode(entry)?;
        disk::create_private_dir(&self.data_dir)?;
        let lock = Lock::try_acquire(&self.lock_path());
        let is_busy = matches!(lock, Ok(None));
        match self.write(&line, lock.ok().flatten()) {
            Ok(()) if !is_busy => return Ok(None),
            Err(error) if !disk::is_held(&error) => return Err(error),
            _ => {}
        }
        let history = self.clone();
        let check = move || {
            if let Err(error) = history.write_if_lost(&line) {
                log::warn!("{}", disk::Action::Write.failed(&history.path(), &error));
            }
        };
        std::thread::Builder::new().spawn(check).map(Some)
    }

    /// Returns what there was, to be counted. Foreign lines and the records of a newer version stay.
    pub fn clear(&self) -> Result<Contents, Failure> {
        let explain = |error| disk::Action::Clear.failed(&self.path(), &error);
        if self.read().map_err(explain)?.text.is_empty() {
            return Ok(Contents::default());
        }
        let _lock = Lock::acquire_for_command(&self.lock_path())?;
        let snapshot = self.read().map_err(explain)?;
        for path in self.files() {
            keep_newest(&path, 0).map_err(explain)?;
        }
        Ok(snapshot.contents(|_| false))
    }

    /// Rewrites the entries of earlier releases with their secrets masked. It may take a second.
    pub fn mask_old_entries(&self) -> io::Result<()> {
        for path in self.files() {
            if is_foreign(&path) || !any_line(&path, |line| line.starts_with(UNMASKED)) {
                continue;
            }
            let old = read(&path)?;
            let mut new = Vec::new();
            for line in lines(&old) {
                match record::decode::<Entry>(line).found() {
                    Some(entry) if line.starts_with(UNMASKED) => {
                        new.extend(record::encode(&entry.masked())?);
                        new.extend(line.last().filter(|last| **last == b'\n'));
                    }
                    _ => new.extend(line),
                }
            }
            // The lock is taken only now, and what has been added meanwhile stays.
            if new != old
                && let Some(_lock) = Lock::try_acquire(&self.lock_path())?
                && let Some(added) = read(&path)?.strip_prefix(old.as_slice())
            {
                new.extend(added);
                replace(&path, &new)?;
            }
        }
        Ok(())
    }

    /// The files that hold our entries among lines that have to stay.
    pub fn shared_files(&self) -> Vec<PathBuf> {
        let has_entries = |path: &Path| read(path).is_ok_and(|it| lines(&it).any(is_removable));
        let files = self.files().into_iter();
        (files.filter(|path| has_entries(path) && !is_all_ours(path))).collect()
    }

    fn write(&self, line: &[u8], lock: Option<Lock>) -> io::Result<()> {
        let path = disk::free_name(&self.path(), is_foreign)?;
        let mut file = disk::open_private(&path)?;
        // A writer that was killed leaves half a line, which must not spoil this one.
        let gap: &[u8] = if ends_mid_line(&mut file)? {
            b"\n"
        } else {
            b""
        };
        file.write_all(&[gap, line, b"\n"].concat())?;
        let is_full = file.metadata()?.len() > MAX_BYTES as u64;
        drop(file);
        if is_full && lock.is_some() {
            keep_newest(&path, MAX_BYTES / 2)?;
        }
        Ok(())
    }

    fn write_if_lost(&self, line: &[u8]) -> io::Result<()> {
        let lock = Lock::acquire_within(&self.lock_path(), CHECK_LIMIT)?;
        match self.read()?.lines().any(|found| found.as_bytes() == line) {
            true => Ok(()),
            false => self.write(line, lock),
        }
    }

    fn each_line(&self, mut visit: impl FnMut(&[u8])) {
        for path in self.files() {
            any_line(&path, |line| {
                visit(line);
                false
            });
        }
    }

    fn files(&self) -> [PathBuf; 2] {
        [self.path(), disk::spare_name(&self.path())]
    }

    fn lock_path(&self) -> PathBuf {
        self.data_dir.join(LOCK)
    }
}

impl Snapshot {
    /// Masking takes far longer than parsing. So only the entries that `is_read` keep their words,
    /// and the others are there to be counted.
    pub fn contents(&self, mut is_read: impl FnMut(&Entry) -> bool) -> Contents {
        let (mut contents, mut latest) = (Contents::default(), Latest::on(&self.board));
        for line in self.lines() {
            match record::decode(line.as_bytes()) {
                Stored::Found(entry) => match latest.admit(entry) {
                    Some(entry) if is_read(&entry) => contents.entries.push(entry.masked()),
                    Some(entry) => contents.entries.push(entry.without_words()),
                    None => {}
                },
                Stored::Newer(_) => contents.newer += 1,
                Stored::Damaged(_) | Stored::Missing => contents.damaged += 1,
            }
        }
        contents
    }

    /// Newest first.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let mut latest = Latest::on(&self.board);
        let entries = self
            .lines()
            .filter_map(|line| record::decode(line.as_bytes()).found());
        entries
            .filter_map(move |entry| latest.admit(entry))
            .map(Entry::masked)
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.rsplit('\n').filter(|line| !line.is_empty())
    }
}

/// Keeps our newest entries until they fill `budget`, so one that is larger still stays.
fn keep_newest(path: &Path, budget: usize) -> io::Result<()> {
    let (bytes, mut used) = (read(path)?, 0);
    let is_kept = |line: &&[u8]| {
        if !is_removable(line) {
            return true;
        }
        let has_room = used < budget;
        used += line.len();
        has_room && record::decode::<Entry>(line).found().is_some()
    };
    let mut kept = Vec::from_iter(lines(&bytes).rev().filter(is_kept));
    kept.reverse();
    match kept.concat() {
        kept if kept.len() == bytes.len() => Ok(()),
        kept if kept.is_empty() && !path.is_symlink() => disk::remove_file(path),
        kept => replace(path, &kept),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    disk::rewrite(&disk::resolve(path).map_err(io::Error::other)?, bytes)
}

/// A folder or a device with the name holds no history.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = path.is_file().then(|| disk::read_optional(path));
    Ok(bytes.transpose()?.flatten().unwrap_or_default())
}

/// Reads one at a time, since another program's file may be large. Each has its line break.
fn any_line(path: &Path, mut is_wanted: impl FnMut(&[u8]) -> bool) -> bool {
    // Opening a named pipe would wait for a writer.
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else {
        return false;
    };
    let mut is_found = false;
    let _ = BufReader::with_capacity(1 << 16, file).for_byte_line_with_terminator(|line| {
        is_found = is_wanted(line);
        Ok(!is_found)
    });
    is_found
}

/// Each with its line break.
fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

const VERSIONED: &[u8] = br#"{"version":"#;

/// Whether the line starts as every entry does, which holds for half of one too.
fn is_entry(line: &[u8]) -> bool {
    fn skip<'a>(text: &'a [u8], words: &[u8], then: fn(&u8) -> bool) -> Option<&'a [u8]> {
        let rest = text.strip_prefix(words)?;
        Some(&rest[rest.iter().take_while(|byte| then(byte)).count()..])
    }
    skip(line, VERSIONED, u8::is_ascii_digit)
        .and_then(|rest| skip(rest, br#","id":""#, u8::is_ascii_hexdigit))
        .is_some_and(|rest| rest.starts_with(br#"","asked_at":""#))
}

fn is_removable(line: &[u8]) -> bool {
    is_entry(line) && !matches!(record::decode::<Entry>(line), Stored::Newer(_))
}

fn whose(path: &Path) -> Whose {
    if is_foreign(path) {
        Whose::Foreign
    } else if is_all_ours(path) {
        Whose::Ours
    } else {
        Whose::Neither
    }
}

fn is_all_ours(path: &Path) -> bool {
    let is_ours = |line: &[u8]| line == b"\n" || is_removable(line);
    disk::is_plain_file(path)
        && read(path).is_ok_and(|it| lines(&it).any(is_entry) && lines(&it).all(is_ours))
}

fn is_foreign(path: &Path) -> bool {
    if !path.is_file() {
        return disk::exists(path);
    }
    any_line(path, |line| line != b"\n" && !is_entry(line))
}

fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}
