//! Finding the options that a person named in typed text.

use super::{Invalid, Kind, Question};

/// What people put between the items of a list.
pub const SEPARATORS: [char; 6] = [',', '，', ';', '；', '、', '\n'];

/// What people type, in any letter case, to answer a confirmation.
pub const YES_WORDS: [&str; 3] = ["yes", "y", "是"];
pub const NO_WORDS: [&str; 3] = ["no", "n", "否"];

impl Question {
    /// An exact label, else a displayed number, else a unique match in any letter case.
    pub fn option_named(&self, name: &str) -> Result<usize, Invalid> {
        let labels = || self.options.iter().map(|option| option.label.as_str());
        if let Some(exact) = labels().position(|label| label == name) {
            return Ok(exact);
        }
        let name = name.trim();
        if let Some(exact) = labels().position(|label| label == name) {
            return Ok(exact);
        }
        if let Some(number) = read_number(name).filter(|n| (1..=self.options.len()).contains(n)) {
            return Ok(number - 1);
        }
        let lowercase = name.to_lowercase();
        if matches!(self.kind, Kind::Confirm { .. }) {
            match lowercase.as_str() {
                word if YES_WORDS.contains(&word) => return Ok(Self::YES),
                word if NO_WORDS.contains(&word) => return Ok(Self::NO),
                _ => {}
            }
        }
        let mut matches = (labels().enumerate())
            .filter(|(_, label)| label.trim().to_lowercase() == lowercase)
            .map(|(index, _)| index);
        match (matches.next(), matches.next()) {
            (Some(only), None) => Ok(only),
            (Some(_), Some(_)) => Err(Invalid::AmbiguousOption(name.to_owned())),
            (None, _) => Err(Invalid::UnknownOption(name.to_owned())),
        }
    }

    /// Reads a list such as `1, 3` or `甲、乙`. A label may itself hold separators.
    pub fn options_named(&self, list: &str) -> Result<Vec<usize>, Invalid> {
        let separators_in = |label: &str| label.matches(SEPARATORS).count();
        let most = self.options.iter().map(|o| separators_in(&o.label)).max();
        let (mut picks, mut rest) = (Vec::new(), list);
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
            if rest.is_empty() {
                return Ok(picks);
            }
            let ends = rest.match_indices(SEPARATORS).map(|(at, _)| at);
            let ends: Vec<_> = ends
                .chain([rest.len()])
                .take(most.unwrap_or(0) + 1)
                .collect();
            let named = |&end: &usize| Some((self.option_named(&rest[..end]).ok()?, end));
            let end = match ends.iter().rev().find_map(named) {
                Some((pick, end)) => {
                    picks.push(pick);
                    end
                }
                None => {
                    picks.extend(self.numbers_in(&rest[..ends[0]])?);
                    ends[0]
                }
            };
            rest = &rest[end..];
        }
    }

    /// `1 3` is a list too.
    fn numbers_in(&self, piece: &str) -> Result<Vec<usize>, Invalid> {
        let words = piece.split_whitespace();
        if words.clone().all(|word| read_number(word).is_some()) {
            words.map(|word| self.option_named(word)).collect()
        } else {
            self.option_named(piece).map(|pick| vec![pick])
        }
    }
}

/// A Chinese keyboard may give full-width digits.
fn read_number(text: &str) -> Option<usize> {
    let digit = |c: char| match c {
        '０'..='９' => Some(c as u32 - '０' as u32),
        _ => c.to_digit(10),
    };
    text.chars().try_fold(0usize, |number, c| {
        number.checked_mul(10)?.checked_add(digit(c)? as usize)
    })
}
