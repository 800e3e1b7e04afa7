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

/// `Other`, `Other (please specify)` or `其他…`, but not `Other languages`.
pub fn is_other(label: &str) -> bool {
    let word = label
        .split(['(', '（', ':', '：', ',', '，', '.', '…'])
        .next();
    let word = word.unwrap_or_default().trim().to_lowercase();
    ["other", "others", "something else", "其他", "其它"].contains(&word.as_str())
}

/// An "Other" that asks for the person's own words, and so cannot be an answer by itself.
pub fn is_custom_reply(label: &str) -> bool {
    let requests = ["specify", "describe", "explain", "说明", "输入", "填写"];
    is_other(label) && requests.iter().any(|word| label.contains(word))
}
