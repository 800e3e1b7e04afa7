//! Setting Slack up, and what it may refuse.

sentences! {
    name() => "Slack", "Slack ";
    label() => "slack", "Slack";
    place() => "in Slack", "在 Slack 里";
    accepts_app(name) =>
        "Slack accepts the app {name}; `justaskme slack test` tries a card",
        "Slack 应用 {name} 验证通过；运行 `justaskme slack test` 可试发一张卡片";

    create_app(link) =>
        "\
Open this link. It fills in a new Slack app:
{link}

  1. Pick your workspace, and create the app.
  2. Basic Information, App-Level Tokens: generate one with the scope
     connections:write. It starts with xapp-.
  3. Install App: install it to the workspace. The Bot User OAuth Token
     starts with xoxb-.
",
        "\
请打开这个链接，新 Slack 应用的配置已经填好：
{link}

  1. 选择工作区，创建应用。
  2. Basic Information → App-Level Tokens：生成一个带 connections:write
     权限的令牌，它以 xapp- 开头。
  3. Install App：安装到工作区，得到 Bot User OAuth Token，它以 xoxb- 开头。
";
    paste_app_token() =>
        "Paste the xapp- token (it stays hidden), then press Enter:",
        "请粘贴 xapp- 令牌（不会显示），然后按回车：";
    paste_bot_token() =>
        "Paste the xoxb- token (it stays hidden), then press Enter:",
        "请粘贴 xoxb- 令牌（不会显示），然后按回车：";
    no_tokens() =>
        "two tokens are needed, one that starts with xapp- and one with xoxb-",
        "需要两个令牌，分别以 xapp- 和 xoxb- 开头";
    give_tokens() =>
        "Run `justaskme slack setup` again; paste them, or pipe them to stdin on two lines.",
        "请重新运行 `justaskme slack setup` 并粘贴，或分两行通过管道传给标准输入。";
    not_a_member_id() =>
        "a member ID looks like U012AB3CD; leave this out to have it found for you",
        "成员 ID 的样子是 U012AB3CD；不填这一项则会自动获取";
    send_code(name, code) =>
        "Connected. In Slack, find {name} under Apps, and send it this code: {code}\n\
         Waiting for that message…",
        "已连接。请在 Slack 的“应用”里找到 {name}，把这个验证码发给它：{code}\n正在等待这条消息…";
    is_set_up(name) => "Slack is set up with the app {name}.", "Slack 已设置好，使用的应用是 {name}。";
    check_interactivity() =>
        "At api.slack.com/apps, check that Interactivity is on and that both tokens are this \
         app's. No other machine or program may use it.",
        "请在 api.slack.com/apps 确认已开启 Interactivity，且两个令牌属于同一个应用。不能有其他电脑或程序使用这个应用。";
    is_off() =>
        "Slack is off, and its tokens are deleted. The app stays until you delete it at \
         api.slack.com/apps.",
        "Slack 已关闭，令牌已删除。应用本身还在，需要的话请到 api.slack.com/apps 删除。";

    unreachable(cause) => "cannot reach Slack: {cause}", "连不上 Slack：{cause}";
    no_channel() => "the response has no conversation", "响应里没有会话 ID";
    refused(meaning, name) => "{meaning} (Slack error {name})", "{meaning}（Slack 错误 {name}）";
    wrong_token() => "a token is wrong or was revoked", "令牌不正确或已被撤销";
    copy_tokens() =>
        "Copy both tokens from api.slack.com/apps, and run `justaskme slack setup`.",
        "请从 api.slack.com/apps 复制两个令牌，再运行 `justaskme slack setup`。";
    add_scopes() =>
        "Give the bot chat:write, im:write, im:history, files:read and files:write, and the \
         xapp- token connections:write. Then reinstall the app.",
        "请给机器人开通 chat:write、im:write、im:history、files:read 和 files:write，给 xapp- 令牌开通 connections:write，再重新安装应用。";
    unknown_receiver() =>
        "slack.receiver is not a user that this app can message",
        "这个应用无法给 slack.receiver 所指的用户发消息";
    no_messages_tab() => "the app has no Messages tab", "应用没有开启消息标签页";
    enable_messages_tab() =>
        "At api.slack.com/apps, turn it on under App Home.",
        "请在 api.slack.com/apps 的 App Home 里开启。";
    no_socket_mode() => "Socket Mode is off", "Socket Mode 已关闭";
    enable_socket_mode() => "Turn it on at api.slack.com/apps.", "请在 api.slack.com/apps 开启。";
    foreign_file() => "the file is not stored in Slack", "这个文件不在 Slack 上";
    upload_it() => "Upload the picture itself.", "请直接上传图片。";
}
