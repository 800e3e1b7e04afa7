//! Secrets that a name gives away: assignments, fields, headers, flags and sentences.

use std::ops::Range;

use super::Masker;
use super::names::{self, Hint, is_among};
use super::value::{self, Quoting, is_made_up, is_random};

/// A value this long is no code, and is not read a second time for names inside it.
const LONG: usize = 256;
/// A program, and the flag whose value is its password.
const FLAGS: [(&str, &str); 5] = [
    ("mysql mysqldump mysqladmin mariadb 7z", "-p"),
    ("sshpass login mongo mongosh mongodump", "-p "),
    ("sqlcmd zip unzip", "-P "),
    ("redis-cli", "-a "),
    ("ConvertTo-SecureString", "-String "),
];
/// A diff, a patch and an approval say so which file the next lines belong to.
const FILE_HEADINGS: [&str; 4] = [
    "+++ b/",
    "*** Add File:",
    "*** Update File:",
    "`file_path`: `",
];
/// What follows `password:` in a schema or a declaration.
const NO_VALUES: &str = "true false yes no on off null nil none undefined string str text bytes \
    int bool boolean any required optional";

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `NAME=value`
    Glued,
    /// `name = value`
    Spaced,
    /// `name: value`
    Colon,
    /// `--name value`
    Flag,
    /// `name value`, `name is value`, `"name", "value"`
    Loose,
}

/// What a value must look like to count as a secret.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    MadeUp,
    Random,
}

struct Name<'a> {
    word: &'a str,
    at: usize,
    hint: Hint,
    link: Link,
}

struct Value<'a> {
    text: &'a str,
    at: usize,
    is_quoted: bool,
    after: &'a str,
}

/// One line of a text. Offsets are from the start of the line.
struct Line<'a> {
    text: &'a str,
    masker: &'a Masker,
    /// An earlier line may have left a quote open, or run on into this one.
    is_in_doubt: bool,
    /// No code block has begun, so a backtick is Markdown and not a command's.
    is_prose: bool,
    is_in_secrets_file: bool,
    first_quote: Option<usize>,
    found: Vec<Range<usize>>,
}

pub fn find(text: &str, masker: &Masker) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut offset, mut is_in_doubt, mut is_prose, mut is_announced) = (0, false, true, false);
    let mut is_in_secrets_file = masker.names_secrets_file;
    for whole in text.split_inclusive('\n') {
        if FILE_HEADINGS
            .iter()
            .any(|heading| whole.starts_with(heading))
        {
            is_in_secrets_file = names::names_secrets_file(whole);
        }
        let mut line = Line {
            text: whole.trim_end(),
            masker,
            is_in_doubt,
            is_prose,
            is_in_secrets_file,
            first_quote: whole.find(['"', '\'', '\\']),
            found: Vec::new(),
        };
        line.scan();
        // A long value may stand on a line of its own, under its name.
        let alone = line.text.trim_start();
        if is_announced && is_random(alone) && value::unquoted(alone) == alone {
            line.found
                .push(line.text.len() - alone.len()..line.text.len());
        }
        found.extend(
            line.found
                .iter()
                .map(|range| offset + range.start..offset + range.end),
        );
        offset += whole.len();
        if !line.text.starts_with("```") {
            is_in_doubt |= may_run_on(line.text);
            is_announced =
                line.text.ends_with([':', '：', '|']) && names::asks_for_secret(line.text);
        } else if is_prose {
            (is_in_doubt, is_prose) = (false, false);
        }
    }
    found
}

fn may_run_on(line: &str) -> bool {
    let [single, double] = ['\'', '"'].map(|quote| line.matches(quote).count());
    let is_tangled = single.min(double) > 0 || line.contains('\\') || line.contains("$(");
    single % 2 == 1
        || double % 2 == 1
        || single + double > 0 && is_tangled
        || line.ends_with(['\\', '^'])
        || line.ends_with(" `")
}

impl<'a> Line<'a> {
    fn scan(&mut self) {
        let (mut program, mut last_end) = ("", 0);
        for (at, word) in super::words(self.text) {
            if self.text[last_end..at].contains([';', '|', '&']) {
                program = "";
            }
            last_end = at + word.len();
            if self.found.last().is_some_and(|secret| at < secret.end) {
                continue;
            }
            if word == "curl" || FLAGS.iter().any(|(programs, _)| is_among(word, programs)) {
                program = word;
            }
            if !self.after_flag(program, word, at) {
                self.after_name(word, at);
            }
        }
        for (at, word) in names::CHINESE
            .iter()
            .flat_map(|word| self.text.match_indices(word))
        {
            if let Some((link, value)) = self.linked_value(at + word.len()) {
                let hint = Hint::Fair;
                self.judge(
                    &Name {
                        word,
                        at,
                        hint,
                        link,
                    },
                    &value,
                );
            }
        }
    }

    /// The flags that only their program gives a meaning. True if `word` is one.
    fn after_flag(&mut self, program: &str, word: &'a str, at: usize) -> bool {
        let rest = &self.text[at..];
        let flag = FLAGS
            .iter()
            .find(|(programs, _)| is_among(program, programs));
        let is_login = program == "curl" && is_among(word, "-u --user --proxy-user");
        let value = match flag {
            _ if is_login => self.value_at(at + word.len() + 1).and_then(|login| {
                let (user, text) = login.text.split_once(':')?;
                let at = login.at + user.len() + 1;
                Some(Value { text, at, ..login })
            }),
            Some((_, flag)) if rest.starts_with(flag) => self.value_at(at + flag.len()),
            Some((_, "-String ")) if word == program => self.value_at(at + word.len() + 1),
            _ => None,
        };
        let Some(value) = value.filter(|value| !value.text.starts_with('-')) else {
            return false;
        };
        self.take(&value, Needs::Nothing, Quoting::Argument);
        true
    }

    fn after_name(&mut self, word: &'a str, at: usize) {
        let hint = match names::hint(word) {
            _ if is_among(word, "bearer identified") => Hint::Fair,
            Some(hint) => hint,
            None if self.is_in_secrets_file => return self.after_setting(word, at),
            None => return,
        };
        let Some((mut link, value)) = self.linked_value(at + word.len()) else {
            return;
        };
        let is_header = word.to_ascii_lowercase().ends_with("authorization");
        let scheme = value.text.split(' ').next().unwrap_or_default();
        if is_header && is_among(scheme, "bearer basic token bot digest negotiate apikey") {
            if let Some(value) = self.value_at(value.at + scheme.len() + 1) {
                self.take(&value, Needs::Nothing, Quoting::Unsure);
            }
            return;
        }
        if link == Link::Loose && word.starts_with('-') {
            link = Link::Flag;
        }
        if !self.judge(
            &Name {
                word,
                at,
                hint,
                link,
            },
            &value,
        ) && self.is_in_secrets_file
        {
            self.after_setting(word, at);
        }
    }

    /// Any setting of a file such as `.env`. One that stands before a command is that command's.
    fn after_setting(&mut self, word: &'a str, at: usize) {
        let Some((link, value)) = self.linked_value(at + word.len()) else {
            return;
        };
        let before = self.text[..at].trim_end_matches(' ');
        let opens = self.starts_statement(at)
            || before.ends_with(['"', '\''])
            || before.ends_with("\\n")
            || before.ends_with("echo");
        let after = value.after.trim_start_matches(' ');
        let is_alone =
            opens && (after.is_empty() || after.starts_with(['#', '`', '"', '\'', '\\', '>', ',']));
        let name = word.trim_start_matches('-');
        let is_variable =
            link == Link::Glued && !word.starts_with("--") && (is_upper_case(name) || at <= 1);
        let is_operand = self.masker.expanded.contains(&name.to_ascii_lowercase());
        let needs = match link {
            _ if value.text.len() > LONG => Needs::Nothing,
            Link::Loose => return,
            _ if is_variable && is_alone && !is_operand => Needs::Nothing,
            _ if value::is_place(value.text) => return,
            _ if !value.text.contains(char::is_alphabetic) => return,
            _ if is_variable || is_alone && (value.is_quoted || !is_code(&value)) => Needs::MadeUp,
            _ => return,
        };
        self.take(&value, needs, self.quoting(at, link));
    }

    /// True if the value is a secret.
    fn judge(&mut self, name: &Name, value: &Value) -> bool {
        let word = name.word.trim_start_matches('-');
        let lower = word.to_ascii_lowercase();
        let is_variable = is_upper_case(word) && name.link != Link::Loose;
        let before = &self.text[..name.at];
        let is_label = value.text.contains(' ') && names::asks_for_secret(value.text)
            || value.text.to_ascii_lowercase().contains(&lower);
        let needs = match name.link {
            _ if value.text.len() > LONG => Needs::Nothing,
            _ if value::is_place(value.text) || is_among(value.text, NO_VALUES) => return false,
            _ if self.masker.run.contains(&lower) => Needs::Random,
            // PowerShell runs what has no quotes.
            _ if !value.is_quoted && (before.ends_with('$') || before.ends_with("$env:")) => {
                Needs::Random
            }
            _ if name.hint == Hint::Faint && is_variable && word.contains('_') => Needs::MadeUp,
            _ if name.hint == Hint::Faint => Needs::Random,
            Link::Glued if is_variable => Needs::Nothing,
            _ if !value.is_quoted && (is_code(value) || value.text == word) => Needs::Random,
            // A title may have cut a value short.
            _ if value.after.starts_with('…') => Needs::Nothing,
            Link::Loose => Needs::MadeUp,
            _ if is_label || name.hint == Hint::Fair && name.link != Link::Glued => Needs::MadeUp,
            Link::Glued => Needs::Nothing,
            _ if value.is_quoted => Needs::Nothing,
            // YAML, unless it is a field and its type.
            Link::Colon
                if self.starts_statement(name.at)
                    && value.after.is_empty()
                    && !value.text.starts_with(char::is_uppercase) =>
            {
                Needs::Nothing
            }
            _ => Needs::MadeUp,
        };
        let is_count = name.hint == Hint::Faint && value.text.parse::<f64>().is_ok();
        !is_count && self.take(value, needs, self.quoting(name.at, name.link))
    }

    /// True if the value is a secret.
    fn take(&mut self, value: &Value, needs: Needs, quoting: Quoting) -> bool {
        let looks_secret = match needs {
            Needs::Nothing => true,
            Needs::MadeUp => is_made_up(value.text) && !value.text.contains(' '),
            Needs::Random => is_random(value.text) && !value.text.contains(' '),
        };
        if !looks_secret || value::is_stand_in(value.text) {
            return false;
        }
        let pieces = value::pieces(value.text, quoting).into_iter();
        self.found
            .extend(pieces.map(|piece| value.at + piece.start..value.at + piece.end));
        true
    }

    /// The value of the name that ends at `end`.
    fn linked_value(&self, end: usize) -> Option<(Link, Value<'a>)> {
        let rest = self.text[end..].trim_start_matches("\\\"");
        let rest = rest.trim_start_matches(['"', '\'', '`', ']', '*']);
        let is_name_quoted = rest.len() < self.text.len() - end;
        let spaced = rest.trim_start_matches([' ', '\t']);
        let after = |marks: &[&str]| marks.iter().find_map(|mark| spaced.strip_prefix(mark));
        let (link, rest) = if after(&["==", "::"]).is_some() {
            return None;
        } else if let Some(rest) = after(&[":=", "=>"]) {
            (Link::Spaced, rest)
        } else if let Some(rest) = rest.strip_prefix('=') {
            // In `NAME= word`, the word is a command.
            return Some((Link::Glued, self.value_at(self.text.len() - rest.len())?));
        } else if let Some(rest) = after(&["="]) {
            (Link::Spaced, rest)
        } else if let Some(rest) = after(&["是：", "为：", ":**", ":", "："]) {
            // As in `const KEY: &str = "…"`.
            let after_type = rest
                .trim_start_matches([' ', '&'])
                .trim_start_matches(char::is_alphabetic);
            after_type
                .strip_prefix(" = ")
                .map_or((Link::Colon, rest), |rest| (Link::Spaced, rest))
        } else if let Some(rest) = after(&[
            "is ",
            "to ",
            "by ",
            "BY ",
            "是",
            "为",
            "改成",
            "改为",
            "设为",
            "设置为",
        ]) {
            (Link::Loose, rest)
        } else if let Some(rest) = rest.strip_prefix(if is_name_quoted { ',' } else { '>' }) {
            (Link::Loose, rest)
        } else {
            (Link::Loose, spaced)
        };
        let rest = rest.trim_start_matches([' ', '\t', '“', '「']);
        let at = self.text.len() - rest.len();
        let Some((code, after)) = rest.strip_prefix('`').and_then(|code| code.split_once('`'))
        else {
            return Some((link, self.value_at(at)?));
        };
        // A shell would run it, unless this is a field of an approval, or no name of a program.
        let is_field = self.is_prose && is_name_quoted && link == Link::Colon;
        let is_value = is_field || is_made_up(code) && value::unquoted(code) == code;
        let value = Value {
            text: code,
            at: at + 1,
            is_quoted: true,
            after,
        };
        is_value.then_some((link, value))
    }

    fn value_at(&self, at: usize) -> Option<Value<'a>> {
        let mut rest = self.text.get(at..)?;
        if let Some(quote) = ["\"", "'", "\\\""]
            .into_iter()
            .find(|quote| rest.starts_with(quote))
        {
            rest = &rest[quote.len()..];
            let mut closers = rest.match_indices(quote).map(|(end, _)| end);
            if let Some(end) = closers.find(|&end| quote == "'" || !rest[..end].ends_with('\\')) {
                let (text, after) = (&rest[..end], &rest[end + quote.len()..]);
                let value = Value {
                    text,
                    at: at + quote.len(),
                    is_quoted: true,
                    after,
                };
                // With a space first, the quote closes the string that holds the name.
                return (!text.starts_with(' ')).then_some(value);
            }
        }
        if value::starts_as_reference(rest) {
            return None;
        }
        let text = value::unquoted(rest);
        let (at, after) = (self.text.len() - rest.len(), &rest[text.len()..]);
        (!text.is_empty()).then_some(Value {
            text,
            at,
            is_quoted: false,
            after,
        })
    }

    fn starts_statement(&self, at: usize) -> bool {
        let mut before = self.text[..at].trim_end_matches(['"', '\'', '$']);
        for opening in ["$env:", "export ", "const ", "let "] {
            before = before.strip_suffix(opening).unwrap_or(before);
        }
        let before = before.trim_end_matches([' ', '\t', '+', '-']);
        before.is_empty() || before.ends_with(['`', ';']) || before.ends_with("&&")
    }

    fn quoting(&self, at: usize, link: Link) -> Quoting {
        // A key of JSON has a quote of its own.
        let own_quote = usize::from(link != Link::Glued);
        let is_in_doubt =
            self.is_in_doubt || self.first_quote.is_some_and(|quote| quote + own_quote < at);
        if !is_in_doubt && self.starts_statement(at) {
            Quoting::Sure
        } else if link == Link::Glued && !self.text[at..].starts_with("--") {
            Quoting::Unsure
        } else {
            Quoting::Argument
        }
    }
}

fn is_upper_case(name: &str) -> bool {
    name.is_ascii() && !name.contains(|c: char| c.is_ascii_lowercase())
}

/// A call, a field of an object, a type or an argument, as in `token = lexer.next()`.
fn is_code(value: &Value) -> bool {
    let path = value
        .text
        .trim_start_matches(['*', '!'])
        .trim_end_matches('!');
    let is_name = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let is_path = path.split(['.', ':', '?']).all(is_name);
    let ends_item = value.after.starts_with(')') || matches!(value.after, "," | ";");
    let is_argument = value.after.starts_with(',') && !is_made_up(path);
    value.after.starts_with(['(', '['])
        || is_path && (path.contains(['.', ':']) || is_argument || ends_item && !is_made_up(path))
        || is_path && path.starts_with(char::is_uppercase) && matches!(value.after, "," | ";")
}
