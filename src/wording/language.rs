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
const CHINESE_FRAME: &str = "吗呢吧了哪么还是否，。？！：；、";
const FRAME_WEIGHT: usize = 4;
/// In a sentence that opens in English, a run of Han characters is likely one name.
const NAME_WEIGHT: usize = 4;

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

    /// The main language of a text, whatever names, quotations and code it holds.
    pub fn of(text: &str) -> Self {
        let prose = prose(text);
        let is_han = |c| matches!(c, '\u{3400}'..='\u{9fff}');
        // Japanese and Korean use Han characters too, beside scripts of their own.
        let is_neighbour = |c| matches!(c, '\u{3041}'..='\u{30fa}' | '\u{ac00}'..='\u{d7a3}');
        let particles = prose.matches(|c| "のをはがにでと".contains(c)).count();
        let neighbours = prose.matches(is_neighbour).count() + FRAME_WEIGHT * particles;
        if neighbours * 2 >= prose.matches(is_han).count() {
            return Self::English;
        }
        let opening = prose
            .chars()
            .find(|c| c.is_alphabetic())
            .unwrap_or_default();
        let longest = if opening.is_ascii_uppercase() {
            NAME_WEIGHT
        } else {
            usize::MAX
        };
        let runs = prose
            .split(|c| !is_han(c))
            .map(|run| run.chars().count().min(longest));
        let frame = 2 * prose.matches(|c| CHINESE_FRAME.contains(c)).count();
        let chinese = runs.sum::<usize>() + FRAME_WEIGHT * (frame + usize::from(is_han(opening)));
        let words = prose
            .split(|c: char| !c.is_ascii_graphic())
            .map(english_weight);
        let mut english = words.sum::<usize>();
        // A capital opens an English sentence, but an abbreviation alone is none.
        if english > 0 && opening.is_ascii_uppercase() {
            english += 3;
        }
        if chinese >= english {
            Self::Chinese
        } else {
            Self::English
        }
    }
}

/// The start of the text without its code, and without its quotations and paths unless they are all of it.
fn prose(text: &str) -> String {
    let outside_code = text
        .split("```")
        .step_by(2)
        .flat_map(|it| it.split('`').step_by(2));
    let spaced = outside_code.flat_map(|piece| piece.chars().chain([' ']));
    let sample: String = spaced.take(SAMPLE_CHARACTERS).collect();
    let unquoted = Vec::from_iter(sample.split(['"', '“', '”', '「', '」']).step_by(2)).join(" ");
    let is_path = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii())
            && word.contains(['/', '\\'])
            && !word.contains(|c| CHINESE_FRAME.contains(c))
    };
    let words = Vec::from_iter(unquoted.split_whitespace().filter(|it| !is_path(it))).join(" ");
    if words.contains(char::is_alphabetic) {
        words
    } else {
        sample
    }
}

/// A path, a name with digits and a keyword in capitals are not English.
fn english_weight(piece: &str) -> usize {
    let word = piece.trim_matches(|c: char| c.is_ascii_punctuation());
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic());
    match is_plain && word.chars().skip(1).all(|c| c.is_ascii_lowercase()) {
        true if ENGLISH_FRAME
            .split(' ')
            .any(|it| it.eq_ignore_ascii_case(word)) =>
        {
            FRAME_WEIGHT
        }
        is_word => usize::from(is_word),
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
            "Delete 我的文档?",
            r"Clean up C:\Users\张三\我的文档?",
            "Merge branch 修复登录问题?",
            "Rename \"用户管理系统的配置\" to config?",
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
            "确认执行 DELETE FROM users WHERE id IN (SELECT id FROM old)?",
            "提交信息用 \"Fix the crash in the parser when it is empty\"？",
            "报错 “The file is in use and can not be removed”，重试？",
            "React or Vue 选哪个",
            "“保存”",
            "B 做完了",
            "Redis 连上了",
            "CI 通过",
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
