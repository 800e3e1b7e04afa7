//! The sentence that asks, for places with no room for a long question.

use super::Question;
use super::presentation::{Section, sections};

/// In characters. A line up to this long is not split into sentences.
const SHORT_LINE: usize = 120;

impl Question {
    /// One sentence of the text: the last that asks or requests something, or else the first.
    /// Models put the question after their findings as often as before them.
    pub fn gist(&self) -> &str {
        let mut all = Vec::new();
        for section in sections(&self.text) {
            let Section::Prose(prose) = section else {
                continue;
            };
            let mut in_code = false;
            for line in prose.lines().map(str::trim) {
                let is_fence = line.starts_with("```") || line.starts_with("~~~");
                in_code ^= is_fence;
                if !in_code && !is_fence && !line.is_empty() {
                    all.extend(sentences(line));
                }
            }
        }
        let last = |is_it: fn(&str) -> bool| all.iter().rfind(|it| is_it(it));
        let gist = last(is_question)
            .or_else(|| last(is_request))
            .or(all.first());
        gist.copied().unwrap_or(self.text.trim())
    }
}

fn sentences(line: &str) -> Vec<&str> {
    if line.chars().count() <= SHORT_LINE {
        return vec![line];
    }
    let mut last = ' ';
    let is_end = |this: char| {
        let before = std::mem::replace(&mut last, this);
        "。！？".contains(this) || (this == ' ' && ".!?".contains(before))
    };
    Vec::from_iter(
        line.split_inclusive(is_end)
            .map(str::trim)
            .filter(|it| !it.is_empty()),
    )
}

/// The mark in `?page=2` or `a?.b` asks nothing.
fn is_question(sentence: &str) -> bool {
    let ends_here = |rest: &str| {
        let next = rest.trim_start_matches(['*', '_', ')', '"']).chars().next();
        next.is_none_or(|it| !it.is_ascii_graphic())
    };
    sentence.contains('？') || sentence.split('?').skip(1).any(ends_here)
}

fn is_request(sentence: &str) -> bool {
    const ENGLISH: &str = "please choose pick select confirm enter type tell let which should";
    const CHINESE: &str = "请 吗 是否 哪 选择";
    let mut words = sentence.split(|it: char| !it.is_alphabetic());
    let opening = words.find(|it| !it.is_empty()).unwrap_or_default();
    // 请求 is "a request" as in HTTP, and 申请 "an application".
    let chinese = sentence.replace("请求", "").replace("申请", "");
    ENGLISH
        .split(' ')
        .any(|it| it.eq_ignore_ascii_case(opening))
        || CHINESE.split(' ').any(|it| chinese.contains(it))
}

#[cfg(test)]
mod tests {
    use crate::question::{Kind, Question};

    #[test]
    fn the_gist_is_the_sentence_that_asks_wherever_it_stands() {
        let findings = "The build fails on Windows. ".repeat(8);
        for (text, gist) in [
            ("Which one?\n\nA is old.\nB is new.", "Which one?"),
            ("A is old.\n\n**Which one?**\n\nThanks.", "**Which one?**"),
            ("发现两个问题。\n\n要先修哪个？", "要先修哪个？"),
            ("A is old.\n\nPlease pick one.\nThanks.", "Please pick one."),
            ("发现问题。\n请选择方案。\n请求会失败。", "请选择方案。"),
            ("Run it?\n```sql\nWHERE id = ?\n```", "Run it?"),
            ("Apply it?\n@@ -1 +1 @@\n-Why?\n+How?", "Apply it?"),
            ("Pick a page\n/list?page=2", "Pick a page"),
            (
                &format!("{findings}Fix it now? It is quick."),
                "Fix it now?",
            ),
            (&format!("{findings}Please pick one."), "Please pick one."),
            (&findings, "The build fails on Windows."),
            ("```\ncode\n```", "```\ncode\n```"),
        ] {
            assert_eq!(Question::new(text, Kind::Choice, vec![]).gist(), gist);
        }
    }
}
