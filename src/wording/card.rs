//! A host's cards.

pub use super::question::*;

sentences! {
    expires(time) => "Open until {time}", "{time} 前有效";
    answer_briefly() => "Answer", "回答";
    preview_of(label, preview) => "Preview of {label}:\n{preview}", "{label} 的预览：\n{preview}";

    add_a_note() => "Add a note", "添加备注";
    read_it_all() => "Read it all here", "在这里看全文";
    read_with_previews() => "Read it all here, with previews", "在这里看全文和预览";
    open_in_browser() => "Open it all in the browser", "在浏览器中看全部内容";
    browser() => "Browser", "浏览器";
    back() => "Back", "返回";
    keep(answer) => "Keep \"{answer}\"", "保留“{answer}”";
    type_another_answer() => "Type another answer", "输入其他内容";
    done() => "Done", "完成";
    done_with(count) => "Done ({count} selected)", "完成（已选 {count} 项）";
    note_or_own_words() => "A note, or your own reply", "备注，或你自己的回答";

    key_means(key, meaning) => "{key}: {meaning}", "{key}：{meaning}";
    enter_means(meaning) => "Enter: {meaning}", "回车：{meaning}";
    read_on() => "Read on", "继续看";
    read_on_at(percent) => "Read on ({percent}%)", "继续看（{percent}%）";
    read_on_in(percent, size) => "Read on ({percent}% of {size})", "继续看（{percent}%，共 {size}）";
    having_read(yes) => "{yes}, I have read it all", "{yes}，我已看完全部内容";
    yes_unread_briefly() => "Yes, unread", "是，不看了";
    not_seen_before() => "Unchanged, but not shown last time:", "以下没有改动，但上次没有显示：";
    esc_goes_back() => "Esc: Back", "Esc：返回";
    or_say_what_instead() => "or type what to do instead", "或写下你的要求";
    or_own_words() => "or your own words", "或写下你的回答";
    type_a_number() => "Type a number", "输入序号";
    type_numbers() => "Type numbers, such as 1, 3", "输入序号，如 1, 3";
    type_your_note() => "Your note", "你的备注";
    how_to_tick() => "Pick rows to tick them, then Done", "选一行即勾选或取消，最后选“完成”";
    how_to_unfold() => "Type a number, or → for all rows", "输入序号，或按 → 展开";

    read_or_say_unread() =>
        "Read to the end before you say yes, or type y! to say it unread.",
        "请先看完全部内容再确认；不想看就输入 y!";
    was_cut() =>
        "That card did not fit the terminal, so it does not count as read.",
        "终端放不下刚才的卡片，所以不算看过。";
    type_the_key() =>
        "Type the key on the last line. If you see none, enlarge the terminal.",
        "请输入卡片最后一行的按键；看不到的话，请把终端调大。";
    type_the_key_or_say_unread() =>
        "Type the key on the last line (enlarge the terminal to see it), or y!",
        "请输入最后一行的按键（看不到就把终端调大）；不想看就输入 y!";
    too_quick() =>
        "That was too quick to count as read, so here it is again.",
        "翻得太快，不算看过，这一页再显示一次。";
    y_or_n() => "A number is not an answer here. Type y or n.", "数字在这里无效，请输入 y 或 n。";
    opening_browser() =>
        "Opening your browser. Once you answer there, any reply closes this card.",
        "正在浏览器中打开。在那里答完后，在这里随便回一句就能关掉卡片。";
    after_dead_card(last, ending) =>
        "New question. The last one (\"{last}\") is closed: {ending}. A key pressed on its \
         card did nothing.",
        "这是新问题。上一个（“{last}”）{ending}，在它的卡片上按键没有效果。";
    sent_again() =>
        "Sent again in case it was lost. If you have just answered it, press Esc.",
        "为防丢失而重发。如果你刚刚回答过，请按 Esc。";
    shown_again() =>
        "Shown again: you may have been typing, so that key was not counted.",
        "再次显示：卡片弹出时你可能正在打字，刚才的按键未被计入。";
    shown_again_after(typed) =>
        "Shown again: you may have been typing, so this was not counted: {typed}",
        "再次显示：卡片弹出时你可能正在打字，以下内容未被计入：{typed}";
}
