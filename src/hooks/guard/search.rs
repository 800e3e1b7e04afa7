//! Looks through a line, and all that it runs in turn, for the first command to hold.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::arguments::{has, may_take_value};
use super::form::Form;
use super::rules::{RULES, TREE_LISTERS};
use super::script::{Command, Script, program_name};
use super::wrappers::{self, Inner, Syntax};
use super::{Judgement, Prefixes, Shell, cmd, code, posix, powershell, unparsed};

/// How many wrappers and shells may stand one inside another.
const MAX_DEPTH: usize = 24;
/// How many bytes are looked at in all, as wrappers can make a short line branch without end.
const BUDGET: usize = 4 << 20;
/// What a command costs beyond its bytes.
const STEP: usize = 256;
/// For a text on which rable is very slow.
const PATIENCE: Duration = Duration::from_secs(5);

type Found = ControlFlow<Judgement>;

pub struct Search<'a> {
    prefixes: Prefixes<'a>,
    depth: usize,
    budget: usize,
    deadline: Instant,
}

/// What reaches a command other than through its own words.
#[derive(Clone, Copy, Default)]
struct Feed<'a> {
    text: Option<&'a str>,
    upstream: &'a [&'a Command],
    is_tree: bool,
    /// What reaches the shell that runs it.
    outer: Option<&'a Feed<'a>>,
}

impl Feed<'_> {
    fn texts(&self) -> Vec<String> {
        let mut texts = self.outer.map(Feed::texts).unwrap_or_default();
        texts.extend(self.text.map(str::to_owned));
        texts.extend(self.upstream.iter().filter_map(|it| it.printed()));
        texts
    }

    fn is_tree(&self) -> bool {
        let lists_tree = |command: &&Command| {
            command
                .words
                .split_first()
                .is_some_and(|(program, arguments)| {
                    let program = program_name(program);
                    TREE_LISTERS
                        .iter()
                        .any(|it| it.rest(&program, arguments).is_some())
                })
        };
        self.is_tree
            || self.upstream.iter().any(lists_tree)
            || self.outer.is_some_and(Feed::is_tree)
    }

    /// The bytes that either of the two above looks at.
    fn size(&self) -> usize {
        let of = |it: &&Command| size(&it.words) + it.text.as_ref().map_or(0, String::len);
        self.text.map_or(0, str::len)
            + self.upstream.iter().map(of).sum::<usize>()
            + self.outer.map_or(0, Feed::size)
    }
}

fn size(words: &[String]) -> usize {
    words.iter().map(|it| it.len() + 1).sum()
}

impl<'a> Search<'a> {
    pub fn new(prefixes: Prefixes<'a>) -> Self {
        Self {
            prefixes,
            depth: 0,
            budget: BUDGET,
            deadline: Instant::now() + PATIENCE,
        }
    }

    pub fn line(mut self, line: &str, shell: Shell) -> Judgement {
        let found = match shell {
            Shell::Posix => self.code(Syntax::Posix, line, &Feed::default()),
            Shell::PowerShell => self.code(Syntax::PowerShell, line, &Feed::default()),
            Shell::Unknown => self.either(line),
        };
        found.break_value().unwrap_or(Judgement::Pass)
    }

    /// Judges it as each shell that can parse it.
    fn either(&mut self, line: &str) -> Found {
        self.spend(line.len())?;
        let as_powershell = powershell::read(line);
        // Only PowerShell has here-strings, and bash would take parts of one for commands.
        let has_here_string = line
            .lines()
            .any(|it| it.starts_with("'@") || it.starts_with("\"@"));
        let as_posix = match as_powershell {
            Some(_) if has_here_string => None,
            _ => posix::read(line, self.deadline),
        };
        self.spend(0)?;
        if as_powershell.is_none() && as_posix.is_none() {
            return self.unparsed(line);
        }
        let mut scripts = as_powershell.iter().chain(&as_posix);
        scripts.try_for_each(|script| self.script(script, &Feed::default()))
    }

    /// Past a limit, what has not been looked at could be anything.
    fn spend(&mut self, bytes: usize) -> Found {
        match self.budget.checked_sub(bytes + STEP) {
            Some(left) if self.depth < MAX_DEPTH && Instant::now() < self.deadline => {
                self.budget = left
            }
            _ => return Break(Judgement::Unreadable),
        }
        Continue(())
    }

    fn code(&mut self, syntax: Syntax, text: &str, feed: &Feed) -> Found {
        self.spend(text.len())?;
        let script = match syntax {
            Syntax::Posix => posix::read(text, self.deadline),
            Syntax::PowerShell => powershell::read(text),
            Syntax::Cmd => Some(cmd::read(text)),
        };
        match script {
            Some(script) => self.script(&script, feed),
            None => self.unparsed(text),
        }
    }

    fn script(&mut self, script: &Script, outer: &Feed) -> Found {
        for command in script.commands.iter().filter(|it| !it.words.is_empty()) {
            let feed = Feed {
                text: command.text.as_deref(),
                upstream: &script.upstream(command),
                is_tree: false,
                outer: Some(outer),
            };
            self.command(&command.words, &feed)?;
        }
        Continue(())
    }

    fn command(&mut self, words: &[String], feed: &Feed) -> Found {
        let Some((first, arguments)) = words.split_first() else {
            return Continue(());
        };
        self.spend(size(words))?;
        let program = program_name(first);
        let longest = |prefixes: &'a [String], skips_options| {
            let lengths = prefixes.iter().filter_map(|it| {
                Some((prefix_length(it, &program, arguments, skips_options)?, it))
            });
            lengths.max_by_key(|it| it.0)
        };
        match (
            longest(self.prefixes.ask, true),
            longest(self.prefixes.allow, false),
        ) {
            (Some((ask, prefix)), allow) if allow.is_none_or(|it| it.0 <= ask) => {
                return Break(Judgement::Listed(prefix.clone()));
            }
            (_, Some(_)) => return Continue(()),
            _ => {}
        }
        for rule in RULES {
            for form in rule.forms {
                if self.fits(form, &program, arguments, feed)? {
                    return Break(Judgement::Destructive(rule));
                }
            }
        }
        self.depth += 1;
        if program.starts_with('$') {
            self.computed(arguments, feed)?;
        }
        for inner in wrappers::inside(&program, arguments) {
            self.inner(inner, feed)?;
        }
        self.depth -= 1;
        Continue(())
    }

    fn fits(
        &mut self,
        form: &Form,
        program: &str,
        arguments: &[String],
        feed: &Feed,
    ) -> ControlFlow<Judgement, bool> {
        if form.rest(program, arguments).is_none() || has(arguments, "--help") {
            return Continue(false);
        }
        if form.needs_tree {
            self.spend(feed.size())?;
            return Continue(feed.is_tree());
        }
        if form.phrases.is_empty() {
            return Continue(true);
        }
        let fed = self.texts(feed)?;
        let mut texts = arguments
            .iter()
            .map(|it| option_value(it))
            .chain(fed.iter().map(String::as_str));
        Continue(texts.any(|it| code::has_phrase(it, form.phrases)))
    }

    fn texts(&mut self, feed: &Feed) -> ControlFlow<Judgement, Vec<String>> {
        self.spend(feed.size())?;
        Continue(feed.texts())
    }

    /// `$program …`, where the line itself says what is in the variable.
    fn computed(&mut self, arguments: &[String], feed: &Feed) -> Found {
        for text in self
            .texts(feed)?
            .into_iter()
            .filter(|it| !it.starts_with('$'))
        {
            for mut words in [cmd::words(&text), vec![text]] {
                words.extend_from_slice(arguments);
                self.command(&words, feed)?;
            }
        }
        Continue(())
    }

    fn inner(&mut self, inner: Inner, feed: &Feed) -> Found {
        let syntax = match inner {
            Inner::Command(words) => return self.command(words, feed),
            Inner::OnEachFound(words) => {
                return self.command(
                    words,
                    &Feed {
                        is_tree: true,
                        ..*feed
                    },
                );
            }
            Inner::Code(syntax, text) => {
                self.code(syntax, &text, feed)?;
                if !text.starts_with('$') || text.contains(' ') {
                    return Continue(());
                }
                syntax
            }
            Inner::Input(syntax) => syntax,
        };
        let texts = self.texts(feed)?;
        texts
            .iter()
            .try_for_each(|it| self.code(syntax, it, &Feed::default()))
    }

    fn unparsed(&mut self, text: &str) -> Found {
        self.spend(text.len())?;
        if unparsed::could_be_held(text, self.prefixes.ask) {
            return Break(Judgement::Unreadable);
        }
        Continue(())
    }
}

/// How many words the prefix has, if the command starts with them. With `skips_options`, options
/// and their values may stand between, as in `git -C web push`.
fn prefix_length(
    prefix: &str,
    program: &str,
    arguments: &[String],
    skips_options: bool,
) -> Option<usize> {
    let words = cmd::words(prefix);
    let (first, rest) = words.split_first()?;
    if program_name(first) != program {
        return None;
    }
    // Windows ignores case, but `-d` is not `-D`.
    let is_same = |a: &str, b: &str| a == b || (a.len() > 2 && a.eq_ignore_ascii_case(b));
    let mut arguments = arguments.iter();
    for word in rest {
        let mut may_be_value = false;
        loop {
            let argument = arguments.next()?;
            if is_same(word, argument) {
                break;
            }
            if !(skips_options && (may_be_value || argument.starts_with('-'))) {
                return None;
            }
            may_be_value = may_take_value(argument);
        }
    }
    Some(words.len())
}

/// The code in `--command=CODE` or `-eCODE`.
fn option_value(argument: &str) -> &str {
    match argument.as_bytes() {
        [b'-', b'-', b'a'..=b'z', ..] => argument.split_once('=').map_or("", |it| it.1),
        [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] if argument.contains(' ') => &argument[2..],
        [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] => "",
        _ => argument,
    }
}
