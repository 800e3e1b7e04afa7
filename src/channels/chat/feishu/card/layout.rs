//! What all cards share: their frame, their text, and fitting the platform's limits.

use std::cell::Cell;

use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use crate::ask::board::Posting;
use crate::text;
use crate::wording::{Language, Part, chat as words, common};

/// The platform allows 30 KB, measured after it has added styles of its own.
pub const MOST_BYTES: usize = 26_000;
pub const MOST_ELEMENTS: usize = 200;

/// How much room a text gets beside the others when a card has to shrink.
#[derive(Clone, Copy)]
pub enum Rank {
    Preview = 1,
    Detail = 2,
    Label = 8,
    Question = 32,
}

/// One attempt at drawing a card within the limits.
pub struct Layout {
    pub language: Language,
    /// Whether there are elements to spare for folding previews away.
    pub has_panels: bool,
    /// The bytes allowed to a text of the lowest rank.
    room: usize,
    was_cut: Cell<bool>,
}

impl Layout {
    /// Draws with less and less room until the card fits.
    pub fn fit(language: Language, draw: impl Fn(&Self) -> Value) -> Value {
        let mut layout = Self {
            language,
            has_panels: true,
            room: MOST_BYTES,
            was_cut: Cell::new(false),
        };
        loop {
            layout.was_cut.set(false);
            let card = draw(&layout);
            if layout.has_panels && count_elements(&card) > MOST_ELEMENTS {
                layout.has_panels = false;
            } else if size_as_sent(&card) > MOST_BYTES && layout.room > 1 {
                layout.room = layout.room * 3 / 4;
            } else {
                return card;
            }
        }
    }

    /// Outside text, cut visibly to its share of the room.
    pub fn clip(&self, outside: &str, rank: Rank) -> String {
        let room = self.room * rank as usize;
        if outside.len() <= room {
            return text::printable(outside);
        }
        self.was_cut.set(true);
        // The last cluster may have lost its end.
        let mut kept = outside[..outside.floor_char_boundary(room)].graphemes(true);
        kept.next_back();
        text::printable(kept.as_str()) + &words::cut().to(self.language)
    }

    pub fn was_cut(&self) -> bool {
        self.was_cut.get()
    }
}

/// A card travels as a string inside JSON, so it is escaped twice.
pub fn size_as_sent(card: &Value) -> usize {
    Value::from(card.to_string()).to_string().len()
}

/// The platform counts everything that has a tag.
pub fn count_elements(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_elements).sum(),
        Value::Object(fields) => {
            let inside: usize = fields.values().map(count_elements).sum();
            inside + usize::from(fields.contains_key("tag"))
        }
        _ => 0,
    }
}

pub fn frame(posting: &Posting, title: &str, colour: &str, elements: Vec<Value>) -> Value {
    let origin = format!(
        "{} · {}",
        line(&posting.project(), 60),
        line(&posting.agent, 30)
    );
    // The chat list's preview has no plain_text form, so nothing in it may look like a tag.
    let summary = common::labelled(title, line(&posting.request.first().text, 100))
        .to(posting.request.language());
    json!({
        "schema": "2.0",
        "config": {
            "update_multi": true,
            "enable_forward": false,
            "summary": {"content": summary.replace('<', "‹")},
        },
        "header": {"title": plain(title), "subtitle": plain(origin), "template": colour},
        "body": {"elements": elements},
    })
}

pub fn line(outside: &str, columns: usize) -> String {
    // Marks and joiners take no columns, and limits count characters.
    let start: String = text::one_line(outside).chars().take(columns + 1).collect();
    text::shorten(&start, columns)
}

pub fn plain(content: impl Into<String>) -> Value {
    json!({"tag": "plain_text", "content": content.into()})
}

pub fn paragraph(content: impl Into<String>) -> Value {
    json!({"tag": "div", "text": plain(content)})
}

pub fn small_print(content: impl Into<String>) -> Value {
    let mut element = paragraph(content);
    element["text"]["text_size"] = "notation".into();
    element["text"]["text_color"] = "grey".into();
    element
}
