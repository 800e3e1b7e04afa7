//! The copies that the guard keeps, and bringing them back.

// On the card.
sentences! {
    will_keep(days) =>
        "A copy of this local work is kept first, for up to {days} days. `justaskme backups` lists it.",
        "运行前会先备份这些本地内容，最多保留 {days} 天，可用 `justaskme backups` 查看。";
    will_keep_part(days) =>
        "A copy of the local work named here is kept first, for up to {days} days; `justaskme backups` lists it. **It covers nothing else that this command does.**",
        "运行前会先备份这里列出的本地内容，最多保留 {days} 天，可用 `justaskme backups` 查看。**这条命令的其他后果无法撤销**。";
    will_not_keep(why) => "**No copy will be kept**: {why}.", "**不会留下备份**：{why}。";
    too_large(mib) => "this is more than {mib} MiB", "这些内容超过了 {mib} MiB";
    no_room(days) =>
        "the copies of the last {days} days leave too little room",
        "最近 {days} 天的备份已占用太多空间";
    too_much_to_list() => "there is too much to list", "内容太多，无法全部列出";
    unreadable() => "some of this cannot be read", "其中有些内容无法读取";
    no_place() =>
        "the folder that holds the copies would go too",
        "存放备份的文件夹也会被删除";
    nothing_to_copy() =>
        "No copy will be kept, so justaskme cannot undo this.",
        "不会留下备份，justaskme 无法撤销这条命令。";
    kept_note(id) =>
        "A copy was kept. `justaskme restore {id}` brings back the local work, and undoes nothing else.",
        "已备份。运行 `justaskme restore {id}` 可以找回本地内容，但不会撤销其他后果。";
}

// What can go wrong.
sentences! {
    changed(path) =>
        "{path} has changed since the guard looked at it",
        "{path} 在检查之后又被改动过";
    git_failed(path) => "Git could not read {path}", "Git 无法读取 {path}";
    try_again() =>
        "Try the command again, so that the guard takes a new look.",
        "请重新运行这条命令，以便重新检查。";
    expired(id, days) =>
        "the copy {id} has expired: a copy is kept for {days} days",
        "备份 {id} 已过期：这类备份只保留 {days} 天";
    damaged(path) => "the copy {path} is damaged", "备份 {path} 已损坏";
    try_other() =>
        "Run `justaskme backups` to look for another copy of the same work.",
        "请运行 `justaskme backups`，看看是否还有同一内容的其他备份。";
}

// `backups`
sentences! {
    heading(days) =>
        "Work that the guard copied before a command ran. A copy is kept for up to {days} days.",
        "命令运行前备份的本地内容，每份最多保留 {days} 天。";
    setup_heading() =>
        "\nYour agents' files, before justaskme changed them.",
        "\njustaskme 改动智能体配置之前的备份。";
    and_more(count) => "and {count} more", "以及另外 {count} 项";
    branch(name) => "branch {name}", "分支 {name}";
    stash(name) => "stash {name}", "贮藏 {name}";
    staged(path) => "staged version of {path}", "{path} 已暂存的版本";
    inside(what, folder) => "{what}, in {folder}", "{what}（位于 {folder}）";
}

// `restore`
sentences! {
    before(command, time) =>
        "The copy from before `{command}`, kept at {time}",
        "这是运行 `{command}` 之前的备份（{time}）";
    all_there() =>
        "Nothing to restore: all of it is there already.",
        "没有需要恢复的内容：它们都还在。";
    back() => "Brought back:", "已恢复：";
    would_be_back() => "Would be brought back:", "将恢复：";
    replaced() => "in place of a version that Git has", "替换了 Git 中已有的版本";
    from_git() => "from Git", "来自 Git";
    elsewhere() =>
        "Put elsewhere, so that nothing newer is overwritten:",
        "为了不覆盖更新的内容，以下内容放在了别处：";
    would_be_elsewhere() =>
        "Would be put elsewhere, so that nothing newer is overwritten:",
        "为了不覆盖更新的内容，以下内容将放在别处：";
    new_branch(name) => "the new branch {name}", "新分支 {name}";
    all_aside(folder) => "All such files are in {folder}.", "这些文件都在 {folder} 中。";
    about_bundle() =>
        "A repository is gone, or lacks the history that these commits build on. Put it back or clone it there, then restore again. Git can also fetch from the bundle.",
        "仓库已不存在，或缺少这些提交所依赖的历史。请把仓库放回或重新克隆到原处，再恢复一次；也可以用 Git 直接从 bundle 文件获取。";
    not_back() => "Not brought back:", "未能恢复：";
    no_force() =>
        "--force makes no difference here: newer work is never overwritten.",
        "--force 对这类备份不起作用：更新的内容永远不会被覆盖。";
}
