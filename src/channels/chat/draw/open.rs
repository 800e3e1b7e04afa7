//! The card of an open request. It shows one page of one question.

use jiff::tz::TimeZone;
use serde_json::Value;

use super::closed;
use super::fit::{self, Fitting, Rank};
use crate::channels::chat::button::{ButtonAction, Edition};
use crate::channels::chat::card::{
    CardButton, ChatCard, ChatStyle, Control, Controls, Look, OptionRow, Pages, Piece, Preview,
    Stage, TextBox, gist, line,
};
use crate::channels::chat::record::{OpenCard, ShownPicture};
use crate::question::{Choice, Kind, Question, ReplyDraft, Row, TextField, Verdict};
use crate::text;
use crate::wording::{Part, Text, chat as words, common, memory};

/// A button has one line, and a phone shows about this much of it.
pub const BUTTON_COLUMNS: usize = 36;

pub fn open(style: &ChatStyle, content: &OpenCard) -> Value {
    let question = content.question();
    let (pages, edition) = (&Pages::of(question, style), &content.current());
    let filled = &content.state.filled.clone().unwrap_or_default();
    Fitting::fit(question.language(), style, |fitting| {
        let drawing = Drawing {
            style,
            fitting,
            content,
            question,
            pages,
            edition,
            filled,
        };
        let card = fit::frame(
            &content.posting,
            drawing.title(),
            Stage::Open,
            drawing.body(),
        );
        ChatCard {
            controls: Some(drawing.controls()),
            // Last, as it says whether anything was cut.
            footer: Some(drawing.footer()),
            ..card
        }
    })
}

struct Drawing<'a> {
    style: &'a ChatStyle,
    fitting: &'a Fitting,
    content: &'a OpenCard,
    question: &'a Question,
    pages: &'a Pages,
    edition: &'a Edition,
    filled: &'a ReplyDraft,
}

impl Drawing<'_> {
    fn say(&self, words: Text) -> String {
        words.to(self.fitting.language)
    }

    fn question_count(&self) -> usize {
        self.content.posting.request.questions().len()
    }

    fn page(&self) -> usize {
        self.content.state.page.min(self.pages.count() - 1)
    }

    /// Pages are read in order, so the last one is proof of the others.
    fn offers_yes(&self) -> bool {
        self.pages.is_all(self.page())
    }

    fn title(&self) -> String {
        let name = match (&self.question.header, &self.question.kind) {
            (Some(header), _) => line(header, 80),
            (None, Kind::CheckIn { .. }) => self.say(words::what_next()),
            (None, Kind::Confirm { .. }) => self.say(words::please_confirm()),
            (None, _) => self.say(words::a_question()),
        };
        if self.question_count() == 1 {
            return name;
        }
        let position = words::position(self.content.answered.len() + 1, self.question_count());
        format!("{} · {name}", self.say(position))
    }

    fn body(&self) -> Vec<Piece> {
        let mut body = self.recaps();
        let page = self.pages.get(self.page());
        body.extend(page.pieces());
        if self.page() == 0 {
            body.extend(self.pictures(|it| it.options.is_empty()));
        }
        body.extend(self.missing_pictures());
        if let Some((number, count)) = page.part {
            body.push(Piece::SmallPrint(self.say(words::part(number, count))));
        }
        if self.pages.count() > 1 {
            let gist = gist(self.question);
            body.extend((!page.contains(&gist)).then_some(Piece::Text(gist)));
        }
        let is_yes_withheld = self.question.is_confirmation()
            && !self.offers_yes()
            && self.question.unread_yes().is_none();
        let hints = [
            self.question.pick_hint(),
            is_yes_withheld.then(words::yes_comes_last),
        ];
        body.extend((hints.into_iter().flatten()).map(|it| Piece::SmallPrint(self.say(it))));
        body
    }

    fn pictures(&self, is_wanted: impl Fn(&ShownPicture) -> bool) -> Vec<Piece> {
        let wanted = self.content.shown_pictures().filter(|it| is_wanted(it));
        let pieces = wanted.filter_map(|picture| {
            let (key, name) = (picture.key.clone()?, picture.name.clone());
            Some(Piece::Picture { key, name })
        });
        pieces.collect()
    }

    fn missing_pictures(&self) -> Option<Piece> {
        let shown = self.content.shown_pictures();
        let missing = Vec::from_iter(shown.filter(|it| it.problem.is_some()));
        let names = common::list(missing.iter().map(|it| &it.name));
        let names = line(&self.say(names), 100);
        let problem = missing.first()?.problem.as_ref()?;
        Some(Piece::SmallPrint(
            self.say(words::not_shown(names, problem)),
        ))
    }

    fn recaps(&self) -> Vec<Piece> {
        let questions = self.content.posting.request.questions();
        let earlier = questions.iter().zip(&self.content.answered);
        let recaps = earlier.filter_map(|(question, answer)| {
            let asked = line(question.header.as_deref().unwrap_or(question.gist()), 40);
            let answer = &question.mask_answer(answer);
            let said = closed::said(self.fitting.language, question, answer).unwrap_or_default();
            let recap = format!("{asked} → {}", line(&said, 60));
            self.fitting.cut_or_drop(&recap, Rank::Label)
        });
        recaps.map(Piece::SmallPrint).collect()
    }

    fn footer(&self) -> String {
        let expiry = self.expiry();
        if self.fitting.was_cut() && self.pages.count() == 1 {
            return format!("{}\n{expiry}", self.say(words::shortened()));
        }
        expiry
    }

    /// That of a kept question must stay true after the time that it names, as a card with boxes is
    /// not drawn again then.
    fn expiry(&self) -> String {
        let posting = &self.content.posting;
        let format = match (posting.is_missed(), posting.is_kept) {
            (true, _) => return self.say(words::missed_but_open()),
            (false, true) => words::waits_until_format(),
            (false, false) => words::expiry_format(),
        };
        let time = posting.expires_at.to_zoned_datetime(TimeZone::system());
        time.strftime(&self.say(format)).to_string()
    }

    fn controls(&self) -> Controls {
        let options = self.question.options.iter().enumerate();
        let options = options.filter(|(_, option)| {
            self.offers_yes() || !option.verdict.is_some_and(Verdict::agrees)
        });
        let mut controls = Controls {
            name: self.edition.name("form"),
            paging: self.paging(),
            word_box: None,
            options: Vec::from_iter(options.map(|(index, it)| self.option(index, it))),
            hints: Vec::new(),
            text_box: None,
            actions: Vec::new(),
            ways_out: self.ways_out(),
        };
        if let Some(word) = self.question.confirm_word().filter(|_| self.offers_yes()) {
            self.ask_for_word(word, &mut controls);
        }
        if self.offers_yes() && self.question.option_saying(Verdict::Always).is_some() {
            controls.hints.push(self.say(words::tick_then_yes()));
        }
        if matches!(self.question.kind, Kind::Multi { .. }) {
            let confirm = self.button(words::confirm(), ButtonAction::PickTicked, Look::Primary);
            controls.actions.push(confirm);
        }
        match &self.question.kind {
            Kind::Text(field) => self.ask_for_answer(field, &mut controls),
            _ if self.style.has_boxes() => self.offer_box(&mut controls),
            _ => self.offer_typing(&mut controls),
        }
        if !self.offers_yes() && self.question.unread_yes().is_some() {
            let unread = self.button(words::yes_unread(), ButtonAction::UnreadYes, Look::Usual);
            controls.actions.push(unread);
        }
        if self.question.remember {
            self.offer_once(&mut controls);
        }
        let attached = self.content.state.attachments.len();
        if attached > 0 {
            controls
                .hints
                .push(self.say(words::pictures_held(attached)));
            let label = words::drop_the_pictures();
            (controls.actions).push(self.button(label, ButtonAction::DropPictures, Look::Usual));
        }
        controls
    }

    fn offer_once(&self, controls: &mut Controls) {
        let is_once = self.content.state.once;
        let (hint, label) = if is_once {
            (memory::will_not_be_remembered(), memory::remember_it())
        } else {
            (memory::will_be_remembered(), memory::just_this_once())
        };
        controls.hints.push(self.say(hint));
        let button = self.button(label, ButtonAction::Once(!is_once), Look::Usual);
        controls.actions.push(button);
    }

    fn paging(&self) -> Vec<CardButton> {
        let to = |label, page, look| self.button(label, ButtonAction::Page(page), look);
        let (before, after) = (self.page().checked_sub(1), self.page() + 1);
        let before = before.map(|page| to(words::previous_part(), page, Look::Usual));
        let after = (after < self.pages.count()).then(|| {
            if self.pages.starts_whole_text(after) {
                to(words::read_whole_text(), after, Look::Usual)
            } else {
                to(words::read_on(), after, Look::Primary)
            }
        });
        before.into_iter().chain(after).collect()
    }

    fn ask_for_word(&self, word: &str, controls: &mut Controls) {
        let hint = self.say(words::first_type(text::printable(word)));
        if self.filled.word == word {
            controls.hints.push(self.say(words::word_taken()));
        } else if self.style.has_boxes() {
            let (name, value) = (self.edition.word_box(), None);
            controls.word_box = Some(TextBox { name, hint, value });
        } else {
            controls.hints.push(hint);
        }
    }

    fn option(&self, index: usize, option: &Choice) -> OptionRow {
        let (fitting, question) = (self.fitting, self.question);
        let row = question.row(Row::Option(index));
        let label = match question.kind {
            Kind::Confirm { .. } => self.say(row.marked_label()),
            _ => row.numbered_label(self.fitting.language),
        };
        let short = line(&label, BUTTON_COLUMNS);
        let is_ticked = self.filled.rows.contains(&row.row);
        let button = |label: &str, action, look| {
            Control::Button(self.button(Text::verbatim(label), action, look))
        };
        // "Always" is a tick before Yes, so that one stray tap cannot give it.
        let takes_tick =
            matches!(question.kind, Kind::Multi { .. }) || option.verdict == Some(Verdict::Always);
        let control = match (takes_tick, self.style.has_boxes()) {
            (true, true) => {
                let (name, short_label) = (self.edition.tick_box(index), short.clone());
                Control::TickBox {
                    name,
                    short_label,
                    is_ticked,
                }
            }
            (true, false) => {
                let label = format!("{} {short}", if is_ticked { '✅' } else { '⬜' });
                button(&label, ButtonAction::Tick(index, !is_ticked), Look::Usual)
            }
            _ => button(&short, ButtonAction::Pick(index), self.look(index, option)),
        };
        let cut = |text: &Option<String>, rank| fitting.cut_or_drop(text.as_ref()?, rank);
        let label = fitting.cut(&label, Rank::Label);
        OptionRow {
            control,
            is_label_short: label.len() <= short.len(),
            label,
            description: cut(&option.description, Rank::Detail),
            preview: cut(&option.preview, Rank::Preview).map(|text| Preview {
                heading: self.say(words::preview()),
                text,
            }),
            pictures: self.pictures(|it| it.options.contains(&index)),
        }
    }

    fn look(&self, index: usize, option: &Choice) -> Look {
        match self.question.word_after(index) {
            Some(_) => Look::Danger,
            None if option.recommended => Look::Primary,
            None => Look::Usual,
        }
    }

    fn ask_for_answer(&self, field: &TextField, controls: &mut Controls) {
        // No "Last time": that text may have been typed on the computer, and be a secret.
        let mut hints: Vec<_> = field.number.iter().map(|range| range.explain()).collect();
        let default = field.default.as_ref();
        let in_box = default.filter(|it| self.fits_in_a_box(it));
        if let Some(default) = default.filter(|_| in_box.is_none()) {
            hints.push(words::suggested(self.fitting.cut(default, Rank::Question)));
            if self.fitting.shows_whole(default, Rank::Question) {
                let label = words::use_suggestion();
                (controls.actions).push(self.button(label, ButtonAction::UseDefault, Look::Usual));
            } else {
                hints.push(words::suggestion_too_long());
            }
        }
        if self.style.has_boxes() {
            let placeholder = field.placeholder.as_deref().map(Text::verbatim);
            let hint = placeholder.unwrap_or_else(words::your_answer);
            controls.text_box = Some(self.text_box(hint, in_box));
            (controls.actions).push(self.button(
                words::send(),
                ButtonAction::SendText,
                Look::Primary,
            ));
        } else {
            hints.extend(
                field
                    .placeholder
                    .iter()
                    .map(|it| words::hint(line(it, 200))),
            );
            hints.push(words::type_the_answer());
        }
        (controls.hints).extend(hints.into_iter().map(|it| self.say(it)));
    }

    /// One box serves as the note beside a pick and as the reply in place of one.
    fn offer_box(&self, controls: &mut Controls) {
        let question = self.question;
        let (hint, send) = match (question.takes_note, question.custom_reply) {
            _ if question.has(Row::End) => (
                words::type_an_instruction(),
                Some(words::send_the_instruction()),
            ),
            (true, true) => (words::note_or_reply(), Some(words::send_custom_reply())),
            (true, false) => (words::note_only(), None),
            (false, true) => (words::custom_reply(), Some(words::send_custom_reply())),
            (false, false) => return,
        };
        controls.text_box = Some(self.text_box(hint, None));
        (controls.actions)
            .extend(send.map(|it| self.button(it, ButtonAction::SendText, Look::Usual)));
    }

    /// With no box, a message is the reply, or the note once a button has asked for that.
    fn offer_typing(&self, controls: &mut Controls) {
        let (question, note) = (self.question, &crate::secret::mask(&self.filled.note));
        if question.options.is_empty() {
            // A note would have no pick to go with.
            controls.hints.push(self.say(words::type_the_next_step()));
            return;
        }
        let is_noting = self.content.state.is_noting(question);
        let hint = match question.kind {
            _ if !note.is_empty() => Some(words::note(self.fitting.cut(note, Rank::Label))),
            _ if is_noting => Some(words::type_the_note()),
            Kind::CheckIn { .. } => Some(words::or_type_an_instruction()),
            Kind::Confirm { .. } => question.custom_reply.then(words::or_say_what_instead),
            _ => question.custom_reply.then(words::or_type_a_reply),
        };
        controls.hints.extend(hint.map(|it| self.say(it)));
        let (label, action) = if self.content.state.wants_note || !note.is_empty() {
            (words::drop_the_note(), ButtonAction::DropNote)
        } else {
            (words::add_a_note(), ButtonAction::AddNote)
        };
        let button = self.button(label, action, Look::Usual);
        controls
            .actions
            .extend(question.takes_note.then_some(button));
    }

    fn ways_out(&self) -> Vec<CardButton> {
        let back = (words::back(), ButtonAction::Back);
        let skip = (words::skip(), ButtonAction::Skip);
        let cancel = (words::cancel_the_rest(), ButtonAction::Cancel);
        let ways = match (&self.question.kind, self.question_count()) {
            (Kind::CheckIn { .. }, _) => vec![(words::end_conversation(), ButtonAction::End)],
            (_, 1) => vec![(words::decline(), ButtonAction::Skip)],
            _ if self.content.answered.is_empty() => vec![skip, cancel],
            _ => vec![back, skip, cancel],
        };
        let button = |(label, action)| self.button(label, action, Look::Usual);
        ways.into_iter().map(button).collect()
    }

    /// It holds what it held when the page was turned.
    fn text_box(&self, hint: Text, default: Option<&String>) -> TextBox {
        let typed = self.content.state.filled.as_ref().map(|draft| &draft.note);
        let longest = self.style.longest_input.unwrap_or_default();
        let value = typed
            .or(default)
            .filter(|it| (1..=longest).contains(&it.chars().count()));
        TextBox {
            name: self.edition.text_box(),
            hint: line(&self.say(hint), 98),
            value: value.cloned(),
        }
    }

    /// Whether it would come back from the box exactly as it went in.
    fn fits_in_a_box(&self, default: &str) -> bool {
        let length = default.encode_utf16().count();
        (self.style.longest_input).is_some_and(|longest| length <= longest)
            && text::printable(default) == default
    }

    fn button(&self, label: Text, action: ButtonAction, look: Look) -> CardButton {
        let (name, label) = (self.edition.button(action), self.say(label));
        CardButton { name, label, look }
    }
}
