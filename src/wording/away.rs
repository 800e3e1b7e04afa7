//! `justaskme away`.

sentences! {
    turned_on() =>
        "You are away, because you said so. When you are back, run `justaskme away auto`. Typing a prompt in Codex, or in Claude Code with the check-in hook, ends it too.",
        "已离开（手动设置）。回来后请运行 `justaskme away auto`。在 Codex（或启用了 check-in 钩子的 Claude Code）中输入提示词，也会结束离开状态。";
    turned_off() =>
        "You are here, because you said so. To detect it automatically again, run `justaskme away \
         auto`.",
        "在电脑前（手动设置）。要恢复自动判断，请运行 `justaskme away auto`。";
    locked() => "You are away: the screen is locked.", "已离开：屏幕已锁定。";
    idle(idle) => "You are away: no input for {idle}.", "已离开：已有 {idle}没有操作。";
    active(idle, limit) =>
        "You are here: the last input was {idle} ago. After {limit} with none, you are away.",
        "在电脑前：上次操作是 {idle}前。连续 {limit}没有操作即视为离开。";
    unknown() =>
        "Idle time cannot be measured here, so you do not count as away. When you leave, run `justaskme away on`.",
        "这里测不到空闲时间，因此视为你在电脑前。离开时请运行 `justaskme away on`。";
}
