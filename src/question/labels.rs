//! What models write into a label, because their own question tools want it there.

const RECOMMENDED: [&str; 4] = ["recommended", "推荐", "推薦", "建议"];
const BRACKETS: [(char, char); 4] = [('(', ')'), ('（', '）'), ('[', ']'), ('【', '】')];

/// `pnpm` for `pnpm (Recommended)` and for `【推荐】pnpm`.
pub fn without_recommendation(label: &str) -> &str {
    let is_mark = |word: &str| {
        RECOMMENDED
            .iter()
            .any(|it| it.eq_ignore_ascii_case(word.trim()))
    };
    let rest = BRACKETS.into_iter().find_map(|(open, close)| {
        let at_end = || label.trim().strip_suffix(close)?.rsplit_once(open);
        let at_start = || label.trim().strip_prefix(open)?.split_once(close);
        let parts = at_end()
            .into_iter()
            .chain(at_start().map(|(mark, rest)| (rest, mark)));
        parts
            .filter(|(_, mark)| is_mark(mark))
            .map(|(rest, _)| rest.trim())
            .next()
    });
    rest.filter(|rest| !rest.is_empty()).unwrap_or(label)
}
