//! What a person has really had on screen of a terminal's cards.
//!
//! A card counts only as far as it fitted the terminal, both when it was sent and when it came back.
//! Where the size cannot be read, the card's last line holds a key, and typing that is the proof.

use std::time::Duration;

use serde_json::{Value, json};

use super::card::{Control, HostCard};
use super::flow::Flow;
use super::paged_text::PagedText;
use super::style::Style;
use crate::desktop::TerminalSize;
use crate::question::{Question, ReplyDraft, Seen, Verdict, fold};
use crate::text::width;
use crate::wording::card as words;

/// A page that is turned sooner was turned by a key that is held down.
const LEAST_GLANCE: Duration = Duration::from_millis(250);
/// With the key's digit after it, it turns the page.
pub const READ_ON: &str = "=";

/// A card that cuts nothing may still scroll, and does not tell how far. So a long text counts as
/// seen only by the person's word, which is part of the label of Yes.
pub(super) fn seen_on_scrolling_card(question: &Question, draft: &ReplyDraft) -> Seen {
    let mut verdicts = draft
        .rows
        .iter()
        .filter_map(|&row| question.verdict_of(row));
    Seen::all_if(!draft.unread && (!question.is_long() || verdicts.any(Verdict::agrees)))
}

impl Flow {
    /// Call it before `advance`, with the terminal's size as it is now.
    pub fn measure(&mut self, size: Option<TerminalSize>) {
        self.surroundings.terminal = size;
    }

    pub(super) fn seen(&self) -> Seen {
        let (visit, text) = (&self.visit, &self.visit.paged_text);
        let has_options = visit.has_seen_options || self.question().is_confirmation();
        if visit.has_read_text && (has_options || visit.read_to >= text.lines.len()) {
            return Seen::All;
        }
        let lines = Seen::Lines(text.sources_before(visit.read_to));
        // The options are no lines of the question, and what is missing is among them.
        if self.question().has_seen_all(&lines) {
            return Seen::Part;
        }
        lines
    }

    /// Counts what `card` showed. Returns the reply without the card's key, if it had that.
    pub(super) fn note_reply_to(
        &mut self,
        card: &HostCard,
        content: &Value,
        after: Duration,
    ) -> Value {
        self.notices.clear();
        self.visit.has_person = true;
        if !self.style.is_terminal() {
            self.visit.has_read_text = true;
            return content.clone();
        }
        let key = &card.fields[0].key;
        let typed = fold(content[key].as_str().unwrap_or_default());
        let keyed = card.key.and_then(|_| self.without_digit(&typed));
        let has_proof = keyed.is_some() && card.key == typed.chars().next_back();
        let content = keyed.map_or(content.clone(), |entry| json!({key: entry}));
        let is_box = matches!(card.fields[0].control, Control::Text);

        let now = Style {
            terminal: self.surroundings.terminal,
            ..self.style
        };
        let is_too_wide = card.message.lines().any(|line| width(line) > now.columns());
        // Once a yes is free to be given, paging through the text needs no proof.
        let is_browsing = self.visit.has_read_text && self.question().is_confirmation();
        let in_sight = if is_too_wide || (card.key.is_some() && !has_proof) {
            0
        } else if has_proof || is_browsing {
            usize::MAX
        } else {
            let sure = |style: Style| style.sure_lines(is_box);
            sure(self.style).min(sure(now))
        };
        let lines = &card.coverage.lines;
        let counted = in_sight.saturating_sub(card.coverage.starts_at);
        let mut end = lines.end.min(lines.start.saturating_add(counted));
        self.visit.hitch = if lines.end <= self.visit.read_to {
            None
        } else if card.key.is_some() && !has_proof {
            Some(match self.question().unread_yes() {
                Some(_) => words::type_the_key_or_say_unread(),
                None => words::type_the_key(),
            })
        } else if end < lines.end {
            Some(words::was_cut())
        } else if is_box && typed.is_empty() && after < self.auto_reject.min(LEAST_GLANCE) {
            end = lines.start;
            Some(words::too_quick())
        } else {
            None
        };
        let visit = &mut self.visit;
        if lines.start <= visit.read_to {
            visit.read_to = visit.read_to.max(end);
        }
        visit.has_read_text |= visit.read_to >= visit.paged_text.needed_end;
        let has_shrunk = self.style.size().within(now.size()) != self.style.size();
        visit.has_seen_options |= card.coverage.has_options && !has_shrunk;
        content
    }

    /// `y` for `y4`, and nothing for `=4`, whichever the digit.
    fn without_digit(&self, typed: &str) -> Option<String> {
        let entry = typed.strip_suffix(|digit: char| digit.is_ascii_digit())?;
        let question = self.question();
        let row = question
            .read(entry)
            .ok()
            .and_then(|named| named.rows.first().copied());
        let verdict = row.and_then(|row| question.verdict_of(row));
        if entry == READ_ON {
            return Some(String::new());
        }
        // The digit may be the end of a confirmation's word, or of `12`.
        let is_key = !entry.contains(char::is_numeric) && question.confirm_word() != Some(typed);
        (is_key && verdict.is_some_and(Verdict::agrees)).then(|| entry.to_owned())
    }

    /// Turns the page, but never past a line that did not count. False on the last page.
    pub(super) fn read_on(&mut self, card: &HostCard) -> bool {
        let visit = &mut self.visit;
        let next = card.coverage.lines.end.min(visit.read_to);
        let has_more = card.may_come_back_empty();
        // The overview holds no lines, and is followed by the first of them.
        if has_more && (next > card.coverage.lines.start || card.coverage.lines.is_empty()) {
            visit.tops.push(next);
        }
        if let Some(hitch) = visit.hitch.take() {
            self.notify(hitch);
        }
        has_more
    }

    /// Lays the text out again if the terminal has changed.
    pub(super) fn follow_terminal(&mut self) {
        if self.style.terminal != self.surroundings.terminal {
            self.style.terminal = self.surroundings.terminal;
            self.lay_out(self.visit.paged_text.is_whole);
        }
    }

    /// Keeps the person's place. A line that was shown in part is shown again from its start.
    pub(super) fn lay_out(&mut self, is_whole: bool) {
        if !self.style.is_terminal() {
            return;
        }
        let new = PagedText::of(self.question(), self.style, is_whole);
        let visit = &mut self.visit;
        let moved = |at: usize| visit.paged_text.place_in(&new, at);
        visit.tops = visit
            .tops
            .last()
            .map(|&top| moved(top))
            .into_iter()
            .collect();
        visit.read_to = moved(visit.read_to);
        visit.paged_text = new;
    }
}
