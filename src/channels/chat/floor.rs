//! Which card a message is for. No clock decides it.
//!
//! A card can take only a message that stands below it in the chat. It takes one that quotes no
//! card only while it *has the floor*; otherwise the person is asked. A card gets the floor by
//! coming alone or by a tap, and loses it when another card comes or is tapped.

use jiff::Timestamp;

use super::context::ChatContext;
use super::message::Message;
use super::record::{CardRecord, OpenCard};
use crate::ask::board::Board;
use crate::disk::record::Stored;
use crate::wording::{Text, chat as words};

/// The cards that this bot has lately sent to one person.
pub struct Conversation<'a> {
    pub cards: Vec<CardRecord>,
    /// A newer version's card cannot be read, and may be open.
    has_unread_card: bool,
    board: &'a Board,
}

pub enum Addressee<'a> {
    Card(&'a CardRecord),
    /// The person must say which of these it is, if any.
    OneOf(Vec<&'a CardRecord>),
    /// Holds what to tell the person, unless no card had come yet.
    Nobody(Option<Text>),
}

impl<'a> Conversation<'a> {
    pub fn with(person: &str, chat: &'a ChatContext) -> Self {
        let (mut cards, mut has_unread_card) = (Vec::new(), false);
        for stored in chat.store.cards() {
            has_unread_card |= matches!(stored, Stored::Newer(_));
            if let Stored::Found(card) = stored
                && card.app_id == chat.platform.app_id()
                && card.receiver == person
            {
                cards.push(card);
            }
        }
        cards.sort_by_key(CardRecord::position);
        Self {
            cards,
            has_unread_card,
            board: &chat.board,
        }
    }

    pub fn open_cards(&self) -> impl Iterator<Item = (&CardRecord, &OpenCard)> {
        let cards = self.cards.iter();
        let open = cards.filter(|card| card.ending(self.board).is_none());
        open.filter_map(|card| Some((card, card.content.as_ref()?)))
    }

    /// Whether some other card still looks as if it wants an answer.
    pub fn has_rival(&self, id: &str) -> bool {
        let wants_answer = |card: &CardRecord| {
            let Some(end) = card.ending(self.board) else {
                return true;
            };
            end.was_missed && (card.content.is_some() || end.at > Timestamp::now())
        };
        let mut others = self.cards.iter().filter(|card| card.id != id);
        self.has_unread_card || others.any(wants_answer)
    }

    /// Whether the last card to end went unanswered: its reply may still be on the way.
    pub fn was_last_missed(&self) -> bool {
        let endings = self.cards.iter().filter_map(|card| card.ending(self.board));
        let last = endings.max_by_key(|end| (end.at, end.was_missed));
        last.is_some_and(|end| end.was_missed)
    }

    pub fn addressee(&self, message: &Message) -> Addressee<'_> {
        if let Some(addressee) = self.quoted_by(message) {
            return addressee;
        }
        let mut on_screen = Vec::new();
        for (card, content) in self.open_cards() {
            // A card with no position yet may be on screen, with its receipt still on the way.
            let position = card.position();
            if position.is_some_and(|position| position >= message.position) {
                continue;
            }
            let holds_floor =
                content.has_floor && (content.awaits_note() || !self.has_rival(&card.id));
            let is_continued = content.arriving().is_some_and(|start| start.is_growing());
            if is_continued || (holds_floor && position.is_some() && message.quoted.is_empty()) {
                return Addressee::Card(card);
            }
            on_screen.push(card);
        }
        if !on_screen.is_empty() {
            return Addressee::OneOf(on_screen);
        }
        let mut sent = self.cards.iter().flat_map(|card| &card.sent);
        let follows_card = sent.any(|sent| sent.position < Some(message.position));
        Addressee::Nobody(follows_card.then(words::nothing_was_open))
    }

    fn quoted_by(&self, message: &Message) -> Option<Addressee<'_>> {
        for card in &self.cards {
            let mut sent = card.sent.iter();
            let Some(quoted) = sent.find(|sent| message.quoted.contains(&sent.message_id)) else {
                continue;
            };
            let content = card.content.as_ref();
            let is_current = content.is_some_and(|content| content.edition == quoted.edition);
            if is_current && card.ending(self.board).is_none() {
                return Some(Addressee::Card(card));
            }
            let why = words::not_taken(words::no_longer_open());
            return Some(Addressee::Nobody(Some(why)));
        }
        None
    }
}

/// Takes the floor from every card but this one.
pub async fn clear_for(id: &str, chat: &ChatContext) {
    for card in chat.store.cards().into_iter().filter_map(Stored::found) {
        if card.id != id && card.content.is_some_and(|content| content.has_floor) {
            let lose = |content: &mut OpenCard| content.has_floor = false;
            let _ = chat.store.update_content(&card.id, lose).await;
        }
    }
}
