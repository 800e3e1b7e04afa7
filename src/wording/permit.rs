//! The question whether a command may run, and what follows its Yes.

// On the card.
sentences! {
    run(command) => "Run {command}?", "运行 {command} 吗？";
    use_tool(tool) => "Let the agent use {tool}?", "允许智能体使用 {tool} 吗？";
    use_tool_on(tool, file) =>
        "Let the agent use {tool} on {file}?",
        "允许智能体对 {file} 使用 {tool} 吗？";
    approve_plan() => "Approve this plan?", "批准这个计划吗？";
    create_file(file) => "Create {file}?", "新建 {file} 吗？";
    edit_file(file) => "Change {file}?", "修改 {file} 吗？";
    delete_file(file) => "Delete {file}?", "删除 {file} 吗？";
    change_files(count) => "Change {count} files?", "修改 {count} 个文件吗？";
    replaces_file(file) =>
        "This replaces all of {file}. What it holds now is not shown.",
        "这会替换 {file} 的全部内容。它现有的内容没有显示。";
    deletes_unshown(file) =>
        "This deletes {file}. What it holds now is not shown.",
        "这会删除 {file}。它现有的内容没有显示。";
    changes_line_ends(file) =>
        "This also changes the line ends of {file} (CRLF or LF).",
        "这还会改变 {file} 的换行符（CRLF 或 LF）。";
    whole_command[count]() =>
        "The whole command, as the agent wrote it:",
        "The whole command, in {count} lines that the agent wrote:",
        "智能体写的完整命令，共 {count} 行：";
    folder() => "Folder", "所在目录";
    sees_no_loss() =>
        "No loss of work was found. What a script or another program does cannot be seen.",
        "没有发现会丢失的内容。脚本或其他程序内部做什么，则无法得知。";
    agent_says() => "In the agent's words, which nobody has checked:", "以下是智能体的说法，未经核实：";
    words_refuse() =>
        "Words stop this, unless you only add \"ok\" to Yes. The agent gets them.",
        "输入文字就不会执行（选“是”时写“好的”除外），文字会转给智能体。";
    no_command() => "The agent's command could not be read.", "无法读取智能体的命令。";
    rules_unread(problem, fix) =>
        "Your guard.ask cannot be read, so every command that it might name is held: {problem}. {fix}",
        "无法读取你的 guard.ask，因此它可能涉及的命令都需要确认：{problem}。{fix}";
}

// On the agent's screen.
sentences! {
    /// The person sends it, and a code after it.
    allow() => "allow", "允许";
    to_allow(reply) =>
        "To allow it once, send the agent just this message: {reply}",
        "要允许运行一次，请只给智能体发送这条消息：{reply}";
    still_open() =>
        "The guard still waits for your answer: on its page, in the inbox or in your chat.",
        "guard 仍在等你回答：请查看它的页面、收件箱或聊天软件。";
    own_scratch() =>
        "This deletes only files that the agent made itself, so nobody was asked.",
        "这条命令只删除智能体自己创建的文件，因此没有询问。";
    remembered(id) =>
        "This is now always allowed in this project. `justaskme guard forget {id}` ends that.",
        "此后在这个项目中总是允许此操作。运行 `justaskme guard forget {id}` 可以取消。";
    not_remembered(cause) =>
        "This is allowed only once, because “always” could not be saved: {cause}.",
        "无法保存“总是允许”，因此只允许这一次：{cause}。";
    allowed_always(id) =>
        "This is always allowed in this project. `justaskme guard forget {id}` ends that.",
        "这个项目中总是允许此操作。运行 `justaskme guard forget {id}` 可以取消。";
}

// `guard list`, `guard forget` and `answer`
sentences! {
    none_always() =>
        "You have not said “always” to anything.",
        "你还没有对任何操作选择“总是允许”。";
    in_folder(folder) => "in {folder}", "位于 {folder}";
    approves() => "also answers the agent's own prompt", "也代答智能体自己的权限提示";
    how_to_forget() =>
        "\nTo be asked again, run `justaskme guard forget ID`.",
        "\n要恢复询问，请运行 `justaskme guard forget ID`。";
    forgotten(what) => "You will be asked again about: {what}", "此后会重新询问：{what}";
    no_such_entry(id) => "no entry has the id {id}", "没有 ID 为 {id} 的条目";
    list_entries() => "Run `justaskme guard list` to see the ids.", "请运行 `justaskme guard list` 查看 ID。";
    not_by_the_agent() =>
        "the agent ran this command, and it may not answer a question about what it may do",
        "这条命令是智能体运行的，而它不能回答关于自身权限的问题";
    by_the_person() =>
        "The user must answer in their own terminal.",
        "必须由用户在自己的终端中回答。";
}
