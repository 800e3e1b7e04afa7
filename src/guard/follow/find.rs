//! What `find` would find. A test that the guard does not work out, such as `-mtime`, may go either way.

use std::path::Path;

use super::Follower;
use super::paths::{is_like, last_name};
use super::statements::{Ran, perhaps};
use crate::guard::look::{Entry, Tool};
use crate::guard::table::wrappers::Venue;
use crate::guard::table::{is_known, is_one_of, unknown};

const MAX_DEPTH: usize = 16;
const WITH_VALUE: &str = "-*time|-*min|-size|-perm|-user|-group|-uid|-gid|-links|-inum|-newer*|\
    -anewer|-cnewer|-*regex|-regextype|-lname|-ilname|-xtype|-fstype|-samefile|-used|-fprint*";

enum Test<'a> {
    /// Whether it is of the whole path, whether case counts, and the pattern.
    Like(bool, bool, &'a str),
    Kind(&'a str),
    Prune,
    /// Its place in `Search::actions`.
    Act(usize),
    Always,
    Unknown,
    Not(Box<Test<'a>>),
    All(Vec<Test<'a>>),
    Any(Vec<Test<'a>>),
}

enum Action<'a> {
    Print,
    Delete,
    /// A command, and whether it runs in each file's own folder.
    Run(&'a [String], bool),
}

struct Search<'a> {
    rest: &'a [String],
    /// Each with the paths that it gets.
    actions: Vec<(Action<'a>, Vec<String>)>,
    depths: std::ops::RangeInclusive<usize>,
    /// It follows links, or has words that the guard cannot read.
    is_opaque: bool,
    has_prune: bool,
}

impl Follower<'_> {
    pub(super) fn find(&mut self, arguments: &[String]) -> Ran {
        let leading = arguments
            .iter()
            .take_while(|word| ["-H", "-L", "-P", "-E"].contains(&word.as_str()));
        let (options, rest) = arguments.split_at(leading.count());
        let roots = rest
            .iter()
            .take_while(|word| !word.starts_with(['-', '(', '!']));
        let (roots, rest) = rest.split_at(roots.count());
        let mut search = Search {
            rest,
            actions: Vec::new(),
            depths: 0..=usize::MAX,
            is_opaque: options
                .iter()
                .any(|option| option == "-H" || option == "-L"),
            has_prune: false,
        };
        let mut test = search.any(0);
        search.is_opaque |= !search.rest.is_empty();
        if search.actions.is_empty() {
            test = Test::All(vec![test, search.act(Action::Print)]);
        }
        let only_prints = search
            .actions
            .iter()
            .all(|(action, _)| matches!(action, Action::Print));
        if only_prints && !self.is_captured {
            return Ran::unknown();
        }
        // `-delete` works from the inside out, where `-prune` does nothing.
        let can_prune = !rest
            .iter()
            .any(|word| word == "-delete" || word == "-depth");
        let here = [".".to_owned()];
        for root in if roots.is_empty() { &here } else { roots } {
            if search.is_opaque
                || self
                    .search_under(root, &test, &mut search, can_prune)
                    .is_none()
            {
                let root = if is_known(root) {
                    unknown()
                } else {
                    root.clone()
                };
                for (_, paths) in &mut search.actions {
                    paths.push(root.clone());
                }
            }
        }
        if search.is_opaque
            && search
                .rest
                .iter()
                .any(|word| is_one_of(word, "-delete|-exec*"))
        {
            self.delete(&[unknown()], Tool::FilesOnly);
        }

        let (mut output, command) = (Vec::new(), self.command.clone());
        for (action, paths) in search.actions {
            self.command.clone_from(&command);
            match action {
                Action::Print => output.extend(paths),
                Action::Delete => self.delete(&paths, Tool::FilesOnly),
                Action::Run(words, is_beside) => {
                    let words: Vec<&str> = words.iter().map(String::as_str).collect();
                    let paths = if is_beside {
                        self.full_paths(&paths)
                    } else {
                        paths
                    };
                    let venue = if is_beside {
                        Venue::OtherFolder
                    } else {
                        Venue::SameFolder
                    };
                    self.apart(venue, |follower| {
                        follower.for_items(&words, Some("{}"), None, &paths)
                    });
                    output.push(unknown());
                }
            }
        }
        Ran::printing(perhaps(output))
    }

    fn full_paths(&mut self, paths: &[String]) -> Vec<String> {
        paths
            .iter()
            .flat_map(|path| self.full_names(path))
            .collect()
    }

    fn search_under(
        &mut self,
        root: &str,
        test: &Test,
        search: &mut Search,
        can_prune: bool,
    ) -> Option<()> {
        self.look.as_ref()?;
        let paths = self.locate(root).ok()?;
        let is_link = !root.ends_with('/') && paths.iter().all(|path| path.is_symlink());
        let entry = Entry {
            name: last_name(root).to_owned(),
            is_folder: !is_link && !paths.iter().all(|path| Path::is_file(path)),
            is_link,
            is_hidden: false,
        };
        let mut visit = |path: &str, entry: &Entry, depth: usize| {
            search.has_prune = false;
            if search.depths.contains(&depth) {
                search.apply(test, path, entry, true);
            }
            depth < *search.depths.end() && !(can_prune && search.has_prune)
        };
        if visit(root, &entry, 0) && entry.is_folder {
            self.note_listing(root);
            self.descend(root, &mut visit)?;
        }
        Some(())
    }

    /// `fd` has too many ways to match for the guard to list what it finds.
    pub(super) fn fd(&mut self, arguments: &[String]) {
        let mut parts = arguments.split(|word| is_one_of(word, "-x|--exec|--exec-batch"));
        parts.next();
        for command in parts {
            let words: Vec<&str> = command.iter().map(String::as_str).collect();
            self.for_items(&words, None, None, &[unknown()]);
        }
    }
}

impl<'a> Search<'a> {
    fn next(&mut self) -> &'a str {
        self.rest.split_off_first().map_or("", String::as_str)
    }

    fn eat(&mut self, choices: &str) -> bool {
        let is_there = self
            .rest
            .first()
            .is_some_and(|word| is_one_of(word, choices));
        if is_there {
            self.next();
        }
        is_there
    }

    fn act(&mut self, action: Action<'a>) -> Test<'a> {
        self.actions.push((action, Vec::new()));
        Test::Act(self.actions.len() - 1)
    }

    fn any(&mut self, depth: usize) -> Test<'a> {
        let mut choices = Vec::new();
        loop {
            let mut all = Vec::new();
            while self
                .rest
                .first()
                .is_some_and(|word| !is_one_of(word, "-o|-or|)"))
            {
                all.push(self.one(depth));
            }
            choices.push(Test::All(all));
            if !self.eat("-o|-or") {
                return Test::Any(choices);
            }
        }
    }

    fn one(&mut self, depth: usize) -> Test<'a> {
        let word = self.next();
        match word {
            "!" | "-not" if depth < MAX_DEPTH => Test::Not(self.one(depth + 1).into()),
            "(" if depth < MAX_DEPTH => {
                let inner = self.any(depth + 1);
                self.eat(")");
                inner
            }
            "-name" | "-iname" => Test::Like(false, word == "-iname", self.next()),
            "-path" | "-wholename" | "-ipath" => Test::Like(true, word == "-ipath", self.next()),
            "-type" => Test::Kind(self.next()),
            "-prune" => Test::Prune,
            "-print" | "-print0" => self.act(Action::Print),
            "-delete" => self.act(Action::Delete),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let length = self
                    .rest
                    .iter()
                    .take_while(|word| *word != ";" && *word != "+")
                    .count();
                let (words, rest) = self.rest.split_at(length);
                self.rest = rest.get(1..).unwrap_or_default();
                self.act(Action::Run(words, word.ends_with("dir")))
            }
            "-maxdepth" | "-mindepth" => {
                match (self.next().parse(), word) {
                    (Ok(most), "-maxdepth") => self.depths = *self.depths.start()..=most,
                    (Ok(least), _) => self.depths = least..=*self.depths.end(),
                    (Err(_), _) => {}
                }
                Test::Always
            }
            "-a" | "-and" | "-depth" | "-xdev" | "-mount" | "-true" => Test::Always,
            _ => {
                if WITH_VALUE
                    .split('|')
                    .any(|name| is_like(word, name, false) == Some(true))
                {
                    self.next();
                } else {
                    self.is_opaque |=
                        !is_one_of(word, "-empty|-readable|-writable|-executable|-quit");
                }
                Test::Unknown
            }
        }
    }

    /// Whether the entry passes, if that is known. Unless `is_reached`, the test may be skipped.
    fn apply(&mut self, test: &Test, path: &str, entry: &Entry, is_reached: bool) -> Option<bool> {
        match test {
            Test::Like(_, _, pattern) if pattern.contains('\\') => None,
            Test::Like(true, ignores_case, pattern) => is_like(path, pattern, *ignores_case),
            Test::Like(false, ignores_case, pattern) => {
                is_like(&entry.name, pattern, *ignores_case)
            }
            Test::Kind("d") => Some(entry.is_folder),
            Test::Kind("l") => Some(entry.is_link),
            Test::Kind("f") => Some(!entry.is_folder && !entry.is_link),
            Test::Kind(_) | Test::Unknown => None,
            Test::Always => Some(true),
            Test::Prune => {
                self.has_prune |= is_reached;
                Some(true)
            }
            Test::Act(at) => {
                let (action, paths) = &mut self.actions[*at];
                paths.push(path.to_owned());
                matches!(action, Action::Print).then_some(true)
            }
            Test::Not(inner) => self
                .apply(inner, path, entry, is_reached)
                .map(|passes| !passes),
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
                let mut is_sure = true;
                for test in tests {
                    match self.apply(test, path, entry, is_reached && is_sure) {
                        Some(passes) if passes == decisive => return Some(decisive),
                        Some(_) => {}
                        None => is_sure = false,
                    }
                }
                is_sure.then_some(!decisive)
            }
        }
    }
}
