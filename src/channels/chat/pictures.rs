//! Pictures both ways. The asker moves them, as a process that only got the event may end first.

use std::collections::HashMap;
use std::path::PathBuf;

use super::card::line;
use super::context::{ChatContext, not_saved};
use super::error::{Error, retry};
use super::message::GATHERING;
use super::platform::Outgoing;
use super::record::{CardRecord, OpenCard, ShownPicture};
use crate::ask::board::Posting;
use crate::disk;
use crate::picture::{self, Attachments, Picture};
use crate::question::{Image, Question, Row};
use crate::wording::{Part, Text, chat as words, common};

/// Comes before the card, which names those that failed.
pub async fn show(chat: &ChatContext, receiver: &str, posting: &Posting) -> Vec<ShownPicture> {
    let (questions, mut all) = (posting.request.questions(), Vec::new());
    // Once the platform is down, the card should not wait for each picture to find that out.
    let mut outage: Option<Error> = None;
    for (index, question) in questions.iter().enumerate() {
        for image in &question.images {
            let mut shown = ShownPicture {
                question: index,
                options: options_with(question, image),
                name: line(disk::file_name(&image.path), 60),
                key: None,
                problem: None,
            };
            let caption = caption(&shown, questions).to(question.language());
            let sent = match (Picture::open(&image.path), outage.clone()) {
                (Err(refusal), _) => Err(refusal.explain(&shown.name)),
                (_, Some(error)) => Err(chat.explained(error)),
                (Ok(picture), None) => {
                    let sent = retry(|| chat.platform.show_picture(receiver, &picture, &caption));
                    sent.await.map_err(|error| {
                        outage = error.is_transient().then(|| error.clone());
                        chat.explained(error)
                    })
                }
            };
            match sent {
                Ok(key) => shown.key = key,
                Err(why) => {
                    log::warn!("A picture is not in the chat: {}", why.english());
                    shown.problem = Some(line(&why.to(question.language()), 300));
                }
            }
            all.push(shown);
        }
    }
    all
}

fn options_with(question: &Question, image: &Image) -> Vec<usize> {
    let holds_it = |preview: &String| {
        (picture::markdown_images(preview).iter()).any(|(source, _)| *source == image.source)
    };
    let has_it = |index: &usize| question.options[*index].preview.iter().any(holds_it);
    (0..question.options.len()).filter(has_it).collect()
}

fn caption(picture: &ShownPicture, questions: &[Question]) -> Text {
    let question = &questions[picture.question];
    let labels = picture.options.iter().map(|&at| {
        question
            .row(Row::Option(at))
            .numbered_label(question.language())
    });
    let name = match picture.options.is_empty() {
        true => Text::verbatim(&picture.name),
        false => Text::verbatim(line(&Vec::from_iter(labels).join(" / "), 200)),
    };
    match questions.len() {
        1 => name,
        count => common::labelled(words::position(picture.question + 1, count), name),
    }
}

/// Waits for the rest of what is arriving for this card, fetches its pictures, and takes it.
pub async fn gather(chat: &ChatContext, id: &str) {
    let mut kept = HashMap::new();
    while let Some(card) = chat.store.read(id)
        && let Some(passage) = card.content.as_ref().and_then(OpenCard::arriving)
    {
        let fetching = async {
            let mut paths = Vec::new();
            for picture in passage.pictures() {
                if !kept.contains_key(picture) {
                    kept.insert(picture.clone(), keep(chat, picture).await);
                }
                paths.extend(kept.get(picture).cloned());
            }
            paths.into_iter().collect::<Result<Vec<_>, _>>()
        };
        let gathering = chat.asking.long_wait(GATHERING);
        let rest = tokio::time::sleep(gathering.saturating_sub(passage.pause()));
        let (paths, ()) = tokio::join!(fetching, rest);
        let take = |card: &mut CardRecord| {
            let content = card.content.as_mut()?;
            // If it has grown or been edited meanwhile, it is read again.
            let at = content.passages.iter().position(|held| held == passage)?;
            let whole = content.passages.remove(at);
            paths
                .and_then(|paths| content.take_whole(whole, paths, chat))
                .err()
        };
        match (chat.store.update(id, take).await, passage.parts.first()) {
            (Ok(Some(Some(why))), Some(about)) => {
                let why = words::not_taken(why).to(card.language());
                chat.reply(about, Outgoing::Remark(&why)).await;
            }
            (Ok(_), _) => {}
            (Err(failure), _) => log::warn!("A message from the chat must wait: {failure}"),
        }
    }
}

async fn keep(chat: &ChatContext, picture: &str) -> Result<PathBuf, Text> {
    let bytes = retry(|| chat.platform.fetch_picture(picture)).await;
    let picture = Picture::from_bytes(bytes.map_err(|error| chat.explained(error))?);
    let picture = picture.map_err(|refusal| refusal.explain(words::the_file()))?;
    let kept =
        (chat.asking.env.data_dir()).and_then(|it| Attachments::in_data_dir(&it).keep(&picture));
    kept.map_err(|failure| not_saved(&failure))
}
