//! Reading a diff by its hunks. Models miscount, so a count only ever makes a diff longer.

/// How the lines start that git writes above a file's hunks.
const FILE_HEADERS: &str =
    "diff |index |new file |deleted file |old mode|new mode|similarity |rename |copy |Binary files";
/// How far a change may follow a context line that lost its space.
const LOOK_AHEAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffKind {
    Heading,
    Added,
    Removed,
    Context,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine<'a> {
    pub kind: DiffKind,
    /// With its sign, so that colour is never the only difference.
    pub text: &'a str,
}

/// Whether only a diff, as `git diff` or Codex's `apply_patch` writes it, has such a line.
pub fn is_opening(line: &str) -> bool {
    let openings = ["diff --git ", "@@ -", "@@@ -", "*** Begin Patch"];
    openings.iter().any(|opening| line.starts_with(opening))
}

/// Whether the first of these lines is a diff's header.
pub fn has_header(lines: &[&str]) -> bool {
    match lines {
        [first, ..] if is_opening(first) => true,
        [first, second, ..] if first.starts_with("@@") => second.starts_with(['+', '-', ' ']),
        _ => names_files(lines),
    }
}

/// The diff that these lines start with. If it `is_delimited`, all of them are part of it.
pub fn read<'a>(lines: &[&'a str], is_delimited: bool) -> Vec<DiffLine<'a>> {
    let mut diff: Vec<DiffLine> = Vec::new();
    // The lines of each side that the hunk's header has promised, and that have yet to come.
    let (mut old, mut new) = (0_usize, 0_usize);
    let mut is_uncounted = false;
    for (at, line) in lines.iter().enumerate() {
        let text = line.trim_end_matches(['\r', '\n']);
        let is_owed = old > 0 || new > 0;
        // Inside a hunk, `--- a` is a removed SQL comment.
        let is_file_name = names_files(&lines[at..]) || names_files(&lines[at.max(1) - 1..]);
        let is_heading = text.starts_with("@@")
            || text.starts_with("*** ")
            || FILE_HEADERS
                .split('|')
                .any(|header| text.starts_with(header))
            || (is_file_name && !is_owed);
        let kind = match text.chars().next() {
            _ if is_heading => DiffKind::Heading,
            Some('+') => DiffKind::Added,
            Some('-') => DiffKind::Removed,
            Some(' ' | '\\') => DiffKind::Context,
            None if is_owed => DiffKind::Context,
            _ if is_delimited => DiffKind::Context,
            _ if (is_owed || is_uncounted) && goes_on_after(lines, at) => DiffKind::Context,
            _ => break,
        };
        if is_heading {
            (old, new) = hunk_counts(text).unwrap_or_default();
            is_uncounted = old == 0 && new == 0 && text != "*** End Patch";
        } else if !text.starts_with('\\') {
            is_uncounted |= !is_owed;
            old = old.saturating_sub(usize::from(kind != DiffKind::Added));
            new = new.saturating_sub(usize::from(kind != DiffKind::Removed));
        }
        diff.push(DiffLine { kind, text });
    }
    while !is_delimited && diff.last().is_some_and(|line| line.text.is_empty()) {
        diff.pop();
    }
    diff
}

/// Whether the line at `at`, which has no sign, stands in the middle of a hunk.
fn goes_on_after(lines: &[&str], at: usize) -> bool {
    let is_blank = |line: &str| line.trim().is_empty();
    let mut following = lines[at + 1..].iter().take(LOOK_AHEAD);
    if is_blank(lines[at]) {
        let next = following.find(|line| !is_blank(line));
        return next.is_some_and(|line| line.starts_with(['+', '-', ' ']));
    }
    let mut paragraph = following.take_while(|line| !is_blank(line));
    !is_blank(lines[at.max(1) - 1]) && paragraph.any(|line| line.starts_with(['+', '-']))
}

fn names_files(lines: &[&str]) -> bool {
    matches!(lines, [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ "))
}

/// `(3, 1)` for `@@ -10,3 +10 @@`.
fn hunk_counts(header: &str) -> Option<(usize, usize)> {
    let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let count = |range: &str| {
        range
            .split_once(',')
            .map_or(Some(1), |(_, n)| n.parse().ok())
    };
    Some((count(old)?, count(rest.split(' ').next()?)?))
}
