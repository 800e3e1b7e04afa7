//! `justaskme migrate`: what it retires, and what it carries over.

sentences! {
    entry(key) => "the entry {key}", "条目 {key}";
    skill(name) => "the skill {name}", "技能 {name}";
    dangling_skill() => "a link to a removed skill", "指向已停用技能的链接";
    shared_skills_moved(folder) =>
        "Other agents may read or link to the skills that were moved out of {folder}. To give \
         them justaskme's skills, run `justaskme migrate --all`.",
        "其他智能体可能也在读取或链接从 {folder} 移走的技能。运行 `justaskme migrate --all` 可为它们装上新版技能。";
    refusal(title, list) =>
        "{title} has old registrations, so nothing was changed:{list}",
        "{title} 中有旧版 JustAskMe 的注册项，因此未作任何改动：{list}";
    run_migrate(migrate) =>
        "Run {migrate}. It backs them up, removes them and installs.",
        "请运行 {migrate}。它会先备份，再停用这些旧注册项并完成安装。";
    rule_left() =>
        "With --no-rules, any rule that the original wrote is left in place.",
        "由于使用了 --no-rules，旧版 JustAskMe 写入的规则（如有）保持不变。";
    no_such_setting() => "justaskme has no such setting", "justaskme 没有对应的设置项";
    bad_value(expected) => "it must be {expected}", "取值必须是{expected}";
    old_default() => "it is the original's default", "这是旧版 JustAskMe 的默认值";
    already_set(name) => "you have already set {name}", "你已经设置过 {name}";
    marketplace(name) => "the marketplace {name}", "插件市场 {name}";
    listing(name) => "the marketplace entry of {name}", "插件市场条目 {name}";
    cached_plugin(name) => "the cached plugin {name}", "插件缓存 {name}";
    plugin(id) => "the plugin {id}", "插件 {id}";
    shared_marketplace(path) =>
        "All Codex homes share {path}, so another that has the original may now switch to justaskme. If you have one, run `justaskme migrate` there too, with CODEX_HOME set.",
        "所有 Codex 主目录共用 {path}，因此其他装有旧版 JustAskMe 的主目录也可能随之切换到 justaskme。如果你有这样的主目录，请设置 CODEX_HOME 后在那里也运行一次 `justaskme migrate`。";
}
