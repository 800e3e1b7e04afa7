//! What the guard says: what would be lost, why it cannot tell, and how to avoid a trap.

// What would be lost.
sentences! {
    deletes_file(path) =>
        "Deletes {path}, which Git cannot bring back.",
        "删除 {path}，无法用 Git 找回。";
    deletes_folder(path) => "Deletes what is in {path}.", "删除 {path} 中的内容。";
    deletes[count](path, names) =>
        "Deletes {path}, with 1 file that Git cannot bring back: {names}",
        "Deletes {path}, with {count} files that Git cannot bring back: {names}",
        "删除 {path}，其中 {count} 个文件无法用 Git 找回：{names}";
    deletes_at_least(path, count, names) =>
        "Deletes {path}, with {count} or more files that Git cannot bring back: {names}",
        "删除 {path}，其中至少 {count} 个文件无法用 Git 找回：{names}";
    reverts_file(path) =>
        "Discards the uncommitted changes to {path}.",
        "丢弃 {path} 中尚未提交的改动。";
    reverts[count](path, names) =>
        "Discards the uncommitted changes to 1 file in {path}: {names}",
        "Discards the uncommitted changes to {count} files in {path}: {names}",
        "丢弃 {path} 中 {count} 个文件尚未提交的改动：{names}";
    more_targets[count](names) =>
        "1 more file is lost, in: {names}",
        "{count} more files are lost, in: {names}",
        "另有 {count} 个文件会丢失，涉及：{names}";
    staged[count](names) =>
        "Discards the staged version of 1 file: {names}",
        "Discards the staged versions of {count} files: {names}",
        "丢弃 {count} 个文件已暂存的版本：{names}";
    commits[count](branch, repository, names) =>
        "Loses 1 commit that only {branch} has, in {repository}: {names}",
        "Loses {count} commits that only {branch} has, in {repository}: {names}",
        "丢失 {repository} 中只有 {branch} 才有的 {count} 个提交：{names}";
    stash(name, repository, subject) =>
        "Drops the stash {name}, in {repository}: {subject}",
        "丢弃 {repository} 中的贮藏 {name}：{subject}";
    outside(loss) => "**Outside the project.** {loss}", "**在项目之外**。{loss}";
    whole_project(loss) => "**The whole project.** {loss}", "**整个项目**。{loss}";
    whole_temp(loss) =>
        "**The temp folder itself, which other programs use.** {loss}",
        "**临时文件夹本身，其他程序也在使用**。{loss}";
    above_project(loss) =>
        "**A folder that holds the project.** {loss}",
        "**项目所在的上级文件夹**。{loss}";
    home(loss) => "**Your home folder.** {loss}", "**你的主目录**。{loss}";
    drive(loss) => "**A whole drive.** {loss}", "**整个磁盘**。{loss}";
    about(command, why) => "{command}: {why}", "{command}：{why}";
    comma() => ", ", "、";
}

// The rules of the table.
sentences! {
    mirror() =>
        "This deletes the files at the destination that the source does not have.",
        "这条命令会删除目标位置中有、而源位置中没有的文件。";
    git_discard() =>
        "This throws away changes that are not committed.",
        "这条命令会丢弃尚未提交的改动。";
    git_push() =>
        "This overwrites or deletes history in the remote repository.",
        "这条命令会覆盖或删除远程仓库中的提交历史。";
    git_history() =>
        "This deletes or rewrites commits that may exist nowhere else.",
        "这条命令会删除或改写提交，而这些提交可能没有其他副本。";
    database_drop() => "This deletes data in a database.", "这条命令会删除数据库中的数据。";
    database_reset() =>
        "This resets a database or rolls it back, and its data is lost.",
        "这条命令会重置或回滚数据库，其中的数据将丢失。";
    disk() =>
        "This overwrites or erases a disk or a partition.",
        "这条命令会覆盖或清除磁盘或分区。";
    infrastructure() =>
        "This deletes servers, storage or other deployed resources.",
        "这条命令会删除服务器、存储或其他已部署的资源。";
    volumes() =>
        "This deletes containers or a WSL system, or the data that they keep.",
        "这条命令会删除容器、WSL 系统或它们保存的数据。";
    apply() =>
        "This changes deployed resources with no review of the plan, and may destroy some.",
        "这条命令会跳过计划确认，直接改动已部署的资源，其中一些可能被销毁。";
    publish() =>
        "This publishes or withdraws a release, which cannot be taken back.",
        "这条命令会发布或撤下一个版本，无法收回。";
    device() =>
        "This erases an app's data, or a whole device.",
        "这条命令会清除应用数据或整台设备。";
    system() =>
        "This deletes the system's backups or settings.",
        "这条命令会删除系统的备份或设置。";
    listed(prefix) =>
        "Your setting guard.ask holds commands that start with {prefix}.",
        "你在 guard.ask 中设置了：以 {prefix} 开头的命令需要确认。";
}

// Why the guard cannot tell.
sentences! {
    unparsed() =>
        "This could not be read in full, and it may destroy something.",
        "无法完整解析这条命令，它可能具有破坏性。";
    unknown_value() =>
        "What this deletes or discards is known only when it runs.",
        "要删除或丢弃什么，只有运行时才能确定。";
    unknown_folder() =>
        "This deletes or discards files in a folder that is known only when it runs.",
        "它会删除或丢弃文件，但所在目录只有运行时才能确定。";
    host_folder() =>
        "The agent may run this in another folder than the one shown, and lose other files. Codex says which from version 0.163 on.",
        "智能体可能在别的目录里运行它，丢失的也就是别的文件。Codex 从 0.163 版起才会告知实际目录。";
    other_machine() =>
        "This deletes or discards files on another machine or in a container, where the guard cannot look.",
        "它会删除或丢弃另一台机器或容器里的文件，无法事先查看。";
    earlier_part() =>
        "An earlier part of the line may change what this deletes or discards.",
        "这一行前面的命令可能改变它要删除或丢弃的内容。";
    link(path) =>
        "This may follow the link {path}, and delete what that points to.",
        "它可能顺着链接 {path} 删除所指向的内容。";
    unreadable(path) =>
        "{path} could not be read, so more may be lost.",
        "无法读取 {path}，丢失的可能不止这些。";
    too_much() =>
        "There was too much to look through, so more may be lost.",
        "内容太多，没能全部查看，丢失的可能不止这些。";
}

// The traps, each with its safe spelling.
sentences! {
    backslash_quote() =>
        "In PowerShell a backslash does not escape a quote, so the target becomes `\\`, the root of the drive. Use `Remove-Item -LiteralPath 'PATH' -Recurse`, with no second shell.",
        "PowerShell 中反斜杠不能转义引号，目标会变成 `\\`，即整个磁盘的根目录。请改用 `Remove-Item -LiteralPath 'PATH' -Recurse`，不要再套一层 shell。";
    assigned_home() =>
        "`$HOME` is read-only in PowerShell, so the assignment fails and this deletes from the real home folder. Give the variable another name, such as `$target`.",
        "PowerShell 中 `$HOME` 是只读的，赋值会失败，删除的将是真正的主目录。请换一个变量名，如 `$target`。";
    empty_variable() =>
        "A variable before a slash is empty or not set, so the path starts at the root. Set it in the same line, or write the full path.",
        "斜杠前的变量为空或未设置，路径会从根目录算起。请在同一行里给它赋值，或写出完整路径。";
    clean_inside_ignored() =>
        "Git removes the whole ignored folder, not only the path inside it. Delete that path with `rm` or `Remove-Item`.",
        "Git 会删除整个被忽略的文件夹，而不只是其中的那个路径。请用 `rm` 或 `Remove-Item` 删除该路径。";
    include_with_literal_path() =>
        "Windows PowerShell ignores `-Include` beside `-LiteralPath`, so every file goes. Use `Get-ChildItem -LiteralPath 'PATH' -Filter 'PATTERN'`, and pipe that to `Remove-Item`.",
        "Windows PowerShell 在使用 `-LiteralPath` 时会忽略 `-Include`，所有文件都会被删除。请改用 `Get-ChildItem -LiteralPath 'PATH' -Filter 'PATTERN'`，再通过管道交给 `Remove-Item`。";
    two_spellings() =>
        "Both names are the same file or folder, so this deletes the copy with the original. To change the case of a name, rename it to a third name first.",
        "这两个名字是同一个文件或文件夹，副本会和原件一起被删除。要改名字的大小写，请先改成另一个名字。";
    link_with_slash() =>
        "With a slash after a link, this deletes what the link points to. To remove the link, leave the slash out. To delete the contents, name their real folder.",
        "链接后面带斜杠时，删除的是它所指向的内容。只删链接请去掉斜杠；要删内容请写出真实的文件夹。";
}

// What `guard check` prints.
sentences! {
    passes() => "Runs with no question.", "直接运行，不会询问。";
    is_held() => "Held until you say yes:", "会先拦下，等你同意：";
    is_refused() => "Refused, with no question:", "直接拒绝，不会询问：";
    needs_word(word) => "A Yes needs the word \"{word}\".", "同意时需要输入“{word}”。";
    missing(path) => "{path} does not exist.", "{path} 不存在。";
    replaceable(path) =>
        "{path} has only what is committed, or what a tool makes.",
        "{path} 中只有已提交的或由工具生成的内容。";
    temporary(path) => "{path} is in a temp folder.", "{path} 位于临时文件夹中。";
    allowed(path) => "{path} is covered by guard.allow.", "{path} 已在 guard.allow 中放行。";
    no_folder(path) => "There is no folder {path}", "文件夹 {path} 不存在";
    name_a_folder() =>
        "Give --cwd the folder that the command would run in, or leave it out.",
        "请用 --cwd 指定命令运行时所在的文件夹，或者不加这个选项。";
}
