//! Which command, in which folder, a Yes to a model's own card agrees to. In doubt, none.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::question::Question;
use crate::text;

/// With one of these in the question, a Yes may mean "do not".
const ENGLISH_DOUBTS: &str =
    "not don't won't shouldn't never keep skip leave avoid cancel stop instead without";
const CHINESE_DOUBTS: &str =
    "不会 不要 不用 不再 不删 不执行 不运行 暂不 先不 别 勿 保留 跳过 取消 放弃 停止 改用";

#[derive(Default)]
pub struct Shown {
    /// Each code block and code span, and each paragraph with no markup. A part of a sentence has
    /// no clear end: `rm -r build` also stands in "rm -r build/tmp?".
    pieces: Vec<String>,
    /// All but the code blocks.
    prose: String,
    is_doubtful: bool,
}

impl Shown {
    pub fn of(question: &Question) -> Self {
        let mut shown = Self::default();
        let asks = shown.read(&question.text);
        shown.read(question.details.as_deref().unwrap_or_default());
        shown.read(question.header.as_deref().unwrap_or_default());
        let asks = asks.to_lowercase().replace('’', "'").replace("要不要", "");
        let mut words = asks.split(|it: char| !it.is_ascii_alphabetic() && it != '\'');
        shown.is_doubtful = words.any(|word| ENGLISH_DOUBTS.split(' ').any(|it| it == word))
            || CHINESE_DOUBTS.split(' ').any(|it| asks.contains(it));
        shown
    }

    /// The texts that may be commands to run.
    pub fn proposed(&self) -> impl Iterator<Item = &str> {
        let is_exact = |it: &&str| text::printable(it) == it.replace('\t', "    ");
        let pieces = self.pieces.iter().map(String::as_str);
        pieces.filter(|_| !self.is_doubtful).filter(is_exact)
    }

    /// The folders that it names beside the command. If it names no place at all, the project.
    pub fn folders(&self, command: &str, project: &Path, home: Option<&Path>) -> Vec<PathBuf> {
        let place = |name: &str| match (name.strip_prefix("~/"), home) {
            (Some(inside), Some(home)) => home.join(inside),
            _ => project.join(name),
        };
        let operands = Vec::from_iter(command.split_whitespace().map(place));
        let is_beside = |name: &&str| !name.is_empty() && !operands.contains(&place(name));
        let pieces = self.pieces.iter().map(String::as_str).filter(is_beside);
        let named = Vec::from_iter(pieces.map(place).filter(|it| it.is_dir()));
        let prose = self.prose.replace(command, " ");
        let words = prose.split(|it: char| !it.is_ascii_graphic() || "?,;()".contains(it));
        let mut words = words.map(|it| it.trim_end_matches('.')).filter(is_beside);
        match named.is_empty() && !words.any(|it| it.contains(['/', '\\', '~'])) {
            true => vec![project.to_owned()],
            false => named,
        }
    }

    /// Returns the words outside code.
    fn read(&mut self, markdown: &str) -> String {
        let (mut words, mut block, mut pictures) = (String::new(), String::new(), 0);
        let mut is_in_code = false;
        for (event, range) in Parser::new(markdown).into_offset_iter() {
            match event {
                Event::Start(Tag::Image { .. }) => pictures += 1,
                Event::End(TagEnd::Image) => pictures -= 1,
                _ if pictures > 0 => {}
                Event::Start(Tag::Paragraph) => block.clear(),
                Event::Start(Tag::CodeBlock(_)) => (is_in_code, block) = (true, String::new()),
                Event::Text(text) if is_in_code => block += &text,
                Event::Text(text) => {
                    block += &text;
                    words += &text;
                    self.prose += &text;
                }
                Event::Code(code) => {
                    self.prose += &format!(" {code} ");
                    self.pieces.push(code.trim().to_owned());
                }
                Event::End(TagEnd::CodeBlock) => {
                    is_in_code = false;
                    self.pieces.push(block.trim().to_owned());
                }
                Event::End(TagEnd::Paragraph) if block == markdown[range].trim() => {
                    self.pieces.push(block.clone());
                    self.prose.push(' ');
                    words.push(' ');
                }
                _ => {
                    self.prose.push(' ');
                    words.push(' ');
                }
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(text: &str) -> Shown {
        Shown::of(&Question::confirm(text.into(), None, None))
    }

    #[test]
    fn only_text_with_clear_ends_in_a_plain_proposal_is_agreed_to() {
        for (text, command, is_agreed) in [
            (
                "Run `rm -r build`? It cannot be undone.",
                "rm -r build",
                true,
            ),
            (
                "要不要删除？不可恢复。\n```sh\nrm -r 构建\n```",
                "rm -r 构建",
                true,
            ),
            ("Run this?\n\nrm -r build", "rm -r build", true),
            ("Run `rm -r keep`?", "rm -r keep", true),
            ("```\ncd a\nrm -r b\n```", "cd a\nrm -r b", true),
            ("```\ncd a\nrm -r b\n```", "rm -r b", false),
            ("Run `rm -r build/tmp`?", "rm -r build", false),
            ("Run rm -r build now?", "rm -r build", false),
            ("rm -r *a*", "rm -r *a*", false),
            ("rm -r *a*", "rm -r a", false),
            ("Go on? <!-- `rm -r build` -->", "rm -r build", false),
            ("Go on? ![`rm -r build`](a.png)", "rm -r build", false),
            ("Go [on](a '`rm -r build`')?", "rm -r build", false),
            ("`rm -r a\u{1b}`", "rm -r a\u{1b}", false),
            ("I won’t run `rm -r a`. Is that right?", "rm -r a", false),
            ("Skip this?\n```\nrm -r a\n```", "rm -r a", false),
            ("先不执行 `rm -r a`，可以吗？", "rm -r a", false),
        ] {
            let found = card(text).proposed().any(|it| it == command);
            assert_eq!(found, is_agreed, "{text}");
        }
    }

    #[test]
    fn a_card_that_names_another_place_is_no_yes_for_the_project() {
        let home = tempfile::tempdir().unwrap();
        let (home, project) = (home.path(), &home.path().join("shop"));
        for folder in ["shop/web", "shop/data/old", "scratch"] {
            std::fs::create_dir_all(home.join(folder)).unwrap();
        }
        let scratch = home.join("scratch").display().to_string();
        for (rest, expected) in [
            ("?", Some("shop")),
            ("? It deletes `data/old`, or data/old.", Some("shop")),
            (" in `web`?", Some("shop/web")),
            (" in `~/scratch`?", Some("scratch")),
            (&format!(" in `{scratch}`?"), Some("scratch")),
            (&format!(" in {scratch}?"), None),
            (" in `/no/such`?", None),
            ("，在~/scratch里？", None),
        ] {
            let card = card(&format!("Run `rm -r data/old`{rest}"));
            let folders = card.folders("rm -r data/old", project, Some(home));
            assert_eq!(
                folders,
                Vec::from_iter(expected.map(|it| home.join(it))),
                "{rest}"
            );
        }
    }
}
