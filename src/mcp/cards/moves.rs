//! What a person's reply to a card does: it answers the question, or leads to another card.

use serde_json::Value;

use super::card::{HostCard, Returned, RowAction};
use super::flow::{Advance, BoxFor, Flow};
use super::reading::seen_on_scrolling_card;
use crate::question::{Invalid, Kind, Outcome, ReplyDraft, Row, Seen, Verdict, Via, limits};
use crate::wording::{Text, card as words};

impl Flow {
    pub(super) fn accept(&mut self, card: &HostCard, content: &Value) -> Advance {
        let Some(field) = card.fields.first().filter(|_| !self.style.is_window()) else {
            return self.accept_window(card, content);
        };
        // Clients written for the original send a note in this field, and a boolean to confirm.
        let note = content["free_text"]
            .as_str()
            .filter(|_| field.key != "free_text");
        let takes_words = self.question().has(Row::Custom);
        let entered = field.read(content);
        if let Some(note) = note.filter(|_| entered != Returned::Nothing) {
            self.visit.draft.note = note.to_owned();
        }
        match (entered, &content["confirm"], note) {
            (Returned::Unreadable, &Value::Bool(yes), _) if field.key == "confirm" => {
                self.say(yes.into(), card, content)
            }
            (Returned::Nothing, _, Some(text)) if takes_words => {
                self.answer(ReplyDraft::text(text), content)
            }
            (Returned::Nothing, ..) if !field.is_required && self.style.is_terminal() => {
                self.read_text("", card, content)
            }
            (Returned::Rows(actions), ..) => self.act_on(&actions, card, content),
            (Returned::Text(text), ..) => self.read_text(&text, card, content),
            (Returned::Stray { known, text }, ..)
                if takes_words && self.style.cards.has_other_row =>
            {
                if card.field("choices").is_some() {
                    self.visit.draft.rows = options_among(&known);
                    self.visit.draft.once = has_once(&known);
                }
                self.own_words(&text, content)
            }
            (Returned::Stray { text, .. }, ..)
                if takes_words
                    && matches!(self.question().kind, Kind::Choice | Kind::CheckIn { .. }) =>
            {
                self.own_words(&text, content)
            }
            (Returned::Stray { text, .. }, ..) => {
                self.refuse(Invalid::UnknownOption(text).explain(), content)
            }
            (Returned::Nothing | Returned::Unreadable, ..) => {
                self.invalid(format!("The form held: {}", entered_text(content)))
            }
        }
    }

    fn act_on(&mut self, actions: &[RowAction], card: &HostCard, content: &Value) -> Advance {
        let options = options_among(actions);
        self.visit.draft.once = has_once(actions);
        if card.field("choices").is_some() {
            self.visit.draft.rows.clone_from(&options);
        }
        let is_ours = |action: &&RowAction| action.row().and_then(Row::position).is_none();
        let Some(&ours) = actions.iter().find(is_ours) else {
            return match options[..] {
                [row] if self.is_checklist() => {
                    self.visit.draft.toggle(row);
                    self.visit.cursor = Some(RowAction::Pick(row));
                    Advance::NextCard
                }
                [Row::Option(at)] if let Some(verdict) = self.question().options[at].verdict => {
                    self.say(verdict, card, content)
                }
                _ => self.pick(ReplyDraft::of(options), content),
            };
        };
        let visit = &mut self.visit;
        match ours {
            RowAction::Pick(Row::Custom) => visit.typing = Some(BoxFor::Reply),
            RowAction::Pick(row) | RowAction::Once(Some(row)) => {
                return self.pick(ReplyDraft::of([row]), content);
            }
            RowAction::AddNote => visit.typing = Some(BoxFor::Note),
            RowAction::UnreadYes => return self.say_yes_unread(card, content),
            // Among the pages it leads to what a second round leaves out.
            RowAction::Read if card.signs.contains(&ours) => {
                self.lay_out(true);
                self.visit.tops = vec![0];
            }
            RowAction::Read => visit.is_reading = true,
            RowAction::Back => self.go_back(),
            RowAction::OpenPage => return self.open_page(),
            RowAction::Keep => return self.next_question(),
            RowAction::UseDefault => {
                return self.own_words(content["choice"].as_str().unwrap_or_default(), content);
            }
            RowAction::Done | RowAction::Once(None) => {
                if let Kind::Text(field) = &self.request.questions()[self.at].kind {
                    let suggestion = field.default.clone().unwrap_or_default();
                    return self.own_words(&suggestion, content);
                }
                visit.cursor = None;
                let ticks = ReplyDraft::of(visit.draft.rows.clone());
                match self.question().check(&ticks, Seen::Part) {
                    Ok(_) => return self.pick(ticks, content),
                    Err(invalid) => self.notify(invalid.explain()),
                }
            }
        }
        Advance::NextCard
    }

    fn go_back(&mut self) {
        let visit = &mut self.visit;
        if visit.tops.pop().is_none() && !std::mem::take(&mut visit.is_reading) {
            self.turn_to(self.at.saturating_sub(1));
            self.visit.has_person = true;
            self.visit.cursor = Some(RowAction::Keep);
        }
    }

    pub(super) fn open_page(&mut self) -> Advance {
        self.notify(words::opening_browser());
        Advance::OpenPage
    }

    fn read_text(&mut self, text: &str, card: &HostCard, content: &Value) -> Advance {
        let (text, question) = (text.trim(), self.question().clone());
        if let Some(&action) = card.signs.iter().find(|it| it.signs().contains(&text)) {
            return self.act_on(&[action], card, content);
        }
        let named = question.read(text);
        let has_word = named.as_ref().is_ok_and(|named| !named.word.is_empty());
        let verdict = Verdict::named(text);
        let row = named.as_ref().ok().and_then(|named| named.rows.first());
        let always = row
            .and_then(|&row| question.verdict_of(row))
            .filter(|&said| said == Verdict::Always);
        match (self.visit.typing, &question.kind) {
            _ if text.is_empty() && self.read_on(card) => Advance::NextCard,
            _ if text.is_empty() => self.refuse(Invalid::Blank.explain(), content),
            (Some(BoxFor::Note), _) => {
                (self.visit.draft.note, self.visit.typing) = (text.to_owned(), None);
                Advance::NextCard
            }
            (Some(BoxFor::Reply), _) | (_, Kind::Text(_)) => self.own_words(text, content),
            (None, _) if named.as_ref().is_ok_and(|named| named.unread) => {
                self.say_yes_unread(card, content)
            }
            _ if has_word && self.visit.has_read_text => {
                self.pick(named.unwrap_or_default(), content)
            }
            (Some(BoxFor::Word), _)
                if verdict != Some(Verdict::No) || question.confirm_word() == Some(text) =>
            {
                self.pick_verdict(Verdict::Yes, text, content)
            }
            (_, Kind::Confirm { .. }) => {
                match verdict.or(has_word.then_some(Verdict::Yes)).or(always) {
                    Some(verdict) => self.say(verdict, card, content),
                    // The end of a sentence such as "upgrade to v2", or the number of a row elsewhere.
                    None if text.chars().all(char::is_numeric) => {
                        self.ask_again(words::y_or_n(), content)
                    }
                    None => self.own_words(text, content),
                }
            }
            // A box needs no key for a custom reply, and its hint offers this one for none.
            _ if text == "0"
                && question.has(Row::NoneOfThem)
                && !named.as_ref().is_ok_and(ReplyDraft::has_picks) =>
            {
                self.pick(ReplyDraft::of([Row::NoneOfThem]), content)
            }
            _ => self.take_named(named, text, content),
        }
    }

    fn take_named(
        &mut self,
        named: Result<ReplyDraft, Invalid>,
        text: &str,
        content: &Value,
    ) -> Advance {
        let question = self.question();
        // A number that no row has is more likely a slip than a reply.
        let are_words = text.contains(char::is_alphabetic) || question.has_small_numbers();
        match named {
            Ok(named) if named.rows == [Row::Custom] => {
                self.visit.typing = Some(BoxFor::Reply);
                Advance::NextCard
            }
            Ok(named) => self.pick(named, content),
            Err(_) if are_words && question.has(Row::Custom) => {
                // This card does not show the ticks.
                self.visit.draft.rows.clear();
                self.own_words(text, content)
            }
            Err(invalid) => self.refuse_typed(&invalid, content),
        }
    }

    fn say(&mut self, verdict: Verdict, card: &HostCard, content: &Value) -> Advance {
        match verdict {
            Verdict::Yes | Verdict::Always if !self.visit.has_read_text => {
                self.read_on(card);
                if self.notices.is_empty() {
                    self.notify(match self.question().unread_yes() {
                        Some(_) => words::read_or_say_unread(),
                        None => Invalid::YesToUnseenText.explain(),
                    });
                }
                Advance::NextCard
            }
            Verdict::Yes if self.question().confirm_word().is_some() => {
                self.visit.typing = Some(BoxFor::Word);
                Advance::NextCard
            }
            _ => self.pick_verdict(verdict, "", content),
        }
    }

    fn say_yes_unread(&mut self, card: &HostCard, content: &Value) -> Advance {
        match self.question().unread_yes() {
            Some(picked) => self.pick(picked, content),
            None => self.say(Verdict::Yes, card, content),
        }
    }

    fn pick_verdict(&mut self, verdict: Verdict, word: &str, content: &Value) -> Advance {
        let mut picked = ReplyDraft::of(self.question().option_saying(verdict).map(Row::Option));
        picked.word = word.to_owned();
        self.pick(picked, content)
    }

    fn pick(&mut self, mut picked: ReplyDraft, content: &Value) -> Advance {
        picked.once |= self.visit.draft.once;
        self.answer(picked.with_note(&self.visit.draft.note), content)
    }

    /// Beside ticks they are a note.
    fn own_words(&mut self, text: &str, content: &Value) -> Advance {
        let mut draft = self.visit.draft.clone();
        draft.rows.push(Row::Custom);
        draft.add_to_note(text);
        self.answer(draft, content)
    }

    fn answer(&mut self, draft: ReplyDraft, content: &Value) -> Advance {
        let seen = if self.style.is_terminal() {
            self.seen()
        } else {
            seen_on_scrolling_card(self.question(), &draft)
        };
        match self.question().check(&draft, seen) {
            Ok(answer) => {
                self.answers[self.at] = Some(answer);
                self.next_question()
            }
            // What stands there instead of the word is likely an objection, which the model must hear.
            Err(invalid @ Invalid::WrongWord(_))
                if self
                    .question()
                    .read(&draft.word)
                    .unwrap_or_default()
                    .word
                    .is_empty() =>
            {
                self.refuse(invalid.explain(), content)
            }
            Err(invalid) => self.refuse_typed(&invalid, content),
        }
    }

    pub(super) fn next_question(&mut self) -> Advance {
        self.entered = Value::Null;
        match self.answers.iter().position(Option::is_none) {
            Some(at) => {
                self.turn_to(at);
                Advance::NextCard
            }
            None => Advance::Settled(Outcome::replied(
                Via::HOST_FORM,
                self.answers.iter().flatten().cloned().collect(),
            )),
        }
    }

    /// A terminal's form checks nothing, so a slip of the hand gets a second try.
    fn refuse_typed(&mut self, invalid: &Invalid, content: &Value) -> Advance {
        match self.style.is_terminal() {
            true => self.ask_again(invalid.explain(), content),
            false => self.refuse(invalid.explain(), content),
        }
    }

    /// The same reply twice may well be a program's, and ends the cards.
    pub(super) fn ask_again(&mut self, problem: Text, content: &Value) -> Advance {
        if std::mem::replace(&mut self.entered, content.clone()) == *content {
            return self.refuse(problem, content);
        }
        self.notify(problem);
        Advance::NextCard
    }

    fn refuse(&self, problem: Text, content: &Value) -> Advance {
        self.invalid(format!(
            "{} The user entered: {}",
            problem.english(),
            entered_text(content)
        ))
    }
}

fn has_once(actions: &[RowAction]) -> bool {
    actions
        .iter()
        .any(|action| matches!(action, RowAction::Once(_)))
}

fn options_among(actions: &[RowAction]) -> Vec<Row> {
    let rows = actions.iter().filter_map(RowAction::row);
    rows.filter(|row| row.position().is_some()).collect()
}

/// The person's words, as typed where the form had one text field.
pub(super) fn entered_text(content: &Value) -> String {
    let values = Vec::from_iter(content.as_object().into_iter().flat_map(|all| all.values()));
    let words = match values.as_slice() {
        [Value::String(text)] => text.clone(),
        _ => content.to_string(),
    };
    words.chars().take(limits::ANSWER).collect()
}
