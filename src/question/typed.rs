//! The one reader of typed picks. The page's `typed.js` follows it step by step, and the table in
//! `tests/it/channels` holds the two together.

use super::{Invalid, KeyedRow, Kind, Question, ReplyDraft, Row, Verdict};

/// What people put between the items of a list, besides spaces.
pub const SEPARATORS: [char; 6] = [',', '，', ';', '；', '、', '\n'];

/// "Yes, without reading the rest". Not `yes!`, which people type with no such meaning.
pub const UNREAD_YES: &str = "y!";

pub(super) const VERDICT_WORDS: [(&str, Verdict); 7] = [
    ("yes", Verdict::Yes),
    ("ye", Verdict::Yes),
    ("y", Verdict::Yes),
    ("是", Verdict::Yes),
    ("n", Verdict::No),
    ("no", Verdict::No),
    ("否", Verdict::No),
];

/// Whole words and no number, so that a slip of one key never picks `Verdict::Always`.
pub(super) const ALWAYS_WORDS: [&str; 2] = ["always", "总是"];

/// People type these all day, also into a card that has just taken the keyboard. So none is a yes.
const ASSENTS: &str =
    "ok|okay|sure|yep|yeah|yes|好|好的|好啊|好吧|行|可以|是|是的|对|嗯|确认|确定|同意|没问题";

impl Verdict {
    /// Whether these words only agree, and hold no condition or instruction.
    pub fn is_mere_assent(words: &str) -> bool {
        let words = fold(words);
        let words = words.trim_end_matches(['.', '!', '~', '。']);
        ASSENTS.split('|').any(|assent| assent == words)
    }

    pub fn named(word: &str) -> Option<Self> {
        let word = fold(word);
        let mut words = VERDICT_WORDS.into_iter();
        words.find_map(|(known, verdict)| (known == word).then_some(verdict))
    }
}

impl Question {
    /// The rows that all of `typed` names. Anything more is a sentence, however it starts.
    /// A confirmation's word names Yes, alone or after a key for Yes. So does the word in the wrong
    /// case or width, which `check` then refuses, so that the person can try again.
    pub fn read(&self, typed: &str) -> Result<ReplyDraft, Invalid> {
        match (self.read_rows(typed), self.pick_before_once(typed)) {
            (Err(_), Some(pick)) => Ok(ReplyDraft {
                once: true,
                ..self.read_rows(pick)?
            }),
            (named, _) => named,
        }
    }

    fn read_rows(&self, typed: &str) -> Result<ReplyDraft, Invalid> {
        let rows = self.keyed_rows();
        let mut draft = ReplyDraft::default();
        if let Some(word) = self.confirm_word()
            && let Some(yes) = self.option_saying(Verdict::Yes).map(Row::Option)
            && let word = if fold(typed) == fold(word) {
                typed.trim()
            } else {
                word
            }
            && let Some(before) = typed.trim().strip_suffix(word)
            && Verdict::named(typed) != Some(Verdict::No)
            && (before.is_empty()
                || row_named(&rows, before.trim_end_matches(is_separator)) == Ok(yes))
        {
            (draft.rows, draft.word) = (vec![yes], word.to_owned());
            return Ok(draft);
        }
        if let Some(yes) = self.option_saying(Verdict::Yes)
            && fold(typed) == UNREAD_YES
        {
            (draft.rows, draft.unread) = (vec![Row::Option(yes)], true);
            return Ok(draft);
        }
        draft.rows = match row_named(&rows, typed) {
            Err(_) if matches!(self.kind, Kind::Multi { .. }) => {
                self.rows_listed(&rows[..self.options.len()], typed)?
            }
            row => vec![row?],
        };
        Ok(draft)
    }

    /// Whether `13` can only mean options 1 and 3.
    pub fn takes_joined_digits(&self) -> bool {
        let is_one_digit = |row: KeyedRow| row.keys.iter().all(|key| key.len() == 1);
        !self.has_small_numbers() && self.option_rows().all(is_one_digit)
    }

    /// Reads `1, 3`, `1 3` or `甲、乙`. A label may itself hold separators, so the longest wins.
    fn rows_listed(&self, options: &[KeyedRow], list: &str) -> Result<Vec<Row>, Invalid> {
        let gaps = self
            .options
            .iter()
            .map(|option| option.label.matches(is_separator).count());
        let most_gaps = gaps.max().unwrap_or(0);
        let mut rows = Vec::new();
        let mut rest = list.trim_start_matches(is_separator);
        loop {
            let ends = rest
                .match_indices(is_separator)
                .map(|(at, _)| at)
                .chain([rest.len()]);
            let ends: Vec<_> = ends.take(most_gaps + 1).collect();
            let named = |&end: &usize| Some((vec![row_named(options, &rest[..end]).ok()?], end));
            let joined = || Some((self.joined_digits(options, &rest[..ends[0]])?, ends[0]));
            let Some((found, end)) = ends.iter().rev().find_map(named).or_else(joined) else {
                let item = rest.split(SEPARATORS).next().unwrap_or(rest);
                return row_named(options, item).and(Err(Invalid::UnknownOption(item.into())));
            };
            rows.extend(found);
            rest = rest[end..].trim_start_matches(is_separator);
            if rest.is_empty() {
                return Ok(rows);
            }
        }
    }

    /// With a digit twice, it is more likely a number.
    fn joined_digits(&self, options: &[KeyedRow], digits: &str) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        for digit in fold(digits).chars() {
            let named = options
                .iter()
                .find(|row| row.keys.contains(&digit.to_string()))?;
            if rows.contains(&named.row) {
                return None;
            }
            rows.push(named.row);
        }
        (!rows.is_empty() && self.takes_joined_digits()).then_some(rows)
    }
}

/// An exact label, else a key, else the only label that differs just in letter case.
fn row_named(rows: &[KeyedRow], name: &str) -> Result<Row, Invalid> {
    let labelled = |label| {
        rows.iter()
            .find(|row| row.option.is_some_and(|option| option.label == label))
    };
    let folded = fold(name);
    let keyed = || rows.iter().find(|row| row.keys.contains(&folded));
    if let Some(found) = labelled(name)
        .or_else(|| labelled(name.trim()))
        .or_else(keyed)
    {
        return Ok(found.row);
    }
    let mut alike = rows.iter().filter(|row| {
        row.option
            .is_some_and(|option| fold(&option.label) == folded || fold(option.name()) == folded)
    });
    match (alike.next(), alike.next()) {
        (Some(only), None) => Ok(only.row),
        (Some(_), Some(_)) => Err(Invalid::AmbiguousOption(name.trim().to_owned())),
        (None, _) => Err(Invalid::UnknownOption(name.trim().to_owned())),
    }
}

/// Trimmed, in lower case, and with the full-width signs of a Chinese keyboard made plain.
pub fn fold(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    };
    text.trim()
        .chars()
        .map(narrow)
        .collect::<String>()
        .to_lowercase()
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character)
}
