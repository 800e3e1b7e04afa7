//! Codex's own rule against a forced delete, which applies after the guard has had its Yes.
//!
//! Under `approval_policy = "never"` Codex refuses such a line. Under any other policy it asks.

const POSIX: &str = "Codex refuses `rm -f` under Full Access, and otherwise would ask the user a \
    second time. Write the same command with no `-f` or `--force`, as in `rm -r PATH`, and try again.";
const WINDOWS: &str = "Codex itself refuses a delete with `-Force` under Full Access, whatever the \
    user says. Write the same command with no `-Force`, and try again. If it needs `-Force`, ask the \
    user to run it.";

/// What the model should do instead, if a question about this line would be in vain.
pub fn objection(line: &str, never_asks: bool) -> Option<&'static str> {
    objection_on(cfg!(windows), line, never_asks)
}

fn objection_on(is_windows: bool, line: &str, never_asks: bool) -> Option<&'static str> {
    let commands = commands(line);
    if is_windows {
        // Hidden files need `-Force`, so a second question is better than none.
        let is_forced = commands.iter().any(|words| is_forced_cmdlet(words));
        return (never_asks && is_forced).then_some(WINDOWS);
    }
    commands
        .iter()
        .any(|words| is_forced_rm(words))
        .then_some(POSIX)
}

fn is_forced_rm(words: &[String]) -> bool {
    const BEFORE: [&str; 8] = ["do", "then", "else", "if", "!", "{", "env", "sudo"];
    let is_before = |word: &&String| BEFORE.contains(&word.as_str()) || word.contains('=');
    let mut words = words.iter().skip_while(is_before);
    match words.next().and_then(|program| program.rsplit('/').next()) {
        Some("rm") => words.take_while(|word| *word != "--").any(|word| {
            word == "--force"
                || word.starts_with('-') && !word.starts_with("--") && word.contains('f')
        }),
        Some("sh" | "bash" | "zsh") => match (words.next().map(String::as_str), words.next()) {
            (Some("-c" | "-lc"), Some(code)) => {
                commands(code).iter().any(|words| is_forced_rm(words))
            }
            _ => false,
        },
        _ => false,
    }
}

fn is_forced_cmdlet(words: &[String]) -> bool {
    let has = |names: &[&str]| {
        words
            .iter()
            .any(|word| names.contains(&word.to_lowercase().trim_matches(['{', '}'])))
    };
    has(&["remove-item", "ri", "rm", "del", "erase", "rd", "rmdir"])
        && has(&["-force", "-force:$true"])
}

/// The words of each simple command, roughly: a miss costs only a question. It stops at a
/// here-document, whose lines are no commands.
fn commands(line: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut quote = None;
    for sign in line
        .split("<<")
        .next()
        .unwrap_or(line)
        .chars()
        .chain(['\n'])
    {
        match (quote, sign) {
            (Some(open), _) if sign == open => quote = None,
            (None, '\'' | '"') => quote = Some(sign),
            (None, ' ' | '\t' | ';' | '&' | '|' | '(' | ')' | '\n') => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if !matches!(sign, ' ' | '\t') {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(sign),
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_only_a_forced_delete_under_full_access_is_sent_back() {
        for (line, is_forced) in [
            ("Remove-Item -Recurse -Force drafts", true),
            ("if (Test-Path a) { ri a -force }", true),
            ("Remove-Item -Recurse drafts", false),
            ("Get-ChildItem -Force | Remove-Item", false),
            ("echo 'Remove-Item a -Force'", false),
        ] {
            assert_eq!(
                objection_on(true, line, true).is_some(),
                is_forced,
                "{line}"
            );
            assert_eq!(objection_on(true, line, false), None, "{line}");
        }
    }
}
