//! Finding the files that a question's images stand for.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag};

use super::{Picture, Refusal, is_on_network, starts_with_drive};
use crate::question::presentation::{Section, markdown, sections};
use crate::question::{Image, Kind, Question, Request, limits};
use crate::text::{fenced, one_line, shorten};
use crate::wording::{Part, Text, picture as words};

/// How many Markdown images one question may have: one for each option, and a few more.
const MOST_INLINE: usize = limits::OPTIONS + limits::PICTURES;

/// An image that nobody is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    source: String,
    why: Refusal,
}

impl LeftOut {
    pub fn explain(&self) -> Text {
        // A `data:` address is a whole file.
        self.why.explain(shorten(&one_line(&self.source), 200))
    }
}

/// Gives each question the pictures that it lists or holds as Markdown, and returns the others.
/// A relative path starts at `folder`.
pub fn gather(request: &mut Request, folder: &Path, home: Option<&Path>) -> Vec<LeftOut> {
    let mut left_out = Vec::new();
    for question in request.questions_mut() {
        let sources: Vec<_> = question
            .images
            .drain(..)
            .map(|image| image.source)
            .collect();
        let listed = sources
            .iter()
            .map(|source| (source.clone(), source.clone()))
            .collect();
        let inline = Vec::from_iter(texts(question).flat_map(markdown_images));
        for (named, is_inline) in [(inline, true), (listed, false)] {
            let most = if is_inline {
                MOST_INLINE
            } else {
                limits::PICTURES
            };
            let mut seen = std::collections::HashSet::new();
            for (source, as_typed) in named {
                if !seen.insert(source.clone()) {
                    continue;
                }
                let found = match seen.len() <= most {
                    true => find([&as_typed, &source], folder, home),
                    false => Err(Refusal::OneTooMany(most)),
                };
                match found {
                    Ok(path) if !is_inline && question.images.iter().any(|it| it.path == path) => {}
                    Ok(path) => question.images.push(Image {
                        source,
                        path,
                        is_inline,
                    }),
                    Err(why) => left_out.push(LeftOut {
                        source: as_typed,
                        why,
                    }),
                }
                // The first one too many stands for the rest.
                if seen.len() > most {
                    break;
                }
            }
        }
        name_unshown(question, &sources);
    }
    left_out
}

/// "Delete these images?" may list Docker's. A yes covers them, so the person must see their names.
fn name_unshown(question: &mut Question, listed: &[String]) {
    let is_shown = |source: &String| question.images.iter().any(|image| image.source == *source);
    if question.is_confirmation() && !listed.iter().all(is_shown) {
        let names = listed.iter().map(|source| shorten(&one_line(source), 200));
        let names = fenced("", &names.collect::<Vec<_>>().join("\n"));
        let heading = words::not_all_shown().to(question.language());
        let before = question.details.take().map(|details| details + "\n\n");
        question.details = Some(format!("{}{heading}\n{names}", before.unwrap_or_default()));
    }
}

fn texts(question: &Question) -> impl Iterator<Item = &str> {
    let difficulties = match &question.kind {
        Kind::CheckIn { difficulties, .. } => difficulties.as_ref(),
        _ => None,
    };
    let previews = question.options.iter().flat_map(|option| &option.preview);
    let own = std::iter::once(&question.text).chain(&question.details);
    let texts = own.chain(difficulties).chain(previews);
    texts
        .flat_map(|text| sections(text))
        .filter_map(|section| match section {
            Section::Prose(prose) => Some(prose),
            _ => None,
        })
}

/// Each destination as Markdown reads it, and as it was typed: in `C:\me\.codex` Markdown takes
/// the last backslash for an escape.
pub fn markdown_images(text: &str) -> Vec<(String, String)> {
    if !text.contains("![") {
        return Vec::new();
    }
    let events = markdown::parse(text).into_offset_iter();
    let images = events.filter_map(|(event, range)| {
        let Event::Start(Tag::Image { dest_url, .. }) = event else {
            return None;
        };
        let typed = text[range].rsplit_once("](").and_then(|(_, rest)| {
            let rest = rest.strip_suffix(')')?.trim();
            match rest.strip_prefix('<') {
                Some(bracketed) => bracketed.split('>').next(),
                None => rest.split_whitespace().next(),
            }
        });
        let typed = typed.filter(|typed| typed.replace('\\', "") == dest_url.replace('\\', ""));
        Some((dest_url.to_string(), typed.unwrap_or(&dest_url).to_owned()))
    });
    images.collect()
}

/// The first spelling that names anything decides.
fn find(spellings: [&str; 2], folder: &Path, home: Option<&Path>) -> Result<PathBuf, Refusal> {
    let decoded = percent_decode_str(spellings[1]).decode_utf8_lossy();
    let open = |spelling: &str| {
        let path = locate(spelling.trim(), folder, home)?;
        Picture::open(&path).map(|_| path)
    };
    let mut found = open(spellings[0]);
    for other in [spellings[1], &decoded] {
        if matches!(found, Err(Refusal::Unreadable(_))) {
            found = open(other);
        }
    }
    found
}

fn locate(source: &str, folder: &Path, home: Option<&Path>) -> Result<PathBuf, Refusal> {
    let is_scheme = |word: &str| word.len() > 1 && word.bytes().all(|it| it.is_ascii_alphabetic());
    let path = match source.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => {
            let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//"));
            let is_whole = |it: &&str| it.starts_with('/') || starts_with_drive(it);
            local.filter(is_whole).unwrap_or(rest)
        }
        Some((scheme, rest))
            if is_scheme(scheme) && (rest.starts_with("//") || scheme == "data") =>
        {
            return Err(Refusal::Remote);
        }
        _ => source,
    };
    if is_on_network(path) {
        return Err(Refusal::Remote);
    }
    // An address writes a Windows path as `/C:/me`.
    let on_drive = (path.strip_prefix('/')).filter(|it| cfg!(windows) && starts_with_drive(it));
    let in_home = path.strip_prefix("~/").or(path.strip_prefix("~\\"));
    let path = match in_home.zip(home) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(on_drive.unwrap_or(path)),
    };
    // JSON cannot hold a path that is not Unicode.
    let path = PathBuf::from_iter(path.components());
    Ok(path.to_string_lossy().as_ref().into())
}
