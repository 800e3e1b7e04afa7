//! Which language a person reads, and which one a question is in.

use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    English,
    Chinese,
}

/// The person's language, and whether they chose it themselves.
static PERSON: OnceLock<(Language, bool)> = OnceLock::new();

/// A long text shows its language well before its end.
const SAMPLE_CHARACTERS: usize = 4_000;

/// These carry a sentence, and so count for more than a name in it does.
const ENGLISH_FRAME: &str = "a an the is are be do does did should shall can could may will would \
    what which where when who how why i you we it this that these to of in into on for from with \
    and or not delete remove rename move use run keep create add open pick choose";
const CHINESE_FRAME: &str = "吗呢吧的了是否要哪么什请还用把在我你这那和或删除，。？！：；、";
const FRAME_WEIGHT: usize = 4;

impl Language {
    /// Called once, before anything is said. Until then everything is English.
    pub fn set_for_person(self, is_explicit: bool) {
        let _ = PERSON.set((self, is_explicit));
    }

    pub fn of_person() -> Self {
        PERSON.get().map_or(Self::English, |person| person.0)
    }

    /// For our own words beside this question: its language, unless the person chose one.
    pub fn beside(question: &str) -> Self {
        match PERSON.get() {
            Some(&(chosen, true)) => chosen,
            _ => Self::of(question),
        }
    }

    /// The main language of a text, whatever names and code it holds.
    pub fn of(text: &str) -> Self {
        let is_han = |c| matches!(c, '\u{3400}'..='\u{9fff}');
        // Japanese and Korean use Han characters too, beside scripts of their own.
        let is_neighbour = |c| matches!(c, '\u{3041}'..='\u{30fa}' | '\u{ac00}'..='\u{d7a3}');
        let outside_code = text
            .split("```")
            .step_by(2)
            .flat_map(|it| it.split('`').step_by(2));
        let prose = outside_code.flat_map(|piece| piece.chars().chain([' ']));
        let prose: String = prose.take(SAMPLE_CHARACTERS).collect();
        let han = prose.matches(is_han).count();
        let is_particle = |c| "のをはがにでと".contains(c);
        let neighbours =
            prose.matches(is_neighbour).count() + 4 * prose.matches(is_particle).count();
        if neighbours * 2 >= han {
            return Self::English;
        }
        let opening = prose.chars().find(|c| c.is_alphabetic());
        let frame = prose.matches(|c| CHINESE_FRAME.contains(c)).count();
        let chinese = han + FRAME_WEIGHT * (frame + usize::from(opening.is_some_and(is_han)));
        let pieces = prose.split(|c: char| !c.is_ascii_graphic());
        let words = pieces.map(|piece| piece.trim_matches(|c: char| c.is_ascii_punctuation()));
        let words =
            words.filter(|it| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphabetic()));
        let weight = |word: &str| match ENGLISH_FRAME
            .split(' ')
            .any(|it| it.eq_ignore_ascii_case(word))
        {
            true => FRAME_WEIGHT,
            false => 1,
        };
        let opens_in_english = opening.is_some_and(|c| c.is_ascii_uppercase());
        let english = words.map(weight).sum::<usize>() + 3 * usize::from(opens_in_english);
        if chinese >= english {
            Self::Chinese
        } else {
            Self::English
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_or_code_in_the_other_language_changes_nothing() {
        for english in [
            "Use pnpm?",
            "Should I delete the folder 文档?",
            "Archive 文档?",
            "Delete 项目文档资料?",
            "Is `请输入你的用户名和密码。` right?",
            "文档 is empty. Remove it?",
            "Replace the label \"确认删除吗？\" with a shorter one in the dialog?",
        ] {
            assert_eq!(Language::of(english), Language::English, "{english}");
        }
        let code = format!(
            "```sql\n{}```\n执行吗？",
            "delete from the_table;\n".repeat(400)
        );
        for chinese in [
            "用 pnpm 吗？",
            "删除 node_modules?",
            "Docker 镜像名称?",
            "pnpm、npm 还是 yarn？",
            "运行 git push --force-with-lease origin main 吗?",
            "要把 README.md 里的 Getting Started with the CLI 改成中文吗？",
            "要删除“テスト”这个文件夹吗？",
            &code,
        ] {
            assert_eq!(Language::of(chinese), Language::Chinese, "{chinese}");
        }
    }

    #[test]
    fn japanese_and_korean_are_not_chinese() {
        for text in [
            "削除しますか",
            "本番環境の設定を変更しますか？",
            "確認画面を表示？",
            "파일을 削除할까요?",
        ] {
            assert_eq!(Language::of(text), Language::English, "{text}");
        }
    }
}
