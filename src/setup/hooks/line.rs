//! A program and its arguments as one line, for a host that starts hooks through a shell.

use crate::invocation::quoted;

pub fn for_this_system(words: &[String]) -> String {
    match cfg!(windows) {
        true => for_windows(words),
        false => joined(words, quoted),
    }
}

/// The shell is PowerShell or, failing that, cmd. PowerShell takes a line that opens with a quote
/// for a string, so only the names in the program's path are quoted, which both understand.
fn for_windows(words: &[String]) -> String {
    // Between double quotes, PowerShell or cmd would act on these.
    const SPECIAL: [char; 6] = ['$', '`', '%', '“', '”', '„'];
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
    // It takes the curly ones for single quotes too.
    let doubled = word.chars().map(|sign| match sign {
        '\'' | '‘' | '’' | '‚' | '‛' => format!("{sign}{sign}"),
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
