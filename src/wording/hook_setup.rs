//! Turning hooks on and off, and what `doctor` finds of them.

// What the host shows while a hook waits.
sentences! {
    holding() =>
        "Waiting for your yes or no in the browser, the inbox or the chat",
        "正在等你在浏览器、收件箱或聊天中确认";
    asking_elsewhere() =>
        "Asking in your inbox or chat. Press any key to answer here",
        "正在通过收件箱或聊天询问你，按任意键可在此回答";
    waiting_for_reply() =>
        "Waiting for your reply in the inbox or chat. Press any key to stop waiting",
        "正在等你通过收件箱或聊天回复，按任意键停止等待";
}

sentences! {
    role() => "the hooks", "钩子";
    none_with_others() =>
        "`--hooks none` cannot be given together with a hook",
        "`--hooks none` 不能与其他钩子同时使用";
    name_or_none() =>
        "Name the hooks that you want, as in `--hooks guard,record`. The others are turned off.",
        "请只列出要开启的钩子，例如 `--hooks guard,record`，未列出的会被关闭。";
    not_for(titles, able) =>
        "justaskme has hooks only for {able}, and not for {titles}",
        "justaskme 的钩子只支持 {able}，不支持 {titles}";
    leave_out_flag() =>
        "Run the command again without `--hooks`. Cards work without hooks.",
        "请去掉 `--hooks` 后重新运行。没有钩子也能正常使用卡片。";
    none_added(title) =>
        "justaskme has no hooks for {title}, so none was added.",
        "justaskme 的钩子不支持 {title}，因此没有添加。";
    turned_on(names, command) =>
        "Hooks: {names}. {command} turns them off.",
        "钩子：{names}。运行 {command} 可全部关闭。";
    turned_off(names) => "Hooks turned off: {names}.", "已关闭的钩子：{names}。";
    needs_review(title, names) =>
        "{title} runs a new or changed hook only after you trust it ({names}).",
        "新增或有改动的钩子（{names}）要经你信任后，{title} 才会运行。";
    trust_in_codex() =>
        "Start `codex`, and trust ours at \"Hooks need review\", or with /hooks.",
        "请启动 `codex`，在“Hooks need review”界面信任它们，也可以输入 /hooks 操作。";
    trust_for_desktop(command) =>
        "Codex Desktop may show it as on before that. Run this in a terminal, such as PowerShell, and trust ours at \"Hooks need review\", or with /hooks. Then restart Codex Desktop:\n    {command}",
        "在此之前，Codex Desktop 也可能把它显示为已开启。请在终端（如 PowerShell）中运行下面的命令，在“Hooks need review”界面信任它们（或输入 /hooks 操作），然后重启 Codex Desktop：\n    {command}";
    get_codex() =>
        "If you have only Codex Desktop, get `codex` with `npm install -g @openai/codex`.",
        "如果你只装了 Codex Desktop，可用 `npm install -g @openai/codex` 安装 `codex`。";
    two_files(config, file) =>
        "Your own hooks are in {config}, and ours in {file}. Codex runs both, but warns about the two files until you move yours.",
        "你自己的钩子在 {config} 中，justaskme 的钩子在 {file} 中。两处的钩子都会运行，但在你把自己的钩子移过去之前，Codex 会提示同时用了两个文件。";
    place_kept(title, list, path) =>
        "An empty group stays in {list} of {path}, because {title} trusts your later hooks by their position. If you delete it, you will have to trust them again.",
        "{path} 的 {list} 中留下了一个空分组，因为 {title} 按位置记录对其后钩子的信任。如果删除它，需要重新信任那些钩子。";
    theirs_moved(title, path) =>
        "A hook of yours in {path} stood after ours in the same group. It has moved up, so {title} runs it only after you trust it again with /hooks.",
        "{path} 中有你的钩子与 justaskme 的钩子同组且排在其后。它的位置已前移，需要输入 /hooks 重新信任后，{title} 才会运行它。";
    restart_without_guard(title) =>
        "Restart {title} now. A session that is open keeps the guard, so with justaskme uninstalled it refuses every shell command.",
        "请立即重启 {title}。已打开的会话仍会调用 guard，卸载 justaskme 后，它会拒绝所有 shell 命令。";
    restart_without(title) =>
        "Restart {title}: a session that is open may still try to run a hook that is gone.",
        "请重启 {title}：已打开的会话可能仍会尝试运行已移除的钩子。";
}

// What keeps a host from running them.
sentences! {
    switched_off(at, key, title) =>
        "{at}: {key} keeps {title} from running our hooks",
        "{at}：{key} 使 {title} 不运行 justaskme 的钩子";
    remove_setting() => "Remove that setting.", "请删除这项设置。";
    ask_administrator() =>
        "Ask your administrator to allow your own hooks.",
        "请联系管理员，允许使用你自己的钩子。";
    unknown_key(at, key) =>
        "{at}: Codex does not know the key {key}, and so runs no hook in this file",
        "{at}：Codex 不认识 {key} 这个键，因此不会运行该文件中的任何钩子";
    misshapen(at, key) =>
        "{at}: Claude Code cannot read {key}. That can make it skip the whole file, with our hooks",
        "{at}：Claude Code 无法读取 {key}，这会导致它跳过整个文件，包括 justaskme 的钩子";
    correct_group() =>
        "Correct it or remove it. A group has a \"matcher\" that is text, and a list \"hooks\". Each of those has a \"type\", such as \"command\", and the key of that name.",
        "请改正或删除它。分组的 \"matcher\" 应是文本，\"hooks\" 应是列表；列表中每一项都要有 \"type\"（例如 \"command\"）以及同名的键。";
    correct_setting() =>
        "Correct it or remove it. `claude doctor` says what is wrong.",
        "请改正或删除它。运行 `claude doctor` 可查看具体问题。";
    misses_the_shell(at) =>
        "{at}: the guard's matcher does not name Bash, so no command is checked",
        "{at}：guard 的 matcher 中没有 Bash，因此不会检查任何命令";
    set_matcher(matcher) => "Change it to \"{matcher}\".", "请把它改为 \"{matcher}\"。";
    move_key() =>
        "Remove it. If it names an event, move it inside \"hooks\".",
        "请删除它。如果它是事件名，请把它移到 \"hooks\" 里面。";
}

// Doctor's findings.
sentences! {
    missing(path, name) => "{path} lacks the hook {name}", "{path} 中缺少钩子 {name}";
    differs(at, name) =>
        "{at}: the hook {name} is not as `justaskme install` writes it",
        "{at}：钩子 {name} 与 `justaskme install` 写入的不一致";
    write_again(command) => "Run {command} to write it again.", "请运行 {command} 重新写入。";
    put_back(command) =>
        "Run {command} to put it back. If you removed it on purpose, add `--hooks` with those that you still want, or with `none`.",
        "请运行 {command} 把它加回来。如果是你有意删除的，请加上 `--hooks` 并列出仍要保留的钩子，或写 `none`。";
    not_of_this_install(at, name, command) =>
        "{at}: the hook {name} is not part of this install, so it was not checked. {command} takes it over",
        "{at}：钩子 {name} 不属于本次安装，因此未作检查。运行 {command} 可接管它";
    cannot_start(name, cause) => "the hook {name} cannot start: {cause}", "钩子 {name} 无法启动：{cause}";
    prints(name, said) =>
        "the hook {name} printed \"{said}\", which the agent would take for its reply",
        "钩子 {name} 输出了“{said}”，智能体会把它当作钩子的回复";
    quiet_the_shell() =>
        "The agent starts hooks through your shell. Make its profile print only in an interactive shell.",
        "智能体通过你的 shell 启动钩子。请修改 shell 的启动文件，让它只在交互式 shell 中输出内容。";
    repair_or_turn_off(command) =>
        "Run `justaskme doctor --fix`. If that does not help, turn the hooks off with {command}.",
        "请运行 `justaskme doctor --fix`。如果仍未解决，可运行 {command} 关闭钩子。";
    trusted(names) => "Codex trusts {names}", "Codex 已信任 {names}";
    untrusted(names) =>
        "Codex does not run these hooks, because you have not trusted them yet: {names}",
        "你还没有信任这些钩子，因此 Codex 不会运行它们：{names}";
    modified(names) =>
        "Codex does not run these hooks, because they have changed or moved since you trusted them: {names}",
        "这些钩子在你信任之后有改动或换了位置，因此 Codex 不会运行它们：{names}";
    disabled(names) => "these hooks are switched off in Codex: {names}", "这些钩子在 Codex 中已被关闭：{names}";
    enable_them(codex) =>
        "Run `{codex}` in a terminal, type /hooks, and switch them on.",
        "请在终端中运行 `{codex}`，输入 /hooks 并开启它们。";
    trust_not_shared(desktop, other, names) =>
        "{desktop} and {other} are versions of Codex that cannot both trust {names}, so only the one in which you last trusted it runs it",
        "{desktop} 和 {other} 这两个版本的 Codex 无法同时信任 {names}，只有你最后一次在其中信任的那个才会运行它";
    upgrade_the_older() =>
        "Upgrade the older one, then run `justaskme doctor` again.",
        "请升级较旧的那个，然后再运行一次 `justaskme doctor`。";
    too_old(program, title, version, names) =>
        "{program} is {title} {version}, too old to run these hooks safely: {names}",
        "{program} 是 {title} {version}，版本太旧，无法可靠地运行这些钩子：{names}";
    fails_open(program, title, version) =>
        "{program} is {title} {version}, which runs commands unchecked if justaskme is ever deleted or cannot start",
        "{program} 是 {title} {version}：一旦 justaskme 被删除或无法启动，它会不经检查直接运行命令";
    upgrade_it(title) =>
        "Upgrade that {title} when you can, and then trust the guard again.",
        "请在方便时升级这个 {title}，然后重新信任 guard。";
    upgrade_host(title, version, command) =>
        "Upgrade that {title} to {version} or later, or do without them: {command}.",
        "请把这个 {title} 升级到 {version} 或更高版本，或运行 {command} 关闭这些钩子。";
    ran(name, age) => "{name} {age} ago", "{name} {age}前";
    has_not_run(name) => "{name} not yet", "{name} 尚未运行";
    try_the_guard(title, command) =>
        "To try the guard, tell {title} to run this. You should be asked first; it does nothing either way:\n    {command}",
        "想试试 guard，可以让 {title} 运行下面的命令。它应当先征求你的同意；即使运行了也不会有任何影响：\n    {command}";
    unlisted(names) => "Codex does not load these hooks: {names}", "Codex 没有加载这些钩子：{names}";
    unlisted_because(names, said) =>
        "Codex does not load these hooks: {names}. It says: {said}",
        "Codex 没有加载这些钩子：{names}。它的提示是：{said}";
    see_why() =>
        "Upgrade Codex, start it in this folder, and type /hooks to see why.",
        "请升级 Codex，在当前目录启动它，然后输入 /hooks 查看原因。";
    trust_unknown() =>
        "only the codex program can say whether it trusts the hooks, and none was found",
        "只有 codex 程序能判断钩子是否已被信任，但没有找到它";
    trust_unasked(cause) =>
        "Codex did not say whether it trusts the hooks: {cause}",
        "Codex 没有告知钩子是否已被信任：{cause}";
}
