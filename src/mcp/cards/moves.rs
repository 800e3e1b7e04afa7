//! What a person's reply to a card does: it answers the question, or leads to another card.

use serde_json::Value;

use super::card::{Card, Returned, RowAction};
use super::flow::{Advance, Flow, Typing};
use crate::question::{Invalid, Kind, Outcome, Reply, Row, Verdict, Via, limits};
use crate::wording::{Text, card as words};

impl Flow {
    pub(super) fn accept(&mut self, card: &Card, content: &Value) -> Advance {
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
            self.standing.note = note.to_owned();
        }
        match (entered, &content["confirm"], note) {
            (Returned::Unreadable, &Value::Bool(yes), _) if field.key == "confirm" => {
                self.say(yes.into(), card, content)
            }
            (Returned::Nothing, _, Some(text)) if takes_words => {
                self.answer(Reply::text(text), content)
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
                    self.standing.ticked = options_among(&known).collect();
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

    fn act_on(&mut self, actions: &[RowAction], card: &Card, content: &Value) -> Advance {
        let options = Vec::from_iter(options_among(actions));
        if card.field("choices").is_some() {
            self.standing.ticked.clone_from(&options);
        }
        let Some(&ours) = actions
            .iter()
            .find(|it| !matches!(it, RowAction::Option(_)))
        else {
            return match (options.as_slice(), self.is_checklist()) {
                (&[option], true) => self.toggle(option),
                (&[option], _) if let Some(verdict) = self.question().options[option].verdict => {
                    self.say(verdict, card, content)
                }
                _ => self.pick(options, content),
            };
        };
        let standing = &mut self.standing;
        match ours {
            RowAction::Type => standing.typing = Some(Typing::Reply),
            RowAction::AddNote => standing.typing = Some(Typing::Note),
            RowAction::Read => standing.is_reading = true,
            RowAction::Back => self.go_back(),
            RowAction::OpenPage => return self.open_page(),
            RowAction::Keep => return self.next_question(),
            RowAction::End => {
                return self.answer(Reply::end().with_note(&self.standing.note), content);
            }
            RowAction::UseDefault => {
                return self.own_words(content["choice"].as_str().unwrap_or_default(), content);
            }
            RowAction::Done | RowAction::NoneOfThem | RowAction::Option(_) => {
                standing.cursor = None;
                let ticked = standing.ticked.clone();
                match self.question().check(&Reply::pick(ticked.clone())) {
                    Ok(_) => return self.pick(ticked, content),
                    Err(invalid) => self.notify(invalid.explain()),
                }
            }
        }
        Advance::NextCard
    }

    fn toggle(&mut self, option: usize) -> Advance {
        let standing = &mut self.standing;
        match standing.ticked.iter().position(|&ticked| ticked == option) {
            Some(at) => drop(standing.ticked.remove(at)),
            None => standing.ticked.push(option),
        }
        standing.cursor = Some(RowAction::Option(option));
        Advance::NextCard
    }

    fn go_back(&mut self) {
        let standing = &mut self.standing;
        if standing.tops.pop().is_none() && !std::mem::take(&mut standing.is_reading) {
            self.turn_to(self.at.saturating_sub(1));
            self.standing.has_person = true;
            self.standing.cursor = Some(RowAction::Keep);
        }
    }

    pub(super) fn open_page(&mut self) -> Advance {
        self.notify(words::opening_browser());
        Advance::OpenPage
    }

    /// False on the last page.
    fn read_on(&mut self, card: &Card) -> bool {
        let has_more = card.may_come_back_empty();
        self.standing
            .tops
            .extend(has_more.then_some(card.shown.lines.end));
        has_more
    }

    fn read_text(&mut self, text: &str, card: &Card, content: &Value) -> Advance {
        let (text, question) = (text.trim(), self.question().clone());
        if let Some(&action) = card.signs.iter().find(|it| it.signs().contains(&text)) {
            return self.act_on(&[action], card, content);
        }
        let (verdict, is_word) = (Verdict::named(text), question.confirm_word() == Some(text));
        match (self.standing.typing, &question.kind) {
            _ if text.is_empty() && self.read_on(card) => Advance::NextCard,
            _ if text.is_empty() => self.refuse(Invalid::Blank.explain(), content),
            (Some(Typing::Note), _) => {
                (self.standing.note, self.standing.typing) = (text.to_owned(), None);
                Advance::NextCard
            }
            (Some(Typing::Word), _) if is_word || verdict != Some(Verdict::No) => {
                self.say_yes(text, content)
            }
            (Some(Typing::Reply), _) | (_, Kind::Text(_)) => self.own_words(text, content),
            (_, Kind::Confirm { .. }) => match verdict {
                Some(Verdict::No) => self.say(Verdict::No, card, content),
                _ if is_word && self.has_read_text() => self.say_yes(text, content),
                _ if is_word || verdict.is_some() => self.say(Verdict::Yes, card, content),
                // The end of a sentence such as "upgrade to v2", or the number of a row elsewhere.
                _ if text.chars().all(char::is_numeric) => self.ask_again(words::y_or_n(), content),
                _ => self.own_words(text, content),
            },
            _ => self.read_names(text, card, content),
        }
    }

    /// Numbers or labels, or else the person's own words.
    fn read_names(&mut self, text: &str, card: &Card, content: &Value) -> Advance {
        let question = self.question().clone();
        let is_multi = matches!(question.kind, Kind::Multi { .. });
        let named = match question.shortcut(text).as_deref() {
            Some([Row::Custom]) if question.has(Row::NoneOfThem) => Ok(vec![]),
            None if text == "0" && question.has(Row::NoneOfThem) => Ok(vec![]),
            Some([Row::Custom]) => return self.act_on(&[RowAction::Type], card, content),
            Some([Row::End]) => return self.act_on(&[RowAction::End], card, content),
            Some(rows) => Ok(Vec::from_iter(rows.iter().filter_map(|row| match row {
                Row::Option(at) => Some(*at),
                _ => None,
            }))),
            None if is_multi && !question.has_small_numbers() => question
                .options_named(text)
                .and_then(|all| Some(all).filter(|it| !it.is_empty()).ok_or(Invalid::Blank)),
            None => question.option_typed(text).map(|one| vec![one]),
        };
        match named {
            Ok(options) => self.pick(options, content),
            Err(_)
                if question.has(Row::Custom)
                    && (text.contains(char::is_alphabetic) || question.has_small_numbers()) =>
            {
                // This card does not show them.
                self.standing.ticked.clear();
                self.own_words(text, content)
            }
            Err(invalid) => self.refuse_typed(&invalid, content),
        }
    }

    fn say(&mut self, verdict: Verdict, card: &Card, content: &Value) -> Advance {
        match verdict {
            Verdict::No => self.answer(Reply::say(verdict).with_note(&self.standing.note), content),
            Verdict::Yes if !self.has_read_text() => {
                self.read_on(card);
                self.notify(Invalid::YesToUnseenText.explain());
                Advance::NextCard
            }
            Verdict::Yes if self.question().confirm_word().is_some() => {
                self.standing.typing = Some(Typing::Word);
                Advance::NextCard
            }
            Verdict::Yes => self.say_yes("", content),
        }
    }

    fn say_yes(&mut self, word: &str, content: &Value) -> Advance {
        self.answer(
            Reply::say(Verdict::Yes)
                .with_word(word)
                .with_note(&self.standing.note),
            content,
        )
    }

    fn pick(&mut self, options: Vec<usize>, content: &Value) -> Advance {
        self.answer(Reply::pick(options).with_note(&self.standing.note), content)
    }

    /// Beside ticks they are a note.
    fn own_words(&mut self, text: &str, content: &Value) -> Advance {
        let ticked = self.standing.ticked.iter().copied().map(Row::Option);
        let rows = Vec::from_iter(ticked.chain([Row::Custom]));
        let reply = self
            .question()
            .reply(&rows, &format!("{}\n{text}", self.standing.note));
        self.answer(reply, content)
    }

    fn answer(&mut self, reply: Reply, content: &Value) -> Advance {
        match self
            .question()
            .check(&reply.having_seen_all(self.has_seen_all()))
        {
            Ok(answer) => {
                self.answers[self.at] = Some(answer);
                self.next_question()
            }
            // What stands there instead of the word is likely an objection, which the model must hear.
            Err(invalid @ Invalid::WrongWord(_)) => self.refuse(invalid.explain(), content),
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

fn options_among(actions: &[RowAction]) -> impl Iterator<Item = usize> {
    actions.iter().filter_map(|action| match action {
        RowAction::Option(option) => Some(*option),
        _ => None,
    })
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
