//! The standing page, `justaskme inbox --web`.

sentences! {
    is_at(address) => "Your inbox is at {address}", "收件箱网页：{address}";
    is_already_at(address) =>
        "Your inbox is already running, at {address}",
        "收件箱网页已在运行：{address}";
    keep_running() =>
        "Keep this running. Agents wait for you while the page is open. Ctrl+C stops it.",
        "请让它一直运行。只要网页开着，智能体就会等你。按 Ctrl+C 退出。";
    over_ssh(command) =>
        "To reach it from your own machine, run this there: {command}",
        "要从你自己的电脑访问，请在那台电脑上运行：{command}";
    not_opened(cause) =>
        "No browser could be opened: {cause}. Open the address yourself.",
        "无法打开浏览器：{cause}。请自己打开上面的地址。";
    other_port(port) =>
        "To move it to port {port}, stop it with Ctrl+C and run this again.",
        "要改用端口 {port}，请先按 Ctrl+C 退出它，再重新运行这条命令。";
    cannot_listen(socket, error) =>
        "cannot listen on {socket}: {error}",
        "无法监听 {socket}：{error}";
    another_port() =>
        "Run `justaskme inbox --web` with no --port, or with another.",
        "请运行不带 --port 的 `justaskme inbox --web`，或换一个端口。";
    no_reply() =>
        "another `justaskme inbox --web` is running, but does not reply",
        "已有一个 `justaskme inbox --web` 在运行，但它没有响应";
    stop_the_other() =>
        "Resume or end it, then run this again.",
        "请先恢复或结束它，再重新运行。";
    replaced() =>
        "the data folder was deleted, and another `justaskme inbox --web` has taken it over",
        "数据目录被删除过，现已由另一个 `justaskme inbox --web` 接管";
    use_the_other() =>
        "Run `justaskme inbox --web` to open that one.",
        "运行 `justaskme inbox --web` 即可打开它。";
    lost_port(port) =>
        "Port {port} is taken, so older tabs and bookmarks cannot find the inbox. Once it is free, run `justaskme inbox --web --port {port}`.",
        "端口 {port} 已被占用，以前的标签页和书签找不到收件箱。等它空出来，请运行 `justaskme inbox --web --port {port}`。";
    not_admitted() =>
        "This address does not open the inbox. Run `justaskme inbox --web` for one that does, and bookmark the page.",
        "这个地址打不开收件箱。请运行 `justaskme inbox --web` 获取可用的地址，再把网页加入书签。";
    needs_admission() =>
        "To answer this one, run `justaskme inbox --web` and open its address in this browser.",
        "要回答这一题，请运行 `justaskme inbox --web`，并在这个浏览器里打开它给出的地址。";
    admission_needs_script() =>
        "To answer this one, turn on JavaScript, or run `justaskme inbox` in a terminal.",
        "要回答这一题，请启用 JavaScript，或在终端里运行 `justaskme inbox`。";
    is_gone() => "This question is no longer open.", "这个问题已经结束。";

    title() => "Inbox · justaskme", "收件箱 · justaskme";
    heading() => "Inbox", "收件箱";
    open_questions() => "Open questions", "待回答的问题";
    questions[count]() => "{count} question", "{count} questions", "共 {count} 题";
    ended_with_text() => "Ended; your text is kept", "已结束，你的文字还在";
    nothing_open() => "No open questions", "没有待回答的问题";
    pick_one() => "Pick a question from the list", "请从列表中选一个问题";
    agents_wait() =>
        "Your agents wait for you while this tab is open.",
        "只要这个标签页开着，智能体就会等你。";
    offline() =>
        "The inbox cannot be reached. Your text is kept, and the page carries on once `justaskme inbox --web` is back.",
        "连接不上收件箱。你输入的文字还在，`justaskme inbox --web` 恢复后网页会自动继续。";
    not_entered() => "No question was open for this:", "没有问题接收这些文字：";
    needs_script() =>
        "Without JavaScript this list changes only when you reload it, and agents do not wait for it.",
        "未启用 JavaScript：列表要刷新才会更新，智能体也不会等这个网页。";
    dismiss() => "Discard my text and go on", "不要这些文字了，继续";
    history() => "History", "历史记录";
    missed_questions() => "Missed, but you can still answer", "已错过，仍可补答";
    asked_at(time) => "Asked {time}", "{time} 提问";
    unsent_correction() => "Correction, not sent yet", "更正，尚未发送";
    late_mark() => "late", "补答";
    corrected_mark() => "corrected", "已更正";
    correct() => "Correct", "更正";
    remembered() => "Remembered", "已记住";
    remember() => "Remember", "记住";
    forget() => "Forget", "忘记";
    now_remembered() => "New threads in this project will know it.", "这个项目以后的新对话都会沿用。";
    now_forgotten() => "Forgotten. A thread that is already open keeps it.", "已忘记。已经打开的对话仍然保留这一条。";
    nothing_remembered() =>
        "Nothing is remembered. Open an answer in the history and press Remember, and new threads in its project will know it.",
        "还没有记住任何决定。在历史记录里展开一个回答，点“记住”，那个项目以后的新对话都会沿用。";
    memory_needs_admission() =>
        "To change what is remembered, run `justaskme inbox --web` and open its address in this browser.",
        "要更改记住的决定，请运行 `justaskme inbox --web`，并在这个浏览器里打开它给出的地址。";
    search() => "Search", "搜索";
    newer() => "Newer", "较新";
    older() => "Older", "更早";
    page_number(number) => "Page {number}", "第 {number} 页";
    ended_at(ending, time) => "It was {ending}, {time}.", "{time}，{ending}。";
    only_the_start(count) =>
        "The history keeps the first {count} characters.",
        "历史记录只保留前 {count} 个字符。";
    sound() => "Sound", "提示音";
    notifications() => "Notifications", "通知";
    blocked() =>
        "Your browser blocks notifications from this page. Allow them in its settings for this site.",
        "浏览器阻止了这个网页的通知。请在浏览器的网站设置里允许。";
}
