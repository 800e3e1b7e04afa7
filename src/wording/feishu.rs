//! Setting Feishu up, and what it may refuse.

sentences! {
    name() => "Feishu", "飞书";
    label() => "feishu", "飞书";
    place() => "in Feishu", "在飞书里";
    accepts_app(name) =>
        "Feishu accepts the app {name}; `justaskme feishu test` tries a card",
        "飞书应用 {name} 验证通过；运行 `justaskme feishu test` 可试发一张卡片";
    not_enabled(status) =>
        "the Feishu app is not enabled (status {status})",
        "飞书应用未启用（状态 {status}）";
    publish() =>
        "In the developer console, publish a version and have it approved.",
        "请在开发者后台发布一个版本，并等待审核通过。";

    scan() =>
        "Scan it with Feishu or Lark, and confirm there. Waiting…",
        "请用飞书或 Lark 扫码并确认。正在等待…";
    not_created(why) => "no app was created by QR code: {why}", "未能通过扫码创建应用：{why}";
    not_offered() => "the service does not offer it", "服务端不支持这种方式";
    refused_in_app() => "it was refused in the app", "已在客户端里被拒绝";
    code_expired() => "the code expired", "二维码已过期";
    senseless_reply() => "the response could not be understood", "无法理解服务端的响应";
    create_by_hand() =>
        "Try again, or create a custom app in the developer console and pass --app-id.",
        "请重试，或在开发者后台创建一个自建应用，再用 --app-id 指定它。";
    paste_secret() =>
        "Paste the App Secret (it stays hidden), then press Enter:",
        "请粘贴 App Secret（不会显示），然后按回车：";
    no_secret() => "no app secret was given", "没有提供 App Secret";
    copy_secret() =>
        "Copy it from Credentials in the developer console; paste it, or pipe it to stdin.",
        "请从开发者后台的“凭证与基础信息”复制，然后粘贴，或通过管道传给标准输入。";
    console_steps(address, scopes, event, callback, code) =>
        "\
Connected. Leave this running, and open the developer console:
{address}

  1. Features: add Bot.
  2. Permissions & Scopes: add these.
     {scopes}
  3. Events & Callbacks, Event Configuration: choose long (persistent)
     connection, and add {event}.
  4. Events & Callbacks, Callback Configuration: choose it there too, and add
     {callback}.
  5. Version Management: publish a version whose availability includes you.
  6. Find the bot in the app's search, and send it this code: {code}

Waiting for that message…",
        "\
已连接。请让本命令保持运行，并打开开发者后台：
{address}

  1. 添加应用能力：添加“机器人”。
  2. 权限管理：开通以下权限。
     {scopes}
  3. 事件与回调 → 事件配置：选择“使用长连接接收事件”，
     并添加 {event}。
  4. 事件与回调 → 回调配置：同样选择长连接，并添加
     {callback}。
  5. 版本管理与发布：发布一个版本，可用范围要包括你自己。
  6. 在客户端里搜索这个机器人，把这个验证码发给它：{code}

正在等待这条消息…";
    is_set_up(id) => "Feishu is set up with the app {id}.", "飞书已设置好，使用的应用是 {id}。";

    check_callbacks() =>
        "If the tap showed error 200340, set Callbacks to long connection in the developer \
         console, add card.action.trigger and publish a version. If it showed another error or \
         none, check that no other machine or program uses this app.",
        "如果点击后提示错误 200340，请在开发者后台把回调配置设为长连接，添加 card.action.trigger，再发布一个版本。如果是别的错误或没有提示，请确认没有其他电脑或程序在使用这个应用。";
    is_off() =>
        "Feishu is off, and its secret is deleted. The app stays until you delete it in the \
         developer console.",
        "飞书已关闭，密钥已删除。应用本身还在，需要的话请到开发者后台删除。";

    unreachable(cause) => "cannot reach Feishu: {cause}", "连不上飞书：{cause}";
    refused(meaning, code, message) =>
        "{meaning} (Feishu code {code}: {message})",
        "{meaning}（飞书错误码 {code}：{message}）";
    wrong_secret() => "the app id or secret is wrong", "App ID 或 App Secret 不正确";
    set_up_with_brand() =>
        "Run `justaskme feishu setup` again, with --lark if the app was made in Lark.",
        "请重新运行 `justaskme feishu setup`；如果应用是在 Lark 创建的，请加上 --lark。";
    may_not_connect() => "the app may not connect", "应用无权建立连接";
    enable_app() =>
        "In the developer console, check that it is a custom app and is enabled.",
        "请在开发者后台确认它是自建应用，并且已启用。";
    token_rejected() => "the app's token was rejected", "应用的令牌被拒绝";
    set_up_again() =>
        "Run `justaskme feishu setup` again.",
        "请重新运行 `justaskme feishu setup`。";
    add_scope() =>
        "In the developer console, add the scope im:message:send_as_bot and publish a version.",
        "请在开发者后台开通权限 im:message:send_as_bot，再发布一个版本。";
    add_picture_scopes(upload, download) =>
        "In the developer console, add the scopes {upload} and {download} and publish a version.",
        "请在开发者后台开通权限 {upload} 和 {download}，再发布一个版本。";
    not_allowlisted() =>
        "this machine's address is not on the app's allowlist",
        "本机的 IP 不在应用的白名单里";
    add_address() =>
        "In the developer console, add it under Security Settings.",
        "请在开发者后台的“安全设置”里添加。";
    quota_spent() =>
        "the organisation's monthly quota of calls is used up",
        "企业本月的调用额度已用完";
    ask_administrator() =>
        "Ask its administrator, or wait for the next month.",
        "请联系管理员，或等到下个月。";
    no_bot() => "the app has no bot", "应用没有机器人";
    add_bot() =>
        "In the developer console, add the Bot feature and publish a version.",
        "请在开发者后台添加“机器人”能力，再发布一个版本。";
    not_available() => "the app is not available to you", "你不在应用的可用范围内";
    make_available() =>
        "In the developer console, publish a version whose availability includes you.",
        "请在开发者后台发布一个可用范围包括你的版本。";
    unknown_receiver() =>
        "feishu.receiver is not a user of this app",
        "这个应用不认识 feishu.receiver 所指的用户";
    pair_again() =>
        "Run `justaskme feishu setup` again: each app has its own open_id for you.",
        "请重新运行 `justaskme feishu setup`：你在每个应用里的 open_id 都不同。";
    blocked_by_review() => "a content review blocked the card", "卡片被内容审核拦截";
    leave_out_contacts() =>
        "Leave email addresses, phone numbers and the like out of the question.",
        "问题里请不要包含邮箱、电话号码之类的信息。";
    too_large() => "the card is too large", "卡片太大";
    ask_shorter() => "Ask a shorter question.", "请把问题写短一些。";
    not_accepted() => "the card was not accepted", "卡片未被接受";
    check_receiver() =>
        "Check feishu.receiver, and upgrade justaskme.",
        "请检查 feishu.receiver，并升级 justaskme。";
    recalled() => "the card was recalled or deleted", "卡片已被撤回或删除";
    ask_again() => "Ask again.", "请重新提问。";
    busy() => "the service is busy", "服务繁忙";
    look_up_code() =>
        "Look the code up in the open platform's documentation.",
        "请在开放平台文档里查询这个错误码。";
}
