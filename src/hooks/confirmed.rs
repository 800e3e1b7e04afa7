//! Commands that a person has just confirmed on a card, each good for one pass through the guard.
//!
//! A file is named by its command's digest. An agent in a sandbox cannot write one.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::guard::{Judgement, Shell};
use super::hold;
use super::shown::Shown;
use crate::ask::Race;
use crate::disk::record::{self, Record};
use crate::disk::{self, Item, Node};
use crate::question::{Outcome, Via};

const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

#[derive(Serialize, Deserialize)]
struct Confirmation {
    at: Timestamp,
    /// Those that the card named, or else the project's.
    folders: Vec<PathBuf>,
    /// It came through a page, whose address the agent may have read.
    is_from_page: bool,
}

impl Record for Confirmation {
    const VERSION: u32 = 1;
}

/// Keeps each command that the guard would hold, if this is a plain Yes to a card that showed it.
pub fn note(race: &Race, outcome: &Outcome) {
    let ([answer], Some(data_dir)) = (&outcome.answers[..], race.asking.data_dir()) else {
        return;
    };
    if answer.confirmed != Some(true) || super::permission::own_words(answer).is_some() {
        return;
    }
    let card = Shown::of(race.ticket.request().first());
    let (settings, home) = (&race.asking.settings, race.asking.env.home().ok());
    let is_held = |it: &&str| hold::judge(it, Shell::Unknown, settings) != Judgement::Pass;
    for command in card.proposed().filter(is_held) {
        let confirmation = Confirmation {
            at: Timestamp::now(),
            folders: card.folders(command, &race.ticket.posting.folder, home.as_deref()),
            is_from_page: outcome.via == Via::PAGE,
        };
        if let Err(error) = store(&data_dir, command, &confirmation) {
            log::warn!(
                "{}",
                disk::Action::WriteIn.failed(&folder(&data_dir), &error)
            );
        }
    }
}

/// Whether the command may run in `cwd` unasked. Of two callers, only one is told so.
pub fn take(data_dir: &Path, command: &str, cwd: &Path, has_full_access: bool) -> bool {
    let path = file(data_dir, command);
    record::own::<Confirmation>(&path).is_some_and(|found| {
        Timestamp::now().duration_since(found.at).abs() < LIFETIME
            && found.folders.iter().any(|it| it == cwd)
            // With full access the agent could have run `answer` anyway.
            && (has_full_access || !found.is_from_page)
            && disk::claim_file(&path)
    })
}

pub const STORED: &[Item] = &[Item::Folder("confirmed", &[Item::Each(is_ours)])];

fn store(data_dir: &Path, command: &str, confirmation: &Confirmation) -> std::io::Result<()> {
    disk::create_private_dir(&folder(data_dir))?;
    let earlier = disk::list(&folder(data_dir)).into_iter();
    (earlier.filter(|it| disk::is_old(it) && is_ours(it))).for_each(|it| disk::try_remove(&it));
    let path = file(data_dir, command);
    match disk::exists(&path) && !is_ours(&path) {
        true => Err(std::io::ErrorKind::AlreadyExists.into()),
        false => disk::write_private(&path, &record::encode(confirmation)?),
    }
}

fn is_ours(path: &Path) -> bool {
    record::own::<Confirmation>(path).is_some()
}

fn folder(data_dir: &Path) -> PathBuf {
    data_dir.join("confirmed")
}

fn file(data_dir: &Path, command: &str) -> PathBuf {
    let digest = Node::file(command.trim()).digest();
    folder(data_dir).join(format!("{digest}.json"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole() {
        record::assert_opens_whole::<Confirmation>("confirmation-1.json");
    }

    #[test]
    fn a_confirmation_lasts_five_minutes() {
        let (data_dir, cwd) = (tempfile::tempdir().unwrap(), Path::new("/shop"));
        for (minutes, is_good) in [(4, true), (6, false)] {
            let confirmation = Confirmation {
                at: Timestamp::now() - SignedDuration::from_mins(minutes),
                folders: vec![cwd.into()],
                is_from_page: false,
            };
            store(data_dir.path(), "rm -r a", &confirmation).unwrap();
            assert_eq!(take(data_dir.path(), "rm -r a", cwd, false), is_good);
        }
    }
}
