//! `justaskme backups` and `justaskme restore`.

sentences! {
    copy_by_hand() =>
        "Copy what you need out of that backup's folder by hand.",
        "请从该备份的目录中手动复制所需的文件。";
    no_such_backup(id) => "there is no backup {id:?}", "找不到备份 {id:?}";
    list_ids() =>
        "Run `justaskme backups` to see the ids.",
        "请运行 `justaskme backups` 查看备份 ID。";
    copy_damaged(path) =>
        "{path} is missing, or has changed since it was saved",
        "{path} 已丢失，或在备份后被改动过";
    none_yet() =>
        "No backups yet. Each command that changes your files makes one.",
        "还没有备份。每条改动你文件的命令都会先做一次备份。";
    time() => "TIME", "时间";
    command() => "COMMAND", "命令";
    size() => "SIZE", "大小";
    files() => "FILES", "文件";
    how_to_restore() =>
        "\nUndo one with `justaskme restore ID`.",
        "\n运行 `justaskme restore ID` 可撤销对应的命令。";
    nothing_to_restore() => "nothing to restore", "没有需要恢复的内容";
    would_undo(command) => "that `{command}` would be undone", "将撤销那次 `{command}`";
    undone(command) => "that `{command}` is undone", "已撤销那次 `{command}`";
    restart(agent) => "\nRestart {agent} to see the change.", "\n重启 {agent} 后生效。";
    foreign_backup(path, folder) =>
        "{path} was made for {folder}",
        "{path} 是为 {folder} 创建的备份";
    copy_out() => "Copy what you need out of it by hand.", "请从中手动复制所需的文件。";
    file_stays(path) =>
        "{path} has changed since, and stays. --force puts back whole files.",
        "{path} 后来被改动过，因此保持不变。加上 --force 可还原整个文件。";
    entry_stays(key, path) =>
        "{key} in {path} has changed since, and stays. --force puts back whole files.",
        "{path} 中的 {key} 后来被改动过，因此保持不变。加上 --force 可还原整个文件。";
    block_stays(path) =>
        "The block in {path} has changed since, and stays. --force puts back whole files.",
        "{path} 中的规则块后来被改动过，因此保持不变。加上 --force 可还原整个文件。";
    settings_stay(users) =>
        "The settings that were carried over stay, for {users}.",
        "迁移过来的设置已保留，供 {users}继续使用。";
}
