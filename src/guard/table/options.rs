//! The options and operands of a program whose options the guard knows.

#[derive(Default)]
pub struct Options<'a> {
    given: Vec<(String, Option<&'a str>)>,
    /// All of them, also those after `--`.
    pub operands: Vec<&'a str>,
    /// How many operands stand before `--`, if it is there.
    pub before_dashes: Option<usize>,
}

impl<'a> Options<'a> {
    /// `with_value` names the options that take one, as in `-b|--source`.
    pub fn parse(words: &'a [String], with_value: &str) -> Self {
        Self::read(words, with_value, false)
    }

    /// For a program whose first operand starts another command.
    pub fn leading(words: &'a [String], with_value: &str) -> Self {
        Self::read(words, with_value, true)
    }

    fn read(words: &'a [String], with_value: &str, stops_at_operand: bool) -> Self {
        let takes_value = |name: &str| with_value.split('|').any(|option| option == name);
        let mut options = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                options.before_dashes = Some(options.operands.len());
                break;
            } else if word.starts_with("--") {
                let (name, value) = match word.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None if takes_value(word) => (word, words.next()),
                    None => (word, None),
                };
                options.given.push((name.to_owned(), value));
            } else if word.len() > 1 && word.starts_with('-') {
                for (at, letter) in word.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    if takes_value(&name) {
                        let attached = Some(&word[at + 1..]).filter(|rest| !rest.is_empty());
                        options
                            .given
                            .push((name, attached.or_else(|| words.next())));
                        break;
                    }
                    options.given.push((name, None));
                }
            } else {
                options.operands.push(word);
                if stops_at_operand {
                    break;
                }
            }
        }
        options.operands.extend(words);
        options
    }

    /// A long option may be cut short, as Git and GNU programs allow.
    fn named<'b>(&'b self, choices: &'b str) -> impl Iterator<Item = Option<&'a str>> + 'b {
        let is_chosen = move |name: &str| {
            let mut choices = choices.split('|');
            choices.any(|choice| choice == name || name.len() > 2 && choice.starts_with(name))
        };
        let chosen = self.given.iter().filter(move |(name, _)| is_chosen(name));
        chosen.map(|(_, value)| *value)
    }

    pub fn has(&self, choices: &str) -> bool {
        self.count(choices) > 0
    }

    pub fn count(&self, choices: &str) -> usize {
        self.named(choices).count()
    }

    pub fn values(&self, choices: &str) -> Vec<&'a str> {
        self.named(choices).flatten().collect()
    }

    pub fn value(&self, choices: &str) -> Option<&'a str> {
        self.values(choices).pop()
    }
}
