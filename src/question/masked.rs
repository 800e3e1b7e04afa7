//! Questions and answers with their secrets masked, for every place but this computer's screens.

use super::{Answer, Choice, Comment, Kind, Outcome, Question, Request};
use crate::secret::Masker;
use crate::text::MASK;

impl Request {
    pub fn masked(&self) -> Self {
        let mut masked = self.clone();
        for question in masked.questions_mut() {
            *question = question.masked();
        }
        masked
    }

    pub fn mask_outcome(&self, outcome: &Outcome) -> Outcome {
        outcome.map(|at, answer| match self.questions().get(at) {
            Some(question) => question.mask_answer(answer),
            None => Answer::none(answer.status),
        })
    }

    /// Gives the options that were picked on the masked request their real labels.
    pub fn unmask_picks(&self, mut outcome: Outcome) -> Outcome {
        for (question, answer) in self.questions().iter().zip(&mut outcome.answers) {
            if answer.selected.iter().any(|label| label.contains(MASK)) {
                answer.relabel(&question.masked().options, &question.options, str::to_owned);
            }
        }
        outcome
    }
}

impl Question {
    pub fn masked(&self) -> Self {
        let masker = self.masker();
        let mask = |text: &Option<String>| text.as_deref().map(|text| masker.mask(text));
        let mask_reply = |text: &String| masker.mask_reply(self.gist(), text);
        let mut kind = self.kind.clone();
        match &mut kind {
            Kind::Choice | Kind::Multi { .. } => {}
            Kind::Confirm { word } => *word = mask(word),
            Kind::CheckIn {
                difficulties,
                conversation,
            } => {
                *difficulties = mask(difficulties);
                *conversation = masker.mask(conversation);
            }
            Kind::Text(field) => {
                field.placeholder = mask(&field.placeholder);
                // A masked suggestion is only a hint: sent back, the mask would be the answer.
                let default = field.default.as_ref().map(mask_reply);
                if default != field.default {
                    (field.placeholder, field.default) = (default, None);
                }
            }
        }
        let mut masked = Self {
            header: mask(&self.header),
            text: masker.mask(&self.text),
            details: mask(&self.details),
            kind,
            options: self.masked_options(&masker),
            last_time: self.last_time.iter().map(mask_reply).collect(),
            ..self.clone()
        };
        if let Some(earlier) = &self.earlier {
            masked.earlier = Some(earlier.masked(&masker, &masked));
        }
        masked
    }

    pub fn mask_answer(&self, answer: &Answer) -> Answer {
        let masker = self.masker();
        let mask = |text: &Option<String>| Some(masker.mask_reply(self.gist(), text.as_ref()?));
        let mut masked = answer.clone();
        masked.free_text = mask(&answer.free_text);
        self.mask_comments(&mut masked.comments, &masker);
        if answer.selected.is_empty() {
            masked.answer = mask(&answer.answer);
        } else {
            masked.relabel(&self.options, &self.masked_options(&masker), |label| {
                masker.mask(label)
            });
        }
        masked
    }

    /// A quote may hold a piece of a secret without the name that gives it away. So a quoted word
    /// is masked too if masking takes it out of the text.
    fn mask_comments(&self, comments: &mut [Comment], masker: &Masker) {
        if comments.is_empty() {
            return;
        }
        let mut text = self.source_lines().join("\n");
        text.extend(
            self.earlier
                .iter()
                .flat_map(|earlier| ["\n".into(), earlier.text()]),
        );
        let masked_text = masker.mask(&text);
        let is_secret = |word: &str| text.contains(word) && !masked_text.contains(word);
        for comment in comments {
            let quote = masker.mask(&comment.quote);
            let mask_word = |piece: &str| {
                let word = piece.trim_end().trim_start_matches(['+', '-']);
                let word = word.trim_end_matches('…');
                if is_secret(word) {
                    piece.replacen(word, MASK, 1)
                } else {
                    piece.to_owned()
                }
            };
            let pieces = quote.split_inclusive(char::is_whitespace);
            comment.quote = pieces.map(mask_word).collect();
            comment.text = masker.mask_reply(self.gist(), &comment.text);
            comment.file = comment.file.as_deref().map(|file| masker.mask(file));
        }
    }

    fn masker(&self) -> Masker {
        let earlier = self.earlier.as_ref().map(|earlier| earlier.text());
        let path = self.details_file.as_ref().map(|file| &file.path);
        let texts = self.header.iter().chain([&self.text]).chain(&self.details);
        Masker::about(texts.chain(path).chain(&earlier).map(String::as_str))
    }

    /// Labels that differ only in a secret get a letter each, as in `sk-********[b]`.
    fn masked_options(&self, masker: &Masker) -> Vec<Choice> {
        let mut options = self.options.clone();
        for option in &mut options {
            let own = [&mut option.description, &mut option.preview]
                .into_iter()
                .flatten();
            for text in own.chain([&mut option.label]) {
                *text = masker.mask(text);
            }
        }
        let is_ambiguous = |options: &[Choice], at: usize| {
            let mut others = options.iter().zip(&self.options).enumerate();
            others.any(|(other, (masked, real))| {
                other != at
                    && (masked.name() == options[at].name() || real.label == options[at].label)
            })
        };
        let ambiguous: Vec<_> = (0..options.len())
            .filter(|&at| is_ambiguous(&options, at))
            .collect();
        let mut letters = 'a'..='z';
        for at in ambiguous {
            let label = options[at].label.clone();
            while options[at].label != self.options[at].label
                && let Some(letter) = letters.next()
            {
                options[at].label = label.replacen(MASK, &format!("{MASK}[{letter}]"), 1);
                if !is_ambiguous(&options, at) {
                    break;
                }
            }
        }
        options
    }
}

impl Answer {
    fn relabel(&mut self, from: &[Choice], to: &[Choice], otherwise: impl Fn(&str) -> String) {
        for label in &mut self.selected {
            *label = match from.iter().position(|option| option.label == *label) {
                Some(at) => to[at].label.clone(),
                None => otherwise(label),
            };
        }
        self.answer = Some(self.selected.join(", "));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::{ReplyDraft, Seen, TextField, Tool, Via};

    #[test]
    fn options_that_differ_only_in_a_secret_are_told_apart_and_picked_rightly() {
        let labels = [
            "TOKEN=one",
            "TOKEN=********",
            "TOKEN=two",
            "TOKEN=********[b]",
            "None",
        ];
        let question = Question::new("Which?", Kind::Choice, labels.map(Choice::labelled).into());
        let request = Request::new(Tool::AskChoice, question.clone(), []);
        let masked = question.masked();
        assert_eq!(masked.options[0].label, "TOKEN=********[a]");
        assert_eq!(masked.options[2].label, "TOKEN=********[c]");
        assert_eq!(masked.masked(), masked);
        for index in 0..labels.len() {
            let pick = |question: &Question| {
                let answer = question
                    .check(&ReplyDraft::pick([index]), Seen::All)
                    .unwrap();
                Outcome::replied(Via::INBOX, vec![answer])
            };
            assert_eq!(request.unmask_picks(pick(&masked)), pick(&question));
            assert_eq!(request.unmask_picks(pick(&question)), pick(&question));
            assert_eq!(request.mask_outcome(&pick(&question)), pick(&masked));
        }
    }

    #[test]
    fn a_masked_suggestion_cannot_be_submitted() {
        let field = |placeholder: Option<&str>, default: Option<&str>| {
            Kind::Text(TextField {
                placeholder: placeholder.map(Into::into),
                default: default.map(Into::into),
                ..TextField::default()
            })
        };
        let question = Question::new("Address?", field(None, Some("db://a:pw@b")), vec![]);
        assert_eq!(
            question.masked().kind,
            field(Some("db://a:********@b"), None)
        );
    }
}
