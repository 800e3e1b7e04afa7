//! A program and its arguments as one line, for a host that starts hooks through a shell.

use crate::invocation::quoted;

/// Between double quotes, one of Windows' shells would act on these.
const SPECIAL: [char; 6] = ['$', '`', '%', '“', '”', '„'];
/// PowerShell takes the curly ones for single quotes too.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

pub fn for_this_system(words: &[String], is_users_shell: bool) -> String {
    if !cfg!(windows) {
        joined(words, quoted)
    } else if is_users_shell {
        for_windows(words)
    } else {
        joined(words, for_git_bash)
    }
}

/// A spelling that PowerShell reads alike, as it stands in where Git Bash is missing.
fn for_git_bash(word: &str) -> String {
    let mut spelled = String::new();
    for name in word.split('\\') {
        if is_plain(name) {
            spelled += name;
        } else if !name.contains(SPECIAL) {
            spelled += &format!("\"{name}\"");
        } else {
            // The two escape differently, so each kind of quote goes inside the other kind.
            let signs: Vec<char> = name.chars().collect();
            let is_quote = |sign: &char| SINGLE_QUOTES.contains(sign);
            for run in signs.chunk_by(|a, b| is_quote(a) == is_quote(b)) {
                let quote = if is_quote(&run[0]) { '"' } else { '\'' };
                spelled.extend([&[quote], run, &[quote]].concat());
            }
        }
        spelled.push('/');
    }
    spelled.pop();
    spelled
}

/// The shell is PowerShell or, failing that, cmd. PowerShell takes a line that opens with a quote
/// for a string, so only the names in the program's path are quoted, which both understand.
fn for_windows(words: &[String]) -> String {
    let Some((program, arguments)) = words.split_first() else {
        return String::new();
    };
    if words.iter().any(|word| word.contains(SPECIAL)) {
        return format!("& {}", joined(words, for_powershell));
    }
    let in_quotes = |word: &str| match is_plain(word) {
        true => word.to_owned(),
        false => format!("\"{word}\""),
    };
    let names = Vec::from_iter(program.split('\\').map(in_quotes));
    format!("{} {}", names.join("\\"), joined(arguments, in_quotes))
}

fn for_powershell(word: &str) -> String {
    if is_plain(word) {
        return word.into();
    }
    let doubled = word.chars().map(|sign| match sign {
        _ if SINGLE_QUOTES.contains(&sign) => format!("{sign}{sign}"),
        _ => sign.into(),
    });
    format!("'{}'", String::from_iter(doubled))
}

fn is_plain(word: &str) -> bool {
    (word.chars()).all(|sign| sign.is_alphanumeric() || r"\._-:".contains(sign))
}

fn joined(words: &[String], quote: impl Fn(&str) -> String) -> String {
    Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_for_git_bash_has_no_backslash_and_opens_with_no_quote() {
        for (word, expected) in [
            (r"C:\Users\李雷\j.exe", "C:/Users/李雷/j.exe"),
            (r"\\nas\Li's A&B\j.exe", r#"//nas/"Li's A&B"/j.exe"#),
            (r"C:\$it's\j.exe", r#"C:/'$it'"'"'s'/j.exe"#),
            ("--host", "--host"),
        ] {
            assert_eq!(for_git_bash(word), expected);
        }
    }

    #[test]
    fn a_windows_line_suits_both_shells_unless_only_powershell_can_quote_it() {
        for (folder, expected) in [
            (
                r"C:\Users\李雷",
                r"C:\Users\李雷\j.exe --home C:\Users\李雷",
            ),
            (
                r"C:\Li's A&B",
                r#"C:\"Li's A&B"\j.exe --home "C:\Li's A&B""#,
            ),
            (r"\\nas\a b", r#"\\nas\"a b"\j.exe --home "\\nas\a b""#),
            (r"C:\$it's", r"& 'C:\$it''s\j.exe' --home 'C:\$it''s'"),
            (r"C:\%a%’", r"& 'C:\%a%’’\j.exe' --home 'C:\%a%’’'"),
        ] {
            let words = [format!(r"{folder}\j.exe"), "--home".into(), folder.into()];
            assert_eq!(for_windows(&words), expected);
        }
    }
}
