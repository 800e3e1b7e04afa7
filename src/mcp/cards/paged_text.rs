//! All that a question has to say: as one text, or as the lines that a terminal's cards page through.

use super::sketch::first_lines;
use super::style::Style;
use crate::question::presentation::{
    Chapter, Remark, Subject, Summary, plain_lines, preview_sections, sections,
};
use crate::question::{KeyedRow, LineId, LineSet, Question};
use crate::text::{one_line, printable, shorten, wrap};
use crate::wording::{Language, Part, card as words, common};

/// The most that a card gives to what is pinned.
pub const PINNED_LINES: usize = 3;
/// The most entries of an outline, however much room there is.
const OUTLINE: usize = 40;
/// With room for fewer entries than this, one to a line, they run on instead.
const LISTED: usize = 4;

/// Each line fits a card's width.
#[derive(Default)]
pub struct PagedText {
    pub lines: Vec<String>,
    /// For each line up to the remarks, the source line that it is a piece of.
    sources: Vec<Option<LineId>>,
    /// The lines before this are the text and our remarks. The options follow.
    pub text_end: usize,
    /// The lines before this must be read. No answer needs our remarks.
    pub needed_end: usize,
    /// What must be on every card: the sentence that asks, or a check-in's difficulties.
    pub pinned: Vec<String>,
    /// Of a long text in its first round. A second one opens with the changes instead.
    pub summary: Option<Summary>,
    /// False if what was seen in an earlier round is left out.
    pub is_whole: bool,
}

impl PagedText {
    pub fn of(question: &Question, style: Style, is_whole: bool) -> Self {
        let (columns, language) = (style.columns(), question.language());
        let is_first_round = question.earlier.is_none();
        let is_whole = is_whole || is_first_round;
        let needed = (!is_first_round).then(|| question.must_read());
        let is_needed = |line: LineId| needed.as_ref().is_none_or(|lines| lines.contains(line));
        let ours = |text: &str| wrap(text, columns).into_iter().map(|line| (None, line));
        let mut rows: Vec<(Option<LineId>, String)> = Vec::new();
        let mut pinned = plain_lines(&sections(question.gist()), columns);
        let mut divider = None;
        for chapter in question.chapters(language) {
            if chapter.subject == Subject::Difficulties {
                pinned = plain_lines(&sections(&chapter.after_label(language)), columns);
                rows.extend(pinned.iter().map(|line| (None, line.clone())));
                continue;
            }
            let mut own = chapter.plain_lines(columns);
            if let Some(title) = &chapter.title {
                // A card has no room for context. The place of each change stands for it.
                own.retain(|&(line, _)| is_needed(line));
                let mut title = title.to(language);
                for (at, (line, place)) in places(&chapter).enumerate() {
                    if at > 0 {
                        let before = own.partition_point(|&(other, _)| other < line);
                        let header = shorten(format!("@@ {place}").trim_end(), columns);
                        own.insert(before, (line, header));
                    } else if !place.is_empty() {
                        title = format!("{title} · {place}");
                    }
                }
                rows.push((None, shorten(&title, columns)));
                divider = Some(if is_whole {
                    words::the_whole_text()
                } else {
                    words::not_seen_before()
                });
            } else {
                own.retain(|&(line, _)| is_whole || is_needed(line));
                if let Some(divider) = divider.take_if(|_| !own.is_empty()) {
                    rows.extend(ours(&divider.to(language)));
                }
            }
            rows.extend(own.into_iter().map(|(line, text)| (Some(line), text)));
        }
        let (sources, mut lines): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        lines.extend(
            remarks(question)
                .iter()
                .flat_map(|remark| wrap(remark, columns)),
        );
        let text_end = lines.len();
        for remark in question.remarks() {
            if matches!(remark, Remark::Suggested(_)) && style.cards.ignores_text_default {
                lines.extend(wrap(&one_line(&remark.text().to(language)), columns));
            }
        }
        for row in question
            .option_rows()
            .filter(|_| !question.is_confirmation())
        {
            lines.extend(wrap(&option_line(&row, language), columns));
            let preview = row.option.and_then(|option| option.preview.as_deref());
            let preview = plain_lines(&preview_sections(preview.unwrap_or_default()), columns - 3);
            lines.extend(preview.iter().map(|line| format!("   {line}")));
        }
        Self {
            lines,
            needed_end: sources.len(),
            sources,
            text_end,
            pinned,
            summary: question.summary().filter(|_| is_first_round),
            is_whole,
        }
    }

    /// The source lines that lie wholly before this line.
    pub fn sources_before(&self, end: usize) -> LineSet {
        self.whole_sources(end).collect()
    }

    /// Where `other` goes on after the source lines that lie wholly before this line.
    pub fn place_in(&self, other: &Self, at: usize) -> usize {
        let Some(last) = self.whole_sources(at).next_back() else {
            return 0;
        };
        let end = other
            .sources
            .iter()
            .rposition(|&source| source == Some(last));
        end.map_or(0, |end| end + 1)
    }

    fn whole_sources(&self, end: usize) -> impl DoubleEndedIterator<Item = LineId> {
        let (before, after) = self.sources.split_at(end.min(self.sources.len()));
        let begun = after.first().copied().flatten();
        let sources = before.iter().flatten().copied();
        sources.filter(move |&source| Some(source) != begun)
    }

    /// Whether these lines hold the pinned ones, however the two were wrapped.
    pub fn is_pinned_in(&self, lines: &[String]) -> bool {
        let squashed = |lines: &[String]| lines.concat().replace(char::is_whitespace, "");
        let pinned = &self.pinned[..self.pinned.len().min(PINNED_LINES)];
        squashed(lines).contains(&squashed(pinned))
    }
}

/// The header of each hunk of the changes, and the file or the heading that it names.
fn places(changes: &Chapter) -> impl Iterator<Item = (LineId, String)> {
    changes.marked_lines().into_iter().filter_map(|marked| {
        let text = marked.text();
        let header = text.strip_prefix("@@")?;
        let place = header.split_once("@@").map_or(header, |(_, place)| place);
        Some((marked.line, place.trim().to_owned()))
    })
}

/// What a long text holds, within `room` lines: the question, the size and the outline.
pub fn overview(
    text: &PagedText,
    summary: &Summary,
    room: usize,
    columns: usize,
    language: Language,
) -> Vec<String> {
    let most = room.saturating_sub(1).clamp(1, PINNED_LINES);
    let mut lines = first_lines(text.pinned.clone(), most, columns);
    let room = room.saturating_sub(lines.len());
    if room > LISTED || summary.outline(OUTLINE).len() < room {
        let entries = summary.outline(OUTLINE.min(room - 1));
        lines.push(shorten(&summary.size().to(language), columns));
        let indented = entries.iter().map(|entry| format!("  {entry}"));
        lines.extend(indented.map(|line| shorten(&line, columns)));
    } else {
        let run_on = |most| wrap(&summary_line(summary, most, language), columns);
        let fitting = (2..=OUTLINE)
            .rev()
            .map(run_on)
            .find(|lines| lines.len() <= room);
        lines.extend(first_lines(
            fitting.unwrap_or_else(|| run_on(2)),
            room,
            columns,
        ));
    }
    lines
}

/// `151 lines: Goal · Steps · … +7`
fn summary_line(summary: &Summary, most: usize, language: Language) -> String {
    let outline = summary.outline(most).join(" · ");
    if outline.is_empty() {
        return summary.size().to(language);
    }
    common::labelled(summary.size(), outline).to(language)
}

/// For a host that cuts nothing. Its Markdown stays, as the host may draw it.
pub fn whole(question: &Question) -> String {
    let language = question.language();
    let mut text = question.as_markdown(language);
    if let Some(summary) = question.summary().filter(|_| question.earlier.is_none()) {
        let line = summary_line(&summary, OUTLINE, language);
        let lead = question.lead().map(str::trim);
        text = match lead.and_then(|lead| Some((lead, text.strip_prefix(lead)?))) {
            Some((lead, rest)) => format!("{lead}\n\n{line}{rest}"),
            None => format!("{line}\n\n{text}"),
        };
    }
    let mut parts = vec![printable(&text)];
    parts.extend(remarks(question));
    for option in &question.options {
        let named = |preview| words::preview_of(one_line(option.name()), printable(preview));
        let preview = option.preview.as_deref().map(named);
        parts.extend(preview.map(|it| format!("\n{}", it.to(question.language()))));
    }
    parts.join("\n")
}

/// `2. npm — Comes with Node`
pub fn option_line(row: &KeyedRow, language: Language) -> String {
    let label = row.numbered_label(language);
    match row.option.and_then(|option| option.description.as_ref()) {
        Some(description) => one_line(&format!("{label} — {description}")),
        None => one_line(&label),
    }
}

/// The limits and the word for once go with a card's hints, and a suggestion into its field.
fn remarks(question: &Question) -> Vec<String> {
    let mut remarks = question.remarks();
    remarks.retain(|remark| {
        !matches!(
            remark,
            Remark::Limit(_) | Remark::Once(_) | Remark::Suggested(_)
        )
    });
    let line = |remark: &Remark| one_line(&remark.text().to(question.language()));
    remarks.iter().map(line).collect()
}
