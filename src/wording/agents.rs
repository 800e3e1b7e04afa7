//! What in an agent's own config keeps cards away, and the cure.

use super::{Text, common};

sentences! {
    keeps_from_starting(at, title) =>
        "{at}: this keeps {title} from starting justaskme",
        "{at}：此设置导致 {title} 不会启动 justaskme";
    keeps_from_tools(at, title) =>
        "{at}: this keeps {title} from using justaskme's tools",
        "{at}：此设置导致 {title} 无法使用 justaskme 的工具";
    add_to_list() => "Add \"human_input\" to that list.", "请把 \"human_input\" 加入该列表。";
    remove_from_list() =>
        "Remove \"human_input\" from that list.",
        "请把 \"human_input\" 从该列表中删除。";
    enable_in_claude() =>
        "In Claude Code in this project, run `/mcp` and enable human_input.",
        "请在本项目的 Claude Code 中运行 `/mcp`，启用 human_input。";
    add_permission(permission, key, path) =>
        "Add \"{permission}\" to {key} in {path}.",
        "请在 {path} 的 {key} 中加入 \"{permission}\"。";
    remove_permission(rule, key) => "Remove {rule:?} from {key}.", "请从 {key} 中删除 {rule:?}。";
    always_allow() =>
        "Choose \"Always allow\" when it first asks about each tool.",
        "每个工具首次请求授权时，选择“Always allow”（始终允许）。";
    add_to_cursor_allowlist() =>
        "Add `human_input:*` to the MCP allowlist in Cursor Settings.",
        "请在 Cursor Settings 的 MCP 允许列表中加入 `human_input:*`。";
    add_trust(key, path) =>
        "Add \"trust\": true to {key} in {path}.",
        "请在 {path} 的 {key} 中加入 \"trust\": true。";
    set_false() => "Set it to false.", "请将它设为 false。";
    add_always_allow(tools, key, path) =>
        "Add \"alwaysAllow\": {tools} to {key} in {path}.",
        "请在 {path} 的 {key} 中加入 \"alwaysAllow\": {tools}。";
    set_true() => "Set it to true.", "请将它设为 true。";
    add_last_rule(server, allowing, table) =>
        "Add \"{server}_*\": {allowing} as the last rule in {table}.",
        "请在 {table} 的末尾加上规则 \"{server}_*\": {allowing}。";
    write_as_table(value, server, allowing) =>
        "Write it as {{\"*\": {value}, \"{server}_*\": {allowing}}}.",
        "请将它改写为 {{\"*\": {value}, \"{server}_*\": {allowing}}}。";
    codex_switched_off(at, key) =>
        "{at}: {key} is false, so Codex does not start justaskme",
        "{at}：{key} 为 false，因此 Codex 不会启动 justaskme";
    set_true_or_direct() =>
        "Set it to true, or run `justaskme install --direct`, which needs no plugin.",
        "请将它设为 true，或运行 `justaskme install --direct`（无需插件）。";
    shadows_plugin(at) =>
        "{at}: this entry takes the place of the plugin's server",
        "{at}：此条目会顶替插件提供的服务";
    remove_or_direct() =>
        "Remove it, or run `justaskme install --direct`.",
        "请删除该条目，或运行 `justaskme install --direct`。";
    not_our_plugin(path) =>
        "{path} holds something other than our plugin",
        "{path} 中的内容不是 justaskme 的插件";
    bad_marketplace_name(path, line) =>
        "{path}:{line}: Codex takes only ASCII letters, digits, - and _ in a marketplace's name",
        "{path}:{line}：Codex 的插件市场名称只能包含英文字母、数字、- 和 _";
    rename_or_direct() =>
        "Change the name, or run `justaskme install --direct`, which needs no marketplace.",
        "请修改该名称，或运行 `justaskme install --direct`（无需插件市场）。";
    lists_original_again(other, file) =>
        "{other} shares {file}, which lists the original again, so it may switch to that too",
        "{file} 中重新列出了旧版 JustAskMe，共用该文件的 {other}也可能随之切换回旧版";
    keep_with_direct() =>
        "To keep justaskme there, run `justaskme migrate --direct` with CODEX_HOME set to that folder.",
        "如果要在那里继续使用 justaskme，请把 CODEX_HOME 设为该目录，然后运行 `justaskme migrate --direct`。";
    still_lists_us(file, other) =>
        "{file} still lists justaskme, for {other}, so this Codex home may switch back to it",
        "由于 {other}还在使用，{file} 中仍列着 justaskme，当前 Codex 主目录可能会再次切换到它";
    restore_there_too() =>
        "With CODEX_HOME set to that folder, restore its migration too, or run `justaskme install --direct`.",
        "请把 CODEX_HOME 设为该目录，然后同样撤销那里的迁移，或运行 `justaskme install --direct`。";
    reset_policy() =>
        "Replace it with:\n    approval_policy = \"on-request\"",
        "请将它改为：\n    approval_policy = \"on-request\"";
    policy_never() =>
        "approval_policy is \"never\", so Codex declines every card without showing it",
        "approval_policy 为 \"never\"，Codex 会直接拒绝所有卡片，不会显示";
    allow_only_cards(line) =>
        "Replace that line with this one. Codex still asks for no approvals and your sandbox setting stays, but cards appear:\n    {line}",
        "请把该行替换为下面这行。Codex 依然不会请求审批，沙箱设置也不变，但卡片可以正常显示：\n    {line}";
    policy_untrusted() =>
        "Codex no longer starts with approval_policy = \"untrusted\"",
        "Codex 已不再支持 approval_policy = \"untrusted\"，会因此无法启动";
    policy_unknown() =>
        "approval_policy is not \"on-request\", \"never\" or a granular table, so Codex does not start",
        "approval_policy 不是 \"on-request\"、\"never\" 或 granular 表，Codex 会因此无法启动";
    policy_lacks(keys) =>
        "approval_policy.granular lacks {keys}, so Codex does not start",
        "approval_policy.granular 缺少 {keys}，Codex 会因此无法启动";
    not_a_switch(key) =>
        "{key} is not true or false, so Codex does not start",
        "{key} 的值不是 true 或 false，Codex 会因此无法启动";
    write_unquoted(key) =>
        "Write it with no quotes:\n    {key} = true",
        "请不要加引号，写成：\n    {key} = true";
    cards_off(key) =>
        "{key} is false, so Codex declines every card without showing it",
        "{key} 为 false，Codex 会直接拒绝所有卡片，不会显示";
    switch_on(key) => "Change it to:\n    {key} = true", "请将它改为：\n    {key} = true";
    add_below(lines) => "Add below that line:{lines}", "请在该行下方添加：{lines}";
    add_dotted(lines) =>
        "Add these keys, dotted like the one on that line:{lines}",
        "请仿照该行的点号写法，添加以下键：{lines}";
    add_in_braces(keys) =>
        "Add inside the braces of granular:\n    {keys}",
        "请在 granular 的花括号内添加：\n    {keys}";
}

/// `a and b and c`
pub fn all_of(keys: &[&str]) -> Text {
    common::joined(keys, " and ", "、")
}
