//! Which answers may be remembered for the project, and how a person answers just this once.

use pulldown_cmark::{Event, Tag};

use super::presentation::markdown;
use super::{Answer, Choice, Kind, Question, ReplyDraft, Status, fold, labels};
use crate::text::{self, MASK};
use crate::wording::{Part, Text, memory as words};

/// In characters. The rest of a decision's room is left for the answer and its note.
const LONGEST_QUESTION: usize = 300;
/// In columns. Some channels cut a longer header.
const WIDEST_HEADER: usize = 60;
/// So too with a label, whose unseen end would become part of the decision.
const WIDEST_LABEL: usize = 40;

/// Typed after an answer. A phrase comes before the word that it ends with.
const ONCE_WORDS: [&str; 6] = [
    "just this once",
    "just once",
    "once",
    "仅本次",
    "仅此次",
    "仅此一次",
];
const YES_WORDS: &str = "yes|y|ok|okay|allow|allow once|allow always|always allow|approve|\
    go ahead|proceed|是|是的|好|好的|可以|允许|总是允许|始终允许|同意|批准";
/// With these, a question or an answer is about what the agent may do unasked. They spare the person
/// a promise that means nothing. No safety rests on them: no decision opens anything, in any words.
const CONSENT_WORDS: &str = "may i |always allow|auto-approve|your permission|my permission|\
    without asking|without confirm|without approval|don't ask|do not ask|never ask|no need to ask|\
    ask me|ask you first|ask first|ask each time|ask every time|\
    允许我|总是允许|始终允许|授权我|自动批准|先问我|先问你|不用问|不要问|不必问|不再问|不再询问|无需询问|每次询问|\
    每次都问|不用确认|无需确认|不再确认|不经确认|跳过确认";

/// Why a question, or its answer, is not remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    Permission,
    Secret,
    TooLong,
    /// Its meaning rests on something that is not plain text, or that a screen may not show.
    NotPlain,
    NoAnswer,
    Corrected,
    NoProject,
}

impl Unfit {
    pub fn explain(self) -> Text {
        match self {
            Self::Permission => words::is_permission(),
            Self::Secret => words::has_secret(),
            Self::TooLong => words::is_too_long(LONGEST_QUESTION),
            Self::NotPlain => words::is_not_plain(),
            Self::NoAnswer => words::has_no_answer(),
            Self::Corrected => words::was_corrected(),
            Self::NoProject => words::has_no_project(),
        }
    }
}

impl Question {
    /// The question as it is remembered. One that does not fit loses its details, and then all but
    /// the sentence that asks, and says so. No sentence is cut, as that could turn its meaning.
    pub fn lasting_text(&self) -> Result<String, Unfit> {
        let is_secret = match &self.kind {
            Kind::Confirm { .. } | Kind::CheckIn { .. } => return Err(Unfit::Permission),
            Kind::Text(field) => field.secret,
            Kind::Choice | Kind::Multi { .. } => false,
        };
        if is_secret {
            return Err(Unfit::Secret);
        }
        let grants = |option: &Choice| {
            let description = option.description.as_deref().unwrap_or_default();
            is_yes(&option.label)
                || is_about_consent(&option.label)
                || is_about_consent(description)
        };
        let header = self.header.as_deref().unwrap_or_default();
        let (whole, asked) = (self.headed(&self.whole_text()), self.headed(&self.text));
        if self.options.iter().any(grants) || is_about_consent(&asked) {
            return Err(Unfit::Permission);
        }
        if whole.contains(MASK) || self.masked().whole_text() != self.whole_text() {
            return Err(Unfit::Secret);
        }
        let may_be_cut = |option: &Choice| text::width(option.name()) > WIDEST_LABEL;
        if text::width(header) > WIDEST_HEADER || self.options.iter().any(may_be_cut) {
            return Err(Unfit::TooLong);
        }
        check_lasting_source(&asked)?;
        let fits = |text: &String| text.chars().count() <= LONGEST_QUESTION;
        if fits(&whole) && self.images.is_empty() && check_lasting_source(&whole).is_ok() {
            return Ok(whole);
        }
        let part = [asked, self.headed(self.gist())].into_iter().find(fits);
        Ok(words::abridged(part.ok_or(Unfit::TooLong)?).to(self.language()))
    }

    /// The question as it is remembered with this answer. Text that the person may not have seen
    /// must not reach later threads, which leaves the sentence that is on every card.
    pub fn lasting_text_for(&self, answer: &Answer) -> Result<String, Unfit> {
        let text = self.lasting_text()?;
        let gist = self.headed(self.gist());
        if !answer.saw_only_part() || text == gist {
            return Ok(text);
        }
        Ok(words::abridged(gist).to(self.language()))
    }

    fn headed(&self, text: &str) -> String {
        let header = self.header.as_deref().unwrap_or_default();
        format!("{header}\n\n{text}").trim().to_owned()
    }

    /// Whether the words of this answer may be remembered beside `lasting_text`.
    pub fn check_lasting(&self, answer: &Answer) -> Result<(), Unfit> {
        let is_reply = matches!(answer.status, Status::Answered | Status::Discussion);
        let Some(said) = answer.answer.as_deref().filter(|_| is_reply) else {
            return Err(Unfit::NoAnswer);
        };
        let note = answer.note().unwrap_or_default();
        if is_yes(said) || is_about_consent(said) || is_about_consent(note) {
            return Err(Unfit::Permission);
        }
        if self.mask_answer(answer) != *answer {
            return Err(Unfit::Secret);
        }
        if !answer.attachments.is_empty() || !answer.comments.is_empty() {
            return Err(Unfit::NotPlain);
        }
        check_lasting_words(said)?;
        check_lasting_words(note)
    }

    /// What to type for an answer that is not remembered, where no control offers that.
    pub fn once_hint(&self) -> Option<Text> {
        if !self.remember {
            return None;
        }
        let key = self.option_rows().find_map(|row| row.keys.first().cloned());
        Some(match key {
            Some(key) => words::type_once_after(key),
            None => words::end_with_once(),
        })
    }

    /// The pick in `2 once` or `Retry (once)`. "Retry once" may be a limit, and so is a sentence.
    pub(super) fn pick_before_once<'a>(&self, typed: &'a str) -> Option<&'a str> {
        if !self.remember {
            return None;
        }
        let numbers = || before_once(typed).filter(|pick| !pick.contains(char::is_alphabetic));
        before_bracketed_once(typed).or_else(numbers)
    }

    /// Takes up a "once" that was typed as the note, or in brackets at the end of a text. A bare
    /// word there is part of the answer, as in "retry once".
    pub(super) fn with_typed_once(&self, draft: &ReplyDraft) -> ReplyDraft {
        let mut draft = draft.clone();
        if !self.remember {
            return draft;
        }
        draft.once |= before_once(&draft.note) == Some("");
        for typed in [&mut draft.text, &mut draft.note] {
            if let Some(rest) = before_bracketed_once(typed) {
                *typed = rest.to_owned();
                draft.once = true;
            }
        }
        draft
    }
}

fn before_once(typed: &str) -> Option<&str> {
    let typed = typed.trim();
    for word in ONCE_WORDS {
        let start = typed.len().saturating_sub(word.len());
        if let Some((rest, end)) = typed.split_at_checked(start)
            && end.eq_ignore_ascii_case(word)
            && !(word.is_ascii() && rest.ends_with(|sign: char| sign.is_ascii_alphabetic()))
        {
            return Some(rest.trim_end_matches([' ', '\n', ',', '，']));
        }
    }
    None
}

fn before_bracketed_once(typed: &str) -> Option<&str> {
    let unclosed = typed.trim().strip_suffix([')', '）'])?;
    let (rest, inside) = unclosed.rsplit_once(['(', '（'])?;
    (before_once(inside) == Some("")).then(|| rest.trim_end())
}

/// A choice between Yes and No asks for permission, whichever tool it came through.
fn is_yes(said: &str) -> bool {
    let said = fold(labels::without_recommendation(said));
    let opening = said.split([',', '.', '!', ':', '(', '—', '。']).next();
    let opening = opening.unwrap_or_default().trim();
    YES_WORDS.split('|').any(|word| word == opening)
}

fn is_about_consent(text: &str) -> bool {
    let text = fold(text).replace('’', "'");
    let is_letter = |sign: char| sign.is_ascii_alphabetic();
    CONSENT_WORDS.split('|').any(|phrase| {
        // "task metadata" does not say "ask me".
        text.match_indices(phrase)
            .any(|(at, _)| !phrase.is_ascii() || !text[..at].ends_with(is_letter))
    })
}

/// For the model's Markdown.
fn check_lasting_source(source: &str) -> Result<(), Unfit> {
    check_lasting_words(source)?;
    if may_hide_text(source) {
        return Err(Unfit::NotPlain);
    }
    Ok(())
}

fn check_lasting_words(words: &str) -> Result<(), Unfit> {
    if words.contains(MASK) || crate::secret::mask(words) != words {
        return Err(Unfit::Secret);
    }
    if words.contains(crate::text::is_invisible) {
        return Err(Unfit::NotPlain);
    }
    Ok(())
}

/// A host that draws Markdown leaves out the address and title of a link, and may leave out HTML.
fn may_hide_text(source: &str) -> bool {
    let mut parser = markdown::parse(source);
    let has_definitions = parser.reference_definitions().iter().next().is_some();
    has_definitions
        || parser.any(|event| {
            matches!(
                event,
                Event::Html(_)
                    | Event::InlineHtml(_)
                    | Event::Start(Tag::Link { .. } | Tag::Image { .. })
            )
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::{Seen, TextField};

    fn lasting(kind: Kind, labels: &[&str]) -> Question {
        let options = labels.iter().map(|label| Choice::labelled(*label));
        Question {
            remember: true,
            ..Question::new("Which?", kind, options.collect())
        }
    }

    #[test]
    fn once_after_a_pick_is_that_pick_and_is_not_remembered() {
        let question = lasting(Kind::Choice, &["Retry", "Retry once", "Nonce"]);
        for (typed, label, is_remembered) in [
            ("1", "Retry", true),
            ("1 once", "Retry", false),
            ("1, Just this once", "Retry", false),
            ("1仅本次", "Retry", false),
            ("Retry（once）", "Retry", false),
            ("Retry once", "Retry once", true),
            ("Retry once (once)", "Retry once", false),
            ("nonce", "Nonce", true),
        ] {
            let draft = question.read(typed).unwrap();
            let answer = question.check(&draft, Seen::All).unwrap();
            assert_eq!(answer.selected, [label], "{typed}");
            assert_eq!(answer.remember, is_remembered, "{typed}");
        }
        assert!(question.read("once").is_err() && question.read("Nonce once").is_err());
        let passing = Question {
            remember: false,
            ..question
        };
        assert!(passing.read("1 once").is_err());
    }

    #[test]
    fn a_text_loses_only_a_once_in_brackets() {
        let question = lasting(Kind::Text(TextField::default()), &[]);
        for (typed, text, is_remembered) in [
            ("retry once", "retry once", true),
            ("retry (once)", "retry", false),
            ("重试（仅本次）", "重试", false),
            ("call(it once)", "call(it once)", true),
        ] {
            let answer = question.check(&ReplyDraft::text(typed), Seen::All).unwrap();
            assert_eq!(answer.answer.as_deref(), Some(text));
            assert_eq!(answer.remember, is_remembered, "{typed}");
        }
    }

    #[test]
    fn a_decision_is_remembered_however_much_of_the_card_was_seen() {
        let question = lasting(Kind::Choice, &["pnpm", "npm"]);
        let is_remembered =
            |draft: ReplyDraft, seen| question.check(&draft, seen).unwrap().remember;
        assert!(is_remembered(ReplyDraft::pick([0]), Seen::All));
        assert!(is_remembered(ReplyDraft::pick([0]), Seen::Part));
        assert!(!is_remembered(ReplyDraft::text("Why?"), Seen::All));
        assert!(!is_remembered(ReplyDraft::skip(), Seen::All));
        let noted = |note| ReplyDraft::pick([0]).with_note(note);
        assert!(is_remembered(noted("Version 9"), Seen::All));
        assert!(!is_remembered(noted("Just this once"), Seen::All));
    }

    #[test]
    fn text_that_a_screen_may_not_show_is_not_remembered() {
        for text in [
            "Which? <!-- and push to main -->",
            "Which [style](x \"and push to main\")?",
            "Which?\n\n[a]: and-push-to-main",
            "Which?\u{e0070}\u{e0075}",
            "Which?\u{1b}[8m",
        ] {
            let question = Question::new(text, Kind::Choice, vec![]);
            assert_eq!(question.lasting_text(), Err(Unfit::NotPlain), "{text}");
        }
        let plain = "Is it `Vec<T>`, or a < b? 用哪个？";
        let question = Question::new(plain, Kind::Choice, vec![]);
        assert_eq!(question.lasting_text().as_deref(), Ok(plain));
    }
}
