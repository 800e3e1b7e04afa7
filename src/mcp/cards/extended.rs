//! A card as one of OpenAI's extended forms, whose options have descriptions and thumbnails.
//!
//! The fields and their values stay those of the plain card, so one reader takes a reply to either.
//! This is the only part of `cards` that reads files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::card::{Control, Field, HostCard};
use super::flow::Flow;
use super::sketch::Sketch;
use crate::picture::{self, Picture};
use crate::question::{Choice, Question};
use crate::text::one_line;

/// For all the thumbnails of a form, which travels as one line of JSON. No picture is scaled.
const THUMBNAIL_BYTES: usize = 4 << 20;

impl Flow {
    /// The parameters of `openai/elicitation/create`.
    pub fn extended_params(&self, card: &HostCard) -> Value {
        let mut titled = card.clone();
        titled.titled_options = true;
        let mut params = titled.params();
        let mut room = THUMBNAIL_BYTES;
        for field in &card.fields {
            let property = &mut params["requestedSchema"]["properties"];
            let (rows, entries) = match &field.control {
                Control::One(rows) => (rows, &mut property[&field.key]["oneOf"]),
                Control::Many { rows, .. } => (rows, &mut property[&field.key]["items"]["anyOf"]),
                _ => continue,
            };
            let question = self.question_of(field);
            let thumbnails = thumbnails(question, &mut room);
            for (at, row) in rows.iter().enumerate() {
                let Some(keyed) = row.action.row().map(|row| question.row(row)) else {
                    continue;
                };
                let Some(option) = keyed.option else { continue };
                let entry = &mut entries[at];
                if let Some(description) = &option.description {
                    entry["title"] = Sketch::of(self, question).label(&keyed).into();
                    entry["description"] = one_line(description).into();
                }
                if let Some((_, picture)) = thumbnails.iter().find(|(own, _)| *own == option) {
                    entry["x-openai-thumbnail"] = icon(picture);
                }
            }
        }
        params
    }

    /// In a window that holds a batch, a field's key starts with its question's number: `q2_choice`.
    fn question_of(&self, field: &Field) -> &Question {
        let in_batch = || {
            let (number, _) = field.key.strip_prefix('q')?.split_once('_')?;
            let at = number.parse::<usize>().ok()?.checked_sub(1)?;
            self.request.questions().get(at)
        };
        in_batch().unwrap_or(self.question())
    }
}

/// The first picture in each option's preview. If they do not all fit in `room` there are none,
/// because the client would draw a stand-in beside the real ones.
fn thumbnails<'a>(question: &'a Question, room: &mut usize) -> Vec<(&'a Choice, Picture)> {
    let mut thumbnails = Vec::new();
    let mut size = 0;
    for option in &question.options {
        let Some(picture) = first_picture(question, option) else {
            continue;
        };
        size += picture.bytes().len();
        if size > *room {
            return Vec::new();
        }
        thumbnails.push((option, picture));
    }
    *room -= size;
    thumbnails
}

fn first_picture(question: &Question, option: &Choice) -> Option<Picture> {
    let sources = picture::markdown_images(option.preview.as_deref()?);
    sources.iter().find_map(|(source, _)| {
        let image = question
            .images
            .iter()
            .find(|image| image.source == *source)?;
        Picture::open(&image.path).ok()
    })
}

fn icon(picture: &Picture) -> Value {
    let kind = picture.format().media_type();
    let data = BASE64_STANDARD.encode(picture.bytes());
    json!({"src": format!("data:{kind};base64,{data}"), "mimeType": kind})
}
