//! The command `history`.

sentences! {
    takes_no_filter() =>
        "`history clear` deletes the history of every project, and takes no filter",
        "`history clear` 会清除所有项目的记录，不接受筛选条件";
    run_without_options() => "Run it with no options.", "请不带任何选项运行。";
    forgot[count]() =>
        "Forgot {count} question.",
        "Forgot {count} questions.",
        "已清除 {count} 个问题的记录。";
    deleted_pictures[count]() =>
        "Deleted {count} attached picture.",
        "Deleted {count} attached pictures.",
        "已删除回答中附带的 {count} 张图片。";
    kept_newer[count](path) =>
        "Kept {count} record from a newer justaskme. Clear with that version, or delete {path}.",
        "Kept {count} records from a newer justaskme. Clear with that version, or delete {path}.",
        "保留了 {count} 条由更新版本的 justaskme 写入的记录。请用那个版本清除，或删除 {path}。";
    none() => "No past questions.", "还没有提问记录。";
    none_found() => "No past question has all these words.", "没有同时包含这些词的记录。";
    older(older, all) =>
        "{older} older not shown. See them with -n {all}.",
        "还有 {older} 条更早的记录。加上 -n {all} 可查看全部。";
    is_off() =>
        "History is off. Turn it on with `justaskme config set history true`.",
        "历史记录已关闭。运行 `justaskme config set history true` 可开启。";
    skipped_damaged[count]() =>
        "Skipped {count} damaged record.",
        "Skipped {count} damaged records.",
        "跳过了 {count} 条损坏的记录。";
    skipped_newer[count]() =>
        "Skipped {count} newer record.",
        "Skipped {count} newer records.",
        "跳过了 {count} 条由更新版本写入的记录。";
    counts(asked, answered) =>
        "{asked} asked, {answered} answered",
        "提问 {asked} 次，回答 {answered} 次";
    conversation[count](name) =>
        "Conversation {name}, {count} round",
        "Conversation {name}, {count} rounds",
        "对话 {name}，共 {count} 轮";
    picked_none() => "(none of the options)", "（都不选）";
    not_sent(answer) => "{answer} (filled in, but not sent)", "{answer}（已填写，但未发送）";
    ended() => "(ended the conversation)", "（结束了对话）";
    declined() => "(declined)", "（已拒绝回答）";
    withdrawn() => "(withdrawn)", "（已撤回）";
    cancelled() => "(cancelled)", "（已取消）";
    timed_out() => "(timed out)", "（已超时）";
    handed_back() => "(handed back, to be asked in chat)", "（已交还智能体，改在对话里问）";
    did_not_fit() => "(the reply did not fit)", "（回复不符合要求）";
    not_asked() => "(could not be asked)", "（未能提问）";
    said_yes() => "yes", "是";
    said_no() => "no", "否";
}
