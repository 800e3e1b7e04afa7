//! One way to write a command, as the tables describe it.

use super::arguments::{after_verbs, has, is_one_of};
use super::code;

/// In each field, `|` stands between choices and a space between things that are all needed.
#[derive(Debug)]
pub struct Form {
    pub programs: &'static str,
    verbs: &'static str,
    with: &'static str,
    unless: &'static str,
    /// Phrases, of which its arguments or its input must have one.
    pub phrases: &'static [&'static str],
}

pub const fn form(programs: &'static str, verbs: &'static str) -> Form {
    Form {
        programs,
        verbs,
        with: "",
        unless: "",
        phrases: &[],
    }
}

impl Form {
    pub const fn with(self, with: &'static str) -> Self {
        Self { with, ..self }
    }

    pub const fn unless(self, unless: &'static str) -> Self {
        Self { unless, ..self }
    }

    pub const fn given(self, phrases: &'static [&'static str]) -> Self {
        Self { phrases, ..self }
    }

    /// The arguments after its subcommands, if the command has this form.
    pub fn rest<'a>(&self, program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
        if !is_one_of(program, self.programs) {
            return None;
        }
        let rest = after_verbs(arguments, self.verbs)?;
        let is_excused = !self.unless.is_empty() && has(arguments, self.unless);
        let is_complete = self.with.split_whitespace().all(|it| has(rest, it));
        (is_complete && !is_excused).then_some(rest)
    }

    /// Whether all that it needs is somewhere among the words of a text that could not be parsed.
    pub fn may_be_among(&self, programs: &[String], words: &[String], text: &str) -> bool {
        let verbs = self.verbs.split_whitespace().filter(|it| *it != "..");
        let mut needs = verbs.chain(self.with.split_whitespace());
        programs.iter().any(|it| is_one_of(it, self.programs))
            && needs.all(|it| it.starts_with("--|") || has(words, it))
            && (self.phrases.is_empty() || {
                let unanchored =
                    Vec::from_iter(self.phrases.iter().map(|it| it.trim_start_matches("; ")));
                code::has_phrase(&text.replace(['"', '\'', '#', '-', '/'], " "), &unanchored)
            })
    }
}
