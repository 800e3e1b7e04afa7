//! A host's cards.

pub use super::question::*;

sentences! {
    see_it_all(places) => "Shortened. See it all: {places}", "内容未显示完整，全文见：{places}";
    see_previews(places) => "Previews: {places}", "预览见：{places}";
    inbox_or_page(address) =>
        "run justaskme inbox, or open\n{address}",
        "运行 justaskme inbox，或打开\n{address}";
    inbox() => "run justaskme inbox", "运行 justaskme inbox";
    ask_in_chat() => "ask for them in chat", "请在对话中询问";
    type_the_word(word) => "To confirm, type: {word}", "请输入以确认：{word}";
    word_follows(word) => "After Yes, you will type: {word}", "选“是”后需输入：{word}";
    done_with(count) => "Done ({count} selected)", "完成（已选 {count} 项）";
    how_to_tick(hint) =>
        "{hint}. Choose a row to tick or untick it, then Done.",
        "{hint}。选中一行即勾选或取消，最后选“完成”。";
    how_to_type(hint) =>
        "{hint}. Type numbers or names, such as 1, 3",
        "{hint}。输入序号或名称，如 1, 3";
    how_to_type_or_none(hint) =>
        "{hint}. Type numbers or names, such as 1, 3; 0 for none",
        "{hint}。输入序号或名称，如 1, 3；都不选请输入 0";
    showing(row, from, to, count) =>
        "{row} (showing {from}-{to} of {count})",
        "{row}（当前 {from}-{to}，共 {count} 项）";
    after_dead_card(last, ending) =>
        "New question. The last one (\"{last}\") is closed: {ending}. A key pressed on its \
         card did nothing.",
        "这是新问题。上一个（“{last}”）{ending}，在它的卡片上按键没有效果。";
    more_options() => "More options", "更多选项";
    first_options() => "Back to the first options", "回到第一页";
    type_another_answer() => "Type another answer", "输入其他内容";
    done() => "Done", "完成";
    sent_again() =>
        "Sent again in case it was lost. If you have just answered it, press Esc.",
        "为防丢失而重发。如果你刚刚回答过，请按 Esc。";
    shown_again() =>
        "Shown again: you may have been typing, so that key was not counted.",
        "再次显示：卡片弹出时你可能正在打字，刚才的按键未被计入。";
}
