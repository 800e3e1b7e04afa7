//! Codex's patch is nearly a diff. Its lines stay as they are, and its hunks get their numbers.

use std::fmt::Write;
use std::path::Path;

use super::{ADD, Change, DELETE, UPDATE, Verb, header, name};

const MOVE: &str = "*** Move to: ";
const END_OF_FILE: &str = "*** End of File";

#[derive(Default)]
struct Hunk<'a> {
    /// The line that the hunk comes after, such as the start of a function.
    anchor: &'a str,
    lines: Vec<(char, &'a str)>,
    is_at_end: bool,
}

/// `None` if any line is not understood.
pub fn read(change: &mut Change, folder: &Path, patch: &str) -> Option<()> {
    let lines: Vec<&str> = patch.trim().lines().collect();
    let ["*** Begin Patch", body @ .., "*** End Patch"] = lines.as_slice() else {
        return None;
    };
    let is_heading = |line: &str| {
        [ADD, UPDATE, DELETE]
            .iter()
            .any(|verb| line.starts_with(verb))
    };
    for file in body.chunk_by(|_, next| !is_heading(next)) {
        let (heading, rest) = file.split_first()?;
        if let Some(path) = heading.strip_prefix(ADD) {
            let mut content = String::new();
            for line in rest {
                let _ = writeln!(content, "{}", line.strip_prefix('+')?);
            }
            change.write(folder, path, &content)?;
        } else if let Some(path) = heading.strip_prefix(UPDATE) {
            update(change, folder, path, rest)?;
        } else {
            let path = heading.strip_prefix(DELETE).filter(|_| rest.is_empty())?;
            change.delete(folder, path)?;
        }
    }
    (!change.files.is_empty()).then_some(())
}

fn update(change: &mut Change, folder: &Path, path: &str, mut lines: &[&str]) -> Option<()> {
    change.start_file(Verb::Edit, folder, path)?;
    if let Some(target) = lines.first().and_then(|line| line.strip_prefix(MOVE)) {
        let _ = writeln!(change.diff, "{MOVE}{}", name(folder, target)?);
        lines = &lines[1..];
    }
    let text = super::read(&folder.join(path));
    let file: Vec<&str> = text.iter().flat_map(|text| text.lines()).collect();
    // Where the search goes on, for as long as each hunk has been found.
    let mut next = text.is_some().then_some(0);
    let (mut added, mut removed) = (0, 0);
    for hunk in hunks(lines)? {
        let start = next.as_mut().and_then(|next| hunk.find(&file, next));
        next = next.filter(|_| start.is_some());
        let numbers = match start {
            Some(start) if !hunk.lines.is_empty() => header(
                [start, (start + added).saturating_sub(removed)],
                &hunk.lines,
            ),
            _ => "@@".to_owned(),
        };
        let heading = format!("{numbers} {}", hunk.anchor);
        let _ = writeln!(change.diff, "{}", heading.trim_end());
        for (sign, line) in hunk.lines {
            added += usize::from(sign == '+');
            removed += usize::from(sign == '-');
            let _ = writeln!(change.diff, "{sign}{line}");
        }
    }
    Some(())
}

fn hunks<'a>(lines: &[&'a str]) -> Option<Vec<Hunk<'a>>> {
    let mut hunks = Vec::new();
    for lines in lines.chunk_by(|_, next| !next.starts_with("@@")) {
        let mut hunk = Hunk::default();
        for line in lines {
            // Codex trims a line before it looks for a heading, so this one may be no context.
            let is_indented_heading = line.starts_with(' ') && line.trim().starts_with("*** ");
            match line.chars().next() {
                Some('@') => hunk.anchor = line.strip_prefix("@@")?.trim(),
                Some(sign @ (' ' | '+' | '-')) if !is_indented_heading => {
                    hunk.lines.push((sign, &line[1..]));
                }
                None => hunk.lines.push((' ', "")),
                _ if *line == END_OF_FILE => hunk.is_at_end = true,
                _ => return None,
            }
        }
        hunks.push(hunk);
    }
    Some(hunks)
}

impl Hunk<'_> {
    /// The position of its first line, from `next` on. Moves `next` past it.
    fn find(&self, file: &[&str], next: &mut usize) -> Option<usize> {
        if !self.anchor.is_empty() {
            *next += 1 + file[*next..]
                .iter()
                .position(|line| line.trim() == self.anchor)?;
        }
        let kept = self.lines.iter().filter(|(sign, _)| *sign != '+');
        let old: Vec<&str> = kept.map(|(_, line)| *line).collect();
        // Codex appends lines that come with no context.
        if old.is_empty() {
            return Some(file.len());
        }
        let start = if self.is_at_end {
            file.ends_with(&old).then(|| file.len() - old.len())?
        } else {
            *next
                + file[*next..]
                    .windows(old.len())
                    .position(|lines| lines == old)?
        };
        *next = start + old.len();
        Some(start)
    }
}
