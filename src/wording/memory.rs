//! Remembered decisions.

sentences! {
    will_be_remembered() =>
        "Your answer will be remembered for this project.",
        "这个回答将被记住，此项目以后都沿用。";
    will_not_be_remembered() =>
        "Your answer is for this time only.",
        "这个回答仅用于本次，不会被记住。";
    add_once_flag() => "To answer just this once, add --once.", "如果只用于本次，请加上 --once。";
    #[cfg(feature = "chats")]
    remember_it() => "Remember it", "改为记住";
    just_this_once() => "Just this once", "仅本次";
    once(label) => "{label} (just this once)", "{label}（仅本次）";
    abridged(question) => "{question} (abridged)", "{question}（节选）";
    type_once_after(key) => "Just this once: “{key} once”", "不想被记住：“{key} 仅本次”";
    end_with_once() => "Just this once: end with “(once)”", "不想被记住：末尾加“（仅本次）”";

    is_permission() =>
        "A yes or a permission is never remembered.",
        "确认和许可一律不会被记住。";
    has_secret() => "A secret is never remembered.", "密钥一律不会被记住。";
    is_too_long(limit) =>
        "It is too long to remember. The sentence that asks may have {limit} characters, and each option and the answer should be a few words.",
        "内容太长，无法记住。提问的那句话最多 {limit} 个字符，每个选项和回答都应简短。";
    is_not_plain() =>
        "Only plain text is remembered, with no picture, line comment, link, HTML or invisible character.",
        "只能记住纯文本，不能带图片、行评论、链接、HTML 或不可见字符。";
    has_no_answer() => "The question got no answer.", "这个问题没有得到回答。";
    was_corrected() =>
        "It was corrected in words, which may have undone it.",
        "这个回答后来用文字更正过，可能已经不成立。";
    has_no_project() =>
        "It was asked outside any project, in the home folder or the root.",
        "这个问题是在主目录或根目录下提的，不属于任何项目。";
    use_the_rule_file() =>
        "To keep it anyway, write it in your agent's own rules, such as AGENTS.md.",
        "如果仍想保留，请写进智能体自己的规则文件，例如 AGENTS.md。";

    remembered_for(folder) =>
        "Remembered for new threads in {folder}:",
        "已记住，{folder} 下的新对话都会沿用：";
    dropped_out(decision, id) =>
        "To make room, this is no longer remembered: {decision}. `justaskme history --remember {id}` brings it back.",
        "为腾出空间，这一条不再记住：{decision}。运行 `justaskme history --remember {id}` 可以恢复。";
    forgot(decision) => "Forgot: {decision}", "已忘记：{decision}";
    open_threads_keep_it() =>
        "A thread that is already open keeps it.",
        "已经打开的对话仍然保留这一条。";
    none() =>
        "Nothing is remembered. To remember a past answer, run `justaskme history --remember ID`.",
        "还没有记住任何决定。要记住以前的某个回答，请运行 `justaskme history --remember ID`。";
    budget(count, most, used, room) =>
        "{count} of {most} decisions, {used} of {room} characters",
        "{count} 条（最多 {most} 条），{used} 个字符（最多 {room} 个）";
    how_to_forget() =>
        "To forget one, run `justaskme history --forget ID`.",
        "要忘记某一条，请运行 `justaskme history --forget ID`。";
    still_remembered[count]() =>
        "{count} decision is still remembered. See it with `justaskme history --remembered`.",
        "{count} decisions are still remembered. See them with `justaskme history --remembered`.",
        "仍有 {count} 条记住的决定。运行 `justaskme history --remembered` 可查看。";
    not_remembered(id) => "Nothing is remembered under {id}.", "没有编号为 {id} 的已记住的决定。";
    list_remembered() =>
        "Run `justaskme history --remembered` to see the ids.",
        "请运行 `justaskme history --remembered` 查看编号。";
    no_past_answer(id) => "No past question has the id {id}.", "没有编号为 {id} 的历史问题。";
    list_history() => "Run `justaskme history` to see the ids.", "请运行 `justaskme history` 查看编号。";
    several_match(id, ids) => "{id} could mean {ids}.", "{id} 可能指 {ids}。";
    give_whole_id() => "Give one of them in full.", "请完整写出其中一个。";
}
