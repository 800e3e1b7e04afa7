//! Lists and lengths of time, as each language writes them.

use std::time::Duration;

use super::{Language, Part, Text};

sentences! {
    seconds(seconds) => "{seconds}s", "{seconds} 秒";
    minutes(minutes) => "{minutes}m", "{minutes} 分钟";
    hours(hours) => "{hours}h", "{hours} 小时";
    hours_and_minutes(hours, minutes) => "{hours}h {minutes}m", "{hours} 小时 {minutes} 分";
    days(days) => "{days}d", "{days} 天";
    run_doctor() => "Run `justaskme doctor` to find the cause.", "请运行 `justaskme doctor` 查找原因。";
    /// A name and its value, as in `Note: soon`.
    labelled(label, value) => "{label}: {value}", "{label}：{value}";
}

/// A rough length of time: `45s`, `12m`, `3h 5m`, `2d`.
pub fn duration(duration: Duration) -> Text {
    let all_seconds = duration.as_secs();
    let (all_minutes, all_hours) = (all_seconds / 60, all_seconds / 3600);
    match all_hours {
        0 if all_minutes == 0 => seconds(all_seconds),
        0 => minutes(all_minutes),
        1..48 if all_minutes.is_multiple_of(60) => hours(all_hours),
        1..48 => hours_and_minutes(all_hours, all_minutes % 60),
        _ => days(all_hours / 24),
    }
}

/// `a, b, c`
pub fn list(items: impl IntoIterator<Item = impl Part>) -> Text {
    joined(items, ", ", "、")
}

/// `a or b`
pub fn alternatives(items: impl IntoIterator<Item = impl Part>) -> Text {
    joined(items, " or ", " 或 ")
}

/// Whole sentences, one after another.
pub fn paragraph(sentences: impl IntoIterator<Item = impl Part>) -> Text {
    joined(sentences, " ", "")
}

/// One below the other.
pub fn lines(items: impl IntoIterator<Item = impl Part>) -> Text {
    joined(items, "\n", "\n")
}

/// Each on a new line after `indent`, to follow a sentence that ends in a colon.
pub fn indented(indent: &str, items: impl IntoIterator<Item = impl Part>) -> Text {
    let items = Vec::from_iter(items);
    Text::each(|language| {
        let lines = items
            .iter()
            .map(|it| format!("\n{indent}{}", it.to(language)));
        lines.collect()
    })
}

pub(super) fn joined(
    items: impl IntoIterator<Item = impl Part>,
    english: &str,
    chinese: &str,
) -> Text {
    let items = Vec::from_iter(items);
    let join = |language, gap| Vec::from_iter(items.iter().map(|it| it.to(language))).join(gap);
    Text::new(
        join(Language::English, english),
        join(Language::Chinese, chinese),
    )
}
