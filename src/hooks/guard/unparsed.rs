//! A text that cannot be parsed is held if its words, in any order, could make a command to hold.

use super::arguments::{has, is_one_of};
use super::cmd;
use super::form::Form;
use super::rules::{RULES, TREE_LISTERS};
use super::script::program_name;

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
        // As a key in a table of parameters.
        if is_one_of(piece, "recurse|recurse=*") {
            words.push("-Recurse".to_owned());
        }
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
    let is_there = |form: &Form| form.may_be_among(&programs, &words, &spaced);
    let has_tree = TREE_LISTERS.iter().any(is_there);
    let mut forms = RULES.iter().flat_map(|rule| rule.forms);
    is_encoded
        || ask.iter().any(is_asked)
        || forms.any(|it| (has_tree || !it.needs_tree) && is_there(it))
}
