//! Fitting a card into its platform's limits.

use std::cell::Cell;

use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::{Card, ChatStyle, Piece, Stage};
use crate::ask::board::Posting;
use crate::question::Question;
use crate::text;
use crate::wording::{Language, Part, chat as words, common};

/// More than any card holds.
const FIRST_ROOM: usize = 26_000;
/// Less than this of a text says nothing.
const LEAST_ROOM: usize = 12;
const GIST_CHARACTERS: usize = 200;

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
    /// The bytes allowed to a text of the lowest rank.
    room: usize,
    was_cut: Cell<bool>,
}

impl Layout {
    /// Draws with less and less room until the card fits.
    pub fn fit(language: Language, style: &ChatStyle, draw: impl Fn(&Self) -> Card) -> Value {
        let mut layout = Self {
            language,
            room: FIRST_ROOM,
            was_cut: Cell::new(false),
        };
        loop {
            layout.was_cut.set(false);
            let card = (style.render)(&draw(&layout));
            if (style.fits)(&card) || layout.room == 1 {
                return card;
            }
            layout.room = layout.room * 3 / 4;
        }
    }

    pub fn shows_whole(&self, outside: &str, rank: Rank) -> bool {
        outside.len() <= self.room * rank as usize
    }

    /// Outside text, cut visibly to its share of the room.
    pub fn cut(&self, outside: &str, rank: Rank) -> String {
        let room = self.room * rank as usize;
        if self.shows_whole(outside, rank) {
            return text::printable(outside);
        }
        self.was_cut.set(true);
        // The last cluster may have lost its end.
        let mut kept = outside[..outside.floor_char_boundary(room)].graphemes(true);
        kept.next_back();
        text::printable(kept.as_str()) + &words::cut().to(self.language)
    }

    /// As `cut`, for a text that the card can do without.
    pub fn cut_or_drop(&self, outside: &str, rank: Rank) -> Option<String> {
        let cut = self.cut(outside, rank);
        (self.room * rank as usize >= LEAST_ROOM.min(outside.len())).then_some(cut)
    }

    pub fn was_cut(&self) -> bool {
        self.was_cut.get()
    }
}

/// A card with no form.
pub fn frame(posting: &Posting, title: String, stage: Stage, body: Vec<Piece>) -> Card {
    let (project, agent) = (line(&posting.project(), 60), line(&posting.agent, 30));
    let summary = common::labelled(&title, line(posting.request.first().gist(), 100));
    Card {
        title,
        origin: format!("{project} · {agent}"),
        summary: summary.to(posting.request.language()),
        stage,
        body,
        form: None,
        footer: None,
    }
}

/// The sentence that asks. A very long one keeps its end too, where the asking is.
pub fn gist(question: &Question) -> String {
    let characters = Vec::from_iter(text::one_line(question.gist()).chars());
    if characters.len() <= GIST_CHARACTERS {
        return String::from_iter(characters);
    }
    let half = GIST_CHARACTERS / 2;
    let (start, end) = (&characters[..half], &characters[characters.len() - half..]);
    String::from_iter(start.iter().chain(&['…']).chain(end))
}

pub fn line(outside: &str, columns: usize) -> String {
    // Marks and joiners take no columns, and limits count characters.
    let start: String = text::one_line(outside).chars().take(columns + 1).collect();
    text::shorten(&start, columns)
}
