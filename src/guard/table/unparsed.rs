//! A text that cannot be parsed is held if its words, in any order, could make a command to hold.

use super::rules::{LOOKED_AT, RULES};
use super::{has, is_one_of, program_name};
use crate::guard::read::cmd;

pub fn could_be_held(text: &str, ask: &[String]) -> bool {
    let spaced = text
        .replace("`n", " ")
        .replace('>', " > ")
        .replace('–', "-");
    let bare = spaced.replace(['"', '\'', '^'], "");
    let pieces = bare.split(|it: char| it.is_whitespace() || ";&|(){}[]<`,".contains(it));
    let (mut words, mut programs) = (Vec::new(), Vec::new());
    for piece in pieces.filter(|it| !["", "--"].contains(it)) {
        words.push(piece.to_owned());
        programs.push(program_name(piece));
        // As in `step=rm`, `$_.Delete` and `rd/s`.
        if let Some((_, last)) = piece.rsplit_once(['=', '.', ':']) {
            programs.extend([program_name(last), format!("::{}", program_name(last))]);
        }
        if let Some(at) = piece.find('/') {
            programs.push(program_name(&piece[..at]));
            words.push(piece[at..].to_owned());
        }
    }
    programs.sort_unstable();
    programs.dedup();

    let is_asked = |prefix: &String| {
        cmd::words(prefix)
            .split_first()
            .is_some_and(|(program, rest)| {
                programs.contains(&program_name(program))
                    && rest.iter().all(|it| words.contains(it))
            })
    };
    let is_encoded = programs.iter().any(|it| is_one_of(it, "powershell|pwsh"))
        && has(&words, "-EncodedCommand|-ec");
    let mut forms = RULES.iter().flat_map(|rule| rule.forms).chain(LOOKED_AT);
    is_encoded
        || ask.iter().any(is_asked)
        || forms.any(|form| form.may_be_among(&programs, &words, &spaced))
}
