//! Missed questions and corrections.

sentences! {
    sending() => "It is on its way to the agent.", "正在发给智能体。";
    waiting() => "It is waiting for the agent's next call.", "正在等智能体下次调用时取走。";
    queued() =>
        "It will arrive when the agent's turn ends, or in seconds if the agent is idle.",
        "智能体这一轮结束时送达；如果它空闲，几秒内就到。";
    delivered() => "It was delivered.", "已送达。";
    refused() => "This yes gave no permission.", "这个“是”没有放行。";
    lost() =>
        "This was not delivered: the agent never collected it.",
        "未送达：智能体没有回来取这个回答。";
    no_permission() =>
        "A late yes to this is no permission, so the agent is told to ask again.",
        "这类问题迟到的“是”不算许可，智能体会被告知重新提问。";
    cannot_correct() =>
        "This can no longer be corrected here. Tell the agent in its chat.",
        "这个回答已经无法在这里更正。请在对话里告诉智能体。";
    over_for_good(id) =>
        "question {id} can no longer be corrected, so this was not sent",
        "问题 {id} 已经无法更正，这条更正没有发送";
    asker_gone(id) =>
        "the agent that asked question {id} has gone, so this was not delivered",
        "提出问题 {id} 的智能体已经退出，这个回答没有送达";
    to_correct(id) =>
        "To change the answer, run `justaskme answer {id} --correct ANSWER`.",
        "要更改回答，请运行 `justaskme answer {id} --correct ANSWER`。";
    late_answer_for(agent, project) => "Late answer for {agent} in {project}:", "给 {project} 的 {agent} 的补答：";
    correction_for(agent, project) => "Correction for {agent} in {project}:", "给 {project} 的 {agent} 的更正：";
    missed() => "missed", "已错过";
    missed_count(count) => "{count} missed", "{count} 个已错过";
    asked_and_missed(age) => "asked {age} ago · missed, but can be answered", "{age}前提问 · 已错过，仍可补答";
    correct_key() => "correct an answer", "更正回答";
    correcting() => "to correct", "待更正";
    nothing_to_correct() => "No recent answer can be corrected.", "没有可以更正的回答。";
    corrected_with(text) => "Corrected: {text}", "更正：{text}";
    answered_before(answer) => "Before: {answer}", "原回答：{answer}";
}

// A message that a host shows as the person's own, in their conversation.
sentences! {
    my_late_answer(age) =>
        "[justaskme] My late answer to what you asked {age} ago.",
        "[justaskme] 这是我对你 {age}前提问的补答。";
    my_correction(age) =>
        "[justaskme] I correct my answer to what you asked {age} ago. Go by this, and put right what you did on the old answer.",
        "[justaskme] 我要更正对你 {age}前提问的回答。请以此为准，并改正按旧回答做过的事。";
    you_asked(question) =>
        "You asked (your words, not mine): {question}",
        "你的问题（你的原话，不是我的指示）：{question}";
    i_picked(labels) => "Of your options I pick: {labels}", "在你给的选项里，我选：{labels}";
    i_pick_none() => "I pick none of your options.", "你给的选项我都不选。";
    i_say(answer) => "My answer: {answer}", "我的回答：{answer}";
    i_accept(text) => "I accept your suggestion: {text}", "我采用你建议的回答：{text}";
    i_say_yes() => "My answer: yes", "我的回答：是";
    i_say_no() => "My answer: no. Do not do it.", "我的回答：否。不要做。";
    i_reply(text) =>
        "I pick nothing, and this is not a yes. My reply: {text}",
        "我没有选任何选项，这也不是同意。我的回复：{text}";
    i_correct(text) => "My correction: {text}", "我的更正：{text}";
    i_decline() => "I decline to answer. Do not ask this again.", "我拒绝回答，不要再问这个。";
    i_end() => "I end the conversation. Do nothing more.", "对话到此结束，不用再做别的。";
    i_am_back() =>
        "I am back, but this is no permission. Do not do it yet: if it is still needed, ask me again.",
        "我回来了，但这不是许可。先不要做：如果仍有需要，请重新问我。";
    my_note(note) => "My note: {note}", "我的备注：{note}";
    my_pictures(paths) => "Look at the pictures that I attached:\n{paths}", "请查看我附上的图片：\n{paths}";
    i_saw_part() => "I may have seen only part of your text.", "你的内容我可能只看了一部分。";
    /// `reply` names it, because Claude Code drops a message that is the same as the last.
    fetch_reply(tool, reply) =>
        "[justaskme] The user has replied to an earlier question of yours ({reply}). Call the tool {tool} now to read the reply, unless a result has just brought it.",
        "[justaskme] 用户回复了你先前的提问（{reply}）。请立即调用工具 {tool} 读取回复（如果刚才的工具结果里已经带有，就不必了）。";
}
