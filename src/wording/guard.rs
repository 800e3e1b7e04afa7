//! Why the guard holds a command.

sentences! {
    delete_folder() =>
        "This deletes a folder and everything in it.",
        "这条命令会删除文件夹及其中的全部内容。";
    delete_found() =>
        "This deletes every file that a search finds, in subfolders too.",
        "这条命令会删除搜索到的所有文件，包括子文件夹中的文件。";
    mirror() =>
        "This deletes the files at the destination that the source does not have.",
        "这条命令会删除目标位置中有、而源位置中没有的文件。";
    git_discard() =>
        "This throws away changes that are not committed.",
        "这条命令会丢弃尚未提交的改动。";
    git_clean() =>
        "This deletes files that Git does not track, so Git cannot bring them back.",
        "这条命令会删除未被 Git 跟踪的文件，删除后无法用 Git 找回。";
    git_push() =>
        "This overwrites or deletes history in the remote repository.",
        "这条命令会覆盖或删除远程仓库中的提交历史。";
    git_history() =>
        "This deletes or rewrites commits that may exist nowhere else.",
        "这条命令会删除或改写提交，而这些提交可能没有其他副本。";
    database_drop() => "This deletes data in a database.", "这条命令会删除数据库中的数据。";
    database_reset() =>
        "This resets a database, and its data is lost.",
        "这条命令会重置数据库，其中的数据将丢失。";
    disk() =>
        "This overwrites or erases a disk or a partition.",
        "这条命令会覆盖或清除磁盘或分区。";
    infrastructure() =>
        "This deletes servers, storage or other deployed resources.",
        "这条命令会删除服务器、存储或其他已部署的资源。";
    volumes() =>
        "This deletes containers or a WSL system, or the data that they keep.",
        "这条命令会删除容器、WSL 系统或它们保存的数据。";
    listed(prefix) =>
        "Your setting guard.ask holds commands that start with \"{prefix}\".",
        "你在 guard.ask 中设置了：以“{prefix}”开头的命令需要确认。";
    unreadable() =>
        "This command could not be read in full, and it may destroy something.",
        "无法完整解析这条命令，它可能具有破坏性。";
}
