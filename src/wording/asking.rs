//! The commands `inbox`, `answer`, `ask` and `acp`.

pub use super::question::*;

sentences! {
    inbox_unavailable(cause) => "The inbox is unavailable: {cause}.", "收件箱不可用：{cause}。";
    not_sent() => "You typed this, and it was not sent:", "以下输入未发送：";
    no_open_questions() => "No open questions.", "没有待回答的问题。";
    how_to_answer() =>
        "Answer with `justaskme answer ID ANSWER`.",
        "用 `justaskme answer ID ANSWER` 回答。";
    asked(age, left) => "asked {age} ago · {left} left", "{age}前提问 · 剩余 {left}";
    end_of(id) => "End of question {id}.", "问题 {id} 到此结束。";
    word_to_type(word) => "To say yes, type: {word}", "要确认，请输入：{word}";
    page(address) => "Page: {address}", "网页：{address}";

    ambiguous_id(prefix, ids) => "{prefix} could mean {ids}", "{prefix} 可能是指 {ids}";
    give_more_of_id() => "Give more of the id.", "请多输入几位 ID。";
    no_such_question(prefix) =>
        "no open question has an id that starts with {prefix}",
        "没有 ID 以 {prefix} 开头的待答问题";
    list_questions() =>
        "Run `justaskme inbox --list` to see the open questions.",
        "运行 `justaskme inbox --list` 查看待回答的问题。";
    too_late(id, ending) =>
        "question {id} is over ({ending}), so this answer was not sent",
        "问题 {id} 已经结束（{ending}），这个回答没有发送";
    tell_the_agent() =>
        "If it still matters, tell the agent in its chat.",
        "如果仍有需要，请在对话里告诉智能体。";
    asked_by_older(agent, project) =>
        "{agent} in {project} still runs an older justaskme, so its question cannot be answered here.",
        "{project} 的 {agent} 还在运行旧版 justaskme，它的问题无法在这里回答。";
    restart_agent(agent) =>
        "Answer it in {agent}, then restart {agent}.",
        "请在 {agent} 里回答，然后重启 {agent}。";
    wrong_count(wanted, given) =>
        "this batch takes {wanted} answers, not {given}",
        "这组问题需要 {wanted} 个回答，你给了 {given} 个";
    one_argument_each() =>
        "Give one argument for each question: 1,3 for several picks, - to skip.",
        "每道题给一个参数：多选写成 1,3，跳过写 -。";
    no_such_number(number) => "this batch has no question {number}", "这组问题里没有第 {number} 题";
    number_the_note(count) =>
        "Write --note N=TEXT, with N from 1 to {count}.",
        "请写成 --note N=TEXT，N 取 1 到 {count}。";
    in_question(number, problem) => "question {number}: {problem}", "第 {number} 题：{problem}";
    answer_with_word(word) =>
        "The question is still open. Answer with: yes {word}",
        "问题仍在等待回答。请这样回答：yes {word}";
    yes_to_unlisted() =>
        "this question has details that no terminal has shown yet, so a yes cannot count",
        "这个问题的详细内容还没有在终端里显示过，所以不能确认";
    list_it_first() =>
        "Read it with `justaskme inbox --list`, then answer again.",
        "请先运行 `justaskme inbox --list` 看完，再重新回答。";
    list_it_or_say_unread() =>
        "Read it with `justaskme inbox --list`, then answer again. To say yes without reading it, \
         add --unread.",
        "请先运行 `justaskme inbox --list` 看完，再重新回答。不想看就加上 --unread。";
    list_it_and_drop_unread() =>
        "Read it with `justaskme inbox --list`, then answer again without --unread.",
        "请先运行 `justaskme inbox --list` 看完，再去掉 --unread 重新回答。";
    answer_with_text() =>
        "The question is still open. Answer with text.",
        "问题仍在等待回答。请用文字回答。";
    answer_with_label(options) =>
        "The question is still open. Give a label or its number ({options}).",
        "问题仍在等待回答。请给出选项名称或序号（{options}）。";
    answer_with_label_or_note(options) =>
        "The question is still open. Give a label or its number ({options}), or your own words \
         with --note.",
        "问题仍在等待回答。请给出选项名称或序号（{options}），或用 --note 写下自己的话。";
    sent_to(agent, project) => "Sent to {agent} in {project}:", "已发给 {project} 的 {agent}：";
    was_declined() => "declined", "已拒绝回答";

    flag(name) => "--{name}", "--{name} ";
    the_question() => "the question", "问题";
    an_option() => "an option", "选项";
    a_label() => "an option's label", "选项名称";
    a_description() => "an option's description", "选项说明";
    a_preview() => "an option's preview", "选项预览";
    details_not_text() => "the details are not UTF-8 text", "--details 的内容不是 UTF-8 文本";
    save_as_utf8() => "Save them as UTF-8, then ask again.", "请另存为 UTF-8 后重新提问。";
    wrong_option_count() =>
        "this takes 2 to 25 options, each given with -o LABEL",
        "需要 2 到 25 个选项，每个用 -o LABEL 给出";
    correct_flags() =>
        "Correct it and ask again; --help lists the flags.",
        "请改正后重新提问；--help 列出了所有参数。";
    nothing_to_describe(label) =>
        "there is no option {label} to take a description",
        "没有选项 {label}，无法为它加说明";
    nothing_to_preview(label) =>
        "there is no option {label} to take a preview",
        "没有选项 {label}，无法为它加预览";
    spell_the_label() =>
        "Write the label exactly as you did after -o.",
        "选项名称要和 -o 后面写的完全一致。";
    own_words(reply) =>
        "No option was picked. The reply: {reply}",
        "没有选择任何选项。回复：{reply}";
    person_declined() => "Declined.", "已拒绝回答。";
    person_cancelled() => "Cancelled.", "已取消。";
    nobody_in_time() => "Nobody answered in time.", "超时了，没有人回答。";
    no_channel() =>
        "Nobody saw the question: there is no terminal here, and the `fallback` setting allows \
         no other channel.",
        "没有人看到这个问题：这里没有终端，而设置项 `fallback` 不允许使用其他渠道。";
    nobody_there() =>
        "Nobody is there to answer. Ask from a terminal, or keep `justaskme inbox` open in one.",
        "现在没有人能回答。请在终端里提问，或在终端里一直开着 `justaskme inbox`。";

    no_agent() => "no agent was named", "没有指定智能体";
    see_help() => "Run it with --help.", "加上 --help 查看用法。";
    agent_not_found(program) => "cannot find the agent `{program}`", "找不到智能体 `{program}`";
    install_agent() =>
        "Install it, or give its full path: an editor's PATH may differ from your shell's.",
        "请先安装它，或写出完整路径：编辑器的 PATH 可能和你的 shell 不同。";
    agent_not_started(program, error) =>
        "cannot start the agent `{program}`: {error}",
        "无法启动智能体 `{program}`：{error}";
    try_agent() =>
        "Check that the command after `--` runs in a terminal.",
        "请确认 `--` 后面的命令能在终端里运行。";
    agent_ended(name, status) =>
        "the agent `{name}` ended with {status}",
        "智能体 `{name}` 异常退出（{status}）";
    read_agents_messages() =>
        "Read its own messages above, or run it without the bridge to compare.",
        "请查看上面它自己输出的信息，或不经过桥接直接运行它，对比一下。";
}
