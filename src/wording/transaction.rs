//! A command that was interrupted or cannot finish, and a program that does not answer.

sentences! {
    interrupted_and_undone() =>
        "An earlier command was interrupted. Its changes were undone.",
        "之前有一条命令中途被打断，它做的改动已撤销。";
    changed_since(path) =>
        "{path} has changed since then, and was left as it is.",
        "{path} 在那之后被改动过，因此保持不变。";
    interrupted() =>
        "An earlier command was interrupted. A real run cleans up after it first.",
        "之前有一条命令中途被打断。正式运行时会先做清理。";
    delete_journal() =>
        "Delete it, then run `justaskme doctor`. `justaskme backups` lists your files as they were.",
        "请删除该文件，然后运行 `justaskme doctor`。文件原来的内容可通过 `justaskme backups` 找到。";
    failed_twice(first, second) =>
        "{first}; then, while undoing the changes, {second}",
        "{first}；随后撤销改动时又出错：{second}";
    undone_later(fix) =>
        "{fix} The next command finishes undoing them.",
        "{fix}下一条命令会继续完成撤销。";
    unproven(failure) =>
        "the new copy of justaskme does not work: {failure}",
        "新复制的 justaskme 无法正常运行：{failure}";
    keeps_changing(path) => "another program keeps changing {path}", "另一个程序在不断改写 {path}";
    close_agent() =>
        "Close the agent that uses that file, then try again.",
        "请关闭使用该文件的智能体后重试。";
    cannot_start(program, error) =>
        "cannot start {program}: {error}",
        "无法启动 {program}：{error}";
    allow_programs() =>
        "Check that programs may run from that folder, or set JUSTASKME_HOME to one where they may.",
        "请确认该目录允许运行程序，或将 JUSTASKME_HOME 设为允许运行程序的目录。";
    no_tools(program) => "{program} gave no list of tools", "{program} 没有返回工具列表";
    refused(program, method, reason) =>
        "{program} refused {method}: {reason}",
        "{program} 拒绝了 {method} 请求：{reason}";
    ended_early(program) => "{program} ended early", "{program} 提前退出了";
    not_json_rpc(program, line) =>
        "{program} printed {line:?}, which is not JSON-RPC",
        "{program} 输出了 {line:?}，这不是 JSON-RPC 消息";
    ended_unanswered(program, method) =>
        "{program} ended before it answered {method}",
        "{program} 还没响应 {method} 就退出了";
    no_answer(program, method, limit) =>
        "{program} did not answer {method} in {limit}",
        "{program} 未在 {limit}内响应 {method}";
    with_last_words(message, said) => "{message}; its last error: {said}", "{message}；它的输出：{said}";
    get_it_again() =>
        "Download or build justaskme again, then run `justaskme install`.",
        "请重新下载或构建 justaskme，然后运行 `justaskme install`。";
}
