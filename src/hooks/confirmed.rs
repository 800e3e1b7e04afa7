//! Commands that a person has just confirmed on a card, each good for one pass through the guard.
//!
//! A file is named by its command's digest. An agent in a sandbox cannot write one.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::guard::{Judgement, Shell};
use super::hold;
use crate::ask::Race;
use crate::disk::record::{self, Record};
use crate::disk::{self, Inventory, Node};
use crate::question::{Outcome, Via};
use crate::text;

const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

#[derive(Serialize, Deserialize)]
struct Confirmation {
    at: Timestamp,
    /// Those that the card named, or else the project's.
    folders: Vec<PathBuf>,
    /// It came through a page whose address the agent could read on the board.
    is_from_listed_page: bool,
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
    let question = race.ticket.request().first();
    let texts = [Some(&question.text), question.details.as_ref()];
    let shown = Vec::from_iter(texts.into_iter().flatten().flat_map(|it| shown_exactly(it)));
    let named = shown
        .iter()
        .map(PathBuf::from)
        .filter(|it| it.is_absolute() && it.is_dir());
    let mut folders = Vec::from_iter(named);
    if folders.is_empty() {
        folders.push(race.ticket.posting.folder.clone());
    }
    let confirmation = Confirmation {
        at: Timestamp::now(),
        folders,
        is_from_listed_page: outcome.via == Via::PAGE && race.ticket.page_address().is_some(),
    };
    let settings = &race.asking.settings;
    let is_held = |it: &&String| hold::judge(it, Shell::Unknown, settings) != Judgement::Pass;
    for command in shown.iter().filter(is_held) {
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
            && (has_full_access || !found.is_from_listed_page)
            && disk::claim_file(&path)
    })
}

pub fn take_stock(data_dir: &Path, found: &mut Inventory) {
    let is_any = |path: &Path| is_ours(path) || disk::is_temporary(path, |_| false);
    found.add_folder(&folder(data_dir), is_any);
}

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

/// Each code block and code span, and each paragraph that has no markup. A part of a sentence
/// has no clear end: `rm -r build` also stands in "rm -r build/tmp?".
fn shown_exactly(markdown: &str) -> Vec<String> {
    let (mut shown, mut block) = (Vec::new(), String::new());
    let mut pictures = 0;
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::Image { .. }) => pictures += 1,
            Event::End(TagEnd::Image) => pictures -= 1,
            Event::Start(Tag::CodeBlock(_) | Tag::Paragraph) => block.clear(),
            Event::Text(text) if pictures == 0 => block += &text,
            Event::Code(code) if pictures == 0 => shown.push(code.trim().to_owned()),
            Event::End(TagEnd::CodeBlock) => shown.push(block.trim().to_owned()),
            Event::End(TagEnd::Paragraph) if block == markdown[range].trim() => {
                shown.push(block.clone());
            }
            _ => {}
        }
    }
    shown.retain(|it| text::printable(it) == it.replace('\t', "    "));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_with_clear_ends_and_no_markup_was_shown_exactly() {
        for (markdown, command, is_shown) in [
            ("Run `rm -r build`?", "rm -r build", true),
            ("删除吗？\n```sh\nrm -r 构建\n```", "rm -r 构建", true),
            ("Run this?\n\nrm -r build", "rm -r build", true),
            ("```\ncd a\nrm -r b\n```", "cd a\nrm -r b", true),
            ("```\ncd a\nrm -r b\n```", "rm -r b", false),
            ("Run `rm -r build/tmp`?", "rm -r build", false),
            ("Run rm -r build now?", "rm -r build", false),
            ("rm -r *a*", "rm -r *a*", false),
            ("rm -r *a*", "rm -r a", false),
            ("Go on? <!-- `rm -r build` -->", "rm -r build", false),
            ("Go on? ![`rm -r build`](a.png)", "rm -r build", false),
            ("Go [on](a '`rm -r build`')?", "rm -r build", false),
            ("`rm -r a\u{1b}`", "rm -r a\u{1b}", false),
        ] {
            let found = shown_exactly(markdown).contains(&command.to_owned());
            assert_eq!(found, is_shown, "{markdown}");
        }
    }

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
                is_from_listed_page: false,
            };
            store(data_dir.path(), "rm -r a", &confirmation).unwrap();
            assert_eq!(take(data_dir.path(), "rm -r a", cwd, false), is_good);
        }
    }
}
