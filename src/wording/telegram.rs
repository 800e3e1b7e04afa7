//! Setting Telegram up, and what it may refuse.

sentences! {
    name() => "Telegram", "Telegram ";
    label() => "telegram", "Telegram";
    place() => "in Telegram", "在 Telegram 里";
    accepts_bot(name) =>
        "Telegram accepts the bot @{name}; `justaskme telegram test` tries a card",
        "Telegram 机器人 @{name} 验证通过；运行 `justaskme telegram test` 可试发一张卡片";

    paste_token() =>
        "In Telegram, send /newbot to @BotFather (https://t.me/BotFather).\n\
         Paste the token that it gives you (it stays hidden), then press Enter:",
        "请在 Telegram 里向 @BotFather（https://t.me/BotFather）发送 /newbot。\n\
         粘贴它给出的令牌（不会显示），然后按回车：";
    no_token() => "no bot token was given", "没有提供机器人令牌";
    get_token() =>
        "Send /newbot to @BotFather in Telegram; paste the token, or pipe it to stdin.",
        "请在 Telegram 里向 @BotFather 发送 /newbot，然后粘贴令牌，或通过管道传给标准输入。";
    not_a_user_id() =>
        "a user id is a number; leave this out to have it found for you",
        "用户 ID 是一串数字；不填这一项则会自动获取";
    press_start(name, code) =>
        "Press Start in Telegram, or send @{name} this code: {code}\nWaiting…",
        "请在 Telegram 里点“开始”（Start），或把这个验证码发给 @{name}：{code}\n正在等待…";
    is_set_up(name) =>
        "Telegram is set up with the bot @{name}.",
        "Telegram 已设置好，使用的机器人是 @{name}。";
    is_off() =>
        "Telegram is off, and its token is deleted. The bot stays until you send /deletebot to \
         @BotFather.",
        "Telegram 已关闭，令牌已删除。机器人本身还在，需要的话请向 @BotFather 发送 /deletebot。";

    unreachable(cause) => "cannot reach Telegram: {cause}", "连不上 Telegram：{cause}";
    refused(meaning, code, message) =>
        "{meaning} (Telegram error {code}: {message})",
        "{meaning}（Telegram 错误 {code}：{message}）";
    not_a_token() =>
        "that is not a bot token, which looks like 123456:ABC-def",
        "这不是机器人令牌，令牌的样子是 123456:ABC-def";
    wrong_token() => "the bot token is wrong or was revoked", "机器人令牌不正确或已被撤销";
    copy_token() =>
        "Send /token to @BotFather, and give the whole token to `justaskme telegram setup`.",
        "请向 @BotFather 发送 /token，再运行 `justaskme telegram setup` 并输入完整的令牌。";
    blocked() => "the bot may not write to you", "机器人无法给你发消息";
    unblock() =>
        "Open your chat with the bot, and press Start or Unblock.",
        "请打开你和机器人的会话，点“开始”或“解除屏蔽”。";
    has_webhook() =>
        "the bot has a webhook, so its taps go to another program",
        "这个机器人设置了 webhook，点击会被发给别的程序";
    use_another_bot() =>
        "Send /newbot to @BotFather, and run `justaskme telegram setup` with the new token.",
        "请向 @BotFather 发送 /newbot，再用新令牌运行 `justaskme telegram setup`。";
    polled_elsewhere() =>
        "another machine or program is using this bot",
        "另一台电脑或另一个程序正在使用这个机器人";
    one_bot_each() =>
        "Give each machine a bot of its own, and use it for nothing else.",
        "请给每台电脑单独建一个机器人，并且不要另作他用。";
    rate_limited() => "the bot is over its rate limit", "机器人的请求过于频繁";
    unknown_receiver() =>
        "telegram.receiver is not a user who has started this bot",
        "telegram.receiver 所指的用户没有启动过这个机器人";
    too_large() => "the file is too large", "文件太大";
    send_smaller() => "Send it as a photo.", "请以照片形式发送。";
}
