//! Finding subcommands and options among a command's arguments, with no list of each program's options.

/// Whether `word` is one of `a|b*|*c`, in any case.
pub fn is_one_of(word: &str, choices: &str) -> bool {
    let word = word.as_bytes();
    choices.as_bytes().split(|&it| it == b'|').any(|choice| {
        let (part, choice) = match choice {
            [start @ .., b'*'] => (word.get(..start.len()), start),
            [b'*', end @ ..] => (word.get(word.len().saturating_sub(end.len())..), end),
            _ => (Some(word), choice),
        };
        part.is_some_and(|it| it.eq_ignore_ascii_case(choice))
    })
}

/// Whether the word after this one may be its value.
pub fn may_take_value(word: &str) -> bool {
    word.starts_with('-') && word != "--" && !word.contains('=')
}

/// The arguments after the subcommands `verbs`, such as `stash drop|clear`. Only options and their
/// values may come before each, but for where `..` stands.
pub fn after_verbs<'a>(mut arguments: &'a [String], verbs: &str) -> Option<&'a [String]> {
    let mut is_free = false;
    for verb in verbs.split_whitespace() {
        if verb == ".." {
            is_free = true;
            continue;
        }
        let mut may_be_value = false;
        loop {
            let word;
            (word, arguments) = arguments.split_first()?;
            if is_one_of(word, verb) {
                break;
            }
            if !(is_free || may_be_value || word.starts_with('-')) {
                return None;
            }
            may_be_value = may_take_value(word);
        }
        is_free = false;
    }
    Some(arguments)
}

/// Whether one of `choices` is among the arguments. How a choice is written says how it is found:
///
/// | Choice | Also found as |
/// |---|---|
/// | `-r` | `-rf` |
/// | `--force` | `--force=true`, but not `--force=false` |
/// | `-Recurse` | `-rec`, `-Recurse:$true`, but not `-Recurse:$false` |
/// | `/s` | `/S/Q`, and Git Bash's `//s` |
pub fn has(arguments: &[String], choices: &str) -> bool {
    let end = arguments.iter().position(|it| it == "--");
    let options = &arguments[..end.map_or(arguments.len(), |at| at + 1)];
    choices.split('|').any(|choice| {
        let words = if choice.starts_with('-') {
            options
        } else {
            arguments
        };
        words.iter().any(|word| is(word, choice))
    })
}

pub fn is(word: &str, choice: &str) -> bool {
    let name_if_on = |separator| match word.split_once(separator) {
        Some((_, value)) if is_one_of(value, "false|$false|none|0") => "",
        Some((name, _)) => name,
        None => word,
    };
    match choice.as_bytes() {
        [.., b'*'] => is_one_of(word, choice),
        b"--" => word == choice,
        [b'-', letter] => letters(word).contains(char::from(*letter)),
        [b'-', b'-', ..] => word == choice || name_if_on('=') == choice,
        [b'-', b'A'..=b'Z', ..] => {
            let name = name_if_on(':');
            name.len() > 1
                && choice
                    .get(..name.len())
                    .is_some_and(|it| it.eq_ignore_ascii_case(name))
        }
        [b'/', ..] => word.strip_prefix('/').is_some_and(|switches| {
            let mut each = switches.trim_start_matches('/').split('/');
            let is_path = each
                .clone()
                .skip(1)
                .any(|it| it.len() > 1 && !it.contains(':'));
            !is_path && each.any(|it| it.eq_ignore_ascii_case(&choice[1..]))
        }),
        _ => is_one_of(word, choice),
    }
}

/// The options in `-rf`. `-Force` and `-literalpath` are names, which their vowels show.
fn letters(word: &str) -> &str {
    let letters = word.strip_prefix('-').unwrap_or_default();
    let is_name = letters.len() > 4 && letters.contains(['e', 'o']);
    if is_name || !letters.bytes().all(|it| it.is_ascii_alphanumeric()) {
        ""
    } else {
        letters
    }
}

/// `C:\Git\Git.EXE` is `git`, and so is `git@2`.
pub fn program_name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let mut name = file.split('@').next().unwrap_or(file).to_ascii_lowercase();
    if is_one_of(&name, "*.exe|*.cmd|*.bat|*.com|*.ps1") {
        name.truncate(name.len() - ".exe".len());
    }
    name
}
