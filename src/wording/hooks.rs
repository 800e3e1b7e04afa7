//! What the hooks ask, and the lines that they leave.

sentences! {
    for_agents() =>
        "an agent runs this command, and gives it JSON on stdin",
        "这条命令由智能体调用，并通过 stdin 传入 JSON";
    turn_on() =>
        "To turn a hook on, run `justaskme install --hooks guard`.",
        "要启用钩子，请运行 `justaskme install --hooks guard`。";
    not_understood() =>
        "justaskme: the agent started this hook with arguments that are missing or unknown, so it did nothing. Run `justaskme install` with `--host` and that agent's name.",
        "justaskme：智能体启动此钩子时缺少参数或参数无法识别，因此钩子没有生效。请运行 `justaskme install`，并用 `--host` 指定该智能体。";
    ended_in_silence() => "The agent ended its turn with no message.", "智能体已结束本轮，没有留言。";
    exchange(question, answer) => "{question} → {answer}", "{question} → {answer}";
    exchange_with_note(question, answer, note) =>
        "{question} → {answer} (note: {note})",
        "{question} → {answer}（备注：{note}）";
    pictures() => "(pictures)", "（图片）";
    no_answer() => "(no answer)", "（未回答）";
}
