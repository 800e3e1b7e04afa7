//! `justaskme install`, and the report that it shares with the other setting-up commands.

sentences! {
    up_to_date(version) =>
        "justaskme {version} is already installed; nothing to do",
        "justaskme {version} 此前已安装，无需改动";
    would_record(version) =>
        "justaskme {version} is already installed; its receipt would be written again",
        "justaskme {version} 此前已安装，将重新写入安装记录";
    recorded(version) =>
        "justaskme {version} is already installed; its receipt is written again",
        "justaskme {version} 此前已安装，安装记录已重新写入";
    would_upgrade(old, version) =>
        "justaskme would be upgraded from {old} to {version}",
        "justaskme 将从 {old} 升级到 {version}";
    upgraded(old, version) =>
        "justaskme is upgraded from {old} to {version}",
        "justaskme 已从 {old} 升级到 {version}";
    would_install(version) =>
        "justaskme {version} would be installed",
        "将安装 justaskme {version}";
    installed(version) => "justaskme {version} is installed", "justaskme {version} 安装完成";
    left_behind(installed, this, flags) =>
        "\nThis is justaskme {this}, but your agents still start {installed}. To upgrade them, run `justaskme install{flags}`.",
        "\n当前运行的是 justaskme {this}，但智能体启动的仍是 {installed}。运行 `justaskme install{flags}` 即可升级。";
    no_agent() => "found no agent on this machine", "没有在本机找到任何智能体";
    name_an_agent(name) =>
        "Start your agent once, or name it, as in `justaskme install --host {name}`.",
        "请先启动一次智能体，或直接指定它，例如 `justaskme install --host {name}`。";
    also_found_one(titles, name) =>
        "Also found: {titles}. Set it up with `justaskme install --host {name}`.",
        "还发现了 {titles}，运行 `justaskme install --host {name}` 即可安装。";
    also_found_several(titles) =>
        "Also found: {titles}. Set them up with `justaskme install --all`.",
        "还发现了 {titles}，运行 `justaskme install --all` 即可全部安装。";
    restart(agents) => "\nRestart {agents} to apply this.", "\n重启 {agents} 后生效。";
    try_a_card_in(agent) =>
        "\nTo try a card, restart {agent} and say:",
        "\n想试试卡片？重启 {agent}，然后对它说：";
    try_a_card() =>
        "\nTo try a card, restart your agent and say:",
        "\n想试试卡片？重启智能体，然后对它说：";
    first_request() =>
        "Ask me on a card whether I want tea or coffee.",
        "用卡片问我想喝茶还是咖啡。";
    only_hidden(mask) => "{mask} only hides text on this screen.", "{mask} 只是屏幕上的遮盖，不会写入文件。";
    dry_run() => "\nThis was a dry run: nothing was written.", "\n以上为试运行，没有写入任何文件。";
    not_changed(agent) => "\n{agent}: not changed", "\n{agent}：未作改动";
    to_retire() => "To retire:", "将停用：";
    retired() => "Retired:", "已停用：";
    to_carry_over() => "To carry over into settings:", "将迁移到设置项：";
    carried_over() => "Carried over into settings:", "已迁移到设置项：";
    not_carried_over() => "Not carried over:", "未迁移：";
    backup(path) => "  Backup: {path}", "  备份：{path}";
    as_setting(name) => "as {name}", "对应 {name}";
    role_program() => "the program", "主程序";
    role_plugin() => "the plugin", "插件";
    role_plugin_cache(host) => "the copy that {host} loads", "{host} 加载的插件副本";
    role_marketplace() => "the marketplace entry", "插件市场条目";
    role_registration() => "the registration", "注册项";
    role_rule() => "the rule on when to ask", "何时提问的规则";
    role_path() => "the PATH entry", "把主程序加入 PATH 的设置";
    role_skill() => "a skill", "技能";
    role_settings() => "your settings", "你的设置";
    role_old_registration() => "from the original", "来自旧版 JustAskMe";
    role_backup() => "the backup", "备份";
    role_receipt() => "the receipt", "安装记录";
    path_not_utf8(path) =>
        "the path {path} is not UTF-8, so it cannot be written in a config",
        "路径 {path} 不是 UTF-8 编码，无法写入配置文件";
    rename_folder() => "Rename that folder, then try again.", "请重命名该目录后重试。";
    agent_in_folder(title, folder) => "{title} ({folder})", "{title}（{folder}）";
    downgrade(newest, ours) =>
        "justaskme {newest} is installed, and this is the older {ours}",
        "已安装 justaskme {newest}，而当前运行的是较旧的 {ours}";
    run_installed(program, ours) =>
        "Run {program} instead. To go back to {ours}, run `justaskme uninstall` first.",
        "请改用 {program}。如果要退回 {ours}，请先运行 `justaskme uninstall`。";
    not_ours(path) =>
        "{path} is not justaskme's, so it was left alone.",
        "{path} 不属于 justaskme，因此未作改动。";
    not_our_program(path) =>
        "{path} is not a copy of justaskme, so it was left alone",
        "{path} 不是 justaskme 程序，因此未作改动";
    edited(file) =>
        "You edited {file}, so it was not updated.",
        "你修改过 {file}，因此没有更新它。";
    found_without_rule() =>
        "The install found here has no rule, so none was added. `--rules` adds it.",
        "现有的安装不含规则，因此这次也没有添加。加上 `--rules` 即可添加。";
    or_no_rules(fix, command) =>
        "{fix} Or leave the rule out with {command}.",
        "{fix}也可以运行 {command}，不添加规则。";
    or_declare(fix, changes) =>
        "{fix}\nIf Nix or another tool writes it, declare what follows there, then run this command again.{changes}",
        "{fix}\n如果它由 Nix 等工具生成，请在该工具中声明以下内容，然后重新运行这条命令。{changes}";
    declare_lines(path, lines) => "\nIn {path}:\n\n{lines}", "\n在 {path} 中：\n\n{lines}";
    declare_no_entry(path, key) => "\nTake {key} out of {path}.", "\n从 {path} 中删除 {key}。";
    declare_no_block(path) =>
        "\nTake the marked block of justaskme out of {path}.",
        "\n从 {path} 中删除带 justaskme 标记的段落。";
    rule_left_out(cause) =>
        "{cause}, so it was left alone, and justaskme's rule is not added or updated there",
        "{cause}，因此未作改动，也没有在其中添加或更新规则";
    save_and_install(command) =>
        "Save it as UTF-8 in your editor, then run {command}.",
        "请在编辑器中将它另存为 UTF-8 编码，然后运行 {command}。";
    foreign_home(home, owner) =>
        "{home} belongs to another account (user {owner}), which may be unable to use the files that this one creates there",
        "{home} 属于另一个账户（用户 ID {owner}），该账户可能无法使用当前账户在其中创建的文件";
    run_as_owner(owner) =>
        "Run justaskme as that account. Give it any files already made, the data folder and the backups included, with `chown -R {owner} PATH`.",
        "请以该账户运行 justaskme。已创建的文件（包括数据目录和备份）可用 `chown -R {owner} PATH` 转交给它。";
    stray_lines(path, key, names) =>
        "Your lines in {path} were inside [{key}], where they had no effect: {names}. They stay \
         as comments. To use one, move it above the first table and remove its #.",
        "你在 {path} 中写的这些配置落在了 [{key}] 里，并未生效：{names}。它们已保留为注释。如需启用，请把对应的行移到第一个表之前，并去掉行首的 #。";
    lost_keys(entry, path, names) =>
        "Your keys are removed together with {entry} in {path}: {names}. The backup keeps them.",
        "你在 {path} 的 {entry} 中写的这些配置会随该条目一起移除：{names}。备份中仍有保留。";
}
