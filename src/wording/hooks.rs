//! What the hooks ask, and the lines that they leave.

sentences! {
    for_agents() =>
        "an agent runs this command, and gives it JSON on stdin",
        "这条命令由智能体调用，并通过 stdin 传入 JSON";
    turn_on() =>
        "To turn a hook on, run `justaskme install --hooks guard`.",
        "要启用钩子，请运行 `justaskme install --hooks guard`。";
    run(command) => "Run {command}?", "运行 {command} 吗？";
    use_tool(tool) => "Let the agent use {tool}?", "允许智能体使用 {tool} 吗？";
    use_tool_on(tool, file) =>
        "Let the agent use {tool} on {file}?",
        "允许智能体对 {file} 使用 {tool} 吗？";
    folder() => "Folder", "所在目录";
    words_refuse() =>
        "If you type any words, this is not done, and the agent gets your words.",
        "如果输入文字，则不会执行，文字会转给智能体。";
    no_command() => "The agent's command could not be read.", "无法读取智能体的命令。";
    rules_unread(problem, fix) =>
        "Your guard.ask cannot be read, so every command that it might name is held: {problem}. {fix}",
        "无法读取你的 guard.ask，因此它可能涉及的命令都需要确认：{problem}。{fix}";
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
